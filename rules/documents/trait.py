"""A trait: a power, ability, mark, piece of gear, affliction or domain, and what it does to the numbers."""

from textwrap import shorten
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from rules import limits
from rules.dice import Rollable
from rules.documents.base import Named, Part, Prose, id_from_name
from rules.documents.effect import HarmKind, Period, Phrase, SmallCount, UnsignedAmount, WrittenEffect
from rules.documents.scale import Scale

TEXT_LIMIT = 2000
MOST_TRAITS = 60
MOST_EFFECTS = 12

Kind = Literal[
    "defiance",
    "power",
    "agenda",
    "ability",
    "mark",
    "gear",
    "affliction",
    "domain",
    "virtue",
    "bond",
    "recreation",
]


class Cost(Part):
    """What each use of a trait costs. Strain can pay for a burst."""

    bursts: UnsignedAmount = 0
    strain: UnsignedAmount = 0
    stress: UnsignedAmount = 0
    kit: UnsignedAmount = 0
    scrip: UnsignedAmount = 0
    up_to: SmallCount = 0  # the user may choose to pay more bursts, up to this many
    all_bursts: bool = False  # it takes every burst that is left, `bursts` at least, and strain cannot pay
    harm: HarmKind | None = None  # the kind of its stress

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Refuse a cost that names a kind of harm but has no stress."""
        if self.harm and not self.stress:
            raise ValueError("`harm` is a kind of stress. Add `stress`.")
        return self


class Trait(Named):
    """A trait as its writer gave it. `rules.catalogue.resolve` fills in each key that is None."""

    gist: limits.Line = ""  # what it is for, in one line. Without one, a `text` replaces the inherited gist
    text: Annotated[str, Field(max_length=TEXT_LIMIT)] = ""
    notes: Prose = ""  # on a hunt's traits, for the Admin alone
    scale: Scale | None = None
    cost: Cost | None = None
    only_on_success: bool | None = None  # the cost is paid only if the roll succeeds
    # It counts uses. In a trait with no effect of a use, it counts the actions in which its effects apply. 0: no limit.
    uses: Annotated[int, Field(ge=0, le=20, strict=True)] | None = None
    per: Period | None = None
    consumed: bool | None = None  # it leaves the sheet when a hunt ends with its uses spent
    unique: bool | None = None  # of an affliction: only one executioner has it at a time
    roll: Literal[Rollable, "none"] | None = None  # using it is a roll of this skill
    skip_roll: Phrase | None = None  # a box: ticked, the use makes no roll and counts as a success
    free_if: Phrase | None = None  # a box: ticked, the use costs one burst less
    effects: Annotated[list[WrittenEffect], Field(max_length=MOST_EFFECTS)] | None = None
    group: limits.OptionalName = ""  # in a library: the defiance or agenda whose holders are offered it
    homebrew: bool = False  # it takes nothing from the catalogue's entry of the same name
    earned: bool = False  # gained in play, and held only while play lists its id. No key of a file

    @model_validator(mode="before")
    @classmethod
    def _read_line(cls, given: Any) -> Any:
        """Accept a trait that is written as one string, "name: text"."""
        return split_line(given) if isinstance(given, str) else given


def split_line(line: str) -> dict[str, str]:
    """Split a line into a trait's name and text, keeping every word even if it is too long for a name."""
    name, _, text = (part.strip() for part in line.partition(": "))
    if name and text and len(name) <= limits.NAME:
        return {"name": name, "text": text}
    if len(line) <= limits.NAME:
        return {"name": line}
    start = shorten(line, limits.NAME // 2, placeholder="") or line.strip()[: limits.NAME // 2]
    return {"name": f"{start}…", "text": line}


def tell_apart(traits: list[Trait]) -> list[Trait]:
    """Give traits that share an id distinct ones, in place, and return the list."""
    taken = set()
    for trait in traits:
        while trait.id in taken:
            trait.id = id_from_name(trait.id)
        taken.add(trait.id)
    return traits


Traits = Annotated[list[Trait], Field(max_length=MOST_TRAITS), AfterValidator(tell_apart)]
