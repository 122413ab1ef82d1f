"""A fight between veterans and domains, in which nobody has to remember a trigger or do a sum."""

import pytest

from tests.support.discord_table import choices, controls_of, everything, is_private, is_refusal, labels, text
from tests.support.trait_play import answer, write


def plain(seen):
    return text(seen).replace("*", "")


def buttons(seen):
    return [control["label"] for _, control in controls_of(seen) if "options" not in control]


def menus(seen):
    return [control["placeholder"] for _, control in controls_of(seen) if "options" in control]


async def harm(room, player):
    now = (await room.table()).game.sheets[player.id].now
    return now.stress, now.injuries


@pytest.fixture
async def fight(room):
    """Against a CAT 6 Ogre, whose tag is 14 long. Every skill is 1."""
    await room.begin(room.ada, room.bo, room.cy, type="ogre", cat=6)
    await room.admin("scene", kind="execution")
    return room


class TestCauses:
    async def test_what_a_trait_does_after_its_roll_follows_its_name(self, fight):
        await write(fight, "powers", "Sabre", who=fight.ada)
        assert "✨ Sabre (Ada)\n💢 Ada takes 2 stress" in plain(
            await fight.ada("use", 6, 4, name="Sabre", tick="Overload it")
        )

    async def test_a_cost_and_the_pathos_for_a_miss_are_told_apart(self, fight):
        told = plain(await fight.ada("use", 1, 4, name="Blast"))
        assert "Ada pays for Blast · Bursts 2/3 (was 3)\nAda misses · Pathos 1/3 (was 0)" in told


class TestASixThatIsRolledAway:
    async def test_its_stress_goes_with_its_slash_and_so_does_the_injury(self, fight):
        await write(fight, "powers", "Sabre", who=fight.ada)
        await write(fight, "abilities", "Strive", who=fight.bo)
        await fight.ada("stress", amount=5)
        rolled = await fight.ada("use", 6, 4, name="Sabre", tick="Overload it")
        assert await harm(fight, fight.ada) == (1, 1)
        again = plain(await answer(fight.bo, rolled, "Strive", dice=[4]))
        assert "Execution 1/14" in again
        assert "Sabre" in again
        assert await harm(fight, fight.ada) == (5, 0)
        assert (await fight.table()).game.sheets[fight.ada.id].pathos == 0

    async def test_an_allys_stress_follows_the_dice_and_is_asked_once(self, fight):
        await write(fight, "marks", "Silver Jaw", who=fight.ada)
        await fight.bo.press(await fight.admin("affliction add", name="Seethe", who=fight.bo), "Ada")
        await fight.ada("roll", 6, 6, 4, dice=2)
        for faces, stress in (((6, 2), 1), ((2, 2), 0), ((6, 6), 2)):
            await fight.ada("use", 1, *faces, name="Silver Jaw")
            assert await harm(fight, fight.bo) == (stress, 0)

    async def test_stress_that_is_past_amending_stays_and_the_card_says_so(self, fight):
        await write(fight, "powers", "Sabre", who=fight.ada)
        await write(fight, "abilities", "Strive", "You Can't Die Now", who=fight.bo)
        await fight.ada("stress", amount=5)
        rolled = await fight.ada("use", 6, 4, name="Sabre", tick="Overload it")
        await answer(fight.bo, rolled, "You Can't Die Now", dice=[1, 1])
        assert "can no longer be taken back" in text(await answer(fight.bo, rolled, "Strive", dice=[4]))
        assert await harm(fight, fight.ada) == (5, 0)


