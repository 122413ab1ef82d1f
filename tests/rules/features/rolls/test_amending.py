import pytest

from rules.features.condition import AddAffliction, AddHook, SlashHook, Stress
from rules.features.fights.defences import Counter, Negate
from rules.features.fights.reacting import React
from rules.features.rolls.amending import AmendHarm, AmendRoll
from rules.features.rolls.rolling import Roll
from rules.features.sheets.sessions import EndSession
from rules.features.tags import AddTag, RemoveTag, SlashTag
from rules.features.tension import Pressure, Tension
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import d3


def ada(**terms):
    return AmendRoll(who=ADA.id, **terms)


def hit(table, amount):
    """Stress for Ada. Returns the id by which it is amended."""
    table.play(ADA, Stress(amount=amount))
    return table.sheet(ADA).now.harms[-1].id


def amend(table, harm, amount):
    table.admin(AmendHarm(who=ADA.id, harm=harm, amount=amount))


class TestHardness:
    def test_what_others_did_since_stays(self, palace):
        palace.discover(1)
        palace.roll(ADA, 6, 5, 4, risk=4)
        palace.roll(BO, 6, 6, risk=2)
        palace.play(BO, Counter(), d3(1))
        palace.admin(React(kind="attack", roll="Bo"))
        palace.admin(ada(hard=True))
        assert (palace.execution(), palace.harm(BO)) == ((1 + 2 + 1, 9), (2, 0))
        assert [reaction.die for reaction in palace.fight.reactions] == [4]
        palace.admin(ada(hard=False))
        assert palace.execution() == (6, 9)

    def test_pathos_follows_the_outcome(self, hunt):
        hunt.roll(ADA, 5)
        hunt.admin(ada(hard=True))
        assert hunt.sheet(ADA).pathos == 1
        hunt.admin(ada(hard=False))
        assert hunt.sheet(ADA).pathos == 0

    def test_a_retreat_is_taken_back(self, conflict):
        conflict.roll(ADA, 5, 5)
        conflict.roll(BO, 6, 6)
        conflict.admin(ada(hard=True))
        assert (conflict.execution(), conflict.hunt.fighting()) == ((2, 9), [conflict.anomaly])

    @pytest.mark.parametrize(("faces", "slashes"), [((6, 6, 5, 5), 9), ((6, 5, 5, 5), 8)])
    def test_a_later_rolls_spare_slashes_take_the_room(self, palace, faces, slashes):
        palace.roll(ADA, *faces)
        palace.roll(BO, *[6] * 7)
        palace.admin(ada(hard=True))
        assert (palace.execution(), palace.anomaly.at_mercy) == ((slashes, 9), slashes == 9)

    def test_a_setup_follows_the_outcome_until_it_is_used(self, hunt):
        hunt.roll(ADA, 5, setup=True)
        hunt.admin(ada(hard=True))
        assert hunt.hunt.setups == []
        hunt.admin(ada(hard=False))
        hunt.play(BO, Roll(dice=1, edge="die"), 4, 4)
        hunt.refuses(ADMIN, ada(hard=True), "has been used")


class TestTarget:
    def test_the_slashes_move(self, palace):
        palace.admin(AddTag(name="Door", length=2))
        palace.roll(ADA, 6, 6, 6)
        palace.roll(BO, 6)
        palace.admin(ada(target="Door"))
        assert (palace.execution(), palace.tag("Door").done) == ((1, 9), True)
        palace.admin(ada(target="Execution"))
        assert (palace.execution(), palace.tag("Door").slashes) == ((4, 9), 0)

    def test_a_mundane_roll_is_hard_against_its_new_target_alone(self, palace):
        palace.admin(AddTag(name="Door", length=4))
        palace.play(ADA, Roll(skill="force", bonus=1, target="Door"), 6, 4, 4)
        palace.admin(ada(target="Execution"))
        assert (palace.execution(), palace.tag("Door").slashes) == ((1, 9), 0)
        palace.admin(ada(target="Door"))
        assert (palace.execution(), palace.tag("Door").slashes) == ((0, 9), 2)
        palace.admin(ada(target="Execution", hard=False))
        assert palace.execution() == (2, 9)

    def test_the_complications_that_count_are_those_that_the_roll_met(self, palace):
        palace.roll(BO, 1, risk=6)
        palace.admin(React(kind="complication", effect="armor", name="Shell"))
        palace.roll(ADA, 4, 4, 4, risk=4, target="Shell", bargain="slash", hook="Debt")
        palace.admin(React(kind="complication", effect="hard", name="Smoke"))
        palace.admin(ada(target="Execution"))
        assert palace.execution() == (3 + 1 - 1, 9)


