"""A defender who takes what was meant for their ally, in place of the defence's die."""

from rules.events.traits import Diverted
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.in_force import diverting
from rules.traits.uses import state_of
from rules.turn import Turn


def bearer(game: Game, sheet: Sheet) -> Sheet:
    """Who would suffer what next befalls this executioner."""
    active = diverting(game, sheet)
    return active.holder.sheet if active and active.holder.sheet else sheet


def defend_as_usual(game: Game, sheet: Sheet) -> None:
    """Their defender no longer takes their place."""
    if (active := diverting(game, sheet)) and active.lasting:
        state_of(game, active.clause.held).lasting.remove(active.lasting)


def divert(turn: Turn, sheet: Sheet) -> Sheet:
    """Who suffers what now befalls this executioner. Taking their place ends the defence."""
    active = diverting(turn.game, sheet)
    if not (active and active.holder.sheet):
        return sheet
    defend_as_usual(turn.game, sheet)
    del turn.fight.defenders[sheet.owner]
    turn.emit(Diverted(who=active.holder.sheet.who, ally=sheet.who, name=active.clause.held.name))
    return active.holder.sheet
