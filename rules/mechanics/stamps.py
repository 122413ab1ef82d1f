"""A button that shows numbers carries a stamp of them, and does nothing once they have changed."""

import zlib

from rules.events.base import Public
from rules.refusal import Stale
from rules.state.base import encode
from rules.state.sheet import Sheet


class NumbersChanged(Stale):
    """`now` tells the same choice again, with the numbers that hold."""

    def __init__(self, now: Public) -> None:
        super().__init__("Its numbers have changed since that was drawn, so nothing was done. Here they are.")
        self.now = now


def stamp_of(*shown: object) -> str:
    """Anyone can read it, so it is made only of what is public. A control's id has room for six digits."""
    return f"{zlib.crc32(encode(shown)) >> 8:06x}"


def character_stamp(sheet: Sheet) -> str:
    return stamp_of(sheet.character.id)


def check_stamp(carried: str | None, current: str, now: Public) -> None:
    if carried not in (None, current):
        raise NumbersChanged(now)
