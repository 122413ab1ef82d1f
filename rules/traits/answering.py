"""A box is ticked after the moment that it belongs to."""

from functools import partial

from msgspec.structs import replace

from rules.dice import count_sixes
from rules.effects.harm import change_harm
from rules.effects.hooks import clear_affliction
from rules.effects.rejudging import is_played_out
from rules.effects.rest_dice import change_rest_dice
from rules.events.traits import SceneBoxSet
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, TraitUse
from rules.traits.amounts import Thrower
from rules.traits.conditions import find_hit, find_record, latest_record
from rules.traits.firing import Report, attempt, set_off
from rules.traits.foes import use_foe_trait
from rules.traits.holders import holders, sheets_by_key
from rules.traits.open_box import OpenBox
from rules.traits.questions import as_shown, is_asked_of_each, moment_for, open_boxes, show_boxes
from rules.traits.rolled import change_rolled
from rules.traits.scene_boxes import note_answer
from rules.traits.standing import InForce, is_ticked, spend, still_in_force
from rules.traits.using import apply_use, begin_offered_use
from rules.turn import Turn


def boxes_open_to(game: Game, actor: int, by_admin: bool, question: str | None = None) -> list[OpenBox]:
    """The newest first. A box is for its trait's holder, and for whoever's roll, hit or rest it would change."""
    among = holders(game, beaten=True)
    asked = [each for each in reversed(game.traits.questions) if each.id.endswith(question or "")]
    boxes = [box for each in asked if by_admin or not each.secret for box in open_boxes(game, each, among)]
    return boxes if by_admin else [box for box in boxes if actor in _owners(game, box)]


def _owners(game: Game, box: OpenBox) -> list[int]:
    moment = box.question.moment
    theirs = not box.question.use and all(each.ref in moment.offered for each in box.effects)
    sheets = [box.holder.sheet, *(sheets_by_key(game, moment.about) if theirs else ())]
    return [sheet.owner for sheet in sheets if sheet]


def tick(turn: Turn, box: OpenBox) -> None:
    game, question = turn.game, box.question
    if question.moment.name == "cure":
        game.traits.questions.remove(question)
        clear_affliction(turn, sheets_by_key(game, question.moment.about)[0], box.label)
        return
    if box.scope:
        _answer_for_the_scene(turn, box)
        return
    shown = set() if question.use else {each.key for each in open_boxes(game, question)}
    use = begin_offered_use(turn, box.holder, box.held, question.moment) if question.use else None
    report = Report(turn, box.holder, box.held)
    report.event.ticked = box.label
    if use:
        _apply_offered_use(report, box, use)
    else:
        _apply(report, box)
    report.tell()
    if report.applied and box.held.counts_by_itself:
        question.counted = [*question.counted, box.held.ref]
    left = open_boxes(game, question)
    if not left:
        game.traits.questions.remove(question)
    elif new := [each for each in left if each.key not in shown]:
        show_boxes(turn, question, new)


def _apply_offered_use(report: Report, box: OpenBox, use: TraitUse) -> None:
    """With all of the trait that needs no box, and whatever else it asks left open."""
    question, held = box.question, box.held
    question.use = ""
    unasked = [each for each in held.effects if not (each.ask or each.choice or each in box.effects)]
    _apply(report, replace(box, effects=[*box.effects, *unasked]))
    apply_use(report, question, moment_for(question, held))
    if record := find_record(report.turn.game, question.moment.roll):
        record.ticked = [*record.ticked, box.box]
        use.sixes = count_sixes(record.faces, record.pool)


