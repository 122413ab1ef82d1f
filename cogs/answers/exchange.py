"""One interaction while it is answered: who sent it, from where, for which table, and its reply."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

import discord
from msgspec import Struct

from cogs.answers.reply import Reply
from cogs.cards import Card
from cogs.controls.buttons import Home, Screen
from cogs.delivery.worker import Delivery
from cogs.messages.api import Interaction
from cogs.messages.layout import has_mentions, lay_out, name_mentions, turn_to_page
from cogs.messages.message import Message
from cogs.pictures.uploads import StoredPicture
from cogs.screens import Viewer
from rules.context import Actor
from rules.engine import Engine, Outcome, Place, Request
from rules.intents import Intent
from rules.refusal import Refusal
from rules.state.table import Table
from rules.store import SPOILER

LARGE_BYTES = 1_000_000
MOST_WAITING = 50  # more could outlast the quarter of an hour for which an interaction can be answered


class Navigation(NamedTuple):
    """The features' functions that say where a person goes after an action or a refusal."""

    refusal_card: Callable[[Table, Refusal, Intent | None], Card]
    home_screen: Callable[[Home, Intent], Screen | None]  # the one that an action was done from
    sequel: Callable[[Intent, Outcome], Screen | None]  # the one that it opens
    offer_controls: Callable[[Viewer, Card, Intent | None], None]  # in place of the commands on a card


class FormFile(NamedTuple):
    """A file that came with a form, with the parts of `discord.Attachment` that an upload needs.

    discord.py makes an `Attachment` only for a form that it keeps in memory.
    """

    client: discord.Client
    url: str
    filename: str
    size: int
    flags: int

    def is_spoiler(self) -> bool:
        return self.filename.startswith(SPOILER) or bool(self.flags & discord.AttachmentFlags.spoiler.flag)

    async def read(self) -> bytes:
        """Download the file by the call that `Attachment.read` makes.

        discord.py documents no call that takes a bare address, and SimCord serves files through this one alone.
        """
        return await self.client.http.get_from_cdn(self.url)


class UploadQueue:
    """Makes uploads take turns, to bound the memory that they use.

    One large upload and one small one are worked on at a time, so a sheet never waits behind an album.
    """

    def __init__(self) -> None:
        self._large, self._small = asyncio.Lock(), asyncio.Lock()
        self._turns: dict[int, list[asyncio.Lock]] = {}  # that each request holds

    async def wait_turn(self, request: int, size: int) -> None:
        """Wait until a request may download a file of this size. Its turn lasts until it calls `leave`."""
        if request not in self._turns and len(self._turns) >= MOST_WAITING:
            raise Refusal("The bot is busy with other uploads. Send yours again in a minute.")
        held = self._turns.setdefault(request, [])
        lane = self._large if size > LARGE_BYTES else self._small
        if self._large not in held and lane not in held:  # never small after large, which could deadlock
            await lane.acquire()
            held.append(lane)

    def leave(self, request: int) -> None:
        """End a request's turn, if it had one."""
        for lane in self._turns.pop(request, ()):
            lane.release()


class Exchange(Struct, kw_only=True):
    """One interaction while it is being answered: its request, its reply, and the services that answer it."""

    engine: Engine
    delivery: Delivery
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
        """The raw payload that Discord sent with the interaction."""
        return cast(dict[str, Any], self.reply.interaction.data)

    def form_file(self) -> FormFile:
        """Return the file that was submitted with a form, refusing if there is none."""
        for each in self.data.get("resolved", {}).get("attachments", {}).values():
            client = self.reply.interaction.client
            return FormFile(client, each["url"], each["filename"], each["size"], each.get("flags", 0))
        raise Refusal("No file came with that form. Attach it again.")

    def enclose(self, pictures: Iterable[StoredPicture]) -> None:
        """Attach uploaded pictures to the request. They are stored if a document that the action writes names them."""
        self.request = self.request._replace(pictures={picture.id: picture.data for picture in pictures})

    def viewer(self, table: Table) -> Viewer:
        """Return the person who is being answered, as the viewer of a table's screens."""
        return Viewer(table, self.request.actor, self.engine, self.reply.interaction)

    def is_at(self, table: Table) -> bool:
        """Whether the interaction came from the table's channel or from one of its threads."""
        return table.id in (self.origin.channel, self.origin.parent)

    def channel_for(self, table: Table) -> int:
        """Return the channel to post the result in: the caller's if that is at the table, or else the table's own."""
        return self.origin.channel if self.is_at(table) else table.id

    def lay_out(self, card: Card, table: Table, page_of: Screen | None = None) -> list[Message]:
        """Turn a card into the messages that show it in this channel."""
        return lay_out(self.fit(card, table, page_of), table.id)

    def fit(self, card: Card, table: Table, page_of: Screen | None) -> Card:
        """Make a card ready for this channel and, if it is a `page_of` a screen, keep only that page."""
        card.as_text |= not self.may_embed
        if not card.as_text and has_mentions(card):
            players = {owner: f"{sheet.name}'s player" for owner, sheet in table.game.sheets.items()}
            name_mentions(card, players | people_in(self.reply.interaction))
        return turn_to_page(card, page_of) if page_of else card


def actor_of(interaction: Interaction) -> Actor:
    user = interaction.user
    return Actor(user.id, user.display_name, interaction.permissions.manage_guild)


def people_in(interaction: Interaction) -> dict[int, str]:
    """Return the display names, by id, of the caller and of whoever a command's options name."""
    resolved = cast(dict[str, Any], interaction.data).get("resolved", {})
    nicknames = {key: member.get("nick") for key, member in resolved.get("members", {}).items()}
    named = {
        int(key): nicknames.get(key) or user.get("global_name") or user["username"]
        for key, user in resolved.get("users", {}).items()
    }
    return named | {interaction.user.id: interaction.user.display_name}


def place_of(interaction: Interaction) -> Place:
    """Return the channel and server that an interaction came from and, for a thread, its parent channel."""
    channel = interaction.channel
    parent, private = None, False
    if isinstance(channel, discord.Thread) and not isinstance(channel.parent, discord.ForumChannel):
        parent, private = channel.parent_id, channel.is_private()
    return Place(interaction.channel_id or 0, interaction.guild_id, parent, private)
