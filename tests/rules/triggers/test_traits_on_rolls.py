"""What traits do to a roll, before and after its dice. Every skill is 1, and so is Mental."""

import pytest

from rules.events.rolls import RiskRolled, Rolled, RolledInSecret, SlashesChanged
from rules.events.traits import RollChanged, TraitsAsked
from rules.features.condition import AddAffliction
from rules.features.fights.defences import Negate
from rules.features.fights.reacting import React
from rules.features.fights.rounds import EndRound
from rules.features.joining import Join
from rules.features.rest import Rest
from rules.features.rolls.amending import AmendRoll
from rules.features.rolls.calling import CallForRoll
from rules.features.rolls.rolling import Roll
from rules.features.tags import AddTag
from rules.features.tension import Pressure
from rules.features.trait_use import TickBox, Use
from rules.intents import still_live
from rules.traits.boxes import roll_boxes
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, d3
from tests.support.trait_play import boxes, domain, knack, lasting, learn, left, offers, tick, use

FORCE = Roll(skill="force")


@pytest.fixture
def door(hunt):
    hunt.admin(AddTag(name="Door", length=20))
    return hunt


def always(**keys):
    return {"when": "always", **keys}


def pool_of(table, player=ADA, **options):
    """The pool that the roll would have."""
    roll = Roll(**{"skill": "force", **options})
    team = [table.sheet(player), *([table.sheet(BO)] if "teamwork" in options else [])]
    terms = roll.terms(table.table.game, team)
    return terms.pool(terms.attempt.rating)


class TestChanges:
    def test_dice_count_toward_the_cap_and_name_their_source(self, hunt):
        knack(hunt, ADA, always(dice=2))
        hunt.play(ADA, Roll(skill="force", bonus=2), 1, 1, 1, 4)
        assert [(each.source.name, each.by) for each in hunt.the(Rolled).changes] == [("", 2), ("Knack", 1)]

    def test_a_rating_is_outside_the_cap_and_stops_at_4(self, hunt):
        knack(hunt, ADA, always(rating=2))
        assert pool_of(hunt, bonus=3) == 6
        hunt.set(ADA, force=3)
        assert pool_of(hunt) == 4

    def test_a_pool_can_be_capped_and_no_burst_is_paid_past_that(self, hunt):
        knack(hunt, ADA, always(max_dice=1))
        hunt.play(ADA, Roll(dice=3, pay="burst"), 4)
        assert hunt.sheet(ADA).bursts == 3

    def test_a_lost_die_can_empty_the_pool(self, hunt):
        knack(hunt, ADA, always(dice=-1))
        hunt.play(ADA, FORCE, 6, 2)
        assert hunt.the(Rolled).successes == 0

    @pytest.mark.parametrize(
        ("effect", "faces", "slashes"),
        [
            ({"slashes": 2}, (4, 1), 3),
            ({"slashes": 2}, (1, 1), 0),
            ({"slashes": "CAT+1"}, (4, 1), 3),
            ({"slashes": 1, "each": "six"}, (6, 6, 4), 5),
            ({"slashes": 1, "at_least": {"sixes": 2}}, (6, 6), 3),
            ({"slashes": 1, "at_least": {"sixes": 2}}, (6, 5), 2),
            ({"slashes": 1, "below": {"sixes": 1}}, (6, 5), 2),
            ({"max_slashes": 1}, (4, 4, 4), 1),
            ({"max_slashes": 0}, (4,), 0),
        ],
    )
    def test_slashes(self, door, effect, faces, slashes):
        knack(door, ADA, always(**effect))
        door.roll(ADA, *faces, target="Door")
        assert door.tag("Door").slashes == slashes

    def test_dice_in_an_amount_are_thrown_before_the_rolls_own(self, door):
        knack(door, ADA, always(slashes="1d3"))
        door.play(ADA, Roll(dice=1, target="Door"), d3(2), 5)
        assert door.tag("Door").slashes == 3

    def test_hard_and_risky_are_imposed(self, hunt):
        knack(hunt, ADA, always(hard=True, risky=True))
        hunt.play(ADA, FORCE, 5, 3)
        assert (hunt.the(Rolled).successes, hunt.the(RiskRolled).die) == (0, 3)

    def test_a_trait_lifts_what_the_admin_called_for(self, hunt):
        knack(hunt, ADA, always(hard=False, risky=False))
        hunt.admin(CallForRoll(who=ADA.id, hard=True, risky=True))
        hunt.play(ADA, FORCE, 4)
        assert (hunt.the(Rolled).successes, hunt.told(RiskRolled)) == (1, [])

    def test_the_lower_of_two_risk_dice_counts(self, hunt):
        knack(hunt, ADA, always(worse_risk=True))
        hunt.play(ADA, Roll(dice=1, risky=True), 4, 6, 2)
        assert (hunt.the(RiskRolled).die, hunt.the(RiskRolled).dropped) == (2, 6)

    def test_a_roll_can_cost_stress(self, hunt):
        knack(hunt, ADA, always(stress_per_roll=9, harm="nonlethal"))
        hunt.roll(ADA, 4)
        assert hunt.harm(ADA) == (5, 0)

    def test_a_change_can_wait_for_the_outcome(self, hunt):
        knack(hunt, ADA, always(stress_per_roll=1, only="failure"))
        hunt.roll(ADA, 4)
        hunt.roll(ADA, 1)
        assert hunt.harm(ADA) == (1, 0)

    def test_a_roll_outside_a_trait_is_as_it_was(self, hunt):
        knack(hunt, BO, always(dice=1))
        hunt.roll(ADA, 4, 4, 1)
        assert [type(event) for event in hunt.outcome.public] == [Rolled]


