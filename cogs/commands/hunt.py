"""A hunt from its preparation to its end, and who is in it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import discord
from discord import app_commands

from cogs.answers.exchange import Exchange
from cogs.answers.responder import Responder
from cogs.commands.family import Family, group
from cogs.commands.imports import read_hunt_upload
from cogs.commands.options import (
    CatOption,
    NameOption,
    OwnExecutioner,
    PastHuntName,
    Person,
    Prepared,
    Startable,
    TypeOption,
    Which,
)
from cogs.controls.plan_screens import ConfirmDiscard, ExportHunt, ShowPlan, ShowPrepared
from cogs.controls.screens import ExportTemplate, ShowBoard, ShowRecap
from cogs.messages.api import Interaction
from rules.actions.admins import AppointAdmin, SetCoadmin
from rules.actions.base import refuse_unused
from rules.actions.hunts import DecideFate, FailHunt, StartHunt, Summon
from rules.actions.prep import Prepare
from rules.actions.roster import GoAway, Join, Leave, RemovePlayer
from rules.actions.squad import AddToSquad, SameSquad
from rules.events.hunt import Means
from rules.files.hunt_file import HuntFormat


class HuntCommands(Family, name="The hunt"):
    hunt = group("hunt", "Prepare, start, join and end a hunt")

    def __init__(self, responder: Responder) -> None:
        super().__init__(responder)
        responder.wrappers[ShowBoard] = _showing_the_board

    @hunt.command()
    async def start(
        self,
        interaction: Interaction,
        type: TypeOption | None = None,
        cat: CatOption | None = None,
        name: NameOption = "",
        prepared: Startable | None = None,
        file: discord.Attachment | None = None,
        pictures: discord.Attachment | None = None,
    ) -> None:
        """Start a hunt, and become this table's Admin. Only you see these options.

        Args:
            type: The anomaly's type
            cat: Its category, 1 unless you say
            name: Its name, which stays hidden
            prepared: A hunt that you have prepared at any of your tables or played here, or an example
            file: A hunt in Markdown or TOML, or a zip of it with its pictures
            pictures: A picture that the file names, or a zip of them
        """
        start = StartHunt(type=type, cat=cat, name=name, prepared=prepared)
        if file is None:
            refuse_unused("Pictures go with a `file`.", pictures=pictures)
            await self.answer(interaction, start)
        else:
            await self.answer(interaction, partial(read_hunt_upload, start, file, pictures))

    @hunt.command()
    async def join(self, interaction: Interaction, name: OwnExecutioner = "") -> None:
        """Join the hunt with the executioner that you last played. You get a sheet if you have none.

        Args:
            name: One of your executioners, or a new one's name
        """
        await self.answer(interaction, Join(name=name))

    @hunt.command()
    async def squad(self, interaction: Interaction, add: Person | None = None) -> None:
        """Admin: take the same squad as last time, or add one player.

        Args:
            add: Just this player. After the hunt, they are paid as the others were
        """
        await self.answer(interaction, AddToSquad(user=add) if add else SameSquad())

    @hunt.command()
    async def away(self, interaction: Interaction, who: Person | None = None) -> None:
        """Be skipped by votes, rounds and group effects. You keep your sheet and your pay.

        Args:
            who: Admin: the player who is away
        """
        await self.answer(interaction, GoAway(who=who))

    @hunt.command()
    async def leave(self, interaction: Interaction) -> None:
        """Leave the hunt, and its pay. Your sheet is kept."""
        await self.answer(interaction, Leave())

    @hunt.command()
    async def board(self, interaction: Interaction) -> None:
        """Bring the board to the bottom of the channel."""
        await self.answer(interaction, ShowBoard(bring_down=True))

    @hunt.command()
    async def recap(
        self, interaction: Interaction, hunt: PastHuntName | None = None, share: bool = False
    ) -> None:
        """Read the hunt so far, scene by scene, with the whole log as a file.

        Args:
            hunt: A past hunt
            share: Post the players' version for everyone
        """
        await self.answer(interaction, ShowRecap(hunt=hunt, share=share))

    @hunt.command()
    async def fail(self, interaction: Interaction) -> None:
        """Admin: end the hunt in failure, and debrief."""
        await self.answer(interaction, FailHunt())

    @hunt.command()
    async def admin(self, interaction: Interaction, user: Person) -> None:
        """Admin, or a member with Manage Server: hand the table and its secrets to someone else.

        Args:
            user: The new Admin
        """
        await self.answer(interaction, AppointAdmin(user=user))

    @hunt.command()
    async def coadmin(self, interaction: Interaction, user: Person, remove: bool = False) -> None:
        """Admin: let someone see the secrets and run the table with you.

        Args:
            user: The co-Admin
            remove: End their access. A co-Admin may also step down
        """
        await self.answer(interaction, SetCoadmin(user=user, remove=remove))

    @hunt.command()
    async def remove(self, interaction: Interaction, user: Person) -> None:
        """Admin: take a player off the roster. You get their sheet as a file.

        Args:
            user: The player
        """
        await self.answer(interaction, RemovePlayer(user=user))

    @hunt.command()
    async def prep(
        self,
        interaction: Interaction,
        type: TypeOption | None = None,
        cat: CatOption | None = None,
        title: NameOption = "",
        homebrew: NameOption = "",
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: build a hunt in private, step by step. Alone, it opens the builder.

        Args:
            type: The anomaly's type
            cat: Its category
            title: The hunt's title, which the players will see
            homebrew: The name of a type of your own
            prepared: Go on with this one
        """
        if homebrew:
            refuse_unused("`homebrew` is a type of your own.", type=type)
        if prepared:
            why = "`prepared` opens a hunt as it is, and `/anomaly edit` changes one."
            refuse_unused(why, type=type, cat=cat, title=title, homebrew=homebrew)
            await self.answer(interaction, ShowPlan(prepared=prepared))
        elif type or homebrew or title or cat is not None:
            await self.answer(
                interaction, Prepare(type=type or "ogre", homebrew=homebrew, cat=cat, title=title)
            )
        else:
            await self.answer(interaction, ShowPrepared())

    @hunt.command()
    async def load(
        self, interaction: Interaction, file: discord.Attachment, pictures: discord.Attachment | None = None
    ) -> None:
        """Admin: prepare a hunt from a file. Nothing shows until you start it.

        Args:
            file: A hunt in Markdown or TOML, or a zip of it with its pictures
            pictures: A picture that the file names, or a zip of them
        """
        await self.answer(interaction, partial(read_hunt_upload, Prepare(), file, pictures))

    @hunt.command()
    async def discard(self, interaction: Interaction, prepared: Prepared) -> None:
        """Admin: throw a prepared hunt away. You are asked first.

        Args:
            prepared: Which one
        """
        await self.answer(interaction, ConfirmDiscard(prepared=prepared))

    @hunt.command()
    async def template(self, interaction: Interaction, format: HuntFormat = "markdown") -> None:
        """Get a hunt file to fill in.

        Args:
            format: Markdown, unless you say
        """
        await self.answer(interaction, ExportTemplate(format=format))

    @hunt.command()
    async def export(
        self, interaction: Interaction, prepared: Prepared | None = None, format: HuntFormat = "markdown"
    ) -> None:
        """Admin: get a hunt as a file, secrets and all.

        Args:
            prepared: A prepared or played hunt, in place of the running one
            format: Markdown, unless you say
        """
        await self.answer(interaction, ExportHunt(prepared=prepared, format=format))

    @app_commands.command()
    @app_commands.guild_only()
    async def summon(self, interaction: Interaction, means: Means) -> None:
        """Summon the anomaly inside its palace, for the execution scene. A player asks the Admin.

        Args:
            means: What you have: the host in person, what they hold dear, or part of their body
        """
        await self.answer(interaction, Summon(means=means))

    @app_commands.command()
    @app_commands.guild_only()
    async def execute(self, interaction: Interaction, which: Which | None = None) -> None:
        """Execute an anomaly that is at your mercy. A player asks the Admin.

        Args:
            which: One of two anomalies
        """
        await self.answer(interaction, DecideFate(ending="executed", which=which))

    @app_commands.command()
    @app_commands.guild_only()
    async def spare(self, interaction: Interaction, which: Which | None = None) -> None:
        """Spare an anomaly that is at your mercy. A player asks the Admin.

        Args:
            which: One of two anomalies
        """
        await self.answer(interaction, DecideFate(ending="spared", which=which))


@asynccontextmanager
async def _showing_the_board(exchange: Exchange) -> AsyncIterator[None]:
    """A board that is posted in the table's own channel becomes the pinned one."""
    table = await exchange.engine.table_for(exchange.request, ShowBoard())
    yield
    if (posted := exchange.reply.posted) and posted[-1].channel == table.id:
        exchange.courier.adopt_board(table.id, posted[-1].id)
