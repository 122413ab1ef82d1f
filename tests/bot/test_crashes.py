"""`kill -9`, at any moment."""

import asyncio
import random
import signal
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from rules.context import Actor
from rules.engine import Place
from rules.features.condition import Stress
from rules.features.hunts import StartHunt
from rules.features.joining import Join, Switch
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.tension import Pressure, Tension
from tests.support.engine_table import hosting
from tests.support.loopback import payloads
from tests.support.loopback.server import until
from tests.support.loopback.table import Table, text
from tests.support.soak import sized

TABLES = 10
TRAVELLERS = 5
ACTIONS = {
    "hunt start": StartHunt,
    "hunt join": Join,
    "scene": NextScene,
    "tension": Tension,
    "pressure": Pressure,
    "sheet bring": Switch,
    "stress": Stress,
    "roll": Roll,
}


class Witness:
    """Plays, and remembers what it asked for. No die is left to chance, so the same can be played again."""

    def __init__(self, discord):
        self.discord = discord
        self.asked = {}  # the user, the action and the exchange, by interaction
        self.travellers = {payloads.snowflake() for _ in range(TRAVELLERS)}
        self.random = random.Random()

    async def send(self, table, user, command, /, **options):
        payload = table.command(user, command, **options)
        exchange = await self.discord.send(payload)
        self.asked[exchange.id] = user, ACTIONS[command](**options), exchange
        await exchange.acknowledged.wait()

    async def begin(self, table):
        await self.send(table, table.admin, "hunt start", type="ogre")
        for player in table.players:
            await self.send(table, player, "hunt join")
        await self.send(table, table.admin, "scene")

    async def play_as_admin(self, table):
        while True:
            await self.send(table, table.admin, "tension")  # a scene, tension, pressure and a move at once
            if self.random.random() < 0.4:
                await self.send(table, table.admin, "pressure", change=-1)

    async def play_as(self, player, table):
        while True:
            await self.send(table, player, "stress", amount=-5)
            await self.send(table, player, "stress", amount=self.random.randint(1, 2))
            await self.send(table, player, "roll", dice=1, rolled="4", risk=self.random.randint(1, 6))

    async def travel(self, player, table, tables):
        """From one running hunt to another, with a different stress each time."""
        while True:
            left, table = table, self.random.choice([each for each in tables if each is not table])
            await self.send(table, player, "sheet bring", channel=payloads.ChannelMention(left.id))
            await self.send(table, player, "stress", amount=self.random.choice((-2, -1, 1)))

    def exchanges(self):
        return [exchange for _, _, exchange in self.asked.values()]


async def check(witness, tables, path):
    """Each table must be just what its log makes of it, and the log must hold all that was shown. Returns its ids."""
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        log = database.execute(
            f"SELECT table_id, request FROM log WHERE table_id IN ({','.join('?' * len(tables))}) ORDER BY id",
            [table.id for table in tables],
        ).fetchall()
        seats = set(database.execute("SELECT owner, table_id FROM characters"))
    entries = Counter(request for _, request in log)
    for request, found in entries.items():  # a move is logged where it starts, and then where it ends
        assert found == (2 if isinstance(witness.asked[request][1], Switch) else 1)
    logged, acted_at = set(entries), {request: table for table, request in log}
    assert {exchange.id for exchange in witness.exchanges() if exchange.public} <= logged

    async with hosting(path) as stored, hosting() as replayed:
        for request, table in acted_at.items():
            user, action, _ = witness.asked[request]
            actor = Actor(user, payloads.name_of(user))
            await replayed.do(actor, action, Place(table, payloads.GUILD), request)
        kept = [await stored.engine.table(table.id) for table in tables]
        assert kept == [await replayed.engine.table(table.id) for table in tables]
    for traveller in witness.travellers:
        [table] = [table.id for table in kept if traveller in table.game.sheets]
        assert [seat for seat in seats if seat[0] == traveller] == [(traveller, table)]
    return logged


@pytest.mark.soak
@pytest.mark.parametrize("crowd", [True, False], ids=["all play", "only moves"])
async def test_no_kill_loses_an_answered_action_or_applies_one_in_part_or_twice(machine, crowd):
    discord, figures = machine.discord, Counter()
    kills, earlier = sized(3, 200 if crowd else 50), None
    for kill in range(kills + 1):
        async with machine.bot(CAIN_BOARD_SECONDS="0.05") as bot:
            if earlier:
                # The bot was the first to open the file after the kill. Now all that it left unanswered comes again.
                witness, tables = earlier
                logged = await check(witness, tables, machine.database)
                unanswered = [exchange for exchange in witness.exchanges() if exchange.kind is None]
                figures["answered"] += len(witness.asked) - len(unanswered)
                figures["unanswered"] += len(unanswered)
                figures["unanswered, yet stored"] += sum(exchange.id in logged for exchange in unanswered)
                for exchange in unanswered:
                    if isinstance(witness.asked[exchange.id][1], Switch):
                        figures[
                            f"moves cut short, {'stored' if exchange.id in logged else 'not stored'}"
                        ] += 1
                figures["moves"] += sum(isinstance(witness.asked[each][1], Switch) for each in logged)
                await asyncio.gather(*(discord.ask(exchange.payload) for exchange in unanswered))
                await until(lambda: all(text(*each.replies) for each in unanswered))  # noqa: B023
                assert await check(witness, tables, machine.database) >= logged
                discord.calls.clear()
                discord.rest.exchanges.clear()
            if kill < kills:
                earlier = await play_until_killed(discord, bot, crowd)
            assert "Traceback" not in bot.output
    assert (await machine.run("doctor"))[0] == 0
    assert figures["unanswered"], "no kill came in mid-play"
    assert crowd or figures["moves cut short, stored"] >= sized(0, 1), "no kill came in mid-move"
    print(f"\n{kills} kills. Interactions: {dict(figures)}. None lost, half applied or applied twice.")


async def play_until_killed(discord, bot, crowd):
    """A move waits for two tables, so in a crowd few of them finish."""
    witness, tables = Witness(discord), [Table(discord) for _ in range(TABLES)]
    await asyncio.wait_for(asyncio.gather(*map(witness.begin, tables)), 60)
    busy = tables if crowd else []
    players = [witness.play_as(player, table) for table in busy for player in table.players]
    for traveller, table in zip(witness.travellers, tables, strict=False):
        await witness.send(table, traveller, "hunt join")
        players.append(witness.travel(traveller, table, tables))
    load = asyncio.gather(*players, *map(witness.play_as_admin, busy))
    await asyncio.sleep(random.uniform(0.01, 0.3))
    await bot.stop(signal.SIGKILL)
    load.cancel()
    await asyncio.wait([load])
    return witness, tables


async def test_a_board_that_a_kill_left_behind_is_caught_up_at_the_next_start(machine):
    table = Table(machine.discord)
    async with machine.bot(CAIN_BOARD_SECONDS="60"):
        await table.begin()
        await until(lambda: table.dms() and table.board())
        await table.use(table.admin, "pressure")
        await until(lambda: "Pressure 1/6" in text(*table.messages()))
    assert "Pressure 0/6" in table.board()
    async with machine.bot():
        await until(lambda: "Pressure 1/6" in table.board())
    assert text(*table.messages()).count("Executioners") == 1
