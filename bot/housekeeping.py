"""The work that no interaction sets off: catching boards up after a crash, and clearing old data away."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime

import discord

from bot.storage.backups import expire_backups
from bot.storage.database import Database
from bot.storage.records import Records
from bot.storage.schema import IN_MEMORY
from bot.storage.store import SqliteStore
from cogs.delivery.worker import Delivery
from rules import limits
from rules.engine import Engine
from rules.features.tables.erasing import erase_server
from rules.store import StoreFailed

log = logging.getLogger(__name__)

GRACE_DAYS = 30
DAY = 86400
SWEEP_SECONDS = 3600
QUIET_SECONDS = 300  # without an interaction, after which a VACUUM is unlikely to be noticed
LONGEST_VACUUM_WAIT = 20 * 3600  # which leaves a few tries before an erasure is a day old
_BEHIND = "boards_behind"


class Housekeeper:
    """Does the bot's background work: catching up after a crash, and an hourly sweep of old data."""

    def __init__(
        self, client: discord.Client, engine: Engine, delivery: Delivery, database: Database
    ) -> None:
        self._client = client
        self._engine = engine
        self._delivery = delivery
        self._database = database
        self._records = Records(database)
        self._on_duty = False
        self._behind: list[int] = []
        self._next_expiry = 0
        self._last_interaction = time.time()
        self._playing: set[int] = set()  # servers heard from since the last sweep

    async def sign_on(self) -> None:
        """Note that the bot is running, and find the boards that the last run may have left out of date."""
        if await self._records.note(_BEHIND):
            self._behind = await self._records.played_last()
        await self._records.keep_note(_BEHIND, "maybe")
        self._on_duty = True

    async def sign_off(self) -> None:
        """Note that the bot has stopped with every board up to date."""
        if self._on_duty and not self._behind:
            with suppress(StoreFailed):
                await self._records.keep_note(_BEHIND, "")

    async def run(self) -> None:
        """Catch up the tables that are behind, and sweep old data away at intervals, for as long as the bot runs."""
        while True:
            await self._client.wait_until_ready()  # only now are the servers and their names known
            while self._behind:
                self._delivery.catch_up_after_crash(self._behind.pop())
            try:
                await self.sweep(int(time.time()))
            except (StoreFailed, OSError) as failure:
                log.error("Old data could not be cleared away: %s", failure)
            await asyncio.sleep(SWEEP_SECONDS)

    async def note_interaction(self, guild: int | None) -> None:
        """Note that people are playing. For a server with the commands alone, only this shows that it is there."""
        self._last_interaction = time.time()
        if guild and guild not in self._playing and self._client.get_guild(guild) is None:
            self._playing.add(guild)
            try:
                await self._records.drop_departure(guild)  # at once: the bot may stop before it next sweeps
            except StoreFailed as failure:
                log.warning("Server %d still plays, which could not be noted yet: %s", guild, failure)

    async def sweep(self, now: int) -> None:
        """Clear away whatever is due. It runs every hour."""
        for table in await self._records.deliveries_to_wipe():
            self._delivery.follow_erasure(table)
        await self._erase_departed_servers(now)
        if now >= self._next_expiry:
            self._next_expiry = now + DAY
            await self._expire(now)
        since = await self._database.vacuum_due_since()
        is_quiet = now - self._last_interaction >= QUIET_SECONDS
        if since is not None and (is_quiet or now - since >= LONGEST_VACUUM_WAIT):
            await self._database.vacuum()

    async def _erase_departed_servers(self, now: int) -> None:
        """Erase the tables of servers that removed the bot, after a grace period in case that was a mistake."""
        played, self._playing = self._playing, set()
        await self._records.mark_departures([*played, *(guild.id for guild in self._client.guilds)], now)
        for guild in await self._records.departed_before(now - GRACE_DAYS * DAY):
            if guild not in self._playing and self._client.get_guild(guild) is None:  # it may just be back
                await self._erase(guild)

    async def _expire(self, now: int) -> None:
        """Drop the replaced writing, log entries and automatic backups that are past their limits."""
        store, oldest = (
            SqliteStore(self._database),
            datetime.fromtimestamp(now - limits.RESTORE_DAYS * DAY, UTC),
        )
        await store.expire(discord.utils.time_snowflake(oldest))
        await store.trim_logs()
        if self._database.path != IN_MEMORY:
            await asyncio.to_thread(expire_backups, self._database.path)

    async def _erase(self, guild: int) -> None:
        """Erase all the tables of a server that the bot was removed from."""
        tables = await self._engine.store.tables_in(guild)
        for table in tables:
            await self._delivery.recall(table)
        try:
            await erase_server(self._engine, guild)
        finally:
            for table in tables:
                self._delivery.catch_up(table)  # which takes the hidden sheet out of the Admin's DMs
        await self._records.drop_departure(guild)
        log.info(
            "Erased the tables of server %d, which has not had the bot or played for %d days.",
            guild,
            GRACE_DAYS,
        )
