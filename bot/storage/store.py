"""The rules' `Store`, in SQL."""

import logging
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from zlib import crc32

from bot.storage.bulk import Handover
from bot.storage.commits import INSERT_CHANGE, GroupCommit
from bot.storage.connection import Transaction
from bot.storage.database import Database
from bot.storage.documents import DocumentReader
from bot.storage.remains import Remains
from bot.storage.statements import Statement, write_seat, write_version
from rules import limits
from rules.documents.library import Library
from rules.documents.preferences import Preferences
from rules.documents.shelf import Stored
from rules.pictures import PictureStore
from rules.state.formats import FORMAT, encode
from rules.store import LogEntry, Saved, Seat, Step, TableWrite, Version

_ENTRY = "log.request, log.actor, log.hunt, log.public, log.private, log.format"
_NO_ENTRY = (None, None, None, None, None, FORMAT)

log = logging.getLogger(__name__)


def _values(change: TableWrite) -> tuple[object, ...]:
    desk, game = change.desk, change.game
    oldest_step = change.step - limits.UNDO_DEPTH if change.undoable else change.step
    return (
        *(change.table, change.guild, desk, desk and crc32(desk), game, game and crc32(game)),
        *(change.step, oldest_step, change.members, *(change.entry or _NO_ENTRY)),
    )


def _statements(*changes: TableWrite) -> Iterator[Statement]:
    for change in changes:
        yield INSERT_CHANGE, _values(change)
        yield from _documents(change)


def _documents(change: TableWrite) -> Iterator[Statement]:
    for version in change.versions:
        yield from write_version(change.guild, change.table, version)
    if change.taken_offer:  # only now, since its pictures pass to those versions
        yield "DELETE FROM versions WHERE id = ? AND guild = ?", (change.taken_offer, change.guild)
    for seat in change.seats:
        yield write_seat(change.guild, seat)


async def _run_all(run: Transaction, statements: Iterable[Statement]) -> None:
    for statement in statements:
        await run(*statement)


