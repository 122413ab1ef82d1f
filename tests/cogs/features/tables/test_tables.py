"""Which table a channel plays at, and who its Admin is."""

import discord

from tests.support.discord_table import (
    is_refusal,
    labels,
    open_forum_post,
    open_thread,
    text,
)


async def test_a_thread_plays_at_its_parents_table(room):
    await room.begin()
    thread = await open_thread(room)
    await room.admin("scene", kind="conflict", channel=thread)
    rolled = await room.ada("roll", 4, 2, dice=1, channel=thread)
    await room.admin.press(rolled, "Attack")
    assert "Stress 3/6" in text(room.posted(thread)[-1])
    assert "Execution 1/9" in text(room.board())
    assert not thread.pinned_messages()


async def test_starting_a_hunt_makes_a_thread_a_table_of_its_own(room):
    await room.begin()
    thread = await open_thread(room)
    await room.cy("hunt start", type="lord", channel=thread)
    await room.cy("pressure", channel=thread)
    assert "Pressure 1/6" in text(room.board(thread))
    assert "Pressure 0/6" in text(room.board())
    assert is_refusal(await room.ada("sheet show", channel=thread))


async def test_starting_from_a_menu_in_a_thread_does_the_same(room):
    thread = await open_thread(room)
    await room.admin.press(await room.admin("help", channel=thread), "A new Hound")
    assert "Hound" in text(room.board(thread))
    assert not room.channel.pinned_messages()


async def test_a_hunt_prepared_in_a_channel_starts_there_from_its_thread(room):
    await room.admin("hunt prep", type="idol")
    thread = await open_thread(room)
    await room.admin.press(await room.admin("anomaly sheet", channel=thread), "Start this hunt")
    assert "Idol" in text(room.board())


async def test_each_forum_post_is_a_table(room):
    forum = room.guild.create_forum_channel("hunts")
    first, second = [await open_forum_post(room, forum, name) for name in ("one", "two")]
    await room.admin("hunt start", type="ogre", channel=first)
    await room.ada("hunt join", channel=first)
    assert "Ada" in text(room.board(first))
    assert "No hunt" in text(await room.admin("tension", channel=second))


async def test_an_admin_who_starts_in_a_new_channel_is_offered_their_campaign(room):
    admin = room.admin
    await room.begin()
    await room.bo("sheet set", field="xp", value=3)
    await room.bo("stress", amount=2)
    await room.bo("hunt away")
    await admin("table settings", execution_base=6)
    await room.ada("safety limit", topic="Spiders")
    await admin("hunt fail")
    new = room.guild.create_text_channel("second-hunt")
    started = await admin("hunt start", type="toad", channel=new)
    await room.ada("hunt join", channel=new)
    await admin.press(started, "Carry over from #hunt")

    sheet = text(await room.bo("sheet show", channel=new))
    for number in ("XP 3/4", "Missions 1", "Stress 0/6"):
        assert number in sheet
    assert "Missions 1" in text(await room.ada("sheet show", channel=new))
    assert "Spiders" in text(await room.ada("safety show", channel=new))
    assert "1. Ogre (failed)" in labels(await room.ada("hunt recap", channel=new))
    assert "Execution 0/7" in text(await admin("scene", kind="conflict", channel=new))
    assert new.mention in text(await room.ada("tension"))


async def test_a_running_hunt_moves_and_its_old_buttons_follow(room):
    await room.begin()
    await room.admin("scene", kind="conflict")
    rolled = await room.ada("roll", 4, 2, dice=1)
    new = room.guild.create_text_channel("quieter")
    assert is_refusal(await room.ada("table move", channel=new, in_channel=room.channel))
    await room.admin("table move", channel=new, in_channel=room.channel)
    await room.admin.press(rolled, "Attack")
    assert "Stress 3/6" in text(room.board(new))


async def test_table_move_alone_lists_the_admins_campaigns(room):
    assert is_refusal(await room.admin("table move"))
    await room.begin()
    thread = await open_thread(room)
    await room.admin.press(await room.admin("table move", channel=thread), "Carry over")
    assert "Ada" in text(room.board(thread))


async def test_a_server_manager_can_reassign_the_admin(room):
    await room.begin(type="ogre", name="Gloam")
    role = room.guild.create_role("Mods", permissions=discord.Permissions(manage_guild=True))
    assert is_refusal(await room.ada("hunt admin", user=room.ada))
    await room.add("Mod", roles=[role])("hunt admin", user=room.cy)
    assert room.cy.member.mention in text(room.posted()[-1])
    assert "Gloam" in text(room.cy.dms())
    assert is_refusal(await room.admin("anomaly sheet"))


async def test_the_board_comes_to_the_bottom_and_stays_current(room):
    await room.begin()
    brought = await room.ada("hunt board")
    await room.admin("pressure")
    assert room.board().id == brought.response.id
    assert "Pressure 1/6" in text(room.board())
