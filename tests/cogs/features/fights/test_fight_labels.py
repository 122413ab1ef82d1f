"""What a fight's cards promise is what happens. The foe is a CAT 1 Ogre, with a tag of 9."""

import pytest

from tests.support.discord_table import choices, form_fields, is_private, is_refusal, labels, text


@pytest.fixture(autouse=True)
async def fight(room):
    await room.begin(room.ada, room.bo)
    await room.admin("scene", kind="conflict")


async def stress(room):
    return [sheet.now.stress for sheet in (await room.table()).game.sheets.values()]


async def miss(room, die, **options):
    return await room.ada("roll", 1, die, dice=1, **options)


async def complicate(room, effect, **options):
    return await room.admin("reaction", 6, kind="complication", effect=effect, new=True, **options)


async def form_for(room, rolled, label):
    return await room.admin.press(await room.admin.press(rolled, "React"), label)


class TestSourcesAreNamed:
    async def test_a_severe_attack_warns_of_the_seventh_stress(self, room):
        await complicate(room, "damage", name="Claws")
        await miss(room, 2)
        announced = await room.admin("reaction", kind="severe")
        warning = "7 stress for Ada (6, +1 Claws), and 7 at once kills"
        assert warning in text(announced)
        opened = await room.admin.press(announced, "Roll it")
        assert warning in opened.modal["components"][0]["content"]
        landed = await room.admin.fill(opened, 2, 2, 2, 2, 2, 2)
        assert "takes 7 stress (6, +1 Claws)" in text(landed)

    async def test_one_hit_names_a_complication_a_counter_and_a_defence(self, room):
        await complicate(room, "damage", name="Claws")
        await room.admin("trauma reveal", number=1)
        await room.bo("defend", ally=room.ada)
        await miss(room, 1)
        countered = await room.ada("counter", 4)
        assert "Attack: 2 to 3 stress" in labels(countered)
        assert "(5, +1 Claws, -2 the counter, less Bo's defence)" in text(countered)
        landed = text(await room.admin.press(countered, "Attack", 3))
        assert "takes 3 stress (5, +1 Claws, -2 the counter, -1 Bo's defence on a 3)" in landed
        assert "takes 1 stress (from defending)" in landed
        assert await stress(room) == [3, 1]

    async def test_the_end_of_a_round_names_its_complication(self, room):
        await complicate(room, "stress", name="Smoke", target=room.bo)
        assert "**Bo** takes 1 stress (from Smoke)" in text(await room.admin("round"))
        assert await stress(room) == [0, 1]

    async def test_a_threats_button_and_form_count_the_complication(self, room):
        await complicate(room, "damage", name="Claws", target=room.ada)
        opened = await form_for(room, await miss(room, 4), "Threat (4 stress)")
        assert (
            form_fields(opened)["amount"]["placeholder"] == "4 stress for Ada (3, +1 Claws); 3 stress for Bo"
        )


class TestOldButtons:
    async def test_an_attack_whose_number_has_changed_is_offered_afresh(self, room):
        rolled = await miss(room, 2)
        await complicate(room, "damage")
        refused = await room.admin.press(rolled, "Attack: 3 stress")
        assert is_refusal(refused)
        assert await stress(room) == [0, 0]
        await room.admin.press(refused, "Attack: 4 stress")
        assert await stress(room) == [4, 0]

    async def test_so_is_a_threat(self, room):
        await miss(room, 4)
        threatened = await room.admin("reaction", kind="threat")
        await room.bo("defend", ally=room.ada)
        refused = await room.admin.press(threatened, "Land it")
        assert "1 to 2 stress for Ada" in text(refused)
        await room.admin.press(refused, "Land it", 6)
        assert await stress(room) == [1, 0]

    async def test_a_change_to_someone_else_leaves_an_attack_standing(self, room):
        rolled = await miss(room, 2)
        await room.ada("defend", ally=room.bo)
        await room.admin.press(rolled, "Attack: 3 stress")
        assert await stress(room) == [3, 0]


