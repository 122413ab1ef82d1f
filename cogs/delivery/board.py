"""Keeps one pinned board per table, as well as the channel's permissions allow."""

from typing import get_args

import discord
from msgspec.structs import replace

from cogs.cards.board import board_card, strip_tags
from cogs.cards.card import Card, Upload
from cogs.delivery.channels import Channels, is_passing
from cogs.delivery.mailbox import BoardForm, Mailbox, Record
from cogs.layout import CONTENT, Message, lay_out, turn_to_page
from cogs.pictures.studio import strip_picture
from cogs.screens import ShowBoard
from cogs.wire import in_text
from rules.state.formats import encode
from rules.state.table import Table
from rules.views import board_view

FORMS: tuple[BoardForm, ...] = get_args(BoardForm)
MOST_ALT_TEXT = 1024


async def keep_board(channels: Channels, box: Mailbox, record: Record, table: Table) -> None:
    if box.adopted:
        old, record.board, box.adopted = record.board, box.adopted, None
        box.board_shows, box.board_form = 0, "whole"
        await channels.delete(table.id, old)
        await _pin(channels, record, table.id)
    if table.game.hunt is None and record.board is None:
        return
    for form in FORMS[FORMS.index(box.board_form) :]:
        try:
            await _show(channels, box, record, table, form)
        except discord.HTTPException as error:
            if is_passing(error):
                raise
            continue
        if form != box.board_form:
            box.board_form = form
            record.notice("embed" if form == "text" else "attach")
        return
    box.board_form = FORMS[-1]  # one refused call a refresh is enough: Discord bans for too many
    record.notice("post")


async def _show(channels: Channels, box: Mailbox, record: Record, table: Table, form: BoardForm) -> None:
    message = _message(table, form)
    shows = hash(encode(message))
    if record.board and shows == box.board_shows:
        return
    tags = strip_tags(board_view(table)) if form == "whole" else ()
    if tags:
        alt_text = "Paper tags: " + ", ".join(f"{tag.name} {tag.slashes} of {tag.length}" for tag in tags)
        message.upload = Upload("tags.png", await strip_picture(tags), alt_text[:MOST_ALT_TEXT])
    as_text = form == "text"
    if not (record.board and await channels.edit(table.id, record.board, message, as_text=as_text)):
        if table.game.hunt is None:
            record.board = None
            return
        old, record.board = (
            record.board,
            await channels.send(table.id, message, box.nonce("board"), as_text=as_text),
        )
        box.sent("board")
        await _pin(channels, record, table.id)
        await channels.delete(table.id, old)
    box.board_shows = shows


def _message(table: Table, form: BoardForm) -> Message:
    if table.desk.moved_to:
        card = Card(table.desk.settings)
        card.line("This campaign has moved to <#{channel}>.", channel=table.desk.moved_to)
    else:
        card = board_card(board_view(table))
    if form != "text":
        return lay_out(turn_to_page(card, ShowBoard()), table.id)[0]
    card.button("Whole board", ShowBoard())
    messages = lay_out(card, table.id)
    return replace(messages[-1], title="", text=in_text(messages[0])[0].text[:CONTENT])


async def _pin(channels: Channels, record: Record, channel: int) -> None:
    try:
        await channels.pin(channel, record.board or 0)
    except discord.HTTPException:
        record.notice("pin")
