import pytest

from rules.events.fights import (
    ActedTwice,
    Reacted,
    ReactionOpened,
    ReactionsLapsed,
    RoundComplete,
    SpecialReady,
)
from rules.events.rolls import RiskRolled, Rolled
from rules.features.condition import Injure, Stress
from rules.features.fate import Defy
from rules.features.fights.defences import LandThreat, Negate
from rules.features.fights.reacting import React, TraceReacts
from rules.features.fights.rounds import Defend, EndRound, Flee, SplitParty, SwitchComplication
from rules.features.joining import GoAway, Join
from rules.features.rolls.rolling import Roll
from rules.features.tags import AddOpponent, RemoveOpponent, SlashTag
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY

ATTACK = React(kind="attack")


def by_die(*cells):
    return pytest.mark.parametrize(("die", "cell"), list(enumerate(cells, 1)))


def react(table, die, kind, **options):
    """Ada misses, with this risk die, and the Admin answers."""
    table.roll(ADA, 1, risk=die)
    return table.admin(React(kind=kind, **options))


def complicate(table, effect, **options):
    """A complication called Smoke, whose tag is 2 long."""
    react(table, 6, "complication", effect=effect, name="Smoke", **options)


class TestTheReactionTable:
    @by_die(5, 3, 3, 2, 2, 2)
    def test_anomaly_attack(self, palace, die, cell):
        palace.roll(ADA, 1, risk=die)
        assert palace.the(ReactionOpened).offer.attack == cell
        palace.admin(ATTACK)
        assert (palace.harm(ADA), palace.harm(BO)) == ((cell, 0), (0, 0))

    @by_die(6, 4, 4, 4, 2, 2)
    def test_complication(self, palace, die, cell):
        palace.roll(ADA, 1, risk=die)
        assert palace.the(ReactionOpened).offer.complication == cell
        palace.admin(React(kind="complication", effect="terrain", name="Traffic"))
        assert palace.tag("Traffic").length == cell

    @by_die("injury", 5, 5, 3, 3, 3)
    def test_threat(self, palace, die, cell):
        palace.roll(ADA, 1, risk=die)
        assert palace.the(ReactionOpened).offer.threat == cell
        palace.admin(React(kind="threat"))
        assert palace.harm(ADA) == (0, 0)
        palace.admin(LandThreat())
        assert palace.harm(ADA) == ((0, 1) if cell == "injury" else (cell, 0))

    @by_die("strongest", "strongest", "medium", "medium", "medium", "weak")
    def test_other_reaction(self, palace, die, cell):
        react(palace, die, "other")
        assert (palace.the(Reacted).strength, palace.harm(ADA)) == (cell, (0, 0))

    @pytest.mark.parametrize("preset", ["Stumblers", "Security"])
    @by_die(4, 3, 3, 2, 2, 2)
    def test_trace_or_opponent_attack(self, palace, preset, die, cell):
        palace.admin(AddOpponent(preset=preset))
        palace.roll(ADA, 1, risk=die, target=preset)
        palace.admin(ATTACK)
        assert palace.harm(ADA) == (cell, 0)


class TestReactions:
    def test_a_roll_starts_risky_and_aimed_at_the_anomaly(self, conflict):
        conflict.play(ADA, Roll(dice=1), 4, 3)
        assert conflict.execution() == (1, 9)
        assert [reaction.die for reaction in conflict.fight.reactions] == [3]

    @pytest.mark.parametrize(("scene", "slashes"), [("conflict", 4), ("palace", 9)])
    def test_the_roll_that_ends_it_still_has_its_reaction(self, request, scene, slashes):
        table = request.getfixturevalue(scene)
        table.roll(ADA, *[6] * slashes, risk=1)
        table.admin(ATTACK)
        assert table.harm(ADA) == (5, 0)

    def test_the_admin_may_dismiss_one(self, palace):
        react(palace, 1, "dismiss")
        assert (palace.harm(ADA), palace.fight.reactions) == ((0, 0), [])

    def test_open_ones_lapse_with_the_scene(self, palace):
        palace.roll(ADA, 1, risk=1)
        assert palace.scene("execution").the(ReactionsLapsed).count == 1
        palace.refuses(ADMIN, ATTACK, "No reaction is open")

    @pytest.mark.parametrize(
        ("options", "stress"),
        [
            ({}, (5, 5)),
            ({"amount": 1}, (1, 1)),
            ({"target": BO.id}, (0, 5)),
            ({"split": "Ada, Bo"}, (3, 2)),
            ({"split": "Ada 1, Bo"}, (1, 4)),
            ({"split": f"<@{ADA.id}> 4 <@{BO.id}> 1"}, (4, 1)),
            ({"split": "Bo 2", "target": ADA.id}, (3, 2)),
        ],
    )
    def test_an_attack_hits_a_whole_team_unless_aimed_or_split(self, palace, options, stress):
        palace.roll(ADA, 1, risk=1, teamwork="Bo")
        palace.admin(React(kind="attack", **options))
        assert (palace.harm(ADA)[0], palace.harm(BO)[0]) == stress

    @pytest.mark.parametrize("split", ["Ada 3, Bo 3", "Ada 1, Bo 1"])
    def test_shares_have_to_add_up(self, palace, split):
        palace.roll(ADA, 1, risk=1)
        palace.refuses(ADMIN, React(kind="attack", split=split), "deals 5")

    def test_only_the_admin_answers(self, palace):
        palace.roll(ADA, 1, risk=1)
        palace.refuses(ADA, React(kind="dismiss"), "Only the Admin")


