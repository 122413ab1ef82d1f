"""A holder's traits, with their effects sorted by when they matter. This is worked out once for each version."""

import weakref
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.catalogue import CatalogueEntry, LibraryIndex, Resolved, granted, resolve
from rules.catalogue.libraries import known_traits
from rules.documents.amount import Sum, as_sum
from rules.documents.base import Document
from rules.documents.character import GROUP_OF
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
from rules.documents.trait import Cost, Trait
from rules.names import fold, handle
from rules.state.sheet import Sheet
from rules.state.table import Game

# What a standing effect is gathered for.
OccasionKind = Literal["roll", "hit", "rest", "number"]

OCCASIONS: dict[OccasionKind, tuple[str, ...]] = {
    "roll": (*ROLL_CHANGES, "slashes_taken"),
    "hit": ("stress_taken", "stress_dealt", "drop_excess", "divert"),
    "rest": ("rest_dice", "rest_bonus"),
    "number": (*MAXIMUMS, "light_injuries", "length"),
}
_NOT_AMOUNTS = ("max_dice", "max_slashes")
_IMPERSONAL = frozenset((*ANOMALY_CHANGES, "tag", "opponent", "heal"))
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
    undoes: Literal["", "roll", "rest", "harm"]  # what it takes back
    lasts: Lasts | None
    always: bool
    bounds: list[
        tuple[str, int, int]
    ]  # numbers that must be at least the one and, unless it is 0, below the other
    asks_later: bool  # its `ask` and `die` belong to each roll, hit or rest, and not to its being set off
    again: Period | None
    # The rest is one holder's.
    ref: str = ""
    ask: str = ""
    choice: str = ""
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
            owner=weakref.ref(held),
        )

    @property
    def held(self) -> "HeldTrait":
        held = self.owner() if self.owner else None
        assert held is not None
        return held

    @property
    def changes_own_roll(self) -> bool:
        """Whether it is for the roll that its trait is used with."""
        return self.changes_one_roll and self.effect.on != "ally"

    @property
    def changes_one_roll(self) -> bool:
        """That one, or an ally's."""
        return "use" in self.moments and not self.lasts and bool(self.standing)

    @property
    def helps_a_roll(self) -> bool:
        """Not by lifting its risk, which nobody buys off once the risk die has been seen."""
        adds = any(self.sums[key].sign > 0 for key in ("dice", "rating", "slashes") if key in self.sums)
        return self.changes_one_roll and (adds or self.changes.get("hard") is False)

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


def _undoes(changes: dict[str, Any]) -> Literal["", "roll", "rest", "harm"]:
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
        self.effects: Sequence[Clause] = ()
        has_use = False
        if trait.effects:
            self.effects = [each.held_by(self, position) for position, each in enumerate(_clauses(trait))]
            has_use = any(not USES.isdisjoint(each.moments) for each in self.effects)
        self.counts_by_itself = bool(trait.uses) and not has_use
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


class Holdings:
    def __init__(self, traits: list[HeldTrait]) -> None:
        self.traits = traits
        self.effects = {each.ref: each for held in self.traits for each in held.effects}
        always = [each for each in self.effects.values() if each.always]
        self.always = _by_occasion(always)
        self.beyond_holder = _by_occasion([each for each in always if each.beyond_holder])
        self.fixed_numbers = _fixed_numbers(self.always["number"])
        self.by_moment: dict[str, list[HeldTrait]] = {}
        for held in self.traits:
            for moment in {moment for each in held.effects for moment in each.moments}:
                self.by_moment.setdefault(moment, []).append(held)
        self.take_back = [
            each for held in self.by_moment.get("use", ()) for each in held.at("use") if each.undoes
        ]

    @cached_property
    def on_offer(self) -> dict[str, list[HeldTrait]]:
        """A trait that rolls is an action of its own, and an affliction is nobody's to choose."""
        found: dict[str, list[HeldTrait]] = {}
        for held in self.by_moment.get("use", ()):
            effects = [each for each in held.effects if each.effect.offer or held.trait.kind != "affliction"]
            for moment in () if held.trait.roll else {at for each in effects for at in each.offered_at}:
                found.setdefault(moment, []).append(held)
        return found

    @cached_property
    def weaknesses(self) -> list[Clause]:
        return [each for each in self.effects.values() if each.is_weakness]

    @cached_property
    def by_key(self) -> dict[str, HeldTrait]:
        return {held.key: held for held in reversed(self.traits)}

    @cached_property
    def by_ref(self) -> dict[str, HeldTrait]:
        return {held.ref: held for held in self.traits}


