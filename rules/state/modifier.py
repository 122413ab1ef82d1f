"""A change to a roll or a harm, and where it comes from."""

from collections.abc import Iterable, Sequence
from typing import Literal

from rules.state.base import Model, Who

Quantity = Literal[
    "dice",
    "rating",  # the skill's, which is outside the cap on dice
    "max_dice",  # this and `max_slashes` are limits, and the lowest counts
    "max_slashes",
    "worse_risk",
    "risk_die",  # that was rolled beforehand
    "cat",
    "setup_keeps_risk",
    "waive",
    "stress_per_roll",
    "rest_dice",
    "rest_bonus",
    "drop_excess",
    "hard",  # this and `risky` are switches: +1 turns one on, and -1 turns it off
    "risky",
    "slashes",  # of a roll that succeeds
    "stress",  # that a moment brings by itself, such as the end of a round
    "stress_dealt",  # by a foe, before it is split
    "stress_taken",  # by one executioner
]
SourceKind = Literal[
    "complication",
    "counter",
    "defence",
    "assist",
    "setup",
    "bargain",
    "bonus",
    "burst",
    "strain",
    "agony",
    "mundane",
    "fight",
    "roller",
    "call",
    "amendment",
    "trait",
]


class Source(Model):
    """Where a modifier comes from, as a card names it."""

    kind: SourceKind
    name: str = ""  # of the thing, such as a complication
    who: Who | None = None  # the ally who gives it


class Change(Model):
    """A modifier as the table sees it. Events and views hold these, and never a `Modifier`."""

    quantity: Quantity
    by: int
    source: Source | None = None  # None: a secret
    die: int | None = None  # the face that set its size
    each_six: bool = False  # these two wait for a roll's dice, which may yet be rolled again
    # It needs at least the first, and fewer than the second unless that is 0.
    sixes: tuple[int, int] | None = None


class Modifier(Model):
    """A change to one quantity of a roll, a hit or a rest, with its source, which may be secret."""

    quantity: Quantity
    source: Source
    by: int = 0
    by_die: tuple[int, ...] = ()  # in place of `by`: its size for each face of a d6
    secret: bool = False  # players see that the number changed, and not why
    effect: str = ""  # the key of the trait's effect that it comes from
    each_six: bool = False
    sixes: tuple[int, int] | None = None

    @property
    def sizes(self) -> tuple[int, ...]:
        """Every size that it could have: one for each face of its die, or else its only one."""
        return self.by_die or (self.by,)

    def shown(self, by: int | None = None, die: int | None = None) -> Change:
        """Return this modifier as the table may see it, without a secret source.

        `by` and `die` give what it came to, if that is not its own size.
        """
        source = None if self.secret else self.source
        return Change(
            quantity=self.quantity,
            by=self.by if by is None else by,
            source=source,
            die=die,
            each_six=self.each_six,
            sixes=self.sixes,
        )


def total(modifiers: Iterable[Modifier | Change], quantity: Quantity) -> int:
    """Return the sum of the modifiers to one quantity."""
    found = 0
    for each in modifiers:  # a roll asks this many times, of lists too short to pay for a generator
        if each.quantity == quantity:
            found += each.by
    return found


def limit(modifiers: Iterable[Modifier | Change], quantity: Quantity) -> int | None:
    """Return the lowest cap that these modifiers put on a quantity, or None if they put none."""
    limits = [each.by for each in modifiers if each.quantity == quantity]
    return min(limits) if limits else None


def is_on(modifiers: Sequence[Modifier | Change], switch: Quantity) -> bool:
    """Whether these modifiers leave a switch such as "hard" on. The last one that sets it decides."""
    for each in reversed(modifiers):
        if each.quantity == switch:
            return each.by > 0
    return False
