"""Reads a file that people write: checks its size, encoding, kind and format number, and parses its TOML."""

import re
import tomllib
from typing import Any, Literal

from rules import limits
from rules.files.mistakes import fold_key, shorten, spellings
from rules.files.validation import whole_number
from rules.refusal import Refusal
from rules.upgrades.format_2 import mark_homebrew

FORMAT = 2
JSON = "a JSON file"
ACCEPTED_SHEETS = (
    "A sheet is a TOML file, as from `/sheet export`, or the JSON that is exported by Foundry's CAIN system,"
    " CAIN-Keeper, the exorcist builder or cain-sheets."
)
ACCEPTED_LIBRARIES = (
    "A library is a TOML file, as from `/library export`; Foundry's items, as JSON or a zip; or Markdown or plain"
    " text in UTF-8, in which each trait's name has a line to itself."
)
_PROSE_SHEET = (
    f"That is Markdown or plain text, from which no sheet can be read. {ACCEPTED_SHEETS} "
    "To type one in, use `/sheet create`."
)

FileKind = Literal["sheet", "hunt", "library"]

_TELLTALE_KEYS: dict[FileKind, dict[str, str]] = {
    "sheet": spellings("name", "skills", "xp", "scrip", "missions"),
    "hunt": spellings("anomalies", "type", "leads", "title", "incident"),
}
_SAVE_AS = {
    "hunt": "Export it as Markdown, or save it as plain text in UTF-8.",
    "sheet": ACCEPTED_SHEETS,
    "library": ACCEPTED_LIBRARIES,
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
# A key, a heading, or a line of a list that goes on from above.
_TOML_LINE = re.compile(r'[\w"][\w ."-]*+\s*+=|\[++[\w ."-]++]++$|[]{}"“”]')
_QUOTED_VALUE = re.compile(r'=\s*+["“”„«‘’]')
_OPENING_FENCE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(`{3,}+|~{3,}+)[\w ]*+(?=\r?\n)")

# Each is more than the export of any document needs. Past them tomllib recurses, crawls or overflows.
MAX_DEPTH = 16
MAX_WORD = 100
MAX_TOKENS = 6 * limits.DOCUMENT_ENTRIES

# Closing quotes are optional, so that a string left open is not scanned again from each later quote.
_STRING_OR_COMMENT = "|".join(
    [
        r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}',
        r"'''(?:[^']++|'(?!''))*+'{0,5}",
        r'"(?:[^"\\\n]++|\\.)*+"?',
        r"'[^'\n]*+'?",
        r"#[^\n]*+",
    ]
)
_TOKEN = re.compile(rf"{_STRING_OR_COMMENT}|(?P<word>[\w-]++)|(?P<mark>[][{{}}=,.\n])")
_SPACED_KEY = re.compile(
    rf"{_STRING_OR_COMMENT}|(?P<key>[A-Za-z][\w-]*+(?: ++[A-Za-z]\w*+){{1,4}}+(?=[ \t]*+[=.\]]))|[\w-]++"
)
_PASTED_SPACE = re.compile(rf"{_STRING_OR_COMMENT}|(?P<space>[\u00a0\u202f\u3000])")
# `"Fog”, “Mud"` is valid TOML for one text, and is always meant as two.
MIXED_QUOTES = re.compile(
    r'"[^"“”„\n]*+[“”] *+, *+(?:\w++ *+= *+)?[“”„]' r"|'[^'‘’\n]*+[‘’] *+, *+(?:\w++ *+= *+)?[‘’]"
)
_STRAIGHTEN = 'Replace its curly quotes with straight ones: `"`.'
_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


def check_size(size: int, limit: int, what: str = "That file") -> None:
    """Refuse a file by its size in bytes, which is known before it is downloaded."""
    if size > limit:
        raise Refusal(
            what + " is too large: it has {size} KB, and the limit is {limit} KB.",
            size=-(-size // 1024),
            limit=limit // 1024,
        )


def other_format(data: bytes) -> str | None:
    """Return what to call a file that is neither TOML nor Markdown, such as "a PDF", or None if it could be either."""
    start = data[:1000].removeprefix(b"\xef\xbb\xbf")
    return next((name for name, magic in _OTHER_FORMATS.items() if re.match(magic, start, re.DOTALL)), None)


def without_fence(data: bytes) -> bytes:
    """Strip the code fence that a chat puts around a file, keeping its line numbers as they were."""
    if (fence := _OPENING_FENCE.match(data)) and data.rstrip().endswith(b"\n" + fence[1]):
        return data[: fence.start(1)] + data[fence.end() :].rstrip().removesuffix(fence[1])
    return data


def read_text(data: bytes, kind: FileKind, limit: int) -> str:
    """Decode an upload as text, refusing one that is too large, of another format or not UTF-8."""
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


def read_toml(text: str, kind: FileKind) -> dict[str, Any]:
    """Parse a TOML file and return its keys without the format number.

    One that is empty, too new or of another kind is refused.
    """
    try:
        table = parse(text)
    except Refusal:
        if kind == "sheet" and _is_prose(text):
            raise Refusal(_PROSE_SHEET) from None
        raise
    for key in [key for key in table if fold_key(key) == "format"]:
        if _checked_format(table.pop(key)) == 1:  # from before the catalogue had the supplements
            mark_homebrew(table, {})
    if not table:
        raise Refusal("That file is empty: it holds no {kind}.", kind=kind)
    matches = {each: sum(fold_key(key) in keys for key in table) for each, keys in _TELLTALE_KEYS.items()}
    for each, count in matches.items():
        if count > matches.get(kind, 0):
            raise Refusal("That is a {kind} file, and a {wanted} file is needed.", kind=each, wanted=kind)
    return table


def _is_prose(text: str) -> bool:
    """Whether a sheet that does not parse was never meant as TOML.

    It has lines that are nothing like TOML's, and either they are most of it or no value is in quotes.
    """
    bare = re.sub(_STRING_OR_COMMENT, lambda found: "" if found[0][0] == "#" else '""', text[: limits.PROSE])
    lines = [line for line in map(str.strip, bare.split("\n")) if line]
    unlike = sum(not _TOML_LINE.match(line) for line in lines)
    return unlike > (len(lines) / 2 if _QUOTED_VALUE.search(bare) else 0)


def _checked_format(value: object) -> int:
    """Return a file's format number, refusing one that is not a positive number or is too new."""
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
    return number


def parse(text: str) -> dict[str, Any]:
    """Parse TOML as people type it, with spaces in keys, refusing a mistake in plain words."""
    _check_tokens(text)
    spaced = _PASTED_SPACE.sub(lambda match: " " if match["space"] else match[0], text)
    try:
        return tomllib.loads(_SPACED_KEY.sub(_join_key, spaced))
    except tomllib.TOMLDecodeError as error:
        raise _explain(str(error), text) from None


def _join_key(match: re.Match[str]) -> str:
    """Join the words of a key with underscores, since TOML wants quotes around spaces and nobody types those."""
    return "_".join(match[0].split()) if match["key"] else match[0]


def _check_tokens(text: str) -> None:
    """Refuse TOML that is too deep or too long to parse safely, or that mixes curly and straight quotes."""
    brackets = dots = 0
    for count, token in enumerate(_TOKEN.finditer(text)):
        if mark := token["mark"]:
            brackets = max(0, brackets + (mark in "[{") - (mark in "]}"))
            dots = dots + 1 if mark == "." else 0
        if max(brackets, dots) > MAX_DEPTH:
            problem = "Line {line} is nested too deeply. Check its brackets and dots."
        elif len(token["word"] or "") > MAX_WORD:
            problem = "Line {line} has a number or an unquoted word that is far too long."
        elif count > MAX_TOKENS:
            problem = "By line {line} the file has far more entries than any sheet or hunt."
        elif brackets and MIXED_QUOTES.match(token[0]):
            problem = "Line {line} mixes two kinds of quotes, so its entries run together. " + _STRAIGHTEN
        else:
            continue
        raise Refusal(problem, line=text.count("\n", 0, token.start()) + 1)


def _explain(message: str, text: str) -> Refusal:
    """Turn the TOML parser's error into a refusal that quotes the line and says how to mend it."""
    if re.search(r"(?m)^```", text):
        return Refusal(
            "That file has a code fence with other text around it. Keep only what is inside the fence."
        )
    lines = text.rstrip().split("\n")
    position = _POSITION.search(message)
    number = min(int(position[1]), len(lines)) if position and position[1] else len(lines)
    line = lines[number - 1].strip()
    if message.startswith(("Cannot", "Duplicate")):
        advice = "A key or heading may appear only once. One that repeats takes double brackets: `[[leads]]`."
    elif re.search(r"(?:^|[=\[,]) *+[“”„«‘’]|[“”»’] *+(?:$|[],}])", line):
        advice = _STRAIGHTEN
    elif message.endswith("(at end of document)"):
        advice = "Look there and above for a missing value, or a quote or bracket that is never closed."
    else:
        advice = (
            'Write `key = "text"`, with `"""` around text that has quotes or several lines, '
            "commas in lists, and `true` or `false` in lower case."
        )
    return Refusal(
        "Line {line}, “{text}”, is not valid TOML: {reason}. " + advice,
        line=number,
        text=shorten(line),
        reason=shorten(_POSITION.sub("", message)),
    )
