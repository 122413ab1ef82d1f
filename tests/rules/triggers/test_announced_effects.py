"""Random traits as uses, threats and complications: what is announced happens, to whom it says, and is paid once."""

import random
import re

import pytest

from cogs.cards import public_card
from rules.catalogue import describe, resolve
from rules.documents.trait import Trait
from rules.events.rolls import Rolled
from rules.features.fights.defences import LandThreat
from rules.features.fights.reacting import React
from rules.features.fights.rounds import SwitchComplication
from rules.features.rolls.rolling import Roll
from rules.features.trait_use import Use
from rules.triggers import using
from tests.support.dice import FakeDice
from tests.support.engine_table import ADA, BO
from tests.support.rules_table import CY, RulesTable
from tests.support.soak import sized
from tests.support.trait_play import domain, knack

PLAYERS = {player.name: player for player in (ADA, BO, CY)}
SEEDS = range(sized(60, 3000))
NUMBERS = ("stress", "strain", "bursts", "kit", "scrip", "xp")
SAID = re.compile(
    r"(take|erase|gain|regain|lose) (\d|\dd3) (stress|strain|burst|kit|scrip|XP)", re.IGNORECASE
)


def seated(rng):
    """Every number is far from both ends of its range, and no stress injures."""
    table = RulesTable(FakeDice.seeded(rng)).start(players=PLAYERS.values(), cat=7).scene("execution")
    for player in PLAYERS.values():
        table.set(player, max_stress=30, max_bursts=30, max_kit=30, max_strain=30)
        table.set(player, stress=10, bursts=15, kit=15, strain=10, scrip=15, xp=15)
    return table


def numbers(table):
    sheets = {name: table.sheet(player) for name, player in PLAYERS.items()}
    return {
        (name, key): sheet.now.stress if key == "stress" else getattr(sheet, key)
        for name, sheet in sheets.items()
        for key in NUMBERS
    }


def changes(rng, ons, **qualifiers):
    """Each number at most once, so that every change can be told from the others."""
    return [
        {key: rng.choice([1, 2, -1, -2, "1d3", "-1d3"]), "on": rng.choice(ons), **qualifiers}
        for key in rng.sample(NUMBERS, rng.randint(1, 3))
    ]


def promised(phrases):
    """The least and the most that each of these words moves a number by, for those whom it is said to be for."""
    ranges = {}
    for words, whom in phrases:
        for verb, size, number in SAID.findall(words):
            least, most = (int(size[0]), 3 * int(size[0])) if "d" in size else (int(size), int(size))
            bounds = (-most, -least) if verb.lower() in ("erase", "lose") else (least, most)
            ranges |= {(name, {"burst": "bursts"}.get(number, number.lower())): bounds for name in whom}
    return ranges


def check(before, after, ranges):
    assert ranges, "nothing was announced"
    for key in before:
        least, most = ranges.get(key, (0, 0))
        assert least <= after[key] - before[key] <= most, f"{key} did not move as announced"


def card_lines(table):
    return [
        line.replace("*", "") for line in public_card(table.outcome.public, table.table.desk.settings).lines
    ]


def named_in(words):
    return [name for name in PLAYERS if name in words] or list(PLAYERS)


def play_a_use(seed):
    rng = random.Random(seed)
    table, ally = seated(rng), rng.choice(["Bo", "Cy"])
    effects = changes(rng, ["self", "ally", "anyone", "all"])
    cost = {
        key: rng.randint(1, 2)
        for key in NUMBERS[:5]
        if rng.random() < 0.6 and not any(key in e for e in effects)
    }
    keys = {"cost": cost, **({"roll": "mental", "only_on_success": rng.random() < 0.5} if seed % 2 else {})}
    knack(table, ADA, *effects, **keys)
    said = " ".join(map(str, describe(resolve(Trait(name="Knack", effects=effects), "ability")).does))
    whom = {"for everyone": list(PLAYERS), "an ally": [ally]}
    phrases = []
    for part in said.split("; "):
        shared = said if len({each["on"] for each in effects}) == 1 else part
        phrases.append((part, next((names for words, names in whom.items() if words in shared), ["Ada"])))
    before, picks = numbers(table), any(each["on"] in ("ally", "anyone") for each in effects)
    table.play(ADA, Use(name="Knack", ally=PLAYERS[ally].id if picks else None))
    due = not (keys.get("only_on_success") and not table.the(Rolled).successes)
    paid = {
        ("Ada", key): (size if key in ("stress", "strain") else -size) * due for key, size in cost.items()
    }
    check(before, numbers(table), promised(phrases) | {key: (size, size) for key, size in paid.items()})


def play_a_threat(seed):
    rng = random.Random(seed)
    table, victims = seated(rng), rng.sample(list(PLAYERS), rng.randint(1, 2))
    domain(table, *changes(rng, ["self", "all"], when="threat"))
    before = numbers(table)
    table.admin(React(kind="threat", new=True, using="Hush", split=", ".join(victims)))
    warnings = [line for line in card_lines(table) if "Unless someone stops it" in line]
    assert numbers(table) == before
    assert "Hush" not in " ".join(card_lines(table))
    table.admin(LandThreat())
    check(before, numbers(table), promised((line, named_in(line)) for line in warnings))


def play_a_complication(seed):
    rng = random.Random(seed)
    table, toll, on = seated(rng), rng.randint(1, 3), rng.choice(["self", "all"])
    domain(table, {"stress_per_roll": toll, "when": "complication", "lasts": "complication", "on": on})
    table.admin(React(kind="complication", new=True, using="Hush", split=rng.choice(list(PLAYERS))))
    for only in (None, rng.choice(list(PLAYERS)), "all"):
        if only and (only == "all" or table.hunt.tags[0].complication.only != [PLAYERS[only].id]):
            table.admin(SwitchComplication(only=only))
        if told := [line for line in card_lines(table) if line.startswith("While")]:
            [line] = told
        size, before = re.search(r"(\d) stress for rolling", line)[1], numbers(table)
        for player in PLAYERS.values():
            table.play(player, Roll(dice=1, risky=False, target="none"))
        check(before, numbers(table), promised([(f"take {size} stress", named_in(line))]))


@pytest.mark.soak
@pytest.mark.parametrize("play", [play_a_use, play_a_threat, play_a_complication])
def test_what_is_announced_is_what_happens(play):
    for seed in SEEDS:
        play(seed)


def test_a_cost_that_is_paid_twice_is_caught(monkeypatch):
    pay = using.pay_cost
    monkeypatch.setattr(using, "pay_cost", lambda *paid: (pay(*paid), pay(*paid)))
    with pytest.raises(AssertionError, match="as announced"):
        [play_a_use(seed) for seed in SEEDS]


def test_a_complication_that_hits_others_than_it_names_is_caught(monkeypatch):
    monkeypatch.setattr("rules.traits.in_force._limited_to", lambda *_: [])
    with pytest.raises(AssertionError, match="as announced"):
        [play_a_complication(seed) for seed in SEEDS]
