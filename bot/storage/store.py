"""The rules' `Store`, in SQL."""

import logging
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from zlib import crc32

from bot.storage import erasures
from bot.storage.database import Database, Transaction
from bot.storage.documents import DocumentReader, write_documents, write_seats
from bot.storage.pictures import SqlitePictures
from rules import limits
from rules.documents.library import Library
from rules.documents.preferences import Preferences
from rules.state.base import FORMAT, encode
from rules.store import LogEntry, PictureStore, Saved, Seat, Step, TableWrite

_INSERT_CHANGE = f"INSERT INTO changes VALUES ({', '.join('?' * 15)})"
_ENTRY = "log.request, log.actor, log.hunt, log.public, log.private, log.format"
_NO_ENTRY = (None, None, None, None, None, FORMAT)

log = logging.getLogger(__name__)


def _values(change: TableWrite) -> tuple[object, ...]:
    """Return the SQL parameters that store one change to a table."""
    desk, game = change.desk, change.game
    oldest_step = change.step - limits.UNDO_DEPTH if change.undoable else change.step
    return (
        *(change.table, change.guild, desk, desk and crc32(desk), game, game and crc32(game)),
        *(change.step, oldest_step, change.members, *(change.entry or _NO_ENTRY)),
    )


async def _write(run: Transaction, *changes: TableWrite) -> None:
    """Write changes to tables, with their documents, inside the caller's transaction."""
    for change in changes:
        await run(_INSERT_CHANGE, _values(change))
        await write_documents(run, change)


async def _run_all(run: Transaction, statements: Iterable[erasures.Statement]) -> None:
    for statement in statements:
        await run(*statement)


@contextmanager
def _unless_repeated() -> Iterator[None]:
    """Leave the block quietly if its write fails because the log has that request already."""
    try:
        yield
    except sqlite3.IntegrityError as error:
        if "log.request" not in str(error):
            raise


