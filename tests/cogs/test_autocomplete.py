"""Every option that suggests something: for the Admin, for a player, and at an empty table."""

import pytest
from discord.app_commands import Command

from tests.support.discord_table import is_refusal, text
from tests.support.pictured_hunt import picture
from tests.support.trait_play import write

# By command and option: something that is offered, and whether players are offered it too.
PREPARED = ("Next week", False)
EXPECTED = {
    **dict.fromkeys(("roll target", "use target", "call target", "amend target"), ("Stumblers", True)),
    **dict.fromkeys(("counter roll", "reaction roll"), ("die 2", True)),
    **dict.fromkeys(("recover first", "recover second"), ("Debt", True)),
    **dict.fromkeys(("hook add name", "hook slash name", "hook clear name"), ("Debt", True)),
    **dict.fromkeys(
        ("tag slash name", "tag edit name", "tag remove name", "tag reveal name"), ("Flood", False)
    ),
    **dict.fromkeys(
        ("lead add found_at", "lead edit name", "lead link source", "lead link to", "lead remove name"),
        ("The mill", False),
    ),
    **dict.fromkeys(("lead reveal name", "lead reveal through"), ("The mill", False)),
    **dict.fromkeys(("roll tick", "negate tick", "use tick", "tick box"), ("someone unaware", True)),
    **dict.fromkeys(("use name", "sheet trait name", "sheet forget name"), ("Blast", True)),
    **dict.fromkeys(("lookup name", "sheet learn name"), ("Fury", True)),
    **dict.fromkeys(("library edit name", "library remove name"), ("Lantern", False)),
    **dict.fromkeys(("clue edit name", "clue remove name"), ("Footprints", True)),
    "clue add lead": ("The inn", True),
    "anomaly entry name": ("The Agony", False),
    "move name": ("Black Lungs", False),
    "reaction using": ("Hush", False),
    "tag add name": ("Dawn", False),
    "random table": ("Rumours", False),
    "advance name": ("Gate", True),
    "kit item": ("Service Weapons", True),
    **dict.fromkeys(("handout picture name", "handout remove name"), ("The chart", False)),
    "portrait of": ("The mill", False),
    "handout add of": ("The mill", False),
    "call withdraw": ("anyone: hard", True),
    "amend roll": ("Ada: 5", True),
    "reaction foe": ("Stumblers", True),
    "complication name": ("Smoke", False),
    "opponent add preset": ("Mercenaries", False),
    "opponent remove name": ("Stumblers", False),
    "move move": ("Ambush", False),
    "affliction add name": ("Gloom", False),
    "affliction clear name": ("Cough", True),
    "sheet set field": ("Force", True),
    "session recovered name": ("Bo", True),
    "hunt recap hunt": ("Ogre", True),
    "safety lift topic": ("Spiders", True),
    "help topic": ("ension", True),
}

FILLED = {
    "advance name": {"buy": "defiance"},
    "anomaly entry name": {"kind": "domains"},
    "move name": {"move": "afflict"},
}
HUNT = b"""## Anomaly
- Type: Ogre
### Domain: Hush
## Place: The inn
- Opening: yes
## Clock: Dawn
## Table: Rumours
1. None
"""
OF_ONES_OWN = ("hunt join", "sheet switch", "lead share")  # see test_cast.py and test_confided_leads.py


def suggesting(room):
    return [
        (command.qualified_name, option.name, [each.name for each in command.parameters])
        for command in room.client.tree.walk_commands()
        if isinstance(command, Command)
        for option in command.parameters
        if option.autocomplete
    ]


