"""A trait as a form's boxes."""

import pytest

from rules.catalogue import KINDS, entries, resolve
from rules.documents.trait import Cost, Trait
from rules.files.trait_lines import TypedTrait, read_trait, write_effects, write_terms


def typed(terms=None, effects=None):
    return read_trait(TypedTrait(name="Knack", text=None, terms=terms, effects=effects))


def what_it_does(trait):
    terms = ("cost", "only_on_success", "uses", "per", "consumed", "roll", "skip_roll")
    return (*(getattr(trait, term) for term in terms), [effect.model_dump() for effect in trait.effects])


@pytest.mark.parametrize("kind", KINDS)
def test_every_catalogue_entry_reads_back_from_its_boxes(kind):
    for entry in entries(kind):
        shown = resolve(Trait(name=entry.name), kind)
        read = typed(write_terms(shown), write_effects(shown.effects))
        assert what_it_does(resolve(read, kind)) == what_it_does(shown), entry.name


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("+1 dice, skill Force/covert", {"dice": 1, "skill": ["force", "covert"]}),
        ("Dice: 1, ask = It is dark", {"dice": 1, "ask": "It is dark"}),
        ('dice 1, ask "Cold, wet and ""lost"""', {"dice": 1, "ask": 'Cold, wet and "lost"'}),
        ("dice 1, ask “Cold, wet”", {"dice": 1, "ask": "Cold, wet"}),
        ("hard no, at least injuries 2", {"hard": False, "at_least": {"injuries": 2}}),
        ("stress taken -1", {"stress_taken": -1}),
        ("tag Length of rope, tag length 2", {"tag": "Length of rope", "tag_length": 2}),
        ("remind, when risk 1", {"remind": True, "when": "risk 1"}),
    ],
)
def test_an_effect_is_read_as_people_type_it(line, keys):
    [effect] = typed(effects=line).effects
    assert effect.model_dump() == Trait(name="Knack", effects=[keys]).effects[0].model_dump()
    assert typed(effects=write_effects([effect])).effects[0].model_dump() == effect.model_dump()


def test_empty_boxes_inherit_and_free_and_none_switch_off():
    assert typed("", " ") == Trait(name="Knack")
    off = typed("free", "None")
    assert (off.cost, off.uses, off.roll, off.effects) == (Cost(), 0, "none", [])
    assert typed("per scene").uses == 1
