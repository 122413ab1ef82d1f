"""Domains, afflictions and drifters give the results that their rules state."""

import pytest

from rules.documents.trait import Trait
from rules.events.rolls import Rolled
from rules.events.sheets import Harmed
from rules.events.traits import TraitUsed
from rules.features.condition import AddAffliction
from rules.features.fights.defences import LandThreat
from rules.features.fights.reacting import React
from rules.features.fights.rounds import EndRound
from rules.features.rest import Recover, Rest
from rules.features.tags import AddOpponent, AddTag
from rules.features.trait_use import Use
from tests.support.engine_table import ADA, BO
from tests.support.rules_table import RulesTable, d3
from tests.support.trait_play import UseDomain, boxes, haunt, knack, lasting, learn, use


def facing(domain, type="ogre"):
    """Return a table in a fight with a CAT 1 anomaly that has this domain."""
    table = RulesTable().start(type).scene()
    haunt(table, domain)
    return table.scene("conflict")


def afflicted(name):
    table = RulesTable().start().scene()
    table.play(ADA, AddAffliction(name=name))
    return table


def hits(table):
    return [event.amount for event in table.told(Harmed)]


def test_a_haunted_rest_throws_a_die_for_each_executioner():
    table = RulesTable().start("idol").scene()
    haunt(table, "Slumbering, I Saw a Shape in the Door")
    rest_dice, for_ada, for_bo, solipsism = [4] * 4, 5, 1, 2
    table.admin(Rest(), *rest_dice, for_ada, for_bo, solipsism)
    assert [table.sheet(each).now.afflictions for each in (ADA, BO)] == [[], ["Solipsism"]]


@pytest.mark.parametrize(
    ("domain", "name", "length", "attack"),
    [
        ("Elevation of the Innumerable Mass", "Apostle", 4, [3, 2, 1]),
        ("Stricture of the Flaming Sword", "Guardian", 4, [3, 2, 1]),
        ("The Knights of Decay", "Juggernaut", 3, [4, 3, 2]),
    ],
)
def test_an_opponent_that_a_domain_brings_in_has_its_own_attack(domain, name, length, attack):
    table = facing(domain)
    table.set(ADA, max_stress=20)
    table.admin(UseDomain(how="use"))
    assert table.tag(name).length == length
    for die, stress in zip((1, 3, 4), attack, strict=True):
        table.admin(React(kind="attack", new=True, foe=name, target=ADA.id), die)
        assert hits(table) == [stress]


def test_a_second_apostle_is_prepared_only_once():
    table = facing("Elevation of the Innumerable Mass")
    table.admin(UseDomain(how="use"))
    table.scene().scene("conflict").admin(UseDomain(how="use"))
    assert [each.name for each in table.hunt.plan.opponents] == ["Apostle"]


def test_a_crowd_that_is_won_over_is_human():
    table = facing("Taking the Ears", "idol")
    table.admin(React(kind="threat", new=True, using="Taking the Ears", tick="It wins over a crowd"), 4)
    table.admin(LandThreat())
    assert table.tag("Cultists").opponent.kind == "human"


@pytest.mark.parametrize(
    ("domain", "kind", "brings", "adds", "name", "length"),
    [
        ("Taking the Ears", "threat", "It wins over a crowd", "It swells the cultists here", "Cultists", 6),
        ("The Keeper of the Ludic Menagerie", "other", "A new one", "It joins those here", "Toadspawn", 2),
    ],
)
def test_reinforcements_lengthen_only_their_own_tag_and_for_good(domain, kind, brings, adds, name, length):
    table = facing(domain)
    for box in (brings, adds):
        if box == adds:
            table.admin(AddOpponent(name="Bystander", length=3, trace=True))
        table.admin(React(kind=kind, new=True, foe="Execution", using=domain, tick=box), 2)
        if kind == "threat":
            table.admin(LandThreat())
            table.admin(EndRound())
    assert (table.tag(name).length, table.tag("Bystander").length) == (length, 3)
    assert lasting(table) == []


