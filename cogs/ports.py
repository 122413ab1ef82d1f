"""What the cogs need from the process, so that none of them imports it."""

from typing import Any, Protocol, TypeAlias

import discord

Interaction: TypeAlias = discord.Interaction[Any]


class DeliveryRecords(Protocol):
    """Keeps one small record per table, outside undo."""

    async def delivery(self, table: int) -> bytes | None: ...

    async def keep_delivery(self, table: int, record: bytes, *, wipe: bool = False) -> None: ...
