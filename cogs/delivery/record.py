"""What delivery stores of one table, outside undo. It never holds an interaction's token."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

import msgspec
from msgspec import Struct

from cogs.cards import CardSection, EmbedField, Upload
from rules import limits
from rules.events.base import Event
from rules.events.log import read_events
from rules.state.base import FORMAT, encode
from rules.store import LogEntry

MOST_PROMPTS = 50
MOST_FOLLOWED = 10  # more than the actions that can overtake one whose reply is slow
ALL = -1  # every bit of a mask
_PART_BITS = 32

Trouble = Literal["pin", "attach", "embed", "post", "left_up"]
Unreachable = Literal["closed", "left"]
CardKind = Literal["", "reveal", "pause", "undo"]
CardNote = Literal["undone", "redone", "reversed", "pause over"]


class DeliveryRecords(Protocol):
    """What delivery needs from the process's storage, so that it need not import it."""

    async def delivery(self, table: int) -> bytes | None:
        """Return a table's stored delivery record, or None."""

    async def keep_delivery(self, table: int, record: bytes, *, wipe: bool = False) -> None:
        """Store a table's delivery record. With `wipe`, no trace of the old one is left."""

    async def latest_actions(self, table: int) -> list[tuple[LogEntry, bool]]:
        """Return the actions of a table that `/undo` could reach, oldest first, and whether each is undone."""


class AdminDm(Struct, omit_defaults=True):
    """One Admin's DM: its channel, the hidden sheet's message, and whether they can be reached."""

    channel: int | None = None
    sheet: int | None = None
    unreachable: Unreachable | None = None
    announced: Unreachable | None = None  # what the channel was last told of that


class Prompt(Struct):
    """What one action has to tell the Admins, kept until each of them has had it."""

    request: int
    format: int
    events: str
    owed_to: list[int]
    seen: bool = False  # by the Admin who caused it, so no other is needed

    def read(self) -> list[Event]:
        """Decode the prompt's stored events."""
        return read_events(self.events.encode(), self.format)


class StoredWait(NamedTuple):
    """The words that a posted card shows while it waits for something, in the stored form of a `Wait`."""

    call: str  # the intent that would end the wait, as a control's id writes it
    words: str
    settled: str
    hints: Sequence[str]
    names: str


class WaitStatus(NamedTuple):
    """What a card says now in place of the words of one of its waits."""

    words: str
    settled_at: int = 0  # the table's step when it was found to be settled, or 0 while it is open


class CardPart(Struct, omit_defaults=True):
    """What one action wrote on a card whose words may have to change."""

    request: int
    colour: int
    sections: list[CardSection]
    topics: list[str] = []
    title: str = ""
    fields: list[EmbedField] = []
    content: str = ""
    pings: list[int] = []
    upload: Upload | None = None
    thumbnail: Upload | None = None
    as_text: bool = False
    undone: bool = False
    waits: list[StoredWait] = []


class PostedCard(Struct, array_like=True, gc=False):
    """A message that may have to change, in the channel or in a DM. New fields go last."""

    channel: int
    request: int  # of the action that it tells, or 0
    step: int  # where the table stood when its buttons last changed
    kind: CardKind = ""
    controls: str = ""  # as JSON, if any of them depends on the table
    shown: int = ALL  # a bit for each control that the message has now
    wanted: int = ALL
    watched: bool = False  # the table's next change may settle it
    withdrawn: bool = False  # its action is undone, or its pause is over
    parts: list[CardPart] = []  # its words, if they may have to change
    words_shown: int = 0  # `words_wanted`, as it was when the message was last written
    gone: int = 0  # a bit for each control whose id has left the state, which only an undo brings back
    posted_at: int = 0  # the record's `public_steps` when it was last written
    note: CardNote | None = None  # what has become of all of it
    statuses: dict[str, WaitStatus] = {}  # of the waits that have changed, by their calls
    revision: int = 0  # counts the changes to its note and its waits
    as_text: bool = False  # its channel allows no embed

    @property
    def words_wanted(self) -> int:
        """A number that stands for the words that the card should show: its revision, and a bit for each part."""
        wanted = self.revision << _PART_BITS
        for place, part in enumerate(() if self.withdrawn else self.parts):
            wanted |= (not part.undone) << place
        return wanted

    @property
    def is_open(self) -> bool:
        """Whether the card can still change, and so has to be checked after each action."""
        return self.watched or (self.kind == "pause" and not self.withdrawn)


