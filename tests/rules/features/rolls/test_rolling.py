from collections import Counter

import pytest

from rules.events.rolls import (
    ConsequenceOffered,
    DiceThrown,
    GapHinted,
    JoinOffered,
    NothingSlashed,
    RiskRolled,
    Rolled,
)
from rules.features.condition import AddHook, Assist, Burst
from rules.features.joining import GoAway, Join
from rules.features.rolls.calling import CallForRoll
from rules.features.rolls.rolling import Roll, ThrowDice
from rules.features.sheets.editing import CreateSheet
from rules.features.sheets.sessions import EndSession
from rules.features.tags import AddOpponent, AddTag, RemoveTag, SlashTag
from rules.refusal import NotJoined
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, STRANGER, RulesTable, d3


@pytest.fixture
def door(hunt):
    hunt.admin(AddTag(name="Door", length=8))
    return hunt


def test_a_new_sheet_has_two_skills_at_2_five_at_1_and_three_at_0(hunt):
    best, worst = ["force", "covert"], ["authority", "connection", "negotiation"]
    hunt.play(CY, CreateSheet(name="Cy", best=best, worst=worst))
    skills = hunt.sheet(CY).skills
    assert Counter(skills.values()) == {2: 2, 1: 5, 0: 3}
    assert [skills[skill] for skill in best + worst] == [2, 2, 0, 0, 0]


@pytest.mark.parametrize(("cat", "dice"), [(1, 1), (2, 1), (3, 2), (4, 2), (5, 3)])
def test_mental_is_half_of_cat_rounded_up(hunt, cat, dice):
    hunt.set(ADA, cat=cat)
    hunt.play(ADA, Roll(skill="mental"), *[4] * dice)
    assert hunt.the(Rolled).pool == dice


@pytest.mark.parametrize(("hard", "successes"), [(False, 3), (True, 1)])
def test_each_success_is_a_slash(door, hard, successes):
    door.roll(ADA, 1, 2, 3, 4, 5, 6, hard=hard, target="door")
    assert door.the(Rolled).successes == door.tag("Door").slashes == successes


@pytest.mark.parametrize(
    ("faces", "hard", "successes"),
    [((6, 3), False, 0), ((4, 6), False, 1), ((6, 6), False, 1), ((6, 5), True, 0), ((6, 6), True, 1)],
)
def test_an_empty_pool_keeps_the_lower_of_two(hunt, faces, hard, successes):
    hunt.set(ADA, force=0)
    hunt.play(ADA, Roll(skill="force", hard=hard), *faces)
    assert hunt.the(Rolled).successes == successes


def test_one_advantage_on_a_skill_of_0_is_one_die(hunt):
    hunt.play(ADA, Roll(dice=0, bonus=1), 4)
    assert hunt.the(Rolled).successes == 1


def test_the_risk_die_comes_last_and_cancels_nothing(door):
    door.play(ADA, Roll(dice=2, risky=True, target="Door"), 6, 5, 1)
    assert (door.the(RiskRolled).die, door.tag("Door").slashes) == (1, 2)
    assert door.the(ConsequenceOffered).who.id == ADA.id


def test_a_d3_is_a_d6_halved_and_rounded_up(hunt):
    hunt.play(STRANGER, ThrowDice(die="d3", count=6), 1, 2, 3, 4, 5, 6)
    assert hunt.the(DiceThrown).faces == [1, 1, 2, 2, 3, 3]


class TestPaying:
    def test_a_burst_adds_a_die_three_times_a_hunt(self, hunt):
        for _ in range(3):
            hunt.play(ADA, Roll(skill="force", pay="burst"), 4, 4)
        hunt.refuses(ADA, Roll(skill="force", pay="burst"), "no mental bursts")

    def test_a_burst_powers_a_mental_roll_without_adding_a_die(self, hunt):
        hunt.play(ADA, Roll(skill="mental", pay="burst"), 4)
        assert hunt.sheet(ADA).bursts == 2

    def test_strain_is_rolled_before_the_pool(self, hunt):
        hunt.play(ADA, Roll(skill="force", pay="strain"), d3(3), 1, 4)
        assert (hunt.sheet(ADA).strain, hunt.sheet(ADA).bursts) == (3, 3)
        assert hunt.the(Rolled).faces == [1, 4]

    def test_a_power_without_a_roll(self, hunt):
        hunt.play(ADA, Burst())
        hunt.play(ADA, Burst(payment="strain"), d3(2))
        assert (hunt.sheet(ADA).bursts, hunt.sheet(ADA).strain) == (2, 2)

    def test_an_allys_burst_adds_a_die_to_one_roll(self, hunt):
        hunt.play(BO, Assist(ally=ADA.id))
        hunt.play(ADA, Roll(skill="force"), 4, 4)
        hunt.play(ADA, Roll(skill="force"), 4)
        assert (hunt.sheet(ADA).bursts, hunt.sheet(BO).bursts) == (3, 2)

    def test_advantage_stops_at_three_and_the_rest_is_not_spent(self, hunt):
        hunt.play(BO, Assist(ally=ADA.id))
        hunt.roll(BO, 6, setup=True)
        everything = Roll(skill="force", bonus=3, pay="burst", edge="die", bargain="die", hook="Debt")
        hunt.play(ADA, everything, 4, 4, 4, 4)
        unused = [(each.change.source.kind, each.why) for each in hunt.the(Rolled).unused]
        assert unused == [(kind, "capped") for kind in ("assist", "setup", "bargain", "burst")]
        assert (hunt.sheet(ADA).bursts, hunt.hooks(ADA)) == (3, {})
        assert len(hunt.sheet(ADA).now.assists) == len(hunt.hunt.setups) == 1


