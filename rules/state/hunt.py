"""A hunt in play."""

from typing import Annotated, Literal

from msgspec import Meta, field

from rules import limits
from rules.data import ComplicationEffect, OpponentKind
from rules.dice import halve
from rules.documents.effect import Lasts
from rules.documents.plan import MAX_ANOMALIES, TRAUMAS, Lead, Plan, Profile, Ticks, trauma_number
from rules.limits import Line, Name, Text
from rules.refusal import Refusal
from rules.state.base import Count, Id, Model, UserId, Who
from rules.state.scene import Fight, Scene
from rules.state.traits import ShownEffect

TENSION_LENGTH = 3
PRESSURE_LENGTH = 6
ANOMALY_KEYS: tuple[Literal["A", "B"], ...] = ("A", "B")  # capitals, so that no other tag's id can equal one

TraumaState = Literal["hidden", "discovered", "unveiled", "used"]
Ending = Literal["executed", "spared", "failed"]
TagKind = Literal["tension", "pressure", "execution", "task", "clock", "complication", "opponent"]
Revealable = Literal["name", "cat", "form", "host", "palace", "domains", "pressure"]
TargetFate = Literal["marked", "survived", "taken"]  # one who has survived an attack is still marked


class Complication(Model):
    """The details that make a tag a complication: what it does, and to whom."""

    effect: ComplicationEffect
    active: bool = True
    only: list[UserId] = []  # empty: it hits everyone in the fight
    stacks: bool = False  # it does only what a foe's own trait says, so it is in no other's way
    does: list[ShownEffect] = []  # what that trait does


class Opponent(Model):
    """The details that make a tag an opponent, which only the Admin sees."""

    kind: OpponentKind = "human"
    cat: Count = 0
    trace: bool = False
    lasting: bool = False  # stays in the hunt when a fight ends
    facts: Text = ""
    reactions: Text = ""
    special: Line = ""
    prepared: Id | None = None  # the plan's opponent whose traits it has
    from_traits: int = 0  # what traits have added to its tag's length


class Tag(Model):
    """A track of slashes in play.

    It is a task, unless `ticks`, `complication` or `opponent` makes it a clock or one of those.
    """

    id: Id
    name: Name
    length: Annotated[int, Meta(ge=1, le=limits.TAG_LENGTH)]
    slashes: Count = 0
    hidden: bool = False
    done: bool = False  # resolved or fired; it is swept away when the scene ends
    ticks: Ticks | None = None
    worsens: Id | None = None  # the complication that this clock goes with
    complication: Complication | None = None
    opponent: Opponent | None = None
    prepared: Id | None = None  # the plan's clock or task that it was set out from
    left_by: str = ""  # the key of the trait or the effect that it comes from
    until: Lasts | None = None  # when it goes by itself

    @property
    def kind(self) -> TagKind:
        if self.ticks:
            return "clock"
        return "complication" if self.complication else "opponent" if self.opponent else "task"


class PressureTarget(Model):
    """A person, place or thing that an anomaly's pressure has taken, or has marked for an attack."""

    name: Name
    fate: TargetFate = "taken"


