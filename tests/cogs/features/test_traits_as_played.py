"""Powers and domains as a table meets them: what is asked, what is paid, and what each card says."""

import pytest

from tests.support.discord_table import (
    choices,
    controls_of,
    everything,
    form_fields,
    is_refusal,
    labels,
    text,
)
from tests.support.trait_play import answer, write


def plain(seen):
    return text(seen).replace("*", "")


async def sheet(room, player):
    return (await room.table()).game.sheets[player.id]


async def stress(room, *players):
    return [(await sheet(room, each)).now.stress for each in players]


async def tags(room):
    return {tag.name: (tag.slashes, tag.length) for tag in (await room.table()).hunt.tags}


async def slashes(room):
    return (await room.table()).hunt.anomalies[0].slashes


@pytest.fixture
async def hunt(room):
    await room.begin(room.ada, room.bo, room.cy, type="ogre", cat=6)
    return room


@pytest.fixture
async def fight(hunt):
    """Against a CAT 6 Ogre, whose tag is 14 long. Every skill is 1."""
    await hunt.admin("scene", kind="execution")
    return hunt


class TestOneFormBeforeAUse:
    async def test_a_power_from_the_sheet_is_paid_once_with_what_was_picked(self, hunt):
        await write(hunt, "powers", "Lift", who=hunt.ada)
        card = await hunt.ada("sheet show")
        assert "Pay with strain" not in labels(card)
        form = await hunt.ada.press(card, "Lift")
        assert (await sheet(hunt, hunt.ada)).bursts == 3
        await hunt.ada.fill(form, 4, pay="strain")
        ada = await sheet(hunt, hunt.ada)
        assert (ada.bursts, ada.strain) == (3, 2)

    async def test_quickening_asks_whom_it_is_for_and_makes_one_post(self, hunt):
        await write(hunt, "powers", "Quickening", who=hunt.ada)
        for player in (hunt.ada, hunt.bo):
            await player("stress", amount=3)
        posts, form = len(hunt.posted()), await hunt.ada.press(await hunt.ada("sheet show"), "Quickening")
        assert list(choices(form, "ally")) == ["Ada", "Bo", "Cy"]
        await hunt.ada.fill(form, 4, ally=hunt.bo)
        assert await stress(hunt, hunt.ada, hunt.bo) == [3, 1]
        assert len(hunt.posted()) == posts + 1

    @pytest.mark.parametrize("from_the_sheet", [False, True])
    async def test_aegis_asks_everything_together_and_its_card_asks_nothing(self, hunt, from_the_sheet):
        ada = hunt.ada
        await write(hunt, "powers", "Aegis", who=ada)
        form = await (
            ada.press(await ada("sheet show"), "Aegis") if from_the_sheet else ada("use", name="Aegis")
        )
        assert is_refusal(await ada.fill(form, ally=hunt.bo))  # with no box it would be spent for nothing
        form = await ada("use", name="Aegis")
        boxes = choices(form, "tick")
        await ada.fill(form, 6, 3, ally=hunt.bo, tick=[boxes["Close enough"], boxes["You mean it"]])
        assert labels(hunt.posted()[-1]) == []
        await hunt.admin("stress", amount=4, who=hunt.bo)
        assert await stress(hunt, hunt.bo) == [4 - 2 - 1]

    @pytest.mark.parametrize(
        ("name", "asked"),
        [("Storm", {"bursts", "pay"}), ("Fury", {"tick", "pay"}), ("Precognition", {"tick", "pay"})],
    )
    async def test_the_form_has_just_what_the_trait_leaves_open(self, hunt, name, asked):
        await write(hunt, "powers", name, who=hunt.ada)
        form = await hunt.ada.press(await hunt.ada("lookup", name=name), "Use it")
        assert form_fields(form).keys() == asked | {"note"}


