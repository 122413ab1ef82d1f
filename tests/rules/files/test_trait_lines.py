"""A trait as a form's boxes."""

import re

import pytest

from rules.catalogue import KINDS, entries, resolve
from rules.catalogue.describing import describe_changes
from rules.dice import SKILLS
from rules.documents.trait import Cost, Trait
from rules.files.trait_formats import TypedTrait, read_trait, write_effects, write_terms
from rules.refusal import Refusal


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


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("1 burst, once a scene", "bursts 1, uses 1, per scene"),
        ("1 burst · once a scene", "bursts 1, uses 1, per scene"),
        ("1 burst · Mental · 1/2 left this hunt", "bursts 1, roll mental, uses 2, per hunt"),
        ("2 uses a hunt", "uses 2, per hunt"),
        ("3 times per mission", "uses 3, per hunt"),
        ("1 burst or 1d3 strain", "bursts 1"),
        ("Costs all your bursts (1 at least, and never strain).", "bursts 1, all bursts"),
        ("passive", "free"),
        ("1/scene", "uses 1, per scene"),
        ("Costs a psyche burst and 1d3 sin", "bursts 1, strain 1d3"),
        ("Costs 1 to 3 bursts, paid only on a success.", "bursts 1, up to 3, only on success"),
        (
            "Costs 2 stress (nonlethal). Works twice between rests. Rolls Force.",
            "stress 2, harm nonlethal, uses 2, per rest, roll force",
        ),
        ("free, once per session", "uses 1, per session"),
        ("1 kit point, single use", "kit 1, consumed"),
        ("1 stress, 2 uses, per hunt, roll force", "stress 1, uses 2, per hunt, roll force"),
    ],
)
def test_terms_are_read_as_cards_and_players_say_them(words, keys):
    assert typed(words) == typed(keys)


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("+1D", {"dice": 1}),
        ("• −2d", {"dice": -2}),
        ("heal 1d3 stress", {"stress": "-1d3"}),
        ("heal 1d3", {"heal": "1d3"}),
        ("An ally heals 1d3+1 stress", {"stress": "-1d3-1", "on": "ally"}),
        (
            "+1 die on Force rolls if the target is alone",
            {"dice": 1, "skill": "force", "ask": "The target is alone"},
        ),
        ("If it is dark, gain an extra die", {"dice": 1, "ask": "It is dark"}),
        ("+1D when the target is in a fight", {"dice": 1, "ask": "The target is in a fight"}),
        ("+1D against ghosts for the scene", {"dice": 1, "ask": "Against ghosts", "lasts": "scene"}),
        ("+1D and +1 slash on the next roll", {"dice": 1, "slashes": 1, "lasts": "next roll"}),
        ("+1D on Force, Covert or Mental", {"dice": 1, "skill": ["force", "covert", "mental"]}),
        ("Always, in a fight: +1D.", {"dice": 1, "when": "always", "only": "conflict"}),
        ("On use, if “Cold, wet” is ticked: +2D.", {"dice": 2, "ask": "Cold, wet"}),
        ("regain 1 burst when pressure rises", {"bursts": 1, "when": "pressure"}),
        (
            "when an ally is injured, take 1 nonlethal stress",
            {"stress": 1, "harm": "nonlethal", "when": "injury", "by": "ally"},
        ),
        ("+1 slash for each 6", {"slashes": 1, "each": "six"}),
        ("Reroll a failed roll", {"reroll": True, "only": "failure"}),
        ("Give an ally +1D on their next roll", {"dice": 1, "on": "ally", "lasts": "next roll"}),
        ("Take 2 stress to gain +1D", {"dice": 1, "stress": 2}),
        ("+1 Force", {"rating": 1, "skill": "force"}),
        ("+1D on all rolls except Force", {"dice": 1, "skill": [*SKILLS[1:], "mental"]}),
        ("+1D unless it is dark", {"dice": 1, "ask": "It is not true that it is dark"}),
        (
            "On your injury: roll a d6: on 5 or 6, erase 1 injury.",
            {"when": "injury", "die": [5, 6], "injuries": -1},
        ),
        ("Roll a d6 for everyone: on 2 to 4, take 1 stress.", {"on": "all", "die": [2, 3, 4], "stress": 1}),
        ("+1D on the next roll, whoever makes it.", {"dice": 1, "lasts": "next roll", "on": "all"}),
        ("Take 1 stress (an injury from it kills).", {"stress": 1, "harm": "fatal"}),
        ("At a rest: “Light the lamp”.", {"when": "rest", "remind": "Light the lamp"}),
        ("When your Debt hook fills: lose 1 scrip.", {"when": "hook full", "full_hook": "Debt", "scrip": -1}),
        (
            "On the chosen one's injury: its use is offered.",
            {"when": "injury", "by": "picked", "offer": True},
        ),
        ("With stress at 2 to 3: +1D.", {"dice": 1, "at_least": {"stress": 2}, "below": {"stress": 4}}),
        ("+1 max stress", {"max_stress": 1}),
        ("take 1 less stress until a rest, for everyone", {"stress_taken": -1, "lasts": "rest", "on": "all"}),
        ("the roll is not hard, with injuries at 2 or more", {"hard": False, "at_least": {"injuries": 2}}),
        ("+1D, on ally, lasts scene", {"dice": 1, "on": "ally", "lasts": "scene"}),
        ("dice 1, ask +1D if you dare", {"dice": 1, "ask": "+1D if you dare"}),
        ("xp 1, when session end / hunt end", {"xp": 1, "when": ["session end", "hunt end"]}),
    ],
)
def test_effects_are_read_as_cards_and_players_say_them(words, keys):
    [effect] = typed(effects=words).effects
    assert effect.model_dump() == Trait(name="Knack", effects=[keys]).effects[0].model_dump()


