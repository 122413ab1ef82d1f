"""Putting rolled parts into a plan, and telling them afterwards from what the Admin has written."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any, Literal

from rules import limits
from rules.data import HOMEBREW, TYPES
from rules.documents.base import Named, Part
from rules.documents.plan import (
    DOMAINS,
    MOST_PREPARED,
    MOST_SECTIONS,
    Plan,
    PreparedClock,
    PressureLevel,
    Section,
    Trauma,
)
from rules.documents.preferences import Vocabulary
from rules.names import fold, name_hash

# What a roll may take the place of.
Replacing = Literal["blanks", "rolled", "all"]

# The fields that a roll can write, with their names for the Admin. Those of an anomaly begin with a dot.
FIELDS = {
    "title": "the title",
    "incident": "the incident",
    "incident_notes": "your notes on the incident",
    "notes": "your notes",
    "palace": "the palace",
    "palace_description": "what the players read of the palace",
    "leads": "lead",
    "clocks": "clock",
    "tables": "table",
    "pressure_levels": "pressure",
    "sections": "section",
    ".name": "the anomaly's name",
    ".notes": "the anomaly's character",
    ".description": "what the players read of the anomaly",
    ".host": "the host",
    ".host_description": "what the players read of the host",
    ".traumas": "trauma",
    ".domains": "domain",
    ".moves": "tension move",
    ".traces": "trace",
    ".targets": "target",
}
_USUAL_QUESTIONS = {"", *(question for kind in (*TYPES.values(), HOMEBREW) for question in kind.questions)}
_MOST = {
    "leads": limits.LEADS,
    "sections": MOST_SECTIONS,
    ".domains": DOMAINS,
    **dict.fromkeys((".moves", ".traces", ".targets"), limits.ENTRIES),
}

_BOOK_WORDS = {"an anomaly": "a Sin", "An anomaly": "A Sin", "anomaly": "Sin", "executioner": "exorcist"}
_REWORDING = {"book": _BOOK_WORDS, "handbook": {book: own for own, book in _BOOK_WORDS.items()}}


def _get(plan: Plan, position: int, field: str) -> Any:
    return getattr(plan.anomalies[position] if field[0] == "." else plan, field.lstrip("."))


def _pieces(plan: Plan, position: int, field: str) -> list[Any]:
    """Return the items of a field that is a list, or else its one value."""
    value = _get(plan, position, field)
    return value if isinstance(value, list) else [value]


def _set_pieces(plan: Plan, position: int, field: str, pieces: list[Any]) -> None:
    owner = plan.anomalies[position] if field[0] == "." else plan
    setattr(owner, field.lstrip("."), pieces if isinstance(_get(plan, position, field), list) else pieces[0])


def _is_blank(piece: str | Part) -> bool:
    if isinstance(piece, Trauma):
        return not (piece.answer or piece.description) and piece.question in _USUAL_QUESTIONS
    return piece == ""


def _stamp(piece: str | Part) -> str:
    """Return a checksum of a text or a part, which any edit changes."""
    return name_hash(piece if isinstance(piece, str) else piece.model_dump_json(exclude_defaults=True))


def _names(piece: Named | Section | PressureLevel) -> set[str]:
    """Return what no two items of one list may share."""
    if isinstance(piece, Named):
        return {piece.id, fold(piece.name)}
    return {piece.heading if isinstance(piece, Section) else str(piece.level)}


def own_writing(plan: Plan, position: int, fields: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield a label and a checksum for each piece of these fields that the Admin has written or changed."""
    for field in fields:
        for number, piece in enumerate(_pieces(plan, position, field), 1):
            if not _is_blank(piece) and _stamp(piece) not in plan.rolled.stamps:
                name = getattr(piece, "name", None) or getattr(piece, "heading", None)
                which = f" “{name}”" if name else f" {getattr(piece, 'level', number)}"
                yield FIELDS[field] + ("" if isinstance(piece, str) else which), _stamp(piece)


def put_in(plan: Plan, rolled: Plan, position: int, fields: Iterable[str], replacing: Replacing) -> None:
    """Copy these fields of a `rolled` plan into another, and remember each piece as rolled.

    Whatever is not to be replaced stays, and a list is filled up around it.
    """
    stamps = set(plan.rolled.stamps)

    def stays(piece: str | Part) -> bool:
        gives_way = replacing == "all" or (replacing == "rolled" and _stamp(piece) in stamps)
        return not (gives_way or _is_blank(piece))

    for field in fields:
        old, new = _pieces(plan, position, field), _pieces(rolled, position, field)
        is_list = isinstance(_get(plan, position, field), list)
        if is_list and field != ".traumas":
            pieces = list(filter(stays, old))
            taken = {name for piece in pieces for name in _names(piece)}
            pieces += [piece for piece in new if taken.isdisjoint(_names(piece))]
            del pieces[_MOST.get(field, MOST_PREPARED) :]
        else:
            pieces = [was if stays(was) else now for was, now in zip(old, new, strict=True)]
        stamps.update(_stamp(piece) for piece in pieces if piece not in old)
        _set_pieces(plan, position, field, pieces)
    everything = (
        piece for at in range(len(plan.anomalies)) for field in FIELDS for piece in _pieces(plan, at, field)
    )
    plan.rolled.stamps = sorted(stamps & set(map(_stamp, everything)))


def swap_clock(plan: Plan, old: PreparedClock, new: PreparedClock) -> None:
    """Have a new clock wait wherever an old one did. That is no edit of the Admin's to those leads."""
    for lead in (each for each in plan.leads if old.id in each.clocks):
        is_rolled = _stamp(lead) in plan.rolled.stamps
        lead.clocks = [new.id if key == old.id else key for key in lead.clocks]
        if is_rolled:
            plan.rolled.stamps.append(_stamp(lead))


def reword(plan: Plan, vocabulary: Vocabulary) -> None:
    """Put all that is still as it was rolled into a vocabulary. The Admin's own writing is left alone."""
    words = _REWORDING[vocabulary]
    say = partial(re.compile(rf"\b({'|'.join(words)})(?=s?\b)").sub, lambda found: words[found[0]])
    stamps = dict(zip(plan.rolled.stamps, plan.rolled.stamps, strict=True))

    def reworded(piece: str | Part) -> str | Part:
        if (stamp := _stamp(piece)) not in stamps:
            return piece
        if isinstance(piece, str):
            piece = say(piece)
        else:
            texts = {key: say(text) for key, text in piece if key in ("description", "notes", "answer")}
            piece = piece.model_copy(update=texts)
        stamps[stamp] = _stamp(piece)
        return piece

    for at, field in product(range(len(plan.anomalies)), FIELDS):
        _set_pieces(plan, at, field, [reworded(piece) for piece in _pieces(plan, at, field)])
    plan.rolled.stamps = sorted(stamps.values())
