"""Whatever people do, in any order: no writing is lost, and no character is lost, harmed from afar or paid twice."""

import random
from collections import Counter

import pytest

from bot.storage import erasures
from rules import persistence
from rules.documents.edits import Summary
from rules.features import joining
from rules.features.joining import check_settled
from rules.features.tables import undo
from rules.state.sheet import Sheet
from tests.support.dice import FakeDice
from tests.support.engine_table import hosting
from tests.support.random_server import Broken, RandomServer
from tests.support.soak import sized


async def run(seeds, steps=250, often=""):
    done = Counter()
    for seed in seeds:
        async with hosting() as host:
            host.engine.dice = FakeDice.seeded(random.Random(seed))
            server = RandomServer(host, seed, often)
            for _ in range(steps):
                await server.step()
            done += server.done
    return done


@pytest.mark.soak
async def test_nothing_is_lost_live_twice_or_paid_twice():
    done = await run(range(sized(3, 100)))
    assert done.keys() >= {
        *("Undo", "Restore", "Switch", "Retire", "ImportSheet", "EditSheet", "Prepare", "Discard"),
        *("MoveHere", "ImportTable", "EraseTable", "ForgetMe"),
        *("LearnTrait", "Use", "WriteLibraryTrait", "AddToSquad"),
    }


async def _as_it_was(engine, context, redone):
    """An undo that takes no notice of where characters have gone since."""


FAULTS = {
    "writing is lost": (persistence, "summarise", lambda before, after: Summary("notes")),
    "character is li|character is lost|restart": (undo, "_fit_to_the_present", _as_it_was),
    "changed from another table": (joining, "belongs_here", lambda context, member: True),
    "maximum does not fit": (undo, "fit_numbers_to_traits", lambda context: None),
    "trapped": (joining, "_ask_open_choices", lambda context, sheet: check_settled(sheet)),
    "forgotten player is named": (erasures, "of_authorship", lambda user: ()),
    "paid twice": (Sheet, "first_payment", lambda sheet, source: True),
}


SHOWN_BY = {
    "changed from another table": "name_anothers_player",
    "maximum does not fit": "learn_or_use",
    "trapped": "delete_channel",
    "forgotten player is named": "forget",
}


@pytest.mark.parametrize("broken", FAULTS)
async def test_a_planted_fault_is_found(monkeypatch, broken):
    monkeypatch.setattr(*FAULTS[broken])
    with pytest.raises(Broken, match=broken):
        await run(range(40), often=SHOWN_BY.get(broken, ""))
