"""A hunt as the Admin writes it, before and during play. This is what a hunt file holds.

A `description` is what the players read once its part is revealed. Any `notes` are the Admin's alone.
A `portrait` is a picture's id, or empty. In a list of ids, one that names nothing is ignored.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import Field
from rapidfuzz import fuzz, process

from rules import limits
from rules.data import TYPES, AnomalyType, OpponentKind, type_called
from rules.documents.base import Document, Named, OptionalId, Part, Prose
from rules.documents.trait import TEXT_LIMIT, Trait, Traits
from rules.limits import Line, Name, OptionalName
from rules.names import fold, name_hash, tidy_name
from rules.refusal import Refusal

TRAUMAS = 3
DOMAINS = 3
MAX_ANOMALIES = 2
PRESSURE_LEVELS = 6
MOST_PREPARED = 25  # of opponents, of clocks and tasks, of tables, and of one part's handouts: a menu's worth
MOST_ROWS = 100
MOST_SECTIONS = 1000
NO_TYPE = "Undecided"  # the type of an anomaly whose notes name none, until its Admin chooses
LINK_FIELDS = ("leads_to", "opponents", "clocks", "tasks", "tables")

AnomalyForm = Literal["severed", "fused", "bound"]
LeadKind = Literal["person", "place", "thing"]
Fact = Literal["host", "palace", "answer1", "answer2", "answer3", "answer4", "answer5", "answer6"]
Ticks = Literal["pressure", "scene", "action", "round"]
# Why a quote was not taken for the players' text: what is in it, or where it stands.
Doubt = Literal[
    "marked",
    "aside",
    "layout",
    "label",
    "wrapped",
    "continues",
    "below a heading",
    "Admin's section",
    "other page",
    "guessed",
    "gives away",
]
Cat = Annotated[int, Field(ge=0, le=limits.MAX_CAT)]
Length = Annotated[int, Field(ge=1, le=limits.TAG_LENGTH)]
Links = Annotated[list[OptionalId], Field(max_length=limits.LINKS)]

_NEAR_MISS = 75  # per cent alike: two letters swapped in a name of four
_QUOTED = re.compile("[\"'“”‘’„«](.+)[\"'“”‘’»]")
_AROUND_TYPE = re.compile(r"^(?:the|an?) | (?:type|sin|anomaly)$|\.$", re.IGNORECASE)


def type_key(typed: str, insist: str = "If it is a type of your own, put its name in quotes.") -> str:
    """Return the key of the anomaly type that was typed, or its tidied name if it is homebrew.

    A near miss is refused, unless it is in quotes.
    """
    name = tidy_name(typed)
    if quoted := _QUOTED.fullmatch(name):
        return fold(quoted[1]) if fold(quoted[1]) in TYPES else tidy_name(quoted[1])
    key = fold(_AROUND_TYPE.sub("", name))
    if key in TYPES or key.removesuffix("s") in TYPES:
        return key.removesuffix("s")
    if near := process.extractOne(key, list(TYPES), scorer=fuzz.ratio, score_cutoff=_NEAR_MISS):
        raise Refusal(
            "There is no type “{typed}”. Did you mean “{guess}”? " + insist, typed=name, guess=near[0]
        )
    return name


def paragraphs(*texts: str) -> str:
    """Join texts with a blank line between them, leaving out empty ones."""
    return "\n\n".join(filter(None, (text.strip() for text in texts)))


def trauma_number(position: int, index: int) -> int:
    """Return the number of the trauma at `index` of the anomaly at `position`.

    They count from 1, through both anomalies.
    """
    return position * TRAUMAS + index + 1


class Handout(Part):
    """A picture for the Admin to send."""

    picture: OptionalId
    name: Name


Handouts = Annotated[list[Handout], Field(max_length=MOST_PREPARED)]


class Entry(Named):
    """A part with a name and words. A tension move or a target of pressure is no more than this."""

    description: Prose = ""
    notes: Prose = ""


class PreparedReaction(Entry):
    die: Annotated[int, Field(ge=1, le=6)] = 6  # it takes a risk die of this or less


class PreparedOpponent(Entry):
    kind: OpponentKind = "human"
    cat: Cat = 0
    length: Length = 4
    # In place of `length`: solo, group, large, horde.
    sizes: list[Length] = Field(default_factory=list, max_length=4)
    # Its attack on a risk die of 1, of 2-3 and of 4-6. None: an opponent's usual one.
    stress: Annotated[list[Annotated[int, Field(ge=0, le=20)]], Field(min_length=3, max_length=3)] | None = (
        None
    )
    portrait: OptionalId = ""
    handouts: Handouts = Field(default_factory=list)
    reactions: list[PreparedReaction] = Field(default_factory=list, max_length=limits.ENTRIES)
    traits: Traits = Field(default_factory=list)

    @property
    def lengths(self) -> list[int]:
        """The length of its tag at each size that it comes in, smallest first."""
        return self.sizes or [self.length]


class Trace(PreparedOpponent):
    kind: OpponentKind = "anomaly"


class PreparedTask(Entry):
    length: Length = 4
    hidden: bool = False


class PreparedClock(PreparedTask):
    ticks: Ticks = "scene"


class Row(Part):
    text: Annotated[Prose, Field(min_length=1)]
    weight: Annotated[int, Field(ge=1, le=MOST_ROWS)] = 1  # how many of the die's faces give it


class RandomTable(Entry):
    rows: Annotated[list[Row], Field(min_length=1, max_length=MOST_ROWS)]

    @property
    def faces(self) -> int:
        """The number of faces on the die that is rolled on this table."""
        return sum(row.weight for row in self.rows)

    def numbered(self) -> Iterator[tuple[range, Row]]:
        """Yield each row with the range of faces that give it, counting from 1."""
        first = 1
        for row in self.rows:
            yield range(first, first + row.weight), row
            first += row.weight


class PressureLevel(Part):
    """What happens when pressure reaches this level."""

    id: OptionalId = ""  # only one that was added in Discord has one
    level: Annotated[int, Field(ge=1, le=PRESSURE_LEVELS)]
    description: Prose = ""
    notes: Prose = ""


class Section(Part):
    """Notes under a heading that means nothing to the bot."""

    id: OptionalId = ""  # only one that was added in Discord has one
    heading: Annotated[Line, Field(min_length=1)]
    notes: Prose = ""


class Trauma(Part):
    question: Line = ""  # empty: the type's own question
    answer: Prose = ""
    description: Prose = ""


class Profile(Part):
    """An anomaly on paper. Players know its type and its questions, and nothing else until it is revealed."""

    type: Name  # a key of TYPES, or a homebrew type's name
    cat: Cat = 1
    form: AnomalyForm = "severed"
    name: OptionalName = ""
    description: Prose = ""
    host: Prose = ""
    host_description: Prose = ""
    notes: Prose = ""
    portrait: OptionalId = ""
    handouts: Handouts = Field(default_factory=list)
    traumas: Annotated[list[Trauma], Field(min_length=TRAUMAS, max_length=TRAUMAS)] = Field(
        default_factory=lambda: [Trauma() for _ in range(TRAUMAS)]
    )
    domains: list[Trait] = Field(default_factory=list, max_length=DOMAINS)
    afflictions: list[Trait] = Field(default_factory=list, max_length=limits.ENTRIES)
    moves: list[Entry] = Field(default_factory=list, max_length=limits.ENTRIES)
    traces: list[Trace] = Field(default_factory=list, max_length=limits.ENTRIES)
    pressure: Prose = ""  # these two replace the type's own effects
    out_of_control: Prose = ""
    # What its pressure goes for first, in order. A Hound's first three are those of its grudge.
    targets: list[Entry] = Field(default_factory=list, max_length=limits.ENTRIES)

    @property
    def archetype(self) -> AnomalyType:
        """The game's data for this anomaly's type, or the defaults for a homebrew one."""
        return type_called(self.type)

    @property
    def type_name(self) -> str:
        return self.type.title() if self.type in TYPES else self.type

    @property
    def type_as_typed(self) -> str:
        """The text to put in a form so that `type_key` gives this type back."""
        try:
            plain = type_key(self.type_name) == self.type
        except Refusal:
            plain = False
        return self.type_name if plain else f'"{self.type}"'

    def question(self, index: int) -> str:
        """Return the question of the trauma at `index`: the hunt's own, or else the type's."""
        return self.traumas[index].question or self.archetype.questions[index]


class Lead(Entry):
    kind: LeadKind = "thing"
    opening: bool = False  # given to the players at the briefing
    gives: list[Fact] = Field(default_factory=list, max_length=8)
    portrait: OptionalId = ""
    handouts: Handouts = Field(default_factory=list)
    leads_to: Links = Field(default_factory=list)
    # These four are what waits here. An opponent may be a trace.
    opponents: Links = Field(default_factory=list)
    clocks: Links = Field(default_factory=list)
    tasks: Links = Field(default_factory=list)
    tables: Links = Field(default_factory=list)


class HeldQuote(Part):
    """A quote that was put in a part's notes, because it was not plainly for the players."""

    id: str
    part: Name  # the `name` of its passage
    words: Prose
    doubt: Doubt
    after: str = ""  # the end of the public text that it followed

    @classmethod
    def of(cls, part: str, words: str, doubt: Doubt, after: str) -> "HeldQuote":
        """Make a held-back quote, with an id derived from its part and its words."""
        return cls(
            id=name_hash(part + words), part=part, words=words, doubt=doubt, after=after[-limits.NAME :]
        )


