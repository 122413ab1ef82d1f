"""The kinds of change that hold for a time: to a roll, a hit, a rest, a maximum or the use of a power.

None of them alters the table. The rules look them up by their `occasion`, and they end with their effect.
"""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from rules.documents.effect import (
    CHANGES,
    HARM_WORDS,
    LARGEST,
    Amount,
    ChangeKind,
    Effect,
    Few,
    Situation,
    SmallChange,
    SmallCount,
    UnsignedAmount,
    as_sum,
)
from rules.limits import MAX_CAT, Name


class OnOrOff:
    """A mixin for a kind of change whose value is true or false, with no amount."""

    takes: ClassVar[Any] = bool
    unset: ClassVar[object] = False
    is_amount: ClassVar[bool] = False


class RollChange(ChangeKind):
    """The base of the kinds of change that alter a roll.

    With no `lasts`, one is for the roll that its trait is used with, or else for the next.
    """

    occasion = "roll"
    counts_as: ClassVar[str] = ""  # the quantity of a roll that it changes, if that is not its own key
    on_slashes: ClassVar[bool] = False  # it matters only against a tag, and can wait for the dice
    before_the_dice: ClassVar[bool] = False  # it decides what is thrown

    def mistakes(self, effect: Effect) -> Iterator[str]:
        """Yield advice if the effect would change a roll whose dice are already thrown."""
        if self.before_the_dice and effect.needs_the_dice and not effect.lasts:
            yield 'This would change a roll that is already made. Add `lasts = "next roll"`.'

    def size(self, amount: int, skill: str | None, situations: frozenset[Situation]) -> int | None:
        """Return how much it changes a roll of this skill in these situations, or None if it has no bearing."""
        return amount


class AdvantageDice(RollChange):
    """Adds or removes advantage dice, which count toward the cap of 3."""

    key = "dice"
    takes = Few
    words = "+{}D", "-{}D"
    before_the_dice = True


class Rating(RollChange):
    """Changes the skill's rating for a roll, up to 4 and outside the cap on advantage dice."""

    key = "rating"
    takes = Few
    words = "+{} to the skill", "-{} to the skill"
    before_the_dice = True


class MostDice(RollChange):
    """Caps the size of a roll's pool."""

    key = "max_dice"
    takes = SmallCount | None
    unset = None
    is_amount = False
    words = "a pool of {} at most"
    before_the_dice = True


class Slashes(RollChange):
    """Changes the slashes that a successful roll puts on its target."""

    key = "slashes"
    takes = Amount
    words = "+{} slash{es}", "-{} slash{es}"
    on_slashes = True


class MostSlashes(RollChange):
    """Caps the slashes that a roll puts on its target."""

    key = "max_slashes"
    takes = SmallCount | None
    unset = None
    is_amount = False
    words = "slashes capped at {}"
    on_slashes = True


class Hard(RollChange):
    key = "hard"
    takes = bool | None
    unset = None
    is_amount = False
    words = {True: "the roll is hard", False: "the roll is not hard"}
    before_the_dice = True


class Risky(RollChange):
    key = "risky"
    takes = bool | None
    unset = None
    is_amount = False
    words = {True: "the roll is risky", False: "the roll is not risky"}


class WorseRisk(OnOrOff, RollChange):
    """Rolls two risk dice and keeps the lower."""

    key = "worse_risk"
    words = "the lower of two risk dice counts"


class RiskDie(RollChange):
    """Fixes a roll's risk die beforehand. With "1d6" it is rolled when the effect is set off, and kept."""

    key = "risk_die"
    takes = UnsignedAmount
    words = "a risk die of {}"

    def size(self, amount: int, skill: str | None, situations: frozenset[Situation]) -> int | None:
        """Return the amount as a face of the risk die, from 1 to 6."""
        return max(1, min(6, amount))


class Weapon(OnOrOff, RollChange):
    """Gives the roller a weapon that is not mundane, so that striking an anomaly is not hard."""

    key = "weapon"
    words = "a weapon that is not mundane"
    counts_as = "hard"
    before_the_dice = True

    def size(self, amount: int, skill: str | None, situations: frozenset[Situation]) -> int | None:
        """Return -1, which cancels the hardness of a mundane attack, or None for any other roll."""
        return -1 if "mundane" in situations else None


class Cat(RollChange):
    """Changes the CAT at which a power works, whether or not it rolls."""

    key = "cat"
    takes = SmallChange
    words = "+{} CAT for a power", "-{} CAT for a power"

    def describe(self, value: Any, effect: Effect | None = None) -> str:
        return "a power works at CAT 0" if value == -MAX_CAT else super().describe(value, effect)

    def size(self, amount: int, skill: str | None, situations: frozenset[Situation]) -> int | None:
        """Return the change to CAT for a Mental roll, or None for any other."""
        return amount if skill == "mental" else None


class SetupKeepsRisk(OnOrOff, RollChange):
    """Stops a setup from removing a roll's risk."""

    key = "setup_keeps_risk"
    words = "the setup cannot remove risk"

    def size(self, amount: int, skill: str | None, situations: frozenset[Situation]) -> int | None:
        """Return the amount for a setup roll, or None for any other."""
        return amount if "setup" in situations else None


class Waive(OnOrOff, RollChange):
    """The trait's stricture, which is all of its own effects that are always on, stays out of the roll."""

    key = "waive"
    words = "its stricture is ignored"
    before_the_dice = True


class StressPerRoll(RollChange):
    """Deals stress to the roller for making a roll."""

    key = "stress_per_roll"
    takes = UnsignedAmount
    words = "{} stress for rolling"

    def describe(self, value: Any, effect: Effect | None = None) -> str:
        """Return the change in a player's words, with the kind of harm that it is."""
        return super().describe(value) + harm_aside(effect)


