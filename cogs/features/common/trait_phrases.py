"""Traits in words: in brief for a menu, in full for a card, and as the moves that a foe can make."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from cogs.cards import Card
from cogs.controls.buttons import Option
from cogs.features.common.phrases import EFFECTS
from cogs.features.common.roll_phrases import Fill
from cogs.text.vocabulary import trait_phrase
from cogs.text.voice import GIST_MARK, Markup, Voice, count
from rules.catalogue import CatalogueEntry, Resolved, Sentence, describe, describe_changes, group
from rules.catalogue.describing import SITUATIONS, describe_scale, own_text, skill_words, summary
from rules.data import ComplicationEffect
from rules.documents.effect import CHANGES, HARM_WORDS, Lasts, UseKind
from rules.documents.plan import PreparedReaction
from rules.documents.trait import Cost, Kind
from rules.events.traits import SCOPE_WORDS, Box, UsesLeft
from rules.intents import Intent
from rules.names import excerpt
from rules.refusal import Term
from rules.state.table import Game
from rules.state.traits import Changes, ShownEffect
from rules.traits.boxes import TraitBox
from rules.traits.clauses import HeldTrait
from rules.traits.uses import shown_uses
from rules.triggers.foes import FoeMove

_MEMBERS: dict[Kind, Kind] = {"agenda": "ability", "defiance": "power", "mark": "mark"}

BRIEF_NOTES = 400
MOST_LISTED_GISTS = 10


def changes_words(fill: Fill, changes: Iterable[Changes], until: Lasts | None = None) -> Markup:
    """Put what a trait's effects change into words, each once."""
    return Markup(", ".join({_described(fill, until, *_hashable(each)): None for each in changes}))


def uses_words(uses: UsesLeft) -> str:
    """Put a trait's remaining uses into words, such as `1/2 left this hunt`."""
    return f"{uses.left}/{uses.of} left {'until a rest' if uses.per == 'rest' else f'this {uses.per}'}"


def trait_terms(game: Game, held: HeldTrait) -> str:
    """Return a trait's price and uses, such as `1 burst · Mental · 1/2 left this hunt`. It is all our own text."""
    uses, roll = shown_uses(game, held), held.trait.roll or ""
    left = uses_words(uses) if uses else ""
    if uses and held.trait.consumed:
        left = count(uses.left, "use") if uses.left else "used up"
    return " · ".join(filter(None, (_price(held.trait.cost), roll.title(), left)))


def trait_label(fill: Fill, game: Game, held: HeldTrait) -> str:
    """Return a held trait's name with its price and uses, for a menu."""
    return fill(" · ".join(filter(None, ("{name}", trait_terms(game, held)))), name=held.name)


def box_name(fill: Fill, name: str, label: str) -> str:
    """Return a box's name, with its label in the table's vocabulary."""
    before, _, after = name.rpartition(label) if label else (name, "", "")
    return fill("{before}{label}{after}", before=before, label=trait_phrase(label), after=after)


def box_words(fill: Fill, game: Game, box: TraitBox) -> str:
    """Say what ticking a box would change and, if that uses its trait, what it costs."""
    use = [fill(" · ".join(filter(None, ("Uses it", trait_terms(game, box.held)))))] if box.uses else []
    return " · ".join(filter(None, (changes_words(fill, box.changes), *use)))


def box_option_words(voice: Voice, box: Box, *, mine: int | None = None) -> tuple[str, str]:
    """Return a box's label and what it does, for a button or a menu. The player `mine` need not be named."""
    label = voice.label
    asked, pick = label("{words}", words=trait_phrase(box.label)), box.pick.name if box.pick else ""
    outcome: str = changes_words(label, box.changes)
    if box.by_die:
        outcome = "by a d6: " + " or ".join(
            dict.fromkeys(changes_words(label, [each]) for each in box.changes)
        )
    is_anothers = mine is not None and box.holder is not None and box.holder.id != mine
    trait = label("{name} ({who})", name=box.trait, who=box.holder) if is_anothers else box.trait
    does = [trait * bool(asked), outcome]
    if box.scope:
        words = f"{scope_words(box)}: {asked or box.trait}"
    elif box.cost is not None and box.holder:
        words = label(
            "Use {name}" if box.holder.id == mine else "{who}: {name}", who=box.holder, name=box.trait
        )
        words = " · ".join(filter(None, (f"{words} for {pick}" if pick else words, asked)))
        does[0] = label(cost_words(*box.cost.items()))
    else:
        words = " · ".join(filter(None, (asked or box.trait, pick)))
    return words, " · ".join(filter(None, does))


