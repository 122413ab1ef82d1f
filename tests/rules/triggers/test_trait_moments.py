"""Triggers, standing numbers, and the traits of foes."""

import pytest

from rules.events.fights import ReactionOpened
from rules.events.hunts import MercyReached
from rules.events.sheets import DeathLooms, Harmed
from rules.events.traits import StandingChanged, TraitFired, TraitFiredInSecret, TraitUsed
from rules.features.anomaly import MarkTrauma, RevealFact, SlashAnomaly
from rules.features.condition import (
    AddAffliction,
    AddHook,
    ClearAffliction,
    DrawKit,
    Injure,
    SlashHook,
    Strain,
    Stress,
)
from rules.features.fights.reacting import React
from rules.features.fights.rounds import EndRound
from rules.features.hunts import DecideFate, FailHunt
from rules.features.joining import Join
from rules.features.rest import Recover, Rest
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.sheets.sessions import EndSession
from rules.features.tags import AddOpponent, AddTag, SlashTag
from rules.features.tension import Pressure, Tension
from rules.features.trait_use import Use
from rules.files.sheet_file import read_sheet, write_sheet
from rules.triggers.foes import usable_by_foes
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, d3
from tests.support.trait_play import (
    UseDomain,
    boxes,
    domain,
    haunt,
    knack,
    learn,
    left,
    offers,
    reminders,
    tick,
    use,
)


def fill_hook(table, name="Debt"):
    table.play(ADA, AddHook(name=name))
    table.play(ADA, SlashHook(name=name, change=3))


def overflow(table):
    table.set(ADA, strain=10)
    table.scene()


def rest(table):
    table.scene().admin(Rest(), 1, 1, 1, 1)


def attack(table, die=4):
    table.admin(React(kind="attack", new=True, target=ADA.id), die)


def execute(table):
    table.scene("execution").admin(SlashAnomaly(change=30))
    table.admin(DecideFate(ending="executed"))


PERSONAL = {
    "roll": lambda table: table.roll(ADA, 4),
    "risk 1": lambda table: table.roll(ADA, 4, risk=1),
    "risk 6": lambda table: table.roll(ADA, 4, risk=6),
    "attack": attack,
    "injury": lambda table: table.play(ADA, Injure()),
    "death": lambda table: table.play(ADA, Stress(amount=7)),
    "affliction": lambda table: table.play(ADA, AddAffliction(name="Mud")),
    "hook": lambda table: table.play(ADA, AddHook(name="Debt")),
    "hook full": fill_hook,
    "strain": lambda table: table.play(ADA, Strain(amount=1)),
    "overflow": overflow,
    "kit spent": lambda table: table.play(ADA, DrawKit(points=1)),
}
SHARED = {
    "pressure": lambda table: table.admin(Pressure()),
    "rest": rest,
    "scene": lambda table: table.scene(),
    "round": lambda table: table.admin(EndRound()),
    "trauma": lambda table: table.admin(MarkTrauma(number=1, state="discovered")),
    "slashed": lambda table: table.roll(BO, 4),
    "tag full": lambda table: table.admin(SlashAnomaly(change=30)),
    "session end": lambda table: table.admin(EndSession()),
    "hunt end": lambda table: table.admin(FailHunt()),
}


