"""`kill -9` while the real process upgrades a database of format 1."""

import asyncio
import random
import shutil
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage.schema import MIGRATIONS, check_file
from tests.support.engine_table import HERE, hosting
from tests.support.loopback.server import until
from tests.support.soak import sized

FORMAT_1 = Path(__file__).parents[2] / "released" / "1" / "cain.db"
COPIES = range(1000, 1000 + sized(10, 40))
NOT_THE_GAMES = ("notes", "departures", "deliveries")  # a running bot writes to these by itself


def multiply(path):
    """Each copy of the one table is in a server of its own."""
    with closing(sqlite3.connect(path)) as database, database:
        for name in ("tables", "snapshots", "plans", "log", "members"):
            own = {"id": "?1", "guild": "?1"} if name == "tables" else {"id": "NULL", "table_id": "?1"}
            columns = [
                column for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", [name])
            ]
            database.executemany(
                f"""INSERT INTO {name} SELECT {", ".join(own.get(column, column) for column in columns)}
                FROM {name} WHERE {"id" if name == "tables" else "table_id"} = {HERE.channel}""",
                [(copy,) for copy in COPIES],
            )


def contents(path):
    version = check_file(path, thorough=True)
    with closing(sqlite3.connect(path)) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {name: database.execute(f"SELECT * FROM {name}").fetchall() for name in names}
    return version, {name: Counter(found) for name, found in rows.items() if name not in NOT_THE_GAMES}


def as_left(machine, folder):
    """Read from a copy, so that the bot is the first to open what the kill left."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for file in machine.folder.glob(f"{machine.database.name}*"):
        shutil.copy(file, folder)
    return contents(folder / machine.database.name)


def start_over(machine, original):
    for file in machine.folder.glob("*cain*"):
        file.unlink()
    shutil.copy(original, machine.database)


@pytest.mark.soak
async def test_a_kill_leaves_the_old_format_or_the_new_and_the_next_start_finishes(machine, tmp_path_factory):
    aside = tmp_path_factory.mktemp("aside")
    multiply(original := shutil.copy(FORMAT_1, aside))
    old = contents(Path(original))

    def has_begun():
        return any(machine.folder.glob("*.cain-unfinished")) or any(machine.folder.glob("*.backup"))

    start_over(machine, original)
    async with machine.spawn():
        await until(has_begun)
        began = time.monotonic()
        await until(lambda: machine.discord.gateway.identified)
        takes = time.monotonic() - began
    new = as_left(machine, aside / "left")
    assert (old[0], new[0]) == (1, len(MIGRATIONS))
    async with hosting(machine.database) as host:
        for copy in COPIES:
            assert (await host.engine.table(copy)).game.running

    kills, landed = sized(2, 50), Counter()
    for kill in range(kills):
        start_over(machine, original)
        async with machine.spawn() as bot:
            await until(has_begun)
            await asyncio.sleep(takes * (kill + random.random()) / kills)
            await bot.stop(signal.SIGKILL)
        left, backups = as_left(machine, aside / "left"), list(machine.folder.glob("*.backup"))
        assert left in (old, new)
        assert all(contents(backup) == old for backup in backups)
        assert backups or left == old
        landed["after it" if left == new else "in the migration" if backups else "in the backup"] += 1
        async with machine.bot() as bot:
            assert "Traceback" not in bot.output
        assert as_left(machine, aside / "left") == new
    assert landed["in the migration"] >= sized(0, 5)
    print(f"\n{kills} kills during an upgrade: {dict(landed)}. None left anything but a whole database.")