class TestWhatAUseLeaves:
    async def test_two_voids_are_two_dice(self, hunt):
        await write(hunt, "powers", "Void", who=hunt.ada)
        for _ in range(2):
            await hunt.ada("use", name="Void")
        rolled = await hunt.bo("roll", 1, dice=1)
        await hunt.bo.press(rolled, "Making use of it", 4, 5)
        assert "2 successes" in text(rolled)
        assert "Making use" not in everything(await hunt.bo("roll", 1, dice=1))

    async def test_a_use_that_would_only_renew_itself_is_refused_unpaid(self, hunt):
        await write(hunt, "powers", "Filter", who=hunt.ada)
        await hunt.ada("use", name="Filter")
        assert is_refusal(await hunt.ada("use", name="Filter"))
        assert (await sheet(hunt, hunt.ada)).bursts == 2

    async def test_each_fortress_is_its_makers_can_be_attacked_and_goes_with_a_rest(self, fight):
        for player in (fight.ada, fight.bo):
            await write(fight, "powers", "Fortress", who=player)
            await player("use", name="Fortress")
        assert await tags(fight) == {"Fortress": (0, 3), "Fortress (Bo)": (0, 3)}
        reaction = await fight.admin.press(await fight.cy("roll", 1, 4, dice=1), "React…")
        await fight.admin.press(reaction, "Attack Fortress (Bo): 2")
        await fight.admin("reaction", 6, kind="attack", new=True, tag="Fortress", amount=1)
        assert await tags(fight) == {"Fortress": (1, 3), "Fortress (Bo)": (2, 3)}
        assert await stress(fight, fight.cy) == [0]
        await fight.admin("scene")
        await fight.ada("use", name="Fortress")
        assert await tags(fight) == {"Fortress (Bo)": (2, 3), "Fortress": (0, 3)}
        await fight.admin("rest", *[1] * 6)
        assert await tags(fight) == {}

    @pytest.mark.parametrize("together", [False, True])
    async def test_a_trait_can_boost_one_power_and_then_lock_its_defiance_until_a_rest(self, hunt, together):
        ada = hunt.ada
        effects = [
            {"dice": 1, "cat": 1, "skill": "mental"},
            {"hard": True, "lock": "defiance", "lasts": "rest"},
        ]
        await write(hunt, "abilities", {"name": "Finishing Move", "effects": effects}, who=ada)
        await write(hunt, "powers", "Fling", "Lift", "Utility", who=ada)
        if not together:
            await ada("use", name="Finishing Move")
        boosted = plain(
            await ada("use", 4, 5, name="Fling", **{"tick": "Finishing Move"} if together else {})
        )
        assert "2 successes" in boosted
        assert "At CAT 2" in boosted
        assert "no success" in text(await ada("roll", 5, dice=1))
        assert "Finishing Move" in text(refused := await ada("use", name="Lift"))
        assert is_refusal(refused)
        assert not is_refusal(await ada("use", name="Utility"))
        await hunt.admin("rest", *[1] * 6)
        assert not is_refusal(await ada("use", name="Lift"))

    async def test_a_power_that_makes_no_roll_takes_the_boost_too(self, hunt):
        await write(hunt, "abilities", "Finishing Move", who=hunt.ada)
        await write(hunt, "powers", "Fortress", "Malleate", who=hunt.ada)
        await hunt.ada("use", name="Finishing Move")
        await hunt.ada("use", name="Fortress")
        assert await tags(hunt) == {"Fortress": (0, 2 + 1 + 1)}
        assert is_refusal(await hunt.ada("use", name="Malleate"))

    async def test_blade_arm_is_no_mundane_weapon_for_a_scene(self, fight):
        await write(fight, "marks", "Blade Arm", who=fight.ada)
        await fight.ada("use", 1, name="Blade Arm")
        assert "Not hard: Blade Arm" in plain(await fight.ada("roll", 4, 4, skill="force"))
        await fight.bo("roll", 4, 4, skill="force")
        assert await slashes(fight) == 1

    @pytest.mark.parametrize(("face", "answers"), [(1, 1), (4, 2)])
    async def test_dissect_gives_a_die_for_each_answer_that_it_earns(self, hunt, face, answers):
        await write(hunt, "powers", "Dissect", who=hunt.ada)
        await hunt.ada("use", face, name="Dissect")
        for _ in range(answers):
            await hunt.bo.press(await hunt.bo("roll", 4, dice=1), "First use", 4)
        assert "First use" not in everything(await hunt.bo("roll", 4, dice=1))

    async def test_a_burst_that_falls_due_when_none_is_left_is_paid_with_strain(self, hunt):
        ada = hunt.ada
        await write(hunt, "powers", "Fury", who=ada)
        await ada("sheet set", field="bursts", value=1)
        rolled = await ada("use", 1, name="Fury")
        await ada("burst")
        await answer(ada, rolled, "Anything may burn", dice=[4, 6])
        assert (await sheet(hunt, ada)).strain == 3
        assert "pays with strain" in text(rolled)

    async def test_a_power_that_is_not_held_is_not_taken_for_a_longer_name(self, hunt):
        await write(hunt, "powers", {"name": "Void Step"}, who=hunt.ada)
        refused = await hunt.ada("use", name="Void")
        assert is_refusal(refused)
        assert "If you meant Void Step" in plain(refused)
        assert (await sheet(hunt, hunt.ada)).bursts == 3

    async def test_cantrip_says_at_which_cat_the_power_will_work(self, hunt):
        await write(hunt, "abilities", "Cantrip", who=hunt.ada)
        assert "a power works at cat 0" in plain(await hunt.ada("use", name="Cantrip")).lower()

    async def test_gear_that_is_used_up_is_not_promised_back(self, hunt):
        await write(hunt, "gear", {"name": "Flare", "uses": 1, "consumed": True, "cost": {}}, who=hunt.ada)
        await hunt.ada("use", name="Flare")
        assert "Flare is used up" in plain(await hunt.ada("use", name="Flare"))

    async def test_a_rolled_result_is_kept_on_the_sheet_until_its_end(self, hunt):
        await write(hunt, "powers", "Surrender", who=hunt.ada)
        assert "Brutal Arms" in text(await hunt.ada("use", 4, 6, name="Surrender"))
        assert "Kept: Brutal Arms" in plain(await hunt.ada("sheet show"))
        assert "+ 1 from Brutal Arms" in text(await hunt.ada("roll", 1, 1, skill="force"))
        await hunt.admin("rest", *[1] * 6)
        await hunt.ada("roll", 1, skill="force")


