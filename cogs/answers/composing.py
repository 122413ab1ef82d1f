"""Decides what the table sees of a result, and what the caller or one player alone does. It sends nothing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import discord
from msgspec import Struct

from cogs.answers.exchange import Exchange
from cogs.cards import RED, Card, private_card, public_card, show_handout, show_pause
from cogs.controls.buttons import Screen, Style
from cogs.controls.forms import ModalForm
from cogs.controls.ids import changed_answers, fits_in_id, inputs, read_address, screen_behind
from cogs.delivery.posted import Rewrite
from cogs.messages.drafts import give_back, has_draft, keep_draft, kept_answer, read_draft
from cogs.messages.layout import lay_out
from cogs.messages.message import Message
from cogs.messages.objects import fields_of, modal
from cogs.screens import draw
from rules.engine import Outcome
from rules.events.base import Event, Rewound
from rules.events.log import reveals_anything
from rules.events.prep import HandoutGiven
from rules.intents import Intent
from rules.refusal import NameUnknown, Refusal, Stale
from rules.state.table import Table
from rules.store import StoreFailed


class DirectMessage(NamedTuple):
    """What an action sends to one player alone, such as a handout."""

    to: int
    messages: list[Message]
    otherwise: str  # the command by which they get it, if their DMs are closed


class Outgoing(Struct, kw_only=True):
    """Everything that answers one interaction, sorted by who may see it and ready to send."""

    table: Table
    form: discord.ui.Modal | None = None
    public: list[Message] = []
    card: Card | None = None  # that an action's public part was laid out from
    rewrite: Rewrite | None = None  # an earlier card that tells the same, so that `public` is only a fallback
    private: list[Message] = []
    direct_messages: list[DirectMessage] = []
    secret: bool = False  # the public part must show neither the caller nor their options
    urgent: bool = False  # the public part has to arrive somewhere, even if its channel is shut
    public_in_place: bool = False  # of the card that was clicked
    private_in_place: bool = False
    receipt: Card | None = None  # gets "Done", if the caller would otherwise have no reply


async def for_outcome(exchange: Exchange, intent: Intent, outcome: Outcome) -> Outgoing:
    """Compose the answer to an action: the table's card, the caller's private one, and any DMs."""
    table, actor, reply = outcome.table, exchange.request.actor.id, exchange.reply
    outgoing = Outgoing(
        table=table, secret=intent.secret or outcome.discreet, private_in_place=reply.from_private_card
    )
    if outcome.public:
        card = outgoing.card = public_card(outcome.public, table.desk.settings)
        if intent.players_choice and actor in table.desk.admins:
            _name_the_stand_in(card, table, actor, getattr(intent, "who", None))
        if card.needed or card.interrupts:
            _choose_pings(card, table, actor)
        outgoing.public, outgoing.urgent = exchange.lay_out(card, table), card.interrupts
        outgoing.public_in_place = card.replaces_source and reply.from_public_card
        if card.continues and outcome.changed and not reveals_anything(outcome.public):
            here = exchange.origin.channel if exchange.is_at(table) else None
            outgoing.rewrite = await exchange.delivery.write_into(card, exchange.request.id, table, here)
    events = outcome.receipts
    if events:
        outgoing.direct_messages = list(direct_messages_in(events, table))
    if outcome.prompts and actor in table.desk.admins:
        events = [*events, *outcome.prompts]
    screens = exchange.navigation.sequel(intent, outcome), _home(exchange, intent)
    if not (events or any(screens) or outcome.repeated or exchange.asides):
        return outgoing
    notice = private_card(events, table.desk.settings)
    for aside in exchange.asides:
        notice.line(aside)
    for screen in filter(None, screens):
        if messages := await _screen_under(exchange, table, notice, screen):
            outgoing.private = messages
            return outgoing
    if outcome.repeated:
        notice.line("That has been counted already.")
    if notice.lines or notice.title or notice.fields:
        exchange.navigation.offer_controls(exchange.viewer(table), notice, intent)
        outgoing.private = exchange.lay_out(notice, table)
    else:
        outgoing.receipt = notice
    return outgoing


def _name_the_stand_in(card: Card, table: Table, admin: int, player: int | None) -> None:
    """Say on a card that the Admin has made a player's choice for them."""
    if player != admin and (sheet := table.game.sheets.get(player or 0)):
        card.hint("The Admin did this for {who}.", who=sheet.name)


def _choose_pings(card: Card, table: Table, actor: int) -> None:
    """Settle whom a card calls: all the Admins unless one of them acted, and the actor only as an interrupted Admin."""
    admin, spared = table.desk.admin, {actor}
    if actor not in table.desk.admins and admin in card.needed:  # any of them can answer
        card.ping(*table.desk.coadmins)
    elif admin and actor in table.desk.coadmins and admin not in table.game.sheets:
        spared.add(admin)
    card.needed = [user for user in card.needed if user not in spared]
    card.pings = [user for user in card.pings if user not in spared]
    if card.interrupts:  # even the Admin who did it, or the missing ping would say so
        card.ping(*table.desk.admins)


