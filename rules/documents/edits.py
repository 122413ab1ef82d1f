"""The difference between two versions of a document: saying what it was, and taking it back."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Any, NamedTuple, TypeVar

from rules.documents.base import STORED_ONLY, Document
from rules.documents.plan import LINK_FIELDS, trauma_number
from rules.documents.preferences import Preferences

D = TypeVar("D", bound=Document)
KeyPath = tuple[str | int, ...]

EXCERPT = 80

_ABSENT: Any = object()
_BOOKKEEPING = (*STORED_ONLY, "from_library")
_SINGULAR = {"abilities": "ability", "gear": "gear", "safety": "safety topic"}


class Summary(NamedTuple):
    """What an edit did, for its owner's `/restore` list."""

    parts: str
    excerpt: str = ""  # of the words that went
    lossy: bool = False  # it replaced or removed something, and did not only add


def summarise(before: Document, after: Document) -> Summary:
    """Describe what changed between two versions of a document, for the `/restore` list."""
    differences = list(_differences(before.model_dump(), after.model_dump(), (), ""))
    differences.sort(key=lambda each: (each.new is not _ABSENT, not _held_something(each.old)))
    parts = list(dict.fromkeys(each.part for each in differences))
    lost = [each.old for each in differences if _held_something(each.old)]
    more = f" and {len(parts) - 2} more" if len(parts) > 2 else ""
    quotable = [each.old for each in differences if _held_something(each.old) and not each.is_opaque]
    words = " ".join(_words(quotable[0])) if quotable else ""
    if isinstance(before, Preferences):  # its values are keys, and nobody's words
        words = words.replace("_", " ")
    return Summary(", ".join(parts[:2]) + more, shorten(words, EXCERPT, placeholder="…"), bool(lost))


def take_back(before: D, after: D, current: D) -> D:
    """Return `current` with the edit from `before` to `after` reversed. Later edits to other parts stay."""
    merged = _merge(before.model_dump(), after.model_dump(), current.model_dump())
    return current.model_validate({**merged, "id": current.id})


class _Difference(NamedTuple):
    part: str
    old: Any
    new: Any
    is_opaque: bool  # it says nothing when quoted, being an id or a piece of an effect


def _differences(old: Any, new: Any, path: KeyPath, part: str) -> Iterator[_Difference]:
    """Yield each value that differs between two dumped documents, with a readable name for its part."""
    if old == new:
        return
    old_parts, new_parts = _parts(old), _parts(new)
    if old_parts is None or new_parts is None:
        is_link = path[:1] == ("leads",) and any(field in LINK_FIELDS for field in path[2:3])
        is_opaque = is_link or path[-1:] == ("portrait",) or "effects" in path[:-1]
        yield _Difference(part or _field_name(path), old, new, is_opaque)
        return
    for key in old_parts | new_parts:
        was, now = old_parts.get(key, _ABSENT), new_parts.get(key, _ABSENT)
        if was != now and not (key in _BOOKKEEPING and path[-1:] != ("safety",)):
            inner = part or _part_name(path, key, now if was is _ABSENT else was)
            yield from _differences(was, now, (*path, key), inner)


def _part_name(path: KeyPath, key: str | int, value: Any) -> str:
    """Return a readable name for an item of a list, such as `lead “The quay”`, or "" for a mere field."""
    group = str(path[-1]) if path else ""
    kind = _SINGULAR.get(group, group.removesuffix("s")).replace("_", " ")
    if group == "traumas":
        return f"trauma {trauma_number(int(path[-2]), int(key))}"
    if group == "safety":
        return f"{kind} “{key}”"
    if group == "pressure_levels":
        return f"{kind} {value['level']}"
    if isinstance(value, dict) and _identity(value) and (name := value.get("name") or value.get("heading")):
        return f"{kind} “{name}”"
    return kind if isinstance(value, str) and key == value else ""


def _field_name(path: KeyPath) -> str:
    """Return a readable name for the field at a path, such as "the anomaly's CAT"."""
    if path[0] == "anomalies":
        return "the second anomaly" if len(path) == 2 else f"the anomaly's {_field_name(path[2:])}"
    return "CAT" if path[-1] == "cat" else str(path[-1]).replace("_", " ")


def _held_something(value: Any) -> bool:
    """Whether a value is present and not empty."""
    return value is not _ABSENT and value not in ("", None, [], {})


def _words(value: Any) -> Iterator[str]:
    """Yield the prose in a dumped part, to quote what an edit removed."""
    if isinstance(value, dict):
        for key in ("text", "description", "notes", "host"):
            yield from _words(value.get(key) or "")
    elif isinstance(value, str | int):
        yield str(value)


def _parts(value: Any) -> dict[Any, Any] | None:
    """Return a dict's or list's items by key, id, text or position, or None for any other value."""
    if isinstance(value, dict):
        return value
    if not isinstance(value, list):
        return None
    keys = [_identity(item) if isinstance(item, dict) else item for item in value]
    if all(isinstance(key, str) for key in keys) and len(set(keys)) == len(keys):
        return dict(zip(keys, value, strict=True))
    return dict(enumerate(value))


def _identity(part: dict[str, Any]) -> str | None:
    """Return what tells a dumped part from the others on its list, wherever it stands there."""
    return next((str(part[key]) for key in ("id", "picture", "heading", "level") if part.get(key)), None)


def _merge(before: Any, after: Any, current: Any) -> Any:
    """Reverse in `current` whatever changed from `before` to `after`, part by part."""
    if before == after:
        return current
    old, new, now = _parts(before), _parts(after), _parts(current)
    if after == current or old is None or new is None or now is None:
        return before
    merged = {
        key: _merge(old.get(key, _ABSENT), new.get(key, _ABSENT), now.get(key, _ABSENT)) for key in now | old
    }
    kept = {key: value for key, value in merged.items() if value is not _ABSENT}
    return kept if isinstance(current, dict) else list(kept.values())
