"""Sends and edits messages outside an interaction, within the rate limit, and tries again after a passing fault."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeVar

import discord
from cachetools import LRUCache, TLRUCache, TTLCache
from msgspec.structs import replace

from cogs.messages.api import FAILURES
from cogs.messages.command_links import CommandLinks
from cogs.messages.layout import in_text
from cogs.messages.message import ControlRow, Message
from cogs.messages.objects import editing, sending, view_of, with_pictures
from rules.store import PictureStore

T = TypeVar("T")
MessagePart = Literal["view", "attachments"]

REQUESTS_A_SECOND = 40  # of Discord's 50, which leaves room for results that someone is waiting for
CARD_EDIT_SECONDS = 3.0  # Discord allows about three edits of old messages in 6 s, and the board needs one
RETRY_SECONDS = (0.5, 2.0)
# The message is deleted or not ours to edit, or its thread is archived. A new message mends each.
NEEDS_REPOST = (10008, 50005, 50083)
OPENING_DMS_TOO_FAST = 40003
MOST_LIMITS_KEPT = 10_000
MOST_TOKENS_KEPT = 10_000
TOKEN_SECONDS = 14 * 60  # of the 15 minutes for which an interaction's token works


class Sent(NamedTuple):
    """A message that has been posted, with its controls and, for a reply, the webhook that can edit it."""

    channel: int
    id: int
    rows: list[ControlRow]
    webhook: discord.Webhook | None = None  # of the interaction that it answers, with its secret token


def is_passing(failure: BaseException) -> bool:
    """Whether a failed call is worth trying again: a network error, a rate limit, or a fault of Discord's."""
    if not isinstance(failure, discord.HTTPException):
        return True
    return failure.status == 429 or failure.status >= 500 or failure.code == OPENING_DMS_TOO_FAST


