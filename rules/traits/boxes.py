"""The boxes that a player can tick before a roll or a trait's use, to say what holds in the fiction."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rules.catalogue.entries import EVERYONE
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Changes
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.in_force import falls_on, lock_on
from rules.traits.index import Holder, holder_of
from rules.traits.rolling import in_force_for_roll
from rules.traits.uses import uses_left

_BETWEEN_BOXES = re.compile(r"[;+]|,\s*(?=~)")


class TraitBox(NamedTuple):
    """A trait's condition, choice or use, which a player can tick before rolling or using it."""

    key: str
    held: HeldTrait
    label: str  # empty: the trait itself
    changes: list[Changes]
    uses: bool = False  # ticking it uses the trait
    choice: bool = False

    @property
    def name(self) -> str:
        return f"{self.held.name}: {self.label}" if self.label else self.held.name


def roll_boxes(game: Game, sheet: Sheet) -> list[TraitBox]:
    """Return the boxes that an executioner can tick for their next roll: conditions, then traits to use."""
    if game.running is None:
        return []
    boxes: dict[str, TraitBox] = {}
    for active in in_force_for_roll(game, sheet):
        clause = active.clause
        if active.boxes and active.holder.sheet and falls_on(game, active, sheet):
            box = boxes.setdefault(clause.ask, TraitBox(clause.ask, clause.held, clause.effect.ask, []))
            box.changes.append(clause.changes)
    for box in _to_use_with_a_roll(game, holder_of(game, sheet)):
        boxes.setdefault(box.key, box)
    return list(boxes.values())


def use_boxes(held: HeldTrait, how: str = "use") -> list[TraitBox]:
    """Return the boxes that can be ticked when using a trait, including the one that skips its roll.

    A condition that holds for some allies and not others is left to the card, which asks it of each.
    """
    now = [
        each
        for each in held.at(how)
        if not each.asks_later or each.lasts in (None, "next roll") or each.choice
        if not (each.effect.on == "allies" and each.ask and not each.choice)
    ]
    boxes = _boxes_of(held, now)
    if held.trait.roll and held.trait.skip_roll:
        boxes.append(TraitBox(held.box(held.trait.skip_roll), held, held.trait.skip_roll, [], uses=True))
    if held.trait.free_if:
        boxes.append(TraitBox(held.box(held.trait.free_if), held, held.trait.free_if, [], uses=True))
    return boxes


def read_ticks(typed: str, boxes: list[TraitBox]) -> list[TraitBox]:
    """Find the boxes that someone has named by their keys or their labels, with `+` between them."""
    by_key = {box.key: box for box in reversed(boxes)}
    named = [(box.label or box.name, box) for box in by_key.values()]
    named += [(box.name, box) for box in by_key.values() if box.label]
    whole = any(fold(name) == fold(typed) for name, _ in named)
    parts = [typed] if whole else filter(None, map(str.strip, _BETWEEN_BOXES.split(typed)))
    found = (by_key.get(part) or pick(part, named, "box to tick") for part in parts)
    ticked = list({box.key: box for box in found}.values())
    for box in ticked:
        if box.choice and any(
            other.choice and other.held is box.held and other is not box for other in ticked
        ):
            raise Refusal("Two of {trait}'s boxes are alternatives. Tick only one.", trait=box.held.name)
    return ticked


def _to_use_with_a_roll(game: Game, holder: Holder) -> Iterator[TraitBox]:
    """Yield a box for each trait that the holder could use with their next roll, and that use's own boxes."""
    for held in holder.traits:
        trait, own = held.trait, [each for each in held.effects if each.changes_own_roll]
        # Blast is a Mental roll that is paid for, which the form has already.
        plain_blast = trait.entry is not None and trait.entry.group == EVERYONE and not held.effects
        if not (own or trait.roll) or plain_blast or uses_left(game, held) == 0:
            continue
        if holder.sheet and lock_on(game, holder.sheet, held):
            continue
        certain = [each.changes for each in own if not (each.ask or each.choice)]
        if certain or trait.roll:
            yield TraitBox(held.key, held, "", certain, uses=True)
        yield from _boxes_of(held, own)


def _boxes_of(held: HeldTrait, effects: Iterable[Clause]) -> list[TraitBox]:
    """Return one box for each distinct choice or condition in these effects."""
    boxes: dict[str, TraitBox] = {}
    for each in effects:
        for key, label in ((each.choice, each.effect.choice), (each.ask, each.effect.ask)):
            if key:
                box = boxes.setdefault(
                    key, TraitBox(key, held, label, [], uses=True, choice=key == each.choice)
                )
                box.changes.extend([each.changes] if each.changes else [])
    return list(boxes.values())
