"""A notification means that someone is needed, and the Admin gets each prompt once."""

import pytest

from tests.support.discord_table import labels, text
from tests.support.loopback.stage import empty_stage_fixture, stage_fixture  # noqa: F401

SILENT = 1 << 12  # Discord's flag SUPPRESS_NOTIFICATIONS
MOVE = "You have a tension move"


def notifies(message):
    return not message.get("flags", 0) & SILENT


async def test_a_prompt_in_the_admins_own_reply_is_not_sent_again_but_reaches_a_coadmin(room):
    await room.begin()
    await room.admin("hunt coadmin", user=room.cy)
    assert MOVE in text(await room.admin("tension", change=3))
    await room.restart()
    assert MOVE not in text([await room.admin("tension"), *room.admin.dms()])
    assert text(room.cy.dms()).count(MOVE) == 1
    assert "Spend a tension move" in labels(await room.admin("anomaly panel"))


@pytest.mark.parametrize("pace", ["live", "post"])
async def test_only_a_post_that_needs_someone_notifies(stage, pace):
    table = await stage.hunting()
    admin, ada = table.admin, table.players[0]
    if pace == "post":
        await table.use(admin, "table settings", pace=pace)
    await stage.settle()
    assert not [each for each in (*table.dms(), *table.messages()) if each["pinned"] and notifies(each)]
    assert not list(filter(notifies, table.dms()))
    for user, command, options, needs_someone in (
        (admin, "tension", {}, False),
        (ada, "roll", {"dice": 1}, False),
        (admin, "tag add", {"name": "The gate", "length": 4}, False),
        (admin, "call", {}, True),
        (ada, "rest", {}, True),
        (admin, "undo", {}, False),
        (admin, "tension", {"change": 3}, False),  # it needs only the Admin, who has just acted
        (ada, "safety pause", {}, True),
    ):
        await table.use(user, command, **options)
        await stage.settle()
        public = [each for each in table.messages() if not each.get("flags", 0) & 64]
        assert notifies(public[-1]) == needs_someone, command
    await table.use(ada, "roll", dice=1, secret=True)
    await stage.settle()
    assert notifies(table.dms()[-1])


@pytest.mark.parametrize("acting", ["admin", "cy"])
async def test_what_one_admin_has_in_front_of_them_calls_no_other(room, acting):
    await room.begin()
    await room.admin("hunt coadmin", user=room.cy)
    await room.admin("table settings", pace="post")
    actor, other = (room.admin, room.cy) if acting == "admin" else (room.cy, room.admin)
    await actor("tension", change=3)
    assert "Tension fills" in text(room.posted()[-1])
    assert not room.posted()[-1].content
    assert MOVE in text(other.dms()[-1])
    assert other.dms()[-1].flags.suppress_notifications
    await room.ada("roll", 4, dice=1, secret=True)
    assert not other.dms()[-1].flags.suppress_notifications


async def test_a_dm_names_its_server_and_its_channel_once(room):
    await room.begin()
    assert f"Test server · <#{room.channel.id}>\n" in text(room.admin.dms())
