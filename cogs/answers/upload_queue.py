"""Makes uploads take turns, so that the bot's memory does not grow with the number of people who send one."""

import asyncio

from rules.refusal import Refusal

LARGE_BYTES = 1_000_000
MOST_WAITING = 50  # more could outlast the quarter of an hour for which an interaction can be answered


class UploadQueue:
    """One large upload and one small one are worked on at a time, so a sheet never waits behind an album."""

    def __init__(self) -> None:
        self._large, self._small = asyncio.Lock(), asyncio.Lock()
        self._turns: dict[int, list[asyncio.Lock]] = {}  # that each request holds

    async def wait_turn(self, request: int, size: int) -> None:
        """Wait until a request may download a file of this size. Its turn lasts until it calls `leave`."""
        if request not in self._turns and len(self._turns) >= MOST_WAITING:
            raise Refusal("The bot is busy with other uploads. Send yours again in a minute.")
        held = self._turns.setdefault(request, [])
        lane = self._large if size > LARGE_BYTES else self._small
        if self._large not in held and lane not in held:  # never small after large, which could deadlock
            await lane.acquire()
            held.append(lane)

    def leave(self, request: int) -> None:
        for lane in self._turns.pop(request, ()):
            lane.release()
