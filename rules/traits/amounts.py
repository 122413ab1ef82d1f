"""Turning an effect's amounts, such as "1d3+CAT", into numbers."""

from rules.dice import Dice, halve
from rules.documents.effect import LARGEST, Sum


class Thrower:
    """Rolls the dice in one effect's amounts, and keeps their faces for the card.

    Amounts with the same dice share one roll.
    """

    def __init__(self, dice: Dice, cat: int) -> None:
        self.faces: list[int] = []
        self._dice, self._cat = dice, cat
        self._totals: dict[tuple[int, int], int] = {}

    def d6(self) -> int:
        """Roll a d6, and keep its face for the card."""
        self.faces.append(self._dice.d6())
        return self.faces[-1]

    def value(self, amount: Sum, times: int = 1) -> int:
        """Roll an amount and return its total, multiplied by `times`."""
        kind = abs(amount.dice), amount.sides
        if kind not in self._totals:
            faces = [self._dice.d6() for _ in range(kind[0])]
            shown = list(map(halve, faces)) if amount.sides == 3 else faces
            self.faces += shown
            self._totals[kind] = sum(shown)
        rolled = self._totals[kind] if amount.dice > 0 else -self._totals[kind]
        return bounded((rolled + without_dice(amount, self._cat)) * times)

    def values(self, sums: dict[str, Sum], times: int = 1) -> dict[str, int]:
        """Roll several amounts, and return each one's total by its key."""
        return {key: self.value(amount, times) for key, amount in sums.items()}


def without_dice(amount: Sum, cat: int) -> int:
    """Return the fixed part of an amount at this CAT, leaving out its dice."""
    return amount.flat + amount.cats * cat


def bounded(number: int) -> int:
    """Clamp a number to the range that an effect's amount may have."""
    return max(-LARGEST, min(LARGEST, number))


def sizes_by_face(amount: Sum, cat: int, times: int) -> list[tuple[int, ...]]:
    """Return, for each die in an amount, what each of the six faces would add.

    The first die also carries the amount's fixed part.
    """
    sign = 1 if amount.dice > 0 else -1
    faces = [sign * (halve(face) if amount.sides == 3 else face) for face in range(1, 7)]
    rest = [without_dice(amount, cat)] + [0] * (abs(amount.dice) - 1)
    return [tuple(bounded((size + flat) * times) for size in faces) for flat in rest]
