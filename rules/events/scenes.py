"""Events as time passes in a hunt: scenes, tension, pressure, tags and rests."""

from typing import Literal

from rules.documents.plan import Ticks
from rules.events.base import Event, Public
from rules.state.base import Who
from rules.state.hunt import TagKind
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


class RestBegan(Public):
    pass


class RestDiceRolled(Public):
    who: Who
    rest: str
    dice: tuple[int, ...]
    uses: dict[str, str]  # what they can still help with: a key for `Recover`, and a hook's name or ""
    changes: list[Change] = []


class RestDiceSpent(Public):
    who: Who
    dice: tuple[int, ...]
