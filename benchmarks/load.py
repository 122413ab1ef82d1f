"""The real process under load, over the loopback socket and on disk: `python -m benchmarks.load [PART ...]`.

It has no targets, since Discord's own limit comes far sooner. Run a part at two sizes to see that its cost for
each action stays level. The simulated Discord runs in this process. Memory is read from /proc, so it needs Linux.
"""

import argparse
import asyncio
import os
import sqlite3
import time
from contextlib import asynccontextmanager, closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.slow_disk import slow_disk
from benchmarks.traffic import processor_seconds
from benchmarks.veterans import make_veterans
from bot.serve import shorten_pauses
from rules.context import Actor
from rules.engine import Place
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.scenes import NextScene
from tests.support.engine_table import hosting
from tests.support.loopback import payloads
from tests.support.loopback.process import Host
from tests.support.loopback.rest import DEFERRAL
from tests.support.loopback.server import Loopback, until
from tests.support.loopback.table import Table

PLAYERS = 5
STARTS = 5
SETTLE_SECONDS = 3  # discord.py takes two to call itself ready, and the housekeeping follows
IN_TURN_AT_ONCE = 20
FLAT_TABLES = 100
CHECKPOINTS = 10


class Run:
    """A machine whose database holds `tables`, each with a hunt under way."""

    def __init__(self, machine, tables):
        self.machine, self.discord, self.tables = machine, machine.discord, tables
        self.turns = {table: _turns(table) for table in tables}
        self.answered, self.waits, self.deferred = [], [], 0

    async def act(self, table, due=None):
        """A wait counts from when the action was `due`, so that falling behind is not hidden."""
        due = due or time.perf_counter()
        exchange = await self.discord.ask(next(self.turns[table]))
        self.answered.append(exchange.id)
        self.waits.append(exchange.acknowledged_at - due)
        if exchange.kind == DEFERRAL:
            self.deferred += 1
            await until(lambda: exchange.replies[0]["embeds"])
        del self.discord.rest.exchanges[exchange.payload["token"]]

    async def act_in_turn(self, tables):
        queue = iter(tables)

        async def work():
            for table in queue:
                await self.act(table)

        await asyncio.gather(*(work() for _ in range(IN_TURN_AT_ONCE)))

    def lost(self):
        with closing(sqlite3.connect(f"file:{self.machine.database}?mode=ro", uri=True)) as database:
            return len(
                set(self.answered) - {request for (request,) in database.execute("SELECT request FROM log")}
            )


def _turns(table):
    """Actions that each change the table, and that can go on for ever."""
    for player in cycle(table.players):
        yield table.command(player, "stress", amount=1)
        yield table.command(player, "roll", skill="force")
        yield table.command(table.admin, "tension", change=1)
        yield table.command(player, "stress", amount=-1)
        yield table.command(table.admin, "tension", change=-1)


@asynccontextmanager
async def _prepared(options, count, *, veterans=False):
    with TemporaryDirectory(dir=options.folder and options.folder.absolute()) as folder:
        async with Loopback(remembers=False) as discord:
            machine = Host(discord, Path(folder))
            tables = [Table(discord, PLAYERS) for _ in range(count)]
            await _store(machine.database, tables, veterans)
            yield Run(machine, tables)


async def _store(path, tables, veterans):
    async with hosting(path) as host:
        await host.database.run("PRAGMA synchronous=OFF")
        for table in tables:
            place = Place(table.id, payloads.GUILD)
            steps = [(table.admin, StartHunt("ogre")), *((each, Join()) for each in table.players)]
            for user, action in [*steps, (table.admin, NextScene())]:
                await host.do(Actor(user, payloads.name_of(user)), action, place)
            if veterans:
                await make_veterans(host.engine, place)


def megabytes(process, line="VmRSS"):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split(f"{line}:")[1].split()[0]) * 1024 / 1e6


def _sync_seconds(folder):
    times = []
    with (folder / "sync").open("wb", buffering=0) as file:
        for _ in range(200):
            file.write(bytes(4096))
            start = time.perf_counter()
            os.fsync(file.fileno())
            times.append(time.perf_counter() - start)
    return median(times)


