"""What a trait is: in full, and under an option of a menu."""

from collections.abc import Iterable

from cogs.cards.card import Card
from cogs.cards.roll_phrases import Fill
from cogs.controls.buttons import Option
from cogs.text.vocabulary import trait_phrase
from cogs.text.voice import Voice
from rules.actions.base import Intent
from rules.catalogue import CatalogueEntry, Resolved, Sentence, describe, group
from rules.documents.trait import Kind

_MEMBERS: dict[Kind, Kind] = {"agenda": "ability", "defiance": "power", "mark": "mark"}


def trait_lines(card: Card, trait: Resolved, *, with_notes: bool) -> None:
    description = describe(trait)
    card.head("{name}", name=trait.name)
    facts = _said(card.voice.say, description.facts)
    if not (facts and trait.kind in facts[0]):
        facts.insert(0, card.voice.own(f"{trait.kind.title()}."))
    card.lines.append(" ".join(facts))
    card.quote(trait.text)
    if members := members_of(trait):
        with card.field("It has"):
            for entry in members:
                card.line("• {name}" + " (comes free)" * entry.granted, name=entry.name)
    if trait.effects or not members:
        for title, sentences in (
            ("What the bot does", description.does),
            ("Left to the table", description.leaves),
        ):
            with card.field(title):
                card.lines += [f"• {line}" for line in _said(card.voice.say, sentences)]
    if with_notes:
        with card.field("The Admin's notes"):
            card.quote(trait.notes)


def members_of(trait: Resolved) -> tuple[CatalogueEntry, ...]:
    """An agenda's or a mark's abilities, or a defiance's powers."""
    return group(_MEMBERS[trait.kind], trait.entry.name) if trait.entry and trait.kind in _MEMBERS else ()


def trait_option(card: Card, trait: Resolved, intent: Intent, label: str = "{name}") -> Option:
    """For choosing among traits that one may not know."""
    if trait.entry and trait.kind == "agenda":
        gist = " · ".join(filter(None, (trait.entry.item, f"Bold: {trait.entry.bold_item}")))
    elif members := members_of(trait):
        gist = ", ".join(entry.name for entry in members if not entry.granted)
    else:
        gist = trait_gist(card.voice, trait)
    return card.option(label, intent, "{gist}", name=trait.name, gist=gist)


def trait_gist(voice: Voice, trait: Resolved) -> str:
    """Return a trait in one line with no markup: its own text, or else what the bot does with it."""
    return " ".join(trait.text.split()) or " ".join(_said(voice.label, describe(trait).does))


def _said(fill: Fill, sentences: Iterable[Sentence]) -> list[str]:
    return [
        fill(template, **{key: trait_phrase(each) for key, each in words.items()})
        for template, words in sentences
    ]
