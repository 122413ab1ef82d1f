import logging

import pytest

from tests.support.discord_table import Room


@pytest.fixture
async def room(tmp_path, caplog):
    """The bot answers its own bugs politely, so a test also fails on any traceback in the log."""
    room = await Room(tmp_path / "cain.sqlite3").open()
    yield room
    await room.close()
    crashes = [
        record for record in caplog.get_records("call") if record.exc_info and record.levelno >= logging.ERROR
    ]
    assert not crashes, logging.Formatter().format(crashes[0])
