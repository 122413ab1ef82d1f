import pytest

from rules.events.scenes import RestAsked, RestBegan, RestDiceRolled
from rules.features.condition import AddHook, Burst, Injure, SlashHook, Stress
from rules.features.hunts import FailHunt
from rules.features.joining import GoAway
from rules.features.rest import Recover, Rest
from rules.features.rolls.amending import AmendHarm
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import d3

FOR_BO = (1, 1)


@pytest.fixture
def worn(hunt):
    """Ada has 4 stress, no bursts and a hook with 2 slashes."""
    hunt.set(ADA, stress=4, bursts=0)
    hunt.play(ADA, AddHook(name="Watched"))
    hunt.play(ADA, SlashHook(change=2))
    return hunt


def condition(table):
    return table.sheet(ADA).now.stress, table.sheet(ADA).bursts, table.hooks(ADA)["Watched"]


def test_it_begins_when_everyone_agrees(hunt):
    hunt.play(BO, Rest())
    assert [who.name for who in hunt.the(RestAsked).waiting] == ["Ada"]
    hunt.refuses(BO, Rest(), "waits for Ada")
    hunt.play(ADA, Rest(), 1, 3, 5, 6)
    assert (hunt.sheet(ADA).now.rest.dice, hunt.sheet(BO).now.rest.dice) == ((1, 2), (3, 3))


def test_someone_away_neither_votes_nor_rolls(hunt):
    hunt.play(ADA, Rest())
    hunt.play(BO, GoAway(), 1, 1)
    assert hunt.told(RestBegan)
    assert hunt.sheet(BO).now.rest is None


@pytest.mark.parametrize("end_vote", [lambda t: t.scene(), lambda t: t.play(BO, Rest(agree=False))])
def test_a_vote_lapses_with_the_scene_or_a_no(hunt, end_vote):
    hunt.play(ADA, Rest())
    end_vote(hunt)
    hunt.play(BO, Rest())
    assert hunt.hunt.pressure == 0


@pytest.mark.parametrize("actor", [ADA, ADMIN])
def test_nobody_rests_in_a_fight(conflict, actor):
    conflict.refuses(actor, Rest(), "mid-fight")


def test_it_raises_pressure_and_does_nothing_else(worn):
    worn.admin(Rest(), 1, 1, *FOR_BO)
    hunt = worn.hunt
    assert (hunt.pressure, hunt.tension, hunt.moves, hunt.scene.number) == (1, 0, [], 1)
    assert condition(worn) == (4, 0, 2)


@pytest.mark.parametrize(
    ("dice", "first", "second", "expected"),
    [
        ((1, 2), "stress", "bursts", (3, 2, 2)),
        ((1, 2), "bursts", "stress", (2, 1, 2)),
        ((1, 2), "watched", "stress", (2, 0, 1)),
        ((1, 2), "stress", "stress", (1, 0, 2)),
        ((3, 3), "stress", "stress", (0, 0, 2)),
        ((3, 3), "bursts", "bursts", (4, 3, 2)),
        ((3, 3), "Watched", "Watched", (4, 0, 0)),
    ],
)
def test_each_die_goes_to_one_thing_within_its_bounds(worn, dice, first, second, expected):
    worn.admin(Rest(), *map(d3, dice), *FOR_BO)
    worn.play(ADA, Recover(first=first, second=second))
    assert condition(worn) == expected
    worn.refuses(ADA, Recover(first=first, second=second), "no such rest dice")


def test_it_heals_no_injury(worn):
    worn.play(ADA, Injure())
    worn.admin(Rest(), 6, 6, *FOR_BO)
    worn.play(ADA, Recover(first="stress", second="stress"))
    assert worn.harm(ADA) == (0, 1)


def test_dice_cannot_be_banked_for_later_harm(hunt):
    hunt.set(ADA, stress=1)
    hunt.admin(Rest(), 6, 6, *FOR_BO)
    hunt.play(ADA, Stress(amount=3))
    hunt.play(ADA, Recover(first="stress", second="stress"))
    assert hunt.harm(ADA) == (3, 0)


def test_dice_lapse_at_the_next_rest_even_for_someone_away(worn):
    worn.admin(Rest(), 6, 6, *FOR_BO)
    worn.play(ADA, GoAway())
    worn.admin(Rest(), *FOR_BO)
    worn.refuses(ADA, Recover(first="stress", second="stress"), "no such rest dice")


def test_dice_lapse_with_the_hunt(worn):
    worn.admin(Rest(), 6, 6, *FOR_BO)
    worn.admin(FailHunt())
    assert worn.sheet(ADA).now.rest is None


def test_the_anomaly_heals_before_anyone_rolls(conflict):
    conflict.roll(ADA, 6, 6, 6, 6)
    conflict.scene().admin(Rest(), d3(3), d3(1), d3(2), *FOR_BO)
    assert (conflict.execution(), conflict.sheet(ADA).now.rest.dice) == ((1, 10), (1, 2))


class TestOnlyWhatWasMarkedIsMended:
    @pytest.fixture(autouse=True)
    def rested(self, worn):
        worn.set(ADA, stress=5)
        worn.admin(Rest(), 6, 6, *FOR_BO)

    def test_stress_that_became_an_injury_is_gone(self, worn):
        worn.play(ADA, Stress(amount=1))
        worn.play(ADA, Stress(amount=4))
        worn.refuses(ADA, Recover(first="stress", second="stress"), "marked at the rest")

    def test_amending_that_hit_brings_it_back_within_reach(self, worn):
        worn.play(ADA, Stress(amount=2))
        worn.admin(AmendHarm(who=ADA.id, amount=0))
        worn.play(ADA, Recover(first="stress", second="stress"))
        assert worn.harm(ADA) == (0, 0)

    def test_stress_that_was_healed_otherwise_is_gone(self, worn):
        worn.play(ADA, Stress(amount=-4))
        worn.play(ADA, Stress(amount=3))
        worn.play(ADA, Recover(first="stress", second="stress"))
        assert worn.harm(ADA) == (3, 0)

    def test_so_are_bursts_that_were_regained_and_spent_again(self, worn):
        worn.set(ADA, bursts=3)
        worn.play(ADA, Burst())
        worn.refuses(ADA, Recover(first="bursts", second="stress"), "marked at the rest")

    def test_a_hook_that_has_filled_is_past_mending(self, worn):
        worn.play(ADA, SlashHook())
        worn.refuses(ADA, Recover(first="Watched", second="stress"), "is due")

    def test_and_is_not_offered_at_the_next_rest(self, worn):
        worn.play(ADA, SlashHook())
        worn.admin(Rest(), 6, 6, *FOR_BO)
        assert list(worn.told(RestDiceRolled)[0].uses) == ["stress", "bursts"]


@pytest.mark.parametrize("second", ["bursts", "stress"])
def test_a_die_is_not_thrown_away_on_full_bursts(hunt, second):
    hunt.set(ADA, stress=4)
    hunt.admin(Rest(), 4, 4, *FOR_BO)
    hunt.refuses(ADA, Recover(first="bursts", second=second), "bursts are full. The dice are kept.*: stress")
    hunt.play(ADA, Recover(first="stress", second="stress"))
    assert hunt.harm(ADA) == (0, 0)
