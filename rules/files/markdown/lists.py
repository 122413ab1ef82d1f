"""Finds the lists in plain notes: of named things, such as people, and of questions with their answers."""

import re
from textwrap import dedent
from typing import NamedTuple

from rules import limits
from rules.documents.plan import paragraphs
from rules.documents.read_aloud import ends_sentence, is_private_label, name_asides

_MARKER = re.compile(r"(?:[-*+•]|[a-z]\)|(?P<number>\d{1,3})[.)]) ++(?:\[[ xX]] ++)?")
# Such as `Ann Lee: the pilot`, or `Ann Lee. The pilot`.
_RUN_IN = re.compile(
    r"(?:[^\Wa-z\d][^\n:!?]{1,59}?(?::| [-–—])|(?:[^\Wa-z\d][\w'’-]++ ){1,3}[^\Wa-z\d][\w'’-]{3,}+\.) ++\S"
)
_NAME_END = re.compile(
    r"[:;,!?|=→]|\s[-–—(\[]|[–—]|--|(?<![A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})\.(?!\S)"
    r"| (?:->|<-|(?i:a\.?k\.?a\b|alias |also known |who |whose ))"
)
# With one of these, an entry's first words say something, whether or not a full stop ends them.
_VERB = re.compile(
    r" (?:is|are|was|were|has|have|had|did|does|knows|knew|shows|says|proves|reveals|hides|hid|saw|wants|stole|took"
    r"|owes|paid|lies|(?<![Tt]he )[a-z]{2,}ed(?= (?:[A-Z]|(?:the|an?|his|her|their|him|it|to|by|about)\b))) "
)
_CAPITALISED = re.compile(r"(?:[^\Wa-z\d][\w.'’-]*+(?: (?:of|the|de|van|von))*+ )+")
_PRONOUN = re.compile(r"(?:the|an?|he|she|it|they|there|this|if|when|no|some|all|any\w*|in|on|at)\b ?", re.I)
_NUMBERED = re.compile(r"\d[.)] |(?:- )?(?:trauma|question|q) ?#?\d\b|\| ?\d ?\|", re.IGNORECASE)
# What stands before a question: a list's marker, a table's first cells, or a label.
_ENTRY = re.compile(
    rf"^(?:{_MARKER.pattern}|\|(?: ?\d ?\|)? *)?(?:(?:trauma|question|q) ?#?\d? ?[-–—:.)] *)?", re.IGNORECASE
)
_QUESTION = re.compile(r"[\"“]?(?P<question>[^.!?？|]{3,300}[?？])[\"”]?[-–—:=>→| ]*+(?P<answer>.*)")
_ANSWER_LABEL = re.compile(r"\A(?:(?:\w+ )?answer|a) ?\d? ?: *", re.IGNORECASE)
_NAME_WORDS = 6


class Item(NamedTuple):
    """One entry of a list, with all that stands under it."""

    text: str
    number: int | None = None


def split_list(notes: str) -> tuple[list[Item], str]:
    """Return the entries of the lists and tables in some notes, and the text that is in neither.

    With no list, each line such as `Ann Lee: the pilot` starts an entry.
    """
    lines = notes.split("\n")
    is_listed = any(_MARKER.match(line) or line.startswith("|") for line in lines)
    entries: list[tuple[int | None, list[str]]] = []
    outside: list[str] = []
    heads: list[str] = []
    current = outside
    for above, line in zip(["", *lines], lines, strict=False):
        if line.startswith("|") and not above.startswith("|"):
            heads = _cells(line)
        elif line.startswith("|"):
            entries.append(_table_row(heads, _cells(line)))
            current = outside
        elif marker := _MARKER.match(line):
            entries.append((int(marker["number"] or 0) or None, current := [line[marker.end() :]]))
        elif not is_listed and _RUN_IN.match(line):
            entries.append((None, current := [line]))
        else:
            current = outside if not above and line[:1].strip() else current
            current.append(line)
    items = [Item(f"{first}\n{dedent(chr(10).join(below))}".strip(), n) for n, (first, *below) in entries]
    return items, "\n".join(outside).strip() if items else notes


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().strip("|").split("|")]


