"""Moves a section of the Admin's own notes into the part of the hunt that it turns out to be.

Loading does this where a heading says what a section is, and the Admin does it for the rest. Its words only ever
go into notes: a quote among them is held back, for the Admin to make public.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple, get_args

from pydantic import ValidationError

from rules import limits
from rules.catalogue.entries import entries, find
from rules.documents.base import id_from_name
from rules.documents.plan import (
    DOMAINS,
    MOST_PREPARED,
    MOST_ROWS,
    PRESSURE_LEVELS,
    TRAUMAS,
    Entry,
    HeldQuote,
    Lead,
    LeadKind,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PressureLevel,
    RandomTable,
    Row,
    Section,
    Trace,
    paragraphs,
)
from rules.documents.read_aloud import doubt_about, is_plain_question, private_asides
from rules.documents.trait import Kind, Trait
from rules.files.markdown.keywords import settings_in
from rules.files.markdown.lists import QuestionAndAnswer, split_list, split_name, split_questions
from rules.files.markdown.name_kinds import kind_by_name
from rules.files.mistakes import closest
from rules.names import excerpt, fold, named_in, tidy_line

NamedKind = Literal["person", "place", "thing", "opponent", "trace", "domain", "affliction", "move", "clock"]
SectionKind = Literal[NamedKind, "incident", "palace", "anomaly", "host", "trauma", "pressure", "table"]

LEAD_KINDS = get_args(LeadKind)

_NAME_LIKENESS = 85
_LEVEL = re.compile(r"(?:pressure|level|stage) ?(\d)|(\d)(?:[-–+]\d?)?:", re.IGNORECASE)
_BASED_ON = re.compile(r"^.{0,9}\bbased on\b.*", re.IGNORECASE | re.MULTILINE)
_NOUNS = {
    "trauma": "trauma answer",
    "pressure": "pressure level",
    "move": "tension move",
    "table": "random table",
}


class Meaning(NamedTuple):
    """What a section is."""

    kind: SectionKind
    many: bool = False  # it lists several of that kind
    # What its heading says besides the kind: a name, an aside or both. None: all of the heading counts.
    words: str | None = None
    position: int = 0  # of the anomaly that it belongs to
    mixed: bool = False  # it lists leads of several kinds, so an entry's name may say otherwise than `kind`


def sort_section(plan: Plan, section: Section, meaning: Meaning, *, briefed: bool = False) -> int:
    """Move a section's words to where its meaning says, and return how many parts they went to.

    What finds no room stays in the section. Once the players are `briefed`, their questions stay as they are.
    """
    sorter = _Sorter(plan, section, meaning, briefed)
    made, rest = sorter.sort()
    sorter.carry_quotes()
    section.notes = rest
    return made


def count_in_words(kind: SectionKind, number: int) -> str:
    """Return words for this many parts of a kind, such as "the host" or "3 people"."""
    if kind in ("incident", "palace", "anomaly", "host"):
        return f"the {kind}"
    noun = _NOUNS.get(kind, kind)
    return f"{number} {noun if number == 1 else 'people' if kind == 'person' else noun + 's'}"


def lay_trails(plan: Plan, sorted_ids: set[str]) -> None:
    """Add a trail wherever one lead's notes name another, and either of them is among those just sorted."""
    by_name = {lead.name: lead for lead in plan.leads}
    for lead in plan.leads if sorted_ids else ():
        named = named_in(lead.notes[: limits.FORM_TEXT], tuple(by_name)) - {lead.name}
        found = [each.id for each in plan.leads if each.name in named and sorted_ids & {lead.id, each.id}]
        lead.leads_to = list(dict.fromkeys([*lead.leads_to, *found]))[: limits.LINKS]


