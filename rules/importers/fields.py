"""Another tool's JSON: parsing it, and taking out each value with a check of its type."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic_core import from_json

from rules.files.mistakes import shorten
from rules.files.validation import whole_number
from rules.refusal import Refusal

T = TypeVar("T")

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_STRING_OR_COMMENT = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|(?P<comment>/[/*])')


def parse_json(data: bytes, path: str = "") -> Any:
    """Parse a file, or refuse it with the cause. `path` names it, if it is one of several."""
    where = "“{path}”: " if path else ""
    try:
        return from_json(data.decode("utf-8-sig"), allow_inf_nan=False)
    except ValueError as error:
        if comment := next((each for each in _STRING_OR_COMMENT.finditer(data) if each["comment"]), None):
            line = data.count(b"\n", 0, comment.start()) + 1
            problem = (
                "Line {line} of that JSON has a comment, which JSON does not allow. Remove its comments."
            )
            raise Refusal(where + problem, path=shorten(path), line=line) from None
        problem = "That JSON cannot be read: {why}. Export it again."
        raise Refusal(where + problem, path=shorten(path), why=str(error)) from None


class Fields:
    """An object of another tool's JSON, whose values are removed as they are read.

    A key may be a path, such as `stress.value`, and one that is absent or null gives the default.
    """

    def __init__(self, values: dict[str, Any], where: str = "") -> None:
        self._values = values
        self._where = where

    def has(self, *keys: str) -> bool:
        return all(key in self._values for key in keys)

    def part(self, key: str) -> "Fields":
        """Return the object nested at a key or path."""
        head, _, tail = key.partition(".")
        return self._inner(head).part(tail) if tail else self._inner(head)

    def each(self, key: str, bare: str = "name") -> list["Fields"]:
        """Return the entries of the list at a key. One that is no object is wrapped as the value of `bare`."""
        listed = self._typed(key, self._peek(key), list, "a list")
        listed[:] = [entry if isinstance(entry, dict) else {bare: entry} for entry in listed]
        return [Fields(entry, f"{self._where}{key}[{index}].") for index, entry in enumerate(listed)]

    def number(self, key: str, default: int = 0) -> int:
        """Take the whole number at a key, or return `default` if it is missing."""
        value = self._take(key)
        if value is None or value == "":
            return default
        if (number := whole_number(value)) is None:
            raise self._wrong(key, value, "a whole number")
        return number

    def text(self, key: str) -> str:
        """Take the text at a key, or return "" if it is missing."""
        value = self._take(key)
        return self._typed(key, str(value) if type(value) in (int, float) else value, str, "text").strip()

    def texts(self, key: str) -> list[str]:
        """Take the texts in the list at a key, leaving out empty ones."""
        return [text for entry in self.each(key) if (text := entry.text("name"))]

    def words(self, key: str) -> list[str]:
        """Take a list of texts, or a single one."""
        return [self.text(key)] if isinstance(self._peek(key), str) else self.texts(key)

    def parts(self, key: str) -> dict[str, "Fields"]:
        """Return each object in an object, by its key."""
        outer = self.part(key)
        return {name: outer._inner(name) for name in outer._values}

    def flag(self, key: str) -> bool:
        """Take the true or false at a key, which is false if it is missing."""
        return self._typed(key, self._take(key), bool, "true or false")

    def ticks(self, key: str) -> int:
        """Take the row of boxes at a key, and return how many are ticked."""
        return sum(box.flag("ticked") for box in self.each(key, "ticked"))

    def drop(self, *keys: str) -> bool:
        """Discard the values at these keys, and return whether any of them was filled in."""
        return any([self._take(key) for key in keys])  # noqa: C419 (every key must be taken)

    def rest(self) -> Iterator[tuple[str, str]]:
        """Take all that is filled in and still unread, with a label for each."""
        yield from _leaves(self._values, "")
        self._values.clear()

    def _inner(self, key: str) -> "Fields":
        """Return the JSON object under a key, as fields of its own."""
        return Fields(self._typed(key, self._values.get(key), dict, "an object"), f"{self._where}{key}.")

    def _holder(self, key: str) -> tuple[dict[str, Any], str]:
        """Return the dict that holds a path's last key, and that key."""
        path, _, last = key.rpartition(".")
        return (self.part(path) if path else self)._values, last

    def _peek(self, key: str) -> object:
        """Return the value at a path without removing it."""
        values, last = self._holder(key)
        return values.get(last)

    def _take(self, key: str) -> object:
        """Remove and return the value at a path."""
        values, last = self._holder(key)
        return values.pop(last, None)

    def _typed(self, key: str, value: object, kind: type[T], wanted: str) -> T:
        """Return a value if it is of this type, or the type's empty value for None, and refuse any other."""
        if value is None:
            return kind()
        if not isinstance(value, kind):
            raise self._wrong(key, value, wanted)
        return value

    def _wrong(self, key: str, value: object, wanted: str) -> Refusal:
        """Build the refusal for a value of the wrong type."""
        problem = "{where}: This takes " + wanted + ", not “{value}”. Export it again, or correct it."
        return Refusal(problem, where=self._where + key, value=shorten(str(value)))


def _leaves(value: object, label: str) -> Iterator[tuple[str, str]]:
    """Yield each filled-in value in nested JSON as text, with a label made from its keys."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{label} {_WORD_BREAK.sub(' ', shorten(key))}")
    elif text := _inline(value):
        yield label.strip().capitalize(), text


def _inline(value: object) -> str:
    """Return any JSON value as one line of readable text."""
    if isinstance(value, dict):
        return ", ".join(f"{label.lower()} {text}" for label, text in _leaves(value, ""))
    if isinstance(value, list):
        return "; ".join(filter(None, map(_inline, value)))
    return "yes" if value is True else str(value or "").strip()
