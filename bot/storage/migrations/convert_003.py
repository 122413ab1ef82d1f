"""Passes every stored step, sheet and document of format 2 through `rules.upgrades.format_2`.

A row that is damaged is left as it is, so that its table still falls back from it.
"""

import json
import sqlite3
from functools import lru_cache
from zlib import crc32

import msgspec

from bot.storage import erasures
from bot.storage.deltas import SHRINK_PREDECESSOR
from rules.state.base import encode
from rules.upgrades import Data, format_2


def convert(database: sqlite3.Connection) -> None:
    """Upgrade each part while those that it depends on are still in format 2."""
    _take_back_unfinished_arrivals(database)
    _finish_erasures(database)
    old = _Format2(database)
    _convert_seats(database, old)
    _convert_sheets_of_edits(database, old)
    _convert_steps(database, old)
    _convert_documents(database, old)
    earlier = database.execute("SELECT number FROM versions WHERE standing = 'earlier' ORDER BY number")
    database.executemany(SHRINK_PREDECESSOR, earlier.fetchall())


def _take_back_unfinished_arrivals(database: sqlite3.Connection) -> None:
    """Reverse any import or move of a log that a kill left half done. Format 2 made them in batches, and noted each."""
    for (note,) in database.execute(
        "DELETE FROM notes WHERE name GLOB 'unfinished *' RETURNING value"
    ).fetchall():
        (_, _, table, former), ids = json.loads(note)
        these = "id IN (SELECT value FROM json_each(?1)) AND table_id = ?2"
        if former is None:
            database.execute(f"DELETE FROM log WHERE {these}", (json.dumps(ids), table))
        else:
            database.execute(
                f"UPDATE OR IGNORE log SET table_id = ?3 WHERE {these}", (json.dumps(ids), table, former)
            )


def _finish_erasures(database: sqlite3.Connection) -> None:
    """Complete any erasure that a kill left half done. Format 2 noted one first, and then deleted in batches."""
    notes = database.execute("DELETE FROM notes WHERE name GLOB 'erasing *' RETURNING name, value")
    for name, note in notes.fetchall():
        _, scope, whose = name.split()
        if scope != "table":
            statements = [*erasures.of_words_without_character(f"{scope} = ?", int(whose))]
            statements += erasures.of_authorship(int(whose)) if scope == "owner" else ()
        elif member := json.loads(note):
            statements = [*erasures.of_member(int(whose), **member)]
        else:
            statements = [*erasures.of_table(int(whose))]
        for statement in statements:
            database.execute(*statement)


def _read(stored: bytes | None, checksum: int | None = None) -> Data | None:
    """Decode stored JSON, or return None if it is missing or damaged."""
    if stored is None or checksum not in (None, crc32(stored)):
        return None
    try:
        return msgspec.json.decode(stored, type=Data)
    except (msgspec.DecodeError, UnicodeError):
        return None


class _Format2:
    """Looks up the steps and documents, still in format 2, that a row's upgrade depends on."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.character = lru_cache(64)(self._character)
        self.library = lru_cache(8)(self._library)
        self.last_seats = {
            (guild, key): self._last_seat(guild, key, owner, table, request)
            for guild, key, owner, table, request in database.execute(
                "SELECT guild, id, owner, table_id, request FROM characters"
            ).fetchall()
        }

    def documents(self, table: int) -> dict[str, Data]:
        """Return the latest version of each of a table's own documents, by id."""
        keys = self._database.execute(
            "SELECT document, number FROM versions WHERE table_id = ? AND standing = 'latest'", (table,)
        )
        return {key: self._whole(number) for key, number in keys.fetchall()}

    def step(self, table: int | None, step: int | None) -> Data:
        """Return a table's game at one step, or an empty dict if that is missing or damaged."""
        row = self._database.execute(
            "SELECT CAST(game AS BLOB), checksum FROM snapshots WHERE table_id = ? AND step = ?",
            (table, step),
        ).fetchone()
        return (row and _read(*row)) or {}

    def _character(self, guild: int, key: str) -> Data:
        """Return the latest version of a character's document."""
        return self._latest("guild = ? AND ifnull(table_id, 0) = 0 AND document = ?", guild, key)

    def _library(self, table: int | None) -> Data:
        """Return the latest version of a table's library."""
        return self._latest("table_id = ? AND kind = 'library'", table)

    def _latest(self, condition: str, *parameters: object) -> Data:
        """Return the latest version of the document that an SQL condition picks."""
        query = f"SELECT number FROM versions WHERE {condition} AND standing = 'latest'"
        row = self._database.execute(query, parameters).fetchone()
        return self._whole(row and row[0])

    def _whole(self, number: int | None) -> Data:
        """Return a version or, if it is damaged, the nearest before it that is not."""
        query = "SELECT CAST(body AS BLOB), checksum, previous FROM versions WHERE number = ?"
        while row := self._database.execute(query, (number,)).fetchone():
            body, checksum, number = row
            if (whole := _read(body, checksum)) is not None:
                return whole
        return {}

    def _last_seat(
        self, guild: int, key: str, owner: int, table: int | None, request: int
    ) -> tuple[int | None, int | None]:
        """Return the table where a character last sat, and the last step there that holds it, as far as they are
        known.
        """
        theirs = "SELECT id FROM members JOIN tables ON id = table_id WHERE user = ?1 AND guild = ?2"
        found = self._database.execute(
            f"""SELECT table_id, step FROM snapshots
            WHERE table_id IN ({theirs}) AND table_id = ifnull(?3, table_id) AND NOT undone AND instr(game, ?4)
            ORDER BY request DESC, step DESC LIMIT 1""",
            (owner, guild, table, f'"character":"{key}"'.encode()),
        ).fetchone()
        if found:
            return found[0], found[1]
        [(left,)] = self._database.execute(
            f"""SELECT coalesce(
                ?3,
                (SELECT table_id FROM log WHERE table_id IN ({theirs}) AND request = ?4),
                (SELECT written_at FROM versions WHERE owner = ?1 AND guild = ?2 AND document = ?5 ORDER BY number DESC)
            )""",
            (owner, guild, table, request, key),
        )
        return left, None


