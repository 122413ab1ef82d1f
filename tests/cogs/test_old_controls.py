"""Random play that keeps using old cards and forms, which is where most refusals come from."""

import random
import re
from collections import Counter

import pytest

from cogs.cards import RED
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from tests.support.dice import FakeDice
from tests.support.direct_table import direct_table
from tests.support.engine_table import ADMIN
from tests.support.random_play import PLAYERS, random_move
from tests.support.random_visits import Scrollback, kind_of, random_screen

STEPS = 600
MENTION = re.compile(r"<[@#]\d+>")
INTERNAL = re.compile(r"~[0-9a-f]{4,8}|[0-9a-f]{15,}")  # a name's hash, or the id of a thing


def refusals(seen):
    cards = [each for each in seen if each.kind == "message" and each.viewer]
    return [card for card in cards if card.payload["embed"].get("color") == RED]


def entered(field):
    if "options" in field:
        return sorted(option["value"] for option in field["options"] if option["default"])
    return field.get("value", "")


async def submit(table, actor, form, answer, tally):
    seen = await table.submit(actor, form, answer)
    again = [
        (card, data) for card in refusals(seen) for label, data in card.controls() if "try again" in label
    ]
    if again and actor.id == form.viewer:
        [reopened] = [each for each in await table.click(actor, *again[0]) if each.kind == "form"]
        assert kind_of(reopened.payload) == kind_of(form.payload)
        now = {field["custom_id"]: field for field in reopened.fields()}
        for field in form.fields():
            if (same := now.get(field["custom_id"])) and "options" in same:
                offered = {option["value"] for option in same["options"]}
                still_offered = [value for value in answer(field) if value in offered]
                assert entered(same) == sorted(still_offered[: same["max_values"]]), field
            elif same:
                assert entered(same) == answer(field), field
        tally["forms opened again"] += 1
    return seen


@pytest.mark.parametrize("seed", range(3))
async def test_no_refusal_shows_an_id_and_a_refused_form_opens_as_it_was_left(seed):
    rng, tally = random.Random(seed), Counter()
    scrollback = Scrollback(rng)
    async with direct_table(FakeDice.seeded(rng)) as table:
        scrollback.keep(await table.do(ADMIN, StartHunt(prepared="low-water")))
        for player in PLAYERS:
            await table.do(player, Join())
        for _ in range(STEPS):
            state, chance = await table.table(), rng.random()
            if chance < 0.4:
                seen = await table.click(*scrollback.control())
            elif chance < 0.6 and scrollback.forms:
                seen = await submit(table, *scrollback.form(), scrollback.answers("Words"), tally)
            elif chance < 0.8:
                seen = await table.do(rng.choice([ADMIN, *PLAYERS]), random_screen(rng, state))
            else:
                seen = await table.do(*random_move(rng, state))
            scrollback.keep(seen)
            for refusal in refusals(seen):
                assert not INTERNAL.search(MENTION.sub("", refusal.text())), refusal.text()
                tally["refusals"] += 1
            # The layout would number two buttons that read the same, but our own words should tell them apart.
            buttons = [label for each in seen for label, data in each.controls() if data["values"] == [None]]
            assert not [label for label in buttons if label.endswith(" (2)")], buttons
    assert tally["refusals"] > 50
    assert tally["forms opened again"] > 5
