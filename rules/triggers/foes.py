"""A foe's moves, which are its traits and written reactions: listing, forecasting and using them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.catalogue.describing import describe_scale, own_text
from rules.context import Context
from rules.documents.effect import UseKind
from rules.documents.plan import PreparedReaction
from rules.events.fights import Forecast
from rules.events.traits import TraitUsed, TraitUsedInSecret
from rules.mechanics.hits import forecast
from rules.mechanics.prepared_parts import opponent_written_as, tell_part
from rules.names import name_hash, pick
from rules.refusal import Refusal, Term
from rules.state.scene import Reaction, ReactionKind, SettledBoxes
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question, ShownEffect
from rules.traits.amounts import bounded, without_dice
from rules.traits.boxes import TraitBox, read_ticks, use_boxes
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.index import Holder, holders
from rules.traits.recipients import reached_by
from rules.traits.uses import count_use, note_use, shown_uses, state_of, uses_left
from rules.triggers.costs import check_uses
from rules.triggers.firing import Report, set_off
from rules.triggers.instant_changes import StressChange
from rules.triggers.open_boxes import open_boxes
from rules.triggers.questions import ask, show_boxes

USED_AS: dict[ReactionKind, UseKind] = {
    "other": "reaction",
    "threat": "threat",
    "complication": "complication",
}


def usable_by_foes(game: Game, how: UseKind, risk: int = 0) -> list[tuple[Holder, HeldTrait]]:
    """Return the foes' traits that could be used in this way now.

    One with no effects is the Admin's to use as they like.
    """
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
    """Build the moment at which a foe uses a trait on these victims."""
    about = [sheet.character.id for sheet in victims]
    return Moment(
        name=how, about=about, foe=holder.key, risk=reaction.die if reaction else 0, ticked=list(ticked)
    )


def use_foe_trait(
    context: Context,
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
    game = context.game
    if not allowed:
        check_uses(game, held)
    count_use(context, held)
    used = TraitUsed(
        name=held.name,
        text=own_text(held.trait, holder.cat) or held.trait.gist,
        scale=describe_scale(held.trait.scale, holder.cat),
        uses=shown_uses(game, held),
        allowed=allowed,
    )
    context.prompt(TraitUsedInSecret(use=used, notes=held.trait.notes))
    if not holder.hides(held):  # its scale would give its CAT away
        context.emit(TraitUsed(name=held.name, text=own_text(held.trait, None) or held.trait.gist))
    moment = replace(foe_moment(holder, how, victims, ticked, reaction), complication=complication)
    report = Report(context, holder, held)
    waiting = set_off(report, _open_effects(held, moment, declined), moment, reaction=reaction)
    did_something = report.has_moved_numbers or report.event.lasting or waiting
    if report.refusals and not (did_something or allowed or how == "threat"):
        raise report.refusals[0]  # no move or reaction is spent for nothing
    note_use(game, held)
    report.tell(introduced=True)
    ask(context, Question(moment=moment, waiting=[each.ref for each in waiting]))
    if report.event.lasting and (scene := game.traits.for_the_scene()):
        boxes = [box for box in open_boxes(game, scene) if box.held is held and not box.effects[0].always]
        if boxes:
            show_boxes(context, scene, boxes)


def _open_effects(held: HeldTrait, moment: Moment, declined: Sequence[str]) -> list[Clause]:
    """Return a trait's effects for this moment, without those that a choice or a declined box rules out."""
    effects = held.open_at(moment.name, moment.ticked)
    return [each for each in effects if not any(box in declined for box in each.boxes_to_fire)]


def _coming(
    game: Game, holder: Holder, held: HeldTrait, moment: Moment, declined: Sequence[str]
) -> list[Clause]:
    """Return the effects that using a foe's trait would set off, including those that wait for the Admin's tick."""
    effects = _open_effects(held, moment, declined)
    return [each for each in effects if each.changes and reached_by(game, holder, each, moment) != []]


def _is_unsure(clause: Clause, moment: Moment) -> bool:
    """Whether an effect still depends on a box that has not been ticked."""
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
                everyone=effect.on in ("all", "allies", "roller"),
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
    if clause.effect.on in ("all", "allies", "roller"):
        return not any(name != "pressure" for name, _, _ in clause.bounds)
    return [sheet.character.id for sheet in sheets if sheet] == moment.about


def _times(game: Game, clause: Clause) -> int:
    """Return the multiplier that an effect would have if set off now: 1, unless it grows each time."""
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


