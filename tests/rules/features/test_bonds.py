"""Bonds with virtues, their abilities and the high defiances."""

import pytest

from rules.catalogue import entries
from rules.events.downtime import BondsOpen
from rules.events.rolls import Rolled
from rules.features.anomaly import SlashAnomaly
from rules.features.condition import Burst, Strain, Stress
from rules.features.downtime import PledgeBond
from rules.features.fate import Defy, SettleOverflow
from rules.features.hunts import DecideFate, FailHunt, StartHunt
from rules.features.joining import AddToSquad, Join
from rules.features.rest import Rest
from rules.features.rolls.rolling import Roll
from rules.features.sheets.importing import ImportSheet
from rules.features.sheets.learning import ForgetTrait, LearnTrait
from rules.features.sheets.sessions import EndSession
from rules.features.tables.undo import Undo
from rules.features.tension import Pressure
from rules.features.trait_use import Use
from rules.files.sheet_file import read_sheet, write_sheet
from rules.refusal import Refusal
from rules.state.bonds import Bond
from rules.traits.index import holder_of
from tests.support.engine_table import ADA, ADMIN, BO, hosting
from tests.support.rules_table import RulesTable
from tests.support.trait_play import boxes, left, reminders, tick, use


def bonded(*names):
    table = RulesTable().start()
    for name in names:
        table.play(ADA, LearnTrait(name=name))
    table.scene()
    return table


def from_bonds(table):
    traits = (held.trait for held in holder_of(table.table.game, table.sheet(ADA)).traits)
    return [each.name for each in traits if each.entry and each.entry.source == "gff1"]


def next_hunt(table):
    table.admin(StartHunt(type="ogre"))
    table.play(ADA, Join())


def execute(table):
    table.scene("execution")
    table.admin(SlashAnomaly(change=30))
    table.admin(DecideFate(ending="executed"))


def test_the_supplement_has_six_virtues_24_abilities_seven_high_defiances_and_five_activities():
    high = [each for each in entries("power") if each.level]
    assert [len(each) for each in (entries("virtue"), entries("bond"), high, entries("recreation"))] == [
        6,
        24,
        7,
        5,
    ]


def test_each_hunt_survived_deepens_the_bond_and_the_stricture_lasts_that_hunt():
    table = bonded("Justice")
    assert from_bonds(table) == ["Justice", "Justice 0"]
    table.admin(FailHunt())
    assert from_bonds(table) == ["Justice 0", "Justice I", "Law"]
    next_hunt(table)
    table.admin(FailHunt())
    assert table.sheet(ADA).bonds == [Bond("Justice", 1)]
    table.play(ADA, PledgeBond(name="Hope"))
    next_hunt(table)
    table.admin(FailHunt())
    assert table.sheet(ADA).bonds == [Bond("Justice", 1), Bond("Hope", 1)]
    assert (table.sheet(ADA).strain_cap, table.sheet(ADA).extra_defiances) == (10, 0)


def test_one_virtue_is_chosen_as_a_hunt_starts_and_only_the_admin_changes_it_later():
    table = RulesTable().start()
    for name in ("Faith II", "Faith", "Hope", "Justice"):
        table.play(ADA, LearnTrait(name=name))
    assert table.sheet(ADA).bonds == [Bond("Faith", 2), Bond("Justice", pledged=True)]
    table.scene()
    for action in (LearnTrait(name="Hope"), ForgetTrait(name="Justice")):
        table.refuses(ADA, action, "until this hunt ends")
    table.admin(Pressure(change=1))
    table.refuses(BO, LearnTrait(name="Hope"), "well under way")
    table.admin(LearnTrait(name="Hope", who=BO.id))
    assert table.sheet(BO).bonds == [Bond("Hope", pledged=True)]


def test_a_bond_is_set_and_lowered_by_hand_and_stops_at_three():
    table = bonded("Fortitude Bond 3")
    table.refuses(ADA, LearnTrait(name="Fortitude"), "the deepest")
    table.play(ADA, ForgetTrait(name="Fortitude II"))
    assert from_bonds(table) == ["Fortitude 0", "Fortitude I"]
    table.play(ADA, ForgetTrait(name="fortitude"))
    assert table.sheet(ADA).bonds == []


def test_the_briefing_reminds_only_those_who_have_had_a_bond():
    table = bonded("Hope")
    table.admin(FailHunt())
    table.admin(StartHunt(type="ogre"))
    assert [who.id for who in table.the(BondsOpen).who] == [ADA.id]


