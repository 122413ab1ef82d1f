"""Sending and editing outside an interaction: paced, and tried again when the fault is not ours."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import discord

from cogs.layout import Message
from cogs.wire import FAILURES, editing, in_text, sending

T = TypeVar("T")

REQUESTS_A_SECOND = 40  # of Discord's 50, which leaves room for results that someone is waiting for
RETRY_SECONDS = (0.5, 2.0)
# The message is deleted or not ours to edit, or its thread is archived. A new message mends each.
NEEDS_REPOST = (10008, 50005, 50083)


def is_passing(failure: BaseException) -> bool:
    return not isinstance(failure, discord.HTTPException) or failure.status == 429 or failure.status >= 500


class Channels:
    def __init__(self, client: discord.Client, *, paced: bool) -> None:
        self.client = client
        self._gap = 1 / REQUESTS_A_SECOND if paced else 0
        self._queue = asyncio.Lock()

    async def wait_turn(self) -> None:
        """Keeps all the tables' background calls together under the global rate limit."""
        if self._gap:
            await self._queue.acquire()
            asyncio.get_running_loop().call_later(self._gap, self._queue.release)

    async def send(self, channel: int, message: Message, nonce: str, *, as_text: bool = False) -> int:
        """The nonce makes a repeated attempt count once."""
        target = self.client.get_partial_messageable(channel)
        return (await _persist(lambda: target.send(nonce=nonce, **sending(message, as_text=as_text)))).id

    async def edit(self, channel: int, message_id: int, message: Message, *, as_text: bool = False) -> bool:
        """False if it has to be sent anew."""
        target = self._message(channel, message_id)
        try:
            await _persist(lambda: target.edit(**editing(message, as_text=as_text)))
        except discord.HTTPException as error:
            if error.code in NEEDS_REPOST:
                return False
            raise
        return True

    async def post(self, channel: int, message: Message, nonce: str) -> None:
        """Send, and fall back on plain text where embeds are forbidden."""
        try:
            await self.send(channel, message, nonce)
        except discord.Forbidden:
            for number, part in enumerate(in_text(message)):
                await self.send(channel, part, f"{nonce}t{number}", as_text=True)

    async def pin(self, channel: int, message_id: int) -> None:
        await _persist(self._message(channel, message_id).pin)

    async def delete(self, channel: int | None, message_id: int | None) -> None:
        if channel and message_id:
            with suppress(*FAILURES):
                await self._message(channel, message_id).delete()

    async def open_dm(self, user: int) -> int:
        return (await _persist(lambda: self.client.create_dm(discord.Object(user)))).id

    def _message(self, channel: int, message_id: int) -> discord.PartialMessage:
        return self.client.get_partial_messageable(channel).get_partial_message(message_id)


async def _persist(call: Callable[[], Awaitable[T]]) -> T:
    for seconds in RETRY_SECONDS:
        try:
            return await call()
        except FAILURES as failure:
            if not is_passing(failure):
                raise
        await asyncio.sleep(seconds)
    return await call()
