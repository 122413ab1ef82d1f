"""The skills that can be rolled, and how dice are read. Every die comes from a `Dice` that the caller supplies."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import comb
from typing import Literal, Protocol, TypeVar, get_args

from rules.refusal import Refusal

T = TypeVar("T")

Skill = Literal[
    "force",
    "conditioning",
    "coordination",
    "covert",
    "interfacing",
    "investigation",
    "surveillance",
    "negotiation",
    "authority",
    "connection",
]
SKILLS: tuple[Skill, ...] = get_args(Skill)
Rollable = Literal[Skill, "mental"]

MAX_RATING = 10
MAX_ADVANTAGE = 3
EMPTY_POOL_DICE = 2
MOST_DICE_THROWN = 20

_DICE_TO_ORDER_BY = 5  # two options tie once in 7,776 throws
_RISK_DIE = re.compile(r"r(?:isky?)?(?: die)?[\s:=]*([1-6])[\s)\]]*$", re.IGNORECASE)
_BETWEEN_FACES = re.compile(r"[\s,;/+|&()\[\]]|\band\b|(?<=\d)-(?=\d)", re.IGNORECASE)


class Dice(Protocol):
    def d6(self) -> int: ...


def halve(face: int) -> int:
    """Return half of a number, rounded up: a d3 from a d6, and every other halving in the game."""
    return (face + 1) // 2


def roll_die(dice: Dice, faces: int) -> int:
    """Roll a fair die with any number of faces, using only d6s.

    A throw that does not divide evenly is made again.
    """
    throws = 1
    while 6**throws < faces:
        throws += 1
    ways_to_a_face: int = 6**throws // faces
    while True:
        thrown: int = sum((dice.d6() - 1) * 6**place for place in reversed(range(throws)))
        if thrown < ways_to_a_face * faces:
            return thrown // ways_to_a_face + 1


def shuffled(dice: Dice, options: Iterable[T]) -> list[T]:
    """Return the options in the order of a throw of several dice for each."""
    return sorted(options, key=lambda _: [dice.d6() for _ in range(_DICE_TO_ORDER_BY)])


def pick_at_random(dice: Dice, options: Iterable[T]) -> T:
    return shuffled(dice, options)[0]


def lowest_success(hard: bool) -> int:
    """Return the lowest face that counts as a success."""
    return 6 if hard else 4


def count_successes(faces: Sequence[int], pool: int, hard: bool) -> int:
    """Count a roll's successes. An empty pool throws two dice, and only the lower counts."""
    needed = lowest_success(hard)
    if pool == 0:
        return int(min(faces) >= needed)
    return len([face for face in faces if face >= needed])


def count_sixes(faces: Sequence[int], pool: int) -> int:
    return count_successes(faces, pool, hard=True)


def is_within(number: int, at_least: int, below: int) -> bool:
    """Whether a number is at least `at_least` and under `below`. A `below` of 0 is no bound."""
    return number >= at_least and not (below and number >= below)


def odds(pool: int, hard: bool) -> list[Fraction]:
    """Return the exact chance of each number of successes for a pool, from 0 up."""
    hit = Fraction(7 - lowest_success(hard), 6)
    if pool == 0:
        return [1 - hit**EMPTY_POOL_DICE, hit**EMPTY_POOL_DICE]
    return [comb(pool, hits) * hit**hits * (1 - hit) ** (pool - hits) for hits in range(pool + 1)]


def read_faces(typed: str) -> list[int]:
    """Read the faces of physical dice as someone types them: `6 4 1`, `6,4,1` or `641`."""
    digits = _BETWEEN_FACES.sub("", typed)
    if not digits.isdecimal() or not all(1 <= int(digit) <= 6 for digit in digits):
        raise Refusal("“{typed}” is not a list of dice. Type faces from 1 to 6, like `6 4 1`.", typed=typed)
    return [int(digit) for digit in digits]


def read_own_dice(typed: str) -> tuple[list[int], int | None]:
    """Read a roll's typed faces, and the risk die if it follows them, as in `6 4 1 risk 2`.

    Either may be missing.
    """
    risk = _RISK_DIE.search(typed)
    faces = typed[: risk.start()].strip(" ([") if risk else typed
    return read_faces(faces) if faces else [], int(risk[1]) if risk else None
