"""The game's catalogue: anomaly types and their ideas for reactions, tension moves and ready-made opponents."""

from importlib.resources import files
from typing import Any, Literal, TypeVar

import msgspec

T = TypeVar("T")

OpponentKind = Literal["anomaly", "human", "executioner", "machine"]
ComplicationEffect = Literal["hard", "stress", "armor", "damage", "terrain"]
ThreatOutcome = Literal["harm", "separation", "affliction", "collateral", "change"]
ClockLength = Literal[0, 2, 4]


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


class ReactionIdea(msgspec.Struct, forbid_unknown_fields=True):
    """A ready-made reaction of one type of anomaly, with the words that are posted for it."""

    kind: Literal["attack", "complication", "threat", "severe"]
    name: str
    say: str
    effect: ComplicationEffect | None = None
    clock: ClockLength = 0
    outcome: ThreatOutcome = "harm"
    affliction: str = ""


class TargetStage(msgspec.Struct, forbid_unknown_fields=True):
    """What a rise asks the Admin and offers them, from one level of pressure on."""

    question: str
    offers: dict[str, str]  # the kinds of lead that it can take, each with the name that it is kept under
    pressure: int = 0  # 7 is out of control
    ideas: list[str] = []  # offered after the hunt's own


class InfestedShare(msgspec.Struct, forbid_unknown_fields=True):
    """How much of the population an anomaly's pressure takes, in per cent."""

    per_rise: int
    most: int  # which it also is once the hunt is out of control
    doubled_by: str  # a domain


class TargetRule(msgspec.Struct, forbid_unknown_fields=True):
    """How one type's pressure takes people, places or things, one at each rise."""

    taken: str  # heads the list of those that it has
    take: str  # labels the choice of one
    told: str  # tells the players of them
    stages: list[TargetStage]
    marks: int = 0  # so many are named beforehand. A rise attacks one of those, who may survive
    known_only: bool = False  # it takes only leads that the players have been given
    at_the_end: str = ""  # what it has once out of control, if that leaves nothing to take
    share: InfestedShare | None = None


class AnomalyType(msgspec.Struct, forbid_unknown_fields=True):
    theme: str
    questions: list[str]
    pressure_name: str
    pressure: list[str]  # at pressure 0 to 6; the last entry holds from there on
    out_of_control: str
    targets: TargetRule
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
REACTION_IDEAS = load("reaction_ideas.toml", dict[str, list[ReactionIdea]])
MOVES = load("moves.toml", dict[str, TensionMove])
PRESETS = load("opponents.toml", dict[str, Preset]) | load("catalogue/gff2/opponents.toml", dict[str, Preset])
DOMAIN_OPPONENTS = load("domain_opponents.toml", dict[str, Preset])


def type_called(key: str) -> AnomalyType:
    """Return the data of the anomaly type with this key, or the defaults for a homebrew one."""
    return TYPES.get(key, HOMEBREW)
