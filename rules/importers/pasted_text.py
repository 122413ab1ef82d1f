"""Traits in Markdown, or in text pasted from a PDF: a heading, or a line that is only a name, begins each one.

A name that several kinds share is settled by the headings and the trait before it, and is never guessed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rules import limits
from rules.catalogue import KINDS, CatalogueEntry, find
from rules.catalogue.entries import spelling
from rules.documents.library import LIST_OF
from rules.documents.read_aloud import names_the_admin
from rules.documents.trait import Kind
from rules.files.markdown.prose import ProseReader, text_of
from rules.files.markdown.source import MarkdownSource
from rules.files.mistakes import Remarks, fold_key, spellings
from rules.importers.foundry_items import with_our_marks
from rules.importers.tool_names import name_in_group
from rules.importers.trait_texts import TraitText, TraitTexts, stated_terms, unwrapped, usable_name

_BARE = 7  # the level of a name that has no heading's mark: below every heading
_MEMBERS: dict[Kind, Kind] = {"defiance": "power", "agenda": "ability"}
_OTHER_WORDS: dict[Kind, tuple[str, ...]] = {
    "power": ("defiances_powers", "passives", "quirks"),
    "ability": ("agenda_abilities",),
    "gear": ("kit", "items", "equipment", "kit_expansions"),
}
_KIND_WORDS = {
    word: kind
    for kind, listed in LIST_OF.items()
    for word in spellings(kind, listed, *_OTHER_WORDS.get(kind, ()))
}
_AFTER_SENTENCE = re.compile(r"(?<=[.!?]\n)[A-Z][^\n]{0,60}+(?=\n)")
_NUMBERING = re.compile(r"^(?:\d{1,2}|[IVX]{1,4})[.):] +")
_ASIDE = re.compile(r" *(?:[(\[]([^()\[\]]*)[)\]]|[-–—] (.*))$")
_FIELD = re.compile(
    r"(?:- )?(kind|type|cost|uses|roll|notes?|(?:gm|dm|admin)(?:'s)? notes?): *(.+)", re.IGNORECASE
)
_SENTENCE_END = tuple('.!?:)"”')


class _Line(NamedTuple):
    text: str
    level: int = 0  # of its heading, or 0
    secret: bool = False  # from a comment, a spoiler or the like


@dataclass
class _Section:
    """What stands under one name. It is a trait once it has a kind."""

    name: str
    level: int
    kind: Kind | None = None
    entry: CatalogueEntry | None = None
    holds: Kind | None = None  # the kind of the traits under it
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    private_level: int = 0  # of the subheading, such as "GM only", that its next lines stand under
    is_secret: bool = False  # it stands under a domain, or under such a heading
    group: str = ""  # the defiance or agenda that it stands under
    is_shared_name: bool = False

    def add(self, line: str) -> None:
        """Add a line to the section's text or, if it is secret, to its notes."""
        (self.notes if self.private_level or self.is_secret else self.lines).append(line)

    @property
    def is_unknown(self) -> bool:
        return not (self.kind or self.holds)


def read_pasted_text(text: str, title: str, texts: TraitTexts) -> None:
    """Read one document. `title` names the trait that its first lines are about, as a page's file name does."""
    reader = _Reader(title)
    lines = list(_lines(text))
    for at, line in enumerate(lines):
        reader.read(line, lines[at - 1].text if at else "", lines[at + 1].text if at + 1 < len(lines) else "")
    for section in reader.sections:
        _finish(section, texts)


def _lines(text: str) -> Iterator[_Line]:
    """Yield a document's lines without their Markdown or page numbers, with an empty one between paragraphs."""
    # A PDF's indents would make blocks of code.
    text = re.sub(r"(?m)^[ \t]++(?![-*+] )", "", "\n".join(with_our_marks(text).splitlines()))
    # It has no empty lines either, and a whole book is too long for one paragraph.
    text = _AFTER_SENTENCE.sub(lambda line: "\n" * bool(_entries(line[0])) + line[0], text)
    source = MarkdownSource("", text, Remarks())
    for block in source.blocks:
        prose, secret = ProseReader(source), source.is_wrapped(block) or source.is_in_unclosed_comment(block)
        lines = prose.blocks([block]).split("\n")
        level = int(block.tag[1]) if block.type == "heading" and len(lines) == 1 else 0
        if source.gap_before(block) != "\n":
            yield _Line("")
        if re.match(r"(\*\*|__)[^*_\n]+\1:? *(?:\n|$)", text_of(block)):
            level = level or _BARE
        for line in lines:
            if not line.strip().isdigit():
                yield _Line(line.strip(), level, secret)
            level = 0
        yield from (_Line(aside, secret=True) for aside in prose.asides)


