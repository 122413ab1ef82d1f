"""Deleting what is no longer needed: servers that have removed the bot, and old automatic backups."""

import asyncio
import logging
import time
from pathlib import Path

import discord

from bot.storage.records import Records
from bot.storage.schema import expire_backups
from rules.engine import Engine
from rules.procedures.erasure import erase_server
from rules.store import StoreFailed

log = logging.getLogger(__name__)

GRACE_DAYS = 30
DAY = 86400
SWEEP_SECONDS = 3600


class Housekeeper:
    def __init__(self, client: discord.Client, engine: Engine, records: Records, database: Path) -> None:
        self._client = client
        self._engine = engine
        self._records = records
        self._database = database

    async def run(self) -> None:
        while True:
            await self._client.wait_until_ready()
            try:
                await self.sweep(int(time.time()))
            except (StoreFailed, OSError) as failure:
                log.error("Old data could not be cleared away: %s", failure)
            await asyncio.sleep(SWEEP_SECONDS)

    async def sweep(self, now: int) -> None:
        """A server keeps its tables for a while, in case the bot was removed by mistake."""
        await self._records.mark_departures((guild.id for guild in self._client.guilds), now)
        for guild in await self._records.departed_before(now - GRACE_DAYS * DAY):
            await erase_server(self._engine, guild)
            await self._records.drop_departure(guild)
            log.info("Erased the tables of server %d, which removed the bot %d days ago.", guild, GRACE_DAYS)
        await asyncio.to_thread(expire_backups, self._database)
