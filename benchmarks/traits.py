"""What traits add to a reply."""

from statistics import median

from benchmarks import cases
from benchmarks.playing import measure, play, time_case
from benchmarks.replies import PASSES, seat
from benchmarks.rig import CHANNEL, BotRig, floor
from rules.documents.library import MOST_IN_LIBRARY
from tests.support.crowded_table import fill_usual_table
from tests.support.loopback import payloads


async def traits():
    """A roll in a fight with 30 traits on the sheet, beside the same roll with none."""
    quiet = {"abilities": ["Painkiller", "Dust to Dust", "Castle", "Rapture", "Bare Teeth"]}
    quiet["marks"] = ["Brutal Arms", "Laden Back", "Mending Chest", "Hawk Eyes"]
    rows = {
        "blank": cases.Case(cases.VETERAN_ROLL, cases.arriving_with({})),
        "30 traits, none to offer": cases.Case(
            cases.VETERAN_ROLL, cases.arriving_with(cases.VETERAN | quiet)
        ),
        "30 traits, with boxes and uses": cases.Case(cases.VETERAN_ROLL, cases.THIRTY_TRAITS),
        "/use with a roll": next(case for case in cases.OTHERS if case.step.command == "use"),
    }
    times, floors = {name: [] for name in rows}, []
    async with BotRig() as rig:
        base = await seat(rig, fill_usual_table)
        for _ in range(PASSES):
            floors.append(await floor(1000))
            for name, case in rows.items():
                timing = await time_case(rig, base, case, 200)
                assert not timing.refused, f"{name}: {rig.refusal}"
                times[name].append(timing.seconds)
        await rig.restore(base)
        for step in cases.THIRTY_TRAITS:
            await play(rig, step)
        typing = payloads.command("use", {"name": "e"}, "name")
        event = (
            payloads.AUTOCOMPLETE,
            typing,
            cases.user_id(await rig.engine.table(CHANNEL), cases.STRANGER),
            CHANNEL,
            None,
        )
        times["/use autocomplete"] = [(await measure(rig, event, 200)).seconds]
    print(f"{'':34}{'us':>6}{'x floor':>9}{'x blank':>9}")
    for name, each in times.items():
        seconds = median(each)
        print(
            f"{name:34}{seconds * 1e6:6.0f}{seconds / median(floors):9.1f}{seconds / median(times['blank']):9.2f}"
        )


async def lookups():
    """Autocomplete over the catalogue and a full library, for a player with 30 traits and for the Admin."""
    own = (
        f'[[powers]]\nname = "Needle {number}"\ntext = "{"Words. " * 285}"\n'
        for number in range(MOST_IN_LIBRARY)
    )
    asked = [("lookup", cases.STRANGER), ("lookup", cases.ADMIN), ("sheet learn", cases.STRANGER)]
    asked += [("library edit", cases.ADMIN), ("library remove", cases.ADMIN)]
    typings = ("", "e", "needle 5", "inner f", "iner furnice")
    print(f"{'x floor, having typed':26}" + "".join(f"{typed!r:>16}" for typed in typings))
    async with BotRig() as rig:
        await seat(rig, fill_usual_table)
        for step in (
            *cases.THIRTY_TRAITS,
            cases.admin("library load", file=cases.Upload("".join(own).encode())),
        ):
            await play(rig, step)
            assert rig.refusal is None, rig.refusal
        table = await rig.engine.table(CHANNEL)
        for command, who in asked:
            ratios = []
            for typed in typings:
                typing = payloads.command(command, {"name": typed}, "name")
                event = payloads.AUTOCOMPLETE, typing, cases.user_id(table, who), CHANNEL
                seconds = median([await rig.time(*event) for _ in range(300)])
                ratios.append(seconds / await floor(500))
            label = f"/{command}, {'Admin' if who == cases.ADMIN else 'player'}"
            print(f"{label:26}" + "".join(f"{ratio:16.1f}" for ratio in ratios))