class TestMoments:
    @pytest.mark.parametrize("moment", PERSONAL)
    def test_a_personal_moment_is_told_from_an_allys(self, conflict, moment):
        for player in (ADA, BO):
            effects = (
                {"xp": xp, "when": moment, "by": by} for xp, by in ((1, "self"), (2, "ally"), (4, "anyone"))
            )
            knack(conflict, player, *effects)
        PERSONAL[moment](conflict)
        assert (conflict.sheet(ADA).xp, conflict.sheet(BO).xp) == (1 + 4, 2 + 4)

    @pytest.mark.parametrize("moment", SHARED)
    def test_a_shared_moment_comes_once_and_names_the_trait(self, conflict, moment):
        knack(conflict, ADA, {"xp": 1, "when": moment})
        conflict.play(BO, Stress(amount=1))
        assert conflict.sheet(ADA).xp == 0
        SHARED[moment](conflict)
        assert (conflict.sheet(ADA).xp, conflict.the(TraitFired).name) == (1, "Knack")

    def test_a_correction_sets_nothing_off(self, hunt):
        knack(hunt, ADA, {"xp": 1, "when": ["injury", "strain", "kit spent"]})
        hunt.set(ADA, injuries=1, strain=2, kit=1)
        assert hunt.sheet(ADA).xp == 0

    def test_gain_comes_once_and_hunt_start_with_each_hunt(self, hunt):
        knack(hunt, ADA, {"xp": 1, "when": "gain"}, {"strain": 2, "when": "hunt start"})
        learn(hunt, ADA, "Castle")
        hunt.admin(FailHunt())
        assert (hunt.start().sheet(ADA).xp, hunt.sheet(ADA).strain) == (1, 1 + 2)

    def test_an_affliction_works_from_when_it_is_gained_until_it_ends_itself(self, conflict):
        conflict.play(ADA, AddAffliction(name="Acid Degradation"), d3(2))
        conflict.play(ADA, AddAffliction(name="Pain of Loss"))
        conflict.roll(BO, 4)
        assert (conflict.sheet(ADA).kit, conflict.harm(ADA)) == (3, (1, 0))
        conflict.play(ADA, Injure())
        assert conflict.sheet(ADA).now.afflictions == ["Acid Degradation"]

    def test_a_hunts_own_affliction_overrides_the_catalogues(self, hunt):
        haunt(hunt, {"name": "Rotting", "effects": [{"strain": 2, "when": "pressure"}]}, group="afflictions")
        hunt.play(ADA, AddAffliction(name="rotting"))
        hunt.admin(Pressure())
        assert (hunt.sheet(ADA).strain, hunt.harm(ADA)) == (2, (0, 0))

    def test_a_scene_that_turns_into_a_fight_is_new_only_to_what_waits_for_one(self, hunt):
        knack(hunt, ADA, {"xp": 1, "when": "scene"}, {"strain": 1, "when": "scene", "only": "conflict"})
        hunt.admin(Tension())
        hunt.admin(NextScene(kind="conflict"))
        assert (hunt.sheet(ADA).xp, hunt.sheet(ADA).strain) == (1, 1)

    def test_a_trait_with_a_hook_of_its_own_answers_only_that_one(self, hunt):
        learn(hunt, ADA, "Ardence", group="defiances")
        fill_hook(hunt)
        assert hunt.harm(ADA) == (0, 0)
        fill_hook(hunt, "Unstable Power")
        assert hunt.harm(ADA) == (0, 1)

    def test_iron_soul_needs_stress_and_its_die_and_then_is_spent(self, hunt):
        learn(hunt, ADA, "Tension", group="defiances")
        hunt.play(ADA, Injure())
        hunt.play(ADA, Stress(amount=5), 3)
        assert (hunt.harm(ADA), left(hunt, ADA, "Iron Soul")) == ((0, 2), 1)
        hunt.play(ADA, Stress(amount=4), 4)
        assert (hunt.harm(ADA), left(hunt, ADA, "Iron Soul")) == ((3, 2), 0)

    def test_a_death_that_is_averted_at_once_offers_no_choice(self, hunt):
        learn(hunt, ADA, "Survivor", group="agenda")
        hunt.play(ADA, Stress(amount=7), 6)
        assert (hunt.harm(ADA), hunt.sheet(ADA).now.dying, hunt.told(DeathLooms)) == ((6, 0), False, [])

    def test_a_rise_of_several_steps_passes_each(self, hunt):
        learn(hunt, ADA, "Second Wind")
        hunt.set(ADA, stress=3)
        hunt.admin(Pressure(change=5))
        tick(hunt, ADA, "Shed the stress")
        assert (hunt.harm(ADA), left(hunt, ADA, "Second Wind")) == ((0, 0), 0)

    @pytest.mark.parametrize(("end", "scrip"), [(execute, 5 + 1), (SHARED["hunt end"], 0)])
    def test_only_after_an_execution(self, hunt, end, scrip):
        learn(hunt, ADA, "Heartless")
        end(hunt)
        assert hunt.sheet(ADA).scrip == scrip

    def test_a_hunt_ends_after_its_pay_and_before_strain_is_halved(self, hunt):
        learn(hunt, ADA, "Larval")
        domain(hunt, {"scrip": -2, "when": "hunt end", "on": "all"})
        hunt.set(ADA, strain=7)
        execute(hunt)
        assert (hunt.sheet(ADA).xp, hunt.sheet(ADA).strain, hunt.sheet(ADA).scrip) == (1, 4, 3)

    def test_what_a_hunts_end_asks_can_be_ticked_for_one_at_a_time_afterwards(self, hunt):
        hunt.play(CY, Join())
        domain(hunt, {"xp": 1, "when": "hunt end", "on": "all", "ask": "Feud"})
        execute(hunt)
        offered = boxes(hunt)
        hunt.admin(offered["Feud>Ada"])
        hunt.admin(offered["Feud>Cy"])
        hunt.refuses(ADMIN, offered["Feud>Ada"], "has been ticked")
        hunt.refuses(ADMIN, offered["Feud"], "has been ticked")
        assert [hunt.sheet(player).xp for player in (ADA, BO, CY)] == [1, 0, 1]

    def test_on_the_roller_is_whoever_leads(self, hunt):
        knack(hunt, BO, {"xp": 1, "when": "roll", "by": "anyone", "on": "roller", "skill": "force"})
        hunt.play(ADA, Roll(skill="force"), 4)
        hunt.play(ADA, Roll(skill="covert"), 4)
        assert (hunt.sheet(ADA).xp, hunt.sheet(BO).xp) == (1, 0)

    def test_a_standing_reminder_comes_where_it_would_matter(self, hunt):
        knack(hunt, ADA, {"remind": "Gloves", "when": "always", "dice": 1, "skill": "force"})
        hunt.play(ADA, Roll(skill="covert"), 4)
        assert reminders(hunt) == []
        hunt.play(ADA, Roll(skill="force"), 4)
        assert reminders(hunt) == ["Gloves"]

    def test_traits_that_set_each_other_off_work_once_each(self, hunt):
        knack(hunt, ADA, {"strain": 1, "when": "strain", "on": "all", "by": "anyone"})
        knack(hunt, BO, {"strain": 2, "when": "strain", "on": "all", "by": "anyone"})
        hunt.play(ADA, Strain(amount=4))
        assert (hunt.sheet(ADA).strain, hunt.sheet(BO).strain) == (4 + 3, 3)

    def test_a_trigger_that_cannot_work_says_so_and_blocks_nothing(self, hunt):
        knack(hunt, ADA, {"reroll": True, "when": "pressure"})
        hunt.admin(Pressure())
        assert (hunt.hunt.pressure, hunt.the(TraitFired).failures) == (
            1,
            ["Ada has made no roll in this scene."],
        )


