"""The open database: one connection that coroutines share, and the VACUUM that finishes an erasure."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

import aiosqlite

from bot.storage import schema
from bot.storage.backups import back_up_before_migrating, create_private, expire_backups
from rules.store import StoreFailed

log = logging.getLogger(__name__)

SqlRow = tuple[Any, ...]
Transaction = Callable[[str, Sequence[object]], Awaitable[list[SqlRow]]]

SMALL_BYTES = 16 * 1024 * 1024  # nobody notices the VACUUM of a file up to this size
_BUSY_MILLISECONDS = 5000  # Python's default


class Database:
    """The bot's one connection to its SQLite file, which runs one transaction at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: aiosqlite.Connection | None = None
        self._gate = asyncio.Lock()  # keeps other statements out of a transaction

    async def open(self) -> None:
        schema.check_sqlite()
        if self.path != schema.IN_MEMORY:
            await asyncio.to_thread(prepare_file, self.path)
        try:
            self._connection = await aiosqlite.connect(
                self.path, isolation_level=None, factory=schema.Connection
            )
        except sqlite3.Error as error:
            raise schema.unwritable(self.path, error) from error

    async def close(self) -> None:
        async with self._gate:
            connection, self._connection = self._connection, None
            if connection:
                await connection.close()

    @property
    def connection(self) -> aiosqlite.Connection:
        if self._connection is None:
            raise StoreFailed("the database is closed")
        return self._connection

    async def run(self, statement: str, parameters: Sequence[object] = ()) -> list[SqlRow]:
        """Run one statement as a transaction of its own, and return its rows."""
        if self._gate.locked():
            async with self._gate:
                pass  # held any longer, it would make the next statement wait in turn, and so on
        return await self._run(statement, parameters)

    async def _run(self, statement: str, parameters: Sequence[object] = ()) -> list[SqlRow]:
        """Run one SQL statement and return its rows, raising StoreFailed if SQLite fails."""
        with _failing_as_store():
            return cast("list[SqlRow]", await self.connection.execute_fetchall(statement, parameters))

    async def run_many(self, statement: str, rows: Iterable[SqlRow]) -> None:
        """Run a statement once for each row, as part of the transaction that the caller has open."""
        with _failing_as_store():
            await self.connection.executemany(statement, rows)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Run several statements that count all together or not at all. Other statements wait meanwhile."""
        async with self._gate:
            try:
                await self._run("BEGIN IMMEDIATE")  # inside the guard: a cancelled BEGIN still begins
                yield self._run
                await self._run("COMMIT")
            except BaseException:
                await self.connection.rollback()
                raise

    @asynccontextmanager
    async def erasure(self) -> AsyncIterator[Transaction]:
        """Run a transaction whose deleted text must also leave the files.

        `secure_delete` zeroes a deleted row, but not the stale copies that moving it between pages has left.
        Only VACUUM drops those. A small file gets it at once, and a large one when the housekeeper decides.
        """
        async with self.transaction() as run:
            yield run
            await run(schema.MARK_VACUUM_DUE, ())
        await self._scrub(vacuum=False)

    async def vacuum_due_since(self) -> int | None:
        """Return the Unix time of the oldest erasure that still waits for a VACUUM, if one does."""
        rows = await self.run("SELECT CAST(value AS INTEGER) FROM notes WHERE name = 'vacuum due'")
        return rows[0][0] if rows else None

    async def vacuum(self) -> None:
        """Rebuild the file from its rows, while every other statement waits. After a failure it stays due."""
        await self._scrub(vacuum=True)

    async def _scrub(self, *, vacuum: bool) -> None:
        """Empty the write-ahead log, where deleted text lingers too, and VACUUM if asked to or if that is quick."""
        try:
            async with self._gate:
                [(size,)] = await self._run(
                    "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
                )
                await self._empty_log()
                if vacuum or size <= SMALL_BYTES:
                    await self._vacuum()
                    await self._empty_log()
                    await self._run("DELETE FROM notes WHERE name = 'vacuum due'")
        except StoreFailed as failure:  # the rows are gone, so no erasure has failed
            log.warning("Erased text may stay in the database's free space until the next try: %s", failure)

    async def _vacuum(self) -> None:
        """Rewrite the database file with VACUUM, interrupting it if the task is cancelled."""
        try:
            await self._run("VACUUM")
        except asyncio.CancelledError:
            await self.connection.interrupt()  # or a bot that is stopping would wait for it
            raise

    async def _empty_log(self) -> None:
        """Write the write-ahead log into the database and truncate it, failing at once if a reader prevents that."""
        await self._run("PRAGMA busy_timeout=0")  # waiting for a backup to finish would hold up all play
        try:
            [(busy, _, _)] = await self._run("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            await self._run(f"PRAGMA busy_timeout={_BUSY_MILLISECONDS}")
        if busy:
            raise StoreFailed("another program, such as a backup, is reading the database")


@contextmanager
def _failing_as_store() -> Iterator[None]:
    """Turn SQLite's errors into the rules' own. A broken constraint is left for the caller to interpret."""
    try:
        yield
    except sqlite3.IntegrityError:
        raise
    except sqlite3.Error as error:
        raise StoreFailed(str(error)) from error


def prepare_file(path: Path) -> None:
    """Create the database, or else check every page of it and bring it up to date after a backup."""
    try:
        if new := not path.exists():
            create_private(path)
        version = schema.check_file(path, thorough=True)
        for suffix in ("", "-wal", "-shm"):  # checking a file makes the last two, with the mode that it had
            with suppress(FileNotFoundError):
                schema.beside(path, suffix).chmod(0o600)
        expire_backups(path)
        if not schema.is_latest(version):
            if version:
                back_up_before_migrating(path, version)
            elif not new:
                log.warning("The database %s was empty, so the bot starts with no tables.", path)
            with closing(schema.Connection(path, isolation_level=None)) as database:
                schema.migrate(database, version)
    except (OSError, sqlite3.Error) as error:
        raise schema.unwritable(path, error) from error
