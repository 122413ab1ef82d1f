"""Which function tells which event."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from cogs.cards.card import Card
from cogs.cards.crowding import tidy_controls
from rules.events.base import Event

E = TypeVar("E", bound=Event)

TELLERS: dict[type[Event], Callable[[Card, Any], None]] = {}


def tells(teller: Callable[[Card, E], None]) -> Callable[[Card, E], None]:
    """Register a function for the type of its `event`."""
    TELLERS[teller.__annotations__["event"]] = teller
    return teller


def tell(card: Card, events: Iterable[Event]) -> Card:
    for event in events:
        TELLERS[type(event)](card, event)
    tidy_controls(card)
    return card
