"""Plain tables to models. The models' own types say what each field takes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from textwrap import dedent
from typing import Any, TypeVar

from msgspec import Struct, inspect

from rules import limits
from rules.files.spelling import fold_key, mistake, shorten, spellings, unknown
from rules.names import fold, tidy_line, tidy_name, tidy_text
from rules.refusal import Refusal

S = TypeVar("S", bound=Struct)

_WHOLE_NUMBER = re.compile(r"\s*([+-]?\d{1,20})(?:\.0)?\s*")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NUMBERED_FORMS = {"severed": ("1", "i"), "fused": ("2", "ii"), "bound": ("3", "iii")}

_type_info = cache(inspect.type_info)


@dataclass(frozen=True)
class _Place:
    path: str = ""
    outer_keys: frozenset[str] = frozenset()  # what the tables around this one would accept


def build(table: dict[str, Any], model: type[S]) -> S:
    built: S = _read(table, _type_info(model), _Place())
    return built


def whole_number(value: object) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(str(value))
    return int(match[1]) if match else None


def entry_path(where: str, index: int, name: object = None) -> str:
    """An entry of a list goes by its name if it has one, else by its position from 1."""
    return f"{where}[{shorten(name) if isinstance(name, str) and name.strip() else index + 1}]"


def _read(value: object, shape: inspect.Type, place: _Place) -> Any:
    match shape:
        case inspect.StructType():
            return _read_struct(value, shape, place)
        case inspect.DictType(key_type=inspect.LiteralType(values=keys)):
            shapes = dict.fromkeys(map(str, keys), shape.value_type)
            return _read_table(value, shapes, list(shapes), place)
        case inspect.ListType():
            return _read_list(value, shape, place)
        case inspect.UnionType():  # with None, which stands for a key that was left out
            return _read(value, shape.types[0], place)
        case inspect.LiteralType():
            return _read_choice(value, shape, place.path)
        case inspect.StrType():
            return _read_text(value, shape, place.path)
        case inspect.IntType():
            return _read_number(value, shape, place.path)
        case inspect.BoolType():
            return _read_truth(value, place.path)
    raise TypeError(f"Files cannot hold {shape}")


def _read_struct(value: object, shape: inspect.StructType, place: _Place) -> object:
    required = [field.name for field in shape.fields if field.required]
    if isinstance(value, str) and len(required) == 1:
        value = {required[0]: value}
    shapes = {field.name: field.type for field in shape.fields}
    return shape.cls(**_read_table(value, shapes, required, place))


def _read_table(
    value: object, shapes: Mapping[str, inspect.Type], required: list[str], place: _Place
) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _wrong(place.path, "a section with the keys {keys}", value, keys=list(shapes))
    known = spellings(shapes)
    keys: dict[str, str] = {}
    for key in value:
        name = known.get(fold_key(key))
        if name is None:
            raise _unknown_key(key, known, place)
        if name in keys:
            raise mistake(
                place.path,
                "“{first}” and “{second}” are the same key. Use one spelling, and give a value once.",
                first=shorten(keys[name]),
                second=shorten(key),
            )
        keys[name] = key
    if missing := [name for name in required if name not in keys]:
        raise mistake(place.path, "Add what is missing: {keys}.", keys=missing)
    outer_keys = place.outer_keys.union(known)
    prefix = f"{place.path}." if place.path else ""
    return {
        name: _read(value[keys[name]], shape, _Place(prefix + name, outer_keys))
        for name, shape in shapes.items()
        if name in keys
    }


def _unknown_key(key: str, known: Mapping[str, str], place: _Place) -> Refusal:
    if fold_key(key) in ("mental", "psyche"):
        return mistake(place.path, "Mental is worked out from CAT. Remove “{key}”.", key=shorten(key))
    if fold_key(key) in place.outer_keys:
        return mistake(
            place.path,
            "“{key}” does not belong under this heading. Move it up, above the headings of its section.",
            key=shorten(key),
        )
    return unknown(place.path, "There is no key “{typed}”.", key, known)


def _read_list(value: object, shape: inspect.ListType, place: _Place) -> list[Any]:
    entries = value if isinstance(value, list) else [value]
    entries = [entry for entry in entries if not isinstance(entry, str) or entry.strip()]
    least, most = shape.min_length or 0, shape.max_length or limits.ENTRIES
    if not least <= len(entries) <= most:
        wanted = "exactly {most}" if least == most else "{least} to {most}" if least else "at most {most}"
        problem = "This takes " + wanted + " entries, not {count}."
        raise mistake(place.path, problem, least=least, most=most, count=len(entries))
    return [
        _read(entry, shape.item_type, _Place(entry_path(place.path, index, _name(entry)), place.outer_keys))
        for index, entry in enumerate(entries)
    ]


def _name(entry: object) -> object:
    pairs = entry.items() if isinstance(entry, dict) else ()
    return next((value for key, value in pairs if fold_key(key) == "name"), None)


def _read_choice(value: object, shape: inspect.LiteralType, where: str) -> str:
    known = {
        spelling: choice
        for choice in map(str, shape.values)
        for spelling in (fold(choice), *_NUMBERED_FORMS.get(choice, ()))
    }
    typed = _as_text(value, where)
    if fold_key(typed) not in known:
        raise unknown(where, "“{typed}” is not one of the choices.", typed, known)
    return known[fold_key(typed)]


def _read_text(value: object, shape: inspect.StrType, where: str) -> str:
    text = _as_text(value, where)
    limit = shape.max_length or limits.TEXT
    # Normalising a long run of accents takes quadratic time, so the hopeless cases stop here.
    if len(text) > 10 * limit:
        problem = "This has {length} characters, and the limit is {limit}. Shorten it."
        raise mistake(where, problem, length=len(text), limit=limit)
    try:
        if shape.min_length:
            return tidy_name(text)
        if limit < limits.TEXT:
            return tidy_line(text, limit)
        return tidy_text(dedent(text) if text[:1].isspace() else text, limit)
    except Refusal as refusal:
        raise mistake(where, refusal.template, **refusal.arguments) from None


def _read_number(value: object, shape: inspect.IntType, where: str) -> int:
    least, most = shape.ge or 0, limits.NUMBER if shape.le is None else shape.le
    number = whole_number(value)
    if number is None or not least <= number <= most:
        raise _wrong(where, "a whole number from {least} to {most}", value, least=least, most=most)
    return number


def _read_truth(value: object, where: str) -> bool:
    truth = _TRUTH.get(str(value).strip().lower())
    if truth is None:
        raise _wrong(where, "true or false", value)
    return truth


def _as_text(value: object, where: str) -> str:
    if type(value) not in (str, int):
        raise _wrong(where, "text in quotes", value)
    return str(value)


def _wrong(where: str, wanted: str, value: object, **arguments: object) -> Refusal:
    if isinstance(value, list | dict):
        found = "a list" if isinstance(value, list) else "a section"
    else:
        found, arguments["value"] = "“{value}”", shorten(str(value))
    return mistake(where, f"This takes {wanted}, not {found}.", **arguments)
