"""An executioner's rest dice: rolling them, changing them, and what they can mend.

They mend only what was marked when they were rolled, and has been marked ever since.
"""

from rules.context import Context
from rules.events.scenes import RestDiceRolled
from rules.mechanics.modifiers import Resting, modifiers_for
from rules.refusal import Refusal
from rules.state.modifier import Change, total
from rules.state.sheet import MOST_REST_DICE, Harm, RestDice, Sheet
from rules.traits.in_force import spend

REST_DICE = 2


def roll_rest_dice(context: Context, sheet: Sheet) -> None:
    modifiers = modifiers_for(context.game, Resting(sheet=sheet))
    changes = []
    for modifier in modifiers:
        die = context.d6() if modifier.by_die else None
        changes.append(modifier.shown(modifier.by_die[die - 1] if die else None, die))
    spend(
        context, (each.effect for each, change in zip(modifiers, changes, strict=True) if change.by), "rest"
    )
    bonus = total(changes, "rest_bonus")
    dice = _thrown(context, REST_DICE + total(changes, "rest_dice"), bonus)
    offer_rest_dice(
        context, sheet, RestDice(id=context.new_id(), dice=dice, marked=marks(sheet), bonus=bonus), changes
    )


def add_rest_die(context: Context, sheet: Sheet, size: int) -> None:
    """Give a sheet one more rest die showing `size`.

    It mends what is marked now, and so do any dice that are still unspent.
    """
    rest = sheet.now.rest or RestDice(id=context.new_id(), dice=(), marked={})
    rest.dice, rest.marked = (*rest.dice, size)[-MOST_REST_DICE:], marks(sheet)
    offer_rest_dice(context, sheet, rest)


def reroll_rest_dice(context: Context, sheet: Sheet) -> None:
    rest = _unspent(sheet)
    if rest.rerolled:
        raise Refusal("{name} has rolled these rest dice again already.", name=sheet.name)
    rest.dice, rest.rerolled = _thrown(context, len(rest.dice), rest.bonus), True
    offer_rest_dice(context, sheet, rest)


def change_rest_dice(context: Context, sheet: Sheet, *, more: int, bonus: int) -> None:
    """Add `bonus` to each of a sheet's unspent rest dice, and roll `more` dice, or drop some if that is negative."""
    rest = _unspent(sheet)
    rest.bonus += bonus
    kept = tuple(max(0, die + bonus) for die in rest.dice)[: max(0, len(rest.dice) + more)]
    rest.dice = (*kept, *_thrown(context, more, rest.bonus))[:MOST_REST_DICE]
    offer_rest_dice(context, sheet, rest)


def rest_uses(sheet: Sheet, rest: RestDice) -> dict[str, str]:
    """Return what rest dice can still be spent on: "stress" and "bursts" map to "", and a hook's id to its name."""
    names = {"stress": "", "bursts": ""} | {hook.id: hook.name for hook in sheet.now.hooks}
    left = mendable(sheet, rest)
    return {key: name for key, name in names.items() if key in left}


def _thrown(context: Context, count: int, bonus: int) -> tuple[int, ...]:
    """Roll `count` rest dice, each a d3 plus `bonus` and at least 0."""
    return tuple(max(0, context.d3() + bonus) for _ in range(min(count, MOST_REST_DICE)))


def _unspent(sheet: Sheet) -> RestDice:
    """Return a sheet's unspent rest dice, or refuse if it has none."""
    if sheet.now.rest is None:
        raise Refusal("{name} has no rest dice that are still unspent.", name=sheet.name)
    return sheet.now.rest


def offer_rest_dice(
    context: Context, sheet: Sheet, rest: RestDice, changes: list[Change] | None = None
) -> None:
    """Store a sheet's rest dice and show them to be spent.

    They get a new id, so that a menu with older faces stops working.
    """
    rest.id = context.new_id()
    sheet.now.rest = rest if rest.dice else None
    uses = rest_uses(sheet, rest) if rest.dice else {}
    context.emit(
        RestDiceRolled(who=sheet.who, rest=rest.id, dice=rest.dice, uses=uses, changes=changes or [])
    )


def marks(sheet: Sheet) -> dict[str, int]:
    """Return how much a rest could mend on a sheet, by "stress", "bursts" or a hook's id.

    A full hook is due, and past mending.
    """
    found = {"stress": sheet.now.stress, "bursts": sheet.max_bursts - sheet.bursts}
    found |= {hook.id: hook.slashes for hook in sheet.now.hooks if not hook.due}
    return {key: marked for key, marked in found.items() if marked}


def mendable(sheet: Sheet, rest: RestDice) -> dict[str, int]:
    """Return how much of each mark these rest dice can mend: what was there when they were rolled, and still is."""
    now = marks(sheet)
    return {key: min(marked, now[key]) for key, marked in rest.marked.items() if key in now}


def drop_mended(sheet: Sheet) -> None:
    """Lower what a sheet's rest dice can mend to what is still marked, so that they never mend a later mark."""
    if rest := sheet.now.rest:
        rest.marked = mendable(sheet, rest)


def follow_harm(sheet: Sheet, harm: Harm, injuries: int) -> None:
    """Update what a sheet's rest dice can mend after a harm.

    Stress that became an injury is past mending, and what carried over is new.
    """
    if (rest := sheet.now.rest) and harm.mendable_before is not None:
        harm.mendable_before = rest.marked.get("stress", 0)
        if injuries and harm.kind == "stress":
            rest.marked.pop("stress", None)
        drop_mended(sheet)


def rewind_harms(sheet: Sheet, harms: list[Harm]) -> None:
    """Restore the stress that rest dice could mend before these harms, which are about to be applied again."""
    mendable_then = [harm.mendable_before for harm in harms if harm.mendable_before is not None]
    if sheet.now.rest and mendable_then and mendable_then[0]:
        sheet.now.rest.marked["stress"] = mendable_then[0]
