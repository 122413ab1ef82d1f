"""Events of the time between hunts: bonds with virtues, a change of agenda, and recreation."""

from typing import Literal

from msgspec import Struct

from rules.events.base import Public
from rules.state.base import Who


class BondChanged(Public):
    who: Who
    virtue: str
    level: int
    how: Literal["pledged", "released", "deepened", "set", "removed"]
    for_next: bool = False  # no hunt is running


class BondsOpen(Public):
    """A hunt is starting, and these executioners with bonds have chosen no virtue for it."""

    who: list[Who]


class AgendaWords(Struct):
    """All that a character's document says of its agenda."""

    agenda: str
    agenda_items: list[str]
    bold_items: list[str]


class AgendaChanged(Public):
    """`/undo` and `/redo` read it, to put the character's words as they were."""

    who: Who
    character: str
    before: AgendaWords
    after: AgendaWords
    abilities: list[str] = []  # that stay
    lost: list[str] = []  # those that came free with the old agenda
    gained: list[str] = []  # and with the new one


class RecreationBegan(Public):
    hunt: str
    activity: str
    gist: str
    text: str = ""  # the table's own, which stands for the prompts
    prompts: list[str] = []
    extra: str = ""  # what 1 scrip can add to it
    alone: Who | None = None  # who has split off from the group for it


class RecreationImproved(Public):
    hunt: str
    who: Who
    extra: str
