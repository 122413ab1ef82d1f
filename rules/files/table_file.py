"""A whole table as one JSON file: its desk, its game, its documents and its log."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Annotated, NamedTuple
from zlib import crc32

import msgspec
import pydantic
from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.documents.base import id_from_name
from rules.documents.plan import Plan
from rules.documents.table_documents import KINDS, StoredDocument, TableDocuments
from rules.events.log import read_events, read_public
from rules.files.reading import check_size, without_fence
from rules.refusal import Refusal
from rules.state.base import FORMAT, Id, UserId, decode, encode
from rules.state.table import Desk, Game, Table, faults
from rules.store import LogEntry
from rules.upgrades import Data, format_2
from rules.upgrades.format_1 import filed_plans, upgrade_table

# A few bytes of JSON can become a large object, so a file's size alone does not bound its memory.
MAX_VALUES = 200_000  # in the desk, the game, one document or one log entry
MAX_LOG_ENTRIES = 50_000
MAX_DOCUMENTS = 1000
_FRAME_BYTES = 100  # more than a file's own keys take

_VALUE = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[\[{]|[\w.+-]++')
_Request = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]

_MOST_ENTRIES = max(limits.PAST_HUNTS, limits.LEADS)
_MOST_NAMED = 10_000
_COUNTS = ("after", "before", "dice", "landed", "length", "length_before", "maximum", "pool", "slashes")
_NUMBERS = dict.fromkeys(_COUNTS, range(-limits.NUMBER, 2 * limits.NUMBER)) | dict.fromkeys(
    ("die", "faces"), range(1, 7)
)


class _File(msgspec.Struct):
    cain_table: int  # the format
    desk: msgspec.Raw
    game: msgspec.Raw
    log: msgspec.Raw
    documents: dict[str, dict[Id, msgspec.Raw]] = {}  # by kind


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
    documents: TableDocuments
    log: list[LogEntry]


def without_excess_hunts(table: Table) -> tuple[Table, list[str]]:
    """Return the table with as many hunts as one file holds, and the labels of the rest, which are the largest."""
    stored = {key: each for key, each in table.documents.stored.items() if not each.removed}
    sizes = {key: len(key) + len(each.body) + len('"":,') for key, each in stored.items()}
    room = limits.TABLE_FILE_BYTES - len(encode(table.desk)) - len(encode(table.game)) - 2 * _FRAME_BYTES
    current = table.game.hunt and table.game.hunt.plan.id
    spare = sorted((key for key, _ in table.documents.labels(Plan) if key != current), key=sizes.__getitem__)
    left_out: dict[str, None] = {}
    while spare and (sum(sizes.values()) > room or len(sizes) > MAX_DOCUMENTS):
        del sizes[spare[-1]]
        left_out[spare.pop()] = None
    return replace(table, documents=table.documents.changed(left_out)), [
        stored[key].label for key in left_out
    ]


def write_table(table: Table, log: Sequence[LogEntry]) -> tuple[bytes, int]:
    """Return a table's export file, and how many of the oldest log entries were left out to keep it importable."""
    desk, game = encode(table.desk), encode(table.game)
    documents: dict[str, dict[str, msgspec.Raw]] = {}
    for key, stored in table.documents.stored.items():
        if not stored.removed:
            documents.setdefault(stored.kind, {})[key] = msgspec.Raw(stored.body)
    room = limits.TABLE_FILE_BYTES - len(desk) - len(game) - len(encode(documents)) - _FRAME_BYTES
    if room < 0 or sum(map(len, documents.values())) > MAX_DOCUMENTS:
        raise Refusal(
            "This table's latest hunt, library, sheets and clues are together too large for one file. "
            "`/hunt export`, `/library export` and `/sheet export` save them one by one."
        )
    rows = []
    for request, actor, hunt, public, private, version in reversed(log[-MAX_LOG_ENTRIES:]):
        row = encode(_Row(request, actor, hunt, msgspec.Raw(public), msgspec.Raw(private), version))
        room -= len(row) + 1
        if room < 0:
            break
        rows.append(msgspec.Raw(row))
    file = _File(FORMAT, msgspec.Raw(desk), msgspec.Raw(game), msgspec.Raw(encode(rows[::-1])), documents)
    return encode(file), len(log) - len(rows)


def read_table(data: bytes) -> TableFile:
    check_size(len(data), limits.TABLE_FILE_BYTES)
    try:
        file = msgspec.json.decode(without_fence(data).removeprefix(codecs.BOM_UTF8), type=_File)
        if not 1 <= file.cain_table <= FORMAT:
            raise Refusal(
                "That was saved in format {version}, and this bot reads up to {known}. Upgrade the bot.",
                version=file.cain_table,
                known=FORMAT,
            )
        rows = decode(file.log, list[_Row])
        if len(rows) > MAX_LOG_ENTRIES:
            raise msgspec.ValidationError("its log is too long")
        log = list(map(_read_row, rows))
        if file.cain_table == 1:
            file = _from_format_1(file, rows)
        if file.cain_table == 2:
            file = _from_format_2(file)
        documents = _read_documents(file)
        desk, game = (
            decode(_bounded(file.desk), Desk, documents),
            decode(_bounded(file.game), Game, documents),
        )
    except pydantic.ValidationError as error:
        raise _not_an_export(error.errors()[0]["msg"]) from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _not_an_export(str(error)) from error
    if fault := next(chain(_missing(game, documents), faults(game), implausibilities(desk, game)), None):
        raise Refusal("That table file has been changed, and does not add up: {reason}.", reason=fault)
    return TableFile(desk, game, documents, log)


