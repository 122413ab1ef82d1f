"""Events as time passes in a hunt: scenes, tension, pressure, tags and rests."""

from typing import Literal

from rules.data import type_called
from rules.documents.plan import Ticks
from rules.events.base import Event, Public
from rules.state.base import Model, Who
from rules.state.hunt import PressureTarget, TagKind, TargetFate
from rules.state.modifier import Change
from rules.state.scene import SceneKind


class SceneBegan(Public):
    number: int
    kind: SceneKind
    name: str = ""
    changed: bool = False  # the same scene, renamed or turned into a fight


class TensionFilled(Public):
    admin: int | None


class MoveGained(Event):
    id: str
    custom: list[str] = []  # the names of this hunt's own moves


class MoveMade(Public):
    """Heads the words of a tension move. Which move it was is the Admin's secret."""


class MoveSpent(Event):
    name: str
    notes: str
    left: int
    unseen: bool = False  # it had no words, and changed nothing that the table can see


class MoveLost(Event):
    kept: int


class PressureFelt(Event):
    """Tells the Admin what an anomaly does to the world at the new pressure."""

    name: str
    effect: str


class TargetChoice(Model):
    """One thing that a rise of pressure could do next."""

    name: str
    fate: TargetFate
    source: Literal["marked", "prepared", "known", "unknown", "idea"]  # the third and fourth are leads


class TargetStanding(Model):
    """Whom or what an anomaly's pressure has taken so far. This is the Admin's secret."""

    key: str
    letter: str
    type: str
    targets: list[PressureTarget]
    out_of_control: bool
    share: int | None  # the per cent of the people that it has, for a type that counts them
    due: int
    stamp: str

    @property
    def needs_first_targets(self) -> bool:
        """Whether the anomaly's type marks its targets beforehand, and the Admin has yet to name any."""
        return bool(type_called(self.type).targets.marks) and not (self.targets or self.out_of_control)


class TargetDue(Event):
    """Asks the Admin whom or what a rise of pressure takes."""

    standing: TargetStanding
    question: str
    choices: list[TargetChoice]


class TargetTaken(Event):
    """The Admin has said what a rise of pressure did. Without a `target`, it did nothing."""

    type: str
    target: PressureTarget | None
    notes: str = ""  # that the hunt has prepared for it
    letter: str = ""  # in a hunt with two anomalies


class TargetsShown(Event):
    """Shows the Admin where an anomaly's pressure stands, after they have changed it."""

    standing: TargetStanding
    moves: int = 0  # the tension moves left, since this takes the place of the card that offered them


class ControlChanged(Public):
    """The hunt has gone out of control, or has come back under it."""

    lost: bool


class TagChanged(Public):
    kind: TagKind
    name: str
    before: int
    after: int
    length: int
    length_before: int | None = None


class TagShown(Public):
    kind: TagKind
    name: str
    slashes: int
    length: int
    ticks: Ticks | None = None
    hidden: bool = False
    was_hidden: bool = False


class TagRenamed(Public):
    before: str
    after: str


class TagEnded(Public):
    kind: TagKind
    name: str
    how: Literal["resolved", "fired", "removed", "reopened", "left"]


class RestAsked(Public):
    vote: str
    agreed: list[Who]
    waiting: list[Who]


class RestDeclined(Public):
    who: Who | None  # None: the Admin
    vote: str | None = None


class RestBegan(Public):
    vote: str | None = None  # the one that was open
    overruled: list[Who] = []  # those who had not agreed to it when the Admin began the rest
    last_voter_left: bool = False  # the vote passed because whoever had yet to answer is no longer present


class RestDiceRolled(Public):
    who: Who
    rest: str
    dice: tuple[int, ...]
    uses: dict[str, str]  # what they can still help with: a key for `Recover`, and a hook's name or ""
    changes: list[Change] = []


class RestDiceSpent(Public):
    who: Who
    dice: tuple[int, ...]
