import pytest

from rules.events.hunts import AllFallen
from rules.events.sheets import BrinkReached, DeathLooms, HookDue
from rules.features.condition import AddAffliction, AddHook, ClearHook, DrawKit, Injure, SlashHook, Stress
from rules.features.fate import Defy
from rules.features.hunts import FailHunt
from rules.features.joining import Join
from rules.features.rolls.rolling import Roll
from rules.features.tension import Tension
from tests.support.engine_table import ADA, BO


def lethal(amount):
    return Stress(amount=amount)


def nonlethal(amount):
    return Stress(amount=amount, nonlethal=True)


@pytest.mark.parametrize(
    ("before", "hit", "after", "dying"),
    [
        ((0, 0), lethal(5), (5, 0), False),
        ((0, 0), lethal(6), (0, 1), False),
        ((4, 0), lethal(5), (3, 1), False),
        ((0, 1), lethal(4), (4, 1), False),
        ((0, 1), lethal(5), (0, 2), False),
        ((5, 0), lethal(6), (0, 2), False),
        ((0, 2), lethal(4), (0, 3), False),
        ((3, 2), lethal(6), (0, 3), False),
        ((4, 1), lethal(6), (0, 3), False),
        ((0, 3), lethal(1), (0, 3), True),
        ((0, 0), lethal(7), (0, 0), True),
        ((3, 0), nonlethal(1), (4, 0), False),
        ((3, 0), nonlethal(9), (5, 0), False),
        ((0, 3), nonlethal(9), (2, 3), False),
        ((3, 0), Injure(), (3, 1), False),
        ((5, 0), Injure(), (4, 1), False),
        ((3, 2), Injure(), (2, 3), False),
        ((0, 3), Injure(), (0, 3), True),
        ((2, 1), Stress(amount=-5), (0, 1), False),
    ],
)
def test_stress_and_injuries(hunt, before, hit, after, dying):
    hunt.set(ADA, injuries=before[1], stress=before[0])
    hunt.play(ADA, hit)
    sheet = hunt.sheet(ADA)
    assert (hunt.harm(ADA), sheet.now.dying, sheet.life) == (after, dying, "alive")
    assert sheet.pathos == after[1] - before[1]
    assert bool(hunt.told(DeathLooms)) == dying
    assert bool(hunt.told(BrinkReached)) == (before[1] < after[1] == 3)


def test_a_sheet_can_have_other_maximums(hunt):
    hunt.set(ADA, max_stress=8, max_injuries=4, injuries=3)
    hunt.play(ADA, lethal(4))
    assert (hunt.harm(ADA), hunt.sheet(ADA).choosing) == ((4, 3), False)


def test_only_the_owner_and_the_admin_mark_a_sheet(hunt):
    hunt.refuses(BO, Stress(amount=1, who=ADA.id), "and the Admin")
    hunt.admin(Stress(amount=1, who=ADA.id))
    assert hunt.harm(ADA) == (1, 0)


class TestDying:
    @pytest.fixture
    def dying(self, hunt):
        hunt.set(ADA, injuries=3, stress=2)
        hunt.play(ADA, lethal(1))
        return hunt

    def test_the_choice_comes_before_the_next_roll(self, dying):
        dying.refuses(ADA, Roll(dice=1), "is dying")
        dying.refuses(BO, Defy(), "not dying")

    def test_defying_fate_is_an_overflow(self, dying):
        dying.play(ADA, Defy())
        sheet = dying.sheet(ADA)
        assert (dying.harm(ADA), sheet.overflowing, sheet.now.dying) == ((0, 2), True, False)
        assert dying.sheet(BO).pathos == 1

    def test_defying_one_great_blow_adds_no_injury(self, hunt):
        hunt.set(ADA, injuries=1, stress=3)
        hunt.play(ADA, lethal(7))
        hunt.play(ADA, Defy())
        assert hunt.harm(ADA) == (0, 1)

    def test_death_shakes_the_others_and_a_successor_can_join(self, dying):
        dying.play(ADA, Defy(die=True))
        assert (dying.sheet(ADA).life, dying.sheet(BO).pathos) == ("dead", 1)
        dying.play(ADA, Join(name="Eve"))
        assert [sheet.name for sheet in dying.table.game.present()] == ["Bo", "Eve"]

    def test_the_last_death_is_flagged_and_the_admin_ends_the_hunt(self, dying):
        dying.play(ADA, Defy(die=True))
        assert not dying.told(AllFallen)
        dying.play(BO, lethal(7))
        dying.play(BO, Defy(die=True))
        assert (len(dying.told(AllFallen)), dying.hunt.ending) == (1, None)

    def test_the_choice_outlives_the_hunt(self, dying):
        dying.admin(FailHunt())
        assert dying.start().sheet(ADA).now.dying


class TestHooks:
    def test_it_starts_empty_and_comes_due_once(self, hunt):
        seen = []
        for name in ("Debt", "debt", "DEBT", "Debt", "Debt"):
            hunt.play(ADA, AddHook(name=name))
            seen.append((hunt.hooks(ADA)["Debt"], len(hunt.whispered(HookDue)), hunt.sheet(ADA).pathos))
        assert seen == [(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 1, 1), (3, 0, 1)]
        hunt.play(ADA, ClearHook())
        assert hunt.hooks(ADA) == {}

    @pytest.mark.parametrize("scene", ["briefing", "hunt", "palace"])
    def test_every_risk_die_of_1_slashes_the_rollers_hooks(self, request, scene):
        table = request.getfixturevalue(scene)
        for player in (ADA, BO):
            table.play(player, AddHook(name="Debt"))
        for risk in (1, 2, 1):
            table.roll(ADA, 4, risk=risk)
        assert (table.hooks(ADA), table.hooks(BO)) == ({"Debt": 2}, {"Debt": 0})

    def test_one_roll_slashes_a_hook_once(self, hunt):
        for player, name in ((ADA, "Debt"), (ADA, "Watched"), (BO, "Debt")):
            hunt.play(player, AddHook(name=name))
        hunt.admin(Tension(change=2))
        hunt.roll(ADA, 4, risk=1, bargain="not_hard", hook="Debt")
        assert (hunt.hooks(ADA), hunt.hooks(BO)) == ({"Debt": 1, "Watched": 1}, {"Debt": 1})

    def test_a_hook_is_named_when_there_are_several(self, hunt):
        hunt.play(ADA, AddHook(name="Debt"))
        hunt.play(ADA, AddHook(name="Watched"))
        hunt.refuses(ADA, SlashHook(), "Debt, Watched")


def test_an_affliction_gives_pathos_and_outlasts_scenes(hunt):
    hunt.play(ADA, AddAffliction(name="Rot"))
    hunt.refuses(ADA, AddAffliction(name="rot"), "already")
    sheet = hunt.scene().sheet(ADA)
    assert (sheet.now.afflictions, sheet.pathos) == (["Rot"], 1)


def test_kit_is_five_points(hunt):
    hunt.play(ADA, DrawKit(points=3, item="Rope"))
    hunt.refuses(ADA, DrawKit(points=3), "2 of 5")
    hunt.play(ADA, DrawKit(points=2))
    assert hunt.sheet(ADA).kit == 0
