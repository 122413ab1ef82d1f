"""A held trait and its effects, in the form in which the interpreter asks about them."""

import weakref
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.catalogue import CatalogueEntry, Resolved
from rules.documents.amount import Sum, as_sum
from rules.documents.effect import (
    ANOMALY_CHANGES,
    INSTANT_CHANGES,
    MAXIMUMS,
    ROLL_CHANGES,
    USES,
    Effect,
    Lasts,
    Period,
    Thresholds,
)
from rules.documents.trait import Cost
from rules.names import fold, handle

# What a standing effect is gathered for.
OccasionKind = Literal["roll", "hit", "rest", "number"]
Undone = Literal["", "roll", "rest", "harm"]

OCCASIONS: dict[OccasionKind, tuple[str, ...]] = {
    "roll": (*ROLL_CHANGES, "slashes_taken"),
    "hit": ("stress_taken", "stress_dealt", "drop_excess", "divert"),
    "rest": ("rest_dice", "rest_bonus"),
    "number": (*MAXIMUMS, "light_injuries", "length"),
}
_NOT_AMOUNTS = ("max_dice", "max_slashes")
_IMPERSONAL = frozenset((*ANOMALY_CHANGES, "tag", "opponent", "heal"))
_HELPFUL = ("dice", "rating", "slashes")
_FREE = Cost()
IN_COMPANY = frozenset(("teamwork", "together"))
_ON_FOES = frozenset(("slashes_taken", "stress_dealt", "length"))
_REMINDED_AT: dict[OccasionKind, str] = {"roll": "roll", "hit": "hit", "rest": "rest", "number": "hunt start"}


class Clause(Struct, kw_only=True, eq=False, gc=False):
    """One effect of a held trait, with all that the interpreter asks of it worked out beforehand.

    Its lists, sets and dicts are shared with every holder of the same trait, so never change them.
    """

    effect: Effect
    changes: dict[str, Any]
    instant: list[str]
    standing: list[str]
    on_a_roll: list[str]
    sums: dict[str, Sum]
    occasions: list[OccasionKind]
    personal: bool
    beyond_holder: bool  # it can matter to another executioner's roll, hit, rest or numbers
    only: frozenset[str]
    moments: frozenset[str]
    undoes: Undone  # what it takes back
    lasts: Lasts | None
    always: bool
    bounds: list[tuple[str, int, int]]  # a number's name, `at_least` and `below`
    asks_later: bool  # its `ask` and `die` belong to each roll, hit or rest, and not to its being set off
    again: Period | None
    changes_one_roll: bool = False  # the one that its trait is used with, or an ally's
    changes_own_roll: bool = False
    helps_a_roll: bool = (
        False  # not by lifting its risk, which nobody buys off once the risk die has been seen
    )
    # The rest is one holder's.
    ref: str = ""
    ask: str = ""
    choice: str = ""
    wears_out: bool = False  # its trait works by itself a limited number of times
    owner: "weakref.ref[HeldTrait] | None" = None  # weak, or a table would outlive its place in the cache

    @classmethod
    def of(cls, effect: Effect) -> "Clause":
        written = effect.changes
        changes = {} if effect.remind else written
        always = "always" in effect.when
        clause = cls(
            effect=effect,
            changes=changes,
            instant=[key for key in changes if key in INSTANT_CHANGES],
            standing=[key for key in changes if key not in INSTANT_CHANGES],
            on_a_roll=[key for key in changes if key in ROLL_CHANGES],
            sums={key: as_sum(value) for key, value in changes.items() if _is_amount(key, value)},
            occasions=[name for name, keys in OCCASIONS.items() if not written.keys().isdisjoint(keys)],
            personal=not changes.keys() <= _IMPERSONAL,
            beyond_holder=effect.on in ("ally", "all", "roller")
            or not (IN_COMPANY.isdisjoint(effect.only) and _ON_FOES.isdisjoint(written)),
            only=frozenset(effect.only),
            moments=frozenset(effect.when),
            undoes=_undoes(changes),
            lasts=effect.lasts,
            always=always,
            bounds=_bounds(effect),
            asks_later=always or (bool(changes) and changes.keys() <= {*ROLL_CHANGES}),
            again=effect.again,
        )
        if always and effect.remind:
            occasion: OccasionKind = "roll" if effect.skill else next(iter(clause.occasions), "number")
            clause._set_off_at(_REMINDED_AT[occasion])
        elif always and effect.on == "ally" and not effect.ask and clause.occasions != ["rest"]:
            clause._set_off_at("hunt start")  # which is when that ally is picked
            clause.lasts = "hunt"
        if "use" in clause.moments and clause.standing and not clause.lasts:
            adds = any(clause.sums[key].sign > 0 for key in _HELPFUL if key in clause.sums)
            clause.changes_one_roll, clause.changes_own_roll = True, effect.on != "ally"
            clause.helps_a_roll = adds or changes.get("hard") is False
        return clause

    def _set_off_at(self, moment: str) -> None:
        self.moments, self.always, self.asks_later = frozenset((moment,)), False, False

    def held_by(self, held: "HeldTrait", position: int) -> "Clause":
        ask, choice = self.effect.ask, self.effect.choice
        return replace(
            self,
            ref=f"{held.ref}/{position}",
            ask=held.box(ask) if ask else "",
            choice=held.box(choice) if choice else "",
            wears_out=held.counts_by_itself,
            owner=weakref.ref(held),
        )

    @property
    def held(self) -> "HeldTrait":
        held = self.owner() if self.owner else None
        assert held is not None
        return held

    @property
    def softens_a_hit(self) -> bool:
        return self._only_changes("stress_taken", -1) and self.lasts == "next harm"

    @property
    def is_weakness(self) -> bool:
        """Of a foe: once the Admin says so, it takes more slashes for a time."""
        return self._only_changes("slashes_taken", 1) and not (self.ask or self.choice or self.effect.die)

    def _only_changes(self, key: str, sign: int) -> bool:
        return self.standing == [key] and "use" in self.moments and self.sums[key].sign == sign

    @property
    def offered_at(self) -> Collection[str]:
        """The moments whose cards offer its trait. "late": just after a roll that it could have been used with."""
        if self.effect.offer:
            return self.moments
        return ("late",) if self.helps_a_roll else ("hit",) if self.softens_a_hit else ()


