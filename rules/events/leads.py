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
    """Tells the table that some players were given a lead privately, without saying which."""

    to: list[Who]


class LeadConfided(Event):
    """The Admin gave a lead to some players alone."""

    name: str
    to: list[Who]


class LeadShared(Public):
    """A player shared with the table a lead that they were given privately."""

    who: Who


class FactsUnreachable(Event):
    """Warns the Admin that no chain of leads reaches these critical facts."""

    facts: list[Fact]


class ClueAdded(Public):
    by: str
    text: str
    lead: str = ""


class ClueChanged(Event):
    how: Literal["edited", "removed"]