class TestRounds:
    def test_acting_twice_is_flagged_and_still_counts(self, palace):
        palace.roll(ADA, 6)
        palace.roll(ADA, 6)
        assert (len(palace.told(ActedTwice)), palace.execution()) == (1, (2, 9))
        palace.admin(EndRound())
        palace.roll(ADA, 6)
        assert not palace.told(ActedTwice)

    def test_it_is_complete_when_all_have_acted_and_been_answered(self, palace):
        palace.roll(ADA, 6)
        palace.roll(BO, 6, risk=4)
        assert not palace.told(RoundComplete)
        palace.admin(ATTACK)
        assert palace.told(RoundComplete)

    def test_it_is_complete_when_the_last_threat_is_negated(self, palace):
        palace.roll(BO, 6)
        react(palace, 2, "threat")
        palace.play(BO, Negate(dice=1, risky=False), 6)
        assert palace.told(RoundComplete)

    def test_it_does_not_wait_for_someone_away(self, palace):
        palace.roll(ADA, 6)
        palace.play(BO, GoAway())
        assert palace.told(RoundComplete)


class TestASplitParty:
    @pytest.fixture
    def split(self, briefing):
        return briefing.scene("conflict", fighters="Ada")

    def test_those_outside_roll_by_the_ordinary_rules(self, split):
        split.play(BO, Roll(dice=1), 6)
        assert (split.execution(), split.told(RiskRolled)) == ((0, 9), [])
        split.roll(BO, 6, risk=2)
        assert split.fight.reactions == []
        split.refuses(BO, Roll(dice=1, target="Execution"), "out of this fight")

    def test_they_are_outside_its_effects_until_brought_in(self, split):
        complicate(split, "stress")
        split.admin(EndRound())
        assert (split.harm(ADA), split.harm(BO)) == ((1, 0), (0, 0))
        split.admin(SplitParty())
        split.admin(EndRound())
        assert split.harm(BO) == (1, 0)

    def test_fleeing_is_safe_from_what_comes_after(self, palace):
        palace.play(ADA, Flee())
        palace.refuses(ADMIN, React(kind="attack", target=ADA.id, new=True), "out of this fight")
        palace.roll(ADA, 6)
        assert not palace.told(ActedTwice)

    def test_a_successor_joins_the_fight_like_any_newcomer(self, hunt):
        hunt.play(BO, Stress(amount=7))
        hunt.play(BO, Defy(die=True))
        hunt.scene("conflict", fighters="Ada").play(BO, Join())
        assert hunt.hunt.in_fight(BO.id)