async def for_screen(exchange: Exchange, table: Table, screen: Screen) -> Outgoing:
    """Compose the answer to a screen, which is a card or a form."""
    viewer, reply, home = exchange.viewer(table), exchange.reply, exchange.home
    drawn = await draw(viewer, screen)
    if isinstance(drawn, ModalForm):
        if reply.is_first:
            draft = read_draft(fields_of(reply.interaction.message), drawn, viewer.voice)
            return Outgoing(
                table=table, form=modal(drawn, screen, draft, table=table.id, home=home, voice=viewer.voice)
            )
        drawn = viewer.card(home)  # a form can only be a first response
        drawn.line("That took a moment. The form is ready now.")
        drawn.button("Open the form", screen, Style.MAIN)
    if screen.shows_pause:
        with suppress(StoreFailed):
            if (await exchange.delivery.recall(table.id)).paused:
                show_pause(drawn)
    if drawn.public:
        return Outgoing(
            table=table,
            public=exchange.lay_out(drawn, table, drawn.page_of),
            secret=screen.secret,
            urgent=drawn.interrupts,
            public_in_place=drawn.replaces_source and not reply.from_private_card,
        )
    if home[:1] == "a" and not drawn.home:
        drawn.home = "a"  # what the panel opens leads back to it
    in_place = reply.from_private_card and (
        drawn.upload is None or bool(drawn.upload.picture) or screen.page > 0
    )
    return Outgoing(table=table, private=exchange.lay_out(drawn, table, screen), private_in_place=in_place)


async def for_refusal(exchange: Exchange, refusal: Refusal, intent: Intent | None) -> Outgoing:
    """Compose the private answer to a refusal, with whatever was typed and a way to try again."""
    place = exchange.request.place
    table = exchange.engine.cached_table(place, intent) or Table(place.channel, place.guild)
    card = exchange.navigation.refusal_card(table, refusal, intent)
    home = _home(exchange, intent) if intent and isinstance(refusal, Stale) else None
    if home is None:
        exchange.navigation.offer_controls(exchange.viewer(table), card, intent)
    if messages := await _with_the_form_again(exchange, table, card):
        again = has_draft(fields_of(exchange.reply.interaction.message))
        return Outgoing(table=table, private=messages, private_in_place=again)
    if isinstance(refusal, NameUnknown):  # no id has room for the name, so the card keeps it for both forms
        *earlier, last = exchange.lay_out(card, table)
        last.fields = [*last.fields, *kept_answer("Name", str(refusal.arguments["typed"]))]
        return Outgoing(table=table, private=[*earlier, last])
    redrawn = await _screen_under(exchange, table, card, home) if home else []
    messages = (redrawn or exchange.lay_out(card, table)) + _typed_text(exchange)
    return Outgoing(table=table, private=messages, private_in_place=bool(redrawn))


def for_bug(exchange: Exchange) -> Outgoing:
    """Compose the apology for an unexpected error. It draws nothing of the table, since that may be what failed."""
    table = Table(0)
    card = Card(table.desk.settings, RED)
    card.line(
        "Something went wrong inside the bot, and its host's log says what. `/hunt board` shows where things stand."
    )
    return Outgoing(table=table, private=exchange.lay_out(card, table) + _typed_text(exchange))


def _home(exchange: Exchange, intent: Intent) -> Screen | None:
    """Return the screen to go back to after a press on a private card, or None."""
    return (
        exchange.navigation.home_screen(exchange.home, intent) if exchange.reply.from_private_card else None
    )


async def _draw_if_possible(exchange: Exchange, table: Table, screen: Screen) -> Card | ModalForm | None:
    """Draw a screen, or return None if it is refused or the database fails."""
    try:
        return await draw(exchange.viewer(table), screen)
    except (Refusal, StoreFailed):  # the answer stands, with or without the screen after it
        return None


async def _screen_under(exchange: Exchange, table: Table, notice: Card, screen: Screen) -> list[Message]:
    """Lay out a screen together with a notice, or return nothing if the screen cannot be drawn as a card."""
    card = await _draw_if_possible(exchange, table, screen)
    if not isinstance(card, Card):
        return []
    if notice.controls or notice.upload or notice.fields:
        return exchange.lay_out(card, table, screen) + exchange.lay_out(notice, table)
    news = [line for line in (notice.title, *notice.lines) if line and line not in card.lines]
    page = exchange.fit(card, table, screen).lines  # without the news, as its other pages will be
    card.lines = [*news, "", *page]
    exchange.navigation.offer_controls(exchange.viewer(table), card, screen)
    together = exchange.lay_out(card, table)
    if len(together) == 1:
        return together
    card.lines = page
    alone = exchange.lay_out(card, table)
    return together if len(alone) == len(together) else alone + exchange.lay_out(notice, table)


async def _with_the_form_again(exchange: Exchange, table: Table, refusal: Card) -> list[Message]:
    """Lay out a form's refusal with a button that reopens the form as it was filled in. Empty if none can."""
    if not (submitted := exchange.data.get("components")):
        return []
    address = read_address(exchange.data["custom_id"])
    screen = screen_behind(address.call, submitted)
    if screen is None or address.table != table.id or not fits_in_id(table.id, address.home, screen):
        return []
    form = await _draw_if_possible(exchange, table, screen)
    if not isinstance(form, ModalForm):
        return []
    refusal.home = address.home
    refusal.button("Edit and try again", screen, Style.MAIN)
    *earlier, last = exchange.lay_out(refusal, table)
    last.colour = refusal.colour
    return earlier + keep_draft(last, form, changed_answers(form, submitted), refusal.voice)


def _typed_text(exchange: Exchange) -> list[Message]:
    """Return messages that give a person back the words that they typed into a form."""
    return give_back(
        [text for each in inputs(exchange.data.get("components", [])) if (text := each.get("value"))], RED
    )


def direct_messages_in(receipts: Iterable[Event], table: Table) -> Iterator[DirectMessage]:
    """Yield a DM for each handout that these events give to one player."""
    for event in receipts:
        if isinstance(event, Rewound) and event.redo:
            yield from direct_messages_in(event.events, table)
        elif isinstance(event, HandoutGiven):
            card = Card(table.desk.settings)
            card.head("A handout for you alone")
            card.needed = [event.to]
            card.line("From the Admin of <#{table}>.", table=table.id)
            show_handout(card, event.picture, event.caption)
            yield DirectMessage(event.to, lay_out(card, table.id), "/handout list")