class TestDomains:
    async def test_a_complication_says_what_it_does_and_can_be_limited(self, fight):
        await write(fight, "domains", "Hotel for One")
        await fight.admin(
            "reaction", 4, kind="complication", new=True, using="Hotel for One", target=fight.ada
        )
        for seen in (fight.posted()[-1], fight.board()):
            assert "1 stress for rolling, for Ada" in plain(seen)
            assert "Hotel" not in everything(seen)
        await fight.admin("complication", only="Bo")
        assert "1 stress for rolling, for Bo" in plain(fight.board())
        for player in (fight.ada, fight.bo):
            await player("roll", 1, 4, dice=1)
        assert await stress(fight, fight.ada, fight.bo) == [0, 1]

    async def test_a_threat_announces_its_stress_and_not_its_name(self, fight):
        await write(fight, "domains", "Wolf Down the Earth")
        await fight.admin(
            "reaction", 4, kind="threat", new=True, using="Wolf Down the Earth", target=fight.bo
        )
        warning = fight.posted()[-1]
        assert "Unless someone stops it: take 2d3 stress, for Bo" in plain(warning)
        assert "Wolf" not in everything(warning)
        await fight.admin.press(warning, "Land it", 3, 6)
        assert await stress(fight, fight.ada, fight.bo) == [0, 2 + 3]

    async def test_a_roll_that_is_given_up_loses_its_slashes(self, fight):
        await write(fight, "domains", "Stricture of Narrative")
        await fight.ada("sheet set", field="bursts", value=0)
        await fight.ada("roll", 4, 5, 4, dice=2)
        await fight.admin(
            "use", 1, name="Stricture of Narrative", ally=fight.ada, tick="They give the roll up"
        )
        ada = await sheet(fight, fight.ada)
        assert (await slashes(fight), ada.bursts, ada.pathos) == (0, 2, 0)
        assert (await fight.table()).hunt.scene.fight.reactions == []

    async def test_only_one_executioner_despairs_and_the_move_is_not_lost(self, hunt):
        await write(hunt, "domains", "The Grinding of Wheels")
        await hunt.admin("affliction add", name="Despair", who=hunt.ada)
        assert "Ada has it" in text(await hunt.admin("affliction add", name="despair", who=hunt.bo))
        await hunt.admin("tension", change=3)
        assert is_refusal(await hunt.admin("move", move="domain", name="The Grinding of Wheels", who=hunt.bo))
        assert ((await sheet(hunt, hunt.bo)).now.afflictions, len((await hunt.table()).hunt.moves)) == ([], 1)

    async def test_a_traces_reaction_lists_none_of_the_anomalys_domains(self, fight):
        await write(fight, "domains", "Wolf Down the Earth")
        await fight.admin("opponent add", preset="Stumblers")
        reaction = await fight.admin.press(
            await fight.ada("roll", 1, 4, dice=1, target="Stumblers"), "React…"
        )
        assert "Wolf" not in everything(reaction)
        assert "Wolf" in everything(await fight.admin.press(reaction, "The anomaly"))

    async def test_the_admin_hears_of_every_domains_boxes_in_one_dm_a_scene(self, fight):
        await write(fight, "domains", "The Unseeing of Things", "Crumbling Into the Darkling Womb")
        await write(fight, "domains", "That Awful Flesh")
        await fight.ada("roll", 1, 4, dice=1, target="none")
        told = len(fight.admin.dms())
        await fight.bo("roll", 4, 4, dice=1)
        await fight.cy("roll", 4, dice=1, risky=False)
        assert len(fight.admin.dms()) == told
        assert all(box in everything(fight.admin.dms()) for box in ("It is in the dark", "Fire or acid"))

    async def test_an_open_reactions_card_gains_counter_when_a_trauma_is_discovered(self, fight):
        rolled = await fight.ada("roll", 1, 4, dice=1)
        await fight.admin("trauma reveal", number=2)
        assert "counters with trauma 2" in text(await fight.bo.press(rolled, "Counter", 1))


