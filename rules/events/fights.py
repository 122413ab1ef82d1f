"""Events of a fight: reactions, counters, threats, severe attacks and rounds."""

from rules.data import ComplicationEffect, ThreatOutcome
from rules.events.base import Event, Public
from rules.state.base import Model, Who
from rules.state.modifier import Change
from rules.state.scene import ReactionKind, ThreatHarm
from rules.state.traits import ShownEffect


class Forecast(Model):
    """The stress that a hit would deal to someone.

    `changes` lead to `most`, and a die can bring it down to `least`.
    """

    who: Who
    least: int
    most: int
    changes: list[Change] = []


class Offer(Model):
    """The options that the Admin has for an open reaction, with their figures.

    None marks one that is not allowed.
    """

    id: str
    number: int
    die: int
    rollers: list[Who]
    foe: str  # an opponent's name; empty for an anomaly
    attack: int  # as the die gives it
    strength: str
    complication: int | None
    threat: ThreatHarm | None
    severe: bool
    traumas: list[int]  # the traumas that can counter it
    could_counter: list[int] = []  # the traumas that would, once discovered
    others: dict[str, str] = {}  # who else could take it: names by key
    hits: list[Forecast] = []  # of an attack with no changes
    held: ReactionKind | None = None  # what the Admin has waiting
    stamp: str = ""


class ReactionOpened(Public):
    offer: Offer
    admin: int | None
    free: bool = False


class CounterPossible(Event):
    """Tells the Admin that the reaction they rolled waits, because the players could counter it."""

    reaction: int


class HeldAnswerDropped(Event):
    """The Admin answered with another kind of reaction than the one that was waiting."""

    kind: ReactionKind
    say: str


class SpecialReady(Event):
    """Tells the Admin that a reaction's die allows an opponent's special move."""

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
    """A player has declined to counter a reaction."""

    who: Who
    reaction: int


class ReactionAwaited(Public):
    """The players have had their say on an open reaction, so it is the Admin's turn."""

    offer: Offer
    admin: int | None


class Reacted(Public):
    """The Admin has answered a reaction. What it does follows as other events."""

    kind: ReactionKind
    number: int
    die: int
    foe: str
    letter: str
    anomaly: bool
    strength: str
    against: list[Who] = []  # for a reaction that the Admin narrates


class ReactionsLapsed(Public):
    """A scene ended with reactions still unanswered."""

    count: int


class ReactionWithdrawn(Public):
    number: int


class StressSplit(Public):
    """An attack's total stress, before it is shared among its victims."""

    amount: int
    changes: list[Change]


class ComplicationSet(Public):
    tag: str
    name: str
    effect: ComplicationEffect
    active: bool
    only: list[Who]
    does: list[ShownEffect] = []  # what a foe's own trait does
    victims: list[Who] = []  # whom it hits with the effects that are not for everyone


class Threatened(Public):
    reaction: str
    targets: list[Who]
    outcome: ThreatOutcome
    harm: ThreatHarm
    hits: list[Forecast] = []
    effects: list[ShownEffect] = []  # of a foe's own trait
    own_hits: list[Forecast] = []  # the stress among those
    stamp: str = ""


class ThreatEnded(Public):
    landed: bool
    outcome: ThreatOutcome
    nobody_left: bool = False


class SevereBegan(Public):
    reaction: str
    name: str
    target: Who
    conditions: list[str]
    allies: list[Who]
    hits: list[Forecast] = []  # with every die: the target's, then each ally's if they help
    stamp: str = ""


class SevereHelped(Public):
    who: Who
    helping: bool
    reaction: str | None = None


class SevereRolled(Public):
    name: str
    met: list[str]
    faces: list[int]
    effect: str


class SevereChoiceDue(Public):
    """An executioner has to choose what a severe attack costs them."""

    who: Who


class RoundBegan(Public):
    number: int
    fighters: list[Who]
    still_open: list[int] = []  # reactions, by number
    round: str = ""  # its id


class RoundComplete(Public):
    round: str
    admin: int | None
    traces_may_react: bool = False


class NoFoeLeft(Public):
    scene: str
    admin: int | None


class ActedTwice(Public):
    who: Who


class Defended(Public):
    who: Who
    ally: Who


class LeftFight(Public):
    who: Who
    fled: bool
    still_aimed: list[int] = []  # reactions that can reach them yet, by number


class PartySplit(Public):
    inside: list[Who]
    outside: list[Who]
