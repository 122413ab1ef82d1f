"""What traits do to a roll. Asking changes nothing."""

from collections.abc import Sequence

from rules.state.modifier import Modifier
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import IN_COMPANY, OCCASIONS, HeldTrait
from rules.traits.conditions import OF_THE_DICE, RollFacts, fits_terms, needs_dice, sixes_range
from rules.traits.holders import holder_of, holders
from rules.traits.standing import InForce, changes_foe, falls_on, holds_for, in_force

_ON_SLASHES = frozenset(("slashes", "max_slashes", "slashes_taken"))


def in_force_for_roll(game: Game, sheet: Sheet, using: Sequence[HeldTrait] = ()) -> list[InForce]:
    """All that could bear on a roll that this executioner leads."""
    actives = in_force(game, holders(game), "roll", [sheet.character.id])
    if using:
        holder = holder_of(game, sheet)
        own = [each for held in using for each in held.effects if each.changes_own_roll]
        actives = [active for active in actives if active.clause not in own] + [
            InForce(holder, each) for each in own
        ]
    return actives


def bearing_on(game: Game, active: InForce, facts: RollFacts) -> list[Modifier]:
    return roll_modifiers(game, active, facts) if fits_terms(active.holder, active.clause, facts) else []


def leaves_a_trace(active: InForce) -> bool:
    """It would be used up, or be seen to throw its dice, so a secret roll goes without it."""
    lasting = active.lasting
    return is_chancy(active) or (
        lasting.until == "next roll" if lasting else active.clause.held.counts_by_itself
    )


def _keys(game: Game, active: InForce, facts: RollFacts) -> list[str]:
    """Those of its changes that reach this roll."""
    clause, hunt = active.clause, game.hunt
    keys = clause.on_a_roll if clause.on_a_roll and victim_of(game, active, facts) else []
    if "slashes_taken" in clause.changes and hunt:
        foe = hunt.anomaly(facts.target) or hunt.tag(facts.target)
        if foe and changes_foe(active, foe) and holds_for(game, active, facts.team[0]):
            keys = [*keys, "slashes_taken"]
    return keys if facts.target else [key for key in keys if key not in _ON_SLASHES]


def victim_of(game: Game, active: InForce, facts: RollFacts) -> Sheet | None:
    """The leader, or for an effect that is about teamwork, whoever in the team it falls on."""
    for sheet in facts.team[:1] if IN_COMPANY.isdisjoint(active.clause.only) else facts.team:
        if falls_on(game, active, sheet):
            return sheet
    return None


def waits_for_dice(active: InForce) -> bool:
    """Slashes need not wait: their modifier counts the 6s by itself."""
    clause = active.clause
    if active.lasting or not needs_dice(clause):
        return False
    return not (
        clause.changes.keys() & OCCASIONS["roll"] <= _ON_SLASHES and clause.only & OF_THE_DICE <= {"success"}
    )


def is_chancy(active: InForce) -> bool:
    return bool(active.gate) or any(map(active.has_dice, active.clause.standing))


def roll_modifiers(
    game: Game, active: InForce, facts: RollFacts, rolled: dict[str, int] | None = None
) -> list[Modifier]:
    """`rolled` has its amounts, if they needed dice."""
    modifiers = []
    for key in _keys(game, active, facts):
        by = rolled[key] if rolled and key in rolled else active.amount(game, key)
        modifier = active.modifier("slashes" if key == "slashes_taken" else key, by)
        if key in _ON_SLASHES:
            modifier.each_six = active.clause.effect.each == "six"
            modifier.sixes = None if active.lasting else sixes_range(active.clause)
        modifiers.append(modifier)
    return modifiers
