"""Which lines of a document are inside a details block, a spoiler, an unclosed comment or the like."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

# HTML, then Homebrewery, Reddit, Discord, forums, Pandoc, templates and comments.
_MARK = re.compile(
    r"(?P<heading>^ {0,3}#{1,6} )"
    r"|<(?P<slash>/?)(?P<tag>[a-z][\w-]{0,30}+)(?P<attributes>[^<>]{0,500}+)(?:>|$)"
    r"|\{\{|}}|>!(?!\[)|!<(?![a-z/])|\|\||\[(?P<end>/?)(?P<code>[a-z]{2,20})(?:=[^\[\]]{0,99})?](?![(\]])"
    r"|^[> ]*+:{3,}+ *+(?P<name>\S?)|\{% ?(?P<ends>end)?|<![-–—]|[-–—]>|%%",
    re.IGNORECASE,
)
_CLOSES = {"}}": "{{", "!<": ">!", "->": "<!", "–>": "<!", "—>": "<!"}
_TOGGLES = ("||", "%%")
_ONLY_STYLE = ("b", "i", "u", "em", "strong", "mark", "p", "center", "figure", "div", "br", "img")
_HIDING = re.compile(r"\b(?:class|style|hidden|id|data-\w+)\b", re.IGNORECASE)
_TABLE_ROW = re.compile(r"(?<!\|)\|(?!\|)")
_COMMENTS = ("%%", "<!")
# One of these that is never closed runs to the end of the document.
_LASTING = (*_COMMENTS, "details", "aside", "div", "section", "secret", "spoiler", "hidden", "gm")


class Wrapped(NamedTuple):
    lines: list[bool]
    unclosed_comment: int | None  # the line on which the first starts


def find_wrapped(lines: Sequence[str]) -> Wrapped:
    opened: dict[str, list[int]] = {}
    spans, headings = [], []
    for number, line in enumerate(lines):
        for kind, opens in _marks(line):
            starts = opened.setdefault(kind, [])
            if kind == "#":
                headings.append(number)
            elif starts and (not opens or kind in _TOGGLES):
                spans.append((starts.pop(), number))
            elif opens:
                starts.append(number)
    headings.append(len(lines))
    for kind, starts in opened.items():
        if starts and kind in _LASTING:
            spans.append((starts[0], len(lines) - 1))
        elif not kind[0].isalpha():  # `<I know>` and `[sic]` are words, and have no end
            spans += [(start, headings[bisect(headings, start)] - 1) for start in starts]
    changes = [0] * (len(lines) + 1)
    for first, last in spans:
        changes[first] += 1
        changes[last + 1] -= 1
    unclosed = min((start for kind in _COMMENTS for start in opened.get(kind, ())), default=None)
    return Wrapped([depth > 0 for depth in accumulate(changes)], unclosed)


def _marks(line: str) -> Iterator[tuple[str, bool]]:
    """Each mark's kind, and whether it opens."""
    line = line.replace("\\", "").replace("&lt;", "<").replace("&gt;", ">")
    in_table = bool(_TABLE_ROW.search(line))
    for mark in _MARK.finditer(line):
        if mark["heading"]:
            yield "#", False
        elif tag := (mark["tag"] or "").lower():
            plain = re.fullmatch(r"h\d", tag) or (
                tag in _ONLY_STYLE and not _HIDING.search(mark["attributes"])
            )
            if mark["slash"] or not plain or (tag == "div" and "align" not in mark["attributes"]):
                yield tag, not mark["slash"]
        elif mark["code"]:
            yield f"code {mark['code'].lower()}", not mark["end"]
        elif mark["name"] is not None:
            yield ":::", bool(mark["name"])
        elif not (in_table and mark[0] == "||"):
            yield _CLOSES.get(mark[0], mark[0][:2]), mark[0] not in _CLOSES and not mark["ends"]
