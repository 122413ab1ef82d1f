"""What every family of commands shares."""

import asyncio
from collections.abc import Callable

import discord
from discord import app_commands
from discord.ext import commands

from cogs.answers.exchange import Exchange
from cogs.answers.responder import Responder
from cogs.messages.api import FAILURES, Interaction
from rules.actions.base import Intent
from rules.files.reading import check_size
from rules.refusal import Refusal

DOWNLOAD_SECONDS = 60  # others are waiting for their turn


class Family(commands.Cog):
    def __init__(self, responder: Responder) -> None:
        self.answer = responder.answer
        # Discord goes by `contexts`, which `guild_only` does not always set.
        for command in self.get_app_commands():
            command.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=not command.guild_only, private_channel=False
            )

    async def answer_file(
        self, interaction: Interaction, file: discord.Attachment, limit: int, read: Callable[[bytes], Intent]
    ) -> None:
        """The reading is kept off the event loop."""

        async def receive(exchange: Exchange) -> Intent:
            return await asyncio.to_thread(read, await download(exchange, file, limit))

        await self.answer(interaction, receive)


async def download(exchange: Exchange, file: discord.Attachment, limit: int) -> bytes:
    """Fetch an attachment, once its size is checked and its turn has come."""
    check_size(file.size, limit)
    await exchange.reply.acknowledge()
    await exchange.uploads.wait_turn(exchange.request.id, file.size)
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            return await file.read()
    except FAILURES as failure:
        raise Refusal("That file could not be fetched from Discord. Attach it again.") from failure


def group(name: str, description: str) -> app_commands.Group:
    return app_commands.Group(name=name, description=description, guild_only=True)
