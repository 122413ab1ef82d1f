"""A file's keys and values to a pydantic model: first respelt as the model spells them, then validated.

The model's JSON schema says what each place takes, both for respelling and for explaining a mistake.
"""

import re
from functools import cache
from textwrap import dedent
from typing import Any, Generic, NamedTuple, TypeVar
from unicodedata import combining

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rules import limits
from rules.documents.base import STORED_ONLY
from rules.documents.edits import KeyPath
from rules.documents.trait import Trait
from rules.files.mistakes import Mistakes, closest, fold_key, shorten, spellings
from rules.names import fold, tidy_line, tidy_text
from rules.refusal import Refusal

M = TypeVar("M", bound=BaseModel)
FileContents = dict[str, Any]
Schema = dict[str, Any]

_WHOLE_NUMBER = re.compile(r"\s*([+-]?\d{1,20})(?:\.0)?\s*")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MOST_ACCENTS = 1000  # in a row: normalising them takes quadratic time
_SYMBOLS = re.compile(rf"(?<![^ -~\n\w])[^ -~\n\w]{{{_MOST_ACCENTS},}}+")
_CONTAINERS: dict[type, str] = {list: "a list", dict: "a section"}
_KEY_LIKENESS = 75  # enough to go on checking its value as that key's


class Headed(dict[str, Any]):
    """The keys of one section of a Markdown document, with the heading by which its mistakes are located."""

    def __init__(self, place: str, /, **keys: object) -> None:
        super().__init__(keys)
        self.place = place


class _Place(NamedTuple):
    where: str
    options: list[Schema]
    typed: object


@cache
def file_schema(model: type[BaseModel]) -> Schema:
    """Return a model's JSON schema, without the fields that are stored but never in a file. Change only a copy."""
    schema = model.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        for key in STORED_ONLY:
            part.get("properties", {}).pop(key, None)
    return schema


def whole_number(value: object) -> int | None:
    """Return a value as an int if it is a whole number or the text of one, and otherwise None."""
    match = _WHOLE_NUMBER.fullmatch(str(value)) if type(value) in (str, int, float) else None
    return int(match[1]) if match else None


def entries(table: FileContents, key: str) -> list[FileContents]:
    """Return the sections in the list under `key`. Any other entries are left for validation to report."""
    found = table.get(key)
    return [entry for entry in found if isinstance(entry, dict)] if isinstance(found, list) else []


def names(listed: list[FileContents]) -> list[str]:
    """Return the names of those of these sections that have one."""
    return [entry["name"] for entry in listed if isinstance(entry.get("name"), str)]


