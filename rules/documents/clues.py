"""One player's own additions to the case file."""

from typing import Annotated

from pydantic import Field

from rules import limits
from rules.documents.base import Document, OptionalId, Part
from rules.limits import Name, Text


class Clue(Part):
    id: OptionalId
    name: Name  # the start of its text
    text: Annotated[Text, Field(min_length=1)]
    hunt: OptionalId
    by: Name  # their executioner's name at the time
    lead: OptionalId = ""


class Notebook(Document):
    """One player's clues at a table.

    It stays with the table, and is its writer's to change, restore and have erased.
    """

    kind = "notebook"

    writer: Annotated[int, Field(ge=0, lt=2**63)]  # first, since the store finds a writer's versions by it
    clues: list[Clue] = Field(default_factory=list, max_length=limits.CLUES)

    @property
    def label(self) -> str:
        return "your clues"
