"""Finds an anomaly's facts wherever notes state them: after a label, in a table, a quote or the page's properties."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, get_args

from rules import limits
from rules.data import TYPES
from rules.documents.plan import AnomalyForm
from rules.files.markdown.keywords import ROMAN, TYPE_NUMERAL, in_digits
from rules.files.markdown.lists import split_name
from rules.files.markdown.prose import TABLE_RULE

# Each fact, with the labels that the book and its readers give it, in English, Spanish and Portuguese.
_LABELS = {
    "type": r"(?:(?:sin|anomaly)(?:'s|’s)?[ _-]?)?(?:type|archetype|class(?:ification)?)|type of (?:sin|anomaly)"
    r"|tipo(?: de pecado)?",
    "cat": r"(?:(?:sin|anomaly)(?:'s|’s)?[ _-]?)?cat(?:egory)?|categor[ií]a",
    "form": r"(?:(?:sin|anomaly)(?:'s|’s)?[ _-]?)?form",
    "name": r"(?:(?:sin|anomaly)(?:'s|’s)?[ _-]?)?name|code ?name|designation|(?:the )?(?:sin|anomaly|monster)"
    r"|pecado",
    "host": r"(?:the )?host(?:[ _-](?:name|identity))?|hu[eé]sped|anfitri[oó]n|hospedeir[oa]",
    "palace": r"(?:the )?palace(?:[ _-]location)?|pal[aá]cio",
    "incident": r"(?:the )?(?:(?:inciting[ _-])?incidente?|hook)",
    "domain": r"domains?(?: \d)?",
    "trauma": r"traumas?(?: #?\d)?",
}
_KEY = "(?P<label>" + "|".join(f"(?P<{fact}>{labels})" for fact, labels in _LABELS.items()) + ")"
_GLOSS = r"(?: ?\([^()]{1,30}\)| ?/ ?\w{1,15}(?: \w{1,15})?)?"  # "Category (CAT)", "Name / Alias"
_WHOLE_KEY = re.compile(rf"\W*{_KEY}{_GLOSS}\W*", re.IGNORECASE)
_LABEL = re.compile(
    rf"(?:^\W{{0,9}}|[|·•;,(/—–] *+|[.-] ++|  ){_KEY}{_GLOSS} ?(?:::?|：|=|\t|(?<= )[-–—] )", re.IGNORECASE
)
_ANY_LABEL = re.compile(r"[\w ()/]{1,30}:")
_STYLE = re.compile(r"[*\\`]|(?<![^\W_])_+|_+(?![^\W_])|\[/?[biu]]|</?(?:[biu]|em|strong)>")
_LINE_BREAK = re.compile(r"<br ?/?>")
_BOLD_LABEL = re.compile(r"^(?:[-*+] )?\*\*\w[\w ]{1,29}(?=\*\* +[^\Wa-z])")  # with no colon, in a stat block
_ANSWER = re.compile(r"\W{0,3}(?:answer|a) ?\d?:", re.IGNORECASE)
_QUOTE_MARKS = re.compile(r"^(?: *+>)++ ?")

_TYPE = "|".join(TYPES)
_TRANSLATED_TYPES = {
    "ogre": "ogro",
    "idol": "[ií]dolo",
    "hound": "sabueso|sabujo|cão(?: de caça)?",
    "centipede": "ciempi[eé]s|centop[eé]ia",
    "toad": "sapo",
    "lord": "señor|senhor|lorde",
}
_TRANSLATED_TYPE = re.compile(
    "^(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _TRANSLATED_TYPES.items()) + r")\b", re.I
)
_FORM = "|".join(get_args(AnomalyForm))
_NUMBER = rf"[0-7]|(?-i:{'|'.join(ROMAN)})"
_VALUES = {
    "type": re.compile(rf"\W*(?:the |an? )?({_TYPE})s?(?:[ -](?:type|sin))?(?= ?[^\w\s]| cat|\s*$)\W*", re.I),
    "cat": re.compile(rf"\W*(?:cat(?:egory)?\W{{0,3}})?({_NUMBER})\b\W*", re.IGNORECASE),
    "form": re.compile(rf"\W*(?:(?:(?:form|type) ?)?(?:[123]|I{{1,3}})\W*)?({_FORM})\b\W*", re.IGNORECASE),
}
_UNLABELLED = re.compile(
    rf"\b(?:(?P<type>{_TYPE})|cat(?:egory)?\W{{0,2}}(?P<cat>{_NUMBER})|(?P<form>{_FORM}))\b", re.I
)
_IN_A_SENTENCE = re.compile(rf"\bcat(?:egory)?[ -]?[0-7] (?:(?:{_FORM}) )?(?:{_TYPE})\b", re.IGNORECASE)
_ONLY_JOINS = re.compile(r"(?:\W|\b(?:the|an?|sin|anomaly|type|form|[IV]{1,3})\b)*+", re.IGNORECASE)
_QUOTED = re.compile(r"[\"“]([^\"“”]{2,60})[\"”]")
_ESCAPED = re.compile(r"[\W\d_]*&#\d")  # an export does this to a line that is only notes
# Most text has neither a label nor a value, and this is the quick way to tell.
_MAY_STATE = re.compile(rf"[:：=|\t]|\*\* | [-–—] |cat|{_TYPE}|{_FORM}", re.IGNORECASE)
_PROPERTY_LIST = re.compile(r"\n *- +")

MOST_LINES = 100  # that are searched in one block
SETTINGS = ("type", "cat", "form", "name")


class Stated(NamedTuple):
    """One fact about an anomaly, as notes state it."""

    fact: str  # a key of `_LABELS`
    label: str  # as it was typed
    value: str  # Markdown, but for one of `SETTINGS`
    lines: range = range(0)  # those that say nothing else


def stated_in(lines: Sequence[str], first: int = 0) -> Iterator[Stated]:
    """Yield the facts that a block of Markdown states. `first` is the number of its first line."""
    lines = lines[:MOST_LINES]
    if not any(_MAY_STATE.search(line, 0, limits.TEXT) for line in lines):
        return
    lines = [_BOLD_LABEL.sub(r"\g<0>:", _QUOTE_MARKS.sub("", line)) for line in lines]
    lines = [_STYLE.sub("", _LINE_BREAK.sub("  ", line)) for line in lines]
    for label, value in table_pairs(lines):
        if key := _WHOLE_KEY.fullmatch(label):
            yield from _read(key, value, range(0))
    for at, line in enumerate(lines):
        if len(line) <= limits.FORM_TEXT and not _ESCAPED.match(line) and not line.lstrip().startswith("|"):
            yield from _on_line(lines, at, first)


def stated_in_properties(front_matter: str) -> Iterator[Stated]:
    """Yield the facts among a page's properties, which also stay as they are."""
    lines = re.sub(r"[\"'\[\]]", "", _PROPERTY_LIST.sub(", ", front_matter)).replace(":,", ":").split("\n")
    return (each._replace(lines=range(0)) for line in lines for each in stated_in([line]))


