"""Reading and writing the versions of documents, and the rows that say where each character is."""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import cast
from zlib import crc32

from bot.storage.database import Database, SqlRow, Transaction
from bot.storage.deltas import SHRINK_PREDECESSOR, apply_deltas
from bot.storage.pictures import write_pictures
from rules import limits
from rules.documents.edits import Summary
from rules.documents.table_documents import StoredDocument
from rules.state.base import encode
from rules.store import CastName, QuotaOwner, Seat, TableWrite, Version

MOST_LISTED = 500
_ROW_BYTES = 300  # what a version takes beside its body and its sheet, roughly

_STORED = "kind, label, CAST(body AS BLOB), removed"
_KEPT = "(table_id = ?2 OR (owner = ?3 AND guild = ?1))"  # its parameters are a `Keeper`
_PLAYED = """max(characters.request, ifnull((
    SELECT request FROM log WHERE table_id = characters.table_id AND actor = characters.owner
    ORDER BY request DESC LIMIT 1
), 0)) AS played"""
_EDIT = "id, document, owner, request, actor, parts, excerpt, lossy, standing, kind, label, removed"
_SEATED = """characters CROSS JOIN versions INDEXED BY latest_versions ON versions.guild = characters.guild
    AND ifnull(versions.table_id, 0) = 0 AND document = characters.id AND standing = 'latest'"""


