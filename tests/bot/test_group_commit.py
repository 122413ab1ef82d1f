"""Tables that commit at the same moment share a write, and each still gets its own result."""

import asyncio

import pytest

from rules.actions.condition import Stress
from rules.engine import Place
from rules.store import StoreFailed
from tests.support.engine_table import ADA, hosting

PLACES = [Place(channel, guild=1) for channel in range(100, 110)]


@pytest.fixture
async def host():
    async with hosting() as host:
        for place in PLACES:
            await host.begin_hunt(ADA, at=place)
        yield host


async def stress_of(host):
    return [(await host.sheet(ADA, place)).now.stress for place in PLACES]


async def test_ten_tables_take_two_writes(host):
    writes = []
    await host.database.connection.set_trace_callback(writes.append)
    await asyncio.gather(*(host.do(ADA, Stress(1), place) for place in PLACES))
    assert len({statement for statement in writes if statement.startswith("INSERT INTO changes")}) == 2
    assert await stress_of(host) == [1] * 10


async def test_a_repeated_request_in_a_group_counts_once_and_spoils_no_other(host):
    await host.do(ADA, Stress(1), PLACES[5], request=7)
    outcomes = await asyncio.gather(*(host.do(ADA, Stress(1), place, request=7) for place in PLACES))
    assert [outcome.repeated for outcome in outcomes] == [place == PLACES[5] for place in PLACES]
    assert await stress_of(host) == [1] * 10


async def test_a_failed_group_fails_each_of_its_actions_and_play_resumes(host):
    await host.database.run("PRAGMA query_only=ON")
    results = await asyncio.gather(
        *(host.do(ADA, Stress(1), place) for place in PLACES), return_exceptions=True
    )
    assert all(isinstance(result, StoreFailed) for result in results)
    await host.database.run("PRAGMA query_only=OFF")
    await host.do(ADA, Stress(2), PLACES[0])
    assert await stress_of(host) == [2] + [0] * 9


async def test_a_change_that_is_cancelled_while_it_waits_is_not_written(host):
    first, second = (asyncio.create_task(host.do(ADA, Stress(1), place)) for place in PLACES[:2])
    await asyncio.sleep(0)
    second.cancel()
    await first
    await host.do(ADA, Stress(1), PLACES[2])
    assert (await stress_of(host))[:3] == [1, 0, 1]
