"""Uses that a card offers at the moment when they could help. Each is a box, and ticking it pays for the trait."""

from collections.abc import Iterator

from rules.effects.roll_terms import Terms
from rules.state.scene import RollRecord
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question
from rules.traits.clauses import HeldTrait
from rules.traits.conditions import fits_dice
from rules.traits.holders import Holder, holders, sheets_by_key
from rules.traits.questions import put
from rules.traits.rolling import bearing_on
from rules.traits.standing import InForce, is_lasting
from rules.traits.targets import is_set_off, is_theirs
from rules.turn import Turn


def offer_uses_on_roll(turn: Turn, terms: Terms, record: RollRecord) -> None:
    """What the roller or an ally could have added to it, and has not."""
    game, leader = turn.game, terms.attempt.team[0]
    among = holders(game)
    for holder, held in () if record.purpose == "negate" else _within_reach(game, among, "late", leader):
        if held in terms.attempt.using or any(each.effect.startswith(held.ref) for each in terms.taken):
            continue
        own = holder.sheet is leader
        bearing = [
            (each, modifiers)
            for each in held.effects
            if each.changes_one_roll and own != (each.effect.on == "ally") and fits_dice(each, record)
            if not is_lasting(game, each)
            if (modifiers := bearing_on(game, InForce(holder, each), terms.facts))
        ]
        if any(each.helps_a_roll and any(map(terms.would_change, changes)) for each, changes in bearing):
            moment = Moment(
                name="roll",
                about=[sheet.character.id for sheet in terms.attempt.team],
                roll=record.id,
                ally="" if own else leader.character.id,
                offered=[each.ref for each, _ in bearing],
            )
            put(turn, among, Question(moment=moment, use=held.ref))


def offer_uses(turn: Turn, among: list[Holder], moment: Moment) -> None:
    """What would soften a hit that has just landed, and what has an `offer` for this moment."""
    game = turn.game
    if not any(moment.name in holder.holdings.on_offer for holder in among):
        return
    subjects = sheets_by_key(game, moment.about)
    for holder, held in _within_reach(game, among, moment.name, subjects[0] if subjects else None):
        other = next((key for key in moment.about[:1] if key != holder.key), "")
        if moment.name == "hit":
            effects = [
                each
                for each in held.effects
                if each.softens_a_hit and each.effect.on != ("self" if other else "ally")
            ]
        elif any(
            each.effect.offer
            and is_theirs(game, holder, each, moment)
            and is_set_off(game, holder, each, moment, holder.sheet)
            for each in held.at(moment.name)
        ):
            effects = [each for each in held.at("use") if each.changes] or held.at("use")
        else:
            continue
        at = Moment(name=moment.name, about=moment.about, harm=moment.harm, ally=moment.ally or other)
        put(turn, among, Question(moment=at, waiting=[each.ref for each in effects], use=held.ref))


def _within_reach(
    game: Game, among: list[Holder], occasion: str, subject: Sheet | None
) -> Iterator[tuple[Holder, HeldTrait]]:
    """The traits on offer, of those who are on the same side of a split party."""
    hunt = game.running
    for holder in among:
        offered, sheet = holder.holdings.on_offer.get(occasion), holder.sheet
        if (
            offered
            and sheet
            and hunt
            and hunt.in_fight(sheet.owner) == hunt.in_fight((subject or sheet).owner)
        ):
            yield from ((holder, held) for held in offered)
