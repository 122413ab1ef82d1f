"""A database that is empty or damaged, and a backup that is cut short."""

import asyncio
import os
import signal
import sqlite3
import time
from contextlib import closing

import pytest

from bot.problems import SetupProblem
from bot.storage import schema
from bot.storage.backups import back_up
from bot.storage.database import SMALL_BYTES, prepare_file
from tests.support.engine_table import ADA, hosting
from tests.support.loopback.server import until

PAGE = 4096


def pad(path, size):
    with closing(sqlite3.connect(path)) as database, database:
        database.executemany(
            "INSERT INTO notes VALUES (?, hex(zeroblob(1000)))", [(f"pad {n}",) for n in range(size // 2000)]
        )


def zero_page(path, number):
    with path.open("r+b") as file:
        file.seek((number - 1) * PAGE)
        file.write(bytes(PAGE))


async def test_a_start_notices_any_zeroed_page_of_a_table_or_an_index(tmp_path):
    async with hosting(path := tmp_path / "cain.db") as host:
        await host.begin_hunt(ADA)
        roots = await host.database.run("SELECT rootpage FROM sqlite_master WHERE rootpage")
    sound = path.read_bytes()
    for (page,) in [(1,), *roots]:
        path.write_bytes(sound)
        zero_page(path, page)
        damaged = path.read_bytes()
        with pytest.raises(SetupProblem, match="is damaged"):
            prepare_file(path)
        assert path.read_bytes() == damaged


async def test_a_large_file_is_checked_too_and_damage_stops_the_start(machine):
    prepare_file(machine.database)
    pad(machine.database, SMALL_BYTES)
    zero_page(machine.database, 1000)
    code, output = await machine.run()
    assert not machine.discord.gateway.identified
    assert code == 1
    assert "is damaged" in output
    assert "Traceback" not in output


async def test_an_empty_file_is_neither_sound_nor_worth_a_backup(machine):
    machine.database.touch()
    for code, output in await asyncio.gather(machine.run("doctor"), machine.run("backup", "copy")):
        assert code == 1
        assert "is empty" in output
    assert machine.database.stat().st_size == 0
    assert not (machine.folder / "copy").exists()


def test_a_start_on_an_empty_file_says_so_and_one_on_no_file_does_not(tmp_path, caplog):
    prepare_file(tmp_path / "new.db")
    assert not caplog.text
    (tmp_path / "empty.db").touch()
    prepare_file(tmp_path / "empty.db")
    assert "was empty" in caplog.text


@pytest.mark.parametrize("gone", [False, True], ids=["emptied", "deleted"])
def test_a_log_that_has_lost_its_database_is_kept(tmp_path, gone):
    path, log = tmp_path / "cain.db", tmp_path / "cain.db-wal"
    log.write_bytes(b"the latest actions")
    if not gone:
        path.touch()
    with pytest.raises(SetupProblem, match="-wal file"):
        prepare_file(path)
    assert log.read_bytes() == b"the latest actions"


async def test_a_killed_backup_leaves_nothing_under_its_name_and_a_later_one_clears_up(machine):
    prepare_file(machine.database)
    pad(machine.database, 50_000_000)
    folder = machine.folder / "backups"
    async with machine.spawn("backup", "backups/copy") as backup:
        await until(lambda: any(folder.glob("*")))
        await backup.stop(signal.SIGKILL)
    if (folder / "copy").exists():  # it beat the kill
        assert schema.check_file(folder / "copy", thorough=True)
    for left in folder.iterdir():
        os.utime(left, (time.time() - 3601,) * 2)
    (folder / "under-way.cain-unfinished").touch()
    back_up(machine.database, folder / "next")
    assert {file.name for file in folder.iterdir()} - {"copy"} == {"next", "under-way.cain-unfinished"}


def test_a_backup_does_not_overwrite_a_file_that_appears_meanwhile(tmp_path, monkeypatch):
    prepare_file(path := tmp_path / "cain.db")
    target = tmp_path / "copy"
    monkeypatch.setattr("bot.storage.backups._copy_rows", lambda *_: target.write_text("keep"))
    with pytest.raises(SetupProblem, match="never overwrites"):
        back_up(path, target)
    assert target.read_text() == "keep"
