"""What traits leave in play. They are named by keys, and never by their words."""

from typing import Annotated, Literal

from msgspec import Meta

from rules.dice import Rollable
from rules.documents.effect import LARGEST, HarmKind, Lasts, Period, Situation, When
from rules.state.base import Count, Face, Model

MOST_QUESTIONS = 30
MOST_LASTING = 60  # for one trait
ITSELF = "self"  # in `Lasting.on`: the trait's holder, whose id changes when a sheet is imported

# By the keys of changes, as they were rolled.
Amounts = dict[str, Annotated[int, Meta(ge=-LARGEST, le=LARGEST)]]
Changes = dict[str, bool | int | str | list[str]]  # as `Effect.changes` has them
ShortText = Annotated[str, Meta(max_length=100)]
Habit = Literal["always", "never"]
MomentName = Literal[
    When,
    "hit",  # stress has reached someone
    "option",  # a change needs one of several options, such as which affliction ends
    "new dice",  # a roll has other dice, other terms or another outcome
    "scene boxes",  # foes' traits have come to ask about the scene's rolls
]


class Moment(Model):
    """Something that has happened, which traits may answer."""

    name: MomentName
    about: list[str] = []  # the executioners whom it happened to
    foe: str = ""  # the anomaly or opponent whose doing or tag it is
    roll: str = ""
    harm: str = ""
    hook: str = ""  # the name of the one that filled
    complication: str = ""  # the tag that a domain's use has added
    risk: int = 0
    pressure: int | None = None
    by_stress: bool = False
    executed: bool = False
    after_fight: bool = False  # the scene before this one was a fight
    same_scene: bool = False  # it has only turned into a fight
    flipped: bool = False  # its roll has turned from a failure into a success, or back
    late: list[str] = []  # those who missed it, on whom alone an effect on everyone now falls
    skips: list[str] = []  # those who have had it before, whose traits stay out of it
    sixes_counted: int = 0  # how many of its roll's 6s have set off effects already
    ally: str = ""  # whom the holder has picked
    cat: int = 0  # added to the holder's, for the power that is being used
    defiance: str = ""  # of that power
    ticked: list[str] = []
    offered: list[str] = []  # standing effects that would change its roll, hit or rest if a box were ticked


class Lasting(Model):
    """An effect that has been set off, and holds for a time."""

    effect: Count  # its place among its trait's effects
    until: Lasts
    on: list[ShortText] = []  # empty: everyone
    amounts: Amounts = {}
    ticked: bool = False  # its `ask` has been answered beforehand
    complication: ShortText = ""
    waits: bool = False  # it begins after the roll that its trait was used for
    charges: int | None = None  # how many more rolls it can change
    defiance: ShortText = ""  # whose powers it locks


class Kept(Model):
    """A result that a trait has rolled or chosen, and remembers for a time."""

    words: ShortText
    until: Lasts = "hunt"
    kind: Literal["mark", "ability"] = "mark"  # of the trait that it names, if it is held for a time


class ShownEffect(Model):
    """What one of a foe's effects does, as the table is told beforehand. It has none of the trait's own words."""

    changes: Changes
    until: Lasts | None = None
    everyone: bool = False  # it falls on them all, and not only on the reaction's victims
    skill: list[Rollable] = []
    only: list[Situation] = []
    die: list[Face] = []
    harm: HarmKind | None = None
    unsure: bool = False  # it needs the Admin's word, or a number that the table cannot see


class TraitState(Model):
    """What play has left on one holder's trait in a hunt: uses spent, lasting effects and remembered results."""

    used: dict[Period, Count] = {}  # since the period began
    used_in: list[Period] = []  # a period for each use in it, for `again`
    times: dict[ShortText, Count] = {}  # by effect, for `each = "time"`
    rolled: dict[ShortText, Amounts] = {}  # by effect: the dice in a maximum that is always on
    started: list[ShortText] = []  # the moments that it answers once, and whom those on everyone have met
    lasting: Annotated[list[Lasting], Meta(max_length=MOST_LASTING)] = []
    kept: Annotated[list[Kept], Meta(max_length=MOST_LASTING)] = []
    picked: ShortText = ""  # the executioner whom it remembers
    reminded: bool = False  # a foe's reminder on rolls has been given in this scene


class Question(Model):
    """What traits ask about one moment: boxes to tick, people to pick and uses on offer. Nobody has to answer."""

    moment: Moment
    id: str = ""
    topic: str = ""  # shared by all that one action asks, and by its card, into which the answers are written
    waiting: list[str] = []  # effects that are set off once their boxes are ticked
    secret: bool = False
    offers: bool = False  # traits can be used in answer to it
    used: list[str] = []  # the traits that have been used in answer
    closed: list[str] = []  # the boxes that it had, and no longer has
    idle: bool = False  # its last box went with a trait or a person, and may come back with them
    picked: dict[str, str] = {}  # by trait, the executioner who is picked for all its effects
    counted: list[str] = []  # the traits that have spent a use on it
    answered_for: dict[str, list[str]] = {}  # by box, where one is ticked for one executioner at a time
    on_every_roll: list[str] = []  # of the scene's boxes, those that the Admin wants to be asked each time


class TraitUse(Model):
    """How a trait is used. A roll keeps it, since a new outcome can change what is due."""

    trait: str
    payment: Literal["burst", "strain"] = "burst"
    bursts: Count | None = None  # where the user may choose
    bargained: bool = False  # one burst is free
    allowed: bool = False  # by the Admin, whether or not it can be paid for
    ally: str = ""
    cat: int = 0
    defiance: str = ""
    paid: dict[str, int] = {}
    successes: Count = 0  # how many of its roll's successes have earned charges


class Applied(Model):
    """A change that a roll's dice have set off, noted so that it can be taken back if they change."""

    effect: str
    key: str
    on: str = ""  # the executioner
    amount: int = 0  # what it came to
    sixes: Count = 0  # how many 6s it was for, in an effect for each 6
    harm: str = ""  # the id of the hit that it dealt
    hook: str = ""  # the id of the hook that it gave, or slashed by `amount`
    ally: str = ""


class TraitPlay(Model):
    """The state of traits that belongs to a hunt and not to a character: the foes' traits, and the open questions."""

    foes: dict[str, dict[str, TraitState]] = {}  # by foe, and then by trait
    ended: dict[Lasts, Count] = {}  # how often each period has, for characters that come back
    started_by_hand: bool = False  # the hunt began before traits worked, so none has its "hunt start" now
    questions: Annotated[list[Question], Meta(max_length=MOST_QUESTIONS)] = []

    def for_the_scene(self) -> Question | None:
        """Return the question that keeps the Admin's answers to foes' conditions for this scene, or None."""
        for question in self.questions:
            if question.moment.name == "scene boxes":
                return question
        return None

    def question(self, key: str) -> Question | None:
        """Find a question by how its id ends, which is all that a button has room for."""
        for question in reversed(self.questions):
            if question.id.endswith(key):
                return question
        return None
