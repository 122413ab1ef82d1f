"""Posts, edits, pins and deletes cards in one channel, and says which permission or limit stopped what."""

import asyncio
from collections.abc import Awaitable, Iterator, Mapping
from contextlib import contextmanager, suppress
from secrets import token_hex
from typing import Any

import discord
from msgspec.structs import replace

from bot.doctor.report import Findings
from bot.problems import SetupProblem
from cogs.delivery.channels import is_passing
from cogs.messages.api import FAILURES, describe
from cogs.messages.layout import in_text
from cogs.messages.message import Message
from cogs.messages.objects import editing, sending

Chat = discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel

MISSING_ACCESS, MISSING_PERMISSIONS = 50001, 50013
_REMEDIES = {
    30003: "The channel has all the pins that it may have. Unpin one.",
    50035: "That is a fault in the bot. Please report it, with this output.",
    160005: "The thread is locked. Unlock it.",
    200000: "The server's AutoMod blocked it. Exempt the bot's role.",
}
_COPY_ID = "Switch on Developer Mode in Discord's settings, right-click a channel, and pick Copy Channel ID."
_NOTE = "A test by the bot's host. It is deleted in a moment."


async def find_chat(client: discord.Client, channel_id: int) -> Chat:
    """Fetch the channel to try, or raise a `SetupProblem` that says why it cannot be used."""
    try:
        channel = await client.fetch_channel(channel_id)
    except discord.NotFound as error:
        raise SetupProblem(f"Discord has no channel {channel_id}.", _COPY_ID) from error
    except discord.Forbidden as error:
        raise SetupProblem(
            f"The bot cannot see that channel ({describe(error)}).",
            f"Invite it to that server. {_grant('View Channel')} In a private thread, mention it to add it.",
        ) from error
    except discord.InvalidData:  # a kind that the library does not know
        channel = None
    if not isinstance(channel, Chat):
        raise SetupProblem(
            "That is not a channel that a table can play in.",
            "Name a server's text channel, a thread, a forum's post or a voice channel.",
        )
    return channel


class ChannelTrial:
    """Tries each sample card in one channel.

    Like the bot, it goes on without embeds, files or pins once they fail, so each fault is told once.
    """

    def __init__(self, chat: Chat, report: Findings) -> None:
        self._chat, self._report = chat, report
        self._may_embed = self._may_attach = self._may_pin = True
        self._has_posted = False
        self._posted: discord.Message | None = None
        self._pinning = False
        self._done: list[str] = []

    async def run(self, cards: Mapping[str, Message]) -> None:
        """Try each sample card in the channel, clear it away and report, stopping if nothing can be posted."""
        for name, message in cards.items():
            self._done = []
            try:
                with self._report.step(name):
                    await self._try(name, message)
            finally:
                await _despite_ctrl_c(self._clear_up(name))
            if self._done:
                self._report.ok(name, f"{', '.join(self._done).capitalize()}.")
            if not self._has_posted:
                return

    async def _try(self, name: str, message: Message) -> None:
        """Post one sample card and edit it, and try pinning the first."""
        first = not self._has_posted
        posted = await self._post(name, message)
        self._done.append("posted" + " as text" * (message.has_embed and not self._may_embed))
        if (message.upload or message.thumbnail) and not self._may_attach:
            self._done[-1] += " without its file"
        with self._report.step(name), _calling("edited"):
            await posted.edit(**editing(replace(self._as_allowed(message), content=_NOTE)))
            self._done.append("edited")
        if (allowed := self._as_allowed(message)).has_embed and allowed.upload and allowed.upload.alt_text:
            with self._report.step(name), _calling("edited without uploading its picture again"):
                await _edit_keeping_picture(posted, allowed)
                self._done.append("edited with its picture kept")
        if first:
            self._may_pin = await self._can_try_pins(posted)
        if self._may_pin:
            self._may_pin, self._pinning = False, True
            with _calling("pinned", "Pin Messages"):
                await posted.pin()
            self._may_pin = True
            self._done.append("pinned")

    async def _post(self, name: str, whole: Message) -> discord.Message:
        """Post a sample card, reporting any permission that its file or embed lacks."""
        message = self._as_allowed(whole)
        has_file = bool(message.upload or message.thumbnail)
        needs = "Attach Files" if has_file else "Embed Links" if message.has_embed else self._to_post()
        with _calling("posted", needs):
            try:
                posted = await self._send(message)
            except discord.Forbidden as error:
                if error.code != MISSING_PERMISSIONS or not (has_file or message.has_embed):
                    raise
                self._report.fail(name, _problem("posted", error, needs))
                if has_file:
                    self._may_attach = False
                else:
                    self._may_embed = False
                return await self._post(name, whole)
        if message.has_embed and not posted.embeds:
            self._may_embed = False
            self._report.fail(name, SetupProblem("Discord dropped its embed.", _grant("Embed Links")))
        return posted

    async def _send(self, message: Message) -> discord.Message:
        """Post a sample.

        If the answer is lost or Ctrl-C cuts in, send it again by its nonce, to learn which message to delete.
        """
        nonce = token_hex(8)

        async def send() -> discord.Message:
            arguments: dict[str, Any] = sending(message) | {"silent": True}
            self._posted = await self._chat.send(nonce=nonce, **arguments)
            self._has_posted = True
            return self._posted

        try:
            return await send()
        except asyncio.CancelledError:
            with suppress(*FAILURES):
                await send()
            raise
        except FAILURES as failure:
            if not is_passing(failure):
                raise
            return await send()

    def _as_allowed(self, message: Message) -> Message:
        """Return a message without the files or the embed that this channel does not allow."""
        if not self._may_attach:
            message = replace(message, upload=None, thumbnail=None)
        return message if self._may_embed else in_text(message)[-1]

    def _to_post(self) -> str:
        """Name the permissions that posting needs in this kind of channel."""
        if isinstance(self._chat, discord.Thread):
            return "Send Messages in Threads"
        return "Send Messages" if isinstance(self._chat, discord.TextChannel) else "Send Messages and Connect"

    async def _can_try_pins(self, posted: discord.Message) -> bool:
        """Whether pinning can be tried here and cleared up afterwards. If not, a warning says why."""
        if isinstance(self._chat, discord.VoiceChannel | discord.StageChannel):
            self._report.warn(
                "Pins", "A voice channel's chat has none. `/hunt board` brings the board back down."
            )
            return False
        with _calling("read back"), suppress(discord.Forbidden):
            if posted in await self._since(posted):
                return True
        self._report.warn(
            "Pins",
            "Not tried, since the bot could not find Discord's notices of them to delete. Play needs no history,\n"
            f"but without it a stray board stays pinned. {_grant('Read Message History')}",
        )
        return False

    async def _since(self, posted: discord.Message) -> list[discord.Message]:
        """Return the channel's messages from this one on, 50 at most."""
        return [
            message async for message in self._chat.history(after=discord.Object(posted.id - 1), limit=50)
        ]

    async def _clear_up(self, name: str) -> None:
        """Delete the sample card, and Discord's notice of its pin."""
        posted, pinning, self._posted, self._pinning = self._posted, self._pinning, None, False
        if posted is None:
            return
        if await self._delete(name, posted):
            self._done.append("deleted")
        if pinning:
            with self._report.step(name), _calling("cleared of Discord's notice of the pin"):
                for notice in await self._since(posted):
                    about = notice.reference and notice.reference.message_id
                    if notice.type is discord.MessageType.pins_add and about == posted.id:
                        await self._delete(name, notice)

    async def _delete(self, name: str, message: discord.Message) -> bool:
        """Delete a message and return whether it is gone, reporting a failure."""
        try:
            with suppress(discord.NotFound):
                await message.delete()
        except FAILURES as failure:
            what = f"A message could not be deleted ({describe(failure)})."
            self._report.fail(name, SetupProblem(what, f"Delete it by hand: {message.jump_url}"))
            return False
        return True