class TestSetup:
    def test_it_slashes_nothing(self, conflict):
        conflict.roll(BO, 6, 6, setup=True)
        assert conflict.execution() == (0, 9)
        conflict.refuses(BO, Roll(dice=1, setup=True, target="Execution"), "slashes nothing")

    def test_a_miss_sets_nothing_up(self, hunt):
        hunt.roll(BO, 3, setup=True)
        hunt.refuses(ADA, Roll(dice=1, edge="die"), "No setup")

    @pytest.mark.parametrize(
        ("edge", "dice", "successes", "risky"),
        [("die", (5, 6, 3), 1, True), ("not_hard", (5, 3), 1, True), ("not_risky", (5,), 0, False)],
    )
    def test_one_roll_takes_one_benefit(self, hunt, edge, dice, successes, risky):
        hunt.roll(BO, 4, 4, setup=True)
        hunt.play(ADA, Roll(dice=1, hard=True, risky=True, edge=edge), *dice)
        assert (hunt.the(Rolled).successes, bool(hunt.told(RiskRolled))) == (successes, risky)
        hunt.refuses(ADA, Roll(dice=1, edge=edge), "No setup")


class TestTeamwork:
    def test_it_rolls_the_best_skill_and_no_more(self, hunt):
        hunt.set(BO, force=3)
        hunt.play(ADA, Roll(skill="force", teamwork="Bo"), 4, 4, 4)
        assert hunt.the(Rolled).pool == 3

    def test_everyone_in_it_shares_what_follows(self, hunt):
        hunt.play(CY, Join())
        for player in (ADA, BO, CY):
            hunt.play(player, AddHook(name="Watched"))
        hunt.roll(ADA, 2, risk=1, teamwork=f"<@{BO.id}>")
        assert [hunt.hooks(player)["Watched"] for player in (ADA, BO, CY)] == [1, 1, 0]
        assert [hunt.sheet(player).pathos for player in (ADA, BO, CY)] == [1, 1, 0]


class TestBargain:
    @pytest.mark.parametrize(
        ("gain", "dice", "slashes"),
        [
            ("die", (6, 6, 4), 2),
            ("burst", (6, 6, 4), 2),
            ("not_hard", (4, 4), 1),
            ("not_risky", (6,), 1),
            ("slash", (6, 4), 2),
            ("slash", (5, 4), 0),
        ],
    )
    def test_a_hook_buys_one_gain(self, door, gain, dice, slashes):
        door.play(ADA, Roll(dice=1, hard=True, risky=True, target="Door", bargain=gain, hook="Debt"), *dice)
        assert (door.tag("Door").slashes, door.hooks(ADA), door.sheet(ADA).bursts) == (
            slashes,
            {"Debt": 0},
            3,
        )

    def test_it_needs_its_hook(self, hunt):
        hunt.refuses(ADA, Roll(dice=1, bargain="die"), "needs both")


class TestPathos:
    def test_a_miss_gives_one_up_to_three(self, hunt):
        hunt.roll(ADA, 4)
        seen = [hunt.sheet(ADA).pathos]
        for _ in range(4):
            hunt.roll(ADA, 3)
            seen.append(hunt.sheet(ADA).pathos)
        assert seen == [0, 1, 2, 3, 3]

    def test_agony_burns_it_all_beyond_the_advantage_cap(self, hunt):
        hunt.set(ADA, pathos=2)
        hunt.play(ADA, Roll(skill="force", bonus=3, agony=True), *[4] * 6)
        assert hunt.sheet(ADA).pathos == 0

    def test_agony_needs_pathos(self, hunt):
        hunt.refuses(ADA, Roll(dice=1, agony=True), "no pathos")

    def test_agony_is_once_a_scene_for_the_table_and_once_a_session_each(self, hunt):
        agony = Roll(dice=1, agony=True)
        hunt.set(ADA, pathos=1)
        hunt.set(BO, pathos=1)
        hunt.play(ADA, agony, 1, 1)
        hunt.refuses(BO, agony, "in this scene")
        hunt.scene().refuses(ADA, agony, "this session")
        hunt.play(BO, agony, 4, 4)
        hunt.scene().admin(EndSession())
        assert hunt.sheet(ADA).pathos == 0
        hunt.set(ADA, pathos=1)
        hunt.play(ADA, agony, 4, 4)