def _table_row(heads: list[str], cells: list[str]) -> tuple[int | None, list[str]]:
    """Return a row's number, if it has one, and its lines: its name, then the other cells under their heads.

    The name is in the column `Name`, or else in the first that is not headed as a secret.
    """
    number = int(cells[0]) if len(cells) > 1 and re.fullmatch(r"\d{1,3}", cells[0]) else None
    columns = list(zip([*heads, *[""] * len(cells)], cells, strict=False))[number is not None :]
    _, first = named = min(columns, key=lambda each: (each[0].lower() != "name", is_private_label(each[0])))
    others = [each for each in columns if each is not named]
    return number, [first, *(f"{head}: {cell}" if head else cell for head, cell in others if cell)]


def split_name(text: str, *, is_heading: bool = False) -> tuple[str, str]:
    """Return the name that an entry starts with, and its other words.

    Players may come to read the name, so it is empty if the entry starts with a sentence or gives something away.
    """
    line = text.partition("\n")[0][: limits.LINE]
    ends = [line.find(aside) for aside in name_asides(line)]
    ends += [found.start()] if (found := _NAME_END.search(line)) else []
    end = min(ends, default=len(line))
    name, rest = line[:end].strip(' "“”'), text[end:].lstrip(":;,.|=→–—- \n")
    is_sentence = not (is_heading or name.istitle()) and (
        ends_sentence(line[: end + 1]) or _VERB.search(name)
    )
    if is_sentence or len(name.split()) > _NAME_WORDS + 2 * is_heading or len(name) > limits.NAME:
        start = _CAPITALISED.match(line[: limits.NAME])
        name, rest = (start[0].strip() if start and _PRONOUN.sub("", start[0], 1) else ""), text
        name = re.sub(r"(?: (?:of|the|de|van|von))+$", "", name) if " " in name else ""
    is_name = any(map(str.isalpha, name)) and not is_private_label(name)
    return (name, rest) if is_name else ("", text)


class QuestionAndAnswer(NamedTuple):
    question: str
    answer: str


def split_questions(notes: str, most: int) -> tuple[list[QuestionAndAnswer], str]:
    """Return the first `most` questions in some notes with their answers, and the text that is left.

    An entry with no question in it is taken for an answer alone.
    """
    lines = notes.split("\n")
    outer = {at: _ENTRY.sub("", line) for at, line in enumerate(lines) if line[:1].strip()}
    asking = {at: found for at, line in outer.items() if (found := _QUESTION.fullmatch(line))}
    listed = [at for at in outer if _MARKER.match(lines[at])]
    is_one_each = len(listed) == most and all(at in listed and each["answer"] for at, each in asking.items())
    starts = [at for at in outer if _NUMBERED.match(lines[at])] or (
        listed if is_one_each else [*asking] or listed
    )
    if not starts:
        return [], notes
    taken, ends, answered = starts[:most], [*starts[1:], len(lines)], []
    for at, end in zip(taken, ends, strict=False):
        asked = asking.get(at)
        question, beside = (asked["question"].strip(), asked["answer"]) if asked else ("", outer[at])
        answered.append(QuestionAndAnswer(question, _answer(beside, lines[at + 1 : end])))
    is_table = lines[starts[0]].startswith("|") and taken == starts  # then its heads have done their work
    below = lines[starts[most] :] if taken != starts else []
    return answered, paragraphs("\n".join(lines[: max(0, starts[0] - is_table)]), "\n".join(below))


def _answer(beside: str, below: list[str]) -> str:
    """Join the words beside a question to those below it, without a first bullet or `Answer:`."""
    text = f"{beside.rstrip('| ')}\n{dedent(chr(10).join(below))}".strip()
    return _ANSWER_LABEL.sub("", text.removeprefix("- "))