class TestComplications:
    def test_three_a_scene_counting_those_cleared(self, palace):
        for _ in range(3):
            complicate(palace, "terrain")
            palace.admin(SlashTag(name="Smoke", change=2))
        palace.roll(ADA, 1, risk=6)
        assert palace.the(ReactionOpened).offer.complication is None
        palace.refuses(ADMIN, React(kind="complication", effect="hard"), "three complications")
        complicate(palace.scene("execution"), "hard")

    def test_one_effect_is_never_active_twice(self, palace):
        complicate(palace, "armor")
        palace.roll(ADA, 1, risk=6)
        second = React(kind="complication", effect="armor")
        palace.refuses(ADMIN, second, "do not stack")
        palace.admin(SwitchComplication())
        palace.admin(second)
        palace.refuses(ADMIN, SwitchComplication(name="Smoke"), "do not stack")

    def test_hard_spares_rolls_against_itself_and_ends_with_its_tag(self, palace):
        complicate(palace, "hard")
        palace.roll(BO, 5)
        [why] = [change.source.kind for change in palace.the(Rolled).changes if change.quantity == "hard"]
        assert (palace.the(Rolled).successes, why) == (0, "complication")
        palace.roll(BO, 4, 4, target="Smoke")
        palace.roll(BO, 5)
        assert palace.execution() == (1, 9)

    def test_stress_comes_at_the_rounds_end_to_whom_it_hits(self, palace):
        complicate(palace, "stress")
        seen = []
        for switch in (SwitchComplication(only="Bo"), SwitchComplication(active=False), None):
            palace.admin(EndRound())
            seen.append((palace.harm(ADA)[0], palace.harm(BO)[0]))
            if switch:
                palace.admin(switch)
        assert seen == [(1, 1), (1, 2), (1, 2)]

    def test_armor_takes_a_slash_off_rolls_against_the_anomaly_only(self, palace):
        complicate(palace, "armor")
        palace.roll(BO, 6, 6, 6)
        palace.roll(BO, 1)
        palace.roll(BO, 6, target="Smoke")
        palace.admin(SlashTag(name="Execution"))
        assert (palace.execution(), palace.tag("Smoke").slashes) == ((3, 9), 1)

    @pytest.mark.parametrize(("kind", "stress"), [("attack", 3), ("threat", 4)])
    def test_damage_adds_one_stress(self, palace, kind, stress):
        complicate(palace, "damage")
        react(palace, 6, kind)
        if kind == "threat":
            palace.admin(LandThreat())
        assert palace.harm(ADA) == (stress, 0)

    def test_damage_limited_to_one_of_a_team_spares_the_other(self, palace):
        complicate(palace, "damage", target=BO.id)
        palace.roll(ADA, 1, risk=6, teamwork="Bo")
        palace.admin(ATTACK)
        assert (palace.harm(ADA), palace.harm(BO)) == ((2, 0), (3, 0))

    def test_an_opponents_threat_does_not_pass_to_the_anomaly(self, palace):
        complicate(palace, "damage")
        palace.admin(AddOpponent(preset="Security"))
        palace.roll(ADA, 1, risk=6, target="Security")
        palace.admin(React(kind="threat"))
        palace.admin(RemoveOpponent(name="Security"))
        palace.admin(LandThreat())
        assert palace.harm(ADA) == (3, 0)

    @pytest.mark.parametrize("length", [2, 4])
    def test_its_clock_ticks_each_round_and_goes_with_it(self, palace, length):
        complicate(palace, "terrain", clock=length)
        palace.admin(EndRound())
        clock = palace.tag("Smoke worsens")
        assert (clock.slashes, clock.length, clock.done) == (1, length, False)
        palace.roll(BO, 6, 6, target="Smoke")
        assert palace.tag("Smoke worsens").done

    def test_it_ends_with_the_fight(self, palace):
        complicate(palace, "hard", clock=2)
        assert palace.scene().hunt.tags == []


class TestThreats:
    @pytest.fixture
    def threat(self, palace):
        """5 stress hangs over Ada, who has acted."""
        react(palace, 2, "threat")
        return palace

    def test_once_a_round(self, threat):
        threat.admin(LandThreat())
        threat.roll(BO, 1, risk=2)
        assert threat.the(ReactionOpened).offer.threat is None
        threat.refuses(ADMIN, React(kind="threat"), "this round")
        threat.admin(EndRound())
        threat.admin(React(kind="threat"))

    @pytest.mark.parametrize("player", [ADA, BO])
    def test_one_success_negates_it_at_no_cost_and_slashes_nothing(self, threat, player):
        threat.play(player, Negate(dice=2), 4, 1, 5)
        assert (threat.harm(ADA), threat.execution(), threat.fight.acted) == ((0, 0), (0, 9), [ADA.id])
        assert not threat.told(ActedTwice)
        assert [(reaction.die, reaction.is_open) for reaction in threat.fight.reactions] == [(5, True)]

    def test_a_miss_lands_it_and_nobody_else_may_try(self, threat):
        threat.play(BO, Negate(dice=1), 3, 5)
        assert (threat.harm(ADA), threat.sheet(BO).pathos) == ((5, 0), 1)
        threat.refuses(ADA, Negate(dice=1), "No threat")

    @pytest.mark.parametrize(
        ("outcome", "in_fight", "afflictions"),
        [
            ("separation", False, []),
            ("affliction", True, ["Rot"]),
            ("collateral", True, []),
            ("change", True, []),
        ],
    )
    def test_its_other_outcomes(self, palace, outcome, in_fight, afflictions):
        react(palace, 2, "threat", outcome=outcome, name="Rot" if outcome == "affliction" else "")
        palace.admin(LandThreat())
        assert (palace.hunt.in_fight(ADA.id), palace.sheet(ADA).now.afflictions) == (in_fight, afflictions)
        assert palace.harm(ADA) == (0, 0)