class TestMundaneRolls:
    @pytest.mark.parametrize(
        ("weapon", "options", "hard"),
        [
            (0, {"skill": "force"}, True),
            (0, {"skill": "force", "dice": 1}, True),
            (0, {"skill": "force", "hard": False}, False),
            (0, {"skill": "force", "target": "none"}, False),
            (0, {"skill": "mental"}, False),
            (0, {"dice": 1}, False),
            (1, {"skill": "force"}, False),
            (1, {"skill": "force", "weapon": False}, True),
        ],
    )
    def test_they_are_hard_against_the_anomaly(self, conflict, weapon, options, hard):
        conflict.set(ADA, weapon=weapon)
        conflict.play(ADA, Roll(**options), 5, 4)
        rolled = conflict.the(Rolled)
        assert (rolled.hard, rolled.successes) == (hard, 0 if hard else 1)
        assert not hard or "mundane" in [change.source.kind for change in rolled.changes]

    @pytest.mark.parametrize("scene", ["ordinary", "conflict"])
    @pytest.mark.parametrize(
        ("opponent", "hard"),
        [
            ({"preset": "Imago"}, True),
            ({"preset": "Stumblers"}, True),
            ({"kind": "anomaly"}, True),
            ({"preset": "Security"}, False),
            ({"kind": "machine"}, False),
        ],
    )
    def test_they_are_hard_against_any_opponent_of_the_anomaly_kind(self, briefing, scene, opponent, hard):
        briefing.scene(scene).admin(AddOpponent(name="It", **opponent))
        briefing.play(ADA, Roll(skill="force", target="It", risky=False), 5)
        assert briefing.tag("It").slashes == (0 if hard else 1)

    def test_a_cat_gap_is_only_a_private_hint(self):
        table = RulesTable().start(cat=4).scene("conflict")
        table.admin(CallForRoll(who=ADA.id))
        assert [hint.gap for hint in table.whispered(GapHinted)] == [3]
        assert not table.told(GapHinted)
        table.play(ADA, Roll(skill="mental"), 4, 4)
        assert table.execution() == (1, 12)


class TestTargets:
    @pytest.mark.parametrize(
        ("anomaly", "opponents", "slashed"),
        [(False, ["Thug"], [1]), (False, ["Thug", "Dog"], [0, 0]), (True, ["Thug"], [0])],
    )
    def test_a_fights_only_foe_is_implied(self, briefing, anomaly, opponents, slashed):
        briefing.scene("conflict", anomaly=anomaly)
        for name in opponents:
            briefing.admin(AddOpponent(name=name))
        briefing.roll(ADA, 6)
        assert [briefing.tag(name).slashes for name in opponents] == slashed
        assert briefing.anomaly.slashes == anomaly
        assert bool(briefing.told(NothingSlashed)) == (len(opponents) == 2)

    def test_a_success_without_one_says_what_was_open(self, door):
        door.admin(AddTag(name="Trap", length=2, hidden=True))
        door.roll(ADA, 6)
        assert (door.the(NothingSlashed).open_tags, door.tag("Door").slashes) == (["Door"], 0)

    def test_a_table_without_tags_is_not_told_of_them(self, hunt):
        hunt.roll(ADA, 6)
        assert not hunt.told(NothingSlashed)

    def test_a_form_whose_tag_has_ended_is_refused_by_name(self, door):
        key = door.tag("Door").id
        door.admin(SlashTag(name="Door", change=8))
        door.refuses(ADA, Roll(dice=1, target=key), "“Door” is finished")
        door.admin(RemoveTag(name="Door"))
        door.refuses(ADA, Roll(dice=1, target=key), "That tag is gone")