class StressTaken(ChangeKind):
    """Changes the stress that an executioner takes from each hit. Costs are not hits."""

    key = "stress_taken"
    takes = Amount
    occasion = "hit"
    words = "{} more stress from a hit", "{} less stress from a hit"

    def describe(self, value: Any, effect: Effect | None = None) -> str:
        """Return the change to stress taken in a player's words."""
        return "no stress from a hit" if value == -LARGEST else super().describe(value, effect)

    def mistakes(self, effect: Effect) -> Iterator[str]:
        """Yield advice if a standing effect has both a `die` and dice in its amount."""
        if "always" in effect.when and effect.die and as_sum(effect.changes[self.key]).dice:
            yield "One hit takes one die for this. Give `stress_taken` a whole number, or leave out `die`."


class StoredNumber(ChangeKind):
    """The base of the kinds of change to a maximum or a tag's length.

    The stored number includes the change, so it moves when the effect begins and ends.
    """

    occasion = "number"
    takes: ClassVar[Any] = Amount

    def mistakes(self, effect: Effect) -> Iterator[str]:
        """Yield advice if an effect that is always on also asks a question or rolls a die."""
        if "always" in effect.when and (effect.ask or effect.die):
            yield "A maximum or a length that is always on has no moment to ask or roll at. Give `when` a moment."


class MaxStress(StoredNumber):
    key = "max_stress"
    words = "+{} maximum stress", "-{} maximum stress"


class MaxInjuries(StoredNumber):
    key = "max_injuries"
    takes = Few
    words = "+{} maximum injur{ies}", "-{} maximum injur{ies}"


class MaxBursts(StoredNumber):
    key = "max_bursts"
    words = "+{} maximum burst{s}", "-{} maximum burst{s}"


class MaxKit(StoredNumber):
    key = "max_kit"
    words = "+{} maximum kit", "-{} maximum kit"


class StrainCap(StoredNumber):
    key = "strain_cap"
    words = "+{} strain cap", "-{} strain cap"


class LightInjuries(StoredNumber):
    """Lets some injuries leave maximum stress unreduced."""

    key = "light_injuries"
    takes = SmallCount
    words = "maximum stress ignores {} of the injuries"


class DropExcess(OnOrOff, ChangeKind):
    """Drops the stress that would carry over after an injury."""

    key = "drop_excess"
    occasion = "hit"
    words = "stress beyond an injury is dropped"


class Divert(OnOrOff, ChangeKind):
    """Makes the holder suffer the next harm to the ally whom they defend, in place of the defence's d6."""

    key = "divert"
    occasion = "hit"
    words = "the defender takes their place"

    def mistakes(self, effect: Effect) -> Iterator[str]:
        """Yield advice if the effect is not for the next harm to an ally."""
        if (effect.on, effect.lasts) != ("ally", "next harm"):
            yield "`divert` is for the next harm to an ally. Leave out `on` and `lasts`."


class MoreRestDice(ChangeKind):
    key = "rest_dice"
    takes = Few
    occasion = "rest"
    words = "+{}D at a rest", "-{}D at a rest"


class RestBonus(ChangeKind):
    """Changes the result of each rest die, which stays at 0 or more."""

    key = "rest_bonus"
    takes = Few
    occasion = "rest"
    words = "+{} on each rest die", "-{} on each rest die"


class OverflowLoss(ChangeKind):
    """Added to the strain cap that resisting an overflow costs."""

    key = "overflow_loss"
    takes = Few
    occasion = "overflow"
    words = "an overflow takes {} more from the strain cap", "an overflow takes {} less from the strain cap"


class Lock(ChangeKind):
    """Stops an executioner from using some traits. With no defiance to go by, "defiance" locks every power."""

    key = "lock"
    takes = Literal["powers", "defiance", "itself"] | None
    unset = None
    is_amount = False
    occasion = "use"
    words = {
        "powers": "no powers",
        "defiance": "no more powers of that defiance",
        "itself": "it cannot be used",
    }


class OwnMark(ChangeKind):
    """An overflow is resisted on the lower of two dice, and can leave this mark, which costs no strain cap."""

    key = "own_mark"
    takes = Name | None
    unset = None
    is_amount = False
    occasion = "overflow"
    words = "resist overflows with two dice and may take {} for no strain cap"

    def mistakes(self, effect: Effect) -> Iterator[str]:
        """Yield advice if the effect is not always on, or asks a question."""
        if "always" not in effect.when or effect.ask:
            yield "`own_mark` always holds. Leave out `when` and `ask`."


class Length(StoredNumber):
    """Changes the length of a foe's tag."""

    key = "length"
    personal = False
    words = "its tag is {} longer", "its tag is {} shorter"


class SlashesTaken(RollChange):
    """Changes the slashes that a foe takes from each successful roll."""

    key = "slashes_taken"
    takes = SmallChange
    personal = False
    words = "it takes {} slash{es} more", "it takes {} slash{es} less"
    counts_as = "slashes"
    on_slashes = True


class StressDealt(ChangeKind):
    """Changes the stress that each of a foe's reactions deals."""

    key = "stress_dealt"
    takes = SmallChange
    occasion = "hit"
    personal = False
    words = "it deals {} more stress", "it deals {} less stress"


ROLL_CHANGES = {key: kind for key, kind in CHANGES.items() if isinstance(kind, RollChange)}


def harm_aside(effect: Effect | None) -> str:
    """Return the kind of an effect's stress in brackets, if it has one."""
    return f" ({HARM_WORDS[effect.harm]})" if effect and effect.harm else ""