def _on_its_disk(run, options):
    folder, added = run.machine.folder, options.slow_sync
    print(f"The disk syncs in {_sync_seconds(folder) * 1000:.2f} ms (median), and {added:g} ms is added.")
    return run.machine.bot(**slow_disk(folder, added) if added else {})


async def throughput(options):
    async with (
        _prepared(options, options.tables, veterans=not options.blank) as run,
        _on_its_disk(run, options) as bot,
    ):
        await asyncio.sleep(SETTLE_SECONDS)
        await run.act_in_turn(run.tables)
        shorten_pauses()  # or this process's own pauses would count as the bot's

        async def paced(number, table, start):
            for tick in range(number, int(options.rate * options.seconds), options.tables):
                due = start + tick / options.rate
                await asyncio.sleep(due - time.perf_counter())
                await run.act(table, due)

        async def flat_out(number, table, start):
            while time.perf_counter() < start + options.seconds:
                await run.act(table)

        for label, play in (
            (f"offered {options.rate:,} a second", paced),
            ("each as fast as it can", flat_out),
        ):
            run.waits, run.deferred, start = [], 0, time.perf_counter()
            used = processor_seconds(bot)
            await asyncio.gather(*(play(number, table, start) for number, table in enumerate(run.tables)))
            rate, waits = len(run.waits) / (time.perf_counter() - start), sorted(run.waits)
            each = (processor_seconds(bot) - used) / len(waits)
            p50, p99 = (waits[int(len(waits) * share)] * 1000 for share in (0.5, 0.99))
            print(
                f"{options.tables:,} tables, {label}: {rate:,.0f} actions a second, p50 {p50:.1f} ms, "
                f"p99 {p99:.1f} ms, {run.deferred} deferred, {run.lost()} lost, "
                f"{each * 1e6:.0f} us of processor each, {megabytes(bot):.0f} MB"
            )


async def idle(options):
    async with _prepared(options, 0) as run, run.machine.bot() as bot:
        await asyncio.sleep(SETTLE_SECONDS)
        print(f"Idle: {megabytes(bot):.1f} MB")


async def stored(options):
    async with _prepared(options, options.stored) as run, run.machine.bot() as bot:
        await run.act_in_turn(run.tables)
        print(
            f"{options.stored:,} stored tables played in turn: {megabytes(bot):.1f} MB, "
            f"at most {megabytes(bot, 'VmHWM'):.1f} MB, {run.lost()} lost"
        )


async def flat(options):
    async with _prepared(options, FLAT_TABLES) as run, run.machine.bot() as bot:
        stride, sizes, tables = options.actions // CHECKPOINTS, [], cycle(run.tables)
        for _ in range(CHECKPOINTS):
            await run.act_in_turn(islice(tables, stride))
            sizes.append(f"{megabytes(bot):.1f}")
        print(
            f"MB after each {stride:,} actions at {FLAT_TABLES} tables: {', '.join(sizes)}; {run.lost()} lost"
        )


async def start(options):
    for count in (0, options.stored):
        async with _prepared(options, count) as run:
            times = []
            for _ in range(STARTS):
                began = time.perf_counter()
                async with run.machine.bot() as bot:
                    table = run.tables[-1] if count else Table(run.discord)
                    times.append((await table.use(table.admin, "help")).acknowledged_at - began)
                    await bot.stop()
            print(
                f"Start to first answer with {count:,} stored tables: {median(times):.2f} s (median of {STARTS})"
            )


PARTS = {part.__name__: part for part in (throughput, idle, stored, flat, start)}


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--tables", type=int, default=1000, help="throughput: tables that play at once")
    parser.add_argument("--rate", type=int, default=1000, help="throughput: actions offered a second")
    parser.add_argument("--seconds", type=float, default=20, help="throughput: the length of each run")
    parser.add_argument(
        "--slow-sync", type=float, default=0, metavar="MS", help="throughput: added to each sync"
    )
    parser.add_argument("--blank", action="store_true", help="throughput: sheets with no traits")
    parser.add_argument("--stored", type=int, default=10_000, help="stored, start: tables in the database")
    parser.add_argument("--actions", type=int, default=100_000, help="flat: how many in all")
    parser.add_argument("--folder", type=Path, help="on the disk to measure (default: the temporary folder)")
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in options.parts or PARTS:
        asyncio.run(PARTS[name](options))


if __name__ == "__main__":
    main()
