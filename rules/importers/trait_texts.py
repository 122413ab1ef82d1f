"""Gathers the traits that another tool's file or a pasted text describes, and makes a library of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from rules import limits
from rules.catalogue import find
from rules.catalogue.entries import spelling
from rules.catalogue.libraries import library_from
from rules.catalogue.resolving import library_key
from rules.documents.library import MOST_IN_LIBRARY, Library
from rules.documents.scale import worked_out
from rules.documents.trait import TEXT_LIMIT, Cost, Kind, Trait
from rules.events.uploads import TextRemarks
from rules.files.mistakes import shorten
from rules.files.trait_words import TERMS
from rules.files.validation import FileContents, FileDraft, Headed, file_schema
from rules.names import excerpt, fold, tidy_line, tidy_text
from rules.refusal import Refusal

MOST_LEFT_OUT = 100  # that a reply names

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\u00a0": " "})
_SPLIT_WORD = re.compile(r"\u00ad\n?|(?<=[a-z])-\n(?=[a-z])")
# A line that stops in mid-sentence: the next starts in lower case, or it is long and the next is no item or label.
_WRAPPED = re.compile(r"(?<=[^\n.!?:])\n(?=[a-z])|(?<=[^\n]{39}[a-z,])\n(?=[\w({+])(?![\w ]{1,20}:|\d+[.)] )")


@dataclass
class TraitText:
    """One trait, as the file describes it."""

    kind: Kind
    name: str
    text: str = ""
    notes: str = ""  # for the Admin alone
    # Its cost and uses, for a name that the catalogue lacks.
    terms: FileContents = field(default_factory=dict)
    group: str = ""  # such as a power's defiance, which also tells two of one name apart


@dataclass
class TraitTexts:
    """All that was read from one upload."""

    found: list[TraitText] = field(default_factory=list)
    remarks: TextRemarks = field(default_factory=TextRemarks)

    def leave_out(self, name: str) -> None:
        """Note that a name in the file was left out, for the report."""
        self.remarks.left_out.append(shorten(name))

    def finish(self) -> tuple[Library, TextRemarks]:
        """Return the library of all that was found, and what the Admin should know about the rest."""
        namesakes: dict[object, list[TraitText]] = defaultdict(list)
        for each in self.found:
            if each.text or each.notes or not find(each.kind, each.name):
                namesakes[library_key(each.kind, each.name)].append(each)
        if len(namesakes) > MOST_IN_LIBRARY:
            problem = "That file has {count} traits, and a library holds {limit}. Load fewer."
            raise Refusal(problem, count=len(namesakes), limit=MOST_IN_LIBRARY)
        taken, schema = set(namesakes), file_schema(Trait)
        traits = [
            (each.kind, FileDraft(self._keys(each), Trait, schema).finish())
            for same in namesakes.values()
            for each in self._told_apart(same, taken)
        ]
        left_out = list(dict.fromkeys(self.remarks.left_out))
        self.remarks.left_out = left_out[:MOST_LEFT_OUT]
        self.remarks.more_left_out = len(left_out[MOST_LEFT_OUT:])
        return library_from(traits), self.remarks

    def _told_apart(self, same: list[TraitText], taken: set[object]) -> Iterator[TraitText]:
        """Yield each different trait of one name. The texts of a catalogue's entry are joined, and others renamed."""
        entry = find(same[0].kind, same[0].name)
        distinct = list({(each.text, each.notes): each for each in same}.values())
        groups = ("", spelling(entry.group)) if entry else ()
        others = [each for each in distinct if spelling(each.group) not in groups]
        first, *parts = [each for each in distinct if spelling(each.group) in groups] or [others.pop(0)]
        first.text = "\n\n".join(filter(None, (each.text for each in (first, *parts))))
        first.notes = "\n\n".join(filter(None, (each.notes for each in (first, *parts))))
        if len(others) >= limits.ENTRIES:
            problem = "That file has {count} different traits called “{name}”. Give them names of their own."
            raise Refusal(problem, count=len(others) + 1, name=shorten(first.name))
        yield first
        for each in others:
            label = excerpt(tidy_line(each.group[: limits.NAME]), limits.NAME // 3)
            start = excerpt(each.name, limits.NAME // 2)
            names = (f"{start} ({label if label and number == 1 else max(2, number)})" for number in count(1))
            each.name = next(name for name in names if library_key(each.kind, name) not in taken)
            taken.add(library_key(each.kind, each.name))
            self.remarks.renamed.append(each.name)
            yield each

    def _keys(self, found: TraitText) -> FileContents:
        """Return a found trait's keys as a library file has them. Text that is too long goes into its notes."""
        entry = find(found.kind, found.name)
        name = entry.name if entry else excerpt(found.name, limits.NAME)
        text, rest = ("", found.text) if found.kind == "domain" else _split(found.text)
        if text and rest:
            self.remarks.too_long.append(name)
        written = {"text": text, "notes": "\n\n".join(filter(None, (worked_out(rest, None), found.notes)))}
        if found.kind in ("power", "ability") and not entry:
            written["group"] = excerpt(usable_name(found.group), limits.NAME)
        keys = {key: words for key, words in written.items() if words} | ({} if entry else found.terms)
        return Headed(f"“{shorten(name)}”", name=name, **keys)


def _split(text: str) -> tuple[str, str]:
    """Split a text that is too long for a trait at the last end of a line or sentence that fits."""
    if len(text) <= TEXT_LIMIT:
        return text, ""
    end = max(text.rfind(mark, TEXT_LIMIT // 2, TEXT_LIMIT) for mark in ("\n", ". ")) + 1 or TEXT_LIMIT
    return text[:end].strip(), text[end:].strip()


def usable_name(name: str) -> str:
    """Return a file's name for a trait on one line, or nothing if it has no letters."""
    line = tidy_line(name[: limits.LINE].translate(_LIGATURES), limits.TEXT)
    return line if fold(line) else ""


def unwrapped(text: str) -> str:
    """Return text without the line breaks, hyphens and ligatures that a printed page put into it."""
    lines = (" ".join(line.split()) for line in text.translate(_LIGATURES).splitlines())
    joined = _WRAPPED.sub(" ", _SPLIT_WORD.sub("", "\n".join(lines)))
    return re.sub(r"\n{3,}", "\n\n", tidy_text(joined, limits.PROSE))


def stated_terms(line: str) -> tuple[FileContents, bool]:
    """Read the cost, uses and roll in a line such as "Instant, 1 burst, 1/scene". Also say if that is all of it."""
    terms: FileContents = {}
    parts = [TERMS.read(part) for part in re.split("[,|]", line[: limits.LINE].strip("[] ")) if part.strip()]
    for said in (dict(pairs) for pairs in parts if pairs is not None):
        if cost := {key: said.pop(key) for key in said.keys() & Cost.model_fields.keys()}:
            terms["cost"] = terms.get("cost", {}) | cost
        elif not said:  # "free"
            terms.setdefault("cost", {})
        terms |= said
    return terms, None not in parts and len(line) <= limits.LINE
