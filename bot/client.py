"""The one place where the parts are wired together."""

import asyncio
import hashlib
import json
import logging
from pathlib import Path
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.dice import SystemDice
from bot.housekeeping import Housekeeper
from bot.settings import Settings
from bot.storage.database import Database
from bot.storage.records import Records
from bot.storage.store import SqliteStore
from cogs.answers.clicks import Router
from cogs.answers.exchange import Exchange, Navigation
from cogs.answers.responder import Responder
from cogs.delivery.state import KeptCards
from cogs.delivery.worker import Delivery
from cogs.features import COGS
from cogs.features.board import ONLY_ON_A_BOARD, board_card
from cogs.features.common.screens import Panel
from cogs.features.named_commands import offer_controls
from cogs.features.navigation import home_screen, refusal_card, sequel
from cogs.features.prep.hidden_sheet import hidden_sheet_for_dm
from cogs.messages.api import Interaction
from cogs.messages.command_links import CommandLinks
from rules.dice import Dice
from rules.engine import Engine
from rules.intents import Intent
from rules.refusal import Refusal

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    pin_messages=True,
    read_message_history=True,  # for pins
)
SHUTDOWN_SECONDS = 5
_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=PERMISSIONS)


def _as_discord_has_it(command: app_commands.Command[Any, ..., Any] | app_commands.Group) -> list[object]:
    """Return all that Discord stores of a command or a group, to tell whether it has changed."""
    options = [
        (
            *(each.display_name, each.description, each.type, each.required, each.autocomplete),
            *(each.choices, each.channel_types, each.min_value, each.max_value),
        )
        for each in (command.parameters if isinstance(command, app_commands.Command) else ())
    ]
    where = command.allowed_contexts and (
        command.allowed_contexts.dm_channel,
        command.allowed_contexts.private_channel,
    )
    who = command.guild_only, command.nsfw, command.default_permissions, where
    return [command.qualified_name, command.description, who, options]


class CainBot(commands.AutoShardedBot):
    """The Discord client, holding the database, the engine, the responder and delivery."""

    def __init__(self, settings: Settings, dice: Dice, shard_count: int | None) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            shard_count=shard_count,
        )
        self.settings = settings
        self.database = Database(Path(settings.database))
        self.records = Records(self.database)
        self.engine = Engine(SqliteStore(self.database), dice)
        kept = KeptCards(board_card, ONLY_ON_A_BOARD, hidden_sheet_for_dm, Panel())
        self.delivery = Delivery(self, self.engine, self.records, kept, settings.board_seconds)
        self.responder = Responder(
            self.engine, self.delivery, Navigation(refusal_card, home_screen, sequel, offer_controls)
        )
        self.router = Router(self.responder)
        self.housekeeper = Housekeeper(self, self.engine, self.delivery, self.database)
        self.tree.error(self._on_command_error)
        self._must_send_commands = False
        self._closing: asyncio.Task[None] | None = None

    def resend_commands(self) -> None:
        """Have the commands sent to Discord at the start, even if they have not changed since it was last sent them."""
        self._must_send_commands = True

    async def setup_hook(self) -> None:
        """Open the database and add the slash commands, sending them to Discord if they have changed."""
        await self.database.open()
        await self.add_commands()
        await self._sync_if_changed()

    async def add_commands(self) -> None:
        for kind in COGS:
            await self.add_cog(cog := kind(self.responder))
            for menu in cog.context_menus:
                self.tree.add_command(menu)

    async def close(self) -> None:
        """Finish what is under way, and shut down. Whoever calls this waits for the same one shutdown."""
        self._closing = self._closing or asyncio.create_task(self._shut_down())
        await asyncio.shield(self._closing)

    async def on_interaction(self, interaction: Interaction) -> None:
        """Route a button, menu or form to its answer, and note that its server is in use."""
        if interaction.type in _CONTROLS:  # the tree has the commands already
            await self.router.route(interaction)
        await self.housekeeper.note_interaction(interaction.guild_id)

    async def _on_command_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        """Answer an error that is raised before a command has made its intent, like any other failure."""

        async def fail(exchange: Exchange) -> Intent:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal("That command has changed. Reload Discord, and try it again.")
            raise error.__cause__ or error

        await self.responder.answer(interaction, fail)

    async def _sync_if_changed(self) -> None:
        """Send Discord the commands if they have changed. Their ids are kept, so that a restart costs no call."""
        described = list(map(_as_discord_has_it, self.tree.walk_commands()))
        described += [[menu.name] for menu in self.tree.get_commands(type=discord.AppCommandType.message)]
        digest = hashlib.sha256(repr([self.application_id, described]).encode()).hexdigest()
        ids = await self.records.note("command ids")
        if self._must_send_commands or ids is None or await self.records.note("commands") != digest:
            ids = json.dumps({command.name: command.id for command in await self.tree.sync()})
            await self.records.keep_note("command ids", ids)
            await self.records.keep_note("commands", digest)
            log.info("Sent %d commands to Discord.", len(self.tree.get_commands()))
        runnable = [
            each.qualified_name
            for each in self.tree.walk_commands()
            if isinstance(each, app_commands.Command)
        ]
        self.delivery.channels.links = CommandLinks(runnable, json.loads(ids))

    async def _shut_down(self) -> None:
        """Disconnect, let replies and deliveries finish, then close the client and the database."""
        try:
            # First, or on a busy bot there is always another interaction under way.
            await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
            await self.responder.finish(SHUTDOWN_SECONDS)
            if await self.delivery.close(SHUTDOWN_SECONDS):
                await self.housekeeper.sign_off()
            await super().close()
        finally:
            await self.database.close()


def create_bot(settings: Settings, dice: Dice | None = None, *, shard_count: int | None = 1) -> CainBot:
    """Create a client that is not yet connected. With no `shard_count`, Discord says how many shards to run."""
    return CainBot(settings, dice or SystemDice(), shard_count)
