"""The bot in the test's own process, on the loopback socket, where a test can also reach its insides."""

import asyncio
import logging
from contextlib import asynccontextmanager

import pytest

from bot import Settings, create_bot
from tests.support.dice import FakeDice
from tests.support.loopback.launcher import repoint
from tests.support.loopback.server import DEADLINE_SECONDS, TOKEN, Loopback, until
from tests.support.loopback.table import Table


class Stage:
    def __init__(self, discord, database):
        self.discord, self.database = discord, database
        self.dice = FakeDice.showing(4)

    @asynccontextmanager
    async def running(self, board_seconds=0):
        before = len(self.discord.gateway.identified)
        self.client = client = create_bot(
            Settings(database=self.database, board_seconds=board_seconds), self.dice
        )
        async with client:
            connection = asyncio.create_task(client.start(TOKEN))
            try:
                await until(lambda: len(self.discord.gateway.identified) > before or connection.done())
                yield
            finally:
                self.discord.mend()
                await client.close()
                await connection

    async def settle(self):
        """Wait until every interaction that has begun is answered, and the boards and DMs are current."""
        await self.client.responder.finish(DEADLINE_SECONDS)
        await asyncio.wait_for(self.client.delivery.settle(), DEADLINE_SECONDS)

    async def use(self, table, user, path, /, **options):
        exchange = await table.use(user, path, **options)
        await self.settle()
        return exchange

    async def hunting(self, players=2, **options):
        table = Table(self.discord, players)
        await table.begin(**options)
        await self.settle()
        return table

    async def logged(self, table):
        """How many actions have been stored, undoing and redoing included."""
        [(count,)] = await self.client.database.run(
            "SELECT count(*) FROM log WHERE table_id = ?", (table.id,)
        )
        return count


@pytest.fixture(name="empty_stage")
async def empty_stage_fixture(tmp_path, monkeypatch, caplog):
    """Retries come at once, and no reply is deferred just because the machine is busy."""
    monkeypatch.setattr("cogs.delivery.channels.RETRY_SECONDS", (0, 0))
    monkeypatch.setattr("cogs.delivery.worker.OUTAGE_SECONDS", 0.01)
    monkeypatch.setattr("cogs.answers.reply.PATIENCE_SECONDS", DEADLINE_SECONDS)
    async with Loopback() as discord:
        repoint(discord.port, monkeypatch.setattr)
        yield Stage(discord, tmp_path / "cain.sqlite3")
    crashes = [each for each in caplog.get_records("call") if each.exc_info and each.levelno >= logging.ERROR]
    assert not crashes, logging.Formatter().format(crashes[0])


@pytest.fixture(name="stage")
async def stage_fixture(empty_stage):
    async with empty_stage.running():
        yield empty_stage
