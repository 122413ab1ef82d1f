"""Using a trait: its cost, its uses, and each change that happens once."""

import pytest

from rules.events.rolls import Rolled
from rules.events.traits import TraitUsed
from rules.features.condition import AddAffliction, AddHook, Burst, Injure, SlashHook, Stress
from rules.features.fights.rounds import EndRound
from rules.features.hunts import FailHunt
from rules.features.joining import Join
from rules.features.rest import Recover, Rest
from rules.features.rolls.amending import AmendRoll
from rules.features.rolls.rolling import Roll
from rules.features.sheets.sessions import EndSession
from rules.features.tags import AddTag
from rules.features.trait_use import Use
from rules.intents import Action
from rules.refusal import Refusal
from rules.traits.index import holder_of
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, d3
from tests.support.trait_play import boxes, haunt, knack, lasting, learn, left, offers, reminders, tick, use


class TestHolding:
    def test_blast_and_the_starting_kit_need_no_listing(self, hunt):
        use(hunt, ADA, 5, name="blast")
        assert (hunt.the(Rolled).skill, hunt.sheet(ADA).bursts) == ("mental", 2)
        use(hunt, ADA, name="Service Weapons")
        assert (hunt.sheet(ADA).kit, hunt.sheet(ADA).now.kit_drawn) == (3, ["Service Weapons"])

    def test_a_passive_comes_with_its_defiance_and_counts_once_if_it_is_listed_too(self, hunt):
        learn(hunt, ADA, "Gate", group="defiances")
        learn(hunt, ADA, "Pocket: our own words", group="powers")
        assert hunt.sheet(ADA).max_kit == 6

    def test_a_power_that_the_catalogue_lacks_costs_a_burst_and_shows_its_text(self, hunt):
        learn(hunt, ADA, "Cold Read: We wrote this.", group="powers")
        use(hunt, ADA, name="Cold")
        assert (hunt.the(TraitUsed).text, hunt.sheet(ADA).bursts) == ("We wrote this.", 2)

    def test_a_version_is_indexed_once(self, hunt):
        learn(hunt, ADA, "Castle")
        before = holder_of(hunt.table.game, hunt.sheet(ADA)).holdings
        hunt.roll(ADA, 1)
        assert holder_of(hunt.table.game, hunt.sheet(ADA)).holdings is before

    @pytest.mark.parametrize(
        ("action", "why"),
        [
            (Use(name="Zebra"), "No trait is called"),
            (Use(name="Painkiller"), "works by itself"),
            (Use(name="Knack", allow=True), "Only the Admin"),
            (Use(name="Knack", ally=BO.id), "`ally` would have no effect"),
            (Use(name="Knack", hard=True), "`hard` would have no effect"),
            (Use(name="Knack", pay="strain"), "`pay` would have no effect"),
            (Use(name="Knack", bursts=2), "`bursts` would have no effect"),
            (Use(name="Blast", who=BO.id), "Only"),
        ],
    )
    def test_a_use_that_makes_no_sense_is_refused(self, hunt, action, why):
        learn(hunt, ADA, "Painkiller", "Knack")
        hunt.refuses(ADA, action, why)


