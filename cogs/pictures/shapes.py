"""What the pictures are drawn from."""

from typing import NamedTuple

from rules.views import BoardView


class StripTag(NamedTuple):
    """One tag, as the board's picture draws it."""

    name: str
    slashes: int
    length: int
    kind: str  # tension, pressure, execution, task, clock, complication or opponent


class MapLead(NamedTuple):
    """One lead, as the map draws it."""

    name: str
    kind: str  # person, place or thing
    known: bool
    opening: bool
    gives: tuple[str, ...]  # short labels: "Host", "Answer 2"
    leads_to: tuple[str, ...]  # other leads' exact names


def strip_tags(view: BoardView) -> tuple[StripTag, ...]:
    """Return the tags that the board's picture shows. Empty if the board has no picture."""
    if view.settings.plain or view.hunt is None or view.hunt.ending:
        return ()
    return tuple(StripTag(tag.name, tag.slashes, tag.length, tag.kind) for tag in view.hunt.tags)
