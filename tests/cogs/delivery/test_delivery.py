"""The board and the Admin's DM when Discord says no, and a commit that fails."""

import asyncio

import pytest
from discord import ChannelType, Permissions

from rules.store import StoreFailed
from tests.support.discord_table import is_refusal, labels, text


def refuse(room, method, path, code, status=403, times=None):
    room.env.inject_error(method, path, status=status, code=code, times=times)


def refuse_dms(room, person, code=50007):
    refuse(room, "POST", f"/channels/{person.member.user.dm_channel.id}/messages", code)


def mend(room):
    room.env.backend.faults.clear()


async def fill_a_hook(player):
    """The Admin gets a prompt that they had no hand in."""
    await player("hook add", name="Debt")
    await player("hook slash", change=3)


def add_manager(room):
    role = room.guild.create_role("Mods", permissions=Permissions(manage_guild=True))
    return room.add("Manager", roles=[role])


async def delete(room, message):
    await room.client.http.delete_message(message.channel.id, message.id)


async def test_a_full_disk_changes_nothing_and_says_so(room):
    await room.begin()
    shown = len(room.posted())
    database = room.client.database
    await database.run("VACUUM")
    await database.run("PRAGMA max_page_count=1")  # no page more than it has
    for number in range(1, 26):
        before = await room.table()
        failed = await room.admin("lead add", name=f"Lead {number}", notes="x" * 1000)
        if "could not be saved" in text(failed):
            break
    assert "nothing has changed" in text(failed)
    assert failed.response.ephemeral
    assert await room.table() == before
    assert len(room.posted()) == shown

    await database.run("PRAGMA max_page_count=1000000")
    assert "Pressure 1/6" in text(await room.admin("pressure"))
    await room.restart()
    assert (await room.table()).hunt.plan == before.hunt.plan


async def test_with_closed_dms_the_channel_is_told_once_and_no_prompt_is_lost(room):
    refuse_dms(room, room.admin)
    await room.begin(type="ogre", name="Gloam")
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, skill="investigation", risky=True)  # a player fills tension
    await room.restart()

    [notice] = [message for message in room.posted() if "DMs are closed" in text(message)]
    assert "Gloam" not in text(await room.ada.press(notice, "Admin"))
    opened = await room.admin.press(notice, "Admin")
    assert "Gloam" in text(opened)
    assert "Ambush" in labels(opened)
    assert "Ambush" not in labels(await room.admin.press(notice, "Admin"))
    assert "Miasma" not in text(room.posted())


async def test_dms_that_open_again_get_the_sheet_and_what_was_missed(room):
    refuse_dms(room, room.admin)
    await room.begin(type="ogre", name="Gloam")
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, skill="investigation", risky=True)
    mend(room)
    await fill_a_hook(room.ada)
    assert "Hidden sheet: Gloam" in text(room.admin.dms())
    assert text(room.admin.dms()).count("You have a tension move") == 1
    assert "consequence is due" in text(room.admin.dms())


async def test_when_the_admin_has_left_the_table_is_told_once_how_to_go_on(room):
    await room.begin(type="ogre", name="Gloam")
    await room.admin("tension", change=2)
    refuse_dms(room, room.admin, code=50278)
    room.guild.remove_member(room.admin.member)
    await room.ada("roll", 5, 1, skill="investigation", risky=True)
    await fill_a_hook(room.ada)
    assert text(room.posted()).count("seems to have left") == 1

    await add_manager(room)("hunt admin", user=room.bo)
    assert "Hidden sheet: Gloam" in text(room.bo.dms())
    assert "You have a tension move" in text(room.bo.dms())


async def test_an_admin_who_has_switched_the_servers_dms_off_is_not_said_to_have_left(room):
    refuse_dms(room, room.admin, code=50278)
    await room.begin()
    await fill_a_hook(room.ada)
    assert "left" not in text(room.posted())
    assert text(room.posted()).count("switched off for this server") == 1


