"""Checking an effect's conditions against a roll, the scene, a moment or a sheet's numbers."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from rules.catalogue import Resolved
from rules.dice import Rollable, count_sixes, is_within
from rules.documents.effect import Situation
from rules.names import fold
from rules.state.bonds import bond_with
from rules.state.hunt import ANOMALY_KEYS, Anomaly
from rules.state.scene import RollRecord
from rules.state.sheet import Harm, Sheet
from rules.state.table import Game
from rules.state.traits import Moment
from rules.traits.clauses import OF_THE_TERMS, Clause, HeldTrait
from rules.traits.index import Holder, index_of, sheets_by_key
from rules.traits.uses import state_of

OF_THE_DICE: frozenset[Situation] = frozenset(("success", "failure"))
_OF_A_SHEET: dict[str, Callable[[Sheet], int]] = {
    "stress": lambda sheet: sheet.now.stress,
    "strain": lambda sheet: sheet.strain,
    "injuries": lambda sheet: sheet.now.injuries,
    "strain_left": lambda sheet: sheet.strain_cap - sheet.strain,
    "afflictions": lambda sheet: len(sheet.now.afflictions),
}


class RollFacts(Struct):
    """The facts about a roll that an effect's conditions can test before the dice are thrown."""

    team: list[Sheet]  # the leader first
    skill: Rollable | None
    target: str
    situations: frozenset[Situation]  # before any trait has changed it
    using: Sequence[HeldTrait] = ()


def facts_of(game: Game, record: RollRecord) -> RollFacts:
    """Return the team, skill, target and situations of a recorded roll, to test conditions against."""
    team = [game.sheets[roller.id] for roller in record.rollers]
    using = [known[1] for use in record.uses if (known := index_of(game).trait(use.trait))]
    return RollFacts(team, record.skill, record.target, frozenset(record.situations), using)


def find_record(game: Game, key: str) -> RollRecord | None:
    """Return this scene's roll with the given id, or None."""
    for record in reversed(game.hunt.scene.rolls) if game.hunt and key else ():
        if record.id == key:
            return record
    return None


def find_hit(game: Game, moment: Moment) -> tuple[Sheet, Harm] | None:
    """Return the sheet and the harm that a moment is about, or None if that harm can no longer be amended."""
    for sheet in sheets_by_key(game, moment.about) if moment.harm else ():
        for harm in sheet.now.harms:
            if harm.id == moment.harm:
                return sheet, harm
    return None


def latest_record(game: Game, sheet: Sheet | None) -> RollRecord | None:
    """Return the scene's latest roll that this executioner was in, or anyone's."""
    for record in reversed(game.hunt.scene.rolls if game.hunt else []):
        if sheet is None or any(roller.id == sheet.owner for roller in record.rollers):
            return record
    return None


def fits_terms(holder: Holder, clause: Clause, facts: RollFacts) -> bool:
    """Whether a roll has the skill, power, target and situations that an effect requires."""
    skills, only = clause.effect.skill, clause.only
    if skills and facts.skill not in skills:
        return False
    if clause.effect.defiance and not fits_defiance(clause, (held.trait for held in facts.using)):
        return False
    if not only:
        return True
    if "teamwork" in only and holder.sheet and not any(mate is holder.sheet for mate in facts.team):
        return False
    if "against anomaly" in only:
        keys = (holder.key,) if isinstance(holder.foe, Anomaly) else ANOMALY_KEYS
        if facts.target not in keys:
            return False
    return clause.terms <= facts.situations


def fits_defiance(clause: Clause, using: Iterable[Resolved]) -> bool:
    """Whether the powers in use are of the defiance that an effect requires.

    Where no power's defiance is known, as for one that a player wrote, the player is trusted.
    """
    groups = {fold(trait.group) for trait in using if trait.kind == "power" and trait.group}
    return not (clause.effect.defiance and groups) or fold(clause.effect.defiance) in groups


def needs_terms(clause: Clause) -> bool:
    """Whether an effect has conditions on a roll's skill or situation, such as being hard."""
    return bool(clause.effect.skill or clause.only & OF_THE_TERMS)