class TestQualifiers:
    @pytest.mark.parametrize(
        ("qualifier", "holds", "fails"),
        [
            ({"skill": ["force", "covert"]}, {}, {"skill": "authority"}),
            ({"only": "hard"}, {"hard": True}, {}),
            ({"only": "plain"}, {}, {"risky": True}),
            ({"only": "teamwork"}, {"teamwork": "Bo"}, {}),
            ({"only": "setup"}, {"setup": True}, {}),
            ({"only": "together"}, {"setup": True}, {}),
            ({"only": "alone"}, {}, {"teamwork": "Bo"}),
            ({"only": ["hard", "setup"]}, {"hard": True, "setup": True}, {"hard": True}),
        ],
    )
    def test_a_situation(self, hunt, qualifier, holds, fails):
        knack(hunt, ADA, always(dice=1, **qualifier))
        assert (pool_of(hunt, **holds), pool_of(hunt, **fails)) == (2, 1)

    def test_no_dice(self, hunt):
        knack(hunt, ADA, always(rating=1, only="no dice"))
        assert (pool_of(hunt, dice=0), pool_of(hunt, dice=2)) == (1, 2)

    def test_in_and_out_of_conflict(self, hunt):
        knack(hunt, ADA, always(dice=1, only="conflict"), always(dice=2, only="no conflict"))
        assert (pool_of(hunt), pool_of(hunt.scene("conflict"))) == (3, 2)

    def test_against_the_anomaly(self, conflict):
        knack(conflict, ADA, always(dice=1, only="against anomaly"))
        assert (pool_of(conflict), pool_of(conflict, target="none")) == (2, 1)

    def test_bare_teeth_lifts_only_the_mundane_and_only_when_hurt(self, conflict):
        learn(conflict, ADA, "Bare Teeth")

        def is_hard(**options):
            return Roll(skill="force", **options).terms(conflict.table.game, [conflict.sheet(ADA)]).hard

        assert is_hard()
        conflict.set(ADA, injuries=2)
        assert (is_hard(), is_hard(hard=True)) == (False, True)

    @pytest.mark.parametrize(("stress", "pool"), [(1, 1), (2, 2), (3, 2), (4, 1)])
    def test_thresholds(self, hunt, stress, pool):
        knack(hunt, ADA, always(dice=1, at_least={"stress": 2}, below={"stress": 4}))
        hunt.set(ADA, stress=stress)
        assert pool_of(hunt) == pool

    @pytest.mark.parametrize(("gate", "faces"), [(6, (4, 4)), (5, (4,))])
    def test_a_die_decides_on_each_roll(self, hunt, gate, faces):
        knack(hunt, ADA, always(dice=1, die=6))
        hunt.play(ADA, FORCE, gate, *faces)
        assert hunt.the(Rolled).pool == len(faces)

    def test_on_all_reaches_allies(self, hunt):
        knack(hunt, BO, always(dice=1, on="all"))
        assert pool_of(hunt) == 2

    def test_on_an_ally_is_picked_once_the_briefing_is_over(self, briefing):
        briefing.play(CY, Join())
        knack(briefing, BO, always(dice=1, on="ally"))
        tick(briefing.scene(), BO, ">Ada")
        assert [pool_of(briefing, player) for player in (ADA, BO, CY)] == [2, 1, 1]

    def test_tagalong_helps_and_burdens_whoever_leads(self, hunt):
        learn(hunt, BO, "Tagalong")
        hunt.play(ADA, Roll(skill="force", teamwork="Bo"), 4, 4)
        assert (hunt.harm(ADA), hunt.harm(BO), pool_of(hunt)) == ((2, 0), (0, 0), 1)

    def test_solipsism_hurts_its_holder_even_as_a_helper(self, hunt):
        hunt.play(BO, AddAffliction(name="Solipsism"))
        hunt.play(ADA, Roll(skill="force", teamwork="Bo"), 4)
        assert (hunt.harm(ADA), hunt.harm(BO)) == ((0, 0), (2, 0))

    def test_a_limited_standing_trait_is_spent_by_the_roll_that_takes_it(self, conflict):
        learn(conflict, ADA, "Hot Blooded")
        conflict.play(ADA, Roll(dice=1, risky=False), 4, 1)
        assert (conflict.execution()[0], left(conflict, ADA, "Hot Blooded"), pool_of(conflict)) == (2, 0, 1)
        assert pool_of(conflict.scene("conflict")) == 2

    def test_a_secret_roll_spends_nothing(self, conflict):
        learn(conflict, ADA, "Hot Blooded")
        knack(conflict, ADA, {"dice": 1, "lasts": "scene"}, {"dice": 2, "lasts": "next roll"})
        use(conflict, ADA)
        conflict.play(ADA, Roll(dice=1, risky=False, in_secret=True), 4, 4)
        assert conflict.whispered(RolledInSecret)[0].roll.pool == 2
        assert len(lasting(conflict)) == 2
        assert left(conflict, ADA, "Hot Blooded") == 1


