"""Effects that wait for a box to be ticked or for someone to be picked. Nobody has to answer."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rules.events.traits import Box, TraitsAsked, TraitsAskedInSecret
from rules.names import handle
from rules.state.sheet import Harm, Sheet
from rules.state.table import Game
from rules.state.traits import MOST_QUESTIONS, Moment, Question
from rules.traits.conditions import find_record
from rules.traits.firing import boxes_to_fire
from rules.traits.holders import Holder, find_effect, holders, is_worn_out, sheets_by_key
from rules.traits.holdings import Clause, HeldTrait
from rules.traits.standing import InForce, falls_on
from rules.traits.targets import pickable, reached_by
from rules.turn import Turn


class OpenBox(Struct):
    question: Question
    holder: Holder
    held: HeldTrait
    box: str  # the trait's own key, where there is only someone to pick
    label: str
    effects: list[Clause]
    pick: Sheet | None = None
    choice: bool = False

    @property
    def key(self) -> str:
        return handle(f"{self.question.id}/{self.box}/{self.pick.owner if self.pick else ''}")

    @property
    def name(self) -> str:
        hidden = self.holder.hides(self.held) and not self.question.secret
        words = ": ".join(filter(None, ("" if hidden else self.held.name, self.label)))
        return f"{words} ({self.pick.name})" if self.pick else words


def ask(turn: Turn, among: list[Holder], question: Question) -> None:
    """The table is asked about its own traits, and the Admin about the foes'."""
    play, moment = turn.game.traits, question.moment
    if play.questions and moment.name in ("roll", "rest"):  # only the latest can still be changed
        key = moment.name, moment.about
        play.questions = [each for each in play.questions if (each.moment.name, each.moment.about) != key]
    if not (question.waiting or moment.offered):
        return
    foes = tuple(f"{holder.key}/" for holder in among if holder.foe and moment.name != "cure")
    for secret in (False, True):
        waiting = [ref for ref in question.waiting if ref.startswith(foes) == secret]
        offered = [ref for ref in moment.offered if ref.startswith(foes) == secret]
        if waiting or offered:
            kept = replace(moment, hook="", offered=offered)
            part = replace(question, id=turn.new_id(), moment=kept, waiting=waiting, secret=secret)
            if boxes := open_boxes(turn.game, part, among):
                play.questions = [*play.questions[1 - MOST_QUESTIONS :], part]
                show_boxes(turn, part, boxes)


def show_boxes(turn: Turn, question: Question, boxes: list[OpenBox]) -> None:
    shown = [
        Box(
            key=box.key,
            trait=box.held.name if question.secret or not box.holder.hides(box.held) else "",
            label=box.label,
            changes=[each.changes for each in box.effects if each.changes],
            holder=box.holder.who,
            pick=whom.who if (whom := box.pick or _only_ally(turn.game, box)) else None,
            choice=box.choice,
        )
        for box in boxes
    ]
    about = [sheet.who for sheet in sheets_by_key(turn.game, question.moment.about)]
    event = TraitsAsked(question=question.id, boxes=shown, about=about)
    if question.secret:
        turn.prompt(TraitsAskedInSecret(asked=event))
    else:
        turn.emit(event)


def _only_ally(game: Game, box: OpenBox) -> Sheet | None:
    """Whom a box falls on, where that is not its holder and there is nobody to pick."""
    if box.question.moment.name == "cure" or any(each.effect.on != "ally" for each in box.effects):
        return None
    sheets = reached_by(game, box.holder, box.effects[0], moment_for(box.question, box.held))
    return sheets[0] if sheets else None


def open_boxes(game: Game, question: Question, among: list[Holder] | None = None) -> list[OpenBox]:
    among = holders(game, beaten=True) if among is None else among
    if question.moment.name == "cure":
        return list(_cures(game, question, among))
    boxes: dict[str, OpenBox] = {}
    picks: dict[str, list[Sheet | None]] = {}
    for box, whom in _needed(game, question, among):
        known = boxes.setdefault(box.box, box)
        known.effects.extend(each for each in box.effects if each not in known.effects)
        if picks.get(box.box, [None]) == [None]:
            picks[box.box] = whom
    return [replace(box, pick=pick) if pick else box for key, box in boxes.items() for pick in picks[key]]


def moment_for(question: Question, held: HeldTrait) -> Moment:
    picked = question.picked.get(held.ref)
    return replace(question.moment, ally=picked) if picked else question.moment


def still_in_force(game: Game, holder: Holder, clause: Clause) -> InForce | None:
    """None if it has run out since it was offered."""
    lasting = next((lasting for lasting in game.traits.lasting if lasting.effect == clause.ref), None)
    return InForce(holder, clause, lasting) if lasting or clause.always or clause.changes_own_roll else None


def find_hit(game: Game, moment: Moment) -> tuple[Sheet, Harm] | None:
    sheets = sheets_by_key(game, moment.about)
    return next(
        ((sheet, harm) for sheet in sheets for harm in sheet.now.harms if harm.id == moment.harm), None
    )


def is_asked_of_each(clause: Clause) -> bool:
    """What is true of one executioner may not be of the next."""
    on_all = clause.effect.on == "all" and clause.personal
    return on_all and bool(clause.ask) and not (clause.choice or clause.standing)


def _needed(
    game: Game, question: Question, among: list[Holder]
) -> Iterator[tuple[OpenBox, list[Sheet | None]]]:
    """The next box that each effect needs, and whom it can be ticked for."""
    moment = question.moment
    gone = (moment.roll and not find_record(game, moment.roll)) or (
        moment.harm and not find_hit(game, moment)
    )
    offered = [] if gone else moment.offered
    for position, ref in enumerate((*offered, *question.waiting)):
        known = find_effect(among, ref)
        if known is None:
            continue
        holder, clause = known
        held = clause.held
        if is_worn_out(game, held) and held.ref not in question.counted:
            continue
        if position >= len(offered):
            needed, picks = boxes_to_fire(clause), _picks(game, holder, clause, moment_for(question, held))
        elif active := still_in_force(game, holder, clause):
            needed, picks = active.boxes, _resting(game, active) if moment.name == "rest" else [None]
        else:
            continue
        box = next((box for box in needed if box not in moment.ticked), held.key)
        label = {clause.choice: clause.effect.choice, clause.ask: clause.effect.ask}.get(box, "")
        if done := question.answered_for.get(box):
            picks = [pick for pick in picks if pick and pick.character.id not in done]
        if picks:
            yield OpenBox(question, holder, held, box, label, [clause], choice=box == clause.choice), picks


def _picks(game: Game, holder: Holder, clause: Clause, moment: Moment) -> list[Sheet | None]:
    sheets = reached_by(game, holder, clause, moment)
    if sheets is None:
        return [*pickable(game, holder, clause, moment)]
    if is_asked_of_each(clause) and len(sheets) > 1:
        return [None, *sheets]
    return [None] if sheets else []


def _resting(game: Game, active: InForce) -> list[Sheet | None]:
    return [sheet for sheet in game.present() if sheet.now.rest and falls_on(game, active, sheet)]


def _cures(game: Game, question: Question, among: list[Holder]) -> Iterator[OpenBox]:
    for known in filter(None, (find_effect(among, ref) for ref in question.moment.offered)):
        holder, clause = known
        for sheet in sheets_by_key(game, question.moment.about):
            for name in sheet.now.afflictions:
                yield OpenBox(question, holder, clause.held, handle(name), name, [clause], choice=True)
