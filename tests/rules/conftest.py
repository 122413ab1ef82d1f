import pytest

from tests.support.rules_table import RulesTable


@pytest.fixture
def briefing():
    """Ada and Bo are being briefed on a CAT 1 Ogre, whose execution tag is 9 long."""
    return RulesTable().start()


@pytest.fixture
def hunt(briefing):
    """The same hunt in its first ordinary scene, with no tension."""
    return briefing.scene()


@pytest.fixture
def conflict(briefing):
    """A fight with the Ogre outside its palace."""
    return briefing.scene("conflict")


@pytest.fixture
def palace(briefing):
    """The execution scene."""
    return briefing.scene("execution")
