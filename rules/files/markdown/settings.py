"""The `- Key: value` lines of a section."""

import re
from collections.abc import Callable
from typing import get_args

from rules import limits
from rules.data import TYPES
from rules.documents.plan import AnomalyForm, Ticks
from rules.files.markdown.headings import HeadingKind
from rules.files.spelling import closest, fold_key, spellings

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
_BARE = (
    r"(?P<key>cat(?:egory)?|tag|talisman|length|stress|die)[*_]{0,3} ?[*_]{0,3}"
    r"(?=\d[\d/–-]{0,9}[*_]{0,3}(?:\.?$|[,;|)]| [(|·•]))"
    r"|(?P<word>type|form|ticks|hidden|opening)[*_]{0,3} "
    rf"(?=(?:{'|'.join((*TYPES, *get_args(AnomalyForm), *get_args(Ticks)))}|yes|no)\b[*_]{{0,3}}(?:\.?$|[,;|)]))"
)
_BARE_SETTING = re.compile(rf"{_BULLET}[*_]{{0,3}}(?:{_BARE})(?P<value>.*)", re.IGNORECASE)
_GAP = re.compile(r"\[\[[^\[\]]*+]]|\[[^\[\]]*+]\([^()]*+\)|(?P<gap>[,;.]? ++(?:[|/·•–—-] ++)?\(?|[,;|])")
# Any way of saying that a clock is not for the board.
SAYS_HIDDEN = re.compile(
    r"(?:^|[-(\[,;|:–—])[ *_]{0,4}(?:(?:hidd?en|secret|private|(?:gm|dm|admin)[ -]only)[*_ ?]{0,4}"
    r"(?:$|[:=)\],;|.]|yes|true|from|until|clock|task)|(?:visible|public|shown)[*_ :=|]{1,6}(?:no|false)\b)",
    re.IGNORECASE | re.MULTILINE,
)
ASIDE = re.compile(r" \(|[,;.] | [-–—] ")
_LIKENESS = 80
_LONGEST_VALUE = 3  # words. Anything longer is prose that happens to start with a key


def _facts(text: str) -> list[str]:
    facts = re.split(r"[,;&]| and ", re.sub(r"(?i)\bthe |\.$", "", text))
    return [re.sub(r"(?i)^trauma", "answer", fact.strip()) for fact in facts]


_READERS: dict[str, Callable[[str], str]] = {
    "form": lambda text: re.sub(r"(?i)^.*/ ?|^form ", "", text),  # "Form I/Severed"
    "cat": lambda text: re.sub(r"(?i)^cat ?", "", text),
    "length": lambda text: re.sub(r"(?i) slash(?:es)?$", "", text),
    "ticks": lambda text: re.sub(r"(?i)^(?:each|every|per|on|with) ", "", text),
    "die": lambda text: re.sub(r"^1 ?[-–] ?", "", text),
}


def split_setting(line: str) -> tuple[str, str]:
    """A line's key as it was typed, and the Markdown after it. Both are empty if it has none."""
    if (bare := _BARE_SETTING.fullmatch(line.rstrip())) is not None:
        return bare["key"] or bare["word"], re.sub(r"[*_]", "", bare["value"]).strip()
    match = _SETTING.fullmatch(line)
    return (match[1], match[2].strip()) if match else ("", "")


def is_setting(line: str) -> bool:
    return key_of(split_setting(line)[0]) is not None


def settings_on(line: str, kind: HeadingKind) -> list[str]:
    """A line such as `Type: Ogre, CAT: 3`, cut before each further key of this kind of heading."""
    if len(line) > limits.LINE or not key_of(split_setting(line)[0], kind):
        return [line]
    pieces, start, closing = [], 0, ""
    for gap in _GAP.finditer(line):
        before = line[start : gap.start()]
        if gap["gap"] and split_setting(before)[1] and key_of(split_setting(line[gap.end() :])[0], kind):
            pieces.append(before.removesuffix(closing))
            start, closing = gap.end(), ")" if "(" in gap[0] else closing
    return [*pieces, line[start:].rstrip().removesuffix(closing)]


def key_of(typed: str, kind: HeadingKind | None = None) -> str | None:
    """The key under this kind of heading, or under any."""
    return (_EVERY_KEY if kind is None else spellings(*KEYS.get(kind, ()))).get(fold_key(typed))


def nearly_key(typed: str, kind: HeadingKind) -> str | None:
    return closest(typed, spellings(*KEYS.get(kind, ())), _LIKENESS)


def without_aside(key: str, value: str) -> str:
    """“2 (3 at night)” is 2."""
    return re.sub(r" \([^()]*\)", "", value) if key == "gives" else ASIDE.split(value, 1)[0]


def value_of(key: str, text: str) -> str | list[str] | None:
    """What validation should see, or None for prose."""
    if key == "type":
        return text
    value = (
        _facts(text)
        if key == "gives"
        else [_READERS.get(key, str)(text.removesuffix(".").replace(" / ", "/"))]
    )
    if not text or any(len(each.split()) > _LONGEST_VALUE for each in value):
        return None
    return value if key == "gives" else value[0]
