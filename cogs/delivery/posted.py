"""Keeps posted cards true: an answer is written into the card that asked, and what is settled or undone says so.

A reveal that is undone is taken down.
"""

from collections.abc import Iterable
from typing import NamedTuple

import discord
from msgspec.structs import replace

from cogs.cards import Card, public_card
from cogs.controls.ids import prefix, write_intent
from cogs.delivery.card_words import add_note, follow_waits, part_of, part_of_message, reopen_waits, words_of
from cogs.delivery.channels import Channels, Sent, is_passing
from cogs.delivery.live_controls import ANY_ROW, Control, as_rows, controls_in, read_controls, write_controls
from cogs.delivery.record import ALL, CardKind, CardPart, PostedCard, Record
from cogs.delivery.state import DeliveryState
from cogs.messages.layout import ROWS, lay_out
from cogs.messages.message import ControlRow, Message
from rules import limits
from rules.events.base import Event, Public
from rules.state.table import Table

MOST_CARDS = 100  # in each channel, so that what goes to a DM has no effect that a player can see
MOST_PARTS = 12  # of one card. The next answer gets a post of its own


class Rewrite(NamedTuple):
    """A posted card with an action's result written into it, which has yet to be sent."""

    card: PostedCard
    id: int
    message: Message
    part: CardPart
    controls_shown: int
    words_shown: int


def remember(record: Record, sent: Sent, request: int, step: int, kind: CardKind = "") -> None:
    """Note a message that may have to change. One that was edited in place stays with the action that posted it."""
    earlier = record.cards.get(sent.id)
    request = earlier.request if earlier and earlier.request else request
    controls = controls_in(sent.rows)
    card = record.cards[sent.id] = PostedCard(
        sent.channel, request, step, kind, posted_at=record.public_steps
    )
    if request in record.undone and kind != "undo":
        card.withdrawn = True
        add_note(card, "undone")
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


def remember_result(record: Record, sent: Sent, drawn: Card, table: int, *, whole: bool) -> None:
    """Add to a remembered message the buttons that it may gain and, if it holds the `whole` card, its words."""
    if (card := record.cards.get(sent.id)) is None:
        return
    controls = controls_in(sent.rows)
    card.shown = card.wanted = (1 << len(controls)) - 1
    controls += _later_controls(drawn, table)
    if whole:
        card.parts, card.words_shown = [part_of(drawn, card.request)], 1
        for undone in record.cards.values():  # a Redone card takes over the answers that can still be redone
            if (
                undone.request == card.request
                and undone.withdrawn
                and undone.parts[1:]
                and card.kind != "undo"
            ):
                controls += [each.control for each in read_controls(undone.controls) if each.control.part]
                card.parts += undone.parts[1:]
                undone.parts, undone.controls = undone.parts[:1], ""
    card.controls, card.watched = write_controls(controls), True


def remember_pages(record: Record, posted: list[Sent], drawn: Card, table: int) -> None:
    """Store the words of each message of a card that needed several, if the card waits for something."""
    messages = lay_out(drawn, table) if drawn.waits and len(posted) > 1 else []
    if len(messages) != len(posted):
        return
    for sent, message in zip(posted, messages, strict=True):
        if (card := record.cards.get(sent.id)) and not message.portraits:
            card.parts = [part_of_message(drawn, message, card.request)]
            card.words_shown, card.watched = 1, True


def remember_words(
    record: Record, request: int, events: Iterable[Event], table: Table, *, as_text: bool
) -> None:
    """Give an undone action's card in the channel its words, as they are told again from its events.

    Most cards never change, so their words are not stored until now. Of several messages, the first gets them.
    """
    dms = {dm.channel for dm in record.dms.values()}
    cards = [card for card in record.cards.values() if card.request == request and card.channel not in dms]
    for card in cards:
        card.as_text = as_text
    newest = [card for card in cards if not card.withdrawn]
    if newest and not newest[0].parts:
        public = [each for each in events if isinstance(each, Public)]
        newest[0].parts = [part_of(public_card(public, table.desk.settings), request)]


def _later_controls(drawn: Card, table: int) -> list[Control]:
    """Return, in stored form, the buttons that a card holds back to show later."""
    start = prefix(table, drawn.home)
    return [
        Control(ANY_ROW, start + write_intent(each.intent), each.label, int(each.style), key=each.key)
        for each in drawn.later_buttons
    ]


def write_into(
    record: Record, drawn: Card, request: int, table: Table, channel: int | None
) -> Rewrite | None:
    """Add a result to the card whose topic it continues. None if it needs a post of its own.

    The card then takes only the sections that the result replaces, so that its words do not mislead.
    With a `channel`, a result joins only a card in that channel.
    """
    message = card_about(record, drawn.continues)
    if message is None:
        return None
    card, part = record.cards[message], part_of(drawn, request)
    fits = len(card.parts) < MOST_PARTS and channel in (None, card.channel) and may_join_another(drawn)
    if fits and (rewrite := _join(message, card, drawn, part, table)):
        card.posted_at = record.public_steps + 1  # this action has yet to be counted
        return rewrite
    keys = {section.key for each in card.parts for section in each.sections if section.key}
    if len(card.parts) < 2 * MOST_PARTS and (
        replacing := [each for each in part.sections if each.key in keys]
    ):
        card.parts = [*card.parts, CardPart(request, part.colour, replacing, waits=part.waits)]
        card.watched = True
    return None