def stated_in_heading(heading: str) -> Iterator[Stated]:
    """Yield the facts in a heading's asides, as in "The Weeper (Ogre, CAT 2)"."""
    for piece in re.split(r"[()\[\]:—–|,]| - ", heading[: limits.LINE]):
        yield from _unlabelled(piece, range(0))


def table_pairs(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each cell of a pipe table with the one to its right, then each head with the cell below it."""
    rule = next((at for at, line in enumerate(lines) if at and TABLE_RULE.fullmatch(line)), None)
    if rule is None:
        return
    rows = [
        [cell.strip(" *_:") for cell in line.strip().strip("|").split("|")]
        for line in (lines[rule - 1], *lines[rule + 1 : rule + limits.LINKS])
    ]
    if len(rows) == 2 and (
        len(rows[0]) != 2 or _WHOLE_KEY.fullmatch(rows[0][1]) or rows[1][0][:1].isdecimal()
    ):
        yield from zip(*rows, strict=False)
        return
    for cells in rows:
        yield from zip(cells[::2], cells[1::2], strict=False)


def _on_line(lines: Sequence[str], at: int, first: int) -> Iterator[Stated]:
    """Yield the facts on one line. The last may go on below it."""
    line = lines[at]
    labels = list(_LABEL.finditer(line, 0, limits.TEXT))
    if not labels:
        yield from _unlabelled(
            line[: limits.TEXT], range(first + at, first + at + (len(line) <= limits.TEXT))
        )
        return
    below = list(takewhile(lambda each: _goes_on(line, each), lines[at + 1 : at + limits.LINKS]))
    ends = [*(each.start() for each in labels[1:]), len(line)]
    yield from _unlabelled(line[: labels[0].start()], range(0))
    is_alone = len(labels) == 1 and labels[0].start() == 0
    for label, end in zip(labels, ends, strict=True):
        value = line[label.end() : end].strip()
        more = below if end == len(line) and not any(label[fact] for fact in SETTINGS) else []
        own = range(first + at, first + at + 1 + len(more)) if is_alone else range(0)
        yield from _read(label, "\n".join([value, *more]).strip(), own)


def _goes_on(line: str, below: str) -> bool:
    """Whether a line continues one above it, as a sub-bullet or the rest of a paragraph does."""
    deeper = len(below) - len(below.lstrip()) > len(line) - len(line.lstrip())
    is_prose = line[0].isalpha() and not (_ANY_LABEL.match(below) or any(_unlabelled(below, range(0))))
    return (
        bool(below.strip())
        and (deeper or is_prose or below[0].islower() or bool(_ANSWER.match(below)))
        and not _LABEL.match(below.lstrip())
    )


def _read(label: re.Match[str], value: str, lines: range) -> Iterator[Stated]:
    """Yield what a label's value states, if it is a value that the label can have."""
    fact, typed = next(each for each in _LABELS if label[each]), label["label"]
    english = _TRANSLATED_TYPE.sub(lambda found: str(found.lastgroup), value)
    if fact in ("name", "type") and _VALUES["type"].match(english):  # "Sin: Ogre"
        fact, value = "type", english
    if fact == "name":
        quoted = _QUOTED.search(value)
        name = split_name(quoted[1] if quoted else value, is_heading=True)[0]
        if name:
            yield Stated(fact, typed, name, lines if name == value else range(0))
    elif fact not in SETTINGS:
        if value:
            yield Stated(fact, typed, value, range(0) if re.search(r"[<\[]", value) else lines)
    elif found := _VALUES[fact].match(value := TYPE_NUMERAL.sub("", value)):
        yield Stated(
            fact, typed, in_digits(found[1]).lower(), lines if found.end() == len(value) else range(0)
        )
    if fact in SETTINGS:
        yield from stated_in_heading(value)


def _unlabelled(text: str, lines: range) -> Iterator[Stated]:
    """Yield the facts in text that is nothing else, such as "Ogre, CAT 2", or that says "a CAT 2 Ogre"."""
    if not _ONLY_JOINS.fullmatch(_UNLABELLED.sub("", text)):
        sentence = _IN_A_SENTENCE.search(text)
        text, lines = sentence[0] if sentence else "", range(0)
    for found in _UNLABELLED.finditer(text):
        assert found.lastgroup
        yield Stated(found.lastgroup, found[0], in_digits(found[found.lastgroup]).lower(), lines)
