"""What is said to someone who writes, replaces or restores a document."""

from rules.events.base import Event
from rules.state.base import Who


class Editing(Event):
    """Which hunt an edit went to."""

    title: str
    running: bool = False
    others: bool = False  # another could have been meant


class ReplaceAsked(Event):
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
    label: str
    parts: str = ""
    removed: bool = False  # the edit had made it, so taking that back removes it
    only_added: bool = False  # likewise, for a part of it