def _join(message: int, card: PostedCard, drawn: Card, part: CardPart, table: Table) -> Rewrite | None:
    """Add all of a result to a card, unless they would not fit in one message."""
    rows = [row for each in lay_out(drawn, table.id) for row in each.rows]
    added = [
        each._replace(row=ANY_ROW, part=len(card.parts))
        for each in controls_in(rows) + _later_controls(drawn, table.id)
    ]
    controls = write_controls([each.control for each in read_controls(card.controls)] + added)
    grown = replace(card, parts=[*card.parts, part], controls=controls, statuses=card.statuses.copy())
    _reconsider(grown, table)
    words, rows = words_of(grown, table), _rows(grown, table)
    if len(words) > 1 or len(rows) > ROWS:
        return None
    card.parts, card.controls, card.watched, card.step = grown.parts, controls, True, table.step
    card.statuses, card.revision = grown.statuses, grown.revision
    card.shown = card.wanted = grown.wanted
    card.words_shown = card.words_wanted
    whole = replace(words[0], rows=rows, keeps_files=True)
    return Rewrite(card, message, whole, part, card.shown, card.words_shown)


def note_rewrite(rewrite: Rewrite, *, sent: bool) -> None:
    """Note what the message shows after an attempt. Edits can overtake each other, and the last to end counts."""
    card = rewrite.card
    card.shown, card.words_shown, card.watched = rewrite.controls_shown, rewrite.words_shown, True
    if not sent:  # the result has a post of its own
        rewrite.part.request, rewrite.part.undone = 0, True


def adopt(record: Record, sent: Sent) -> None:
    """Begin to watch a posted card that the record does not have, such as one from before a crash."""
    if sent.rows and sent.id not in (*record.cards, *record.messages()):
        remember(record, sent, 0, 0)


def rewind(record: Record, request: int, step: int, *, redo: bool) -> None:
    """Mark the cards of an action as undone or redone, so that their words and buttons follow.

    In the channel the Redone card takes the place of the first one. A prompt in a DM is not sent again.
    """
    record.rewind(request, redo=redo)
    dms = {dm.channel for dm in record.dms.values()}
    for card in record.cards.values():
        if card.request == request and card.kind == "undo":
            card.withdrawn |= redo
            add_note(card, "reversed" if redo else card.note)
        elif card.request == request and redo and card.channel in dms:
            card.withdrawn = False
            add_note(card, None)
        elif card.request == request:
            card.withdrawn = True
            add_note(card, "redone" if redo else "undone")
        reopen_waits(card, step)
        card.gone = 0
        for part in card.parts[1:]:
            if part.request == request:
                part.undone, card.watched = not redo, True
        if card.controls and (card.step > step or card.request == request):
            card.watched = True  # what the undone step settled is open again
            if (
                card.step > step
                and card.shown
                and any(each.control.items for each in read_controls(card.controls))
            ):
                card.shown = ALL  # a menu may have lost such an option


def end_redo(record: Record) -> None:
    """Take the Redo button off the Undone cards, since the table has seen a new action."""
    for card in record.cards.values() if record.undone else ():
        card.withdrawn |= card.kind == "undo"


def withdraw_prompts(record: Record, dm: int | None) -> None:
    """Take the buttons off a former Admin's prompts, or they would go on following the table's secrets."""
    for card in record.cards.values():
        if card.channel == dm and not card.kind:
            card.withdrawn, card.wanted = True, 0
            _drop_words(card)


def end_pause(record: Record, clicked: int | None, *, redrawn: bool) -> bool:
    """Mark the pause as over, so that its cards say so. Return False if there is no pause.

    A card that is `redrawn` is rewritten by the click's own response.
    """
    source = record.cards.get(clicked or 0)
    # A channel with no table stores nothing, so after a restart only the card itself knows of its pause.
    if source.withdrawn if source else not (clicked or record.paused):
        return False
    record.paused = False
    for card in record.cards.values():
        if card.kind == "pause" and not card.withdrawn:
            card.withdrawn = True
            if card is source and redrawn:
                card.shown = 0
            else:
                add_note(card, "pause over")
    return True


def drop_names(record: Record, table: Table) -> None:
    """Clear a record of the words and labels that could name someone who is now forgotten.

    Only live controls are kept. They never name that person, whose sheet is gone.
    """
    for message, card in list(record.cards.items()):
        if not card.is_open and card.wanted == card.shown and not card.withdrawn:
            del record.cards[message]  # no undo reaches past an erasure
        elif card.controls:
            kept = [
                each.as_it_stands(table)._replace(part=0)
                for each in read_controls(card.controls)
                if each.perishable and _is_in_force(card, each.control) and each.is_live(table)
            ]
            card.controls, card.watched, card.wanted = write_controls(kept), True, 0
            card.shown = ALL if card.shown else 0
        card.gone = 0
        _drop_words(card)


