"""Sends the reply to one interaction, and defers it if Discord's three seconds would otherwise run out."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress
from typing import Literal, NamedTuple

import discord
from msgspec.structs import replace

from cogs.delivery.channels import Channels, Sent
from cogs.messages.api import FAILURES, Interaction, describe
from cogs.messages.message import ControlRow, Message
from cogs.messages.objects import editing, is_quick, rows_of, sending, shows_already, view_of, with_pictures

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.5
ALREADY_ACKNOWLEDGED = 40060
_DID_NOT_GET_THROUGH = "⚠️ This reply did not get through."


class Placeholder(NamedTuple):
    """The message that a deferral leaves to be filled in. Who can see it is fixed when it is made."""

    private: bool
    in_place: bool  # it is the card that was clicked


_WHILE_UNSURE = Placeholder(private=True, in_place=False)


class Reply:
    """The messages that answer one interaction.

    No method raises when Discord fails. Each says what got through.
    """

    def __init__(self, interaction: Interaction, channels: Channels) -> None:
        self.interaction = interaction
        self.from_private_card = interaction.message is not None and interaction.message.flags.ephemeral
        self.message_id: int | None = None  # of the last message that got through, if Discord gave it
        self.posted: list[Sent] = []  # what the table has seen of it
        self._channels = channels
        self._state: Literal["fresh", "deferred", "answered", "lost"] = "fresh"
        self._deferral: asyncio.Task[bool] | None = None
        # What a deferral would leave now, and what one has left.
        self._next = self._placeholder = _WHILE_UNSURE
        self._timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._defer)
        # Until its message is edited, a menu shows its last choice, and picking that again sends nothing.
        self._menu_holds_choice = "values" in (interaction.data or ())

    @property
    def from_public_card(self) -> bool:
        return (
            self.interaction.message is not None
            and self.interaction.guild_id is not None
            and not self.from_private_card
        )

    @property
    def is_first(self) -> bool:
        """Whether nothing has been sent yet. Only a first response can be a form or an edit."""
        return self._state == "fresh"

    @property
    def is_owed(self) -> bool:
        """Whether the caller still waits for an answer, deferred or not."""
        return self._state in ("fresh", "deferred")

    def close(self) -> None:
        """Stop the timer that would defer the reply."""
        self._timer.cancel()

    async def acknowledge(self) -> None:
        """Defer now, before work that may take long, such as a download."""
        if self.is_first:
            await self._defer()

    def menu_to_clear(self) -> list[ControlRow]:
        """Return the clicked public card's controls if its menu still shows the pick, so that an edit can reset it."""
        source = self.interaction.message
        return rows_of(source) if source and self._menu_holds_choice and not self.from_private_card else []

    async def public(self, messages: list[Message], *, in_place: bool = False) -> list[Message]:
        """Send messages that the whole channel sees, and return those that did not get through."""
        for sent, message in enumerate(messages):
            self.message_id = None
            if not await self._send(message, private=False, in_place=in_place):
                return messages[sent:]
            if self.message_id:
                channel = self.interaction.channel_id or 0
                self.posted.append(Sent(channel, self.message_id, message.rows, self.interaction.followup))
        return []

    async def update(self, message: Message) -> bool:
        """Answer by editing the card that was clicked. Only a first response can."""
        return await self._send(message, private=False, in_place=True)

    def menu_is_cleared(self) -> None:
        """Note that the menu which was used no longer shows the person's choice."""
        self._menu_holds_choice = False

    async def private(self, messages: list[Message], *, in_place: bool = False) -> bool:
        """Send messages that only the caller sees, and return whether all of them got through."""
        for message in messages:
            if not await self._send(message, private=True, in_place=in_place):
                return False
        return True

    async def form(self, modal: discord.ui.Modal) -> None:
        """Answer by opening a form."""
        await self._respond(self.interaction.response.send_modal(modal))
        self._state = "lost"  # no message can follow a form
        if self._menu_holds_choice and self.from_private_card:
            # Discord does not promise this edit. Submitting the form clears it too.
            with suppress(*FAILURES):
                await self.interaction.edit_original_response(view=self._source_view())

    async def _send(self, message: Message, *, private: bool, in_place: bool) -> bool:
        """Send one message of the reply, to the caller alone if it is `private`. Return whether it got through."""
        interaction, message = self.interaction, self._channels.links.add_to(message)
        in_place = in_place and private == self.from_private_card  # an edit keeps the card's audience
        if has_files := bool(message.files):
            if self.is_first and in_place and shows_already(interaction.message, message):
                message, has_files = replace(message, keeps_files=True), False
            else:
                self._next = Placeholder(private, in_place)
                pictures = self._channels.pictures
                message = await with_pictures(pictures, message, interaction.guild_id, interaction.user.id)
        if self.is_first:
            self._menu_holds_choice &= not in_place
            if self._menu_holds_choice and self.from_private_card:  # no later call is sure to reach that card
                await self._respond(interaction.response.edit_message(view=self._source_view()))
            elif not has_files or is_quick(message):
                return await self._answer(message, private=private, in_place=in_place)
            elif message.upload or message.portraits:
                self._defer()
            else:
                return await self._answer_then_add_portrait(message, private=private, in_place=in_place)
        if self._state == "deferred":
            await self._prepare_placeholder(private=private)
        if self._state == "deferred":
            return self._placeholder.private == private and await self._fill_placeholder(message)
        if self._state == "lost":
            return False
        return await self._attempt(interaction.followup.send(ephemeral=private, **sending(message)))

    async def _prepare_placeholder(self, *, private: bool) -> None:
        """Wait for the deferral, and use up a public placeholder before anything private is sent.

        Discord puts the first follow-up in the placeholder's place and ignores `ephemeral` on it. So no
        follow-up is sent until an edit of the placeholder is known to have got through.
        """
        if not (self._deferral and await self._deferral):
            self._state = "lost"
        elif private and not self._placeholder.private:
            if self._placeholder.in_place:  # the clicked card stands, and there is no placeholder
                self._state = "answered"
            else:
                await self._fill_placeholder(Message(content=_DID_NOT_GET_THROUGH))

    async def _fill_placeholder(self, message: Message) -> bool:
        """Put a message in place of the deferred response, and return whether that got through."""
        if filled := await self._attempt(self.interaction.edit_original_response(**editing(message))):
            self._state = "answered"
        return filled

    async def _answer(self, message: Message, *, private: bool, in_place: bool) -> bool:
        """Give the first response, as a new message or an edit of the pressed card.

        Return whether it got through.
        """
        response = self.interaction.response
        if in_place:
            return await self._respond(response.edit_message(**editing(message)))
        return await self._respond(response.send_message(ephemeral=private, **sending(message)))

    async def _answer_then_add_portrait(self, message: Message, *, private: bool, in_place: bool) -> bool:
        """Answer without the portrait and then edit it in, so that the words do not wait for a large upload."""
        if not await self._answer(replace(message, thumbnail=None), private=private, in_place=in_place):
            return False
        whole = editing(message)
        await self._attempt(
            self.interaction.edit_original_response(embed=whole["embed"], attachments=whole["attachments"])
        )
        return True

    def _source_view(self) -> discord.ui.View | None:
        """Return the controls of the card that was pressed, or None."""
        source = self.interaction.message
        return view_of(rows_of(source)) if source else None

    def _defer(self) -> asyncio.Task[bool]:
        """Start telling Discord that the answer will come later, and return the task that does so."""
        self._timer.cancel()
        self._state, self._placeholder = "deferred", self._next
        private, in_place = self._placeholder
        deferring = self.interaction.response.defer(ephemeral=private, thinking=not in_place)
        self._deferral = asyncio.create_task(self._attempt(deferring))
        return self._deferral

    async def _respond(self, first_response: Awaitable[object]) -> bool:
        """Await the interaction's first response, and record and return whether it got through."""
        self._timer.cancel()
        self._state = "answered" if await self._attempt(first_response) else "lost"
        return self._state == "answered"

    async def _attempt(self, call: Awaitable[object]) -> bool:
        """Await a call to Discord and return whether it got through, keeping the id of the message that it made."""
        try:
            result = await call
        except FAILURES as failure:
            # The library retries a first response, and Discord then says that it has one.
            if isinstance(failure, discord.HTTPException) and failure.code == ALREADY_ACKNOWLEDGED:
                return True
            log.warning("A reply did not get through (%s).", describe(failure))
            return False
        if isinstance(result, discord.InteractionCallbackResponse):
            self.message_id = result.message_id
        elif isinstance(result, discord.Message):
            self.message_id = result.id
        return True
