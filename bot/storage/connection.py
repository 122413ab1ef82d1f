"""One connection, shared safely between coroutines."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import aiosqlite

from bot.storage.schema import connect
from bot.storage.statements import Statement
from rules.store import StoreFailed

SqlRow = tuple[Any, ...]
Transaction = Callable[[str, Sequence[object]], Awaitable[list[SqlRow]]]


@dataclass
class Recording:
    """The statements that may have changed the database, in the order in which they ran."""

    statements: list[Statement] = field(default_factory=list)
    repeatable: bool = True  # until one is cancelled, rolled back, or fails through no fault of its own

    def take(self) -> list[Statement]:
        taken, self.statements = self.statements, []
        return taken


class SharedConnection:
    """Single statements run side by side. A transaction keeps them out, or they would become part of it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.recording: Recording | None = None
        self._connection: aiosqlite.Connection | None = None
        self._gate = asyncio.Lock()

    async def connect(self) -> None:
        try:
            if self._connection is None:
                self._connection = await aiosqlite.Connection(lambda: connect(self.path), iter_chunk_size=64)
        except sqlite3.Error as error:
            raise StoreFailed(str(error)) from error

    async def disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    @property
    def connection(self) -> aiosqlite.Connection:
        if self._connection is None:
            raise StoreFailed("the database is closed")
        return self._connection

    async def run(self, statement: str, parameters: Sequence[object] = ()) -> list[SqlRow]:
        if self._gate.locked():
            async with self._gate:
                pass  # held any longer, it would make the next statement wait in turn, and so on
        return await self._run(statement, parameters)

    async def _run(self, statement: str, parameters: Sequence[object]) -> list[SqlRow]:
        if self.recording and not statement.startswith(("SELECT", "PRAGMA")):
            self.recording.statements.append((statement, parameters))
        try:
            return cast("list[SqlRow]", await self.connection.execute_fetchall(statement, parameters))
        except sqlite3.IntegrityError:
            raise
        except sqlite3.Error as error:
            self._spoil_recording()
            raise StoreFailed(str(error)) from error
        except BaseException:
            self._spoil_recording()
            raise

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[Transaction]:
        """Other statements wait. Those already sent run before the first of these."""
        async with self._gate:
            yield self._run

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self.alone() as run:
            try:
                await run("BEGIN IMMEDIATE", ())  # inside the guard: a cancelled BEGIN still begins
                yield run
                await run("COMMIT", ())
            except BaseException:
                self._spoil_recording()
                await self.connection.rollback()
                raise

    def _spoil_recording(self) -> None:
        if self.recording:
            self.recording.repeatable = False
