"""What traits leave in play. They are named by keys, `holder/trait/effect`, and never by their words."""

from typing import Annotated, Literal

from msgspec import Meta

from rules.documents.amount import LARGEST
from rules.documents.effect import Lasts, When
from rules.state.base import Count, Model

MOST_QUESTIONS = 30

Amounts = dict[
    str, Annotated[int, Meta(ge=-LARGEST, le=LARGEST)]
]  # by the keys of changes, as they were rolled
MomentName = Literal[
    When,
    "hit",  # stress has reached someone
    "cure",  # someone may end one of their afflictions
    "outcome",  # a roll has turned from a failure into a success, or back
    "new dice",  # a roll has other dice, or more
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
    same_scene: bool = False  # it has only turned into a fight
    late: list[str] = []  # those who missed it, on whom alone an effect on everyone now falls
    sixes_counted: int = 0  # of its roll's, those that effects have been set off for already
    ally: str = ""  # whom the holder has picked
    ticked: list[str] = []
    offered: list[str] = []  # standing effects that would change its roll, hit or rest if a box were ticked


class Lasting(Model):
    """An effect that has been set off, and holds for a time."""

    effect: str
    until: Lasts
    on: list[str] = []  # empty: everyone
    amounts: Amounts = {}
    ticked: bool = False  # its `ask` has been answered beforehand
    complication: str = ""


class Question(Model):
    """Effects that wait for a box to be ticked, or for someone to be picked."""

    moment: Moment
    id: str = ""
    waiting: list[str] = []
    secret: bool = False
    picked: dict[str, str] = {}  # by trait, the executioner who is picked for all its effects
    counted: list[str] = []  # the traits that have spent a use on it
    answered_for: dict[str, list[str]] = {}  # by box, where one is ticked for one executioner at a time
    use: str = ""  # the trait that the first tick uses, and pays for
    on_every_roll: list[str] = []  # of the scene's boxes, those that the Admin wants to be asked each time


class TraitUse(Model):
    """How a trait is used. A roll keeps it, since a new outcome can change what is due."""

    trait: str
    payment: Literal["burst", "strain"] = "burst"
    bursts: Count | None = None  # where the user may choose
    bargained: bool = False  # one burst is free
    ally: str = ""
    paid: dict[str, int] = {}
    sixes: Count = 0  # the most that its roll has shown


class TraitPlay(Model):
    """It begins afresh with each hunt."""

    used: dict[str, Count] = {}  # by `period/holder/trait`, since that period began
    times: dict[str, Count] = {}  # by effect, for `each = "time"`
    rolled: dict[str, Amounts] = {}  # by effect: the dice in a maximum that is always on
    started: list[str] = []  # the traits that have had their "hunt start", and whom those on everyone met
    started_by_hand: bool = False  # the hunt began before traits worked, so none has its "hunt start" now
    lasting: list[Lasting] = []
    questions: Annotated[list[Question], Meta(max_length=MOST_QUESTIONS)] = []

    def for_the_scene(self) -> Question | None:
        return next((each for each in self.questions if each.moment.name == "scene boxes"), None)