class TestNoOptionIsDropped:
    @pytest.mark.parametrize(
        ("options", "reason"),
        [
            ({"target": "Door"}, "No hunt"),
            ({"hook": "Debt"}, "No hunt"),
            ({"risky": False, "risk": 3}, "not risky"),
        ],
    )
    def test_outside_a_hunt(self, options, reason):
        RulesTable().refuses(ADA, Roll(dice=1, **options), reason)

    @pytest.mark.parametrize("actor", [ADMIN, STRANGER])
    def test_a_target_needs_a_sheet(self, door, actor):
        door.refuses(actor, Roll(dice=1, target="Door"), "no sheet")

    def test_teamwork_needs_someone_else(self, hunt):
        hunt.refuses(ADA, Roll(dice=1, teamwork="Ada"), "names only Ada")

    @pytest.mark.parametrize("gain", ["not_hard", "not_risky", "slash"])
    def test_a_bargain_that_would_change_nothing_costs_nothing(self, hunt, gain):
        hunt.play(ADA, Roll(dice=1, bargain=gain, hook="Debt"), 6)
        assert ([each.why for each in hunt.the(Rolled).unused], hunt.hooks(ADA)) == (["needless"], {})

    def test_a_setup_that_would_change_nothing_is_kept(self, hunt):
        hunt.roll(BO, 6, setup=True)
        hunt.roll(ADA, 6, edge="not_hard")
        assert ([each.why for each in hunt.the(Rolled).unused], len(hunt.hunt.setups)) == (["needless"], 1)

    def test_a_power_is_paid_for_once(self, hunt):
        hunt.play(ADA, Roll(skill="mental", bargain="burst", hook="Debt", pay="burst"), 6)
        assert (hunt.sheet(ADA).bursts, hunt.hooks(ADA)) == (3, {"Debt": 0})
        assert [each.change.source.kind for each in hunt.the(Rolled).unused] == ["burst"]

    @pytest.mark.parametrize(("target", "idle"), [("Execution", False), ("none", True)])
    def test_a_weapon_without_bearing_is_noted(self, conflict, target, idle):
        conflict.play(ADA, Roll(skill="force", weapon=True, target=target), 4, 4)
        assert conflict.the(Rolled).idle_weapon == idle


class TestPhysicalDice:
    @pytest.mark.parametrize(
        "own", [{"rolled": "6 4 1", "risk": 1}, {"rolled": "6 4 1 risk 1"}, {"rolled": "6,4,1, R1"}]
    )
    def test_they_count_like_any_others(self, door, own):
        door.play(ADA, Roll(skill="force", bonus=2, target="Door", **own))
        assert door.the(Rolled).by_hand
        assert (door.tag("Door").slashes, door.hunt.tension) == (2, 1)

    @pytest.mark.parametrize(
        ("options", "reason"),
        [
            ({"dice": 2, "rolled": "6 4 1"}, "takes 2 dice"),
            ({"dice": 0, "rolled": "6"}, "takes 2 dice"),
            ({"dice": 1, "rolled": "7"}, "not a list of dice"),
            ({"dice": 1, "rolled": "6", "risk": 7}, "from 1 to 6"),
            ({"dice": 1, "risk": 3, "risky": False}, "not risky"),
            ({"dice": 1, "rolled": "6 risk 2", "risk": 3}, "Give it once"),
            ({"dice": 1, "rolled": "6 risk 7"}, "not a list of dice"),
            ({"dice": 11}, "from 0 to 10"),
            ({"dice": 1, "bonus": 4}, "from 0 to 3"),
            ({}, "Say what to roll"),
        ],
    )
    def test_bad_input_is_refused(self, hunt, options, reason):
        hunt.refuses(ADA, Roll(**options), reason)

    def test_faces_alone_are_a_pool_unless_an_ally_adds_to_it(self, hunt):
        hunt.play(ADA, Roll(rolled="64"))
        assert hunt.the(Rolled).successes == 2
        hunt.play(BO, Assist(ally=ADA.id))
        hunt.refuses(ADA, Roll(rolled="64"), "Say what to roll")


class TestWhoRolls:
    def test_a_strangers_roll_changes_nothing(self, conflict):
        before = conflict.table
        conflict.play(STRANGER, Roll(dice=2, risky=True), 6, 6, 1)
        assert conflict.told(JoinOffered)
        assert conflict.table is before

    def test_a_stranger_has_no_skill_to_read(self, hunt):
        assert isinstance(hunt.refuses(STRANGER, Roll(skill="force"), "no sheet"), NotJoined)

    def test_dice_need_no_hunt(self):
        table = RulesTable()
        table.play(ADA, Roll(dice=3), 6, 4, 1)
        assert (table.the(Rolled).successes, table.outcome.changed) == (2, False)

    def test_only_the_admin_rolls_for_another(self, hunt):
        hunt.refuses(BO, Roll(dice=1, who=ADA.id), "and the Admin")
        hunt.roll(ADMIN, 1, who=ADA.id)
        assert hunt.sheet(ADA).pathos == 1

    def test_rolling_for_oneself_ends_being_away(self, hunt):
        hunt.play(ADA, GoAway())
        hunt.roll(ADMIN, 4, who=ADA.id)
        assert not hunt.sheet(ADA).present
        hunt.roll(ADA, 4)
        assert hunt.sheet(ADA).present