async def test_a_prompt_for_an_undone_action_is_never_delivered(room):
    refuse_dms(room, room.admin)
    await room.begin()
    await room.admin("tension", change=2)
    await room.ada("roll", 5, 1, skill="investigation", risky=True)
    replies = [await room.admin("undo"), await room.admin("anomaly panel")]
    mend(room)
    await fill_a_hook(room.ada)
    assert "consequence is due" in text(room.admin.dms())
    assert "You have a tension move" not in text([*replies, *room.admin.dms()])


async def test_an_admin_who_is_removed_from_the_server_loses_their_dm_controls_and_gets_no_more(room):
    admin = room.admin
    await room.begin(type="ogre", name="Gloam")
    await admin("tension", change=2)
    await room.ada("roll", 5, 1, dice=1, risky=True)  # a risk die of 1 fills tension
    _, prompt = admin.dms()
    form = await admin.press(prompt, "Ambush")
    room.guild.remove_member(admin.member)
    before = await room.table()
    for refused in (await admin.press(prompt, "Ambush"), await admin.fill(form, in_dm=True)):
        assert "no longer in that table's server" in text(refused)
    assert await room.table() == before
    await fill_a_hook(room.ada)
    assert "Gloam" not in text(admin.dms())
    assert "Debt" not in text(admin.dms())
    assert text(room.posted()).count("seems to have left") == 1


@pytest.mark.parametrize("command", ["hunt admin", "table erase"])
async def test_the_channel_is_told_of_what_a_manager_does_from_a_private_thread(room, command):
    await room.begin()
    made = await room.client.get_channel(room.channel.id).create_thread(
        name="mods", type=ChannelType.private_thread
    )
    manager = add_manager(room)
    await room.client.http.add_user_to_thread(made.id, manager.id)
    await room.env.settle()
    [thread] = [each for each in room.channel.threads if each.id == made.id]
    if command == "hunt admin":
        done = await manager(command, user=room.bo, channel=thread)
    else:
        done = await manager.press(await manager(command, channel=thread), "Erase it")
    assert not is_refusal(done)
    told = text(room.posted()[-1])
    assert f"Manager (<@{manager.id}>) did this from a thread" in told
    assert (f"<@{room.bo.id}>" if command == "hunt admin" else "erased") in told


async def test_a_deleted_board_is_posted_and_pinned_again(room):
    await room.begin()
    await delete(room, room.board())
    await room.admin("pressure")
    assert "Pressure 1/6" in text(room.board())


async def test_a_deleted_dm_sheet_is_sent_again(room):
    await room.begin()
    await delete(room, room.admin.dms()[0])
    await room.admin("anomaly edit", host="The miller")
    assert text(room.admin.dms()).count("The miller") == 1


async def test_in_an_archived_thread_the_board_is_posted_anew(room):
    await room.begin()
    old = room.board()
    refuse(room, "PATCH", f"/channels/*/messages/{old.id}", 50083, status=400)
    await room.admin("pressure")
    assert room.board().id != old.id
    assert "Pressure 1/6" in text(room.board())


async def test_a_board_that_cannot_be_pinned_is_kept_current_and_the_admin_is_told_once(room):
    refuse(room, "PUT", "/channels/*/pins/*", 50013)
    await room.begin()
    await room.admin("hunt board")
    await room.admin("pressure")
    [board] = [message for message in room.posted() if "Executioners" in text(message)]
    assert "Pressure 1/6" in text(board)
    assert text(room.admin.dms()).count("Pin Messages") == 1


@pytest.mark.parametrize("code", [50001, 50013, 160005])
async def test_where_the_bot_cannot_post_replies_carry_the_game(room, code):
    refuse(room, "*", f"/channels/{room.channel.id}/messages*", code)
    started = await room.admin("hunt start", type="ogre", name="Gloam")
    await room.admin.press(started, "cannot post here")
    assert "Ogre" in text(room.posted())
    assert "Gloam" not in text(room.posted())
    await room.ada("hunt join")
    assert "Pressure 1/6" in text(await room.admin("pressure"))
    assert text(room.admin.dms()).count("cannot post in the channel") == 1

    mend(room)
    await room.admin("hunt board")
    await room.admin("pressure")
    assert "Pressure 2/6" in room.board().embeds[0].fields[0].value


