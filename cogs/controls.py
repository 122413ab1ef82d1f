"""Buttons, menus and forms as plain data. Each carries an intent in its id, so none lives in memory."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from rules.actions.base import Intent

# The screen that a private card shows, which is drawn again after an action from it:
# a sheet, the Admin's panel, a plan, a plan's entries, the leads, or the table's settings.
Home = Literal["", "s", "a", "p", "e", "l", "t"]

MOST_OPTIONS = 25


class Style(IntEnum):
    MAIN = 1
    QUIET = 2
    GOOD = 3
    DANGER = 4


class Button(Struct):
    label: str
    intent: Intent
    style: Style = Style.QUIET


class Option(Struct):
    label: str
    intent: Intent
    description: str = ""


class Menu(Struct):
    placeholder: str
    options: list[Option]


class Field(Struct, kw_only=True):
    """One input of a form. `name` is the intent's field that it fills."""

    name: str
    label: str
    hint: str = ""
    required: bool = False
    edits: bool = False  # submitted only if it was changed, so two open forms cannot undo each other


class Text(Field):
    most: int
    value: str = ""
    long: bool = False
    example: str = ""  # shown while it is empty, and never translated


class Pick(Field):
    options: Mapping[Any, str]  # labels, by value
    chosen: list[str] = []
    least: int = 1
    most: int = 1
    gives: Literal["one", "list"] = "one"


class Tick(NamedTuple):
    label: str
    name: str
    value: str = "true"
    on: bool = False


class Ticks(Struct):
    """Checkboxes, each for a field of its own. Only those that were changed are submitted."""

    label: str
    ticks: list[Tick]


class Form(Struct):
    """Submitting it makes an intent of `kind`, from what was filled in and whatever in `fixed` is not None."""

    title: str
    kind: type[Intent]
    fixed: Mapping[str, object]
    fields: list[Text | Pick | Ticks]
