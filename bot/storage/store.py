"""The rules' `Store`, in SQL."""

import sqlite3

from bot.storage.commits import INSERT_CHANGE, GroupCommit
from bot.storage.database import Database
from rules import limits
from rules.state.formats import FORMAT
from rules.store import Change, Entry, Saved

_ENTRY = "log.request, log.actor, log.hunt, log.public, log.private, log.format"
_NO_ENTRY = (None, None, None, None, None, FORMAT)
_RESTORE_BATCH = 500


def _values(change: Change) -> tuple[object, ...]:
    table, guild, desk, game, plan, step, undoable, members, entry = change
    oldest_step = step - limits.UNDO_DEPTH if undoable else step
    return table, guild, desk, game, plan, step, oldest_step, members, *(entry or _NO_ENTRY)


class SqliteStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._commits = GroupCommit(database)

    async def load(self, table: int) -> Saved | None:
        rows = await self._database.run(
            """SELECT guild, desk, tables.format, game, snapshots.format, plan, plans.format, ifnull(snapshots.step, 0)
            FROM tables
            LEFT JOIN snapshots ON snapshots.table_id = id
                AND snapshots.step = (SELECT max(step) FROM snapshots WHERE table_id = id AND NOT undone)
            LEFT JOIN plans ON plans.table_id = id
                AND plans.step = (SELECT max(step) FROM plans WHERE table_id = id AND step <= snapshots.step)
            WHERE id = ?""",
            (table,),
        )
        return Saved(*rows[0]) if rows else None

    async def commit(self, change: Change) -> bool:
        try:
            await self._commits.write(_values(change))
        except sqlite3.IntegrityError as error:
            return _repeated(error)
        return True

    async def peek(self, table: int, step: int, *, redo: bool) -> Entry | None:
        # Undoing needs the step before to be kept still, unless that is the empty table.
        rows = await self._database.run(
            f"""SELECT {_ENTRY} FROM snapshots JOIN log USING (table_id, request)
            WHERE table_id = ?1 AND step = ?2
                AND (?2 = 1 OR EXISTS (SELECT 1 FROM snapshots WHERE table_id = ?1 AND step = ?2 - 1))""",
            (table, step + redo),
        )
        return Entry(*rows[0]) if rows else None

    async def rewind(self, table: int, step: int, request: int, actor: int, *, redo: bool) -> bool:
        try:
            await self._database.run(
                "INSERT INTO rewinds VALUES (?, ?, ?, ?, ?, ?)",
                (table, step + redo, not redo, request, actor, FORMAT),
            )
        except sqlite3.IntegrityError as error:
            return _repeated(error)
        return True

    async def entries(self, table: int, hunt: str | None = None) -> list[Entry]:
        rows = await self._database.run(
            f"SELECT {_ENTRY} FROM log WHERE table_id = ?1 AND NOT undone AND (?2 IS NULL OR hunt = ?2) ORDER BY id",
            (table, hunt),
        )
        return list(map(Entry._make, rows))

    async def move(self, source: Change, destination: Change) -> None:
        tables = destination.table, source.table
        async with self._database.transaction() as run:
            await run("UPDATE OR REPLACE log SET table_id = ? WHERE table_id = ?", tables)
            await run("UPDATE OR REPLACE members SET table_id = ? WHERE table_id = ?", tables)
            await run(INSERT_CHANGE, _values(source))
            await run(INSERT_CHANGE, _values(destination))

    async def restore(self, change: Change, entries: list[Entry]) -> bool:
        own = change.entry.request if change.entry else None
        entries = [entry for entry in entries if entry.request != own]
        async with self._database.transaction() as run:
            if await run("SELECT 1 FROM log WHERE table_id = ? AND request = ?", (change.table, own)):
                return False
            for start in range(0, len(entries), _RESTORE_BATCH):
                batch = entries[start : start + _RESTORE_BATCH]
                await run(
                    "INSERT OR REPLACE INTO log (table_id, request, actor, hunt, public, private, format) VALUES "
                    + ",".join(["(?, ?, ?, ?, ?, ?, ?)"] * len(batch)),
                    [value for entry in batch for value in (change.table, *entry)],
                )
            await run(
                "INSERT OR IGNORE INTO members SELECT DISTINCT actor, table_id FROM log WHERE table_id = ?",
                (change.table,),
            )
            await run(INSERT_CHANGE, _values(change))
        return True

    async def erase(self, table: int) -> None:
        async with self._database.erasure() as run:
            await run("DELETE FROM tables WHERE id = ?", (table,))
            for name in ("snapshots", "plans", "log", "members", "deliveries"):
                await run(f"DELETE FROM {name} WHERE table_id = ?", (table,))

    async def forget(self, change: Change, user: int, *, whole_log: bool) -> None:
        async with self._database.erasure() as run:
            await run(INSERT_CHANGE, _values(change))
            await run(
                """DELETE FROM log WHERE table_id = ?1
                AND (?3 OR actor = ?2 OR instr(CAST(public AS TEXT) || CAST(private AS TEXT), ?2))""",
                (change.table, user, whole_log),
            )
            await run("DELETE FROM members WHERE user = ? AND table_id = ?", (user, change.table))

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
