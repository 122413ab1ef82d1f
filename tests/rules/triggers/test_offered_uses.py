"""Uses that a card offers, and a defender who takes an ally's place."""

import pytest

from rules.features.anomaly import MarkTrauma
from rules.features.condition import Stress
from rules.features.fights.defences import Counter, LandThreat, RollSevere
from rules.features.fights.reacting import React
from rules.features.fights.rounds import Defend, SplitParty
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.tags import AddTag
from rules.features.trait_use import TickBox, Use
from tests.support.engine_table import ADA, BO
from tests.support.rules_table import d3
from tests.support.trait_play import boxes, domain, knack, learn, left, tick, use

AFTER_THE_DICE = {"offer": True, "when": "roll"}


@pytest.fixture
def door(hunt):
    hunt.admin(AddTag(name="Door", length=9))
    return hunt


class TestOnARoll:
    @pytest.mark.parametrize(
        ("name", "group", "box", "stress", "kit"),
        [
            ("Red Muscle", "abilities", "It is violent or forceful", 2, 5),
            ("White Fiber", "abilities", "A lie or a manipulation", 2, 5),
            ("Extra Parts", "abilities", "Work on a machine", 0, 4),
            ("The Work", "abilities", "", 1, 5),
            ("Feeling Eyes", "marks", "Acting on a sensed mood", 0, 5),
        ],
    )
    def test_a_die_with_a_price_is_bought_before_the_roll_and_never_after(
        self, door, name, group, box, stress, kit
    ):
        learn(door, ADA, name, group=group)
        door.roll(ADA, 4, target="Door")
        assert not boxes(door)
        door.play(ADA, Roll(dice=1, target="Door", tick=box or name), 4, 5)
        assert (door.tag("Door").slashes, door.harm(ADA), door.sheet(ADA).kit) == (3, (stress, 0), kit)
        door.roll(ADA, 4, target="Door")
        assert door.tag("Door").slashes == 4

    def test_weak_spot_is_given_beforehand_for_one_roll_of_an_allys(self, door):
        learn(door, BO, "Weak Spot")
        door.roll(ADA, 1)
        assert not boxes(door)
        use(door, BO, name="Weak Spot", tick="It is violent or forceful")
        door.roll(BO, 1)
        door.play(ADA, Roll(dice=1, target="Door"), 4, 4)
        assert (door.tag("Door").slashes, left(door, BO, "Weak Spot")) == (3, 0)
        door.roll(ADA, 4, target="Door")
        assert door.tag("Door").slashes == 4

    def test_a_trait_whose_own_rule_says_so_is_offered_after_the_dice_once(self, door):
        knack(door, ADA, {"dice": 1}, AFTER_THE_DICE, cost={"kit": 1})
        door.roll(ADA, 4, target="Door")
        box = boxes(door)[""]
        door.refuses(BO, box, "for another executioner")
        door.play(ADA, box, 5)
        door.refuses(ADA, box, "its moment has passed")
        door.roll(ADA, 4, target="Door")
        assert (door.tag("Door").slashes, door.sheet(ADA).kit) == (3, 4)
        door.set(ADA, kit=0)
        door.roll(ADA, 1)
        assert not boxes(door)

    def test_no_die_is_offered_to_a_pool_that_is_at_its_limit(self, door):
        knack(door, ADA, {"max_dice": 1, "when": "always"}, {"dice": 1, "when": "always", "ask": "Uphill"})
        door.play(ADA, Roll(dice=1), 1)
        assert not boxes(door)

    def test_a_box_adds_no_die_once_another_has_taken_the_pool_to_its_limit(self, door):
        extra = [{"dice": 1, "when": "always", "ask": words} for words in ("Uphill", "Downwind")]
        knack(door, ADA, {"max_dice": 2, "when": "always"}, *extra)
        door.play(ADA, Roll(dice=1), 1)
        offered = boxes(door)
        door.play(ADA, offered["Uphill"], 1)
        door.refuses(ADA, offered["Downwind"], "no more dice")

    def test_a_late_die_first_makes_up_for_a_penalty_as_it_would_have_beforehand(self, door):
        learn(door, ADA, "Soft")
        knack(door, ADA, {"dice": 1, "when": "always", "ask": "Uphill"})
        door.play(ADA, Roll(dice=0, hard=True, target="Door"), 6, 1)
        assert list(boxes(door)) == ["Uphill"]
        tick(door, ADA, "Uphill")
        assert door.tag("Door").slashes == 0

    def test_a_late_penalty_first_takes_the_dice_that_a_limit_held_back(self, door):
        knack(door, ADA, {"max_dice": 1, "when": "always"}, {"dice": -1, "when": "always", "ask": "Uphill"})
        door.play(ADA, Roll(dice=3, target="Door"), 4)
        tick(door, ADA, "Uphill")
        assert door.tag("Door").slashes == 1

    def test_a_die_that_an_ally_adds_outside_a_limit_stays_when_a_box_is_ticked(self, door):
        knack(door, ADA, {"max_dice": 1, "when": "always"}, {"hard": True, "when": "always", "ask": "Uphill"})
        knack(door, BO, {"reroll": "extra die", "on": "ally"})
        door.play(ADA, Roll(dice=1, target="Door"), 1)
        uphill = boxes(door)["Uphill"]
        use(door, BO, 6, ally=ADA.id)
        door.play(ADA, uphill)
        assert door.tag("Door").slashes == 1

    def test_an_offer_lapses_with_a_next_roll_that_is_made_in_a_team(self, door):
        knack(door, ADA, {"dice": 1}, AFTER_THE_DICE)
        door.roll(ADA, 1)
        earlier = boxes(door)[""]
        door.play(ADA, Roll(skill="force", teamwork="Bo"), 1)
        door.refuses(ADA, earlier, "its moment has passed")

    def test_a_cost_on_success_waits_for_the_new_die(self, door):
        knack(door, ADA, {"dice": 1}, AFTER_THE_DICE, cost={"kit": 1}, only_on_success=True)
        for face, kit in ((1, 5), (4, 4)):
            door.roll(ADA, 1)
            tick(door, ADA, "", face)
            assert door.sheet(ADA).kit == kit

    @pytest.mark.parametrize("face", [1, 4])
    def test_rook_and_codependency_follow_a_setup_that_succeeds(self, hunt, face):
        learn(hunt, ADA, "Rook")
        learn(hunt, BO, "Codependency")
        hunt.play(ADA, Roll(dice=1, setup=True), face)
        offered = boxes(hunt)
        assert bool(offered) == (face == 4)
        if offered:
            hunt.play(ADA, offered[">Bo"])
            hunt.play(BO, offered["Take 1 stress from your helper>Ada"])
            assert (hunt.harm(ADA), hunt.harm(BO)) == ((2 - 1, 0), (1, 0))


