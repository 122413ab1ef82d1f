"""`/sheet`, and the sheet on screen with a control for all that its player can do from it.

Discord needs all of a group's subcommands in one cog, so those that edit and import a sheet are here too.
"""

import asyncio
from functools import partial
from math import ceil
from typing import Literal

import discord
from discord.app_commands import Transform

from cogs.cards import Card, Upload
from cogs.commands import Channel, FeatureCog, Pairs, Person, Searched, Suggested, command_group
from cogs.controls.buttons import MOST_OPTIONS, Option, Style
from cogs.features.common.files import attach_export, kept_sizes, read_sheet_upload
from cogs.features.common.options import NameOption, search_traits, sheet_meant
from cogs.features.common.phrases import number_name
from cogs.features.common.screens import CreateForm, ExportSheet, HabitsForm, ShowDowntime, ShowSheet
from cogs.features.common.sheet_phrases import sheet_lines
from cogs.features.downtime import ShowVirtues
from cogs.features.fate import dying_buttons, overflow_buttons, place_mark_menu, vitriol_buttons
from cogs.features.joining import OwnExecutioner, ShowCast
from cogs.features.rest import RestForm
from cogs.features.sheets.advances import ShowAdvances
from cogs.features.sheets.editing import SheetForm
from cogs.features.sheets.learning import ShowFirstPicks, ShowKit, ShowTraits, TraitForm, use_menu
from cogs.features.sheets.sessions import DebriefForm
from cogs.messages.api import Interaction
from cogs.messages.layout import ROWS, has_pages
from cogs.screens import Viewer, draws
from rules.catalogue.libraries import trait_key
from rules.documents.character import SHEET_KINDS
from rules.documents.trait import Kind
from rules.features.condition import Burst, ClearAffliction, ClearHook, Injure, SlashHook, Stress
from rules.features.joining import Retire, Switch
from rules.features.sheets.editing import SetNumber
from rules.features.sheets.learning import ForgetTrait, LearnTrait, own_traits
from rules.features.trait_use import habit_boxes
from rules.files.sheet_file import write_sheet
from rules.mechanics.bonds import why_no_pledge
from rules.mechanics.characters import first_picks, on_offer, unplaced_mark
from rules.mechanics.debrief import advance_cost
from rules.mechanics.numbers import NUMBERS
from rules.mechanics.stamps import character_stamp
from rules.names import name_hash
from rules.state.sheet import Sheet
from rules.traits.in_force import own_mark_of
from rules.traits.index import holder_of


def _suggest_numbers(viewer: Viewer) -> Pairs:
    """Suggest the names of the numbers on a sheet that can be set."""
    own = viewer.voice.own
    return ((number, own(number_name(number))) for number in NUMBERS)


NumberName = Transform[str, Suggested(_suggest_numbers)]


def _suggest_learnable_traits(viewer: Viewer, typed: str) -> Pairs:
    """Suggest traits to learn. Before anything is typed, they are those of the sheet's own agenda and defiances."""
    game, asked = viewer.table.game, viewer.interaction.namespace.kind
    sheet = None if typed else game.sheets.get(viewer.actor.id)
    kinds: tuple[Kind, ...] = ("power", "ability")
    own = (
        (each for kind in kinds for each in on_offer(game.library, sheet, kind, viewer.table.desk.settings))
        if sheet
        else ()
    )
    return search_traits(viewer, typed, [asked] if asked in SHEET_KINDS else SHEET_KINDS, own)


Learnable = Transform[str, Searched(_suggest_learnable_traits, named=True)]


def _suggest_sheet_traits(viewer: Viewer) -> Pairs:
    traits, own = own_traits(viewer.table.game, sheet_meant(viewer)), viewer.voice.own
    return ((trait_key(each.kind, each.name), f"{each.name} · {own(each.kind)}") for each in traits)


def _suggest_what_to_forget(viewer: Viewer) -> Pairs:
    yield from _suggest_sheet_traits(viewer)
    for bond in sheet_meant(viewer).bonds:
        yield (
            trait_key("virtue", bond.virtue),
            f"{bond.virtue} · " + ("the virtue that you chose" if bond.pledged else "the whole bond"),
        )


Forgettable = Transform[str, Suggested(_suggest_what_to_forget, named=True)]
SheetTrait = Transform[str, Suggested(_suggest_sheet_traits, named=True)]


class SheetCommands(FeatureCog, name="Sheets"):
    sheet = command_group("sheet", "Your executioner")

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
    async def forget(self, interaction: Interaction, name: Forgettable, who: Person | None = None) -> None:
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


@draws
def _show_sheet(viewer: Viewer, screen: ShowSheet) -> Card:
    """Draw an executioner's sheet: privately with its controls, or shared with the table."""
    sheet = viewer.sheet(screen.who)
    card = viewer.card("" if screen.share else "s")
    sheet_lines(card, viewer.table.game, sheet)
    card.public = screen.share
    if screen.share:
        return card
    if sheet.life != "alive":
        if sheet.owner == viewer.actor.id:
            card.button("New executioner", CreateForm(), Style.MAIN)
        card.button("Export", ExportSheet(who=screen.who))
        return card
    _waiting_buttons(viewer, card, sheet, screen.who)
    is_waited_on = bool(card.controls)
    card.new_row()
    changes = _changes(viewer, card, sheet, screen.who)
    if viewer.table.game.running and sheet.may_act:
        seen = sheet.stamp
        card.button("+1 stress", Stress(amount=1, who=screen.who, seen=seen))
        if sheet.now.stress:
            card.button("−1 stress", Stress(amount=-1, who=screen.who, seen=seen))
        game = viewer.table.game
        # The other rows: these buttons, any that wait, the changes, and the buttons of a long sheet's pages.
        rows = min(2, ROWS - 1 - is_waited_on - ceil(len(changes) / MOST_OPTIONS) - has_pages(card))
        holder = holder_of(game, sheet)
        use_menu(card, "Use…", game, holder, holder.traits, screen.who, rows * MOST_OPTIONS)
    card.menu("Change…", changes)
    return card