class Anomaly(Model):
    """An anomaly in play: what has happened to the one at the same position in the plan."""

    key: Literal["A", "B"]
    slashes: Count = 0
    fought: bool = False
    taken: Count = 0  # slashes in this scene
    trapped: bool = False  # in its palace until pressure rises
    healing: bool = False  # has retreated, and has not fought since
    at_mercy: bool = False
    severe_used: bool = False
    from_traits: int = 0  # added to its tag's length
    ending: Literal["executed", "spared"] | None = None
    traumas: Annotated[list[TraumaState], Meta(min_length=TRAUMAS, max_length=TRAUMAS)] = field(
        default_factory=lambda: ["hidden"] * TRAUMAS
    )
    # What the Admin has posted, as posted: by a `Revealable`, or by a trauma's number.
    revealed: dict[str, Text] = {}
    # What its pressure has marked or taken. While this is None, they are those that the plan marks.
    targets: Annotated[list[PressureTarget], Meta(max_length=limits.PRESSURE_TARGETS)] | None = None
    target_leads: dict[str, Name] = {}  # the leads that those name, by id, as they were called then
    targets_due: Count = 0  # the rises for which the Admin has yet to pick one
    share_change: Annotated[int, Meta(ge=-100, le=100)] = 0  # the Admin's correction to the infested per cent
    # In place of the written one, if it was started at another.
    cat: Annotated[int, Meta(ge=0, le=limits.MAX_CAT)] | None = None

    @property
    def index(self) -> int:
        """This anomaly's position in the hunt and its plan: 0 or 1."""
        return ANOMALY_KEYS.index(self.key)

    def trauma_number(self, index: int) -> int:
        """Return the number that players know this anomaly's trauma at `index` by."""
        return trauma_number(self.index, index)

    def taken_targets(self) -> list[str]:
        """Return the names of those that this anomaly's pressure has taken."""
        return [target.name for target in self.targets or () if target.fate == "taken"]

    def usable_traumas(self) -> list[int]:
        """Return the numbers of the traumas that have been discovered and not yet used to counter."""
        return [
            self.trauma_number(index)
            for index, state in enumerate(self.traumas)
            if state in ("discovered", "unveiled")
        ]


class Setup(Model):
    """A successful setup roll, which waits for an ally's roll to use it."""

    id: Id
    by: Who
    keeps_risk: bool = False  # it cannot make a roll not risky


class Fallen(Model):
    """An executioner who died in the hunt, whose body may be recovered for pay."""

    id: Id
    who: Who
    recovered: bool = False


class HandedOut(Model):
    """A record that a picture was sent to the table or to one player."""

    picture: Id
    to: UserId | None = None  # None: the table
    times: int = 1  # so that sending it again is a step of play too, which can be undone
    caption: str = ""  # of one for a single player, whose DM may never arrive


class Recreation(Model):
    """How the time after a hunt is spent."""

    activity: Name  # the group's
    apart: dict[Id, Name] = {}  # by character: the activities of those who have paid to split off
    improved: list[Name] = []  # the activities whose extra has been bought


