"""Takes each part of an answer to Discord: as the reply where it can be, and else as a message of its own."""

import logging
from contextlib import suppress

import discord
from msgspec.structs import replace

from cogs.answers.composing import DirectMessage, Outgoing
from cogs.answers.exchange import Exchange
from cogs.cards import AMBER, Card
from cogs.controls.buttons import Style
from cogs.controls.ids import SHOW, prefix
from cogs.delivery.channels import Sent
from cogs.delivery.posted import Rewrite, note_rewrite
from cogs.messages.api import FAILURES, describe
from cogs.messages.layout import ROW_BUTTONS, ROWS
from cogs.messages.message import Message, MessageButton
from cogs.text.voice import Markup

log = logging.getLogger(__name__)


async def send(exchange: Exchange, outgoing: Outgoing) -> bool:
    """Send every part of a composed answer, and return whether its private part got through."""
    reply, unposted, seen = exchange.reply, outgoing.public, True
    if outgoing.form:
        await reply.form(outgoing.form)
    elif outgoing.rewrite and await _rewrite(exchange, outgoing.rewrite):
        unposted = []
    elif unposted and _may_be_the_reply(exchange, outgoing):
        unposted = await reply.public(unposted, in_place=outgoing.public_in_place)
    channel, deferred = exchange.channel_for(outgoing.table), reply.is_owed and not reply.is_first
    if deferred:  # Discord has had its answer, so the table need not wait for the private part
        unposted = await _post(exchange, channel, unposted)
    undelivered = [direct for direct in outgoing.direct_messages if not await _deliver(exchange, direct)]
    if private := outgoing.private + _not_delivered(exchange, outgoing, undelivered):
        seen = await reply.private(private, in_place=outgoing.private_in_place)
    if not deferred:
        unposted = await _post(exchange, channel, unposted)
    if unposted:
        await reply.private(await _find_another_way(exchange, outgoing, unposted))
    elif reply.is_owed:  # only now is it true that the result is posted
        seen = await reply.private(_done(exchange, outgoing), in_place=outgoing.private_in_place)
    if (source := reply.interaction.message) and (rows := reply.menu_to_clear()):
        with suppress(*FAILURES):  # picking another item clears it too
            await exchange.delivery.channels.set_controls(source.channel.id, source.id, rows)
        exchange.delivery.note_controls(outgoing.table.id, source.id, rows)
    return seen


async def _rewrite(exchange: Exchange, rewrite: Rewrite) -> bool:
    """Update an earlier card: as the reply if it was the one clicked, and else by an edit. False if that failed."""
    reply, source = exchange.reply, exchange.reply.interaction.message
    clicked = source is not None and source.id == rewrite.id
    sent = clicked and reply.is_first and await reply.update(rewrite.message)
    if not sent:
        try:
            await exchange.delivery.channels.rewrite(rewrite.card.channel, rewrite.id, rewrite.message)
            sent = True
        except FAILURES as failure:
            log.info("Channel %d: a card could not be updated (%s).", rewrite.card.channel, describe(failure))
    if sent:
        channel = exchange.delivery.channels.client.get_partial_messageable(
            rewrite.card.channel, guild_id=exchange.request.place.guild
        )
        exchange.updated = f"{channel.jump_url}/{rewrite.id}"
        if clicked:
            reply.menu_is_cleared()
    note_rewrite(rewrite, sent=sent)
    return sent


def _may_be_the_reply(exchange: Exchange, outgoing: Outgoing) -> bool:
    """Whether the public part can be the interaction's own reply.

    A new reply shows who caused it, and an edit does not.
    """
    reply = exchange.reply
    if not reply.is_first or reply.from_private_card:
        return False
    return outgoing.public_in_place or (not outgoing.secret and exchange.is_at(outgoing.table))


async def _post(
    exchange: Exchange, channel: int, messages: list[Message], attempt: str = ""
) -> list[Message]:
    """Post messages as the bot's own, which show neither the caller nor their options. Return those that failed."""
    for number, message in enumerate(messages):
        try:
            exchange.reply.posted += await exchange.delivery.channels.post(
                channel, message, f"{exchange.request.id:x}-{attempt}{number}"
            )
        except FAILURES as failure:
            log.warning("Channel %d: a result could not be posted (%s).", channel, describe(failure))
            return messages[number:]
    return []