async def _edit_keeping_picture(posted: discord.Message, message: Message) -> None:
    """Edit a card as the board is edited when only its words have changed."""
    edited = await posted.edit(**editing(replace(message, content=f"{_NOTE} Edited.", keeps_files=True)))
    if not any((embed.image.url or "").startswith("http") for embed in edited.embeds):
        raise SetupProblem("It lost its picture in an edit that was to keep it.", _REMEDIES[50035])


async def try_dm(client: discord.Client, application: discord.AppInfo, report: Findings) -> None:
    """Send a DM to the application's owner and delete it, as an Admin's hidden sheet would be sent."""
    owner = (application.team and application.team.owner_id) or application.owner.id
    with _calling("sent to the application's owner"):
        try:
            sent = await (await client.create_dm(discord.Object(owner))).send(_NOTE, silent=True)
        except discord.Forbidden as error:
            report.warn(
                "DM",
                f"None reached the application's owner ({describe(error)}). That takes a server in common, with\n"
                "its Privacy Settings > Direct Messages on. An Admin without DMs gets prompts in private replies.",
            )
            return
    with _calling("deleted from the owner's DMs"):
        await _despite_ctrl_c(sent.delete())
    report.ok("DM", "Sent to the application's owner, and deleted.")


async def _despite_ctrl_c(job: Awaitable[None]) -> None:
    """Run a job to its end, even if the caller is cancelled meanwhile."""
    task = asyncio.ensure_future(job)
    try:
        await asyncio.shield(task)
    finally:
        await asyncio.wait([task])


@contextmanager
def _calling(done: str, needs: str = "View Channel") -> Iterator[None]:
    """Turn a failed call to Discord into a SetupProblem that says what could not be done."""
    try:
        yield
    except FAILURES as failure:
        raise _problem(done, failure, needs) from failure


def _problem(done: str, failure: Exception, needs: str) -> SetupProblem:
    """Describe a failed call to Discord as a SetupProblem, with its remedy."""
    what = f"It could not be {done} ({describe(failure)})."
    if is_passing(failure) or not isinstance(failure, discord.HTTPException):
        return SetupProblem(what, "Discord or the network is in trouble. Try again in a few minutes.")
    if failure.code in (MISSING_ACCESS, MISSING_PERMISSIONS):
        return SetupProblem(what, _grant(needs))
    remedy = _REMEDIES.get(failure.code, "If that does not say what to mend, please report this output.")
    return SetupProblem(f"{what} {failure.text}", remedy)


def _grant(permission: str) -> str:
    """Return the advice on giving the bot a permission in a channel."""
    return f"Give the bot {permission}, under Edit Channel > Permissions."