class TestCosts:
    def test_each_kind_is_paid(self, hunt):
        hunt.set(ADA, scrip=3)
        knack(hunt, ADA, cost={"bursts": 2, "strain": "1d3", "stress": 4, "kit": 1, "scrip": 2})
        use(hunt, ADA, d3(3))
        sheet = hunt.sheet(ADA)
        assert (sheet.bursts, sheet.strain, sheet.now.stress, sheet.kit, sheet.scrip) == (1, 3, 4, 4, 1)

    def test_strain_pays_for_each_burst(self, hunt):
        knack(hunt, ADA, cost={"bursts": 2})
        use(hunt, ADA, d3(1), d3(2), pay="strain")
        assert (hunt.sheet(ADA).bursts, hunt.sheet(ADA).strain) == (3, 3)

    @pytest.mark.parametrize("cost", [{"bursts": 4}, {"kit": 6}, {"scrip": 1}])
    def test_what_cannot_be_paid_for_needs_the_admin(self, hunt, cost):
        knack(hunt, ADA, {"xp": 1}, cost=cost)
        hunt.refuses(ADA, Use(name="Knack"), "The Admin can allow it")
        use(hunt, ADMIN, who=ADA.id, allow=True)
        assert hunt.sheet(ADA).xp == 1

    def test_the_user_can_pay_more_up_to_a_limit(self, hunt):
        knack(hunt, ADA, cost={"bursts": 1, "up_to": 2})
        hunt.refuses(ADA, Use(name="Knack", bursts=3), "from 1 to 2")
        use(hunt, ADA, bursts=2)
        assert hunt.sheet(ADA).bursts == 1

    def test_a_cost_is_no_hit_so_nothing_lowers_it(self, hunt):
        knack(hunt, ADA, {"stress_taken": -1}, cost={"stress": 9, "harm": "nonlethal"})
        use(hunt, ADA)
        assert hunt.harm(ADA) == (5, 0)

    def test_a_cost_on_success_follows_an_amendment_both_ways(self, hunt):
        learn(hunt, ADA, "Fling", group="powers")
        use(hunt, ADA, 5, name="Fling", hard=True)
        assert hunt.sheet(ADA).bursts == 3
        hunt.admin(AmendRoll(hard=False))
        assert hunt.sheet(ADA).bursts == 2
        hunt.admin(AmendRoll(hard=True))
        assert hunt.sheet(ADA).bursts == 3

    def test_what_lasts_after_a_success_follows_an_amendment_too(self, hunt):
        knack(hunt, ADA, {"max_kit": 1, "lasts": "scene", "only": "success", "when": "use"}, roll="force")
        use(hunt, ADA, 5, hard=True)
        assert hunt.sheet(ADA).max_kit == 5
        hunt.admin(AmendRoll(hard=False))
        assert hunt.sheet(ADA).max_kit == 6
        hunt.admin(AmendRoll(hard=True))
        assert hunt.sheet(ADA).max_kit == 5

    def test_a_box_spares_the_roll_and_counts_as_a_success(self, hunt):
        learn(hunt, ADA, "Pinch", group="powers")
        use(hunt, ADA, name="Pinch", tick="Nobody resists")
        assert (hunt.told(Rolled), hunt.sheet(ADA).bursts, len(lasting(hunt))) == ([], 2, 1)

    def test_a_bargain_can_pay_for_a_power(self, hunt):
        use(hunt, ADA, 4, name="Blast", bargain="burst", hook="Debt")
        assert (hunt.sheet(ADA).bursts, hunt.hooks(ADA)) == (3, {"Debt": 0})

    def test_a_free_burst_is_the_next_one(self, hunt):
        learn(hunt, ADA, "Cantrip")
        use(hunt, ADA, name="Cantrip")
        hunt.play(ADA, Burst())
        hunt.play(ADA, Burst())
        assert hunt.sheet(ADA).bursts == 2


class TestUses:
    @pytest.mark.parametrize(
        ("per", "too_soon", "reset"),
        [
            ("round", lambda table: None, lambda table: table.admin(EndRound())),
            ("scene", lambda table: table.admin(EndRound()), lambda table: table.scene()),
            ("rest", lambda table: table.scene(), lambda table: table.admin(Rest(), 1, 1, 1, 1)),
            ("session", lambda table: table.scene(), lambda table: table.admin(EndSession())),
            (
                "hunt",
                lambda table: table.admin(EndSession()),
                lambda table: table.admin(FailHunt()) and table.start(),
            ),
        ],
    )
    def test_they_come_back_with_their_period(self, conflict, per, too_soon, reset):
        knack(conflict, ADA, uses=2, per=per)
        use(conflict, ADA)
        use(conflict, ADA)
        too_soon(conflict)
        conflict.refuses(ADA, Use(name="Knack"), "no uses left")
        reset(conflict)
        assert left(conflict, ADA) == 2

    def test_each_holder_has_their_own(self, hunt):
        for player in (ADA, BO):
            knack(hunt, player, uses=1)
        use(hunt, ADA)
        assert (left(hunt, ADA), left(hunt, BO)) == (0, 1)


