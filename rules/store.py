"""What the engine needs from storage. Everything crosses as JSON in the format of `rules.state.formats`."""

from typing import NamedTuple, Protocol


class StoreFailed(Exception):
    """Nothing was written."""


class Entry(NamedTuple):
    """One action in the log."""

    request: int
    actor: int
    hunt: str | None
    public: bytes
    private: bytes
    format: int


class Saved(NamedTuple):
    guild: int | None
    desk: bytes
    desk_format: int
    game: bytes | None
    game_format: int
    plan: bytes | None
    plan_format: int
    step: int


class Change(NamedTuple):
    """One atomic write. None leaves a part as it is."""

    table: int
    guild: int | None
    desk: bytes | None
    game: bytes | None
    plan: bytes | None  # of the game's hunt, and empty if it has none
    step: int
    undoable: bool  # False also clears the steps before it
    members: bytes | None  # a JSON list of the users whom the table names
    entry: Entry | None


class Store(Protocol):
    async def load(self, table: int) -> Saved | None: ...

    async def commit(self, change: Change) -> bool:
        """False, with nothing written, if this table has logged the entry's request before."""

    async def peek(self, table: int, step: int, *, redo: bool) -> Entry | None:
        """The action that undoing, or redoing, from `step` would take, if there is one."""

    async def rewind(self, table: int, step: int, request: int, actor: int, *, redo: bool) -> bool:
        """Undo or redo what `peek` showed. False for a repeated request."""

    async def entries(self, table: int, hunt: str | None = None) -> list[Entry]:
        """The log of one hunt or of the whole table, oldest first, without what was undone."""

    async def move(self, source: Change, destination: Change) -> None:
        """Make both changes and hand the source's log to the destination, all at once."""

    async def restore(self, change: Change, entries: list[Entry]) -> bool:
        """Make a change and add entries to the log before it, all at once. False for a repeated request."""

    async def erase(self, table: int) -> None: ...

    async def forget(self, change: Change, user: int, *, whole_log: bool) -> None:
        """Make a change, and wipe the log entries that are by the user or name them, or else all."""

    async def tables_of(self, user: int, guild: int | None = None) -> list[int]:
        """The tables that hold anything of a user's, in one server or in all."""

    async def tables_in(self, guild: int) -> list[int]: ...
