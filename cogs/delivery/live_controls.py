"""Stores the controls of a posted card, and finds which of them still answer something."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from cogs.controls.buttons import Style
from cogs.controls.ids import MENU, read_address, read_intent
from cogs.messages.layout import BUTTON_LABEL, ROW_BUTTONS, distinct_label
from cogs.messages.message import ControlRow, MenuItem, MessageButton, MessageMenu
from rules.intents import Intent, still_live
from rules.refusal import Refusal, Stale
from rules.state.table import Table

CARDS_REMEMBERED = 512
ANY_ROW = -1  # for a button that joined its card later
_EMPTY_TABLE = Table(0)


def is_perishable(intent: Intent) -> bool:
    """Whether a button for this intent can go out of date. One that is live even at an empty table cannot."""
    return not still_live(intent, _EMPTY_TABLE)


class Control(NamedTuple):
    """A posted button, or with `items` a menu, as it is stored. New fields go last."""

    row: int
    custom_id: str
    label: str
    style: int = 0
    items: tuple[tuple[str, str, str], ...] = ()
    key: str = ""  # of its section
    part: int = 0  # which of the card's parts brought it


class Watched(Struct):
    """A stored control with its intents read back, so that it can be checked after every action."""

    control: Control
    questions: list[Intent] | None  # its intents. None: one of them is always live

    @classmethod
    @lru_cache(maxsize=CARDS_REMEMBERED)  # a card's controls are stored again when it gains one
    def of(cls, control: Control) -> "Watched":
        """Pair a posted control with the intents that it sends, if all of them can go out of date."""
        intents = []
        for call in [value for value, _, _ in control.items] or [read_address(control.custom_id).call]:
            with suppress(Stale):  # from another version of the bot, so it can do nothing
                intents.append(read_intent(call, {}))
        return cls(control, intents if all(map(is_perishable, intents)) else None)

    @property
    def perishable(self) -> bool:
        """Whether the control can go out of date as play moves on."""
        return self.questions is not None

    def is_live(self, table: Table) -> bool | None:
        """Whether it still answers something. None if the ids that it names have left the stored state."""
        if self.questions is None:
            return True
        verdict = None
        for intent in self.questions:
            try:
                if intent.is_live(table):
                    return True
            except Refusal:
                continue
            verdict = False
        return verdict

    def as_it_stands(self, table: Table) -> Control:
        """Return the control as it should be now: a menu loses the options that are settled."""
        items = self.control.items
        if self.questions is None or len(self.questions) != len(items):
            return self.control
        live = (item for item, intent in zip(items, self.questions, strict=True) if still_live(intent, table))
        return self.control._replace(items=tuple(live) or items)


_DECODER = msgspec.json.Decoder(list[Control])


def controls_in(rows: list[ControlRow]) -> list[Control]:
    """Flatten a message's rows into controls that can be stored."""
    controls = []
    for number, row in enumerate(rows):
        if isinstance(row, MessageMenu):
            controls.append(
                Control(number, row.custom_id, row.placeholder, items=tuple(row.items), key=row.key)
            )
        else:
            controls += [
                Control(number, each.custom_id, each.label, int(each.style), key=each.key) for each in row
            ]
    return controls


def as_rows(controls: list[Control]) -> list[ControlRow]:
    """Lay stored controls out again. A button that joined later goes in the last row of buttons, if that has room."""
    rows: list[ControlRow] = []
    buttons: list[MessageButton] = []
    labels: set[str] = set()
    last_row = ANY_ROW
    for row, custom_id, label, style, items, key, _ in _without_repeats(controls):
        if items:
            custom_id = _unused_menu_id(custom_id, rows)
            rows.append(MessageMenu(custom_id, label, [MenuItem(*item) for item in items], key))
            continue
        if len(buttons) in (0, ROW_BUTTONS) or row not in (last_row, ANY_ROW):
            rows.append(buttons := [])
        buttons.append(
            MessageButton(custom_id, distinct_label(labels, label, BUTTON_LABEL), Style(style), key)
        )
        last_row = row
    return rows


def _without_repeats(controls: list[Control]) -> list[Control]:
    """Drop repeated controls. One that is offered again keeps its first place, and takes its latest label."""
    found: dict[object, Control] = {}
    for control in controls:
        first = found.setdefault(same := control.items or control.custom_id, control)
        if first is not control:
            found[same] = control._replace(row=first.row)
    return list(found.values())


def _unused_menu_id(custom_id: str, rows: list[ControlRow]) -> str:
    """Return this custom id for a menu or, if a menu in the rows has it already, a free one."""
    taken = {row.custom_id for row in rows if isinstance(row, MessageMenu)}
    start = custom_id.rpartition(MENU)[0] + MENU
    spare = (f"{start}{number}" for number in range(len(taken) + 1))
    return next(each for each in (custom_id, *spare) if each not in taken)


def write_controls(controls: list[Control]) -> str:
    """Encode a card's controls as JSON, for the delivery record."""
    return msgspec.json.encode(controls).decode()


@lru_cache(maxsize=CARDS_REMEMBERED)
def read_controls(stored: str) -> tuple[Watched, ...]:
    """Decode a card's stored controls, each with the intents that say whether it is still live."""
    return tuple(map(Watched.of, _DECODER.decode(stored))) if stored else ()
