"""Pictures, drawn off the event loop. Pillow is imported on first use, so an idle bot does not carry it."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from cogs.pictures.shapes import MapLead, StripTag

_ONE_AT_A_TIME = ThreadPoolExecutor(1, "pictures")  # a large map's canvas is tens of megabytes


async def strip_picture(tags: tuple[StripTag, ...]) -> bytes:
    """Draw the board's picture of its tags, as a PNG."""
    return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, _strip, tags)


async def map_picture(leads: Sequence[MapLead]) -> tuple[bytes, list[tuple[int, str]]]:
    """Draw the map of leads. Return the PNG, and the names that it shows as numbers because the font lacks them."""
    return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, _map, tuple(leads))


@lru_cache(maxsize=256)
def _strip(tags: tuple[StripTag, ...]) -> bytes:
    """Draw the board's picture of tags, as a PNG."""
    from cogs.pictures.strip import draw_strip

    return draw_strip(tags)


@lru_cache(maxsize=16)
def _map(leads: tuple[MapLead, ...]) -> tuple[bytes, list[tuple[int, str]]]:
    """Draw the map of leads as a PNG, and list by number the names that its font cannot show."""
    from cogs.pictures.lead_map import draw_map
    from cogs.pictures.lettering import drawable

    return draw_map(leads), [(n, lead.name) for n, lead in enumerate(leads, 1) if not drawable(lead.name)]
