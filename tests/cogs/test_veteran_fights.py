"""A fight between veterans and domains, in which nobody has to remember a trigger or do a sum."""

import pytest

from tests.support.discord_table import controls_of, labels, text
from tests.support.trait_play import write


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
        assert "✨ Sabre (Ada)\n💢 Ada takes 2 stress" in plain(await fight.ada("use", 6, 4, name="Sabre"))

    async def test_a_cost_and_the_pathos_for_a_miss_are_told_apart(self, fight):
        told = plain(await fight.ada("use", 1, 4, name="Blast"))
        assert "Ada pays for Blast · Bursts 2/3 (was 3)\nAda misses · Pathos 1/3 (was 0)" in told


class TestASixThatIsRolledAway:
    async def test_its_stress_goes_with_its_slash_and_so_does_the_injury(self, fight):
        await write(fight, "powers", "Sabre", who=fight.ada)
        await write(fight, "abilities", "Strive", who=fight.bo)
        await fight.ada("stress", amount=5)
        rolled = await fight.ada("use", 6, 4, name="Sabre")
        assert await harm(fight, fight.ada) == (1, 1)
        again = plain(await fight.bo.press(rolled, "Strive", 4))
        assert "Execution 1/14" in again
        assert "Sabre" in again
        assert await harm(fight, fight.ada) == (5, 0)
        assert (await fight.table()).game.sheets[fight.ada.id].pathos == 0

    async def test_an_allys_stress_follows_the_dice_and_is_asked_once(self, fight):
        await write(fight, "marks", "Silver Jaw", who=fight.ada)
        await fight.admin("affliction add", name="Seethe", who=fight.bo)
        await fight.bo.press(await fight.ada("roll", 6, 6, 4, dice=2), "chosen ally")
        for faces, stress in (((6, 2), 1), ((2, 2), 0), ((6, 6), 2)):
            await fight.ada("use", 1, *faces, name="Silver Jaw")
            assert await harm(fight, fight.bo) == (stress, 0)

    async def test_stress_that_is_past_amending_stays_and_the_card_says_so(self, fight):
        await write(fight, "powers", "Sabre", who=fight.ada)
        await write(fight, "abilities", "Strive", "You Can't Die Now", who=fight.bo)
        await fight.ada("stress", amount=5)
        rolled = await fight.ada("use", 6, 4, name="Sabre")
        await fight.bo.press(rolled, "You Can't Die Now", 1, 1)
        assert "can no longer be taken back" in text(await fight.bo.press(rolled, "Strive", 4))
        assert await harm(fight, fight.ada) == (5, 0)


class TestACrowdedCard:
    @pytest.fixture
    async def veteran(self, fight):
        await write(fight, "powers", "Sabre", who=fight.ada)
        await write(fight, "abilities", "Silent Strike", "Brain Burst", who=fight.ada)
        await write(fight, "abilities", "Strive", who=fight.bo)
        await fight.admin("trauma reveal", number=1)
        return fight

    async def test_the_traits_share_one_menu_and_are_named_on_the_card(self, veteran):
        rolled = await veteran.ada("use", 6, 2, 4, name="Sabre", bonus=1)
        assert buttons(rolled) == ["Counter", "Attack: 2 stress", "React…", "Dismiss", "Amend"]
        assert menus(rolled) == ["Tick a box, or use a trait"]
        assert labels(rolled)[5:] == ["Force, on someone unaware", "Ada: Brain Burst", "Bo: Strive for Ada"]
        assert all(name in text(rolled) for name in ("Silent Strike", "Ada's Brain Burst", "Bo's Strive"))

    async def test_three_traumas_to_counter_with_share_a_menu(self, veteran):
        for number in (2, 3):
            await veteran.admin("trauma reveal", number=number)
        rolled = await veteran.ada("use", 6, 2, 4, name="Sabre", bonus=1)
        assert buttons(rolled) == ["Attack: 2 stress", "React…", "Dismiss", "Amend"]
        assert menus(rolled) == ["Counter…", "Tick a box, or use a trait"]
        assert "counters with trauma 3" in text(await veteran.cy.press(rolled, "trauma 3", 1))
