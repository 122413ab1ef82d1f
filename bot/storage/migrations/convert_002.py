"""Moves each table's writing out of its snapshots, and into documents."""

import logging
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any
from zlib import crc32

import msgspec

from rules.documents.base import id_from_name
from rules.documents.edits import summarise
from rules.documents.table_documents import NO_DOCUMENTS, StoredDocument
from rules.state.base import encode
from rules.state.table import Game
from rules.upgrades import Data, format_2
from rules.upgrades.format_1 import History, filed_plans, upgrade_table

_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)

log = logging.getLogger(__name__)


def convert(database: sqlite3.Connection) -> None:
    """Convert every table from format 1 to format 2, then drop the `plans` table."""
    taken: defaultdict[int, set[str]] = defaultdict(set)
    for table, guild in database.execute("SELECT id, guild FROM tables").fetchall():
        _convert_table(database, table, guild, _ids_unique_in(taken[guild], table))
    database.execute("DROP TABLE plans")


def _ids_unique_in(taken: set[str], table: int) -> Callable[[str], str]:
    """Return a function that makes documents' ids unique in a server.

    Two tables of a server that came from one file have the same ids, and can yet be merged.
    """

    def new_id(wanted: str) -> str:
        while wanted in taken:
            wanted = id_from_name(f"{table} {wanted}")
        taken.add(wanted)
        return wanted

    return new_id


def _convert_table(
    database: sqlite3.Connection, table: int, guild: int, new_id: Callable[[str], str]
) -> None:
    """Convert one table from format 1.

    A row that is damaged keeps its checksum of -1, so that the table falls back from it when it loads.
    """
    [(stored,)] = database.execute("SELECT CAST(desk AS BLOB) FROM tables WHERE id = ?", (table,))
    [(request,)] = database.execute("SELECT ifnull(max(request), 0) FROM log WHERE table_id = ?", (table,))
    entries = database.execute(
        "SELECT hunt, CAST(private AS BLOB) FROM log WHERE table_id = ? ORDER BY undone DESC, id", (table,)
    )
    filed = {hunt: plan for entry in entries for hunt, plan in (_read(filed_plans, [entry]) or {}).items()}
    desk = _read(_whole_desk, stored)
    steps = list(_steps(database, table))
    current = sum(not undone for _, undone, _ in steps) - 1
    games = [game for _, _, game in steps]
    upgraded = upgrade_table(desk or {}, games, current, filed, new_id)
    if desk is not None:
        stored = encode(upgraded.desk)
        database.execute(
            "UPDATE tables SET desk = ?, checksum = ? WHERE id = ?", (stored, crc32(stored), table)
        )
    for step, _, game in steps:
        stored = encode(game)
        database.execute(
            "UPDATE snapshots SET game = ?, checksum = ? WHERE table_id = ? AND step = ?",
            (stored, crc32(stored), table, step),
        )
    seated = (
        {sheet["character"] for sheet in games[current].get("sheets", {}).values()} if current >= 0 else ()
    )
    for history in upgraded.documents:
        _write_versions(database, history, guild, table, request)
        if sheet := history.sheet:
            key = sheet["character"]
            numbers = encode(sheet | {"now": sheet.get("now", {}) | {"assists": []}})
            here = key in seated  # any other was replaced or retired, and is not to be seated unasked
            database.execute(
                "INSERT INTO characters VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    guild,
                    key,
                    sheet["owner"],
                    table if here else None,
                    not here,
                    request if here else 0,
                    numbers,
                ),
            )


def _steps(database: sqlite3.Connection, table: int) -> Iterator[tuple[int, bool, Data]]:
    """Yield each readable step of a format 1 table: its number, whether it is undone, and its game."""
    rows = database.execute(
        """SELECT step, undone, CAST(game AS BLOB), (
            SELECT CAST(plan AS BLOB) FROM plans WHERE table_id = ?1 AND step <= snapshots.step
            ORDER BY step DESC LIMIT 1
        ) FROM snapshots WHERE table_id = ?1 ORDER BY step""",
        (table,),
    )
    for step, undone, game, plan in rows.fetchall():
        if (whole := _read(_whole_game, game, plan)) is not None:
            yield step, bool(undone), whole


def _whole_desk(stored: bytes) -> Data:
    """Decode a format 1 desk, raising an error if it cannot be upgraded."""
    upgrade_table(msgspec.json.decode(stored), [], -1, {})
    desk: Data = msgspec.json.decode(stored)
    return desk


def _whole_game(stored: bytes, plan: bytes | None) -> Data:
    """Return a stored step with its plan put in, after a trial upgrade has shown that it is whole.

    Raise if it is not.
    """
    copies = [msgspec.json.decode(stored) for _ in range(2)]
    for game in copies:
        if game.get("hunt"):
            game["hunt"]["plan"] = msgspec.json.decode(plan or b"")
    upgrade_table({}, copies[:1], 0, {})
    format_2.upgrade_game(copies[0], {})
    msgspec.convert(copies[0], Game, str_keys=True, dec_hook=NO_DOCUMENTS.get)
    whole: Data = copies[1]
    return whole


def _read(reader: Callable[..., Data], *stored: Any) -> Data | None:
    """Call a reader on stored values. If they are damaged, log that and return None."""
    try:
        return reader(*stored)
    except (*_UNREADABLE, msgspec.MsgspecError) as error:
        log.warning("A damaged row is left as it is (%s).", type(error).__name__)
        return None


def _write_versions(
    database: sqlite3.Connection, history: History, guild: int, table: int, request: int
) -> None:
    """Insert every version of one document, each linked to the one before."""
    versions, previous = history.versions, None
    keeper = (None, history.sheet["owner"]) if history.sheet else (table, None)
    for place, (before, document) in enumerate(zip([None, *versions], versions, strict=False)):
        stored, is_last = StoredDocument.of(document), place == len(versions) - 1
        previous = database.execute(
            f"""INSERT INTO versions (
                id, guild, table_id, owner, document, previous, standing, expires_from, request, written_at,
                parts, excerpt, lossy, kind, label, body, removed, checksum
            ) VALUES ({", ".join("?" * 18)})""",
            (
                *(id_from_name(f"{table} {document.id} {place}"), guild, *keeper, document.id, previous),
                *(("latest", None) if is_last else ("earlier", request)),
                *(request, table),
                *(summarise(before, document)[:3] if before else (None, "", False)),
                *(*stored, crc32(stored.body)),
            ),
        ).lastrowid