def fits_dice(clause: Clause, record: RollRecord) -> bool:
    """Whether a roll's outcome and number of 6s are what an effect requires.

    A roll that was given up never fits.
    """
    if record.given_up or ("failure" if record.successes else "success") in clause.only:
        return False
    return is_within(count_sixes(record.faces, record.pool), *clause.sixes or (0, 0))


def fits_scene(game: Game, clause: Clause, sheet: Sheet | None) -> bool:
    """Whether an effect's "conflict" or "no conflict" condition holds for an executioner, or else for the scene."""
    if not clause.only:
        return True
    hunt = game.running
    fighting = hunt is not None and (hunt.in_fight(sheet.owner) if sheet else hunt.scene.fight is not None)
    return ("no conflict" if fighting else "conflict") not in clause.only


def fits_moment(clause: Clause, moment: Moment) -> bool:
    """Whether a moment has the details that an effect requires, such as its cause, hook or risk die."""
    only = clause.only
    if ("by stress" in only and not moment.by_stress) or ("executed" in only and not moment.executed):
        return False
    if "not executed" in only and moment.executed:
        return False
    if "after conflict" in only and not moment.after_fight:
        return False
    if moment.same_scene and "conflict" not in only:
        return False
    if clause.effect.full_hook and moment.hook and fold(clause.effect.full_hook) != fold(moment.hook):
        return False
    return moment.risk <= clause.effect.risk


def fits_numbers(game: Game, clause: Clause, sheet: Sheet | None, pressure: int | None = None) -> bool:
    """Whether an effect's thresholds on the sheet and on pressure hold.

    It also checks any earlier use or kept result that the effect requires.
    """
    if clause.again and clause.again not in state_of(game, clause.held).used_in:
        return False
    kept = clause.effect.kept
    if kept and all(fold(each.words) != fold(kept) for each in state_of(game, clause.held).kept):
        return False
    for name, at_least, below in clause.bounds:
        if name == "pressure":
            value = (game.hunt.pressure if game.hunt else 0) if pressure is None else pressure
        elif name == "rating":
            value = min(map(sheet.rating, clause.effect.skill)) if sheet else 0
        elif name == "bond":
            value = _bond_level(game, clause.held)
        elif name == "fallen":
            value = len(game.hunt.fallen) if game.hunt else 0
        elif name == "taken":
            value = _targets_taken(game, clause.held)
        elif name == "kept":
            value = len(state_of(game, clause.held).kept)
        elif name == "uses":
            value = sum(period == clause.again for period in state_of(game, clause.held).used_in)
        else:
            value = _OF_A_SHEET[name](sheet) if sheet else 0
        if not is_within(value, at_least, below):
            return False
    return True


def _targets_taken(game: Game, held: HeldTrait) -> int:
    """Return how many targets the anomaly that holds a trait has taken or, for another's trait, any anomaly."""
    anomalies = game.hunt.anomalies if game.hunt else []
    own = [anomaly for anomaly in anomalies if anomaly.key == held.holder]
    return sum(len(anomaly.taken_targets()) for anomaly in own or anomalies)


def _bond_level(game: Game, held: HeldTrait) -> int:
    """Return the level of a holder's bond with a trait's virtue, or of their deepest if the trait has no virtue."""
    bonds = sheet.bonds if (sheet := game.sheets.get(held.player or 0)) else []
    own = bond_with(bonds, entry.group) if (entry := held.trait.entry) and entry.level else None
    return (
        own.level if own else 0 if entry and entry.level else max((each.level for each in bonds), default=0)
    )


def suits(clause: Clause, skill: Rollable | None, *, in_fight: bool) -> bool:
    """Whether an effect is relevant enough to this skill and scene for the roll's card to point out its box."""
    wanted = clause.effect.suits
    if ("no conflict" if in_fight else "conflict") in wanted:
        return False
    return skill is None or skill in wanted or all("conflict" in each for each in wanted)
