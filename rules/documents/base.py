"""The base models that documents are made of."""

from hashlib import blake2s
from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rules import limits
from rules.limits import Name
from rules.names import fold

Prose = Annotated[str, Field(max_length=limits.PROSE)]  # from a file, it may be more than a form holds
OptionalId = Annotated[str, Field(pattern=r"^[0-9a-z]{0,20}$")]


def id_from_name(name: str) -> str:
    """Return an id that is always the same for a name, whatever its case and spacing."""
    return blake2s(fold(name).encode(), digest_size=5).hexdigest()


# The fields that the bot keeps for itself. They are no keys of a file.
STORED_ONLY = ("id", "listed", "earned", "held_back", "rolled", "starts_at")


class Part(BaseModel):
    """The base class of documents and of everything inside them.

    Defaults are left out when a part is stored, so they belong to the format.

    An empty list is a `default_factory`: pydantic would deep-copy a `[]`, which triples the time to read a
    hunt.
    """

    model_config = ConfigDict(extra="forbid", defer_build=True)


class Named(Part):
    """A part that play can refer to. It keeps its id through a rename."""

    id: OptionalId = ""
    name: Name

    @model_validator(mode="after")
    def _fill_id(self) -> Self:
        """Derive a missing id from the name, so that loading the same file again gives the same ids."""
        if not self.id:
            self.id = id_from_name(self.name)
        return self


class Document(Part):
    """A piece of writing that is stored, versioned and restored as a whole, such as a character or a plan."""

    kind: ClassVar[str]

    id: OptionalId = ""  # given when it is first written

    @property
    def label(self) -> str:
        """The name that its owner knows it by, in lists and messages."""
        raise NotImplementedError

    def picture_ids(self) -> set[str]:
        """Return the ids of the pictures that the document uses."""
        return set()
