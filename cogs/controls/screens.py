"""Things to look at and forms to fill in. Like an action, each is a small value that a command or a button carries."""

from typing import Literal

from rules.actions.amend import find_harm, find_roll
from rules.actions.anomaly import discovered_trauma
from rules.actions.base import Intent, living_sheets
from rules.actions.fate import Choice, is_due
from rules.actions.moves import find_move
from rules.actions.reactions import waiting_reaction
from rules.actions.scenes import NextScene
from rules.effects.calls import find_call
from rules.effects.severe import pending_severe
from rules.files.hunt_file import HuntFormat
from rules.state.hunt import Revealable
from rules.state.scene import ReactionKind
from rules.state.table import Table
from rules.triggers.threats import pending_threat

NamedPurchase = Literal["ability", "power", "defiance", "evolve", "gear"]


class Screen(Intent, kw_only=True):
    """It changes nothing. A function in `cogs.pages` draws it."""

    page: int = 0


class AdminScreen(Screen):
    role = "admin"


class SheetScreen(Screen, kw_only=True):
    who: int | None = None


# For everyone


class Help(Screen):
    topic: str = ""


class ShowBoard(Screen):
    bring_down: bool = False


class ShowOdds(Screen):
    dice: int
    hard: bool = False


class ThrowInSecret(Screen):
    die: Literal["d6", "d3", "fate"]
    count: int


class ShowSafety(Screen):
    stays_private = True


class AnswerPause(Screen):
    secret = True

    skip: bool = False


class ShowSettings(Screen):
    stays_private = True


class ShowRecap(Screen):
    hunt: str | None = None
    share: bool = False


class ShowLeads(Screen):
    prepared: str | None = None
    start: int = 0


class ShowMap(Screen):
    prepared: str | None = None
    share: bool = False


class ShowRestorable(Screen):
    start: int = 0


class ConfirmErase(Screen):
    pass


class ConfirmEraseCharacter(Screen):
    character: str


class ConfirmForget(Screen):
    pass


class ExportTemplate(Screen):
    format: HuntFormat = "markdown"


# A sheet


class ShowCast(Screen):
    everyone: bool = False
    start: int = 0


class JoinForm(Screen):
    character: str | None = None  # one that needs another name to join. None: someone new


class ImportNameForm(Screen):
    edit: str  # the upload


class ShowSheet(SheetScreen):
    share: bool = False


class ExportSheet(SheetScreen):
    part: int = 1


class ShowAdvances(SheetScreen):
    pass


class AdvanceForm(SheetScreen):
    buy: NamedPurchase


class CreateForm(Screen):
    existing: bool = False
    offered_to: int | None = None  # the player whose unfilled sheet its button is for

    def is_live(self, table: Table) -> bool:
        return self.offered_to is None or any(
            sheet.unfinished for sheet in living_sheets(table, self.offered_to)
        )


class SheetForm(SheetScreen):
    part: Literal["stress", "strain", "scrip", "kit", "hook", "affliction", "number", "story", "powers"]


class RollForm(Screen):
    call: str | None = None

    def is_live(self, table: Table) -> bool:
        return self.call is None or bool(find_call(table.hunt, self.call, None))


class NegateForm(Screen):
    reaction: str | None = None

    def is_live(self, table: Table) -> bool:
        return bool(pending_threat(table.hunt.current_fight(), self.reaction))


class RestForm(SheetScreen):
    def is_live(self, table: Table) -> bool:
        return any(sheet.now.rest and sheet.now.rest.marked for sheet in living_sheets(table, self.who))


class ConfirmLoss(SheetScreen):
    way: Choice

    def is_live(self, table: Table) -> bool:
        return any(is_due(sheet, self.way) for sheet in living_sheets(table, self.who))


class DebriefForm(SheetScreen):
    session: str | None = None

    def is_live(self, table: Table) -> bool:
        sheets = living_sheets(table, self.who)
        return any(self.session in (None, debrief.id) for sheet in sheets for debrief in sheet.debriefs)


# The Admin, in play


class Welcome(AdminScreen):
    pass


class Panel(AdminScreen):
    pass


class ShowReaction(AdminScreen):
    roll: str
    foe: str | None = None

    def is_live(self, table: Table) -> bool:
        return bool(waiting_reaction(table, self.roll))


class ReactForm(AdminScreen):
    kind: ReactionKind
    roll: str
    foe: str | None = None
    stamp: str | None = None
    using: str | None = None  # the key of something that the foe has of its own


class SevereForm(AdminScreen):
    reaction: str | None = None

    def is_live(self, table: Table) -> bool:
        return bool(pending_severe(table.hunt.current_fight(), self.reaction))


class ShowMoves(AdminScreen):
    def is_live(self, table: Table) -> bool:
        return bool(find_move(table.hunt, None))


class MoveForm(AdminScreen):
    move: str
    id: str | None = None
    name: str | None = None  # a domain's key
    hook: bool = False

    def is_live(self, table: Table) -> bool:
        return bool(find_move(table.hunt, self.id))


class SceneForm(AdminScreen):
    asked: NextScene | None = None  # what a command gave, to fill it in with. Never on a button


class CallForm(AdminScreen):
    pass


class RollFollowUp(AdminScreen, kw_only=True):
    """Its button on a roll's card lasts as long as that roll can be amended."""

    roll: str | None = None

    def is_live(self, table: Table) -> bool:
        return self.roll is None or bool(find_roll(table.hunt.scene, self.roll, None))


class TagForm(RollFollowUp):
    pass


class EditTagForm(AdminScreen):
    pass


class OpponentForm(AdminScreen):
    pass


class PartyForm(AdminScreen):
    pass


class SummonForm(Screen):
    pass


class ConsequenceForm(RollFollowUp):
    who: int
    part: Literal["stress", "hook"]


class AmendRollForm(RollFollowUp):
    who: int | None = None


class AmendHarmForm(AdminScreen):
    who: int
    harm: str

    def is_live(self, table: Table) -> bool:
        return any(find_harm(sheet, self.harm) for sheet in living_sheets(table, self.who))


class AnswerForm(AdminScreen):
    number: int

    def is_live(self, table: Table) -> bool:
        return bool(discovered_trauma(table.hunt, self.number))


class FactForm(AdminScreen):
    what: Revealable
    which: str | None = None


# The Admin's desk


class ChooseCampaign(Screen):
    role = "host"
    own_table = True


class ConfideForm(AdminScreen):
    start: int = 0  # of the page of leads that it offers


class ExportTable(AdminScreen):
    part: int = 1
