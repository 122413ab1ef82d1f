"""The benchmarks' cases are checked here. Nothing is timed."""

from benchmarks import cases
from benchmarks.playing import time_case
from benchmarks.replies import seat
from benchmarks.rig import BotRig
from cogs.features import COGS
from tests.support.command_reference import commands_of
from tests.support.crowded_table import fill_usual_table

CASES = [cases.PLAIN_ROLL, *cases.MAIN, *cases.OTHERS, *cases.FILES]


def test_every_command_has_a_benchmark():
    commands = {command.qualified_name for cog in COGS for command in commands_of(cog)}
    assert {case.step.command for case in CASES} == commands


async def test_each_case_is_played_and_shown_in_one_call_or_two_after_a_private_card_or_a_download():
    async with BotRig() as rig:
        base = await seat(rig, fill_usual_table)
        timings = {case.name: await time_case(rig, base, case, 1) for case in CASES}
    assert [name for name, timing in timings.items() if timing.refused] == [
        "/severe choose with no choice to make"
    ]
    assert max(timing.calls for timing in timings.values()) == 2
    assert {name.split(" an ")[0] for name, timing in timings.items() if timing.calls == 2} == {
        *("/hunt start", "/move", "/anomaly add", "/anomaly edit", "/lead reveal to one player"),
        *("/sheet import", "/table import"),
    }
