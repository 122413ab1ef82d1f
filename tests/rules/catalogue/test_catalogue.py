import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from rules.catalogue import (
    KINDS,
    describe,
    entries,
    find,
    granted,
    group,
    index_library,
    resolve,
    roll_on,
)
from rules.catalogue.libraries import known_traits
from rules.data import PRESETS, TYPES
from rules.documents.effect import CHANGES, Lasts, Situation, When
from rules.documents.library import EMPTY_LIBRARY
from rules.documents.trait import Cost, Trait
from rules.mechanics.opponents import as_prepared

EVERY_ENTRY = [entry for kind in KINDS for entry in entries(kind)]
FACES = range(1, 7)


def names(listed):
    return [entry.name for entry in listed]


def plain(name, kind="power", **keys):
    return resolve(Trait(name=name, **keys), kind)


def words(sentences):
    return [str(sentence) for sentence in sentences]


def test_each_defiance_has_a_passive_and_five_powers():
    assert " ".join(names(entries("defiance"))) == (
        "Ardence Bind Edit Flux Gate Jaunt Palace Smother Sympathy Tension Vector Whisper Mother Tongue Track Wire"
    )
    for defiance in entries("defiance"):
        own = [power for power in group("power", defiance.name) if power.source == defiance.source]
        assert [power.granted for power in own] == [True] + [False] * 5
    counts = Counter(power.source for power in entries("power"))
    assert (counts["core"], counts["gff3"], counts["gff4"]) == (12 * 6 + 1, 4 * 6, 32)


def test_each_agenda_sells_five_abilities_or_gives_its_only_one():
    sold = {
        agenda.name: sum(not ability.granted for ability in group("ability", agenda.name))
        for agenda in entries("agenda")
    }
    assert {name: count for name, count in sold.items() if count != 5} == {
        "Departed": 0,
        "Survivor": 0,
        "Broken": 0,
    }
    assert {ability.group for ability in entries("ability")} == set(sold)


@pytest.mark.parametrize("type", TYPES)
def test_each_type_has_eight_domains_and_an_affliction_for_each_face(type):
    assert len(group("domain", type)) == 8
    assert [entry.face for entry in group("affliction", type) if entry.face] == list(FACES)


def test_marks_are_rolled_by_location_and_then_ability():
    locations = [roll_on("mark", "location", face) for face in FACES]
    assert names(locations[:5]) == ["Eyes", "Jaw", "Back or chest", "Arms or hands", "Skin, hair or legs"]
    assert locations[5] is None  # a free choice
    for location in locations[:5]:
        for face in FACES:
            assert roll_on("mark", location.name, face).name == find("mark", f"{location.name} {face}").name


def test_every_entry_is_valid_has_no_text_and_is_found_by_each_spelling():
    for entry in EVERY_ENTRY:
        assert (entry.trait.text, entry.trait.notes) == ("", "")
        assert all(find(entry.kind, name) is entry for name in (entry.name, *entry.also))


def test_every_affliction_that_an_effect_gives_is_listed():
    traits = [entry.trait for entry in EVERY_ENTRY]
    traits += [trait for preset in PRESETS.values() for trait in as_prepared(preset).traits]
    given = {effect.affliction for trait in traits for effect in trait.effects or ()} - {None, "random"}
    assert given >= {entry.name for entry in entries("affliction") if not entry.face}
    assert [name for name in given if not find("affliction", name)] == []


def test_what_is_not_applied_has_a_reminder():
    by_hand = [entry for entry in EVERY_ENTRY if entry.by_hand]
    assert [entry.name for entry in by_hand if not any(effect.remind for effect in entry.trait.effects)] == []


def test_a_consumable_is_not_used_twice():
    consumables = [*group("gear", "occult"), find("gear", "Sanctioned Indulgences")]
    resolved = [resolve(Trait(name=entry.name), "gear") for entry in consumables]
    assert {(each.uses, each.consumed) for each in resolved} == {(1, True)}


@pytest.mark.parametrize(
    ("kind", "name", "cost", "only_on_success", "uses", "roll"),
    [
        ("power", "Blast", {"bursts": 1}, False, None, "mental"),
        ("power", "Bullet", {"bursts": 1}, True, None, "mental"),
        ("power", "Psychometry", {}, False, (1, "rest"), "mental"),
        ("power", "Fortress", {"bursts": 1}, False, (1, "scene"), None),
        ("power", "Quickening", {"bursts": 1}, False, None, None),
        ("ability", "Quickening", {}, False, None, None),
        ("ability", "You can’t die now", {"stress": "2d3"}, False, (1, "hunt"), None),
        ("mark", "Arms or hands 4", {"strain": "1d3"}, False, (1, "hunt"), None),
        ("gear", "Red Herb", {"kit": 2}, False, (1, "hunt"), None),
        ("domain", "Stricture of Narrative", {}, False, (3, "hunt"), None),
        ("power", "Cold Read", {"bursts": 1}, False, None, None),
        ("ability", "Cold Read", {}, False, None, None),
    ],
)
def test_a_bare_name_has_the_games_terms_or_else_its_kinds(kind, name, cost, only_on_success, uses, roll):
    trait = plain(name, kind)
    assert (trait.cost, trait.only_on_success, trait.roll) == (Cost(**cost), only_on_success, roll)
    assert ((trait.uses, trait.per) if trait.uses else None) == uses


