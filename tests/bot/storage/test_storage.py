import asyncio
import os
import sqlite3
import stat
import time
from contextlib import closing

import pytest

from bot.problems import SetupProblem
from bot.storage import database, schema
from bot.storage.backups import back_up
from bot.storage.database import Database
from bot.storage.migrations import Migration
from bot.storage.records import Records
from rules.features.sheets.editing import SetNumber
from rules.features.tables.erasing import EraseTable, ForgetMe
from rules.features.tables.undo import Undo
from rules.features.tension import Pressure
from rules.store import StoreFailed
from tests.support.engine_table import ABROAD, ADA, ADMIN, HERE, hosting

DAY = 86400
LATEST = len(schema.MIGRATIONS)


@pytest.fixture
async def path(tmp_path):
    """A closed database that holds a hunt at pressure 1."""
    path = tmp_path / "data" / "cain.db"
    async with hosting(path) as host:
        await host.begin_hunt(ADA)
        await host.do(ADMIN, Pressure())
    return path


@pytest.fixture
async def host(path):
    async with hosting(path) as host:
        yield host


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def add_migration(monkeypatch, script):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, Migration(script)])


def damage_snapshots(path):
    [(page, size)] = query(
        path, "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'snapshots'"
    )
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


async def leave_stale_copy(host):
    """Text in a page's unused space, such as SQLite leaves now and then when it moves a row."""
    await host.database.run("PRAGMA secure_delete=OFF")
    await host.database.run("INSERT INTO deliveries (table_id, record) VALUES (1, 'stale Quokkaberry')")
    await host.database.run("DELETE FROM deliveries WHERE table_id = 1")
    await host.restart()
    assert b"Quokkaberry" in host.on_disk()


async def assert_refused_untouched(path, reason):
    before = path.read_bytes()
    with pytest.raises(SetupProblem, match=reason):
        async with hosting(path):
            pass
    assert path.read_bytes() == before


async def test_commits_are_durable_and_deletes_overwrite(host):
    pragmas = {"journal_mode": "wal", "synchronous": 2, "fullfsync": 1, "secure_delete": 1}
    assert {name: (await host.database.run(f"PRAGMA {name}"))[0][0] for name in pragmas} == pragmas


async def test_a_migration_runs_once_after_a_backup_and_keeps_the_game(path, monkeypatch):
    add_migration(monkeypatch, "CREATE TABLE later (id INTEGER);")
    async with hosting(path) as host:
        await host.restart()
        assert await host.database.run("SELECT * FROM later") == []
        assert (await host.table()).hunt.pressure == 1
    [backup] = path.parent.glob("*.backup")
    assert query(path, "PRAGMA user_version") == [(LATEST + 1,)]
    assert query(backup, "PRAGMA user_version") == [(LATEST,)]
    assert query(backup, "SELECT id FROM tables") == [(HERE.channel,)]


async def test_a_failed_migration_applies_none_of_its_steps(path, monkeypatch):
    add_migration(monkeypatch, "DELETE FROM tables; DELETE FROM missing;")
    await assert_refused_untouched(path, "no such table")


async def test_a_damaged_database_is_not_migrated(path, monkeypatch):
    add_migration(monkeypatch, "CREATE TABLE later (id INTEGER);")
    damage_snapshots(path)
    await assert_refused_untouched(path, "damaged")


async def test_a_new_database_needs_no_backup(path):
    assert [file.name for file in path.parent.iterdir()] == ["cain.db"]


async def test_a_database_from_a_newer_version_is_refused(path):
    query(path, f"PRAGMA user_version={LATEST + 1}")
    await assert_refused_untouched(path, "newer version")


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"DISCORD_TOKEN=\n" * 100, lambda data: data[: len(data) // 2], lambda data: data[::-1]],
    ids=["text", "cut short", "garbled"],
)
async def test_a_damaged_file_is_refused(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    await assert_refused_untouched(path, "damaged")


async def test_the_thorough_check_finds_damage_deep_in_the_file(path):
    assert schema.check_file(path, thorough=True) == LATEST
    damage_snapshots(path)
    with pytest.raises(SetupProblem, match="damaged"):
        schema.check_file(path, thorough=True)


@pytest.mark.parametrize("statement", ["CREATE TABLE songs (title TEXT)", "PRAGMA application_id=7"])
async def test_another_programs_database_is_refused(tmp_path, statement):
    query(tmp_path / "music.db", statement)
    await assert_refused_untouched(tmp_path / "music.db", "another program")


async def test_a_folder_is_refused(tmp_path):
    with pytest.raises(SetupProblem, match="Check that the path is a file"):
        await Database(tmp_path).open()


async def test_a_path_with_signs_that_a_uri_reserves_works(tmp_path):
    async with hosting(tmp_path / "Zoë's #1 100%" / "cain.db") as host:
        await host.begin_hunt()
        await host.restart()
        assert (await host.table()).stored


async def test_an_open_that_fails_late_leaves_no_connection_to_keep_the_process_alive(path, monkeypatch):
    monkeypatch.setattr(schema, "PRAGMAS", ["PRAGMA not valid"])
    opened = Database(path)
    try:
        with pytest.raises(SetupProblem):
            await opened.open()
        with pytest.raises(StoreFailed, match="closed"):
            await opened.run("SELECT 1")
    finally:
        await opened.close()


@pytest.mark.skipif(os.name != "posix", reason="file modes")
@pytest.mark.parametrize("mode", [None, 0o644], ids=["new", "copied in"])
async def test_only_the_owner_can_read_the_files(path, mode):
    if mode:
        path.chmod(mode)
    else:
        path.unlink()
    async with hosting(path) as host:
        await host.begin_hunt(at=ABROAD)
        back_up(path, path.with_name("copy"))
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()}
    assert modes == dict.fromkeys(["cain.db", "cain.db-wal", "cain.db-shm", "copy"], 0o600)


