"""A whole table as one JSON file: its desk, its game and its log."""

import codecs
import re
from collections.abc import Sequence
from itertools import chain, islice
from typing import Annotated, NamedTuple

import msgspec

from rules import limits
from rules.events.log import read_events, read_public
from rules.files.plausibility import implausibilities
from rules.files.reading import check_size
from rules.refusal import Refusal
from rules.state.base import Id, UserId
from rules.state.consistency import faults
from rules.state.formats import FORMAT, decode, encode
from rules.state.table import Desk, Game, Table

# A few bytes of JSON can become a large object, so a file's size alone does not bound its memory.
MAX_VALUES = 200_000  # in the desk, the game or one log entry: about twice what the fullest desk holds
MAX_LOG_ENTRIES = 50_000

_VALUE = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[\[{]|[\w.+-]++')
_Request = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
LogRow = tuple[int, int, str | None, bytes, bytes, int]  # as `rules.store.Entry`


class _File(msgspec.Struct):
    cain_table: int  # the format
    desk: msgspec.Raw
    game: msgspec.Raw
    log: msgspec.Raw


class _Row(msgspec.Struct, array_like=True):
    request: _Request
    actor: UserId
    hunt: Id | None
    public: msgspec.Raw
    private: msgspec.Raw
    format: Annotated[int, msgspec.Meta(ge=1, le=FORMAT)]


class _AnyEvent(msgspec.Struct):
    event: str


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
    for request, actor, hunt, public, private, version in reversed(log[-MAX_LOG_ENTRIES:]):
        row = encode(_Row(request, actor, hunt, msgspec.Raw(public), msgspec.Raw(private), version))
        room -= len(row) + 1
        if room < 0:
            break
        rows.append(msgspec.Raw(row))
    return encode(_File(FORMAT, *map(msgspec.Raw, (desk, game, encode(rows[::-1]))))), len(log) - len(rows)


def read_table(data: bytes) -> TableFile:
    check_size(len(data), limits.TABLE_FILE_BYTES)
    try:
        file = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_File)
        desk = decode(_bounded(file.desk), Desk, file.cain_table)
        game = decode(_bounded(file.game), Game, file.cain_table)
        rows = decode(file.log, list[_Row])
        if len(rows) > MAX_LOG_ENTRIES:
            raise msgspec.ValidationError("its log is too long")
        log = list(map(_read_row, rows))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(
            "That is not a file from `/table export`, or it has been changed: {reason}.",
            reason=str(error)[: limits.LINE],
        ) from error
    if fault := next(chain(faults(desk, game), implausibilities(desk, game)), None):
        raise Refusal("That table file has been changed, and does not add up: {reason}.", reason=fault)
    return TableFile(desk, game, log)


def _bounded(raw: msgspec.Raw) -> bytes:
    data = bytes(raw)
    if len(data) > MAX_VALUES and next(islice(_VALUE.finditer(data), MAX_VALUES, None), None):
        raise msgspec.ValidationError("it has far more entries than any table")
    return data


def _read_row(row: _Row) -> LogRow:
    """The events are written afresh, so that the log holds only what is known to read back."""
    public, private = _bounded(row.public), _bounded(row.private)
    for events in (public, private):
        decode(events, list[_AnyEvent])
    told, kept = read_public(public, row.format), read_events(private, row.format)
    if fault := next(implausibilities(*told, *kept), None):
        raise msgspec.ValidationError(fault)
    return row.request, row.actor, row.hunt, encode(told), encode(kept), FORMAT
