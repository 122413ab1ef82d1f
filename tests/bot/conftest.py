import pytest

from tests.support.loopback.process import Host
from tests.support.loopback.server import Loopback
from tests.support.loopback.stage import empty_stage_fixture, stage_fixture  # noqa: F401


@pytest.fixture
async def machine(tmp_path):
    """Somewhere to run the real process, with a Discord of its own."""
    async with Loopback() as discord:
        yield Host(discord, tmp_path)
