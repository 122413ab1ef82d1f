"""`/table` and `/forget-me`: a table's settings, and the screens that move, export and erase its campaign."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Literal

import discord
from discord import StageChannel, Thread, VoiceChannel, app_commands

from cogs.answers.exchange import Exchange
from cogs.answers.responder import Responder
from cogs.cards import RED, Card, Upload, tells
from cogs.commands import Channel, FeatureCog, command_group
from cogs.controls.buttons import AdminScreen, Screen, Style
from cogs.features.common.files import attach_export, kept_sizes, read_table_upload
from cogs.features.common.screens import ExportTable, Panel, ShowPlan
from cogs.features.library import offer_libraries
from cogs.features.prep.gaps import show_gaps
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import count
from rules.documents.preferences import Pace, Vocabulary
from rules.events.tables import (
    AdminChanged,
    CharacterErased,
    CoadminChanged,
    FellBack,
    Forgotten,
    SettingChanged,
    TableArrived,
    TableErased,
)
from rules.features.tables.erasing import EraseTable, ForgetMe
from rules.features.tables.moving import MoveHere
from rules.features.tables.settings import ChangeSettings
from rules.files.table_file import without_excess_hunts, write_table
from rules.refusal import Refusal

# For each setting, what each of its values means.
SETTINGS: dict[str, dict[object, str]] = {
    "vocabulary": {"handbook": "The handbook's words", "book": "The book's words"},
    "execution_base": {base: f"An execution tag is {base} + CAT + pressure" for base in (8, 7, 6)},
    "tension_fills": {
        "third": "Tension fills on its third slash",
        "fourth": "Tension fills on the slash after the third",
    },
    "out_of_control": {
        "past_six": "Out of control on a rise past pressure 6",
        "at_six": "Out of control on reaching pressure 6",
    },
    "overflow": {"at_cap": "Strain overflows at its cap", "over_cap": "Strain overflows only above its cap"},
    "pace": {"live": "Live play: nobody is pinged", "post": "Play by post: whoever must act is pinged"},
    "plain": {False: "Pictures and emoji are on", True: "Plain text: no embeds, pictures or emoji"},
    "supplements": {True: "The supplements are offered", False: "Only the core book is offered"},
}

MOST_CAMPAIGNS_OFFERED = 5
_WITHOUT = {
    "view_channel": ("View Channel", "there is no board, and the briefing cannot be posted"),
    "send_messages": (
        "Send Messages",
        "there is no board, and results of private commands need a click to be shown",
    ),
    "send_messages_in_threads": (
        "Send Messages in Threads",
        "there is no board, and results of private commands need a click to be shown",
    ),
    "embed_links": ("Embed Links", "the board is plain text"),
    "attach_files": ("Attach Files", "the board has no picture"),
    "pin_messages": ("Pin Messages", "the board is not pinned"),
    "read_message_history": ("Read Message History", "the board may not be pinned"),
}


class TableCommands(FeatureCog, name="The table"):
    table = command_group("table", "This channel's campaign")

    def __init__(self, responder: Responder) -> None:
        super().__init__(responder)
        responder.wrappers[EraseTable] = _erasing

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
        supplements: bool | None = None,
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
            supplements: Offer what Games for Freaks adds. What a sheet holds works either way
        """
        change = ChangeSettings(
            vocabulary=vocabulary,
            execution_base=execution_base,
            tension_fills=tension_fills,
            out_of_control=out_of_control,
            overflow=overflow,
            pace=pace,
            plain=plain,
            supplements=supplements,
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
    await exchange.delivery.recall(table.id)
    yield


class ShowSettings(Screen):
    stays_private = True


@draws
def _show_settings(viewer: Viewer, screen: ShowSettings) -> Card:
    """List the table's settings, with a menu to change them."""
    card = viewer.card("t")
    card.head("This table's settings")
    options = []
    for setting, value in viewer.table.desk.settings:
        card.line(f"{SETTINGS[setting][value]} (`{setting}:{str(value).lower()}`)")
        for other, meaning in SETTINGS[setting].items():
            if other != value:
                change = ChangeSettings()
                setattr(change, setting, other)
                options.append(card.option(meaning, change))
    if viewer.table.desk.may_host(viewer.actor.id):
        card.menu("Change to…", options)
    return card


class Welcome(AdminScreen):
    pass


@draws
async def _welcome(viewer: Viewer, screen: Welcome) -> Card:
    """Draw the private card that tells a new Admin how to begin, and offers to carry a campaign over."""
    card = viewer.secret_card("w")
    card.head("You are the Admin")
    card.line("The hidden sheet goes to your DMs, if they are open. The board's **Admin** button has it too.")
    card.line(
        "Players press **Join**. Then press **Begin the hunt**, and use `/tension` as each scene passes."
    )
    card.line("The menus on the pinned board have the rest.")
    channel = viewer.interaction.channel
    unneeded = ["send_messages" if isinstance(channel, Thread) else "send_messages_in_threads"]
    if isinstance(channel, VoiceChannel | StageChannel):
        unneeded += ["pin_messages", "read_message_history"]
        card.line("⚠️ A voice channel's chat has no pins. **Bring the board down** is in its menu.")
    for permission, (name, loss) in _WITHOUT.items():
        if permission not in unneeded and not getattr(viewer.interaction.app_permissions, permission):
            card.line(f"⚠️ The bot lacks **{name}** here, so {loss}.")
    if hunt := viewer.table.game.running:
        show_gaps(card, hunt.plan, None, hunt)
    card.button("Admin panel", Panel(), Style.MAIN)
    card.button("Hidden sheet", ShowPlan())
    game = viewer.table.game
    if not game.past and card.settings.vocabulary != "book":
        card.button(
            "Use the book's words: Sin, exorcist, talisman", ChangeSettings(vocabulary="book"), Style.GOOD
        )
    if not (game.past or any(game.library.traits())):
        await offer_libraries(viewer, card)
    if not (game.sheets or game.past) and await _offer_campaigns(viewer, card):
        card.gap()
        card.line(
            "**Is this the same campaign?** Carry it over, with its sheets, settings, safety list and past hunts."
        )
    return card


class ChooseCampaign(Screen):
    role = "host"
    own_table = True


@draws
async def _choose_campaign(viewer: Viewer, screen: ChooseCampaign) -> Card:
    """Ask an Admin which of their other tables should move to this channel."""
    card = viewer.secret_card()
    if not await _offer_campaigns(viewer, card):
        raise Refusal(
            "You run no other table in this server. Use `/table move` in the channel that a campaign moves to."
        )
    card.line("Which campaign moves here? Its old channel is left empty. For one not shown, use `channel`.")
    return card


async def _offer_campaigns(viewer: Viewer, card: Card) -> bool:
    """Add buttons that move the Admin's other tables here, and return whether there were any."""
    offered = 0
    card.new_row()
    table = viewer.table
    for other in await viewer.engine.tables_run_by(viewer.actor.id, table.guild, besides=table.id):
        if viewer.actor.id == other.desk.admin:
            name = getattr(viewer.interaction.client.get_channel(other.id), "name", None)
            label = "Carry over from #{name}" if name else "Carry over {name}'s table"
            first = next((sheet.name for sheet in other.game.sheets.values()), viewer.actor.name)
            card.button(label, MoveHere(source=other.id), Style.GOOD, name=name or first)
            offered += 1
        if offered == MOST_CAMPAIGNS_OFFERED:
            break
    return offered > 0


@draws
async def _export_table(viewer: Viewer, screen: ExportTable) -> Card:
    """Give the Admin the whole table, with its log, as a file."""
    log = await viewer.engine.store.entries(viewer.table.id)
    table, hunts = await asyncio.to_thread(without_excess_hunts, viewer.table)
    data, left_out = await asyncio.to_thread(write_table, table, log)
    card = viewer.secret_card()
    card.line(
        "Here is the whole table, secrets and all. `/table import` reads it in any channel, on any host."
    )
    if hunts:
        card.line(
            "⚠️ These hunts did not fit: {hunts}. Save each with `/hunt export`, for `/hunt load`.",
            hunts=hunts,
        )
    if left_out:
        card.line(
            "⚠️ Its oldest {entries} did not fit. `/hunt recap` saves past hunts as text.",
            entries=count(left_out, "log entry", "log entries"),
        )
    sizes = await kept_sizes(viewer, await asyncio.to_thread(table.documents.picture_ids))
    await attach_export(viewer, card, screen, Upload("table.json", data), sizes)
    return card


class ConfirmErase(Screen):
    pass


@draws
def _confirm_erase(viewer: Viewer, screen: ConfirmErase) -> Card:
    """Ask for confirmation before the whole table is erased."""
    erase = EraseTable(seen=viewer.table.revision)
    erase.authorize(viewer.table, viewer.actor)
    card = viewer.card()
    card.colour = RED
    card.head("Erase this table?")
    card.line(
        "This deletes every hunt and the log of <#{table}>. **It cannot be undone.**", table=viewer.table.id
    )
    card.line("Executioners are their players' own: they are put away, and **Join** seats them anywhere.")
    card.button("Erase it for good", erase, Style.DANGER)
    if viewer.by_admin:
        card.button("Save a copy first", ExportTable())
    return card


class ConfirmForget(Screen):
    pass


@draws
def _confirm_forget(viewer: Viewer, screen: ConfirmForget) -> Card:
    """Ask for confirmation before everything stored about this user is erased."""
    card = viewer.card()
    card.colour = RED
    card.head("Forget you?")
    card.line(
        "In every server, this deletes your executioners, and what the logs say of you. **It cannot be undone.**"
    )
    card.line(
        "Where you are the only Admin, your hunts and that table's log go too. The players keep their sheets."
    )
    card.hint("`/sheet export` and `/table export` save copies first.")
    card.button("Forget me for good", ForgetMe(), Style.DANGER)
    return card


@tells
def _admin_changed(card: Card, event: AdminChanged) -> None:
    how = "<@{admin}> has taken over as" if event.by == event.admin else "<@{by}> has made <@{admin}>"
    card.line(f"{how} the Admin of this table.", by=event.by, admin=event.admin)
    card.ping(event.admin)


@tells
def _coadmin_changed(card: Card, event: CoadminChanged) -> None:
    if event.removed:
        card.line("<@{user}> is no longer a co-Admin of this table.", user=event.user)
        return
    template = "<@{by}> has made <@{user}> a co-Admin, who sees this table's secrets and can run it."
    card.line(template, by=event.by, user=event.user)
    card.button("Admin panel", Panel(), Style.MAIN)
    card.ping(event.user)


@tells
def _setting_changed(card: Card, event: SettingChanged) -> None:
    meanings = {str(value): meaning for value, meaning in SETTINGS[event.setting].items()}
    card.line(f"⚙️ **{meanings[event.after]}**\nBefore: {meanings[event.before]}")


@tells
def _fell_back(card: Card, event: FellBack) -> None:
    """Warn that the table's stored state was damaged, and has gone back to when it was last whole."""
    card.line(
        "⚠️ Part of this table's record was damaged on the host's disk, so it has gone back to where it was last "
        "whole. Check the board and your sheets."
    )


@tells
def _table_arrived(card: Card, event: TableArrived) -> None:
    """Announce that a campaign has been moved or imported into this channel."""
    card.head("The campaign carries on here")
    origin = "<#{source}>" if event.source else "a file"
    template = f"It has come from {origin}, with {{sheets}}, its settings, safety list and past hunts."
    card.line(template, source=event.source, sheets=count(event.sheets, "sheet"))


@tells
def _table_erased(card: Card, event: TableErased) -> None:
    card.head("This table is erased")
    card.line("Its hunts, log and undo history are gone for good. The players keep their executioners.")


@tells
def _character_erased(card: Card, event: CharacterErased) -> None:
    card.line("**{name}** is erased, which makes room for another executioner.", name=event.name)


@tells
def _forgotten(card: Card, event: Forgotten) -> None:
    """Confirm that everything stored about a user is erased."""
    card.head("You are forgotten")
    card.line(
        "All that the bot held of you is erased, at {tables}.", tables=count(len(event.tables), "table")
    )
    card.hint("Messages in Discord's channels are Discord's to keep, and a moderator can delete them.")
