"""Delivery judges a posted control by the stored state alone: it runs no trait and works out no forecast."""

import random
import sys

import pytest

from cogs.delivery.live_controls import Watched
from cogs.features.fights.reaction_pages import ShowReaction
from rules import traits, triggers
from rules.features.fights.reacting import waiting_reaction
from rules.features.fights.threats import pending_threat
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.mechanics import hits, modifiers, roll_terms
from rules.mechanics.reactions import offer
from tests.support.dice import FakeDice
from tests.support.direct_table import direct_table
from tests.support.engine_table import ADMIN
from tests.support.marked_hunt import marked_plan
from tests.support.random_play import PLAYERS, random_move

FORBIDDEN = (traits.__name__, triggers.__name__, hits.__name__, modifiers.__name__, roll_terms.__name__)
FINDS_A_STORED_ID = pending_threat.__code__


@pytest.fixture
def asked(monkeypatch):
    """For each kind of intent that delivery has asked about, the forbidden functions that it ran."""
    found, is_live = {}, Watched.is_live

    def watched(control, table):
        ran = found.setdefault(type((control.questions or [None])[0]).__name__, set())

        def note(frame, event, _):
            module = frame.f_globals.get("__name__", "")
            if event == "call" and module.startswith(FORBIDDEN) and frame.f_code is not FINDS_A_STORED_ID:
                ran.add(f"{module}.{frame.f_code.co_name}")

        sys.setprofile(note)
        try:
            return is_live(control, table)
        finally:
            sys.setprofile(None)

    monkeypatch.setattr(Watched, "is_live", watched)
    return found


async def play(seed, steps):
    rng = random.Random(seed)
    async with direct_table(FakeDice.seeded(rng)) as table:
        await table.do(ADMIN, StartHunt(plan=marked_plan()))
        for player in PLAYERS:
            await table.do(player, Join())
        for _ in range(steps):
            await table.do(*random_move(rng, await table.table()))


async def test_no_control_is_judged_by_traits_or_forecasts(asked):
    for seed in range(2):
        await play(seed, 1000)
    assert asked.keys() >= {"React", "Counter", "AmendRollForm", "EndRound", "Recover", "LandThreat"}
    assert {kind: ran for kind, ran in asked.items() if ran} == {}


async def test_a_control_that_works_out_a_forecast_is_found(asked, monkeypatch):
    def by_forecast(self, table):
        return bool(offer(table.game, table.hunt, waiting_reaction(table, self.roll)))

    monkeypatch.setattr(ShowReaction, "is_live", by_forecast)
    await play(0, 500)
    assert asked["ShowReaction"]
