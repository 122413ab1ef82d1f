"""Fills our templates for one table, and escapes users' text so that it shows as it was typed."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from discord.utils import TimestampStyle, format_dt, snowflake_time

from cogs.text.vocabulary import to_book
from rules.documents.preferences import Vocabulary
from rules.refusal import Term

MOST_LISTED = 25
LONGEST_BAR = 16
GIST_MARK = " ▸ "  # in a suggestion, between a trait's label and its gist
_EMOJI = re.compile("[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\u21a9\u21aa\U0001f000-\U0001faff]\ufe0f? ?")

_MARKUP = re.compile(
    r"[\\*_~|`\[\]<>#@]"
    r"|:(?=\S)"  # links and emoji codes
    r"|&(?=#?\w+;)"  # entities, in a Markdown file
    r"|(?<=discord)\.",  # invites are linked without a scheme
    re.IGNORECASE,
)
_LIST_MARKER = re.compile(r"^(\s*(?:\d+(?=[.)]))?)([-+=]|(?<=\d)[.)])", re.MULTILINE)
_INDENT = re.compile(r"^(?=[ \t])", re.MULTILINE)
_ITEM = re.compile(r"^( *)(?:[-+*]|(\d{1,3})[.)]) +(?=\S)", re.MULTILINE)
_TABLE_ROW = re.compile(r"^\| *(.*\S) *\|$", re.MULTILINE)
_BOXES = {"[ ]": "☐", "[x]": "☑"}
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


class Markup(str):
    """Text that has been through a voice, and so is not escaped again."""

    __slots__ = ()


@lru_cache(maxsize=2048)
def escape(text: str) -> str:
    """Escape users' text so that Discord shows it as it was typed, with no markup or mention."""
    text = _LIST_MARKER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    if _RIGHT_TO_LEFT.search(text):
        # Isolated, or the digits beside a name would be drawn on its other side.
        return "\n".join(f"\u2068{line}\u2069" for line in text.split("\n"))
    return _INDENT.sub("\u200b", text) if "\n" in text else text  # an indented line would be a block of code


class Voice:
    """Fills our templates in one table's vocabulary. Users' text comes in the arguments, and is escaped."""

    def __init__(self, vocabulary: Vocabulary, plain: bool) -> None:
        self.book = vocabulary == "book"
        self.plain = plain
        self.own = lru_cache(maxsize=2048)(self._own)

    def _own(self, text: str) -> str:
        """Put text of ours into this table's vocabulary, and drop its emoji in plain mode."""
        text = to_book(text) if self.book else text
        return _EMOJI.sub("", text) if self.plain else text

    def say(self, template: str, /, **arguments: object) -> Markup:
        """Fill a template, and mark the result so that it is not escaped again as another's argument."""
        return Markup(self.fill(template, arguments))

    def label(self, template: str, /, **arguments: object) -> str:
        """Fill a template without escaping, for buttons, menus and forms, which Discord shows without markup."""
        return self.fill(template, arguments, str)

    def fill(
        self, template: str, arguments: dict[str, object], protect: Callable[[str], str] = escape
    ) -> str:
        """Fill a template, passing users' text in its arguments through `protect`."""
        if not arguments:
            return self.own(template)
        shown = arguments.copy()
        for key, value in arguments.items():
            if type(value) is str:
                shown[key] = protect(value)
            elif type(value) is not int:
                shown[key] = self._show(value, protect)
        return self.own(template).format_map(shown)

    def bar(self, slashes: int, length: int) -> str:
        """Return a tag's progress bar, or nothing in plain mode or for a long tag."""
        return "" if self.plain or length > LONGEST_BAR else " " + "▰" * slashes + "▱" * (length - slashes)

    def _show(self, value: object, protect: Callable[[str], str]) -> str:
        """Turn a template's argument into text. Anything but `Markup` and `Term` goes through `protect`."""
        if type(value) is Markup:
            return value
        if type(value) is Term:
            return self.own(value)
        if isinstance(value, list | tuple):
            items = [self._show(item, protect) for item in value[:MOST_LISTED]]
            shown = ("; " if ", " in "".join(items) else ", ").join(items)
            return f"{shown} and {len(value) - MOST_LISTED} more" if len(value) > MOST_LISTED else shown
        return protect(str(value))


voice_of = cache(Voice)


def count(number: int, one: str, many: str = "") -> Term:
    """Return a number with its noun, such as `1 die` or `2 dice`."""
    return Term(f"{number} {one if number == 1 else many or one + 's'}")


def timestamp(request: int, style: TimestampStyle = "R") -> Markup:
    """Return when a Discord id was made, as markup that each reader sees in their own time zone."""
    return Markup(format_dt(snowflake_time(request), style))


def without_gist(label: str) -> str:
    """Return a suggestion's label without the trait's gist at its end."""
    return label.partition(GIST_MARK)[0]


def as_prose(notes: str) -> str:
    """Return notes with their lists, tables and tick boxes in signs that need no escaping."""
    notes = _ITEM.sub(
        lambda item: item[1] + (f"({item[2]}) " if item[2] else "◦ " if item[1] else "• "), notes
    )
    notes = _TABLE_ROW.sub(lambda row: " · ".join(filter(None, map(str.strip, row[1].split("|")))), notes)
    for typed, box in _BOXES.items():
        notes = notes.replace(typed, box)
    return notes


def one_line(text: str) -> str:
    return " ".join(text.split())


def fit(text: str, limit: int) -> str:
    """Cut a text to `limit` characters, with an ellipsis."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def shorten(text: str, limit: int) -> str:
    """Put a text on one line, and cut it to `limit` characters."""
    return fit(one_line(text), limit)
