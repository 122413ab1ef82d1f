"""A button that shows numbers carries a stamp of them, and does nothing once they have changed."""

import zlib

from rules.events.base import Public
from rules.refusal import Stale
from rules.state.base import encode
from rules.state.sheet import Sheet


class NumbersChanged(Stale):
    """The refusal of a button whose numbers are out of date.

    `now` is the event that offers the same choice with today's numbers.
    """

    def __init__(self, now: Public) -> None:
        super().__init__("Its numbers have changed since that was drawn, so nothing was done. Here they are.")
        self.now = now


def stamp_of(*shown: object) -> str:
    """Return a six-digit checksum of what a button shows. Anyone can read it, so pass only what is public."""
    return f"{zlib.crc32(encode(shown)) >> 8:06x}"


def character_stamp(sheet: Sheet) -> str:
    """Return a checksum that identifies a sheet's character, so that a button cannot act on its successor."""
    return stamp_of(sheet.character.id)


def check_stamp(carried: str | None, current: str, now: Public) -> None:
    """Refuse a button whose stamp is out of date, and show `now` in its place.

    A command carries None, and passes.
    """
    if carried not in (None, current):
        raise NumbersChanged(now)
