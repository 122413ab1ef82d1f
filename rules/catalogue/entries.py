"""The catalogue's entries, and what belongs to what. Each kind is read when it is first needed."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, Literal, get_args

from rules import limits
from rules.documents.preferences import TableSettings
from rules.documents.trait import Kind, Trait
from rules.names import fold
from rules.refusal import Refusal

KINDS: tuple[Kind, ...] = get_args(Kind)
EVERYONE = "everyone"  # the group of Blast and of the starting kit
CORE = "core"
# Where the entries were published. A supplement's are in the folder of that name, beside the core book's files.
SOURCES = {CORE: "the core book"} | {f"gff{issue}": f"Games for Freaks {issue}" for issue in (1, 2, 3, 4)}


@dataclass(frozen=True, eq=False)
class CatalogueEntry:
    kind: Kind
    name: str
    group: str  # a power's defiance, an ability's agenda, a mark's location, a domain's type, gear's shelf
    keys: dict[str, Any]  # those of a trait
    source: str = CORE  # a key of `SOURCES`
    also: tuple[str, ...] = ()  # other spellings
    face: int = 0  # of the d6 that picks it from its group
    granted: bool = False  # comes with its group, is never bought and counts toward no limit
    price: int = 0  # in scrip
    min_cat: int = 0
    item: str = ""  # an agenda's two
    bold_item: str = ""
    needs: str = ""  # of an agenda: "death" or "mark"
    advances_to_leave: int = 0  # an agenda
    level: int = 0  # of the bond that gives it
    more_uses: int = 0  # that a bond's ability gives to its virtue's high defiance
    prompts: Sequence[str] = ()  # for a recreation's scene
    extra: str = ""  # what scrip can add to a recreation
    replaces: str = ""  # the name of an entry that its holder no longer has
    by_hand: bool = False  # changes a number in a way that its effects only remind of
    # A quirk is a power that costs nothing to take. A defiance has one "only" quirk at most, and any "extra" ones.
    quirk: Literal["", "only", "extra"] = ""
    with_quirk: str = ""  # the quirk without which it is not offered
    brings: str = ""  # a power that comes free with it
    # Keys that it gives to another power, or to all that a defiance sells. Their `effects` are added.
    alters: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def alterations(self) -> dict[str, Trait]:
        """The changes that this entry makes to other traits, by their names."""
        return {name: Trait(name=name, **keys) for name, keys in self.alters.items()}

    @property
    def is_free(self) -> bool:
        """Whether it is never bought, and counts toward no limit."""
        return self.granted or bool(self.quirk)

    @property
    def is_supplement(self) -> bool:
        return self.source != CORE

    @cached_property
    def trait(self) -> Trait:
        """The entry as a trait. It is shared, so never change it: a sheet stores `Trait(name=entry.name)`."""
        return Trait(name=self.name, **self.keys)


_FACTS = {each.name for each in fields(CatalogueEntry)}


@cache
def entries(kind: Kind) -> tuple[CatalogueEntry, ...]:
    """Return every entry of one kind, the core book's first."""
    return tuple(entry for source in SOURCES for entry in _read(kind, source))


def _read(kind: Kind, source: str) -> Iterator[CatalogueEntry]:
    """Yield the catalogue's entries of one kind from the core book's file, or from a supplement's."""
    folder = files("rules.data") / "catalogue"
    file = (folder if source == CORE else folder / source) / f"{kind}.toml"
    for heading, members in tomllib.loads(file.read_text(encoding="utf-8") if file.is_file() else "").items():
        for name, keys in members.items():
            facts = {key: keys.pop(key) for key in _FACTS & keys.keys()}
            facts["also"] = tuple(facts.get("also", ()))
            yield CatalogueEntry(kind=kind, name=name, group=heading, keys=keys, source=source, **facts)


def is_open(entry: CatalogueEntry | None, settings: TableSettings) -> bool:
    """Whether a table with these settings offers an entry. None is a trait of the table's own."""
    return settings.supplements or entry is None or not entry.is_supplement


def check_open_to_table(entry: CatalogueEntry | None, settings: TableSettings) -> None:
    """Refuse a supplement's entry at a table that has switched the supplements off."""
    if entry and not is_open(entry, settings):
        raise left_out(entry.name, entry.source)


def left_out(name: str, source: str) -> Refusal:
    """Return the refusal of something from a supplement, for a table that plays without them."""
    return Refusal(
        "{name} is from {source}, and this table plays without the supplements. "
        "The Admin can switch them on in `/table settings`.",
        name=name,
        source=SOURCES[source],
    )


def find(kind: Kind, name: str) -> CatalogueEntry | None:
    """Return the catalogue entry with this kind and name, whatever its case, spacing and punctuation, or None."""
    return _by_spelling(kind).get(spelling(name))


def group(kind: Kind, name: str) -> tuple[CatalogueEntry, ...]:
    """Return the entries of one kind in a group, such as `group("power", "Vector")` for a defiance's powers."""
    return _by_group(kind).get(spelling(name), ())


def roll_on(kind: Kind, name: str, face: int) -> CatalogueEntry | None:
    """Return the entry that a d6's face picks from a group, such as a type's afflictions, or None."""
    return next((entry for entry in group(kind, name) if entry.face == face), None)


def granted(
    defiances: Iterable[str], agenda: str = "", quirks: Iterable[CatalogueEntry] = ()
) -> list[CatalogueEntry]:
    """Return the entries that an executioner has without listing them: Blast, passives and the starting kit."""
    powers = [entry for name in (EVERYONE, *defiances) for entry in group("power", name)]
    offered = dict.fromkeys((*powers, *group("ability", agenda), *group("gear", EVERYONE)))
    gifts = [entry for entry in offered if entry.granted and not entry.level]
    for quirk in quirks:
        gifts = [entry for entry in gifts if entry.name != quirk.replaces]
        gifts += filter(None, [find("power", quirk.brings)])
    return gifts


@lru_cache(maxsize=1024)
def spelling(name: str) -> str:
    """Return a name in the form that the catalogue compares: folded, without punctuation or a leading "The"."""
    folded = fold(name[: limits.LINE].strip().casefold().removeprefix("the "))
    return "".join(filter(str.isalnum, folded)) or folded


@cache
def _by_spelling(kind: Kind) -> dict[str, CatalogueEntry]:
    """Index the entries of one kind by the spelling of each name that they go by."""
    return {spelling(name): entry for entry in entries(kind) for name in (entry.name, *entry.also)}


@cache
def _by_group(kind: Kind) -> dict[str, tuple[CatalogueEntry, ...]]:
    """Index the entries of one kind by the spelling of their group, such as a defiance."""
    grouped: dict[str, tuple[CatalogueEntry, ...]] = {}
    for entry in entries(kind):
        key = spelling(entry.group)
        grouped[key] = (*grouped.get(key, ()), entry)
    return grouped