class TestQuietCards:
    async def test_a_veterans_roll_in_a_fight_has_six_lines_and_four_controls_at_most(self, fight):
        abilities = "Hot Blooded", "Silent Strike", "Black Suit", "Brain Burst", "Red Muscle", "Insects!!!"
        await write(fight, "abilities", *abilities, who=fight.ada)
        await write(fight, "marks", "Brutal Arms", who=fight.ada)
        await write(fight, "abilities", "Strive", "Weak Spot", who=fight.bo)
        await write(fight, "domains", "That Awful Flesh", "The Unseeing of Things")
        await fight.admin("trauma reveal", number=1)
        rolled = await fight.ada("roll", 6, 6, 2, 4, skill="force")
        assert len(text(rolled).splitlines()) <= 6, text(rolled)
        assert len(controls_of(rolled)) <= 4

    async def test_a_condition_is_pointed_out_only_on_rolls_that_it_suits(self, hunt):
        await write(hunt, "abilities", "Black Suit", who=hunt.ada)
        assert "Black Suit…" in labels(await hunt.ada("roll", 1, skill="authority"))
        assert "Black Suit…" not in labels(await hunt.ada("roll", 1, skill="force"))
        await hunt.ada("roll", 1, 1, skill="force", tick="Bossing ordinary people")

    async def test_several_conditions_are_answered_at_once_on_the_same_card(self, hunt):
        await write(hunt, "abilities", "Silent Strike", "Insects!!!", who=hunt.ada)
        rolled = await hunt.ada("roll", 1, skill="force")
        posts = len(hunt.posted())
        await answer(hunt.ada, rolled, "unaware", "Hurting humans", dice=[4, 6])
        assert len(hunt.posted()) == posts
        assert "2 successes" in text(rolled)
        assert "no success" not in text(rolled)
        assert "Traits…" not in labels(rolled)

    async def test_a_condition_can_be_set_to_always_or_never_and_back(self, hunt):
        ada = hunt.ada
        await write(hunt, "abilities", "Silent Strike", "Insects!!!", who=ada)
        form = await ada.press(await ada("roll", 1, skill="force"), "Traits…")
        insects, silent = (choices(form, "always")[each] for each in sorted(choices(form, "always")))
        await ada.fill(form, 1, always=[silent], never=[insects])
        rolled = await ada("roll", 1, 1, skill="force")
        assert "+ 1 from Silent Strike" in text(rolled)
        assert labels(rolled) == ["Amend"]
        await ada.fill(await ada.press(await ada("sheet show"), "Standing conditions"), always=[], never=[])
        assert "Traits…" in labels(await ada("roll", 1, skill="force"))

    async def test_a_description_says_once_what_several_boxes_do(self, hunt):
        page = plain(await hunt.ada("lookup", name="Aegis"))
        assert page.count("roll a d6") == 1
        assert "For each of “Close enough”, “There is cover” and “You mean it” that holds" in page


