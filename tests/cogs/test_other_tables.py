"""An Admin's power stops at their own table, and no table can trap a character."""

import json
import sqlite3
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from tests.support.discord_table import everything, file_of, is_refusal, labels, text

SECRET = "Quokkaberry"
FORGED = ("sheet.toml", b'name = "Vesper"\nxp = 9\n')


@pytest.fixture
async def other(room):
    """Ada's Vesper is in the Admin's hunt, and Cy runs another in this channel."""
    other = room.guild.create_text_channel("other")
    await room.admin("hunt start", type="ogre")
    await room.ada("hunt join", name="Vesper")
    await room.admin("scene")
    await room.ada.fill(await room.ada("sheet edit"), notes=SECRET)
    await room.cy("hunt start", type="toad", channel=other)
    return other


def face():
    Image.new("RGB", (8, 8)).save(png := BytesIO(), "PNG")
    return png.getvalue()


async def cast(room):
    return await room.client.engine.cast(room.guild.id, room.ada.id)


async def vesper(room):
    [found] = [each for each in await cast(room) if each.sheet.name == "Vesper"]
    return found.table, found.sheet


@pytest.mark.parametrize("put_away", [False, True])
async def test_a_stranger_cannot_import_over_a_character(room, other, put_away):
    if put_away:
        await room.ada("sheet retire")
    before = await vesper(room)
    refused = await room.cy("sheet import", file=FORGED, who=room.ada, channel=other)
    assert is_refusal(refused)
    assert "not at this table" in text(refused)
    assert await vesper(room) == before


async def test_under_another_name_the_import_is_another_character(room, other):
    before = await vesper(room)
    await room.cy("sheet import", file=FORGED, who=room.ada, rename="Rook", channel=other)
    assert await vesper(room) == before
    assert (await room.table(other)).game.sheets[room.ada.id].character.notes == ""


async def test_a_question_that_was_asked_at_the_table_lapses_when_the_character_leaves(room, other):
    asked = await room.admin("sheet import", file=FORGED, who=room.ada)
    await room.ada("sheet switch", name="Vesper", channel=other)
    before = await vesper(room)
    assert is_refusal(await room.admin.press(asked, "Import Vesper"))
    assert await vesper(room) == before


async def test_an_admin_still_imports_over_a_character_that_they_removed(room, other):
    await room.admin("hunt remove", user=room.ada)
    await room.admin.press(await room.admin("sheet import", file=FORGED, who=room.ada), "Import Vesper")
    table, sheet = await vesper(room)
    assert (table, sheet.xp) == (room.channel.id, 9)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("sheet show", {}),
        ("sheet export", {}),
        ("sheet edit", {}),
        ("sheet retire", {}),
        ("sheet set", {"field": "xp", "value": 9}),
        ("sheet learn", {"name": "Stasis"}),
        ("stress", {"amount": 2}),
        ("scrip", {"amount": 2}),
    ],
)
async def test_who_names_nobody_at_another_table(room, other, command, options):
    before = await vesper(room)
    assert is_refusal(await room.cy(command, who=room.ada, channel=other, **options))
    assert await vesper(room) == before


@pytest.mark.parametrize("way_back", ["squad", "undo", "sheet import", "table import"])
async def test_a_former_table_cannot_fetch_a_character_that_was_put_away_elsewhere(room, other, way_back):
    lobby, file = room.guild.create_text_channel("lobby"), await file_of(await room.admin("table export"))
    await room.ada("sheet switch", name="Vesper", channel=lobby)
    await room.ada("hunt join", name="Vesper", channel=lobby)
    await room.ada.fill(await room.ada.press(await room.ada("hunt join", name="Rook", channel=lobby), "new"))
    before = await vesper(room)
    assert before[0] is None
    match way_back:
        case "squad":
            await room.admin("hunt squad", add=room.ada)
        case "undo":
            await room.admin("undo")
        case "sheet import":
            assert is_refusal(await room.admin("sheet import", file=FORGED, who=room.ada))
        case "table import":
            await room.admin("table import", file=file, channel=room.guild.create_text_channel("copy"))
    assert await vesper(room) == before


