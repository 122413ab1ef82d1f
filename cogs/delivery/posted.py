"""Posted cards follow the state: what is settled or undone loses its buttons, and an undone reveal comes down."""

import discord

from cogs.delivery.channels import Channels, Sent, is_passing
from cogs.delivery.controls import Control, as_rows, controls_in, read_controls, write_controls
from cogs.delivery.mailbox import Mailbox
from cogs.delivery.record import ALL, CardKind, PostedCard, Record
from rules import limits
from rules.state.table import Table

MOST_CARDS = 100  # in each channel, so that what goes to a DM has no effect that a player can see


def remember(record: Record, sent: Sent, request: int, step: int, kind: CardKind = "") -> None:
    """A card that was edited in place stays with the action that first posted it."""
    earlier = record.cards.get(sent.id)
    request = earlier.request if earlier and earlier.request else request
    controls = controls_in(sent.rows)
    if not (controls or kind):
        return
    card = record.cards[sent.id] = PostedCard(sent.channel, request, step, kind)
    card.withdrawn = request in record.undone
    stored = write_controls(controls)
    if any(each.perishable for each in read_controls(stored)):
        card.controls, card.watched = stored, True
        card.shown = card.wanted = (1 << len(controls)) - 1
    elif not controls:
        card.shown = card.wanted = 0
    if len(record.cards) > MOST_CARDS:
        beside = [message for message, other in record.cards.items() if other.channel == card.channel]
        if len(beside) > MOST_CARDS:
            del record.cards[min(beside, key=lambda message: record.cards[message].is_open)]


def adopt(record: Record, sent: Sent) -> None:
    if sent.id not in (*record.cards, *record.messages()):
        remember(record, sent, 0, 0)


def rewind(record: Record, request: int, step: int, *, redo: bool) -> None:
    """In the channel the Redone card takes the place of the first one. A prompt in a DM is not sent again."""
    record.rewind(request, redo=redo)
    dms = {dm.channel for dm in record.dms.values()}
    for card in record.cards.values():
        if card.request == request and (not redo or card.channel in dms):
            card.withdrawn = not redo
        if card.controls and (card.step > step or card.request == request):
            card.watched = True  # what the undone step settled is open again
            if (
                card.step > step
                and card.shown
                and any(each.control.items for each in read_controls(card.controls))
            ):
                card.shown = ALL  # a menu may have lost such an option


def withdraw_prompts(record: Record, dm: int | None) -> None:
    """Or their buttons would go on following the table's secrets."""
    for card in record.cards.values():
        card.withdrawn |= card.channel == dm and not card.kind


def end_pause(record: Record, clicked: int | None, *, redrawn: bool) -> bool:
    """False if there is none. A card that is `redrawn` loses its buttons by the click's own response."""
    source = record.cards.get(clicked or 0)
    # A channel with no table stores nothing, so after a restart only the card itself knows of its pause.
    if source.withdrawn if source else not (clicked or record.paused):
        return False
    record.paused = False
    for card in record.cards.values():
        card.withdrawn |= card.kind == "pause"
    if source and redrawn:
        source.shown = 0
    return True


def drop_names(record: Record, table: Table) -> None:
    """A label can name someone who is now forgotten. A live question never does, since their sheet is gone."""
    for message, card in list(record.cards.items()):
        if not card.is_open and card.wanted == card.shown and not card.withdrawn:
            del record.cards[message]  # no undo reaches past an erasure
        elif card.controls:
            kept = [
                each.as_it_stands(table)
                for each in read_controls(card.controls)
                if each.perishable and each.is_live(table)
            ]
            card.controls, card.watched, card.wanted = write_controls(kept), True, 0
            card.shown = ALL if card.shown else 0


async def keep_cards(channels: Channels, box: Mailbox, record: Record, table: Table) -> None:
    for message, card in list(record.cards.items()):
        if card.withdrawn:
            card.wanted, card.watched = 0, False
        elif card.watched:
            _reconsider(card, table)
        if card.withdrawn and card.kind == "reveal":
            await _take_down(channels, record, message, card)
        elif card.wanted != card.shown:
            await _redraw_controls(channels, record, message, card, table)
        elif not card.is_open and card.step <= table.step - limits.UNDO_DEPTH:
            record.cards.pop(message, None)


def _reconsider(card: PostedCard, table: Table) -> None:
    live = {place: each for place, each in enumerate(read_controls(card.controls)) if each.is_live(table)}
    card.wanted = sum(1 << place for place in live)
    card.watched = any(control.perishable for control in live.values())


async def _redraw_controls(
    channels: Channels, record: Record, message: int, card: PostedCard, table: Table
) -> None:
    wanted = card.wanted
    try:
        await channels.set_controls(card.channel, message, as_rows(_chosen(card.controls, wanted, table)))
    except discord.HTTPException as error:
        if is_passing(error):
            raise
        record.cards.pop(message, None)  # out of reach, and its buttons refuse in private
    card.shown, card.step = wanted, table.step


async def _take_down(channels: Channels, record: Record, message: int, card: PostedCard) -> None:
    if not await channels.delete(card.channel, message):
        record.untold.append("left_up")
    record.cards.pop(message, None)


def _chosen(stored: str, mask: int, table: Table) -> list[Control]:
    return [each.as_it_stands(table) for place, each in enumerate(read_controls(stored)) if mask >> place & 1]
