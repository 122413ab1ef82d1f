"""Dice on the table."""

from typing import Literal

from rules.events.base import Event, Public
from rules.state.base import Model, Who
from rules.state.sheet import Rollable

SourceKind = Literal["skill", "dice", "bonus", "burst", "strain", "ally", "setup", "bargain", "agony"]
HardReason = Literal["", "mundane", "complication"]
Edge = Literal["die", "not_hard", "not_risky"]
BargainGain = Literal[Edge, "burst", "slash"]


class Source(Model):
    """Where some of a pool's dice came from."""

    kind: SourceKind
    dice: int
    name: str = ""
    owner: int | None = None  # whose name that is, so that they can be forgotten


class Rolled(Public):
    roller: Who
    faces: list[int]
    pool: int
    successes: int
    sources: list[Source]
    skill: Rollable | None = None
    hard: bool = False
    hard_reason: HardReason = ""
    note: str = ""
    by_hand: bool = False
    id: str = ""  # empty for a plain roll, which the table does not record
    purpose: Literal["action", "setup", "negate"] = "action"
    team: list[Who] = []
    capped: bool = False
    elsewhere: bool = False  # a fight is on, and the roller is not in it


class RiskRolled(Public):
    die: int
    by_hand: bool = False


class ConsequenceOffered(Public):
    who: Who


class JoinOffered(Public):
    pass


class CostPaid(Public):
    who: Who
    strain: int = 0  # the d3, when strain paid in place of a burst


class BargainStruck(Public):
    who: Who
    gain: BargainGain


class SetupChanged(Public):
    by: Who
    how: Literal["ready", "withdrawn", "die", "not_hard", "not_risky"]


class Assisted(Public):
    who: Who
    ally: Who


class ArmorHeld(Public):
    name: str


class RollAmended(Public):
    roller: Who
    faces: list[int]
    pool: int
    hard: bool
    successes: int
    successes_before: int
    risky: bool
    target: str


class RollCalled(Public):
    id: str
    who: Who | None
    hard: bool | None
    risky: bool | None
    target: str
    note: str


class GapHinted(Event):
    who: Who
    target: str
    gap: int  # the target's CAT, less the executioner's


class DiceThrown(Public):
    roller: Who
    die: Literal["d6", "d3", "fate"]
    faces: list[int]
