"""What delivery remembers of one table."""

from collections.abc import Awaitable, Callable
from secrets import token_hex
from typing import Literal

from msgspec import Struct, field

from rules.events.base import Event
from rules.events.log import read_events
from rules.state.formats import FORMAT, encode

MOST_UNREAD = 50

Trouble = Literal["pin", "attach", "embed", "post", "dm", "admin_left"]
BoardForm = Literal["whole", "no_picture", "text"]


class Record(Struct, omit_defaults=True):
    """The part that is stored."""

    hunt: str | None = None
    admin: int | None = None
    board: int | None = None
    to_pin: bool = False
    dm_channel: int | None = None
    dm_sheet: int | None = None
    noticed: list[Trouble] = []  # each is reported once a hunt
    untold: list[Trouble] = []
    unread: list[tuple[int, str]] = []  # prompts that no DM could carry: their format, and their JSON

    def notice(self, trouble: Trouble) -> None:
        if trouble not in self.noticed:
            self.noticed.append(trouble)
            self.untold.append(trouble)

    def keep_unread(self, events: list[Event]) -> None:
        self.unread = [*self.unread[1 - MOST_UNREAD :], (FORMAT, encode(events).decode())]

    def unread_events(self) -> list[Event]:
        return [event for version, stored in self.unread for event in read_events(stored.encode(), version)]


class Mailbox(Struct, weakref=True):
    table: int
    record: Record | None = None  # None until it has been read from the store
    stored: bytes = b""
    stale: bool = False
    outage: bool = False
    wipe: bool = False  # something in the record has to leave the disk too
    in_hand: bool = False  # waiting for its turn, being delivered, or resting after that
    prompts: list[Event] = []  # still to be sent by DM
    unseen: list[Event] = []  # those of them that the Admin has not had in a private reply
    adopted: int | None = None  # a message that is to become the board
    board_form: BoardForm = "whole"
    shut_out: bool = False  # the channel refused the board in every form
    board_shows: int = 0  # digests of what was last sent
    sheet_shows: int = 0
    nonces: dict[str, str] = field(default_factory=dict)

    def nonce(self, purpose: str) -> str:
        """The same until `sent`, so that trying again after a lost answer cannot post twice."""
        return self.nonces.setdefault(purpose, token_hex(8))

    def sent(self, purpose: str) -> None:
        del self.nonces[purpose]

    async def send_anew(
        self, purpose: str, send: Callable[[str], Awaitable[int]], shows: int
    ) -> tuple[int, int]:
        """Returns the message's id, and the digest of what it is known to show.

        After an earlier attempt whose answer was lost, Discord gives back that attempt's message.
        """
        retried = purpose in self.nonces
        message = await send(self.nonce(purpose))
        self.sent(purpose)
        self.stale |= retried
        return message, 0 if retried else shows
