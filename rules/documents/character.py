"""An executioner's words. Their numbers are play: see `rules.state.sheet`."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from rules import limits
from rules.documents.base import Document, OptionalId
from rules.documents.library import TraitLists
from rules.documents.trait import Kind, Trait, Traits
from rules.limits import Line, Lines, Name

TraitGroup = Literal["defiances", "powers", "abilities", "gear", "marks"]
TRAIT_GROUPS: tuple[TraitGroup, ...] = get_args(TraitGroup)
GROUP_OF: dict[Kind, TraitGroup] = {
    "power": "powers",
    "ability": "abilities",
    "mark": "marks",
    "gear": "gear",
    "defiance": "defiances",
}
BOND_KINDS: tuple[Kind, ...] = ("virtue", "bond")  # held through a bond, and listed on no sheet
SHEET_KINDS: tuple[Kind, ...] = (*GROUP_OF, "agenda", *BOND_KINDS)
PUBLIC_KINDS: tuple[Kind, ...] = (*SHEET_KINDS, "recreation")  # that players can look up


class Character(Document):
    kind = "character"

    name: Name
    agenda: Line = ""
    agenda_items: Lines = Field(default_factory=list)
    bold_items: Lines = Field(default_factory=list)
    defiances: Traits = Field(default_factory=list)
    powers: Traits = Field(default_factory=list)
    abilities: Traits = Field(default_factory=list)
    gear: Traits = Field(default_factory=list)
    marks: Traits = Field(default_factory=list)
    afflictions: Traits = Field(default_factory=list)  # its own words for any. Having one is play
    # Its traits as a table's library defines them, for use at other tables.
    from_library: TraitLists | None = None
    notes: Annotated[str, Field(max_length=limits.FORM_TEXT)] = ""
    portrait: OptionalId = ""

    @property
    def label(self) -> str:
        return self.name

    @property
    def agenda_name(self) -> str:
        """The agenda's name, without any description that its player has written after a colon."""
        return self.agenda.partition(":")[0]

    def picture_ids(self) -> set[str]:
        return {self.portrait} if self.portrait else set()

    def traits(self, group: TraitGroup) -> list[Trait]:
        """Return one of the character's lists of traits, such as its powers. It is not a copy."""
        traits: list[Trait] = getattr(self, group)
        return traits


WORD_FIELDS = tuple(key for key in Character.model_fields if key != "id")
