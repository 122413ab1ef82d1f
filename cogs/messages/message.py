"""One message as plain data, and dividing text and embed fields into pages so that it fits Discord's limits."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from cogs.cards import EmbedField, Upload
from cogs.controls.buttons import Style
from cogs.text.voice import fit

DESCRIPTION = 4096
MOST_FIELDS = 25
FIELD_NAME = 256
FIELD_VALUE = 1024
BLANK = "\u200b"  # Discord refuses a field with no name or no value

_END_OF_BLOCK = re.compile("^([>-] .*)\n(?:\u200b\n|(?![>-] ))", re.MULTILINE)


Page = tuple[str, list[EmbedField]]  # its text and its fields


class MessageButton(NamedTuple):
    custom_id: str
    label: str
    style: Style
    key: str = ""


class MenuItem(NamedTuple):
    value: str
    label: str
    description: str


class MessageMenu(Struct):
    custom_id: str
    placeholder: str
    items: list[MenuItem]
    key: str = ""


ControlRow = list[MessageButton] | MessageMenu


class Message(Struct, kw_only=True):
    """One message as plain data, already within Discord's limits."""

    title: str = ""
    text: str = ""
    fields: list[EmbedField] = []
    footer: str = ""
    colour: int = 0
    rows: list[ControlRow] = []
    pings: list[int] = []
    silent: bool = False  # it is posted with no notification
    content: str = ""  # outside the embed, where it is seen with embeds switched off
    upload: Upload | None = None
    thumbnail: Upload | None = None
    portraits: list[tuple[str, Upload | None]] = []  # an embed each, in a message that has nothing else
    embeds_pictures: bool = True  # or they are shown under it, as attachments
    keeps_files: bool = False  # it edits a message that has its files already
    table: int = 0  # whose stored pictures these are

    @property
    def files(self) -> list[Upload]:
        """The files that have to be uploaded with the message."""
        if self.keeps_files or not (self.upload or self.thumbnail or self.portraits):
            return []
        uploads = (self.upload, self.thumbnail, *(upload for _, upload in self.portraits))
        return list({upload.name: upload for upload in uploads if upload}.values())

    @property
    def embed_size(self) -> int:
        return len(self.title) + len(self.text) + len(self.footer) + sum(each.size for each in self.fields)

    @property
    def has_embed(self) -> bool:
        return bool(self.text or self.title or self.fields or self.footer)


def paginate(lines: list[str], fields: list[EmbedField], room: int) -> list[Page]:
    """Divide lines and embed fields into pages of `room` characters. The fields follow the last of the text."""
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
    """Yield embed fields as plain text, for a message with no embed."""
    for name, value, inline in fields:
        heading = f"**{name}**" if name.strip(BLANK) else ""
        gap = " " if inline and "\n" not in value else "\n"
        yield gap.join(filter(None, [heading, value.strip(BLANK)]))


def split(lines: list[str], limit: int) -> list[str]:
    """Join lines into pages of at most `limit` characters, breaking at the end of a line where it can."""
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
    """Yield embed fields that fit Discord's limits, splitting a long value across several."""
    for name, value, inline in fields:
        first, *rest = split([value], FIELD_VALUE)
        yield EmbedField(fit(name, FIELD_NAME) or BLANK, first or BLANK, inline and not rest)
        yield from (EmbedField(BLANK, more) for more in rest if more)


def _spaced(text: str) -> str:
    """Make a text's empty lines show alike in every client.

    Some drop one, and some need one to end a quote or a list.
    """
    text = text.replace("\n\n", "\n\u200b\n")
    return (
        _END_OF_BLOCK.sub("\\1\n\n", text)
        if text.startswith((">", "-")) or "\n>" in text or "\n-" in text
        else text
    )