class Channels:
    """The bot's own calls to Discord's channels, as against its replies to interactions."""

    def __init__(self, client: discord.Client, pictures: PictureStore, *, paced: bool) -> None:
        self.client = client
        self.pictures = pictures
        self.links = CommandLinks([], {})  # until Discord has given the commands their ids
        self._gap = 1 / REQUESTS_A_SECOND if paced else 0
        self._queue = asyncio.Lock()
        self._without_embeds: LRUCache[int, None] = LRUCache(MOST_LIMITS_KEPT)
        # Calls made with these do not count against the global limit. They are secret, so never stored.
        self._webhooks: TTLCache[int, discord.Webhook] = TTLCache(MOST_TOKENS_KEPT, TOKEN_SECONDS)
        # The rate limits that are too long to wait for, in seconds, by the kind of call and its target.
        self._limits: TLRUCache[tuple[str, int], float] = TLRUCache(
            MOST_LIMITS_KEPT, lambda _, seconds, now: now + seconds
        )

    def note_permissions(self, channel: int, permissions: discord.Permissions) -> bool:
        """Remember from an interaction whether the bot may embed in its channel, and return that.

        Without Embed Links a send can succeed and lose its embed, so no error would tell.
        """
        if not permissions.embed_links:
            self._without_embeds[channel] = None
            return False
        if channel in self._without_embeds:
            del self._without_embeds[channel]
        return True

    def may_embed(self, channel: int) -> bool:
        return channel not in self._without_embeds

    async def wait_turn(self) -> None:
        """Wait until the next background call may be made, which keeps all tables together under the global rate
        limit.
        """
        if self._gap:
            await self._queue.acquire()
            asyncio.get_running_loop().call_later(self._gap, self._queue.release)

    async def send(self, channel: int, message: Message, nonce: str) -> int:
        """Send a message and return its id. The nonce makes a repeated attempt count once."""
        target, message = self.client.get_partial_messageable(channel), self.links.add_to(message)
        message = await with_pictures(self.pictures, message)
        sent = await self._persist("send", channel, lambda: target.send(nonce=nonce, **sending(message)))
        return sent.id

    async def edit(
        self, channel: int, message_id: int, message: Message, *, keep: Collection[MessagePart] = ()
    ) -> bool:
        """Edit a message, apart from the parts to `keep`. Return False if it has to be sent anew."""
        target = self._message(channel, message_id)
        changed = self.links.add_to(replace(message, rows=[]) if "view" in keep else message)
        if "attachments" not in keep:
            changed = await with_pictures(self.pictures, changed)

        def call() -> Awaitable[discord.Message]:
            return target.edit(**{part: new for part, new in editing(changed).items() if part not in keep})

        try:
            await self._persist("edit", channel, call)
        except discord.HTTPException as error:
            if error.code in NEEDS_REPOST:
                await self.wait_turn()
                return False
            raise
        return True

    async def post(self, channel: int, message: Message, nonce: str) -> list[Sent]:
        """Send, without whichever of portraits and embeds are forbidden. A handout goes whole or not at all."""
        if self.may_embed(channel):
            with suppress(discord.Forbidden):
                return [Sent(channel, await self.send(channel, message, nonce), message.rows)]
            if message.thumbnail:
                return await self.post(channel, replace(message, thumbnail=None), nonce)
        handout = message.upload if message.upload and message.upload.picture else None
        return [
            Sent(channel, await self.send(channel, part, f"{nonce}t{number}"), part.rows)
            for number, part in enumerate(in_text(replace(message, upload=handout)))
        ]

    def keep_token(self, sent: Sent) -> Sent:
        """Remember in memory the token that can edit a reply, and return the reply without it, fit to be stored."""
        if sent.webhook:
            self._webhooks[sent.id] = sent.webhook
        return Sent(sent.channel, sent.id, sent.rows)

    def rest_after_edit(self, message_id: int) -> float:
        """Return the seconds to wait after editing this card, so that the board's next edit is not throttled."""
        return CARD_EDIT_SECONDS if self._gap and message_id not in self._webhooks else 0

    async def set_controls(self, channel: int, message_id: int, rows: list[ControlRow]) -> None:
        """Replace the buttons and menus of a posted card, leaving its words."""
        await self._edit_card(channel, message_id, {"view": view_of(rows)})

    async def rewrite(self, channel: int, message_id: int, message: Message) -> None:
        """Replace a posted card's words and controls. The message must be one that `keeps_files`."""
        await self._edit_card(channel, message_id, editing(self.links.add_to(message)))

    async def _edit_card(self, channel: int, message_id: int, changes: dict[str, Any]) -> None:
        """Edit a posted card without pinging, by its interaction's token if possible and otherwise as the bot."""
        changes["allowed_mentions"] = discord.AllowedMentions.none()
        if not await self._by_token(message_id, lambda hook: hook.edit_message(message_id, **changes)):
            await self.wait_turn()
            target = self._message(channel, message_id)
            await self._persist("edit a card", channel, lambda: target.edit(**changes))

    async def pin(self, channel: int, message_id: int) -> None:
        await self.wait_turn()
        await self._persist("pin", channel, self._message(channel, message_id).pin)

    async def pinned(self, channel: int) -> list[discord.Message]:
        """Return the bot's own pinned messages in a channel. Without Read Message History it finds none."""

        async def call() -> list[discord.Message]:
            pins = self.client.get_partial_messageable(channel).pins()
            return [message async for message in pins if message.author == self.client.user]

        await self.wait_turn()
        return await self._persist("pins", channel, call)

    async def delete(self, channel: int | None, message_id: int | None) -> bool:
        """Delete a message, and return whether it is gone.

        A passing fault is raised, so that the caller tries again.
        """
        if not (channel and message_id) or await self._by_token(
            message_id, lambda hook: hook.delete_message(message_id)
        ):
            return True
        await self.wait_turn()
        try:
            await self._persist("delete", channel, self._message(channel, message_id).delete)
        except discord.HTTPException as error:
            if is_passing(error):
                raise
            return isinstance(error, discord.NotFound)
        return True

    async def is_member(self, guild: int | None, user: int) -> bool:
        """Ask Discord whether someone is still in a server.

        Without a privileged intent, the bot hears of no removal.
        """
        server = self.client.get_guild(guild or 0)
        if server is None:
            return False
        try:
            await self._persist("member", server.id, lambda: server.fetch_member(user))
        except discord.NotFound:
            return False
        return True

    async def open_dm(self, user: int) -> int:
        """Return the id of the DM channel with a user."""
        return (await self._persist("open", 0, lambda: self.client.create_dm(discord.Object(user)))).id

    async def _by_token(self, message_id: int, call: Callable[[discord.Webhook], Awaitable[object]]) -> bool:
        """Make a call with the token of the interaction that posted a message.

        Return False if there is none that works.
        """
        if webhook := self._webhooks.get(message_id):
            with suppress(*FAILURES):
                await call(webhook)
                return True
            self._webhooks.pop(message_id, None)
        return False

    def _message(self, channel: int, message_id: int) -> discord.PartialMessage:
        """Return a handle on a message, without fetching it."""
        return self.client.get_partial_messageable(channel).get_partial_message(message_id)

    async def _persist(self, kind: str, target: int, call: Callable[[], Awaitable[T]]) -> T:
        """Make a call to Discord, retrying passing failures. It raises at once while that call is rate limited."""
        if seconds := self._limits.get((kind, target)):
            raise discord.RateLimited(seconds)  # without asking: Discord bans for too many refusals
        delays = iter(RETRY_SECONDS)
        while True:
            try:
                return await call()
            except discord.RateLimited as limit:
                self._limits[kind, target] = limit.retry_after
                raise
            except FAILURES as failure:
                if not is_passing(failure) or (delay := next(delays, None)) is None:
                    raise
            await asyncio.sleep(delay)
