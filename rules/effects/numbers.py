"""A sheet's numbers by name, so that every change to one is reported in the same way."""

from typing import cast

from rules import limits
from rules.events.sheets import NumberChanged
from rules.state.sheet import MAX_CAT, MAX_MAXIMUM, MAX_PATHOS, MAX_SKILL, MAX_WEAPON, SKILLS, Sheet
from rules.turn import Turn

NUMBERS = (
    *("stress", "injuries", "bursts", "kit", "pathos", "strain", "xp", "scrip", "cat", "missions", "weapon"),
    *SKILLS,
    *("max_stress", "max_injuries", "max_bursts", "max_kit", "max_strain", "scars", "skill_advances"),
)


def read_number(sheet: Sheet, number: str) -> int:
    if number in ("stress", "injuries"):
        return cast(int, getattr(sheet.now, number))
    if number in SKILLS:
        return sheet.skills[number]
    return cast(int, getattr(sheet, "strain_cap" if number == "max_strain" else number))


def shown_maximum(sheet: Sheet, number: str) -> int | None:
    match number:
        case "stress":
            return sheet.stress_cap
        case "strain":
            return sheet.strain_cap
        case "pathos":
            return MAX_PATHOS
        case "injuries" | "bursts" | "kit":
            return read_number(sheet, f"max_{number}")
    return None


def allowed_range(sheet: Sheet, number: str) -> range:
    if number == "stress":
        return range(sheet.stress_cap)
    if number.startswith("max_"):
        return range(int(number in ("max_stress", "max_injuries")), MAX_MAXIMUM + 1)
    if number in SKILLS:
        return range(MAX_SKILL + 1)
    highest = {"cat": MAX_CAT, "weapon": MAX_WEAPON, "strain": limits.NUMBER}.get(number)
    highest = shown_maximum(sheet, number) if highest is None else highest
    return range((limits.NUMBER if highest is None else highest) + 1)


def write_number(sheet: Sheet, number: str, value: int) -> None:
    if number in ("stress", "injuries"):
        setattr(sheet.now, number, value)
    elif number in ("bursts", "kit"):
        setattr(sheet.now, f"{number}_spent", read_number(sheet, f"max_{number}") - value)
    elif number in SKILLS:
        sheet.skills[number] = value
    elif number == "max_strain":
        sheet.base_strain_cap = value + sheet.extra_defiances
    else:
        setattr(sheet, number, value)


def report_number(turn: Turn, sheet: Sheet, number: str, before: int) -> None:
    turn.emit(
        NumberChanged(sheet.who, number, before, read_number(sheet, number), shown_maximum(sheet, number))
    )


def change_number(turn: Turn, sheet: Sheet, number: str, change: int) -> int:
    """Move a number as far as its range allows, and return how far that was."""
    before = read_number(sheet, number)
    allowed = allowed_range(sheet, number)
    after = max(allowed[0], min(allowed[-1], before + change))
    if after != before:
        write_number(sheet, number, after)
        report_number(turn, sheet, number, before)
    return after - before


def gain_pathos(turn: Turn, sheet: Sheet) -> bool:
    return change_number(turn, sheet, "pathos", 1) > 0
