import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from rules.documents.effect import CHANGES, Lasts, Situation, Thresholds, When, as_sum, effect_model
from rules.documents.trait import Cost, Trait, Traits
from rules.files.mistakes import Mistakes
from rules.files.validation import FileDraft, file_schema
from rules.refusal import Refusal
from rules.traits.amounts import Thrower
from tests.support.dice import FakeDice

Effect = effect_model()


def mistakes(**keys):
    """What its writer is told, by place."""
    with pytest.raises(Refusal) as refusal:
        FileDraft({"name": "Glass Needle", **keys}, Trait, file_schema(Trait), Mistakes("trait")).finish()
    lines = re.sub(r"\AThat trait has \d+ mistakes:\n", "", str(refusal.value)).split("\n")
    return {line.removeprefix("• ").partition(": ")[0]: line for line in lines}


@pytest.mark.parametrize(
    ("line", "name", "text"),
    [
        ("Cold Read", "Cold Read", ""),
        ("Cold Read: I see: all of it", "Cold Read", "I see: all of it"),
        ("Meet at 10:30", "Meet at 10:30", ""),
        ("I can " + "really " * 9 + "fly", "I can really really really…", "I can " + "really " * 9 + "fly"),
    ],
)
def test_a_bare_string_is_a_trait(line, name, text):
    trait = Trait.model_validate(line)
    assert (trait.name, trait.text) == (name, text)


@settings(derandomize=True)
@given(st.text("abé古 :-", min_size=1, max_size=200) | st.text("ab :", min_size=61, max_size=200))
def test_a_bare_string_keeps_every_word(line):
    trait = Trait.model_validate(line)
    words = re.findall(r"\w+", line)
    assert words in (re.findall(r"\w+", trait.text), re.findall(r"\w+", f"{trait.name} {trait.text}"))


def test_a_repeated_name_gets_the_same_ids_of_its_own_each_time():
    first, second = (TypeAdapter(Traits).validate_python(["Eyes", "Eyes: black", "Eyes"]) for _ in range(2))
    assert len({trait.id for trait in first}) == 3
    assert first == second


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"cost": {}, "uses": 0, "only_on_success": False, "effects": [], "roll": "none"},
        {"effects": [{"hard": False, "when": "always", "skill": ["force", "covert"]}, {"max_dice": 0}]},
    ],
)
def test_only_the_keys_that_were_given_are_stored(keys):
    trait = Trait(name="Blast", **keys)
    stored = trait.model_dump(mode="json", exclude_defaults=True)
    assert stored == {"id": trait.id, "name": "Blast", **keys}
    assert Trait.model_validate(stored) == trait


@pytest.mark.parametrize(
    ("amount", "faces", "total"),
    [
        (2, [], 2),
        ("1d3+1", [5], 4),
        ("-2d3", [1, 6], -4),
        ("-1d3-1", [3], -3),
        ("D6", [5], 5),
        ("4 + cat", [], 7),
    ],
)
def test_amounts_are_rolled(amount, faces, total):
    assert Thrower(FakeDice(faces), cat=3).value(as_sum(Effect(stress=amount).stress)) == total


@pytest.mark.parametrize(
    "amount", ["", "lots", "1d", "d", "1d3+1d6", "1+1", "2CAT", "1d3x", "9" * 5000, 1.5, True, []]
)
def test_what_is_no_amount_is_refused_with_examples(amount):
    assert '"1d3+1"' in mistakes(effects=[{"stress": amount}])["effects[1].stress"]


def test_every_mistake_is_told_with_its_place_and_the_nearest_right_form():
    found = mistakes(
        txet="Sharp",
        per="hnut",
        cost={"bursst": 1, "kit": -1, "strain": "1d3-2"},
        effects=[
            {"dice": 99},
            {"stress": "1000d6"},
            {"strain": "1d4", "when": "injry"},
            {"kit": 1, "on": "xyz"},
        ],
    )
    advice = {
        "There is no key “txet”. Did you mean “text”?": "",
        "per": "“hunt”",
        "cost": "“bursts”",
        "cost.kit": "Did you mean 1?",
        "cost.strain": "1d3+2",
        "effects[1].dice": "from -3 to 3",
        "effects[2].stress": '"6d6"',
        "effects[3].strain": '"1d3"',
        "effects[3].when[1]": "“injury”",
        "effects[4].on": "Choose from: self, ally",
    }
    assert found.keys() == advice.keys()
    assert {place: found[place] for place in advice if advice[place] not in found[place]} == {}


