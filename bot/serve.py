"""Running the bot against Discord until it is told to stop."""

import asyncio
import ctypes
import gc
import logging
import platform
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import discord
from filelock import FileLock, Timeout

from bot.client import create_bot, invite_link
from bot.problems import SetupProblem
from bot.settings import Settings
from bot.storage.schema import unwritable
from rules.store import StoreFailed

log = logging.getLogger(__name__)

_M_MMAP_THRESHOLD = -3  # from malloc.h

TOKEN_REVOKED = 4004
_NO_TRUSTED_ROOT = (2, 19, 20, 21)  # OpenSSL's codes for a chain that ends at no known root
_GET_A_TOKEN = (
    "Open https://discord.com/developers/applications, pick your application, and press Bot > Reset Token.\n"
    "Put the token in a file named .env in this folder, as DISCORD_TOKEN=...\n"
    "To try the bot without Discord, run `make demo` or `cain-bot demo`."
)


def need_token(settings: Settings) -> str:
    """Return the Discord token, or raise a `SetupProblem` that says how to set one."""
    if not settings.token and Path(".env.txt").exists():
        raise SetupProblem(
            "DISCORD_TOKEN is not set, but there is a file named .env.txt.", "Rename it to .env"
        )
    if not settings.token:
        raise SetupProblem("DISCORD_TOKEN is not set.", _GET_A_TOKEN)
    if not (settings.token.isascii() and settings.token.isprintable()):
        raise SetupProblem("DISCORD_TOKEN holds characters that no token has.", _GET_A_TOKEN)
    return settings.token


@contextmanager
def reaching_discord() -> Iterator[None]:
    """Turn a failure to reach or log in to Discord inside this block into a `SetupProblem` with advice."""
    try:
        yield
    except discord.LoginFailure as error:
        raise SetupProblem("Discord rejected DISCORD_TOKEN.", _GET_A_TOKEN) from error
    except discord.ConnectionClosed as error:
        if error.code == TOKEN_REVOKED:
            raise SetupProblem("Discord no longer accepts DISCORD_TOKEN.", _GET_A_TOKEN) from error
        raise SetupProblem(
            f"Discord closed the connection for good (code {error.code}).", "Start the bot again."
        ) from error
    except (discord.HTTPException, discord.GatewayNotFound, discord.RateLimited) as error:
        raise SetupProblem(f"Discord refused the bot ({error}).", "Try again in a few minutes.") from error
    except aiohttp.ClientConnectorCertificateError as error:
        raise _untrusted(error.certificate_error) from error
    except (aiohttp.ClientError, OSError) as error:
        raise SetupProblem(
            f"Discord cannot be reached ({type(error).__name__}).",
            "Check this machine's connection to discord.com.",
        ) from error


def _untrusted(error: Exception) -> SetupProblem:
    """Explain why Discord's TLS certificate was not accepted, and what to do about it."""
    reason = getattr(error, "verify_message", type(error).__name__)
    if getattr(error, "verify_code", None) in _NO_TRUSTED_ROOT:
        return SetupProblem(
            f"This Python lacks the root certificates to check Discord's ({reason}).",
            "With python.org's Python on macOS, run Install Certificates.command, in its folder in Applications.\n"
            "On Linux, install ca-certificates. Behind a proxy that has its own, set SSL_CERT_FILE to that.",
        )
    return SetupProblem(
        f"Discord's certificate was not accepted ({reason}).",
        "Check this machine's clock, and any proxy or sign-in page between it and discord.com.",
    )


def on_stop_signal(stop: Callable[[], object]) -> None:
    """Call `stop` on Ctrl-C or SIGTERM.

    It uses `signal.signal`, since the loop's own handlers do not exist on Windows.
    """
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))


@contextmanager
def sole_use(database: Path) -> Iterator[None]:
    """Lock the database against any other bot process.

    Each process caches tables, so two on one database would overwrite each other's play.
    """
    database = database.resolve()
    lock = FileLock(database.with_name(f"{database.name}.lock"), blocking=False, mode=0o600)
    try:
        lock.acquire()
    except Timeout as error:
        raise SetupProblem(
            f"Another cain-bot is using the database {database}.",
            "Stop it first, or set CAIN_DATABASE to another file.",
        ) from error
    except OSError as error:
        raise unwritable(database, error) from error
    try:
        yield
    finally:
        lock.release()


def shorten_pauses() -> None:
    """Tune the garbage collector and thread switching, so that neither holds up the event loop for long."""
    # A collection stalls all play. So the young ones stay small, and those that scan every cached table rare.
    gc.freeze()
    # Under load, a longer stay in the middle generation only means a second scan.
    gc.set_threshold(5000, 0, 700)
    # While a thread parses a file or draws, a commit waits this long several times over. The default is 5 ms.
    sys.setswitchinterval(0.001)


def _give_large_blocks_back() -> None:
    """Make glibc return each freed block of 1 MB or more. It would keep an upload's worth for every thread."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def serve(settings: Settings, *, send_commands: bool = False) -> None:
    """Run the bot until it is told to stop."""
    token = need_token(settings)
    _give_large_blocks_back()
    with sole_use(settings.database):
        try:
            asyncio.run(_serve(settings, token, send_commands))
        except StoreFailed as error:
            raise unwritable(settings.database, error) from error


async def _serve(settings: Settings, token: str, send_commands: bool) -> None:
    """Log in and run the bot until it fails or is told to stop, then close it."""
    client = create_bot(settings, shard_count=None)
    if send_commands:
        client.resend_commands()
    stopping = asyncio.Event()
    on_stop_signal(stopping.set)

    async def play() -> None:
        with reaching_discord():
            await client.login(token)
            shorten_pauses()
            log.info("Tables are kept in %s", settings.database)
            log.info("Invite the bot with %s", invite_link(client.application_id or 0))
            await client.housekeeper.sign_on()
            await client.connect()

    async with client:
        jobs = [asyncio.create_task(job) for job in (play(), client.housekeeper.run(), stopping.wait())]
        try:
            done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            for job in done:
                job.result()
        finally:
            # Before the client closes, so that a start that is under way cannot open anything after that.
            for job in jobs:
                job.cancel()
            await asyncio.gather(*jobs, return_exceptions=True)
            await client.close()
    log.info("Stopped.")