class TestRisk:
    def test_making_it_risky_rolls_only_the_risk_die(self, palace):
        palace.roll(ADA, 6)
        palace.admin(ada(risky=True), 2)
        assert ([reaction.die for reaction in palace.fight.reactions], palace.execution()) == ([2], (1, 9))
        palace.admin(ada(risky=False))
        assert palace.fight.reactions == []

    def test_taking_back_a_1_takes_back_its_slashes(self, hunt):
        hunt.play(ADA, AddHook(name="Debt"))
        hunt.roll(ADA, 4, risk=1)
        hunt.admin(ada(risky=False))
        assert (hunt.hunt.tension, hunt.hooks(ADA)) == (0, {"Debt": 0})
        hunt.roll(BO, 4, risk=1)
        assert hunt.hunt.tension == 1

    def test_a_late_1_spares_the_hook_that_the_bargain_slashed(self, hunt):
        hunt.play(ADA, AddHook(name="Debt"))
        hunt.roll(ADA, 4, hard=True, bargain="not_hard", hook="Debt")
        hunt.admin(ada(risky=True), 1)
        assert hunt.hooks(ADA) == {"Debt": 1}

    @pytest.mark.parametrize("since", [SlashTag(name="Door", change=-1), RemoveTag(name="Door")])
    def test_it_leaves_the_slashes_alone(self, hunt, since):
        hunt.admin(AddTag(name="Door", length=2))
        hunt.roll(ADA, 6, 6, 6, risk=4, target="Door")
        hunt.admin(since)
        tags = hunt.hunt.tags
        hunt.admin(ada(risky=False))
        assert hunt.hunt.tags == tags


class TestWhereItCannotBeExact:
    def test_the_reaction_was_answered(self, palace):
        palace.roll(ADA, 6, risk=2)
        palace.admin(React(kind="attack"))
        palace.refuses(ADMIN, ada(risky=False), "countered or answered")

    @pytest.mark.parametrize("slashes_since", [2, 3])
    def test_tension_has_filled(self, hunt, slashes_since):
        hunt.roll(ADA, 4, risk=1)
        hunt.admin(Tension(change=slashes_since))
        hunt.refuses(ADMIN, ada(risky=False), "which has filled")

    def test_a_hook_came_due(self, palace):
        palace.play(ADA, AddHook(name="Debt"))
        palace.play(ADA, SlashHook(change=2))
        palace.roll(ADA, 4, risk=1)
        palace.refuses(ADMIN, ada(risky=False), "come due")

    def test_the_pathos_was_spent(self, hunt):
        hunt.roll(ADA, 5, hard=True)
        miss = hunt.hunt.scene.rolls[0].id
        hunt.play(ADA, Roll(dice=1, agony=True), 6, 6)
        hunt.refuses(ADMIN, AmendRoll(roll=miss, hard=False), "spent since")

    def test_a_threat_hung_on_it(self, palace):
        palace.roll(BO, 1, risk=2)
        palace.admin(React(kind="threat"))
        palace.play(ADA, Negate(dice=1), 5, 6)
        palace.refuses(ADMIN, ada(hard=True), "whether the threat landed")

    def test_the_anomaly_has_healed(self, conflict):
        conflict.roll(ADA, 5, 5, 5, 5)
        conflict.admin(Pressure(), d3(3))
        conflict.refuses(ADMIN, ada(hard=True), "healed since")

    def test_the_scene_is_over(self, hunt):
        hunt.roll(ADA, 5)
        hunt.scene().refuses(ADMIN, ada(hard=True), "this scene's last")


class TestHarm:
    def test_the_injury_and_its_pathos_go_and_later_hits_stay(self, hunt):
        hit(hunt, 3)
        second = hit(hunt, 4)
        hit(hunt, 1)
        hunt.play(BO, Stress(amount=2))
        assert hunt.harm(ADA) == (2, 1)
        amend(hunt, second, 1)
        sheet = hunt.sheet(ADA)
        assert (hunt.harm(ADA), sheet.pathos, sheet.hurt, hunt.harm(BO)) == ((5, 0), 0, False, (2, 0))

    def test_a_later_hit_can_still_give_the_injury(self, hunt):
        first = hit(hunt, 6)
        hit(hunt, 3)
        amend(hunt, first, 4)
        assert (hunt.harm(ADA), hunt.sheet(ADA).pathos, hunt.sheet(ADA).hurt) == ((1, 1), 1, True)

    def test_a_killing_blow_can_be_taken_back(self, hunt):
        amend(hunt, hit(hunt, 7), 5)
        assert (hunt.harm(ADA), hunt.sheet(ADA).now.dying) == ((5, 0), False)

    def test_spent_pathos_cannot_be_taken_back(self, hunt):
        harm = hit(hunt, 6)
        hunt.play(ADA, Roll(dice=1, agony=True), 6, 6)
        hunt.refuses(ADMIN, AmendHarm(who=ADA.id, harm=harm, amount=5), "spent since")

    def test_an_injury_at_full_pathos_gives_none_later(self, hunt):
        hunt.set(ADA, pathos=3, stress=2)
        harm = hit(hunt, 6)
        hunt.play(ADA, Roll(dice=1, agony=True), 6, 6, 6, 6)
        amend(hunt, harm, 5)
        assert (hunt.harm(ADA), hunt.sheet(ADA).pathos) == ((1, 1), 0)

    def test_two_amendments_agree_on_whether_the_session_hurt(self, hunt):
        first, second = hit(hunt, 6), hit(hunt, 2)
        amend(hunt, first, 1)
        amend(hunt, second, 1)
        assert not hunt.sheet(ADA).hurt
        amend(hunt, first, 6)
        amend(hunt, second, 2)
        assert hunt.sheet(ADA).hurt

    def test_only_this_sessions_affliction_counts_as_hurt(self, hunt):
        harm = hit(hunt, 6)
        hunt.play(ADA, AddAffliction(name="Rot"))
        amend(hunt, harm, 1)
        assert hunt.sheet(ADA).hurt
        hunt.admin(EndSession())
        amend(hunt, hit(hunt, 2), 1)
        assert not hunt.sheet(ADA).hurt
