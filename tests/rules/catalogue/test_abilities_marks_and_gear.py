"""Abilities, marks and gear give the results of printing 1.4.5."""

import pytest

from rules.catalogue import find
from rules.events.rolls import Rolled
from rules.events.traits import TraitUsed
from rules.features.condition import Injure
from rules.features.hunts import FailHunt
from rules.features.rest import Rest
from rules.features.rolls.rolling import Roll
from rules.features.sheets.learning import LearnTrait
from rules.features.trait_use import Use
from tests.support.engine_table import ADA, BO
from tests.support.rules_table import RulesTable, d3
from tests.support.trait_play import boxes, learn, left, reminders, tick, use

TWO_SCRIP_KITS = ("Delinquent", "Junk", "Study", "Warden")
THREE_SCRIP_KITS = ("Cleaner", "Clerical", "Field", "Monitor", "Morgue", "Porter")


@pytest.fixture
def table():
    return RulesTable().start().scene()


@pytest.mark.parametrize(
    ("name", "scrip", "kit"),
    [
        *((f"{name} Kit", 2, 1) for name in TWO_SCRIP_KITS),
        *((f"{name} Kit", 3, 1) for name in THREE_SCRIP_KITS),
        ("Ambrosia", 5, 1),
        ("Cash Card", 1, 1),
        ("Cell Phone", 1, 1),
    ],
)
def test_gear_has_its_price_and_takes_its_kit(table, name, scrip, kit):
    learn(table, ADA, name, group="gear")
    use(table, ADA, name=name)
    assert (find("gear", name).price, table.sheet(ADA).now.kit_spent) == (scrip, kit)


@pytest.mark.parametrize(
    ("name", "scrip", "cat"),
    [
        ("Casual Wear", 4, 3),
        ("Leave of Absence", 12, 1),
        ("Living Quarters Expansion", 8, 1),
        ("Visitation Rights", 15, 1),
    ],
)
def test_a_comfort_has_its_price_and_least_cat(name, scrip, cat):
    entry = find("gear", name)
    assert (entry.price, max(1, entry.min_cat)) == (scrip, cat)


def test_the_notebook_takes_a_kit_point(table):
    use(table, ADA, name="Notebook and Pen")
    assert table.sheet(ADA).kit == 4


def test_living_quarters_give_one_rest_die(table):
    learn(table, ADA, "Living Quarters Expansion", group="gear")
    table.set(ADA, stress=4)
    use(table, ADA, d3(2), name="Living Quarters Expansion")
    assert table.sheet(ADA).now.rest.dice == (2,)


def test_black_blood_reminds_of_the_lost_strain_cap(table):
    learn(table, ADA, "Black Blood Medicine", group="gear")
    use(table, ADA, name="Black Blood Medicine")
    assert "1 less strain cap" in reminders(table)[0]


@pytest.mark.parametrize(
    ("mark", "first", "other"),
    [
        ("Watchful Eyes", "surveillance", "investigation"),
        ("Regal Jaw", "authority", "connection"),
        ("Regal Jaw", "authority", "negotiation"),
        ("Brutal Arms", "force", "coordination"),
        ("Shadowed Skin", "covert", "interfacing"),
    ],
)
def test_a_marks_sixth_ability_raises_one_skill_of_its_holders_choice(table, mark, first, other):
    def check_pools(**pools):
        for skill, pool in pools.items():
            table.play(ADA, Roll(skill=skill), *[4] * pool)
            assert table.the(Rolled).successes == pool

    learn(table, ADA, mark, group="marks")
    box = f"It raises {other.title()}, not {first.title()}"
    assert box in boxes(table)
    check_pools(**{first: 2, other: 1})
    table.admin(FailHunt())
    tick(table.start(players=[ADA]), ADA, box)
    table.scene()
    check_pools(**{first: 1, other: 2})


def test_stims_work_twice_and_metamorphosis_costs_one_strain(table):
    learn(table, ADA, "Black Market Stims", "Metamorphosis")
    use(table, ADA, name="Metamorphosis")
    assert (left(table, ADA, "Black Market Stims"), table.sheet(ADA).strain) == (2, 1)


def test_only_a_failed_roll_can_be_taken_over(table):
    learn(table, ADA, "I'll Do It Myself")
    table.roll(BO, 4)
    table.refuses(ADA, Use(name="I'll Do It Myself"), "would do nothing")
    table.roll(BO, 2)
    use(table, ADA, d3(1), 5, name="I'll Do It Myself")
    assert (table.hunt.scene.rolls[-1].successes, table.harm(ADA)) == (1, (2, 0))


def test_its_nothing_reminds_that_half_of_the_stress_stays(table):
    learn(table, ADA, "It's Nothing")
    table.admin(Injure(who=ADA.id))
    tick(table, ADA, "Say that it's nothing")
    assert "half of the stress" in reminders(table)[0]


@pytest.mark.parametrize(("power", "dice"), [("Bullet", [4]), ("Void", [])])
def test_a_cantrip_works_at_cat_0_and_the_next_power_does_not(table, power, dice):
    learn(table, ADA, "Cantrip")
    learn(table, ADA, power, group="powers")
    use(table, ADA, name="Cantrip")
    for cat, bursts in ((0, 3), (None, 2)):
        use(table, ADA, *dice, name=power)
        assert (table.told(TraitUsed)[0].cat, table.sheet(ADA).bursts) == (cat, bursts)


@pytest.mark.parametrize(("power", "dice"), [("Bullet", [4, 4]), ("Void", [])])
def test_weave_waits_for_an_allys_power_whether_or_not_it_rolls(table, power, dice):
    learn(table, ADA, "Weave")
    learn(table, BO, power, group="powers")
    use(table, ADA, name="Weave", ally=BO.id)
    table.play(BO, Roll(skill="force"), 4)
    use(table, BO, *dice, name=power)
    assert table.told(TraitUsed)[0].cat == 2


def test_finishing_move_locks_every_power_until_a_rest(table):
    learn(table, ADA, "Finishing Move")
    learn(table, ADA, "Fling", group="powers")
    use(table, ADA, 4, 4, name="Fling", tick="Finishing Move")
    table.refuses(ADA, Use(name="Blast"), "Finishing Move")
    table.admin(Rest(), 1, 1, 1, 1)
    use(table, ADA, 4, name="Blast")


def test_a_living_sheet_can_hold_the_deads_reroll(table):
    table.play(ADA, LearnTrait(name="That Terrible Weight"))
    table.roll(ADA, 1)
    use(table, ADA, 6, name="That Terrible Weight")
    assert table.hunt.scene.rolls[-1].successes == 1


def test_fragile_adds_one_stress_and_a_daydream_erases_four(table):
    learn(table, ADA, "Fragile")
    assert table.sheet(ADA).max_stress == 7
    learn(table, BO, "Daydream")
    table.set(BO, stress=5)
    tick(table.scene("conflict"), BO, "Drift off")
    assert table.harm(BO) == (1, 0)


def test_survive_is_a_plain_item():
    survivor = find("agenda", "Survivor")
    assert (survivor.item, bool(survivor.bold_item)) == ("Survive", False)


@pytest.mark.parametrize(("face", "gained"), [(1, 1), (2, 1), (3, 2), (4, 2), (5, 3), (6, 3)])
def test_font_of_power_gives_bursts_past_a_maximum_that_stays(table, face, gained):
    learn(table, ADA, "Font of Power")
    use(table, ADA, face, name="Font of Power")
    sheet = table.sheet(ADA)
    assert (sheet.bursts, sheet.now.free_bursts) == (3, gained)
