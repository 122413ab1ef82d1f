"""What reading any file that people write involves: its size, its encoding, its kind and its format number."""

import re
from typing import Any, Literal

from rules.files.spelling import fold_key, shorten, spellings
from rules.files.syntax import parse
from rules.files.validation import whole_number
from rules.refusal import Refusal

FORMAT = 1
JSON = "a JSON file"
ACCEPTED_SHEETS = (
    "A sheet is a TOML file, as from `/sheet export`, or the JSON that is exported by Foundry's CAIN system,"
    " CAIN-Keeper, the exorcist builder or cain-sheets."
)

FileKind = Literal["sheet", "hunt", "library"]

_TELLTALE_KEYS: dict[FileKind, dict[str, str]] = {
    "sheet": spellings("name", "skills", "xp", "scrip", "missions"),
    "hunt": spellings("anomalies", "type", "leads", "title", "incident"),
}
_SAVE_AS = {
    "hunt": "Export it as Markdown, or save it as plain text in UTF-8.",
    "sheet": ACCEPTED_SHEETS,
    "library": "A library is a TOML file. Save it as plain text in UTF-8.",
}
_OTHER_FORMATS = {
    "a PDF": rb"%PDF-",
    "an RTF file": rb"\{\\rtf",
    "a word processor's file": rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(?:\[Content_Types]|_rels/|word/|docProps/|mimetype)",
    "a zip": rb"PK\x03\x04",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP",
    "a web page": rb"\s*(?i:<!doctype html|<html)",
    JSON: rb"""\s*+(?://[^\n]*+\s*+|/\*.*?\*/\s*+)*+"""
    rb"""(?:\{\s*+(?:["'/]|\xe2\x80\x9c|\w++\s*+:|}?\s*+\Z)|\[\s*+(?:\{|]\s*+\Z|(?:\d++|"[^"\n]*+")\s*+(?:,|]\s*+\Z)))""",
}
_OPENING_FENCE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(`{3,}+|~{3,}+)[\w ]*+(?=\r?\n)")


def check_size(size: int, limit: int, what: str = "That file") -> None:
    """Refuse a file by its size in bytes, which is known before it is downloaded."""
    if size > limit:
        raise Refusal(
            what + " is too large: it has {size} KB, and the limit is {limit} KB.",
            size=-(-size // 1024),
            limit=limit // 1024,
        )


def other_format(data: bytes) -> str | None:
    """What to call a file that is neither TOML nor Markdown."""
    start = data[:1000].removeprefix(b"\xef\xbb\xbf")
    return next((name for name, magic in _OTHER_FORMATS.items() if re.match(magic, start, re.DOTALL)), None)


def without_fence(data: bytes) -> bytes:
    """Out of the code fence that a chat puts around it. Line numbers stay as they were."""
    if (fence := _OPENING_FENCE.match(data)) and data.rstrip().endswith(b"\n" + fence[1]):
        return data[: fence.start(1)] + data[fence.end() :].rstrip().removesuffix(fence[1])
    return data


def read_text(data: bytes, kind: FileKind, limit: int) -> str:
    check_size(len(data), limit)
    data = without_fence(data)
    if name := other_format(data):
        raise Refusal(f"That is {name}. {_SAVE_AS[kind]}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal("Line {line} of that file is not UTF-8. Save it as UTF-8.", line=line) from None
    if "\0" in text:
        raise Refusal("That file is not plain text. Save it as UTF-8.")
    return text


def read_table(text: str, kind: FileKind) -> dict[str, Any]:
    """A TOML file's keys and values, without its format number."""
    table = parse(text)
    for key in [key for key in table if fold_key(key) == "format"]:
        _check_format(table.pop(key))
    if not table:
        raise Refusal("That file is empty: it holds no {kind}.", kind=kind)
    matches = {each: sum(fold_key(key) in keys for key in table) for each, keys in _TELLTALE_KEYS.items()}
    for each, count in matches.items():
        if count > matches.get(kind, 0):
            raise Refusal("That is a {kind} file, and a {wanted} file is needed.", kind=each, wanted=kind)
    return table


def _check_format(value: object) -> None:
    number = whole_number(value)
    if number is None or number < 1:
        problem = "format: This takes the number {known}, not “{value}”."
        raise Refusal(problem, known=FORMAT, value=shorten(str(value)))
    if number > FORMAT:
        raise Refusal(
            "That file has format {number}, and this bot reads format {known}. To load it, upgrade the bot.",
            number=number,
            known=FORMAT,
        )
