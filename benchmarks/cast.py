"""What a large server adds to a reply."""

from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.rig import CHANNEL, BotRig
from rules import limits
from rules.context import Actor
from rules.engine import Place, Request
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from tests.support.loopback import payloads

ADMIN, PLAYER, CROWD = 800_000_000_000_000_001, 800_000_000_000_000_002, 810_000_000_000_000_000
ROUNDS = 40
SET_UP = [
    (PLAYER, "hunt join", {"name": "Rook"}),
    (PLAYER, "sheet set", {"field": "xp", "value": 1}),
    (PLAYER, "sheet retire", {}),
    (PLAYER, "hunt join", {"name": "Vesper"}),
    (PLAYER, "sheet set", {"field": "xp", "value": 1}),
]
ROUND = [
    (ADMIN, "hunt start", {"type": "ogre"}),
    (PLAYER, "sheet switch", {"name": "Rook"}),
    (PLAYER, "hunt join", {"name": "Vesper"}),
    (PLAYER, "roll", {"skill": "force"}),
    (ADMIN, "undo", {}),
    (PLAYER, "sheet list", {}),
    (PLAYER, "sheet list", {"everyone": True}),
    (ADMIN, "hunt fail", {}),
]


async def cast():
    """One table on disk, in a server with 20 other characters and in one with 1,000."""
    times = defaultdict(lambda: ([], []))
    with TemporaryDirectory() as folder:
        async with BotRig(Path(folder) / "small") as small, BotRig(Path(folder) / "large") as large:
            for rig, characters in ((small, 20), (large, 1000)):
                await _fill_server(rig.engine, characters)
                for step in SET_UP:
                    await _time(rig, *step)
            for _ in range(ROUNDS):
                for user, command, options in ROUND:
                    name = f"/{command}" + " everyone" * ("everyone" in options)
                    for rig, column in zip((small, large), times[name], strict=True):
                        column.append(await _time(rig, user, command, options))
    print(f"{'us':24}{20:>7}{1000:>7}{'ratio':>7}")
    for name, columns in times.items():
        few, many = map(median, columns)
        print(f"{name:24}{few * 1e6:7.0f}{many * 1e6:7.0f}{many / few:7.2f}")


async def _time(rig, user, command, options):
    seconds = await rig.time(payloads.COMMAND, payloads.command(command, options), user, CHANNEL)
    assert rig.refusal is None, f"/{command}: {rig.refusal}"
    return seconds


async def _fill_server(engine, characters):
    for number in range(characters):
        place = Place(CROWD + number // limits.EXECUTIONERS, payloads.GUILD)
        player = Actor(CROWD + number, f"Agent {number}")
        opening = [StartHunt(type="ogre")] if number % limits.EXECUTIONERS == 0 else []
        for action in (*opening, Join()):
            await engine.play(Request(payloads.snowflake(), place, player), action)