def test_own_keys_go_over_the_library_and_that_over_the_catalogue():
    library = index_library(
        [("power", Trait(name="severence", text="Ours", cost={"kit": 1}, uses=2, per="rest"))]
    )
    own = Trait(name="Severance", uses=3)
    trait = resolve(own, "power", library)
    assert (trait.id, trait.name, trait.text) == (own.id, "Severance", "Ours")
    assert (trait.cost, trait.uses, trait.per, trait.roll) == (Cost(kit=1), 3, "rest", "mental")
    assert resolve(own, "ability", library).text == ""
    assert plain("Severance").cost == Cost(bursts=1)


def test_a_library_trait_needs_no_entry():
    library = index_library([("power", Trait(name="Glass Needle", roll="force"))])
    assert resolve(Trait(name="glass needle"), "power", library).roll == "force"


def test_a_key_can_be_switched_off():
    trait = plain("Fury", cost={}, only_on_success=False, roll="none", effects=[])
    assert (trait.cost, trait.only_on_success, trait.roll, trait.effects) == (Cost(), False, None, [])
    assert plain("Aegis", uses=0).uses == 0


def test_a_period_alone_means_once():
    assert plain("Cold Read", per="scene").uses == 1
    assert plain("Cantrip", "ability", per="scene").uses == 2


def test_blast_passives_and_the_starting_kit_come_free():
    held = granted(["vector", "Vector", "Our Own", "Gate"], "Survivor")
    assert names(held)[:5] == ["Blast", "Brake", "Pocket", "Will to Live", "Service Weapons"]


@pytest.mark.parametrize(
    ("typed", "kind", "first"),
    [
        ("stor", "power", "Storm"),
        ("stop", "power", "Stop"),
        ("spirit", "power", "Forbidden Spirit"),
        ("vector", "power", "Brake"),
        ("psycometry", "power", "Psychometry"),
        ("ill take you", "ability", "I'll Take You Down With Me"),
        ("agony", "domain", "The Agony"),
    ],
)
def test_search_is_loose(typed, kind, first):
    known = known_traits(EMPTY_LIBRARY)
    assert (
        next(each for each in (*known.search(typed), *known.near(typed)) if each.kind == kind).name == first
    )


def test_a_shared_name_is_found_in_each_kind_and_nonsense_in_none():
    known = known_traits(EMPTY_LIBRARY)
    assert [each.kind for each in known.named("quickening")] == ["power", "ability"]
    assert (
        known.named("stricture", ["power"]) == [*known.search("qzx" * 2000), *known.near("qzx" * 2000)] == []
    )


def test_importing_reads_nothing_and_a_lookup_reads_one_kind():
    script = (
        "from rules.catalogue import entries, find; print(entries.cache_info().currsize);"
        "find('power', 'Blast'); print(entries.cache_info().currsize)"
    )
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=root).split() == ["0", "1"]


def test_a_description_says_what_is_done_and_what_is_left():
    description = describe(
        plain(
            "Glass Needle",
            roll="mental",
            only_on_success=True,
            uses=2,
            per="rest",
            effects=[
                {"dice": 1, "ask": "The target is alone"},
                {"slashes": 1, "each": "six"},
                {"stress": "-1d3-1", "dice": 1, "when": "injury", "by": "ally"},
                {"stress": 2, "when": "pressure", "remind": True},
            ],
        )
    )
    assert words(description.does) == [
        "Costs 1 burst, paid only on a success.",
        "Works twice between rests.",
        "Rolls Mental.",
        "If “The target is alone”: +1D.",
        "+1 slash, for each 6.",
        "On an ally's injury: erase 1d3+1 stress and +1D on the next roll.",
    ]
    assert words(description.leaves) == [
        "When pressure rises: take 2 stress.",
        "The rest is up to the table.",
    ]


def test_a_catalogue_description_gives_the_price_and_leaves_the_rest_to_the_admin():
    description = describe(plain("Private Room", "gear"))
    assert words(description.facts) == ["Bought for 8 scrip, from CAT 3.", "From the core book."]
    assert words(description.does) == ["Always: +1 maximum stress."]
    assert words(description.leaves) == ["The Admin rules on the rest."]


def test_a_writers_words_are_never_part_of_a_template():
    typed = "{0} **@everyone"
    keys = dict.fromkeys(
        ("hook", "affliction", "bold_item", "tag", "opponent", "ask", "choice", "remind"), typed
    )
    description = describe(plain(typed, roll="force", skip_roll=typed, effects=[keys]))
    sentences = description.does + description.leaves
    assert not any("everyone" in sentence.template for sentence in sentences)
    assert "".join(words(sentences)).count(typed) == len(keys) + 1


def test_every_entry_key_and_word_has_a_description_of_its_own():
    for entry in EVERY_ENTRY:
        description = describe(plain(entry.name, entry.kind))
        assert not any("{" in line for part in description for line in words(part))
    values = {"clear": "hooks", "lock": "powers"}
    values |= dict.fromkeys(
        ("hook", "affliction", "bold_item", "tag", "opponent", "lengthen", "keep", "remember", "learn"), "It"
    )
    effects = [{key: values.get(key, 1)} for key in CHANGES]
    effects[list(CHANGES).index("own_mark")] = {"own_mark": "It"}
    effects += [{"dice": 1, "when": when, "skill": "force"} for when in get_args(When)]
    effects += [{"stress": 1, "only": situation} for situation in get_args(Situation)]
    effects += [{"max_kit": 1, "lasts": lasts} for lasts in get_args(Lasts)]
    lines = {str(describe(plain("It", effects=[effect])).does[-1]) for effect in effects}
    assert len(lines) == len(effects)