class TestACrowdedCard:
    @pytest.fixture
    async def veteran(self, fight):
        await write(fight, "powers", "Sabre", who=fight.ada)
        await write(fight, "abilities", "Silent Strike", "Brain Burst", who=fight.ada)
        await write(fight, "abilities", "Strive", who=fight.bo)
        await fight.admin("trauma reveal", number=1)
        return fight

    async def test_the_traits_wait_behind_one_button_which_shows_each_player_their_own(self, veteran):
        rolled = await veteran.ada("use", 6, 2, 4, name="Sabre", tick="Overload it", bonus=1)
        assert labels(rolled) == ["Counter", "Attack: 2 stress", "React…", "Traits…"]
        assert not any(name in text(rolled) for name in ("Silent Strike", "Brain Burst", "Strive"))
        mine = {
            player: list(choices(await player.press(rolled, "Traits…"), "boxes"))
            for player in (veteran.ada, veteran.bo)
        }
        assert mine == {
            veteran.ada: ["Force, on someone unaware", "Use Brain Burst"],
            veteran.bo: ["Use Strive for Ada"],
        }
        assert is_refusal(await veteran.cy.press(rolled, "Traits…"))
        assert {"Amend the roll", "Dismiss"} <= {*labels(await veteran.admin.press(rolled, "React…"))}

    async def test_the_button_goes_with_the_next_roll_and_undo_brings_it_back(self, veteran):
        rolled = await veteran.ada("roll", 2, 4, skill="force")
        await veteran.ada("roll", 2, 4, skill="force")
        assert "Traits…" not in labels(rolled)
        await veteran.admin("undo")
        assert "Traits…" in labels(rolled)

    async def test_three_traumas_to_counter_with_share_a_menu(self, veteran):
        for number in (2, 3):
            await veteran.admin("trauma reveal", number=number)
        rolled = await veteran.ada("use", 6, 2, 4, name="Sabre", tick="Overload it", bonus=1)
        assert buttons(rolled) == ["Attack: 2 stress", "React…", "Traits…"]
        assert menus(rolled) == ["Counter…"]
        assert "counters with trauma 3" in text(await veteran.cy.press(rolled, "trauma 3", 1))


class TestOfferedUses:
    async def test_red_muscle_is_in_the_roll_form_and_not_on_the_card(self, fight):
        await write(fight, "abilities", "Red Muscle", who=fight.ada)
        assert "Red Muscle" not in everything(await fight.ada("roll", 2, 4, skill="force"))
        form = await fight.ada.press(fight.board(), "Roll")
        box = choices(form, "tick")["Red Muscle: It is violent or forceful"]
        used = plain(await fight.ada.fill(form, 2, 6, 4, skill="force", tick=box))
        assert all(words in used for words in ("Ada uses Red Muscle", "Execution 1/14"))
        assert await harm(fight, fight.ada) == (2, 0)

    async def test_aegis_takes_two_interactions_on_the_hits_own_card(self, fight):
        await write(fight, "powers", "Aegis", who=fight.bo)
        await fight.ada("stress", amount=2)
        hit = await fight.admin.press(await fight.ada("roll", 2, 1, dice=1), "Attack: 5")
        assert await harm(fight, fight.ada) == (1, 1)
        assert is_refusal(await fight.ada.press(hit, "Aegis…"))
        posts = len(fight.posted())
        await answer(fight.bo, hit, "Close enough", "There is cover", "You mean it", dice=[6, 1, 2])
        assert await harm(fight, fight.ada) == (2 + 5 - 2 - 1, 0)
        assert len(fight.posted()) == posts
        assert "Bo uses Aegis" in plain(hit)
        assert "Aegis…" not in labels(hit)
        assert "Aegis" not in everything(await fight.admin("stress", amount=1, who=fight.cy))
        assert await harm(fight, fight.cy) == (1, 0)

    async def test_iron_wall_is_on_the_defences_card_and_costs_stress_the_second_time(self, fight):
        await write(fight, "abilities", "Iron Wall", who=fight.bo)
        await fight.bo.press(await fight.bo("defend", ally=fight.ada), "Iron Wall")
        rolled = await fight.ada("roll", 2, 4, dice=1)
        assert "Bo takes Ada's place (Iron Wall)" in plain(
            await fight.admin.press(rolled, "Attack: 2 stress")
        )
        assert (await harm(fight, fight.ada), await harm(fight, fight.bo)) == ((0, 0), (2, 0))
        await fight.bo.press(await fight.bo("defend", ally=fight.ada), "Iron Wall", 3)
        assert await harm(fight, fight.bo) == (2 + 2, 0)


def asked(room):
    return [message for message in room.admin.dms() if "☑️" in text(message)]


def seen_by_all(room):
    return everything([*room.posted(), room.board()])


