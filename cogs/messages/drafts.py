"""Keeps what was entered in a refused form in the refusal's own embed, and fills the form in again from there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from cogs.cards import EmbedField
from cogs.controls.forms import Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.messages.layout import EMBED
from cogs.messages.message import FIELD_VALUE, MOST_FIELDS, Message
from cogs.text.voice import Voice, escape, shorten

# What was typed or picked, by the input's place in its form.
FormDraft = Mapping[int, list[str]]

_HEADING = "Your answer: "
_EMPTY = "*Left empty*"
_OPEN, _CLOSE = "```\n", "\n```"
_BACKTICK = "`\u200b"  # so that no three of them close the block
_PIECE = FIELD_VALUE - len(_OPEN + _CLOSE)
_SHOWN = 100  # of a label


def keep_draft(refusal: Message, form: ModalForm, draft: FormDraft, voice: Voice) -> list[Message]:
    """Add a refused form's answers to its refusal. Any that it has no room for follow it, to be copied."""
    left_over = []
    for place, values in draft.items():
        field = form.fields[place]
        if isinstance(field, Dropdown | Checkboxes):
            values = [shorten(field.options[value], _SHOWN) for value in values if value in field.options]
        pieces = list(_pieces(_heading(field, voice), "\n".join(values)))
        if _has_room(refusal, pieces):
            refusal.fields += pieces
        else:
            left_over += pieces
    return [
        refusal,
        *_to_copy(
            "This is too long for the bot to put back in the form. Copy it from here.",
            left_over,
            refusal.colour,
        ),
    ]


def kept_answer(label: str, text: str) -> list[EmbedField]:
    """Return embed fields that keep one answer on a card.

    It fills the box of that label in any form that the card opens.
    """
    return list(_pieces(_HEADING + label, text))


def give_back(typed: list[str], colour: int) -> list[Message]:
    """Return messages that hold what was typed into a form that can no longer be opened, to be copied."""
    pieces = [piece for number, text in enumerate(typed, 1) for piece in _pieces(f"Box {number}", text)]
    return _to_copy("What you typed, to copy:", pieces, colour)


def has_draft(fields: Iterable[EmbedField]) -> bool:
    """Whether a card's fields keep the answers of a refused form."""
    return any(field.name.startswith(_HEADING) for field in fields)


def read_draft(fields: Iterable[EmbedField], form: ModalForm, voice: Voice) -> FormDraft:
    """Read a refused form's answers back from the fields of the card that was clicked."""
    kept: dict[str, str] = defaultdict(str)
    for name, value, _ in fields:
        kept[name] += "" if value == _EMPTY else value.removeprefix(_OPEN).removesuffix(_CLOSE)
    draft = {}
    for place, field in enumerate(form.fields):
        if (heading := _heading(field, voice)) not in kept:
            continue
        text = kept[heading].replace(_BACKTICK, "`")
        if isinstance(field, TextBox) and len(text) <= field.most:  # a longer one is another form's answer
            draft[place] = [text]
        elif isinstance(field, Dropdown | Checkboxes):
            values = {shorten(label, _SHOWN): value for value, label in field.options.items()}
            picked = [values[label] for label in text.split("\n") if label in values]
            # A menu may take fewer picks than it did.
            draft[place] = picked[: field.most] if isinstance(field, Dropdown) else picked
    return draft


def _heading(field: Input, voice: Voice) -> str:
    """Return the heading under which the words typed into one of a form's inputs are given back."""
    return _HEADING + escape(shorten(voice.own(field.label), _SHOWN))


def _pieces(heading: str, text: str) -> Iterator[EmbedField]:
    """Yield a text as embed fields, in blocks of code, where Discord changes nothing."""
    text = text.replace("`", _BACKTICK)
    if not text:
        yield EmbedField(heading, _EMPTY)
    for start in range(0, len(text), _PIECE):
        yield EmbedField(heading, _OPEN + text[start : start + _PIECE] + _CLOSE)


def _has_room(message: Message, pieces: list[EmbedField]) -> bool:
    """Whether these fields can be added to a message within an embed's limits."""
    size = message.embed_size + sum(piece.size for piece in pieces)
    return size <= EMBED and len(message.fields) + len(pieces) <= MOST_FIELDS


def _to_copy(why: str, pieces: list[EmbedField], colour: int) -> list[Message]:
    """Pack typed words into as few messages as hold them, each headed by why they are given back."""
    messages: list[Message] = []
    for piece in pieces:
        if not (messages and _has_room(messages[-1], [piece])):
            messages.append(Message(text=why, colour=colour))
        messages[-1].fields.append(piece)
    return messages