class _Reader:
    def __init__(self, title: str) -> None:
        self.sections: list[_Section] = []
        self._open: list[_Section] = []  # those that the next line stands under, outermost first
        level = 0 if title else _BARE
        self._begin(self._named(title, level) or _Section(title, level))

    def read(self, line: _Line, before: str, after: str) -> None:
        """Take one line of pasted text as a secret note, a heading, the start of a trait or more of its text."""
        current = self.sections[-1]
        if line.secret:
            current.notes.append(line.text)
        elif line.level:
            self._heading(line.text, line.level)
        elif not self._begins_trait(line.text, before, after):
            current.add(line.text)

    def _heading(self, text: str, level: int) -> None:
        """Begin a section at a heading, or keep the heading as part of the current trait."""
        current = self.sections[-1]
        if section := self._named(text, level):
            self._begin(section)
        elif current.kind and level > current.level and (names_the_admin(text) or not current.holds):
            if not 0 < current.private_level < level:
                current.private_level = level if names_the_admin(text) else 0
            current.add(text)
        else:
            self._begin(self._unknown(text, level))

    def _begins_trait(self, text: str, before: str, after: str) -> bool:
        """Begin a section if this line of a paragraph is a name, or starts with one, and say whether it does."""
        runs_on = before and text[:1].islower()
        if runs_on or not text or text.startswith(("- ", "•")) or _FIELD.fullmatch(text):
            return False
        if section := self._name_alone(text, before, after):
            self._begin(section)
            return True
        name, _, rest = text.partition(": ")
        current = self.sections[-1]
        section = self._named(name, _BARE) if rest and len(name) <= limits.NAME else None
        if section is None or section.entry in (None, current.entry):
            return False
        is_next_in_list = current.level == _BARE and section.kind == current.kind
        if not (current.is_unknown or section.kind == current.holds or is_next_in_list):
            return False
        self._begin(section)
        section.add(rest)
        return True

    def _name_alone(self, text: str, before: str, after: str) -> _Section | None:
        """Return the section that a line begins by being only a name, and not the short line of a sentence."""
        if len(text) > 2 * limits.NAME or text.endswith((".", ",", ";")):
            return None
        current, follows_end = self.sections[-1], not before or before.endswith(_SENTENCE_END)
        section = self._named(text, _BARE)
        in_sentence = not follows_end and not text.isupper()
        # The rest of a domain's text must not become another trait's, which players could read.
        leaves_domain = section and current.kind == "domain" != section.kind
        if section and not (in_sentence and (after[:1].islower() or leaves_domain)):
            return section
        has_heading = current.level < _BARE - 1
        is_capitals = text.isupper() and sum(map(str.isalpha, text)) > len("CAT") and not has_heading
        is_labelled = not before and _FIELD.fullmatch(after)
        if follows_end and any(current.lines) and ": " not in text and (is_capitals or is_labelled):
            return self._unknown(text, _BARE)
        return None

    def _begin(self, section: _Section) -> None:
        """Open a section under those above it, and work out whether it is secret."""
        if section.level == _BARE and section.holds:
            if any(each.entry is section.entry is not None for each in self._open):
                return  # the heading that each page of a chapter repeats
            section.level -= 1  # the bare names after it are its members
        above = self._above(section.level)
        section.is_secret = (names_the_admin(section.name) and section.is_unknown) or any(
            each.is_secret
            or 0 < each.private_level < section.level
            or (each.kind == "domain" and section.kind != "affliction")
            for each in above
        )
        if section.entry is None:
            owners = (each.name for each in reversed(above) if each.kind and each.holds == section.kind)
            section.group = next(owners, "")
        self._open = [*above, section]
        self.sections.append(section)

    def _above(self, level: int) -> list[_Section]:
        """Return the open sections that would enclose a heading of this level."""
        return [each for each in self._open if each.level < level]

    def _named(self, text: str, level: int) -> _Section | None:
        """Return the section that a line begins by naming a kind, an entry of the catalogue, or both."""
        text = _NUMBERING.sub("", usable_name(text)).rstrip(": ")
        if (kind := _KIND_WORDS.get(fold_key(text))) and not _entries(text):
            is_plural = kind == "gear" or fold_key(text).endswith("s")  # a bare "Passive" is a keyword
            return _Section(text, level, holds=kind) if is_plural or level < _BARE else None
        label, _, labelled = text.partition(": ")
        stated = _KIND_WORDS.get(fold_key(label)) if labelled else None
        name = labelled if stated else text
        entries, aside = _entries(name), ""
        if not entries and (found := _ASIDE.search(name)):
            aside = found[1] or found[2] or ""
            stated = stated or _KIND_WORDS.get(fold_key(aside))
            entries = _entries(name := name[: found.start()])
        entries = [each for each in entries if stated in (None, each.kind)]
        lines = [aside] if aside and fold_key(aside) not in _KIND_WORDS else []
        if not entries:
            if stated is None or (level == _BARE and len(name) > limits.NAME // 2):
                return None
            return _Section(name, level, stated, holds=_MEMBERS.get(stated), lines=lines)
        entry = self._meant(entries, level)
        if entry is None:
            return _Section(name, level, is_shared_name=True)
        for each in self._above(level):
            entry = find(entry.kind, name_in_group(entry.kind, entry.name, each.name)) or entry
        return _Section(entry.name, level, entry.kind, entry, _MEMBERS.get(entry.kind), lines)

    def _meant(self, entries: list[CatalogueEntry], level: int) -> CatalogueEntry | None:
        """Pick among entries of one name: by the heading above, the group of the last trait, or its kind."""
        above = self._above(level)
        last = next((each for each in reversed(self.sections) if each.entry), None)
        groups = [each.name for each in reversed(above)] + ([last.entry.group] if last and last.entry else [])
        kinds = [each.holds for each in reversed(above)] + ([last.kind] if last else [])
        chapters = {each.kind for each in above} & _MEMBERS.keys()  # "Shadow" after "Moth" is an agenda
        for fitting in (
            entries,
            *([each for each in entries if spelling(each.group) == spelling(name)] for name in groups),
            [each for each in entries if each.kind in chapters],
            *([each for each in entries if each.kind == kind] for kind in kinds),
        ):
            if len(fitting) == 1:
                return fitting[0]
        return None

    def _unknown(self, text: str, level: int) -> _Section:
        """Return the section of a name that the catalogue lacks. A heading is of the kind that stands around it."""
        name = _NUMBERING.sub("", usable_name(text)).rstrip(": ")
        if level == _BARE or names_the_admin(name) or fold_key(name) in spellings("notes", "secrets"):
            return _Section(name, level)
        beside = [each.kind for each in self._open if each.level == level]
        kind = next(filter(None, (*(each.holds for each in self._above(level)[-1:]), *beside)), None)
        return _Section(name, level, kind, holds=kind and _MEMBERS.get(kind))


def _entries(name: str) -> list[CatalogueEntry]:
    """Return the catalogue's entries of any kind that have this name."""
    return [entry for kind in KINDS if (entry := find(kind, name))] if name else []


def _finish(section: _Section, texts: TraitTexts) -> None:
    """Turn a section into a trait, taking its kind, cost and uses from the lines that state them."""
    found, kind, kept = TraitText("power", section.name, group=section.group), section.kind, list[str]()
    in_note = False  # which runs to the end of its paragraph
    for line in section.lines:
        label, value = (stated[1].lower(), stated[2]) if (stated := _FIELD.fullmatch(line)) else ("", line)
        if in_note := "note" in label or (in_note and bool(line) and not label):
            section.notes.append(value)
        elif label in ("kind", "type") and fold_key(value) in _KIND_WORDS:
            kind = _KIND_WORDS[fold_key(value)]
        elif section.entry or not _take_terms(found, label, value, is_first=not any(kept)):
            kept.append(line)
    found.text, found.notes = unwrapped("\n".join(kept)), unwrapped("\n".join(section.notes))
    if kind or (found.terms and not section.is_shared_name):
        found.kind = kind or ("gear" if "kit" in found.terms.get("cost", ()) else "power")
        if found.name and (found.text or found.notes or found.terms):
            texts.found.append(found)
    elif section.is_shared_name and found.text:
        texts.remarks.shared_names.append(section.name)
    elif found.text or (section.name and found.notes):
        texts.leave_out(section.name or found.text)


def _take_terms(found: TraitText, label: str, value: str, *, is_first: bool) -> bool:
    """Note the terms in a labelled line, or in a trait's first. Say whether nothing else is in that line."""
    has_amount = re.search(r"\d|free|once|twice", value.lower())
    if label not in ("cost", "uses", "roll") and not (is_first and has_amount):
        return False
    if value.isdigit() and label == "uses":
        value += " uses"
    terms, is_all = stated_terms(value)
    found.terms |= terms
    return is_all
