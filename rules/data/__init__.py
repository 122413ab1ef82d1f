"""The game's catalogue: anomaly types, tension moves and ready-made opponents."""

from importlib.resources import files
from typing import Any, Literal, TypeVar

import msgspec

T = TypeVar("T")

OpponentKind = Literal["anomaly", "human", "executioner", "machine"]


class SevereEffect(msgspec.Struct, forbid_unknown_fields=True):
    """What the 1s of a severe attack do to its target."""

    text: str
    injury: bool = False
    stress: int = 0
    strain_dice: int = 0
    scars: int = 0
    affliction: str = ""
    condition: str = ""
    out_of_scene: bool = False
    shadow: int = 0
    choice: bool = False


class SevereAttack(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    conditions: list[str]
    one: SevereEffect
    helping: int = 0  # the number of the condition that a helper usually meets
    several: SevereEffect | None = None  # without it, `one` applies for each 1


class AnomalyType(msgspec.Struct, forbid_unknown_fields=True):
    theme: str
    questions: list[str]
    pressure_name: str
    pressure: list[str]  # at pressure 0 to 6; the last entry holds from there on
    out_of_control: str
    severe: SevereAttack
    trace: str = ""


class TensionMove(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    hint: str


class Preset(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    kind: OpponentKind
    lengths: list[int]  # by size, smallest first
    facts: str
    cats: tuple[int, int] = (0, 7)
    adds_cat: bool = False
    trace: bool = False
    source: str = ""  # the supplement that it is from
    stress: list[int] | None = None  # of its attack on a risk die of 1, of 2-3 and of 4-6. None: the usual
    traits: list[dict[str, Any]] = []


def load(name: str, shape: type[T]) -> T:
    """Read one of this package's TOML files as the given type."""
    return msgspec.toml.decode((files(__name__) / name).read_bytes(), type=shape)


TYPES = load("types.toml", dict[str, AnomalyType])
HOMEBREW = TYPES.pop("homebrew")
MOVES = load("moves.toml", dict[str, TensionMove])
PRESETS = load("opponents.toml", dict[str, Preset]) | load("catalogue/gff2/opponents.toml", dict[str, Preset])
DOMAIN_OPPONENTS = load("domain_opponents.toml", dict[str, Preset])
