"""Each Admin's DM, with the hidden sheet and the prompts, and the channel's notice when an Admin cannot be reached."""

from functools import partial
from zlib import crc32

import discord

from cogs.cards import AMBER, Card, private_card
from cogs.controls.buttons import Button, Menu, Style
from cogs.delivery import posted
from cogs.delivery.channels import Channels, MessagePart, Sent, is_passing
from cogs.delivery.record import AdminDm, Prompt, Record, Trouble, Unreachable
from cogs.delivery.state import DeliveryState, KeptCards, digests, unchanged_parts
from cogs.messages.layout import lay_out, turn_to_page
from cogs.messages.message import Message
from rules.intents import still_live
from rules.state.base import encode, fingerprint
from rules.state.table import Table
from rules.views import without_public_slashes

MOST_SENT_APART = 3  # prompts that wait together. One with a DM of its own can say that it was undone

_TROUBLES: dict[Trouble, str] = {
    "pin": "The board could not be pinned. That takes **Pin Messages**, **Read Message History** and room "
    "among the channel's pins. A voice channel's chat has no pins.",
    "attach": "The board has no picture, since the bot lacks **Attach Files**.",
    "embed": "The board is plain text, since the bot lacks **Embed Links**.",
    "post": "The bot cannot post in the channel, so the board is not kept there. It needs **View Channel** and "
    "**Send Messages**, and a thread must not be locked.",
    "left_up": "The bot could not take down what you undid, so the players can still read it. Delete that "
    "message yourself.",
}


def news_card(table: Table, prompts: list[Prompt], troubles: list[Trouble]) -> Card:
    """Return the card that gives an Admin their waiting prompts, and any trouble with the bot's permissions."""
    card = private_card([event for prompt in prompts for event in prompt.read()], table.desk.settings)
    card.controls = [control for control in card.controls if _still_wanted(control, table)]
    for trouble in dict.fromkeys(troubles):
        card.line(f"⚠️ {_TROUBLES[trouble]}")
    if set(troubles) - {"left_up"}:
        card.hint("Play goes on. Once it is mended, `/hunt board` posts a fresh board.")
    return card


def _still_wanted(control: Button | Menu | None, table: Table) -> bool:
    """Whether a button, or any option of a menu, can still be used."""
    choices = control.options if isinstance(control, Menu) else [control]
    return any(choice is None or still_live(choice.intent, table) for choice in choices)


async def follow_admins(channels: Channels, state: DeliveryState, record: Record, table: Table) -> None:
    """Bring the record's Admins into line with the table's.

    A former Admin's hidden sheet and buttons are taken back, and a new one hears of the troubles again.
    """
    admins = table.desk.admins
    for former in record.dms.keys() - admins:
        await take_sheet_back(channels, state, record, former)
        posted.withdraw_prompts(record, record.dms.pop(former).channel)
    for admin in admins:
        if admin not in record.dms:
            record.dms[admin], record.noticed = AdminDm(), record.untold[:]


async def take_sheet_back(channels: Channels, state: DeliveryState, record: Record, admin: int) -> None:
    """Delete the hidden sheet from an Admin's DM."""
    dm = record.dms[admin]
    await channels.delete(dm.channel, dm.sheet)
    state.forget(dm.sheet)
    state.nonces.pop(f"sheet {admin}", None)
    dm.sheet = None


def has_news(channels: Channels, state: DeliveryState, record: Record, table: Table) -> bool:
    """Whether any Admin's DM may be out of date, which after most actions none is."""
    if state.prompted or record.prompts or record.untold:
        return True
    source = _sheet_source(channels, table)
    return any(dm.unreachable or state.known(dm.sheet).get("source") != source for dm in record.dms.values())


def _sheet_source(channels: Channels, table: Table) -> int:
    """Return a hash of all that the hidden sheet in a DM is drawn from."""
    hunt = table.game.running
    return fingerprint(table.documents, hunt and without_public_slashes(hunt), _server_name(channels, table))


def _server_name(channels: Channels, table: Table) -> str:
    server = channels.client.get_guild(table.guild or 0)
    return server.name if server else ""


async def keep_admins_told(
    cards: KeptCards, channels: Channels, state: DeliveryState, record: Record, table: Table
) -> None:
    """Update each Admin's DM with the hidden sheet and their new prompts.

    An Admin who could not be reached is tried again only when there is something new to say.
    """
    prompted, acted, troubles = state.prompted, state.acted, record.untold[:]
    state.prompted, state.acted = False, set()
    owed = {admin: record.prompts_for(admin) for admin in record.dms}  # later ones are newer than `table`
    try:
        for admin, dm in list(record.dms.items()):
            if prompted or not dm.unreachable or (dm.unreachable == "left" and admin in acted):
                update = _AdminUpdate(cards, channels, state, record, table, admin, in_server=admin in acted)
                await update.deliver(owed[admin], troubles)
            if dm.unreachable == "left":
                await take_sheet_back(channels, state, record, admin)
    except BaseException:
        state.prompted |= prompted
        raise


class _HasLeft(Exception):
    pass