class TestAWeakness:
    @pytest.mark.parametrize(
        ("domain", "box"),
        [("That Awful Flesh", "Fire or acid"), ("The Measured Weight of Death", "weakness")],
    )
    async def test_it_is_offered_once_and_holds_from_the_latest_roll_to_the_scenes_end(
        self, fight, domain, box
    ):
        await write(fight, "domains", domain)
        assert "Execution 1/14" in plain(await fight.ada("roll", 4, 4, 4, dice=2))
        assert "Execution 2/14" in plain(await fight.bo("roll", 4, 4, 4, dice=2))
        [offered] = asked(fight)
        await fight.admin.press(offered, box)
        assert "Execution 3/14" in plain(fight.posted()[-1])
        rolled = await fight.cy("roll", 4, 4, 4, dice=2)
        assert "Execution 5/14" in plain(rolled)
        assert box not in everything(await fight.admin.press(rolled, "React…")) + seen_by_all(fight)
        assert domain not in seen_by_all(fight)


class TestABoxThatAFoeCouldAskOfEveryRoll:
    @pytest.fixture
    async def weather(self, fight):
        await write(fight, "domains", "Where You Belong")
        await fight.admin("pressure")
        return fight

    async def slashes(self, room, player):
        """Of a 4, which is no success on a hard roll."""
        await player("roll", 4, 5, dice=1)
        return (await room.table()).hunt.scene.rolls[-1].slashes

    async def test_the_admin_is_asked_once_a_scene_and_nothing_is_assumed(self, weather):
        assert [await self.slashes(weather, each) for each in (weather.ada, weather.bo, weather.ada)] == [
            1,
            1,
            1,
        ]
        assert len(asked(weather)) == 1
        await weather.admin("scene")
        await weather.ada("roll", 4, dice=1)
        assert len(asked(weather)) == 2

    async def test_an_answer_holds_for_everyone_until_it_is_dropped(self, weather):
        await self.slashes(weather, weather.ada)
        held = await weather.admin.press(asked(weather), "All scene: The weather makes it hard")
        assert "Execution 0/15" in plain(weather.posted()[-1])
        assert await self.slashes(weather, weather.bo) == 0
        form = str((await weather.cy.press(weather.board(), "Roll")).modal)
        assert all(word not in seen_by_all(weather) + form for word in ("Belong", "weather"))
        await weather.admin.press(held, "No longer")
        assert await self.slashes(weather, weather.bo) == 1

    async def test_an_answer_holds_for_one_executioner_and_ends_with_the_scene(self, weather):
        await self.slashes(weather, weather.ada)
        assert is_private(await weather.admin("tick", box="The weather makes it hard (all scene, Bo)"))
        assert (await weather.table()).hunt.scene.rolls[-1].slashes == 1
        assert [await self.slashes(weather, each) for each in (weather.bo, weather.cy)] == [0, 1]
        assert await weather.bo.suggestions("tick", "box") == []
        await weather.admin("scene")
        assert "1 success" in text(await weather.bo("roll", 4, dice=1))

    async def test_a_roll_whose_reaction_is_over_is_left_as_it_was_and_offered(self, weather):
        await weather.admin.press(await weather.ada("roll", 4, 5, dice=1), "Dismiss")
        held = await weather.admin.press(asked(weather), "All scene: The weather makes it hard")
        assert (await weather.table()).hunt.scene.rolls[-1].slashes == 1
        await weather.admin.press(held, "The weather makes it hard")
        assert (await weather.table()).hunt.scene.rolls[-1].slashes == 0

    async def test_a_later_rolls_box_is_on_its_private_reaction_card(self, weather):
        await self.slashes(weather, weather.ada)
        reaction = await weather.admin.press(await weather.bo("roll", 4, 5, dice=1), "React…")
        assert is_private(reaction)
        await weather.admin.press(reaction, "The weather makes it hard")
        assert [roll.slashes for roll in (await weather.table()).hunt.scene.rolls] == [1, 0]
        assert await self.slashes(weather, weather.bo) == 1

    async def test_the_admin_can_have_it_asked_on_every_roll(self, weather):
        await self.slashes(weather, weather.ada)
        await weather.admin.press(asked(weather), "Ask on every roll")
        before = len(asked(weather))
        await self.slashes(weather, weather.bo)
        await self.slashes(weather, weather.cy)
        assert len(asked(weather)) == before + 2

    async def test_a_former_admin_loses_the_boxes(self, weather):
        await self.slashes(weather, weather.ada)
        assert menus(asked(weather))
        await weather.admin("hunt admin", user=weather.cy)
        [old] = asked(weather)
        assert not menus(old)
