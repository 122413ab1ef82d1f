"""Text as people type it: tidied on the way in, and matched loosely."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from rules import limits
from rules.refusal import Refusal, Stale, Term

T = TypeVar("T")

# Control codes, direction overrides and lone surrogates. Joiners stay: emoji and some scripts need them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_ARTICLE = re.compile(r"^(?:the|an?) ", re.IGNORECASE)
_WORD_OR_SIGN = re.compile(r"[\w'\u2019]+|[^\w\s]")
_ID = re.compile("~[0-9a-f]{1,8}|[0-9a-f]{15,}")  # a name's hash, or the id of a thing
_IGNORED = re.compile("[\\s_'\u2019\u0300-\u036f-]")
# Letters that Unicode does not split into a plain one and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def tidy_text(text: str, limit: int = limits.TEXT) -> str:
    """Clean typed prose of control characters and outer spaces, refusing it if too long.

    It may be empty, and keeps its line breaks.
    """
    text = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).strip()
    if len(text) > limit:
        raise Refusal(
            "“{start}…” has {length} characters, and the limit is {limit}. Shorten it.",
            start=text[:20],
            length=len(text),
            limit=limit,
        )
    return text


def tidy_section(text: str) -> str:
    """Clean one of a hunt's texts from a form, which may be as long as the form's box."""
    return tidy_text(text, limits.FORM_TEXT)


@lru_cache(maxsize=256)
def named_in(text: str, names: tuple[str, ...]) -> frozenset[str]:
    """Return those of `names` that a text mentions as whole words.

    One that is only part of a longer name there does not count.
    """

    def words(typed: str) -> str:
        """Return a text's folded words, with a space on both sides of each."""
        return f" {' '.join(filter(None, map(fold, _WORD_OR_SIGN.findall(typed))))} "

    found, left = set(), words(text)
    for name in sorted(names, key=len, reverse=True):
        if words(name) in left:
            found.add(name)
            left = left.replace(words(name), " \n ")
    return frozenset(found)


def mid_sentence(name: str) -> str:
    """Return a name as it stands inside a sentence: "The quay" loses its capital, and "The Marine Hotel" does not."""
    article, _, rest = name.partition(" ")
    return f"{article.lower()} {rest}" if article in ("The", "A", "An") and rest[:1].islower() else name


def excerpt(text: str, limit: int = limits.TEXT) -> str:
    """Return a text whole if it fits the limit, and otherwise its start with an ellipsis."""
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def tidy_line(text: str, limit: int = limits.LINE) -> str:
    """Clean typed text into a single line, refusing it if too long. It may be empty."""
    words = (_UNPRINTABLE.sub("", word) for word in text.split())
    return tidy_text(" ".join(filter(None, words)), limit)


def tidy_name(text: str) -> str:
    """Clean a typed name into one short line, refusing an empty one."""
    name = tidy_line(text, limits.NAME)
    if not fold(name):
        raise Refusal("That name is empty. Give it at least one letter.")
    return name


@lru_cache(maxsize=2048)
def fold(text: str) -> str:
    """Return a name in the form in which names are compared: without case, spaces, hyphens or accents."""
    letters = unicodedata.normalize("NFKD", _UNPRINTABLE.sub("", text)).casefold()
    return _IGNORED.sub("", letters).translate(_PLAIN_LETTERS)


def name_hash(name: str) -> str:
    """Return a short checksum that stands for a name where the name would not fit, such as in a button's id."""
    return f"~{zlib.crc32(name.encode(errors='replace')):x}"


def is_id(typed: str) -> bool:
    """Whether a value looks like an id or a name's hash, and not like something that a person typed."""
    return bool(_ID.fullmatch(typed))


def is_name_hash(typed: str) -> bool:
    """Whether text is the short hash that a control carries in place of a name."""
    return typed.startswith("~") and is_id(typed)


def pick(
    typed: str,
    candidates: Iterable[tuple[str, T]],
    what: str,
    advice: str = "",
    *,
    unavailable: Iterable[str] = (),
) -> T:
    """Return the candidate that `typed` means by its name, its hash or a unique prefix, or refuse.

    `unavailable` has names that exist but cannot be chosen now, which are never taken for the start of a longer
    one. A refusal lists the candidates and owns up to those, so pass only what the caller may know of.
    """
    named = list(candidates)
    key = fold(typed)
    matches = (
        [pair for pair in named if (name_hash(pair[0]) if typed.startswith("~") else pair[0]) == typed]
        or [pair for pair in named if fold(pair[0]) == key]
        or [pair for pair in named if is_whole_name(typed, pair[0])]
    )
    if not matches:
        matches = _starting_with(key, named)
        if matches and (meant := next((name for name in unavailable if is_whole_name(typed, name)), None)):
            raise Refusal(
                "“{name}” cannot be chosen here. If you meant {names}, type more of the name.",
                name=meant,
                names=[name for name, _ in matches],
            )
    if matches and all(value is matches[0][1] for _, value in matches):
        return matches[0][1]
    if is_id(typed):  # from a control or a suggestion, and nothing that the person has seen
        gone = "That {what} is no longer there to choose." + (" Choose from: {names}." if named else "")
        raise Stale(gone, what=Term(what), names=_first_names(named))
    typed = typed[: limits.NAME]
    if len(matches) > 1 and len({name for name, _ in matches}) == 1:
        raise Refusal(
            "Several are called “{name}”. Pick the one that you mean from the list.", name=matches[0][0]
        )
    if matches:
        raise Refusal(
            "“{typed}” could mean {names}. Type more of the name.",
            typed=typed,
            names=[name for name, _ in matches],
        )
    template = "No {what} is called “{typed}”. " + ("Choose from: {names}. " if named else "") + advice
    raise Refusal(template.strip(), what=Term(what), typed=typed, names=_first_names(named))


def _first_names(named: list[tuple[str, T]]) -> list[str]:
    """Name each candidate once, although it may answer to several names."""
    first: dict[int, str] = {}
    for name, value in named:
        first.setdefault(id(value), name)
    return list(first.values())


def _starting_with(key: str, named: list[tuple[str, T]]) -> list[tuple[str, T]]:
    """Return the candidates whose folded name starts with `key`, or else those that do without their "The" or "A"."""
    return [pair for pair in named if key and fold(pair[0]).startswith(key)] or [
        pair for pair in named if key and fold(_ARTICLE.sub("", pair[0])).startswith(key)
    ]


def is_whole_name(typed: str, name: str) -> bool:
    """Whether `typed` is all of that name, with or without its "The"."""
    return fold(typed) in (fold(name), fold(_ARTICLE.sub("", name)))


def pick_one(
    typed: str | None, candidates: list[tuple[str, T]], what: str, *, unavailable: Iterable[str] = ()
) -> T:
    """Return the candidate that `typed` names or, if nothing was typed, the only one there is."""
    if typed is not None:
        return pick(typed, candidates, what, unavailable=unavailable)
    if len(candidates) == 1:
        return candidates[0][1]
    template = "Say which {what} with `name`: {names}." if candidates else "There is no {what} to pick."
    raise Refusal(template, what=Term(what), names=[name for name, _ in candidates])
