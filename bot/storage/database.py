"""The database as the store uses it: opened safely, and able to erase for good."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot.storage.backups import expire_backups
from bot.storage.bulk import Bulk
from bot.storage.connection import SharedConnection, Transaction
from bot.storage.opening import prepare_file
from bot.storage.pictures import SqlitePictures
from bot.storage.schema import IN_MEMORY, check_file, unwritable
from bot.storage.scrubber import MARK_DUE, Scrubber
from rules.store import StoreFailed


class Database(SharedConnection):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._scrubber = Scrubber(self)
        self._checked = True
        self.erasing: set[str] = set()  # the notes that `Remains` may have, so that a read need not ask
        self.bulk = Bulk(self, lambda: self._scrubber.scrub())
        self.pictures = SqlitePictures(self, lambda: self._scrubber.scrub())

    async def open(self) -> None:
        if self.path != IN_MEMORY:
            self._checked = await asyncio.to_thread(prepare_file, self.path)
        try:
            await self.connect()
            await self.bulk.take_back_unfinished()
            notes = await self.run("SELECT name FROM notes WHERE name GLOB 'erasing *'")
            self.erasing = {name for (name,) in notes}
        except StoreFailed as error:
            await self.disconnect()  # or its thread keeps the process alive
            raise unwritable(self.path, error) from error
        self._scrubber = Scrubber(self)

    async def close(self) -> None:
        await self._scrubber.stop()
        async with self.alone():
            await self.disconnect()

    async def finish_checking(self) -> None:
        """A large file's pages are checked while play goes on. Raises a `SetupProblem` if one is damaged."""
        if not self._checked:
            watch = self._scrubber.raise_if_stopping
            await asyncio.to_thread(check_file, self.path, thorough=True, watch=watch)
            self._checked = True

    @asynccontextmanager
    async def erasure(self) -> AsyncIterator[Transaction]:
        """A transaction whose deleted text and pictures must not stay anywhere in the files."""
        async with self.transaction() as run:
            yield run
            await run(MARK_DUE, ())
        if await self.pictures.sweep():
            with suppress(StoreFailed):
                await self.run(MARK_DUE)  # again, in case a rewrite has run meanwhile
        await self._scrubber.scrub()

    async def housekeep(self) -> None:
        """Call it daily. It finishes the erasures in a large file, and removes expired backups."""
        await self.pictures.sweep()
        await self._scrubber.scrub(any_size=True)
        if self.path != IN_MEMORY:
            await asyncio.to_thread(expire_backups, self.path)
