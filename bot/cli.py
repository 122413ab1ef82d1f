"""The `cain-bot` command. Each of its jobs imports only what it needs."""

import argparse
import logging
import re
import sys
from importlib.metadata import version
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path

from bot.problems import SetupProblem

_TOKEN_IN_ADDRESS = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.%=-]+")
_CHANNEL = re.compile(r"(?:<#|https://[\w.]+/channels/\d+/)?([0-9]{1,20})(?:>|/\d*)?")


class WithoutTokens(logging.Formatter):
    """Formats log records without interactions' tokens, which the library's network errors can hold."""

    def format(self, record: logging.LogRecord) -> str:
        """Format a log record, hiding any token that appears in an address."""
        return _TOKEN_IN_ADDRESS.sub(r"\1TOKEN", super().format(record))


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a path may hold letters that the console's encoding lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args()
    try:
        match arguments.command:
            case "demo":
                _demo(arguments.port, browser=not arguments.no_browser)
            case "doctor":
                _doctor(arguments.channel)
            case "backup":
                _backup(arguments.file)
            case _:
                _run(send_commands=arguments.send_commands)
    except SetupProblem as problem:
        sys.exit(str(problem))
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cain-bot",
        description="An unofficial Discord bot for Tom Bloom's game CAIN. With no command, it runs the bot.",
        epilog="Settings come from the environment or from .env: DISCORD_TOKEN, CAIN_DATABASE, "
        "CAIN_BOARD_SECONDS, CAIN_PRIVACY_URL and CAIN_LOG_LEVEL.",
    )
    parser.add_argument("--version", action="version", version=version("cain-bot"))
    parser.add_argument(
        "--send-commands",
        action="store_true",
        help="send Discord the commands, even if they have not changed",
    )
    commands = parser.add_subparsers(dest="command")
    demo = commands.add_parser("demo", help="play a hunt in the browser, with no Discord and no token")
    demo.add_argument("--port", type=int, default=0, help="the port on 127.0.0.1 (default: any free one)")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    doctor = commands.add_parser("doctor", help="check the settings, the database and the token")
    doctor.add_argument(
        "--channel",
        type=_channel_id,
        metavar="ID",
        help="also check the commands, try sample cards in this channel, and send the bot's owner a test DM",
    )
    backup = commands.add_parser("backup", help="copy the database, which is safe while the bot runs")
    backup.add_argument("file", type=Path, help="where to put the copy")
    return parser


def _channel_id(typed: str) -> int:
    """Read a channel's id from a typed id or link."""
    if not (found := _CHANNEL.fullmatch(typed.strip())):  # not echoed: it may be a token, pasted by mistake
        raise argparse.ArgumentTypeError("give the channel's id or link: right-click it, and pick Copy Link")
    return int(found[1])


def _log_at(level: str) -> None:
    """Set up logging to the console at this level, without tokens or discord.py's irrelevant warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutTokens("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=level, handlers=[handler])
    # It warns of the message content intent, which only prefix commands need.
    logging.getLogger("discord.ext.commands.bot").setLevel(logging.ERROR)
    # And of the libraries for voice, which the bot does not use.
    logging.getLogger("discord.client").addFilter(lambda record: "voice" not in str(record.msg))


def _run(*, send_commands: bool) -> None:
    """Read the settings and run the bot until it is stopped."""
    from bot.serve import serve
    from bot.settings import read_settings

    settings = read_settings()
    _log_at(settings.log_level)
    serve(settings, send_commands=send_commands)


def _doctor(channel: int | None) -> None:
    """Check the host's set-up, and exit with 1 if anything failed."""
    from bot.doctor import examine

    sys.exit(0 if examine(channel) else 1)


def _backup(file: Path) -> None:
    from bot.settings import read_settings
    from bot.storage.backups import back_up

    back_up(read_settings().database, file)
    print(f"Backed up to {file}")


def _demo(port: int, *, browser: bool) -> None:
    """Run the demo on a simulated Discord, refusing if SimCord is not installed."""
    if find_spec("simcord") is None:
        raise SetupProblem(
            "The demo needs SimCord, which is not installed.",
            "In a copy of the bot's source, run `make demo`, or install it with: pip install '.[demo]'",
        )
    import asyncio

    from bot.demo.page import run_demo

    _log_at("ERROR")
    asyncio.run(run_demo(port, browser=browser))
