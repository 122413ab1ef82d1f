"""Effects that wait for a box to be ticked or for someone to be picked. Nobody has to answer."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.effects.rejudging import is_played_out, would_gain_a_die
from rules.events.traits import Box, TraitsAsked, TraitsAskedInSecret
from rules.names import handle
from rules.state.scene import RollRecord
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import MOST_QUESTIONS, Moment, Question
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import find_hit, find_record
from rules.traits.costs import can_use
from rules.traits.firing import boxes_to_fire
from rules.traits.holders import Holder, find_effect, holders, is_worn_out, sheet_by_key, sheets_by_key
from rules.traits.open_box import OpenBox
from rules.traits.scene_boxes import raised_by, scene_boxes
from rules.traits.standing import InForce, falls_on, is_lasting, still_in_force
from rules.traits.targets import pickable, reached_by
from rules.turn import Turn


def ask(turn: Turn, among: list[Holder], question: Question) -> None:
    """The table is asked about its own traits, and the Admin about the foes'."""
    moment = question.moment
    if turn.game.traits.questions:
        _lapse_earlier(turn, moment)
    raised = raised_by(turn.game, among, moment) if moment.name == "roll" else []
    if question.waiting or moment.offered:
        foes = tuple(f"{holder.key}/" for holder in among if holder.foe and moment.name != "cure")
        for secret in (False, True):
            waiting = [ref for ref in question.waiting if ref.startswith(foes) == secret]
            offered = [ref for ref in moment.offered if ref.startswith(foes) == secret]
            if waiting or offered:
                kept = replace(moment, hook="", offered=offered)
                part = replace(question, moment=kept, waiting=waiting, secret=secret)
                put(turn, among, part, quietly=secret and moment.name == "roll" and not (raised or waiting))
    if raised:
        _ask_for_the_scene(turn, among, raised)


def put(turn: Turn, among: list[Holder], question: Question, *, quietly: bool = False) -> None:
    """If it has any box. `quietly`: the Admin has heard of them in this scene, and can find them."""
    if boxes := open_boxes(turn.game, question, among):
        _keep(turn, question)
        answers = turn.game.traits.for_the_scene() if quietly else None
        if answers is None or any(box.box in answers.on_every_roll for box in boxes):
            show_boxes(turn, question, boxes)


def _keep(turn: Turn, question: Question) -> None:
    play = turn.game.traits
    question.id = turn.new_secret_id() if question.secret else turn.new_id()
    if len(play.questions) == MOST_QUESTIONS:
        play.questions.remove(next(each for each in play.questions if each is not play.for_the_scene()))
    play.questions = [*play.questions, question]


def _lapse_earlier(turn: Turn, moment: Moment) -> None:
    """Only the latest roll or rest can still be changed, and a use is on offer only for the latest of any moment."""
    play, earlier = turn.game.traits, turn.table.game.traits.questions
    play.questions = [
        each
        for each in play.questions
        if not _follows(moment, each.moment)
        or not (moment.name in ("roll", "rest") or (each.use and each in earlier))
    ]


def _follows(moment: Moment, earlier: Moment) -> bool:
    """A team's roll is the next roll of each who is in it."""
    shares_a_roller = moment.name == "roll" and any(key in earlier.about for key in moment.about)
    return moment.name == earlier.name and (shares_a_roller or moment.about == earlier.about)


def _ask_for_the_scene(turn: Turn, among: list[Holder], raised: list[str]) -> None:
    question = turn.game.traits.for_the_scene()
    if question is None:
        _keep(turn, question := Question(moment=Moment(name="scene boxes"), secret=True))
    question.moment = replace(question.moment, offered=[*question.moment.offered, *raised])
    boxes = open_boxes(turn.game, question, among)
    if new := [box for box in boxes if any(each.ref in raised for each in box.effects)]:
        show_boxes(turn, question, new)


def show_boxes(turn: Turn, question: Question, boxes: list[OpenBox]) -> None:
    about = [sheet.who for sheet in sheets_by_key(turn.game, question.moment.about)]
    event = TraitsAsked(question=question.id, boxes=[as_shown(turn.game, box) for box in boxes], about=about)
    if question.secret:
        turn.prompt(TraitsAskedInSecret(asked=event))
    else:
        turn.emit(event)


