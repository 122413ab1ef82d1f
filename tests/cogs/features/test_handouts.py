"""Handing out pictures, to the table or to one player."""

import pytest

from tests.support.discord_table import everything, is_private, is_refusal, labels, text
from tests.support.pictured_hunt import attachments_of, begin_pictured, channel_of, colours, hunt_zip, picture


@pytest.fixture(name="room")
async def pictured_room(room):
    await begin_pictured(room)
    return room


async def handouts(room):
    """What the table has seen, after the briefing's one portrait."""
    return (await colours(channel_of(room)))[1:]


def all_that_is_sent(seen):
    return everything(seen) + str([(each.filename, each.description) for each in attachments_of(seen)])


async def test_a_prepared_handout_goes_from_the_menu_to_the_table_without_its_name(room):
    menu = await room.admin("handout picture")
    assert labels(menu)[:2] == ["The killer's chart", "Her confession"]
    preview = await room.admin.press(menu, "Her confession")
    assert await colours(preview) == ["yellow"]
    assert await handouts(room) == []

    done = await room.admin.press(preview, "Show the table")
    assert await handouts(room) == ["yellow"]
    assert room.posted()[-1].embeds[0].image.url
    assert "**Her confession** · handout for The widow · shown to the table" in text(done)
    again = await room.ada.press(await room.ada("handout list"), "Handout 1")
    assert await colours(again) == ["yellow"]
    assert "confession" not in all_that_is_sent([channel_of(room), again, await room.ada("hunt recap")])


async def test_a_new_picture_is_posted_with_its_caption_and_kept_for_later(room):
    sent = await room.admin(
        "handout picture", file=picture("black", "the_murderer.png"), caption="@everyone *look*"
    )
    assert is_private(sent)
    assert await handouts(room) == ["black"]
    assert "\\*look\\*" in text(room.posted()[-1])
    assert "murderer" not in all_that_is_sent(channel_of(room))
    await room.admin("handout picture", file=picture("magenta", "the_murderer.png"))
    await room.restart()
    await room.admin("handout picture", name="the murderer 2")
    assert await handouts(room) == ["black", "magenta", "magenta"]


async def test_one_players_handout_reaches_only_them(room):
    before = len(channel_of(room))
    await room.admin("handout picture", name="Her confession", to=room.ada, caption="Under the mat")
    assert await colours(room.ada.dms()) == ["yellow"]
    assert "Under the mat" in text(room.ada.dms())
    assert "confession" not in all_that_is_sent(room.ada.dms())
    assert (len(channel_of(room)), room.bo.dms()) == (before, [])
    assert labels(await room.bo("handout list")) == ["The quay"]
    assert "mat" not in text(await room.bo("hunt recap"))
    assert await colours(await room.ada.press(await room.ada("handout list"), "Handout 1")) == ["yellow"]


async def test_with_closed_dms_the_admin_is_told_how_the_player_gets_it(room):
    dm = room.ada.member.user.dm_channel.id
    room.env.inject_error("POST", f"/channels/{dm}/messages", status=403, code=50007)
    preview = await room.admin.press(await room.admin("handout list"), "Her confession")
    assert "No DM reached" in text(await room.admin.press(preview, "Ada"))
    assert await colours(await room.ada.press(await room.ada("handout list"), "Handout 1")) == ["yellow"]


@pytest.mark.parametrize("alone", [False, True])
async def test_undo_takes_a_handout_down_and_nothing_else_and_redo_sends_it_again(room, alone):
    async def seen():
        return await colours(room.ada.dms()) if alone else await handouts(room)

    await room.admin("pressure")
    for _ in range(2):
        await room.admin("handout picture", name="Her confession", **({"to": room.ada} if alone else {}))
    old_menu = await room.ada("handout list")
    assert await seen() == ["yellow", "yellow"]
    await room.restart()
    for left in (["yellow"], []):
        assert is_private(await room.admin("undo")) == alone
        assert await seen() == left
    assert (await room.table()).hunt.pressure == 1
    late = await room.ada.press(old_menu, "Handout 1")
    assert "not among those" in text(late)
    assert await colours(late) == []

    await room.admin("redo")
    assert await seen() == ["yellow"]
    await room.admin("undo")
    assert await seen() == []


async def test_undoing_a_new_picture_asks_no_question_about_writing(room):
    await room.admin("handout picture", file=picture("black"))
    assert "A handout: taken down" in text(await room.admin("undo"))
    assert await handouts(room) == []


