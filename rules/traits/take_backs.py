"""Traits that take back a roll, a rest, an injury or a death, offered on the card that tells of it."""

from rules.effects.stamps import stamp_of
from rules.events.traits import OfferedUse, UsesOffered
from rules.state.scene import RollRecord
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import find_record, latest_record
from rules.traits.costs import can_use
from rules.traits.holders import Holder, sheets_by_key
from rules.traits.targets import is_set_off
from rules.turn import Turn

_TAKEN_BACK = {"roll": "roll", "rest": "rest", "injury": "harm", "death": "harm"}  # by moment


def offer_take_backs(turn: Turn, among: list[Holder], moment: Moment) -> None:
    game = turn.game
    if moment.name not in _TAKEN_BACK:
        return
    able = [
        (holder, each)
        for holder in among
        for each in holder.holdings.take_back
        if each.undoes == _TAKEN_BACK[moment.name] and not (each.ask or each.choice or each.held.trait.roll)
    ]
    sheets = _with_something_to_take_back(game, moment) if able and game.running else []
    offers = [
        OfferedUse(
            who=holder.sheet.who,
            key=each.held.key,
            name=each.held.name,
            changes=each.changes,
            ally=None if sheet is holder.sheet else sheet.who,
            stamp=take_back_stamp(game, each.held, sheet),
        )
        for holder, each in able
        if holder.sheet and holder.sheet.present
        if (reached := _reached(holder.sheet, each, sheets))
        and can_use(game, holder.sheet, each.held, "strain")
        for sheet in reached[: None if moment.name == "rest" else 1]
        if is_set_off(game, holder, each, Moment(name="use"), sheet)
    ]
    if offers:
        turn.emit(UsesOffered(offers=offers))


def take_back_stamp(game: Game, held: HeldTrait, sheet: Sheet) -> str:
    """Of what the trait would take back, so that its button works once, and on nothing newer."""
    now = sheet.now
    match _undone_by(held):
        case "roll":
            record = latest_record(game, sheet)
            return stamp_of(record and (record.id, record.rerolls))
        case "rest":
            return stamp_of(now.rest and (now.rest.id, now.rest.dice))
    return stamp_of(now.injuries, now.dying)


def likely_ally(game: Game, held: HeldTrait) -> Sheet | None:
    """Whose roll or death a trait is meant for, when its user names nobody."""
    match _undone_by(held):
        case "roll":
            record = latest_record(game, None)
            return game.sheets[record.rollers[0].id] if record else None
        case "harm":
            dying = [sheet for sheet in game.present() if sheet.now.dying]
            return dying[0] if len(dying) == 1 else None
    return None


def _undone_by(held: HeldTrait) -> str:
    return next((each.undoes for each in held.at("use") if each.undoes), "")


def _with_something_to_take_back(game: Game, moment: Moment) -> list[Sheet]:
    if moment.name == "rest":
        return [sheet for sheet in game.present() if sheet.now.rest]
    sheets = sheets_by_key(game, moment.about)
    if moment.name == "roll":
        record = find_record(game, moment.roll)
        return sheets if record and record.purpose != "negate" and _could_go_better(record) else []
    if moment.name == "death":
        return [sheet for sheet in sheets if sheet.now.dying]
    return [sheet for sheet in sheets if sheet.now.harms and not sheet.now.dying]


def _could_go_better(record: RollRecord) -> bool:
    return record.successes < max(1, record.pool) or any(each.harms for each in record.for_sixes)


def _reached(user: Sheet, clause: Clause, sheets: list[Sheet]) -> list[Sheet]:
    on = clause.effect.on
    return [sheet for sheet in sheets if (on != "ally" if sheet is user else on != "self")]
