"""The process: settings, wiring, storage and the command line."""

from bot.client import create_bot
from bot.settings import Settings

__all__ = ["Settings", "create_bot"]
