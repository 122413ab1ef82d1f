"""What the owner of an uploaded hunt, library or sheet is told about the file. None of it is logged."""

from typing import Literal

from rules.events.base import Event
from rules.state.base import Model, Who

RemarkKind = Literal[
    "taken",
    "default",
    "respelt",
    "long title",
    "unclosed comment",
    "held picture",
    "taken as hidden",
    "private aside",
    "aside in a name",
    "heading in a page",
    "too many pictures",
    "unmarked line",
    "nearly a heading",
    "nearly a key",
    "template",
    "no setting",
    "no opponent",
    "renumbered",
    "dead link",
    "web picture",
    "missing picture",
    "unused picture",
    "bad picture",
    "animated picture",
    "other file",
    "second document",
    # Only in the logs of 0.2.0.
    "nested quote",
    "callout",
    "quote below a subheading",
]


class Remark(Event):
    """Something in an uploaded file that its owner should know about, such as a dead link."""

    kind: RemarkKind
    items: list[str]  # names or addresses from the file
    more: int = 0  # how many others there are


class MadePublic(Event):
    """A quote that was held back is now part of the players' text."""

    part: str


class SectionSorted(Event):
    """A section of the Admin's notes has been moved into a part of the hunt."""

    heading: str
    became: str  # such as "3 people"
    whole: bool  # nothing is left of it


class StartPostponed(Event):
    """A hunt's file was only prepared, since its Admin has something to decide first."""


class TextRemarks(Model, kw_only=True):
    """What could not be taken as it stands from Foundry's items or a pasted text."""

    left_out: list[str] = []  # what is no trait, or is of no known kind
    more_left_out: int = 0
    shared_names: list[str] = []  # left out, since several kinds of trait have that name
    renamed: list[str] = []  # since another in the file has the same name
    too_long: list[str] = []  # the end of its text is in its notes


class TextsLoaded(Event):
    """A file's texts have joined the library."""

    matched: int  # entries of the catalogue that have a new text
    own: dict[str, list[str]]  # the names that the catalogue lacks, by the library's list
    unchanged: int
    kept: list[str]  # the table has other words or terms for these
    offer: str  # by which the file's take their place
    total: int
    remarks: TextRemarks


class TextsReplaced(Event):
    names: list[str]


class ImportReport(Model, kw_only=True):
    """What could not be carried over exactly when another tool's sheet was converted."""

    tool: str
    noted: list[str] = []  # what had no place, and went into the notes
    cut: list[str] = []  # what the notes had no room for
    unmatched: list[str] = []  # traits that the catalogue does not have
    unnamed: dict[str, int] = {}  # how many entries of each sort the file only points to
    unknown_ids: list[str] = []  # of those entries
    raised: dict[str, int] = {}  # maximums above the usual ones
    had_portrait: bool = False


class SheetConverted(Event):
    who: Who
    report: ImportReport
