"""Fits the bot's messages to SimCord's page, which shows one channel and less markup than Discord does."""

import re
from collections.abc import Collection, Mapping, Sequence

import discord
import simcord
from msgspec.structs import replace

from bot.client import CainBot
from cogs.answers.clicks import Router
from cogs.delivery.channels import Channels, MessagePart
from cogs.messages.api import Interaction
from cogs.messages.command_links import CommandLinks
from cogs.messages.message import Message
from cogs.messages.objects import sending, with_pictures

DM_HEADING = "📨 **Direct message**"

_TAKE_A_SEAT = "take a seat"
_MENTION = re.compile(r"<([@#])(\d+)>")
_SMALL_PRINT = re.compile(r"^-# ", re.MULTILINE)
_LINK_TO_DISCORD = re.compile(r"\[([^]]+)]\(https://discord\.com/channels/[\d/]+\)")


class PlainMarkup(CommandLinks):
    """Rewrites the markup that SimCord's page would show raw inside an embed. It links no command."""

    def __init__(self, names: Mapping[int, str]) -> None:
        super().__init__((), {})
        self._names = names

    def add_to(self, message: Message) -> Message:
        """Return a message with its mentions as names, and its small print and links to cards as plain text."""
        fields = [each._replace(value=self._plain(each.value)) for each in message.fields]
        return replace(message, text=self._plain(message.text), fields=fields)

    def _plain(self, text: str) -> str:
        named = _MENTION.sub(lambda found: found[1] + self._names.get(int(found[2]), "unknown"), text)
        return _LINK_TO_DISCORD.sub(r"\1", _SMALL_PRINT.sub("", named))


class PageChannels(Channels):
    """Shows each DM in the page's one channel, as a message that only its reader sees."""

    def __init__(self, client: CainBot) -> None:
        super().__init__(client, client.engine.store.pictures, paced=False)
        self.seats: dict[int, discord.Webhook] = {}  # by person: what sends a message that only they see
        self.private: dict[int, discord.WebhookMessage] = {}  # what was sent that way, by id
        self._readers: dict[int, int] = {}  # of each DM channel

    async def open_dm(self, user: int) -> int:
        channel = await super().open_dm(user)
        self._readers[channel] = user
        return channel

    async def send(self, channel: int, message: Message, nonce: str) -> int:
        if channel not in self._readers:
            return await super().send(channel, message, nonce)
        return await self.show_to(self._readers[channel], self._headed(channel, message))

    async def edit(
        self, channel: int, message_id: int, message: Message, *, keep: Collection[MessagePart] = ()
    ) -> bool:
        return await super().edit(channel, message_id, self._headed(channel, message), keep=keep)

    async def rewrite(self, channel: int, message_id: int, message: Message) -> None:
        await super().rewrite(channel, message_id, self._headed(channel, message))

    async def show_to(self, person: int, message: Message) -> int:
        """Post a message that only one person sees, and return its id."""
        message = await with_pictures(self.pictures, self.links.add_to(message))
        sent = await self.seats[person].send(ephemeral=True, wait=True, **sending(message))
        self.private[sent.id] = sent
        return sent.id

    def _message(self, channel: int, message_id: int) -> discord.PartialMessage:
        return self.private.get(message_id) or super()._message(channel, message_id)

    def _headed(self, channel: int, message: Message) -> Message:
        """Return a message under a heading that says that it is a DM, if it is one."""
        if channel not in self._readers:
            return message
        return replace(message, content=f"{DM_HEADING}\n{message.content}".strip())


class PageRouter(Router):
    """Routes presses as the bot does, and never lets a reply take the place of a DM or of the guide's card."""

    def __init__(self, client: CainBot, channels: PageChannels) -> None:
        super().__init__(client.responder)
        self._channels = channels

    async def route(self, interaction: Interaction) -> None:
        if interaction.data and interaction.data.get("custom_id") == _TAKE_A_SEAT:
            await interaction.response.defer()
            self._channels.seats[interaction.user.id] = interaction.followup
            return
        if interaction.message and interaction.message.id in self._channels.private:
            interaction.message = None  # the bot would take it for a private reply, and edit it
        await super().route(interaction)


async def fit_to_page(
    client: CainBot, channel: simcord.ChannelHandle, people: Sequence[simcord.MemberActor]
) -> PageChannels:
    """Have the bot send everything in a way that the page can show, and return the channels that do so.

    Only the answer to an interaction can be private, so each person presses a button once. SimCord's clock stands
    still, so its token does not expire.
    """
    channels = client.delivery.channels = PageChannels(client)
    channels.links = PlainMarkup({channel.id: channel.name or ""} | {each.id: each.name for each in people})
    client.router = PageRouter(client, channels)
    view = discord.ui.View().add_item(discord.ui.Button(label="Sit", custom_id=_TAKE_A_SEAT))
    view.stop()
    invitation = await client.get_partial_messageable(channel.id).send(view=view)
    for person in people:
        await person.click(invitation, custom_id=_TAKE_A_SEAT)
    await invitation.delete()
    return channels
