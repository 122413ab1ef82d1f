"""A picture that is uploaded as a spoiler stays behind a click, wherever it is shown and wherever it travels."""

import pytest

from tests.support.discord_table import file_of, labels, messages_of, text
from tests.support.pictured_hunt import picture

SPOILER = "SPOILER_the_body.png", picture("red")[1]


def is_behind_a_click(seen):
    """Discord shows a picture in an embed openly, whatever its name."""
    messages = messages_of(seen)
    [file] = [each for message in messages for each in message.attachments]
    embedded = [
        each for message in messages for each in message.embeds if each.image.url or each.thumbnail.url
    ]
    return file.filename.startswith("SPOILER_") and not embedded


async def first_picture(room):
    listed = await room.admin("handout list")
    return await room.admin.press(listed, labels(listed)[0])


async def test_a_handout_is_hidden_in_the_channel_in_a_dm_and_in_the_lists(room):
    await room.begin()
    await room.admin("handout picture", file=SPOILER)
    assert is_behind_a_click(room.posted()[-1])
    await room.admin("handout picture", name="the body", to=room.ada)
    assert is_behind_a_click(room.ada.dms())
    assert is_behind_a_click(await room.bo.press(await room.bo("handout list"), "Handout 1"))
    assert "SPOILER" not in text(await room.admin("handout list"))
    await room.admin("handout picture", file=("open.png", SPOILER[1]))
    assert not is_behind_a_click(room.posted()[-1])


async def test_a_portrait_is_hidden_on_a_sheet_and_after_its_export(room):
    await room.begin()
    await room.ada("portrait", file=SPOILER)
    assert is_behind_a_click(await room.ada("sheet show"))
    elsewhere = room.guild.create_text_channel("elsewhere")
    await room.cy("sheet import", file=await file_of(await room.ada("sheet export")), channel=elsewhere)
    assert is_behind_a_click(await room.cy("sheet show", channel=elsewhere))


@pytest.mark.parametrize(
    ("export", "options", "load"),
    [
        ("hunt export", {"format": "markdown"}, "hunt load"),
        ("hunt export", {"format": "toml"}, "hunt load"),
        ("table export", {}, "table import"),
    ],
)
async def test_it_is_still_hidden_after_an_export_and_an_import(room, export, options, load):
    await room.begin()
    await room.admin("handout add", file=SPOILER)
    file = await file_of(await room.admin(export, **options))
    await room.admin.press(await room.admin("table erase"), "Erase")
    assert "did not come" not in text(await room.admin(load, file=file))
    assert is_behind_a_click(await first_picture(room))


async def test_a_hunts_picture_is_found_under_the_name_that_discord_gives_a_spoiler(room):
    hunt = b'title = "Mud"\nhandouts = [{ picture = "the_body.png" }]\n[[anomalies]]\ntype = "ogre"'
    await room.admin("hunt load", file=("mud.toml", hunt), pictures=SPOILER)
    assert is_behind_a_click(await first_picture(room))
