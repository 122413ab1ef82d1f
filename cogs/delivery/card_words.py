"""The words of a posted card: how they are stored, and how they read once play has moved on."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Protocol, runtime_checkable

from cogs.cards import INK, Card, CardSection, Wait
from cogs.controls.ids import read_intent, write_intent
from cogs.delivery.live_controls import CARDS_REMEMBERED
from cogs.delivery.record import CardNote, CardPart, PostedCard, Record, StoredWait, WaitStatus
from cogs.messages.layout import lay_out
from cogs.messages.message import Message
from cogs.text.voice import voice_of
from rules.intents import Intent, still_live
from rules.refusal import Stale
from rules.state.table import Table

_NOTES: dict[CardNote, str] = {
    "undone": "↩️ **This was undone.** None of it counts.",
    "redone": "↪️ **This was undone, and then redone.** It counts, and its newer card is below.",
    "reversed": "↪️ **This undo was taken back.** The action was redone.",
    "pause over": "**This pause is over.**",
}


@runtime_checkable
class AwaitsPeople(Protocol):
    """An intent that several people answer, so that its card can name those who have yet to."""

    def awaited(self, table: Table) -> list[str]: ...


def part_of(card: Card, request: int) -> CardPart:
    """Return what one action wrote on a card, in the form that is stored."""
    upload = card.upload and card.upload._replace(data=b"")  # an edit only names the file that it keeps
    # `str`, since a line may be of a subclass that cannot be stored.
    sections = [
        CardSection(key, [*map(str, lines)], [*map(str, hints)]) for key, lines, hints in card.sections()
    ]
    return CardPart(
        request=request,
        topics=card.topics,
        title=str(card.title),
        colour=card.colour,
        sections=sections,
        fields=card.fields,
        content=card.content,
        pings=card.pings,
        upload=upload,
        thumbnail=card.thumbnail,
        as_text=card.as_text,
        waits=list(map(_stored, card.waits)),
    )


def part_of_message(card: Card, message: Message, request: int) -> CardPart:
    """Return the words of one of a long card's messages in stored form, with the waits that it shows."""
    in_text = not message.has_embed
    words, hints = message.content if in_text else message.text, card.hints if message.footer else []
    return CardPart(
        request=request,
        title=str(message.title),
        colour=message.colour,
        sections=[CardSection("", [str(words)], [*map(str, hints)])],
        fields=message.fields,
        content="" if in_text else message.content,
        pings=message.pings,
        upload=message.upload and message.upload._replace(data=b""),
        thumbnail=message.thumbnail,
        as_text=in_text,
        waits=[
            _stored(each)
            for each in card.waits
            if (each.words and each.words in words) or (each.hints and hints)
        ],
    )


def _stored(wait: Wait) -> StoredWait:
    return StoredWait(write_intent(wait.intent), wait.words, wait.settled, wait.hints, wait.names)


def _waits(card: PostedCard) -> dict[str, StoredWait]:
    """Return what a card says that it waits for, each as its latest part words it."""
    return {wait.call: wait for part in card.parts if not part.undone for wait in part.waits}


@lru_cache(maxsize=CARDS_REMEMBERED)
def _intent(call: str) -> Intent | None:
    """Read back the intent that would end a wait. None if it is from another version of the bot."""
    with suppress(Stale):
        return read_intent(call, {})
    return None


def follow_waits(card: PostedCard, table: Table) -> bool:
    """Work out what a card should say now of each thing that it waited for. Return whether any is still open.

    One that is settled stays so until an undo, or an old card would wait again when the like next happened.
    """
    any_open = False
    for call, wait in _waits(card).items():
        if (status := card.statuses.get(call)) and status.settled_at:
            continue
        intent, words = _intent(call), wait.words
        if not (intent and still_live(intent, table)):
            _reword(card, wait, WaitStatus(wait.settled, table.step))
            continue
        if wait.names and isinstance(intent, AwaitsPeople):
            settings = table.desk.settings
            awaited = intent.awaited(table) or "nobody"
            names = voice_of(settings.vocabulary, settings.plain).say("{who}", who=awaited)
            words = _replace_last(words, wait.names, names)
        _reword(card, wait, WaitStatus(words))
        any_open = True
    return any_open


