"""Erased text leaves the files, and the VACUUM that sees to it loses nothing and makes nobody miss a reply."""

import asyncio
import random
import signal
import sys
import threading
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from bot.storage.database import Database
from bot.storage.schema import reading
from tests.support.loopback.rest import DEFERRAL
from tests.support.loopback.server import DEADLINE_SECONDS, until
from tests.support.loopback.table import text
from tests.support.soak import sized

ADD = "INSERT INTO words VALUES (?, ?, ?)"


@pytest.fixture
async def database(tmp_path):
    """Ten owners' words, mingled."""
    database = Database(tmp_path / "cain.db")
    await database.open()
    await database.run("CREATE TABLE words (id INTEGER PRIMARY KEY, owner, text)")
    async with database.transaction() as run:
        for number in range(500):
            await run(ADD, (number, number % 10, f"<owner {number % 10}>" * 30))
    yield database
    await database.close()


def on_disk(database):
    found = b""
    for file in database.path.parent.iterdir():
        with suppress(FileNotFoundError):
            found += file.read_bytes()
    return found


async def erase(database, owner):
    async with database.erasure() as run:
        await run("DELETE FROM words WHERE owner = ?", (owner,))


async def leave_stale_copy(database):
    await database.run("PRAGMA secure_delete=OFF")
    await database.run(ADD, (-1, None, "Quokkaberry" * 1000))
    await database.run("DELETE FROM words WHERE id = -1")
    await database.run("PRAGMA secure_delete=ON")


async def added(database):
    return [number for (number,) in await database.run("SELECT id FROM words WHERE id >= 1000")]


@asynccontextmanager
async def in_mid_vacuum(database):
    """Holds the database's thread inside a VACUUM. Yields the task that waits for it."""
    begun, held, freed = threading.Event(), threading.Event(), threading.Event()

    def hold():
        if begun.is_set():
            held.set()
            freed.wait(DEADLINE_SECONDS)

    await database.connection.set_trace_callback(lambda statement: statement == "VACUUM" and begun.set())
    await database.connection.set_progress_handler(hold, 10)
    vacuum = asyncio.create_task(database.vacuum())
    try:
        await until(held.is_set)
        yield vacuum
    finally:
        freed.set()
        await asyncio.wait([vacuum])


async def test_commands_and_clicks_defer_during_a_vacuum_and_then_count(stage, monkeypatch):
    table = await stage.hunting()
    asked = await stage.use(table, table.admin, "table erase")
    other = await stage.hunting()
    monkeypatch.setattr("cogs.answers.reply.PATIENCE_SECONDS", 0.05)
    async with in_mid_vacuum(stage.client.database):
        command = await other.use(other.players[0], "stress", amount=2)
        click = await stage.discord.ask(table.click(table.admin, asked.replies, "Erase it for good"))
        assert (command.kind, click.kind) == (DEFERRAL, DEFERRAL)
        assert "Stress 2/6" not in text(*other.messages())
    await stage.settle()
    assert "Stress 2/6" in text(*other.messages())
    assert await stage.logged(table) == 0


async def test_an_erasure_does_not_wait_for_a_backup_and_the_text_goes_at_the_next_try(database):
    await leave_stale_copy(database)
    with reading(database.path) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT 1 FROM words").fetchall()
        await database.run(
            f"PRAGMA busy_timeout={2000 * DEADLINE_SECONDS}"
        )  # so that any wait fails the test
        await asyncio.wait_for(erase(database, 3), DEADLINE_SECONDS)
        await database.run(ADD, (1001, 1, "play goes on"))
        assert backup.execute("SELECT count(*) FROM words WHERE owner = 3").fetchall() == [(50,)]
        assert await database.vacuum_due_since()
    await database.vacuum()
    assert not any(erased in on_disk(database) for erased in (b"<owner 3>", b"Quokkaberry"))
    assert await added(database) == [1001]


async def test_a_vacuum_that_a_stop_cut_short_is_still_due_after_the_next_start(database, monkeypatch):
    monkeypatch.setattr("bot.storage.database.SMALL_BYTES", 0)
    await leave_stale_copy(database)
    await erase(database, 0)
    async with in_mid_vacuum(database) as vacuum:
        vacuum.cancel()
        await asyncio.wait([vacuum])
    await database.close()
    assert b"Quokkaberry" in on_disk(database)
    await database.open()
    assert await database.vacuum_due_since()
    await database.vacuum()
    assert b"Quokkaberry" not in on_disk(database)
    assert await database.run("SELECT count(*) FROM words") == [(450,)]


async def test_a_later_erasure_does_not_put_off_the_vacuum_of_an_earlier_one(database, monkeypatch):
    monkeypatch.setattr("bot.storage.database.SMALL_BYTES", 0)
    await erase(database, 0)
    await database.run("UPDATE notes SET value = 1000")
    await erase(database, 1)
    assert await database.vacuum_due_since() == 1000


async def test_a_vacuum_keeps_a_link_to_the_database_and_its_mode(database, tmp_path):
    await database.close()
    (link := tmp_path / "link.db").symlink_to(database.path)
    linked = Database(link)
    await linked.open()
    await leave_stale_copy(linked)
    await erase(linked, 0)
    await linked.close()
    assert link.is_symlink()
    assert link.stat().st_mode & 0o777 == 0o600
    assert b"Quokkaberry" not in on_disk(database)


WRITE_AND_ERASE = """
import asyncio, itertools, pathlib, sys
from bot.storage.database import Database

async def write(database):
    for number in itertools.count(int(sys.argv[2])):
        await database.run("INSERT INTO words VALUES (?, 1, 'x')", (number,))
        print(number, flush=True)

async def erase(database):
    while True:
        async with database.erasure():
            pass

def note(statement):
    if statement == "VACUUM" or statement.startswith(("PRAGMA", "DELETE FROM notes")):
        print(statement, file=sys.stderr, flush=True)

async def main():
    database = Database(pathlib.Path(sys.argv[1]))
    await database.open()
    await database.connection.set_trace_callback(note)
    await asyncio.gather(write(database), erase(database))

asyncio.run(main())
"""


@pytest.mark.soak
async def test_no_kill_during_a_vacuum_loses_a_commit(database):
    await database.run("CREATE TABLE filler AS SELECT randomblob(10000) FROM words")
    await database.close()
    moments, kills, in_vacuum, stored = random.Random(1), sized(3, 200), 0, []
    for _ in range(kills):
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", WRITE_AND_ERASE, database.path, str(1000 + len(stored))),
            cwd=Path(__file__).parents[3],
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        confirmed = await child.stdout.readline()
        await asyncio.sleep(moments.uniform(0, 0.15))
        child.send_signal(signal.SIGKILL)
        numbers, statements = await child.communicate()
        confirmed += numbers
        in_vacuum += statements.endswith(b"VACUUM\n")
        await database.open()
        stored = await added(database)
        assert stored == list(range(1000, 1000 + len(stored)))
        assert stored[-1] >= int(confirmed.split()[-1])
        assert await database.run("SELECT count(*) FROM filler") == [(500,)]
        assert await database.run("PRAGMA integrity_check") == [("ok",)]
        await database.close()
    assert in_vacuum >= sized(0, 20)
    print(f"\n{kills} kills, {in_vacuum} of them during VACUUM. None of {len(stored)} commits was lost.")