class SqliteStore(DocumentReader):
    """Stores tables in SQLite. `rules.store.Store` says what each method does."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.pictures: PictureStore = SqlitePictures(database)

    async def load(self, table: int) -> Saved | None:
        """Read a table, at its latest step and versions that are not damaged. None if nothing is stored."""
        rows = await self._database.run(
            """SELECT guild, CAST(desk AS BLOB), tables.checksum, CAST(game AS BLOB), snapshots.checksum,
                ifnull(step, 0), ifnull((SELECT max(request) FROM log WHERE table_id = ?1), 0)
            FROM tables LEFT JOIN snapshots ON table_id = id
                AND step = (SELECT max(step) FROM snapshots WHERE table_id = ?1 AND NOT undone)
            WHERE id = ?1""",
            (table,),
        )
        if not rows:
            return None
        [(guild, desk, desk_checksum, game, game_checksum, step, last_request)] = rows
        documents, damaged = await self.documents(table)
        if crc32(desk) != desk_checksum:
            desk, damaged = None, True
        if step and crc32(game) != game_checksum:
            (step, game), damaged = await self._last_whole_step(table), True
        if damaged:
            log.warning("Part of table %d is damaged, so it is read as it last stood whole.", table)
        return Saved(guild, desk, game, step, last_request, documents, damaged)

    async def _last_whole_step(self, table: int) -> tuple[int, bytes | None]:
        """Return a table's latest undamaged step and its game, marking later actions as undone in the log."""
        steps = await self._database.run(
            "SELECT step, CAST(game AS BLOB), checksum FROM snapshots WHERE table_id = ? AND NOT undone",
            (table,),
        )
        whole = [(step, game) for step, game, checksum in steps if crc32(game) == checksum]
        step, game = max(whole, default=(0, None))
        await self._database.run(
            """UPDATE log SET undone = 1 WHERE table_id = ?1 AND NOT undone
            AND request IN (SELECT request FROM snapshots WHERE table_id = ?1 AND step > ?2)""",
            (table, step),
        )
        return step, game

    async def commit(self, *changes: TableWrite) -> bool:
        """Write the changes all at once. False, with nothing written, if the request was logged before."""
        change = changes[0]
        with _unless_repeated():
            if len(changes) > 1 or change.versions or change.seats or change.taken_offer:
                async with self._database.transaction() as run:
                    await _write(run, *changes)
            else:
                await self._database.run(_INSERT_CHANGE, _values(change))
            return True
        return False

    async def peek(self, table: int, step: int, *, redo: bool) -> Step | None:
        """Return the step that an undo, or a redo, from `step` would take, or None if there is none."""
        reached = step + 1 if redo else step - 1
        rows = await self._database.run(
            f"""SELECT CAST(reached.game AS BLOB), reached.checksum, {_ENTRY}
            FROM snapshots AS taken JOIN log USING (table_id, request)
            LEFT JOIN snapshots AS reached ON reached.table_id = ?1 AND reached.step = ?3
            WHERE taken.table_id = ?1 AND taken.step = ?2""",
            (table, step + redo, reached),
        )
        for game, checksum, *entry in rows:
            if reached == 0 or (game is not None and crc32(game) == checksum):
                return Step(LogEntry(*entry), game)
        return None

    async def rewind(self, change: TableWrite, request: int, actor: int, *, redo: bool) -> bool:
        """Commit an undo or a redo. Return False for a repeated request."""
        taken = change.step + (not redo)
        with _unless_repeated():
            async with self._database.transaction() as run:
                await run(
                    "INSERT INTO rewinds VALUES (?, ?, ?, ?, ?, ?)",
                    (change.table, taken, not redo, request, actor, FORMAT),
                )
                await write_documents(run, change)
                if change.game:
                    await run(
                        "UPDATE snapshots SET game = ?, checksum = ? WHERE table_id = ? AND step = ?",
                        (change.game, crc32(change.game), change.table, change.step),
                    )
            return True
        return False

    async def entries(self, table: int, hunt: str | None = None) -> list[LogEntry]:
        """Return the log of one hunt or of the whole table, oldest first, without what was undone."""
        rows = await self._database.run(
            f"SELECT {_ENTRY} FROM log WHERE table_id = ?1 AND NOT undone AND (?2 IS NULL OR hunt = ?2) ORDER BY id",
            (table, hunt),
        )
        return list(map(LogEntry._make, rows))

    async def move(self, source: TableWrite, destination: TableWrite) -> None:
        """Make both changes and hand the source's log and documents to the destination, all at once."""
        tables = destination.table, source.table
        async with self._database.transaction() as run:
            await run("UPDATE OR REPLACE log SET table_id = ? WHERE table_id = ?", tables)
            await run("UPDATE OR REPLACE members SET table_id = ? WHERE table_id = ?", tables)
            # The destination writes its own preferences and library, from both tables'.
            await run(
                """UPDATE versions SET standing = 'earlier', expires_from = ?
                WHERE table_id = ? AND kind IN (?, ?) AND standing = 'latest'""",
                (
                    destination.entry.request if destination.entry else 0,
                    source.table,
                    Preferences.kind,
                    Library.kind,
                ),
            )
            await run("UPDATE versions SET table_id = ?1, written_at = ?1 WHERE table_id = ?2", tables)
            await _write(run, source, destination)

    async def take_in(self, change: TableWrite, entries: list[LogEntry]) -> bool:
        """Commit an imported table together with its old log. Return False for a repeated request."""
        table, own = change.table, change.entry.request if change.entry else None
        with _unless_repeated():
            async with self._database.transaction() as run:
                await run(
                    "INSERT OR IGNORE INTO members SELECT value, ? FROM json_each(?)",
                    (table, encode({entry.actor for entry in entries}).decode()),
                )
                await self._database.run_many(
                    f"""INSERT INTO log (table_id, {", ".join(LogEntry._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?)
                    ON CONFLICT (table_id, request) DO UPDATE SET undone = 0""",
                    [(table, *entry) for entry in entries if entry.request != own],
                )
                await _write(run, change)
            return True
        return False

    async def erase(self, table: int, seats: Sequence[Seat]) -> None:
        """Destroy a table and its documents. The characters that sat there go to `seats`."""
        async with self._database.erasure() as run:
            for (guild,) in await run("SELECT guild FROM tables WHERE id = ?", (table,)):
                await write_seats(run, guild, seats)
            await _run_all(run, erasures.of_table(table))

    async def erase_server(self, guild: int, tables: Sequence[int]) -> None:
        async with self._database.erasure() as run:
            for table in tables:
                await _run_all(run, erasures.of_table(table))
            await _run_all(run, erasures.of_put_away_characters("guild = ?", guild))

    async def erase_character(self, guild: int, character: str) -> None:
        async with self._database.erasure() as run:
            for (owner,) in await run(
                "DELETE FROM characters WHERE guild = ? AND id = ? AND table_id IS NULL RETURNING owner",
                (guild, character),
            ):
                await run(
                    "DELETE FROM versions WHERE owner = ? AND guild = ? AND document = ?",
                    (owner, guild, character),
                )

    async def forget(self, user: int, changes: Sequence[TableWrite], last_admin_of: Collection[int]) -> None:
        """Erase all that is a user's or names them, and commit these changes with it."""
        async with self._database.erasure() as run:
            for change in changes:
                await _write(run, change)
                await _run_all(
                    run, erasures.of_member(change.table, user, last_admin=change.table in last_admin_of)
                )
            await _run_all(run, erasures.of_put_away_characters("owner = ?", user))
            await _run_all(run, erasures.of_authorship(user))

    async def expire(self, before: int) -> None:
        """Drop the writing that was replaced or removed before that request, a little at a time."""
        while await self._database.run(
            """DELETE FROM versions WHERE number IN (SELECT number FROM versions WHERE expires_from < ? LIMIT 20)
            RETURNING 1""",
            (before,),
        ):
            pass

    async def trim_logs(self) -> None:
        """Drop the oldest entries of each log that is past its limits, except those that `/undo` can reach."""
        for (table,) in await self._database.run("SELECT id FROM tables"):
            await self._database.run(
                """DELETE FROM log WHERE id IN (SELECT id FROM (
                    SELECT id, request, row_number() OVER newest AS entries,
                        sum(length(public) + length(private)) OVER newest AS bytes
                    FROM log WHERE table_id = ?1 WINDOW newest AS (ORDER BY id DESC)
                ) WHERE (entries > ?2 OR bytes > ?3)
                    AND request NOT IN (SELECT ifnull(request, 0) FROM snapshots WHERE table_id = ?1))""",
                (table, limits.LOG_ENTRIES, limits.LOG_BYTES),
            )

    async def tables_of(self, user: int, guild: int | None = None) -> list[int]:
        """Return the ids of the tables that hold anything of a user's, in one server or in all."""
        rows = await self._database.run(
            "SELECT id FROM members JOIN tables ON id = table_id WHERE user = ?1 AND (?2 IS NULL OR guild = ?2)",
            (user, guild),
        )
        return [table for (table,) in rows]

    async def tables_in(self, guild: int) -> list[int]:
        return [
            table for (table,) in await self._database.run("SELECT id FROM tables WHERE guild = ?", (guild,))
        ]