class FileDraft(Generic[M]):
    """A file's contents on their way to a model. A reader may check and change `table` before `finish`."""

    def __init__(
        self, typed: FileContents, model: type[M], schema: Schema, mistakes: Mistakes | None = None
    ) -> None:
        self.mistakes = mistakes or Mistakes()
        self._model = model
        self._definitions: dict[str, Schema] = schema.get("$defs", {})
        self._places: dict[KeyPath, _Place] = {}
        self._sections: dict[int, tuple[FileContents, str]] = {}  # as typed, and its place
        self.table: FileContents = self._respell(typed, schema, (), "", frozenset())

    def where(self, section: FileContents, key: str) -> str:
        """Return the place of a key in one of `table`'s sections, worded as its writer would look for it."""
        return _inside(self._sections[id(section)][1], key)

    def is_headed(self, section: FileContents) -> bool:
        """Whether a section came from under a Markdown heading, and not from TOML."""
        return isinstance(self._sections[id(section)][0], Headed)

    def finish(self) -> M:
        """Validate the contents and return the model, or refuse with every mistake."""
        try:
            built = self._model.model_validate(self.table, strict=True)
        except ValidationError as error:
            explained: dict[KeyPath, list[ErrorDetails]] = {}
            for detail in error.errors(include_url=False):
                path = detail["loc"]
                while path not in self._places:  # a union adds its member's name
                    path = path[:-1]
                explained.setdefault(path, []).append(detail)
            for path, details in explained.items():
                self._explain(self._places[path], details)
        self.mistakes.refuse_if_any()
        return built

    def _options(self, schema: Schema) -> list[Schema]:
        """Return the alternatives that a schema allows, with references resolved and null left out."""
        if "$ref" in schema:
            return [self._definitions[schema["$ref"].rpartition("/")[2]]]
        if "anyOf" in schema:
            return [option for member in schema["anyOf"] for option in self._options(member)]
        if "const" in schema:
            return [schema | {"enum": [schema["const"]]}]
        return [] if schema.get("type") == "null" else [schema]

    def _respell(
        self, value: object, schema: Schema, path: KeyPath, where: str, outer: frozenset[str]
    ) -> Any:
        """Return a typed value in the spelling and type that its schema wants.

        What cannot be converted is left for validation to report.
        """
        options = self._options(schema)
        where = value.place if isinstance(value, Headed) else where
        self._places[path] = _Place(where, options, value)
        for option in options:
            match option.get("type"), value:
                case "array", _:
                    return self._respell_list(value, option["items"], path, where, outer)
                case "object", _ if "properties" not in option:  # the bot's own record, which nobody types
                    return value
                case "object", dict():
                    return self._respell_section(value, option, path, where, outer)
                case "object", str() if option["title"] == Trait.__name__:  # which reads a line by itself
                    return _tidy(value, {"maxLength": limits.TEXT})
                case "object", str() if len(option.get("required", ())) == 1:
                    return self._respell_section({option["required"][0]: value}, option, path, where, outer)
                case "integer", _ if (number := whole_number(value)) is not None:
                    return number
                case "boolean", str() | int():
                    return _TRUTH.get(str(value).strip().lower(), value)
                case "string", str() | int() if not isinstance(value, bool):
                    return _tidy(str(value), option)
        return value

    def _respell_list(
        self, value: object, schema: Schema, path: KeyPath, where: str, outer: frozenset[str]
    ) -> list[Any]:
        """Respell each entry of a list, taking a single value for a list of one."""
        if isinstance(value, str) and schema.get("type") == "integer":
            value = value.split("/")  # "3/2/1"
        listed = value if isinstance(value, list) else [value]
        listed = [entry for entry in listed if not isinstance(entry, str) or entry.strip()]
        return [
            self._respell(entry, schema, (*path, index), f"{where}[{_label(entry) or index + 1}]", outer)
            for index, entry in enumerate(listed)
        ]

    def _respell_section(
        self, typed: FileContents, schema: Schema, path: KeyPath, where: str, outer: frozenset[str]
    ) -> FileContents:
        """Respell a section's keys and values, adding a mistake for each key that is unknown or repeated."""
        known = spellings(*schema["properties"])
        keys: dict[str, str] = {}
        for key in sorted(typed, key=lambda key: fold_key(key) not in known):
            name = known.get(fold_key(key))
            if name in keys:
                problem = (
                    "“{first}” and “{second}” are the same key. Use one spelling, and give a value once."
                )
                self.mistakes.add(where, problem, first=shorten(keys[name]), second=shorten(key))
            elif name := name or self._unknown_key(key, known, where, outer):
                keys.setdefault(name, key)
        outer = outer.union(known)
        section = {
            name: self._respell(
                typed[key], schema["properties"][name], (*path, name), _inside(where, name), outer
            )
            for name, key in keys.items()
        }
        self._sections[id(section)] = typed, where
        return section

    def _unknown_key(self, key: str, known: dict[str, str], where: str, outer: frozenset[str]) -> str | None:
        """Add a mistake for an unknown key, and return the known one that it plainly stands for, or None."""
        if fold_key(key) in ("mental", "psyche"):
            self.mistakes.add(where, "Mental is worked out from CAT. Remove “{key}”.", key=shorten(key))
        elif fold_key(key) in outer:
            problem = (
                "“{key}” does not belong under this heading. Move it up, above the headings of its section."
            )
            self.mistakes.add(where, problem, key=shorten(key))
        else:
            self.mistakes.add_unknown(where, "There is no key “{typed}”.", key, known)
            return closest(key, known, _KEY_LIKENESS)
        return None

    def _explain(self, place: _Place, details: list[ErrorDetails]) -> None:
        """Add a mistake that puts pydantic's errors for one place into plain words."""
        where, options, typed = place
        detail, add = details[0], self.mistakes.add
        limit = detail.get("ctx", {}).get("max_length")
        if detail["type"] == "missing":
            add(where, "Add what is missing: {keys}.", keys=[each["loc"][-1] for each in details])
        elif detail["type"] == "value_error":
            add(where, "{reason}", reason=str(detail["ctx"]["error"]))
        elif detail["type"] == "string_too_long":
            problem = "This has {length} characters, and the limit is {limit}. Shorten it."
            add(where, problem, length=len(detail["input"]), limit=limit)
        elif detail["type"] == "string_too_short":
            add(where, "That name is empty. Give it at least one letter.")
        elif detail["type"] in ("too_long", "too_short"):
            least, most = options[0].get("minItems", 0), options[0]["maxItems"]
            wanted = "exactly {most}" if least == most else "{least} to {most}" if least else "at most {most}"
            problem = "This takes " + wanted + " entries, not {count}."
            add(where, problem, least=least, most=most, count=len(detail["input"]))
        elif detail["type"] == "literal_error" and type(typed) in (str, int):
            choices = spellings(*options[0]["enum"])
            self.mistakes.add_unknown(where, "“{typed}” is not one of the choices.", str(typed), choices)
        else:
            found = _CONTAINERS.get(type(typed), "“{typed}”")
            problem = f"This takes {', or '.join(map(_wanted, options))}, not {found}."
            add(where, problem, typed=shorten(str(typed)))


