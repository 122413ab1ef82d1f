"""Runs a command that was typed or pasted whole, as Discord does. SimCord's page posts it as chat."""

import re
from collections.abc import Sequence
from typing import Any, cast

import discord
import simcord
from discord import app_commands

from bot.client import CainBot
from bot.demo.guide import Guide

_OPTION = re.compile(r"\s+([a-z_]+):\s*")
_TRUTHS = {"true": True, "false": False}
_FROM_THE_LIST = "Type only the command's name, and pick it from the list that opens."


class NotRunnable(Exception):
    """A typed command that cannot be run. Its message tells the person what to do."""


class Chat:
    """Answers what visitors type into the page. The bot itself reads no chat."""

    def __init__(self, page: simcord.Preview, people: Sequence[simcord.MemberActor], guide: Guide) -> None:
        self._page = page
        self._people = people
        self._guide = guide
        self._seen = page.channel.history()[-1].id

    async def answer(self) -> None:
        """Answer the channel's last message, if it is new. A command is taken out of the channel, and run."""
        message = self._page.channel.last_message
        typist = next((each for each in self._people if message and each.id == message.author.id), None)
        if not (message and typist) or message.id <= self._seen:
            return
        self._seen, remarks = message.id, {}
        if message.content.lstrip().startswith("/"):
            await typist.delete(message)
            try:
                await _run_command(self._page, typist, message.content, self._people)
            except NotRunnable as problem:
                remarks[typist.id] = str(problem)
        await self._guide.follow(remarks)
        await self._page.refresh()


async def _run_command(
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
    """Read a line such as `/roll skill:covert bonus:1` into a command's name and its options.

    Words straight after the name go to its first option.
    """
    head, *pairs = _OPTION.split(line.strip().removeprefix("/"))
    command, words = _named_command(tree, head.split())
    name = command.qualified_name
    parameters = {each.display_name: each for each in command.parameters}
    if words and not parameters:
        raise NotRunnable(f"/{name} takes nothing after its name.")
    if words:
        pairs = [next(iter(parameters)), " ".join(words), *pairs]
    options: dict[str, object] = {}
    for option, typed in zip(pairs[::2], pairs[1::2], strict=True):
        if option not in parameters:
            raise NotRunnable(f"/{name} has no option “{option}”. {_FROM_THE_LIST}")
        if option in options:
            raise NotRunnable(f"{option} was given twice. Options are written as in /roll skill:covert.")
        options[option] = _value(parameters[option], typed, people)
    return name, options


def _named_command(
    tree: app_commands.CommandTree[CainBot], words: list[str]
) -> tuple[app_commands.Command[Any, ..., Any], list[str]]:
    """Return the command that some words begin with, and the words that are left."""
    for command in tree.walk_commands():
        name = command.qualified_name.split()
        if (
            isinstance(command, app_commands.Command)
            and [word.lower() for word in words[: len(name)]] == name
        ):
            return command, words[len(name) :]
    raise NotRunnable(f"/{' '.join(words)} is not a command. Type / to see the list.")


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