class Record(Struct, omit_defaults=True):
    """What delivery stores for one table: its board, its Admins' DMs, their unread prompts and the posted cards."""

    hunt: str | None = None
    board: int | None = None
    to_pin: bool = False
    noticed: list[Trouble] = []  # each is reported once a hunt
    untold: list[Trouble] = []
    dms: dict[int, AdminDm] = {}  # by Admin
    prompts: list[Prompt] = []
    cards: dict[int, PostedCard] = {}  # by message, oldest first
    undone: list[int] = []  # requests
    paused: bool = False
    # Cards grow old by this. The table's own step counts hidden actions too, which must not show on any card.
    public_steps: int = 0
    followed: list[int] = []  # the latest requests whose outcomes it has had

    def note_followed(self, request: int) -> None:
        self.followed = [*self.followed[1 - MOST_FOLLOWED :], request]

    def has_missed(self, request: int) -> bool:
        """Whether a logged request is a recent one whose outcome never reached this record."""
        return request > min(self.followed, default=request) and request not in self.followed

    def notice(self, trouble: Trouble) -> None:
        """Note a trouble with the bot's permissions, to tell the Admin once in a hunt."""
        if trouble not in self.noticed:
            self.noticed.append(trouble)
            self.untold.append(trouble)

    def told(self, troubles: list[Trouble]) -> None:
        """Note that the Admin has been told of these troubles."""
        self.untold = [trouble for trouble in self.untold if trouble not in troubles]

    def begin_hunt(self, hunt: str | None) -> None:
        """Start the record of a new hunt. Whatever went wrong in the last one is tried, and reported, afresh."""
        self.hunt, self.noticed, self.untold = hunt, [], []
        for dm in self.dms.values():
            dm.unreachable = dm.announced = None

    def mark_left(self, admin: int) -> None:
        """Note that an Admin has left the server, and so gets no DMs."""
        if dm := self.dms.get(admin):
            dm.unreachable = "left"

    def messages(self) -> list[int]:
        """Return the ids of the board's message and of the hidden sheets'."""
        return [message for message in (self.board, *(dm.sheet for dm in self.dms.values())) if message]

    def pass_prompts_to(self, admins: list[int]) -> None:
        """Readdress the prompts that a former Admin never had to those who run the table now."""
        for prompt in self.prompts:
            if not set(prompt.owed_to) <= set(admins):
                prompt.owed_to = admins
        self.prompts = [prompt for prompt in self.prompts if prompt.owed_to]

    def add_prompt(self, request: int, events: list[Event], admins: list[int], *, seen: bool = False) -> None:
        """Queue an action's private events for these Admins, dropping the oldest past the limit."""
        self.prompts.append(Prompt(request, FORMAT, encode(events).decode(), admins, seen))
        del self.prompts[:-MOST_PROMPTS]

    def prompts_for(self, admin: int) -> list[Prompt]:
        """Return the prompts that an Admin has yet to get. Those of an undone action wait, in case it is redone."""
        return [each for each in self.prompts if admin in each.owed_to and each.request not in self.undone]

    def hand_over(self, prompts: list[Prompt], admin: int) -> None:
        """Note that an Admin has had these prompts, and drop those that every Admin now has."""
        for prompt in prompts:
            prompt.owed_to = [other for other in prompt.owed_to if other != admin]
        self.prompts = [prompt for prompt in self.prompts if prompt.owed_to]

    def rewind(self, request: int, *, redo: bool) -> None:
        """Note that a request's action was undone or redone."""
        self.undone = [other for other in self.undone if other != request] + [request] * (not redo)
        if len(self.undone) > limits.UNDO_DEPTH:
            past_redo = self.undone.pop(0)
            self.prompts = [prompt for prompt in self.prompts if prompt.request != past_redo]


class _OneAdminRecord(Struct):
    """A record as it was stored while a table could have only one Admin."""

    admin: int
    hunt: str | None = None
    board: int | None = None
    to_pin: bool = False
    dm_channel: int | None = None
    dm_sheet: int | None = None
    noticed: list[Trouble | Literal["dm", "admin_left"]] = []
    untold: list[Trouble | Literal["dm", "admin_left"]] = []
    unread: list[tuple[int, str]] = []


def read_record(stored: bytes) -> Record:
    """Read a stored record, in today's form or in that of a table with one Admin."""
    fields = msgspec.json.decode(stored)
    if "admin" not in fields:
        return msgspec.convert(fields, Record, str_keys=True)
    old = msgspec.convert(fields, _OneAdminRecord)
    closed: Unreachable | None = "closed" if {"dm", "admin_left"} & set(old.noticed) else None
    return Record(
        hunt=old.hunt,
        board=old.board,
        to_pin=old.to_pin,
        noticed=[each for each in old.noticed if each != "dm" and each != "admin_left"],
        untold=[each for each in old.untold if each != "dm" and each != "admin_left"],
        dms={old.admin: AdminDm(old.dm_channel, old.dm_sheet, closed, closed)},
        prompts=[Prompt(0, version, events, [old.admin]) for version, events in old.unread],
    )
