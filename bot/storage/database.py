"""One connection, shared safely between coroutines."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, cast

import aiosqlite

from bot.storage.schema import IN_MEMORY, PRAGMAS, create_schema, prepare_file
from rules.store import StoreFailed

Row = tuple[Any, ...]


class Database:
    """Single statements run side by side. A transaction keeps them out, or they would become part of it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: aiosqlite.Connection | None = None
        self._gate = asyncio.Lock()

    async def open(self) -> None:
        if self.path != IN_MEMORY:
            await asyncio.to_thread(prepare_file, self.path)
        self._connection = await aiosqlite.connect(self.path, isolation_level=None)
        if self.path == IN_MEMORY:
            await self._connection.executescript(create_schema(0))
        for pragma in PRAGMAS:
            await self.run(pragma)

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

    async def run(self, statement: str, parameters: Sequence[object] = ()) -> list[Row]:
        if self._gate.locked():
            async with self._gate:
                return await self._run(statement, parameters)
        return await self._run(statement, parameters)

    async def _run(self, statement: str, parameters: Sequence[object]) -> list[Row]:
        try:
            return cast("list[Row]", await self.connection.execute_fetchall(statement, parameters))
        except sqlite3.IntegrityError:
            raise
        except sqlite3.Error as error:
            raise StoreFailed(str(error)) from error

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator["Transaction"]:
        async with self._gate:
            try:
                await self._run("BEGIN IMMEDIATE", ())  # inside the guard: a cancelled BEGIN still begins
                yield self._run
                await self._run("COMMIT", ())
            except BaseException:
                await self.connection.rollback()
                raise

    async def wipe_journal(self) -> None:
        """Deleted text lingers in the write-ahead log until that is emptied."""
        await self.run("PRAGMA wal_checkpoint(TRUNCATE)")


Transaction = Callable[[str, Sequence[object]], Awaitable[list[Row]]]
