"""A sheet's numbers by name, so that every change to one is reported in the same way."""

from collections.abc import Callable
from operator import attrgetter, methodcaller

from rules import limits
from rules.context import Context
from rules.dice import SKILLS
from rules.events.sheets import NumberChanged
from rules.limits import MAX_CAT
from rules.mechanics.rest_dice import drop_mended
from rules.state.sheet import MAX_MAXIMUM, MAX_PATHOS, MAX_SKILL, MAX_WEAPON, Sheet

NUMBERS = (
    *("stress", "injuries", "bursts", "kit", "pathos", "strain", "xp", "scrip", "cat", "missions", "weapon"),
    *SKILLS,
    *("max_stress", "max_injuries", "max_bursts", "max_kit", "max_strain", "scars", "skill_advances"),
)


_PATHS = {"stress": "now.stress", "injuries": "now.injuries", "max_strain": "strain_cap"}
_READERS: dict[str, Callable[[Sheet], int]] = {
    number: methodcaller("rating", number) if number in SKILLS else attrgetter(_PATHS.get(number, number))
    for number in NUMBERS
}
_MAXIMUMS: dict[str, Callable[[Sheet], int]] = {
    "stress": attrgetter("stress_cap"),
    "strain": attrgetter("strain_cap"),
    "pathos": lambda _: MAX_PATHOS,
    **{number: attrgetter(f"max_{number}") for number in ("injuries", "bursts", "kit")},
}
# The lowest and the highest value, for those that do not depend on the sheet.
_BOUNDS = {
    **dict.fromkeys(("strain", "xp", "scrip", "missions", "scars", "skill_advances"), (0, limits.NUMBER)),
    **dict.fromkeys(SKILLS, (0, MAX_SKILL)),
    **dict.fromkeys(("max_stress", "max_injuries"), (1, MAX_MAXIMUM)),
    **dict.fromkeys(("max_bursts", "max_kit", "max_strain"), (0, MAX_MAXIMUM)),
    "cat": (0, MAX_CAT),
    "weapon": (0, MAX_WEAPON),
}


def read_number(sheet: Sheet, number: str) -> int:
    """Return the current value of one of a sheet's numbers, by its name."""
    return _READERS[number](sheet)


def bounds(sheet: Sheet, number: str) -> tuple[int, int]:
    """Return the lowest and highest value that a sheet's number can have.

    Stress stops one short of its maximum, since reaching that is an injury.
    """
    return _BOUNDS.get(number) or (0, _MAXIMUMS[number](sheet) - (number == "stress"))


def write_number(sheet: Sheet, number: str, value: int) -> None:
    """Set a sheet's number by name, without checking its range or reporting it."""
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
    drop_mended(sheet)


def report_number(context: Context, sheet: Sheet, number: str, before: int) -> None:
    """Tell the table that a sheet's number has changed from `before` to its current value."""
    maximum = _MAXIMUMS[number](sheet) if number in _MAXIMUMS else None
    context.emit(
        NumberChanged(
            who=sheet.who, number=number, before=before, after=_READERS[number](sheet), maximum=maximum
        )
    )


def change_number(context: Context, sheet: Sheet, number: str, change: int) -> int:
    """Move a number as far as its bounds allow, and return how far that was."""
    if change == 0:
        return 0
    before = _READERS[number](sheet)
    lowest, highest = bounds(sheet, number)
    after = max(lowest, min(highest, before + change))
    if after != before:
        write_number(sheet, number, after)
        report_number(context, sheet, number, before)
    if number == "strain" and after > before:
        context.reach("strain", sheet)
    return after - before


def spend_kit(context: Context, sheet: Sheet, points: int) -> None:
    """Spend kit points, which traits can answer as they cannot a mere loss. A negative number gives some back."""
    if change_number(context, sheet, "kit", -points) < 0:
        context.reach("kit spent", sheet)


def gain_pathos(context: Context, sheet: Sheet) -> bool:
    """Give a sheet 1 pathos, and return whether it had room."""
    return change_number(context, sheet, "pathos", 1) > 0
