import pytest

from rules.events.hunts import EndingAsked
from rules.features.anomaly import MarkTrauma, SlashAnomaly
from rules.features.condition import AddAffliction, AddHook, Injure, Stress
from rules.features.fate import Defy
from rules.features.fights.defences import Counter
from rules.features.hunts import DecideFate, FailHunt, StartHunt
from rules.features.joining import GoAway, Join, Leave
from rules.features.sheets.advances import Advance
from rules.features.sheets.editing import EditSheet
from rules.features.sheets.sessions import AnswerDebrief, EndSession, RecoverRemains
from rules.refusal import NeverTold
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, RulesTable

EXECUTE = DecideFate(ending="executed")
SPARE = DecideFate(ending="spared")


@pytest.fixture
def beaten(palace):
    palace.roll(ADA, *[6] * 9, risk=6)
    return palace


def unveil(table, number):
    table.discover(number)
    table.admin(MarkTrauma(number=number, state="unveiled"))


def kill(table, player):
    table.play(player, Stress(amount=7))
    table.play(player, Defy(die=True))


def purse(table, player):
    return table.sheet(player).xp, table.sheet(player).scrip


def test_the_next_hunt_resets_the_body_and_keeps_the_rest(hunt):
    hunt.set(ADA, injuries=1, stress=2, bursts=0, kit=1, strain=6, xp=3, scrip=4)
    hunt.play(ADA, EditSheet(marks="Horns", abilities="Keen"))
    hunt.play(ADA, AddHook(name="Debt"))
    hunt.play(ADA, AddAffliction(name="Rot"))
    hunt.refuses(ADMIN, StartHunt(type="idol"), "A hunt is running")
    hunt.admin(FailHunt())
    assert hunt.harm(ADA) == (2, 1)
    sheet = hunt.start().sheet(ADA)
    assert (hunt.harm(ADA), hunt.hooks(ADA), sheet.now.afflictions) == ((0, 0), {}, [])
    assert (sheet.bursts, sheet.kit, hunt.hunt.scene.kind) == (3, 5, "briefing")
    assert (sheet.strain, sheet.xp, sheet.scrip, hunt.held(ADA, "marks"), hunt.held(ADA, "abilities")) == (
        3,
        3,
        3,
        ["Horns"],
        ["Keen"],
    )


class TestEndings:
    @pytest.mark.parametrize(("ending", "scrip"), [(EXECUTE, (7, 5)), (SPARE, (5, 3)), (FailHunt(), (1, 0))])
    def test_pay_and_one_more_mission(self, beaten, ending, scrip):
        beaten.set(ADA, scrip=2)
        unveil(beaten, 1)
        beaten.admin(ending)
        assert (beaten.sheet(ADA).scrip, beaten.sheet(BO).scrip) == scrip
        assert beaten.sheet(ADA).missions == 1
        beaten.refuses(ADMIN, ending, "No hunt is running")

    @pytest.mark.parametrize("ending", [EXECUTE, SPARE])
    def test_it_takes_mercy(self, palace, ending):
        unveil(palace, 1)
        palace.roll(ADA, *[6] * 8)
        palace.refuses(ADMIN, ending, "not at your mercy")

    def test_a_player_only_asks(self, beaten):
        beaten.play(ADA, EXECUTE)
        assert (beaten.the(EndingAsked).ending, beaten.hunt.ending) == ("executed", None)
        beaten.refuses(ADA, FailHunt(), "Only the Admin")

    def test_sparing_needs_a_trauma_that_was_told(self, beaten):
        beaten.refuses(ADMIN, DecideFate(ending="spared", told=True), "none is discovered")
        beaten.discover(2)
        assert isinstance(beaten.refuses(ADMIN, SPARE, "none is marked as told"), NeverTold)
        beaten.admin(DecideFate(ending="spared", told=True))
        assert beaten.hunt.ending == "spared"

    def test_a_counter_tells_it(self, beaten):
        beaten.discover(2)
        beaten.play(ADA, Counter(), 1)
        beaten.admin(SPARE)
        assert beaten.hunt.ending == "spared"

    def test_the_away_are_paid_and_the_dead_and_departed_are_not(self, beaten):
        beaten.play(CY, Join())
        beaten.play(ADA, GoAway())
        beaten.play(CY, Leave())
        kill(beaten, BO)
        beaten.admin(EXECUTE)
        assert [beaten.sheet(player).scrip for player in (ADA, BO, CY)] == [5, 0, 0]

    @pytest.mark.parametrize(("strain", "left"), [(1, 1), (4, 2), (7, 4)])
    def test_strain_is_halved_and_rounded_up(self, hunt, strain, left):
        hunt.set(ADA, strain=strain)
        hunt.admin(FailHunt())
        assert hunt.sheet(ADA).strain == left

    def test_cat_follows_missions_survived(self):
        table = RulesTable()
        cats = []
        for _ in range(8):
            table.start().admin(FailHunt())
            cats.append(table.sheet(ADA).cat)
        assert cats == [2, 3, 3, 4, 4, 4, 5, 5]


