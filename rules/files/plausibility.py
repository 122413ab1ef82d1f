"""Bounds on what a table file may hold in the fields that the models and events leave open.

Play never passes them. Without them an edited file could ask for a tag a billion slashes long.
"""

from collections.abc import Iterator

from msgspec import Struct

from rules import limits

_MOST_ENTRIES = max(limits.PAST_HUNTS, limits.LEADS)
_MOST_NAMED = 10_000
_COUNTS = ("after", "before", "dice", "landed", "length", "length_before", "maximum", "pool", "slashes")
_NUMBERS = dict.fromkeys(_COUNTS, range(-limits.NUMBER, 2 * limits.NUMBER)) | dict.fromkeys(
    ("die", "faces"), range(1, 7)
)


def implausibilities(*values: object, field: str = "", logged: bool = False) -> Iterator[str]:
    """What is out of bounds in these. An event that is `logged` may quote a file, or name every part of a hunt."""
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