@pytest.fixture
async def busy(room):
    admin, ada = room.admin, room.ada
    await room.begin(file=("hunt.md", HUNT))
    for writer in (admin, ada):
        await writer("clue add", text="Footprints")
    await admin("hunt prep", title="Next week")
    await admin("lead add", name="The mill")
    await admin("handout add", file=picture("white"), name="The chart")
    await admin("anomaly entry", kind="afflictions", name="Gloom")
    await admin("scene", kind="conflict")
    await admin("tag add", name="Flood", length=4, hidden=True)
    await admin("opponent add", preset="Stumblers")
    await admin("reaction", 4, kind="complication", effect="terrain", name="Smoke", new=True)
    await admin("library load", file=("library.toml", b'gear = ["Lantern"]'))
    await ada("hook add", name="Debt")
    await ada("affliction add", name="Cough")
    await ada("safety limit", topic="Spiders")
    await write(room, "abilities", "Silent Strike", who=ada)
    await ada("roll", 5, 2, dice=1)
    await admin("call", hard=True)
    await room.bo("stress", amount=7)
    await room.bo("defy", die=True, sure=True)


async def test_each_option_suggests_what_the_asker_may_know(room, busy):
    for command, option, others in suggesting(room):
        if command in OF_ONES_OWN:
            continue
        wanted, for_players = PREPARED if option == "prepared" else EXPECTED[f"{command} {option}"]
        whose = {"who": room.ada.member} if "who" in others else {}
        typed = wanted.upper()
        filled = FILLED.get(f"{command} {option}", {})
        admins = await room.admin.suggestions(command, option, typed, **whose, **filled)
        players = await room.ada.suggestions(command, option, typed, **filled)
        assert any(wanted in label for label in admins), (command, option, admins)
        assert any(wanted in label for label in players) == for_players, (command, option, players)


async def test_an_empty_table_suggests_only_what_needs_no_hunt(room):
    offered = {
        f"{command} {option}"
        for command, option, _ in suggesting(room)
        if await room.ada.suggestions(command, option)
    }
    assert offered == {
        "help topic",
        "sheet set field",
        "hunt start prepared",
        "lookup name",
        "sheet learn name",
    }


async def test_a_suggestion_is_accepted_by_its_command(room, busy):
    admin = room.admin

    async def first(command, option, typed=""):
        return (await admin.member.autocomplete(room.channel, command, option, typed))[0]["value"]

    for command, option, rest in (
        ("amend", "roll", {"hard": True}),
        ("reaction", "roll", {"kind": "attack"}),
        ("hunt recap", "hunt", {}),
        ("hunt export", "prepared", {}),
        ("safety lift", "topic", {}),
        ("opponent add", "preset", {}),
        ("help", "topic", {}),
    ):
        result = await admin(command, **{option: await first(command, option)}, **rest)
        assert not is_refusal(result), text(result)


async def test_every_suggestions_label_means_what_its_value_does(room, busy, monkeypatch):
    """Every option goes through the real transformer, and the command itself is stopped at its door."""
    received, differing = [], set()

    async def receive(cog, interaction, **options):
        received.append(options)

    for name, option, _ in suggesting(room):
        command = next(each for each in room.client.tree.walk_commands() if each.qualified_name == name)
        monkeypatch.setattr(command, "_callback", receive)
        needed = {each.name: least(each) for each in command.parameters if each.required}
        offered = await room.admin.member.autocomplete(room.channel, name, option, "")
        labels = [choice["name"] for choice in offered]
        for choice in offered[:3]:
            if labels.count(choice["name"]) == 1:
                await room.admin(name, **needed | {option: choice["name"]})
                assert received.pop()[option] == choice["value"], (name, option)
                differing |= {f"{name} {option}"} if choice["name"] != choice["value"] else set()
    assert {"hunt start prepared", "amend roll", "reaction roll", "safety lift topic"} <= differing


def least(option):
    if option.choices:
        return option.choices[0].value
    if option.type.name == "attachment":
        return picture("white")
    return "x" if option.type.name == "string" else 1


async def test_an_example_starts_by_its_label(room):
    label = (await room.admin.suggestions("hunt start", "prepared"))[0]
    assert not is_refusal(await room.admin("hunt start", prepared=label))
    assert (await room.table()).game.running


async def test_a_label_that_two_suggestions_share_is_refused(room):
    for _ in range(2):
        await room.admin("hunt prep", type="toad")
    assert "Several suggestions" in text(await room.admin("hunt export", prepared="Toad"))