async def write_in_form(player, name, terms, effects, kind="ability"):
    return await player.fill(await player("sheet trait"), kind=kind, name=name, terms=terms, effects=effects)


class TestNothingIsSpentInVain:
    @pytest.mark.parametrize(
        ("group", "name"),
        [("gear", "Green Herb"), ("gear", "Adrenal Pill"), ("gear", "Black Body"), ("abilities", "Care")],
    )
    async def test_what_only_mends_is_refused_with_nothing_to_mend(self, hunt, group, name):
        await write(hunt, group, name, who=hunt.ada)
        before = await sheet(hunt, hunt.ada)
        assert "nothing to mend" in text(await hunt.ada("use", name=name))
        assert await sheet(hunt, hunt.ada) == before

    async def test_it_is_the_recipient_who_must_have_something_to_mend(self, hunt):
        await write(hunt, "gear", "Green Herb", who=hunt.ada)
        await hunt.bo("stress", amount=3)
        assert is_refusal(await hunt.ada("use", name="Green Herb", ally=hunt.cy))
        await hunt.ada("use", 3, name="Green Herb", ally=hunt.bo)
        assert await stress(hunt, hunt.bo) == [1]

    async def test_a_choice_of_cures_needs_one_that_cures(self, hunt):
        cures = [{"choice": "Calm", "stress": -2}, {"choice": "Charge", "bursts": 1}]
        await write(hunt, "abilities", {"name": "Tonic", "cost": {"kit": 1}, "effects": cures}, who=hunt.ada)
        await hunt.ada("stress", amount=3)
        assert "none of its boxes" in text(await hunt.ada.fill(await hunt.ada("use", name="Tonic")))
        assert "nothing to mend" in text(await hunt.ada("use", name="Tonic", tick="Charge"))
        await hunt.ada("use", name="Tonic", tick="Calm")
        ada = await sheet(hunt, hunt.ada)
        assert (ada.now.stress, ada.now.kit_spent) == (1, 1)

    async def test_a_power_may_be_wanted_for_what_its_words_say(self, hunt):
        blink = {"name": "Blink", "text": "Step through a wall.", "effects": [{"stress": -1}]}
        await write(hunt, "powers", blink, who=hunt.ada)
        await hunt.ada("use", name="Blink")
        assert (await sheet(hunt, hunt.ada)).bursts == 2


