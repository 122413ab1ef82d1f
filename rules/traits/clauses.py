"""Traits in the hands of a holder, with each effect analysed once so that the rules can consult it quickly."""

import weakref
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.catalogue import CatalogueEntry, Resolved
from rules.catalogue.entries import EVERYONE
from rules.documents.effect import (
    CHANGES,
    MAXIMUMS,
    USES,
    Effect,
    Lasts,
    Occasion,
    Period,
    Situation,
    Sum,
    Thresholds,
    as_sum,
)
from rules.documents.trait import Cost
from rules.names import fold, name_hash

Undone = Literal["", "roll", "rest", "harm"]

IN_COMPANY = frozenset(("teamwork", "together"))
OF_THE_TERMS: frozenset[Situation] = frozenset(
    (
        "hard",
        "risky",
        "plain",
        "mundane",
        "no dice",
        "teamwork",
        "setup",
        "together",
        "alone",
        "against anomaly",
    )
)
_FREE = Cost()
_REMINDED_AT: dict[Occasion, str] = {"roll": "roll", "hit": "hit", "rest": "rest"}
_TAKES_BACK_AT = {"roll": ("roll",), "rest": ("rest",), "harm": ("injury", "death")}


class Clause(Struct, kw_only=True, eq=False, gc=False):
    """One effect of a held trait.

    Its lists, sets and dicts are shared with every holder of the same trait, so never change them.
    """

    effect: Effect
    changes: dict[str, Any]
    instant: list[str]
    standing: list[str]
    on_a_roll: list[str]  # those of its changes that fall on whoever rolls
    sums: dict[str, Sum]
    occasions: list[Occasion]
    personal: bool
    beyond_holder: bool  # it can matter to another executioner's roll, hit, rest or numbers
    only: frozenset[str]
    terms: frozenset[str]  # what `only` needs of a roll before its dice are thrown
    sixes: tuple[int, int] | None  # it needs at least the first, and fewer than the second unless that is 0
    needs_dice: bool
    throws_dice: bool  # one of its standing amounts has dice
    moments: frozenset[str]
    undoes: Undone  # what it takes back
    lasts: Lasts | None
    always: bool
    bounds: list[tuple[str, int, int]]  # a number's name, `at_least` and `below`
    asks_later: bool  # its `ask` and `die` belong to each roll, hit or rest, and not to its being set off
    again: Period | None
    changes_one_roll: bool = False  # the one that its trait is used with, or an ally's
    changes_own_roll: bool = False
    softens_a_hit: bool = False  # using its trait only reduces the stress of one hit
    on_everyone: bool = False  # it changes every executioner, and so those who come late too
    # The fields below differ from holder to holder.
    position: int = 0
    ref: str = ""
    ask: str = ""
    choice: str = ""
    boxes_to_fire: Sequence[str] = ()  # that have to be ticked before it is set off
    habit: str = ""  # the key under which its holder can set its `ask` to "always" or "never ask"
    wears_out: bool = False  # its trait works by itself a limited number of times
    owner: "weakref.ref[HeldTrait] | None" = None  # weak, or a table would outlive its place in the cache

    @classmethod
    def of(cls, effect: Effect) -> "Clause":
        """Analyse a written effect into a clause that has no holder yet."""
        written = [CHANGES[key] for key in effect.changes]
        changes, kinds = ({}, []) if effect.remind else (effect.changes, written)
        always = "always" in effect.when
        sums = {kind.key: as_sum(changes[kind.key]) for kind in kinds if kind.is_amount}
        standing = [kind.key for kind in kinds if kind.occasion]
        on_a_roll = [kind.key for kind in kinds if kind.occasion == "roll" and kind.personal]
        sixes = effect.at_least.sixes if effect.at_least else 0, effect.below.sixes if effect.below else 0
        clause = cls(
            effect=effect,
            changes=changes,
            instant=[kind.key for kind in kinds if not kind.occasion],
            standing=standing,
            on_a_roll=on_a_roll,
            sums=sums,
            occasions=list(dict.fromkeys(kind.occasion for kind in written if kind.occasion)),
            personal=any(kind.personal for kind in kinds),
            beyond_holder=effect.on not in ("self", "anyone", "traces")
            or not IN_COMPANY.isdisjoint(effect.only)
            or any(kind.occasion and not kind.personal for kind in written),
            only=frozenset(effect.only),
            terms=OF_THE_TERMS.intersection(effect.only) - {"against anomaly"},
            sixes=sixes if any(sixes) else None,
            needs_dice=effect.needs_the_dice or any(sixes),
            throws_dice=any(sums[key].dice for key in standing if key in sums),
            moments=frozenset(effect.when),
            undoes=_undoes(changes),
            lasts=effect.lasts,
            always=always,
            bounds=_bounds(effect),
            asks_later=always or 0 < len(changes) == len(on_a_roll),
            again=effect.again,
        )
        if always and effect.remind:
            occasion: Occasion = "roll" if effect.skill else next(iter(clause.occasions), "number")
            clause._set_off_at(_REMINDED_AT.get(occasion, "hunt start"))
        elif always and effect.on == "ally" and not effect.ask and clause.occasions != ["rest"]:
            clause._set_off_at("hunt start")  # which is when that ally is picked
            clause.lasts = "hunt"
        if "use" in clause.moments and standing and not clause.lasts:
            clause.changes_one_roll, clause.changes_own_roll = True, effect.on != "ally"
        clause.softens_a_hit = clause._only_changes("stress_taken", -1) and clause.lasts == "next harm"
        clause.on_everyone = effect.on == "all" and clause.personal
        return clause

    def _set_off_at(self, moment: str) -> None:
        """Turn an always-on effect into one that is triggered at this moment."""
        self.moments, self.always, self.asks_later = frozenset((moment,)), False, False

    def held_by(self, held: "HeldTrait", position: int) -> "Clause":
        """Return a copy of this clause for one holder, with its reference and its boxes' keys filled in."""
        effect = self.effect
        ask, choice = effect.ask and held.box(effect.ask), effect.choice and held.box(effect.choice)
        return replace(
            self,
            position=position,
            ref=f"{held.ref}/{position}",
            ask=ask,
            choice=choice,
            boxes_to_fire=tuple(filter(None, (choice, "" if self.asks_later else ask))),
            habit=habit_key(held.name, effect.ask) if ask and self.always and held.player else "",
            wears_out=held.counts_by_itself,
            owner=weakref.ref(held),
        )

    @property
    def held(self) -> "HeldTrait":
        """The held trait that this effect belongs to."""
        held = self.owner() if self.owner else None
        assert held is not None
        return held

    @property
    def is_weakness(self) -> bool:
        """Whether this is a foe's weakness, which makes it take more slashes once the Admin confirms it."""
        return self._only_changes("slashes_taken", 1) and not (self.ask or self.choice or self.effect.die)

    @property
    def only_lowers_maximums(self) -> bool:
        """Whether it is a trait's drawback, and nothing that the trait is used for."""
        return bool(self.changes) and all(key in MAXIMUMS and self.sums[key].sign < 0 for key in self.changes)

    def _only_changes(self, key: str, sign: int) -> bool:
        """Whether this is a used effect whose only standing change moves `key` in the direction of `sign`."""
        return self.standing == [key] and "use" in self.moments and self.sums[key].sign == sign

    @property
    def offered_at(self) -> Collection[str]:
        """The moments whose cards offer to use its trait."""
        if self.effect.offer:
            return self.moments
        if self.undoes and "use" in self.moments and not (self.ask or self.choice):
            return _TAKES_BACK_AT[self.undoes]
        return ("hit",) if self.softens_a_hit else ()


