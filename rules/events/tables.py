"""Events of a table as a whole: its Admins, settings and safety tools, and moving or erasing it."""

from typing import Literal

from rules.events.base import Event, Public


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


class SafetyChanged(Public):
    topic: str
    handling: Literal["leave_out", "off_screen", "lifted"]


class PauseCalled(Public):
    pass


class FellBack(Public):
    """Part of what was stored is damaged, so the table has gone back to its last whole step."""


class TableArrived(Public):
    source: int | None  # None: from a file
    sheets: int


class TableErased(Public):
    announced = True


class Forgotten(Event):
    """A user's data was erased from these tables."""

    tables: list[int]


class CharacterErased(Event):
    name: str


class SafetyTouched(Event):
    """Warns the Admin that a rolled hunt touches topics which were put on the safety list later."""

    title: str
    topics: list[str]
    waiting: str = ""  # the plan's id, if this has kept it from starting
    cat: int | None = None  # at which it was to start