def catalogue_name(kind: Kind, trait: Trait) -> str | None:
    """Return the catalogue's name for a trait with no rules of its own that is spelt nearly alike, or None."""
    has_rules = trait.model_dump(exclude_defaults=True).keys() - {"id", "name", "notes", "text"}
    if has_rules or find(kind, trait.name):
        return None
    return closest(trait.name, {fold(entry.name): entry.name for entry in entries(kind)}, _NAME_LIKENESS)


def split_names(domains: str) -> list[str]:
    """Split a line of domains at its commas, but for those that are in a name from the catalogue."""
    names: list[str] = []
    for piece in filter(None, map(str.strip, re.split(r"[,;|·•]| / ", domains.rstrip(".")))):
        if names and find("domain", f"{names[-1]}, {piece}"):
            names[-1] += f", {piece}"
        elif not find("domain", piece) and any(find("domain", each) for each in piece.split(" and ")):
            names += piece.split(" and ")
        else:
            names.append(piece.removeprefix("and "))
    return names


def based_on(trait: Trait) -> str | None:
    """Return the catalogue's domain that a domain's notes say that it is based on, or None."""
    line = _BASED_ON.search(trait.notes[: limits.FORM_TEXT])
    if line is None or trait.effects or find("domain", trait.name):
        return None
    names = {entry.name.removeprefix("The "): entry.name for entry in entries("domain")}
    named = named_in(line[0], tuple(names))
    return names[min(named)] if len(named) == 1 else None


