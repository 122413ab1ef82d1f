"""What no interaction sets off: boards that a crash left behind, and data that is no longer needed."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime

import discord

from bot.storage.database import Database
from bot.storage.documents import DocumentReader
from bot.storage.records import Records
from cogs.delivery.courier import Courier
from rules import limits
from rules.engine import Engine
from rules.procedures.erasure import erase_server
from rules.store import StoreFailed

log = logging.getLogger(__name__)

GRACE_DAYS = 30
DAY = 86400
SWEEP_SECONDS = 3600
_BEHIND = "boards_behind"


class Housekeeper:
    def __init__(self, client: discord.Client, engine: Engine, courier: Courier, database: Database) -> None:
        self._client = client
        self._engine = engine
        self._courier = courier
        self._database = database
        self._records = Records(database)
        self._on_duty = False
        self._behind: list[int] = []
        self._half_erased: list[int] = []
        self._next_rewrite = 0
        self._playing: set[int] = set()  # servers heard from since the last sweep
        self._saving: set[asyncio.Task[None]] = set()

    async def sign_on(self) -> None:
        """The last run may have left boards out of date, and erasures on the disk."""
        if await self._records.note(_BEHIND):
            self._behind = await self._records.played_last()
        self._half_erased = self._engine.store.tables_with_remains()
        await self._records.keep_note(_BEHIND, "maybe")
        self._on_duty = True

    async def sign_off(self) -> None:
        if self._on_duty and not self._behind:
            with suppress(StoreFailed):
                await self._records.keep_note(_BEHIND, "")

    async def run(self) -> None:
        while True:
            await self._client.wait_until_ready()  # only now are the servers and their names known
            while self._half_erased:
                self._courier.follow_erasure(self._half_erased.pop())
            while self._behind:
                self._courier.catch_up(self._behind.pop())
            await self._database.finish_checking()  # damage stops the bot, before anything is cleared away
            try:
                await self.sweep(int(time.time()))
            except (StoreFailed, OSError) as failure:
                log.error("Old data could not be cleared away: %s", failure)
            await asyncio.sleep(SWEEP_SECONDS)

    def heard_from(self, guild: int) -> None:
        """A server can have the commands without the bot's user. Only its play shows that it is still there."""
        if guild not in self._playing and self._client.get_guild(guild) is None:
            self._playing.add(guild)
            saving = asyncio.create_task(
                self._stop_the_clock(guild)
            )  # the bot may stop before it next sweeps
            self._saving.add(saving)
            saving.add_done_callback(self._saving.discard)

    async def _stop_the_clock(self, guild: int) -> None:
        try:
            await self._records.drop_departure(guild)
        except StoreFailed as failure:
            log.warning("Server %d still plays, which could not be noted yet: %s", guild, failure)

    async def sweep(self, now: int) -> None:
        """A server keeps its tables for a while, in case the bot was removed by mistake."""
        await self._engine.store.clear_erased_characters()
        played, self._playing = self._playing, set()
        await self._records.mark_departures([*played, *(guild.id for guild in self._client.guilds)], now)
        for guild in await self._records.departed_before(now - GRACE_DAYS * DAY):
            if guild not in self._playing and self._client.get_guild(guild) is None:  # it may just be back
                await self._erase(guild)
        if now >= self._next_rewrite:
            self._next_rewrite = now + DAY
            oldest = datetime.fromtimestamp(now - limits.RESTORE_DAYS * DAY, UTC)
            await DocumentReader(self._database).expire(discord.utils.time_snowflake(oldest))
            await self._database.housekeep()

    async def _erase(self, guild: int) -> None:
        tables = await self._engine.store.tables_in(guild)
        for table in tables:
            await self._courier.recall(table)
        try:
            await erase_server(self._engine, guild)
        finally:
            for table in tables:
                self._courier.catch_up(table)  # which takes the hidden sheet out of the Admin's DMs
        await self._records.drop_departure(guild)
        log.info(
            "Erased the tables of server %d, which has not had the bot or played for %d days.",
            guild,
            GRACE_DAYS,
        )
