"""The rows that an erasure leaves behind, which are too many to delete while other tables wait.

An erasure is one short transaction, which also notes its remains. The note stays until they are gone, and nothing is
read of a table that has one. So wherever a kill or a failure stops the work, nobody sees a part of it.
"""

import json
from typing import Literal

from bot.storage.connection import Transaction
from bot.storage.database import Database
from rules.documents.clues import Notebook
from rules.documents.preferences import Preferences

# Characters are erased by their `owner` or by their `guild`.
Scope = Literal["table", "owner", "guild"]

_VERSIONS_AT_ONCE = 5  # each can be a whole hunt


class Remains:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._bulk = database.bulk

    async def note_table(self, run: Transaction, table: int) -> None:
        await self._note(run, "table", table, {})

    async def note_member(self, run: Transaction, table: int, user: int, *, last_admin: bool) -> None:
        await self._note(run, "table", table, {"user": user, "last_admin": last_admin})

    async def note_characters(self, run: Transaction, scope: Scope, whose: int) -> None:
        """What is written from now on is not part of it."""
        [(latest,)] = await run("SELECT ifnull(max(number), 0) FROM versions", ())
        await self._note(run, scope, whose, {"latest": latest})

    async def _note(self, run: Transaction, scope: Scope, key: int, details: dict[str, int]) -> None:
        self._database.erasing.add(name := _name(scope, key))
        await run("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(details)))

    def noted(self, scope: Scope) -> list[int]:
        names = (name.split() for name in self._database.erasing)
        return [int(key) for _, kind, key in names if kind == scope]

    async def clear(self, scope: Scope, key: int) -> None:
        """It costs nothing where there are none. For a table's, hold its lock."""
        name = _name(scope, key)
        while name in self._database.erasing:
            async with self._database.alone() as run:  # so that no erasure is between the set and its commit
                notes = await run("SELECT value FROM notes WHERE name = ?", (name,))
                if not notes:
                    self._database.erasing.discard(name)
                    return
            [(note,)] = notes
            if scope != "table":
                await self._clear_characters(scope, key, **json.loads(note))
            elif details := json.loads(note):
                await self._clear_member(key, **details)
            else:
                await self._clear_table(key)
            async with self._database.erasure() as run:
                await run("DELETE FROM notes WHERE name = ? AND value = ?", (name, note))

    async def clear_characters_of(self, guild: int, owner: int) -> bool:
        """Says whether there were any."""
        noted = not self._database.erasing.isdisjoint((_name("guild", guild), _name("owner", owner)))
        await self.clear("guild", guild)
        await self.clear("owner", owner)
        return noted

    async def _clear_table(self, table: int) -> None:
        await self._bulk.delete("log", "table_id = ?", (table,))
        await self._delete_versions("table_id = ?", table)
        for name in ("snapshots", "members", "deliveries"):
            await self._database.run(f"DELETE FROM {name} WHERE table_id = ?", (table,))

    async def _clear_member(self, table: int, *, user: int, last_admin: bool) -> None:
        await self._database.run(
            """DELETE FROM snapshots
            WHERE table_id = ?1 AND step < (SELECT max(step) FROM snapshots WHERE table_id = ?1)""",
            (table,),
        )
        # A notebook starts with its writer, and is found by that even if the rest is damaged.
        clues = "table_id = ? AND kind = ? AND CAST(substr(body, 1, 40) AS TEXT) GLOB ?"
        await self._delete_versions(clues, table, Notebook.kind, f'{{"writer":{user}[,}}]*')
        if last_admin:
            await self._bulk.delete("log", "table_id = ?", (table,))
            hunts = "table_id = ? AND kind NOT IN (?, ?)"
            await self._delete_versions(hunts, table, Preferences.kind, Notebook.kind)
        else:
            await self._strike_from_log(table, user)

    async def _strike_from_log(self, table: int, user: int) -> None:
        """The rest of an action that named them is others', unless it is too damaged to tell apart."""
        async for these in self._bulk.to_change("log", "table_id = ?", (table,)):
            async with self._database.transaction() as run:
                await run(f"DELETE FROM log WHERE {these} AND actor = ?", (user,))
                for column in ("public", "private"):
                    events = f"CAST({column} AS TEXT)"
                    await run(
                        f"""UPDATE log SET {column} = CAST((
                            SELECT json_group_array(json(value))
                            FROM json_each(iif(json_valid({events}), {events}, '[]'))
                            WHERE type = 'object' AND NOT instr(value, ?1)
                        ) AS BLOB) WHERE {these} AND instr({events}, ?1)""",
                        (str(user),),
                    )

    async def _clear_characters(self, scope: Scope, whose: int, *, latest: int) -> None:
        gone = f"""{scope} = ? AND number <= ? AND owner IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM characters WHERE guild = versions.guild AND id = document)"""
        await self._delete_versions(gone, whose, latest)
        if scope == "owner":
            edited = "actor = ? AND number <= ?", (whose, latest)
            async for these in self._bulk.to_change("versions", *edited, rows=_VERSIONS_AT_ONCE):
                await self._database.run(f"UPDATE versions SET actor = NULL WHERE {these}")

    async def _delete_versions(self, condition: str, *parameters: object) -> None:
        await self._bulk.delete("versions", condition, parameters, rows=_VERSIONS_AT_ONCE)


def _name(scope: Scope, key: int) -> str:
    return f"erasing {scope} {key}"