@pytest.mark.parametrize(("dies", "level"), [(True, 0), (False, 1)])
def test_a_bond_waits_for_the_choice_to_live(dies, level):
    table = bonded("Hope")
    table.play(ADA, Stress(amount=7))
    table.admin(FailHunt())
    assert table.sheet(ADA).bonds[0].level == 0
    table.play(ADA, Defy(die=dies))
    assert table.sheet(ADA).bonds[0].level == level


def test_late_pay_does_not_deepen_a_virtue_that_was_chosen_after_the_hunt():
    table = bonded()
    table.admin(FailHunt())
    table.admin(StartHunt(type="ogre"))
    table.play(BO, Join())
    table.admin(FailHunt())
    table.play(ADA, LearnTrait(name="Hope"))
    table.admin(AddToSquad(user=ADA.id))
    assert (table.sheet(ADA).missions, table.sheet(ADA).bonds) == (2, [Bond("Hope", pledged=True)])


async def test_undo_takes_back_a_bond_and_ending_the_hunt_again_deepens_it_once():
    async with hosting() as host:
        await host.begin_hunt(ADA)
        await host.do(ADA, LearnTrait(name="Hope"))
        for _ in range(2):
            await host.do(ADMIN, FailHunt())
            assert (await host.sheet(ADA)).bonds == [Bond("Hope", 1)]
            await host.do(ADMIN, Undo())
        await host.do(ADMIN, Undo())
        assert (await host.sheet(ADA)).bonds == []


def test_a_file_carries_bonds_and_spent_uses_and_a_paid_hunt_deepens_nothing_twice():
    table = bonded("Faith I", "Hope")
    use(table, ADA, name="Null")
    filed = read_sheet(write_sheet(table.sheet(ADA)).encode(), ADA.id)
    assert (filed.bonds, filed.now.traits) == (table.sheet(ADA).bonds, table.sheet(ADA).now.traits)
    table.admin(FailHunt())
    paid = read_sheet(write_sheet(table.sheet(ADA)).encode(), ADA.id)
    table.play(ADA, ImportSheet(imported=paid))
    assert table.sheet(ADA).bonds == [Bond("Faith", 1), Bond("Hope", 1)]


@pytest.mark.parametrize(
    ("bonds", "why"),
    [
        ('{ virtue = "Hope" }, { virtue = "hope" }', "same name"),
        ('{ virtue = "Hope", pledged = true }, { virtue = "Faith", pledged = true }', "one virtue"),
        ('{ virtue = "Hope", level = 4 }', "3"),
    ],
)
def test_a_file_with_impossible_bonds_is_refused(bonds, why):
    with pytest.raises(Refusal, match=why):
        read_sheet(f'name = "Ada"\nbonds = [{bonds}]'.encode(), ADA.id)


def test_a_stricture_leaves_no_dice_before_the_roll_or_after_it():
    table = bonded("Justice")
    table.roll(ADA, 6, 2, skill="covert", tick="It breaks the law")
    assert (table.the(Rolled).pool, table.the(Rolled).successes) == (0, 0)
    table.roll(ADA, 6, skill="covert")
    tick(table, ADA, "It breaks the law", 2)
    assert table.hunt.scene.rolls[-1].successes == 0


def test_two_nonlethal_stress_ignores_a_stricture_for_one_roll():
    table = bonded("Hope")
    use(table, ADA, name="Hope")
    table.roll(ADA, 1, skill="force", setup=True)
    assert (table.the(Rolled).pool, table.harm(ADA)) == (1, (2, 0))
    table.roll(ADA, 1, 1, skill="force", setup=True)
    assert table.the(Rolled).pool == 0
    table.set(ADA, stress=4)
    use(table, ADA, 1, name="Hope", skill="force", setup=True)
    assert (table.the(Rolled).pool, table.harm(ADA)) == (1, (5, 0))


def test_a_high_defiance_takes_every_burst_and_strain_cannot_pay():
    table = bonded("Hope I")
    table.refuses(ADA, Use(name="Veil", pay="strain"), "strain cannot pay")
    table.set(ADA, bursts=0)
    table.refuses(ADA, Use(name="Veil"), "1 at least")
    table.set(ADA, bursts=2)
    use(table, ADA, name="Veil")
    assert (table.sheet(ADA).bursts, table.sheet(ADA).strain, left(table, ADA, "Veil")) == (0, 0, 0)