def test_every_change_in_the_catalogue_reads_back_from_the_words_of_its_card():
    traits = (resolve(Trait(name=entry.name), kind) for kind in KINDS for entry in entries(kind))
    changes = {change for trait in traits for effect in trait.effects for change in effect.changes.items()}
    for key, value in [each for each in changes if each[0] != "keep"]:  # a card does not list a whole table
        words = str(describe_changes({key: value}))
        [effect] = typed(effects=words).effects
        assert str(describe_changes(effect.changes)) == words


@pytest.mark.parametrize(
    ("terms", "effects", "told"),
    [
        ("whenever I like", None, "does not understand “whenever I like”"),
        ("+1D", None, "belongs in the box “What it does to the numbers”"),
        (None, "+1D, once a scene", "belongs in the box “Cost, uses and roll”"),
        (None, "set the room on fire", "start with “remind”"),
        (None, "+1D on ghosts", "on ghosts”. Write it like"),
        (None, "Deal 2 stress", "does not understand “Deal 2 stress”"),
        (None, "max strss 1", "max stress"),
        (None, "+1D\ndise 1", "Effect 2: The bot does not know the word “dise”. Did you mean “dice”?"),
        (None, "+9D", "Effect 1, dice: This takes a whole number from -3 to 3"),
        (None, "dice", "This takes a whole number from -3 to 3."),
        (None, "dice 1, when injry", "Did you mean “injury”?"),
        (None, "on Force rolls", "This changes nothing."),
        (None, "always, heal 1 stress", "happens once"),
        (None, "+1D after a success", "“lasts next roll”"),
        (None, "heal 1d20 stress", "d3 or d6"),
        (None, "hard maybe", "yes or no"),
        (None, "dice 1, at least", "a number for one of"),
        (None, "dice 1, tag length 3", "“tag length”"),
        ("99 uses, nonlethal", "ask", "mistakes"),
    ],
)
def test_a_refusal_names_the_cause_with_no_file_jargon(terms, effects, told):
    with pytest.raises(Refusal) as refused:
        typed(terms, effects)
    assert told in str(refused.value)
    assert not re.search(r'[`=_"\[{]|\bkeys?\b|[Tt]rue|section|TOML', str(refused.value))
