"""Whom an effect falls on when it is set off, and whether it is set off at all."""

from rules.documents.effect import PERSONAL_MOMENTS
from rules.state.hunt import Anomaly
from rules.state.scene import RollRecord
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment
from rules.traits.clauses import Clause
from rules.traits.conditions import (
    facts_of,
    find_record,
    fits_dice,
    fits_moment,
    fits_numbers,
    fits_scene,
    fits_terms,
    latest_record,
    needs_terms,
)
from rules.traits.in_force import defender_of, diverting
from rules.traits.index import Holder, sheet_by_key, sheets_by_key
from rules.traits.uses import picked_for

_IN_A_FIGHT = ("round", "threat", "complication", "reaction", "tag full")
_FOR_THE_ABSENT_TOO = ("hunt end", "session end")


def is_theirs(game: Game, holder: Holder, clause: Clause, moment: Moment) -> bool:
    """Whether a holder's effect should answer this moment, given whom the moment is about and who is present."""
    if holder.key in moment.skips:
        return False
    if clause.effect.by == "picked" and picked_for(game, clause.held) not in moment.about:
        return False
    if holder.sheet is None:
        return not (moment.foe and isinstance(holder.foe, Anomaly)) or moment.foe == holder.key
    own = holder.key in moment.about
    if not (own or holder.sheet.present or moment.name in _FOR_THE_ABSENT_TOO):
        return False
    if moment.name == "round":
        return game.hunt is not None and game.hunt.in_fight(holder.sheet.owner)
    if moment.name in PERSONAL_MOMENTS or moment.name == "hit":
        return clause.effect.by != ("ally" if own else "self")
    return True


def targets_of(game: Game, holder: Holder, clause: Clause, moment: Moment) -> list[Sheet] | None:
    """Return those whom an effect falls on, or None if someone has to be picked."""
    on, subjects = clause.effect.on, sheets_by_key(game, moment.about)
    picked = sheet_by_key(game, moment.ally)
    if on == "all" or (on == "roller" and not clause.instant):
        return everyone(game, moment)
    if on == "allies":
        return [sheet for sheet in everyone(game, moment) if sheet is not holder.sheet]
    if on == "roller":
        record = find_record(game, moment.roll) or latest_record(game, None)
        return [game.sheets[record.rollers[0].id]] if record else []
    if on == "picked" and (remembered := sheet_by_key(game, picked_for(game, clause.held))):
        is_another = holder.sheet and picked not in (None, remembered)
        return [remembered] if remembered.present and not is_another else []
    if on == "picked" and not holder.sheet:
        return subjects or ([picked] if picked else None)
    if on in ("ally", "picked"):
        allies = candidates(game, holder, clause, moment)
        if picked:
            return [sheet for sheet in allies if sheet is picked]
        if (
            holder.sheet
            and clause.effect.by != "self"
            and (named := [s for s in subjects if s is not holder.sheet])
        ):
            return named[:1]
        return allies if len(allies) <= 1 and moment.name != "hunt start" else None
    if holder.sheet:
        return [picked if picked and on == "anyone" else holder.sheet]
    return subjects or ([picked] if picked else None)


def candidates(game: Game, holder: Holder, clause: Clause, moment: Moment) -> list[Sheet]:
    """Return the executioners present who could be picked as an effect's target, before its conditions are checked."""
    excluded = [holder.key] if holder.sheet else moment.about
    others_only = clause.effect.on == "ally" or (clause.effect.on == "picked" and holder.sheet)
    sheets = [s for s in game.present() if not others_only or s.character.id not in excluded]
    if "divert" in clause.changes:
        return [
            s
            for s in sheets
            if holder.sheet and defender_of(game, s) is holder.sheet and not diverting(game, s)
        ]
    return sheets


def everyone(game: Game, moment: Moment) -> list[Sheet]:
    """Return the executioners that an effect on "all" reaches at this moment."""
    hunt = game.running
    if moment.late:
        return sheets_by_key(game, moment.late)
    if moment.name in _FOR_THE_ABSENT_TOO:
        return [
            sheet
            for sheet in game.sheets.values()
            if sheet.in_hunt and sheet.character.id not in moment.skips
        ]
    if hunt and hunt.scene.fight and moment.name in _IN_A_FIGHT:
        return [sheet for sheet in game.present() if hunt.in_fight(sheet.owner)]
    return game.present()


def record_for(game: Game, clause: Clause, moment: Moment, sheet: Sheet | None) -> RollRecord | None:
    """Return the roll that an effect is about: the moment's, or the latest if it takes one back."""
    if moment.roll:
        return find_record(game, moment.roll)
    return latest_record(game, sheet) if clause.undoes == "roll" else None


def is_set_off(game: Game, holder: Holder, clause: Clause, moment: Moment, sheet: Sheet | None) -> bool:
    """Whether an effect's conditions hold at this moment for one recipient.

    Its boxes and its die are not checked.
    """
    if not (fits_moment(clause, moment) and fits_numbers(game, clause, sheet, moment.pressure)):
        return False
    if clause.undoes == "harm" and sheet and sheet.now.final_death:
        return False
    for_later_rolls = "roll" in clause.occasions and bool(clause.standing) and not clause.instant
    if not (for_later_rolls and clause.effect.is_use) and not fits_scene(game, clause, sheet):
        return False
    by_terms = needs_terms(clause) and not for_later_rolls
    if not (by_terms or clause.needs_dice):
        return True
    record = record_for(game, clause, moment, sheet)
    if record is None:  # a use that makes no roll counts as a success
        return not by_terms and clause.effect.is_use and "success" in clause.only and clause.undoes != "roll"
    return fits_dice(clause, record) and (not by_terms or fits_terms(holder, clause, facts_of(game, record)))


def reached_by(game: Game, holder: Holder, clause: Clause, moment: Moment) -> list[Sheet | None] | None:
    """Return those for whom an effect is set off, or None if someone has to be picked.

    An effect that falls on a foe or on the scene gives `[None]`.
    """
    if not clause.personal:
        subject = holder.sheet or next(iter(sheets_by_key(game, moment.about)), None)
        return [None] if is_set_off(game, holder, clause, moment, subject) else []
    sheets = targets_of(game, holder, clause, moment)
    if sheets is None:
        return None if pickable(game, holder, clause, moment) else []
    return [sheet for sheet in sheets if is_set_off(game, holder, clause, moment, sheet)]


def pickable(game: Game, holder: Holder, clause: Clause, moment: Moment) -> list[Sheet]:
    """Return the executioners who could be picked as an effect's target, and for whom its conditions hold."""
    return [
        s for s in candidates(game, holder, clause, moment) if is_set_off(game, holder, clause, moment, s)
    ]
