"""What every caller of Discord needs: the type of an interaction, and the ways in which a call fails."""

from typing import Any, TypeAlias

import aiohttp
import discord

Interaction: TypeAlias = discord.Interaction[Any]

# Every way in which a call to Discord fails. The library wraps only those that got an answer.
FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)


def describe(failure: BaseException) -> str:
    """Describe a failed call for the log, without its own text, which may hold an address with a token in it."""
    if isinstance(failure, discord.HTTPException):
        return f"HTTP {failure.status}, code {failure.code}"
    return type(failure).__name__