def _not_an_export(reason: str) -> Refusal:
    """Build the refusal for a file that is no table export, or has been edited."""
    template = "That is not a file from `/table export`, or it has been changed: {reason}."
    return Refusal(template, reason=reason[: limits.LINE])


def _from_format_1(file: _File, rows: list[_Row]) -> _File:
    checksum = crc32(bytes(file.game))  # so that two files' characters are not taken for the same one
    desk, game = _plain(file.desk), _plain(file.game)
    with _upgrading():
        plans = filed_plans((row.hunt, bytes(row.private)) for row in rows)
        upgraded = upgrade_table(desk, [game], 0, plans, lambda key: id_from_name(f"{checksum} {key}"))
    documents: dict[str, dict[str, msgspec.Raw]] = {}
    for history in upgraded.documents:
        latest = history.versions[-1]
        documents.setdefault(latest.kind, {})[latest.id] = msgspec.Raw(StoredDocument.of(latest).body)
    return _File(2, _raw(upgraded.desk), _raw(game), file.log, documents)


def _from_format_2(file: _File) -> _File:
    _check_documents(file)
    game = _plain(file.game)
    old = {key: _plain(body) for bodies in file.documents.values() for key, body in bodies.items()}
    documents: dict[str, dict[str, msgspec.Raw]] = {}
    with _upgrading():
        library = old.get(game.get("library", ""), {})
        format_2.upgrade_game(game, old)
        for kind, bodies in file.documents.items():
            for key, body in bodies.items():
                format_2.upgrade_document(document := _plain(body), kind, library)
                documents.setdefault(kind, {})[key] = _raw(document)
    return _File(3, file.desk, _raw(game), file.log, documents)


@contextmanager
def _upgrading() -> Iterator[None]:
    """Turn the errors that an upgrade raises on malformed JSON into a refusal."""
    try:
        yield
    except (LookupError, TypeError, AttributeError) as error:
        raise _not_an_export("a part of it is missing, or of the wrong kind") from error


def _plain(raw: msgspec.Raw) -> Data:
    """Decode raw JSON into plain dicts and lists, refusing far too many values."""
    return msgspec.json.decode(_bounded(raw), type=Data)


def _raw(data: Data) -> msgspec.Raw:
    """Encode plain data as raw JSON."""
    return msgspec.Raw(encode(data))


def _check_documents(file: _File) -> None:
    if not file.documents.keys() <= KINDS.keys() or sum(map(len, file.documents.values())) > MAX_DOCUMENTS:
        raise msgspec.ValidationError("it has documents that no table has")


def _read_documents(file: _File) -> TableDocuments:
    _check_documents(file)
    read = {
        key: StoredDocument(kind, "", _bounded(body)).read(key)
        for kind, bodies in file.documents.items()
        for key, body in bodies.items()
    }
    return TableDocuments({key: StoredDocument.of(document) for key, document in read.items()}, read)


def _missing(game: Game, documents: TableDocuments) -> Iterator[str]:
    """Yield a fault if the game names a character or a plan that the file lacks."""
    named = [*(sheet.character for sheet in game.sheets.values()), *([game.hunt.plan] if game.hunt else [])]
    if any(each.id not in dict(documents.labels(type(each))) for each in named):
        yield "a character or the hunt's plan is missing"


def _bounded(raw: msgspec.Raw) -> bytes:
    """Return raw JSON as bytes, refusing it if it has far more values than any table."""
    data = bytes(raw)
    if len(data) > MAX_VALUES and next(islice(_VALUE.finditer(data), MAX_VALUES, None), None):
        raise msgspec.ValidationError("it has far more entries than any table")
    return data


def _read_row(row: _Row) -> LogEntry:
    """Validate one row of a file's log, and encode its events afresh in the current format."""
    public, private = _bounded(row.public), _bounded(row.private)
    for events in (public, private):
        decode(events, list[_AnyEvent])
    told, kept = read_public(public, row.format), read_events(private, row.format)
    if fault := next(implausibilities(*told, *kept, logged=True), None):
        raise msgspec.ValidationError(fault)
    return LogEntry(row.request, row.actor, row.hunt, encode(told), encode(kept), FORMAT)


def implausibilities(*values: object, field: str = "", logged: bool = False) -> Iterator[str]:
    """Yield a fault for each text, number or list in these values that is out of bounds.

    `logged` allows more, since an event may quote a file or name every part of a hunt.
    """
    for value in values:
        if isinstance(value, str):
            if len(value) > (limits.SHEET_FILE_BYTES if logged else limits.PROSE):
                yield f"a text in “{field}” is too long"
        elif isinstance(value, int):
            if field in _NUMBERS and value not in _NUMBERS[field]:
                yield f"a number in “{field}” is out of range"
        elif isinstance(value, Struct):
            for name in value.__struct_fields__:
                yield from implausibilities(getattr(value, name), field=name, logged=logged)
        elif isinstance(value, list | tuple | dict):
            if len(value) > (
                _MOST_NAMED if logged and all(type(each) is str for each in value) else _MOST_ENTRIES
            ):
                yield f"“{field}” has too many entries"
            entries = value.items() if isinstance(value, dict) else value
            yield from implausibilities(*entries, field=field, logged=logged)
