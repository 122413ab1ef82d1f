"""No option is dropped in silence: it changes what is asked of the rules, or it is refused by name."""

from types import SimpleNamespace

import pytest
from discord import AppCommandOptionType

from cogs.features import COGS
from rules.refusal import Refusal
from tests.support.command_reference import commands_of
from tests.support.discord_table import is_refusal, text


def values_of(option):
    """Those to try, other than its default."""
    if option.choices:
        return [choice.value for choice in option.choices if choice.value != option.default]
    if option.type is AppCommandOptionType.boolean:
        return [not option.default]
    return [f"Some {option.name}" if option.type is AppCommandOptionType.string else 3]


async def asked_by(command, options):
    """The intent that a command makes of its options, or its refusal."""
    made = []

    async def answer(interaction, intent):
        made.append(intent)

    try:
        await command.callback(SimpleNamespace(answer=answer), None, **options)
    except Refusal as refusal:
        return refusal
    return made[0]


async def dropped_options(command):
    """Each option alone, and beside each value of each other one."""
    options = [each for each in command.parameters if each.type is not AppCommandOptionType.attachment]
    needed = {each.name: values_of(each)[0] for each in options if each.required}
    beside = [{}, *({each.name: value} for each in options for value in values_of(each))]
    dropped = []
    for others in beside:
        without = await asked_by(command, needed | others)
        for option in options:
            if option.required or option.name in others or isinstance(without, Refusal):
                continue
            if await asked_by(command, needed | others | {option.name: values_of(option)[-1]}) == without:
                dropped.append((option.name, others))
    return dropped


@pytest.mark.parametrize(
    "command",
    [
        command
        for cog in COGS
        for command in commands_of(cog)
        if not any(
            each.required and each.type is AppCommandOptionType.attachment for each in command.parameters
        )
    ],
    ids=lambda command: command.qualified_name,
)
async def test_every_option_reaches_the_rules_or_is_refused(command):
    assert await dropped_options(command) == []


@pytest.mark.parametrize(
    ("command", "options", "unused"),
    [
        ("anomaly entry", {"kind": "domains", "name": "Fog", "length": 3}, "`length`"),
        ("anomaly edit", {"cat": 0, "part": "nature"}, "`part`"),
        ("hunt prep", {"prepared": "Next week", "cat": 0}, "`cat`"),
        ("move", {"say": "The lights go out", "length": 4}, "`say`, `length`"),
        ("advance", {"buy": "scrip", "skill": "force"}, "`skill`"),
        ("advance", {"buy": "weapon", "name": "Axe"}, "`name`"),
    ],
)
async def test_an_option_that_would_have_no_effect_is_named(room, command, options, unused):
    await room.begin()
    before = await room.table()
    result = await room.admin(command, **options)
    assert is_refusal(result)
    assert f"{unused} would have no effect" in text(result)
    assert await room.table() == before


async def test_a_player_is_told_that_prepared_hunts_are_not_theirs(room):
    await room.begin(prepared="Low Water")
    for command in ("lead list", "lead map"):
        assert "for the Admin alone" in text(await room.ada(command, prepared="Next week"))
