"""What lasts for one scene: the fight, its reactions, calls for rolls and the rolls that can be amended."""

from typing import Annotated, Literal

from msgspec import Meta, field

from rules import limits
from rules.data import ClockLength, ComplicationEffect, ThreatOutcome
from rules.dice import Rollable, count_successes
from rules.documents.effect import Situation
from rules.limits import Line, OptionalName, Text
from rules.state.base import Count, Face, Id, Model, UserId, Who
from rules.state.modifier import Change, is_on
from rules.state.traits import Applied, TraitUse

SceneKind = Literal["briefing", "ordinary", "conflict", "execution"]
Purpose = Literal["action", "setup", "negate"]
ThreatHarm = int | Literal["injury"]
ReactionKind = Literal["attack", "complication", "threat", "severe", "other", "dismiss"]


class SettledBoxes(Model):
    """The boxes of a foe's trait that the Admin has settled beforehand. Any others are asked when it is used."""

    ticked: list[str] = []
    declined: list[str] = []


class Answer(Model):
    """The Admin's choice of what a reaction does, apart from whom it falls on."""

    kind: ReactionKind
    shares: list[Count | None] = []  # one for each executioner who was named, with their number if any
    split: bool = False
    amount: Count | None = None
    effect: ComplicationEffect | None = None
    outcome: ThreatOutcome = "harm"
    name: OptionalName = ""
    clock: ClockLength = 0
    say: Text = ""
    using: OptionalName = ""  # the key of the foe's own trait or written reaction
    ticks: SettledBoxes = field(default_factory=SettledBoxes)
    tag: OptionalName = ""  # the key of the tag that an attack is aimed at, in place of anyone


class Threat(Model):
    """A reaction that has been announced as a threat, and has yet to land or be negated."""

    targets: list[UserId]
    outcome: ThreatOutcome = "harm"
    amount: Count | None = None  # the Admin's, in place of the die's
    name: OptionalName = ""  # of the affliction
    using: OptionalName = ""  # the key of what the foe uses, if it lands
    ticks: SettledBoxes = field(default_factory=SettledBoxes)


class Severe(Model):
    """A severe attack that has been announced and not yet rolled."""

    target: UserId
    helpers: list[UserId] = []


class Reaction(Model):
    """A risk die that the Admin has yet to spend, or has spent on something that has yet to land."""

    id: Id
    number: int
    die: Face
    rollers: list[Who]
    # Who may take it, the likeliest first, by their tags' keys. Empty: opposition that has no tag.
    foes: list[str]
    protected: UserId | None = None
    reduction: Count = 0
    waived: bool = False  # the players have said that they will not counter
    threat: Threat | None = None
    severe: Severe | None = None
    held: Answer | None = None  # given with the die, and waiting while the players may counter
    stamp: str = ""  # a checksum of its plain attack's numbers. A button with another is out of date

    @property
    def is_open(self) -> bool:
        """Whether the reaction is still unanswered: it has become neither a threat nor a severe attack."""
        return self.threat is None and self.severe is None

    @property
    def countered(self) -> bool:
        return self.protected is not None

    def held_as(self, kind: ReactionKind) -> Answer:
        """Return the answer that the Admin has waiting, if it is of this kind, or else a plain one of this kind."""
        return self.held if self.held and self.held.kind == kind else Answer(kind=kind)

    def is_aimed_at(self, who: int) -> bool:
        """Whether this player is a target of the reaction's threat or severe attack, or else rolled to draw it."""
        if self.threat:
            return who in self.threat.targets
        return self.severe.target == who if self.severe else any(roller.id == who for roller in self.rollers)


class Fight(Model):
    round_id: Id
    round: int = 1
    anomalies: list[str] = []  # the keys of those that entered it
    retreated: list[str] = []
    outside: list[UserId] = []
    acted: list[UserId] = []
    defenders: dict[UserId, UserId] = {}  # by the ally defended
    reactions: Annotated[list[Reaction], Meta(max_length=limits.OPEN_REACTIONS)] = []
    reactions_drawn: int = 0
    complications_added: int = 0
    threatened: bool = False  # these two reset each round
    trace_reacted: bool = False
    opponent_removed: bool = False

    def leave(self, who: int) -> None:
        """Take a player out of the fight, so that they stop defending and helping.

        Whatever is aimed at them already still is.
        """
        if who not in self.outside:
            self.outside.append(who)
        self.defenders = {ally: by for ally, by in self.defenders.items() if who not in (ally, by)}
        for reaction in self.reactions:
            if reaction.severe and who in reaction.severe.helpers:
                reaction.severe.helpers.remove(who)


class Call(Model):
    """The Admin has asked for a roll, on these terms. A call to everyone is one for each, with one id."""

    id: Id
    who: UserId | None = None  # None: anyone
    hard: bool | None = None
    risky: bool | None = None
    target: str | None = None
    note: Line = ""


class RollRecord(Model):
    """A roll and what it changed, so that the Admin can amend it."""

    id: Id
    rollers: list[Who]
    faces: Annotated[list[Face], Meta(min_length=1)]
    pool: int
    purpose: Purpose = "action"
    in_fight: bool = False
    target: str = ""  # a tag's key
    # What changed its hardness and slashes unasked, against each target that it could have had. "": any other.
    standing: dict[str, list[Change]] = {}
    chosen: list[Change] = []  # what people changed on top of that
    price: list[str] = []  # the hook that a bargain slashed, which the risk die then spares
    slashes: int = 0  # what it earned
    landed: int = 0  # what fitted on the tag
    risk: Face | None = None
    foes: list[str] = []  # who could have reacted to it
    opposed: bool = False  # a risk die on it is a reaction
    pathos: list[UserId] = []
    hooks: list[str] = []
    tension: Literal["", "rose", "filled"] = ""
    # What traits need to know of it, to answer it or to change it.
    skill: Rollable | None = None
    situations: list[Situation] = []
    rating: int = 0
    advantage: int = 0
    most_dice: int | None = None
    spare_dice: int = 0  # dice that `most_dice` held back. Below 0: penalties past an empty pool
    rerolls: int = 0
    ticked: list[str] = []
    uses: list[TraitUse] = []
    applied: list[Applied] = []
    declined: list[str] = []  # the boxes that were left empty in a use's form
    keeps_risk: bool = False  # as a setup, it cannot remove risk
    given_up: bool = False  # it counts for nothing

    @property
    def changes(self) -> list[Change]:
        """The changes to this roll's hardness and slashes against its current target."""
        return [*self.standing.get(self.target, self.standing.get("", [])), *self.chosen]

    @property
    def successes(self) -> int:
        return 0 if self.given_up else count_successes(self.faces, self.pool, is_on(self.changes, "hard"))


class Scene(Model):
    id: Id
    number: int = 0
    kind: SceneKind = "briefing"
    name: OptionalName = ""
    untouched: bool = False  # begun by a bare /tension, and nothing has happened in it
    risk_raised_tension: bool = False
    agony_used: bool = False
    rest_vote: Id | None = None
    rest_votes: list[UserId] = []
    asked: list[str] = []  # what the players have asked the Admin for
    posted_row: Id | None = None  # new at each posting of a random table's row, so that it is a step to undo
    calls: list[Call] = []
    rolls: list[RollRecord] = []
    fight: Fight | None = None

    @property
    def raises_tension(self) -> bool:
        """Whether ending this scene raises tension, unless the Admin says otherwise."""
        return self.kind == "ordinary" and not self.untouched
