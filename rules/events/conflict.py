"""Fights."""

from typing import Literal

from rules.events.base import Event, Public
from rules.state.base import Model, Who
from rules.state.hunt import ComplicationEffect
from rules.state.scene import ThreatHarm, ThreatOutcome


class Offer(Model):
    """What an open reaction may become right now, with the numbers for its die. None: not legal."""

    id: str
    number: int
    die: int
    rollers: list[Who]
    foe: str  # an opponent's name; empty for an anomaly
    attack: int
    strength: str
    complication: int | None
    threat: ThreatHarm | None
    severe: bool
    traumas: list[int]  # that can counter it
    others: dict[str, str] = {}  # who else could take it: names by key
    countered_by: int = 0  # the stress that a counter takes off for a roller


class ReactionOpened(Public):
    offer: Offer
    admin: int | None
    free: bool = False


class CounterPossible(Event):
    """Why a reaction that the Admin rolled for has not landed yet."""

    reaction: int


class SpecialReady(Event):
    name: str
    special: str


class Countered(Public):
    who: Who
    reaction: int
    trauma: int
    die: int
    protected: Who
    slashes: int


class CounterWaived(Public):
    who: Who
    reaction: int


class ReactionAwaited(Public):
    """The players have had their say on an open reaction, so it is the Admin's turn."""

    offer: Offer
    admin: int | None


class Reacted(Public):
    kind: Literal["attack", "complication", "threat", "severe", "other", "dismiss"]
    number: int
    die: int
    foe: str
    letter: str
    anomaly: bool
    strength: str


class ReactionsLapsed(Public):
    count: int


class ReactionWithdrawn(Public):
    number: int


class Softened(Public):
    who: Who
    by: int


class ComplicationSet(Public):
    tag: str
    name: str
    effect: ComplicationEffect
    active: bool
    only: list[Who]


class ComplicationBit(Public):
    name: str


class Threatened(Public):
    reaction: str
    targets: list[Who]
    outcome: ThreatOutcome
    harm: ThreatHarm


class ThreatEnded(Public):
    landed: bool
    outcome: ThreatOutcome


class SevereBegan(Public):
    reaction: str
    name: str
    target: Who
    conditions: list[str]
    allies: list[Who]


class SevereHelped(Public):
    who: Who
    helping: bool


class SevereRolled(Public):
    name: str
    met: list[str]
    faces: list[int]
    effect: str


class SevereChoiceDue(Public):
    who: Who


class RoundBegan(Public):
    number: int
    fighters: list[Who]
    still_open: list[int] = []  # reactions, by number


class RoundComplete(Public):
    round: str
    admin: int | None
    traces_may_react: bool = False


class ActedTwice(Public):
    who: Who


class Defended(Public):
    who: Who
    ally: Who


class DefenceRolled(Public):
    who: Who
    ally: Who
    die: int
    by: int


class LeftFight(Public):
    who: Who
    fled: bool


class PartySplit(Public):
    inside: list[Who]
    outside: list[Who]
