"""The real engine on the real store, without Discord."""

from contextlib import asynccontextmanager
from itertools import count

from bot.storage.database import Database
from bot.storage.schema import IN_MEMORY
from bot.storage.store import SqliteStore
from rules.context import Actor
from rules.engine import Engine, Place, Procedure, Request, perform
from rules.events.log import read_events
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.store import picture_id
from tests.support.dice import FakeDice

# As long as Discord's own ids, since the log is searched for them as text.
ADMIN = Actor(700_000_000_000_000_001, "Admin")
ADA = Actor(700_000_000_000_000_002, "Ada")
BO = Actor(700_000_000_000_000_003, "Bo")
MANAGER = Actor(700_000_000_000_000_004, "Manager", manages_server=True)

HERE = Place(10, guild=1)
THERE = Place(20, guild=1)
THREAD = Place(11, guild=1, parent=HERE.channel)
ABROAD = Place(30, guild=2)
DM = Place(40)


class EngineHost:
    """One installation of the bot."""

    def __init__(self, store, dice, database=None):
        self.store, self.dice, self.database = store, dice, database
        self.engine = Engine(store, dice)
        self._requests = count(900_000_000_000_000_000)

    async def restart(self):
        await self.database.close()
        await self.database.open()
        self.engine = Engine(self.store, self.dice)

    async def do(self, actor, intent, at=HERE, request=None, pictures=()):
        asked = Request(
            request or next(self._requests), at, actor, {picture_id(data): data for data in pictures}
        )
        if isinstance(intent, Procedure):
            return await perform(self.engine, asked, intent)
        return await self.engine.play(asked, intent)

    async def begin_hunt(self, *players, at=HERE, **options):
        await self.do(ADMIN, StartHunt(type="ogre", **options), at)
        for player in players:
            await self.do(player, Join(), at)

    async def table(self, at=HERE):
        """The table in memory, which has to be the one that a restarted bot would read."""
        table = await self.engine.table_at(at)
        assert table == await Engine(self.store, self.dice).table_at(at)
        return table

    async def sheet(self, player, at=HERE):
        return (await self.table(at)).game.sheets[player.id]

    async def logged(self, at=HERE):
        entries = await self.store.entries(at.channel)
        return [event for entry in entries for event in read_events(entry.public, entry.format)]

    def on_disk(self):
        """Every byte of the database and of the files beside it."""
        return b"".join(path.read_bytes() for path in self.database.path.parent.iterdir())


@asynccontextmanager
async def hosting(path=IN_MEMORY):
    database = Database(path)
    host = EngineHost(SqliteStore(database), FakeDice.showing(4), database)
    await host.database.open()
    try:
        yield host
    finally:
        await host.database.close()
