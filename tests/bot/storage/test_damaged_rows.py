"""One flipped bit costs a table its last step, or a document its last edit, and no more."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rules.events.tables import FellBack
from rules.features.condition import Stress
from rules.features.sheets.editing import EditSheet
from rules.features.tables.erasing import ForgetMe
from rules.features.tables.settings import AppointAdmin
from rules.features.tension import Pressure
from rules.refusal import Refusal
from tests.support.engine_table import ADA, ADMIN, BO, HERE, MANAGER, hosting

LAST_STEP = "step = (SELECT max(step) FROM snapshots WHERE NOT undone)"


def flip(path, table, column, where, at):
    with closing(sqlite3.connect(path)) as database, database:
        [(row, value)] = database.execute(f"SELECT rowid, {column} FROM {table} WHERE {where}")
        damaged = bytearray(value)
        damaged[damaged.index(at) + len(at) - 1] ^= 1
        database.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (bytes(damaged), row))


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path / "cain.db") as host:
        await host.begin_hunt(ADA, BO)
        await host.do(ADA, EditSheet(notes="First"))
        await host.do(ADA, EditSheet(notes="Second"))
        await host.do(ADA, Stress(amount=1))
        await host.do(ADA, Stress(amount=1))
        yield host


@pytest.mark.parametrize("at", [b'"stress":2', b"{"], ids=["still JSON", "no longer JSON"])
async def test_a_table_falls_back_to_its_last_whole_step_and_says_so_once(host, at):
    flip(host.database.path, "snapshots", "game", LAST_STEP, at)
    await host.restart()
    assert (await host.sheet(ADA)).now.stress == 1
    assert FellBack() in (await host.do(ADMIN, Pressure())).public
    await host.restart()
    assert FellBack() not in (await host.do(ADMIN, Pressure())).public
    assert (await host.table()).hunt.pressure == 2


async def test_its_members_can_still_be_forgotten(host):
    flip(host.database.path, "snapshots", "game", LAST_STEP, b"{")
    await host.restart()
    await host.do(ADA, ForgetMe())
    assert list((await host.table()).game.sheets) == [BO.id]


async def test_a_document_falls_back_to_its_last_whole_version_and_says_so_once(host):
    flip(host.database.path, "versions", "body", "label = 'Ada' AND standing = 'latest'", b"Second")
    await host.restart()
    assert (await host.sheet(ADA)).character.notes == "First"
    assert FellBack() in (await host.do(ADMIN, Pressure())).public
    await host.restart()
    assert FellBack() not in (await host.do(ADMIN, Pressure())).public


async def test_a_table_whose_admin_is_unreadable_falls_to_nobody_but_a_server_manager(host):
    flip(host.database.path, "tables", "desk", "1", str(ADMIN.id).encode())
    await host.restart()
    with pytest.raises(Refusal):
        await host.do(ADA, AppointAdmin(user=ADA.id))
    await host.do(MANAGER, AppointAdmin(user=ADMIN.id))
    assert (await host.do(ADMIN, Pressure())).table.hunt.pressure == 1


async def test_a_damaged_step_of_format_1_does_not_stop_the_migration(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[2] / "released" / "1" / "cain.db", tmp_path))
    flip(path, "snapshots", "game", LAST_STEP, b"{")
    async with hosting(path) as host:
        table = await host.engine.table_at(HERE)
        assert (table.damaged, table.hunt.plan.title, len(table.game.sheets)) == (
            True,
            "The Night Service",
            2,
        )
