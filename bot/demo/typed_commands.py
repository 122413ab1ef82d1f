"""Runs a command that was typed or pasted whole, as Discord does. SimCord's page posts it as chat."""

import re
from collections.abc import Sequence
from typing import cast

import discord
import simcord
from discord import app_commands

from bot.client import CainBot

_OPTION = re.compile(r"\s+([a-z_]+):\s*")
_TRUTHS = {"true": True, "false": False}
_FROM_THE_LIST = "Type only the command's name, and pick it from the list that opens."


class NotRunnable(Exception):
    """A typed command that cannot be run. Its message tells the person what to do."""


async def run_command(
    page: simcord.Preview, typist: simcord.MemberActor, line: str, people: Sequence[simcord.MemberActor]
) -> None:
    """Run a slash command that was typed into the demo's chat, raising NotRunnable if it cannot be."""
    name, options = read_command(cast(CainBot, page.env.bot).tree, line, people)
    try:
        result = await typist.slash(page.channel, name, **options)
    except simcord.SetupError as error:
        raise NotRunnable(f"That was not run: {error}. {_FROM_THE_LIST}") from error
    if result.modal:
        raise NotRunnable(f"/{name} opens a form, which this page cannot do from chat. {_FROM_THE_LIST}")


def read_command(
    tree: app_commands.CommandTree[CainBot], line: str, people: Sequence[simcord.MemberActor]
) -> tuple[str, dict[str, object]]:
    """Read a line such as `/roll skill:covert bonus:1` into a command's name and its options."""
    head, *pairs = _OPTION.split(line.strip().removeprefix("/"))
    name = " ".join(head.lower().split())
    command = next((each for each in tree.walk_commands() if each.qualified_name == name), None)
    if not isinstance(command, app_commands.Command):
        raise NotRunnable(f"/{name} is not a command. Options are written as in /roll skill:covert.")
    parameters = {each.display_name: each for each in command.parameters}
    options: dict[str, object] = {}
    for option, typed in zip(pairs[::2], pairs[1::2], strict=True):
        if option not in parameters:
            raise NotRunnable(f"/{name} has no option “{option}”. {_FROM_THE_LIST}")
        options[option] = _value(parameters[option], typed, people)
    return name, options


def _value(parameter: app_commands.Parameter, typed: str, people: Sequence[simcord.MemberActor]) -> object:
    """Convert the text typed for a command's option into the value that the option takes."""
    kinds = discord.AppCommandOptionType
    known: dict[str, object]
    if parameter.choices:
        known = {
            str(word).lower(): each.value for each in parameter.choices for word in (each.name, each.value)
        }
    elif parameter.type is kinds.boolean:
        known = dict(_TRUTHS)
    elif parameter.type is kinds.user:
        known = {person.name.lower(): person for person in people}
    elif parameter.type is kinds.integer:
        if not re.fullmatch(r"[+-]?\d{1,9}", typed):
            raise NotRunnable(f"{parameter.display_name} takes a whole number, not “{typed}”.")
        return int(typed)
    elif parameter.type is kinds.string:
        return typed
    else:
        raise NotRunnable(f"{parameter.display_name} cannot be typed. {_FROM_THE_LIST}")
    if (word := typed.lower().removeprefix("@")) not in known:
        raise NotRunnable(f"{parameter.display_name} takes one of {', '.join(known)}, not “{typed}”.")
    return known[word]
