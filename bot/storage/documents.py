"""Reading documents' versions and characters' seats."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from zlib import crc32

from bot.storage.connection import SqlRow
from bot.storage.database import Database
from bot.storage.statements import STORED
from rules.documents.edits import Summary
from rules.documents.shelf import Stored
from rules.state.formats import encode
from rules.store import Seat, Version

MOST_LISTED = 500

_EDIT = "id, document, owner, request, actor, parts, excerpt, lossy, standing, kind, label, removed"
_SEATED = """characters CROSS JOIN versions INDEXED BY latest_versions ON versions.guild = characters.guild
    AND ifnull(versions.table_id, 0) = 0 AND document = characters.id AND standing = 'latest'"""


class DocumentReader:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def shelf(self, table: int) -> tuple[dict[str, Stored], bool]:
        """The latest whole version of each of a table's documents, and whether a later one was damaged."""
        columns = f"document, checksum, previous, {STORED}"
        rows = await self._database.run(
            f"""SELECT {columns} FROM versions WHERE table_id = ?1 AND standing = 'latest'
            UNION ALL SELECT {columns} FROM {_SEATED} WHERE characters.table_id = ?1""",
            (table,),
        )
        found = {row[0]: await self._whole(row[1:]) for row in rows}
        damaged = any(crc32(body) != checksum for _, checksum, _, _, _, body, _ in rows)
        return {key: stored for key, stored in found.items() if stored}, damaged

    async def _whole(self, row: SqlRow) -> Stored | None:
        """That version or, if it is damaged, the nearest before it that is not."""
        checksum, previous, kind, label, body, removed = row
        if crc32(body) == checksum:
            return Stored(kind, label, body, bool(removed))
        if earlier := await self._numbered(previous):
            return earlier
        with suppress(ValueError, KeyError):  # with no other version, a wrong letter is better than nothing
            return Stored.of(Stored(kind, label, body).read(""), removed=bool(removed))
        return None

    async def _numbered(self, number: int | None) -> Stored | None:
        rows = await self._database.run(
            f"SELECT checksum, previous, {STORED} FROM versions WHERE number = ?", (number,)
        )
        return await self._whole(rows[0]) if rows else None

    async def cast(
        self, guild: int, owner: int | None = None, table: int | None = None
    ) -> list[tuple[Seat, Stored]]:
        wanted = {"guild": guild, "owner": owner, "table_id": table}
        given = {f"characters.{column} = ?": value for column, value in wanted.items() if value is not None}
        rows = await self._database.run(
            f"""SELECT characters.id, characters.owner, characters.table_id, characters.sheet, retired,
                max(characters.request, ifnull((
                    SELECT request FROM log WHERE table_id = characters.table_id AND actor = characters.owner
                    ORDER BY request DESC LIMIT 1
                ), 0)) AS played,
                checksum, previous, {STORED}
            FROM {_SEATED} WHERE {" AND ".join(given)} ORDER BY played DESC, characters.table_id IS NULL""",
            list(given.values()),
        )
        return await self._with_words(rows)

    async def cast_page(self, guild: int, places: range) -> list[tuple[Seat, Stored]]:
        rows = await self._database.run(
            f"""SELECT characters.id, characters.owner, characters.table_id, characters.sheet, retired,
                characters.request, checksum, previous, {STORED}
            FROM {_SEATED} WHERE characters.guild = ?
            ORDER BY label COLLATE NOCASE, characters.id LIMIT ? OFFSET ?""",
            (guild, len(places), places.start),
        )
        return await self._with_words(rows)

    async def documents_among(self, guild: int, ids: Collection[str]) -> set[str]:
        rows = await self._database.run(
            """SELECT document FROM versions INDEXED BY latest_versions
            WHERE guild = ? AND standing = 'latest' AND document IN (SELECT value FROM json_each(?))""",
            (guild, encode(list(ids)).decode()),
        )
        return {document for (document,) in rows}

    async def tables_run_by(self, user: int, guild: int) -> list[int]:
        rows = await self._database.run(
            """SELECT id FROM members JOIN tables ON id = table_id
            WHERE user = ?1 AND guild = ?2 AND instr(CAST(desk AS TEXT), ?1) ORDER BY id DESC""",
            (user, guild),
        )
        return [table for (table,) in rows]

    async def _with_words(self, rows: Iterable[SqlRow]) -> list[tuple[Seat, Stored]]:
        cast = []
        for row in rows:
            words = await self._whole(row[6:]) or Stored(row[8], row[9], b'{"name":"Executioner"}')
            cast.append((Seat(row[0], row[1], row[2], row[3], bool(row[4]), row[5]), words))
        return cast

    async def edits(self, guild: int, table: int, user: int, *, table_wide: bool) -> list[Version]:
        rows = await self._database.run(
            f"""SELECT {_EDIT} FROM versions AS edit
            WHERE ((owner = ?3 AND guild = ?1) OR (actor = ?3 AND written_at = ?2) OR (?4 AND table_id = ?2))
                AND lossy AND (table_id = ?2 OR owner IS NOT NULL)
                AND (standing = 'offered' OR previous IS NULL
                    OR EXISTS (SELECT 1 FROM versions WHERE number = edit.previous))
            ORDER BY number DESC LIMIT {MOST_LISTED}""",
            (guild, table, user, table_wide),
        )
        return [_version(row) for row in rows]

    async def edit(self, guild: int, table: int, version: str) -> tuple[Version, Stored | None] | None:
        rows = await self._database.run(
            f"""SELECT {_EDIT}, body, sheet, checksum, previous FROM versions
            WHERE id = ?3 AND guild = ?1 AND ifnull(table_id, ?2) = ?2""",
            (guild, table, version),
        )
        if not rows:
            return None
        *row, body, sheet, checksum, previous = rows[0]
        edit, earlier = _version(tuple(row), body, sheet), await self._numbered(previous)
        if crc32(body) != checksum or (previous and not earlier and not edit.offered):
            return None
        return edit, earlier

    async def last_edit(self, table: int, user: int) -> Version | None:
        rows = await self._database.run(
            f"""SELECT {_EDIT} FROM versions
            WHERE actor = ?2 AND written_at = ?1 AND parts IS NOT NULL AND standing != 'offered'
                AND request >= ifnull((
                    SELECT request FROM log WHERE table_id = ?1 AND actor = ?2 ORDER BY request DESC LIMIT 1
                ), 0)
            ORDER BY number DESC LIMIT 1""",
            (table, user),
        )
        return _version(rows[0]) if rows else None

    async def expire(self, before: int) -> None:
        """Drop what was replaced or removed before that request, a little at a time."""
        while await self._database.run(
            """DELETE FROM versions WHERE number IN (SELECT number FROM versions WHERE expires_from < ? LIMIT 20)
            RETURNING 1""",
            (before,),
        ):
            pass


def _version(row: SqlRow, body: bytes = b"", sheet: bytes | None = None) -> Version:
    key, document, owner, request, actor, parts, excerpt, lossy, standing, kind, label, removed = row
    return Version(
        id=key,
        document=document,
        stored=Stored(kind, label, body, bool(removed)),
        owner=owner,
        request=request,
        actor=actor,
        summary=None if parts is None else Summary(parts, excerpt, bool(lossy)),
        sheet=sheet,
        offered=standing == "offered",
    )
