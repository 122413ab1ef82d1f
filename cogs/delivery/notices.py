"""What the table's own channel is told without anyone having asked there."""

import discord

from cogs.cards.card import AMBER, Card
from cogs.controls.buttons import Style
from cogs.delivery.channels import Channels, is_passing
from cogs.delivery.mailbox import KeptCards, Mailbox
from cogs.delivery.record import Record, Unreachable
from cogs.messages.layout import lay_out
from rules.state.table import Table


def has_notices(box: Mailbox, record: Record) -> bool:
    return bool(box.announcements) or any(dm.unreachable != dm.announced for dm in record.dms.values())


async def keep_channel_told(
    cards: KeptCards, channels: Channels, box: Mailbox, record: Record, table: Table
) -> None:
    while box.announcements:
        await _post(channels, box, box.announcements[0])
        del box.announcements[0]
    for admin, dm in list(record.dms.items()):
        unreachable = dm.unreachable
        if unreachable and unreachable != dm.announced:
            await _post(channels, box, _unreachable_card(cards, table, admin, unreachable))
        dm.announced = unreachable


def _unreachable_card(cards: KeptCards, table: Table, admin: int, why: Unreachable) -> Card:
    card = Card(table.desk.settings, AMBER)
    if why == "left" and admin != table.desk.admin:
        template = "A co-Admin, <@{admin}>, seems to have left this server. `/hunt coadmin` can remove them."
        card.line(template, admin=admin)
    elif why == "left":
        card.line(
            "The Admin, <@{admin}>, seems to have left this server. A member with Manage Server can appoint another "
            "with `/hunt admin`.",
            admin=admin,
        )
    else:
        card.line(
            ("<@{admin}>'s" if table.desk.coadmins else "The Admin's")
            + " DMs are closed, or switched off for this server. Nothing is lost: this button opens "
            "the hidden sheet and every prompt, for the Admin alone.",
            admin=admin,
        )
        card.button("Admin", cards.admin_panel, Style.MAIN)
        card.ping(admin)
    return card


async def _post(channels: Channels, box: Mailbox, card: Card) -> None:
    await channels.wait_turn()
    try:
        await channels.post(box.table, lay_out(card, box.table)[0], box.nonce("notice"))
    except discord.HTTPException as error:
        if is_passing(error):
            raise
    box.sent("notice")