_NO_CLAUSES: Mapping[OccasionKind, Sequence[Clause]] = dict.fromkeys(OCCASIONS, ())


def _by_occasion(clauses: list[Clause]) -> Mapping[OccasionKind, Sequence[Clause]]:
    if not clauses:
        return _NO_CLAUSES
    return {name: tuple(each for each in clauses if name in each.occasions) for name in OCCASIONS}


def _fixed_numbers(clauses: Sequence[Clause]) -> dict[str, int] | None:
    """What they add to their holder's maximums. None if that depends on anything, so it has to be worked out."""
    added: dict[str, int] = {}
    for clause in clauses:
        effect = clause.effect
        if effect.only or effect.at_least or effect.below or effect.each or clause.held.counts_by_itself:
            return None
        for key in clause.changes.keys() & OCCASIONS["number"]:
            if (amount := clause.sums.get(key)) is None or amount.dice or amount.cats:
                return None
            added[key] = added.get(key, 0) + amount.flat
    return added


def library_of(game: Game) -> LibraryIndex:
    """The table's own traits. Holdings are kept for as long as this is the same object."""
    return known_traits(game.library).index


def affliction_named(game: Game, name: str, sheet: Sheet | None = None) -> Resolved:
    """As the hunt has written it, or else its victim's sheet, over the library's and the catalogue's."""
    profiles = game.hunt.plan.anomalies if game.hunt else []
    lists = [*(profile.afflictions for profile in profiles), sheet.character.afflictions if sheet else []]
    key = fold(name)
    written = (each for listed in lists for each in listed if fold(each.name) == key)
    return resolve(next(written, None) or Trait(name=name), "affliction", library_of(game))


def sheet_holdings(game: Game, sheet: Sheet) -> Holdings:
    character, afflictions, library = sheet.character, sheet.now.afflictions, library_of(game)
    # An action may go on adding to the version that it is writing.
    written = len(character.powers), len(character.abilities), len(character.marks), len(character.gear)
    state = (*written, len(character.defiances), character.agenda, *sheet.gained, "", *sheet.given_up)
    own = _remembered(
        character, "", state, (library, None), lambda: _held(character.id, _listed(sheet, library))
    )
    if not afflictions:
        return own

    def afflicted() -> list[HeldTrait]:
        return own.traits + _held(character.id, (affliction_named(game, name, sheet) for name in afflictions))

    return _remembered(
        character, "afflicted", (*afflictions,), (own, game.hunt and game.hunt.plan), afflicted
    )


def foe_holdings(game: Game, plan: Document, key: str, traits: list[Trait]) -> Holdings:
    library = library_of(game)
    return _remembered(
        plan,
        key,
        (len(traits),),
        (library, traits),
        lambda: _held(key, (resolve(each, "domain", library) for each in traits)),
    )


def _held(holder: str, traits: Iterable[Resolved]) -> list[HeldTrait]:
    return [HeldTrait(holder, trait) for trait in traits]


def _listed(sheet: Sheet, library: LibraryIndex) -> Iterator[Resolved]:
    """Those on the sheet, and those that come with its defiances and its agenda."""
    listed = [
        resolve(trait, kind, library) for kind, group in GROUP_OF.items() for trait in sheet.held(group)
    ]
    yield from listed
    defiances = [trait.name for trait in sheet.held("defiances")]
    for entry in granted(defiances, sheet.character.agenda.partition(":")[0]):
        if all(trait.entry is not entry for trait in listed):
            yield resolve(Trait(name=entry.name), entry.kind, library)


def _is_amount(key: str, value: object) -> bool:
    names = ("clear", "reroll", "hook", "affliction", "bold_item", "tag", "opponent")
    return not isinstance(value, bool) and key not in (*names, *_NOT_AMOUNTS)


_Sources = tuple[object, object]
_MEMORY: dict[int, dict[str, tuple[tuple[object, ...], _Sources, Holdings]]] = {}


def _remembered(
    document: Document,
    key: str,
    state: tuple[object, ...],
    sources: _Sources,
    traits: Callable[[], list[HeldTrait]],
) -> Holdings:
    """Kept for as long as the document is, while `state` is equal and `sources` are the same objects."""
    memory = _MEMORY.get(id(document))
    if memory is None:
        memory = _MEMORY[id(document)] = {}
        weakref.finalize(document, _MEMORY.pop, id(document))
    known = memory.get(key)
    if known is None or known[0] != state or known[1][0] is not sources[0] or known[1][1] is not sources[1]:
        known = memory[key] = state, sources, Holdings(traits())
    return known[2]
