"""A long seeded campaign. It shows that random play, which other tests rely on, reaches the whole game."""

import random
from collections import Counter

import pytest

from rules.events.log import KINDS
from rules.features.pictures import AddMissingPictures, AddPicture
from rules.features.prep.builder import MakePublic
from rules.features.tables.undo import RestoreVersion
from rules.intents import Action
from rules.refusal import Refusal
from rules.views import board_view
from tests.support.dice import FakeDice
from tests.support.random_play import ACTIONS, random_move
from tests.support.rules_table import RulesTable

NOT_FROM_ACTIONS = {
    "PicturesArrived",
    "CharacterErased",
    "FiledSheetKept",
    "Forgotten",
    "TableArrived",
    "TableErased",
    "FellBack",
    "MadePublic",
    "Restored",
    "StayedAway",
}
TOO_RARE = {
    "AllFallen",
    "SevereChoiceDue",
    "ChooseCost",
    "MoveLost",
    "HuntCopied",
    "HuntReplaced",
    "CopyLibrary",
    "LeftOut",
    "AddedLate",
    "PaidAlready",
    "BoughtFromOtherList",
    "Diverted",
}  # each has a test of its own
FEWEST_SEEDS, MOST_SEEDS = 12, 80


def unreached(happened):
    return {kind.__name__ for kind in (*ACTIONS, *KINDS)} - {*happened, *NOT_FROM_ACTIONS, *TOO_RARE}


def playable(kind=Action):
    for each in kind.__subclasses__():
        if (each.apply, each.without_change) != (Action.apply, Action.without_change):
            yield each
        yield from playable(each)


@pytest.fixture(scope="module")
def campaign():
    """How often each action and event came up, what players could see, and the refusals."""
    happened, visible, refusals = Counter(), [], set()
    for seed in range(MOST_SEEDS):
        # A new action reshuffles every seed, so a fixed number of them would miss a rare event by chance.
        if seed >= FEWEST_SEEDS and not unreached(happened):
            break
        rng = random.Random(seed)
        table = RulesTable(FakeDice.seeded(rng))
        for _ in range(1000):
            actor, action = random_move(rng, table.table, secret="Hush", kinds=ACTIONS)
            own = actor.id not in table.table.desk.admins and table.table.desk.admin is not None
            try:
                outcome = table.play(actor, action)
            except Refusal as refusal:
                refusals.add(str(refusal))
                visible.append(str(refusal) if own else "")
                continue
            events = (*outcome.public, *outcome.prompts, *outcome.receipts)
            happened.update(type(each).__name__ for each in (action, *events))
            visible.append(repr((outcome.public, own and outcome.receipts, board_view(outcome.table))))
    return happened, visible, refusals


def test_it_knows_every_action():
    assert set(ACTIONS) == {kind for kind in playable() if kind.__module__.startswith("rules.")} - {
        RestoreVersion,
        AddMissingPictures,
        AddPicture,  # it is AddHandout or SetPortrait, with a file from a form
        MakePublic,
    }


def test_it_reaches_every_action_and_event(campaign):
    happened, _, _ = campaign
    assert unreached(happened) == set()


def test_no_secret_reaches_a_player(campaign):
    _, visible, _ = campaign
    assert [text for text in visible if "Hush" in text] == []


def test_the_rules_refuse_before_the_models_bounds_have_to(campaign):
    _, _, refusals = campaign
    assert [text for text in refusals if "table's limits" in text] == []
