"""Sets a table on SimCord, and serves its page."""

import asyncio
import re
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import simcord
from msgspec.structs import replace

from bot.client import create_bot
from bot.demo.guide import Guide
from bot.demo.upkeep import HeldChannels, keep_up
from bot.problems import SetupProblem
from bot.serve import on_stop_signal
from bot.settings import Settings
from cogs.messages.command_links import CommandLinks
from cogs.messages.message import Message
from rules.dice import Dice

DMS_CLOSED = 50007
PLAYERS = ("Wren", "Isaac")
OPENING = (
    "The reservoir has dried to a mile of cracked mud, and a cold fog comes off it every night.\n"
    "Three people have walked into that fog. Two came back, and will not get out of bed.\n"
    "The third is a surveyor, and CAIN has sent you to find what took her.\n\n"
    "Wren, what do you do?"
)

_MENTION = re.compile(r"<@(\d+)>")


@asynccontextmanager
async def demo_page(port: int = 0, dice: Dice | None = None) -> AsyncIterator[simcord.Preview]:
    """Run the bot on a simulated Discord with a hunt set up, and yield the page that shows it."""
    with TemporaryDirectory() as folder:
        client = create_bot(Settings(database=Path(folder) / "demo.sqlite3", board_seconds=0), dice)
        env = simcord.Env(client, check_errors=False)
        await env.start()
        try:
            assert client.user
            await client.user.edit(username="CAIN")
            guild = env.create_guild("CAIN demo")
            channel = guild.create_text_channel("low-water")
            *players, admin = people = [
                guild.add_member(env.create_user(name)) for name in (*PLAYERS, "Admin")
            ]
            channels = client.delivery.channels = HeldChannels(client, env)
            channels.links = PlainMentions({person.id: person.name for person in people})
            # The page shows no DMs, so this Admin has them closed, and works through the Admin button.
            env.inject_error("POST", "/users/@me/channels", status=403, code=DMS_CLOSED, times=None)
            await admin.slash(channel, "hunt start", prepared="low-water")
            await channels.release()  # now, so that the board's buttons end up above the opening screen
            await _open_the_scene(channel, admin, players)
            await channels.release()
            guide = Guide(client, channel, people)
            await guide.clear_away()
            guide.listen()
            async with env.preview(channel, viewers=people, layout="channel", port=port or None) as page:
                upkeep = asyncio.create_task(keep_up(page, people, guide, channels))
                try:
                    yield page
                finally:
                    upkeep.cancel()
                    with suppress(asyncio.CancelledError):
                        await upkeep
                    await channels.release()
        finally:
            await env.shutdown()
            await client.close()


async def run_demo(port: int, *, browser: bool) -> None:
    stopping = asyncio.Event()
    on_stop_signal(stopping.set)
    try:
        async with demo_page(port) as page:
            print(f"The demo is at {page.url}\nNothing is kept. Press Ctrl-C to stop.", flush=True)
            if browser:
                await asyncio.to_thread(webbrowser.open, page.url)
            ends = [asyncio.create_task(end) for end in (page.wait_closed(), stopping.wait())]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    except (OSError, OverflowError, simcord.SetupError) as error:
        raise SetupProblem(f"The demo could not start ({error}).", "Try it with another --port.") from error


async def _open_the_scene(
    channel: simcord.ChannelHandle, admin: simcord.MemberActor, players: list[simcord.MemberActor]
) -> None:
    """Set the demo up to play: import the players' sheets, begin a scene and set out a task."""
    for player in players:
        sheet = files(__package__) / "sheets" / f"{player.name.lower()}.toml"
        await player.slash(channel, "sheet import", file=(sheet.name, sheet.read_bytes()))
    await admin.slash(channel, "scene", name="The dam wall, at dusk")
    await admin.slash(channel, "tag add", name="Search the mudflats", length=3)
    await admin.send(channel, OPENING)


class PlainMentions(CommandLinks):
    """Stands in for `CommandLinks` in the demo. It links no command, and writes out each person's name."""

    def __init__(self, names: dict[int, str]) -> None:
        super().__init__((), {})
        self._names = names

    def add_to(self, message: Message) -> Message:
        """Return a message with its user mentions written as plain names."""
        fields = [each._replace(value=self._name(each.value)) for each in message.fields]
        return replace(message, text=self._name(message.text), fields=fields)

    def _name(self, text: str) -> str:
        """Replace each user mention in a text with `@` and the user's name."""
        return _MENTION.sub(lambda found: "@" + self._names.get(int(found[1]), "someone"), text)
