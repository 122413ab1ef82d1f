"""`cain-bot doctor`: checks the settings, the database, the token and, if asked, one channel."""

import asyncio
import os
import platform
import sqlite3
from importlib.metadata import version

import discord

from bot.client import create_bot, invite_link
from bot.doctor.application import check_commands, check_portal
from bot.doctor.channel import ChannelTrial, find_chat, try_dm
from bot.doctor.report import Findings
from bot.doctor.samples import sample_cards
from bot.problems import SetupProblem
from bot.serve import need_token, reaching_discord
from bot.settings import Settings, read_settings
from bot.storage.schema import IN_MEMORY, check_file, check_sqlite, empty, is_latest

TOKEN_SECONDS = 15


def examine(channel: int | None = None) -> bool:
    """Run every check, print a finding for each, and return whether all is well. It prints no token."""
    report = Findings()
    report.ok(
        "Versions",
        f"cain-bot {version('cain-bot')}, discord.py {discord.__version__}, SQLite {sqlite3.sqlite_version}, "
        f"Python {platform.python_version()} on {platform.system()}",
    )
    with report.step("Settings"):
        settings = read_settings()
        report.ok("Settings", "They are valid.")
        with report.step("Database"):
            report.ok("Database", _check_database(settings))
        with report.step("Token"), reaching_discord():
            asyncio.run(_check_discord(report, need_token(settings), channel))
    return report.healthy


def _check_database(settings: Settings) -> str:
    """Check that the database can be written and is sound, and return the finding to print."""
    check_sqlite()
    path = settings.database.absolute()
    folder = next(parent for parent in path.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)) or (
        path.exists() and not os.access(path, os.W_OK)
    ):
        raise SetupProblem(
            f"{path} cannot be written.", "Set CAIN_DATABASE to a file in a folder that this user owns."
        )
    if not path.exists():
        return f"{path} will be created at the first start."
    if not (stored := check_file(path, thorough=True)):
        raise empty(path)
    return f"{path} is sound." + (
        "" if is_latest(stored) else " The next start will back it up and migrate it."
    )


async def _check_discord(report: Findings, token: str, channel: int | None) -> None:
    """Check the token, the application and, if one is given, a channel.

    It stays off the gateway, where it could take interactions away from a running bot.
    """
    async with discord.Client(
        intents=discord.Intents.none(),
        allowed_mentions=discord.AllowedMentions.none(),
        max_ratelimit_timeout=30,
    ) as client:
        async with asyncio.timeout(TOKEN_SECONDS):
            await client.login(token)
        assert client.application
        report.ok(
            "Token",
            f"Discord knows it as {client.user}.\nInvite it with {invite_link(client.application.id)}",
        )
        check_portal(report, client.application)
        if channel is not None:
            await _check_play(report, client, channel)


async def _check_play(report: Findings, client: discord.Client, channel: int) -> None:
    """Check the slash commands, try sample cards in a channel and try a DM, reporting on each."""
    bot = create_bot(Settings(database=IN_MEMORY))  # never connected: it lends its commands and its cards
    await bot.add_commands()
    with report.step("Commands"), reaching_discord():
        report.ok("Commands", await check_commands(client, bot))
    with report.step("Channel"), reaching_discord():
        chat = await find_chat(client, channel)
        report.ok("Channel", f"The bot can see it (type: {chat.type}).")
        await bot.database.open()
        try:
            cards = await sample_cards(bot.engine)
        finally:
            await bot.database.close()
        await ChannelTrial(chat, report).run(cards)
    assert client.application
    with report.step("DM"), reaching_discord():
        await try_dm(client, client.application, report)
