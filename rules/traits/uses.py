"""What play has left on each trait: its uses, what lasts and what it remembers.

An executioner's is kept on their sheet, so that it goes wherever they go. A foe's is kept with the hunt.
"""

from collections.abc import Collection

from rules import limits
from rules.context import Context
from rules.documents.effect import Lasts
from rules.events.traits import UsesLeft
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import TraitState
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.index import index_of

_UNTOUCHED = TraitState()
_MOST_COUNTED = 10  # no threshold is higher


def state_of(game: Game, held: HeldTrait) -> TraitState:
    """Return a trait's state, to read. `state_to_change` gives one to write to."""
    if held.player is None:
        states = game.traits.foes.get(held.holder)
    else:
        states = sheet.now.traits if (sheet := _sheet_of(game, held)) else None
    return states.get(held.state_key, _UNTOUCHED) if states else _UNTOUCHED


def state_to_change(game: Game, held: HeldTrait) -> TraitState:
    """Return a trait's state to write to, storing a fresh one if it has none."""
    sheet = _sheet_of(game, held)
    states = sheet.now.traits if sheet else game.traits.foes.setdefault(held.holder, {})
    return states.setdefault(held.state_key, TraitState())


def _sheet_of(game: Game, held: HeldTrait) -> Sheet | None:
    """Return the sheet of a trait's holder, or None if that is a foe or has left the table."""
    sheet = game.sheets.get(held.player) if held.player is not None else None
    return sheet if sheet and sheet.character.id == held.holder else None


def picked_for(game: Game, held: HeldTrait) -> str:
    """Return the id of the character whom a trait remembers, or "".

    An agenda's abilities share the pick of its passive, as with a rival or a ward.
    """
    picked, entry = state_of(game, held).picked, held.trait.entry
    if picked or entry is None or entry.kind != "ability":
        return picked
    traits = index_of(game).holders[held.holder].traits
    passives = (
        each for each in traits if (own := each.trait.entry) and own.granted and own.group == entry.group
    )
    return next((picked for each in passives if (picked := state_of(game, each).picked)), "")


def remembered_by(game: Game, held: HeldTrait) -> list[str]:
    """Return the results that a trait keeps, and the name of whom it has picked."""
    state = state_of(game, held)
    picked = [sheet.name for sheet in game.sheets.values() if sheet.character.id == state.picked]
    return [each.words for each in state.kept] + picked


def uses_left(game: Game, held: HeldTrait) -> int | None:
    """Return how many more times a trait can be used, or None if it has no limit."""
    if not held.trait.uses:
        return None
    if is_used_up(game, held):
        return 0
    return max(0, held.trait.uses - state_of(game, held).used.get(held.trait.per, 0))


def is_used_up(game: Game, held: HeldTrait) -> bool:
    """Whether a consumed trait has had its last use. It stays on the sheet until a hunt ends."""
    sheet = _sheet_of(game, held) if held.trait.consumed else None
    return sheet is not None and held.state_key in sheet.used_up


def shown_uses(game: Game, held: HeldTrait) -> UsesLeft | None:
    """Return a trait's remaining uses as a card shows them, or None if it has no limit."""
    left = uses_left(game, held)
    return None if left is None else UsesLeft(left=left, of=held.trait.uses, per=held.trait.per)


def is_worn_out(game: Game, held: HeldTrait) -> bool:
    """Whether a trait that triggers by itself a limited number of times has no uses left."""
    return held.counts_by_itself and not uses_left(game, held)


def count_use(context: Context, held: HeldTrait) -> None:
    """Spend one of a trait's uses: once in an action, however many of its effects apply."""
    game, trait = context.game, held.trait
    if not trait.uses or held.ref in context.fired or is_used_up(game, held):
        return
    context.fired.add(held.ref)
    used = state_to_change(game, held).used
    used[trait.per] = min(trait.uses, used.get(trait.per, 0) + 1)
    if trait.consumed and used[trait.per] == trait.uses and (sheet := _sheet_of(game, held)):
        del used[trait.per]  # the next hunt would give this back
        sheet.used_up.append(held.state_key)


def note_use(game: Game, held: HeldTrait) -> None:
    """Record that a trait was used, for its effects that apply only when it is used `again`.

    Call it after this use's own effects are set off.
    """
    for period in dict.fromkeys(each.again for each in held.effects):
        if period and state_of(game, held).used_in.count(period) < _MOST_COUNTED:
            state_to_change(game, held).used_in.append(period)


def count_time(game: Game, clause: Clause) -> int:
    """Count one more triggering of an effect, and return the total for this hunt."""
    times, key = state_to_change(game, clause.held).times, str(clause.position)
    times[key] = min(limits.NUMBER, times.get(key, 0) + 1)
    return times[key]


def is_awaited(game: Game, moment: str) -> bool:
    """Whether any trait could still answer this moment."""
    index = index_of(game)
    return any(
        not is_worn_out(game, held) and (moment == "hunt end" or not index.holders[held.holder].beaten)
        for held, _ in index.answering(moment)
    )


def end_periods(states: dict[str, TraitState], periods: Collection[Lasts]) -> None:
    """Give one holder back the uses of these periods, and end whatever lasted for them."""
    for key, state in list(states.items()):
        if state.used or state.used_in or state.reminded:
            state.used = {period: used for period, used in state.used.items() if period not in periods}
            state.used_in = [period for period in state.used_in if period not in periods]
            state.reminded &= "scene" not in periods
        if state.kept:
            state.kept = [each for each in state.kept if each.until not in periods]
        if state.lasting:
            state.lasting = [
                each
                for each in state.lasting
                if each.until not in periods or (each.waits and "hunt" not in periods)
            ]
        if state == _UNTOUCHED:
            del states[key]
