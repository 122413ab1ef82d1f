import pytest

from rules.events.hunts import AnomalyKnown, AnomalyLeftOut, MercyReached, SummonAsked, Summoned
from rules.features.anomaly import SlashAnomaly
from rules.features.fights.reacting import React
from rules.features.hunts import DecideFate, StartHunt, Summon
from rules.features.prep.builder import AddAnomaly, EditPlan
from rules.features.rolls.rolling import Roll
from rules.features.tables.settings import ChangeSettings
from rules.features.tension import Pressure
from rules.views import board_view
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import RulesTable, d3


def shown(table):
    return [tag.name for tag in board_view(table.table).hunt.tags]


def retreated(table):
    return table.fight.retreated == ["A"]


@pytest.fixture
def fled(conflict):
    """The Ogre has retreated with 5 slashes, and the fight is over."""
    conflict.roll(ADA, *[6] * 5)
    return conflict.scene()


@pytest.fixture
def routed(conflict):
    """The Ogre has retreated with a full tag, and the fight is over."""
    conflict.roll(ADA, *[6] * 10)
    return conflict.scene()


@pytest.fixture
def beaten(palace):
    palace.roll(ADA, *[6] * 10)
    return palace


class TestTheTag:
    @pytest.mark.parametrize(
        ("base", "cat", "pressure", "length"), [(8, 0, 1, 9), (8, 3, 2, 13), (7, 3, 2, 12), (6, 3, 2, 11)]
    )
    def test_its_length(self, base, cat, pressure, length):
        table = RulesTable().start(cat=cat)
        if base != 8:
            table.admin(ChangeSettings(execution_base=base))
        table.admin(Pressure(change=pressure))
        assert table.execution() == (0, length)

    def test_it_is_secret_until_the_first_fight(self, hunt):
        for action in (Pressure(), SlashAnomaly(change=1), EditPlan(cat=3)):
            assert "Execution" not in repr(hunt.admin(action).public)
        hunt.scene("conflict", anomaly=False)
        assert "Execution" not in shown(hunt)
        hunt.scene("conflict").scene()
        assert "Execution" in shown(hunt)

    def test_the_briefing_gives_the_type_and_questions_but_not_the_name(self):
        table = RulesTable()
        table.admin(StartHunt(type="Hound", name="Rex"))
        known = table.the(AnomalyKnown)
        assert (known.type, known.theme, len(known.questions)) == ("Hound", "rage", 3)
        assert "Rex" not in repr((table.outcome.public, board_view(table.table)))

    @pytest.mark.parametrize("source", [{"type": "ogre"}, {"prepared": "low-water"}])
    @pytest.mark.parametrize(
        ("options", "reason"),
        [({"cat": 8}, "from 0 to 7"), ({"cat": -1}, "from 0 to 7"), ({"name": "x" * 61}, "limit is 60")],
    )
    def test_an_impossible_anomaly_is_refused_plainly(self, source, options, reason):
        RulesTable().refuses(ADMIN, StartHunt(**source, **options), reason)


class TestRetreat:
    def test_at_four_slashes_in_one_scene(self, conflict):
        conflict.roll(ADA, 6, 6, 6)
        assert not retreated(conflict)
        conflict.roll(BO, 6)
        assert retreated(conflict)

    def test_slashes_from_an_earlier_scene_do_not_count(self, conflict):
        conflict.roll(ADA, 6, 6, 6)
        conflict.scene("conflict").roll(ADA, 6, 6, 6)
        assert (retreated(conflict), conflict.execution()) == (False, (6, 9))

    def test_all_of_the_rolls_slashes_land(self, conflict):
        conflict.roll(ADA, 6, 6, 6)
        conflict.roll(BO, 6, 6, 6)
        assert conflict.execution() == (6, 9)

    def test_a_full_tag_is_a_retreat_and_never_mercy(self, hunt):
        hunt.admin(SlashAnomaly(change=8))
        hunt.scene("conflict").roll(ADA, 6, 6)
        assert (retreated(hunt), hunt.execution()) == (True, (9, 9))
        hunt.refuses(ADMIN, DecideFate(ending="executed"), "not at your mercy")

    def test_the_scene_goes_on_without_it(self, conflict):
        conflict.roll(ADA, 6, 6, 6, 6)
        conflict.refuses(BO, Roll(dice=1, target="Execution"), "retreated")
        conflict.roll(BO, 6, risk=2)
        assert (conflict.execution(), conflict.fight.reactions) == ((4, 9), [])

    def test_it_stays_inside_until_pressure_rises(self, fled):
        fled.scene("conflict")
        assert fled.whispered(AnomalyLeftOut)
        assert fled.hunt.fighting() == []
        fled.scene().admin(Pressure(), 1)
        assert fled.scene("conflict").hunt.fighting() == [fled.anomaly]

    def test_the_admin_can_take_it_back(self, conflict):
        conflict.roll(ADA, 6, 6, 6, 6)
        conflict.admin(SlashAnomaly(change=-1))
        assert conflict.hunt.fighting() == [conflict.anomaly]


