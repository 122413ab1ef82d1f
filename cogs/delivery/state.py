"""What delivery holds in memory for one table."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from secrets import token_hex
from typing import Literal, NamedTuple, get_args

from msgspec import Struct, field

from cogs.cards import Card
from cogs.controls.buttons import Button, Menu
from cogs.delivery.channels import MessagePart
from cogs.delivery.record import Record
from cogs.messages.message import ControlRow, Message
from rules.documents.preferences import TableSettings
from rules.intents import Intent
from rules.state.base import encode
from rules.state.hunt import Hunt
from rules.views import BoardView

BoardForm = Literal["whole", "no_picture", "text"]
PARTS: tuple[MessagePart, ...] = get_args(MessagePart)


def digests(message: Message, source: int, pictures: Hashable) -> dict[str, int]:
    """Hash what a kept message is drawn from, all that it shows, and each part that an edit can leave out."""
    return {
        "source": source,
        "text": hash(encode(message)),
        "view": hash(encode(message.rows)),
        "attachments": hash(pictures),
    }


def unchanged_parts(known: dict[str, int], shows: dict[str, int]) -> list[MessagePart]:
    """Return the parts of a message whose digests are the same as when it was last sent."""
    return [part for part in PARTS if known.get(part) == shows[part]]


class KeptCards(NamedTuple):
    """What the features supply for the messages that delivery keeps up to date."""

    board: Callable[[BoardView, bool], Card]  # the flag says whether it has its picture
    only_on_a_board: Intent  # a pinned message with this button is a board
    hidden_sheet: Callable[[TableSettings, Hunt], Card]
    admin_panel: Intent  # for an Admin whose DMs are closed


class DeliveryState(Struct, weakref=True):
    """One table's delivery in memory: its record, the work that is due, and what its messages show now."""

    table: int
    record: Record | None = None  # None until it has been read from the store
    stored: int = 0  # a digest of the record as the store has it
    messages_stored: list[int] = []
    changes: list[Callable[[Record], None]] = []  # to the record, waiting until it is read
    stale: bool = False
    keepers: dict[Hashable, asyncio.Task[None]] = field(default_factory=dict)  # those that are at work
    wipe: bool = False  # something in the record has to leave the disk too
    recovering: bool = False  # the stored record may lack the last actions before a crash
    under_way: bool = False  # waiting for its turn, being delivered, or resting after that
    prompted: bool = False  # a prompt has come since the last delivery
    acted: set[int] = set()  # who has acted since the last delivery, and so is in the server
    announcements: list[Card] = []  # for the table's own channel
    adopted: int | None = None  # a message that is to become the board
    board_form: BoardForm = "whole"
    board_controls: list[Button | Menu | None] = []  # as last drawn, and as laid out
    board_rows: list[ControlRow] = []
    shut_out: bool = False  # the channel refused the board in every form
    # Digests of what each kept message shows, by message and part. A stored one could lie after a restore.
    shows: dict[int, dict[str, int]] = field(default_factory=dict)
    nonces: dict[str, str] = field(default_factory=dict)

    def apply_changes(self, record: Record) -> None:
        """Make the changes that were waiting for the record to be read."""
        changes, self.changes = self.changes, []
        for change in changes:
            change(record)

    def nonce(self, purpose: str) -> str:
        """Return the nonce for a send. It is the same until `sent`, so that trying again cannot post twice."""
        return self.nonces.setdefault(purpose, token_hex(8))

    def sent(self, purpose: str) -> None:
        """Note that a send has got through, so that the next gets a new nonce."""
        del self.nonces[purpose]

    def known(self, message: int | None) -> dict[str, int]:
        """Return the digests of what a message shows. They are forgotten during an edit, whose answer may be lost."""
        return self.shows.get(message or 0, {})

    def forget(self, message: int | None) -> None:
        """Forget what a message is known to show, so that it is next written in full."""
        self.shows.pop(message or 0, None)

    async def send_anew(
        self, purpose: str, send: Callable[[str], Awaitable[int]], shows: dict[str, int]
    ) -> int:
        """Send a new board or hidden sheet, note what it shows, and return its id.

        After an attempt whose answer was lost, Discord gives back that attempt's message, so it is edited next.
        """
        retried = purpose in self.nonces
        message = await send(self.nonce(purpose))
        self.sent(purpose)
        self.stale |= retried
        self.shows[message] = {} if retried else shows
        return message
