"""A table with a long log is erased, moved or imported a little at a time."""

import asyncio

import pytest

from bot.storage import bulk
from rules.actions.condition import Stress
from rules.actions.hunts import StartHunt
from rules.files.table_file import read_table, write_table
from rules.procedures.erasure import EraseTable, ForgetMe
from rules.procedures.transfer import ImportTable, MoveHere
from rules.procedures.undo import Undo
from rules.store import StoreFailed
from tests.support.engine_table import ABROAD, ADA, ADMIN, BO, HERE, THERE, hosting

ENTRIES = 3 * bulk.SCATTERED_ROWS


@pytest.fixture
async def host(monkeypatch):
    monkeypatch.setattr(bulk, "NEW_ROWS", bulk.SCATTERED_ROWS)
    async with hosting() as host:
        await host.begin_hunt(ADA, BO)
        for turn in range(ENTRIES // 2):
            for player in (ADA, BO):
                await host.do(player, Stress(amount=-1 if turn % 2 else 1))
        yield host


async def exported(host):
    return read_table(write_table(await host.table(), await host.store.entries(HERE.channel))[0])


async def logged(host, place):
    [(entries,)] = await host.database.run("SELECT count(*) FROM log WHERE table_id = ?", (place.channel,))
    return entries


async def start(host, work):
    """The task, and the table whose log it changes."""
    actor, intent, place = {
        "erase": (ADMIN, EraseTable(), HERE),
        "forget a player": (ADA, ForgetMe(), HERE),
        "forget the Admin": (ADMIN, ForgetMe(), HERE),
        "move": (ADMIN, MoveHere(source=HERE.channel), THERE),
        "import": (ADMIN, ImportTable(file=await exported(host)), ABROAD),
    }[work]
    return asyncio.create_task(host.do(actor, intent, place)), place


async def fail_last_step(host, work):
    await host.database.run("CREATE TRIGGER a BEFORE INSERT ON tables BEGIN SELECT json('full'); END")
    job, place = await start(host, work)
    with pytest.raises(StoreFailed):
        await job
    await host.database.run("DROP TRIGGER a")
    return place


@pytest.mark.parametrize("work", ["erase", "forget a player", "forget the Admin", "move", "import"])
async def test_others_get_in_between(host, work):
    (job, place), seen = await start(host, work), set()
    while not job.done():
        seen.add(await logged(host, place))
    await job
    assert len(seen) >= 4


@pytest.mark.parametrize("work", ["move", "import"])
async def test_a_campaign_that_fails_to_arrive_leaves_no_entry(host, work):
    before = await host.store.entries(HERE.channel)
    assert await logged(host, await fail_last_step(host, work)) == 0
    assert await host.store.entries(HERE.channel) == before


async def test_an_import_brings_back_the_entries_that_were_undone_since_its_export():
    async with hosting() as host:
        await host.do(ADMIN, StartHunt(type="ogre"))
        file, before = await exported(host), await host.store.entries(HERE.channel)
        await host.do(ADMIN, Undo())
        await host.do(ADMIN, ImportTable(file=file))
        assert (await host.store.entries(HERE.channel))[:1] == before
