"""A table as a whole: its first moments, carrying it over, exporting it and erasing it."""

import asyncio

from discord import StageChannel, Thread, VoiceChannel

from cogs.cards.card import RED, Card, Upload
from cogs.controls.buttons import Style
from cogs.controls.plan_screens import ShowPlan
from cogs.controls.screens import ChooseCampaign, ConfirmErase, ConfirmForget, ExportTable, Panel, Welcome
from cogs.pages.exports import attach_export, kept_sizes
from cogs.pages.library import offer_libraries
from cogs.pages.registry import Viewer, draws
from cogs.text.voice import count
from rules.files.table_file import write_table
from rules.procedures.erasure import EraseTable, ForgetMe
from rules.procedures.transfer import MoveHere
from rules.refusal import Refusal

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


@draws
async def _welcome(viewer: Viewer, screen: Welcome) -> Card:
    card = viewer.secret_card()
    card.head("You are the Admin")
    card.line("The hidden sheet goes to your DMs, if they are open. The board's **Admin** button has it too.")
    card.line(
        "Players press **Join**. Then press **Begin the hunt**, and use `/tension` as each scene passes."
    )
    channel = viewer.interaction.channel
    unneeded = ["send_messages" if isinstance(channel, Thread) else "send_messages_in_threads"]
    if isinstance(channel, VoiceChannel | StageChannel):
        unneeded += ["pin_messages", "read_message_history"]
        card.line("⚠️ A voice channel's chat has no pins. `/hunt board` brings the board back down.")
    for permission, (name, loss) in _WITHOUT.items():
        if permission not in unneeded and not getattr(viewer.interaction.app_permissions, permission):
            card.line(f"⚠️ The bot lacks **{name}** here, so {loss}.")
    card.button("Admin panel", Panel(), Style.MAIN)
    card.button("Hidden sheet", ShowPlan())
    game = viewer.table.game
    if not (game.past or any(game.library.traits())):
        await offer_libraries(viewer, card)
    if not (game.sheets or game.past) and await _offer_campaigns(viewer, card):
        card.gap()
        card.line(
            "**Is this the same campaign?** Carry it over, with its sheets, settings, safety list and past hunts."
        )
    return card


@draws
async def _choose_campaign(viewer: Viewer, screen: ChooseCampaign) -> Card:
    card = viewer.secret_card()
    if not await _offer_campaigns(viewer, card):
        raise Refusal(
            "You run no other table in this server. Use `/table move` in the channel that a campaign moves to."
        )
    card.line("Which campaign moves here? Its old channel is left empty. For one not shown, use `channel`.")
    return card


async def _offer_campaigns(viewer: Viewer, card: Card) -> bool:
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
    log = await viewer.engine.store.entries(viewer.table.id)
    data, left_out = await asyncio.to_thread(write_table, viewer.table, log)
    card = viewer.secret_card()
    card.line(
        "Here is the whole table, secrets and all. `/table import` reads it in any channel, on any host."
    )
    if left_out:
        card.line(
            "⚠️ Its oldest {entries} did not fit. `/hunt recap` saves past hunts as text.",
            entries=count(left_out, "log entry", "log entries"),
        )
    sizes = await kept_sizes(viewer, await asyncio.to_thread(viewer.table.shelf.picture_ids))
    await attach_export(viewer, card, screen, Upload("table.json", data), sizes)
    return card


@draws
def _confirm_erase(viewer: Viewer, screen: ConfirmErase) -> Card:
    erase = EraseTable(seen=viewer.table.moment)
    erase.authorize(viewer.table, viewer.actor)
    card = viewer.card()
    card.colour = RED
    card.head("Erase this table?")
    card.line(
        "This deletes every hunt and the log of <#{table}>. **It cannot be undone.**", table=viewer.table.id
    )
    card.line("Executioners are their players' own: they are put away, and `/hunt join` seats them anywhere.")
    card.hint("`/table export` saves a copy first.")
    card.button("Erase it for good", erase, Style.DANGER)
    return card


@draws
def _confirm_forget(viewer: Viewer, screen: ConfirmForget) -> Card:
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
