"""Reading events back from the log."""

from typing import Any, Union

import msgspec

from rules.events import conflict, desk, hunt, rolls, sheets
from rules.events.base import Event, Narrated, Public
from rules.state.formats import FORMAT, decode, encode

KINDS: list[type[Event]] = [Narrated] + [
    kind
    for module in (conflict, desk, hunt, rolls, sheets)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Event) and kind.__module__ == module.__name__
]
_DECODER = msgspec.json.Decoder(Union[tuple(KINDS)])  # noqa: UP007


def read_events(stored: bytes, version: int) -> list[Event]:
    """An event that no longer fits its class is skipped, so the classes stay free to change."""
    events = []
    current = stored if version == FORMAT else encode(decode(stored, list[Any], version))
    for raw in decode(current, list[msgspec.Raw]):
        try:
            events.append(_DECODER.decode(raw))
        except msgspec.ValidationError:
            continue
    return events


def read_public(stored: bytes, version: int) -> list[Public]:
    return [event for event in read_events(stored, version) if isinstance(event, Public)]
