"""A sheet as a TOML file: the character, their numbers, and the marks that the current hunt has left."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, Literal

from msgspec import NODEFAULT, Struct, convert, inspect
from msgspec.structs import replace
from pydantic import Field, create_model

from rules import limits
from rules.catalogue import find
from rules.catalogue.resolving import added_to
from rules.dice import SKILLS
from rules.documents.base import STORED_ONLY, Part
from rules.documents.character import TRAIT_GROUPS, WORD_FIELDS, Character
from rules.documents.effect import MAXIMUMS
from rules.documents.trait import Trait
from rules.files.mistakes import Mistakes
from rules.files.reading import read_text, read_toml
from rules.files.trait_states import read_in_play, write_in_play
from rules.files.validation import FileContents, FileDraft, Schema, entries, file_schema, names
from rules.files.writing import file_keys, trait_list, write_toml
from rules.names import fold
from rules.state.sheet import Career, Condition, Sheet

_LASTING = (*Career.__struct_fields__, "pathos", "debriefs", "paid")
_PASSING = ("stress", "injuries", "bursts_spent", "kit_spent", "kit_drawn", "hooks")
_POOLS = ("bursts", "kit")
_FILED_AS = {"strain_cap": "base_strain_cap"}


@cache
def _file_model() -> tuple[type[Character], Schema]:
    """Return the pydantic model of a sheet's file, with words and numbers together, and its schema."""
    fields = fields_of(Sheet, _LASTING) | fields_of(Condition, _PASSING)
    fields |= {f"{pool}_left": fields[f"{pool}_spent"] for pool in _POOLS}
    fields["afflictions"] = (Annotated[list[Trait], Field(max_length=limits.ENTRIES)], [])
    fields["in_play"] = (dict[str, Any], {})
    model = create_model("SheetFile", __base__=Character, **fields)
    return model, file_schema(model)


def write_sheet(sheet: Sheet) -> str:
    table = filed_values(sheet)
    numbers = {key: value for key, value in table.items() if isinstance(value, int)}
    return write_toml({"name": sheet.name, **numbers, **table}, "A character sheet for CAIN.")


def filed_values(sheet: Sheet) -> FileContents:
    """Return a sheet as the keys and values that its file would hold."""
    table: FileContents = {
        **_fields(sheet.character, WORD_FIELDS),
        **{str(group): trait_list(sheet.held(group)) for group in TRAIT_GROUPS},
        **_fields(sheet, _LASTING),
        **_fields(sheet.now, _PASSING),
        "afflictions": _afflictions(sheet),
        "skills": {skill: sheet.skills[skill] for skill in SKILLS},
        "hooks": [_fields(hook, ("name", "slashes")) for hook in sheet.now.hooks],
        "debriefs": [_fields(debrief, ("hurt",)) for debrief in sheet.debriefs],
        "bonds": [_fields(bond, ("virtue", "level", "pledged")) for bond in sheet.bonds],
        "in_play": write_in_play(sheet),
        "from_library": file_keys(carried) if (carried := sheet.character.from_library) else None,
    }
    for key in ("portrait", "paid", "bonds", "in_play", "from_library"):
        if not table[key]:
            del table[key]
    return table


def read_sheet(data: bytes, owner: int) -> Sheet:
    draft = FileDraft(read_toml(read_text(data, "sheet", limits.SHEET_FILE_BYTES), "sheet"), *_file_model())
    _check_sums(draft.table, draft.mistakes)
    draft.mistakes.add_repeats("hooks", names(entries(draft.table, "hooks")))
    # A bare affliction is all name, even with a colon in it.
    afflictions = draft.table.get("afflictions", ())
    draft.table["afflictions"] = [{"name": each} if isinstance(each, str) else each for each in afflictions]
    draft.mistakes.add_repeats("afflictions", names(entries(draft.table, "afflictions")))
    _check_bonds(entries(draft.table, "bonds"), draft.mistakes)
    written = draft.finish()
    numbers = written.model_dump(include={*_LASTING, *_PASSING}, warnings=False)
    for key in ("hooks", "debriefs"):
        numbers[key] = [entry | {"id": f"{key[0]}{index}"} for index, entry in enumerate(numbers[key])]
    numbers["from_traits"] = {key: added for key, added in numbers["from_traits"].items() if added}
    character = Character(**_fields(written, WORD_FIELDS))
    character.afflictions = [each for each in written.afflictions if file_keys(each).keys() != {"name"}]
    if "from_traits" not in draft.table:  # each maximum that it gives is a total already
        given = [key for key in MAXIMUMS if _FILED_AS.get(key, key) in draft.table]
        numbers["from_traits"] = added_to(character, given)
    now = convert({key: numbers.pop(key) for key in _PASSING}, Condition)
    now.afflictions = [each.name for each in written.afflictions]
    sheet = convert(numbers | {"character": character, "owner": owner, "now": now}, Sheet)
    for place, bond in enumerate(sheet.bonds):
        if virtue := find("virtue", bond.virtue):
            sheet.bonds[place] = replace(bond, virtue=virtue.name)
    read_in_play(sheet, draft.table.get("in_play", {}))
    return sheet