class TestChanges:
    @pytest.mark.parametrize(
        ("number", "start", "amount", "dice", "end"),
        [
            ("strain", 2, "1d6+CAT", (4,), 7),
            ("strain", 2, -9, (), 0),
            ("bursts", 1, 30, (), 3),
            ("kit", 5, "-2d3", (d3(1), d3(2)), 2),
            ("scrip", 1, 2, (), 3),
            ("xp", 0, 1, (), 1),
        ],
    )
    def test_a_number_moves_within_its_range(self, hunt, number, start, amount, dice, end):
        if getattr(hunt.sheet(ADA), number) != start:
            hunt.set(ADA, **{number: start})
        knack(hunt, ADA, {number: amount})
        use(hunt, ADA, *dice)
        assert getattr(hunt.sheet(ADA), number) == end

    @pytest.mark.parametrize(
        ("effect", "harm"),
        [
            ({"stress": 4}, (1, 2)),
            ({"stress": 4, "harm": "nonlethal"}, (4, 1)),
            ({"stress": -5}, (0, 1)),
            ({"clear": "stress"}, (0, 1)),
            ({"injuries": 1}, (2, 2)),
            ({"injuries": -1}, (2, 0)),
        ],
    )
    def test_harm(self, hunt, effect, harm):
        hunt.set(ADA, injuries=1, stress=2)
        knack(hunt, ADA, effect)
        use(hunt, ADA)
        assert hunt.harm(ADA) == harm

    @pytest.mark.parametrize(("stress", "dying"), [(4, False), (5, True)])
    def test_an_injury_from_fatal_stress_kills(self, hunt, stress, dying):
        hunt.set(ADA, stress=stress)
        knack(hunt, ADA, {"stress": 1, "harm": "fatal"})
        use(hunt, ADA)
        assert hunt.sheet(ADA).now.dying == dying

    def test_nothing_lowers_irreducible_stress(self, hunt):
        knack(hunt, ADA, {"stress_taken": -1}, {"stress": 2, "harm": "irreducible"}, {"stress": 2})
        use(hunt, ADA)
        assert hunt.harm(ADA) == (3, 0)

    def test_equal_dice_in_an_effect_are_one_roll(self, hunt):
        knack(hunt, ADA, {"strain": "1d3", "xp": "1d3+1"})
        use(hunt, ADA, d3(2))
        assert (hunt.sheet(ADA).strain, hunt.sheet(ADA).xp) == (2, 3)

    def test_each_time_it_grows(self, hunt):
        knack(hunt, ADA, {"strain": 1, "each": "time"})
        for _ in range(3):
            use(hunt, ADA)
        assert hunt.sheet(ADA).strain == 1 + 2 + 3

    def test_sabre_slashes_and_burns_for_each_six(self, hunt):
        hunt.admin(AddTag(name="Door", length=9))
        learn(hunt, ADA, "Sabre", group="powers")
        use(hunt, ADA, 6, 6, 4, name="Sabre", tick="Overload it", bonus=2, target="Door")
        assert (hunt.tag("Door").slashes, hunt.harm(ADA), hunt.sheet(ADA).bursts) == (5, (4, 0), 2)

    def test_a_die_that_waits_for_the_next_roll_is_not_paid_for_twice(self, hunt):
        knack(hunt, ADA, {"dice": 1}, cost={"stress": 1})
        use(hunt, ADA)
        with pytest.raises(Refusal, match="waiting for the next roll"):
            use(hunt, ADA)
        hunt.play(ADA, Roll(dice=1), 4, 4)
        use(hunt, ADA)
        assert hunt.harm(ADA) == (2, 0)

    def test_sabre_slashes_and_burns_for_the_sixes_that_stand(self, hunt):
        hunt.admin(AddTag(name="Door", length=9))
        learn(hunt, ADA, "Sabre", group="powers")
        knack(hunt, ADA, {"reroll": True})
        hunt.set(ADA, max_stress=9)
        use(hunt, ADA, 6, 1, name="Sabre", tick="Overload it", bonus=1, target="Door")
        for faces, slashes, stress in (((4, 4), 2, 0), ((6, 4), 3, 2), ((6, 6), 4, 4), ((6, 1), 2, 2)):
            use(hunt, ADA, *faces)
            assert (hunt.tag("Door").slashes, hunt.harm(ADA)) == (slashes, (stress, 0))

    def test_a_hunt_that_began_before_traits_worked_sets_off_no_hunt_start(self, hunt):
        class Upgraded(Action):
            def apply(self, context):
                context.game.traits.started_by_hand = True

        hunt.admin(Upgraded())
        learn(hunt, ADA, "Oilfinger")
        assert hunt.sheet(ADA).kit == 5

    def test_a_hook_is_gained_and_then_slashed(self, hunt):
        knack(hunt, ADA, {"hook": "Debt"})
        use(hunt, ADA)
        use(hunt, ADA)
        assert hunt.hooks(ADA) == {"Debt": 1}

    def test_each_hook_loses_a_slash_unless_it_is_due(self, hunt):
        for name, slashes in (("Debt", 2), ("Doom", 3)):
            hunt.play(ADA, AddHook(name=name))
            hunt.play(ADA, SlashHook(name=name, change=slashes))
        knack(hunt, ADA, {"clear": "hooks"})
        use(hunt, ADA)
        assert hunt.hooks(ADA) == {"Debt": 1, "Doom": 3}

    def test_a_random_affliction_is_the_types_unless_the_hunt_has_its_own(self, hunt):
        knack(hunt, ADA, {"affliction": "random"})
        use(hunt, ADA, 2)
        haunt(hunt, "Mud", "Fog", group="afflictions")
        use(hunt, ADA, 4)
        assert hunt.sheet(ADA).now.afflictions == ["Frozen Limbs", "Fog"]

    def test_the_victim_chooses_which_affliction_ends(self, hunt):
        learn(hunt, BO, "White Body", group="gear")
        hunt.refuses(BO, Use(name="White Body", ally=ADA.id), "nothing to mend")
        for name in ("Mud", "Fog"):
            hunt.play(ADA, AddAffliction(name=name))
        use(hunt, BO, name="White Body", ally=ADA.id)
        tick(hunt, ADA, "Fog")
        assert (hunt.sheet(ADA).now.afflictions, hunt.sheet(BO).kit) == (["Mud"], 4)

    def test_a_bold_item_is_added_once(self, hunt):
        knack(hunt, ADA, {"bold_item": "Dance"})
        use(hunt, ADA)
        use(hunt, ADA)
        assert hunt.sheet(ADA).character.bold_items == ["Dance"]

    def test_a_tag_takes_the_place_of_its_namesake(self, hunt):
        knack(hunt, ADA, {"tag": "Wall", "tag_length": "CAT+2"}, {"opponent": "Echo"})
        use(hunt, ADA)
        hunt.roll(BO, 4, target="Wall")
        use(hunt, ADA)
        found = [(tag.name, tag.kind, tag.slashes, tag.length) for tag in hunt.hunt.tags]
        assert found == [("Echo", "opponent", 0, 4), ("Wall", "task", 0, 3), ("Echo 2", "opponent", 0, 4)]

    def test_a_die_to_recover_with_mends_what_is_marked_now(self, hunt):
        hunt.set(ADA, stress=4)
        knack(hunt, ADA, {"recover": "1d3"})
        use(hunt, ADA, d3(3))
        hunt.play(ADA, Recover(first="stress"))
        assert (hunt.harm(ADA), hunt.sheet(ADA).now.rest) == ((1, 0), None)

    def test_a_maximum_can_be_lost_for_good(self, hunt):
        learn(hunt, ADA, "Black Body", group="gear")
        knack(hunt, ADA, {"strain": 3})
        use(hunt, ADA)
        use(hunt, ADA, 1, 1, 1, name="Black Body")
        hunt.admin(FailHunt())
        assert hunt.start().sheet(ADA).strain_cap == 9

    def test_an_allys_injury_or_death_is_taken_back_from_its_card(self, hunt):
        knack(hunt, BO, {"avert": True, "on": "ally"})
        hunt.play(ADA, Injure())
        hunt.play(BO, offers(hunt)["Knack"])
        assert (hunt.harm(ADA), hunt.sheet(ADA).pathos) == ((5, 0), 0)
        hunt.play(ADA, Stress(amount=7))
        hunt.play(BO, offers(hunt)["Knack"])
        assert not hunt.sheet(ADA).now.dying
        hunt.refuses(BO, Use(name="Knack"), "no fresh injury")

    def test_a_reminder_changes_nothing(self, hunt):
        knack(hunt, ADA, {"remind": "Mind the gap", "stress": 3})
        use(hunt, ADA)
        assert (reminders(hunt), hunt.harm(ADA)) == (["Mind the gap"], (0, 0))