class DocumentReader:
    """The store's queries for documents, their edits, and where characters sit."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def documents(self, table: int) -> tuple[dict[str, StoredDocument], bool]:
        """Return the latest whole version of each of a table's documents, and whether a later one was damaged."""
        columns = f"document, checksum, previous, {_STORED}"
        rows = await self._database.run(
            f"""SELECT {columns} FROM versions WHERE table_id = ?1 AND standing = 'latest'
            UNION ALL SELECT {columns} FROM {_SEATED} WHERE characters.table_id = ?1""",
            (table,),
        )
        found = {row[0]: await self._whole(row[1:]) for row in rows}
        damaged = any(crc32(body) != checksum for _, checksum, _, _, _, body, _ in rows)
        return {key: stored for key, stored in found.items() if stored}, damaged

    async def _whole(self, row: SqlRow) -> StoredDocument | None:
        """Return a row's version or, if it is damaged, the nearest before it that is not."""
        checksum, previous, kind, label, body, removed = row
        if crc32(body) == checksum:
            return StoredDocument(kind, label, body, bool(removed))
        if earlier := await self._numbered(previous):
            return earlier
        with suppress(ValueError, KeyError):  # with no other version, a wrong letter is better than nothing
            return StoredDocument.of(StoredDocument(kind, label, body).read(""), removed=bool(removed))
        return None

    async def _numbered(self, number: int | None) -> StoredDocument | None:
        """Read a version by its number. A damaged one gives the nearest before it, and a lost delta gives None."""
        rows = await self._database.run(
            f"SELECT base, checksum, previous, {_STORED} FROM versions WHERE number = ?", (number,)
        )
        for base, checksum, previous, kind, label, stored, removed in rows:
            if base is None:
                return await self._whole((checksum, previous, kind, label, stored, removed))
            if body := await self._body(number):
                return StoredDocument(kind, label, body, bool(removed))
        return None

    async def _body(self, number: int | None) -> bytes | None:
        """Rebuild a version's body from the nearest whole one after it. None if that fails its checksum."""
        chain = await self._database.run(
            """WITH RECURSIVE chain (link) AS (
                SELECT ? UNION SELECT base FROM versions JOIN chain ON number = link
            )
            SELECT CAST(body AS BLOB), checksum FROM versions JOIN chain ON number = link ORDER BY number DESC""",
            (number,),
        )
        if not chain:
            return None
        whole, *deltas = (body for body, _ in chain)
        body = await asyncio.to_thread(apply_deltas, whole, deltas) if deltas else whole
        return body if body is not None and crc32(body) == chain[-1][1] else None

    async def writing_sizes(self, keeper: QuotaOwner) -> dict[str, int]:
        """Return the size in bytes of each current document of a table or a player, by its id."""
        rows = await self._database.run(
            f"SELECT document, length(body) FROM versions WHERE {_KEPT} AND standing = 'latest' AND NOT removed",
            keeper,
        )
        return dict(cast("list[tuple[str, int]]", rows))

    async def cast_names(self, guild: int, owner: int) -> list[CastName]:
        """Return a player's characters in a server, without their words. The last played come first."""
        rows = await self._database.run(
            f"""SELECT characters.id, characters.owner, characters.table_id, CAST(ifnull((
                    SELECT iif(checksum = crc32(CAST(game AS BLOB)), json_extract(CAST(game AS TEXT), ?3), NULL)
                    FROM snapshots WHERE table_id = characters.table_id AND NOT undone ORDER BY step DESC LIMIT 1
                ), characters.sheet) AS BLOB), retired, {_PLAYED},
                label, length(body) > length(CAST(json_object('name', label) AS BLOB))
            FROM {_SEATED} WHERE characters.guild = ?1 AND characters.owner = ?2
            ORDER BY played DESC, characters.table_id IS NULL""",
            (guild, owner, f'$.sheets."{owner}"'),
        )
        return [CastName(_seat(row), row[6], bool(row[7])) for row in rows]

    async def cast(
        self, guild: int, owner: int | None = None, table: int | None = None
    ) -> list[tuple[Seat, StoredDocument]]:
        """Return a server's characters with their documents, or only one player's or one table's."""
        wanted = {"guild": guild, "owner": owner, "table_id": table}
        given = {f"characters.{column} = ?": value for column, value in wanted.items() if value is not None}
        rows = await self._database.run(
            f"""SELECT characters.id, characters.owner, characters.table_id, characters.sheet, retired, {_PLAYED},
                checksum, previous, {_STORED}
            FROM {_SEATED} WHERE {" AND ".join(given)} ORDER BY played DESC, characters.table_id IS NULL""",
            list(given.values()),
        )
        return await self._with_words(rows)

    async def cast_page(self, guild: int, places: range) -> list[tuple[Seat, StoredDocument]]:
        """Return one page of a server's characters, in the order of their names."""
        rows = await self._database.run(
            f"""SELECT characters.id, characters.owner, characters.table_id, characters.sheet, retired,
                characters.request, checksum, previous, {_STORED}
            FROM {_SEATED} WHERE characters.guild = ?
            ORDER BY label COLLATE NOCASE, characters.id LIMIT ? OFFSET ?""",
            (guild, len(places), places.start),
        )
        return await self._with_words(rows)

    async def documents_among(self, guild: int, ids: Collection[str]) -> set[str]:
        """Return those of these ids that a document in this server already has."""
        rows = await self._database.run(
            """SELECT document FROM versions INDEXED BY latest_versions
            WHERE guild = ? AND standing = 'latest' AND document IN (SELECT value FROM json_each(?))""",
            (guild, encode(list(ids)).decode()),
        )
        return {document for (document,) in rows}

    async def tables_run_by(self, user: int, guild: int) -> list[int]:
        """Return the ids of a server's tables whose desks name this user, the newest first."""
        rows = await self._database.run(
            """SELECT id FROM members JOIN tables ON id = table_id
            WHERE user = ?1 AND guild = ?2 AND instr(CAST(desk AS TEXT), ?1) ORDER BY id DESC""",
            (user, guild),
        )
        return [table for (table,) in rows]

    async def _with_words(self, rows: Iterable[SqlRow]) -> list[tuple[Seat, StoredDocument]]:
        """Pair each character's seat with its document, or with a blank one if that is damaged."""
        found = []
        for row in rows:
            words = await self._whole(row[6:]) or StoredDocument(row[8], row[9], b'{"name":"Executioner"}')
            found.append((_seat(row), words))
        return found

    async def edits(self, guild: int, table: int, user: int, *, table_wide: bool) -> list[Version]:
        """Return the edits that removed something and that a user could restore, latest first."""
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

    async def edit(
        self, guild: int, table: int, version: str
    ) -> tuple[Version, StoredDocument | None] | None:
        """Return one version of a document with the one before it, or None if either is gone or damaged."""
        rows = await self._database.run(
            f"""SELECT {_EDIT}, number, sheet, previous FROM versions
            WHERE id = ?3 AND guild = ?1 AND ifnull(table_id, ?2) = ?2""",
            (guild, table, version),
        )
        if not rows:
            return None
        *row, number, sheet, previous = rows[0]
        body, earlier = await self._body(number), await self._numbered(previous)
        if body is None or (previous and not earlier):
            return None
        return _version(tuple(row), body, sheet), earlier

    async def last_edit(self, table: int, user: int) -> Version | None:
        """Return the version that the user's last step at this table wrote, or None if that step was play."""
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