def _waiting_buttons(viewer: Viewer, card: Card, sheet: Sheet, who: int | None) -> None:
    """Add buttons for whatever awaits a sheet's player, such as a choice, XP questions or an advance."""
    whose = character_stamp(sheet)  # a private card keeps its buttons after the choice is over
    if sheet.now.dying:
        dying_buttons(card, sheet.who, whose, final=sheet.now.final_death)
    elif sheet.now.vitriol:
        vitriol_buttons(card, sheet.who, whose)
    elif sheet.overflowing:
        overflow_buttons(card, sheet.who, own_mark_of(viewer.table.game, sheet), whose)
    else:
        if sheet.unfinished and sheet.owner == viewer.actor.id:
            card.button("Fill in my sheet", CreateForm(), Style.MAIN)
        if unplaced_mark(sheet):
            place_mark_menu(card, sheet.who, whose)
        if sheet.now.rest and sheet.now.rest.marked:
            card.button("Spend rest dice…", RestForm(who=who), Style.MAIN)
        if sheet.debriefs:
            card.button("Answer the XP questions", DebriefForm(who=who), Style.MAIN)
        if sheet.xp >= advance_cost(sheet):
            card.button("Advance…", ShowAdvances(who=who), Style.GOOD)


def _changes(viewer: Viewer, card: Card, sheet: Sheet, who: int | None) -> list[Option]:
    """Return the options of a sheet's "Change…" menu."""
    options = []
    if first_picks(sheet) and not sheet.missions:
        options.append(card.option("Pick an agenda, a defiance and powers", ShowFirstPicks(who=who)))
    if sheet.missions and not viewer.table.game.running:
        options.append(card.option("Between hunts", ShowDowntime(who=who), "A new agenda, and more"))
    if sheet.bonds and card.settings.supplements and why_no_pledge(viewer.table.game, sheet) is None:
        options.append(card.option("Bond with a virtue", ShowVirtues(who=who)))
    if viewer.table.game.running:
        options += [
            card.option("Take or heal stress", SheetForm(part="stress", who=who)),
            card.option("Take an injury", Injure(who=who, seen=sheet.stamp)),
            card.option("Draw from kit", SheetForm(part="kit", who=who)),
            *_paying_by_hand(card, sheet, who),
            card.option("Gain a hook", SheetForm(part="hook", who=who)),
            card.option("Gain an affliction", SheetForm(part="affliction", who=who)),
        ]
    options += [
        card.option("Gain or lose strain", SheetForm(part="strain", who=who)),
        card.option("Set a skill or another number", SheetForm(part="number", who=who)),
        card.option("Name, agenda and notes", SheetForm(part="story", who=who)),
        card.option("Defiances, powers, kit and marks", SheetForm(part="powers", who=who)),
        card.option("Write, reword or forget a trait", ShowTraits(who=who)),
        card.option("Gear and its costs", ShowKit(who=who)),
        card.option("Spend XP or scrip", ShowAdvances(who=who)),
        card.option("Earn or pay scrip", SheetForm(part="scrip", who=who)),
        card.option("Show it to the table", ShowSheet(share=True, who=who)),
        card.option("Export as a file", ExportSheet(who=who)),
    ]
    if habit_boxes(viewer.table.game, sheet):
        options.append(
            card.option("Standing conditions", HabitsForm(who=who), "Set one to always, or never ask")
        )
    return options + _hooks_and_afflictions(card, sheet, who)


def _paying_by_hand(card: Card, sheet: Sheet, who: int | None) -> list[Option]:
    """Offer to pay for something that is not on the sheet. A trait in the Use… menu asks how it is paid for."""
    aside, seen = "Not for a power under Use…, which pays for itself", sheet.stamp
    spend = card.option("Mark a burst as spent", Burst(who=who, seen=seen), aside)
    strain = card.option("Gain 1d3 strain for a burst", Burst(payment="strain", who=who, seen=seen), aside)
    return [spend, strain] if sheet.bursts else [strain]


def _hooks_and_afflictions(card: Card, sheet: Sheet, who: int | None) -> list[Option]:
    """Return menu options that slash or clear a sheet's hooks, and clear its afflictions."""
    options, whose = [], character_stamp(sheet)
    seen = sheet.stamp if sheet.now.hooks else None
    for hook in sheet.now.hooks:
        if not hook.due:
            slash = SlashHook(name=name_hash(hook.name), who=who, seen=seen)
            options.append(card.option("Slash {name}", slash, name=hook.name))
        clear = ClearHook(name=name_hash(hook.name), who=who, whose=whose)
        options.append(card.option("Clear {name}", clear, "A hook", name=hook.name))
    for name in sheet.now.afflictions:
        cure = ClearAffliction(name=name_hash(name), who=who, whose=whose)
        options.append(card.option("Clear {name}", cure, "An affliction", name=name))
    return options


@draws
async def _export_sheet(viewer: Viewer, screen: ExportSheet) -> Card:
    """Give an executioner's sheet as a file that can be imported at any table."""
    sheet = viewer.sheet(screen.who)
    card = viewer.card()
    card.line(
        "Here is **{name}**. Edit it in any text editor, and `/sheet import` it anywhere.", name=sheet.name
    )
    sizes = await kept_sizes(viewer, sheet.character.picture_ids())
    text = await asyncio.to_thread(write_sheet, sheet)
    await attach_export(viewer, card, screen, Upload("sheet.toml", text.encode()), sizes)
    return card
