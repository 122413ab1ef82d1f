"""Events of rolls: their dice and costs, calls for them, and amendments."""

from typing import Literal

from rules.dice import Rollable
from rules.events.base import Event, Public
from rules.state.base import Model, Who
from rules.state.modifier import Change
from rules.state.scene import Purpose

FAR_GAP = 3  # in CAT
Edge = Literal["die", "not_hard", "not_risky"]
BargainGain = Literal[Edge, "burst", "slash"]


class Unused(Model):
    """A change that a roll was offered and did not take. Whatever would have paid for it is kept."""

    change: Change
    why: Literal["capped", "needless", "overruled"]


class Rolled(Public):
    roller: Who
    faces: list[int]
    pool: int
    successes: int
    skill: Rollable | None = None
    rating: int | None = None  # the pool before its changes
    rating_of: Who | None = None  # in a team, whose skill that is
    changes: list[Change] = []
    unused: list[Unused] = []
    hard: bool = False
    note: str = ""
    by_hand: bool = False
    id: str = ""  # empty for a roll that the table does not record
    purpose: Purpose = "action"
    team: list[Who] = []
    called: bool = False  # it answers a call
    idle_weapon: bool = False  # `weapon` was given, and has no bearing on this roll
    idle_traits: list[str] = []  # likewise, those with a box that was ticked
    elsewhere: bool = False  # a fight is on, and the roller is not in it


class RiskRolled(Public):
    die: int
    by_hand: bool = False
    dropped: int | None = None  # the higher of two


class RolledInSecret(Event):
    """A roll that only the Admin sees. It changes nothing, since the board would give it away."""

    roll: Rolled
    risk: RiskRolled | None = None
    target: str = ""
    slashes: int = 0  # the slashes that it would have made


class Missed(Public):
    """A roll had no success, so this executioner gains pathos."""

    who: Who


class ConsequenceOffered(Public):
    """A risk die fell with no foe to react, so the Admin may pick a consequence."""

    who: Who
    roll: str | None = None


class JoinOffered(Public):
    """Someone without a living executioner has rolled, and is invited to join."""

    fallen: Who | None = None  # the one whom they played here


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


class SlashesChanged(Public):
    changes: list[Change]


class NothingSlashed(Public):
    """A roll succeeded, but slashed no tag."""

    why: Literal["no_target", "target_gone", "stopped"]
    open_tags: list[str] = []
    on_purpose: bool = False  # the roller asked for no target


class RollAmended(Public):
    roller: Who
    faces: list[int]
    pool: int
    hard: bool
    successes: int
    successes_before: int
    risky: bool
    target: str
    changes: list[Change] = []
    roll: str = ""


class RollCalled(Public):
    id: str
    who: Who | None  # None: anyone, or everyone
    hard: bool | None
    risky: bool | None
    target: str
    note: str
    everyone: bool = False
    awaited: list[Who] = []  # who can answer it
    replaced: list[Who] = []  # whose earlier call it takes the place of


class CallWithdrawn(Public):
    call: RollCalled


class CallStillOpen(Public):
    """A roll did not answer the Admin's call, which stays open."""

    call: RollCalled


class GapHinted(Event):
    """Tells the Admin that a roller and their target differ in CAT."""

    who: Who
    target: str
    gap: int  # the target's CAT, less the executioner's

    @property
    def far(self) -> bool:
        """Whether the two CATs are so far apart that a roll seldom makes sense."""
        return abs(self.gap) >= FAR_GAP


class DiceThrown(Public):
    roller: Who
    die: Literal["d6", "d3", "fate"]
    faces: list[int]
