"""The longest wait that other work causes a table, in a large database: `python -m benchmarks.waits`.

One table acts at a steady rate through the real engine, with synced commits. A wait counts from when the action
was due. The tables that are erased have a long log, with each entry on a page of its own, as months of play among
other tables leave it. It needs three times the database's size on the disk, and removes its files.
"""

import argparse
import asyncio
import os
import sys
from itertools import count, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.documents import photo
from bot.serve import shorten_pauses
from bot.storage.schema import check_file
from cogs.pictures.background_drawing import _map, map_picture
from cogs.pictures.shapes import MapLead
from cogs.pictures.uploads import MOST_STORED_BYTES, accept_picture
from rules import limits
from rules.context import Actor
from rules.documents.plan import Handout, Lead, Plan, Profile
from rules.engine import Place, Request
from rules.features.condition import Stress
from rules.features.joining import Join
from rules.features.prep.builder import Prepare
from rules.features.tables.erasing import EraseTable, ForgetMe
from rules.features.tables.moving import ImportTable, MoveHere
from rules.files.table_file import read_table, write_table
from rules.store import picture_id
from tests.support.crowded_table import ADMIN, USUAL_PLAYERS, fill_usual_table
from tests.support.engine_table import hosting

BYSTANDER = Place(1, guild=1)
FIRST_OTHER_TABLE = 10**9
OTHER_TABLES = 1000
ENTRIES_APART = 20  # more than a page holds
VICTIMS_A_ROUND = 4
QUIET_SECONDS = 5


def _pick(numbers, index, otherwise):
    return f"ifnull(json_extract('{numbers}', '$[' || ({index}) || ']'), {otherwise})"


class Bench:
    def __init__(self, host, options):
        self.host, self.options = host, options
        self._places = (Place(channel, guild=channel) for channel in count(2))
        self._requests = count(1, 10**8)
        self.victims = []

    async def fill(self):
        run = self.host.database.run
        await run("PRAGMA synchronous=OFF")
        await fill_usual_table(self.host.engine, BYSTANDER)
        for number in range(VICTIMS_A_ROUND * self.options.rounds):
            place, leaver = next(self._places), Actor(800_000_000_000_000_000 + number, "Leaver")
            await fill_usual_table(self.host.engine, place)
            await self.host.do(leaver, Join(), place)
            self.victims.append((place, leaver))
        await self._copy_last_entry(self.options.entries, self.victims)
        while self.host.database.path.stat().st_size < self.options.megabytes * 1e6:
            await self._copy_last_entry(1000)
        await self.host.restart()
        os.sync()

    async def _copy_last_entry(self, turns, victims=()):
        """In each turn every victim gets one copy, and other tables the rest. One turn in five is the leavers'."""
        run, apart = self.host.database.run, max(ENTRIES_APART, len(victims))
        columns = await run("SELECT name FROM pragma_table_info('log') WHERE NOT pk")
        values = {name: name for (name,) in columns}
        tables = [place.channel for place, _ in victims]
        values["table_id"] = _pick(tables, f"n % {apart}", f"{FIRST_OTHER_TABLE} + n / 500 % {OTHER_TABLES}")
        values["actor"] = _pick([leaver.id for _, leaver in victims], f"n % {5 * apart}", "actor")
        values["request"] = f"{next(self._requests)} + n"
        await run(
            f"""WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {turns * apart})
            INSERT INTO log ({", ".join(values)}) SELECT {", ".join(values.values())}
            FROM (SELECT * FROM log WHERE table_id = {BYSTANDER.channel} ORDER BY request DESC LIMIT 1), numbers"""
        )

    async def watch(self, work):
        """The seconds that the work takes, and the bystander's longest wait until just after it."""
        start, longest, end = perf_counter(), 0, float("inf")

        def note_end(_):
            nonlocal end
            end = perf_counter()

        job = asyncio.ensure_future(work)
        job.add_done_callback(note_end)
        for tick, amount in enumerate(cycle((1, -1))):
            due = start + tick / self.options.rate
            if due > end + 0.2 and amount > 0:
                break
            await asyncio.sleep(due - perf_counter())
            await self.host.do(USUAL_PLAYERS[3], Stress(amount=amount), BYSTANDER)
            longest = max(longest, perf_counter() - due)
        await job
        return end - start, longest

    # Each of these prepares one piece of work, and returns it.

    async def nothing(self):
        return asyncio.sleep(QUIET_SECONDS)

    async def exporting(self):
        return self._export()

    async def importing(self):
        async def take_in(data):
            file = await asyncio.to_thread(read_table, data)
            await self.host.do(ADMIN, ImportTable(file), next(self._places))

        return take_in(await self._export())

    async def moving(self):
        old, _ = self.victims.pop()
        return self.host.do(ADMIN, MoveHere(old.channel), next(self._places)._replace(guild=old.guild))

    async def forgetting(self):
        place, leaver = self.victims.pop()
        return self.host.do(leaver, ForgetMe(), place)

    async def erasing(self):
        place, _ = self.victims.pop()
        return self.host.do(ADMIN, EraseTable(), place)

    async def adding_pictures(self):
        """A table's whole quota, in the largest pictures."""
        data = [os.urandom(MOST_STORED_BYTES) for _ in range(limits.TABLE_PICTURE_BYTES // MOST_STORED_BYTES)]
        pictures = {picture_id(each): each for each in data}
        handouts = [Handout(picture=key, name=key) for key in pictures]
        leads = [Lead(name=f"Lead {n}", handouts=handouts[n::10]) for n in range(10)]
        self.pictured = next(self._places)
        request = Request(next(self._requests), self.pictured, ADMIN, pictures)
        return self.host.engine.play(
            request, Prepare(plan=Plan(anomalies=[Profile(type="ogre")], leads=leads))
        )

    async def scaling_a_photo(self):
        return accept_picture(photo(1), "photo.jpg")

    async def drawing_a_map(self):
        """The most leads, each with the most links."""
        names = [f"Lead {n}" for n in range(limits.LEADS)]
        onward = [tuple((names * 2)[n + 1 : n + 1 + limits.LINKS]) for n in range(limits.LEADS)]
        _map.cache_clear()  # or only the first round would draw
        return map_picture(
            [MapLead(name, "place", True, True, (), to) for name, to in zip(names, onward, strict=True)]
        )

    async def reading_pictures(self):
        place, store = self.pictured, self.host.store.pictures
        return store.read(await store.reachable(place.guild, place.channel), place.guild, place.channel)

    async def erasing_pictures(self):
        return self.host.do(ADMIN, EraseTable(), self.pictured)

    async def backup(self):
        return self._back_up()

    async def erasing_during_a_backup(self):
        async def both():
            backup = asyncio.create_task(self._back_up())
            while not (backup.done() or any(self.host.database.path.parent.glob("*.cain-unfinished"))):
                await asyncio.wait([backup], timeout=0.01)
            await (await self.erasing())
            await backup

        return both()

    async def vacuum(self):
        return self.host.database.vacuum()

    async def trimming_logs(self):
        return self.host.store.trim_logs()

    async def check_at_start(self):
        return asyncio.to_thread(check_file, self.host.database.path, thorough=True)

    async def _export(self):
        place, _ = self.victims[-1]
        table, entries = await self.host.engine.table_at(place), await self.host.store.entries(place.channel)
        return (await asyncio.to_thread(write_table, table, entries))[0]

    async def _back_up(self):
        path = self.host.database.path
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "bot", "backup", path.with_name("copy")),
            env=os.environ | {"CAIN_DATABASE": str(path)},
            stdout=asyncio.subprocess.DEVNULL,
        )
        assert await child.wait() == 0


