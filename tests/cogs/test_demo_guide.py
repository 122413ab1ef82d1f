"""The demo's guide when a visitor strays from it, its typed commands, and its cast."""

from importlib.resources import files

import pytest

from bot.demo.guide import guide_card
from bot.demo.page import PLAYERS
from bot.demo.typed_commands import NotRunnable, read_command
from rules.catalogue import find
from rules.files.hunt_file import examples
from rules.files.sheet_file import read_sheet


def card_for(room, table, person):
    return guide_card(
        table, person.id, {each.id: each.member.name for each in (room.admin, room.ada, room.bo)}
    )


async def step(room):
    return card_for(room, await room.table(), room.ada).title.partition(": ")[2]


async def test_the_guide_follows_the_table_whatever_the_order(room):
    assert await step(room) == "the table is yours"
    await room.admin("hunt start", type="ogre")
    assert await step(room) == "The squad"
    await room.ada("hunt join")
    await room.bo("hunt join")
    assert await step(room) == "The briefing"
    await room.admin("scene")
    assert await step(room) == "A roll"
    await room.admin("scene", kind="execution")
    assert await step(room) == "A secret"
    await room.admin("trauma reveal", number=2)
    assert await step(room) == "A power"

    rolled = await room.ada("roll", 1, 4, skill="force")
    assert await step(room) == "A counter"
    await room.admin.press(rolled, "Dismiss")
    assert await step(room) == "A power"
    await room.admin("undo")
    assert await step(room) == "A counter"
    await room.ada("counter", 1)
    assert await step(room) == "The reaction"
    await room.admin("reaction", kind="attack")
    assert await step(room) == "A power"  # none has been used yet


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/roll skill:covert", ("roll", {"skill": "covert"})),
        ("/Roll  skill: Covert bonus:2 hard:True ", ("roll", {"skill": "covert", "bonus": 2, "hard": True})),
        ("/hunt start prepared:Low Water", ("hunt start", {"prepared": "Low Water"})),
        ("/hunt join", ("hunt join", {})),
        ("/roll covert bonus:1", ("roll", {"skill": "covert", "bonus": 1})),
        (" /lookup Where You Belong", ("lookup", {"name": "Where You Belong"})),
    ],
)
async def test_a_typed_command_is_read_as_discord_reads_it(room, line, expected):
    assert read_command(room.client.tree, line, []) == expected


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("/rol covert", "/rol covert is not a command"),
        ("/safety pause please", "/safety pause takes nothing after its name"),
        ("/roll covert skill:force", "skill was given twice"),
        ("/hunt", "/hunt is not a command"),
        ("/roll dice:two", "dice takes a whole number"),
        ("/roll hard:maybe", "hard takes one of true, false"),
        ("/roll who:Zed", "who takes one of ada"),
        ("/sheet import file:a.toml", "file cannot be typed"),
    ],
)
async def test_a_mistyped_command_says_what_is_wrong(room, line, why):
    with pytest.raises(NotRunnable, match=why):
        read_command(room.client.tree, line, [room.ada.member])


@pytest.mark.parametrize("name", PLAYERS)
def test_the_demos_executioners_have_catalogue_traits(name):
    character = read_sheet((files("bot.demo") / "sheets" / f"{name.lower()}.toml").read_bytes(), 1).character
    for kind, traits in (("power", character.powers), ("ability", character.abilities)):
        assert {bool(find(kind, trait.name)) for trait in traits} == {True}


def test_every_example_anomaly_has_catalogue_domains():
    anomalies = [anomaly for plan in examples().values() for anomaly in plan.anomalies]
    counts = [sum(bool(find("domain", each.name)) for each in anomaly.domains) for anomaly in anomalies]
    assert counts == [2, 2, 2]  # and one of its own each, to show how that is written