def _convert_seats(database: sqlite3.Connection, old: _Format2) -> None:
    """Upgrade the sheets of characters that are put away."""
    for (guild, key), (table, step) in old.last_seats.items():
        [(stored,)] = database.execute(
            "SELECT CAST(sheet AS BLOB) FROM characters WHERE guild = ? AND id = ?", (guild, key)
        )
        if sheet := _read(stored):
            sheet.get("now", {}).pop("assists", None)  # they name allies, who may ask to be forgotten
            surroundings = old.character(guild, key), old.library(table), old.step(table, step)
            format_2.upgrade_sheet(sheet, format_2.Surroundings(*surroundings))
            database.execute(
                "UPDATE characters SET sheet = ? WHERE guild = ? AND id = ?", (encode(sheet), guild, key)
            )


def _convert_sheets_of_edits(database: sqlite3.Connection, old: _Format2) -> None:
    """Upgrade the sheets that are kept with edits.

    An offered sheet goes with its own version's words, and a replaced one with those before the edit.
    """
    rows = database.execute(
        """SELECT edit.number, edit.written_at, CAST(edit.sheet AS BLOB), CAST(words.body AS BLOB), words.checksum
        FROM versions AS edit
        LEFT JOIN versions AS words ON words.number = iif(edit.standing = 'offered', edit.number, edit.previous)
        WHERE edit.sheet IS NOT NULL"""
    )
    for number, table, stored, body, checksum in rows.fetchall():
        if sheet := _read(stored):
            surroundings = format_2.Surroundings(_read(body, checksum) or {}, old.library(table), {})
            format_2.upgrade_sheet(sheet, surroundings)
            database.execute("UPDATE versions SET sheet = ? WHERE number = ?", (encode(sheet), number))


def _convert_steps(database: sqlite3.Connection, old: _Format2) -> None:
    """Upgrade the game stored at every step of every table, skipping any that is damaged."""
    for table, guild in database.execute("SELECT id, guild FROM tables").fetchall():
        documents = old.documents(table)
        steps = database.execute(
            "SELECT step, CAST(game AS BLOB), checksum FROM snapshots WHERE table_id = ?", (table,)
        )
        for step, stored, checksum in steps.fetchall():
            if (game := _read(stored, checksum)) is None:
                continue
            seated = (sheet["character"] for sheet in game.get("sheets", {}).values())
            format_2.upgrade_game(game, documents | {key: old.character(guild, key) for key in seated})
            stored = encode(game)
            database.execute(
                "UPDATE snapshots SET game = ?, checksum = ? WHERE table_id = ? AND step = ?",
                (stored, crc32(stored), table, step),
            )


def _convert_documents(database: sqlite3.Connection, old: _Format2) -> None:
    """Upgrade every version of every document.

    Libraries go last, and the latest version of each last of all, since the others depend on it.
    """
    versions = database.execute(
        """SELECT number, guild, table_id, document, kind FROM versions
        ORDER BY kind = 'library', standing = 'latest', ifnull(table_id, written_at)"""
    )
    for number, guild, table, key, kind in versions.fetchall():
        [(stored, checksum, written_at)] = database.execute(
            "SELECT CAST(body AS BLOB), checksum, written_at FROM versions WHERE number = ?", (number,)
        )
        if (body := _read(stored, checksum)) is None:
            continue
        home = table or old.last_seats.get((guild, key), (written_at,))[0]
        format_2.upgrade_document(body, kind, old.library(home))
        if body != _read(stored):
            stored = encode(body)
            database.execute(
                "UPDATE versions SET body = ?, checksum = ? WHERE number = ?", (stored, crc32(stored), number)
            )
