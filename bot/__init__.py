"""The process: settings, wiring, storage and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.client import create_bot
    from bot.settings import Settings

__all__ = ["Settings", "create_bot"]

_HOMES = {"Settings": "bot.settings", "create_bot": "bot.client"}


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that `cain-bot --help` does not load the whole bot."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