@pytest.mark.parametrize("put_away", [False, True])
async def test_a_table_file_that_names_a_character_gives_no_hold_on_it(room, other, put_away):
    await room.cy("sheet import", file=FORGED, who=room.ada, rename="Rook", channel=other)
    name, data = await file_of(await room.cy("table export", channel=other))
    data = json.dumps(json.loads(data.replace(b"Rook", b"Vesper"))).encode()
    rook = (await room.table(other)).game.sheets[room.ada.id].character.id
    if put_away:
        await room.ada("sheet retire")
    before, third = await vesper(room), room.guild.create_text_channel("third")
    await room.cy("table import", file=(name, data.replace(rook.encode(), b"abc123")), channel=third)
    assert (await room.table(third)).game.hunt
    listed = await room.cy("restore", channel=third)
    assert "not at this table" in text(await room.cy.press(listed, "Vesper"))
    assert await vesper(room) == before
    assert SECRET not in everything([listed, await room.cy("sheet show", who=room.ada, channel=third)])


@pytest.mark.parametrize("ended", [False, True])
@pytest.mark.parametrize("choice", ["defy fate", "resist"])
async def test_an_unanswered_choice_comes_along_from_a_deleted_channel(room, other, choice, ended):
    for _ in range(4):  # three injuries bring them to the brink
        hit = await room.admin("injury", who=room.ada)
    if choice == "resist":
        await room.ada.press(hit, "defy fate")
    if ended:
        await room.admin("hunt fail")
    await room.client.get_channel(room.channel.id).delete()
    await room.env.settle()
    came = await room.ada("sheet switch", name="Vesper", channel=other)
    assert any(choice in label for label in labels(came))
    if choice == "defy fate":
        came = await room.ada.press(came, choice)
    await room.ada.press(came, "resist", 1, 2, 2)
    table, sheet = await vesper(room)
    assert (table, sheet.choosing, sheet.life, sheet.missions) == (other.id, False, "alive", int(ended))


async def test_retiring_is_no_way_out_of_dying(room, other):
    for _ in range(4):
        await room.admin("injury", who=room.ada)
    assert "choice to settle" in text(await room.ada("sheet retire"))
    assert (await room.table()).game.sheets[room.ada.id].now.dying


@pytest.mark.parametrize(
    "story", ["assist", "move", "import asked", "import", "portrait", "imago", "table file"]
)
async def test_forgetting_leaves_no_id_or_name_in_any_row(room, other, story):
    await room.bo("hunt join")
    match story:
        case "assist":
            await room.ada("assist", ally=room.bo)
            await room.bo("roll", 4, 4, skill="force")
        case "move":
            await room.ada("assist", ally=room.bo)
            await room.admin(
                "table move", in_channel=room.channel, channel=room.guild.create_text_channel("new")
            )
        case "import asked":
            assert "Import Vesper?" in text(await room.admin("sheet import", file=FORGED, who=room.ada))
        case "import":
            await room.admin.press(await room.admin("sheet import", file=FORGED, who=room.ada), "Import")
            await room.admin.press(await room.admin("restore"), "Vesper")
        case "portrait":
            await room.admin("portrait", file=("face.png", face()), who=room.ada)
        case "imago":
            await room.admin("strain", amount=10, who=room.ada)
            await room.admin("scene")
            await room.admin.press(await room.admin("overflow", choice="give_up", who=room.ada), "Give up")
            await room.bo("roll", 6, skill="force", target="Imago of Vesper")
        case "table file":
            await room.admin(
                "table import",
                file=await file_of(await room.admin("table export")),
                channel=room.guild.create_text_channel("copy"),
            )
    await room.ada.press(await room.ada("forget-me"), "Forget")
    await room.restart()
    with closing(sqlite3.connect(room.database)) as database:
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        rows = [f"{name}: {row}" for (name,) in tables for row in database.execute(f"SELECT * FROM {name}")]
    assert [row for row in rows if str(room.ada.id) in row or "Vesper" in row] == []