def _answer_for_the_scene(turn: Turn, box: OpenBox) -> None:
    """What now holds changes the latest roll too, and the Admin is left with the boxes for any earlier one."""
    game = turn.game
    record = latest_record(game, None)
    if box.effects[0].is_weakness:
        use_foe_trait(turn, box.holder, box.held, "use")
        if record and record.successes and record.target == box.holder.key:
            report = Report(turn, box.holder, box.held)
            actives = list(filter(None, (still_in_force(game, box.holder, each) for each in box.effects)))
            attempt(report, partial(change_rolled, report, actives, record), strict=False)
            report.tell(introduced=True)
        return
    note_answer(box)
    turn.prompt(SceneBoxSet(box=as_shown(game, box)))
    for question in list(game.traits.questions) if box.scope == "hold" else ():
        if not (question.secret and question.moment.name == "roll"):
            continue
        if box.pick and question.moment.about[:1] != [box.pick.character.id]:
            continue
        for same in [each for each in open_boxes(game, question) if each.box == box.box]:
            if record and record.id == question.moment.roll and not is_played_out(game, record):
                report = Report(turn, box.holder, box.held)
                attempt(report, partial(tick, turn, same), strict=False)
                if report.event.failures:
                    report.tell()
            else:
                show_boxes(turn, question, [same])
    show_boxes(turn, box.question, open_boxes(game, box.question))


def _apply(report: Report, box: OpenBox) -> None:
    question, held, game = box.question, box.held, report.turn.game
    resting = question.moment.name == "rest" and any(
        each.ref in question.moment.offered for each in box.effects
    )
    for_each = [
        each for each in box.effects if is_asked_of_each(each) or (resting and each.effect.on != "ally")
    ]
    only_for = box.pick if for_each else None
    if only_for:
        done = [*question.answered_for.get(box.box, []), only_for.character.id]
        question.answered_for = {**question.answered_for, box.box: done}
    elif box.pick:
        question.picked = {**question.picked, held.ref: box.pick.character.id}
    moment = moment_for(question, held)
    moment = replace(moment, ticked=[*moment.ticked, box.box])
    ruled_out = [each for each in held.effects if box.choice and each.choice not in ("", box.box)]
    effects = [each for each in held.effects if each not in ruled_out]
    offered = (still_in_force(game, box.holder, each) for each in box.effects if each.ref in moment.offered)
    actives = [active for active in offered if active and is_ticked(active, moment.ticked)]
    _change_afterwards(report, actives, moment, box.pick)
    waiting = [each for each in effects if each.ref in question.waiting]
    counted = held.ref in question.counted
    still = set_off(report, waiting, moment, strict=True, counted=counted, only_for=only_for)
    kept = for_each if only_for else []
    fired = {each.ref for each in (*ruled_out, *waiting) if each not in (*still, *kept)}
    taken = {each.ref for each in (*ruled_out, *(active.clause for active in actives)) if each not in kept}
    question.waiting = [ref for ref in question.waiting if ref not in fired]
    question.moment = replace(
        question.moment,
        offered=[ref for ref in moment.offered if ref not in taken],
        ticked=question.moment.ticked if only_for else moment.ticked,
    )


def _change_afterwards(report: Report, actives: list[InForce], moment: Moment, pick: Sheet | None) -> None:
    turn = report.turn
    if not actives:
        return
    if record := find_record(turn.game, moment.roll):
        change_rolled(report, actives, record)
        return
    totals: dict[str, int] = {}
    passed = [active for active in actives if report.passes(active.clause, active.gate)]
    for active in passed:
        thrower = Thrower(turn, active.holder.cat)
        for key, amount in active.amounts(turn.game, thrower).items():
            totals[key] = totals.get(key, 0) + amount
        report.event.faces += thrower.faces
    if not passed:
        return
    report.applied = True
    spend(turn, (active.clause.ref for active in passed), "next harm")
    if hit := find_hit(turn.game, moment):
        sheet, harm = hit
        harm.drops_excess |= "drop_excess" in totals
        change_harm(turn, sheet, harm, totals.get("stress_taken", 0) + totals.get("stress_dealt", 0))
    elif pick:
        change_rest_dice(turn, pick, more=totals.get("rest_dice", 0), bonus=totals.get("rest_bonus", 0))