class TestHealing:
    def test_1d3_at_each_rise_of_pressure(self, fled):
        fled.admin(Pressure(), d3(2))
        assert fled.execution() == (3, 10)
        fled.admin(Pressure(change=2), d3(1), d3(3))
        assert fled.execution() == (0, 12)

    def test_2d3_if_it_was_full_before_the_rise(self, routed):
        routed.admin(Pressure(), d3(1), d3(2))
        assert routed.execution() == (6, 10)
        routed.admin(Pressure(), d3(1))

    @pytest.mark.parametrize(("state", "dice", "slashes"), [("fled", [2], 3), ("routed", [2, 3], 4)])
    def test_once_when_it_is_confronted(self, request, state, dice, slashes):
        table = request.getfixturevalue(state)
        table.scene("execution", *map(d3, dice))
        table.scene().scene("execution").admin(Pressure())
        assert table.execution() == (slashes, 10)

    def test_it_stops_once_it_fights_again(self, fled):
        fled.admin(Pressure(), d3(1))
        fled.scene("conflict").scene().admin(Pressure())
        assert fled.execution() == (4, 11)

    def test_not_without_a_retreat(self, conflict):
        conflict.roll(ADA, 6, 6, 6)
        conflict.scene().admin(Pressure())
        assert conflict.scene("execution").execution() == (3, 10)

    def test_rises_past_six_still_free_and_heal_it(self, hunt):
        hunt.admin(Pressure(change=7))
        hunt.scene("conflict").roll(ADA, 6, 6, 6, 6)
        hunt.scene().admin(Pressure(), d3(3))
        assert (hunt.anomaly.trapped, hunt.execution()) == (False, (1, 16))


class TestThePalace:
    @pytest.mark.parametrize("means", ["host", "treasure", "piece"])
    def test_a_player_asks_to_summon_it_and_the_admin_does(self, hunt, means):
        hunt.play(ADA, Summon(means=means))
        assert (hunt.the(SummonAsked).means, hunt.hunt.scene.kind) == (means, "ordinary")
        hunt.admin(Summon(means=means))
        assert (hunt.the(Summoned).means, hunt.hunt.scene.kind) == (means, "execution")

    def test_it_cannot_flee_and_a_full_tag_is_mercy(self, palace):
        palace.roll(ADA, *[6] * 8)
        assert palace.hunt.fighting() == [palace.anomaly]
        palace.roll(BO, 6, 6, 6)
        assert palace.told(MercyReached)
        assert palace.execution() == (9, 9)

    def test_at_mercy_it_draws_no_reaction(self, beaten):
        beaten.roll(BO, 6, risk=1)
        assert beaten.fight.reactions == []
        beaten.refuses(BO, Roll(dice=1, target="Execution"), "at your mercy")

    def test_mercy_outlasts_scenes_and_pressure(self, beaten):
        beaten.scene().admin(Pressure())
        assert beaten.execution() == (9, 10)
        beaten.admin(DecideFate(ending="executed"))
        assert beaten.hunt.ending == "executed"

    def test_the_admin_can_take_mercy_back(self, beaten):
        beaten.admin(SlashAnomaly(change=-1))
        assert beaten.hunt.fighting() == [beaten.anomaly]

    def test_a_tag_that_shrinks_to_its_slashes_is_full(self, palace):
        palace.roll(ADA, *[6] * 8)
        palace.admin(ChangeSettings(execution_base=6))
        assert (palace.execution(), palace.anomaly.at_mercy) == ((7, 7), True)


class TestTwoAnomalies:
    @pytest.fixture
    def pair(self):
        return RulesTable().start("ogre", "idol")

    def test_each_tag_is_half_rounded_up_afresh(self, hunt):
        hunt.admin(AddAnomaly(type="idol", cat=2))
        seen = []
        for _ in range(3):
            seen.append((hunt.execution(0)[1], hunt.execution(1)[1]))
            hunt.admin(Pressure())
        assert seen == [(5, 5), (5, 6), (6, 6)]
        hunt.refuses(ADMIN, AddAnomaly(), "two anomalies at most")

    def test_the_palace_holds_both_and_a_roll_names_its_target(self, pair):
        pair.scene("execution").refuses(ADA, Roll(dice=1), "Set `target`")
        pair.roll(ADA, 6, 6, target="execution b")
        assert (pair.execution(0), pair.execution(1)) == ((0, 5), (2, 5))

    def test_a_risk_die_gives_one_reaction_to_the_one_rolled_against(self, pair):
        pair.scene("execution").roll(ADA, 6, risk=3, target="Execution B")
        pair.roll(BO, 6, risk=3, target="none")
        assert [reaction.foes for reaction in pair.fight.reactions] == [["B"], ["A", "B"]]
        pair.refuses(ADMIN, React(kind="severe", roll="1", foe="A"), "No foe")
        pair.admin(React(kind="severe", roll="2", foe="B"))
        assert [anomaly.severe_used for anomaly in pair.hunt.anomalies] == [False, True]

    def test_each_retreats_by_its_own_slashes(self, pair):
        pair.scene("conflict").roll(ADA, 6, 6, 6, target="Execution A")
        pair.roll(BO, 6, 6, 6, target="Execution B")
        assert pair.fight.retreated == []
        pair.roll(BO, 6, target="Execution B")
        assert pair.fight.retreated == ["B"]
        pair.roll(ADA, 6)
        assert pair.fight.retreated == ["B", "A"]