async def test_a_board_comes_back_whole_once_posting_is_allowed_again(room):
    refuse(room, "*", f"/channels/{room.channel.id}/messages*", 50013)
    await room.begin()
    mend(room)
    await room.admin("pressure")
    await room.admin("pressure")
    assert "Pressure 2/6" in room.board().embeds[0].fields[0].value


async def test_a_board_that_cannot_be_drawn_does_not_stop_the_dm(room, monkeypatch, caplog):
    async def broken(tags):
        raise ValueError("a bug")

    monkeypatch.setattr("cogs.delivery.pinned_board.strip_picture", broken)
    await room.begin(type="ogre", name="Gloam")
    assert "Gloam" in text(room.admin.dms())
    assert "a bug" in caplog.text
    caplog.clear()


async def test_a_former_admins_dm_controls_and_open_forms_stop_working(room):
    admin = room.admin
    await room.begin(type="ogre", name="Gloam")
    await admin("tension", change=2)
    await room.ada("roll", 5, 1, dice=1, risky=True)  # a risk die of 1 fills tension
    _, prompt = admin.dms()
    dm_form = await admin.press(prompt, "Ambush")
    panel = await admin("anomaly panel")
    channel_form = await admin.press(panel, "Next scene")
    await admin("hunt admin", user=room.cy)
    before = await room.table()

    assert "Gloam" not in text(admin.dms())
    assert "no longer the Admin" in text(await admin.press(prompt, "Ambush"))
    assert "no longer the Admin" in text(await admin.fill(dm_form, in_dm=True))
    assert "Only the Admin" in text(await admin.fill(channel_form))
    assert "Gloam" not in text(await admin.press(panel, "Hidden sheet"))
    assert await room.table() == before
    assert "Gloam" in text(room.cy.dms())


async def test_erasing_a_table_deletes_its_board_and_its_dm_sheet(room):
    await room.begin(type="ogre", name="Gloam")
    await room.restart()
    await room.admin.press(await room.admin("table erase"), "Erase it")
    assert not room.channel.pinned_messages()
    assert "Gloam" not in text(room.admin.dms())


async def test_a_former_admins_sheet_is_taken_back_even_after_an_outage(room, monkeypatch):
    monkeypatch.setattr("cogs.delivery.channels.RETRY_SECONDS", ())
    monkeypatch.setattr("cogs.delivery.worker.OUTAGE_SECONDS", 0)
    await room.begin(type="ogre", name="Gloam")
    refuse(room, "DELETE", "/channels/*/messages/*", 0, status=503, times=3)
    await room.admin("hunt admin", user=room.cy)
    await room.client.delivery.settle()
    assert "Gloam" not in text(room.admin.dms())
    assert "Gloam" in text(room.cy.dms())


async def test_a_failed_read_after_the_commit_is_not_reported_as_a_failed_action(room, monkeypatch):
    async def fail(*_):
        raise StoreFailed("disk I/O error")

    monkeypatch.setattr(room.client.engine.store, "tables_run_by", fail)
    assert "Done" in text(await room.admin("hunt start", type="ogre"))
    assert "Briefing" in text(room.posted())


async def test_a_form_that_comes_too_late_is_offered_by_a_button(room, monkeypatch):
    name = "Abernathy, night porter at the old hotel by the railway"
    await room.admin("hunt prep", type="idol", title="Next, please")
    await room.admin("lead add", name=name)
    find = room.client.engine.table_for

    async def slowly(*asked):
        await asyncio.sleep(0.01)
        return await find(*asked)

    with monkeypatch.context() as slow:
        slow.setattr("cogs.answers.reply.PATIENCE_SECONDS", 0)
        slow.setattr(room.client.engine, "table_for", slowly)
        late = await room.admin("lead edit", name=name, prepared="Next")
    assert name in text(await room.admin.fill(await room.admin.press(late, "Open the form"), notes="Deaf"))
