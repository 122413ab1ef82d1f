"""The rules' `PictureStore`, in SQL, and the writing of the pictures that a version names."""

import logging
from collections.abc import Collection
from typing import cast

from bot.storage.database import Database, Transaction
from rules.state.base import encode
from rules.store import QuotaOwner, Version, is_spoiler, picture_id

log = logging.getLogger(__name__)

# The parameters of both are a `Keeper`.
_KEPT = """SELECT picture FROM picture_uses WHERE version IN (
    SELECT number FROM versions WHERE table_id = ?2
    UNION ALL SELECT number FROM versions WHERE owner = ?3 AND guild = ?1
)"""
_OF_THOSE_SEATED = """SELECT picture FROM characters CROSS JOIN versions INDEXED BY versions_by_owner
    ON (versions.owner, versions.guild, document) = (characters.owner, characters.guild, characters.id)
    CROSS JOIN picture_uses ON version = number WHERE characters.table_id = ?2"""


class SqlitePictures:
    """Reads pictures from SQLite. `rules.store.PictureStore` says what each method does."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(
        self, ids: Collection[str], guild: int | None, table: int, user: int | None = None
    ) -> dict[str, bytes]:
        """Return the bytes of these pictures by id, leaving out any that is damaged or not the reader's to use."""
        found = {}
        for key in sorted((await self.reachable(guild, table, user)).keys() & ids):
            rows = await self._database.run("SELECT CAST(data AS BLOB) FROM pictures WHERE id = ?", (key,))
            if rows and picture_id(rows[0][0], spoiler=is_spoiler(key)) == key:
                found[key] = rows[0][0]
            elif rows:
                log.warning("A picture of table %d is damaged, and is left out.", table)
        return found

    async def reachable(self, guild: int | None, table: int, user: int | None = None) -> dict[str, int]:
        """Return, by id, the size of each picture kept by this table, by those seated at it or by this user."""
        return await self._sizes(f"{_KEPT} UNION {_OF_THOSE_SEATED}", QuotaOwner(guild, table, user))

    async def sizes(self, keeper: QuotaOwner) -> dict[str, int]:
        """Return the size of each picture that counts toward one owner's quota, by its id."""
        return await self._sizes(_KEPT, keeper)

    async def _sizes(self, ids: str, keeper: QuotaOwner) -> dict[str, int]:
        """Return, by id, the size of each picture that an SQL query for ids selects."""
        rows = await self._database.run(
            f"SELECT id, size FROM pictures INDEXED BY picture_sizes WHERE id IN ({ids})", keeper
        )
        return dict(cast("list[tuple[str, int]]", rows))


async def write_pictures(
    run: Transaction, keeper: QuotaOwner, version: Version, number: int, previous: int | None
) -> None:
    """Store a version's new pictures, and make it the last user of all that it names.

    Naming a picture is not enough to have it: it has to come with the version, or be in its quota already.
    """
    for key, data in version.new_pictures.items():
        await run(  # a second upload mends a damaged one
            """INSERT INTO pictures VALUES (?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET data = excluded.data WHERE data != excluded.data""",
            (key, len(data), data),
        )
    await run(
        f"""INSERT INTO picture_uses SELECT ?4, value FROM json_each(?5)
        WHERE value IN (SELECT value FROM json_each(?6)) OR value IN ({_KEPT})""",
        (
            *keeper,
            number,
            encode(sorted(version.pictures)).decode(),
            encode(list(version.new_pictures)).decode(),
        ),
    )
    await run(
        """DELETE FROM picture_uses
        WHERE version = ? AND picture IN (SELECT picture FROM picture_uses WHERE version = ?)""",
        (previous, number),
    )
