"""Events of writing: preparing a hunt, bringing its parts and pictures into play, and restoring a document."""

from typing import Literal

from rules.events.base import Event, Public
from rules.state.base import Model, Who


class HuntPrepared(Event):
    id: str
    title: str


class HuntCopied(Event):
    title: str
    source: int


class PreparedDiscarded(Event):
    title: str


class PlanEdited(Event):
    fields: list[str]


class PartEdited(Event):
    """A part on one of a plan's lists, such as an opponent or a clock, was added, changed or removed."""

    name: str
    how: Literal["added", "edited", "removed"]
    group: str
    key: str
    which: str | None = None  # the anomaly that it belongs to
    opponent: str = ""  # the key of the one that it belongs to


class Described(Public):
    """The table is shown a description that the hunt's writer prepared."""

    text: str


class NotesDue(Event):
    """The Admin's notes on a part, at the moment when they matter."""

    name: str
    notes: str
    moment: Literal["used", "set out", "ended"] = "used"


class PressureReached(Event):
    level: int
    notes: str


class ReactionBrief(Model):
    name: str
    die: int
    notes: str


class OpponentBriefed(Event):
    name: str
    attack: list[int]  # on a risk die of 1, of 2-3 and of 4-6
    notes: str = ""
    reactions: list[ReactionBrief] = []
    traits: list[str] = []


class AfflictionExplained(Public):
    text: str = ""
    effects: list[str] = []  # in words


class ConsequenceKept(Event):
    who: Who
    hook: str
    consequence: str
    slashed: bool = True  # False: they had the hook, and it has only been given this


class EntriesPicked(Event):
    names: list[str]
    at_random: bool = False


class Editing(Event):
    """Tells the Admin which hunt their edit went to."""

    title: str
    running: bool = False
    others: bool = False  # another could have been meant


class ReplaceAsked(Event):
    """Asks the Admin whether an uploaded hunt should replace the one with its title."""

    offer: str
    title: str
    running: bool = False
    kept: list[str] = []  # the parts that stay, though the file does not have them
    removed: list[str] = []
    changed: list[str] = []


class HuntReplaced(Event):
    id: str
    title: str
    kept: list[str] = []
    removed: list[str] = []
    pictures_kept: list[str] = []  # though the file does not have them
    pictures_gone: list[str] = []


class ImportAsked(Event):
    """Asks a player to confirm an uploaded sheet that would overwrite, displace or clash with a character."""

    offer: str
    name: str
    overwrites: bool = False  # the player has a character of this name
    source: int | None = None  # the other table at which that one sits
    displaces: str = ""  # the character that they play here
    known_as: str = ""  # the present name of the one that it overwrites, if that is another
    name_taken: bool = False  # by another player's, so nothing else is asked yet


class FiledSheetKept(Event):
    """A table file's version of a character is not the one that its player has, so it is only offered to them."""

    who: Who


class Restored(Event):
    """An edit to a document was taken back."""

    label: str
    parts: str = ""
    removed: bool = False  # the edit had made it, so taking that back removes it
    only_added: bool = False  # likewise, for a part of it


class PortraitShown(Public):
    picture: str
    name: str = ""  # empty: the anomaly
    captioned: bool = False  # its card is about something else, as a briefing is


class HandoutShown(Public):
    picture: str
    caption: str = ""


class HandoutGiven(Event):
    """A handout was sent to one player, by DM."""

    picture: str
    to: int
    caption: str = ""


class PortraitSet(Event):
    name: str
    picture: str  # empty: it is removed
    seen: Literal["sheet", "already", "later"]  # where or when the players see it


class HandoutKept(Event):
    """A handout was added to a hunt, to be shown later."""

    name: str
    picture: str


class HandoutRemoved(Event):
    name: str


class PicturesArrived(Event):
    taken: int
    unused: int
