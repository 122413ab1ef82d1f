"""The book's words for the game's things."""

import re
from functools import cache, lru_cache

from rules.catalogue import KINDS, entries
from rules.data import HOMEBREW, MOVES, PRESETS, TYPES
from rules.mechanics.severe_attacks import LAST_CONDITION
from rules.refusal import Term

BOOK = {
    "an anomaly": "a Sin",
    "anomalies": "Sins",
    "anomaly": "Sin",
    "an anomalous": "a Sin",
    "anomalous": "Sin",
    "executioners": "exorcists",
    "executioner": "exorcist",
    "tags": "talismans",
    "tag": "talisman",
    "strain": "sin",
    "mental burst": "psyche burst",
    "mental bursts": "psyche bursts",
    "mental": "Psyche",
    "defiances": "blasphemies",
    "defiance": "blasphemy",
    "an extreme agony": "a Divine Agony",
    "extreme agony": "Divine Agony",
}
# Commands, placeholders and everyday uses are matched first, and so left as they are.
_WORD = re.compile(
    r"`[^`]*`|\{[^}]*\}|mental health|\b(" + "|".join(sorted(BOOK, key=len, reverse=True)) + r")\b",
    re.IGNORECASE,
)


def to_book(text: str) -> str:
    """Replace the handbook's words in our own text with the book's, such as "anomaly" with "Sin"."""
    return _WORD.sub(_swap, text)


def _swap(match: re.Match[str]) -> str:
    """Return the book's word for a matched term, keeping its capital. Any other match is left as it is."""
    if match[1] is None:
        return match[0]
    word = BOOK[match[1].lower()]
    return word[0].upper() + word[1:] if match[1][0].isupper() else word


_CATALOGUE = frozenset(
    [
        LAST_CONDITION,
        *(text for move in MOVES.values() for text in (move.name, move.hint)),
        *(preset.facts for preset in PRESETS.values()),
        *(
            text
            for kind in (*TYPES.values(), HOMEBREW)
            for text in (*kind.questions, *kind.pressure, kind.out_of_control, *kind.severe.conditions)
        ),
    ]
)


def catalogued(text: str) -> str:
    """Mark a text as ours if it is the game's own, so that it follows the vocabulary.

    An Admin's replacement does not.
    """
    return Term(text) if text in _CATALOGUE else text


@lru_cache(maxsize=1024)
def trait_phrase(text: str) -> str:
    """Mark a trait's box or reminder as ours if it is the catalogue's, so that it follows the vocabulary."""
    return Term(text) if _WORD.search(text) and text in _trait_phrases() else text


def is_catalogued(text: str) -> bool:
    """Whether some words about a trait are the catalogue's, and not a user's."""
    return text in _trait_phrases()


@cache
def _trait_phrases() -> frozenset[str]:
    """Return every short phrase of the catalogue's traits, such as their gists and questions."""
    return frozenset(
        words
        for kind in KINDS
        for entry in entries(kind)
        for keys in (entry.keys, *entry.keys.get("effects", ()))
        for key in ("gist", "ask", "choice", "remind", "skip_roll", "free_if")
        if isinstance(words := keys.get(key), str)
    )
