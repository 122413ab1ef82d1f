import asyncio
import weakref

import pytest

from rules import engine, limits
from rules.engine import Place
from rules.features.condition import Stress
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.prep.builder import EditPlan, Prepare
from rules.features.rolls.rolling import Roll
from rules.features.sheets.editing import EditSheet
from rules.features.tables.settings import AppointAdmin, LimitTopic
from rules.features.tags import AddTag, SlashTag
from rules.features.tension import Pressure, Tension
from rules.intents import Action
from rules.refusal import Refusal
from rules.store import StoreFailed
from tests.support.engine_table import ADA, ADMIN, BO, DM, HERE, THERE, THREAD, hosting


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path / "cain.db") as host:
        await host.begin_hunt(ADA, BO)
        yield host


class FailHalfway(Action):
    error: BaseException

    def apply(self, context):
        context.hunt.pressure = 5
        context.game.sheets[ADA.id].scrip = 99
        context.edit(context.desk.preferences).safety["spiders"] = "leave_out"
        raise self.error


class Overpay(Action):
    def apply(self, context):
        context.game.sheets[ADA.id].scrip = limits.NUMBER + 1


async def assert_as_before(host, before):
    """Also after one more action, which would commit whatever a failed one had left in the working copy."""
    assert await host.table() == before
    await host.do(ADMIN, Pressure())
    after = await host.table()
    assert (after.hunt.pressure, after.game.sheets, after.desk) == (1, before.game.sheets, before.desk)


def hold_commits(host, monkeypatch, *, written):
    """Make the next commit wait, before or after its write. Returns the events `reached` and `release`."""
    commit, reached, release = host.store.commit, asyncio.Event(), asyncio.Event()

    async def held(change):
        monkeypatch.undo()
        if written:
            await commit(change)
        reached.set()
        await release.wait()
        return written or await commit(change)

    monkeypatch.setattr(host.store, "commit", held)
    return reached, release


@pytest.mark.parametrize("restart", [False, True])
async def test_a_repeated_request_counts_once(host, restart):
    first = await host.do(ADA, Stress(2), request=77)
    if restart:
        await host.restart()
    second = await host.do(ADA, Stress(2), request=77)
    assert (first.changed, first.repeated) == (True, False)
    assert (second.changed, second.repeated, second.public) == (False, True, [])
    await host.do(ADA, Stress(1))
    assert (await host.sheet(ADA)).now.stress == 3


async def test_fifty_simultaneous_copies_of_a_request_count_once(host):
    outcomes = await asyncio.gather(*(host.do(ADA, Stress(1), request=77) for _ in range(50)))
    assert sum(outcome.changed for outcome in outcomes) == 1
    assert (await host.sheet(ADA)).now.stress == 1


async def test_simultaneous_actions_all_count(host):
    await host.do(ADMIN, AddTag("Door", 30))
    await host.restart()  # so that they also race to load the table
    rolls = [host.do(player, Roll(dice=1, target="Door")) for player in (ADA, BO) * 10]
    await asyncio.gather(*rolls, *(host.do(ADMIN, SlashTag("Door")) for _ in range(9)))
    assert (await host.table()).hunt.tags[0].slashes == 29


async def test_of_two_who_start_a_hunt_at_once_one_is_the_admin(host):
    starts = (host.do(player, StartHunt(type="toad"), THERE) for player in (ADA, BO))
    won, lost = await asyncio.gather(*starts, return_exceptions=True)
    assert won.changed
    assert isinstance(lost, Refusal)
    assert (await host.table(THERE)).desk.admin == ADA.id


async def test_an_admin_who_is_replaced_while_waiting_is_refused(host):
    _, late = await asyncio.gather(
        host.do(ADMIN, AppointAdmin(BO.id)), host.do(ADMIN, Pressure()), return_exceptions=True
    )
    assert "Only the Admin" in str(late)
    assert (await host.table()).hunt.pressure == 0


@pytest.mark.parametrize("error", [Refusal("No."), ZeroDivisionError(), asyncio.CancelledError()], ids=repr)
async def test_an_action_that_fails_halfway_changes_nothing(host, error):
    before = await host.table()
    with pytest.raises(type(error)):
        await host.do(ADMIN, FailHalfway(error))
    await assert_as_before(host, before)


async def test_a_state_that_would_not_load_again_is_refused(host):
    before = await host.table()
    with pytest.raises(Refusal, match="limits"):
        await host.do(ADMIN, Overpay())
    await assert_as_before(host, before)


async def test_a_full_disk_changes_nothing(host):
    before, log = await host.table(), await host.logged()
    await host.database.run("VACUUM")
    await host.database.run("PRAGMA max_page_count=1")  # SQLite raises that to the present size
    with pytest.raises(StoreFailed, match="full"):
        await host.do(ADMIN, EditPlan(incident="雨" * 1000, palace="雨" * 1000, host="雨" * 1000))
    assert await host.logged() == log
    await host.database.run("PRAGMA max_page_count=100000")
    await assert_as_before(host, before)