def _drop_words(card: PostedCard) -> None:
    """Forget a card's words, so that they stay as they are."""
    card.parts, card.statuses, card.note, card.revision, card.words_shown = [], {}, None, 0, 0


def review(record: Record, table: Table) -> None:
    """Work out which controls each card should have now, and forget the cards that can no longer change."""
    past_undo = record.public_steps - limits.UNDO_DEPTH
    for message, card in list(record.cards.items()):
        if card.withdrawn:
            card.wanted, card.watched = 0, False
        elif card.watched:
            _reconsider(card, table)
        if card.posted_at <= past_undo and not (card.is_open or _is_due(card)):
            del record.cards[message]


def _is_due(card: PostedCard) -> bool:
    """Whether a posted card has to be edited or taken down."""
    return card.wanted != card.shown or card.words_wanted != card.words_shown or _must_come_down(card)


def _must_come_down(card: PostedCard) -> bool:
    """Whether a card revealed a secret and has been withdrawn."""
    return card.withdrawn and card.kind == "reveal"


def has_take_downs(record: Record) -> bool:
    """Whether an undone action's message has to be deleted."""
    return bool(record.undone) and any(map(_must_come_down, record.cards.values()))


def has_edits(record: Record) -> bool:
    """Whether a posted card is out of date."""
    return any(map(_is_due, reversed(record.cards.values())))


async def take_down(channels: Channels, state: DeliveryState, record: Record, table: Table) -> None:
    """Delete the messages whose secrets were revealed by an action that is now undone."""
    for message, card in list(record.cards.items()):
        if _must_come_down(card):
            if not await channels.delete(card.channel, message):
                record.untold.append("left_up")
            record.cards.pop(message, None)


async def keep_cards(channels: Channels, state: DeliveryState, record: Record, table: Table) -> float | None:
    """Edit the cards that are out of date, newest first.

    An edit without an interaction's token shares a rate limit with the board, so a rest follows each of those.
    """
    for message, card in reversed(list(record.cards.items())):
        if _is_due(card) and not _must_come_down(card):
            rest = channels.rest_after_edit(message)
            await _redraw(channels, record, message, card, table)
            if rest:
                return rest
    return None


def _reconsider(card: PostedCard, table: Table) -> None:
    """Work out which controls and waits a posted card should show now, and whether any can still expire."""
    card.wanted, card.watched = 0, follow_waits(card, table)
    for place, each in enumerate(read_controls(card.controls)):
        if card.gone >> place & 1 or (len(card.parts) > 1 and not _is_in_force(card, each.control)):
            continue
        if (live := each.is_live(table)) is None:
            card.gone |= 1 << place
        elif live:
            card.wanted |= 1 << place
            card.watched |= each.perishable


def _is_in_force(card: PostedCard, control: Control) -> bool:
    """Whether the action that brought a control stands, and no later one has replaced its section."""
    if not card.parts:
        return True
    own, *later = card.parts[control.part :]
    replaced = (section.key for part in later if not part.undone for section in part.sections)
    return not (own.undone or (control.key and control.key in replaced))


def _rows(card: PostedCard, table: Table) -> list[ControlRow]:
    """Return the rows of controls that a posted card should show now."""
    controls = enumerate(read_controls(card.controls))
    return as_rows([each.as_it_stands(table) for place, each in controls if card.wanted >> place & 1])


async def _redraw(channels: Channels, record: Record, message: int, card: PostedCard, table: Table) -> None:
    """Edit a posted card to the controls and words that it should show. One that cannot be edited is forgotten."""
    controls, wanted, rows = card.wanted, card.words_wanted, _rows(card, table)[:ROWS]
    try:
        words = words_of(card, table) if wanted != card.words_shown else []
        if len(words) == 1 or (words and card.note):  # only a note is worth the loss of a card's last words
            await channels.rewrite(card.channel, message, replace(words[0], rows=rows, keeps_files=True))
        else:
            await channels.set_controls(card.channel, message, rows)
    except discord.HTTPException as error:
        if is_passing(error):
            raise
        record.cards.pop(message, None)  # out of reach, and its buttons refuse in private
    card.shown, card.words_shown = controls, wanted
    card.step, card.posted_at = table.step, record.public_steps


def may_join_another(card: Card) -> bool:
    """Whether an edit can carry all of this card. An edit notifies nobody, and brings no picture."""
    return not (card.stands_alone or card.pings or card.upload or card.thumbnail or card.portraits)


def card_about(record: Record, topic: str) -> int | None:
    """Return the id of the newest message that tells this topic and is not undone."""
    for message, card in reversed(record.cards.items()):
        if not card.withdrawn and any(topic in part.topics and not part.undone for part in card.parts):
            return message
    return None
