"""The cases and settings that random hunts are made of, each read from its own file when it is needed.

A case is one host's story, and a setting is a town for it to happen in. CONTRIBUTING.md says how to write them.
"""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules.data import load

Topic = Literal[
    "abduction",
    "addiction",
    "animal harm",
    "body horror",
    "bullying",
    "child death",
    "child harm",
    "confinement",
    "crash",
    "cults",
    "death",
    "dementia",
    "domestic abuse",
    "drowning",
    "eating disorders",
    "fire",
    "gore",
    "grief",
    "homelessness",
    "illness",
    "insects",
    "medical",
    "mental illness",
    "mind control",
    "murder",
    "police violence",
    "poverty",
    "pregnancy",
    "prejudice",
    "prison",
    "religion",
    "self-harm",
    "sexual violence",
    "stalking",
    "starvation",
    "suicide",
    "torture",
    "war",
]
# "houses" have streets and gardens of their own. "amenities" are courts, a hospital and a high street within reach.
Feature = Literal["city", "small", "coast", "pasture", "industry", "houses", "amenities"]
PersonRole = Literal["officer", "medic", "gossip", "watcher", "trader"]
PlaceRole = Literal["records", "derelict", "station"]
Landmark = Literal["town", "street", "square", "water", "heights", "road", "hangout", "clinic"]
Finding = Literal["host", "palace", "answer1", "answer2", "answer3"]


class Written(Struct, forbid_unknown_fields=True, kw_only=True):
    """The base of everything in these files, which refuses a misspelt key."""


class CaseLead(Written):
    """A person, place or thing of the case itself. It leads to whatever its notes name."""

    name: str
    kind: Literal["person", "place", "thing"]
    description: str
    notes: str
    opening: bool = False
    gives: list[Finding] = []


class Tip(Written):
    """What one of the setting's people knows about the case, or what one of its places holds."""

    source: Literal[PersonRole, PlaceRole]
    notes: str
    pointer: str = ""  # the reason to come here, which is added to the notes of an earlier tip
    gives: list[Finding] = []


class CaseEntry(Written):
    """A name with the Admin's notes: a tension move, or a target of a Hound's grudge."""

    name: str
    notes: str


class CaseClock(Written):
    name: str
    notes: str
    length: int = 3
    ticks: Literal["pressure", "scene"] = "pressure"


class CaseTraces(Written):
    """How the type's traces look and behave in this case."""

    name: str
    description: str
    notes: str


class Case(Written):
    """One host's story: all of a hunt that has to belong together."""

    title: str
    topics: list[Topic]
    names: Annotated[list[str], Meta(min_length=2)]  # for the anomaly
    domains: Annotated[dict[str, str], Meta(min_length=4)]  # those that suit it, and how each shows
    incident: str
    truth: str
    anomaly: str
    forms: Annotated[dict[Literal["severed", "fused", "bound"], str], Meta(min_length=1)]
    host: str
    answers: tuple[str, str, str]
    palace: str
    worse: tuple[str, str]  # what the players see at pressure 2 and at 4
    traces: CaseTraces
    move: CaseEntry
    clock: CaseClock
    leads: Annotated[list[CaseLead], Meta(min_length=4, max_length=6)]
    tips: Annotated[list[Tip], Meta(min_length=4, max_length=6)]  # the first is an opening lead
    targets: list[CaseEntry] = []
    needs: list[Feature] = []


class Informant(Written):
    """A person or place of a setting, which becomes a lead when a case has a tip for its role."""

    name: str  # as it stands in the middle of a sentence
    description: str
    notes: str  # what it takes to learn anything here


class Local(Informant):
    pronoun: Literal["he", "she"]


class Trouble(Informant):
    """A lead that belongs to the town and not to the case, and gets in the team's way."""

    kind: Literal["person", "place", "thing"]
    pointer: str  # a sentence for an opening lead's notes, in which the team meets it
    topics: list[Topic] = []


class Setting(Written):
    """A town or district, with a person or a place for every role that a case can call on."""

    features: list[Feature]
    description: str
    notes: str
    landmarks: dict[Landmark, str]
    people: dict[PersonRole, Local]
    places: dict[PlaceRole, Informant]
    troubles: Annotated[list[Trouble], Meta(min_length=1)]
    sights: Annotated[list[str], Meta(min_length=4, max_length=6)]  # the rows of a random table
    topics: list[Topic] = []


class GenericLead(Written):
    """A lead that suits any hunt. The fact that it shows is added to its notes, in the Admin's own words."""

    name: str
    kind: Literal["person", "place", "thing"]
    shows: Literal["nothing", "host", "palace", "answer"]
    description: str
    notes: str
    pointer: str = ""


class TypeParts(Written):
    """Parts that suit any hunt of one type."""

    names: list[str]
    incidents: list[str]
    answers: tuple[list[str], list[str], list[str]]
    palaces: list[str]
    clocks: list[CaseClock] = []


class GenericParts(Written):
    """What is rolled for a hunt that the Admin has begun, where a whole case would contradict their writing."""

    hosts: list[str]
    clocks: list[CaseClock]
    leads: list[GenericLead]
    types: dict[str, TypeParts]


class TopicWords(Written):
    """The words in which people name each topic. Each text is a list with commas, and its file explains them."""

    topics: dict[Topic, str]
    includes: dict[Topic, list[Topic]]
    victims: dict[str, list[Topic]]
    harms: str
    ignored: str


def _file_stems(folder: str) -> list[str]:
    """List the TOML files in one of this package's folders, without their endings."""
    return sorted(path.stem for path in (Path(__file__).parent / folder).glob("*.toml"))


@cache
def case_keys(type: str) -> list[str]:
    """List the cases of an anomaly type, each as `type/name`."""
    return [f"{type}/{stem}" for stem in _file_stems(f"cases/{type}")]


@cache
def setting_keys() -> list[str]:
    return _file_stems("settings")


@cache
def read_case(key: str) -> Case:
    return load(f"cases/{key}.toml", Case)


@cache
def read_setting(key: str) -> Setting:
    return load(f"settings/{key}.toml", Setting)


@cache
def read_generic_parts() -> GenericParts:
    return load("generic_parts.toml", GenericParts)


def read_topic_words() -> TopicWords:
    return load("safety_topics.toml", TopicWords)