def test_hidden_stalkers_hit_harder_once():
    table = facing("My Children Crawl Quietly")
    table.admin(UseDomain(how="use"))
    table.admin(React(kind="other", new=True, foe="Stalkers", using="Chameleonic Scales"), 2)
    for stress in (3, 2):
        table.admin(React(kind="attack", new=True, foe="Stalkers", target=ADA.id), 4)
        assert hits(table) == [stress]


@pytest.mark.parametrize(("die", "size", "stress"), [(1, 1, 4), (1, 3, 6), (2, 1, 2), (3, 2, 3), (3, 3, 4)])
def test_a_gift_is_an_attack_that_its_size_changes(die, size, stress):
    table = facing("The Granting of Gifts")
    table.admin(React(kind="other", new=True, using="The Granting of Gifts", target=ADA.id), die, 1, d3(size))
    assert hits(table) == [stress]
    table.admin(React(kind="attack", new=True, target=BO.id), 4)
    assert hits(table) == [2]


def test_a_worm_bodys_strongest_burrow_is_one_hit():
    table = RulesTable().start().scene("conflict")
    table.admin(AddOpponent(preset="Worm Body"))
    knack(table, ADA, {"stress_taken": -1})
    table.admin(React(kind="other", new=True, foe="Worm Body", using="Burrow", target=ADA.id), 1)
    assert table.harm(ADA) == (1, 0)


def test_the_glory_stresses_an_onlooker_only_for_acting_against_it():
    table = facing("The Glory", "idol")
    table.admin(AddTag(name="Door", length=9))
    table.admin(React(kind="complication", new=True, using="The Glory", target=BO.id), 4)
    table.roll(ADA, 4, risk=4, target="Door")
    table.admin(next(box for label, box in boxes(table).items() if label.startswith("Looking at it")))
    assert table.harm(ADA) == (0, 0)
    table.admin(EndRound())
    table.roll(ADA, 4, risk=4)
    assert table.harm(ADA) == (1, 0)


def test_starvation_makes_rolls_hard_until_a_meal_and_again_after_a_rest():
    table = afflicted("Starvation")

    def is_hard():
        table.roll(ADA, 4)
        return table.the(Rolled).hard

    assert is_hard()
    table.play(ADA, Use(name="Starvation", ally=BO.id))
    assert (is_hard(), table.sheet(ADA).kit, table.sheet(BO).kit) == (False, 5, 4)
    table.admin(Rest(), *[4] * 4)
    assert is_hard()


@pytest.mark.parametrize(("box", "cat"), [("for you alone", 2), ("for an ally", 0)])
def test_narcissi_changes_a_powers_cat(box, cat):
    table = afflicted("Narcissi")
    learn(table, ADA, "Our Own", group="powers")
    use(table, ADA, name="Narcissi", tick=f"The next power is {box}")
    use(table, ADA, name="Our Own")
    assert table.the(TraitUsed).cat == cat


def test_a_neighbor_hits_only_the_injured_harder():
    table = RulesTable().start().scene("conflict")
    table.admin(AddOpponent(preset="Neighbor"))
    table.set(ADA, injuries=1)
    for victim, stress in ((ADA, 4), (BO, 2)):
        table.admin(React(kind="attack", new=True, foe="Neighbor", target=victim.id), 4)
        assert hits(table) == [stress]


def test_wasting_sickness_takes_one_maximum_stress_at_each_rest():
    table = afflicted("Wasting Sickness")
    for most in (5, 4, 3):
        table.admin(Rest(), *[4] * 4)
        assert table.sheet(ADA).stress_cap == most


def test_a_die_for_each_executioner_needs_a_die_and_everyone():
    with pytest.raises(ValueError, match='with `die` and `on = "all"`'):
        Trait(name="Hush", effects=[{"stress": 1, "each": "executioner"}])


def test_midan_touch_hurts_after_the_rest_dice_are_spent():
    table = afflicted("Midan Touch")
    table.set(ADA, stress=4)
    table.admin(Rest(), *[d3(2)] * 4)
    [rest_is_over] = boxes(table).values()
    table.play(ADA, Recover(first="stress", second="stress"))
    table.play(ADA, rest_is_over)
    assert (table.sheet(ADA).now.stress, table.sheet(ADA).now.injuries) == (3, 0)
