"""An executioner's rest dice: rolling them, and changing them before they are spent."""

from rules.effects.mending import marks, mendable
from rules.effects.modifiers import Resting, modifiers_for
from rules.events.rest import RestDiceRolled
from rules.refusal import Refusal
from rules.state.modifier import Change, total
from rules.state.sheet import MOST_REST_DICE, RestDice, Sheet
from rules.traits.in_force import spend
from rules.turn import Turn

REST_DICE = 2


def roll_rest_dice(turn: Turn, sheet: Sheet) -> None:
    modifiers = modifiers_for(turn.game, Resting(sheet=sheet))
    changes = []
    for modifier in modifiers:
        die = turn.d6() if modifier.by_die else None
        changes.append(modifier.shown(modifier.by_die[die - 1] if die else None, die))
    spend(turn, (each.effect for each, change in zip(modifiers, changes, strict=True) if change.by), "rest")
    bonus = total(changes, "rest_bonus")
    dice = _thrown(turn, REST_DICE + total(changes, "rest_dice"), bonus)
    offer_rest_dice(
        turn, sheet, RestDice(id=turn.new_id(), dice=dice, marked=marks(sheet), bonus=bonus), changes
    )


def add_rest_die(turn: Turn, sheet: Sheet, size: int) -> None:
    """It mends what is marked now, and so do any dice that are still unspent."""
    rest = sheet.now.rest or RestDice(id=turn.new_id(), dice=(), marked={})
    rest.dice, rest.marked = (*rest.dice, size)[-MOST_REST_DICE:], marks(sheet)
    offer_rest_dice(turn, sheet, rest)


def reroll_rest_dice(turn: Turn, sheet: Sheet) -> None:
    rest = _unspent(sheet)
    rest.dice = _thrown(turn, len(rest.dice), rest.bonus)
    offer_rest_dice(turn, sheet, rest)


def change_rest_dice(turn: Turn, sheet: Sheet, *, more: int, bonus: int) -> None:
    rest = _unspent(sheet)
    rest.bonus += bonus
    kept = tuple(max(0, die + bonus) for die in rest.dice)[: max(0, len(rest.dice) + more)]
    rest.dice = (*kept, *_thrown(turn, more, rest.bonus))[:MOST_REST_DICE]
    offer_rest_dice(turn, sheet, rest)


def rest_uses(sheet: Sheet, rest: RestDice) -> dict[str, str]:
    """What the dice can still mend: a hook's name by its id, and "" for stress and bursts."""
    names = {"stress": "", "bursts": ""} | {hook.id: hook.name for hook in sheet.now.hooks}
    left = mendable(sheet, rest)
    return {key: name for key, name in names.items() if key in left}


def _thrown(turn: Turn, count: int, bonus: int) -> tuple[int, ...]:
    return tuple(max(0, turn.d3() + bonus) for _ in range(min(count, MOST_REST_DICE)))


def _unspent(sheet: Sheet) -> RestDice:
    if sheet.now.rest is None:
        raise Refusal("{name} has no rest dice that are still unspent.", name=sheet.name)
    return sheet.now.rest


def offer_rest_dice(turn: Turn, sheet: Sheet, rest: RestDice, changes: list[Change] | None = None) -> None:
    """They get a new id, so that no menu that names other faces still works."""
    rest.id = turn.new_id()
    sheet.now.rest = rest if rest.dice else None
    uses = rest_uses(sheet, rest) if rest.dice else {}
    turn.emit(RestDiceRolled(who=sheet.who, rest=rest.id, dice=rest.dice, uses=uses, changes=changes or []))
