"""Reading events back from the log, and finding those among them that revealed a secret."""

from collections.abc import Iterable
from typing import Union

import msgspec

from rules.events import downtime, fights, hunts, leads, prep, rolls, scenes, sheets, tables, traits
from rules.events.base import Event, Narrated, Public, Rewound
from rules.events.hunts import AnomalyKnown, AnswerPosted, FactRevealed, HuntBegan
from rules.events.leads import LeadRevealed
from rules.events.prep import AfflictionExplained, Described, HandoutGiven, HandoutShown, PortraitShown
from rules.events.scenes import TagShown
from rules.refusal import Term
from rules.state.base import FORMAT, decode
from rules.upgrades.format_1 import upgrade_events

KINDS: list[type[Event]] = [Narrated] + [
    kind
    for module in (downtime, fights, hunts, leads, prep, rolls, scenes, sheets, tables, traits)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Event) and kind.__module__ == module.__name__
]
_DECODER = msgspec.json.Decoder(Union[tuple(KINDS)])  # noqa: UP007


def read_events(stored: bytes, version: int) -> list[Event]:
    """Decode a log entry's events, upgrading them from their format.

    One that no longer fits its class is skipped, so the classes stay free to change.
    """
    events = []
    for raw in decode(stored if version == FORMAT else upgrade_events(stored, version), list[msgspec.Raw]):
        try:
            events.append(_DECODER.decode(raw))
        except msgspec.ValidationError:
            continue
    return events


def read_public(stored: bytes, version: int) -> list[Public]:
    """Decode stored events, and return only those that the whole table may see."""
    return [event for event in read_events(stored, version) if isinstance(event, Public)]


def secret_in(event: Event) -> Term | None:
    """Return a spoiler-free name for the secret that an event revealed, such as "A lead", or None."""
    match event:
        case HuntBegan():
            return Term("The briefing")
        case AnomalyKnown():
            return Term("An anomaly's type and questions")
        case LeadRevealed():
            return Term("A lead")
        case AnswerPosted():
            return Term(f"The answer to trauma {event.number}")
        case FactRevealed():
            return Term("A fact about the anomaly")
        case TagShown(was_hidden=True):
            return Term("A hidden tag")
        case TagShown(kind="execution"):  # its length gives the CAT away
            return Term("The execution tag")
        case Described() | AfflictionExplained():
            return Term("A text from the hunt")
        case PortraitShown():
            return Term("A portrait")
        case HandoutShown() | HandoutGiven():
            return Term("A handout")
    return None


def reveals_anything(events: Iterable[Event]) -> bool:
    """Whether any of these events showed the table a secret, including by a redo."""
    return any(
        event.redo and reveals_anything(event.events) if isinstance(event, Rewound) else secret_in(event)
        for event in events
    )