def scope_words(box: Box) -> str:
    """Say for how long, and for whom, an answer to a box holds."""
    return SCOPE_WORDS[box.scope].capitalize() + (f", {box.pick.name}" if box.pick else "")


def effect_words(fill: Fill, effect: ShownEffect, whom: object, *, timed: bool) -> Markup:
    """Put what a foe's effect will do into words. `whom` is for one that is not on everyone, and may be empty."""
    personal = any(CHANGES[key].personal for key in effect.changes if key in CHANGES)
    until = effect.until if timed or effect.until != "complication" else None
    words = changes_words(fill, [effect.changes], until).replace("the roll is", "rolls are", until is None)
    parts = [words + (f" ({HARM_WORDS[effect.harm]})" if effect.harm else "")]
    parts += [skill_words(effect.skill)] * bool(effect.skill)
    parts += [fill(SITUATIONS[each]) for each in effect.only]
    parts += ["if a d6 shows " + " or ".join(map(str, effect.die))] * bool(effect.die)
    if personal and (whom or (timed and effect.everyone)):
        parts.append(fill("for everyone" if effect.everyone else "for {whom}", whom=whom))
    return Markup(", ".join(parts + ["if the Admin says so"] * effect.unsure))


def complication_words(
    fill: Fill, effect: ComplicationEffect, does: Sequence[ShownEffect], only: object, victims: object
) -> Markup:
    """Put all that a complication does into words: its usual effect, and those of the trait that it comes from."""
    mixed = not only and any(each.everyone for each in does)
    whom = (victims or Term("one executioner")) if mixed else ""
    parts = [fill("{effect}", effect=EFFECTS[effect])] * (effect != "terrain" or not does)
    parts += [effect_words(fill, each, "" if each.everyone else whom, timed=False) for each in does]
    return Markup("; ".join(parts) + (fill(", for {only}", only=only) if only else ""))


def _hashable(changes: Changes) -> list[tuple[str, object]]:
    """Return an effect's changes as pairs that can be a cache key."""
    return [(key, tuple(value) if isinstance(value, list) else value) for key, value in changes.items()]


@lru_cache(maxsize=1024)
def _described(fill: Fill, until: Lasts | None, *changes: tuple[str, object]) -> str:
    """Put an effect's changes, and how long they last, into words."""
    template, names = describe_changes(dict(changes), until)
    return fill(template, **names)


@lru_cache(maxsize=256)
def cost_words(*keys: tuple[str, int | str]) -> str:
    """Put a `Cost` with these keys into words. It is all our own text."""
    price = _price(Cost.model_validate(dict(keys)))
    return price and f"Costs {price}"


def _price(cost: Cost) -> str:
    """Put a trait's cost into words, such as "1 burst, 2 strain"."""
    bursts = "all" if cost.all_bursts else f"{cost.bursts} to {cost.up_to}" if cost.up_to else cost.bursts
    parts = [f"{bursts} burst{'s' * (bursts != 1)}"] if bursts else []
    parts += [
        f"{amount} {name}" for name in ("strain", "stress", "kit", "scrip") if (amount := getattr(cost, name))
    ]
    return ", ".join(parts)


def trait_lines(
    card: Card, trait: Resolved, cat: int | None, members: Sequence[CatalogueEntry], *, with_notes: bool
) -> None:
    """Write a trait in full on a card: its words, its scale at this CAT and what the bot does with it."""
    description = describe(trait)
    card.head("{name}", name=trait.name)
    facts = _said(card.voice.say, description.facts)
    if not (facts and trait.kind in facts[0]):
        facts.insert(0, card.voice.own(f"{trait.kind.title()}."))
    card.lines.append(" ".join(facts))
    card.quote(trait_phrase(trait.gist))
    card.quote(own_text(trait, cat))
    with card.field("At CAT {cat}" if cat is not None and trait.scale.grows else "Scale", cat=cat):
        card.line("{scale}", scale=describe_scale(trait.scale, cat))
    if members:
        with card.field("It has"):
            for entry in members:
                card.line(
                    "• {name}"
                    + " (comes free)" * (entry.granted and not entry.level)
                    + " (a quirk)" * bool(entry.quirk)
                    + ": {gist}",
                    name=entry.name,
                    gist=Term(entry.trait.gist),
                )
    if trait.kind == "recreation":
        card.line("The group can choose it under **Between hunts…**, on a hunt's debrief.")
    elif trait.effects or not members:
        for title, sentences in (
            ("What the bot does", description.does),
            ("Left to the table", description.leaves),
        ):
            with card.field(title):
                sentence_lines(card, sentences)
    if with_notes:
        with card.field("The Admin's notes"):
            card.quote(trait.notes)


