"""The Admin uses an anomaly's domain or an opponent's trait, and the table is told beforehand what it will do."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.documents.effect import UseKind
from rules.effects.hits import forecast
from rules.events.conflict import Forecast
from rules.events.traits import TraitUsed, TraitUsedInSecret
from rules.state.scene import Reaction
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question, ShownEffect
from rules.traits.amounts import bounded, without_dice
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.index import Holder, holders
from rules.traits.targets import reached_by
from rules.traits.uses import count_use, note_use, shown_uses, state_of, uses_left
from rules.triggers.costs import check_uses
from rules.triggers.firing import Report, set_off
from rules.triggers.instant_changes import StressChange
from rules.triggers.open_boxes import open_boxes
from rules.triggers.questions import ask, show_boxes
from rules.turn import Turn


def usable_by_foes(game: Game, how: UseKind, risk: int = 0) -> list[tuple[Holder, HeldTrait]]:
    """Return the traits that could be used in this way now. One with no effects is the Admin's to use as they like."""
    moment = Moment(name=how, risk=risk)
    return [
        (holder, held)
        for holder in holders(game)
        if holder.foe
        for held in holder.traits
        if uses_left(game, held) != 0
        and (not held.effects or any(reached_by(game, holder, each, moment) != [] for each in held.at(how)))
    ]


def foe_moment(
    holder: Holder, how: UseKind, victims: Sequence[Sheet], ticked: Sequence[str], reaction: Reaction | None
) -> Moment:
    about = [sheet.character.id for sheet in victims]
    return Moment(
        name=how, about=about, foe=holder.key, risk=reaction.die if reaction else 0, ticked=list(ticked)
    )


def use_foe_trait(
    turn: Turn,
    holder: Holder,
    held: HeldTrait,
    how: UseKind,
    *,
    victims: Sequence[Sheet] = (),
    ticked: Sequence[str] = (),
    declined: Sequence[str] = (),
    reaction: Reaction | None = None,
    complication: str = "",
    allowed: bool = False,
) -> None:
    """Use a foe's trait. With no `victims`, the Admin is asked to pick one where that matters."""
    game = turn.game
    if not allowed:
        check_uses(game, held)
    count_use(turn, held)
    used = TraitUsed(name=held.name, text=held.trait.text, uses=shown_uses(game, held), allowed=allowed)
    turn.prompt(TraitUsedInSecret(use=used, notes=held.trait.notes))
    if not holder.hides(held):
        turn.emit(TraitUsed(name=held.name, text=held.trait.text))
    moment = replace(foe_moment(holder, how, victims, ticked, reaction), complication=complication)
    report = Report(turn, holder, held)
    waiting = set_off(report, _open_effects(held, moment, declined), moment, reaction=reaction)
    did_something = report.has_moved_numbers or report.event.lasting or waiting
    if report.refusals and not (did_something or allowed or how == "threat"):
        raise report.refusals[0]  # no move or reaction is spent for nothing
    note_use(game, held)
    report.tell(introduced=True)
    ask(turn, Question(moment=moment, waiting=[each.ref for each in waiting]))
    if report.event.lasting and (scene := game.traits.for_the_scene()):
        boxes = [box for box in open_boxes(game, scene) if box.held is held and not box.effects[0].always]
        if boxes:
            show_boxes(turn, scene, boxes)


def _open_effects(held: HeldTrait, moment: Moment, declined: Sequence[str]) -> list[Clause]:
    effects = held.open_at(moment.name, moment.ticked)
    return [each for each in effects if not any(box in declined for box in each.boxes_to_fire)]


def _coming(
    game: Game, holder: Holder, held: HeldTrait, moment: Moment, declined: Sequence[str]
) -> list[Clause]:
    """Return the effects that a use would set off, or leave to the Admin's word."""
    effects = _open_effects(held, moment, declined)
    return [each for each in effects if each.changes and reached_by(game, holder, each, moment) != []]


def _is_unsure(clause: Clause, moment: Moment) -> bool:
    boxes = (clause.choice, clause.ask) if clause.asks_later else clause.boxes_to_fire
    return any(box and box not in moment.ticked for box in boxes)


def announce(
    game: Game, holder: Holder, held: HeldTrait, moment: Moment, declined: Sequence[str] = ()
) -> list[ShownEffect]:
    """Return what a foe's trait would do if it were used now, with nothing that gives its name away."""
    shown = []
    for clause in _coming(game, holder, held, moment, declined):
        effect = clause.effect
        changes = {key: value for key, value in clause.changes.items() if key not in ("keep", "remember")}
        for key, amount in clause.sums.items():
            if effect.each == "time" and not amount.dice:
                changes[key] = bounded(without_dice(amount, holder.cat) * _times(game, clause))
        shown.append(
            ShownEffect(
                changes=changes,
                until=clause.lasts or ("next roll" if clause.standing else None),
                everyone=effect.on in ("all", "roller"),
                skill=list(effect.skill),
                only=list(effect.only),
                die=list(effect.die),
                harm=effect.harm,
                unsure=_is_unsure(clause, moment)
                or (clause.personal and not _hits_as_named(game, holder, clause, moment)),
            )
        )
    return [each for each in shown if each.changes]


def _hits_as_named(game: Game, holder: Holder, clause: Clause, moment: Moment) -> bool:
    """Whether an effect falls on just those whom the announcement names: the victims, or else everyone."""
    sheets = reached_by(game, holder, clause, moment) or []
    if clause.effect.on in ("all", "roller"):
        return not any(name != "pressure" for name, _, _ in clause.bounds)
    return [sheet.character.id for sheet in sheets if sheet] == moment.about


def _times(game: Game, clause: Clause) -> int:
    counted = state_of(game, clause.held).times.get(str(clause.position), 0)
    return counted + 1 if clause.effect.each == "time" else 1


def forecast_stress(
    game: Game, holder: Holder, held: HeldTrait, moment: Moment, declined: Sequence[str], reaction: Reaction
) -> list[Forecast]:
    """Return the least and the most stress that a foe's trait is sure to deal to each of its victims."""
    hits = []
    for clause in _coming(game, holder, held, moment, declined):
        amount = clause.sums.get("stress")
        if amount and amount.sign > 0 and not (clause.effect.die or _is_unsure(clause, moment)):
            flat, times = without_dice(amount, holder.cat), _times(game, clause)
            bases = [max(0, bounded((flat + amount.dice * face) * times)) for face in (1, amount.sides)]
            for sheet in filter(None, reached_by(game, holder, clause, moment) or ()):
                low, high = (
                    forecast(game, StressChange.hit(game, holder, clause, sheet, base, reaction))
                    for base in bases
                )
                hits.append(replace(high, least=low.least))
    return hits
