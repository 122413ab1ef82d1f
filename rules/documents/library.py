"""A table's own traits, and its own words for the catalogue's."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.documents.base import Document, OptionalId, Part
from rules.documents.trait import Kind, Trait

MOST_IN_LIBRARY = 1200

# The list that holds each kind, in a library or on a sheet.
LIST_OF: dict[Kind, str] = {
    "defiance": "defiances",
    "power": "powers",
    "agenda": "agendas",
    "ability": "abilities",
    "mark": "marks",
    "gear": "gear",
    "affliction": "afflictions",
    "domain": "domains",
    "virtue": "virtues",
    "bond": "bonds",
    "recreation": "recreations",
}

_Traits = Annotated[list[Trait], Field(max_length=MOST_IN_LIBRARY)]


class TraitLists(Part):
    """Traits of any kind."""

    defiances: _Traits = Field(default_factory=list)
    powers: _Traits = Field(default_factory=list)
    agendas: _Traits = Field(default_factory=list)
    abilities: _Traits = Field(default_factory=list)
    marks: _Traits = Field(default_factory=list)
    gear: _Traits = Field(default_factory=list)
    afflictions: _Traits = Field(default_factory=list)
    domains: _Traits = Field(default_factory=list)
    virtues: _Traits = Field(default_factory=list)
    bonds: _Traits = Field(default_factory=list)
    recreations: _Traits = Field(default_factory=list)

    def traits(self) -> Iterator[tuple[Kind, Trait]]:
        return ((kind, trait) for kind, listed in LIST_OF.items() for trait in getattr(self, listed))


class Library(TraitLists, Document):
    """A table's own traits. An index of it is kept, so a change makes a new one: see `rules.catalogue.libraries`."""

    __slots__ = ("known",)  # that index. A slot is not stored, compared or copied
    kind = "library"

    id: OptionalId = "library"  # a table has one

    @property
    def label(self) -> str:
        return "the library"


# Not validated, since that would build the model of a trait before every kind of change is defined.
EMPTY_LIBRARY = Library.model_construct()
