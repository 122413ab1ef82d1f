"""Pictures travel with a hunt, a sheet and a table, and in a backup."""

import re

import pytest

from bot.storage.backups import back_up
from rules import limits
from rules.files.archive import unzip
from tests.support.cold_harbour import zip_of
from tests.support.discord_table import file_of, is_refusal, labels, text
from tests.support.pictured_hunt import begin_pictured, colours, hunt_zip, picture

ALL = ["blue", "cyan", "lime", "red", "white", "yellow"]


async def kept(room, **where):
    """The colour of each picture that the Admin can look at."""
    found = []
    for label in set(labels(await room.admin("handout list", **where))) - {"Hidden sheet"}:
        found += await colours(await room.admin.press(await room.admin("handout list", **where), label))
    return sorted(found)


async def parts_of(room, card):
    parts = [await file_of(card)]
    while any("Get part" in label for label in labels(card)):
        card = await room.admin.press(card, "Get part")
        parts.append(await file_of(card))
    return parts


async def erase(room):
    await room.admin.press(await room.admin("table erase"), "Erase")
    assert (
        await room.client.database.run(
            "SELECT 1 FROM picture_uses JOIN versions ON version = number WHERE table_id"
        )
        == []
    )


@pytest.mark.parametrize("format", ["markdown", "toml"])
async def test_an_exported_hunt_loads_with_the_same_pictures(room, format):
    await room.admin("hunt load", file=hunt_zip())
    [before] = (await room.table()).prepared().values()
    file = await file_of(await room.admin("hunt export", format=format))
    await erase(room)
    await room.admin("hunt load", file=file)
    [after] = (await room.table()).prepared().values()
    assert after.model_dump(exclude={"id"}) == before.model_dump(exclude={"id"})
    assert await kept(room) == ALL


async def test_an_exports_text_alone_keeps_its_pictures_at_its_own_table_and_no_other(room):
    await room.admin("hunt load", file=hunt_zip())
    _, exported = await file_of(await room.admin("hunt export"))
    document = "hunt.md", unzip(exported)["hunt.md"].replace(b"Cold Harbour", b"Colder Harbour")
    assert "did not come" not in text(await room.admin("hunt load", file=document))
    assert await kept(room, prepared="Colder Harbour") == ALL

    other = room.guild.create_text_channel("other")
    assert "6 pictures that did not come" in text(await room.admin("hunt load", file=document, channel=other))
    assert await kept(room, channel=other) == []
    assert (await file_of(await room.admin("hunt export", channel=other)))[0] == "hunt.md"


@pytest.mark.parametrize(("export", "load"), [("table export", "table import"), ("hunt export", "hunt load")])
async def test_an_export_too_large_for_one_file_comes_and_goes_in_parts(room, monkeypatch, export, load):
    await begin_pictured(room)
    monkeypatch.setattr(limits, "EXPORT_PART_BYTES", 700)
    first, *further = await parts_of(room, await room.admin(export))
    assert len(further) > 1
    assert all(
        re.fullmatch(rf"\w+-\d-of-{len(further) + 1}\.zip", name) and len(data) <= 700
        for name, data in further
    )
    await erase(room)

    assert is_refusal(await room.admin(load, file=further[0]))
    assert "did not come with it" in text(await room.admin(load, file=first))
    assert is_refusal(await room.ada(load, file=further[0]))
    for part in further:
        assert "Added" in text(await room.admin(load, file=part))
    assert await kept(room) == ALL


async def test_a_table_file_brings_every_picture_to_a_host_that_has_none(room):
    await begin_pictured(room)
    await room.ada("portrait", file=picture("magenta"))
    file = await file_of(await room.admin("table export"))
    await erase(room)
    await room.ada.press(await room.ada("forget-me"), "Forget")
    assert await room.client.database.run("SELECT 1 FROM pictures") == []
    assert "did not come" not in text(await room.admin("table import", file=file))
    assert await kept(room) == ALL
    assert await colours(await room.ada("sheet show")) == ["magenta"]


async def test_what_is_no_picture_is_not_stored_from_a_tables_zip(room):
    await begin_pictured(room)
    members = unzip((await file_of(await room.admin("table export")))[1])
    members[max(members.keys() - {"table.json"})] = b"<script>"
    await erase(room)
    assert "1 picture that did not come" in text(
        await room.admin("table import", file=("t.zip", zip_of(members)))
    )
    assert len(await kept(room)) == len(ALL) - 1


async def test_a_sheet_travels_with_its_portrait(room):
    await room.begin()
    assert b"portrait" not in (await file_of(await room.ada("sheet export")))[1]
    await room.ada("portrait", file=picture("magenta"))
    name, data = await file_of(await room.ada("sheet export"))
    alone = "sheet.toml", unzip(data)["sheet.toml"].replace(b'"Ada"', b'"Twin"')

    assert "portrait did not come" in text(await room.cy("sheet import", file=alone))
    assert await colours(await room.cy("sheet show")) == []

    await room.ada.press(await room.ada("forget-me"), "Forget")
    await room.bo("sheet set", field="xp", value=2)
    await room.bo.press(await room.bo("sheet import", file=(name, data)), "Import")
    assert await colours(await room.bo("sheet show")) == ["magenta"]


@pytest.mark.parametrize("command", ["sheet import", "table import"])
async def test_a_zip_of_something_else_is_refused(room, command):
    assert "has to hold exactly one" in text(await room.admin(command, file=hunt_zip()))


async def test_a_backup_has_the_pictures(room, tmp_path):
    await begin_pictured(room)
    back_up(room.database, tmp_path / "copy.sqlite3")
    room.database = tmp_path / "copy.sqlite3"
    await room.restart()
    assert await kept(room) == ALL


async def test_a_table_with_more_hunts_than_a_file_holds_is_exported_in_files_that_load(room):
    page = "Rain on the quay. " * 5_500

    def hunt(title, pages):
        sections = "".join(f'[[sections]]\nheading = "P{n}"\nnotes = "{page}"\n' for n in range(pages))
        return "hunt.toml", f'title = "{title}"\n[[anomalies]]\ntype = "ogre"\n{sections}'.encode()

    for title, pages in (("Running", 60), ("Large", 40), ("Small", 1)):  # 5.9, 4 and 0.1 MB
        await room.admin("hunt load", file=hunt(title, pages))
    await room.begin(prepared="Running")
    exported = await room.admin("table export")
    assert "These hunts did not fit: Large." in text(exported)

    there = room.guild.create_text_channel("there")
    await room.admin("table import", file=await file_of(exported), channel=there)
    large = await file_of(await room.admin("hunt export", prepared="Large"))
    await room.admin("hunt load", file=large, channel=there)
    tables = await room.table(), await room.table(there)
    here, moved = (
        {plan.label: plan.sections for plan in t.documents.current() if plan.kind == "plan"} for t in tables
    )
    assert moved == here
