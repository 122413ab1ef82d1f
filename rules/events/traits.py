"""Events of traits at work, and of changes to the library. What is secret is in an event that is not `Public`."""

from typing import Literal

from rules.catalogue import Sentence
from rules.dice import Rollable
from rules.documents.effect import Lasts, Period
from rules.events.base import Event, Public
from rules.state.base import Model, Who
from rules.state.modifier import Change
from rules.state.traits import Changes, Kept

# A box is for its own moment, or else it sets what holds for the rest of the scene.
Scope = Literal["", "hold", "drop", "repeat", "quiet"]
SCOPE_WORDS: dict[Scope, str] = {
    "": "",
    "hold": "all scene",
    "drop": "no longer",
    "repeat": "ask on every roll",
    "quiet": "stop asking",
}


class UsesLeft(Model):
    left: int
    of: int
    per: Period


class TraitUsed(Public):
    name: str
    who: Who | None = None  # None: a foe
    text: str = ""  # its own, or else its gist
    scale: str = ""  # in words, at the CAT at which it works
    uses: UsesLeft | None = None
    allowed: bool = False  # by the Admin, past its uses or its cost
    note: str = ""
    skipped: str = ""  # the box that spared the roll
    used_up: bool = False
    up_to: int = 0  # bursts that it could take, if its user has not said how many
    bursts: int | str = 0  # the bursts that it has taken by default
    cat: int | None = None  # at which it works, if that is not its user's own


class TraitUsedInSecret(Event):
    use: TraitUsed
    notes: str = ""


class CostSettled(Public):
    """The cost of a trait that was used with a roll is charged, waived or returned.

    Some are paid only on a success.
    """

    who: Who
    name: str
    due: bool
    returned: bool = False


class FreeBurstChanged(Public):
    who: Who
    gained: bool


class LastingChange(Model):
    """A lasting effect that a trait has just started, as a card tells it."""

    changes: Changes
    until: Lasts
    on: list[Who] = []
    skill: list[Rollable] = []  # of the only rolls that it changes
    ask: str = ""
    unsure: bool = False  # it needs a box ticked each time, even if `ask` is kept from the table
    waits: bool = False  # it begins after the next roll
    charges: int | None = None
    of_complication: bool = False  # it comes with a complication, whose own line tells it


class TraitFired(Public):
    """A trait's effects were set off. The numbers that they moved follow as events of their own."""

    name: str = ""  # empty: a secret
    who: Who | None = None
    ticked: str = ""
    gates: list[int] = []  # the d6s that decided whether it works
    missed: bool = False
    faces: list[int] = []  # the dice that were rolled for its amounts
    lasting: list[LastingChange] = []
    kept: list[Kept] = []
    remembered: dict[str, Who] = {}  # by what they are to the trait
    reminders: list[str] = []  # "": it is only named
    left_to_table: list[Changes] = []
    failures: list[str] = []
    uses: UsesLeft | None = None


class TraitFiredInSecret(Event):
    fired: TraitFired


class StandingChanged(Public):
    """What an executioner's traits add to one of their maximums has changed."""

    who: Who
    number: str
    now: int
    sources: list[str] = []


class Box(Model):
    """A trait's condition, choice or use, as a card offers it to be ticked."""

    key: str
    trait: str
    label: str = ""  # empty: there is only someone to pick
    changes: list[Changes] = []
    holder: Who | None = None
    pick: Who | None = None
    choice: bool = False
    by_die: bool = False  # a d6 decides which of its changes happen
    scope: Scope = ""
    cost: dict[str, int | str] | None = None  # by `Cost`'s keys, where ticking it uses the trait


class TraitsAsked(Public):
    """Traits have boxes for someone to tick."""

    question: str
    boxes: list[Box]
    about: list[Who] = []
    topic: str = ""
    behind: list[str] = []  # traits with more boxes, which are shown only to someone who asks for them


class Continued(Public):
    """This action answers what an earlier one asked, so it is told on that one's card."""

    topic: str


class TraitsAskedInSecret(Event):
    asked: TraitsAsked


class SceneBoxSet(Event):
    """The Admin has answered a foe's condition for the rest of the scene."""

    box: Box


class HabitsSet(Event):
    """The traits whose conditions an executioner has set to "always" or "never ask"."""

    who: Who
    always: list[str]
    never: list[str]


class Diverted(Public):
    """A defender suffers a harm in their ally's place."""

    who: Who
    ally: Who
    name: str


class RollChanged(Public):
    roller: Who
    faces: list[int]
    pool: int
    hard: bool
    successes: int
    successes_before: int
    changes: list[Change] = []
    roll: str = ""
    given_up: bool = False


class BoughtFromOtherList(Public):
    """The power or ability is of a defiance or an agenda that its buyer lacks, which the Admin may allow."""

    who: Who
    group: str


class TraitDiscarded(Public):
    """A trait that was used up has left its sheet."""

    who: Who
    name: str


class LibraryChanged(Event):
    added: int = 0
    replaced: int = 0
    removed: int = 0
    name: str = ""  # of the one trait, if that is all
    replaced_names: list[str] = []
    with_catalogue_names: int = 0  # of those added or replaced
    total: int = 0
    does: list[Sentence] = []  # what the bot has made of a trait that was written in the form
