import pytest

from rules.events.fights import CounterPossible, ReactionAwaited
from rules.features.anomaly import MarkTrauma, SlashAnomaly
from rules.features.fights.defences import Counter, LandThreat, RollSevere, WaiveCounter
from rules.features.fights.reacting import React, TraceReacts
from rules.features.joining import Join
from rules.features.tags import AddOpponent
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, DI, RulesTable, d3

ATTACK = React(kind="attack")


@pytest.fixture
def armed(palace):
    """Trauma 1 is discovered."""
    palace.discover(1)
    return palace


def test_a_trauma_goes_from_hidden_to_discovered_to_unveiled_to_used(palace):
    palace.refuses(ADMIN, MarkTrauma(number=2, state="unveiled"), "not discovered")
    palace.roll(ADA, 1, risk=3)
    palace.refuses(ADA, Counter(trauma=2), "not discovered")
    palace.discover(2)
    palace.admin(MarkTrauma(number=2, state="unveiled"))
    palace.play(ADA, Counter(), 1)
    assert palace.anomaly.traumas == ["hidden", "used", "hidden"]
    palace.roll(ADA, 1, risk=3)
    palace.refuses(ADA, Counter(trauma=2, roll="2"), "has been used")


def test_a_counter_comes_after_the_risk_die_and_before_the_answer(armed):
    armed.refuses(ADA, Counter(), "No reaction is open")
    armed.roll(ADA, 1, risk=3)
    armed.admin(React(kind="threat"))
    armed.refuses(ADA, Counter(), "No reaction is open")


@pytest.mark.parametrize(("risk", "die", "stress"), [(1, 1, 4), (1, 2, 3), (1, 3, 2), (6, 3, 0)])
def test_its_d3_slashes_at_once_and_softens_the_attack(armed, risk, die, stress):
    armed.roll(ADA, 1, risk=risk)
    armed.play(ADA, Counter(), d3(die))
    assert armed.execution() == (die, 9)
    armed.admin(ATTACK)
    assert armed.harm(ADA) == (stress, 0)


def test_anyone_may_counter_and_it_protects_the_roller(armed):
    armed.roll(ADA, 1, risk=2)
    armed.play(BO, Counter(), d3(2))
    armed.admin(ATTACK)
    assert armed.harm(ADA) == (1, 0)


def test_it_protects_one_target(armed):
    armed.roll(ADA, 1, risk=1)
    armed.play(ADA, Counter(protect=BO.id), d3(3))
    armed.admin(React(kind="attack", split="Ada 3, Bo 2"))
    assert (armed.harm(ADA), armed.harm(BO)) == ((3, 0), (0, 0))


@pytest.mark.parametrize(("before", "after"), [(5, 8), (6, 8), (7, 8), (8, 8)])
def test_it_stops_one_short_of_a_full_tag_and_still_softens_in_full(armed, before, after):
    armed.admin(SlashAnomaly(change=before))
    armed.roll(ADA, 1, risk=1)
    armed.play(ADA, Counter(), d3(3))
    armed.admin(ATTACK)
    assert (armed.execution(), armed.anomaly.at_mercy, armed.harm(ADA)) == ((after, 9), False, (2, 0))


def test_countering_the_last_blow_leaves_it_at_mercy(armed):
    armed.roll(ADA, *[6] * 9, risk=1)
    armed.play(ADA, Counter(), d3(3))
    assert (armed.execution(), armed.anomaly.at_mercy) == ((9, 9), True)


def test_it_works_outside_the_palace_and_counts_toward_a_retreat(conflict):
    conflict.discover(1)
    conflict.roll(ADA, 6, 6, risk=3)
    conflict.play(ADA, Counter(), d3(2))
    assert conflict.fight.retreated == ["A"]


def test_one_counter_a_reaction(armed):
    armed.discover(2)
    armed.roll(ADA, 1, risk=1)
    armed.refuses(ADA, Counter(), "Say which one")
    armed.play(ADA, Counter(trauma=1), 1)
    armed.refuses(BO, Counter(trauma=2), "countered already")


