"""Events of the investigation: the Admin's leads, and the players' own clues."""

from typing import Literal

from rules.documents.plan import Fact, LeadKind
from rules.events.base import Event, Public
from rules.state.base import Who


class LeadEdited(Event):
    name: str
    how: Literal["added", "edited", "removed", "linked", "unlinked"]
    other: str = ""


class LeadRevealed(Public):
    name: str
    kind: LeadKind
    description: str = ""
    through: str = ""


class LeadPassed(Public):
    """All that the table learns of a `LeadConfided`."""

    to: list[Who]


class LeadConfided(Event):
    name: str
    to: list[Who]


class LeadShared(Public):
    who: Who


class FactsUnreachable(Event):
    facts: list[Fact]


class ClueAdded(Public):
    by: str
    text: str
    lead: str = ""


class ClueChanged(Event):
    how: Literal["edited", "removed"]