class TestStandingNumbers:
    @pytest.mark.parametrize(
        ("key", "usual"),
        [("max_stress", 6), ("max_injuries", 3), ("max_bursts", 3), ("max_kit", 5), ("strain_cap", 10)],
    )
    def test_a_maximum_comes_and_goes_with_its_trait(self, hunt, key, usual):
        haunt(hunt, {"name": "Mud", "effects": [{key: 2}]}, group="afflictions")
        hunt.play(ADA, AddAffliction(name="Mud"))
        assert (getattr(hunt.sheet(ADA), key), hunt.the(StandingChanged).sources) == (usual + 2, ["Mud"])
        hunt.play(ADA, ClearAffliction())
        assert getattr(hunt.sheet(ADA), key) == usual

    def test_what_is_left_moves_with_the_maximum_and_harm_stays_below_it(self, hunt):
        hunt.set(ADA, bursts=1, stress=5)
        knack(hunt, ADA, {"max_bursts": 1, "max_stress": -2})
        assert (hunt.sheet(ADA).bursts, hunt.harm(ADA)) == (2, (3, 0))

    def test_a_maximum_that_met_its_floor_comes_back_whole(self, hunt):
        knack(hunt, ADA, {"max_stress": -9, "lasts": "scene", "when": "use"})
        use(hunt, ADA)
        assert (hunt.sheet(ADA).max_stress, hunt.scene().sheet(ADA).max_stress) == (1, 6)

    def test_dice_in_a_standing_maximum_are_rolled_once_a_hunt(self, hunt):
        knack(hunt, ADA, {"max_kit": "1d3"}, dice=[d3(2)])
        hunt.roll(ADA, 4)
        assert hunt.sheet(ADA).max_kit == 7

    def test_a_sheets_file_keeps_the_bonus_apart(self, hunt):
        learn(hunt, ADA, "Private Room", group="gear")
        copy = read_sheet(write_sheet(hunt.sheet(ADA)).encode(), ADA.id)
        assert (copy.max_stress, copy.from_traits) == (7, {"max_stress": 1})

    def test_a_light_injury_leaves_the_maximum(self, hunt):
        learn(hunt, ADA, "Painkiller")
        caps = [hunt.play(ADA, Injure()) and hunt.sheet(ADA).stress_cap for _ in range(2)]
        assert caps == [6, 5]

    def test_the_excess_is_dropped(self, hunt):
        learn(hunt, ADA, "Dust to Dust")
        hunt.set(ADA, stress=4)
        hunt.play(ADA, Stress(amount=5))
        assert hunt.harm(ADA) == (0, 1)

    def test_the_excess_is_dropped_once_a_box_is_ticked(self, hunt):
        knack(hunt, ADA, {"drop_excess": True, "ask": "Braced"})
        hunt.play(ADA, Stress(amount=4))
        assert boxes(hunt) == {}
        hunt.play(ADA, Stress(amount=5))
        tick(hunt, ADA, "Braced")
        assert hunt.harm(ADA) == (0, 1)

    @pytest.mark.parametrize(
        ("effect", "dice", "stress"),
        [
            ({"stress_taken": 1}, (), 5),
            ({"stress_taken": "-1d3"}, (d3(3),), 1),
            ({"stress_taken": -2, "die": 6}, (6,), 2),
            ({"stress_taken": -2, "die": 6}, (5,), 4),
        ],
    )
    def test_stress_taken(self, hunt, effect, dice, stress):
        knack(hunt, ADA, effect)
        hunt.play(ADA, Stress(amount=4), *dice)
        assert (hunt.harm(ADA), hunt.the(Harmed).changes[0].source.name) == ((stress, 0), "Knack")

    def test_brake_is_asked_after_a_hit_and_can_take_its_injury_back(self, hunt):
        learn(hunt, ADA, "Vector", group="defiances")
        hunt.play(ADA, Stress(amount=6))
        tick(hunt, ADA, "A projectile")
        assert hunt.harm(ADA) == (5, 0)

    def test_aegis_changes_one_hit(self, hunt):
        learn(hunt, ADA, "Aegis", group="powers")
        use(hunt, ADA, 6, 2, name="Aegis", ally=BO.id, tick="Close enough + You mean it")
        hunt.play(BO, Stress(amount=4))
        hunt.play(BO, Stress(amount=2))
        assert hunt.harm(BO) == (1 + 2, 0)


