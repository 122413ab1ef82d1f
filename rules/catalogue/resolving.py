"""What a trait comes to: its own keys, over the table's library, over the catalogue, over its kind's default."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.catalogue.entries import CatalogueEntry, find, granted, spelling
from rules.dice import Rollable
from rules.documents.character import GROUP_OF, Character
from rules.documents.effect import LARGEST, Effect, Period
from rules.documents.scale import Scale
from rules.documents.trait import Cost, Kind, Trait

Key = TypeVar("Key", bound=str)

LibraryIndex = Mapping[tuple[Kind, str], Trait]  # from `index_library`
NO_LIBRARY: LibraryIndex = MappingProxyType({})

_KEYS = frozenset(
    (
        "scale",
        "cost",
        "only_on_success",
        "uses",
        "per",
        "consumed",
        "unique",
        "roll",
        "skip_roll",
        "free_if",
        "effects",
    )
)


class Resolved(Struct, frozen=True):
    """A trait with every key filled in; `Trait` says what each means. Its parts are shared: never change them."""

    id: str
    name: str
    kind: Kind
    group: str
    gist: str
    text: str
    notes: str
    scale: Scale
    cost: Cost
    only_on_success: bool
    uses: int  # 0: no limit
    per: Period
    consumed: bool
    unique: bool
    roll: Rollable | None
    skip_roll: str
    free_if: str
    effects: Sequence[Effect]
    entry: CatalogueEntry | None  # the catalogue's, of this name and kind


def resolve(
    trait: Trait, kind: Kind, library: LibraryIndex = NO_LIBRARY, altered_by: Iterable[CatalogueEntry] = ()
) -> Resolved:
    """Fill in a trait's missing keys from the library, then the catalogue, then its kind's defaults."""
    shelved = library.get(library_key(kind, trait.name)) if library else None
    resolved = _from_catalogue(
        kind, trait.id, trait.name, trait.homebrew or bool(shelved and shelved.homebrew)
    )
    for entry in altered_by:
        resolved = _altered(resolved, entry)
    return _overlay(_overlay(resolved, shelved) if shelved else resolved, trait)


def resolve_held(listed: Iterable[tuple[Kind, Trait]], agenda: str, library: LibraryIndex) -> list[Resolved]:
    """Resolve the traits that a sheet lists and those that come free with them, as its quirks change them."""
    held = [(trait, resolve(trait, kind, library)) for kind, trait in listed]
    own = [resolved.entry for _, resolved in held if resolved.entry]
    quirks = [entry for entry in own if entry.quirk]
    gifts = granted((entry.name for entry in own if entry.kind == "defiance"), agenda, quirks)
    unlisted = ((entry.kind, Trait(name=entry.name)) for entry in gifts if entry not in own)
    held += [(trait, resolve(trait, kind, library)) for kind, trait in unlisted]
    if replaced := {find("power", quirk.replaces) for quirk in quirks} - {None}:
        held = [pair for pair in held if pair[1].entry not in replaced]
    altering = [resolved.entry for _, resolved in held if resolved.entry and resolved.entry.alters]
    return [resolve(trait, each.kind, library, altering) if altering else each for trait, each in held]


def _altered(power: Resolved, by: CatalogueEntry) -> Resolved:
    """Return a power with the keys that another entry, such as a quirk, gives it."""
    entry = power.entry
    if entry is None or entry.kind != "power" or entry.is_free:
        return power
    if change := by.alterations.get(entry.name) or by.alterations.get(entry.group):
        return replace(_overlay(power, change), effects=[*power.effects, *(change.effects or ())])
    return power


def index_library(traits: Iterable[tuple[Kind, Trait]]) -> LibraryIndex:
    """Index traits by kind and spelling. Of two with the same name and kind, the later counts."""
    return {library_key(kind, trait.name): trait for kind, trait in traits}


def library_key(kind: Kind, name: str) -> tuple[Kind, str]:
    """Return the key of a trait in a library's index, which is the same for all of its spellings."""
    entry = find(kind, name)
    return kind, spelling(entry.name if entry else name)


@lru_cache(maxsize=2048)
def _from_catalogue(kind: Kind, id: str, name: str, homebrew: bool) -> Resolved:
    """Resolve a trait's name from the catalogue and its kind's defaults alone."""
    entry = None if homebrew else find(kind, name)
    default = Resolved(
        id=id,
        name=name,
        kind=kind,
        group=entry.group if entry else "",
        gist="",
        text="",
        notes="",
        scale=Scale(),
        cost=Cost(bursts=1) if kind == "power" else Cost(),
        only_on_success=False,
        uses=0,
        per="hunt",
        consumed=False,
        unique=False,
        roll=None,
        skip_roll="",
        free_if="",
        effects=(),
        entry=entry,
    )
    return _overlay(default, entry.trait) if entry else default


def _overlay(below: Resolved, trait: Trait) -> Resolved:
    """Return a resolved trait with the keys that `trait` sets written over it."""
    given: dict[str, Any] = {
        key: value for key in _KEYS & trait.model_fields_set if (value := getattr(trait, key)) is not None
    }
    if trait.gist or trait.text:
        given["gist"] = trait.gist
    if trait.text:
        given["text"] = trait.text
    if trait.group:
        given["group"] = trait.group
    if trait.notes:
        given["notes"] = trait.notes
    if not given:
        return below
    if trait.roll == "none":
        given["roll"] = None
    if trait.per or trait.consumed:
        given.setdefault("uses", below.uses or 1)
    return replace(below, **given)


def added_to(character: Character, keys: Iterable[Key]) -> dict[Key, int]:
    """Add up what a character's traits always give to these maximums. One that nothing changes is left out."""
    library = index_library(character.from_library.traits()) if character.from_library else NO_LIBRARY
    listed = ((kind, trait) for kind, group in GROUP_OF.items() for trait in character.traits(group))
    effects = [
        effect
        for trait in resolve_held(listed, character.agenda_name, library)
        for effect in trait.effects
        if "always" in effect.when
        and effect.on != "ally"
        and not (effect.remind or effect.only or effect.at_least or effect.below)
    ]
    totals = {
        key: sum(amount for effect in effects if isinstance(amount := effect.changes.get(key), int))
        for key in keys
    }
    return {key: max(-LARGEST, min(LARGEST, total)) for key, total in totals.items() if total}
