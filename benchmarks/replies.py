"""The time from an event to its reply, beside a bare discord.py command in the same run."""

import asyncio
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import cases
from benchmarks.playing import command_event, play, time_case, time_controls, time_suggestions
from benchmarks.rig import CHANNEL, EMPTY_CHANNEL, BotRig, floor
from benchmarks.veterans import fill_full_table, fill_veteran_table
from cogs.pictures.background_drawing import strip_picture
from cogs.pictures.shapes import StripTag
from rules.engine import Place
from rules.files.table_file import write_table
from rules.state.base import encode
from rules.traits.index import holder_of
from tests.support.loopback import payloads

LONG_LOG = 10_000
PASSES = 9  # each has a block of the floor's and one of ours, and the median block of each counts
TARGETS = {"roll": 11, "use": 11, "tension": 3.8}  # times the floor, less one insert
PLAIN_ROLL_TARGET = 2.0


def _blast(table):
    """As the suggestion that is picked sends it."""
    sheet = table.game.sheets[cases.user_id(table, cases.PLAYER)]
    return next(held.key for held in holder_of(table.game, sheet).traits if held.name == "Blast")


USE = cases.Case(cases.player("use", name=_blast, target=cases.the_anomaly), cases.FIGHT, "in a fight")


async def seat(rig, fill):
    await fill(rig.engine, Place(CHANNEL, payloads.GUILD))
    for step in cases.SET_UP:
        await play(rig, step)
    return await rig.save()


async def lengthen_log(rig):
    for number in range(LONG_LOG):
        await play(rig, cases.player("roll", dice=3, target="none") if number % 50 else cases.admin("scene"))


async def main_commands():
    """The commands of ordinary play, on disk: at a veteran table, at every limit, and with a long log."""
    with TemporaryDirectory(dir=".") as name:  # not the temporary folder, which may be in memory
        folder = Path(name)
        async with (
            BotRig(folder / "usual") as usual,
            BotRig(folder / "full") as full,
            BotRig(folder / "old") as old,
        ):
            bases = {rig: await seat(rig, fill_veteran_table) for rig in (usual, old)}
            bases[full] = await seat(full, fill_full_table)
            await lengthen_log(old)
            growth = len(encode(bases[full].table.game)) / len(encode(bases[usual].table.game))
            timed = (cases.PLAIN_ROLL, USE, *cases.MAIN)
            floors, inserts, times, alone, ruleless = [], [], {}, {}, {}
            for _ in range(PASSES):
                floors.append(await floor(1000))
                inserts.append(await floor(200, folder / "floor") - floors[-1])
                for case in timed:
                    for rig, rounds in ((usual, 100), (full, 10), (old, 50)):
                        timing = await time_case(rig, bases[rig], case, rounds)
                        assert not timing.refused, f"{case.name}: {rig.refusal}"
                        times.setdefault(case.name, {}).setdefault(rig, []).append(timing.seconds)
                    for found, time in (
                        (alone, usual.time_library_alone),
                        (ruleless, usual.time_without_rules),
                    ):
                        event = await _ready_for(usual, bases[usual], case)
                        found.setdefault(case.name, []).append(await time(event, 100))
    bare, insert = median(floors), median(inserts)
    print(f"Floor: {bare * 1e6:.0f} us. One bare synced insert adds {insert * 1e6:.0f} us")
    print(
        f"The table at every limit has {growth:.0f} x the stored state. Cost should grow no faster than that."
    )
    print(
        f"{'':24}{'us':>6}{'x floor, less the insert':>26}{'target':>8}{'discord.py alone':>18}"
        f"{'no rules':>12}{'limits x':>10}{'long log x':>12}"
    )
    for case in timed:
        own, at_limits, long = (median(times[case.name][rig]) for rig in (usual, full, old))
        plain = case is cases.PLAIN_ROLL
        saving, target = (0, PLAIN_ROLL_TARGET) if plain else (insert, TARGETS.get(case.step.command, ""))
        work, around = own - saving, median(ruleless[case.name]) - saving
        print(
            f"{case.name:24}{own * 1e6:6.0f}{work / bare:26.1f}{target:>8}{median(alone[case.name]) / bare:18.1f}"
            f"{around / bare:12.1f}{at_limits / own:10.1f}{long / own:12.2f}"
        )