class TestDefending:
    @by_die((4, 1), (4, 1), (4, 1), (4, 0), (4, 0), (3, 0))
    def test_the_defenders_die_works_on_the_next_harm_only(self, palace, die, cell):
        palace.play(BO, Defend(ally=ADA.id))
        assert (palace.fight.acted, palace.fight.reactions) == ([BO.id], [])
        palace.roll(ADA, 1, risk=1)
        palace.admin(ATTACK, die)
        assert (palace.harm(ADA)[0], palace.harm(BO)[0]) == cell
        palace.play(ADA, Stress(amount=1))

    def test_it_does_not_stack(self, palace):
        palace.play(CY, Join())
        palace.play(BO, Defend(ally=ADA.id))
        palace.refuses(CY, Defend(ally=ADA.id), "does not stack")

    def test_it_does_nothing_against_an_injury(self, palace):
        palace.play(BO, Defend(ally=ADA.id))
        palace.play(ADA, Injure())
        assert (palace.harm(ADA), palace.fight.defenders) == ((0, 1), {ADA.id: BO.id})


class TestOpponents:
    @pytest.mark.parametrize(
        ("preset", "lengths"),
        [
            ("Security", [2, 4, 6]),
            ("Mercenaries", [2, 5, 8]),
            ("Fanatics", [1, 3, 5]),
            ("Mass-produced", [3, 5, 7]),
            ("Stumblers", [2, 4, 6]),
            ("Cultists", [2, 4, 6]),
            ("Myrmidons", [2, 4, 6]),
            ("Infested", [1, 3, 5, 7]),
            ("Toadspawn", [1, 3, 5]),
            ("Guards", [2, 4, 6]),
        ],
    )
    def test_the_ready_made(self, hunt, preset, lengths):
        for size in ("solo", "group", "large", "horde")[: len(lengths)]:
            hunt.admin(AddOpponent(preset=preset, size=size))
        assert [tag.length for tag in hunt.hunt.tags] == lengths

    @pytest.mark.parametrize(("cat", "length"), [(1, 7), (5, 11)])
    def test_an_imago_is_6_plus_cat(self, hunt, cat, length):
        hunt.admin(AddOpponent(preset="imago", cat=cat))
        assert hunt.tag("Imago").length == length

    @pytest.mark.parametrize(
        ("options", "reason"),
        [
            ({"preset": "Imago", "cat": 0}, "CAT 1 to 5"),
            ({"preset": "Imago", "cat": 6}, "CAT 1 to 5"),
            ({"preset": "Mass-produced", "cat": 5}, "CAT 0 to 4"),
            ({"name": "Drone", "cat": -1}, "from 0 to 7"),
        ],
    )
    def test_their_cat_has_bounds(self, hunt, options, reason):
        hunt.refuses(ADMIN, AddOpponent(**options), reason)

    @by_die(True, True, False, False, False, False)
    def test_a_special_reaction_on_1_or_2(self, palace, die, cell):
        palace.admin(AddOpponent(name="Drone", special="It explodes."))
        palace.roll(ADA, 1, risk=die, target="Drone")
        assert bool(palace.whispered(SpecialReady)) == cell

    def test_they_leave_with_the_fight_but_an_imago_stays(self, hunt):
        hunt.admin(AddOpponent(preset="Security"))
        hunt.admin(AddOpponent(preset="Imago"))
        assert len(hunt.scene("conflict").hunt.tags) == 2
        assert [tag.name for tag in hunt.scene().hunt.tags] == ["Imago"]

    def test_the_last_one_down_ends_the_reactions(self, briefing):
        briefing.scene("conflict", anomaly=False).admin(AddOpponent(preset="Security"))
        briefing.roll(ADA, 6, 6, risk=3, target="Security")
        briefing.roll(BO, 6, risk=3)
        assert [reaction.rollers[0].id for reaction in briefing.fight.reactions] == [ADA.id]

    def test_traces_beside_an_anomaly_react_free_once_a_round(self, palace):
        palace.admin(AddOpponent(preset="Security"))
        palace.refuses(ADMIN, TraceReacts(), "No trace")
        palace.admin(AddOpponent(preset="Stumblers"))
        palace.admin(TraceReacts(), 1)
        palace.admin(React(kind="attack", target=BO.id))
        assert palace.harm(BO) == (4, 0)
        palace.refuses(ADMIN, TraceReacts(), "this round")
        palace.admin(EndRound())
        palace.admin(TraceReacts(), 1)

    def test_one_risk_die_serves_the_anomaly_or_a_trace(self, palace):
        palace.admin(AddOpponent(preset="Stumblers"))
        react(palace, 1, "attack", foe="Stumblers")
        assert (palace.harm(ADA), palace.fight.reactions) == ((4, 0), [])
