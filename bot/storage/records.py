"""What the bot remembers beside the game: message ids, departed servers and notes to itself."""

from collections.abc import Iterable

from bot.storage.database import Database
from rules import limits
from rules.state.base import encode
from rules.store import LogEntry


class Records:
    """The queries for what the bot stores beside the game: delivery's records, notes and departed servers."""

    def __init__(self, database: Database) -> None:
        self._run = database.run
        self._erasure = database.erasure

    async def delivery(self, table: int) -> bytes | None:
        """Return a table's stored delivery record, or None."""
        rows = await self._run("SELECT record FROM deliveries WHERE table_id = ?", (table,))
        return rows[0][0] if rows else None

    async def keep_delivery(self, table: int, record: bytes, *, wipe: bool = False) -> None:
        """Store a table's record or, if the table has been erased, delete it. `wipe` erases the one before."""
        keep = """INSERT INTO deliveries (table_id, record) SELECT id, ?2 FROM tables WHERE id = ?1
            ON CONFLICT (table_id) DO UPDATE SET record = ?2, wipe_due = wipe_due AND NOT ?3 RETURNING 1"""
        if not wipe and (await self._run(keep, (table, record, wipe)) or not await self.delivery(table)):
            return
        async with self._erasure() as run:
            if not await run(keep, (table, record, wipe)):
                await run("DELETE FROM deliveries WHERE table_id = ?", (table,))

    async def latest_actions(self, table: int) -> list[tuple[LogEntry, bool]]:
        """Return the actions of a table that `/undo` could reach, oldest first, and whether each is undone."""
        # An undo's own entry has no events.
        rows = await self._run(
            f"""SELECT undone, {", ".join(LogEntry._fields)} FROM log
            WHERE table_id = ? AND length(public) + length(private) > 2 * length('[]') ORDER BY id DESC LIMIT ?""",
            (table, limits.UNDO_DEPTH),
        )
        return [(LogEntry(*entry), bool(undone)) for undone, *entry in reversed(rows)]

    async def deliveries_to_wipe(self) -> list[int]:
        """Return the tables whose messages and record have yet to follow an erasure."""
        return [table for (table,) in await self._run("SELECT table_id FROM deliveries WHERE wipe_due")]

    async def played_last(self) -> list[int]:
        """Return the tables that played in the log's last five minutes.

        A request's id holds milliseconds, from bit 22 up.
        """
        rows = await self._run(
            """SELECT DISTINCT table_id FROM (SELECT table_id, request FROM log ORDER BY id DESC LIMIT 5000)
            WHERE request > (SELECT request FROM log ORDER BY id DESC LIMIT 1) - (300000 << 22)"""
        )
        return [table for (table,) in rows]

    async def note(self, name: str) -> str | None:
        """Return the value that the bot has stored for itself under a name."""
        rows = await self._run("SELECT value FROM notes WHERE name = ?", (name,))
        return rows[0][0] if rows else None

    async def keep_note(self, name: str, value: str) -> None:
        """Store a named value that the bot keeps between runs."""
        await self._run("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, value))

    async def mark_departures(self, present: Iterable[int], now: int) -> None:
        """Start the clock on every stored server that is not `present`, and stop it for those that are."""
        here = encode(list(present)).decode()
        await self._run("DELETE FROM departures WHERE guild IN (SELECT value FROM json_each(?))", (here,))
        await self._run(
            """INSERT OR IGNORE INTO departures
            SELECT guild, ? FROM (SELECT guild FROM tables UNION SELECT guild FROM characters)
            WHERE guild NOT IN (SELECT value FROM json_each(?))""",
            (now, here),
        )

    async def departed_before(self, moment: int) -> list[int]:
        """Return the servers that have been without the bot since before this Unix time."""
        return [
            guild for (guild,) in await self._run("SELECT guild FROM departures WHERE since < ?", (moment,))
        ]

    async def drop_departure(self, guild: int) -> None:
        """Forget that the bot was removed from a server."""
        await self._run("DELETE FROM departures WHERE guild = ?", (guild,))
