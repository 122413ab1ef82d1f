"""All of a character's state goes with it: spent uses, lasting effects, used-up gear and its library traits."""

import pytest

from tests.support.discord_table import file_of, is_refusal, text

LIBRARY = b"""
[[powers]]
name = "Glass Needle"
cost = { stress = 1 }
effects = [{ xp = 2 }]

[[abilities]]
name = "Oak Heart"
effects = [{ max_stress = 2 }]

[[abilities]]
name = "Knack"
uses = 1
effects = [{ dice = 1, lasts = "hunt" }]

[[abilities]]
name = "Pension"
effects = [{ scrip = 3, when = "hunt end" }, { xp = 1, when = "session end" }]
"""


@pytest.fixture
async def other(room):
    """Ada is in the Admin's hunt, which has a library. Cy runs another in this channel, with none."""
    other = room.guild.create_text_channel("other")
    await room.begin()
    await room.admin("library load", file=("library.toml", LIBRARY))
    await room.cy("hunt start", type="toad", channel=other)
    await room.cy("scene", channel=other)
    return other


async def sheet(room, channel=None):
    return (await room.table(channel)).game.sheets[room.ada.id]


async def agree(person, asked, label):
    """Answer the question, if one was asked."""
    return await person.press(asked, label) if f"{label} " in text(asked) and "?" in text(asked) else asked


async def move(room, other):
    new = room.guild.create_text_channel("new")
    await room.admin("table move", in_channel=room.channel, channel=new)
    return new


async def visit(room, other):
    await room.ada("sheet bring", in_channel=room.channel, channel=other)
    await room.ada("sheet bring", in_channel=other)


async def leave(room, other):
    await room.ada("hunt leave")
    await room.ada("hunt join")


async def switch(room, other):
    await room.ada.fill(await room.ada.press(await room.ada("hunt join", name="Rook"), "new"))
    await room.ada("sheet switch", name="Ada")


async def retire_and_import(room, other):
    file = await file_of(await room.ada("sheet retire"))
    await agree(room.ada, await room.ada("sheet import", file=file), "Import")


async def import_and_restore(room, other):
    await room.ada.press(await room.ada("sheet import", file=("a.toml", b'name = "Ada"')), "Import")
    await room.ada.press(await room.ada("restore"), "Ada")


async def export_the_table(room, other):
    file, new = await file_of(await room.admin("table export")), room.guild.create_text_channel("new")
    await room.admin.press(await room.admin("table erase"), "Erase")
    await room.admin("table import", file=file, channel=new)
    return new


JOURNEYS = [move, visit, leave, switch, retire_and_import, import_and_restore, export_the_table]


@pytest.mark.parametrize("journey", JOURNEYS)
async def test_a_spent_use_stays_spent_and_its_effect_lasts(room, other, journey):
    await room.ada("sheet learn", name="Knack")
    assert not is_refusal(await room.ada("use", name="Knack"))
    channel = await journey(room, other)
    assert is_refusal(await room.ada("use", name="Knack", channel=channel))
    await room.ada("roll", 4, 4, skill="force", channel=channel)  # Force 1, and the Knack's die


@pytest.mark.parametrize("journey", JOURNEYS)
async def test_stress_that_a_library_trait_makes_room_for_stays(room, other, journey):
    await room.ada("sheet learn", name="Oak Heart")
    for amount in (4, 3):
        await room.ada("stress", amount=amount)
    now = await sheet(room, await journey(room, other))
    assert (now.now.stress, now.stress_cap, now.now.injuries) == (7, 8, 0)


@pytest.mark.parametrize("way_out", ["bring", "leave", "switch", "retire"])
async def test_a_herb_is_gone_though_its_user_misses_the_end_of_the_hunt(room, other, way_out):
    await room.ada("sheet learn", name="Green Herb")
    await room.ada("stress", amount=2)
    assert not is_refusal(await room.ada("use", 1, name="Green Herb"))
    match way_out:
        case "bring":
            await room.ada("sheet bring", in_channel=room.channel, channel=other)
        case "leave":
            await room.ada("hunt leave")
        case "switch":
            await room.ada.fill(await room.ada.press(await room.ada("hunt join", name="Rook"), "new"))
        case "retire":
            await room.ada("sheet retire")
    await room.admin("hunt fail")
    await room.admin("hunt start", type="idol")
    await room.ada("sheet switch", name="Ada")
    await room.ada("stress", amount=2)
    assert is_refusal(await room.ada("use", name="Green Herb"))


@pytest.mark.parametrize("way", ["bring", "import"])
async def test_a_library_power_works_at_a_table_without_that_library(room, other, way):
    await room.ada("sheet learn", name="Glass Needle")
    player = room.ada if way == "bring" else room.di
    if way == "bring":
        await player("sheet bring", in_channel=room.channel, channel=other)
    else:
        await player("sheet import", file=await file_of(await room.ada("sheet export")), channel=other)
    await player("use", name="Glass Needle", channel=other)
    now = (await room.table(other)).game.sheets[player.id]
    assert (now.xp, now.now.stress, now.bursts) == (2, 1, 3)


async def test_a_trait_pays_once_for_a_hunt_and_a_session_whose_end_is_undone(room, other):
    await room.ada("sheet learn", name="Pension")
    await room.ada("scrip", amount=1)
    await room.admin("hunt fail")
    await room.ada("sheet bring", in_channel=room.channel, channel=other)
    for _ in range(2):
        await room.admin("undo")
    await room.ada("sheet bring", in_channel=other)
    assert (await room.table()).game.running
    await room.admin("hunt fail")
    now = await sheet(room)
    assert (now.scrip, now.xp) == (1 - 1 + 3, 1)