class _Sorter:
    """Moves one section's words into a plan."""

    def __init__(self, plan: Plan, section: Section, meaning: Meaning, briefed: bool) -> None:
        self._plan, self._section, self._kind = plan, section, meaning.kind
        self._many, self._profile = meaning.many, plan.anomalies[meaning.position]
        self._heading = section.heading if meaning.words is None else meaning.words
        self._by_hand, self._briefed = meaning.words is None, briefed
        self._mixed = meaning.mixed
        self._filled: list[Any] = []  # the parts that have been given words

    def sort(self) -> tuple[int, str]:
        """Place the section's words, and return how many parts they went to and the words that are left."""
        plan, profile, notes = self._plan, self._profile, self._section.notes
        whole = paragraphs(self._heading, notes)
        match self._kind:
            case "incident" if self._append(plan, "incident_notes", whole):
                self._offer_start()
                return 1, ""
            case "palace" if self._append(plan, "palace", whole):
                return 1, ""
            case "host" if self._append(profile, "host", whole):
                return 1, ""
            case "anomaly":
                name, aside = (
                    ("", self._heading) if profile.name else split_name(self._heading, is_heading=True)
                )
                if self._append(profile, "notes", paragraphs(aside, notes)):
                    profile.name = profile.name or name
                    return 1, ""
            case "trauma":
                return self._traumas()
            case "pressure":
                return self._pressure_levels()
            case "table":
                return self._table()
            case "incident" | "palace" | "host":
                pass
            case kind if self._many and (kind in LEAD_KINDS or not self._by_hand or split_list(notes)[0]):
                return self._listed(kind)
            case kind:
                name, aside = _split_trait(kind, self._heading) or split_name(self._heading, is_heading=True)
                if self._add(kind, name, paragraphs(aside, notes)):
                    return 1, ""
        return 0, notes

    def carry_quotes(self) -> None:
        """Offer the section's held-back quotes under the parts that now have their words."""
        held, heading = self._plan.held_back, excerpt(self._section.heading, limits.NAME)
        own = [at for at, quote in enumerate(held) if quote.part == heading]
        for passage in self._plan.passages() if own else ():
            for at in own if any(passage.part is each for each in self._filled) else ():
                if held[at].words in passage.notes:
                    held[at] = HeldQuote.of(passage.name, held[at].words, held[at].doubt, "")

    def _offer_start(self) -> None:
        """Offer an incident's first paragraph for the briefing, if it has nothing else to offer and may be meant so."""
        plan, start = self._plan, self._section.notes.partition("\n\n")[0]
        parts = ("Incident", excerpt(self._section.heading, limits.NAME))
        has_more = plan.incident or any(quote.part in parts for quote in plan.held_back)
        if 0 < len(start) <= limits.FORM_TEXT and not (
            has_more or self._names_host(start) or doubt_about(start)
        ):
            plan.held_back.append(HeldQuote.of("Incident", start, "guessed", ""))

    def _names_host(self, text: str) -> bool:
        words = split_name(self._profile.host)[0].removeprefix("The ").split()
        return bool(named_in(text, tuple(word for word in words if len(word) > 2 and word[0].isupper())))

    def _append(self, part: Any, field: str, text: str) -> bool:
        """Add a paragraph to one of a part's texts, and return whether it had room."""
        joined = paragraphs(getattr(part, field), text)
        if len(joined) > limits.PROSE:
            return False
        setattr(part, field, joined)
        self._filled.append(part)
        return True

    def _listed(self, kind: NamedKind) -> tuple[int, str]:
        """Add a part for each entry of the section's list."""
        items, rest = split_list(self._section.notes)
        left = []
        for item in items[: limits.LEADS]:
            name, notes = _split_trait(kind, item.text) or split_name(item.text)
            if not ((name or kind in ("thing", "move")) and self._add(kind, name, notes)):
                left.append(item)
        added = len(items[: limits.LEADS]) - len(left)
        if not added:
            return 0, self._section.notes
        others = "\n".join(f"- {item.text}" for item in (*left, *items[limits.LEADS :]))
        return added, paragraphs(rest, others)

    def _add(self, kind: NamedKind, name: str, notes: str) -> bool:
        """Add a named part, or give its namesake these notes, and return whether there was room."""
        kind = (self._mixed and kind_by_name(name, notes)) or kind
        parts, most, shape, fixed = self._list_of(kind)
        name = tidy_line(name) if fold(name) else next(_free_names(kind, parts))
        if namesake := next((each for each in parts if fold(each.name) == fold(name)), None):
            return self._append(namesake, "notes", notes)
        if len(parts) >= most or len(name) > limits.NAME:
            return False
        key = id_from_name(name)
        while any(each.id == key for each in parts):  # one that has been renamed
            key = id_from_name(key)
        part = shape(id=key, name=name, **fixed)
        for setting, value in settings_in(notes, kind):
            with suppress(ValidationError):
                part = shape.model_validate(part.model_dump() | {setting: value})
        if not self._append(part, "notes", notes):
            return False
        parts.append(part)
        return True

    def _list_of(self, kind: NamedKind) -> tuple[list[Any], int, type[Entry | Trait], dict[str, Any]]:
        """Return the plan's list for a kind, its limit, the model of its parts and the values that they start with."""
        plan, profile = self._plan, self._profile
        lists: dict[str, tuple[list[Any], int, type[Entry | Trait], dict[str, Any]]] = {
            "opponent": (plan.opponents, MOST_PREPARED, PreparedOpponent, {}),
            "clock": (plan.clocks, MOST_PREPARED, PreparedClock, {"hidden": True}),
            "trace": (profile.traces, limits.ENTRIES, Trace, {}),
            "domain": (profile.domains, DOMAINS, Trait, {}),
            "affliction": (profile.afflictions, limits.ENTRIES, Trait, {}),
            "move": (profile.moves, limits.ENTRIES, Entry, {}),
        }
        return lists.get(kind) or (plan.leads, limits.LEADS, Lead, {"kind": kind})

    def _traumas(self) -> tuple[int, str]:
        """Fill the traumas that have no answer yet, from the section's questions or else from all of it."""
        profile, notes = self._profile, self._section.notes
        free = [at for at, each in enumerate(profile.traumas) if not (each.answer or each.description)]
        asks_several = sum(bool(each.question) for each in split_questions(notes, TRAUMAS)[0]) > 1
        many = (self._many or (asks_several and not self._heading)) and not self._heading.endswith("?")
        text = notes if many else f"{self._heading}\n{notes}".strip()
        answered, rest = split_questions(text, len(free) if many else 1)
        if (not many and rest) or (not answered and (self._by_hand or not many)):
            answered, rest = [QuestionAndAnswer("", text)], ""
        if not (free and answered) or len(text) > limits.PROSE - limits.LINE:
            return 0, notes
        own = {fold(profile.question(at)): at for at in range(TRAUMAS)}
        for question, answer in sorted(answered, key=lambda each: fold(each.question) not in own):
            at = own[fold(question)] if own.get(fold(question)) in free else free[0]
            free.remove(at)
            trauma = profile.traumas[at]
            if is_plain_question(question) and not (self._briefed or self._names_host(question)):
                trauma.question, question = tidy_line(question), ""
            self._append(trauma, "answer", f"{question}\n{answer}")
        return len(answered), rest

    def _pressure_levels(self) -> tuple[int, str]:
        """Make the entries of the section's list the notes for levels of pressure."""
        items, rest = split_list(self._section.notes)
        named = [found and int(found[1] or found[2]) for found in (_LEVEL.match(each.text) for each in items)]
        is_only_levels = self._many and (self._by_hand or not self._heading)
        if is_only_levels and all(each is None for each in named) and len(items) <= PRESSURE_LEVELS:
            named = [item.number or at for at, item in enumerate(items, 1)]
        left, levels = [], set()
        for item, number in zip(items, named, strict=True):
            if number is None or number > PRESSURE_LEVELS or not self._add_level(max(number, 1), item.text):
                left.append(f"- {item.text}")
            else:
                levels.add(max(number, 1))
        if not levels:
            return 0, self._section.notes
        return len(levels), paragraphs(rest, "\n".join(left))

    def _add_level(self, number: int, notes: str) -> bool:
        level = self._plan.at_pressure(number)
        if level is None:
            self._plan.pressure_levels.append(level := PressureLevel(level=number))
        return self._append(level, "notes", notes)

    def _table(self) -> tuple[int, str]:
        """Make a random table of the section's list. A row is only an entry's first line, without its asides."""
        tables, notes = self._plan.tables, self._section.notes
        items, rest = split_list(notes)
        name, aside = split_name(self._heading, is_heading=True)
        if not name or any(fold(each.name) == fold(name) or each.id == id_from_name(name) for each in tables):
            name, aside = next(_free_names("table", tables)), self._heading
        rows, private = [], []
        for item in items:
            row, _, below = item.text.partition("\n")
            asides = private_asides(row)
            for each in asides:
                row = row.replace(each, "")
            rows.append(" ".join(row.split()))
            if asides or below:
                private.append(f"For “{excerpt(rows[-1], limits.NAME)}”: {' '.join([*asides, below])}")
        if not (0 < len(rows) <= MOST_ROWS and all(rows)) or len(tables) >= MOST_PREPARED:
            return 0, notes
        table = RandomTable(name=name, rows=[Row(text=row) for row in rows])
        if not self._append(table, "notes", paragraphs(aside, rest, *private)):
            return 0, notes
        tables.append(table)
        return 1, ""


def _split_trait(kind: NamedKind, text: str) -> tuple[str, str] | None:
    """Return the name of the catalogue's domain or affliction that an entry starts with, and its other words."""
    if kind not in ("domain", "affliction"):
        return None
    name = re.split(r"[:(–—\n]| - |\.(?!\S)", text[: limits.LINE], maxsplit=1)[0]
    entry = find(kind, name) or find(kind, f"The {name}")
    return (entry.name, text[len(name) :].lstrip(":.–—- \n")) if entry else None


def _free_names(kind: str, parts: list[Any]) -> Iterator[str]:
    """Yield names that give nothing away, such as "Clue 1", and that none of these parts has."""
    taken = {fold(part.name) for part in parts}
    word = "Clue" if kind == "thing" else kind.capitalize()
    return (name for number in range(1, len(parts) + 2) if fold(name := f"{word} {number}") not in taken)
