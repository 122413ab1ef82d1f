"""What a released version stored has to open whole. The files in tests/released are never changed.

Each folder holds the same story. Zoë and Bo executed one anomaly, and only Zoë has answered the XP questions.
They are now in the palace of a second hunt's two anomalies. Zoë's roll put 2 slashes on the first and drew a
complication, Bo's reaction is open, and Zoë took 4 stress, and then 1 more that was undone.

From format 2 there is also a library and a co-Admin, and Bo has rewritten his notes. At a second table Cy, who has
put Old away, has a portrait, has noted a clue and has used Lantern once.

From format 3, another server plays a random Hound that was rolled at CAT 1 and started at CAT 3. Its host was rewritten
three times, and its grudge has marked two people and killed one. `rolled.json` is that table's file.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import msgspec
import pytest

from bot.storage.records import Records
from cogs.delivery.record import read_record
from rules.documents.clues import Notebook
from rules.events.hunts import HuntEnded
from rules.features.fights.defences import Counter
from rules.features.tables.moving import ImportTable
from rules.features.tables.undo import Restore, Undo, restorable
from rules.files.hunt_file import read_hunt
from rules.files.sheet_file import read_sheet
from rules.files.table_file import read_table
from rules.files.trait_formats import read_library_file
from rules.state.base import FORMAT
from rules.state.table import Game, faults
from rules.store import picture_id
from rules.traits.index import holder_of
from rules.traits.uses import uses_left
from rules.views import known_leads
from tests.support.engine_table import ABROAD, ADA, ADMIN, BO, HERE, MANAGER, THERE, hosting

RELEASED = sorted((Path(__file__).parents[2] / "released").iterdir())
each_release = pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
since_format_2 = pytest.mark.parametrize("folder", RELEASED[1:], ids=lambda folder: folder.name)
since_format_3 = pytest.mark.parametrize("folder", RELEASED[2:], ids=lambda folder: folder.name)


def check_sheet(sheet):
    assert (sheet.name, sheet.skills["force"], sheet.skills["authority"]) == ("Zoë", 2, 0)
    assert (sheet.scrip, sheet.xp, sheet.missions, sheet.cat) == (5, 2, 1, 2)
    held = [[trait.name for trait in sheet.held(group)] for group in ("defiances", "powers")]
    assert (held, sheet.character.notes) == ([["Static"], ["Jolt", "Hum"]], "Owes 李 a favour.")
    assert (sheet.now.stress, [hook.name for hook in sheet.now.hooks]) == (4, ["Watched"])


def check_plan(plan):
    first, _ = plan.anomalies
    assert (plan.title, first.name, first.cat) == ("The Night Service", "Conductor", 2)
    assert first.traumas[0].answer == "The last stop"
    assert plan.leads
    assert plan.unreachable_facts() == []


async def check_table(host):
    table = await host.table()
    check_sheet(table.game.sheets[ADA.id])
    check_plan(table.hunt.plan)
    assert len(table.game.sheets[BO.id].debriefs) == 1
    assert (table.desk.admin, table.desk.settings.pace) == (ADMIN.id, "post")
    assert table.desk.safety == {"Spiders": "leave_out"}
    assert [plan.title for plan in table.prepared().values()] == ["Next"]
    assert [past.ending for past in table.game.past] == ["executed"]
    assert table.game.past[0].plan in table.plan_labels()
    assert [lead.name for lead in known_leads(table.hunt)] == [
        lead.name for lead in table.hunt.plan.leads if lead.opening
    ]
    assert [tag.kind for tag in table.hunt.tags] == ["clock", "opponent", "complication", "clock"]

    logged = await host.logged()
    assert HuntEnded("executed", 5) in logged
    entries = await host.store.entries(HERE.channel)
    assert len(logged) == sum(len(msgspec.json.decode(entry.public)) for entry in entries)


async def check_play_goes_on(host):
    host.dice.load(3)  # a d3 of 2
    assert (await host.do(BO, Counter(), request=1)).table.hunt.anomalies[0].slashes == 4


def test_every_format_has_its_files():
    assert [folder.name for folder in RELEASED] == [str(number) for number in range(1, FORMAT + 1)]


@each_release
async def test_a_database_opens_with_its_history(folder, tmp_path):
    async with hosting(Path(shutil.copy(folder / "cain.db", tmp_path))) as host:
        await check_table(host)
        record = read_record(await Records(host.database).delivery(HERE.channel))
        [prompt] = record.prompts_for(ADMIN.id)
        assert (record.board, [event.name for event in prompt.read()]) == (55, ["Watched"])
        await host.do(ADMIN, Undo(redo=True), request=2)
        assert (await host.sheet(ADA)).now.stress == 5
        await check_play_goes_on(host)


@each_release
async def test_undo_goes_back_through_all_of_it_and_redo_returns(folder, tmp_path):
    async with hosting(Path(shutil.copy(folder / "cain.db", tmp_path))) as host:
        requests, before = count(2**62), await host.table()
        for _ in range(before.step):
            undone = await host.do(ADMIN, Undo(play=True), request=next(requests))
            assert (undone.public or undone.receipts)[0].events
            assert list(faults((await host.table()).game)) == []
        assert (await host.table()).game == Game(library=before.game.library)
        for _ in range(before.step):
            await host.do(ADMIN, Undo(redo=True), request=next(requests))
        after = await host.table()
        assert (after.game, after.documents) == (before.game, before.documents)


@each_release
async def test_a_table_file_imports(folder):
    async with hosting() as host:
        await host.do(ADMIN, ImportTable(read_table((folder / "table.json").read_bytes())), request=2)
        await check_table(host)
        await check_play_goes_on(host)


@each_release
def test_a_hunt_file_and_a_sheet_file_load(folder):
    check_plan(read_hunt((folder / "hunt.toml").read_bytes()))
    check_sheet(read_sheet((folder / "sheet.toml").read_bytes(), ADA.id))


@since_format_2
async def test_a_database_keeps_its_documents_and_their_earlier_versions(folder, tmp_path):
    async with hosting(Path(shutil.copy(folder / "cain.db", tmp_path))) as host:
        table, other = await host.table(), await host.table(THERE)
        assert table.desk.admins == [ADMIN.id, MANAGER.id]
        [edit] = await restorable(host.engine, table, BO.id)
        await host.do(BO, Restore(edit=edit.id), request=2**62)
        assert (await host.sheet(BO)).character.notes == "First draft"

        [cy] = other.game.sheets.values()
        assert [each.sheet.name for each in await host.engine.cast(other.guild, cy.owner)] == ["Cy", "Old"]
        [lantern] = (held for held in holder_of(other.game, cy).traits if held.name == "Lantern")
        assert uses_left(other.game, lantern) == 1
        [(notebook, _)] = other.documents.labels(Notebook)
        assert [clue.text for clue in other.documents.get(Notebook, notebook).clues] == ["Wet footprints"]
        portrait = cy.character.portrait
        assert (
            picture_id((await host.store.pictures.read([portrait], other.guild, other.id))[portrait])
            == portrait
        )


@since_format_2
def test_a_markdown_hunt_and_a_library_load(folder):
    check_plan(read_hunt((folder / "hunt.md").read_bytes()))
    table = read_table((folder / "table.json").read_bytes())
    for library in (read_library_file((folder / "library.toml").read_bytes()), table.game.library):
        assert [(each.name, each.text, each.uses) for each in library.powers] == [
            ("Lantern", "A small light.", 2)
        ]


def check_rolled_hunt(table):
    hunt, [anomaly] = table.hunt, table.hunt.anomalies
    assert (hunt.plan.title, hunt.profile(anomaly).host) == ("Rolled", "Third host")
    assert (hunt.profile(anomaly).cat, hunt.cat(anomaly)) == (1, 3)
    assert {each.name: each.fate for each in anomaly.targets} == {
        "The mayor": "marked",
        "The baker": "marked",
        "The clerk": "taken",
    }
    assert 8 <= len(hunt.plan.leads) <= 14


@since_format_3
async def test_a_database_keeps_a_rolled_hunt_and_its_older_edits(folder, tmp_path):
    async with hosting(Path(shutil.copy(folder / "cain.db", tmp_path))) as host:
        check_rolled_hunt(await host.table(ABROAD))
        edits = await restorable(host.engine, await host.table(ABROAD), ADMIN.id)
        for request, (edit, words) in enumerate(
            zip(edits, ["Second host", "First host"], strict=False), 2**62
        ):
            restored = await host.do(ADMIN, Restore(edit=edit.id), ABROAD, request)
            assert restored.table.hunt.plan.anomalies[0].host == words
        assert len(edits) >= 3


@since_format_3
async def test_a_rolled_hunts_table_file_imports(folder):
    async with hosting() as host:
        await host.do(ADMIN, ImportTable(read_table((folder / "rolled.json").read_bytes())), request=2)
        check_rolled_hunt(await host.table())


def left_by_a_kill(tmp_path, *statements):
    path = Path(shutil.copy(RELEASED[1] / "cain.db", tmp_path))
    with closing(sqlite3.connect(path)) as database, database:
        for statement in statements:
            database.execute(*statement)
    return path


async def test_erasures_that_format_2_had_begun_are_finished(tmp_path):
    path = left_by_a_kill(
        tmp_path,
        ("DELETE FROM tables WHERE id = ?", [THERE.channel]),
        ("DELETE FROM characters WHERE owner NOT IN (?, ?)", [ADA.id, BO.id]),
        ("INSERT INTO notes VALUES (?, '{}')", [f"erasing table {THERE.channel}"]),
        ("INSERT INTO notes VALUES (?, ?)", [f"erasing guild {HERE.guild}", '{"latest": 999}']),
    )
    path.with_name("cain.db.rewrite-new").write_text("Wet footprints")
    async with hosting(path) as host:
        await check_table(host)
        assert await host.store.entries(THERE.channel) == []
        assert await host.database.run("SELECT 1 FROM versions WHERE label IN ('Cy', 'Old')") == []
        assert await host.database.vacuum_due_since()
        await host.database.vacuum()
        [backup] = tmp_path.glob("*.backup")
        backup.unlink()
        assert b"Wet footprints" not in host.on_disk()


async def test_a_move_that_format_2_had_begun_is_taken_back(tmp_path):
    path = left_by_a_kill(
        tmp_path,
        ("UPDATE log SET table_id = 99 WHERE id <= 3",),
        (
            "INSERT INTO notes VALUES ('unfinished a 0', ?)",
            [json.dumps([["log", "table_id", 99, HERE.channel], [1, 2, 3]])],
        ),
    )
    async with hosting(path) as host:
        assert await host.database.run("SELECT table_id FROM log WHERE id <= 3") == [(HERE.channel,)] * 3