def habit_key(trait: str, ask: str) -> str:
    """Return the key under which a sheet stores "always" or "never ask" for one of a trait's conditions."""
    return name_hash(f"{fold(trait)}/{fold(ask)}")


def _undoes(changes: dict[str, Any]) -> Undone:
    """Return what these changes take back: "roll", "rest", "harm", or "" for nothing."""
    if "reroll" in changes:
        return "rest" if changes["reroll"] == "rest dice" else "roll"
    return "roll" if "give_up" in changes else "harm" if "avert" in changes else ""


def _bounds(effect: Effect) -> list[tuple[str, int, int]]:
    """Return an effect's thresholds as (number, at least, below).

    A roll's 6s are left out, since only the dice can tell those.
    """
    if not (effect.at_least or effect.below):
        return []
    at_least, below = effect.at_least or Thresholds(), effect.below or Thresholds()
    bounds = ((name, getattr(at_least, name), getattr(below, name)) for name in Thresholds.model_fields)
    return [each for each in bounds if each[0] != "sixes" and any(each[1:])]


def _clauses(trait: Resolved) -> list[Clause]:
    """Analyse a trait's effects into clauses, reusing the cached ones for an unchanged catalogue trait."""
    if trait.entry and trait.effects is trait.entry.trait.effects:
        return _catalogue_clauses(trait.entry)
    return list(map(Clause.of, trait.effects))


@cache
def _catalogue_clauses(entry: CatalogueEntry) -> list[Clause]:
    """Return a catalogue entry's effects as clauses."""
    return list(map(Clause.of, entry.trait.effects or ()))


class HeldTrait:
    """A trait in the hands of one executioner or foe."""

    __slots__ = (
        *("__weakref__", "counts_by_itself", "effects", "holder", "key", "name", "player", "state_key"),
        *("trait", "usable"),
    )

    def __init__(self, holder: str, player: int | None, trait: Resolved) -> None:
        self.holder, self.player, self.trait, self.name = holder, player, trait, trait.name
        self.state_key = f"{trait.kind}/{trait.id}"  # under which its holder stores its `TraitState`
        self.key = name_hash(f"{holder}/{self.state_key}")  # fit for a button
        self.effects: Sequence[Clause] = _clauses(trait) if trait.effects else ()
        has_use = bool(self.effects) and any(not USES.isdisjoint(each.moments) for each in self.effects)
        self.counts_by_itself = bool(trait.uses) and not has_use
        if self.effects:
            self.effects = [each.held_by(self, position) for position, each in enumerate(self.effects)]
        only_a_name = trait.kind in ("defiance", "bond") or (
            trait.entry is not None and trait.entry.group == "location"
        )
        self.usable = bool(has_use or trait.roll or not (self.effects or only_a_name) or trait.cost != _FREE)

    @property
    def ref(self) -> str:
        """The text that identifies this trait and its holder in stored state."""
        return f"{self.holder}/{self.key}"

    @property
    def defiance(self) -> str:
        """The name of the defiance that this power belongs to, or "" if the catalogue does not say."""
        entry = self.trait.entry
        return entry.group if entry and entry.kind == "power" and entry.group != EVERYONE else ""

    def box(self, label: str) -> str:
        """Return the key of one of its boxes. Equal asks in a trait are one box."""
        return name_hash(f"{self.ref}/{fold(label)}")

    def at(self, moment: str) -> list[Clause]:
        """Return this trait's effects that are triggered at a moment."""
        return [each for each in self.effects if moment in each.moments]

    def open_at(self, moment: str, ticked: Collection[str]) -> list[Clause]:
        """Return this trait's effects for a moment, without those that a ticked choice rules out."""
        chosen = {each.choice for each in self.effects if each.choice in ticked}
        return [each for each in self.at(moment) if not (chosen and each.choice) or each.choice in chosen]
