"""The headings and the `- Key: value` lines that mean something in a hunt."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, cast, get_args

from rules import limits
from rules.data import TYPES
from rules.documents.plan import AnomalyForm, Ticks
from rules.files.mistakes import closest, fold_key, spellings

Bare = Literal["incident", "palace", "notes", "anomaly", "host", "trauma", "pressure", "out of control"]
Titled = Literal[
    "title", "person", "place", "thing", "lead", "opponent", "trace", "reaction", "trait", "clock", "task", "table",
    "domain", "affliction", "move", "target",
]  # fmt: skip
HeadingKind = Literal[Bare, Titled]

_SYNONYMS = {
    "sin": "anomaly",
    "tensionmove": "move",
    "pressuretarget": "target",
    "grudgetarget": "target",
    "randomtable": "table",
    "tag": "task",
    "talisman": "task",
}
_KINDS = {fold_key(kind): kind for kind in get_args(HeadingKind)} | _SYNONYMS
_BARE_HEADINGS = {spelling: kind for spelling, kind in _KINDS.items() if kind in get_args(Bare)}
_HEADING_LIKENESS = 78
# Any emoji or numbering, the kind, its number, and after a colon or a dash its name.
_HEADING = re.compile(
    r"[\W\d]{0,12}+(?:the )?(?P<kind>[^\W\d]++(?: [^\W\d]++){0,2}+) ?#?(?P<number>\d{1,2})?"
    r"(?: ?(?:[:：]|[–—]|(?<= )-)(?P<name>.*))?",
    re.IGNORECASE | re.DOTALL,
)
_NOT_IN_A_SLUG = re.compile(r"[\W_]+")
_ARTICLE = re.compile(r"^(?:the|an?)\b", re.IGNORECASE)
_PAGE_ENDING = re.compile(r"(?: [0-9a-f]{32})?\.(?:md|markdown|txt)$", re.IGNORECASE)

LINK_KEYS = ("leads_to", "found_at", "opponents", "clocks", "tasks", "tables")
PICTURE_KEYS = ("portrait", "handouts")

_LEAD = ("opening", "gives", *LINK_KEYS, *PICTURE_KEYS)
_OPPONENT = ("length", "stress", "cat", "kind", *PICTURE_KEYS)
KEYS: dict[HeadingKind, tuple[str, ...]] = {
    "anomaly": ("type", "homebrew", "cat", "form", *PICTURE_KEYS),
    "person": _LEAD,
    "place": _LEAD,
    "thing": _LEAD,
    "lead": ("kind", *_LEAD),
    "opponent": _OPPONENT,
    "trace": _OPPONENT,
    "reaction": ("die",),
    "clock": ("length", "ticks", "hidden"),
    "task": ("length", "hidden"),
}
_EVERY_KEY = spellings(*{key: None for keys in KEYS.values() for key in keys})

_BULLET = r"\s*+(?:\\?[-*+] ++|• )?"
_SETTING = re.compile(
    rf"{_BULLET}[*_]{{0,3}}([^\W\d_][\w ]{{0,20}}?)[*_]{{0,3}} ?(?:::?|：|\\?=)(?:[*_]{{1,3}}(?!\S))?(.*)"
)
# With no colon, only a value that could be nothing else makes a setting.
_PLAIN_VALUES = (*TYPES, *get_args(AnomalyForm), *get_args(Ticks), "yes", "no", "true", "false")
_BARE_KEYS = (
    r"(?P<key>cat(?:egory)?|tag|talisman|length|stress|die)[*_]{0,3} ?[*_]{0,3}"
    r"(?=(?:\d[\d/–-]{0,9}|(?<=[ty] )(?-i:I{1,3}|IV|VI{0,2}))[*_]{0,3}(?:\.?$|[,;|)]| [(|·•]))"
    r"|(?P<word>type|form|ticks|hidden|opening)[*_]{0,3} "
    rf"(?=(?:{'|'.join(_PLAIN_VALUES)})\b[*_]{{0,3}}(?:\.?$|[,;|)]))"
)
_BARE_SETTING = re.compile(rf"{_BULLET}[*_]{{0,3}}(?:{_BARE_KEYS})(?P<value>.*)", re.IGNORECASE)
_GAP = re.compile(r"\[\[[^\[\]]*+]]|\[[^\[\]]*+]\([^()]*+\)|(?P<gap>[,;.]? ++(?:[|/·•–—-] ++)?\(?|[,;|])")
# Any way of saying that a clock is not for the board.
SAYS_HIDDEN = re.compile(
    r"(?:^|[-(\[,;|:–—])[ *_]{0,4}(?:(?:hidd?en|secret|private|(?:gm|dm|admin)[ -]only)[*_ ?]{0,4}"
    r"(?:$|[:=)\],;|.]|yes|true|from|until|clock|task)|(?:visible|public|shown)[*_ :=|]{1,6}(?:no|false)\b)"
    r"|\b(?:players|PCs) (?:(?:do|must|should|can|will|wo|ca)(?: ?not|n['’]t)|never) (?:yet )?(?:know|see)\b"
    r"|(?:\bnot|n['’]t|\bnever) (?:tell|show|reveal)(?: (?:it|this) to)? the (?:players|PCs)\b"
    r"|\b(?:hidden|secret) from the (?:players|PCs)\b",
    re.IGNORECASE | re.MULTILINE,
)
PUBLIC_NAME = " {public}"  # ends a heading whose brackets or dash belong to the name that players read
AFTER_QUESTION = re.compile(r"(?<=[?？]) [^?？]++$")  # in a trauma's heading, this may be its answer
ASIDE = re.compile(r" \(|[,;.] | [-–—] ")
_NUMBER = re.compile(r"\b\d{1,2}\b")
_BRACKETS = re.compile(r"\([^()]*\)")
_KEY_LIKENESS = 80
_LONGEST_VALUE = 3  # words. Anything longer is prose that happens to start with a key
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")
# The book numbers the types, as in "V. Toad".
TYPE_NUMERAL = re.compile(
    rf"(?:^|(?<=^\*\*))(?:type )?(?:[IV]{{1,3}}|\d)\\?[.):]? (?:[-–—] )?"
    rf"(?=[*_]{{0,3}}(?:the )?(?:{'|'.join(TYPES)})\b)",
    re.IGNORECASE,
)
_WHOSE = re.compile(r"^(?:sin|anomaly|execution)(?:['’]s)? (?=\w)", re.IGNORECASE)  # before a key
_FORM = re.compile("|".join(get_args(AnomalyForm)), re.IGNORECASE)
_READERS: dict[str, Callable[[str], str]] = {
    "form": lambda text: (
        found[0] if (found := _FORM.search(text)) else re.sub(r"(?i)^(?:form|type) ", "", text)
    ),
    "cat": lambda text: in_digits(re.sub(r"(?i)^cat(?:egory)? ?", "", text)),
    "length": lambda text: re.sub(r"(?i) (?:slash(?:es)?|segments?)$", "", text),
    "ticks": lambda text: re.sub(r"(?i)^(?:each|every|per|on|with) ", "", text),
    "die": lambda text: re.sub(r"^1 ?[-–] ?", "", text),
}


class Heading(NamedTuple):
    kind: HeadingKind
    name: str
    number: int | None


def read_heading(text: str) -> Heading | None:
    """Return the kind, name and number in a heading such as "Place: The quay", or None for an unknown kind."""
    match = _HEADING.fullmatch(text)
    if not match:
        return None
    name = (match["name"] or "").strip()
    kind = (_KINDS if name else _BARE_HEADINGS).get(fold_key(match["kind"]))
    number = int(match["number"]) if match["number"] else None
    return Heading(cast(HeadingKind, kind), name, number) if kind else None


def page_name(path: str) -> str:
    """Return a document's name, without its folder, its ending or the id that Notion adds."""
    return _PAGE_ENDING.sub("", path.rpartition("/")[2])