async def write_documents(run: Transaction, change: TableWrite) -> None:
    """Write the versions and the seats of a change, and keep the history that they add to within its limits."""
    for version in change.versions:
        await _write_version(run, change, version)
    if change.taken_offer:  # only now, since its pictures pass to those versions
        await run("DELETE FROM versions WHERE id = ? AND guild = ?", (change.taken_offer, change.guild))
    for keeper in {version.keeper(change.guild, change.table) for version in change.versions}:
        await _trim_history(run, keeper)
    await write_seats(run, change.guild, change.seats)


async def write_seats(run: Transaction, guild: int | None, seats: Iterable[Seat]) -> None:
    """Store where each of these characters sits, and its numbers if it is put away."""
    for seat in seats:
        await run(
            """INSERT INTO characters (guild, id, owner, table_id, sheet, retired, request)
            VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (guild, id) DO UPDATE SET (table_id, sheet, retired, request)
                = (excluded.table_id, excluded.sheet, excluded.retired, excluded.request)""",
            (guild, *seat),
        )


async def _write_version(run: Transaction, change: TableWrite, version: Version) -> None:
    """Add a version. Unless it is only offered, the one before it becomes an earlier one."""
    stored, keeper, previous = version.stored, version.keeper(change.guild, change.table), None
    if not version.offered:
        for (previous,) in await run(
            """UPDATE versions SET standing = 'earlier', expires_from = ?
            WHERE guild = ? AND ifnull(table_id, 0) = ? AND document = ? AND standing = 'latest' RETURNING number""",
            (version.request, keeper.guild, keeper.table or 0, version.document),
        ):
            await run(SHRINK_PREDECESSOR, (previous,))
    parts, excerpt, lossy = version.summary or (None, "", False)
    row = {
        "id": version.id,
        "guild": keeper.guild,
        "table_id": keeper.table,
        "owner": keeper.owner,
        "document": version.document,
        "standing": "offered" if version.offered else "latest",
        "previous": previous,
        "request": version.request,
        "expires_from": version.request if version.offered or stored.removed else None,
        "actor": version.actor,
        "written_at": change.table,
        "parts": parts,
        "excerpt": excerpt,
        "lossy": lossy,
        "checksum": crc32(stored.body),
        "sheet": version.sheet,
        **stored._asdict(),
    }
    [(number,)] = await run(
        f"INSERT INTO versions ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) RETURNING number",
        list(row.values()),
    )
    if version.pictures:
        await write_pictures(run, keeper, version, number, previous)


async def _trim_history(run: Transaction, keeper: QuotaOwner) -> None:
    """Drop the oldest of what is kept only for `/restore`. A delta is older than its base, so none is stranded."""
    await run(
        f"""DELETE FROM versions WHERE number IN (SELECT number FROM (
            SELECT number,
                sum(length(body) + ifnull(length(sheet), 0) + {_ROW_BYTES})
                    OVER (ORDER BY expires_from DESC, number DESC) AS bytes,
                row_number() OVER (PARTITION BY document ORDER BY number DESC) AS edits
            FROM versions WHERE {_KEPT} AND expires_from IS NOT NULL
        ) WHERE bytes > ?4 OR edits > ?5)""",
        (*keeper, limits.HISTORY_BYTES, limits.RESTORE_EDITS),
    )


def _seat(row: SqlRow) -> Seat:
    """Build a Seat from a row of the `characters` table."""
    character, owner, table, sheet, retired, request = row[:6]
    return Seat(character, owner, table, sheet, bool(retired), request)


def _version(row: SqlRow, body: bytes = b"", sheet: bytes | None = None) -> Version:
    """Build a Version from a row of the `versions` table."""
    key, document, owner, request, actor, parts, excerpt, lossy, standing, kind, label, removed = row
    return Version(
        id=key,
        document=document,
        stored=StoredDocument(kind, label, body, bool(removed)),
        owner=owner,
        request=request,
        actor=actor,
        summary=None if parts is None else Summary(parts, excerpt, bool(lossy)),
        sheet=sheet,
        offered=standing == "offered",
    )
