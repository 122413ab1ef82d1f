"""What the engine needs from storage, for tables and for their pictures.

Everything crosses as JSON in the current format. A picture lasts as long as any kept version of a document names
it.
"""

from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple, Protocol

from rules.documents.edits import Summary
from rules.documents.table_documents import StoredDocument

Pictures = Mapping[str, bytes]  # by id

SPOILER = "SPOILER_"  # Discord keeps a file whose name starts so behind a click
_SPOILER_MARK = "s"  # starts such a picture's id, in place of a digit of its hash
_ID_LENGTH = 20


def picture_id(data: bytes, *, spoiler: bool = False) -> str:
    """Return a picture's id: a hash of its bytes, which also says whether it is a spoiler."""
    return (_SPOILER_MARK * spoiler + sha256(data).hexdigest())[:_ID_LENGTH]


def is_spoiler(picture: str) -> bool:
    return picture.startswith(_SPOILER_MARK)


def file_name_of(picture: str) -> str:
    """Return the file name that a picture is sent under, which says nothing of what it shows."""
    return f"{SPOILER * is_spoiler(picture)}{picture}.webp"


class QuotaOwner(NamedTuple):
    """Whose quota a picture counts toward: a table's or, for a character's, its player's in that server."""

    guild: int | None
    table: int | None = None
    owner: int | None = None


class PictureStore(Protocol):
    async def read(
        self, ids: Collection[str], guild: int | None, table: int, user: int | None = None
    ) -> dict[str, bytes]:
        """Return those of these pictures that belong to the table, a character seated there, or one of `user`'s."""

    async def reachable(self, guild: int | None, table: int, user: int | None = None) -> dict[str, int]:
        """Return the size of every picture that `read` would give, by its id."""

    async def sizes(self, keeper: QuotaOwner) -> dict[str, int]:
        """Return the size of each picture that counts toward one owner's quota, by its id."""


class StoreFailed(Exception):
    """The store could not do what was asked, and nothing was written."""


class LogEntry(NamedTuple):
    """One action in the log."""

    request: int
    actor: int
    hunt: str | None
    public: bytes
    private: bytes
    format: int


class Version(NamedTuple):
    """One stored version of a document, with who wrote it and what it changed."""

    id: str
    document: str
    stored: StoredDocument
    owner: int | None  # a character's player. Every other document is its table's
    request: int
    actor: int | None
    summary: Summary | None = None  # None: a side effect of play
    sheet: bytes | None = None  # the numbers that it replaced or, if it is offered, brings
    offered: bool = False  # an upload that waits for its writer's word, and is not the document yet
    pictures: Collection[str] = ()  # the ids that it names
    new_pictures: Pictures = {}  # those of them that came with it

    def keeper(self, guild: int | None, table: int) -> QuotaOwner:
        """Return whose quota this version counts toward: a character's player's, or else the table's."""
        return QuotaOwner(guild, table) if self.owner is None else QuotaOwner(guild, owner=self.owner)


class Seat(NamedTuple):
    """A stored record of where a character is.

    While it sits at a table, that table's play has its current numbers.
    """

    character: str
    owner: int
    table: int | None
    sheet: bytes  # as it arrived, or as it was put away
    retired: bool
    request: int


class CastName(NamedTuple):
    """A character without its words, which can take long to read."""

    seat: Seat  # with its numbers as they are now
    name: str
    written: bool  # its words are more than its name


class Saved(NamedTuple):
    """A table as the store has it."""

    guild: int
    desk: bytes | None  # None: damaged
    game: bytes | None
    step: int
    last_request: int
    documents: Mapping[str, StoredDocument]
    damaged: bool


class TableWrite(NamedTuple):
    """One atomic write to one table. None leaves a part as it is."""

    table: int
    guild: int | None
    desk: bytes | None
    game: bytes | None
    step: int
    undoable: bool  # False also clears the steps before it
    members: bytes | None  # a JSON list of the users whom the table names
    entry: LogEntry | None
    versions: Sequence[Version] = ()
    seats: Sequence[Seat] = ()
    taken_offer: str | None = None


