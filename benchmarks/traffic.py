"""Whole actions, with the board and the DM: `python -m benchmarks.traffic`.

The real process plays five-player fights against the loopback Discord, with veteran sheets and a hunt that has
pictures. Each action is delivered in full before the next, so no two share a board edit. Sizes are of request
bodies. Processor time is that of all the process's threads, read from /proc, so it needs Linux.
"""

import asyncio
import os
import sys
from collections import defaultdict
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.veterans import make_veterans
from rules.context import Actor
from rules.engine import Place
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.tags import AddTag
from tests.support.engine_table import hosting
from tests.support.loopback import payloads
from tests.support.loopback.process import Host
from tests.support.loopback.server import TOKEN, Loopback, until
from tests.support.loopback.table import Table, text

PLAYERS = 5
ROUNDS = 3
FIGHTS = 7
TARGET = 3.0  # times the bare bot's processor time
QUIET_SECONDS = 0.01
# Whether each player's roll is hard, and so fails, and its risk die. They move on by one player each round.
ROLLS = ((False, 4), (True, 3), (False, 6), (False, 2), (True, 5))


class Block(NamedTuple):
    actions: int
    seconds: float  # of processor time
    calls: dict  # by kind


def processor_seconds(process):
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9


class Meter:
    """Plays on one process, and counts what that costs."""

    def __init__(self, discord, process, table):
        self.discord, self.table = discord, table
        self._process = process
        self._threads = Path(f"/proc/{process.pid}/task")
        self._actions, self._start = 0, 0

    async def act(self, interaction):
        exchange = await self.discord.ask(interaction)
        await self._until_quiet()
        assert exchange.public, f"refused: {text(*exchange.replies)}"
        self._actions += 1
        return exchange

    def start(self):
        self.discord.calls.clear()
        self._actions, self._start = 0, self._seconds()

    def stop(self):
        calls = defaultdict(list)
        for call in self.discord.calls:
            calls[_kind_of(call, self.table)].append(call)
        return Block(self._actions, self._seconds() - self._start, calls)

    def _seconds(self):
        return processor_seconds(self._process)

    def _is_busy(self):
        states = (each.read_text().rpartition(")")[2].split()[0] for each in self._threads.glob("*/stat"))
        return any(state != "S" for state in states)

    async def _until_quiet(self):
        seen = None
        while seen != (seen := (len(self.discord.calls), self._seconds())) or self._is_busy():  # noqa: ASYNC110
            await asyncio.sleep(QUIET_SECONDS)


def _kind_of(call, table):
    if call.by_token:
        return "retiring buttons" if call.method == "PATCH" else "replies"
    if call.path.startswith(f"/channels/{table.id}/"):
        return "the board, with its picture" if call.files else "the board, or a post"
    return "the Admin's DM"


async def fight(meter):
    """Three rolls in five slash the execution tag. The Admin answers by button and by command in turn."""
    table, act, reactions = meter.table, meter.act, 0
    # A name of its own, so that no fight is shown a picture that was drawn for another.
    await act(table.command(table.admin, "tag add", name=f"Free ferryman {table.id % 1000}", length=4))
    await meter.discord.ask(table.command(table.admin, "anomaly edit", cat=7))
    await act(table.command(table.admin, "scene", kind="execution"))
    meter.start()
    for number in range(ROUNDS):
        for seat, player in enumerate(table.players):
            hard, risk = ROLLS[(seat + number) % PLAYERS]
            terms = {"skill": "force", "target": "Execution", "hard": hard, "risk": risk}
            roll = await act(table.command(player, "roll", **terms))
            if "Attack" in str(roll.public[-1]["components"]):
                reactions += 1
                by_command = table.command(table.admin, "reaction", kind="attack")
                await act(table.click(table.admin, roll.public, "Attack") if reactions % 2 else by_command)
        await act(table.command(table.admin, "round"))
    return meter.stop()


async def bare_rolls(meter, command, actions):
    table = meter.table
    await meter.act(table.command(table.admin, command, dice=4))
    meter.start()
    for _ in range(actions):
        await meter.act(table.command(table.admin, command, dice=4))
    return meter.stop()


async def _store_hunts(path, tables):
    """Each has a hidden clock that ticks every round, and so changes the Admin's DM."""
    async with hosting(path) as host:
        for table in tables:
            place, admin = Place(table.id, payloads.GUILD), Actor(table.admin, "Admin")
            await host.do(admin, StartHunt(prepared="low-water"), place)
            for player in table.players:
                await host.do(Actor(player, payloads.name_of(player)), Join(), place)
            await make_veterans(host.engine, place)
            await host.do(admin, AddTag(name="The dam gives", length=6, ticks="round", hidden=True), place)


@asynccontextmanager
async def real_bot(folder, fights):
    """Gives a meter for each fight."""
    async with Loopback() as discord:
        host, tables = (
            Host(discord, folder, "benchmarks.loaded_dice"),
            [Table(discord, PLAYERS) for _ in range(fights)],
        )
        await _store_hunts(host.database, tables)
        async with host.bot(CAIN_BOARD_SECONDS="0") as process:
            yield [Meter(discord, process, table) for table in tables]


@asynccontextmanager
async def bare_bot(folder):
    async with Loopback() as discord:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "benchmarks.bare_bot", str(discord.port), folder / "bare.sqlite3"),
            env=os.environ | {"DISCORD_TOKEN": TOKEN},
        )
        try:
            await until(lambda: discord.gateway.identified)
            yield Meter(discord, process, Table(discord))
        finally:
            process.kill()
            await process.wait()


async def measure(folder):
    """Blocks of ours and of the bare bot's, less the first of each, and one in which a domain has a box for rolls."""
    ours, bare = [], {"roll": [], "act": []}
    async with real_bot(folder, FIGHTS + 2) as [asked, *meters], bare_bot(folder) as bare_meter:
        for meter in meters:
            ours.append(await fight(meter))
            for command, blocks in bare.items():
                blocks.append(await bare_rolls(bare_meter, command, ours[-1].actions))
        await asked.act(asked.table.command(asked.table.admin, "pressure"))
        return ours[1:], bare["roll"][1:], bare["act"][1:], await fight(asked)


def _print_calls(heading, block):
    actions, _, calls = block
    print(f"{heading:32}{'calls':>8}{'limited':>9}{'bytes':>8}")
    every_call = [call for each in calls.values() for call in each]
    for kind, made in [*sorted(calls.items()), ("in all", every_call)]:
        limited, size = sum(not call.by_token for call in made), sum(call.size for call in made)
        print(f"{kind:32}{len(made) / actions:8.2f}{limited / actions:9.2f}{size / actions:8,.0f}")
    print()


def main():
    with TemporaryDirectory(dir=".") as folder:  # not the temporary folder, which may be in memory
        ours, bare, alike, asked = asyncio.run(measure(Path(folder).absolute()))
    _print_calls(f"For each of {ours[-1].actions} actions", ours[-1])
    _print_calls("With a domain that asks", asked)
    own, floor, least = (
        median(block.seconds / block.actions for block in blocks) for blocks in (ours, bare, alike)
    )
    print(f"Processor time: {floor * 1e6:,.0f} us for the bare bot")
    print(f"With a commit and retired buttons: {least * 1e6:,.0f} us, {least / floor:.2f} x")
    print(f"Ours: {own * 1e6:,.0f} us, {own / floor:.2f} x. The target is {TARGET} x")


if __name__ == "__main__":
    main()
