"""Portraits: on their cards, secret until those are, and uploaded no more than they have to be."""

import re
from io import BytesIO

import pytest
from PIL import Image

from rules import limits
from tests.cogs.answers.test_discord_quirks import MESSAGE, UPDATE, calls_of
from tests.support.discord_table import is_private, is_refusal, labels, messages_of, text
from tests.support.pictured_hunt import (
    HUNT,
    attachments_of,
    begin_pictured,
    channel_of,
    colours,
    hunt_zip,
    noise,
    picture,
    saved,
)


async def test_each_portrait_reaches_the_table_with_its_part_and_no_sooner(room):
    await begin_pictured(room)
    assert await colours(channel_of(room)) == ["blue"]
    assert await colours(room.admin.dms()) == ["red"]

    await room.admin("lead reveal", name="The widow")
    card = room.posted()[-1]
    assert "look at the sea" in text(card)
    assert card.embeds[0].thumbnail.url
    assert await colours(channel_of(room)) == ["blue", "lime"]

    await room.admin("scene", kind="conflict", anomaly=False)
    await room.admin("opponent add", preset="Deckhands")
    assert await colours(channel_of(room)) == ["blue", "lime", "cyan"]

    await room.admin.fill(await room.admin("anomaly reveal", what="name"))
    assert await colours(channel_of(room)) == ["blue", "lime", "cyan", "red"]


async def test_the_anomaly_is_seen_in_a_fight_without_its_name_getting_out(room):
    await begin_pictured(room)
    await room.admin("scene", kind="execution")
    [portrait] = attachments_of(room.posted()[-1])
    assert await colours(room.posted()[-1]) == ["red"]
    assert re.fullmatch(r"[0-9a-f]{20}\.webp", portrait.filename)
    assert portrait.description == "Portrait: The anomaly"
    assert "Harbourmaster" not in str(labels(await room.ada("handout list")))


async def test_the_briefings_portraits_follow_it_under_their_names(room):
    leads = "".join(f"\n## Person: Witness {n}\n- Opening: yes\n\n![](black.png)\n" for n in range(10))
    await room.admin("hunt start", file=hunt_zip(HUNT + leads))
    briefing, first, second = [message for message in room.posted() if message.embeds]
    assert not briefing.attachments
    assert [embed.title for embed in (*first.embeds, *second.embeds)] == [
        "The quay",
        *(f"Witness {n}" for n in range(10)),
    ]
    assert await colours([first, second]) == ["blue", "black", "black"]
    await room.admin("undo")
    assert await colours(channel_of(room)) == []


@pytest.mark.parametrize(
    ("command", "options", "colour"),
    [
        ("lead reveal", {"name": "The widow"}, "lime"),
        ("scene", {"kind": "execution"}, "red"),
        ("opponent add", {"preset": "Deckhands"}, "cyan"),
    ],
)
async def test_undo_takes_a_portrait_down_and_redo_brings_it_back(room, command, options, colour):
    await begin_pictured(room)
    await room.admin(command, **options)
    assert await colours(channel_of(room)) == ["blue", colour]
    await room.admin("undo")
    assert await colours(channel_of(room)) == ["blue"]
    assert labels(await room.ada("handout list")) == ["The quay"]
    await room.admin("redo")
    assert await colours(channel_of(room)) == ["blue", colour]


async def test_the_admin_sets_replaces_removes_and_restores_a_portrait_in_private(room):
    await begin_pictured(room)
    before = len(channel_of(room))
    assert "The widow (lead)" in await room.admin.suggestions("portrait", "of")
    assert await room.ada.suggestions("portrait", "of") == []
    changed = await room.admin("portrait", of="The widow (lead)", file=picture("black"))
    assert is_private(changed)
    assert await colours(changed) == ["black"]
    await room.admin("portrait", of="The anomaly", remove=True)
    assert await colours(room.admin.dms()) == []
    assert len(channel_of(room)) == before

    await room.admin.press(await room.admin("restore"), "widow")
    await room.admin("lead reveal", name="The widow")
    assert await colours(room.posted()[-1]) == ["lime"]


async def test_an_opponent_made_up_in_play_can_have_one(room):
    await room.begin()
    await room.admin("opponent add", name="Night porter")
    changed = await room.admin("portrait", of="Night porter", file=picture("black"))
    await room.admin.press(changed, "Show the table")
    assert await colours(channel_of(room)) == ["black"]
    assert labels(await room.ada("handout list")) == ["Night porter"]