class Step(NamedTuple):
    """An action that can be undone or redone, and the game that doing so would leave."""

    entry: LogEntry
    game: bytes | None  # None: the empty table


class Store(Protocol):
    pictures: PictureStore

    async def load(self, table: int) -> Saved | None:
        """Read a table, at its latest step and versions that are not damaged. None if nothing is stored."""

    async def commit(self, *changes: TableWrite) -> bool:
        """Write the changes all at once. False, with nothing written, if a table has logged the request before."""

    async def peek(self, table: int, step: int, *, redo: bool) -> Step | None:
        """Return the step that an undo, or a redo, from `step` would take, or None if there is none."""

    async def rewind(self, change: TableWrite, request: int, actor: int, *, redo: bool) -> bool:
        """Commit an undo or a redo by moving to `change.step`, storing `change.game` there if it has one.

        Return False for a repeated request.
        """

    async def entries(self, table: int, hunt: str | None = None) -> list[LogEntry]:
        """Return the log of one hunt or of the whole table, oldest first, without what was undone."""

    async def cast(
        self, guild: int, owner: int | None = None, table: int | None = None
    ) -> list[tuple[Seat, StoredDocument]]:
        """Return a server's characters with their words: one player's, one table's or all.

        The last played come first.
        """

    async def cast_names(self, guild: int, owner: int) -> list[CastName]:
        """Return a player's characters in a server, without their words. The last played come first."""

    async def writing_sizes(self, keeper: QuotaOwner) -> dict[str, int]:
        """Return the size in bytes of each current document of a table, or character of a player, by its id."""

    async def cast_page(self, guild: int, places: range) -> list[tuple[Seat, StoredDocument]]:
        """Return one page of a server's characters, in the order of their names."""

    async def documents_among(self, guild: int, ids: Collection[str]) -> set[str]:
        """Return those of these ids that a document in this server already has."""

    async def tables_run_by(self, user: int, guild: int) -> list[int]:
        """Return the ids of a server's tables whose desks name this user, the newest first."""

    async def edits(self, guild: int, table: int, user: int, *, table_wide: bool) -> list[Version]:
        """Return the edits that removed something and that a user could restore, latest first, without bodies.

        They are those to the user's characters, those that the user made at this table and, with `table_wide`,
        all those to the table's own documents.
        """

    async def edit(
        self, guild: int, table: int, version: str
    ) -> tuple[Version, StoredDocument | None] | None:
        """Return a stored version and the one that it replaced, or None unless it is a character's or this table's."""

    async def last_edit(self, table: int, user: int) -> Version | None:
        """Return the version that the user's last step at this table wrote, or None if that step was play."""

    async def move(self, source: TableWrite, destination: TableWrite) -> None:
        """Make both changes and hand the source's log and documents to the destination, all at once."""

    async def take_in(self, change: TableWrite, entries: list[LogEntry]) -> bool:
        """Commit an imported table together with its old log. Return False for a repeated request."""

    # An erasure counts whole or not at all.

    async def erase(self, table: int, seats: Sequence[Seat]) -> None:
        """Destroy a table and its documents. The characters that sat there go to `seats`."""

    async def erase_server(self, guild: int, tables: Sequence[int]) -> None:
        """Destroy a server's tables, and its characters."""

    async def forget(self, user: int, changes: Sequence[TableWrite], last_admin_of: Collection[int]) -> None:
        """Erase all that is a user's or names them, committing these changes and destroying the steps before them.

        The hunts of the tables in `last_admin_of` go too.
        """

    async def erase_character(self, guild: int, character: str) -> None:
        """Destroy a character and its earlier versions, unless it sits at a table."""

    async def tables_of(self, user: int, guild: int | None = None) -> list[int]:
        """Return the ids of the tables that hold anything of a user's, in one server or in all."""

    async def tables_in(self, guild: int) -> list[int]:
        """Return the ids of a server's tables."""
