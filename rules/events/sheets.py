"""Events that happen to executioners and their sheets."""

from typing import Literal

from rules.catalogue import Sentence
from rules.documents.trait import Kind
from rules.events.base import Event, Public
from rules.state.base import Who
from rules.state.modifier import Change

XpQuestion = Literal["survived", "agenda", "bold", "hurt"]


class Seated(Public):
    """An executioner has joined or left the table, or their presence has changed."""

    who: Who
    how: Literal[
        "joined",
        "new",
        "created",
        "imported",
        "restored",
        "back",
        "away",
        "left",
        "removed",
        "retired",
        "put_away",
        "moved",
    ]
    for_next: bool = False  # the hunt here is over


class StayedAway(Event):
    """An undo or a file would have seated a character that has gone on without this table."""

    who: Who
    table: int | None  # where it sits now


class NumberChanged(Public):
    who: Who
    number: str
    before: int
    after: int
    maximum: int | None = None


class SheetEdited(Event):
    who: Who
    fields: list[str]


class SheetHandedBack(Event):
    """Gives a player the file of their sheet as it leaves play."""

    who: Who
    file: str


class Renamed(Public):
    before: Who
    name: str


class Harmed(Public):
    who: Who
    id: str
    kind: Literal["stress", "nonlethal", "injury"]
    amount: int
    changes: list[Change] = []  # that made it so much


class HarmAmended(Public):
    who: Who
    before: int
    after: int
    healing: bool = False


class BrinkReached(Public):
    who: Who


class DeathLooms(Public):
    """An executioner is dying, and has to choose between death and defying fate."""

    who: Who
    final: bool = False  # only the Admin can let them defy it


class DeathAverted(Public):
    who: Who
    defied: bool


class Died(Public):
    who: Who
    imago: bool = False


class Overflowed(Public):
    who: Who
    own_mark: str = ""  # that a trait offers in place of a rolled one


class Resisted(Public):
    who: Who
    die: int
    marks: int
    passed: bool
    dropped: int | None = None  # the higher die, if two were thrown


class Gained(Public):
    who: Who
    what: Literal[
        "mark",
        "evolved",
        "affliction",
        "condition",
        "ability",
        "power",
        "defiance",
        "gear",
        "item",
        "bold_item",
    ]
    name: str


class MarkAbilityRolled(Public):
    who: Who
    die: int
    name: str
    repeated: bool = False  # they had the die's own, and this is the next


class ScripNoted(Public):
    who: Who
    amount: int
    reason: str = ""


class TraitWritten(Event):
    who: Who
    how: Literal["learnt", "reworded", "forgotten"]
    kind: Kind
    name: str
    does: list[Sentence] = []  # what the bot has made of the form's words


class HookChanged(Public):
    who: Who
    name: str
    before: int | None  # None: newly gained
    after: int


class HookDue(Event):
    who: Who
    name: str
    consequence: str = ""
    whose: str | None = None  # the character's stamp


class Cleared(Public):
    who: Who
    what: Literal["hook", "affliction"]
    name: str


class SessionEnded(Public):
    pass


class DebriefOpened(Public):
    session: str
    waiting: list[Who]
    after_a_hunt: bool = False


class PayWaits(Public):
    """A survivor's pay is held back, since the hunt ended while they may still choose death."""

    who: Who


class Debriefed(Public):
    who: Who
    earned: list[XpQuestion]


class RemainsAsked(Public):
    """Asks whether a fallen executioner's body was recovered."""

    id: str
    who: Who


class RemainsRecovered(Public):
    who: Who
    paid: bool
    absent: int = 0  # survivors who have left the table since


class AdvanceReady(Public):
    who: Who


class Advanced(Public):
    who: Who
