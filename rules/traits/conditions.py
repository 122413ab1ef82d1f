"""Whether an effect's qualifiers hold."""

from collections.abc import Callable

from msgspec import Struct

from rules.dice import count_sixes, is_within
from rules.documents.effect import Situation
from rules.documents.skills import Rollable
from rules.state.hunt import Anomaly
from rules.state.scene import RollRecord
from rules.state.sheet import Harm, Sheet
from rules.state.table import Game
from rules.state.traits import Moment
from rules.traits.clauses import Clause
from rules.traits.holders import Holder, sheets_by_key

OF_THE_TERMS: frozenset[Situation] = frozenset(
    ("hard", "plain", "mundane", "no dice", "teamwork", "setup", "together", "alone", "against anomaly")
)
OF_THE_DICE: frozenset[Situation] = frozenset(("success", "failure"))
_OF_A_SHEET: dict[str, Callable[[Sheet], int]] = {
    "stress": lambda sheet: sheet.now.stress,
    "strain": lambda sheet: sheet.strain,
    "injuries": lambda sheet: sheet.now.injuries,
    "afflictions": lambda sheet: len(sheet.now.afflictions),
}


class RollFacts(Struct):
    team: list[Sheet]  # the leader first
    skill: Rollable | None
    target: str
    situations: frozenset[Situation]  # before any trait has changed it


def facts_of(game: Game, record: RollRecord) -> RollFacts:
    team = [game.sheets[roller.id] for roller in record.rollers]
    return RollFacts(team, record.skill, record.target, frozenset(record.situations))


def find_record(game: Game, key: str) -> RollRecord | None:
    rolls = game.hunt.scene.rolls if game.hunt and key else []
    return next((record for record in rolls if record.id == key), None)


def find_hit(game: Game, moment: Moment) -> tuple[Sheet, Harm] | None:
    sheets = sheets_by_key(game, moment.about) if moment.harm else []
    return next(
        ((sheet, harm) for sheet in sheets for harm in sheet.now.harms if harm.id == moment.harm), None
    )


def latest_record(game: Game, sheet: Sheet | None) -> RollRecord | None:
    """The scene's latest roll that this executioner was in, or anyone's."""
    for record in reversed(game.hunt.scene.rolls if game.hunt else []):
        if sheet is None or any(roller.id == sheet.owner for roller in record.rollers):
            return record
    return None


def fits_terms(holder: Holder, clause: Clause, facts: RollFacts) -> bool:
    skills, only = clause.effect.skill, clause.only
    if skills and facts.skill not in skills:
        return False
    if not only:
        return True
    if "teamwork" in only and holder.sheet and not any(mate is holder.sheet for mate in facts.team):
        return False
    if "against anomaly" in only:
        keys = (holder.key,) if isinstance(holder.foe, Anomaly) else ("A", "B")
        if facts.target not in keys:
            return False
    return only & OF_THE_TERMS <= facts.situations | {"against anomaly"}


def needs_terms(clause: Clause) -> bool:
    return bool(clause.effect.skill or clause.only & OF_THE_TERMS)


def sixes_range(clause: Clause) -> tuple[int, int] | None:
    """At least the first and fewer than the second, of which 0 is any."""
    at_least, below = clause.effect.at_least, clause.effect.below
    bounds = at_least.sixes if at_least else 0, below.sixes if below else 0
    return bounds if any(bounds) else None


def needs_dice(clause: Clause) -> bool:
    return bool(clause.only & OF_THE_DICE or sixes_range(clause))


def fits_dice(clause: Clause, record: RollRecord) -> bool:
    if ("failure" if record.successes else "success") in clause.only:
        return False
    return is_within(count_sixes(record.faces, record.pool), *sixes_range(clause) or (0, 0))


def fits_scene(game: Game, clause: Clause, sheet: Sheet | None) -> bool:
    if not clause.only:
        return True
    hunt = game.running
    fighting = hunt is not None and (hunt.in_fight(sheet.owner) if sheet else hunt.scene.fight is not None)
    return ("no conflict" if fighting else "conflict") not in clause.only


def fits_moment(clause: Clause, moment: Moment) -> bool:
    only = clause.only
    if ("by stress" in only and not moment.by_stress) or ("executed" in only and not moment.executed):
        return False
    if moment.same_scene and "conflict" not in only:
        return False
    return moment.risk <= clause.effect.risk


def fits_numbers(game: Game, clause: Clause, sheet: Sheet | None, pressure: int | None = None) -> bool:
    if clause.again and clause.held.again_key(clause.again) not in game.traits.used:
        return False
    for name, at_least, below in clause.bounds:
        if name == "pressure":
            value = (game.hunt.pressure if game.hunt else 0) if pressure is None else pressure
        else:
            value = _OF_A_SHEET[name](sheet) if sheet else 0
        if not is_within(value, at_least, below):
            return False
    return True