class TestTwoAnomalies:
    @pytest.fixture
    def pair(self):
        table = RulesTable().start("ogre", "idol").scene("execution")
        unveil(table, 1)
        unveil(table, 4)
        table.admin(SlashAnomaly(change=5, which="A"))
        return table

    @pytest.mark.parametrize(
        ("first", "second", "scrip"),
        [(EXECUTE, EXECUTE, 5), (EXECUTE, SPARE, 3), (SPARE, EXECUTE, 3), (EXECUTE, FailHunt(), 0)],
    )
    def test_the_hunt_pays_once_by_the_worse_outcome(self, pair, first, second, scrip):
        pair.admin(first)
        assert (pair.hunt.ending, pair.sheet(ADA).scrip) == (None, 0)
        pair.admin(SlashAnomaly(change=5, which="B"))
        pair.admin(second)
        assert (pair.sheet(ADA).scrip, pair.sheet(ADA).missions) == (scrip, 1)

    @pytest.mark.parametrize(("which", "endings"), [(None, ["spared", "spared"]), ("B", [None, "spared"])])
    def test_without_which_it_goes_for_all_at_mercy(self, pair, which, endings):
        pair.admin(SlashAnomaly(change=5, which="B"))
        pair.admin(DecideFate(ending="spared", which=which))
        assert [anomaly.ending for anomaly in pair.hunt.anomalies] == endings

    def test_one_anomalys_trauma_does_not_spare_the_other(self, pair):
        pair.admin(MarkTrauma(number=1, state="hidden"))
        pair.refuses(ADMIN, SPARE, "none is discovered")


class TestRemains:
    @pytest.mark.parametrize("order", [(RecoverRemains(), FailHunt()), (FailHunt(), RecoverRemains())])
    def test_each_survivor_gets_1_xp_and_1_scrip_once(self, hunt, order):
        kill(hunt, BO)
        hunt.admin(order[0])
        assert purse(hunt, ADA) == (0, 0)
        hunt.admin(order[1])
        assert (purse(hunt, ADA), purse(hunt, BO)) == ((1, 1), (0, 0))
        hunt.refuses(ADMIN, RecoverRemains(), "none pays twice")

    def test_a_successor_who_came_after_the_hunt_is_no_survivor(self, hunt):
        kill(hunt, BO)
        hunt.play(ADA, Stress(amount=7))
        hunt.admin(FailHunt())
        hunt.play(ADA, Defy(die=True))
        hunt.play(ADA, Join())
        hunt.admin(RecoverRemains(name="Bo"))
        assert purse(hunt, ADA) == (0, 0)