async def test_a_backup_during_play_is_a_whole_table_with_its_undo_history(host, path, tmp_path):
    await host.do(ADA, SetNumber("scrip", 1), request=1)
    await asyncio.gather(
        asyncio.to_thread(back_up, path, tmp_path / "copy.db"),
        *(host.do(ADA, SetNumber("scrip", scrip), request=scrip) for scrip in range(2, 30)),
    )
    async with hosting(tmp_path / "copy.db") as restored:
        scrip = (await restored.sheet(ADA)).scrip
        assert (await restored.logged())[-1].after == scrip >= 1
        await restored.do(ADMIN, Undo(), request=99)
        assert (await restored.sheet(ADA)).scrip == scrip - 1


async def test_a_backup_overwrites_nothing_and_needs_a_database(path, tmp_path):
    target = tmp_path / "precious"
    target.write_text("keep")
    with pytest.raises(SetupProblem, match="never overwrites"):
        back_up(path, target)
    assert target.read_text() == "keep"
    with pytest.raises(SetupProblem, match="no database"):
        back_up(tmp_path / "missing.db", tmp_path / "copy")


async def test_a_failed_backup_leaves_no_file(path, tmp_path):
    damage_snapshots(path)
    with pytest.raises(SetupProblem, match="failed"):
        back_up(path, tmp_path / "copy")
    assert [file.name for file in tmp_path.iterdir()] == ["data"]


async def test_only_automatic_backups_expire_and_after_thirty_days(path):
    kept = {"cain.db.v1-2.backup": 29, "mine.backup": 90, "cain.db.very-old.backup": 90}
    for name, days in {**kept, "cain.db.v1-1.backup": 31}.items():
        path.with_name(name).touch()
        os.utime(path.with_name(name), (time.time() - days * DAY,) * 2)
    async with hosting(path):
        assert {file.name for file in path.parent.glob("*.backup")} == set(kept)


async def test_a_migration_that_fails_again_and_again_keeps_one_backup(path, monkeypatch):
    add_migration(monkeypatch, "DELETE FROM missing;")
    now = time.time()
    for second in range(3):
        monkeypatch.setattr("time.time", lambda second=second: now + second)
        await assert_refused_untouched(path, "no such table")
    [backup] = path.parent.glob("*.backup")
    assert query(backup, "SELECT id FROM tables") == [(HERE.channel,)]


async def test_an_old_sqlite_is_named_before_anything_is_touched(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    await assert_refused_untouched(path, r"needs SQLite 3\.35 or later, and this Python has SQLite 3\.34\.1")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 0))
    async with hosting(path) as host:
        assert (await host.table()).stored


@pytest.mark.parametrize("erasure", [EraseTable(), ForgetMe()], ids=["erase", "forget"])
async def test_an_erasure_reaches_stale_copies_in_unused_space(host, erasure):
    await leave_stale_copy(host)
    await host.do(ADMIN, erasure, request=1)
    assert b"Quokkaberry" not in host.on_disk()


async def test_a_large_file_stays_due_for_its_vacuum_even_after_a_restart(host, monkeypatch):
    monkeypatch.setattr(database, "SMALL_BYTES", 0)
    await leave_stale_copy(host)
    await host.do(ADMIN, EraseTable(), request=1)
    assert b"HuntBegan" not in host.on_disk()
    assert b"Quokkaberry" in host.on_disk()
    await host.restart()
    assert await host.database.vacuum_due_since()
    await host.database.vacuum()
    assert await host.database.vacuum_due_since() is None
    assert b"Quokkaberry" not in host.on_disk()


@pytest.mark.parametrize("error", [ZeroDivisionError, asyncio.CancelledError])
async def test_a_failed_transaction_takes_no_other_write_with_it(host, error):
    records, begun = Records(host.database), asyncio.Event()

    async def fail():
        async with host.database.transaction() as run:
            await run("INSERT INTO notes VALUES ('inside', '1')", ())
            begun.set()
            await run("SELECT 1", ())
            raise error

    async def write_meanwhile():
        await begun.wait()
        await records.keep_note("outside", "1")

    await asyncio.gather(fail(), write_meanwhile(), return_exceptions=True)
    await host.restart()
    assert (await records.note("inside"), await records.note("outside")) == (None, "1")


async def test_a_late_delivery_record_does_not_outlive_its_table(host):
    records = Records(host.database)
    await records.keep_delivery(HERE.channel, b"board")
    assert await records.delivery(HERE.channel) == b"board"
    await host.do(ADMIN, EraseTable(), request=1)
    await records.keep_delivery(HERE.channel, b"late")
    assert await records.delivery(HERE.channel) is None


async def test_a_departure_dates_from_the_first_absence_and_ends_on_return(host):
    records = Records(host.database)
    await records.mark_departures([], now=100)
    await records.mark_departures([], now=200)
    assert (await records.departed_before(100), await records.departed_before(101)) == ([], [HERE.guild])
    await records.mark_departures([HERE.guild], now=300)
    assert await records.departed_before(999) == []
