"""A table's library beside the catalogue: changing it, and finding a name in either."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from rules.catalogue.describing import hooks_of
from rules.catalogue.entries import EVERYONE, KINDS, CatalogueEntry, entries, find, spelling
from rules.catalogue.resolving import (
    LibraryIndex,
    Resolved,
    index_library,
    library_key,
    resolve,
    resolve_held,
)
from rules.documents.character import GROUP_OF, Character
from rules.documents.library import LIST_OF, Library, TraitLists
from rules.documents.trait import Kind, Trait
from rules.names import name_hash
from rules.refusal import Stale

GROUPED_BY: dict[Kind, Kind] = {"power": "defiance", "ability": "agenda"}
_ALIKE = 75  # per cent
_MOST_WORDS_IN_A_NAME = 10


class KnownTrait(NamedTuple):
    """The kind and name of a trait that the catalogue or the table's library defines."""

    kind: Kind
    name: str
    key: str  # fit for a button
    entry: CatalogueEntry | None  # None: it is the table's own

    @property
    def what(self) -> str:
        """A short description of what sort of trait it is, such as "power, Ardence". It has no user's words."""
        if self.entry is None:
            return f"{self.kind}, from the library"
        if self.entry.quirk:
            return f"quirk, {self.entry.group}"
        belongs = self.kind in ("power", "ability", "mark", "affliction", "domain", "bond")
        plain = not belongs or self.entry.group in (EVERYONE, "location")
        return self.kind if plain else f"{self.kind}, {self.entry.group[0].upper()}{self.entry.group[1:]}"


@lru_cache(maxsize=4096)
def trait_key(kind: Kind, name: str) -> str:
    """Return a short key for a trait's kind and name, which is the same for all of its spellings."""
    return name_hash("/".join(library_key(kind, name)))


def check_not_a_key(typed: str) -> None:
    """Refuse as stale a value that matched nothing and is a key from an old control, which nobody should be shown."""
    if typed.startswith("~"):
        raise Stale("That is no longer there to choose. Use the command again.")


class KnownTraits:
    """The traits that one table can name, from its library and the catalogue, with ways to search them."""

    def __init__(self, library: Library) -> None:
        self.index = index_library(library.traits())

    @cached_property
    def by_key(self) -> dict[str, KnownTrait]:
        """Every trait of the library and the catalogue, by key. The table's own wins a shared key."""
        own = [
            (kind, trait.name, None)
            for (kind, _), trait in self.index.items()
            if trait.homebrew or not find(kind, trait.name)
        ]
        shipped = [(kind, entry.name, entry) for kind in KINDS for entry in entries(kind)]
        known: dict[str, KnownTrait] = {}
        for kind, name, entry in (*own, *shipped):
            known.setdefault(key := trait_key(kind, name), KnownTrait(kind, name, key, entry))
        return known

    @cached_property
    def _spelt(self) -> list[tuple[str, KnownTrait]]:
        """Every spelling of every known trait, with its trait, in alphabetical order."""
        names = (
            (name, each)
            for each in self.by_key.values()
            for name in (each.name, *(each.entry.also if each.entry else ()))
        )
        return sorted(((spelling(name), each) for name, each in names), key=itemgetter(0))

    def resolved(self, known: KnownTrait) -> Resolved:
        """Return a known trait's full definition at this table."""
        return resolve(Trait(name=known.name), known.kind, self.index)

    def says_the_same(self, trait: Resolved) -> bool:
        """Whether a sheet's trait is exactly what the library or catalogue defines under its name."""
        known = self.by_key.get(trait_key(trait.kind, trait.name))
        return known is not None and replace(self.resolved(known), id=trait.id, name=trait.name) == trait

    def own(self, kind: Kind) -> list[KnownTrait]:
        """Return the library's traits of one kind that the catalogue does not have."""
        return [each for each in self._own if each.kind == kind]

    @cached_property
    def own_by_group(self) -> dict[tuple[Kind, str], list[KnownTrait]]:
        """The library's own traits, by their kind and the key of their defiance or agenda, which may be ""."""
        grouped: dict[tuple[Kind, str], list[KnownTrait]] = {}
        for each in self._own:
            grouped.setdefault((each.kind, self._group_key(each)), []).append(each)
        return grouped

    def _group_key(self, own: KnownTrait) -> str:
        """Return the key of the defiance or agenda that a library's trait belongs to, or "" if the table knows none."""
        written = self.index[library_key(own.kind, own.name)].group
        kind = GROUPED_BY.get(own.kind)
        return key if written and kind and (key := trait_key(kind, written)) in self.by_key else ""

    def named(self, typed: str, kinds: Collection[Kind] = KINDS) -> list[KnownTrait]:
        """Return the traits that have this key or this whole name, which several kinds may share."""
        found = [self.by_key.get(typed), *(self.by_key.get(trait_key(kind, typed)) for kind in kinds)]
        return [each for each in found if each and each.kind in kinds]

    def search(self, typed: str) -> Iterator[KnownTrait]:
        """Yield the traits that match by the whole name, its start, any part of it, and then its group.

        In each of those ways, the core book's come before the supplements'. One may come twice.
        """
        key = spelling(typed)
        yield from self.named(typed) if key else ()
        yield from _core_first(_starting_with(key, self._spelt))
        if key in self._all_spellings:  # one long search is quicker than a thousand short ones that fail
            yield from _core_first(each for name, each in self._spelt if key in name)
        yield from _core_first(_starting_with(key, self._grouped))

    def mentioned(self, words: Sequence[str]) -> Iterator[KnownTrait]:
        """Yield the traits whose whole names are among some folded words, the longest names first."""
        for length in range(min(len(words), _MOST_WORDS_IN_A_NAME), 0, -1):
            for start in range(len(words) - length + 1):
                yield from self._by_spelling.get("".join(words[start : start + length]), ())

    def near(self, typed: str) -> list[KnownTrait]:
        """Return the traits whose names are close to a misspelling, the likeliest first."""
        found = process.extract(spelling(typed), self._spellings, scorer=fuzz.ratio, score_cutoff=_ALIKE)
        return [self._spelt[place][1] for _, _, place in found]

    @cached_property
    def hooks(self) -> list[tuple[str, Resolved]]:
        """Each hook's name, with a trait that gives it or answers it when it fills."""
        return [(hook, each) for each in map(self.resolved, self.by_key.values()) for hook in hooks_of(each)]

    @cached_property
    def _own(self) -> list[KnownTrait]:
        """The traits that are the table's own, and not the catalogue's."""
        return [each for each in self.by_key.values() if each.entry is None]

    @cached_property
    def _spellings(self) -> list[str]:
        return [name for name, _ in self._spelt]

    @cached_property
    def _by_spelling(self) -> dict[str, list[KnownTrait]]:
        return {name: [each for _, each in same] for name, same in groupby(self._spelt, itemgetter(0))}

    @cached_property
    def _all_spellings(self) -> str:
        return " ".join(self._spellings)

    @cached_property
    def _grouped(self) -> list[tuple[str, KnownTrait]]:
        """The catalogue's traits with their groups' spellings, in the alphabetical order of those."""
        grouped = ((spelling(each.entry.group), each) for each in self.by_key.values() if each.entry)
        return sorted(grouped, key=itemgetter(0))


