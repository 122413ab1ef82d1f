"""What reading any sheet or hunt file involves: its size, encoding, format number and kind."""

from collections.abc import Iterable
from typing import Any, Literal

from rules import limits
from rules.files.fields import whole_number
from rules.files.spelling import fold_key, mistake, shorten, spellings
from rules.files.syntax import parse
from rules.names import fold
from rules.refusal import Refusal
from rules.state.plan import Plan
from rules.state.sheet import Character, Condition

FORMAT = 1

Kind = Literal["sheet", "hunt"]

_SIZE_LIMITS: dict[Kind, int] = {"sheet": limits.SHEET_FILE_BYTES, "hunt": limits.HUNT_FILE_BYTES}
_KEYS: dict[Kind, dict[str, str]] = {
    "sheet": spellings(Character.__struct_fields__ + Condition.__struct_fields__),
    "hunt": spellings(Plan.__struct_fields__),
}


def check_size(size: int, limit: int) -> None:
    """Refuse a file by its size in bytes, which is known before it is downloaded."""
    if size > limit:
        raise Refusal(
            "That file is too large: it has {size} KB, and the limit is {limit} KB.",
            size=-(-size // 1024),
            limit=limit // 1024,
        )


def read_table(data: bytes, kind: Kind) -> dict[str, Any]:
    """The file's keys and values, without its format number."""
    check_size(len(data), _SIZE_LIMITS[kind])
    table = parse(_decode(data))
    for key in [key for key in table if fold_key(key) == "format"]:
        _check_format(table.pop(key))
    if not table:
        raise Refusal("That file is empty: it holds no {kind}.", kind=kind)
    _check_kind(table, kind)
    return table


def check_distinct(names: Iterable[str], where: str) -> None:
    """Commands match names loosely, so two that fold alike could not be told apart."""
    seen: dict[str, str] = {}
    for name in names:
        if fold(name) in seen:
            problem = "“{first}” and “{second}” count as the same name. Rename or remove one."
            raise mistake(where, problem, first=seen[fold(name)], second=name)
        seen[fold(name)] = name


def _decode(data: bytes) -> str:
    if b"\0" in data:
        raise Refusal("That file is binary or UTF-16. Save it as plain text with the encoding UTF-8.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(
            "Line {line} of that file is not UTF-8. Save it as plain text with the encoding UTF-8.",
            line=error.object.count(b"\n", 0, error.start) + 1,
        ) from None


def _check_format(value: object) -> None:
    number = whole_number(value)
    if number is None or number < 1:
        problem = "This takes the number {known}, not “{value}”."
        raise mistake("format", problem, known=FORMAT, value=shorten(str(value)))
    if number > FORMAT:
        raise Refusal(
            "That file has format {number}, and this bot reads format {known}. To load it, upgrade the bot.",
            number=number,
            known=FORMAT,
        )


def _check_kind(table: dict[str, Any], wanted: Kind) -> None:
    matches = {kind: sum(fold_key(key) in known for key in table) for kind, known in _KEYS.items()}
    for kind, count in matches.items():
        if count > matches[wanted]:
            raise Refusal("That is a {kind} file, and a {wanted} file is needed.", kind=kind, wanted=wanted)
