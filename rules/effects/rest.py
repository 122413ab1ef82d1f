"""Resting, and the vote that leads to it."""

from functools import partial

from rules.effects.rest_dice import roll_rest_dice
from rules.effects.tension import raise_pressure
from rules.events.rest import RestBegan
from rules.turn import Turn


def begin_rest(turn: Turn) -> None:
    """Time passes: pressure rises, and everyone rolls two dice to recover with."""
    scene = turn.hunt.scene
    scene.rest_vote, scene.rest_votes = None, []
    turn.emit(RestBegan())
    raise_pressure(turn)
    turn.then(partial(_roll_for_everyone, turn))  # what the rise does is marked before the dice are rolled


def _roll_for_everyone(turn: Turn) -> None:
    for sheet in turn.game.sheets.values():
        sheet.now.rest = None
        for harm in sheet.now.harms:
            harm.mendable_before = None
    for sheet in turn.game.present():
        roll_rest_dice(turn, sheet)
    turn.reach("rest")


def rest_if_agreed(turn: Turn) -> bool:
    hunt = turn.game.running
    present = turn.game.present()
    agreed = bool(hunt and present and all(sheet.owner in hunt.scene.rest_votes for sheet in present))
    if agreed:
        begin_rest(turn)
    return agreed
