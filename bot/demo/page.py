"""Sets a table on SimCord, and serves its page."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import simcord

from bot.client import create_bot
from bot.demo.channels import fit_to_page
from bot.demo.guide import Guide
from bot.demo.relay import relayed
from bot.demo.typed_commands import Chat
from bot.problems import SetupProblem
from bot.serve import on_stop_signal
from bot.settings import Settings
from rules.dice import Dice

SLOWEST_REPLY_SECONDS = 30
PLAYERS = ("Wren", "Isaac")
OPENING = (
    "The reservoir has dried to a mile of cracked mud, and a cold fog comes off it every night.\n"
    "Three people have walked into that fog. Two came back, and will not get out of bed.\n"
    "The third is a surveyor, and CAIN has sent you to find what took her.\n\n"
    "Wren, what do you do?"
)


class Demo(NamedTuple):
    url: str
    page: simcord.Preview


@asynccontextmanager
async def demo_page(port: int = 0, dice: Dice | None = None) -> AsyncIterator[Demo]:
    """Run the bot on a simulated Discord with a hunt set up, and yield the page that shows it."""
    with TemporaryDirectory() as folder:
        client = create_bot(Settings(database=Path(folder) / "demo.sqlite3", board_seconds=0), dice)
        env = simcord.Env(client, check_errors=False, settle_timeout=SLOWEST_REPLY_SECONDS)
        await env.start()
        try:
            await env.advance_time(max(0, (datetime.now(UTC) - env.now()).total_seconds()))  # to today
            assert client.user
            await client.user.edit(username="CAIN")
            guild = env.create_guild("CAIN demo")
            channel = guild.create_text_channel("hunt")
            *players, admin = people = [
                guild.add_member(env.create_user(name)) for name in (*PLAYERS, "Admin")
            ]
            channels = await fit_to_page(client, channel, people)
            await _open_the_scene(channel, admin, players)
            guide = Guide(client, channels, channel, people)
            await guide.follow({})
            guide.listen()
            async with (
                env.preview(channel, viewers=people, layout="channel") as page,
                relayed(page.url, port, Chat(page, people, guide).answer) as url,
            ):
                yield Demo(url, page)
        finally:
            await env.shutdown()
            await client.close()


async def run_demo(port: int, *, browser: bool) -> None:
    stopping = asyncio.Event()
    on_stop_signal(stopping.set)
    try:
        async with demo_page(port) as (url, page):
            print(f"The demo is at {url}\nNothing is kept. Press Ctrl-C to stop.", flush=True)
            if browser:
                await asyncio.to_thread(webbrowser.open, url)
            ends = [asyncio.create_task(end) for end in (page.wait_closed(), stopping.wait())]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    except (OSError, OverflowError, simcord.SetupError) as error:
        raise SetupProblem(f"The demo could not start ({error}).", "Try it with another --port.") from error


async def _open_the_scene(
    channel: simcord.ChannelHandle, admin: simcord.MemberActor, players: list[simcord.MemberActor]
) -> None:
    """Set the demo up to play: start a hunt with a handout, import the sheets, and begin a scene with a task."""
    await admin.slash(channel, "hunt start", prepared="low-water")
    await admin.slash(channel, "handout add", file=_upload("photograph.jpg"), name="The last frame")
    for player in players:
        await player.slash(channel, "sheet import", file=_upload(f"sheets/{player.name.lower()}.toml"))
    await admin.slash(channel, "scene", name="The dam wall, at dusk")
    await admin.slash(channel, "tag add", name="Search the mudflats", length=3)
    await admin.send(channel, OPENING)


def _upload(path: str) -> tuple[str, bytes]:
    """Return one of the demo's own files, as a command's `file` option takes it."""
    file = files(__package__) / path
    return file.name, file.read_bytes()