async def _ready_for(rig, base, case):
    """Plays what comes before a case, and gives its event."""
    await rig.restore(base)
    for step in case.after:
        await play(rig, step)
    return (await command_event(rig, case.step))[:4]


async def time_everything(fill, rounds):
    """Timings by name, for each of commands, controls and autocomplete."""
    commands, controls = {}, {}
    async with BotRig() as rig:
        base = await seat(rig, fill)
        for case in (cases.PLAIN_ROLL, *cases.MAIN, *cases.OTHERS, *cases.FILES):
            timing = await time_case(rig, base, case, rounds)
            commands[case.name] = timing._replace(with_file=case in cases.FILES)
            channel = EMPTY_CHANNEL if case.step.elsewhere else CHANNEL
            await time_controls(rig, controls, rounds, cases.user_id(base.table, case.step.who), channel)
        return {
            "Commands": commands,
            "Controls": controls,
            "Autocomplete": await time_suggestions(rig, base, rounds),
        }


async def everything():
    """Every command, control and autocomplete, at a usual table and at every limit."""
    floors = [await floor(2000)]
    usual = await time_everything(fill_veteran_table, 31)
    floors.append(await floor(2000))
    crowded = await time_everything(fill_full_table, 3)
    bare = median(floors)
    for group, timings in usual.items():
        print(f"\n{group:40}{'us':>7}{'x floor':>9}{'calls':>7}{'at limits, us':>15}")
        for name, timing in sorted(timings.items(), key=lambda pair: (pair[1].with_file, pair[1].seconds)):
            full = crowded[group].get(name)
            at_limits = "-" if full is None or full.refused > timing.refused else f"{full.seconds * 1e6:.0f}"
            notes = " file" * timing.with_file + " refused" * timing.refused
            print(
                f"{name:40}{timing.seconds * 1e6:7.0f}{timing.seconds / bare:9.1f}"
                f"{timing.calls:7}{at_limits:>15}{notes}"
            )
        ratios = [timing.seconds / bare for timing in timings.values() if not timing.with_file]
        print(
            f"{len(ratios)} without files: median {median(ratios):.1f} x the floor of {bare * 1e6:.0f} us, "
            f"worst {max(ratios):.1f} x, {sum(ratio > 15 for ratio in ratios)} over 15 x"
        )


async def stalls():
    """How long files and pictures take, and how long they hold up the event loop."""
    print(f"{'':24}{'usual ms':>10}{'stall ms':>10}{'largest ms':>12}{'stall ms':>10}")
    rows = {}
    for fill in (fill_veteran_table, fill_full_table):
        async with BotRig() as rig:
            base = await seat(rig, fill)
            if fill is fill_full_table:
                await lengthen_log(rig)
            tags = tuple(StripTag(tag.name, 1, tag.length, tag.kind) for tag in base.table.hunt.tags)
            rows.setdefault("board picture", []).append(await _watched(strip_picture(tags)))
            whole = cases.Upload(write_table(base.table, await rig.engine.store.entries(CHANNEL))[0])
            for case in cases.FILES:
                await rig.restore(base)
                step = (
                    case.step._replace(options={"file": whole}) if case.name == "/table import" else case.step
                )
                event = await command_event(rig, step)
                rows.setdefault(case.name, []).append(await _watched(rig.time(*event[:4])))
    for name, ((time, stall), (largest, longest)) in rows.items():
        print(f"{name:24}{time * 1e3:10.1f}{stall * 1e3:10.1f}{largest * 1e3:12.1f}{longest * 1e3:10.1f}")


async def _watched(work):
    """The seconds that it takes, and the longest that a 1 ms sleep overran meanwhile."""
    task, start, longest = asyncio.ensure_future(work), perf_counter(), 0
    while not task.done():
        before = perf_counter()
        await asyncio.wait([task], timeout=0.001)
        longest = max(longest, perf_counter() - before - 0.001)
    await task
    return perf_counter() - start, longest
