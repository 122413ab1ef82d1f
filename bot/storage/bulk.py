"""Work on more rows than one statement may touch while other tables wait. They play between its batches.

An index should answer each condition, and whoever changes rows has to keep other writers off them.
"""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from itertools import count
from secrets import token_hex
from typing import NamedTuple

from bot.storage.connection import SharedConnection, SqlRow, Transaction
from bot.storage.statements import Statement
from rules.store import StoreFailed

SCATTERED_ROWS = 100  # each may be on a page of its own
NEW_ROWS = 500
NEW_BYTES = 256 * 1024
_UNFINISHED = "unfinished"


class Handover(NamedTuple):
    """Rows of `table` come to belong to `owner`, which `column` holds. With no `former`, they are new."""

    table: str
    column: str
    owner: int
    former: int | None = None


class Bulk:
    def __init__(self, database: SharedConnection, empty_journal: Callable[[], Awaitable[None]]) -> None:
        self._database = database
        self._empty_journal = empty_journal
        self._running: set[str] = set()

    async def read(
        self, columns: str, table: str, condition: str, parameters: Sequence[object], *, only: Statement
    ) -> list[SqlRow]:
        """In the order in which they were added. `only` is a further condition, which needs no index.

        Others may write meanwhile: a row that no longer meets `condition` is left out.
        """
        rows = []
        for these in await self._slices(table, condition, parameters, SCATTERED_ROWS):
            rows += await self._database.run(
                f"SELECT rowid, {columns} FROM {table} NOT INDEXED WHERE {these} AND {condition} AND {only[0]}",
                (*parameters, *only[1]),
            )
        return [row[1:] for row in sorted(rows)]

    async def to_change(
        self, table: str, condition: str, parameters: Sequence[object], *, rows: int = SCATTERED_ROWS
    ) -> AsyncIterator[str]:
        """Conditions that each pick a few of the rows, in the index's order."""
        await self.take_back_unfinished()
        for number, these in enumerate(await self._slices(table, condition, parameters, rows)):
            if number:
                await self._empty_journal()  # or it grows until a checkpoint holds everyone up
            yield these

    async def delete(
        self, table: str, condition: str, parameters: Sequence[object], *, rows: int = SCATTERED_ROWS
    ) -> None:
        """For what an erasure leaves behind. What a failure or a kill has deleted stays deleted."""
        async for these in self.to_change(table, condition, parameters, rows=rows):
            await self._database.run(f"DELETE FROM {table} WHERE {these}")

    def adding(
        self, handover: Handover, columns: Sequence[str], rows: Iterable[SqlRow]
    ) -> AbstractAsyncContextManager[Transaction]:
        """Adds the rows that are new, and then opens the transaction that they stand or fall with."""
        insert = f"INSERT OR IGNORE INTO {handover.table} ({handover.column}, {', '.join(columns)}) VALUES "
        places = f"(?{', ?' * len(columns)})"

        async def statements() -> AsyncIterator[Statement]:
            await self.take_back_unfinished()
            for batch in _batches(rows):
                values = [value for row in batch for value in (handover.owner, *row)]
                yield insert + ", ".join([places] * len(batch)), values

        return self._all_or_none(handover, statements())

    def moving(self, handover: Handover) -> AbstractAsyncContextManager[Transaction]:
        """Likewise for the former owner's rows. One that would clash with the new owner's stays behind."""
        table, column, owner, former = handover
        return self._all_or_none(
            handover,
            (
                (f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {these}", (owner,))
                async for these in self.to_change(table, f"{column} = ?", (former,))
            ),
        )

    async def take_back_unfinished(self) -> None:
        """What a kill or a failure has cut short."""
        notes = await self._database.run(f"SELECT name FROM notes WHERE name GLOB '{_UNFINISHED} *'")
        for (name,) in notes:
            if name.split()[1] not in self._running:
                async with self._database.transaction() as run:
                    for (note,) in await run("DELETE FROM notes WHERE name = ? RETURNING value", (name,)):
                        handover, ids = json.loads(note)
                        await run(*_reversal(Handover(*handover), ids))

    @asynccontextmanager
    async def _all_or_none(
        self, handover: Handover, statements: AsyncIterator[Statement]
    ) -> AsyncIterator[Transaction]:
        """Each batch is committed with a note of its rows, and the last transaction drops the notes."""
        job, numbers = token_hex(8), count()
        self._running.add(job)
        try:
            async for statement, parameters in statements:
                async with self._database.transaction() as run:
                    ids = [row for (row,) in await run(f"{statement} RETURNING rowid", parameters)]
                    name = f"{_UNFINISHED} {job} {next(numbers)}"
                    await run("INSERT INTO notes VALUES (?, ?)", (name, json.dumps([handover, ids])))
            async with self._database.transaction() as run:
                yield run
                await run(f"DELETE FROM notes WHERE name GLOB '{_UNFINISHED} {job} *'", ())
        finally:
            self._running.remove(job)
            with suppress(StoreFailed):  # then the next such work, or the next start, does it
                await self.take_back_unfinished()

    async def _slices(self, table: str, condition: str, parameters: Sequence[object], rows: int) -> list[str]:
        [(listed,)] = await self._database.run(
            f"SELECT json_group_array(rowid) FROM {table} WHERE {condition}", parameters
        )
        ids = json.loads(listed)
        return [_among(ids[start : start + rows]) for start in range(0, len(ids), rows)]


def _among(ids: Iterable[int]) -> str:
    return f"rowid IN ({','.join(map(str, ids))})"


def _reversal(handover: Handover, ids: list[int]) -> Statement:
    table, column, owner, former = handover
    these = f"{_among(ids)} AND +{column} = ?"  # an erased row's id can come round again
    if former is None:
        return f"DELETE FROM {table} WHERE {these}", (owner,)
    return f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {these}", (former, owner)


def _batches(rows: Iterable[SqlRow]) -> Iterator[list[SqlRow]]:
    batch: list[SqlRow] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += sum(len(value) for value in row if isinstance(value, bytes))
        if len(batch) == NEW_ROWS or size >= NEW_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
