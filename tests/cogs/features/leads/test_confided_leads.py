"""A lead that only some players have."""

import pytest

from tests.support.discord_table import choices, everything, file_of, is_private, is_refusal, text


@pytest.fixture
async def note(room):
    """What the table sees when Ada and Bo are given the undercroft."""
    await room.begin(room.ada, room.bo, room.cy)
    await room.admin("lead add", name="The mill", opening=True)
    await room.admin("lead add", name="Undercroft", found_at="mill", description="Damp.", notes="A trap.")
    assert is_private(await room.admin("lead reveal", name="Undercroft", to=f"Ada, <@{room.bo.id}>"))
    return room.posted()[-1]


async def all_that_is_seen_by(room, player):
    await room.admin("table settings", plain=True)  # so that the map is text
    recap = await player("hunt recap")
    seen = [await player("lead list"), await player("lead map"), await player("lead share", name="x"), recap]
    seen.append(await player("lookup", name="undercr"))
    suggested = [
        *await player.suggestions("lookup", "name", "undercr"),
        *await player.suggestions("lead share", "name"),
        *await player.suggestions("lead reveal", "name"),
    ]
    return (
        everything([*seen, *room.posted(), room.board()])
        + repr(suggested)
        + (await file_of(recap))[1].decode()
    )


async def test_only_those_named_can_read_it(room, note):
    assert "a lead for **Ada, Bo** alone" in text(note)
    read = await room.bo.press(note, "Read it")
    assert is_private(read)
    assert "Undercroft** · *not shared yet*\n> Damp." in text(read)
    assert "known to Ada, Bo alone" in text(await room.admin("lead list"))
    assert is_refusal(await room.cy("lead share", name="Undercroft"))
    await room.ada("lead map", share=True)
    await room.ada("hunt recap", share=True)
    assert "Undercroft" not in await all_that_is_seen_by(room, room.cy)
    assert "Undercroft" in text(await room.ada("lead map"))
    assert "Undercroft" not in text(await room.ada("lead map", share=True))
    found = await room.ada("lookup", name="undercr")
    assert "Damp." in text(found)
    assert "A trap" not in everything([found, await room.ada("lead list")])


async def test_they_share_it_later(room, note):
    await room.ada.press(await room.ada("lead list"), "Undercroft")
    assert "**Undercroft**, found through The mill" in text(room.posted()[-1])
    assert "Undercroft" in text(await room.cy("lead list"))
    assert "not shared" not in text(await room.bo("lead list"))
    assert is_refusal(await room.bo("lead share"))


async def test_undo_and_redo_do_not_give_it_away(room, note):
    await room.ada("lead share")
    for command in ("undo", "undo", "redo", "undo"):
        await room.admin(command)
    assert "Undercroft" not in text(await room.ada("lead list"))
    assert "Undercroft" not in await all_that_is_seen_by(room, room.cy)


async def test_the_list_reveals_to_some(room, note):
    form = await room.admin.press(await room.admin("lead list"), "Reveal to some")
    await room.admin.fill(form, name=choices(form, "name")["Undercroft"], to=[room.ada, room.cy])
    assert "a lead for **Cy** alone" in text(room.posted()[-1])
    assert await room.cy.suggestions("lead share", "name") == ["Undercroft"]
    assert is_refusal(await room.admin("lead reveal", name="Undercroft", to="Cy"))


async def test_it_stays_with_a_player_until_they_are_forgotten(room, note):
    await room.ada("sheet retire")
    await room.ada("hunt join", name="Wren")
    assert "Undercroft" in text(await room.ada("lead list"))
    await room.ada.press(await room.ada("forget-me"), "Forget me")
    assert str(room.ada.id).encode() not in (await file_of(await room.admin("table export")))[1]
    assert "Undercroft" in text(await room.bo("lead list"))


async def test_a_clue_about_it_waits_until_it_is_shared(room, note):
    mine, theirs = [await each("clue add", text="Wet", lead="Undercroft") for each in (room.ada, room.cy)]
    assert is_refusal(mine)
    assert "**Share with the table** under **Leads**" in text(mine)
    assert "No known lead" in text(theirs)
    await room.ada("lead share")
    assert not is_refusal(await room.ada("clue add", text="Wet", lead="Undercroft"))
