"""Pictures are kept beside the documents that name them. One lasts as long as any kept version names it."""

from collections.abc import Collection, Mapping
from hashlib import sha256
from typing import NamedTuple, Protocol

Pictures = Mapping[str, bytes]  # by id

_ID_LENGTH = 20


def picture_id(data: bytes) -> str:
    return sha256(data).hexdigest()[:_ID_LENGTH]


def file_name_of(picture: str) -> str:
    """It says nothing of what the picture shows."""
    return f"{picture}.webp"


class Keeper(NamedTuple):
    """Whose quota a picture counts toward: a table's or, for a character's, its player's in that server."""

    guild: int | None
    table: int | None = None
    owner: int | None = None


class PictureStore(Protocol):
    async def read(
        self, ids: Collection[str], guild: int | None, table: int, user: int | None = None
    ) -> dict[str, bytes]:
        """Those that are the table's, a character's who sits there, or a character's of `user`."""

    async def reachable(self, guild: int | None, table: int, user: int | None = None) -> dict[str, int]:
        """The size of each that `read` would give, by its id."""

    async def sizes(self, keeper: Keeper) -> dict[str, int]:
        """Likewise for those that count toward a keeper's quota."""