def as_shown(game: Game, box: OpenBox) -> Box:
    question, cost = box.question, box.held.trait.cost
    return Box(
        key=box.key,
        trait=box.held.name if question.secret or not box.holder.hides(box.held) else "",
        label=box.label,
        changes=[each.changes for each in box.effects if each.changes],
        holder=box.holder.who,
        pick=whom.who if (whom := box.pick or _only_ally(game, box)) else None,
        choice=box.choice,
        by_die=bool(box.effects) and all(each.effect.die for each in box.effects),
        scope=box.scope,
        cost={key: getattr(cost, key) for key in sorted(cost.model_fields_set)} if question.use else None,
    )


def _only_ally(game: Game, box: OpenBox) -> Sheet | None:
    """Whom a box falls on, where that is not its holder and there is nobody to pick."""
    effects = [each for each in box.effects if not each.again]
    if box.question.use and box.question.moment.harm:
        return sheet_by_key(game, box.question.moment.ally)
    if box.question.use and box.question.moment.roll:
        return None  # whoever made that roll
    if box.scope or box.question.moment.name == "cure" or {each.effect.on for each in effects} != {"ally"}:
        return None
    sheets = reached_by(game, box.holder, effects[0], moment_for(box.question, box.held))
    return sheets[0] if sheets else None


def open_boxes(game: Game, question: Question, among: list[Holder] | None = None) -> list[OpenBox]:
    among = holders(game, beaten=True) if among is None else among
    if question.moment.name == "cure":
        return list(_cures(game, question, among))
    if question.moment.name == "scene boxes":
        return list(scene_boxes(game, question, among))
    boxes: dict[str, OpenBox] = {}
    picks: dict[str, list[Sheet | None]] = {}
    for box, whom in _needed(game, question, among):
        known = boxes.setdefault(box.box, box)
        known.effects.extend(each for each in box.effects if each not in known.effects)
        if picks.get(box.box, [None]) == [None]:
            picks[box.box] = whom
    if question.use:
        boxes = {key: box for key, box in boxes.items() if _could_be_used(game, box)}
        if (
            question.moment.harm and len(boxes) > 1
        ):  # every hit would carry them, so they wait for the use's card
            first = next(iter(boxes.values()))
            return [OpenBox(question, first.holder, first.held, first.held.key, "", [])]
    return [replace(box, pick=pick) if pick else box for key, box in boxes.items() for pick in picks[key]]


def moment_for(question: Question, held: HeldTrait) -> Moment:
    picked = question.picked.get(held.ref)
    return replace(question.moment, ally=picked) if picked else question.moment


def _could_be_used(game: Game, box: OpenBox) -> bool:
    """Someone who is dying can only soften the hit that they are dying of."""
    sheet, moment = box.holder.sheet, box.question.moment
    if sheet is None or not sheet.present or all(each.again for each in box.effects):
        return False
    if any(each.changes_one_roll and is_lasting(game, each) for each in box.effects):
        return False  # it has been paid for since, for the next roll
    if (record := find_record(game, moment.roll)) and (
        is_played_out(game, record) or _only_wasted_dice(game, box, record)
    ):
        return False
    own_hit = moment.harm and box.holder.key in moment.about
    return bool(own_hit or not sheet.now.dying) and can_use(game, sheet, box.held, "burst")


def _only_wasted_dice(game: Game, box: OpenBox, record: RollRecord) -> bool:
    actives = [InForce(box.holder, each) for each in box.effects if each.changes_one_roll]
    if not actives or any(active.clause.standing != ["dice"] for active in actives):
        return False
    least = sum(active.amount(game, "dice") + active.clause.sums["dice"].dice for active in actives)
    return not would_gain_a_die(record, least)


def is_asked_of_each(clause: Clause) -> bool:
    """What is true of one executioner may not be of the next."""
    on_all = clause.effect.on == "all" and clause.personal
    return on_all and bool(clause.ask) and not (clause.choice or clause.standing)


def _needed(
    game: Game, question: Question, among: list[Holder]
) -> Iterator[tuple[OpenBox, list[Sheet | None]]]:
    """The next box that each effect needs, and whom it can be ticked for."""
    moment = question.moment
    hit = find_hit(game, moment)
    gone = (moment.roll and not find_record(game, moment.roll)) or (moment.harm and not hit)
    offered = [] if gone else moment.offered
    for position, ref in enumerate((*offered, *question.waiting)):
        known = find_effect(among, ref)
        if known is None:
            continue
        holder, clause = known
        held = clause.held
        if is_worn_out(game, held) and held.ref not in question.counted:
            continue
        if moment.harm and clause.softens_a_hit and not (hit and hit[1].amount):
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
