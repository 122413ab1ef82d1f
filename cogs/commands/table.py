"""The table itself: help, safety, undo, settings and its data."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Literal

import discord
from cachetools import TTLCache
from discord import app_commands

from cogs.answers.exchange import Exchange
from cogs.answers.responder import Responder
from cogs.commands.family import Family, group
from cogs.commands.imports import read_table_upload
from cogs.commands.options import Channel, HelpTopic, LineOption, SafetyTopic
from cogs.controls.screens import (
    AnswerPause,
    ChooseCampaign,
    ConfirmErase,
    ConfirmForget,
    ExportTable,
    Help,
    ShowRestorable,
    ShowSafety,
    ShowSettings,
)
from cogs.delivery.posted import end_pause
from cogs.messages.api import Interaction
from rules.actions.table import ChangeSettings, LiftLimit, LimitTopic, Pause
from rules.documents.preferences import Handling, Pace, Vocabulary
from rules.procedures.erasure import EraseTable
from rules.procedures.transfer import MoveHere
from rules.procedures.undo import Undo
from rules.refusal import Refusal, Stale
from rules.store import StoreFailed

PAUSE_SECONDS = 5  # clicks within this time make one pause


class TableCommands(Family, name="The table"):
    safety = group("safety", "Anonymous safety tools")
    table = group("table", "This channel's campaign")

    def __init__(self, responder: Responder) -> None:
        super().__init__(responder)
        self.just_paused: TTLCache[int, None] = TTLCache(1000, PAUSE_SECONDS)  # channels
        responder.wrappers |= {Pause: self._pausing, AnswerPause: self._resuming, EraseTable: _erasing}

    @asynccontextmanager
    async def _pausing(self, exchange: Exchange) -> AsyncIterator[None]:
        """Turn many clicks at one moment into one pause."""
        if exchange.reply.interaction.message:
            if exchange.origin.channel in self.just_paused:
                raise Refusal("A pause has just been posted. Nobody is told that you asked too.")
            self.just_paused[exchange.origin.channel] = None
        yield

    @asynccontextmanager
    async def _resuming(self, exchange: Exchange) -> AsyncIterator[None]:
        """Refuse if there is no pause. Once its end is posted, take the buttons off its cards."""
        table = await exchange.engine.table_for(exchange.request, AnswerPause())
        card = exchange.reply.interaction.message
        self.just_paused.pop(exchange.origin.channel, None)
        with suppress(StoreFailed):  # a pause has to end, whatever the disk does
            record = await exchange.courier.recall(table.id)
            if not end_pause(record, card.id if card else None, redrawn=exchange.reply.is_first):
                raise Stale("That pause is over." if card else "There is no pause to end. Play goes on.")
        yield
        exchange.courier.catch_up(table.id)

    @app_commands.command()
    async def help(self, interaction: Interaction, topic: HelpTopic = "") -> None:
        """See what you can do next, or look up a rule or a command.

        Args:
            topic: A rule or a command
        """
        await self.answer(interaction, Help(topic=topic))

    @app_commands.command()
    @app_commands.guild_only()
    async def undo(self, interaction: Interaction) -> None:
        """Admin: take back the table's last action, with all that followed from it. Writing stays."""
        await self.answer(interaction, Undo())

    @app_commands.command()
    @app_commands.guild_only()
    async def redo(self, interaction: Interaction) -> None:
        """Admin: bring back what was undone, with the same dice."""
        await self.answer(interaction, Undo(redo=True))

    @app_commands.command()
    @app_commands.guild_only()
    async def restore(self, interaction: Interaction) -> None:
        """Bring back writing, or an executioner, that you have replaced or removed."""
        await self.answer(interaction, ShowRestorable())

    @safety.command()
    async def pause(self, interaction: Interaction) -> None:
        """Pause the game. Nobody learns who asked."""
        await self.answer(interaction, Pause())

    @safety.command()
    async def resume(self, interaction: Interaction, skip: bool = False) -> None:
        """End a pause. Nobody learns who answered.

        Args:
            skip: Skip ahead, past this moment
        """
        await self.answer(interaction, AnswerPause(skip=skip))

    @safety.command()
    async def limit(
        self, interaction: Interaction, topic: LineOption, handling: Handling = "leave_out"
    ) -> None:
        """Add a topic to leave out or keep off-screen. Nobody learns who added it.

        Args:
            topic: The topic
            handling: Leave it out altogether, or let it happen only off-screen
        """
        await self.answer(interaction, LimitTopic(topic=topic, handling=handling))

    @safety.command()
    async def show(self, interaction: Interaction) -> None:
        """See this table's safety list."""
        await self.answer(interaction, ShowSafety())

    @safety.command()
    async def lift(self, interaction: Interaction, topic: SafetyTopic) -> None:
        """Admin: take a topic off the list. The table is told.

        Args:
            topic: Which one
        """
        await self.answer(interaction, LiftLimit(topic=topic))

    @table.command()
    async def settings(
        self,
        interaction: Interaction,
        vocabulary: Vocabulary | None = None,
        execution_base: Literal[6, 7, 8] | None = None,
        tension_fills: Literal["third", "fourth"] | None = None,
        out_of_control: Literal["past_six", "at_six"] | None = None,
        overflow: Literal["at_cap", "over_cap"] | None = None,
        pace: Pace | None = None,
        plain: bool | None = None,
    ) -> None:
        """See this table's settings. The Admin can change them.

        Args:
            vocabulary: The handbook's words, or the book's, such as Sin and exorcist
            execution_base: An execution tag is this + CAT + pressure
            tension_fills: On which slash tension fills
            out_of_control: On a rise past pressure 6, or on reaching it
            overflow: Strain overflows at its cap, or only above it
            pace: By post, whoever must act next is pinged
            plain: No pictures or emoji
        """
        change = ChangeSettings(
            vocabulary=vocabulary,
            execution_base=execution_base,
            tension_fills=tension_fills,
            out_of_control=out_of_control,
            overflow=overflow,
            pace=pace,
            plain=plain,
        )
        await self.answer(interaction, ShowSettings() if change == ChangeSettings() else change)

    @table.command()
    async def move(self, interaction: Interaction, channel: Channel | None = None) -> None:
        """Admin: carry your campaign over from another channel to this one.

        Args:
            channel: Where it is now
        """
        await self.answer(interaction, ChooseCampaign() if channel is None else MoveHere(source=channel))

    @table.command()
    async def export(self, interaction: Interaction) -> None:
        """Admin: get the whole table as a file, secrets and all."""
        await self.answer(interaction, ExportTable())

    @table.command(name="import")
    async def import_table(self, interaction: Interaction, file: discord.Attachment) -> None:
        """Set up a table from a file in this empty channel, with you as its Admin.

        Args:
            file: From /table export. If that has several parts, each in turn
        """
        await self.answer(interaction, partial(read_table_upload, file))

    @table.command()
    async def erase(self, interaction: Interaction) -> None:
        """Admin, or a member with Manage Server: delete all of this table. You are asked first."""
        await self.answer(interaction, ConfirmErase())

    @app_commands.command(name="forget-me")
    async def forget_me(self, interaction: Interaction) -> None:
        """Delete all that the bot holds of you, in every server. You are asked first."""
        await self.answer(interaction, ConfirmForget())


@asynccontextmanager
async def _erasing(exchange: Exchange) -> AsyncIterator[None]:
    """Read which messages are the table's first, so that they can be deleted once the store has forgotten."""
    table = await exchange.engine.table_for(exchange.request, EraseTable())
    await exchange.courier.recall(table.id)
    yield
