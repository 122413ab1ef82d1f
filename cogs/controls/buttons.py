"""The buttons and menus under a card, and the base classes of the screens that they can open."""

from enum import IntEnum
from typing import ClassVar

from msgspec import Struct

from rules.intents import Intent

# The screen that a private card shows, which is drawn again after an action from it. It is a letter, which
# `cogs.features.navigation` knows the screen of, then where a list starts or which lead or part is shown, then `.2`
# for a second page.
Home = str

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
    key: str = ""  # of the card's section that it belongs to
    # How it gives way on a crowded card: see `cogs.cards`.
    spare: int = 0  # it can be left out, the highest first
    opens_the_rest: bool = False  # its screen has the spare ones
    group: "Button | str" = ""  # the button, or the menu's placeholder, that can stand for it and its like


class Option(Struct):
    label: str
    intent: Intent
    description: str = ""


class Menu(Struct):
    placeholder: str
    options: list[Option]
    key: str = ""


class Screen(Intent, kw_only=True):
    """An intent to look at something, or to open a form. It changes nothing, and a `@draws` function draws it."""

    shows_pause: ClassVar[bool] = False  # its card says so while the table is paused

    page: int = 0


class AdminScreen(Screen):
    role = "admin"


class SheetScreen(Screen, kw_only=True):
    who: int | None = None


class PlanScreen(AdminScreen, kw_only=True):
    prepared: str | None = None
    which: str | None = None
