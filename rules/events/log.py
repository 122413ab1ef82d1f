"""Reading events back from the log."""

from typing import Union

import msgspec

from rules.events import (
    clues,
    conflict,
    desk,
    hunt,
    library,
    parts,
    pictures,
    rest,
    rolls,
    sheets,
    squad,
    tags,
    tension,
    traits,
    writing,
)
from rules.events.base import Event, Narrated, Public
from rules.state.formats import FORMAT, decode
from rules.upgrades.events import upgrade_events

KINDS: list[type[Event]] = [Narrated] + [
    kind
    for module in (
        library,
        clues,
        parts,
        conflict,
        desk,
        hunt,
        rest,
        tension,
        tags,
        pictures,
        squad,
        rolls,
        sheets,
        traits,
        writing,
    )
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Event) and kind.__module__ == module.__name__
]
_DECODER = msgspec.json.Decoder(Union[tuple(KINDS)])  # noqa: UP007


def read_events(stored: bytes, version: int) -> list[Event]:
    """An event that no longer fits its class is skipped, so the classes stay free to change."""
    events = []
    for raw in decode(stored if version == FORMAT else upgrade_events(stored, version), list[msgspec.Raw]):
        try:
            events.append(_DECODER.decode(raw))
        except msgspec.ValidationError:
            continue
    return events


def read_public(stored: bytes, version: int) -> list[Public]:
    return [event for event in read_events(stored, version) if isinstance(event, Public)]