class TestDurations:
    @pytest.mark.parametrize(
        ("lasts", "survives", "ends"),
        [
            ("round", lambda table: table.admin(Pressure()), lambda table: table.admin(EndRound())),
            ("scene", lambda table: table.admin(EndRound()), lambda table: table.scene()),
            ("pressure", lambda table: table.scene(), lambda table: table.admin(Pressure())),
            ("rest", lambda table: table.scene(), lambda table: table.admin(Rest(), 1, 1, 1, 1)),
            ("next roll", lambda table: table.scene(), lambda table: table.play(ADA, FORCE, 4, 4)),
        ],
    )
    def test_it_holds_until_its_time(self, conflict, lasts, survives, ends):
        knack(conflict, ADA, {"dice": 1, "lasts": lasts})
        use(conflict, ADA)
        survives(conflict)
        assert pool_of(conflict) == 2
        ends(conflict)
        assert pool_of(conflict) == 1

    def test_set_off_again_it_replaces_itself(self, hunt):
        knack(hunt, ADA, {"dice": 1, "lasts": "scene"})
        use(hunt, ADA)
        hunt.refuses(ADA, Use(name="Knack"), "in force already")
        hunt.admin(Use(name="Knack", who=ADA.id, allow=True))
        assert pool_of(hunt) == 2

    def test_it_begins_after_the_uses_own_roll(self, hunt):
        knack(hunt, ADA, {"dice": 1, "lasts": "scene"}, roll="force")
        use(hunt, ADA, 4)
        assert pool_of(hunt) == 2

    def test_one_roll_takes_a_die_that_is_for_everyone(self, hunt):
        learn(hunt, ADA, "Void", group="powers")
        use(hunt, ADA, name="Void")
        hunt.play(ADA, FORCE, 4)
        hunt.play(BO, Roll(skill="force", tick="Making use of it"), 4, 4)
        assert roll_boxes(hunt.table.game, hunt.sheet(ADA)) == []

    def test_a_die_that_the_cap_turns_down_is_kept(self, hunt):
        knack(hunt, ADA, {"dice": 1})
        use(hunt, ADA)
        hunt.play(ADA, Roll(skill="force", bonus=3), 4, 4, 4, 4)
        assert pool_of(hunt) == 2


