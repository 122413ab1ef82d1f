"""The demo's guide when a visitor strays from it, its typed commands, and its cast."""

from importlib.resources import files

import pytest

from bot.demo.guide import guide_card
from bot.demo.page import PLAYERS
from bot.demo.typed_commands import NotRunnable, read_command
from rules.catalogue import find
from rules.files.hunt_file import examples
from rules.files.sheet_file import read_sheet


async def step(room):
    return guide_card(await room.table()).title.partition(": ")[2]


async def test_the_guide_follows_the_table_whatever_the_order(room):
    assert await step(room) == "the table is yours"
    await room.begin()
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
    ],
)
async def test_a_typed_command_is_read_as_discord_reads_it(room, line, expected):
    assert read_command(room.client.tree, line, []) == expected


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("/roll covert", "/roll covert is not a command"),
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