class TestPicksAndBoxes:
    @pytest.fixture
    def trio(self, hunt):
        hunt.play(CY, Join())
        return hunt

    def xp(self, table):
        return [sheet.xp for sheet in table.table.game.sheets.values()]

    @pytest.mark.parametrize(
        ("on", "ally", "xp"),
        [
            ("all", None, [1, 1, 1]),
            ("anyone", None, [1, 0, 0]),
            ("anyone", CY.id, [0, 0, 1]),
            ("ally", BO.id, [0, 1, 0]),
        ],
    )
    def test_whom_it_falls_on(self, trio, on, ally, xp):
        knack(trio, ADA, {"xp": 1, "on": on})
        use(trio, ADA, ally=ally)
        assert self.xp(trio) == xp

    def test_the_only_ally_needs_no_picking(self, hunt):
        knack(hunt, ADA, {"xp": 1, "on": "ally"})
        use(hunt, ADA)
        assert self.xp(hunt) == [0, 1]

    def test_an_ally_is_picked_on_the_card_once_for_all_its_effects(self, trio):
        knack(trio, ADA, {"xp": 1, "on": "ally"}, {"xp": 2, "on": "ally"})
        use(trio, ADA)
        offered = boxes(trio)
        assert set(offered) == {">Bo", ">Cy"}
        trio.play(ADA, offered[">Cy"])
        trio.refuses(ADA, offered[">Bo"], "has been ticked")
        assert self.xp(trio) == [0, 0, 3]

    def test_one_choice_rules_out_the_others(self, hunt):
        knack(hunt, ADA, {"xp": 1, "choice": "Left"}, {"xp": 2, "choice": "Right"}, {"xp": 4, "ask": "Luck"})
        hunt.refuses(ADA, Use(name="Knack", tick="Left + Right"), "alternatives")
        use(hunt, ADA, tick="Right")
        assert set(boxes(hunt)) == {"Luck"}
        use(hunt, ADA)
        offered = boxes(hunt)
        hunt.play(ADA, offered["Left"])
        hunt.refuses(ADA, offered["Right"], "has been ticked")
        hunt.play(ADA, offered["Luck"])
        assert hunt.sheet(ADA).xp == 2 + 1 + 4

    def test_effects_with_one_ask_share_a_die(self, hunt):
        knack(hunt, ADA, {"xp": 1, "die": [5, 6]}, {"xp": 2, "die": 6}, {"xp": 4, "die": 1})
        use(hunt, ADA, 6)
        assert hunt.sheet(ADA).xp == 3

    def test_fury_takes_its_boxes_before_the_roll_or_after(self, hunt):
        learn(hunt, ADA, "Fury", group="powers")
        use(hunt, ADA, 1, 2, name="Fury", tick="Anger decides")
        offered = boxes(hunt)
        assert hunt.sheet(ADA).bursts == 3
        hunt.play(ADA, offered["Anything may burn"], 6)
        hunt.play(ADA, offered["An extra die, with an ally near>Bo"])
        assert (hunt.sheet(ADA).bursts, hunt.harm(BO)) == (2, (2, 0))

    def test_a_box_lapses_with_its_scene(self, hunt):
        knack(hunt, ADA, {"xp": 1, "ask": "Luck"})
        use(hunt, ADA)
        box = boxes(hunt)["Luck"]
        hunt.scene().refuses(ADA, box, "its moment has passed")