async def test_an_executioners_portrait_is_small_private_until_shared_and_follows_them(room):
    await room.begin()
    await room.ada("portrait", file=("me.png", saved(Image.new("RGB", (3000, 2000), "magenta"))))
    shown, calls = await calls_of(room, room.ada("sheet show"))
    assert calls == [MESSAGE]
    assert Image.open(BytesIO(await attachments_of(shown)[0].read())).size == (512, 341)
    assert await colours(channel_of(room)) == []

    other = room.guild.create_text_channel("other")
    await room.ada("sheet bring", in_channel=room.channel, channel=other)
    await room.admin.press(await room.admin("table erase"), "Erase")
    await room.restart()
    await room.ada("sheet show", share=True, channel=other)
    assert await colours(channel_of(room, other)) == ["magenta"]


async def test_an_unchanged_portrait_is_not_uploaded_again_on_an_edit(room):
    await begin_pictured(room)
    await room.ada("portrait", file=picture("magenta"))
    sheet = await room.ada("sheet show")
    [portrait], [hidden] = attachments_of(sheet), attachments_of(room.admin.dms())
    pressed, calls = await calls_of(room, room.ada.press(sheet, "+1 stress"))
    await room.admin("anomaly edit", host="The widow")
    assert calls[0] == UPDATE
    assert "Stress 1/6" in text(pressed)
    assert "The widow" in text(room.admin.dms())
    assert [each.id for each in attachments_of([pressed, room.admin.dms()])] == [portrait.id, hidden.id]

    await room.ada("portrait", file=picture("black"))
    assert await colours((await room.ada.press(pressed, "+1 stress")).response) == ["black"]


async def test_the_words_of_a_card_do_not_wait_for_a_large_portrait(room):
    await room.begin(type="ogre")
    await room.admin("portrait", of="The anomaly", file=noise())
    shown, calls = await calls_of(room, room.admin("anomaly sheet"))
    assert calls == [MESSAGE, "PATCH"]
    assert [len(message.attachments) for message in messages_of(shown)] == [1]
    assert labels(shown)


async def test_plain_mode_shows_no_portrait_and_says_so(room):
    await room.admin("table settings", plain=True)
    await begin_pictured(room)
    assert "plain text" in text(await room.ada("portrait", file=picture("magenta")))
    await room.admin("lead reveal", name="The widow")
    assert await colours([await room.ada("sheet show"), channel_of(room), room.admin.dms()]) == []


async def test_a_portrait_outlasts_filling_in_the_sheet_and_importing_a_file_without_one(room):
    await room.begin()
    await room.ada("portrait", file=picture("magenta"))
    skills = {"best": ["force", "covert"], "worst": ["authority", "interfacing", "connection"]}
    await room.ada.fill(await room.ada("sheet create"), name="Ada", **skills)
    assert await colours(await room.ada("sheet show")) == ["magenta"]
    await room.ada.press(await room.ada("sheet import", file=("ada.toml", b'name = "Ada"\nxp = 3')), "Import")
    shown = await room.ada("sheet show")
    assert "XP 3" in text(shown)
    assert await colours(shown) == ["magenta"]


async def test_a_lead_for_one_player_has_its_portrait_for_them_alone(room):
    await begin_pictured(room)
    await room.admin("lead reveal", name="The widow", to="Ada")
    assert await colours(channel_of(room)) == ["blue"]
    assert labels(await room.bo("handout list")) == ["The quay"]
    assert await colours(await room.ada.press(await room.ada("handout list"), "The widow")) == ["lime"]


async def test_a_moving_picture_is_pointed_out(room):
    await room.begin()
    file, frames = BytesIO(), [Image.new("RGB", (20, 20), colour) for colour in ("red", "blue")]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:])
    assert "first frame" in text(await room.ada("portrait", file=("me.gif", file.getvalue())))


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({}, "Attach the picture"),
        ({"remove": True}, "no portrait to remove"),
        ({"file": ("me.pdf", b"%PDF-1.7")}, "is a PDF"),
        ({"file": picture("red"), "of": "The widow"}, "Only the Admin"),
        ({"file": picture("red"), "who": "bo"}, "and the Admin can do that"),
        ({"file": picture("red"), "remove": True}, "would have no effect"),
    ],
)
async def test_a_refusal_names_its_cause_and_changes_nothing(room, options, why):
    await begin_pictured(room)
    before = await room.table()
    result = await room.ada("portrait", **options | ({"who": room.bo} if "who" in options else {}))
    assert is_refusal(result)
    assert why in text(result)
    assert await room.table() == before


async def test_a_players_quota_is_their_own(room, monkeypatch):
    await room.begin()
    [first] = attachments_of(await room.ada("portrait", file=noise(1)))
    monkeypatch.setattr(limits, "PLAYER_PICTURE_BYTES", first.size * 3 // 2)
    refused = await room.ada("portrait", file=noise(2))
    assert is_refusal(refused)
    assert "portraits in this server" in text(refused)
    assert attachments_of(await room.ada("sheet show"))[0].filename == first.filename
    assert not is_refusal(await room.bo("portrait", file=noise(2)))
