import pytest

from rules.events.fights import ReactionOpened, SevereBegan
from rules.features.fate import ChooseCost
from rules.features.fights.defences import HelpTarget, RollSevere
from rules.features.fights.reacting import React
from rules.features.fights.rounds import Flee
from rules.features.joining import GoAway
from rules.features.tags import AddOpponent
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, RulesTable

UNTOUCHED = {
    "stress": 3,
    "injuries": 0,
    "scars": 0,
    "strain": 0,
    "afflictions": [],
    "in_fight": True,
    "shadow": [],
    "choosing": False,
}


def under_attack(type="ogre", risk=1):
    table = RulesTable().start(type, players=(ADA, BO, CY)).scene("execution")
    table.roll(ADA, 4, risk=risk)
    table.admin(React(kind="severe"))
    return table


def aftermath(table, player):
    sheet = table.sheet(player)
    return {
        "stress": sheet.now.stress,
        "injuries": sheet.now.injuries,
        "scars": sheet.scars,
        "strain": sheet.strain,
        "afflictions": sheet.now.afflictions,
        "in_fight": table.hunt.in_fight(player.id),
        "shadow": [tag.length for tag in table.hunt.tags if sheet.name in tag.name],
        "choosing": sheet.choosing,
    }


@pytest.mark.parametrize(
    ("type", "name", "conditions"),
    [
        ("ogre", "Pulverize", ("helps", "hold on to", "light or heat")),
        ("idol", "Marriage", ("distance", "love", "cares")),
        ("hound", "Apoplexy", ("sword", "calm", "shield")),
        ("centipede", "Vitriol", ("move fast", "pull", "forgives")),
        ("toad", "Grand Finesse", ("accepts", "touch", "kit")),
        ("lord", "Judgement", ("innocent", "honest", "ideals")),
    ],
)
def test_its_name_and_four_conditions(type, name, conditions):
    began = under_attack(type).the(SevereBegan)
    assert began.name == name
    for keyword, condition in zip((*conditions, "hindered"), began.conditions, strict=True):
        assert keyword in condition


LOST_A_LIMB = {"injuries": 1, "afflictions": ["Lost a limb"], "in_fight": False}
FUSED_FOR_GOOD = {"afflictions": ["Fused to an ally for the hunt"]}


@pytest.mark.parametrize(
    ("type", "ones", "further_dice", "effect"),
    [
        *((each, 0, (), {}) for each in ("ogre", "idol", "hound", "centipede", "toad", "lord")),
        ("ogre", 1, (), {"injuries": 1, "afflictions": ["Mangled limbs"]}),
        ("ogre", 2, (), LOST_A_LIMB),
        ("ogre", 3, (), LOST_A_LIMB),
        ("idol", 1, (), {"afflictions": ["Fused to an ally"]}),
        ("idol", 2, (), FUSED_FOR_GOOD),
        ("idol", 3, (), FUSED_FOR_GOOD),
        ("hound", 1, (), {"stress": 5, "scars": 1}),
        ("hound", 2, (), {"stress": 1, "injuries": 1, "scars": 2}),  # 7 in all, but not in one hit
        ("hound", 3, (), {"stress": 3, "injuries": 1, "scars": 3}),
        ("centipede", 1, (), {"injuries": 1, "scars": 1}),
        ("centipede", 2, (), {"choosing": True}),
        ("centipede", 3, (), {"choosing": True}),
        ("toad", 1, (), {"shadow": [4]}),
        ("toad", 2, (), {"shadow": [7]}),
        ("toad", 3, (), {"shadow": [7]}),
        ("lord", 1, (5,), {"strain": 5}),
        ("lord", 2, (5, 6), {"strain": 11}),
        ("lord", 3, (5, 6, 1), {"strain": 12}),
    ],
)
def test_what_the_1s_do_to_the_target_alone(type, ones, further_dice, effect):
    table = under_attack(type)
    table.play(BO, HelpTarget())
    table.admin(RollSevere(met="1 2 4"), *[1] * ones, *[2] * (3 - ones), *further_dice)
    assert aftermath(table, ADA) == UNTOUCHED | effect
    assert aftermath(table, BO) == UNTOUCHED
    assert table.harm(CY) == (0, 0)


@pytest.mark.parametrize(
    ("met", "dice", "harm"),
    [("", 6, (0, 1)), ("4", 5, (5, 0)), ("1,3", 4, (4, 0)), ("123", 3, (3, 0)), ("1 2 3 4", 2, (2, 0))],
)
def test_six_dice_less_one_for_each_condition_and_a_stress_for_each_die(met, dice, harm):
    table = under_attack()
    table.admin(RollSevere(met=met), *[6] * dice)
    assert table.harm(ADA) == harm


@pytest.mark.parametrize(
    ("cost", "expected"),
    [
        ("death", ("dead", False, 0, 0)),
        ("overflow", ("alive", True, 0, 0)),
        ("injury", ("alive", False, 1, 3)),
    ],
)
def test_vitriols_target_picks_the_cost(cost, expected):
    table = under_attack("centipede")
    table.admin(RollSevere(met="1234"), 1, 1)
    table.play(ADA, ChooseCost(cost=cost))
    sheet = table.sheet(ADA)
    assert (sheet.life, sheet.overflowing, sheet.now.injuries, sheet.scars) == expected
    table.refuses(BO, ChooseCost(cost=cost), "no such choice")


def test_once_a_hunt_on_any_risk_die():
    table = under_attack(risk=6)
    table.admin(RollSevere(met="1234"), 6, 6)
    table.scene("execution").roll(BO, 4, risk=1)
    assert not table.the(ReactionOpened).offer.severe
    table.refuses(ADMIN, React(kind="severe"), "once a hunt")


@pytest.mark.parametrize(
    "call_off",
    [
        lambda t: t.admin(React(kind="dismiss")),
        lambda t: t.play(ADA, GoAway()),
        lambda t: t.scene("execution"),
    ],
    ids=["dismissed", "target away", "scene over"],
)
def test_one_that_is_never_rolled_is_not_spent(call_off):
    table = under_attack()
    call_off(table)
    assert (table.fight.reactions, table.anomaly.severe_used) == ([], False)


def test_a_helper_can_step_back_and_the_target_cannot_flee():
    table = under_attack()
    table.refuses(ADA, Flee(), "about to hit")
    table.refuses(ADA, HelpTarget(), "is the target")
    table.play(BO, HelpTarget())
    table.play(BO, HelpTarget(helping=False))
    table.admin(RollSevere(met="1234"), 6, 6)
    assert (table.harm(ADA), table.harm(BO)) == ((2, 0), (0, 0))


def test_an_opponent_has_none(palace):
    palace.admin(AddOpponent(preset="Stumblers"))
    palace.roll(ADA, 1, risk=1, target="Stumblers")
    palace.refuses(ADMIN, React(kind="severe"), "Only an anomaly")