class TestDebrief:
    @pytest.mark.parametrize(
        ("harm", "answers", "xp"),
        [
            (Stress(amount=5), {}, 1),
            (Stress(amount=5), {"agenda": True}, 2),
            (Stress(amount=5), {"bold": True, "hurt": True}, 3),
            (Injure(), {"agenda": True, "bold": True}, 4),
            (AddAffliction(name="Rot"), {}, 2),
            (Injure(), {"hurt": False}, 1),
        ],
    )
    @pytest.mark.parametrize("ending", [EndSession(), FailHunt()])
    def test_each_yes_is_1_xp_when_it_is_answered(self, hunt, ending, harm, answers, xp):
        hunt.play(ADA, harm)
        hunt.admin(ending)
        assert (hunt.sheet(ADA).xp, hunt.sheet(ADA).pathos) == (0, 0)
        hunt.play(ADA, AnswerDebrief(**answers))
        assert hunt.sheet(ADA).xp == xp
        hunt.refuses(ADA, AnswerDebrief(), "no session pays twice")
        hunt.refuses(ADMIN, EndSession(), "Nothing has been played")

    def test_sessions_wait_to_be_answered_and_an_injury_counts_in_one(self, hunt):
        hunt.play(ADA, Injure())
        hunt.admin(EndSession())
        hunt.admin(FailHunt())
        earned = []
        for _ in range(2):
            hunt.play(ADA, AnswerDebrief())
            earned.append(hunt.sheet(ADA).xp)
        assert earned == [2, 3]


class TestAdvances:
    @pytest.mark.parametrize(
        ("advance", "field", "value"),
        [
            (Advance(buy="ability", name="Keen"), "abilities", ["Keen"]),
            (Advance(buy="power", name="Spark"), "powers", ["Spark"]),
            (Advance(buy="defiance", name="Flame"), "defiances", ["Flame"]),
            (Advance(buy="evolve"), "marks", ["Horns (evolved)"]),
            (Advance(buy="scrip"), "scrip", 3),
            (Advance(buy="skill", skill="force"), "skill_advances", 1),
        ],
    )
    def test_4_xp_buy_one_thing(self, hunt, advance, field, value):
        hunt.play(ADA, EditSheet(marks="Horns"))
        hunt.set(ADA, xp=3)
        hunt.refuses(ADA, advance, "costs 4 XP")
        hunt.set(ADA, xp=5)
        hunt.play(ADA, advance)
        bought = hunt.held(ADA, field) if isinstance(value, list) else getattr(hunt.sheet(ADA), field)
        assert (hunt.sheet(ADA).xp, bought) == (1, value)

    def test_each_extra_defiance_adds_1_to_the_cost(self, hunt):
        hunt.play(ADA, EditSheet(defiances="Flame\nFrost\nGate"))
        hunt.set(ADA, xp=6)
        hunt.play(ADA, Advance(buy="scrip"))
        assert hunt.sheet(ADA).xp == 0

    def test_skills_rise_six_times_to_3_at_most_and_two_at_3(self, hunt):
        hunt.set(ADA, xp=99)

        def train(skill):
            return Advance(buy="skill", skill=skill)

        for skill in ("force", "force", "covert", "covert", "authority"):
            hunt.play(ADA, train(skill))
        hunt.refuses(ADA, train("force"), "no higher than 3")
        hunt.refuses(ADA, train("authority"), "two skills at 3")
        hunt.play(ADA, train("connection"))
        hunt.refuses(ADA, train("negotiation"), "six times")
        assert sorted(hunt.sheet(ADA).skills.values()) == [1] * 6 + [2, 2, 3, 3]

    @pytest.mark.parametrize("buy", ["ability", "power"])
    def test_five_abilities_and_five_powers(self, hunt, buy):
        hunt.set(ADA, xp=99)
        for name in "abcde":
            hunt.play(ADA, Advance(buy=buy, name=name))
        hunt.refuses(ADA, Advance(buy=buy, name="f"), "has five")

    def test_a_weapon_costs_3_scrip_a_cat_up_to_3(self, hunt):
        hunt.set(ADA, scrip=2)
        hunt.refuses(ADA, Advance(buy="weapon"), "costs 3 scrip")
        hunt.set(ADA, scrip=13)
        for _ in range(3):
            hunt.play(ADA, Advance(buy="weapon"))
        hunt.refuses(ADA, Advance(buy="weapon"), "no higher than CAT 3")
        assert (hunt.sheet(ADA).weapon, hunt.sheet(ADA).scrip) == (3, 4)
