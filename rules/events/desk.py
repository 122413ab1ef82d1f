"""The Admin's desk, and the table itself."""

from typing import Literal

from rules.documents.plan import Fact, LeadKind
from rules.events.base import Event, Public
from rules.state.base import Who


class AdminChanged(Public):
    announced = True

    admin: int
    by: int


class CoadminChanged(Public):
    announced = True

    user: int
    by: int
    removed: bool = False


class SettingChanged(Public):
    setting: str
    before: str
    after: str


class HuntPrepared(Event):
    id: str
    title: str


class HuntCopied(Event):
    title: str
    source: int


class PreparedDiscarded(Event):
    title: str


class PlanEdited(Event):
    fields: list[str]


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


class SafetyChanged(Public):
    topic: str
    handling: Literal["leave_out", "off_screen", "lifted"]


class PauseCalled(Public):
    pass


class FellBack(Public):
    """Part of what was stored is damaged, so the table stands where it last was whole."""


class TableArrived(Public):
    source: int | None  # None: from a file
    sheets: int


class TableErased(Public):
    announced = True


class Forgotten(Event):
    tables: list[int]


class CharacterErased(Event):
    name: str
