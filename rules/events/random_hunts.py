"""Events of rolling a hunt or its parts at random. Only the Admin sees them."""

from typing import Literal

from rules.documents.plan import DOMAINS
from rules.events.base import Event

HuntPart = Literal["lacking", "hunt", "story", "setting", "leads", "domains", "name", "form", "clock"]


class PartsRolled(Event):
    parts: list[HuntPart]
    kept: list[str] = []  # the Admin's own writing, which stayed among them
    openings: list[str] = []  # of a running hunt, which wait for the Admin to reveal them


class RollAsked(Event):
    """Asks the Admin whether a roll may replace what they have written."""

    plan: str
    part: HuntPart
    which: str | None
    own: list[str]
    checksum: str  # of that writing

    @property
    def is_all_their_own(self) -> bool:
        """Whether the Admin wrote all of the part, so that keeping their writing leaves nothing to roll."""
        return len(self.own) == {"name": 1, "domains": DOMAINS}.get(self.part)


class AfflictionsListed(Event):
    """Warns the Admin that some of a type's afflictions touch the safety list."""

    names: list[str]
