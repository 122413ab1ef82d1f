"""The base classes of events, and those of narration and undo."""

from typing import ClassVar

from msgspec import Struct


class Event(Struct, tag=True, tag_field="event", omit_defaults=True):
    """A record of something that happened.

    One that holds a secret subclasses this directly, so that `Context.emit` rejects it by type.
    """


class Public(Event):
    """An event that the whole table may see."""

    announced: ClassVar[bool] = False  # the table's own channel hears of it, even if it was done in a thread


class Narrated(Public):
    """The Admin narrated something in their own words."""

    text: str


class Rewound(Public):
    """An action was undone or redone. `events` says which one."""

    redo: bool
    actor: int
    events: list[Event]
    request: int  # that action's own


class UndoAsked(Event):
    """The Admin is asked before an undo, since their last step was an edit that `/undo` leaves alone.

    Like `Rewound`, it is never logged.
    """

    edit: str
    label: str
    parts: str
    events: list[Event] | None  # of the action that would be undone, if there is one
    seen: int
    only_added: bool = False
