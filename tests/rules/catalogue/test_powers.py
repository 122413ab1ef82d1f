"""Powers whose fine print is easy to miss, played against what printing 1.4.5 and the supplements say."""

import pytest

from rules.catalogue import find
from rules.events.traits import TraitUsed
from rules.features.condition import AddHook, Injure, SlashHook, Stress
from rules.features.fate import Defy, SettleOverflow
from rules.features.rest import Rest
from rules.features.sheets.learning import LearnTrait
from rules.features.tags import AddTag
from rules.features.trait_use import Use
from rules.refusal import Refusal
from rules.state.bonds import Bond
from tests.rules.catalogue.test_catalogue_in_play import Bonded
from tests.support.engine_table import ADA, BO
from tests.support.rules_table import CY, RulesTable, d3
from tests.support.trait_play import boxes, lasting, learn, offers, reminders, tick, use


def playing(*names, players=(ADA, BO)):
    table = RulesTable().start(players=players).scene()
    for name in names:
        table.play(ADA, LearnTrait(name=name))
    return table


def fill_hook(table, name, *dice):
    table.admin(AddHook(name=name, who=ADA.id))
    table.admin(SlashHook(name=name, change=3, who=ADA.id), *dice)


@pytest.mark.parametrize(("ticked", "slashes", "stress"), [({}, 1, 0), ({"tick": "Overload it"}, 2, 2)])
def test_sabres_sixes_cut_deeper_and_burn_only_by_choice(ticked, slashes, stress):
    table = playing("Sabre")
    table.admin(AddTag(name="Door", length=9))
    use(table, ADA, 6, name="Sabre", target="Door", **ticked)
    assert (table.tag("Door").slashes, table.harm(ADA)) == (slashes, (stress, 0))


def test_storm_gives_no_die():
    table = playing("Storm")
    use(table, ADA, name="Storm")
    assert lasting(table) == []


def test_steal_time_serves_everyone_once_at_one_rest_in_a_hunt():
    table = playing("Flux")
    table.admin(Rest(), 1, 1, 1, 1)
    table.admin(Rest(), 1, 1, 1, 1)
    for player in (ADA, BO):
        use(table, ADA, d3(3), d3(2), name="Steal Time", ally=player.id)
        assert table.sheet(player).now.rest.dice == (3, 2)
    table.refuses(ADA, Use(name="Steal Time", ally=BO.id), "again already")
    table.admin(Rest(), 1, 1, 1, 1)
    table.refuses(ADA, Use(name="Steal Time"), "until the next hunt")


@pytest.mark.parametrize("quirks", [[], ["Clock Stopper"], ["Time Splitter"]])
def test_a_full_temporal_instability_has_its_mishap_whatever_the_quirk(quirks):
    table = playing("Flux", *quirks)
    fill_hook(table, "Temporal Instability", 2)
    assert table.harm(ADA) == (0, 1)


@pytest.mark.parametrize(
    ("defiance", "hook", "die", "words"),
    [
        ("Flux", "Temporal Instability", 1, "overflow"),
        ("Flux", "Temporal Instability", 4, "gear"),
        ("Smother", "Absentia", 1, "head"),
    ],
)
def test_a_full_hook_names_what_it_leaves_to_the_table(defiance, hook, die, words):
    table = playing(defiance)
    fill_hook(table, hook, die)
    assert words in "".join(reminders(table))


@pytest.mark.parametrize(
    ("name", "dice", "options", "words"),
    [
        ("Sin Binding", [], {}, "place of yours"),
        ("Forbidden Spirit", [4, 4], {}, "1 less"),
        ("Stop", [], {}, "powers end"),
        ("Passenger", [], {}, "falls on you"),
        ("Polyp", [4], {}, "harm is yours"),
        ("Hollow (Jaunt)", [], {"tick": "The form is lost"}, "No more Geist"),
        ("Recluse", [], {}, "until a rest"),
        ("Summon the Ten Thousand Sword King", [], {}, "5 stress"),
    ],
)
def test_a_use_names_what_it_leaves_to_the_table(name, dice, options, words):
    table = playing(find("power", name).group)
    if not find("power", name).granted:
        table.play(ADA, LearnTrait(name=name))
    use(table, ADA, *dice, name=name, **options)
    assert words in "".join(reminders(table))


def test_a_geist_whose_form_is_lost_waits_for_the_next_scene():
    table = playing("Geist")
    use(table, ADA, name="Geist")
    tick(table, ADA, "The form is lost")
    with pytest.raises(Refusal, match="until the next scene"):
        use(table, ADA, name="Geist")
    use(table.scene(), ADA, name="Geist")
    assert (table.harm(ADA), table.sheet(ADA).bursts) == ((1, 0), 1)


@pytest.mark.parametrize(("before", "after"), [(0, 1), (5, 5)])
def test_black_matters_stress_passes_a_shield_and_never_injures(before, after):
    table = playing("Black Matter", "Colony")
    table.set(ADA, stress=before)
    use(table, ADA, 1, name="Colony")
    use(table, ADA, 4, 4, name="Black Matter", tick="Freeze yourself too")
    assert table.harm(ADA) == (after, 0)


