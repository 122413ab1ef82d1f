"""A table's data is exported, imported and really deleted."""

from discord import Permissions

from tests.support.discord_table import choices, file_of, is_private, is_refusal, text
from tests.support.trait_play import answer, write


def stored(room):
    return b"".join(path.read_bytes() for path in room.database.parent.iterdir())


async def test_a_table_is_exported_in_mid_fight_and_played_on_elsewhere(room):
    await room.begin(type="ogre", name="Gloam")
    await room.admin("scene", kind="conflict", name="The docks")
    await room.ada("roll", 4, 2, dice=1)
    exported = await room.admin("table export")
    assert is_private(exported)
    file = await file_of(exported)
    assert is_refusal(await room.admin("table import", file=file))
    other = room.guild.create_text_channel("other")
    assert is_refusal(await room.cy("table import", file=("table.json", file[1][:-9]), channel=other))

    await room.cy("table import", file=file, channel=other)
    assert "Execution 1/9" in text(room.board(other))
    assert "Gloam" in text(room.cy.dms())
    assert "Stress 3/6" in text(await room.cy("reaction", kind="attack", channel=other))
    assert "The docks" in text(await room.ada("hunt recap", channel=other))
    assert "Stress 3/6" not in text(room.board())


async def test_a_table_is_read_out_of_a_code_fence(room):
    await room.begin(type="ogre", name="Gloam")
    _, exported = await file_of(await room.admin("table export"))
    other = room.guild.create_text_channel("other")
    await room.cy("table import", file=("message.txt", b"```json\n" + exported + b"\n```\n"), channel=other)
    assert "Gloam" in text(await room.cy("anomaly sheet", channel=other))


async def test_erasing_asks_first_and_leaves_nothing(room):
    await room.begin(type="ogre", name="Gloam")
    await room.ada("roll", 4, dice=1, note="Pick the lock")
    assert is_refusal(await room.ada("table erase"))
    asked = await room.admin("table erase")
    assert b"Gloam" in stored(room)
    await room.admin.press(asked, "Erase it")
    assert b"Gloam" not in stored(room)
    assert b"Pick the lock" not in stored(room)
    assert is_refusal(await room.admin("undo"))
    assert not is_refusal(await room.bo("hunt start", type="toad"))


async def test_a_player_is_forgotten_from_a_dm_and_the_others_play_on(room):
    ada = room.ada
    await room.begin(room.bo)
    await ada("hunt join", name="Vesper")
    await ada("roll", 4, dice=1, note="Pick the lock")
    asked = await ada.member.user.slash("forget-me")
    assert b"Vesper" in stored(room)
    await ada.member.user.click(asked.response, label="Forget me for good")
    for trace in (b"Vesper", b"Pick the lock", str(ada.id).encode()):
        assert trace not in stored(room)
    assert "Vesper" not in text(room.board())
    assert "Stress 1/6" in text(await room.bo("stress", amount=1))


async def test_a_forgotten_player_is_not_kept_on_a_card_that_others_can_still_use(room):
    await room.begin(room.bo, room.cy)
    await room.ada("hunt join", name="Vesper")
    await write(room, "abilities", "Rook", who=room.bo)
    rolled = await room.bo("roll", 4, dice=1, setup=True)
    assert "Use Rook for Vesper" in choices(await room.bo.press(rolled, "Rook…"), "boxes")
    await room.ada.press(await room.ada("forget-me"), "Forget me")
    assert b"Vesper" not in stored(room)
    assert "for Cy" in text(await answer(room.bo, rolled, "Rook for Cy"))


async def test_a_forgotten_admin_takes_their_hunts_and_leaves_the_sheets(room):
    await room.begin(type="ogre", name="Gloam")
    await room.admin.press(await room.admin("forget-me"), "Forget me")
    assert b"Gloam" not in stored(room)
    await room.cy("hunt start", type="toad")
    assert "Ada" in text(room.board())


async def test_erasing_the_channel_that_a_campaign_has_left_spares_the_campaign(room):
    managers = room.guild.create_role("Managers", permissions=Permissions(manage_guild=True))
    boss, new = room.add("Boss", roles=[managers]), room.guild.create_text_channel("new")
    await boss("hunt start", type="ogre")
    await room.ada("hunt join")
    await boss("table move", channel=new, in_channel=room.channel)
    assert "has moved" in text(await room.ada("safety limit", topic="Spiders"))
    while (await room.table(new)).step < (await room.table()).step:  # the button knows the table by its step
        await room.ada("stress", amount=1, channel=new)

    await boss.press(await boss("table erase"), "Erase it")
    assert not (await room.table()).stored
    assert room.ada.id in (await room.table(new)).game.sheets