async def _deliver(exchange: Exchange, direct: DirectMessage) -> bool:
    """Send messages to one person by DM, and return whether they all got through."""
    try:
        dm = await exchange.delivery.channels.open_dm(direct.to)
        for number, message in enumerate(direct.messages):
            sent = await exchange.delivery.channels.send(
                dm, message, f"{exchange.request.id:x}-l{dm % 0xFFF:x}{number}"
            )
            exchange.reply.posted.append(Sent(dm, sent, message.rows))
    except FAILURES:
        return False
    return True


def _not_delivered(
    exchange: Exchange, outgoing: Outgoing, direct_messages: list[DirectMessage]
) -> list[Message]:
    """Return a warning that names each person whom a DM did not reach, and the command that they can use."""
    if not direct_messages:
        return []
    card = Card(outgoing.table.desk.settings, AMBER)
    for direct in direct_messages:
        template = (
            f"⚠️ No DM reached <@{{to}}>, who may have them closed. Tell them to use `{direct.otherwise}`."
        )
        card.line(template, to=direct.to)
    return exchange.lay_out(card, outgoing.table)


def _done(exchange: Exchange, outgoing: Outgoing) -> list[Message]:
    """Return the "Done" receipt, which says where the result was posted or which card was updated."""
    table = outgoing.table
    card = outgoing.receipt or Card(table.desk.settings)
    where = "the channel" if exchange.is_at(table) else f"<#{table.id}>"
    if exchange.updated:
        card.line("✅ Done. [The card]({link}) is updated.", link=Markup(exchange.updated))
    else:
        card.line("✅ Done. It is posted in {where}." if outgoing.public else "✅ Done.", where=Markup(where))
    return exchange.lay_out(card, table)


async def _find_another_way(exchange: Exchange, outgoing: Outgoing, unposted: list[Message]) -> list[Message]:
    """Deal with a result that the bot may not post, and return what to tell the caller.

    An urgent one is posted nearby. Any other comes back with a button that shows it, since replies work even where
    the bot may not post.
    """
    table, channel = outgoing.table, exchange.reply.interaction.channel
    card = Card(table.desk.settings, AMBER)
    reached = await _post_nearby(exchange, outgoing, unposted) if outgoing.urgent else []
    if reached:
        card.line(
            "The bot cannot post here, so it went to {places}, without your name.",
            places=Markup(" and ".join(reached)),
        )
    if isinstance(channel, discord.Thread) and channel.is_private():
        card.line("To let the bot post in this private thread, mention it in a message here.")
    offers = [] if reached else [_offer_to_show(message, table.id) for message in unposted]
    return offers + (exchange.lay_out(card, table) if card.lines else [])


async def _post_nearby(exchange: Exchange, outgoing: Outgoing, messages: list[Message]) -> list[str]:
    """Post messages in a thread's parent channel and in each Admin's DM. Return the places that they reached."""
    shut, parent = exchange.channel_for(outgoing.table), exchange.origin.parent
    messages = [replace(messages[0], content=f"In <#{shut}>:\n{messages[0].content}"), *messages[1:]]
    reached = []
    if parent and shut == exchange.origin.channel and not await _post(exchange, parent, messages, "p"):
        reached.append(f"<#{parent}>")
    for number, admin in enumerate(outgoing.table.desk.admins):
        with suppress(*FAILURES):
            if not await _post(
                exchange, await exchange.delivery.channels.open_dm(admin), messages, f"d{number}"
            ):
                reached.append("the Admin's DMs")
    return list(dict.fromkeys(reached))


def _offer_to_show(message: Message, table: int) -> Message:
    """Add to a message a button that repeats it in public.

    Its pictures are plain attachments, since only those can be fetched again from a clicked message.
    """
    message = replace(message, pings=[], embeds_pictures=False)
    label = "The bot cannot post here: show this as from me"
    button = MessageButton(prefix(table, "") + SHOW, label, Style.MAIN)
    rows = [*message.rows, [button]]
    for row in rows[:ROWS] if len(rows) > ROWS else ():
        if isinstance(row, list) and len(row) < ROW_BUTTONS:
            row.append(button)
            return message
    return replace(message, rows=rows[-ROWS:])
