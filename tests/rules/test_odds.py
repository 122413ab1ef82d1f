import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rules.dice import count_successes, odds
from tests.support.rules_table import SeededDice, looks_fair


@pytest.mark.parametrize("winning", [{4, 5, 6}, {6}], ids=["normal", "hard"])
@pytest.mark.parametrize("pool", range(7))
def test_odds_and_successes_match_every_possible_roll(pool, winning):
    hard = winning == {6}
    tally = Counter()
    for faces in product(range(1, 7), repeat=pool or 2):
        successes = sum(face in winning for face in (faces if pool else [min(faces)]))
        assert count_successes(faces, pool, hard) == successes
        tally[successes] += 1
    assert odds(pool, hard) == [Fraction(tally[hits], tally.total()) for hits in sorted(tally)]


@pytest.mark.parametrize(("hard", "winning_faces"), [(False, 3), (True, 1)])
@pytest.mark.parametrize("pool", range(7, 17))
def test_large_pools_match_an_enumeration_of_hits_and_misses(pool, hard, winning_faces):
    ways = Counter()
    for pattern in range(2**pool):
        hits = pattern.bit_count()
        ways[hits] += winning_faces**hits * (6 - winning_faces) ** (pool - hits)
    assert odds(pool, hard) == [Fraction(ways[hits], 6**pool) for hits in range(pool + 1)]


class LoadedDice(SeededDice):
    """One throw in fifty is forced to a 6."""

    def d6(self):
        return 6 if self.rng.random() < 0.02 else super().d6()


@pytest.mark.parametrize(("dice", "fair"), [(SeededDice, True), (LoadedDice, False)])
def test_the_check_for_fair_dice_sees_a_slight_bias(dice, fair):
    assert looks_fair(dice(random.Random(1))) == fair
