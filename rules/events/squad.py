"""Who is in a hunt."""

from rules.events.base import Public
from rules.state.base import Who


class SquadOpened(Public):
    """A hunt has begun at a table where others have been played."""

    hunt: str
    joined: list[Who]
    last_time: list[Who]


class LeftOut(Public):
    """Of the last squad, those who had no part in the hunt that has ended."""

    hunt: str
    who: list[Who]


class AddedLate(Public):
    who: Who


class PaidAlready(Public):
    """The hunt's end was undone after their player had taken its pay to another table."""

    who: Who