class TestRests:
    @pytest.mark.parametrize(
        ("effect", "thrown", "dice"),
        [
            ({"rest_dice": -1}, (3,), (3,)),
            ({"rest_bonus": -2}, (1, 3), (0, 1)),
            ({"rest_dice": 1}, (1, 2, 3), (1, 2, 3)),
        ],
    )
    def test_the_dice(self, hunt, effect, thrown, dice):
        knack(hunt, ADA, effect)
        hunt.admin(Rest(), *map(d3, thrown), 1, 1)
        assert (hunt.sheet(ADA).now.rest.dice, hunt.sheet(BO).now.rest.dice) == (dice, (1, 1))

    def test_a_third_die_is_spent_after_the_first_two(self, hunt):
        learn(hunt, ADA, "Healer")
        hunt.set(ADA, stress=5, bursts=0)
        hunt.admin(Rest(), d3(1), d3(2), 1, 1, d3(3))
        hunt.play(ADA, Recover(first="stress", second="stress"))
        hunt.refuses(ADA, Recover(first="bursts", second="stress"), "only one die")
        hunt.play(ADA, Recover(first="bursts"))
        assert (hunt.harm(ADA), hunt.sheet(ADA).bursts) == ((2, 0), 3)

    def test_sanctum_helps_its_holder_and_one_ally(self, hunt):
        hunt.play(CY, Join())
        learn(hunt, ADA, "Palace", group="defiances")
        hunt.admin(Rest(), *[1] * 6)
        offered = boxes(hunt)
        hunt.play(ADA, offered[">Cy"])
        hunt.refuses(ADA, offered[">Bo"], "has been ticked")
        assert [hunt.sheet(player).now.rest.dice for player in (ADA, BO, CY)] == [(2, 2), (1, 1), (2, 2)]

    def test_rest_dice_are_rolled_again_with_their_bonus(self, hunt):
        knack(hunt, ADA, {"reroll": "rest dice"}, {"rest_bonus": 1})
        hunt.admin(Rest(), 1, 1, 1, 1)
        hunt.play(ADA, offers(hunt)["Knack"], d3(3), d3(2))
        assert hunt.sheet(ADA).now.rest.dice == (4, 3)

    def test_what_the_rise_in_pressure_does_can_be_mended(self, hunt):
        hunt.play(ADA, AddAffliction(name="Rotting"))
        hunt.admin(Rest(), 1, 1, 1, 1)
        assert hunt.sheet(ADA).now.rest.marked == {"stress": 1}


