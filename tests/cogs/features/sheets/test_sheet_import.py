"""`/sheet import` with other tools' files."""

import json

import pytest

from tests.rules.importers.test_importers import SAMPLES, TOOLS, sample
from tests.support.discord_table import is_refusal, text


def upload(document):
    return "export.json", json.dumps(document).encode()


@pytest.mark.parametrize("tool", TOOLS)
async def test_a_sheet_from_another_tool_is_ready_to_play(room, tool):
    await room.begin()
    result = await room.ada("sheet import", file=("export.json", (SAMPLES / f"{tool}.json").read_bytes()))
    assert "Crowbar" in text(result)
    assert "In the notes" in text(result)
    sheet = text(await room.ada("sheet show"))
    # Painkiller keeps the first injury from lowering her maximum stress.
    shown = ("Zoë Marsh", "Force 3", "Stress 4/6", "Bursts 1/3", "Strain 5/8", "Watched", "Fling", "Owes 李")
    assert not [words for words in shown if words not in sheet], sheet


async def test_imported_traits_work_and_count_once(room):
    await room.begin()
    gate = {"name": "Gate", "passive": {"name": "Pocket", "description": "In her left sleeve."}}
    gate["powers"] = [{"name": "Tear", "description": "A door of her own.", "known": True}]
    await room.ada("sheet import", file=upload(sample("keeper", blasphemies=[gate], kit__points_max=6)))
    assert "A door of her own." in text(await room.ada("use", name="Tear"))
    sheet = text(await room.ada("sheet show"))
    assert "Kit 4/6" in sheet
    assert "Bursts 0/3" in sheet


async def test_name_picks_one_of_a_squad(room):
    await room.begin()
    squad = upload([sample("keeper"), sample("keeper", identity__name="Wren")])
    assert "Zoë Marsh, Wren" in text(await room.ada("sheet import", file=squad))
    await room.ada("sheet import", file=squad, name="wren")
    assert "Wren" in text(await room.ada("sheet show"))


async def test_the_reply_says_all_that_did_not_arrive(room):
    await room.begin()
    long = {"img": "zoe.webp", "system__biography": "word " * 900, "system__stress__max": 8}
    told = text(await room.ada("sheet import", file=upload(sample("foundry", **long))))
    assert all(words in told for words in ("notes are full", "abilities (1)", "stress 8", "portrait")), told


async def test_full_notes_can_still_be_shown_and_edited(room):
    await room.begin()
    await room.ada("sheet import", file=upload(sample("keeper", notes="word " * 790)))
    assert not is_refusal(await room.ada("sheet show"))
    assert not is_refusal(await room.ada.fill(await room.ada("sheet edit"), notes="more " * 790))


async def test_a_sheet_with_a_portrait_inside_it_is_not_too_large(room):
    await room.begin()
    file = upload(sample("cain_sheets", portrait="data:image/jpeg;base64," + "A" * 300_000))
    assert "portrait is left out" in text(await room.ada("sheet import", file=file))


async def test_other_json_changes_nothing(room):
    await room.begin()
    before = await room.table()
    result = await room.ada("sheet import", file=upload({"name": "Thorin", "class": "Fighter"}))
    assert is_refusal(result)
    assert "CAIN-Keeper" in text(result)
    assert await room.table() == before


async def test_json_is_read_out_of_a_code_fence(room):
    fenced = b"```json\n" + (SAMPLES / "keeper.json").read_bytes().strip() + b"\n```\n"
    await room.ada("sheet import", file=("message.txt", fenced))
    assert "Zoë Marsh" in text(await room.ada("sheet show"))


@pytest.mark.parametrize(
    ("typed", "line"),
    [('// Mine\n{"a": 1}', 1), ('/* Mine,\nall */ {"a": 1}', 1), ('{"a": "x://y",\n"b": 1 // one\n}', 2)],
)
async def test_a_comment_in_json_is_named_as_the_cause(room, typed, line):
    refused = await room.ada("sheet import", file=("sheet.json", typed.encode()))
    assert f"Line {line} of that JSON has a comment" in text(refused)


@pytest.mark.parametrize("typed", ['```json\n{"title": "x"}\n```', '// Mine\n{"title": "x"}'])
async def test_such_json_is_called_json_where_none_is_wanted(room, typed):
    await room.begin()
    assert "That is a JSON file" in text(await room.admin("hunt load", file=("file.txt", typed.encode())))


async def test_an_unfilled_sheet_that_has_been_played_is_not_dropped_unasked(room):
    await room.begin()
    await room.ada("hook add", name="Watched")
    asked = await room.ada("sheet import", file=("sheet.toml", b'name = "Vera"'))
    await room.ada.press(asked, "Import Vera")
    await room.ada.press(await room.ada("restore"), "Ada")
    assert "Watched" in text(await room.ada("sheet show"))


def own_file(name, xp):
    return "sheet.toml", f'name = "{name}"\nxp = {xp}'.encode()


async def cast_of(room, player):
    cast = await room.client.engine.cast(room.guild.id, player.id)
    return [(each.sheet.name, each.sheet.xp, bool(each.table)) for each in cast if not each.sheet.blank]


async def answer_with(player, asked, name):
    return await player.fill(await player.press(asked, "Import under another name"), rename=name)


async def test_a_sheet_whose_name_is_taken_gets_another_without_a_second_upload(room):
    await room.ada("sheet import", file=own_file("Vesper", 1))
    asked = await room.bo("sheet import", file=own_file("Vesper", 3))
    await room.restart()
    asked = await answer_with(room.bo, asked, "vesper")
    assert await cast_of(room, room.bo) == []
    await answer_with(room.bo, asked, "Rook")
    assert await cast_of(room, room.bo) == [("Rook", 3, True)]
    assert await cast_of(room, room.ada) == [("Vesper", 1, True)]
    assert "Vesper" not in text(await room.bo("restore"))


@pytest.mark.parametrize("by_option", [False, True])
@pytest.mark.parametrize("own_name", ["Vesper", "Rook"])
async def test_under_another_name_it_is_still_the_players_own_character(room, own_name, by_option):
    await room.bo("sheet import", file=own_file(own_name, 2))
    await room.bo("sheet retire")
    await room.ada("sheet import", file=own_file("Vesper", 1))
    if by_option:
        asked = await room.bo("sheet import", file=own_file("Vesper", 3), rename="Rook")
    else:
        asked = await answer_with(room.bo, await room.bo("sheet import", file=own_file("Vesper", 3)), "Rook")
    assert f"replaces the words and numbers of **{own_name}**" in text(asked)
    assert await cast_of(room, room.bo) == [(own_name, 2, False)]
    await room.bo.press(asked, "Import Rook")
    assert await cast_of(room, room.bo) == [("Rook", 3, True)]


async def test_a_name_that_is_taken_while_the_question_waits_is_asked_for(room):
    await room.bo("sheet import", file=own_file("Rook", 2))
    asked = await room.bo("sheet import", file=own_file("Vesper", 3))
    await room.ada("sheet import", file=own_file("Vesper", 1))
    asked = await answer_with(room.bo, await room.bo.press(asked, "Import Vesper"), "Wren")
    await room.bo.press(asked, "Import Wren")
    assert await cast_of(room, room.bo) == [("Wren", 3, True), ("Rook", 2, False)]