def test_several_knots_take_one_hit():
    table = playing("Knot")
    use(table, ADA, name="Knot")
    use(table, ADA, name="Knot")
    table.admin(Stress(amount=5, who=ADA.id))
    assert table.harm(ADA) == (1, 0)


@pytest.mark.parametrize(("level", "safe_uses"), [(2, 1), (3, 2)])
def test_one_use_of_strength_too_many_kills_as_the_scene_ends(level, safe_uses):
    table = playing()
    table.admin(Bonded(Bond("Fortitude", level)))
    for uses in range(1, safe_uses + 2):
        table.set(ADA, bursts=1, injuries=0)
        use(table, ADA, name="Strength")
        assert not table.sheet(ADA).now.dying
        assert table.scene().sheet(ADA).now.dying == (uses > safe_uses)


@pytest.mark.parametrize(("other", "dice"), [("Blast", [4]), ("Bang", [4]), ("Silence", [])])
@pytest.mark.parametrize(("own", "own_dice"), [("Fury", [4]), ("Void", [])])
def test_inner_furnace_waits_for_an_ardence_power(other, dice, own, own_dice):
    table = playing("Ardence", "Tongue", own, "Bang", "Silence")
    use(table, ADA, name="Inner Furnace")
    use(table, ADA, *dice, name=other)
    assert table.the(TraitUsed).cat is None
    for cat in (1 + 2, None):
        use(table, ADA, *own_dice, name=own)
        assert table.the(TraitUsed).cat == cat


def test_absentia_raises_no_ardence_power():
    table = playing("Smother", "Ardence", "Void")
    use(table, ADA, name="Absentia")
    use(table, ADA, name="Void")
    assert table.the(TraitUsed).cat is None


@pytest.mark.parametrize(("group", "cat"), [("", 3), ("ardence", 3), ("Gloom", None)])
def test_inner_furnace_raises_a_homebrew_power_unless_it_is_of_another_defiance(group, cat):
    table = playing("Ardence")
    learn(table, ADA, {"name": "Cinder", "group": group}, group="powers")
    use(table, ADA, name="Inner Furnace")
    use(table, ADA, name="Cinder")
    assert table.the(TraitUsed).cat == cat


@pytest.mark.parametrize("near", [[BO], [CY], [CY, BO]])
def test_a_reckless_fury_deals_2_stress_to_each_ally_who_is_near_and_once(near):
    table = playing("Ardence", "Fury", players=(ADA, BO, CY))
    use(table, ADA, 4, 4, name="Fury", tick="Anger decides")
    offered = boxes(table)
    for ally in near:
        table.play(ADA, box := offered[f"An extra die, with an ally near>{ally.name}"])
        table.refuses(ADA, box, "ticked|passed")
    assert [table.harm(each)[0] for each in (ADA, BO, CY)] == [0, 2 * (BO in near), 2 * (CY in near)]


def test_a_third_word_deafens_each_ally_who_is_near():
    table = playing("Tongue", "Silence", players=(ADA, BO, CY))
    for _ in range(3):
        use(table, ADA, name="Silence")
    for box in boxes(table).values():
        table.play(ADA, box)
    assert [table.sheet(each).now.afflictions for each in (ADA, BO, CY)] == [[], ["Deafened"], ["Deafened"]]


def a_fourth_word(table):
    table.set(ADA, max_bursts=4, bursts=4)
    for _ in range(4):
        use(table, ADA, name="Silence")


def nothing_comes_due(table):
    table.admin(Injure(who=ADA.id))
    tick(table, ADA, "Say that it's nothing")
    table.admin(SlashHook(name="It's Nothing", change=3, who=ADA.id))


@pytest.mark.parametrize("kill", [a_fourth_word, nothing_comes_due])
def test_only_the_admin_lifts_a_death_that_cannot_be_defied(kill):
    table = playing("Tongue", "Silence")
    learn(
        table, ADA, "It's Nothing", {"name": "Luck", "effects": [{"avert": True, "when": "death"}], "uses": 1}
    )
    learn(table, BO, {"name": "Rescue", "effects": [{"avert": True, "on": "ally"}]})
    kill(table)
    assert (table.sheet(ADA).now.dying, offers(table)) == (True, {})
    table.refuses(ADA, Defy(), "cannot be defied")
    table.refuses(BO, Use(name="Rescue", ally=ADA.id), "would do nothing")
    table.admin(Defy(who=ADA.id))
    assert (table.sheet(ADA).now.dying, table.sheet(ADA).overflowing) == (False, True)
    table.play(ADA, SettleOverflow(), 1, 1, 1)
    for _ in range(2):  # Luck takes the first, and the second is an ordinary death
        table.admin(Stress(amount=9, who=ADA.id))
    table.play(ADA, Defy())
    assert not table.sheet(ADA).now.dying
