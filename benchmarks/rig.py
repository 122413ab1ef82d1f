"""Feeds raw gateway events to a client, and times each until its reply is about to leave."""

import asyncio
import random
from contextlib import ExitStack, contextmanager
from itertools import cycle
from statistics import median
from time import perf_counter
from typing import NamedTuple
from unittest.mock import patch

import aiosqlite
import discord
import orjson  # what discord.py reads and writes JSON with
from discord import app_commands
from discord.webhook.async_ import async_context

from bot import Settings, create_bot
from bot.serve import shorten_pauses
from bot.storage.schema import IN_MEMORY, PRAGMAS
from cogs.answers import composing
from cogs.messages.objects import sending
from cogs.pictures import background_drawing
from rules.context import Actor
from rules.engine import Outcome, Place, Request
from rules.intents import Action
from rules.state.base import decode, encode
from rules.state.table import Game, Table
from rules.store import TableWrite
from rules.traits.index import holders
from tests.support.dice import FakeDice
from tests.support.loopback import payloads
from tests.support.loopback.rest import DEFERRAL, DEFERRED_UPDATE
from tests.support.loopback.shortcut import Shortcut

CHANNEL = 900_000_000_000_000_100
EMPTY_CHANNEL = 900_000_000_000_000_200


class Saved(NamedTuple):
    table: Table
    empty: Table
    rows: dict


class Rig(Shortcut):
    """Stands where the network would be, for one client."""

    def __init__(self, client):
        super().__init__(client)
        self.sent = []  # every call's body since the last event
        self.uploads = {}
        self._replied = self._token = None
        self._placeholder = {}  # what a deferral has fixed of the reply that follows it

    async def connect(self):
        self.client.http.get_from_cdn = self._download
        return await super().connect(payloads.guild(channels=(CHANNEL, EMPTY_CHANNEL)))

    async def time(self, kind, data, user, channel=CHANNEL, source=None):
        """Seconds from the event's bytes to the reply's. A bare acknowledgement is not yet the reply."""
        event = payloads.interaction(kind, data, user, channel, source=source)
        raw, self._token = orjson.dumps(event), event["token"]
        async_context.set(self)
        self.sent, self._replied = [], asyncio.get_running_loop().create_future()
        start = perf_counter()
        self.client._connection.parse_interaction_create(orjson.loads(raw))
        end, task = await self._replied
        await task
        return end - start

    async def request(self, route, session, *, payload=None, multipart=None, **_):
        if route.webhook_token != self._token:  # an earlier card is losing its buttons
            return payloads.message(1, CHANNEL)
        raw = multipart[0]["value"] if multipart else orjson.dumps(payload)
        now, body, first = perf_counter(), orjson.loads(raw), route.path.endswith("/callback")
        if first and body["type"] in (DEFERRAL, DEFERRED_UPDATE):
            self._placeholder = body.get("data") or {"flags": payloads.EPHEMERAL}
            self.sent.append({})
        elif self._replied.done():
            self.sent.append(body)
        else:
            self._replied.set_result((now, asyncio.current_task()))
            self.sent.append(body["data"] if first else body | self._placeholder)
        return payloads.callback_result(1, 4) if first else payloads.message(1, CHANNEL)

    async def _request_as_bot(self, route, *, json=None, **_):
        if route.path == "/users/@me/channels":
            return payloads.dm_channel(2, 2)
        if "/members/" in route.path:
            return payloads.member(2)
        if route.path.endswith("/pins"):
            return {"items": [], "has_more": False}
        if json and "-" in json.get("nonce", ""):  # a result, and not the board or a DM
            self.sent.append(json)
        return payloads.message(payloads.snowflake(), CHANNEL)

    async def _download(self, url):
        return self.uploads[url]