class TestTeamwork:
    async def test_the_button_says_that_each_takes_it(self, room):
        await room.admin.press(await miss(room, 1, teamwork="Bo"), "Attack: 5 stress each")
        assert await stress(room) == [5, 5]

    @pytest.mark.parametrize(("ticks", "taken"), [([], [3, 2]), (["each=true"], [5, 5])])
    async def test_the_form_splits_it_unless_told_otherwise(self, room, ticks, taken):
        opened = await form_for(room, await miss(room, 1, teamwork="Bo"), "Attack with changes")
        both = [str(room.ada.id), str(room.bo.id)]
        await room.admin.fill_in_order(opened, both, "", "", ticks, "")
        assert await stress(room) == taken


@pytest.mark.parametrize("rounds", [3, 5])
async def test_a_complication_worsens_when_its_label_says(room, rounds):
    opened = await form_for(room, await miss(room, 1), "Complication")
    [clock] = [
        value for label, value in choices(opened, "clock").items() if f"after {rounds} rounds" in label
    ]
    await room.admin.fill(opened, effect="terrain", clock=clock)
    fired = ["has run out" in text(await room.admin("round")) for _ in range(rounds)]
    assert fired == [False] * (rounds - 1) + [True]


async def test_fleeing_does_not_outrun_a_threat(room):
    await miss(room, 4)
    threatened = await room.admin("reaction", kind="threat")
    assert "cannot outrun reaction #1" in text(await room.ada("flee"))
    await room.admin.press(threatened, "Land it")
    assert await stress(room) == [3, 0]


async def test_a_threat_with_nobody_left_says_so(room):
    await miss(room, 4)
    threatened = await room.admin("reaction", kind="threat")
    await room.admin("party", fighters="Bo")
    assert "comes to nothing" in text(await room.admin.press(threatened, "Land it"))
    assert await stress(room) == [0, 0]


class TestWhileACounterIsPossible:
    @pytest.fixture(autouse=True)
    async def discovered(self, fight, room):
        await room.admin("trauma reveal", number=1)

    async def test_the_admin_declines_for_a_player(self, room):
        await miss(room, 2)
        assert "Ada will not counter" in text(await room.admin("counter", decline=True, who=room.ada))

    async def test_declining_takes_no_trauma(self, room):
        await miss(room, 2)
        assert "`trauma` would have no effect" in text(await room.ada("counter", decline=True, trauma=1))

    async def test_words_and_shares_wait_with_an_attack(self, room):
        held = await room.admin(
            "reaction", 6, kind="attack", new=True, say="The roof falls.", amount=4, split="Ada 3, Bo"
        )
        assert "roof" not in text(held)
        await room.restart()
        countered = await room.ada("counter", 2)
        assert "2 stress for Ada" in text(countered)
        assert "The roof falls." in text(await room.admin.press(countered, "Attack: 1 to 2 stress"))
        assert await stress(room) == [2, 1]

    @pytest.mark.parametrize("by_button", [True, False])
    async def test_a_complication_waits_whole(self, room, by_button):
        held = await complicate(room, "hard", name="Fog", clock=2, target=room.bo, say="It thickens.")
        pressed = (
            room.admin.press(held, "Go ahead") if by_button else room.admin("reaction", kind="complication")
        )
        card = text(await pressed)
        for part in ("It thickens.", "While Fog holds, rolls are hard, for Bo.", "Fog worsens 0/2"):
            assert part in card

    async def test_another_answer_hands_the_words_back(self, room):
        held = await complicate(room, "hard", say="It thickens.")
        assert "It thickens." in text(await room.admin.press(held, "Dismiss"))
        assert "It thickens." not in text(room.posted())


