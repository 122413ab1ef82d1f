"""Traits in a few words, for cards, menus and suggestions."""

from collections.abc import Iterable
from functools import lru_cache

from cogs.cards.roll_phrases import Fill
from cogs.text.vocabulary import trait_phrase
from cogs.text.voice import Markup, count
from rules.catalogue import describe_changes
from rules.documents.effect import Lasts
from rules.documents.trait import Cost
from rules.events.traits import Changes, UsesLeft
from rules.state.table import Game
from rules.traits.boxes import TraitBox
from rules.traits.clauses import HeldTrait
from rules.traits.holders import shown_uses


def changes_words(fill: Fill, changes: Iterable[Changes], until: Lasts | None = None) -> Markup:
    return Markup(", ".join({_described(fill, until, *each.items()): None for each in changes}))


def uses_words(uses: UsesLeft) -> str:
    return f"{uses.left}/{uses.of} left {'until a rest' if uses.per == 'rest' else f'this {uses.per}'}"


def trait_terms(game: Game, held: HeldTrait) -> str:
    """Such as `1 burst · Mental · 1/2 left this hunt`. It is all our own text."""
    uses, roll = shown_uses(game, held), held.trait.roll or ""
    left = uses_words(uses) if uses else ""
    if uses and held.trait.consumed:
        left = count(uses.left, "use") if uses.left else "used up"
    return " · ".join(filter(None, (_price(held.trait.cost), roll.title(), left)))


def trait_label(fill: Fill, game: Game, held: HeldTrait) -> str:
    return fill(" · ".join(filter(None, ("{name}", trait_terms(game, held)))), name=held.name)


def box_name(fill: Fill, name: str, label: str) -> str:
    """A box's name, with its label in the table's vocabulary."""
    before, _, after = name.rpartition(label) if label else (name, "", "")
    return fill("{before}{label}{after}", before=before, label=trait_phrase(label), after=after)


def box_words(fill: Fill, game: Game, box: TraitBox) -> str:
    use = [fill(" · ".join(filter(None, ("Uses it", trait_terms(game, box.held)))))] if box.uses else []
    return " · ".join(filter(None, (changes_words(fill, box.changes), *use)))


@lru_cache(maxsize=1024)
def _described(fill: Fill, until: Lasts | None, *changes: tuple[str, bool | int | str]) -> str:
    template, names = describe_changes(dict(changes), until)
    return fill(template, **names)


@lru_cache(maxsize=256)
def cost_words(*keys: tuple[str, int | str]) -> str:
    """Of a `Cost` with these keys. It is all our own text."""
    price = _price(Cost.model_validate(dict(keys)))
    return price and f"Costs {price}"


def _price(cost: Cost) -> str:
    bursts = f"{cost.bursts} to {cost.up_to}" if cost.up_to else cost.bursts
    parts = [f"{bursts} burst{'s' * (bursts != 1)}"] if bursts else []
    parts += [
        f"{amount} {name}" for name in ("strain", "stress", "kit", "scrip") if (amount := getattr(cost, name))
    ]
    return ", ".join(parts)