class TestWrittenInTheForm:
    async def test_a_free_die_holds_by_itself_and_the_reply_says_what_was_understood(self, hunt):
        lines = "+1D on Force rolls\n+1D on Covert rolls if the target is alone"
        saved = await write_in_form(hunt.ada, "Prowler", "", lines)
        assert "• On Force: +1D." in text(saved)
        assert "+ 1 from Prowler" in text(await hunt.ada("roll", 1, 1, skill="force"))
        rolled = await hunt.ada("roll", 1, skill="covert")
        await answer(hunt.ada, rolled, "The target is alone", dice=[6])
        assert "1 success" in text(rolled)

    @pytest.mark.parametrize(
        ("kind", "terms", "effects"),
        [
            ("power", "", "+1D on Force rolls"),
            ("ability", "once a scene", "+1D on Force rolls"),
            ("ability", "free", "on use, +1D on Force rolls"),
            ("ability", "free", "+1D on Force rolls\ntake 1 stress"),
        ],
    )
    async def test_a_die_with_a_price_or_a_limit_waits_to_be_used(self, hunt, kind, terms, effects):
        await write_in_form(hunt.ada, "Heave", terms, effects, kind)
        assert "Heave" not in text(await hunt.ada("roll", 1, skill="force"))
        assert "+1D on the next roll, on Force" in text(await hunt.ada("use", name="Heave"))

    async def test_the_librarys_form_says_what_was_understood(self, hunt):
        form = await hunt.admin("library edit")
        saved = await hunt.admin.fill(form, kind="affliction", name="Limp", effects="-1D on Conditioning")
        assert "• On Conditioning: -1D." in text(saved)

    async def test_it_opens_again_in_plain_words(self, hunt):
        await write_in_form(hunt.ada, "Balm", "1 kit, twice per hunt", "heal 1d3 stress for an ally")
        shown = form_fields(await hunt.ada("sheet trait", name="Balm"))
        assert shown["terms"]["value"] == "Costs 1 kit. Works twice a hunt."
        assert shown["effects"]["value"] == "Erase 1d3 stress, for an ally."


class TestEachThingIsSaidOnce:
    async def test_a_maximum_that_rises_and_falls_back(self, hunt):
        await write(hunt, "gear", "Ambrosia", who=hunt.ada)
        assert plain(await hunt.ada("use", name="Ambrosia")).splitlines()[-2:] == [
            "✨ Ambrosia (Ada) · +1 maximum burst for the hunt",
            "Ada: Max bursts 4 (was 3)",
        ]
        ended = plain(await hunt.admin("hunt fail"))
        assert "No trait changes Ada's max bursts any more · Max bursts 3 (was 4)" in ended
        assert "hidden" not in ended

    async def test_several_bursts(self, hunt):
        await write(hunt, "powers", {"name": "Surge", "cost": {"bursts": 3}}, who=hunt.ada)
        assert plain(await hunt.ada("use", name="Surge")).endswith("Ada: Bursts 0/3 (was 3)")

    async def test_a_cure_that_an_amended_roll_takes_back(self, hunt):
        effects = [{"stress": -1, "only": "success", "on": "ally"}, {"strain": 1, "only": "failure"}]
        await write(hunt, "powers", {"name": "Mend", "roll": "mental", "effects": effects}, who=hunt.ada)
        await hunt.bo("stress", amount=2)
        await hunt.ada("use", 4, name="Mend", ally=hunt.bo)
        amended = plain(await hunt.admin("amend", hard=True))
        assert "Now hard but not risky" in amended
        assert "Bo's healing is amended from 1 to 0" in amended
        assert amended.count("✨ Mend") == 1

    async def test_a_toll_that_is_softened_shows_its_sum(self, hunt):
        await write(hunt, "abilities", "Tagalong", "Gentleness", who=hunt.ada)
        await hunt.ada("use", name="Gentleness")
        rolled = await hunt.ada("roll", 1, 1, skill="covert", teamwork="Bo")
        assert "takes 1 nonlethal stress (2 from Tagalong, -1 Gentleness)" in plain(rolled)

    async def test_a_box_in_a_refusal(self, hunt):
        await write(hunt, "gear", "Field Kit", who=hunt.ada)
        assert text(await hunt.ada("use", name="Field Kit", tick="yurt")).count("Draw the tent") == 1