class _AdminUpdate:
    """One update of one Admin's DM: the hidden sheet, and then any news."""

    def __init__(
        self,
        cards: KeptCards,
        channels: Channels,
        state: DeliveryState,
        record: Record,
        table: Table,
        admin: int,
        *,
        in_server: bool,
    ) -> None:
        self._channels, self._state_of, self._record, self._table = channels, state, record, table
        self._admin, self._dm, self._in_server = admin, record.dms[admin], in_server
        self._hidden_sheet = cards.hidden_sheet

    async def deliver(self, prompts: list[Prompt], troubles: list[Trouble]) -> None:
        """Bring one Admin's DMs up to date: the hidden sheet, then any news.

        Record it if they cannot be reached.
        """
        dm = self._dm
        try:
            await self._keep_sheet()
            while 1 < len(prompts) <= MOST_SENT_APART:
                await self._send_news(prompts[:1], [])
                prompts = prompts[1:]
            if prompts or troubles:
                await self._send_news(prompts, troubles)
        except _HasLeft:
            dm.unreachable = "left"
        except discord.HTTPException as error:
            if is_passing(error):
                raise
            dm.unreachable = "closed"  # error 50278 too: they are in the server, so its DMs are switched off
        else:
            dm.unreachable = None

    async def _keep_sheet(self) -> None:
        """Send or edit the hidden sheet in the Admin's DMs, if what it shows has changed."""
        state, dm, settings = self._state_of, self._dm, self._table.desk.settings
        running = self._table.game.running
        if running is None and dm.sheet is None:
            return
        known, source = state.known(dm.sheet), _sheet_source(self._channels, self._table)
        if known.get("source") == source:
            return
        if running:
            card = self._hidden_sheet(settings, without_public_slashes(running))
        else:
            card = Card(settings, AMBER)
            card.line("No hunt is running there now. `/hunt recap` has the secrets of past ones.")
        self._addressed(card)
        message = lay_out(turn_to_page(card, card.page_of) if card.page_of else card, self._table.id)[0]
        shows = digests(message, source, message.thumbnail)
        keep = unchanged_parts(known, shows)
        if dm.sheet and (
            known.get("text") == shows["text"] or await self._edit_sheet(dm.sheet, message, keep)
        ):
            state.shows[dm.sheet] = shows
        else:
            send = partial(self._channels.send, await self._open(), message)
            dm.sheet = await state.send_anew(f"sheet {self._admin}", send, shows)

    async def _edit_sheet(self, sheet: int, message: Message, keep: list[MessagePart]) -> bool:
        """Edit the hidden sheet's DM, and return whether that worked."""
        self._state_of.forget(sheet)
        return await self._channels.edit(await self._open(), sheet, message, keep=keep)

    async def _send_news(self, prompts: list[Prompt], troubles: list[Trouble]) -> None:
        """DM the Admin their waiting prompts and warnings, and remember the messages, which may have to change."""
        table, record, purpose = self._table, self._record, f"news {self._admin}"
        request = prompts[0].request if len(prompts) == 1 else 0
        card = self._addressed(news_card(table, prompts, troubles))
        if troubles or not all(prompt.seen for prompt in prompts):
            card.needed = [self._admin]
        messages, pages = lay_out(card, table.id), []
        for message in messages:
            # Discord drops a message whose nonce it knows, and the news may have grown since the last attempt.
            nonce = f"{self._state_of.nonce(purpose)}{crc32(encode(message)):x}"
            channel = await self._open()
            sent = Sent(channel, await self._channels.send(channel, message, nonce), message.rows)
            posted.remember(record, sent, request, table.step)
            posted.remember_result(record, sent, card, table.id, whole=len(messages) == 1)
            pages.append(sent)
        posted.remember_pages(record, pages, card, table.id)
        self._state_of.sent(purpose)
        record.hand_over(prompts, self._admin)
        record.told(troubles)

    async def _open(self) -> int:
        """Return the id of the Admin's DM channel, after checking that they are still in the server.

        Discord would let the bot write to someone who has been removed.
        """
        channels, dm = self._channels, self._dm
        if not self._in_server:
            await channels.wait_turn()
            if not await channels.is_member(self._table.guild, self._admin):
                raise _HasLeft
            self._in_server = True
        if not dm.channel:
            await channels.wait_turn()
            dm.channel = await channels.open_dm(self._admin)
        await channels.wait_turn()
        return dm.channel

    def _addressed(self, card: Card) -> Card:
        """Head a card with its server and channel, since an Admin may run several tables."""
        server = _server_name(self._channels, self._table)
        line = card.voice.say(
            "{server} · " * bool(server) + "<#{table}>", server=server, table=self._table.id
        )
        card.lines.insert(0, line)
        return card


def has_notices(state: DeliveryState, record: Record) -> bool:
    """Whether the table's channel has yet to be told of something that nobody asked for there."""
    return bool(state.announcements) or any(dm.unreachable != dm.announced for dm in record.dms.values())


async def keep_channel_told(
    cards: KeptCards, channels: Channels, state: DeliveryState, record: Record, table: Table
) -> None:
    """Post the channel's waiting announcements, and say so if an Admin cannot be reached."""
    while state.announcements:
        await _post(channels, state, state.announcements[0])
        del state.announcements[0]
    for admin, dm in list(record.dms.items()):
        unreachable = dm.unreachable
        if unreachable and unreachable != dm.announced:
            await _post(channels, state, _unreachable_card(cards, table, admin, unreachable))
        dm.announced = unreachable


def _unreachable_card(cards: KeptCards, table: Table, admin: int, why: Unreachable) -> Card:
    """Draw the channel's notice that an Admin's DMs are closed, or that they have left the server."""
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


async def _post(channels: Channels, state: DeliveryState, card: Card) -> None:
    """Post a notice in the table's channel. If Discord refuses it for good, it is dropped."""
    await channels.wait_turn()
    try:
        await channels.post(state.table, lay_out(card, state.table)[0], state.nonce("notice"))
    except discord.HTTPException as error:
        if is_passing(error):
            raise
    state.sent("notice")
