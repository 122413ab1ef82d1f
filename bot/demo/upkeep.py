"""What the demo does between a visitor's presses, since SimCord allows none of it from inside the bot."""

import asyncio
from collections.abc import Collection, Sequence

import discord
import simcord
from msgspec.structs import replace

from bot.client import CainBot
from bot.demo.guide import Guide
from bot.demo.typed_commands import NotRunnable, run_command
from cogs.delivery.channels import Channels, MessagePart
from cogs.messages.message import Message

LOOK_SECONDS = 0.2
PAGE_POLL_SECONDS = 0.6  # the page asks for what it did not cause twice a second


class HeldChannels(Channels):
    """Holds back delivery's edits until the page has drawn the reply.

    SimCord's page stops following new messages if one above them changes in the same update.
    """

    def __init__(self, client: CainBot, env: simcord.Env) -> None:
        super().__init__(client, client.engine.store.pictures, paced=False)
        self._delivery = client.delivery
        self._env = env
        self._released = asyncio.Event()
        self._without_pictures: set[int] = set()
        self.holding = False

    async def send(self, channel: int, message: Message, nonce: str) -> int:
        """Send a message without its picture, which would change height as it loads and move the page."""
        sent = await super().send(channel, replace(message, upload=None), nonce)
        self._without_pictures.add(sent)
        return sent

    async def edit(
        self, channel: int, message_id: int, message: Message, *, keep: Collection[MessagePart] = ()
    ) -> bool:
        """Edit a message, leaving the upload out if it is one that is kept without pictures."""
        if message_id in self._without_pictures:
            message = replace(message, upload=None)
        return await super().edit(channel, message_id, message, keep=keep)

    async def wait_turn(self) -> None:
        """Hold a call to Discord back until the page has drawn its reply."""
        if not self._released.is_set():
            self.holding = True
            await self._env.external_wait(self._released.wait(), reason="the page is drawing a reply")

    async def release(self) -> None:
        """Let delivery make the edits to the board and to old cards that were held back, and wait for them."""
        self._released.set()
        await self._delivery.settle()
        self._released.clear()
        self.holding = False


async def keep_up(
    page: simcord.Preview, people: Sequence[simcord.MemberActor], guide: Guide, channels: HeldChannels
) -> None:
    """Watch the demo for as long as it runs: run typed commands, release held edits, and clear old guide cards away."""
    typists = {person.id: person for person in people}
    seen = page.channel.history()[-1].id
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        for message in page.channel.history():  # the bot reads no chat
            if message.id > seen and message.author.id in typists:
                seen = message.id
                await _answer_chat(page, message, typists, guide)
        if channels.holding or guide.has_old_cards:
            await _wait_until_idle(page)
            await asyncio.sleep(LOOK_SECONDS)
            await channels.release()
            await guide.clear_away()
            await _redraw(page)


async def _answer_chat(
    page: simcord.Preview, message: discord.Message, typists: dict[int, simcord.MemberActor], guide: Guide
) -> None:
    """Answer a message in the demo's chat: run it if it is a command, then update the guide and the page."""
    await _wait_until_idle(page)
    remark = ""
    if message.content.startswith("/"):
        try:
            await run_command(page, typists[message.author.id], message.content, list(typists.values()))
        except NotRunnable as problem:
            remark = str(problem)
    await guide.follow(remark)
    await _redraw(page)
    await asyncio.sleep(PAGE_POLL_SECONDS)


async def _redraw(page: simcord.Preview) -> None:
    await _wait_until_idle(page)
    await page.refresh()


async def _wait_until_idle(page: simcord.Preview) -> None:
    """Wait until SimCord is free. It does one thing at a time, and refuses another while the page has it busy."""
    while True:
        try:
            await page.env.settle()
        except (simcord.SetupError, TimeoutError):
            await asyncio.sleep(LOOK_SECONDS)
        else:
            return