def test_aegis_is_offered_for_the_latest_hit_and_can_undo_its_holders_death(hunt):
    learn(hunt, ADA, "Aegis", group="powers")
    hunt.admin(Stress(amount=1, who=ADA.id))
    earlier = boxes(hunt)["Close enough"]
    hunt.admin(Stress(amount=7, who=ADA.id))
    latest = boxes(hunt)["Close enough"]
    hunt.refuses(ADA, earlier, "its moment has passed")
    hunt.play(ADA, latest, 2)
    assert (hunt.sheet(ADA).now.dying, hunt.harm(ADA)) == (False, (1, 1))


def test_stutter_gives_1d3_instability_from_its_second_use_until_a_rest(hunt):
    learn(hunt, ADA, "Stutter", group="powers")
    hunt.roll(ADA, 1)
    use(hunt, ADA, 1, name="Stutter")
    use(hunt, ADA, 1, d3(2), name="Stutter")
    assert [hook.slashes for hook in hunt.sheet(ADA).now.hooks] == [2]


class TestIronWall:
    @pytest.fixture
    def wall(self, hunt):
        learn(hunt, BO, "Iron Wall")
        hunt.admin(NextScene(kind="conflict"))
        hunt.play(BO, Defend(ally=ADA.id))
        use(hunt, BO, name="Iron Wall")
        return hunt

    def test_it_takes_one_hit_and_needs_a_defence(self, wall):
        wall.admin(Stress(amount=3, who=ADA.id))
        wall.admin(Stress(amount=1, who=ADA.id))
        assert (wall.harm(ADA), wall.harm(BO)) == ((1, 0), (3, 0))
        wall.refuses(BO, Use(name="Iron Wall"), "would do nothing now")

    def test_it_takes_a_threats_injury(self, wall):
        wall.admin(React(kind="threat", new=True, target=ADA.id), 1)
        wall.admin(LandThreat())
        assert (wall.harm(ADA), wall.harm(BO)) == ((0, 0), (0, 1))

    def test_it_takes_a_severe_attack_with_its_effect(self, wall):
        wall.admin(React(kind="severe", new=True, target=ADA.id), 1)
        wall.admin(RollSevere(met="1 2 3 4"), 1, 2)
        assert (wall.harm(ADA), wall.harm(BO)) == ((0, 0), (2, 1))

    def test_a_counter_for_the_ally_covers_the_defender(self, wall):
        wall.admin(MarkTrauma(number=1, state="discovered"))
        wall.play(ADA, Roll(dice=1), 1, 2)
        wall.play(ADA, Counter(), d3(2))
        wall.admin(React(kind="attack"))
        assert (wall.harm(ADA), wall.harm(BO)) == ((0, 0), (3 - 2, 0))

    def test_what_the_ally_brings_on_themselves_stays_theirs(self, wall):
        knack(wall, ADA, {"stress": 2})
        use(wall, ADA)
        assert (wall.harm(ADA), wall.harm(BO)) == ((2, 0), (0, 0))

    def test_a_new_defence_is_an_ordinary_one(self, wall):
        wall.admin(SplitParty(fighters="Ada"))
        wall.admin(SplitParty())
        wall.play(BO, Defend(ally=ADA.id))
        wall.admin(Stress(amount=3, who=ADA.id), 4)
        assert (wall.harm(ADA), wall.harm(BO)) == ((2, 0), (0, 0))

    def test_the_first_use_in_the_next_scene_is_free(self, wall):
        wall.admin(NextScene())
        wall.admin(NextScene(kind="conflict"))
        wall.play(BO, Defend(ally=ADA.id))
        tick(wall, BO, ">Ada")
        assert wall.harm(BO) == (0, 0)


def test_a_player_who_guesses_a_foes_box_learns_nothing(palace):
    domain(palace, {"hard": True, "when": "always", "ask": "It rains"})
    palace.roll(ADA, 1, risk=6)
    right = boxes(palace)["It rains"]
    for guess in (right, TickBox(box="~1", question=right.question)):
        palace.refuses(ADA, guess, "its moment has passed")