class TestFoes:
    def test_a_domain_lengthens_the_tag_from_the_start(self, hunt):
        domain(hunt, {"length": 2})
        assert (hunt.outcome.public, hunt.execution()) == ([], (0, 11))

    def test_it_deals_more_and_its_offer_says_so(self, conflict):
        domain(conflict, {"stress_dealt": 1})
        conflict.roll(ADA, 1, risk=4)
        assert conflict.the(ReactionOpened).offer.hits[0].most == 3
        conflict.admin(React(kind="attack"))
        assert (conflict.harm(ADA), conflict.the(Harmed).changes[0].source) == ((3, 0), None)

    def test_a_change_to_the_next_hit_goes_with_it(self, conflict):
        domain(conflict, {"stress_dealt": 1, "when": "use", "lasts": "next harm"})
        use(conflict, ADMIN, name="Hush")
        attack(conflict)
        attack(conflict)
        assert conflict.harm(ADA) == (3 + 2, 0)

    def test_the_admin_is_asked_about_a_hit(self, conflict):
        domain(conflict, {"stress_dealt": 1, "ask": "Held"})
        attack(conflict)
        tick(conflict, ADMIN, "Held")
        assert conflict.harm(ADA) == (3, 0)

    def test_traces_change_in_place_of_the_anomaly(self, conflict):
        domain(
            conflict, {"length": 1, "stress_dealt": 1, "on": "traces"}, {"opponent": "Imp", "tag_length": 3}
        )
        use(conflict, ADMIN, name="Hush")
        conflict.admin(React(kind="attack", new=True, target=ADA.id, foe="Imp"), 4)
        attack(conflict)
        assert (conflict.tag("Imp").length, conflict.execution()[1], conflict.harm(ADA)) == (4, 9, (3 + 2, 0))

    def test_an_opponent_has_its_own_traits(self, conflict):
        hide = {"name": "Hide", "effects": [{"slashes_taken": -1, "length": 2}, {"heal": 1, "when": "round"}]}
        haunt(conflict, {"name": "Brute", "length": 4, "traits": [hide]}, group="traces")
        conflict.admin(AddOpponent(preset="Brute"))
        conflict.roll(ADA, 4, 4, 4, target="Brute")
        conflict.roll(BO, 4)
        conflict.admin(EndRound())
        assert (conflict.tag("Brute").slashes, conflict.tag("Brute").length, conflict.execution()[0]) == (
            1,
            6,
            1,
        )

    def test_a_full_tag_can_heal_before_mercy_but_only_so_often(self, palace):
        domain(palace, {"heal": 4, "when": "tag full"}, uses=1)
        palace.admin(SlashAnomaly(change=9))
        assert (palace.execution(), palace.told(MercyReached)) == ((5, 9), [])
        palace.roll(ADA, 4, 4, 4, 4)
        assert palace.anomaly.at_mercy

    def test_a_trigger_falls_on_whoever_the_moment_is_about_and_keeps_its_name(self, conflict):
        domain(conflict, {"strain": 2, "when": "risk 1"})
        conflict.roll(BO, 4, risk=1)
        assert (conflict.sheet(BO).strain, conflict.the(TraitFired).name) == (2, "")
        assert conflict.whispered(TraitFiredInSecret)[0].fired.name == "Hush"

    def test_once_revealed_it_is_named_and_its_reminders_stay_the_admins(self, conflict):
        domain(conflict, {"strain": 2, "when": "risk 1"}, {"remind": "Grin", "when": "risk 1"})
        conflict.admin(RevealFact(what="domains", text="Its domain is hush."))
        conflict.roll(BO, 4, risk=1)
        assert (conflict.the(TraitFired).name, reminders(conflict)) == ("Hush", [])
        assert conflict.whispered(TraitFiredInSecret)[0].fired.reminders == ["Grin"]

    def test_with_nobody_in_view_the_admin_picks(self, briefing):
        haunt(briefing, "The Agony")
        tick(briefing.scene(), ADMIN, ">Bo")
        assert briefing.sheet(BO).now.afflictions == ["Sunken"]

    def test_the_admins_use_is_private_and_a_player_cannot_find_it(self, hunt):
        domain(hunt, {"stress": 2}, uses=1)
        assert "Hush" not in str(hunt.refuses(ADA, Use(name="Hus"), "No trait is called"))
        outcome = use(hunt, ADMIN, name="Hush", ally=BO.id)
        assert (outcome.discreet, hunt.told(TraitUsed), hunt.harm(BO)) == (True, [], (2, 0))
        hunt.refuses(ADMIN, Use(name="Hush"), "no uses left")

    @pytest.mark.parametrize("how", ["move", "threat", "complication", "reaction"])
    def test_each_way_of_using_it_is_its_own(self, conflict, how):
        domain(conflict, {"strain": 1, "when": how, "risk": 2}, uses=1)
        game = conflict.table.game
        assert usable_by_foes(game, "use") == usable_by_foes(game, how, risk=3) == []
        conflict.admin(UseDomain(how=how, risk=2))
        assert (conflict.sheet(ADA).strain, usable_by_foes(conflict.table.game, how)) == (1, [])

    def test_a_change_holds_while_its_complication_stands(self, conflict):
        domain(conflict, {"slashes_taken": -1, "when": "complication", "lasts": "complication"})
        conflict.admin(AddTag(name="Fog", length=2))
        conflict.admin(UseDomain(how="complication", complication=conflict.tag("Fog").id))
        conflict.roll(ADA, 4, 4)
        conflict.admin(SlashTag(name="Fog", change=2))
        conflict.roll(ADA, 4, 4)
        assert conflict.execution()[0] == 1 + 2
