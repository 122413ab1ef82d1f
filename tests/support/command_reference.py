"""Writes docs/commands.md from the command tree. `make docs` runs it."""

from pathlib import Path

from discord import AppCommandOptionType
from discord.app_commands import Command

from cogs.features import COGS
from cogs.features.leads.clues import ADD_AS_CLUE, ClueCommands

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

`make docs` writes this page from the commands themselves, and `/help` shows the same in Discord.
Options in brackets are optional. Names can be typed loosely: case, spaces and accents do not matter, and a
unique beginning is enough. `/roll`, `/dice`, `/odds`, `/help` and `/forget-me` also work in a DM with the bot.
"""
_KINDS = {
    AppCommandOptionType.string: "text",
    AppCommandOptionType.integer: "number",
    AppCommandOptionType.boolean: "true or false",
    AppCommandOptionType.user: "member",
    AppCommandOptionType.channel: "channel",
    AppCommandOptionType.attachment: "file",
}


def commands_of(cog):
    for top in cog.__cog_app_commands__:
        yield from [top] if isinstance(top, Command) else top.commands


def reference():
    lines = [INTRODUCTION]
    for cog in COGS:
        lines.append(f"## {cog.__cog_name__}\n")
        for command in commands_of(cog):
            lines.append(f"**`/{command.qualified_name}`** {command.description}\n")
            options = [_option(parameter) for parameter in command.parameters]
            lines += [*options, ""] if options else []
        if cog is ClueCommands:
            lines.append(f"**{ADD_AS_CLUE}**, under Apps in a message's menu. {cog.add_as_clue.__doc__}\n")
    return "\n".join(lines)


def _option(parameter):
    takes = ", ".join(f"`{choice.value}`" for choice in parameter.choices) or _KINDS[parameter.type]
    if takes == "number" and parameter.max_value is not None:
        takes = f"{parameter.min_value} to {parameter.max_value}"
    name = parameter.display_name if parameter.required else f"[{parameter.display_name}]"
    return f"- `{name}` ({takes}) {parameter.description}"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
