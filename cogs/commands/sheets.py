"""Sheets, and what happens to them between sessions."""

from functools import partial
from typing import Literal

import discord
from discord import app_commands

from cogs.commands.family import Family, group
from cogs.commands.imports import read_sheet_upload
from cogs.commands.options import (
    Channel,
    FallenName,
    LineOption,
    NameOption,
    NumberName,
    OwnExecutioner,
    Person,
)
from cogs.commands.trait_options import Learnable, PurchaseName, SheetTrait
from cogs.controls.screens import (
    CreateForm,
    DebriefForm,
    ExportSheet,
    SheetForm,
    ShowAdvances,
    ShowCast,
    ShowSheet,
)
from cogs.controls.trait_screens import ShowOffers, TraitForm
from cogs.messages.api import Interaction
from rules.actions.advances import Advance, ChangeScrip, Purchase
from rules.actions.base import refuse_unused
from rules.actions.campaign import AnswerDebrief, EndSession, RecoverRemains
from rules.actions.learning import ForgetTrait, LearnTrait
from rules.actions.roster import Retire, Switch
from rules.actions.sheets import SetNumber
from rules.state.sheet import Skill


class SheetCommands(Family, name="Sheets and sessions"):
    sheet = group("sheet", "Your executioner")
    session = group("session", "The end of a session")

    @sheet.command()
    async def create(self, interaction: Interaction, existing: bool = False) -> None:
        """Make your executioner: a name and skills, then an agenda and powers from menus.

        Args:
            existing: Enter a character's numbers as they stand
        """
        await self.answer(interaction, CreateForm(existing=existing))

    @sheet.command()
    async def show(self, interaction: Interaction, who: Person | None = None, share: bool = False) -> None:
        """See your sheet, with buttons for the common changes.

        Args:
            who: Admin: this player's
            share: Post it for everyone
        """
        await self.answer(interaction, ShowSheet(share=share, who=who))

    @sheet.command()
    async def set(
        self, interaction: Interaction, field: NumberName, value: int, who: Person | None = None
    ) -> None:
        """Set any number on your sheet.

        Args:
            field: A skill, a count or a maximum
            value: Its new value
            who: Admin: on this player's sheet
        """
        await self.answer(interaction, SetNumber(field=field, value=value, who=who))

    @sheet.command()
    async def edit(
        self, interaction: Interaction, part: Literal["story", "powers"] = "story", who: Person | None = None
    ) -> None:
        """Edit your sheet's text in a form.

        Args:
            part: Name, agenda and notes, or defiances, powers, kit and marks
            who: Admin: this player's
        """
        await self.answer(interaction, SheetForm(part=part, who=who))

    @sheet.command()
    async def learn(
        self,
        interaction: Interaction,
        name: Learnable,
        kind: Literal["power", "ability", "mark", "gear", "defiance", "agenda"] | None = None,
        who: Person | None = None,
    ) -> None:
        """Add a trait from the catalogue or the table's library, free of charge.

        Args:
            name: Which one
            kind: What it is, for a name of your own
            who: Admin: on this player's sheet
        """
        await self.answer(interaction, LearnTrait(name=name, kind=kind, who=who))

    @sheet.command()
    async def trait(
        self, interaction: Interaction, name: SheetTrait | None = None, who: Person | None = None
    ) -> None:
        """Write a trait of your own in a form, effects included, or reword one that you have.

        Args:
            name: The one to reword
            who: Admin: on this player's sheet
        """
        await self.answer(interaction, TraitForm(old=name, who=who))

    @sheet.command()
    async def forget(self, interaction: Interaction, name: SheetTrait, who: Person | None = None) -> None:
        """Take a trait off your sheet.

        Args:
            name: Which one
            who: Admin: off this player's sheet
        """
        await self.answer(interaction, ForgetTrait(name=name, who=who))

    @sheet.command()
    async def bring(self, interaction: Interaction, channel: Channel) -> None:
        """Move your executioner here from another channel of this server.

        Args:
            channel: Where it is now
        """
        await self.answer(interaction, Switch(channel=channel))

    @sheet.command()
    async def switch(self, interaction: Interaction, name: OwnExecutioner, rename: NameOption = "") -> None:
        """Play another of your executioners here. The one that you have is put away, unharmed.

        Args:
            name: Which one
            rename: A new name for them, if someone here has theirs
        """
        await self.answer(interaction, Switch(name=name, rename=rename))

    @sheet.command(name="list")
    async def list_sheets(self, interaction: Interaction, everyone: bool = False) -> None:
        """See your executioners in this server, and where they are.

        Args:
            everyone: The whole server's
        """
        await self.answer(interaction, ShowCast(everyone=everyone))

    @sheet.command()
    async def export(self, interaction: Interaction, who: Person | None = None) -> None:
        """Get your sheet as a file that you can read and edit.

        Args:
            who: Admin: this player's
        """
        await self.answer(interaction, ExportSheet(who=who))

    @sheet.command(name="import")
    async def import_sheet(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        name: NameOption | None = None,
        rename: NameOption | None = None,
        who: Person | None = None,
    ) -> None:
        """Play the executioner in a file. You are asked before anything is replaced.

        Args:
            file: From /sheet export, Foundry, CAIN-Keeper, the exorcist builder or cain-sheets
            name: Which executioner, if the file has several
            rename: A new name, if someone here has theirs
            who: Admin: for this player
        """
        await self.answer(interaction, partial(read_sheet_upload, file, name, rename or "", who))

    @sheet.command()
    async def retire(self, interaction: Interaction, who: Person | None = None) -> None:
        """Take your executioner off the roster. They stay yours, and you get the sheet as a file.

        Args:
            who: Admin: this player's
        """
        await self.answer(interaction, Retire(who=who))

    @session.command()
    async def end(self, interaction: Interaction) -> None:
        """Admin: end the session. Pathos clears, and each player gets the XP questions."""
        await self.answer(interaction, EndSession())

    @session.command()
    async def recovered(self, interaction: Interaction, name: FallenName | None = None) -> None:
        """Admin: a dead executioner's body was recovered, which pays each survivor.

        Args:
            name: Whose, if there are several
        """
        await self.answer(interaction, RecoverRemains(name=name))

    @app_commands.command()
    @app_commands.guild_only()
    async def debrief(
        self,
        interaction: Interaction,
        agenda: bool | None = None,
        bold: bool | None = None,
        hurt: bool | None = None,
        who: Person | None = None,
    ) -> None:
        """Answer a session's XP questions. Alone, it opens a form.

        Args:
            agenda: You acted on your agenda item
            bold: You acted on a bold item
            hurt: You were injured or afflicted, if not as the bot saw it
            who: Admin: answer for this player
        """
        unanswered = (agenda, bold, hurt) == (None, None, None)
        answers = AnswerDebrief(agenda=bool(agenda), bold=bool(bold), hurt=hurt, who=who)
        await self.answer(interaction, DebriefForm(who=who) if unanswered else answers)

    @app_commands.command()
    @app_commands.guild_only()
    async def advance(
        self,
        interaction: Interaction,
        buy: Purchase | None = None,
        skill: Skill | None = None,
        name: PurchaseName = "",
        who: Person | None = None,
    ) -> None:
        """Spend XP, or scrip on a weapon or gear. Alone, it lists what you can buy.

        Args:
            buy: What to buy
            skill: The skill to raise
            name: The new ability, power, defiance or gear, or the mark to evolve
            who: Admin: for this player
        """
        buy = buy or ("skill" if skill else None)
        if buy is None:
            refuse_unused("Say what to `buy`.", name=name)
        elif buy != "skill":
            refuse_unused("That purchase raises no skill.", skill=skill)
        if buy in ("skill", "scrip", "weapon"):
            refuse_unused("That purchase has no name.", name=name)
        elif buy in ("ability", "power", "defiance", "gear") and not name:
            await self.answer(interaction, ShowOffers(buy=buy, who=who))
            return
        await self.answer(
            interaction, Advance(buy=buy, skill=skill, name=name, who=who) if buy else ShowAdvances(who=who)
        )

    @app_commands.command()
    @app_commands.guild_only()
    async def scrip(
        self, interaction: Interaction, amount: int, reason: LineOption = "", who: Person | None = None
    ) -> None:
        """Earn scrip. Negative spends it.

        Args:
            amount: How much
            reason: What it is for. The table sees it
            who: Admin: for this player
        """
        await self.answer(interaction, ChangeScrip(amount=amount, reason=reason, who=who))