class TestBoxes:
    def test_an_ask_is_never_assumed_and_the_card_offers_it(self, door):
        learn(door, ADA, "Silent Strike")
        door.play(ADA, Roll(skill="force", target="Door"), 2)
        assert door.sheet(ADA).pathos == 1
        tick(door, ADA, "Force, on someone unaware", 5)
        assert door.the(RollChanged).faces == [2, 5]
        assert (door.tag("Door").slashes, door.sheet(ADA).pathos) == (1, 0)

    def test_a_box_works_once_and_only_for_its_own(self, hunt):
        learn(hunt, ADA, "Silent Strike")
        hunt.play(ADA, FORCE, 4)
        [box] = boxes(hunt).values()
        hunt.refuses(BO, box, "for another executioner")
        hunt.play(ADA, box, 4)
        hunt.refuses(ADA, box, "has been ticked")

    def test_a_box_can_be_ticked_by_its_label(self, hunt):
        learn(hunt, ADA, "Silent Strike")
        hunt.play(ADA, FORCE, 4)
        hunt.play(ADA, TickBox(box="force, on"), 4)
        assert hunt.the(RollChanged).successes == 2

    def test_the_next_roll_takes_the_last_ones_boxes_away(self, hunt):
        learn(hunt, ADA, "Silent Strike")
        hunt.play(ADA, FORCE, 4)
        [box] = boxes(hunt).values()
        hunt.play(ADA, FORCE, 4)
        assert not still_live(box, hunt.table)

    def test_no_die_is_offered_past_the_cap(self, hunt):
        learn(hunt, ADA, "Silent Strike")
        hunt.play(ADA, Roll(skill="force", bonus=3), 4, 4, 4, 4)
        assert hunt.told(TraitsAsked) == []

    def test_an_affliction_makes_a_roll_hard_afterwards(self, door):
        door.play(ADA, AddAffliction(name="Frozen Limbs"))
        door.roll(ADA, 6, 4, target="Door")
        tick(door, ADMIN, "It takes two limbs")
        assert door.tag("Door").slashes == 1

    def test_equal_asks_are_one_box(self, door):
        learn(door, ADA, "Rule of Nature")
        door.set(ADA, bursts=1)
        door.roll(ADA, 6, 5, target="Door")
        assert boxes(door) == {}
        door.roll(ADA, 6, 6, target="Door")
        tick(door, ADA, "It is violent")
        assert (door.tag("Door").slashes, door.sheet(ADA).bursts) == (5, 2)

    def test_risk_can_be_added_or_worsened_afterwards(self, hunt):
        knack(hunt, ADA, always(risky=True, ask="Ice"), always(worse_risk=True, ask="Wind"))
        hunt.roll(ADA, 4)
        tick(hunt, ADA, "Ice", 3)
        hunt.roll(ADA, 4, risk=5)
        tick(hunt, ADA, "Wind", 1)
        assert ([roll.risk for roll in hunt.hunt.scene.rolls], hunt.hunt.tension) == ([3, 1], 1)

    def test_a_box_that_has_no_bearing_is_named(self, hunt):
        knack(hunt, ADA, always(dice=1, skill="covert", ask="Dark"))
        hunt.play(ADA, Roll(skill="force", tick="Dark"), 4)
        assert hunt.the(Rolled).idle_traits == ["Knack"]

    def test_a_box_on_a_roll_uses_and_pays_for_its_trait(self, hunt):
        learn(hunt, ADA, "Red Muscle")
        hunt.play(ADA, Roll(skill="force", tick="Red Muscle"), 4, 4)
        assert hunt.harm(ADA) == (2, 0)
        hunt.refuses(ADA, Roll(skill="force", bonus=3, tick="Red Muscle"), "would change nothing")

    def test_an_unknown_box_is_refused_with_those_there_are(self, hunt):
        learn(hunt, ADA, "Silent Strike")
        hunt.refuses(ADA, Roll(skill="force", tick="Zebra"), "on someone unaware")