class TestHooksFollowTheDice:
    @pytest.mark.parametrize(("before", "failed"), [({}, {"Debt": 0}), ({"Debt": 0}, {"Debt": 1})])
    def test_a_hook_for_a_failure_goes_when_a_reroll_succeeds(self, hunt, before, failed):
        knack(hunt, ADA, {"hook": "Debt", "when": "roll", "only": "failure"})
        knack(hunt, ADA, {"reroll": True}, name="Again")
        for name in before:
            hunt.play(ADA, AddHook(name=name))
        hunt.roll(ADA, 2)
        assert hunt.hooks(ADA) == failed
        use(hunt, ADA, 5, name="Again")
        assert hunt.hooks(ADA) == before

    @pytest.mark.parametrize(("faces", "hooks"), [((6, 2), {"Debt": 0}), ((5, 2), {})])
    def test_a_hook_for_sixes_stands_while_one_does(self, hunt, faces, hooks):
        knack(hunt, ADA, {"hook": "Debt", "when": "roll", "each": "six"})
        knack(hunt, ADA, {"reroll": True}, name="Again")
        hunt.roll(ADA, 6, 6)
        use(hunt, ADA, *faces, name="Again")
        assert hunt.hooks(ADA) == hooks

    @pytest.mark.parametrize("slashes", [2, 3])
    def test_a_full_hook_stays_full(self, hunt, slashes):
        knack(hunt, ADA, {"hook": "Debt", "when": "roll", "only": "failure"})
        hunt.play(ADA, AddHook(name="Debt"))
        hunt.admin(SlashHook(name="Debt", change=slashes, who=ADA.id))
        hunt.roll(ADA, 4, hard=True)
        hunt.admin(AmendRoll(hard=False))
        assert hunt.hooks(ADA) == {"Debt": 3}