class TestWhoseItIs:
    async def test_two_players_boxes_of_one_power_are_told_apart(self, hunt):
        for player in (hunt.ada, hunt.bo):
            await write(hunt, "powers", "Blind", who=player)
            await player("use", name="Blind")
        form = await hunt.bo.press(await hunt.bo("roll", 1, dice=1), "Blind…")
        described = {option["description"] for option in form_fields(form)["boxes"]["options"]}
        assert described == {"Blind (Ada) · +1D", "Blind · +1D"}

    async def test_a_domain_has_no_allies(self, hunt):
        effects = [
            {"when": "threat", "stress": 2, "on": "anyone"},
            {"when": "move", "strain": 1, "on": "ally"},
        ]
        await write(hunt, "domains", {"name": "Brine", "effects": effects})
        page = text(await hunt.admin("lookup", name="Brine"))
        assert "take 2 stress, for one executioner" in page
        assert "gain 1 strain, for another executioner" in page

    async def test_using_a_trait_whose_box_is_waiting_points_to_the_box(self, hunt):
        await write(hunt, "abilities", "Second Wind", who=hunt.ada)
        assert "works by itself" in text(await hunt.ada("use", name="Second Wind"))
        await hunt.ada("stress", amount=2)
        await hunt.admin("pressure", change=4)
        assert "has a box waiting" in text(await hunt.ada("use", name="Second Wind"))


async def test_a_box_that_a_die_decides_lists_its_outcomes_as_alternatives(hunt):
    await write(hunt, "powers", "Aegis", who=hunt.ada)
    form = await hunt.ada.press(await hunt.bo("stress", amount=3), "Aegis…")
    described = {option["description"] for option in form_fields(form)["boxes"]["options"]}
    assert described == {"by a d6: 1 less stress from a hit or 2 less stress from a hit"}


async def test_the_card_says_who_has_someone_to_pick(room):
    await room.admin("hunt start", type="ogre")
    for player in (room.ada, room.bo, room.cy):
        await player("hunt join")
    await room.ada("sheet learn", name="Shadow", kind="agenda")
    await room.bo("sheet learn", name="Cradle")
    begun = plain(await room.admin("scene"))
    assert begun.count("Ada picks someone for Shadow's Passive") == 1
    assert "Bo picks someone for Cradle's Passive" in begun


@pytest.mark.parametrize("typed", ["anomaly", "The Sin"])
async def test_the_anomaly_can_be_named_as_a_target(hunt, typed):
    await hunt.admin("opponent add", preset="Hairy Man")
    await hunt.admin("scene", kind="execution")
    await hunt.ada("roll", 6, 4, skill="force", target=typed)
    assert await slashes(hunt) == 1


async def test_the_anomaly_is_offered_by_that_name_to_react_in_an_opponents_place(hunt):
    await hunt.admin("scene", kind="conflict")
    await hunt.admin("opponent add", preset="Hairy Man")
    rolled = await hunt.ada("roll", 6, 4, skill="force", target="Hairy Man")
    assert "The anomaly" in labels(await hunt.admin.press(rolled, "React"))


async def test_the_card_of_a_death_that_cannot_be_defied_leaves_it_to_the_admin(room):
    await room.begin()
    await write(room, "abilities", {"name": "Last Word", "effects": [{"death": "final"}]}, who=room.ada)
    card = await room.ada("use", name="Last Word")
    assert "this death cannot be defied" in text(card)
    assert "Only the Admin" in text(await room.ada.press(card, "Admin: let Ada defy fate"))
    assert "Ada defies fate" in text(await room.admin.press(card, "Admin: let Ada defy fate"))
