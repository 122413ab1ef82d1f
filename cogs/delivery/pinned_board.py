"""Keeps one pinned board per table, as well as the channel's permissions allow."""

import logging
from contextlib import suppress
from functools import partial
from typing import get_args

import discord
from msgspec.structs import replace

from cogs.cards import MOST_ALT_TEXT, Card, Upload, show_pause
from cogs.controls.ids import prefix, write_intent
from cogs.delivery.channels import NEEDS_REPOST, Channels, MessagePart, is_passing
from cogs.delivery.live_controls import controls_in
from cogs.delivery.record import Record
from cogs.delivery.state import BoardForm, DeliveryState, KeptCards, digests, unchanged_parts
from cogs.messages.api import FAILURES, describe
from cogs.messages.layout import control_rows, lay_out, turn_to_page
from cogs.messages.message import Message
from cogs.messages.objects import rows_of
from cogs.pictures.background_drawing import strip_picture
from cogs.pictures.shapes import StripTag, strip_tags
from rules.state.base import fingerprint
from rules.state.table import Table
from rules.views import BoardView, board_view

log = logging.getLogger(__name__)

FORMS: tuple[BoardForm, ...] = get_args(BoardForm)


async def keep_board(
    cards: KeptCards, channels: Channels, state: DeliveryState, record: Record, table: Table
) -> None:
    """Post the table's board, or edit it if what it shows has changed."""
    if state.adopted:
        adopted, state.adopted = state.adopted, None
        state.board_form, state.shut_out = "whole", False
        await _replace(channels, state, record, adopted)
    if table.game.hunt is None and record.board is None:
        return
    await _show_best_form(cards, channels, state, record, table)


async def pin_board(
    cards: KeptCards, channels: Channels, state: DeliveryState, record: Record, table: Table
) -> None:
    """Pin a new board. This is a step of its own so that the board's id is stored first."""
    if board := record.board:
        await _pin(channels, record, table.id, board)
        await _delete_stray_boards(cards, channels, record, table.id)
    record.to_pin &= record.board not in (board, None)


async def take_board_down(channels: Channels, state: DeliveryState, record: Record) -> None:
    """Delete the table's board, and forget it."""
    await channels.delete(state.table, record.board)
    state.forget(record.board)
    record.board, state.board_form, state.shut_out = None, "whole", False


async def _show_best_form(
    cards: KeptCards, channels: Channels, state: DeliveryState, record: Record, table: Table
) -> None:
    """Show the board in the richest form that the channel allows, noting any permission that is missing."""
    best = state.board_form if channels.may_embed(table.id) else "text"
    for form in FORMS[FORMS.index(best) :]:
        try:
            await _show(cards, channels, state, record, table, form)
        except discord.HTTPException as error:
            if is_passing(error):
                raise
            log.info("Table %d: the board (%s) was refused (%s).", table.id, form, describe(error))
            continue
        if state.shut_out:
            state.board_form, state.shut_out, state.stale = "whole", False, True
        elif form != state.board_form:
            state.board_form = form
            record.notice("embed" if form == "text" else "attach")
        return
    # From now on, one refused call a refresh: Discord bans for too many.
    state.board_form, state.shut_out = FORMS[-1], True
    record.notice("post")


async def _show(
    cards: KeptCards, channels: Channels, state: DeliveryState, record: Record, table: Table, form: BoardForm
) -> None:
    """Edit or post the board in one form, unless it already shows the table as it stands."""
    view, known = board_view(table), state.known(record.board)
    source = fingerprint(table.documents, view, form, table.desk.moved_to, record.paused)
    if known.get("source") == source:
        return
    tags = strip_tags(view) if form == "whole" else ()
    card = _card(cards, table, view, pictured=bool(tags), paused=record.paused)
    card.as_text |= form == "text"
    message = _message(state, card)
    shows = digests(message, source, tags)
    keep = unchanged_parts(known, shows)
    if record.board and (
        (known.get("text") == shows["text"] and "attachments" in keep)
        or await _edit(channels, state, record.board, await _with_picture(message, tags, keep), keep)
    ):
        state.shows[record.board] = shows
    elif table.game.hunt is None:
        record.board = None
    else:
        send = partial(channels.send, table.id, await _with_picture(message, tags, []))
        await _replace(channels, state, record, await state.send_anew("board", send, shows))


async def _edit(
    channels: Channels, state: DeliveryState, board: int, message: Message, keep: list[MessagePart]
) -> bool:
    """Edit the board's message apart from the parts in `keep`, and return whether that worked."""
    known = state.known(board)
    state.shows[board] = {part: known[part] for part in keep}
    return await channels.edit(state.table, board, message, keep=keep)


def _card(cards: KeptCards, table: Table, view: BoardView, *, pictured: bool, paused: bool) -> Card:
    """Draw the board, or a pointer to the new channel if the campaign has moved."""
    if table.desk.moved_to:
        card = Card(table.desk.settings)
        card.line("This campaign has moved to <#{channel}>.", channel=table.desk.moved_to)
        return card
    card = cards.board(view, pictured)
    if paused:
        show_pause(card)
    return card


def _message(state: DeliveryState, card: Card) -> Message:
    """Lay out the board as one message. Its controls are many and seldom change, so their rows are kept."""
    controls, card.controls = card.controls, []
    messages = lay_out(card, state.table)
    if len(messages) > 1:
        card.controls = controls
        return lay_out(turn_to_page(card, card.page_of) if card.page_of else card, state.table)[0]
    if controls != state.board_controls:
        card.controls = state.board_controls = controls
        state.board_rows = control_rows(card, state.table)
    return replace(messages[0], rows=state.board_rows)


async def _with_picture(message: Message, tags: tuple[StripTag, ...], keep: list[MessagePart]) -> Message:
    """Add the picture of the tags to the board's message.

    One that the board has already is neither drawn nor uploaded.
    """
    if not tags:
        return message
    alt_text = "Paper tags: " + ", ".join(f"{tag.name} {tag.slashes} of {tag.length}" for tag in tags)
    data = b"" if "attachments" in keep else await strip_picture(tags)
    return replace(message, upload=Upload("tags.png", data, alt_text[:MOST_ALT_TEXT]))


async def _replace(channels: Channels, state: DeliveryState, record: Record, board: int) -> None:
    """Record a newly posted board as the one to pin, and delete the old one."""
    old, record.board, record.to_pin = record.board, board, True
    state.forget(old)
    with suppress(*FAILURES):  # an old board is only clutter
        await channels.delete(state.table, old)


async def _delete_stray_boards(cards: KeptCards, channels: Channels, record: Record, table: int) -> None:
    """Delete any other board that is pinned in the channel.

    A restored backup knows nothing of a board that was posted after it was taken.
    """
    only_on_a_board = prefix(table, "") + write_intent(cards.only_on_a_board)
    with suppress(*FAILURES):
        for message in await channels.pinned(table):
            ids = [control.custom_id for control in controls_in(rows_of(message))]
            if message.id != record.board and only_on_a_board in ids:
                await channels.delete(table, message.id)


async def _pin(channels: Channels, record: Record, channel: int, board: int) -> None:
    """Pin the board. If Discord forbids it, note that the Admin should be told."""
    try:
        await channels.pin(channel, board)
    except discord.HTTPException as error:
        if is_passing(error):
            raise
        if error.code not in NEEDS_REPOST:  # else its successor is pinned
            record.notice("pin")
