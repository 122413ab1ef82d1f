"""Wherever a failed write or a kill stops an erasure, people see all of it or none, and the rest goes by itself."""

import asyncio
from itertools import count

import pytest

from rules.actions.clues import AddClue
from rules.actions.condition import Stress
from rules.actions.imports import ImportSheet
from rules.actions.prep import EditPlan
from rules.actions.roster import Join
from rules.actions.sheets import CreateSheet, EditSheet
from rules.documents.character import Character
from rules.events.desk import ErasureLingers
from rules.procedures.erasure import EraseTable, ForgetMe, erase_server
from rules.procedures.restore import Restore, restorable
from rules.refusal import Stale
from rules.state.sheet import Sheet
from rules.store import StoreFailed
from tests.support.engine_table import ABROAD, ADA, ADMIN, BO, HERE, THERE, hosting
from tests.support.loopback.server import until
from tests.support.loopback.table import text

PLACES = (HERE, THERE, ABROAD)
ERASURES = {
    "a table": lambda host: host.do(ADMIN, EraseTable()),
    "a player": lambda host: host.do(ADA, ForgetMe()),
    "an Admin": lambda host: host.do(ADMIN, ForgetMe()),
    "a server": lambda host: erase_server(host.engine, HERE.guild),
}


async def play(host):
    for place in PLACES:
        await host.begin_hunt(BO, at=place)
        await host.do(ADA, Join(name=f"Ada {place.channel}"), place)
        await host.do(ADA, AddClue(text="Wet footprints"), place)
        for words in ("First", "Second"):
            await host.do(ADA, EditSheet(notes=words), place)
            await host.do(ADMIN, EditPlan(host=words), place)
            await host.do(ADMIN, Stress(amount=1, who=ADA.id), place)


async def cast(host, place):
    return {each.sheet.name: (each.sheet, each.table) for each in await host.engine.cast(place.guild)}


async def as_people_see_it(host):
    seen = []
    for place in PLACES:
        table = await host.table(place)
        seen += [table, await host.store.entries(table.id), await cast(host, place)]
        seen += [await host.store.peek(table.id, table.step, redo=False)]
        seen += [await restorable(host.engine, table, user.id) for user in (ADA, ADMIN)]
    return seen


async def rows(host):
    names = ("tables", "snapshots", "log", "versions", "characters", "members")
    return [await host.database.run(f"SELECT * FROM {name}") for name in names]


def stop_after(monkeypatch, database, writes):
    """The disk takes that many more statements, and then none, as after a kill. Returns those that it refused."""
    run, made, refused = database._run, count(), []

    async def failing(statement, parameters):
        if not statement.startswith(("SELECT", "PRAGMA", "BEGIN")) and next(made) >= writes:
            refused.append(statement)
            raise StoreFailed("disk I/O error")
        return await run(statement, parameters)

    monkeypatch.setattr(database, "_run", failing)
    return refused


@pytest.mark.parametrize("erasure", ERASURES)
async def test_an_erasure_that_stops_at_any_write_is_whole_or_was_never_begun(monkeypatch, erasure):
    async with hosting() as host:
        await play(host)
        before = await as_people_see_it(host), await rows(host)
        await ERASURES[erasure](host)
        after = await as_people_see_it(host), await rows(host)
    results = []
    for writes in count():
        async with hosting() as host:
            await play(host)
            with monkeypatch.context() as patch:
                refused = stop_after(patch, host.database, writes)
                try:
                    outcome = await ERASURES[erasure](host)
                except StoreFailed:
                    outcome = None
            seen = await as_people_see_it(host)
            await host.store.clear_erased_characters()
            results.append((seen, await rows(host)))
            if erasure != "a server":
                assert results[-1] == (after if outcome else before)
                assert not outcome or (ErasureLingers() in outcome.receipts) == bool(refused)
            if not refused:
                break
    begun = results.index(after)
    assert 0 < begun < len(results) - 1
    assert results == [before] * begun + [after] * (len(results) - begun)


async def refuse_to_delete(database, table):
    await database.run(f"CREATE TRIGGER full BEFORE DELETE ON {table} BEGIN SELECT json('full'); END")


async def test_a_half_cleared_table_is_shut_and_the_others_play():
    async with hosting() as host:
        await play(host)
        await refuse_to_delete(host.database, "log")
        await host.do(ADMIN, EraseTable())
        with pytest.raises(StoreFailed):
            await host.begin_hunt()
        assert (await host.do(ADA, Stress(amount=1), THERE)).changed


async def test_what_is_written_after_an_erasure_is_not_cleared_with_its_remains():
    async with hosting() as host:
        await play(host)
        await host.do(ADMIN, EraseTable(), THERE)
        await refuse_to_delete(host.database, "versions")
        await host.do(ADA, ForgetMe())
        await host.database.run("DROP TRIGGER full")
        await host.do(ADA, CreateSheet(name="Anew", skills=""))
        for words in ("Third", "Fourth"):
            await host.do(ADA, EditSheet(notes=words))
        await host.store.clear_erased_characters()
        assert await host.database.run(
            "SELECT DISTINCT label, actor FROM versions WHERE owner = ?", (ADA.id,)
        ) == [("Anew", ADA.id)]
        assert [
            edit.summary.excerpt for edit in await restorable(host.engine, await host.table(), ADA.id)
        ] == ["Third"]


async def test_an_old_button_brings_back_nothing_that_waits_to_be_cleared():
    async with hosting() as host:
        await play(host)
        sheet = Sheet(character=Character(name="Uploaded"), owner=ADA.id)
        [asked] = (await host.do(ADA, ImportSheet(imported=sheet))).receipts
        await refuse_to_delete(host.database, "versions")
        await host.do(ADA, ForgetMe())
        await host.database.run("DROP TRIGGER full")
        with pytest.raises(Stale):
            await host.do(ADA, Restore(edit=asked.offer))


async def test_a_damaged_log_entry_does_not_keep_an_erasure_from_ending():
    async with hosting() as host:
        await play(host)
        await host.database.run(
            "UPDATE log SET public = substr(public, 2) WHERE instr(public, ?)", (str(ADA.id).encode(),)
        )
        assert ErasureLingers() not in (await host.do(ADA, ForgetMe())).receipts
        assert str(ADA.id) not in str(await rows(host))


async def test_the_next_start_finishes_an_erasure_and_takes_its_messages_down(empty_stage, tmp_path):
    stage = empty_stage
    async with stage.running():
        table = await stage.hunting(name="Gloam")
        await stage.client.engine.store.erase(table.id, [])  # and no further
    assert "Gloam" in text(*table.dms())
    async with stage.running():
        await stage.client.housekeeper.sign_on()
        duty = asyncio.create_task(stage.client.housekeeper.run())
        await until(lambda: "Gloam" not in text(*table.dms()))
        duty.cancel()
        await stage.settle()
        assert await stage.logged(table) == 0
    assert b"Gloam" not in b"".join(path.read_bytes() for path in tmp_path.iterdir())


async def test_the_eraser_is_told_of_a_failure_and_the_rest_goes_once_the_disk_works(stage):
    table = await stage.hunting(name="Gloam")
    await refuse_to_delete(stage.client.database, "log")
    asked = await stage.use(table, table.admin, "table erase")
    done = await stage.discord.ask(table.click(table.admin, asked.replies, "Erase it for good"))
    await until(lambda: "still on the disk" in text(*done.replies))
    await stage.client.database.run("DROP TRIGGER full")
    await stage.settle()
    assert await stage.logged(table) == 0
    assert "Gloam" not in text(*table.dms())
