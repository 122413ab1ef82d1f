"""A whole table as one JSON file: its desk, its game and its log."""

import codecs
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import msgspec
from rules.files.reading import check_size

from rules import limits
from rules.refusal import Refusal
from rules.state.base import Id, UserId
from rules.state.consistency import faults
from rules.state.formats import FORMAT, decode, encode
from rules.state.table import Desk, Game, Table

_Request = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
LogRow = tuple[int, int, str | None, bytes, bytes, int]  # as `rules.store.Entry`


class _File(msgspec.Struct):
    cain_table: int  # the format
    desk: msgspec.Raw
    game: msgspec.Raw
    log: list[msgspec.Raw]


class _Row(msgspec.Struct, array_like=True):
    request: _Request
    actor: UserId
    hunt: Id | None
    public: msgspec.Raw
    private: msgspec.Raw
    format: Annotated[int, msgspec.Meta(ge=1, le=FORMAT)]


class TableFile(NamedTuple):
    desk: Desk
    game: Game
    log: list[LogRow]


def write_table(table: Table, log: Sequence[LogRow]) -> tuple[bytes, int]:
    """The file, and how many of the oldest log entries had to be left out to keep it importable."""
    desk, game = encode(table.desk), encode(table.game)
    room = limits.TABLE_FILE_BYTES - len(desk) - len(game) - 100
    if room < 0:
        raise Refusal("This table is too large for one file. Export and discard some prepared hunts first.")
    rows = []
    for request, actor, hunt, public, private, version in reversed(log):
        row = encode(_Row(request, actor, hunt, msgspec.Raw(public), msgspec.Raw(private), version))
        room -= len(row) + 1
        if room < 0:
            break
        rows.append(msgspec.Raw(row))
    return encode(_File(FORMAT, msgspec.Raw(desk), msgspec.Raw(game), rows[::-1])), len(log) - len(rows)


def read_table(data: bytes) -> TableFile:
    check_size(len(data), limits.TABLE_FILE_BYTES)
    try:
        file = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_File)
        desk, game = decode(file.desk, Desk, file.cain_table), decode(file.game, Game, file.cain_table)
        log = [_read_row(row) for row in file.log]
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(
            "That is not a file from `/table export`, or it has been changed: {reason}.",
            reason=str(error)[: limits.LINE],
        ) from error
    if fault := next(faults(desk, game), None):
        raise Refusal("That table file has been changed, and does not add up: {reason}.", reason=fault)
    return TableFile(desk, game, log)


def _read_row(raw: msgspec.Raw) -> LogRow:
    row = decode(raw, _Row)
    for events in (row.public, row.private):
        decode(events, list[msgspec.Raw])
    return row.request, row.actor, row.hunt, bytes(row.public), bytes(row.private), row.format