async def test_handouts_are_prepared_removed_and_restored(room):
    await room.admin("hunt prep", title="Next week")
    await room.admin("handout add", file=picture("black"), name="The well", prepared="Next week")
    assert await room.admin.suggestions("handout remove", "name", prepared="Next week") == ["The well"]
    assert "The well" not in await room.admin.suggestions("handout picture", "name")
    preview = await room.admin.press(await room.admin("handout list", prepared="Next week"), "The well")
    assert labels(preview) == ["Rename or move…", "Remove", "Back"]
    assert "none yet" in text(await room.admin.press(preview, "Remove"))
    await room.admin.press(await room.admin("restore"), "Next week")
    preview = await room.admin.press(await room.admin("handout list", prepared="Next week"), "The well")
    assert await colours(preview) == ["black"]


async def test_a_long_list_turns_its_pages(room):
    leads = "".join(f"## Thing: Clue {n}\n![]({n}.png)\n\n" for n in range(30))
    files = {f"{n}.png": picture((8 * n, 0, 0))[1] for n in range(30)}
    await room.admin("hunt load", file=hunt_zip(f"# Many\n\n## Anomaly\n- Type: Ogre\n\n{leads}", **files))
    later = await room.admin.press(await room.admin("handout list", prepared="Many"), "Later")
    assert labels(later) == [
        *(f"Clue {n}" for n in range(25, 30)),
        "Earlier pictures",
        "Add a picture…",
        "Hidden sheet",
    ]


async def test_in_plain_mode_a_handout_is_a_file_with_no_embed(room):
    await room.admin("table settings", plain=True)
    await room.admin("handout picture", name="Her confession", caption="A letter")
    post = room.posted()[-1]
    assert (post.embeds, await colours(post), post.attachments[0].description) == ([], ["yellow"], "A letter")


async def test_a_handout_that_cannot_be_posted_is_never_said_to_be(room):
    room.env.inject_error("POST", f"/channels/{room.channel.id}/messages", status=403, code=50013, times=2)
    offer = await room.admin("handout picture", name="Her confession")
    assert await handouts(room) == []
    assert not offer.response.embeds[0].image  # Discord would not list it among the attachments
    shown = await room.admin.press(offer, "show this as from me")
    assert shown.response.attachments[0].id != offer.response.attachments[0].id
    assert not shown.response.embeds[0].image
    assert await handouts(room) == ["yellow"]


async def test_a_damaged_picture_is_said_to_be_missing(room):
    await room.client.database.run("UPDATE pictures SET data = zeroblob(size)")
    assert "is missing" in text(await room.admin.press(await room.admin("handout list"), "Her confession"))
    await room.admin("lead reveal", name="The widow")
    assert "look at the sea" in text(room.posted()[-1])
    assert await handouts(room) == []


@pytest.mark.parametrize(
    ("by", "command", "options", "why"),
    [
        ("ada", "handout picture", {"name": "Her confession"}, "Only the Admin"),
        ("ada", "handout add", {"file": picture("black")}, "Only the Admin"),
        ("ada", "handout list", {"prepared": "Cold Harbour"}, "for the Admin alone"),
        ("admin", "handout picture", {"name": "Her diary"}, "No picture is called"),
        ("admin", "handout picture", {"caption": "Look"}, "would have no effect"),
        ("admin", "handout picture", {"file": picture("black"), "to": "di"}, "has no sheet"),
        ("admin", "handout picture", {"file": picture("black"), "name": "Her confession"}, "one of the two"),
        ("admin", "handout add", {"file": picture("yellow")}, "called “Her confession”"),
        ("admin", "handout remove", {"name": "The widow"}, "is the portrait of"),
    ],
)
async def test_a_refusal_names_its_cause_and_changes_nothing(room, by, command, options, why):
    before = await room.table()
    result = await getattr(room, by)(command, **options | ({"to": room.di} if "to" in options else {}))
    assert is_refusal(result)
    assert why in text(result)
    assert await room.table() == before


async def test_forgetting_a_player_takes_their_portrait_and_the_record_of_their_handouts(room):
    [portrait] = attachments_of(await room.ada("portrait", file=picture("magenta")))
    data = await portrait.read()
    await room.admin("handout picture", name="Her confession", to=room.ada)
    await room.ada.press(await room.ada("forget-me"), "Forget")
    disk = b"".join(path.read_bytes() for path in room.database.parent.iterdir())
    assert data not in disk
    assert str(room.ada.id).encode() not in disk
    assert "Her confession" in labels(await room.admin("handout list"))


async def test_captions_reach_a_player_whose_dms_are_closed_and_nobody_else(room):
    room.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    for caption in ("Burn this.", "And tell nobody."):
        sent = await room.admin("handout picture", name="Her confession", to=room.ada, caption=caption)
        assert "No DM reached" in text(sent)
    await room.admin("handout picture", name="Her confession")
    hers = text(await room.ada.press(await room.ada("handout list"), "Handout 1"))
    assert "Burn this." in hers
    assert "And tell nobody." in hers
    assert "Burn this." not in text(await room.bo.press(await room.bo("handout list"), "Handout 1"))
