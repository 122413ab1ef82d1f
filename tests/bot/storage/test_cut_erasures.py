"""Wherever a failed write or a kill stops an erasure, it counts whole or not at all."""

import asyncio
from itertools import count

import pytest

from rules.documents.character import Character
from rules.features.condition import Stress
from rules.features.joining import Join
from rules.features.leads import AddClue
from rules.features.prep.builder import EditPlan
from rules.features.sheets.editing import EditSheet
from rules.features.sheets.importing import ImportSheet
from rules.features.tables.erasing import EraseTable, ForgetMe, erase_server
from rules.features.tables.undo import Restore, restorable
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

    async def failing(statement, parameters=()):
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
                    await ERASURES[erasure](host)
                    counted = True
                except StoreFailed:
                    counted = False
            results.append((await as_people_see_it(host), await rows(host)))
            assert results[-1] == (after if counted else before)
            if not refused:
                break
    begun = results.index(after)
    assert 0 < begun < len(results) - 1
    assert results == [before] * begun + [after] * (len(results) - begun)


async def test_an_old_button_brings_back_no_upload_of_someone_who_is_forgotten():
    async with hosting() as host:
        await play(host)
        sheet = Sheet(character=Character(name="Uploaded"), owner=ADA.id)
        [asked] = (await host.do(ADA, ImportSheet(imported=sheet))).receipts
        await host.do(ADA, ForgetMe())
        with pytest.raises(Stale):
            await host.do(ADA, Restore(edit=asked.offer))


async def test_a_damaged_log_entry_does_not_keep_an_erasure_from_ending():
    async with hosting() as host:
        await play(host)
        await host.database.run(
            "UPDATE log SET public = substr(public, 2) WHERE instr(public, ?)", (str(ADA.id).encode(),)
        )
        await host.do(ADA, ForgetMe())
        assert str(ADA.id) not in str(await rows(host))


async def test_the_next_start_takes_down_the_messages_of_an_erased_table(empty_stage, tmp_path):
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
        assert await stage.client.records.delivery(table.id) is None
    assert b"Gloam" not in b"".join(path.read_bytes() for path in tmp_path.iterdir())


async def test_the_eraser_is_told_of_a_failure_and_the_table_plays_on(stage):
    table = await stage.hunting(name="Gloam")
    before = await stage.logged(table)
    await stage.client.database.run("CREATE TRIGGER full BEFORE DELETE ON log BEGIN SELECT json('full'); END")
    asked = await stage.use(table, table.admin, "table erase")
    done = await stage.discord.ask(table.click(table.admin, asked.replies, "Erase it for good"))
    await until(lambda: "nothing has changed" in text(*done.replies))
    await stage.use(table, table.admin, "pressure")
    assert await stage.logged(table) == before + 1
    assert "Gloam" in text(*table.dms())
