"""The screens that features open from both directions, which would make their imports circular.

Any other screen is declared beside the function that draws it.
"""

from typing import Literal

from cogs.controls.buttons import AdminScreen, PlanScreen, Screen, SheetScreen
from cogs.screens import Viewer
from rules.features.prep.parts import Group
from rules.features.rolls.amending import find_roll
from rules.files.hunt_file import HuntFormat
from rules.intents import living_sheets, still_live
from rules.mechanics.strain import Payment
from rules.refusal import Stale
from rules.state.table import Table

NamedPurchase = Literal["ability", "power", "defiance", "evolve", "gear"]


class RollFollowUp(AdminScreen, kw_only=True):
    """A form that the Admin opens from a roll's card. Its button lasts as long as that roll can be amended."""

    roll: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the roll that this follows from is still among the scene's recent rolls."""
        return self.roll is None or bool(find_roll(table.hunt.scene, self.roll, None))


def check_roll_is_recent(viewer: Viewer, screen: RollFollowUp, command: str) -> None:
    """Refuse a screen whose roll play has moved on from, naming the command to use instead."""
    if not still_live(screen, viewer.table):
        raise Stale(f"Play has moved on from that roll. Use {command}.")


class Help(Screen):
    shows_pause = True

    topic: str = ""


class ShowLeads(Screen):
    prepared: str | None = None
    start: int = 0


class ShowMap(Screen):
    prepared: str | None = None
    share: bool = False


class ShowSheet(SheetScreen):
    share: bool = False


class ExportSheet(SheetScreen):
    part: int = 1


class CreateForm(Screen):
    existing: bool = False
    offered_to: int | None = None  # the player whose unfilled sheet its button is for

    def is_live(self, table: Table) -> bool:
        """Whether the player that this was offered to, if any, still has an unfinished sheet."""
        return self.offered_to is None or any(
            sheet.unfinished for sheet in living_sheets(table, self.offered_to)
        )


class Panel(AdminScreen):
    pass


class ConsequenceForm(RollFollowUp):
    who: int
    part: Literal["stress", "hook"]


class AmendRollForm(RollFollowUp):
    who: int | None = None


class ExportTable(AdminScreen):
    part: int = 1


class RollTable(AdminScreen):
    table: str
    face: int = 0  # of a roll that has been made, whose row runs on to another page
    lead: str | None = None  # the one to go back to


class ShowPlan(PlanScreen):
    pass


class PlanForm(PlanScreen):
    part: Literal[
        "nature", "host", "palace", "character", "pressure", "second", "incident", "answers", "story"
    ]


class TraumaForm(PlanScreen):
    number: int


class ShowEntries(PlanScreen):
    group: Group


class EntryForm(PlanScreen):
    group: Group
    old: str | None = None


class ShowParts(PlanScreen):
    """Lists a hunt's prepared opponents, clocks, tasks, random tables and levels of pressure."""


class ShowPart(PlanScreen):
    """Shows one of a hunt's parts, such as an opponent or a domain, by its key."""

    part: str


class StartForm(Screen):
    """Starts a prepared hunt or an example at another CAT."""

    role = "host"
    own_table = True

    prepared: str | None = None  # None: the form asks


class PictureForm(PlanScreen):
    """Takes a new portrait or handout."""

    of: str = ""  # the hash of the id of the lead or opponent that it starts with


class ConfirmDiscard(PlanScreen):
    pass


class ExportHunt(PlanScreen):
    format: HuntFormat = "markdown"
    part: int = 1


class ShowSection(PlanScreen):
    """Shows the notes that a hunt has under a heading of the Admin's own."""

    number: int


class LookUp(Screen):
    name: str  # or a key


class ShowDowntime(SheetScreen):
    def is_live(self, table: Table) -> bool:
        """Whether the table is between hunts."""
        return table.game.running is None


class ShowOffers(SheetScreen):
    buy: NamedPurchase


class UseForm(Screen):
    """The form that asks all that a trait's use needs, before anything is paid."""

    name: str  # the trait's key
    who: int | None = None
    ally: int | None = None
    pay: Payment | None = None


class HabitsForm(SheetScreen):
    pass