class TestRerolls:
    @pytest.mark.parametrize(
        ("how", "thrown", "faces"),
        [(True, (6, 6, 1), [6, 6, 1]), ("one die", (5,), [4, 5, 2]), ("extra die", (6,), [4, 1, 2, 6])],
    )
    def test_each_kind_keeps_the_risk_die_and_moves_the_slashes(self, door, how, thrown, faces):
        knack(door, ADA, {"reroll": how})
        door.roll(ADA, 4, 1, 2, risk=3, target="Door")
        door.play(ADA, offers(door)["Knack"], *thrown)
        record = door.hunt.scene.rolls[-1]
        assert (record.faces, record.risk, door.tag("Door").slashes) == (faces, 3, 2)

    def test_a_worse_roll_takes_slashes_back_and_gives_pathos(self, door):
        knack(door, ADA, {"reroll": True})
        door.roll(ADA, 4, 1, target="Door")
        use(door, ADA, 1, 1)
        assert (door.tag("Door").slashes, door.sheet(ADA).pathos) == (0, 1)

    def test_sixes_are_counted_again(self, door):
        knack(door, ADA, {"reroll": True}, always(slashes=1, each="six"))
        door.roll(ADA, 4, 1, target="Door")
        use(door, ADA, 6, 6)
        assert door.tag("Door").slashes == 4

    def test_a_button_works_once_and_not_on_a_later_roll(self, hunt):
        knack(hunt, ADA, {"reroll": True})
        hunt.roll(ADA, 1)
        button = offers(hunt)["Knack"]
        hunt.play(ADA, button, 2)
        hunt.refuses(ADA, button, "its moment has passed")
        assert not still_live(button, hunt.table)

    def test_an_ally_is_offered_theirs_and_nobody_else_can_press_it(self, hunt):
        learn(hunt, BO, "I'll Do It Myself")
        hunt.roll(ADA, 1)
        [button] = offers(hunt).values()
        hunt.refuses(ADA, button, "for another executioner")
        hunt.play(BO, button, d3(1), 6)
        assert (hunt.the(RollChanged).successes, hunt.harm(BO)) == (1, (2, 0))

    def test_with_no_ally_named_it_is_the_latest_roll(self, hunt):
        learn(hunt, BO, "Strive")
        hunt.roll(BO, 1)
        hunt.roll(ADA, 1)
        use(hunt, BO, 6, name="Strive")
        assert hunt.the(RollChanged).roller.name == "Ada"

    def test_one_that_does_not_fit_is_neither_offered_nor_paid_for(self, hunt):
        learn(hunt, ADA, "Sure Hands", group="marks")
        hunt.play(ADA, Roll(skill="covert"), 1)
        assert offers(hunt) == {}
        hunt.refuses(ADA, Use(name="Sure Hands"), "would do nothing now")

    def test_a_roll_that_settled_a_threat_stands(self, conflict):
        knack(conflict, ADA, {"reroll": True})
        conflict.admin(React(kind="threat", new=True, target=ADA.id), 4)
        conflict.play(ADA, Negate(dice=1, risky=False), 1)
        assert offers(conflict) == {}
        conflict.refuses(ADA, Use(name="Knack"), "settled whether a threat lands")


class TestDomains:
    def test_a_slash_is_turned_aside_and_the_table_is_not_told_why(self, conflict):
        domain(conflict, {"slashes_taken": -1})
        conflict.roll(ADA, 4, 4)
        [change] = conflict.the(SlashesChanged).changes
        assert (conflict.execution()[0], change.source) == (1, None)

    def test_an_amendment_judges_the_new_target_by_its_own_traits(self, conflict):
        domain(conflict, {"slashes_taken": -1})
        conflict.admin(AddTag(name="Door", length=9))
        conflict.roll(ADA, 4, 4, target="Door")
        assert conflict.tag("Door").slashes == 2
        conflict.admin(AmendRoll(target="Execution"))
        assert (conflict.tag("Door").slashes, conflict.execution()[0]) == (0, 1)

    def test_its_boxes_are_the_admins_alone(self, conflict):
        domain(conflict, always(hard=True, ask="In the dark"))
        assert roll_boxes(conflict.table.game, conflict.sheet(ADA)) == []
        conflict.roll(ADA, 4, 6)
        assert conflict.told(TraitsAsked) == []
        box = boxes(conflict)["In the dark"]
        conflict.refuses(ADA, TickBox(box="In the dark"), "No card has a box waiting")
        outcome = conflict.admin(box)
        assert (conflict.execution()[0], outcome.discreet) == (1, True)
        assert "Hush" not in repr(outcome.public)
        assert "dark" not in repr(outcome.public)