@pytest.mark.parametrize(("level", "uses"), [("II", 1), ("III", 2)])
def test_the_deepest_prudence_has_shake_twice(level, uses):
    assert left(bonded(f"Prudence {level}"), ADA, "Shake") == uses


def test_justice_gives_xp_for_the_creed():
    table = bonded("Justice")
    table.admin(EndSession())
    tick(table, ADA, "True to CAIN's creed")
    assert table.sheet(ADA).xp == 1


def test_justice_ii_follows_the_halving_and_not_in_the_hunt_that_earns_it():
    table = bonded("Justice I", "Justice")
    table.set(ADA, strain=7)
    execute(table)
    assert table.sheet(ADA).strain == 4
    next_hunt(table)
    execute(table)
    assert table.sheet(ADA).strain == 1
    next_hunt(table)
    table.admin(FailHunt(), 6)
    assert table.sheet(ADA).strain == 4


@pytest.mark.parametrize(("cap", "after"), [(10, 9), (1, 0)])
def test_faith_ii_loses_one_strain_cap_to_an_overflow(cap, after):
    table = bonded("Faith II")
    table.set(ADA, max_strain=cap, strain=cap)
    table.scene()
    table.play(ADA, SettleOverflow(), 1, 1, 1)
    assert table.sheet(ADA).strain_cap == after


def test_faith_iii_trades_every_power_for_the_immaculate_defiance():
    table = bonded("Faith III")
    table.set(ADA, strain=5)
    use(table, ADA, name="Faith III", tick="Give up my powers for good")
    sheet = table.sheet(ADA)
    assert (sheet.strain, sheet.max_bursts, sheet.max_injuries) == (0, 0, 4)
    assert "Null" not in from_bonds(table)
    table.refuses(ADA, Use(name="Blast", pay="strain"), "cannot use")
    table.play(ADA, Strain(amount=3))
    use(table, ADA, 3, 1, 1, name="Immaculate", skill="force")
    assert (table.sheet(ADA).strain, table.harm(ADA), table.the(Rolled).pool) == (0, (2, 0), 2)


def test_charity_ii_borrows_an_ability_for_the_hunt():
    table = bonded("Charity II")
    table.refuses(ADA, Use(name="Charity II"), "Nobody here")
    table.play(BO, LearnTrait(name="Alienation"))
    use(table, ADA, name="Charity II")
    tick(table, ADA, "Alienation")
    assert table.sheet(ADA).strain_cap == 12
    table.admin(FailHunt())
    assert table.sheet(ADA).strain_cap == 10


def test_strength_ends_in_one_injury_and_a_coma_until_a_rest():
    table = bonded("Fortitude II")
    use(table, ADA, name="Strength")
    table.scene()
    table.scene()
    table.roll(ADA, 4, skill="force")
    assert (table.harm(ADA), reminders(table)) == ((0, 1), ["You are in a coma until the group rests"])
    table.admin(Rest(), 1, 1, 1, 1)
    table.roll(ADA, 4, skill="force")
    assert reminders(table) == []


@pytest.mark.parametrize(("level", "times", "dies"), [("II", 2, True), ("III", 2, False), ("III", 3, True)])
def test_one_use_of_strength_too_many_kills_as_the_scene_ends(level, times, dies):
    table = bonded(f"Fortitude {level}")
    for _ in range(times):
        table.set(ADA, bursts=1)
        use(table, ADA, name="Strength")
        assert not table.sheet(ADA).now.dying
        table.scene()
    assert table.sheet(ADA).now.dying == dies


def test_laws_three_dice_go_to_an_ally_one_at_a_time_or_together():
    table = bonded("Justice I")
    use(table, ADA, name="Law", tick="Three dice for an ally")
    table.play(BO, Roll(skill="force", tick="Law's first die + Law's second die"), 1, 1, 1)
    table.roll(BO, 1, skill="force")
    assert list(boxes(table)) == ["Law's third die>Bo"]


def test_entwine_is_free_and_speaks_up_until_it_breaks():
    table = bonded("Charity I")
    use(table, ADA, name="Entwine")
    table.play(BO, Burst(payment="strain"), 1)
    assert (table.sheet(ADA).bursts, reminders(table)) == (3, ["You gain the same as your partner"])
    table.play(BO, Stress(amount=7))
    table.play(ADA, Strain(amount=1))
    assert reminders(table) == []
