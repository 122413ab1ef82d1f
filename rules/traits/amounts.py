"""An effect's amounts as numbers."""

from rules.dice import Dice, halve
from rules.documents.effect import LARGEST, Sum


class Thrower:
    """Rolls one effect's amounts. Equal dice among them are one roll."""

    def __init__(self, dice: Dice, cat: int) -> None:
        self.faces: list[int] = []
        self._dice, self._cat = dice, cat
        self._totals: dict[tuple[int, int], int] = {}

    def d6(self) -> int:
        self.faces.append(self._dice.d6())
        return self.faces[-1]

    def value(self, amount: Sum, times: int = 1) -> int:
        kind = abs(amount.dice), amount.sides
        if kind not in self._totals:
            faces = [self._dice.d6() for _ in range(kind[0])]
            shown = list(map(halve, faces)) if amount.sides == 3 else faces
            self.faces += shown
            self._totals[kind] = sum(shown)
        rolled = self._totals[kind] if amount.dice > 0 else -self._totals[kind]
        return bounded((rolled + without_dice(amount, self._cat)) * times)

    def values(self, sums: dict[str, Sum], times: int = 1) -> dict[str, int]:
        return {key: self.value(amount, times) for key, amount in sums.items()}


def without_dice(amount: Sum, cat: int) -> int:
    return amount.flat + amount.cats * cat


def bounded(number: int) -> int:
    return max(-LARGEST, min(LARGEST, number))


def sizes_by_face(amount: Sum, cat: int, times: int) -> list[tuple[int, ...]]:
    """Return what each face comes to, for each of an amount's dice. The first carries the rest of the sum."""
    sign = 1 if amount.dice > 0 else -1
    faces = [sign * (halve(face) if amount.sides == 3 else face) for face in range(1, 7)]
    rest = [without_dice(amount, cat)] + [0] * (abs(amount.dice) - 1)
    return [tuple(bounded((size + flat) * times) for size in faces) for flat in rest]
