"""Real dice."""

import os

_FAIR_BELOW = 252  # the bytes from here on would favour the low faces
_BATCH = 512


class SystemDice:
    """Dice that use the operating system's randomness, fetched a batch at a time."""

    def __init__(self) -> None:
        self._faces: list[int] = []

    def d6(self) -> int:
        while not self._faces:
            self._faces = [byte % 6 + 1 for byte in os.urandom(_BATCH) if byte < _FAIR_BELOW]
        return self._faces.pop()
