"""A holder's traits, with their effects sorted by when they matter. This is worked out once for each version."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from rules.catalogue import LibraryIndex, Resolved, granted, resolve
from rules.catalogue.libraries import known_traits
from rules.documents.base import Document
from rules.documents.character import GROUP_OF
from rules.documents.trait import Trait
from rules.names import fold
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import OCCASIONS, Clause, HeldTrait, OccasionKind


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