def tell_outcomes(record: Record, outcomes: Mapping[str, str], step: int) -> None:
    """Have the cards that waited for these things say how each ended, in place of only that it has."""
    for card in record.cards.values():
        for call, wait in _waits(card).items():
            status = card.statuses.get(call)
            if call in outcomes and not card.withdrawn and not (status and 0 < status.settled_at < step):
                _reword(card, wait, WaitStatus(outcomes[call], step))


def reopen_waits(card: PostedCard, step: int) -> None:
    """Have a card look again at the waits that were settled after the step to which an undo has gone back."""
    for call, status in card.statuses.items():
        if status.settled_at > step:
            card.statuses[call], card.watched = WaitStatus(status.words), True
            card.revision += 1  # its hints come back, even if its words stay


def _reword(card: PostedCard, wait: StoredWait, now: WaitStatus) -> None:
    """Note how a wait stands, and that the card needs an edit if that reads differently."""
    if now != (before := card.statuses.get(wait.call, WaitStatus(wait.words))):
        card.statuses[wait.call] = now
        hints_change = bool(wait.hints) and bool(now.settled_at) != bool(before.settled_at)
        card.revision += hints_change or now.words != before.words


def add_note(card: PostedCard, note: CardNote | None) -> None:
    """Head a card with a note on what has become of all of it, or take the note off."""
    card.revision += note != card.note
    card.note = note


def words_of(posted: PostedCard, table: Table) -> list[Message]:
    """Put a posted card together as it should read now, without its controls."""
    card = _as_written(posted.parts, table) if posted.parts else Card(table.desk.settings)
    card.as_text |= posted.as_text
    for call, wait in _waits(posted).items():
        settled = "" if posted.note == "redone" else wait.settled  # the newer card may still wait
        over = WaitStatus(settled, table.step) if posted.withdrawn else posted.statuses.get(call)
        if over:
            card.lines = [_replace_last("\n".join(card.lines), wait.words, over.words)]
            for hint in wait.hints if over.settled_at else ():
                with suppress(ValueError):
                    card.hints.remove(hint)
    if posted.note:
        card.lines.insert(0, card.voice.own(_NOTES[posted.note]))
        card.colour, card.hints, card.pings = INK, [], []
        if card.title and posted.note != "redone":
            card.title = f"~~{card.title}~~"
    return lay_out(card, table.id)


def _as_written(parts: list[CardPart], table: Table) -> Card:
    """Join what each action wrote on a card, leaving out the answers that are undone."""
    first, *later = parts
    card = Card(table.desk.settings, first.colour)
    card.title, card.content, card.as_text = first.title, first.content, first.as_text
    card.pings, card.upload, card.thumbnail = first.pings, first.upload, first.thumbnail
    sections, card.fields = first.sections, first.fields[:]
    for part in later:
        if not part.undone:
            heading = (
                [CardSection("", [f"**{part.title}**"], [])] if part.title not in ("", card.title) else []
            )
            sections = _joined(sections, heading + part.sections)
            card.colour = card.colour if part.colour == INK else part.colour
            card.fields += part.fields
    card.lines = [line for section in sections for line in section.lines]
    card.hints = [hint for section in sections for hint in section.hints]
    return card


def _joined(earlier: list[CardSection], later: list[CardSection]) -> list[CardSection]:
    """Merge two lists of sections. A later one replaces the earlier ones with its key, or else goes at the end."""
    keys = {section.key for section in later if section.key}
    joined = []
    for section in earlier:
        if section.key in keys:
            joined += [each for each in later if each.key == section.key]
            later = [each for each in later if each.key != section.key]
        else:
            joined.append(section)
    return joined + later


def _replace_last(text: str, old: str, new: str) -> str:
    """Replace the last `old` in a text. A player's own words, which could hold it too, come earlier on a card."""
    start = text.rfind(old) if old else -1
    return text if start < 0 else text[:start] + new + text[start + len(old) :]
