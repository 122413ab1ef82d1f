"""The choices that the bot never makes for a player: dying, overflowing, and what Vitriol costs."""

from typing import Literal

from rules import limits
from rules.context import Context, check_alive
from rules.data import PRESETS
from rules.documents.trait import MOST_TRAITS, Trait
from rules.events.sheets import DeathAverted, Gained, Resisted
from rules.intents import SheetAction, living_sheets
from rules.mechanics.characters import (
    gain_trait,
    give_up_trait,
    locations,
    marks_of,
    place_mark,
    roll_mark,
    unplaced_mark,
)
from rules.mechanics.debrief import pay_out
from rules.mechanics.harm import take_injury
from rules.mechanics.numbers import change_number
from rules.mechanics.opponents import preset_tag
from rules.mechanics.strain import die, overflow
from rules.mechanics.tags import add_tag, free_name
from rules.names import pick
from rules.refusal import Refusal
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.traits.in_force import overflow_loss, own_mark_of

RESIST_UP_TO = 6
CAP_LOST = 2
VITRIOL_SCARS = 3

Choice = Literal["dying", "overflow", "vitriol"]
_NOT_DUE: dict[Choice, str] = {
    "dying": "{name} is not dying, so there is no fate to defy.",
    "overflow": "{name} is not overflowing. That happens when a scene ends with strain at its cap.",
    "vitriol": "{name} has no such choice to make.",
}


def is_due(sheet: Sheet, choice: Choice) -> bool:
    """Whether a sheet's player has this choice to make now."""
    return {"dying": sheet.now.dying, "overflow": sheet.overflowing, "vitriol": sheet.now.vitriol}[choice]


def check_choice_due(sheet: Sheet, choice: Choice) -> Sheet:
    """Return the sheet, refusing unless it is alive and has this choice to make."""
    if not is_due(check_alive(sheet), choice):
        raise Refusal(_NOT_DUE[choice], name=sheet.name)
    return sheet


def loss_of(sheet: Sheet, choice: Choice) -> SheetAction:
    """Return the action that answers a choice by giving this executioner up, such as accepting death."""
    if choice == "dying":
        return Defy(die=True, who=sheet.owner, seen=sheet.stamp)
    if choice == "overflow":
        return SettleOverflow(choice="give_up", who=sheet.owner, seen=sheet.stamp)
    return ChooseCost(cost="death", who=sheet.owner, seen=sheet.stamp)


class Defy(SheetAction):
    """Defy fate, or accept death."""

    players_choice = True

    die: bool = False

    def is_live(self, table: Table) -> bool:
        """Whether the executioner is still dying."""
        return any(sheet.now.dying for sheet in living_sheets(table, self.who))

    def apply(self, context: Context) -> None:
        sheet = check_choice_due(self.sheet(context), "dying")
        if self.die:
            die(context, sheet)
            return
        if sheet.now.final_death and not context.by_admin:
            raise Refusal("This death cannot be defied. Only the Admin can let {name} live.", name=sheet.name)
        sheet.now.dying = sheet.now.final_death = False
        sheet.now.harms.clear()
        context.emit(DeathAverted(who=sheet.who, defied=True))
        change_number(context, sheet, "injuries", -sheet.on_brink)
        change_number(context, sheet, "stress", -sheet.now.stress)
        overflow(context, sheet)
        pay_out(context, sheet)


class SettleOverflow(SheetAction):
    """Resist a strain overflow and gain a mark, or give up and become an Imago."""

    players_choice = True
    interlude = True

    choice: Literal["resist", "give_up", "own_mark"] = "resist"

    def is_live(self, table: Table) -> bool:
        """Whether the executioner's strain overflow is still unsettled."""
        return any(sheet.overflowing for sheet in living_sheets(table, self.who))

    def apply(self, context: Context) -> None:
        sheet = check_choice_due(self.sheet(context), "overflow")
        own_mark = own_mark_of(context.game, sheet)
        if self.choice == "own_mark" and not own_mark:
            raise Refusal(
                "{name} has no trait that offers a mark of its own. Choose `resist`.", name=sheet.name
            )
        sheet.overflowing = False
        if self.choice == "give_up" or not _resists(context, sheet, dice=2 if own_mark else 1):
            _become_imago(context, sheet)
        elif self.choice == "own_mark":
            change_number(context, sheet, "strain", -sheet.strain)
            gain_trait(context, sheet, "marks", Trait(name=own_mark))
            context.emit(Gained(who=sheet.who, what="mark", name=own_mark))
        else:
            change_number(
                context, sheet, "max_strain", -max(0, CAP_LOST + overflow_loss(context.game, sheet))
            )
            change_number(context, sheet, "strain", -sheet.strain)
            roll_mark(context, sheet)


class PlaceMark(SheetAction):
    """Choose where a new strain mark goes, after its die left that to the player."""

    players_choice = True
    interlude = True

    location: str

    def is_live(self, table: Table) -> bool:
        """Whether the executioner still has a mark whose place is not picked."""
        return any(map(unplaced_mark, living_sheets(table, self.who)))

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        waiting = unplaced_mark(sheet)
        if waiting is None:
            raise Refusal("{name} has no strain mark whose place is theirs to choose.", name=sheet.name)
        give_up_trait(sheet, waiting)
        place_mark(
            context, sheet, pick(self.location, [(each, each) for each in locations()], "place for a mark")
        )


class ChooseCost(SheetAction):
    """Choose the price of a Centipede's worst severe attack: death, an overflow, or an injury with scars."""

    players_choice = True

    cost: Literal["death", "overflow", "injury"]

    def is_live(self, table: Table) -> bool:
        """Whether the executioner has yet to choose what a severe attack costs them."""
        return any(sheet.now.vitriol for sheet in living_sheets(table, self.who))

    def apply(self, context: Context) -> None:
        sheet = check_choice_due(self.sheet(context), "vitriol")
        sheet.now.vitriol = False
        if self.cost == "death":
            die(context, sheet)
        elif self.cost == "overflow":
            overflow(context, sheet)
        else:
            take_injury(context, sheet)
            change_number(context, sheet, "scars", VITRIOL_SCARS)
        pay_out(context, sheet)


def _resists(context: Context, sheet: Sheet, dice: int) -> bool:
    """Roll to resist an overflow, report the result, and return whether it passed."""
    limits.check_room(sheet.character.marks, MOST_TRAITS, "strain marks on a sheet")
    face, *higher = sorted(context.d6() for _ in range(dice))
    marks = len(marks_of(sheet))
    passed = sheet.strain_cap > 0 and (face == 1 or face + marks <= RESIST_UP_TO)
    context.emit(
        Resisted(who=sheet.who, die=face, marks=marks, passed=passed, dropped=max(higher, default=None))
    )
    return passed


def _become_imago(context: Context, sheet: Sheet) -> None:
    """Turn an executioner into an Imago, which joins the running hunt as an opponent."""
    die(context, sheet, imago=True)
    if hunt := context.game.running:
        imago = PRESETS["imago"]
        lowest, highest = imago.cats
        name = free_name(hunt, f"Imago of {sheet.name}")
        add_tag(context, preset_tag(context, imago, None, max(lowest, min(highest, sheet.cat)), name))