class Hunt(Model):
    """A hunt in play: its plan, and all that has happened to it."""

    id: Id
    plan: Plan
    anomalies: Annotated[list[Anomaly], Meta(min_length=1, max_length=MAX_ANOMALIES)]
    scene: Scene
    tension: Annotated[int, Meta(ge=0, le=TENSION_LENGTH)] = 0
    pressure: Annotated[int, Meta(ge=0, le=PRESSURE_LENGTH)] = 0
    out_of_control: bool = False
    moves: list[Id] = []  # tension moves that the Admin has yet to spend
    tags: Annotated[list[Tag], Meta(max_length=2 * limits.TAGS)] = []  # the rules may add past the limit
    setups: list[Setup] = []
    found: dict[Id, list[Id]] = {}  # revealed leads, each with those that it was found through
    confided: dict[Id, list[Who]] = {}  # leads that only some have been given
    handed_out: Annotated[list[HandedOut], Meta(max_length=limits.HANDED_OUT)] = []
    consequences: dict[str, Text] = {}  # of hooks, by `character/hook`. Only the Admin is told them
    fallen: list[Fallen] = []
    survivors: list[UserId] = []
    moved_on: list[Id] = []  # the survivors' characters that have left the table since
    last_session: Id | None = None  # the session in which it ended
    recreation: Recreation | None = None
    ending: Ending | None = None

    def confided_to(self, user: int) -> list[Lead]:
        """Return the leads that this player was given privately, and that the table does not have."""
        theirs = {key for key, told in self.confided.items() if any(who.id == user for who in told)}
        return [lead for lead in self.plan.leads if lead.id in theirs]

    def profile(self, anomaly: Anomaly) -> Profile:
        """Return what the plan has written about an anomaly."""
        return self.plan.anomalies[anomaly.index]

    def cat(self, anomaly: Anomaly) -> int:
        """Return an anomaly's current CAT, which is one higher while the hunt is out of control."""
        return (self.profile(anomaly).cat if anomaly.cat is None else anomaly.cat) + self.out_of_control

    def execution_length(self, anomaly: Anomaly, base: int) -> int:
        """Return the length of an anomaly's execution tag, from the table's `base`, its CAT, pressure and traits."""
        length = base + self.cat(anomaly) + self.pressure
        return max(1, (halve(length) if len(self.anomalies) > 1 else length) + anomaly.from_traits)

    def letter(self, anomaly: Anomaly) -> str:
        """Return "A" or "B" for an anomaly in a hunt with two, and otherwise ""."""
        return anomaly.key if len(self.anomalies) > 1 else ""

    def execution_name(self, anomaly: Anomaly) -> str:
        """Return the name of an anomaly's execution tag, with its letter if the hunt has two."""
        return f"Execution {self.letter(anomaly)}".strip()

    def anomaly(self, key: str) -> Anomaly | None:
        for anomaly in self.anomalies:
            if anomaly.key == key:
                return anomaly
        return None

    def tag(self, key: str) -> Tag | None:
        for tag in self.tags:
            if tag.id == key:
                return tag
        return None

    def tag_name(self, key: str) -> str:
        """Return the name of the tag with this id, or of the execution tag of the anomaly with this key, or ""."""
        if anomaly := self.anomaly(key):
            return self.execution_name(anomaly)
        tag = self.tag(key)
        return tag.name if tag else ""

    def current_fight(self) -> Fight:
        """Return the scene's fight, or refuse if there is none."""
        if self.scene.fight is None:
            raise Refusal("There is no fight on. The Admin begins one with `/scene kind:conflict`.")
        return self.scene.fight

    def fighting(self) -> list[Anomaly]:
        """Return the anomalies in the fight that can be struck now, and that react."""
        fight = self.scene.fight
        if fight is None:
            return []
        return [
            anomaly
            for anomaly in self.anomalies
            if anomaly.key in fight.anomalies and anomaly.key not in fight.retreated and not anomaly.at_mercy
        ]

    def opponents(self) -> list[Tag]:
        """Return the tags of the opponents that are not defeated yet."""
        return [tag for tag in self.tags if tag.opponent and not tag.done]

    def set_out_by_traits(self) -> list[Tag]:
        """Return the walls and the like that traits have set out, at which a foe's attack can be aimed."""
        return [tag for tag in self.tags if tag.left_by and tag.kind == "task" and not tag.done]

    def traces(self) -> list[Tag]:
        """Return the traces in the fight, provided that an anomaly is fighting beside them."""
        return [tag for tag in self.opponents() if tag.opponent and tag.opponent.trace and self.fighting()]

    def opposed(self) -> bool:
        """Whether the fight has any foe left to react. One that never had a foe with a tag is always opposed."""
        fight = self.scene.fight
        if fight is None:
            return False
        untracked = not (fight.anomalies or fight.opponent_removed or any(tag.opponent for tag in self.tags))
        return untracked or bool(self.fighting() or self.opponents())

    def complication(self, effect: ComplicationEffect, on: int | None = None) -> Tag | None:
        """Return the active complication with this effect, or None. With `on`, it must fall on that player."""
        for tag in self.tags:
            found = tag.complication
            if found and found.effect == effect and found.active and not (tag.done or found.stacks):
                return tag if on is None or not found.only or on in found.only else None
        return None

    def in_fight(self, who: int) -> bool:
        """Whether there is a fight, and this player's executioner is not outside it."""
        return self.scene.fight is not None and who not in self.scene.fight.outside
