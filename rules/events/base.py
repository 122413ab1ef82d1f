from typing import ClassVar

from msgspec import Struct


class Event(Struct, tag=True, tag_field="event", omit_defaults=True):
    """Subclassed directly by events that hold secrets, which `Context.emit` therefore rejects by type."""


class Public(Event):
    """Fit for the whole table."""

    announced: ClassVar[bool] = False  # the table's own channel hears of it, even if it was done in a thread


class Narrated(Public):
    """The Admin's own words."""

    text: str


class Rewound(Public):
    """An action was undone or redone. `events` says which one."""

    redo: bool
    actor: int
    events: list[Event]
    request: int  # that action's own


class UndoAsked(Event):
    """The Admin's last step was writing, which `/undo` leaves alone. Like `Rewound`, it is never logged."""

    edit: str
    label: str
    parts: str
    events: list[Event] | None  # of the action that would be undone, if there is one
    seen: int
    only_added: bool = False
