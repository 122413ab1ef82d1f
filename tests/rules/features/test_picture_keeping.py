"""A picture is kept with the documents that name it, for as long as they are, and for nobody else."""

import asyncio
import random

import pytest

from rules import limits
from rules.documents.plan import Handout, Plan, Profile
from rules.features.hunts import StartHunt
from rules.features.prep.builder import Discard, EditPlan, Prepare
from rules.features.tables.erasing import EraseTable, ForgetMe, erase_server
from rules.features.tables.moving import MoveHere
from rules.features.tables.undo import Restore
from rules.refusal import Refusal
from rules.store import StoreFailed, picture_id
from tests.support.engine_table import ABROAD, ADMIN, HERE, THERE, hosting

QUAY, WIDOW, BELL = (random.Random(seed).randbytes(20_000) for seed in range(3))
FAR_FUTURE = 2**62


def plan_with(*pictures, title="Cold Harbour"):
    handouts = [Handout(picture=picture_id(data), name=f"Picture {n}") for n, data in enumerate(pictures)]
    return Plan(title=title, anomalies=[Profile(type="ogre")], handouts=handouts)


async def load(host, *pictures, at=HERE, title="Cold Harbour"):
    return await host.do(ADMIN, Prepare(plan=plan_with(*pictures, title=title)), at, pictures=pictures)


async def reachable(host, at=HERE, user=None):
    ids = [picture_id(data) for data in (QUAY, WIDOW, BELL)]
    return set((await host.store.pictures.read(ids, at.guild, at.channel, user)).values())


async def stored(host):
    return {data for (data,) in await host.database.run("SELECT data FROM pictures")}


async def expire(host):
    await host.store.expire(FAR_FUTURE)


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path / "cain.db") as host:
        yield host


async def test_a_hunts_pictures_outlast_a_restart_and_stay_out_of_its_snapshots(host):
    await host.do(ADMIN, StartHunt(plan=plan_with(QUAY, WIDOW)), pictures=[QUAY, WIDOW, BELL])
    await host.restart()
    assert await reachable(host) == await stored(host) == {QUAY, WIDOW}
    [(game,)] = await host.database.run("SELECT game FROM snapshots")
    assert picture_id(QUAY).encode() not in game
    assert len(game) < 1000


@pytest.mark.parametrize("other", [THERE, ABROAD])
async def test_naming_another_tables_picture_does_not_reach_it_or_keep_it(host, other):
    await load(host, QUAY)
    await host.do(ADMIN, Prepare(plan=plan_with(QUAY)), other)
    assert await reachable(host, other, ADMIN.id) == set()
    await host.do(ADMIN, EraseTable())
    assert await stored(host) == set()


async def test_one_tables_erasure_leaves_the_same_picture_to_another_that_uploaded_it(host):
    await load(host, QUAY, WIDOW)
    await load(host, QUAY, at=ABROAD)
    await host.do(ADMIN, EraseTable())
    assert await reachable(host) == set()
    assert await reachable(host, ABROAD) == await stored(host) == {QUAY}


async def test_a_replaced_picture_lasts_as_long_as_the_version_that_names_it(host):
    await load(host, QUAY, WIDOW)
    asked = (await load(host, WIDOW, BELL)).receipts[0]
    await host.do(ADMIN, Restore(edit=asked.offer))
    await host.do(ADMIN, EditPlan(palace="The lighthouse"))
    assert await reachable(host) == {QUAY, WIDOW, BELL}
    await expire(host)
    assert await reachable(host) == await stored(host) == {WIDOW, BELL}


async def test_an_upload_that_is_never_confirmed_and_a_discarded_hunt_expire_with_their_pictures(host):
    await load(host, QUAY)
    await load(host, WIDOW)
    await expire(host)
    assert await stored(host) == {QUAY}
    await host.do(ADMIN, Discard(prepared="Cold Harbour"))
    assert await stored(host) == {QUAY}
    await expire(host)
    assert await stored(host) == set()


async def test_pictures_follow_a_move(host):
    await load(host, QUAY)
    await host.do(ADMIN, MoveHere(source=HERE.channel), THERE)
    assert (await reachable(host), await reachable(host, THERE)) == (set(), {QUAY})


@pytest.mark.parametrize("erasure", [EraseTable(), ForgetMe(), None], ids=["table", "person", "server"])
async def test_an_erasure_leaves_no_part_of_a_picture_on_the_disk(host, erasure):
    await load(host, QUAY)
    await load(host, WIDOW)
    assert QUAY[-100:] in host.on_disk()
    await (host.do(ADMIN, erasure) if erasure else erase_server(host.engine, HERE.guild))
    disk = host.on_disk()
    assert not any(data[at : at + 50] in disk for data in (QUAY, WIDOW) for at in range(0, len(data), 500))


async def test_the_quota_counts_each_picture_once_and_refuses_the_whole_action(host, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_PICTURE_BYTES", len(QUAY + WIDOW))
    await load(host, QUAY, WIDOW)
    await load(host, WIDOW, title="Second")
    with pytest.raises(Refusal, match="this table's pictures"):
        await load(host, BELL, title="Third")
    assert len((await host.table()).prepared()) == 2
    assert await stored(host) == {QUAY, WIDOW}
    await load(host, BELL, at=THERE)


async def test_a_failed_commit_keeps_no_picture(host, monkeypatch):
    async def fail(*_):
        raise StoreFailed("disk full")

    monkeypatch.setattr(host.store, "commit", fail)
    with pytest.raises(StoreFailed):
        await load(host, QUAY)
    assert await stored(host) == set()


async def test_an_erasure_elsewhere_spares_pictures_that_are_on_their_way_in(host, monkeypatch):
    await load(host, QUAY, at=ABROAD)
    commit = host.store.commit

    async def after_an_erasure(*changes):
        await asyncio.create_task(host.do(ADMIN, EraseTable(), ABROAD))
        return await commit(*changes)

    monkeypatch.setattr(host.store, "commit", after_an_erasure)
    await load(host, QUAY, WIDOW)
    assert await reachable(host) == {QUAY, WIDOW}


async def test_a_damaged_picture_is_left_out_until_it_is_uploaded_again(host):
    await load(host, QUAY)
    await host.database.run("UPDATE pictures SET data = zeroblob(size)")
    assert await reachable(host) == set()
    await load(host, QUAY, title="Second")
    assert await reachable(host) == {QUAY}
