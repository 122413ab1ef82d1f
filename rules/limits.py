"""How much a table may hold, and the text types that enforce it. Each limit is well above real play."""

from collections.abc import Sized
from typing import Annotated

from msgspec import Meta
from pydantic import Field

from rules.refusal import Refusal, Term

NAME = 60
LINE = 200
TEXT = 1000
FORM_TEXT = 4000  # what one box of a form holds
PROSE = 100_000  # one text of a hunt, from a file
NUMBER = 999
MAX_CAT = 7

COADMINS = 5
EXECUTIONERS = 20  # in a squad
SEATS = 2 * EXECUTIONERS  # at a table: this squad and the last
HOOKS = 10
ENTRIES = 12
UNANSWERED_DEBRIEFS = 10
TAGS = 25
TAG_LENGTH = 30
OPEN_REACTIONS = 20
SETUPS = 10
TENSION_MOVES = 20
PRESSURE_TARGETS = 30  # of one anomaly
FALLEN = 50
AMENDABLE_ROLLS = 12
AMENDABLE_HARMS = 6
LEADS = 100
LINKS = 25
CLUES = 300  # that one player has written at a table
HANDED_OUT = 100
PREPARED_HUNTS = 10
PAST_HUNTS = 200
SAFETY_TOPICS = 50
UNDO_DEPTH = 50
RESTORE_DAYS = 90
RESTORE_EDITS = 1000  # of one document
CHARACTERS = 50  # of one player in a server, with the retired and the dead
LOG_ENTRIES = 50_000  # at a table

CHARACTER_BYTES = 2_000_000  # one character's words, as stored
DOCUMENT_BYTES = 6_000_000  # one hunt or library, as stored
DOCUMENT_ENTRIES = 80_000  # the values in one of those, roughly

SHEET_FILE_BYTES = 4 * 1024 * 1024  # room for the export of the largest character
FOREIGN_SHEET_BYTES = 1024 * 1024  # another tool's export can hold a squad, and portraits
FOREIGN_SHEETS = 50
HUNT_FILE_BYTES = 2 * 1024 * 1024  # of Markdown
TOML_FILE_BYTES = 10_000_000  # room for the export of the largest hunt or library
HUNT_UPLOAD_BYTES = 25 * 1024 * 1024  # with its pictures
HUNT_PICTURES = 200
TABLE_FILE_BYTES = 8 * 1024 * 1024
EXPORT_PART_BYTES = 10_000_000  # what anyone may upload to Discord
TABLE_WRITING_BYTES = 50_000_000  # its hunts, library and clues as they are now
PLAYER_WRITING_BYTES = 5_000_000  # all their characters in one server
HISTORY_BYTES = 50_000_000  # kept for /restore: of a table, or of a player in one server
LOG_BYTES = 50_000_000
TABLE_PICTURE_BYTES = 100_000_000
PLAYER_PICTURE_BYTES = 5_000_000  # in one server

Name = Annotated[str, Field(min_length=1, max_length=NAME), Meta(min_length=1, max_length=NAME)]
OptionalName = Annotated[str, Field(max_length=NAME), Meta(max_length=NAME)]
Line = Annotated[str, Field(max_length=LINE), Meta(max_length=LINE)]
Text = Annotated[str, Field(max_length=TEXT), Meta(max_length=TEXT)]
Lines = Annotated[list[Line], Field(max_length=ENTRIES), Meta(max_length=ENTRIES)]


def check_room(items: Sized, limit: int, what: str) -> None:
    """Refuse one more of something that is at its limit."""
    if len(items) >= limit:
        raise Refusal("The limit is {limit} {what}. Remove one first.", limit=limit, what=Term(what))