class RolledFrom(Part):
    """What was rolled at random for a plan, so that a part can be rolled again. No file holds it."""

    case: str = ""  # these two are keys in `rules.data.stories`
    setting: str = ""
    stamps: list[str] = Field(default_factory=list)  # a checksum of each piece that is still as it was rolled


class Passage(NamedTuple):
    """A place in a plan that has a text for the players, and the Admin's notes beside it."""

    label: str  # such as: place “The quay”
    name: str  # as its heading in a file has it
    part: Part
    public_field: str = "description"
    notes_field: str = "notes"

    @property
    def public(self) -> str:
        """The passage's text for the players."""
        return str(getattr(self.part, self.public_field))

    @property
    def notes(self) -> str:
        """The passage's text for the Admin alone."""
        return str(getattr(self.part, self.notes_field))

    def rewrite(self, public: str, notes: str) -> None:
        """Replace this passage's public text and its notes."""
        setattr(self.part, self.public_field, public.strip())
        setattr(self.part, self.notes_field, notes.strip())


def _passages(kind: str, parts: Sequence[Entry | Trait]) -> Iterator[Passage]:
    """Yield a passage for each of these parts, labelled with their kind."""
    for part in parts:
        yield Passage(
            f"{kind} “{part.name}”", part.name, part, "text" if isinstance(part, Trait) else "description"
        )


