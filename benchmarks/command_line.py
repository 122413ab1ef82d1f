"""The command line, from start to exit."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.replies import lengthen_log, seat
from benchmarks.rig import BotRig
from tests.support.crowded_table import fill_usual_table


async def command_line():
    """`cain-bot` with --help, doctor (without a token) and backup, on a table with a long log."""
    with TemporaryDirectory() as folder:
        database = Path(folder) / "cain.sqlite3"
        async with BotRig(database) as rig:
            await seat(rig, fill_usual_table)
            await lengthen_log(rig)
        print(f"Database: {database.stat().st_size / 1e6:.1f} MB")
        for arguments in (["--help"], ["doctor"], ["backup", "copy"]):
            seconds = median(_run(arguments, database) for _ in range(5))
            print(f"cain-bot {arguments[0]:10}{seconds * 1e3:6.0f} ms")


def _run(arguments, database):
    database.with_name("copy").unlink(missing_ok=True)
    environment = os.environ | {"CAIN_DATABASE": str(database), "DISCORD_TOKEN": ""}
    start = perf_counter()
    subprocess.run(
        [sys.executable, "-m", "bot", *arguments], cwd=database.parent, env=environment, capture_output=True
    )
    return perf_counter() - start
