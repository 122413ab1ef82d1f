"""A sheet as a TOML file: the character, and the marks that the current hunt has left."""

from typing import Annotated, Any

from msgspec import Meta

from rules import limits
from rules.files.fields import build
from rules.files.reading import check_distinct, read_table
from rules.files.spelling import mistake
from rules.files.writing import write_table
from rules.state.base import Count, Model, Name
from rules.state.sheet import HOOK_LENGTH, MAX_PATHOS, SKILLS, Character, Condition, Hook, Lines, Sheet

_PLAIN_CONDITION = ("stress", "injuries", "kit_drawn", "afflictions")


class _WrittenHook(Model):
    name: Name
    slashes: Annotated[int, Meta(ge=0, le=HOOK_LENGTH)] = 0


class _WrittenSheet(Character, kw_only=True):
    stress: Count = 0
    injuries: Count = 0
    pathos: Annotated[int, Meta(ge=0, le=MAX_PATHOS)] = 0
    bursts_spent: Count | None = None
    bursts_left: Count | None = None
    kit_spent: Count | None = None
    kit_left: Count | None = None
    kit_drawn: Lines = []
    afflictions: Annotated[list[Name], Meta(max_length=limits.ENTRIES)] = []
    hooks: Annotated[list[_WrittenHook], Meta(max_length=limits.HOOKS)] = []


def write_sheet(sheet: Sheet) -> str:
    table = {
        **_fields(sheet, Character.__struct_fields__),
        **_fields(sheet.now, (*_PLAIN_CONDITION, "bursts_spent", "kit_spent")),
        "pathos": sheet.pathos,
        "skills": {skill: sheet.skills[skill] for skill in SKILLS},
    }
    if sheet.now.hooks:
        table["hooks"] = [_fields(hook, _WrittenHook.__struct_fields__) for hook in sheet.now.hooks]
    numbers = {key: value for key, value in table.items() if isinstance(value, int)}
    return write_table({"name": sheet.name, **numbers, **table}, "A character sheet for CAIN.")


def read_sheet(data: bytes, owner: int) -> Sheet:
    written = build(read_table(data, "sheet"), _WrittenSheet)
    now = Condition(
        **_fields(written, _PLAIN_CONDITION),
        bursts_spent=_spent("bursts", written.bursts_spent, written.bursts_left, written.max_bursts),
        kit_spent=_spent("kit", written.kit_spent, written.kit_left, written.max_kit),
        hooks=[Hook(f"h{index}", hook.name, hook.slashes) for index, hook in enumerate(written.hooks)],
    )
    sheet = Sheet(
        **_fields(written, Character.__struct_fields__), owner=owner, pathos=written.pathos, now=now
    )
    _check_harm(sheet)
    check_distinct((hook.name for hook in now.hooks), "hooks")
    check_distinct(now.afflictions, "afflictions")
    return sheet


def _fields(model: Model, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(model, name) for name in names}


def _spent(pool: str, spent: int | None, left: int | None, maximum: int) -> int:
    """A file may count what is spent or what is left."""
    for key, count in ((f"{pool}_spent", spent), (f"{pool}_left", left)):
        if count is not None:
            _check_maximum(key, count, f"max_{pool}", maximum)
    if left is None:
        return spent or 0
    if spent is not None and spent + left != maximum:
        problem = "{spent} spent and {left} left do not add up to {maximum}. Give only one of the two."
        raise mistake(f"{pool}_left", problem, spent=spent, left=left, maximum=maximum)
    return maximum - left


def _check_harm(sheet: Sheet) -> None:
    _check_maximum("injuries", sheet.now.injuries, "max_injuries", sheet.max_injuries)
    if sheet.now.stress >= sheet.stress_cap:
        raise mistake(
            "stress",
            "{stress} is too much: on this sheet, reaching {cap} gives an injury and clears the stress.",
            stress=sheet.now.stress,
            cap=sheet.stress_cap,
        )


def _check_maximum(key: str, count: int, maximum_key: str, maximum: int) -> None:
    if count > maximum:
        problem = "{count} is more than this sheet's {key}, which is {maximum}."
        raise mistake(key, problem, count=count, key=maximum_key, maximum=maximum)