class BotRig(Rig):
    """The board is edited at most once a minute here, so its work stays out of the timings."""

    def __init__(self, database=IN_MEMORY):
        self.dice = FakeDice(otherwise=cycle(random.Random(1).choices(range(1, 7), k=1009)).__next__)
        super().__init__(create_bot(Settings(database=database, board_seconds=60), self.dice))
        self.engine = self.client.engine
        self.refusal = None
        refuse = self.client.responder._refuse

        async def note_refusal(exchange, refusal, intent):
            self.refusal = refusal
            await refuse(exchange, refusal, intent)

        self.client.responder._refuse = note_refusal

    async def __aenter__(self):
        await self.connect()
        await self.client.database.open()
        await self.client.add_commands()
        shorten_pauses()
        return self

    async def __aexit__(self, *_):
        await self.client.delivery.close(0)
        await self.client.database.close()

    async def time(self, *event, **where):
        self.refusal = None
        return await super().time(*event, **where)

    async def time_library_alone(self, event, rounds):
        """The same command and the same reply, in stock objects, with nothing of ours between them."""
        with patch("cogs.answers.reply.sending", wraps=sending) as sent:
            await self.time(*event)
        [message] = sent.call_args_list[0].args

        async def answer(interaction, _):
            await interaction.response.send_message(**sending(message))

        with self._answering(answer):
            return median([await self.time(*event) for _ in range(rounds)])

    async def time_without_rules(self, event, rounds):
        """The same command, write and card, for an action that is handed its events and runs no rule or trait."""
        saved, times = await self.save(), []
        with patch("cogs.answers.composing.for_outcome", wraps=composing.for_outcome) as composed:
            await self.time(*event)
        replay = _Replay(composed.call_args.args[-1])

        async def answer(interaction, _):
            await self.client.responder.answer(interaction, replay)

        with self._answering(answer), patch("rules.engine.answer_moments", lambda _: None):
            for _ in range(rounds):
                await self.restore(saved)
                times.append(await self.time(*event))
        return median(times)

    @contextmanager
    def _answering(self, answer):
        with ExitStack() as patches:
            for cog in self.client.cogs.values():
                patches.enter_context(patch.object(cog, "answer", answer))
            yield

    async def save(self):
        rows = {name: await self.client.database.run(f"SELECT * FROM {name}") for name in _DOCUMENT_TABLES}
        return Saved(*await self._tables(), rows)

    async def _tables(self):
        return [await self.engine.table(channel, payloads.GUILD) for channel in (CHANNEL, EMPTY_CHANNEL)]

    async def restore(self, saved):
        """Put the tables back, cached as they are between two actions."""
        background_drawing._map.cache_clear()  # or a map would be timed as drawn already
        (*tables, rows), run = saved, self.client.database.run
        pairs = list(zip(tables, await self._tables(), strict=True))
        if rewritten := any(then.documents != now.documents for then, now in pairs):
            for name, kept in rows.items():
                await run(f"DELETE FROM {name}")
                for row in kept:
                    await run(f"INSERT INTO {name} VALUES ({', '.join('?' * len(row))})", row)
        for then, now in pairs:
            if rewritten or (then.game, then.desk) != (now.game, now.desk):
                await self._put_back(then, now)

    async def _put_back(self, then, now):
        if then.stored and then.documents == now.documents:
            request = Request(
                payloads.snowflake(), Place(then.id, then.guild), Actor(then.desk.admin or 1, "")
            )
            await self.engine.play(request, _PutBack(then))
            return
        async with self.engine.writing(then.id):
            await self._drop(then.id)
            if then.stored:
                desk, game, members = encode(then.desk), encode(then.game), encode(then.members())
                await self.engine.store.commit(
                    TableWrite(then.id, then.guild, desk, game, then.step, False, members, None)
                )
        await self.engine.table(then.id, then.guild)
        if then.stored:  # which makes the next action's copy
            await self._put_back(then, then)

    async def _drop(self, table):
        """Not `erase`, which rewrites the database and so makes SQLite compile every statement again."""
        await self.client.database.run("DELETE FROM tables WHERE id = ?", (table,))
        for name in ("snapshots", "log", "members"):
            await self.client.database.run(f"DELETE FROM {name} WHERE table_id = ?", (table,))


_DOCUMENT_TABLES = ("versions", "characters")


class _Replay(Action):
    """Ends as an earlier action did, with no work."""

    interlude = True

    outcome: Outcome

    def without_change(self, table, actor, dice):
        return None if self.outcome.changed else self.outcome.public

    def apply(self, context):
        outcome = self.outcome
        context.game, context.public, context.prompts = outcome.table.game, outcome.public, outcome.prompts


class _PutBack(Action):
    interlude = True

    saved: Table

    def apply(self, context):
        context.game, context.desk = (
            decode(encode(self.saved.game), Game, context.table.documents),
            self.saved.desk,
        )
        context.game.index_slot.inherit(context.table.game.index_slot)
        holders(context.game)  # the index of traits is at hand for any action but a table's first


async def floor(rounds, database=None):
    """A bare discord.py command that sends a fixed embed, after one synced insert if there is a `database`."""
    client = discord.Client(intents=discord.Intents(guilds=True))
    tree = app_commands.CommandTree(client)
    embed = discord.Embed(title="Ada rolls 4 dice", description="6 4 2 1: 2 successes")
    async with aiosqlite.connect(database or IN_MEMORY, isolation_level=None) as connection:
        for statement in (*PRAGMAS, "CREATE TABLE IF NOT EXISTS rolls (id INTEGER PRIMARY KEY, dice)"):
            await connection.execute_fetchall(statement)

        @tree.command()
        async def roll(interaction: discord.Interaction, dice: int):
            if database:
                await connection.execute_fetchall("INSERT INTO rolls VALUES (?, ?)", (interaction.id, dice))
            await interaction.response.send_message(embed=embed)

        rig = await Rig(client).connect()
        data = payloads.command("roll", {"dice": 4})
        return median([await rig.time(payloads.COMMAND, data, 1) for _ in range(rounds)])