@pytest.mark.parametrize(
    ("effect", "advice"),
    [
        ({"when": "rest"}, "`remind = true`"),
        ({"dice": 1, "when": []}, "Give `when` a moment"),
        ({"dice": 1, "when": ["always", "rest"]}, "Write two effects"),
        ({"stress": 1, "when": "always"}, "`stress` happens once"),
        ({"dice": 1, "when": "always", "lasts": "scene"}, "never ends"),
        ({"stress": 1, "lasts": "scene"}, "`lasts` is for"),
        ({"dice": 1, "lasts": "forever"}, '`when = "always"`'),
        ({"max_kit": 1, "skill": "force"}, "`skill` is for rolls"),
        ({"dice": 1, "each": "six"}, "is for `slashes`"),
        ({"stress": 1, "each": "six", "when": "rest"}, "after a roll"),
        ({"stress": 1, "by": "ally", "when": "pressure"}, '`when = "injury"`'),
        ({"dice": 1, "on": "traces"}, "Only `length`"),
        ({"strain": 1, "risk": 2, "when": "rest"}, '`when = "reaction"`'),
        ({"max_stress": 1, "ask": "At home"}, "no moment to ask"),
        ({"dice": 1, "only": "success"}, '`lasts = "next roll"`'),
        ({"dice": 1, "when": "always", "choice": "Yes"}, "Use `ask`"),
        ({"strain": 1, "harm": "nonlethal"}, "Add `stress`"),
        ({"dice": 1, "tag_length": 6}, "use `length`"),
    ],
)
def test_a_qualifier_that_makes_no_sense_is_refused(effect, advice):
    assert advice in mistakes(effects=[effect])["effects[1]"]


def test_a_cost_has_no_kind_of_stress_without_stress():
    assert "Add `stress`" in mistakes(cost={"kit": 1, "harm": "nonlethal"})["cost"]


@pytest.mark.parametrize(
    ("keys", "when", "lasts"),
    [
        ({"dice": 1}, "use", None),
        ({"max_kit": 1}, "always", None),
        ({"slashes_taken": -1}, "always", None),
        ({"max_kit": 1, "when": "use"}, "use", "hunt"),
        ({"length": 1, "when": "pressure"}, "pressure", "hunt"),
        ({"dice": 1, "when": "injury"}, "injury", "next roll"),
    ],
)
def test_timing_that_is_left_out_is_filled_in_and_stored(keys, when, lasts):
    effect = Effect(**keys)
    stored = Effect.model_validate_json(effect.model_dump_json(exclude_defaults=True))
    assert (effect.when, effect.lasts) == (stored.when, stored.lasts) == ((when,), lasts)


def test_false_and_zero_are_changes_where_they_do_something():
    assert Effect(hard=False, max_dice=0, dice=0, reroll=False).changes == {"max_dice": 0, "hard": False}


def test_every_key_after_the_qualifiers_is_listed_as_a_change():
    keys = list(Effect.model_fields)
    assert keys[keys.index("offer") + 1 :] == list(CHANGES)


def test_the_manual_names_every_key_and_word():
    words = {word for model in (Trait, Cost, Effect, Thresholds) for word in model.model_fields}
    words |= {word for choices in (When, Situation, Lasts) for word in get_args(choices)}
    assert words - set(
        re.findall(
            "`([^`\n]+)`", (Path(__file__).parents[3] / "docs" / "traits.md").read_text(encoding="utf-8")
        )
    ) == {"id", "earned"}


def test_the_manuals_example_is_valid():
    example = tomllib.loads(
        re.search(
            "```toml(.+?)```",
            (Path(__file__).parents[3] / "docs" / "traits.md").read_text(encoding="utf-8"),
            re.DOTALL,
        )[1]
    )
    traits = [Trait.model_validate(keys) for listed in example.values() for keys in listed]
    assert [len(trait.effects) for trait in traits] == [2, 2]
