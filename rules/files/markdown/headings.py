"""The headings that mean something in a hunt, and the spellings that links and file names give them."""

import re
from typing import Literal, NamedTuple, cast, get_args

from rules.files.spelling import closest, fold_key

Bare = Literal["incident", "palace", "notes", "anomaly", "host", "trauma", "pressure", "out of control"]
Titled = Literal[
    "title", "person", "place", "thing", "lead", "opponent", "trace", "reaction", "trait", "clock", "task", "table",
    "domain", "affliction", "move",
]  # fmt: skip
HeadingKind = Literal[Bare, Titled]

_SYNONYMS = {
    "sin": "anomaly",
    "tensionmove": "move",
    "randomtable": "table",
    "tag": "task",
    "talisman": "task",
}
_KINDS = {fold_key(kind): kind for kind in get_args(HeadingKind)} | _SYNONYMS
_BARE = {spelling: kind for spelling, kind in _KINDS.items() if kind in get_args(Bare)}
_LIKENESS = 78
# Any emoji or numbering, the kind, its number, and after a colon or a dash its name.
_HEADING = re.compile(
    r"[\W\d]{0,12}+(?:the )?(?P<kind>[^\W\d]++(?: [^\W\d]++){0,2}+) ?#?(?P<number>\d{1,2})?"
    r"(?: ?(?:[:：]|[–—]|(?<= )-)(?P<name>.*))?",
    re.IGNORECASE | re.DOTALL,
)
_NOT_IN_A_SLUG = re.compile(r"[\W_]+")
_ARTICLE = re.compile(r"^(?:the|an?)\b", re.IGNORECASE)
_PAGE_ENDING = re.compile(r"(?: [0-9a-f]{32})?\.(?:md|markdown|txt)$", re.IGNORECASE)


class Heading(NamedTuple):
    kind: HeadingKind
    name: str
    number: int | None


def read_heading(text: str) -> Heading | None:
    match = _HEADING.fullmatch(text)
    if not match:
        return None
    name = (match["name"] or "").strip()
    kind = (_KINDS if name else _BARE).get(fold_key(match["kind"]))
    number = int(match["number"]) if match["number"] else None
    return Heading(cast(HeadingKind, kind), name, number) if kind else None


def page_name(path: str) -> str:
    """A document's name, without its folder, its ending or the id that Notion adds."""
    return _PAGE_ENDING.sub("", path.rpartition("/")[2])


def slug(text: str) -> str:
    return _NOT_IN_A_SLUG.sub("", fold_key(text))


def same_name(one: str, other: str) -> bool:
    """Whether two names match once an editor has made a file name of one."""
    return bare_slug(one) == bare_slug(other)


def bare_slug(text: str) -> str:
    return slug(_ARTICLE.sub("", text))


def nearly(text: str) -> str | None:
    """The heading that an unknown one was probably meant to be."""
    match = _HEADING.fullmatch(text)
    if not match:
        return None
    typed, named = fold_key(match["kind"]), bool((match["name"] or "").strip())
    if not named and typed.removesuffix("s") in _KINDS:
        return None  # "Places" gathers the headings below it
    guess = closest(typed, _KINDS if named else _BARE, _LIKENESS)
    return guess and guess.capitalize() + ":" * named