def _is_amount(key: str, value: object) -> bool:
    names = ("clear", "reroll", "hook", "affliction", "bold_item", "tag", "opponent")
    return not isinstance(value, bool) and key not in (*names, *_NOT_AMOUNTS)


def _undoes(changes: dict[str, Any]) -> Undone:
    if "reroll" in changes:
        return "rest" if changes["reroll"] == "rest dice" else "roll"
    return "harm" if "avert" in changes else ""


def _bounds(effect: Effect) -> list[tuple[str, int, int]]:
    """A roll's 6s aside, which only its dice can tell."""
    if not (effect.at_least or effect.below):
        return []
    at_least, below = effect.at_least or Thresholds(), effect.below or Thresholds()
    bounds = ((name, getattr(at_least, name), getattr(below, name)) for name in Thresholds.model_fields)
    return [each for each in bounds if each[0] != "sixes" and any(each[1:])]


def _clauses(trait: Resolved) -> list[Clause]:
    if trait.entry and trait.effects is trait.entry.trait.effects:
        return _catalogue_clauses(trait.entry)
    return list(map(Clause.of, trait.effects))


@cache
def _catalogue_clauses(entry: CatalogueEntry) -> list[Clause]:
    return list(map(Clause.of, entry.trait.effects or ()))


class HeldTrait:
    __slots__ = ("__weakref__", "counts_by_itself", "effects", "holder", "key", "name", "trait", "usable")

    def __init__(self, holder: str, trait: Resolved) -> None:
        self.holder, self.trait, self.name = holder, trait, trait.name
        self.key = handle(f"{holder}/{trait.kind}/{trait.id}")  # fit for a button
        self.effects: Sequence[Clause] = _clauses(trait) if trait.effects else ()
        has_use = bool(self.effects) and any(not USES.isdisjoint(each.moments) for each in self.effects)
        self.counts_by_itself = bool(trait.uses) and not has_use
        if self.effects:
            self.effects = [each.held_by(self, position) for position, each in enumerate(self.effects)]
        only_a_name = trait.kind == "defiance" or (
            trait.entry is not None and trait.entry.group == "location"
        )
        self.usable = bool(has_use or trait.roll or not (self.effects or only_a_name) or trait.cost != _FREE)

    @property
    def ref(self) -> str:
        return f"{self.holder}/{self.key}"

    @property
    def uses_key(self) -> str:
        return f"{self.trait.per}/{self.ref}"

    def again_key(self, period: str) -> str:
        return f"{period}/{self.ref}/again"

    def box(self, label: str) -> str:
        """Equal asks in a trait are one box."""
        return handle(f"{self.ref}/{fold(label)}")

    def at(self, moment: str) -> list[Clause]:
        return [each for each in self.effects if moment in each.moments]

    def open_at(self, moment: str, ticked: Collection[str]) -> list[Clause]:
        """Without those that a ticked choice rules out."""
        chosen = {each.choice for each in self.effects if each.choice in ticked}
        return [each for each in self.at(moment) if not (chosen and each.choice) or each.choice in chosen]
