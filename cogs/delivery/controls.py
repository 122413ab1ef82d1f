"""The controls of a posted card: stored, and asked one by one whether they are still live."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from cogs.controls.buttons import Style
from cogs.controls.ids import read_address, read_intent
from cogs.messages.message import ControlRow, MenuItem, MessageButton, MessageMenu
from rules.actions.base import Intent, still_live
from rules.refusal import Stale
from rules.state.table import Table

CARDS_REMEMBERED = 512
_EMPTY_TABLE = Table(0)


def is_perishable(intent: Intent) -> bool:
    """One that is live even at an empty table depends on nothing, and need not be watched."""
    return not still_live(intent, _EMPTY_TABLE)


class Control(NamedTuple):
    """A button, or with `items` a menu. It is stored, so new fields go last."""

    row: int
    custom_id: str
    label: str
    style: int = 0
    items: tuple[tuple[str, str, str], ...] = ()


class Watched(Struct):
    """A control of a posted card, read back. An open card is asked again after every action."""

    control: Control
    questions: list[Intent] | None  # its intents. None: one of them is always live

    @classmethod
    def of(cls, control: Control) -> "Watched":
        intents = []
        for call in [value for value, _, _ in control.items] or [read_address(control.custom_id).call]:
            with suppress(Stale):  # from another version of the bot, so it can do nothing
                intents.append(read_intent(call, {}))
        return cls(control, intents if all(map(is_perishable, intents)) else None)

    @property
    def perishable(self) -> bool:
        return self.questions is not None

    def is_live(self, table: Table) -> bool:
        return self.questions is None or any(still_live(intent, table) for intent in self.questions)

    def as_it_stands(self, table: Table) -> Control:
        """A menu without the options that are settled."""
        items = self.control.items
        if self.questions is None or len(self.questions) != len(items):
            return self.control
        live = (item for item, intent in zip(items, self.questions, strict=True) if still_live(intent, table))
        return self.control._replace(items=tuple(live) or items)


_DECODER = msgspec.json.Decoder(list[Control])


def controls_in(rows: list[ControlRow]) -> list[Control]:
    controls = []
    for number, row in enumerate(rows):
        if isinstance(row, MessageMenu):
            controls.append(Control(number, row.custom_id, row.placeholder, items=tuple(row.items)))
        else:
            controls += [Control(number, each.custom_id, each.label, int(each.style)) for each in row]
    return controls


def as_rows(controls: list[Control]) -> list[ControlRow]:
    rows: dict[int, ControlRow] = {}
    for number, custom_id, label, style, items in controls:
        if items:
            rows[number] = MessageMenu(custom_id, label, [MenuItem(*item) for item in items])
        elif isinstance(row := rows.setdefault(number, []), list):
            row.append(MessageButton(custom_id, label, Style(style)))
    return list(rows.values())


def write_controls(controls: list[Control]) -> str:
    return msgspec.json.encode(controls).decode()


@lru_cache(maxsize=CARDS_REMEMBERED)
def read_controls(stored: str) -> tuple[Watched, ...]:
    return tuple(map(Watched.of, _DECODER.decode(stored))) if stored else ()