def _core_first(found: Iterable[KnownTrait]) -> Iterator[KnownTrait]:
    """Yield traits in their order, but with those from supplements last."""
    later = []
    for each in found:
        if each.entry and each.entry.is_supplement:
            later.append(each)
        else:
            yield each
    yield from later


def _starting_with(key: str, spelt: list[tuple[str, KnownTrait]]) -> Iterator[KnownTrait]:
    """Yield the traits in a sorted list whose spelling starts with `key`."""
    for place in range(bisect_left(spelt, key, key=itemgetter(0)), len(spelt)):
        name, known = spelt[place]
        if not name.startswith(key):
            break
        yield known


def known_traits(library: Library) -> KnownTraits:
    """Return all that a table with this library can name. It is worked out once, and kept on the library."""
    known: KnownTraits | None = getattr(library, "known", None)
    if known is None:
        object.__setattr__(library, "known", known := KnownTraits(library))
    return known


def definitions_to_carry(
    character: Character,
    unlisted: Iterable[tuple[Kind, str]],
    library: LibraryIndex,
    dropped: Collection[object] = (),
) -> TraitLists | None:
    """Return the library's definitions of a character's traits, with those that it has brought from other tables.

    `dropped` has the keys of those that this table's library has just lost. The Admin's notes never travel.
    """
    brought = index_library(character.from_library.traits()) if character.from_library else {}
    listed = [(kind, trait) for kind, group in GROUP_OF.items() for trait in character.traits(group)]
    named: list[tuple[Kind, str]] = [
        *((kind, trait.name) for kind, trait in listed),
        *(
            (each.kind, each.name)
            for each in resolve_held(listed, character.agenda_name, {**brought, **library})
        ),
        *unlisted,
    ]
    lists: dict[str, list[Trait]] = {}
    for key in dict.fromkeys(library_key(kind, name) for kind, name in named):
        if trait := library.get(key) or (None if key in dropped else brought.get(key)):
            lists.setdefault(LIST_OF[key[0]], []).append(trait.model_copy(update={"notes": ""}))
    return TraitLists().model_copy(update=lists) if lists else None


def library_from(traits: Iterable[tuple[Kind, Trait]]) -> Library:
    """Build a library from these traits.

    Of two with the same name and kind, the later takes the earlier's place.
    """
    lists: dict[str, list[Trait]] = {}
    for (kind, _), trait in index_library(traits).items():
        lists.setdefault(LIST_OF[kind], []).append(trait)
    return Library().model_copy(update=lists)
