"""What slash commands are built from: the cog that every feature subclasses, and options with autocomplete.

A command only turns its options into an intent. Its docstring is what Discord shows.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import nullcontext
from functools import wraps
from inspect import iscoroutinefunction
from itertools import islice
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Choice, Transform, Transformer
from discord.ext import commands

from cogs.answers.exchange import Exchange, FormFile, actor_of, place_of
from cogs.answers.responder import Responder
from cogs.controls.buttons import MOST_OPTIONS
from cogs.messages.api import FAILURES, Interaction
from cogs.messages.layout import OPTION_TEXT
from cogs.screens import Viewer
from cogs.text.voice import GIST_MARK, fit, without_gist
from rules.files.reading import check_size
from rules.intents import Intent
from rules.names import fold, is_name_hash
from rules.refusal import Refusal
from rules.store import StoreFailed

T = TypeVar("T")

DOWNLOAD_SECONDS = 60  # others are waiting for their turn

SUGGESTION_SECONDS = 2
LABEL_SECONDS = 0.5  # comes out of the time to acknowledge the command
_NOTHING_TO_OFFER = (Refusal, TimeoutError, StoreFailed)
_DETAILS = re.compile(f" · |{GIST_MARK}|…$")  # in a label, after a name

Pairs = Iterable[tuple[str, str]]
Names = Iterable[str]


class FeatureCog(commands.Cog):
    """The base of every feature's cog. Its commands make an intent and pass it to `self.answer`."""

    def __init__(self, responder: Responder) -> None:
        self.answer = responder.answer
        # A cog cannot declare these as it does commands, so the client adds them to the tree.
        self.context_menus: list[app_commands.ContextMenu] = []
        # Discord goes by `contexts`, which `guild_only` does not always set.
        for command in self.get_app_commands():
            command.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=not command.guild_only, private_channel=False
            )

    async def answer_file(
        self, interaction: Interaction, file: discord.Attachment, limit: int, read: Callable[[bytes], Intent]
    ) -> None:
        """Download an attachment, `read` it into an intent off the event loop, and answer that."""

        async def receive(exchange: Exchange) -> Intent:
            return await asyncio.to_thread(read, await download(exchange, file, limit))

        await self.answer(interaction, receive)


async def download(exchange: Exchange, file: discord.Attachment | FormFile, limit: int) -> bytes:
    """Fetch an attachment, once its size is checked and its turn has come."""
    check_size(file.size, limit)
    await exchange.reply.acknowledge()
    await exchange.uploads.wait_turn(exchange.request.id, file.size)
    try:
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            return await file.read()
    except FAILURES as failure:
        raise Refusal("That file could not be fetched from Discord. Attach it again.") from failure


def command_group(name: str, description: str) -> app_commands.Group:
    """Make a group of slash commands that works only in servers."""
    return app_commands.Group(name=name, description=description, guild_only=True)


class _Person(Transformer):
    """An option that names a member who is not a bot, and gives their id."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.user

    async def transform(self, interaction: Interaction, value: discord.User, /) -> int:
        """Return the id of the member picked, refusing a bot."""
        if value.bot:
            raise Refusal("<@{user}> is a bot. Name a person.", user=value.id)
        return value.id


class _Channel(Transformer):
    """An option that names a channel, and gives its id."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    async def transform(self, interaction: Interaction, value: discord.abc.Snowflake, /) -> int:
        """Return the id of the channel picked."""
        return value.id


Person = Transform[int, _Person]
Channel = Transform[int, _Channel]


class Suggested(Transformer):
    """A text option with autocomplete, whose `source` gives pairs of a value and its label.

    Discord runs no checks for autocomplete, so each source must mind who is asking. `named` says that each label
    is a name that the rules accept and then some details, so that a bare name needs no search of the labels.
    """

    def __init__(self, source: Callable[[Viewer], Pairs | Awaitable[Pairs]], *, named: bool = False) -> None:
        self._source, self._waits, self._named = source, iscoroutinefunction(source), named

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        """Return the value that was picked. A client may send its label instead, as when a command is pasted."""
        if is_name_hash(value) or (self._named and not _DETAILS.search(value)):
            return value
        try:
            offered = list(await self._offer(interaction, value.removesuffix("…"), LABEL_SECONDS))
        except _NOTHING_TO_OFFER:
            return value
        meant = {key for key, label in offered if value in (fit(label, OPTION_TEXT), without_gist(label))}
        if len(meant) > 1 and value not in meant:
            raise Refusal(
                "Several suggestions read “{label}”. Pick the one that you mean from the list.", label=value
            )
        return meant.pop() if len(meant) == 1 else value

    async def autocomplete(self, interaction: Interaction, value: Any, /) -> list[Choice[str | int | float]]:
        """Return the suggestions for what is typed so far, or none if they cannot be had in time."""
        try:
            found = await self._offer(interaction, str(value), SUGGESTION_SECONDS)
            return [
                Choice(name=fit(label, OPTION_TEXT), value=key) for key, label in islice(found, MOST_OPTIONS)
            ]
        except _NOTHING_TO_OFFER:
            return []

    async def _offer(self, interaction: Interaction, typed: str, patience: float) -> Pairs:
        """Find the channel's table and return the matching suggestions, waiting `patience` seconds at most."""
        engine, place = interaction.client.engine, place_of(interaction)
        table = engine.cached_table(place)
        async with asyncio.timeout(patience) if table is None or self._waits else nullcontext():
            viewer = Viewer(table or await engine.table_at(place), actor_of(interaction), engine, interaction)
            return await self.matching(viewer, typed)

    async def matching(self, viewer: Viewer, typed: str) -> Pairs:
        """Return the suggestions whose labels hold what has been typed."""
        key, pairs = fold(without_gist(typed)), self._source(viewer)
        return (
            pair
            for pair in (await pairs if isinstance(pairs, Awaitable) else pairs)
            if key in fold(without_gist(pair[1]))
        )


class Listed(Suggested):
    """A text option whose suggestions are plain names, each its own value."""

    def __init__(self, names: Callable[[Viewer], Names]) -> None:
        super().__init__(lambda viewer: ((name, name) for name in dict.fromkeys(names(viewer))))

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        """Accept the text as it is, whether or not it was suggested."""
        return value


class Searched(Suggested):
    """A text option whose source is given what has been typed, and does the matching itself."""

    def __init__(
        self, source: Callable[[Viewer, str], Pairs | Awaitable[Pairs]], *, named: bool = False
    ) -> None:
        self._search, self._waits, self._named = source, iscoroutinefunction(source), named

    async def matching(self, viewer: Viewer, typed: str) -> Pairs:
        """Return what the option's search function finds for the typed text."""
        pairs = self._search(viewer, typed)
        return await pairs if isinstance(pairs, Awaitable) else pairs


def for_admin(source: Callable[[Viewer], Iterable[T]]) -> Callable[[Viewer], Iterable[T]]:
    """Make a source of suggestions offer nothing to anyone but an Admin."""

    @wraps(source)
    def guarded(viewer: Viewer) -> Iterable[T]:
        return source(viewer) if viewer.by_admin else ()

    return guarded