def _check_bonds(bonds: list[FileContents], mistakes: Mistakes) -> None:
    mistakes.add_repeats("bonds", [each["virtue"] for each in bonds if isinstance(each.get("virtue"), str)])
    if sum(each.get("pledged") is True for each in bonds) > 1:
        mistakes.add("bonds", "An executioner bonds with one virtue for a hunt. Leave `pledged` on only one.")


def _afflictions(sheet: Sheet) -> list[str] | list[FileContents]:
    """Return a sheet's afflictions for its file: as names, or as sections if it has its own words for any."""
    own = {fold(each.name): file_keys(each) for each in sheet.character.afflictions}
    had = sheet.now.afflictions
    return [own.get(fold(name), {"name": name}) for name in had] if own.keys() & map(fold, had) else had


def _fields(model: object, keys: Iterable[str]) -> dict[str, Any]:
    """Return these attributes of an object as a dict."""
    return {key: getattr(model, key) for key in keys}


def _check_sums(table: FileContents, mistakes: Mistakes) -> None:
    """Add a mistake for each of a sheet file's numbers that is past its maximum or contradicts another.

    It also works out what is spent from what is left.
    """
    usual = Career()
    maxima = {
        key: table.get(key, getattr(usual, key)) for key in usual.__struct_fields__ if key.startswith("max_")
    }
    numbers = {key: value for key, value in (maxima | table).items() if type(value) is int and value >= 0}

    def fits(key: str, maximum: str) -> bool:
        """Whether a number is within its maximum, adding a mistake if it is past it."""
        if maximum in numbers and numbers.get(key, 0) > numbers[maximum]:
            problem = "{count} is more than this sheet's {key}, which is {maximum}."
            mistakes.add(key, problem, count=numbers[key], key=maximum, maximum=numbers[maximum])
            return False
        return maximum in numbers

    for pool in _POOLS:  # a file may count what is spent or what is left
        spent, left, maximum = f"{pool}_spent", f"{pool}_left", f"max_{pool}"
        if all([fits(spent, maximum), fits(left, maximum)]) and left in numbers:
            rest = numbers[maximum] - numbers[left]
            if numbers.get(spent, rest) != rest:
                problem = (
                    "{spent} spent and {left} left do not add up to {maximum}. Give only one of the two."
                )
                mistakes.add(
                    left, problem, spent=numbers[spent], left=numbers[left], maximum=numbers[maximum]
                )
            table.setdefault(spent, rest)
    if fits("injuries", "max_injuries") and "max_stress" in numbers:
        now = Condition(injuries=numbers.get("injuries", 0))
        hurt = Sheet(character=Character(name="-"), owner=0, max_stress=numbers["max_stress"], now=now)
        if isinstance(added := table.get("from_traits"), dict) and type(added.get("light_injuries")) is int:
            hurt.from_traits = {"light_injuries": added["light_injuries"]}
        if numbers.get("stress", 0) >= hurt.stress_cap:
            problem = (
                "{stress} is too much: on this sheet, reaching {cap} gives an injury and clears the stress."
            )
            mistakes.add("stress", problem, stress=numbers["stress"], cap=hurt.stress_cap)


def fields_of(struct: type[Struct], names: Iterable[str]) -> dict[str, Any]:
    """Return these fields of a msgspec struct as pydantic field definitions, for `create_model`."""
    shape = inspect.type_info(struct)
    assert isinstance(shape, inspect.StructType)
    fields = {field.name: field for field in shape.fields}
    return {name: (_annotation(fields[name].type), _default(fields[name])) for name in names}


def _default(field: inspect.Field) -> Any:
    """Return a msgspec field's default in the form that pydantic takes."""
    if field.default_factory is not NODEFAULT:
        return Field(default_factory=field.default_factory)
    return ... if field.required else field.default


def _annotation(shape: inspect.Type) -> Any:
    """Return the pydantic annotation that matches a msgspec type, with its bounds."""
    match shape:
        case inspect.BoolType():
            return bool
        case inspect.IntType():
            return Annotated[int, Field(ge=shape.ge, le=shape.le)]
        case inspect.StrType():
            return Annotated[
                str, Field(min_length=shape.min_length, max_length=shape.max_length, pattern=shape.pattern)
            ]
        case inspect.LiteralType():
            return Literal[shape.values]
        case inspect.ListType():
            entry = _annotation(shape.item_type)
            return Annotated[list[entry], Field(max_length=shape.max_length)]  # type: ignore[valid-type]
        case inspect.DictType(key_type=inspect.LiteralType(values=keys)):
            default = ... if shape.min_length else 0
            every_key: dict[str, Any] = {str(key): (_annotation(shape.value_type), default) for key in keys}
            return create_model("Numbers", __base__=Part, **every_key)
        case inspect.StructType():
            written = [field.name for field in shape.fields if field.name not in STORED_ONLY]
            return create_model(shape.cls.__name__, __base__=Part, **fields_of(shape.cls, written))
    raise TypeError(f"Files cannot hold {shape}")
