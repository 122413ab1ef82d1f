"""Resting, and the vote that leads to it."""

from rules.effects.tension import raise_pressure
from rules.events.hunt import RestBegan, RestDiceRolled
from rules.state.sheet import RestDice, Sheet
from rules.turn import Turn


def begin_rest(turn: Turn) -> None:
    """Time passes: pressure rises, and everyone rolls two dice to recover with."""
    scene = turn.hunt.scene
    scene.rest_vote, scene.rest_votes = None, []
    turn.emit(RestBegan())
    raise_pressure(turn)
    for sheet in turn.game.sheets.values():
        sheet.now.rest = None
    for sheet in turn.game.present():
        marked = {"stress": sheet.now.stress, "bursts": sheet.max_bursts - sheet.bursts}
        marked |= {hook.id: hook.slashes for hook in sheet.now.hooks}
        rest = RestDice(turn.new_id(), (turn.d3(), turn.d3()), {key: n for key, n in marked.items() if n})
        sheet.now.rest = rest
        turn.emit(RestDiceRolled(sheet.who, rest.id, rest.dice, rest_uses(sheet, rest)))


def rest_uses(sheet: Sheet, rest: RestDice) -> dict[str, str]:
    names = {"stress": "", "bursts": ""} | {hook.id: hook.name for hook in sheet.now.hooks}
    return {key: name for key, name in names.items() if key in rest.marked}


def rest_if_agreed(turn: Turn) -> bool:
    hunt = turn.game.running
    present = turn.game.present()
    agreed = bool(hunt and present and all(sheet.owner in hunt.scene.rest_votes for sheet in present))
    if agreed:
        begin_rest(turn)
    return agreed
