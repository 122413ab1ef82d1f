"""TOML text to plain tables, with a bound on the work that a file can cause."""

import re
import tomllib
from typing import Any

from rules import limits
from rules.files.spelling import shorten
from rules.refusal import Refusal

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


def parse(text: str) -> dict[str, Any]:
    _check_tokens(text)
    spaced = _PASTED_SPACE.sub(lambda match: " " if match["space"] else match[0], text)
    try:
        return tomllib.loads(_SPACED_KEY.sub(_join_key, spaced))
    except tomllib.TOMLDecodeError as error:
        raise _explain(str(error), text) from None


def _join_key(match: re.Match[str]) -> str:
    """TOML wants quotes around a key with spaces, which nobody types."""
    return "_".join(match[0].split()) if match["key"] else match[0]


def _check_tokens(text: str) -> None:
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