def slug(text: str) -> str:
    """Reduce text to its folded letters and digits."""
    return _NOT_IN_A_SLUG.sub("", fold_key(text))


def same_name(one: str, other: str) -> bool:
    """Whether two names match once an editor has made a file name of one."""
    return bare_slug(one) == bare_slug(other)


def bare_slug(text: str) -> str:
    """Reduce text to its folded letters and digits, without a leading "The" or "A"."""
    return slug(_ARTICLE.sub("", text))


def nearly(text: str) -> str | None:
    """Return the known heading that an unknown one was probably meant to be, or None."""
    match = _HEADING.fullmatch(text)
    if not match:
        return None
    typed, named = fold_key(match["kind"]), bool((match["name"] or "").strip())
    if not named and typed.removesuffix("s") in _KINDS:
        return None  # "Places" gathers the headings below it
    guess = closest(typed, _KINDS if named else _BARE_HEADINGS, _HEADING_LIKENESS)
    return guess and guess.capitalize() + ":" * named


def in_digits(number: str) -> str:
    """Turn a Roman numeral into digits, and leave anything else as it is."""
    return str(ROMAN.index(number) + 1) if number in ROMAN else number


def _facts(text: str) -> list[str]:
    """Split the value of a `Gives:` setting into the facts that it names."""
    facts = re.split(r"[,;&]| and ", re.sub(r"(?i)\bthe |\.$", "", text))
    return [re.sub(r"(?i)^trauma", "answer", fact.strip()) for fact in facts]