def _inside(where: str, key: str) -> str:
    """Return the place of a key inside the place `where`, for a mistake's message."""
    return f"{where}{', ' if where.endswith('”') else '.'}{key}" if where else key


def _label(entry: object) -> str:
    """Return the name of a list's entry, to locate a mistake by, or "" if it has none."""
    pairs = entry.items() if isinstance(entry, dict) else ()
    name = next((value for key, value in pairs if fold_key(key) == "name"), "")
    return shorten(name).strip() if isinstance(name, str) else ""


def _tidy(text: str, schema: Schema) -> str:
    """Clean a file's text as its schema wants it: as one of the choices, as one line or as prose."""
    if "enum" in schema:
        return spellings(*schema["enum"]).get(fold_key(text), text)
    limit = schema.get("maxLength", limits.LINE)
    if len(text) > 10 * limit:  # hopeless, and slow to normalise
        return text
    if any(sum(map(bool, map(combining, run))) > _MOST_ACCENTS for run in _SYMBOLS.findall(text)):
        raise Refusal("“{start}” has over a thousand accents in a row.", start=shorten(text))
    if limit >= limits.TEXT:
        return tidy_text(dedent(text) if text[:1].isspace() else text, 30 * limit)
    line = tidy_line(text, 30 * limit)
    return line if fold(line) or not schema.get("minLength") else ""


def _wanted(schema: Schema) -> str:
    """Say in words what a schema accepts, such as "true or false"."""
    match schema.get("type"):
        case "integer":
            return f"a whole number from {schema.get('minimum', 0)} to {schema.get('maximum', limits.NUMBER)}"
        case "boolean":
            return "true or false"
        case "object" if "properties" not in schema:
            return "a section"
        case "object":
            return f"a section with the keys `{'`, `'.join(schema['properties'])}`"
        case _:
            return f"one of `{'`, `'.join(schema['enum'])}`" if "enum" in schema else "text in quotes"
