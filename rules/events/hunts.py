"""Events in the course of a hunt: its start, its squad, its anomaly and its ending."""

from typing import Literal

from rules.documents.preferences import Handling
from rules.events.base import Event, Public
from rules.state.base import Who
from rules.state.hunt import Ending, Revealable

Means = Literal["host", "treasure", "piece"]


class HuntBegan(Public):
    scene: str
    title: str
    incident: str
    admin: int


class AnomalyKnown(Public):
    """The table learns an anomaly's type, theme and trauma questions."""

    type: str
    theme: str
    questions: list[str]
    first_number: int
    letter: str = ""


class SafetyBriefed(Public):
    topics: dict[str, Handling] = {}


class AnomalyChanged(Public):
    letter: str
    how: Literal["retreated", "returned", "freed", "at_mercy", "fights_on", "executed", "spared"]


class MercyReached(Public):
    hunt: str
    key: str
    letter: str
    admin: int | None


class AnomalyHealed(Public):
    letter: str
    dice: list[int]


class AnomalyLeftOut(Event):
    """Tells the Admin that an anomaly has not joined a fight, because it is trapped or at the squad's mercy."""

    letter: str
    at_mercy: bool


class Summoned(Public):
    means: Means


class SummonAsked(Public):
    who: Who
    means: Means
    scene: str
    admin: int | None


class TraumaChanged(Public):
    number: int
    question: str
    state: Literal["hidden", "discovered", "unveiled"]


class AnswerReady(Event):
    """Gives the Admin a trauma's written answer, to post when they like."""

    number: int
    answer: str


class AnswerPosted(Public):
    number: int
    question: str
    answer: str


class FactRevealed(Public):
    letter: str
    what: Revealable
    text: str


class EndingAsked(Public):
    """A player asks the Admin to confirm executing or sparing an anomaly."""

    who: Who
    ending: Literal["executed", "spared"]
    hunt: str
    which: str | None
    admin: int | None


class AllFallen(Public):
    hunt: str


class HuntEnded(Public):
    ending: Ending
    scrip: int


class SquadOpened(Public):
    """A new hunt has begun, and those who played in the last one are invited to join."""

    hunt: str
    joined: list[Who]
    last_time: list[Who]


class LeftOut(Public):
    """Names those of the last squad who had no part in the hunt that has ended."""

    hunt: str
    who: list[Who]


class AddedLate(Public):
    """An executioner was counted among a hunt's survivors after it ended."""

    who: Who


class PaidAlready(Public):
    """A survivor is not paid again, since the hunt's end was undone after their player took its pay elsewhere."""

    who: Who
