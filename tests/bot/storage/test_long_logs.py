"""A table with a long log arrives whole or not at all, and its log stays within its limits."""

import pytest

from rules import limits
from rules.features.condition import Stress
from rules.features.hunts import StartHunt
from rules.features.tables.moving import ImportTable, MoveHere
from rules.features.tables.undo import Undo
from rules.files.table_file import read_table, write_table
from rules.store import StoreFailed
from tests.support.engine_table import ABROAD, ADA, ADMIN, BO, HERE, THERE, hosting

ENTRIES = 120


@pytest.fixture
async def host():
    async with hosting() as host:
        await host.begin_hunt(ADA, BO)
        for context in range(ENTRIES // 2):
            for player in (ADA, BO):
                await host.do(player, Stress(amount=-1 if context % 2 else 1))
        yield host


async def exported(host):
    return read_table(write_table(await host.table(), await host.store.entries(HERE.channel))[0])


async def logged(host, place):
    [(entries,)] = await host.database.run("SELECT count(*) FROM log WHERE table_id = ?", (place.channel,))
    return entries


@pytest.mark.parametrize("work", ["move", "import"])
async def test_a_campaign_that_fails_to_arrive_leaves_no_entry(host, work):
    before = await host.store.entries(HERE.channel)
    intent = MoveHere(source=HERE.channel) if work == "move" else ImportTable(file=await exported(host))
    await host.database.run("CREATE TRIGGER a BEFORE INSERT ON tables BEGIN SELECT json('full'); END")
    with pytest.raises(StoreFailed):
        await host.do(ADMIN, intent, THERE)
    assert await logged(host, THERE) == 0
    assert await host.store.entries(HERE.channel) == before


async def test_an_import_brings_back_the_entries_that_were_undone_since_its_export():
    async with hosting() as host:
        await host.do(ADMIN, StartHunt(type="ogre"))
        file, before = await exported(host), await host.store.entries(HERE.channel)
        await host.do(ADMIN, Undo())
        await host.do(ADMIN, ImportTable(file=file))
        assert (await host.store.entries(HERE.channel))[:1] == before


async def test_a_log_past_its_limit_loses_its_oldest_entries_and_no_other_table_does(host, monkeypatch):
    await host.begin_hunt(at=ABROAD)
    before, abroad = await host.store.entries(HERE.channel), await host.store.entries(ABROAD.channel)
    await host.store.trim_logs()
    assert await host.store.entries(HERE.channel) == before
    monkeypatch.setattr(limits, "LOG_ENTRIES", 100)
    await host.store.trim_logs()
    assert await host.store.entries(HERE.channel) == before[-100:]
    monkeypatch.setattr(limits, "LOG_BYTES", sum(len(each.public + each.private) for each in before[-80:]))
    await host.store.trim_logs()
    assert await host.store.entries(HERE.channel) == before[-80:]
    assert await host.store.entries(ABROAD.channel) == abroad


async def test_undo_keeps_its_reach_however_short_the_log_is_cut(host, monkeypatch):
    monkeypatch.setattr(limits, "LOG_BYTES", 0)
    await host.store.trim_logs()
    step = (await host.table()).step
    for _ in range(limits.UNDO_DEPTH):
        await host.do(ADMIN, Undo())
    assert (await host.table()).step == step - limits.UNDO_DEPTH
