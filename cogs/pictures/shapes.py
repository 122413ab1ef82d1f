"""What the pictures are drawn from."""

from typing import NamedTuple


class StripTag(NamedTuple):
    name: str
    slashes: int
    length: int
    kind: str  # tension, pressure, execution, task, clock, complication or opponent


class MapLead(NamedTuple):
    name: str
    kind: str  # person, place or thing
    known: bool
    opening: bool
    gives: tuple[str, ...]  # short labels: "Host", "Answer 2"
    leads_to: tuple[str, ...]  # other leads' exact names