@pytest.mark.parametrize(("risk", "harm"), [(2, (2, 0)), (1, (0, 1))])
def test_it_softens_a_threats_stress_but_never_an_injury(armed, risk, harm):
    armed.roll(ADA, 1, risk=risk)
    armed.play(ADA, Counter(), d3(3))
    armed.admin(React(kind="threat"))
    armed.admin(LandThreat())
    assert armed.harm(ADA) == harm


def test_it_softens_a_severe_attack(armed):
    armed.roll(ADA, 1, risk=1)
    armed.play(ADA, Counter(), d3(2))
    armed.admin(React(kind="severe"))
    armed.admin(RollSevere(), *[2] * 6)
    assert armed.harm(ADA) == (4, 0)


def test_a_traces_own_reaction_cannot_be_countered(armed):
    armed.admin(AddOpponent(preset="Stumblers"))
    armed.admin(TraceReacts(), 1)
    armed.refuses(ADA, Counter(), "not the anomaly's")


def test_an_unprovoked_reaction_waits_only_while_it_can_be_countered(armed):
    ambush = React(kind="attack", new=True, target=ADA.id)
    armed.admin(ambush, 2)
    assert armed.whispered(CounterPossible)
    assert armed.harm(ADA) == (0, 0)
    armed.play(ADA, Counter(), d3(2))
    armed.admin(ATTACK)
    armed.admin(ambush, 2)
    assert armed.harm(ADA) == (1 + 3, 0)


def test_only_the_roller_waives_a_counter(armed):
    armed.roll(ADA, 1, risk=2)
    armed.refuses(BO, WaiveCounter(), "for Ada to say")
    armed.play(ADA, WaiveCounter())
    assert armed.the(ReactionAwaited).offer.number == 1


def test_each_anomaly_has_its_own_traumas():
    table = RulesTable().start("ogre", "idol").scene("execution")
    table.discover(1, 4)
    table.roll(ADA, 1, risk=3, target="Execution B")
    table.refuses(ADA, Counter(trauma=1), "not reacting")
    table.play(ADA, Counter(), d3(2))
    assert [anomaly.traumas[0] for anomaly in table.hunt.anomalies] == ["discovered", "used"]
    assert (table.execution(0), table.execution(1)) == ((0, 5), (2, 5))


def test_four_players_roll_and_the_admin_answers_out_of_order():
    table = RulesTable().start(players=(ADA, BO, CY, DI)).scene("execution")
    table.discover(1, 2)
    for player, risk in ((ADA, 1), (BO, 2), (CY, 4), (DI, 1)):
        table.roll(player, 4, risk=risk)
    table.play(DI, Counter(trauma=1), d3(1))  # her own, though it is the newest
    table.play(CY, Counter(trauma=2, roll="Bo"), d3(2))

    def stress():
        return [table.harm(player)[0] for player in (ADA, BO, CY, DI)]

    table.admin(React(kind="attack", roll="#3"))
    assert stress() == [0, 0, 2, 0]
    table.admin(React(kind="attack", roll=f"<@{DI.id}>"))
    assert stress() == [0, 0, 2, 5 - 1]
    table.admin(ATTACK)
    assert stress() == [5, 0, 2, 4]
    table.refuses(ADMIN, React(kind="attack", roll="3"), "no longer open")
    table.admin(React(kind="attack", roll="bo"))
    assert stress() == [5, 3 - 2, 2, 4]
    assert table.execution() == (4 + 1 + 2, 9)


def test_a_name_with_a_digit_picks_its_reaction(palace):
    palace.play(CY, Join(name="Unit 7"))
    palace.roll(ADA, 1, risk=1)
    palace.roll(CY, 1, risk=6)
    palace.admin(React(kind="attack", roll="unit 7"))
    assert (palace.harm(ADA), palace.harm(CY)) == ((0, 0), (2, 0))
