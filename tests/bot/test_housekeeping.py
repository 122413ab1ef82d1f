"""What the hourly sweep clears away: departed servers, erased text and old backups."""

import os
import time

import pytest

from bot.housekeeping import DAY
from tests.support.loopback import payloads
from tests.support.loopback.server import until
from tests.support.loopback.table import text


async def tell(stage, event, data, *, present):
    await stage.discord.gateway.dispatch(event, data)
    await until(lambda: bool(stage.client.guilds) == present)


async def remove_the_bot(stage):
    await tell(stage, "GUILD_DELETE", {"id": str(payloads.GUILD)}, present=False)


async def kept_on(stage, table, day):
    await stage.client.housekeeper.sweep(int(day * DAY))
    await stage.settle()
    return (await stage.client.engine.table(table.id)).stored


def on_disk(stage):
    return b"".join(path.read_bytes() for path in stage.database.parent.iterdir())


@pytest.mark.parametrize("large_file", [False, True])
async def test_a_servers_data_goes_thirty_days_after_it_removes_the_bot(stage, monkeypatch, large_file):
    if large_file:
        monkeypatch.setattr("bot.storage.database.SMALL_BYTES", 0)
    table = await stage.hunting(name="Gloam")
    assert await kept_on(stage, table, 0)
    await remove_the_bot(stage)
    assert await kept_on(stage, table, 100)
    assert await kept_on(stage, table, 129)
    assert b"Gloam" in on_disk(stage)
    assert not await kept_on(stage, table, 130.1)
    assert b"Gloam" not in on_disk(stage)
    assert "Gloam" not in text(*table.dms())


async def test_inviting_the_bot_back_stops_the_clock(stage):
    table = await stage.hunting()
    await remove_the_bot(stage)
    assert await kept_on(stage, table, 0)
    await tell(stage, "GUILD_CREATE", payloads.guild(), present=True)
    assert await kept_on(stage, table, 20)
    await remove_the_bot(stage)
    assert await kept_on(stage, table, 40)


async def test_a_server_in_an_outage_has_not_removed_the_bot(stage):
    table = await stage.hunting()
    await stage.discord.gateway.dispatch("GUILD_DELETE", {"id": str(payloads.GUILD), "unavailable": True})
    await until(lambda: stage.client.guilds[0].unavailable)
    assert await kept_on(stage, table, 0)
    assert await kept_on(stage, table, 40)


async def test_a_server_with_the_commands_alone_is_kept_for_as_long_as_it_plays(stage):
    await remove_the_bot(stage)
    table = await stage.hunting()
    for day in range(0, 100, 20):
        assert await kept_on(stage, table, day)
        assert await kept_on(stage, table, day + 1)
        await stage.use(table, table.players[0], "sheet show")  # which stores nothing
    assert await kept_on(stage, table, 100)
    assert await kept_on(stage, table, 101)
    assert not await kept_on(stage, table, 131.1)


async def test_play_counts_even_if_the_bot_stops_before_its_next_sweep(empty_stage):
    stage = empty_stage
    stage.discord.gateway.guilds = []
    async with stage.running():
        table = await stage.hunting()
    for day in (0, 20, 40, 60):
        async with stage.running():
            assert await kept_on(stage, table, day)
            await stage.use(table, table.players[0], "sheet show")


@pytest.fixture
async def erased(stage, monkeypatch):
    """An erasure in a large file, followed by one more interaction. Returns the time of both."""
    monkeypatch.setattr("bot.storage.database.SMALL_BYTES", 0)
    table = await stage.hunting()
    async with stage.client.database.erasure():
        pass
    await stage.use(table, table.players[0], "sheet show")
    return int(time.time())


async def is_due_after_a_sweep(stage, now):
    await stage.client.housekeeper.sweep(now)
    return await stage.client.database.vacuum_due_since() is not None


async def test_a_large_file_is_vacuumed_once_nobody_has_played_for_five_minutes(stage, erased):
    assert await is_due_after_a_sweep(stage, erased + 240)
    assert not await is_due_after_a_sweep(stage, erased + 301)


async def test_a_bot_that_is_never_quiet_vacuums_within_a_day(stage, erased, monkeypatch):
    monkeypatch.setattr("bot.housekeeping.QUIET_SECONDS", 2 * DAY)
    assert await is_due_after_a_sweep(stage, erased + 3600)
    assert not await is_due_after_a_sweep(stage, erased + DAY - 3600)


async def test_automatic_backups_expire_while_the_bot_runs(stage):
    backup = stage.database.with_name(f"{stage.database.name}.v1-1.backup")
    backup.touch()
    os.utime(backup, (time.time() - 31 * DAY,) * 2)
    await stage.client.housekeeper.sweep(int(time.time()))
    assert not backup.exists()