WORK = (
    *(Bench.nothing, Bench.exporting, Bench.importing, Bench.moving, Bench.forgetting, Bench.erasing),
    *(Bench.adding_pictures, Bench.reading_pictures, Bench.erasing_pictures),
    *(Bench.scaling_a_photo, Bench.drawing_a_map),
    *(Bench.backup, Bench.erasing_during_a_backup, Bench.vacuum, Bench.trimming_logs, Bench.check_at_start),
)


async def measure(options, folder):
    async with hosting(folder / "cain.sqlite3") as host:
        bench = Bench(host, options)
        await bench.fill()
        shorten_pauses()
        print(
            f"Database: {host.database.path.stat().st_size / 1e6:.0f} MB. Load average: {os.getloadavg()[0]:.1f}"
        )
        results = {work: [] for work in WORK if not options.only or work.__name__ in options.only}
        for _ in range(options.rounds):  # in turn, so that a slow spell falls on all
            for work, found in results.items():
                found.append(await bench.watch(await work(bench)))
                (folder / "copy").unlink(missing_ok=True)
                os.sync()
        print(f"{'':26}{'takes, s':>9}   longest wait in each round, ms")
        for work, found in results.items():
            waits = " ".join(f"{longest * 1e3:5.0f}" for _, longest in found)
            print(f"{work.__name__.replace('_', ' '):26}{median(took for took, _ in found):9.2f}   {waits}")


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.waits", description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="the size of the database")
    parser.add_argument(
        "--entries", type=int, default=10_000, help="in the log of an erased or imported table"
    )
    parser.add_argument("--rate", type=int, default=50, help="the bystander's actions a second")
    parser.add_argument("--only", nargs="+", choices=[work.__name__ for work in WORK], metavar="WORK")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--folder", type=Path, default=Path(), help="on the disk to measure")
    options = parser.parse_args(arguments)
    with TemporaryDirectory(dir=options.folder.absolute()) as folder:
        asyncio.run(measure(options, Path(folder)))


if __name__ == "__main__":
    main()
