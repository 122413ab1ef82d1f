"""What large hunts, long histories and many characters cost: `python -m benchmarks.growth`.

Each case runs on the real engine with synced commits, at a usual size and then at ten times that or at its limit.
"""

import asyncio
import random
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from rules.documents.character import TRAIT_GROUPS
from rules.documents.plan import Lead, Plan, Profile
from rules.documents.trait import Trait
from rules.features.joining import Join, Switch
from rules.features.prep.builder import EditPlan, Prepare
from rules.features.tables.undo import Restore, restorable
from rules.intents import Action
from tests.support.engine_table import ADA, ADMIN, HERE, hosting


def prose(size, seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("etaoinshrdlu", k=5)) for _ in range(2000)]
    return " ".join(rng.choices(words, k=size // 6))


class WriteTraits(Action):
    each: int

    def apply(self, context):
        character = context.edit(context.sheet(None).character)
        for group in TRAIT_GROUPS[1:]:
            text, effects = (
                prose(1900, group),
                [{"dice": 1, "ask": f"Box {n}", "skill": "force"} for n in range(12)],
            )
            character.traits(group)[:] = [
                Trait(name=f"{group} {n}", text=text, effects=effects) for n in range(self.each)
            ]


async def timed(work):
    start = perf_counter()
    await work
    return (perf_counter() - start) * 1e3


async def longest_stall(work):
    """The longest that any other table would wait for the event loop meanwhile, in ms."""
    job, longest = asyncio.ensure_future(work), 0
    while not job.done():
        longest = max(longest, await timed(asyncio.sleep(0.001)))
    await job
    return longest


async def megabytes(host):
    await host.restart()
    return host.database.path.stat().st_size / 1e6


async def edits(host, size, times):
    leads = [Lead(name=f"Lead {n}", notes=prose(size // 40, n)) for n in range(40)]
    await host.do(
        ADMIN, Prepare(plan=Plan(title="Long", anomalies=[Profile(type="ogre", host="H")], leads=leads))
    )
    before = await megabytes(host)
    took = [await timed(host.do(ADMIN, EditPlan(prepared="Long", host=f"Host {n}"))) for n in range(times)]
    grown = await megabytes(host) - before
    oldest = (await restorable(host.engine, await host.table(), ADMIN.id))[-1]
    restoring = await timed(host.do(ADMIN, Restore(edit=oldest.id)))
    print(
        f"{times} edits to a {size / 1e6} MB hunt: the file grows by {grown:.2f} MB, "
        f"an edit takes {median(took):.0f} ms, and restoring the oldest {restoring:.0f} ms"
    )


async def characters(host, many, traits):
    await host.begin_hunt()
    for number in range(many):
        await host.do(ADA, Join(name=f"Executioner {number}", fresh=True))
        await host.do(ADA, WriteTraits(each=traits // 4))
    await host.restart()
    suggesting = median([await timed(host.engine.cast_names(HERE.guild, ADA.id)) for _ in range(9)])
    start = perf_counter()
    stall = await longest_stall(host.do(ADA, Switch(name="Executioner 0")))
    print(
        f"{many} characters of {traits} long traits: suggestions take {suggesting:.1f} ms. "
        f"Switching takes {perf_counter() - start:.2f} s, and holds up other tables for {stall:.0f} ms at most"
    )


CASES = (
    (edits, 200_000, 40),
    (edits, 2_000_000, 40),
    (edits, 2_000_000, 400),
    (characters, 5, 24),
    (characters, 50, 24),
    (characters, 7, 240),
)


async def main():
    for case, *sizes in CASES:
        with TemporaryDirectory(dir=Path.cwd()) as folder:
            async with hosting(Path(folder) / "cain.sqlite3") as host:
                await case(host, *sizes)


if __name__ == "__main__":
    asyncio.run(main())
