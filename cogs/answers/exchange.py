"""One interaction: where it came from, which table it is for, and its reply."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

from msgspec import Struct

from cogs.answers.caller import people_in
from cogs.answers.reply import Reply
from cogs.answers.upload_queue import UploadQueue
from cogs.cards.card import Card
from cogs.controls.buttons import Home
from cogs.controls.screens import Screen
from cogs.delivery.courier import Courier
from cogs.messages.layout import lay_out, turn_to_page
from cogs.messages.mentions import has_mentions, name_mentions
from cogs.messages.message import Message
from cogs.pages import Viewer
from cogs.pictures.uploads import StoredPicture
from rules.actions.base import Intent
from rules.engine import Engine, Outcome, Place, Request
from rules.refusal import Refusal
from rules.state.table import Table


class Navigation(NamedTuple):
    """What the features say about where a person goes next."""

    refusal_card: Callable[[Table, Refusal, Intent | None], Card]
    home_screen: Callable[[Home, Intent], Screen | None]  # the one that an action was done from
    sequel: Callable[[Intent, Outcome], Screen | None]  # the one that it opens


class Exchange(Struct, kw_only=True):
    engine: Engine
    courier: Courier
    uploads: UploadQueue
    navigation: Navigation
    reply: Reply
    request: Request  # its place is the table that is acted on
    origin: Place  # where the interaction came from, which for a click may be a DM
    home: Home
    may_embed: bool
    asides: list[str] = []  # our own words on what was sent, for the caller alone
    updated: str = ""  # a link to the earlier card that the result was written into

    @property
    def data(self) -> dict[str, Any]:
        return cast(dict[str, Any], self.reply.interaction.data)

    def enclose(self, pictures: Iterable[StoredPicture]) -> None:
        """They are committed with the action, if a document that it writes names them."""
        self.request = self.request._replace(pictures={picture.id: picture.data for picture in pictures})

    def viewer(self, table: Table) -> Viewer:
        return Viewer(table, self.request.actor, self.engine, self.reply.interaction)

    def is_at(self, table: Table) -> bool:
        return table.id in (self.origin.channel, self.origin.parent)

    def channel_for(self, table: Table) -> int:
        """Where the table sees the result."""
        return self.origin.channel if self.is_at(table) else table.id

    def lay_out(self, card: Card, table: Table, page_of: Screen | None = None) -> list[Message]:
        return lay_out(self.fit(card, table, page_of), table.id)

    def fit(self, card: Card, table: Table, page_of: Screen | None) -> Card:
        """Make a card ready for this channel and, if it is a `page_of` a screen, keep only that page."""
        card.as_text |= not self.may_embed
        if not card.as_text and has_mentions(card):
            players = {owner: f"{sheet.name}'s player" for owner, sheet in table.game.sheets.items()}
            name_mentions(card, players | people_in(self.reply.interaction))
        return turn_to_page(card, page_of) if page_of else card