def sentence_lines(card: Card, sentences: Iterable[Sentence]) -> None:
    """Add the sentences that describe a trait to a card, as bullets."""
    card.lines += [f"• {line}" for line in _said(card.voice.say, sentences)]


def members_of(trait: Resolved) -> tuple[CatalogueEntry, ...]:
    """Return the catalogue's abilities of an agenda or a mark, or the powers of a defiance."""
    if trait.entry and trait.kind == "virtue":
        return (*group("bond", trait.entry.name), *group("power", trait.entry.name))
    return group(_MEMBERS[trait.kind], trait.entry.name) if trait.entry and trait.kind in _MEMBERS else ()


def trait_option(card: Card, trait: Resolved, intent: Intent, label: str = "{name}") -> Option:
    """Return a menu's option for a trait that its reader may not know, with what the trait is for."""
    return card.option(label, intent, "{gist}", name=trait.name, gist=trait_gist(card.voice, trait))


def trait_gist(voice: Voice, trait: Resolved, cat: int | None = None) -> str:
    """Return what a trait is for in one line with no markup, or what the bot does with one that has no words."""
    words = voice.label("{words}", words=trait_phrase(summary(trait, cat)))
    return words or " ".join(_said(voice.label, describe(trait).does))


def with_gist(voice: Voice, label: str, trait: Resolved) -> str:
    """Return a suggestion's label, followed by what its trait is for. Discord cuts it where it stops fitting."""
    words = summary(trait, None)
    return (
        voice.label(f"{{label}}{GIST_MARK}{{words}}", label=label, words=trait_phrase(words))
        if words
        else label
    )


def gist_lines(card: Card, traits: Sequence[Resolved], cat: int, title: str) -> None:
    """List a few traits with their scale and whole gists, which a menu has no room for. Many are left to the menu."""
    with card.field(title):
        for trait in traits if len(traits) <= MOST_LISTED_GISTS else ():
            words, scale = summary(trait, cat), describe_scale(trait.scale, cat)
            template = "• **{name}**" + ": {words}" * bool(words) + " *{scale}*" * bool(scale)
            card.line(template, name=trait.name, words=trait_phrase(words), scale=scale)


def _said(fill: Fill, sentences: Iterable[Sentence]) -> list[str]:
    """Fill in the sentences that describe a trait, and return their text."""
    return [
        fill(template, **{key: trait_phrase(each) for key, each in words.items()})
        for template, words in sentences
    ]


def move_gist(voice: Voice, move: FoeMove, how: UseKind) -> str:
    """Say what the bot does when a foe's move is used in this way, in one line with no markup."""
    if isinstance(move.source, PreparedReaction):
        return ""
    held = move.source[1]
    effects = [each.effect for each in held.at(how) if each.effect.remind is not True]
    if not effects:
        return ""
    said = describe(replace(held.trait, effects=effects, uses=0))
    sentences = [*(said.does if any(not each.remind for each in effects) else ()), *said.leaves[:-1]]
    return " ".join(voice.label(each.template, **each.arguments) for each in sentences)


def move_lines(card: Card, game: Game, offered: Iterable[tuple[FoeMove, UseKind]]) -> None:
    """Add each of a foe's moves with its notes and what it does, once however many ways it can be used in."""
    ways: dict[str, tuple[FoeMove, list[str]]] = {}
    for move, how in offered:
        ways.setdefault(move.key, (move, []))[1].append(move_gist(card.voice, move, how))
    for move, gists in ways.values():
        uses = None if isinstance(move.source, PreparedReaction) else shown_uses(game, move.source[1])
        card.line("**{name}**" + (f" · {uses_words(uses)}" if uses else ""), name=move.name)
        card.quote(excerpt(move.notes, BRIEF_NOTES) or trait_phrase(move.gist))
        for gist in dict.fromkeys(filter(None, gists)):
            card.quote(gist)