class Plan(Document):
    kind = "plan"

    anomalies: Annotated[list[Profile], Field(min_length=1, max_length=MAX_ANOMALIES)]
    title: OptionalName = ""  # the title and the incident are public
    incident: Prose = ""
    incident_notes: Prose = ""
    palace: Prose = ""
    palace_description: Prose = ""
    notes: Prose = ""
    handouts: Handouts = Field(default_factory=list)
    leads: list[Lead] = Field(default_factory=list, max_length=limits.LEADS)
    opponents: list[PreparedOpponent] = Field(default_factory=list, max_length=MOST_PREPARED)
    clocks: list[PreparedClock] = Field(default_factory=list, max_length=MOST_PREPARED)
    tasks: list[PreparedTask] = Field(default_factory=list, max_length=MOST_PREPARED)
    tables: list[RandomTable] = Field(default_factory=list, max_length=MOST_PREPARED)
    pressure_levels: list[PressureLevel] = Field(default_factory=list, max_length=PRESSURE_LEVELS)
    sections: list[Section] = Field(default_factory=list, max_length=MOST_SECTIONS)
    held_back: list[HeldQuote] = Field(default_factory=list)
    rolled: RolledFrom = Field(default_factory=RolledFrom)
    starts_at: Cat | None = None  # asked for at a start that had to wait, and good for its first start only
    listed: bool = True  # false for a quick start that nobody has written in

    @property
    def label(self) -> str:
        """The hunt's name in the Admin's lists: its title, or else its anomaly's name or type."""
        first = self.anomalies[0]
        return self.title or first.name or ("Untitled hunt" if first.type == NO_TYPE else first.type_name)

    def untyped(self) -> int | None:
        """Return the position of the first anomaly whose type is still to be chosen, or None."""
        return next((at for at, profile in enumerate(self.anomalies) if profile.type == NO_TYPE), None)

    def lead(self, id: str) -> Lead | None:
        return next((lead for lead in self.leads if lead.id == id), None)

    def trails(self) -> dict[str, list[Lead]]:
        """Return, for each lead's id, the leads that it points to."""
        leads = {lead.id: lead for lead in self.leads}
        return {lead.id: [leads[key] for key in lead.leads_to if key in leads] for lead in self.leads}

    def moves(self) -> list[Entry]:
        """Return the tension moves that the hunt has written for its anomalies."""
        return [move for profile in self.anomalies for move in profile.moves]

    def all_opponents(self) -> list[PreparedOpponent]:
        return [*self.opponents, *(trace for profile in self.anomalies for trace in profile.traces)]

    def links_of(self, lead: Lead) -> dict[str, list[Entry]]:
        """Return the leads, opponents, clocks, tasks and tables that a lead links to, by the field that lists them."""
        lists: dict[str, Sequence[Entry]] = {
            "leads_to": self.leads,
            "opponents": self.all_opponents(),
            "clocks": self.clocks,
            "tasks": self.tasks,
            "tables": self.tables,
        }
        by_id = {key: {part.id: part for part in parts} for key, parts in lists.items()}
        return {key: [by_id[key][each] for each in getattr(lead, key) if each in by_id[key]] for key in lists}

    def at_pressure(self, level: int) -> PressureLevel | None:
        """Return what the hunt has prepared for this level of pressure, or None."""
        return next((each for each in self.pressure_levels if each.level == level), None)

    def passages(self) -> Iterator[Passage]:
        """Yield every place in the plan with a text that the players may come to read, the incident first."""
        yield Passage("the incident", "Incident", self, "incident", "incident_notes")
        for lead in self.leads:
            yield from _passages(lead.kind, [lead])
        for position, profile in enumerate(self.anomalies):
            the = "the second" if position else "the"
            yield Passage(f"{the} anomaly", profile.name or "Anomaly", profile)
            yield Passage(f"{the} host", "Host", profile, "host_description", "host")
            for index, trauma in enumerate(profile.traumas):
                yield Passage(
                    f"trauma {trauma_number(position, index)}", "Trauma", trauma, notes_field="answer"
                )
            yield from _passages("domain", profile.domains)
            yield from _passages("affliction", profile.afflictions)
            yield from _passages("tension move", profile.moves)
            yield from _passages("target", profile.targets)
        yield Passage("the palace", "Palace", self, "palace_description", "palace")
        for opponent in self.all_opponents():
            yield from _passages("trace" if isinstance(opponent, Trace) else "opponent", [opponent])
            yield from _passages("reaction", opponent.reactions)
            yield from _passages("trait", opponent.traits)
        for kind, entries in (("clock", self.clocks), ("task", self.tasks), ("table", self.tables)):
            yield from _passages(kind, entries)
        for level in self.pressure_levels:
            yield Passage(f"pressure {level.level}", f"Pressure {level.level}", level)

    def held_quotes(self) -> list[tuple[HeldQuote, Passage]]:
        """Return the held-back quotes that are still in their parts' notes, each with its passage."""
        by_name: dict[str, list[Passage]] = {}
        for passage in self.passages() if self.held_back else ():
            by_name.setdefault(passage.name, []).append(passage)
        return [
            (quote, passage)
            for quote in self.held_back
            for passage in [each for each in by_name.get(quote.part, ()) if quote.words in each.notes][:1]
        ]

    def hold_back(self, passage: Passage, ending: str, doubt: Doubt) -> None:
        """Move the end of a public text to the notes beside it, unless they have no room."""
        public, notes = passage.public.removesuffix(ending).strip(), f"{ending}\n\n{passage.notes}"
        if len(notes) <= limits.PROSE:
            passage.rewrite(public, notes)
            self.held_back.append(HeldQuote.of(passage.name, ending, doubt, public))

    def make_public(self, quote: HeldQuote, passage: Passage) -> None:
        """Move a held-back quote from the notes to where it stood in the players' text."""
        before, joint, rest = (
            passage.public.partition(quote.after) if quote.after else ("", "", passage.public)
        )
        public = paragraphs(before + joint, quote.words, rest)
        if len(public) > (limit := TEXT_LIMIT if isinstance(passage.part, Trait) else limits.PROSE):
            problem = "The players' text of “{name}” would pass its limit of {limit} characters. Shorten it."
            raise Refusal(problem, name=passage.name, limit=limit)
        whole = re.search(rf"^{re.escape(quote.words)}$", passage.notes, re.MULTILINE)
        at = whole.start() if whole else passage.notes.index(quote.words)
        passage.rewrite(public, paragraphs(passage.notes[:at], passage.notes[at + len(quote.words) :]))
        place = self.held_back.index(quote)
        del self.held_back[place]
        for later in self.held_back[place:]:
            if (later.part, later.after) == (quote.part, quote.after):
                later.after = quote.words[-limits.NAME :]

    def pictured(self) -> list[Profile | Lead | PreparedOpponent]:
        """Return the parts that can have a portrait: anomalies, leads and opponents."""
        return [*self.anomalies, *self.leads, *self.all_opponents()]

    def all_handouts(self) -> list[Handout]:
        return [*self.handouts, *(handout for part in self.pictured() for handout in part.handouts)]

    def picture_ids(self) -> set[str]:
        portraits = {part.portrait for part in self.pictured() if part.portrait}
        return portraits | {handout.picture for handout in self.all_handouts()}

    def swap_pictures(self, new_ids: Mapping[str, str]) -> None:
        """Give each picture its new id, and drop any that has none."""
        for part in self.pictured():
            part.portrait = new_ids.get(part.portrait, "")
        for handouts in (self.handouts, *(part.handouts for part in self.pictured())):
            handouts[:] = [
                Handout(picture=new_ids[each.picture], name=each.name)
                for each in handouts
                if each.picture in new_ids
            ]

    def critical_facts(self) -> list[Fact]:
        """Return the facts that the players need to be able to find: the host, the palace and each trauma's answer."""
        answers: list[Fact] = ["answer1", "answer2", "answer3", "answer4", "answer5", "answer6"]
        return ["host", "palace", *answers[: TRAUMAS * len(self.anomalies)]]

    def reachable_leads(self, known: frozenset[str] = frozenset()) -> dict[str, Lead]:
        """Return, by id, the leads that a chain reaches from an opening lead or a `known` one."""
        unreached, reached = {lead.id: lead for lead in self.leads}, {}
        frontier = [lead.id for lead in self.leads if lead.opening or lead.id in known]
        while frontier:
            if lead := unreached.pop(frontier.pop(), None):
                reached[lead.id] = lead
                frontier += lead.leads_to
        return reached

    def unreachable_facts(self, known: frozenset[str] = frozenset()) -> list[Fact]:
        """Return the critical facts that no reachable lead gives."""
        found = {fact for lead in self.reachable_leads(known).values() for fact in lead.gives}
        return [fact for fact in self.critical_facts() if fact not in found]
