"""Working out what traits would do to a roll, without changing anything."""

from collections.abc import Sequence

from rules.catalogue import Resolved
from rules.limits import MAX_CAT
from rules.state.modifier import Modifier
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import IN_COMPANY, HeldTrait
from rules.traits.conditions import OF_THE_DICE, RollFacts, fits_defiance, fits_terms
from rules.traits.in_force import InForce, changes_foe, falls_on, holds_for, in_force
from rules.traits.index import holder_of
from rules.traits.standing_changes import ROLL_CHANGES


def in_force_for_roll(game: Game, sheet: Sheet, using: Sequence[HeldTrait] = ()) -> list[InForce]:
    """Return the effects that could change a roll that this executioner leads, with those of the traits in `using`."""
    actives = in_force(game, "roll", sheet.character.id)
    if using:
        holder = holder_of(game, sheet)
        own = [each for held in using for each in held.effects if each.changes_own_roll]
        actives = [active for active in actives if active.clause not in own] + [
            InForce(holder, each) for each in own
        ]
    if waived := [active.clause.held for active in actives if "waive" in active.clause.changes]:
        return [active for active in actives if not (active.clause.always and active.clause.held in waived)]
    return actives


def bearing_on(game: Game, active: InForce, facts: RollFacts) -> list[Modifier]:
    """Return the modifiers that an effect would put on a roll, or none if the roll does not meet its conditions."""
    return roll_modifiers(game, active, facts) if fits_terms(active.holder, active.clause, facts) else []


def leaves_a_trace(active: InForce) -> bool:
    """Whether applying an effect would be noticed, because it is used up or throws dice.

    A secret roll goes without such effects.
    """
    lasting = active.lasting
    spent = (
        lasting.until == "next roll" or lasting.charges is not None if lasting else active.clause.wears_out
    )
    return spent or is_chancy(active)


def _keys(game: Game, active: InForce, facts: RollFacts) -> list[str]:
    """Return those of an effect's changes that reach this roll."""
    clause, hunt = active.clause, game.hunt
    keys = clause.on_a_roll if clause.on_a_roll and victim_of(game, active, facts) else []
    if "slashes_taken" in clause.changes and hunt:
        foe = hunt.anomaly(facts.target) or hunt.tag(facts.target)
        if foe and changes_foe(active, foe) and holds_for(game, active, facts.team[0]):
            keys = [*keys, "slashes_taken"]
    return keys if facts.target else [key for key in keys if not ROLL_CHANGES[key].on_slashes]


def victim_of(game: Game, active: InForce, facts: RollFacts) -> Sheet | None:
    """Return the roller whom an effect falls on, or None. Only an effect about teamwork looks beyond the leader."""
    for sheet in facts.team[:1] if IN_COMPANY.isdisjoint(active.clause.only) else facts.team:
        if falls_on(game, active, sheet):
            return sheet
    return None


def waits_for_dice(active: InForce) -> bool:
    """Whether an effect has to see a roll's dice first. Slashes need not: their modifier counts the 6s itself."""
    clause = active.clause
    if active.lasting or not clause.needs_dice:
        return False
    on_slashes = all(ROLL_CHANGES[key].on_slashes for key in clause.changes.keys() & ROLL_CHANGES.keys())
    return not (on_slashes and clause.only & OF_THE_DICE <= {"success"})


def is_chancy(active: InForce) -> bool:
    """Whether an effect throws dice of its own each time that it could apply."""
    return bool(active.gate) or (active.clause.throws_dice and active.lasting is None)


def roll_modifiers(
    game: Game, active: InForce, facts: RollFacts, rolled: dict[str, int] | None = None
) -> list[Modifier]:
    """Return the modifiers that an effect puts on a roll. `rolled` has its amounts, if they needed dice."""
    modifiers = []
    for key in _keys(game, active, facts):
        kind, amount = (
            ROLL_CHANGES[key],
            rolled[key] if rolled and key in rolled else active.amount(game, key),
        )
        if (by := kind.size(amount, facts.skill, facts.situations)) is None:
            continue
        modifier = active.modifier(kind.counts_as or key, by)
        if kind.on_slashes:
            modifier.each_six = active.clause.effect.each == "six"
            modifier.sixes = None if active.lasting else active.clause.sixes
        modifiers.append(modifier)
    return modifiers


def working_cat(game: Game, sheet: Sheet, trait: Resolved | None = None) -> int:
    """Return the CAT at which a trait, or else any power, would work for an executioner now, with no box ticked."""
    changes = cat_changes(game, sheet, (), ()) if trait is None or trait.kind == "power" else []
    fitting = (each for each in changes if fits_defiance(each.clause, [trait] if trait else []))
    return changed_cat(sheet, sum(active.amount(game, "cat") for active in fitting))


def changed_cat(sheet: Sheet, change: int) -> int:
    """Return an executioner's CAT plus a change, kept within the range of CATs."""
    return max(0, min(sheet.cat + change, MAX_CAT))


def cat_changes(game: Game, sheet: Sheet, using: Sequence[HeldTrait], ticked: Sequence[str]) -> list[InForce]:
    """Return the effects that would change the CAT of a power that this executioner uses now."""
    return [
        active
        for active in in_force_for_roll(game, sheet, using)
        if "cat" in active.clause.changes and active.is_ticked(ticked) and falls_on(game, active, sheet)
        if fits_defiance(active.clause, [held.trait for held in using])
    ]
