"""Tells whether a name in an Admin's notes is a person's or a place's, where no heading says so."""

import re

from rules import limits
from rules.documents.plan import LeadKind

_TITLES = (
    "mr mrs ms miss mx dr doctor prof professor sir dame lady father sister brother rev reverend pastor rabbi imam "
    "officer detective inspector constable sergeant sgt lieutenant captain colonel sheriff deputy agent mayor judge "
    "nurse coach aunt uncle"
)
_PLACES = (
    "alley apartment asylum attic bank bar barn basement beach booth bridge cabin cafe café camp canal castle "
    "cathedral cave cellar cemetery chapel church cinema clinic club college cottage crypt depot diner dock docks "
    "estate factory farm forest garage garden graveyard gym hall harbor harbour headquarters hospital hotel house hq "
    "inn island kitchen lab laboratory lake lane library lodge mall manor mansion market mill mine morgue motel "
    "museum office park pharmacy pier prison pub quarry quay residence restaurant road room school sewers shop "
    "shrine square station store street studio tavern temple theater theatre tower tunnel tunnels university "
    "village ward well woods yard"
)
_WORD = r"[^\Wa-z\d][\w'’.-]*+"
_TITLED = re.compile(rf"(?i:{_TITLES.replace(' ', '|')})\.?(?: {_WORD}){{1,4}}")
_FULL_NAME = re.compile(rf"(?!(?i:the|an?) ){_WORD}(?: (?:and |de |van |von )?{_WORD}){{1,3}}")
_PLACE = re.compile(
    rf"(?:(?!(?:to|at|in|into|from|of|\w+ing(?= the))\b)[\w'’.-]++ ){{0,3}}"
    rf"(?:{_PLACES.replace(' ', '|')}|\w{{3,}}house)(?: \d{{1,3}})?",
    re.IGNORECASE,
)
_OF_A_PERSON = re.compile(r"\b(?:he|she|his|her|him)\b", re.IGNORECASE)


def kind_by_name(name: str, notes: str) -> LeadKind | None:
    """Return the kind of lead that a name and the notes under it plainly describe, or None.

    A name with no title is a person's only if the notes use part of it alone, and say "he" or "she".
    """
    if _TITLED.fullmatch(name) and not re.search(r"['’][sS] ", name):
        return "person"
    if _PLACE.fullmatch(name):
        return "place"
    start = notes[: limits.TEXT]
    if not (_FULL_NAME.fullmatch(name) and _OF_A_PERSON.search(start)):
        return None
    words = set(re.findall(r"\w{3,}", start.replace(name, "")))
    parts = [word.capitalize() for word in name.split() if word[0].isupper()]
    return "person" if words.intersection(parts) and words.isdisjoint(map(str.lower, parts)) else None