class TestTheLastFoe:
    async def test_its_retreat_offers_the_end_of_the_fight(self, room):
        rolled = await room.ada("roll", 6, 6, 6, 6, 6, dice=4)
        assert "End the fight" in labels(rolled)
        assert "End the fight" in labels(await room.admin("anomaly panel"))
        answered = await room.admin.press(rolled, "Attack")
        assert labels(answered)[0] == "End the fight"
        tension = (await room.table()).hunt.tension
        await room.admin.press(answered, "End the fight")
        hunt = (await room.table()).hunt
        assert (hunt.scene.fight, hunt.tension) == (None, tension)

    @pytest.mark.parametrize(("command", "options"), [("tag slash", {"change": 2}), ("opponent remove", {})])
    async def test_it_waits_for_the_last_opponent(self, room, command, options):
        await room.admin("opponent add", name="Guard")
        assert "End the fight" not in labels(await room.admin("anomaly slash", change=4))
        assert "End the fight" in labels(await room.admin(command, name="Guard", **options))

    async def test_a_foe_who_comes_since_stops_the_button(self, room):
        won = await room.admin("anomaly slash", change=4)
        await room.admin("opponent add", name="Guard")
        assert is_refusal(await room.admin.press(won, "End the fight"))


class TestAnotherFight:
    async def test_it_asks_first(self, room):
        await miss(room, 2)
        before = await room.table()
        asked = await room.admin("scene", kind="execution")
        assert is_private(asked)
        assert "would lapse: #1" in text(asked)
        assert await room.table() == before
        await room.admin.press(asked, "Start the new fight")
        assert (await room.table()).hunt.scene.kind == "execution"

    async def test_it_asks_again_if_more_would_lapse_than_it_said(self, room):
        asked = await room.admin("scene", kind="conflict", count=False, anomaly=False)
        await miss(room, 2)
        again = await room.admin.press(asked, "Start the new fight")
        assert "would lapse: #1" in text(again)
        await room.admin.press(again, "Start the new fight")
        assert (await room.table()).hunt.scene.fight.anomalies == []

    async def test_the_question_keeps_what_was_typed(self, room):
        asked = await room.admin("scene", kind="conflict", name="The stairs", fighters="Bo", anomaly=False)
        assert "A fight is running" in asked.modal["components"][0]["content"]
        await room.admin.fill(asked)
        scene = (await room.table()).hunt.scene
        assert (scene.name, scene.fight.outside, scene.fight.anomalies) == ("The stairs", [room.ada.id], [])

    async def test_one_that_is_won_needs_no_question(self, room):
        await room.admin("anomaly slash", change=4)
        assert "Execution scene" in text(await room.admin("scene", 1, kind="execution"))


async def test_each_dying_executioner_is_named_and_asked_first(room):
    await miss(room, 2, teamwork="Bo")
    struck = await room.admin("reaction", kind="attack", amount=7)
    assert [label for label in labels(struck) if "death" in label] == [
        "Ada: accept death…",
        "Bo: accept death…",
    ]
    assert is_refusal(await room.ada.press(struck, "Bo: accept death"))
    asked = await room.bo.press(struck, "Bo: accept death")
    assert is_private(asked)
    assert (await room.table()).game.sheets[room.bo.id].life == "alive"
    await room.bo.press(asked, "Accept Bo's death")
    assert [sheet.life for sheet in (await room.table()).game.sheets.values()] == ["alive", "dead"]


async def test_the_command_asks_too_unless_they_are_sure(room):
    await room.ada("stress", amount=7)
    assert "Let Ada die?" in text(await room.ada("defy", die=True))
    assert "`sure` would have no effect" in text(await room.ada("defy", sure=True))
    await room.ada("defy", die=True, sure=True)
    assert (await room.table()).game.sheets[room.ada.id].life == "dead"


class TestTensionMoves:
    @pytest.fixture(autouse=True)
    async def filled(self, fight, room):
        await room.admin("tension", change=3)

    async def test_one_with_no_words_says_that_nothing_was_posted(self, room):
        posted = len(room.posted())
        spent = await room.admin.fill(await room.admin.press(await room.admin("move"), "Escalate"))
        assert "Nothing was posted" in text(spent)
        assert len(room.posted()) == posted

    async def test_a_prepared_one_shows_its_name_and_text(self, room):
        await room.admin("anomaly entry", kind="moves", name="Flood", notes="The cellar fills.")
        opened = await room.admin.press(await room.admin("move"), "Flood")
        assert opened.modal["components"][0]["content"] == "**Flood**\nThe cellar fills."
        await room.admin.fill(opened, say="Water rises.")
        assert text(room.posted()[-1]).endswith("Water rises.")