@pytest.mark.parametrize(("written", "stress"), [(False, 0), (True, 2)])
async def test_after_a_cancelled_commit_memory_follows_the_disk(host, monkeypatch, written, stress):
    reached, _ = hold_commits(host, monkeypatch, written=written)
    task = asyncio.create_task(host.do(ADA, Stress(2)))
    await reached.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    await host.do(ADA, Stress(1))
    assert (await host.sheet(ADA)).now.stress == stress + 1


async def test_a_slow_commit_is_not_shown_early_and_holds_up_no_other_table(host, monkeypatch):
    reached, release = hold_commits(host, monkeypatch, written=False)
    task = asyncio.create_task(host.do(ADMIN, Pressure()))
    await reached.wait()
    assert (await host.table()).hunt.pressure == 0
    assert (await host.do(BO, StartHunt(type="idol"), THERE)).changed
    release.set()
    assert (await task).table.hunt.pressure == 1


async def test_an_outcome_keeps_its_table_when_play_goes_on(host):
    outcome = await host.do(ADMIN, Pressure())
    await host.do(ADMIN, Pressure())
    await host.do(ADA, LimitTopic("spiders"))
    assert (outcome.table.hunt.pressure, outcome.table.desk.safety) == (1, {})


async def test_looking_writes_nothing(host):
    # Discord's "severed" equals the default but is another object, which the encoder tells apart.
    await host.do(ADMIN, EditPlan(form=b"severed".decode(), name="The Sexton"))
    before = await host.store.entries(HERE.channel)
    outcome = await host.do(ADA, Tension())
    assert outcome.receipts
    assert not outcome.changed
    assert await host.store.entries(HERE.channel) == before


@pytest.mark.parametrize("place", [THERE, DM])
async def test_a_plain_roll_stores_nothing(host, place):
    host.dice.load(6, 4, 1)
    [rolled] = (await host.do(ADA, Roll(dice=3), place)).public
    assert (rolled.faces, rolled.successes) == ([6, 4, 1], 2)
    assert await host.store.load(place.channel) is None


async def test_a_dm_cannot_become_a_table(host):
    with pytest.raises(Refusal, match="needs a table"):
        await host.do(ADA, StartHunt(type="ogre"), DM)


async def test_two_tables_do_not_touch(host):
    await host.do(BO, StartHunt(type="lord"), THERE)
    await host.do(ADA, Join(), THERE)
    await asyncio.gather(host.do(ADA, Stress(1)), host.do(ADA, Stress(4), THERE), host.do(ADMIN, Pressure()))
    with pytest.raises(Refusal, match="Only the Admin"):
        await host.do(ADMIN, Pressure(), THERE)
    here, there = await host.table(), await host.table(THERE)
    assert (here.hunt.pressure, here.game.sheets[ADA.id].now.stress) == (1, 1)
    assert (there.hunt.pressure, there.game.sheets[ADA.id].now.stress) == (0, 4)


@pytest.mark.parametrize("claim", [StartHunt(type="idol"), Prepare()], ids=["start", "prepare"])
async def test_a_thread_plays_at_its_parent_until_it_has_a_hunt_of_its_own(host, claim):
    await host.do(ADA, EditSheet(notes="From the thread"), THREAD)
    parent = await host.table()
    assert parent.game.sheets[ADA.id].character.notes == "From the thread"
    assert host.engine.cached_table(THREAD) == parent

    await host.do(BO, claim, THREAD)
    await host.do(ADA, Join(name="Twin"), THREAD)
    thread = await host.table(THREAD)
    assert (thread.id, thread.desk.admin, list(thread.game.sheets)) == (THREAD.channel, BO.id, [ADA.id])
    assert host.engine.cached_table(THREAD) == thread
    assert await host.table() == parent


async def test_a_thread_in_which_the_hunt_is_played_stays_with_it(host):
    await host.do(ADA, Stress(2), THREAD)
    await host.restart()
    with pytest.raises(Refusal, match="Only the Admin"):
        await host.do(BO, Prepare(), THREAD)
    await host.do(ADMIN, Prepare(title="Next week"), THREAD)
    table = await host.table(THREAD)
    assert (table.id, len(table.prepared())) == (HERE.channel, 1)


async def test_a_refused_start_leaves_a_thread_with_its_parent(host):
    with pytest.raises(Refusal):
        await host.do(BO, StartHunt(), THREAD)
    assert (await host.table(THREAD)).id == HERE.channel


async def test_the_cache_is_bounded_and_a_table_that_fell_out_plays_on(host, monkeypatch):
    monkeypatch.setattr(engine, "CACHE_BYTES", 100_000)
    await host.restart()
    await host.do(ADA, Stress(1))
    places = [Place(channel, guild=1) for channel in range(100, 300)]
    for place in places:
        await host.do(ADA, Roll(dice=1), place)
    kept = [place for place in places if host.engine.cached_table(place)]
    assert 0 < len(kept) <= 100_000 // engine.ENTRY_OVERHEAD
    assert host.engine.cached_table(HERE) is None
    await host.do(ADA, Stress(1))
    assert (await host.sheet(ADA)).now.stress == 2


async def test_an_idle_table_keeps_no_lock(host):
    lock = weakref.ref(host.engine.lock(HERE.channel))
    assert lock() is None
