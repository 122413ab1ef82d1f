import pytest

from rules import limits
from rules.events.rolls import CallStillOpen, CallWithdrawn, NothingSlashed, RiskRolled, RollCalled, Rolled
from rules.features.joining import GoAway, Join
from rules.features.rolls.calling import CallForRoll, WithdrawCall
from rules.features.rolls.rolling import Roll
from rules.features.tags import AddTag, RemoveTag
from rules.mechanics.calls import open_calls
from rules.refusal import Stale
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY


@pytest.fixture
def table(hunt):
    hunt.admin(AddTag(name="Door", length=8))
    hunt.admin(AddTag(name="Mud", length=8))
    return hunt


def call(table, **options):
    table.admin(CallForRoll(**options))
    return table.the(RollCalled).id


def slashes(table):
    return table.tag("Door").slashes, table.tag("Mud").slashes


def waiting(table):
    return [each.who for each in table.hunt.scene.calls]


class TestAnswering:
    def test_a_call_sets_the_terms_of_one_roll(self, table):
        key = call(table, who=ADA.id, hard=True, risky=True, target="Door")
        table.refuses(BO, Roll(dice=1, call=key), "That call is for")
        table.play(ADA, Roll(dice=2, hard=False), 5, 6, 4)
        assert (slashes(table), table.the(RiskRolled).die) == ((1, 0), 4)
        assert [(each.change.quantity, each.why) for each in table.the(Rolled).unused] == [
            ("hard", "overruled")
        ]
        assert isinstance(table.refuses(ADA, Roll(dice=1, call=key), "answered"), Stale)

    @pytest.mark.parametrize(
        "stated", [{}, {"target": "Door"}, {"hard": True}, {"risky": True, "target": "do"}]
    )
    def test_a_roll_that_agrees_with_a_call_to_anyone_answers_it(self, table, stated):
        call(table, hard=True, risky=True, target="Door")
        table.play(ADA, Roll(rolled="5 4", risk=4, **stated))
        assert (table.the(Rolled).hard, slashes(table), waiting(table)) == (True, (0, 0), [])

    @pytest.mark.parametrize("who", [None, ADA.id])
    @pytest.mark.parametrize(
        ("stated", "mud"), [({"target": "Mud"}, 1), ({"target": "none"}, 0), ({"setup": True}, 0)]
    )
    def test_a_roll_against_something_else_is_never_redirected(self, table, who, stated, mud):
        call(table, who=who, hard=True, target="Door")
        table.play(ADA, Roll(dice=1, **stated), 4)
        assert (table.the(Rolled).hard, slashes(table), waiting(table)) == (False, (0, mud), [who])
        assert table.the(CallStillOpen).call.target == "Door"

    def test_a_call_to_anyone_leaves_a_roll_on_other_terms_alone(self, table):
        call(table, hard=True, target="Door")
        table.play(ADA, Roll(dice=1, hard=False, target="Door"), 4)
        assert (slashes(table), waiting(table)) == ((1, 0), [None])

    def test_a_form_cannot_answer_it_against_another_target(self, table):
        table.refuses(ADA, Roll(dice=1, call=call(table, target="Door"), target="Mud"), "another target")

    def test_the_call_that_fits_best_is_answered(self, table):
        _, mud, own = call(table, note="Any"), call(table, target="Mud"), call(table, who=ADA.id)
        table.play(ADA, Roll(dice=1), 4)
        assert own not in [each.id for each in table.hunt.scene.calls]
        table.play(ADA, Roll(dice=1, target="Mud"), 4)
        assert [each.id == mud for each in table.hunt.scene.calls] == [False]

    def test_anothers_call_is_not_mentioned(self, table):
        call(table, who=BO.id, hard=True, target="Door")
        table.play(ADA, Roll(dice=1, target="Door"), 4)
        assert (slashes(table), waiting(table), table.told(CallStillOpen)) == ((1, 0), [BO.id], [])

    def test_a_call_whose_tag_is_gone_slashes_nothing_else(self, conflict):
        conflict.admin(AddTag(name="Door", length=2))
        call(conflict, who=ADA.id, target="Door", risky=False)
        conflict.admin(RemoveTag(name="Door"))
        conflict.play(ADA, Roll(dice=1), 6)
        assert (conflict.execution(), conflict.the(NothingSlashed).why) == ((0, 9), "target_gone")

    def test_someone_outside_the_fight_leaves_its_call_to_the_fighters(self, briefing):
        briefing.scene("conflict", fighters="Ada")
        call(briefing, hard=True)
        briefing.play(BO, Roll(dice=1), 4)
        assert (briefing.the(Rolled).successes, waiting(briefing)) == (1, [None])

    def test_a_new_call_to_someone_says_that_it_replaces_their_last(self, table):
        call(table, who=ADA.id, target="Door")
        call(table, who=ADA.id, target="Mud")
        assert ([who.id for who in table.the(RollCalled).replaced], waiting(table)) == ([ADA.id], [ADA.id])

    def test_no_call_is_dropped_to_make_room(self, table):
        for _ in range(limits.EXECUTIONERS):
            call(table)
        table.refuses(ADMIN, CallForRoll(), "calls to anyone are waiting")


class TestEveryone:
    def test_each_who_is_present_answers_once(self, table):
        table.play(CY, Join())
        table.play(CY, GoAway())
        key = call(table, everyone=True, target="Door")
        assert waiting(table) == [ADA.id, BO.id]
        table.play(ADA, Roll(dice=1, call=key), 6)
        table.refuses(ADA, Roll(dice=1, call=key), f"is for <@{BO.id}>")
        table.play(ADA, Roll(dice=1), 6)
        table.play(BO, Roll(dice=1), 6)
        assert (slashes(table), waiting(table)) == ((2, 0), [])

    def test_teamwork_answers_for_all_in_it(self, table):
        table.play(CY, Join())
        call(table, everyone=True)
        table.play(ADA, Roll(dice=1, teamwork="Bo"), 6)
        assert waiting(table) == [CY.id]

    def test_it_cannot_also_name_one(self, table):
        table.refuses(ADMIN, CallForRoll(everyone=True, who=ADA.id), "not both")


class TestWithdrawing:
    def test_by_its_id(self, table):
        keys = [call(table, note=note) for note in "abc"]
        table.admin(WithdrawCall(call=keys[1]))
        assert table.the(CallWithdrawn).call.note == "b"
        assert [each.note for each in open_calls(table.table.game)] == ["a", "c"]
        table.refuses(ADA, Roll(dice=1, call=keys[1]), "withdrawn")
        table.refuses(ADMIN, WithdrawCall(call=keys[1]), "No such call")

    @pytest.mark.parametrize(
        ("typed", "left"),
        [("all", []), ("anyone", [ADA.id, BO.id]), ("everyone", [None]), ("ada", [BO.id, None])],
    )
    def test_by_whom_it_is_to(self, table, typed, left):
        call(table, everyone=True)
        call(table)
        table.admin(WithdrawCall(call=typed))
        assert waiting(table) == left

    def test_only_the_admin_may(self, table):
        table.refuses(ADA, WithdrawCall(call=call(table, who=ADA.id)), "Only the Admin")