class FoeMove(NamedTuple):
    """A foe's trait or written reaction, as the Admin picks it."""

    key: str
    name: str
    foe: str  # its tag's key
    notes: str
    source: tuple[Holder, HeldTrait] | PreparedReaction

    @property
    def gist(self) -> str:
        return "" if isinstance(self.source, PreparedReaction) else self.source[1].trait.gist

    @property
    def is_secret(self) -> bool:
        return isinstance(self.source, PreparedReaction) or self.source[0].hides(self.source[1])

    @property
    def unposted_text(self) -> str:
        """A secret trait's description, which using it does not post, or "" for any other move."""
        return (
            ""
            if isinstance(self.source, PreparedReaction) or not self.is_secret
            else self.source[1].trait.text
        )

    def changes_numbers(self, how: UseKind) -> bool:
        """Whether using the move in this way has effects that the bot applies, beyond words."""
        return not isinstance(self.source, PreparedReaction) and any(
            e.changes for e in self.source[1].at(how)
        )

    def boxes(self, how: UseKind) -> list[TraitBox]:
        """Return the boxes that the Admin can tick before using the move in this way."""
        if isinstance(self.source, PreparedReaction):
            return []
        needed = {box for each in self.source[1].at(how) for box in each.boxes_to_fire}
        return [box for box in use_boxes(self.source[1], how) if box.key in needed]

    def ticks(self, how: UseKind, typed: str | None) -> SettledBoxes:
        """Sort the move's boxes into ticked and declined, by what the Admin typed.

        With None, none is declined, so they are asked afterwards.
        """
        boxes = self.boxes(how)
        ticked = [box.key for box in read_ticks(typed, boxes)] if typed else []
        return SettledBoxes(ticked, [box.key for box in boxes if typed is not None and box.key not in ticked])

    def falls_on_someone(self, how: UseKind) -> bool:
        """Whether using the move in this way needs a particular executioner as its victim."""
        effects = [] if isinstance(self.source, PreparedReaction) else self.source[1].at(how)
        return any(each.personal and each.effect.on != "all" for each in effects)


def open_moves(game: Game, how: UseKind, reaction: Reaction | None = None) -> list[FoeMove]:
    """Return the moves that can be used in this way now: with a `reaction`, on its die and by its foes."""
    die = reaction.die if reaction else 0
    moves = [_of_trait(*pair) for pair in usable_by_foes(game, how, die)]
    if reaction is None:
        return moves
    return [move for move in (*moves, *_written_reactions(game, die)) if move.foe in reaction.foes]


def find_move_of_foe(game: Game, typed: str, how: UseKind, reaction: Reaction | None = None) -> FoeMove:
    """Return the foe's move with this key or name, or refuse if it cannot be used in this way now."""
    usable = open_moves(game, how, reaction)
    known = [*usable, *_all_moves(game)]
    by_name = {move.name: move for move in reversed(known)}
    move = next((move for move in known if move.key == typed), None) or pick(
        typed, by_name.items(), "domain, trait or written reaction"
    )
    if move.key not in {each.key for each in usable}:
        template = "{name} cannot be used as a {how} now" + ", on a die of {die}" * bool(reaction)
        advice = ". These can: {usable}." if usable else ". `/lookup` says when it can."
        raise Refusal(
            template + advice,
            name=move.name,
            how=Term("tension move" if how == "move" else how),
            die=reaction.die if reaction else 0,
            usable=list(dict.fromkeys(each.name for each in usable)),
        )
    return move


def play_move(
    context: Context,
    key: str,
    how: UseKind,
    victims: Sequence[Sheet],
    ticks: SettledBoxes,
    reaction: Reaction | None = None,
    complication: str = "",
) -> None:
    """Use a foe's trait or written reaction. Nothing happens if the foe has left, or lost it, since it was chosen."""
    match source_of(context.game, key):
        case PreparedReaction() as written:
            tell_part(context, written)
        case (holder, held):
            use_foe_trait(
                context,
                holder,
                held,
                how,
                victims=victims,
                ticked=ticks.ticked,
                declined=ticks.declined,
                reaction=reaction,
                complication=complication,
            )


def source_of(game: Game, key: str) -> tuple[Holder, HeldTrait] | PreparedReaction | None:
    """Return the trait or written reaction behind a move's key, or None if it has gone."""
    return next((move.source for move in _all_moves(game) if move.key == key), None)


def _all_moves(game: Game) -> list[FoeMove]:
    """Return every trait and written reaction of the foes in play, usable now or not."""
    traits = [_of_trait(holder, held) for holder in holders(game) if holder.foe for held in holder.traits]
    return traits + _written_reactions(game, 0)


def _of_trait(holder: Holder, held: HeldTrait) -> FoeMove:
    """Wrap a foe's trait as a move."""
    return FoeMove(held.key, held.name, holder.key, held.trait.notes, (holder, held))


def _written_reactions(game: Game, die: int) -> list[FoeMove]:
    """Return, as moves, the prepared opponents' reactions that this risk die allows. A die of 0 allows all."""
    hunt = game.running
    return [
        FoeMove(name_hash(f"{tag.id}/{each.id}"), each.name, tag.id, each.notes, each)
        for tag in (hunt.opponents() if hunt else ())
        if hunt and (written := opponent_written_as(hunt.plan, tag))
        for each in written.reactions
        if die <= each.die
    ]
