"""An executioner's bonds with virtues, and the traits that follow from them."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Meta

from rules.catalogue import CatalogueEntry, find, group
from rules.catalogue.resolving import library_key
from rules.documents.trait import Kind, Trait
from rules.limits import NAME, Name
from rules.refusal import Refusal
from rules.state.base import Model

LEVELS = ("0", "I", "II", "III")
DEEPEST = len(LEVELS) - 1


class Bond(Model):
    """A bond with one virtue. It is replaced and never changed in place, so that the index of traits notices."""

    virtue: Name
    level: Annotated[int, Meta(ge=0, le=DEEPEST)] = 0
    pledged: bool = False  # for the running hunt or the next: its stricture holds, and surviving deepens it

    @property
    def name(self) -> str:
        """Its name at this level, such as "Justice II", which is also that of the level's ability."""
        return ability_name(self.virtue, self.level)


def ability_name(virtue: str, level: int) -> str:
    """Return the name of the ability that a bond gives: its virtue, then its level."""
    return f"{virtue[: NAME - len(' III')]} {LEVELS[level]}"


def read_ability_name(name: str) -> tuple[str, int]:
    """Return the virtue and the level in a name such as "Justice II"."""
    virtue, _, level = name.rpartition(" ")
    if level not in LEVELS or not virtue:
        raise Refusal("A bond's ability is named for its virtue and its level, 0 to III, like “Justice II”.")
    return virtue, LEVELS.index(level)


def bond_with(bonds: Iterable[Bond], virtue: str) -> Bond | None:
    key = library_key("virtue", virtue)
    return next((bond for bond in bonds if library_key("virtue", bond.virtue) == key), None)


def bond_traits(bonds: Iterable[Bond], listed_powers: Iterable[Trait]) -> Iterator[tuple[Kind, str]]:
    """Yield the kind and name of each stricture, ability and high defiance that bonds give and no sheet lists."""
    listed = {entry for power in listed_powers if (entry := find("power", power.name))}
    replaced = {entry.replaces for entry in listed}
    for bond in bonds:
        if bond.pledged:
            yield "virtue", bond.virtue
        for level in range(bond.level + 1):
            yield "bond", ability_name(bond.virtue, level)
        for power in group("power", bond.virtue):
            # One that replaces another has to be chosen, and is then listed.
            if 0 < power.level <= bond.level and not (
                power.replaces or power in listed or power.name in replaced
            ):
                yield "power", power.name


def more_uses(bonds: Iterable[Bond], power: CatalogueEntry) -> int:
    """Return how many uses a bond's abilities add to one of its virtue's high defiances."""
    bond = bond_with(bonds, power.group)
    return (
        sum(each.more_uses for each in group("bond", power.group) if each.level <= bond.level) if bond else 0
    )
