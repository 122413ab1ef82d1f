"""Divides text and embed fields into pages. Nothing is cut off."""

import re
from collections.abc import Iterable, Iterator

from cogs.cards.card import EmbedField
from cogs.text.escaping import fit

DESCRIPTION = 4096
MOST_FIELDS = 25
FIELD_NAME = 256
FIELD_VALUE = 1024
BLANK = "\u200b"  # Discord refuses a field with no name or no value

_END_OF_BLOCK = re.compile("^([>-] .*)\n(?:\u200b\n|(?![>-] ))", re.MULTILINE)


Page = tuple[str, list[EmbedField]]  # its text and its fields


def paginate(lines: list[str], fields: list[EmbedField], room: int) -> list[Page]:
    """The fields follow the last of the text. A page has `room` characters for both."""
    pages: list[Page] = [(text, []) for text in split(lines, min(room, DESCRIPTION))]
    if not fields:
        return pages
    text, on_page = pages[-1]
    left = room - len(text)
    for field in _within_limits(fields):
        size = field.size
        if size > left or len(on_page) == MOST_FIELDS:
            on_page, left = [], room
            pages.append(("", on_page))
        on_page.append(field)
        left -= size
    return pages


def as_lines(fields: Iterable[EmbedField]) -> Iterator[str]:
    for name, value, inline in fields:
        heading = f"**{name}**" if name.strip(BLANK) else ""
        gap = " " if inline and "\n" not in value else "\n"
        yield gap.join(filter(None, [heading, value.strip(BLANK)]))


def split(lines: list[str], limit: int) -> list[str]:
    text = _spaced("\n".join(lines).strip("\n"))
    pages, start = [], 0
    while len(text) - start > limit:
        page = text[start : start + limit]
        end = next((at for gap in ("\n", " · ", " ") if (at := page.rfind(gap, limit // 4)) > 0), limit)
        end -= (end - len(page[:end].rstrip("\\"))) % 2  # an escape stays with what it escapes
        pages.append(page[:end])
        start += end
        while text[start : start + 1] in ("\n", "\u200b", " "):
            start += 1
    return [*pages, text[start:]]


def _within_limits(fields: list[EmbedField]) -> Iterator[EmbedField]:
    for name, value, inline in fields:
        first, *rest = split([value], FIELD_VALUE)
        yield EmbedField(fit(name, FIELD_NAME) or BLANK, first or BLANK, inline and not rest)
        yield from (EmbedField(BLANK, more) for more in rest if more)


def _spaced(text: str) -> str:
    """Markdown renderers differ: some drop an empty line, and some need one to end a quote or a list."""
    text = text.replace("\n\n", "\n\u200b\n")
    return (
        _END_OF_BLOCK.sub("\\1\n\n", text)
        if text.startswith((">", "-")) or "\n>" in text or "\n-" in text
        else text
    )