def split_setting(line: str) -> tuple[str, str]:
    """Split a `Key: value` line into its key as typed and the Markdown after it.

    Both are empty if it is no such line.
    """
    if (bare := _BARE_SETTING.fullmatch(line.rstrip())) is not None:
        return bare["key"] or bare["word"], re.sub(r"[*_]", "", bare["value"]).strip()
    match = _SETTING.fullmatch(line)
    return (match[1], match[2].strip()) if match else ("", "")


def plain_properties(front_matter: str) -> list[str]:
    """Return the lines of a page's properties that could only be settings, such as `cat: 3`, without colons."""
    lines = (re.sub(r"[\"']", "", line).replace(":", "", 1).rstrip() for line in front_matter.split("\n"))
    return [line for line in lines if line[:1].isalpha() and _BARE_SETTING.fullmatch(line)]


def is_asked(question: str) -> bool:
    """Whether a trauma's question has a question mark. Without one, a dash may be all that sets off its answer."""
    return "?" in question or "？" in question


def is_setting(line: str) -> bool:
    """Whether a line of a hunt's file has the form `Key: value`, with a key that the reader knows."""
    return key_of(split_setting(line)[0]) is not None


def settings_on(line: str, kind: HeadingKind) -> list[str]:
    """Split a line such as `Type: Ogre, CAT: 3` into one piece for each setting that this kind of heading takes."""
    if len(line) > limits.LINE or not key_of(split_setting(line)[0], kind):
        return [line]
    pieces, start, closing = [], 0, ""
    for gap in _GAP.finditer(line):
        before = line[start : gap.start()]
        if gap["gap"] and split_setting(before)[1] and key_of(split_setting(line[gap.end() :])[0], kind):
            pieces.append(before.removesuffix(closing))
            start, closing = gap.end(), ")" if "(" in gap[0] else closing
    return [*pieces, line[start:].rstrip().removesuffix(closing)]


def settings_in(notes: str, kind: HeadingKind) -> Iterator[tuple[str, object]]:
    """Yield each key and value that plain notes seem to give for a part of this kind, still to be validated.

    Those that would show the part to players, such as `Opening`, are left out.
    """
    lines = notes[: limits.FORM_TEXT].split("\n")
    if kind == "clock" and (length := re.match(r"\((\d{1,2})\b", notes)):
        yield "length", length[1]
    for typed, written in (
        split_setting(each) for line in lines for each in settings_on(line.strip("()"), kind)
    ):
        key = key_of(typed, kind)
        if key == "gives":
            yield key, [fold_key(fact) for fact in _facts(written) if not fact.endswith(("4", "5", "6"))]
        elif key in ("length", "stress") and len(numbers := _NUMBER.findall(_BRACKETS.sub("", written))) > 1:
            yield "sizes" if key == "length" else key, numbers
        elif key in ("length", "cat", "ticks"):
            yield key, str(value_of(key, without_aside(key, written))).lower()


def key_of(typed: str, kind: HeadingKind | None = None) -> str | None:
    """Return the setting that a typed key means under this kind of heading, or under any, or None."""
    return (_EVERY_KEY if kind is None else spellings(*KEYS.get(kind, ()))).get(
        fold_key(_WHOSE.sub("", typed))
    )


def nearly_key(typed: str, kind: HeadingKind) -> str | None:
    """Return the setting that a misspelt key was probably meant to be, or None."""
    return closest(typed, spellings(*KEYS.get(kind, ())), _KEY_LIKENESS)


def without_aside(key: str, value: str) -> str:
    """Return a setting's value without a remark that follows it, so that "2 (3 at night)" gives "2"."""
    return re.sub(r" \([^()]*\)", "", value) if key == "gives" else ASIDE.split(value, 1)[0]


def value_of(key: str, text: str) -> str | list[str] | None:
    """Return a setting's value in the form that validation expects, or None if it is prose and no value."""
    if key == "type":
        return text
    value = (
        _facts(text)
        if key == "gives"
        else [_READERS.get(key, str)(text.removesuffix(".").replace(" / ", "/"))]
    )
    if not text or any(len(each.split()) > (1 if key == "form" else _LONGEST_VALUE) for each in value):
        return None
    return value if key == "gives" else value[0]
