"""The application's switches in Discord's developer portal, and the commands that Discord has for it."""

from collections.abc import Iterable, Iterator

import discord
from discord import app_commands

from bot.client import CainBot
from bot.doctor.report import Findings
from bot.problems import SetupProblem

MOST_NAMED = 5


def check_portal(report: Findings, application: discord.AppInfo) -> None:
    """Report the switches in the developer portal that would hinder the bot or expose it."""
    if application.bot_public:
        report.warn(
            "Portal",
            "The bot is public, so strangers can add it to their servers and fill your database.\n"
            "Unless you want that, set Installation > Install Link to None, then switch off Bot > Public Bot.",
        )
    if application.bot_require_code_grant:
        report.warn(
            "Portal", "The invite link will not add the bot.\nSwitch off Bot > Requires OAuth2 Code Grant."
        )
    if application.interactions_endpoint_url:
        problem = SetupProblem(
            "Discord sends every command to a web address, and none to the bot.",
            "Empty General Information > Interactions Endpoint URL.",
        )
        report.fail("Portal", problem)


async def check_commands(client: discord.Client, bot: CainBot) -> str:
    """Compare the commands that Discord has with the bot's own."""
    ours = {
        f"/{command.qualified_name}": {option.display_name: option.type for option in command.parameters}
        for command in bot.tree.walk_commands()
        if isinstance(command, app_commands.Command)
    }
    ours |= {f"“{menu.name}”": {} for menu in bot.tree.get_commands(type=discord.AppCommandType.message)}
    theirs = dict(_outline(await app_commands.CommandTree(client).fetch_commands()))
    faults = {
        "lacks": ours.keys() - theirs.keys(),
        "has other options for": {name for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]},
        "still has": theirs.keys() - ours.keys(),
    }
    if found := [f"Discord {fault} {_some(names)}." for fault, names in faults.items() if names]:
        raise SetupProblem(
            " ".join(found),
            "Start the bot as `cain-bot --send-commands`, and let no other program use its token.",
        )
    return f"Discord has all {len(ours)}."


def _outline(
    commands: Iterable[app_commands.AppCommand | app_commands.AppCommandGroup], group: str = "/"
) -> Iterator[tuple[str, object]]:
    """Yield each of Discord's commands as it is typed, with its options' names and types."""
    for command in commands:
        is_menu = (
            isinstance(command, app_commands.AppCommand) and command.type != discord.AppCommandType.chat_input
        )
        name = f"“{command.name}”" if is_menu else group + command.name
        if below := [each for each in command.options if isinstance(each, app_commands.AppCommandGroup)]:
            yield from _outline(below, f"{name} ")
        else:
            arguments = (each for each in command.options if isinstance(each, app_commands.Argument))
            yield name, {argument.name: argument.type for argument in arguments}


def _some(names: set[str]) -> str:
    """List the first few names in order, and say how many more there are."""
    more = len(names) - MOST_NAMED
    return ", ".join(sorted(names)[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
