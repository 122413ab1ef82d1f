"""A hunt as the Admin writes it, before and during play. This is what a hunt file holds."""

from typing import Annotated, Literal

from msgspec import Meta, field

from rules import limits
from rules.data import HOMEBREW, TYPES, AnomalyType
from rules.state.base import Line, Model, Name, OptionalName, Text
from rules.state.sheet import MAX_CAT

TRAUMAS = 3
DOMAINS = 3
MAX_ANOMALIES = 2

Form = Literal["severed", "fused", "bound"]
LeadKind = Literal["person", "place", "thing"]
Fact = Literal["host", "palace", "answer1", "answer2", "answer3", "answer4", "answer5", "answer6"]


class Entry(Model):
    """A domain, an affliction or a tension move, in the Admin's words."""

    name: Name
    notes: Text = ""


class Trace(Model):
    name: Name
    length: Annotated[int, Meta(ge=1, le=limits.TAG_LENGTH)] = 4
    notes: Text = ""


class Trauma(Model):
    question: Line = ""  # empty: the type's own question
    answer: Text = ""


class Profile(Model):
    """An anomaly on paper. Players know its type and its questions, and nothing else until it is revealed."""

    type: Name  # a key of TYPES, or a homebrew type's name
    cat: Annotated[int, Meta(ge=0, le=MAX_CAT)] = 1
    form: Form = "severed"
    name: OptionalName = ""
    host: Text = ""
    notes: Text = ""
    traumas: Annotated[list[Trauma], Meta(min_length=TRAUMAS, max_length=TRAUMAS)] = field(
        default_factory=lambda: [Trauma() for _ in range(TRAUMAS)]
    )
    domains: Annotated[list[Entry], Meta(max_length=DOMAINS)] = []
    afflictions: Annotated[list[Entry], Meta(max_length=limits.ENTRIES)] = []
    moves: Annotated[list[Entry], Meta(max_length=limits.ENTRIES)] = []
    traces: Annotated[list[Trace], Meta(max_length=limits.ENTRIES)] = []
    pressure: Text = ""  # these two replace the type's own effects
    out_of_control: Text = ""

    @property
    def archetype(self) -> AnomalyType:
        return TYPES.get(self.type, HOMEBREW)

    @property
    def type_name(self) -> str:
        return self.type.title() if self.type in TYPES else self.type

    def question(self, index: int) -> str:
        return self.traumas[index].question or self.archetype.questions[index]


class Lead(Model):
    name: Name
    kind: LeadKind = "thing"
    opening: bool = False  # given to the players at the briefing
    description: Line = ""  # what the players read once it is revealed
    notes: Text = ""  # never shown to them
    gives: Annotated[list[Fact], Meta(max_length=8)] = []
    leads_to: Annotated[list[Name], Meta(max_length=limits.LINKS)] = []  # other leads' exact names


class Plan(Model):
    anomalies: Annotated[list[Profile], Meta(min_length=1, max_length=MAX_ANOMALIES)]
    title: OptionalName = ""  # the title and the incident are public
    incident: Text = ""
    palace: Text = ""
    notes: Text = ""
    leads: Annotated[list[Lead], Meta(max_length=limits.LEADS)] = []

    @property
    def label(self) -> str:
        """What to call it in a list of the Admin's hunts."""
        first = self.anomalies[0]
        return self.title or first.name or first.type_name

    def moves(self) -> list[Entry]:
        return [move for profile in self.anomalies for move in profile.moves]

    def critical_facts(self) -> list[Fact]:
        answers: list[Fact] = ["answer1", "answer2", "answer3", "answer4", "answer5", "answer6"]
        return ["host", "palace", *answers[: TRAUMAS * len(self.anomalies)]]

    def unreachable_facts(self, known: frozenset[str] = frozenset()) -> list[Fact]:
        """Critical facts that no trail of links reaches from an opening or an already `known` lead."""
        leads = {lead.name: lead for lead in self.leads}
        frontier = [lead for lead in self.leads if lead.opening or lead.name in known]
        reached = {lead.name for lead in frontier}
        found: set[Fact] = set()
        while frontier:
            lead = frontier.pop()
            found.update(lead.gives)
            frontier += [leads[name] for name in lead.leads_to if name not in reached]
            reached.update(lead.leads_to)
        return [fact for fact in self.critical_facts() if fact not in found]
