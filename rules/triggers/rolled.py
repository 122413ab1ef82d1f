"""What traits do when a roll is made: they throw their own dice, charge stress, and change its result afterwards."""

from functools import partial

from msgspec.structs import replace

from rules.context import Context
from rules.mechanics.hits import land
from rules.mechanics.roll_results import change_roll
from rules.mechanics.roll_terms import Terms
from rules.state.modifier import Modifier
from rules.state.scene import RollRecord
from rules.traits.amounts import Thrower
from rules.traits.clauses import HeldTrait
from rules.traits.conditions import RollFacts, facts_of, fits_dice
from rules.traits.in_force import InForce, spend
from rules.traits.rolling import roll_modifiers, victim_of
from rules.triggers.costs import NotAllowed
from rules.triggers.firing import Report
from rules.triggers.instant_changes import hit_of


def check_worth_using(terms: Terms, held: HeldTrait) -> None:
    """Refuse a trait that is meant to change this roll, and would not."""
    own = {each.ref for each in held.effects if each.changes_own_roll}
    actives = (*terms.chancy, *terms.late, *terms.offered, *(active for active, _ in terms.tolls))
    at_work = {active.clause.ref for active in actives} | {modifier.effect for modifier in terms.taken}
    if own and not held.trait.roll and own.isdisjoint(at_work):
        raise NotAllowed(held, "{trait} would change nothing on this roll. `/lookup` says when it works.")


def throw_for_traits(context: Context, terms: Terms) -> None:
    """Throw the dice that decide whether a trait applies, and by how much. They come before the roll's own."""
    for actives in _by_trait(terms.chancy):
        report = Report(context, actives[0].holder, actives[0].clause.held)
        for active, modifiers in _thrown(report, actives, terms.facts):
            terms.take_trait(active, modifiers, by_chance=True)
        report.tell()


def spend_on_roll(context: Context, terms: Terms) -> None:
    """Charge the stress that traits take for a roll, and use up the effects that applied to it."""
    for active, modifier in terms.tolls:
        _take_toll(context, active, modifier, terms.facts)
    taken = (*terms.taken, *(modifier for _, modifier in terms.tolls))
    spend(
        context,
        (modifier.effect for modifier in taken if modifier.effect),
        "next roll",
        terms.attempt.defiance,
    )


def follow_dice(context: Context, terms: Terms, record: RollRecord) -> None:
    """Apply to a finished roll the effects that depend on how its dice fell."""
    for actives in _by_trait([active for active in terms.late if fits_dice(active.clause, record)]):
        report = Report(context, actives[0].holder, actives[0].clause.held)
        report.attempt(partial(change_rolled, report, actives, record))
        report.tell()


def still_to_offer(terms: Terms, record: RollRecord) -> list[str]:
    """Return the references of the effects that a box on the roll's card could still add.

    A roll to negate a threat gets none, since its outcome is final.
    """
    if record.purpose == "negate":
        return []
    open_to_it = (
        active.clause
        for active in terms.offered
        if active.lasting or not active.clause.needs_dice or fits_dice(active.clause, record)
    )
    return list(dict.fromkeys(each.ref for each in open_to_it if each.ask not in record.declined))


def change_rolled(report: Report, actives: list[InForce], record: RollRecord) -> None:
    """Apply these effects to a roll that has been made already, and use them up."""
    context = report.context
    facts = facts_of(context.game, record)
    thrown = _thrown(report, actives, facts)
    changes = [
        each.shown() for _, modifiers in thrown for each in modifiers if each.quantity != "stress_per_roll"
    ]
    if changes:
        change_roll(context, record, changes)
    for active, modifiers in thrown:
        for modifier in modifiers:
            if modifier.quantity == "stress_per_roll":
                _take_toll(context, active, modifier, facts)
    spend(context, (active.clause.ref for active, _ in thrown), "next roll")


def _thrown(report: Report, actives: list[InForce], facts: RollFacts) -> list[tuple[InForce, list[Modifier]]]:
    """Throw the dice that these effects need, and return those that apply, each with its modifiers for the roll."""
    context, found = report.context, []
    for active in actives:
        if report.passes(active.clause, active.gate):
            thrower = Thrower(context, active.holder.cat)
            found.append(
                (active, roll_modifiers(context.game, active, facts, active.amounts(context.game, thrower)))
            )
            report.event.faces += thrower.faces
            report.applied = True
    return found


def _take_toll(context: Context, active: InForce, modifier: Modifier, facts: RollFacts) -> None:
    """Deal the stress that an effect charges for making a roll."""
    sheet = victim_of(context.game, active, facts) or facts.team[0]
    toll = active.modifier("stress", modifier.by)
    toll.effect = ""  # it is spent with the roll, and not with the hit
    land(context, replace(hit_of(sheet, 0, active.clause.effect.harm), dealt=[toll], from_within=True))


def _by_trait(actives: list[InForce]) -> list[list[InForce]]:
    """Group effects by the trait that they belong to."""
    grouped: dict[HeldTrait, list[InForce]] = {}
    for active in actives:
        grouped.setdefault(active.clause.held, []).append(active)
    return list(grouped.values())