class SqliteStore(DocumentReader):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._commits = GroupCommit(database)
        self.pictures: PictureStore = database.pictures
        self._bulk = database.bulk
        self._remains = Remains(database)

    async def load(self, table: int) -> Saved | None:
        await self._remains.clear("table", table)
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
        [(guild, desk, desk_checksum, game, game_checksum, step, stamp)] = rows
        documents, damaged = await self.shelf(table)
        if crc32(desk) != desk_checksum:
            desk, damaged = None, True
        if step and crc32(game) != game_checksum:
            (step, game), damaged = await self._last_whole_step(table), True
        if damaged:
            log.warning("Part of table %d is damaged, so it is read as it last stood whole.", table)
        return Saved(guild, desk, game, step, stamp, documents, damaged)

    async def _last_whole_step(self, table: int) -> tuple[int, bytes | None]:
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

    async def edits(self, guild: int, table: int, user: int, *, table_wide: bool) -> list[Version]:
        await self._remains.clear_characters_of(guild, user)
        return await super().edits(guild, table, user, table_wide=table_wide)

    async def edit(self, guild: int, table: int, version: str) -> tuple[Version, Stored | None] | None:
        found = await super().edit(guild, table, version)
        if found and found[0].owner and await self._remains.clear_characters_of(guild, found[0].owner):
            return await super().edit(guild, table, version)
        return found

    async def commit(self, *changes: TableWrite) -> bool:
        change = changes[0]
        if len(changes) > 1 or change.versions or change.seats or change.taken_offer:
            return await self._write(_statements(*changes))
        try:
            await self._commits.write(_values(change))
        except sqlite3.IntegrityError as error:
            return _repeated(error)
        return True

    async def _write(self, statements: Iterable[Statement]) -> bool:
        try:
            async with self._database.transaction() as run:
                await _run_all(run, statements)
        except sqlite3.IntegrityError as error:
            return _repeated(error)
        return True

    async def peek(self, table: int, step: int, *, redo: bool) -> Step | None:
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
        taken = change.step + (not redo)
        statements: list[Statement] = [
            (
                "INSERT INTO rewinds VALUES (?, ?, ?, ?, ?, ?)",
                (change.table, taken, not redo, request, actor, FORMAT),
            ),
            *_documents(change),
        ]
        if change.game:
            update = "UPDATE snapshots SET game = ?, checksum = ? WHERE table_id = ? AND step = ?"
            statements.append((update, (change.game, crc32(change.game), change.table, change.step)))
        return await self._write(statements)

    async def entries(self, table: int, hunt: str | None = None) -> list[LogEntry]:
        wanted = "NOT undone AND (? IS NULL OR hunt = ?)", (hunt, hunt)
        rows = await self._bulk.read(_ENTRY, "log", "table_id = ?", (table,), only=wanted)
        return list(map(LogEntry._make, rows))

    async def move(self, source: TableWrite, destination: TableWrite) -> None:
        tables = destination.table, source.table
        async with self._bulk.moving(Handover("log", "table_id", *tables)) as run:
            await run("UPDATE OR REPLACE log SET table_id = ? WHERE table_id = ?", tables)  # those in both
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
            await _run_all(run, _statements(source, destination))

    async def take_in(self, change: TableWrite, entries: list[LogEntry]) -> bool:
        table, own = change.table, change.entry.request if change.entry else None
        if await self._database.run("SELECT 1 FROM log WHERE table_id = ? AND request = ?", (table, own)):
            return False
        entries = [entry for entry in entries if entry.request != own]
        undone = await self._bulk.read("request", "log", "table_id = ?", (table,), only=("undone", ()))
        back = {request for (request,) in undone}.intersection(entry.request for entry in entries)
        async with self._bulk.adding(Handover("log", "table_id", table), LogEntry._fields, entries) as run:
            await run(
                "UPDATE log SET undone = 0 WHERE table_id = ? AND request IN (SELECT value FROM json_each(?))",
                (table, encode(back).decode()),
            )
            await run(
                "INSERT OR IGNORE INTO members SELECT value, ? FROM json_each(?)",
                (table, encode({entry.actor for entry in entries}).decode()),
            )
            await _run_all(run, _statements(change))
        return True

    async def erase(self, table: int, seats: Sequence[Seat]) -> None:
        async with self._database.transaction() as run:
            for (guild,) in await run("SELECT guild FROM tables WHERE id = ?", (table,)):
                await _run_all(run, (write_seat(guild, seat) for seat in seats))
            await self._erase_table(run, table)

    async def erase_server(self, guild: int, tables: Sequence[int]) -> None:
        async with self._database.transaction() as run:
            for table in tables:
                await self._erase_table(run, table)
            await run("DELETE FROM characters WHERE guild = ? AND table_id IS NULL", (guild,))
            await self._remains.note_characters(run, "guild", guild)

    async def _erase_table(self, run: Transaction, table: int) -> None:
        await run("DELETE FROM tables WHERE id = ?", (table,))
        await run("UPDATE characters SET table_id = NULL WHERE table_id = ?", (table,))
        await self._remains.note_table(run, table)

    async def forget(self, user: int, changes: Sequence[TableWrite], last_admin_of: Collection[int]) -> None:
        async with self._database.transaction() as run:
            for change in changes:
                table = change.table
                await _run_all(run, _statements(change))
                await run("DELETE FROM members WHERE user = ? AND table_id = ?", (user, table))
                await self._remains.note_member(run, table, user, last_admin=table in last_admin_of)
            await run("DELETE FROM characters WHERE owner = ? AND table_id IS NULL", (user,))
            await self._remains.note_characters(run, "owner", user)

    def tables_with_remains(self) -> list[int]:
        return self._remains.noted("table")

    async def clear_erased_characters(self, owner: int | None = None) -> None:
        if owner is not None:
            return await self._remains.clear("owner", owner)
        for scope in ("owner", "guild"):
            for whose in self._remains.noted(scope):
                await self._remains.clear(scope, whose)
        return None

    async def tables_of(self, user: int, guild: int | None = None) -> list[int]:
        rows = await self._database.run(
            "SELECT id FROM members JOIN tables ON id = table_id WHERE user = ?1 AND (?2 IS NULL OR guild = ?2)",
            (user, guild),
        )
        return [table for (table,) in rows]

    async def tables_in(self, guild: int) -> list[int]:
        return [
            table for (table,) in await self._database.run("SELECT id FROM tables WHERE guild = ?", (guild,))
        ]


def _repeated(error: sqlite3.IntegrityError) -> bool:
    if "log.request" not in str(error):
        raise error
    return False
