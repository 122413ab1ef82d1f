"""Applying the boxes that someone ticks after the moment that asked for them."""

from functools import partial

from msgspec.structs import replace

from rules.context import Context
from rules.events.traits import Continued, SceneBoxSet
from rules.mechanics.harm import change_harm
from rules.mechanics.rest_dice import change_rest_dice
from rules.mechanics.roll_results import is_played_out
from rules.mechanics.strain import Payment
from rules.refusal import Refusal
from rules.state.sheet import Sheet
from rules.state.traits import Applied, Moment, Question, TraitUse
from rules.traits.amounts import Thrower
from rules.traits.conditions import find_hit, find_record, latest_record
from rules.traits.in_force import InForce, spend, still_in_force
from rules.traits.index import sheets_by_key
from rules.traits.uses import note_use
from rules.triggers.firing import Report, set_off
from rules.triggers.foes import use_foe_trait
from rules.triggers.instant_changes import Firing, instant_change
from rules.triggers.open_boxes import OpenBox, is_asked_of_each, late_changes, moment_for, open_boxes
from rules.triggers.questions import show_boxes
from rules.triggers.rolled import change_rolled
from rules.triggers.using import begin_use, settle_cost


def answer(
    context: Context, boxes: list[OpenBox], payment: Payment = "burst", *, whole: bool = False
) -> None:
    """Tick these boxes and apply their effects, writing the result into the card that asked.

    `whole` means that a form showed all of each use's boxes, so the use asks nothing more afterwards.
    """
    game, first = context.game, boxes[0].question
    context.topic = first.topic or context.topic
    questions = {box.question.id: box.question for box in boxes}
    shown = {key: {box.key for box in open_boxes(game, each)} for key, each in questions.items()}
    together: dict[tuple[str, str, int | None], list[OpenBox]] = {}
    for box in boxes:
        together.setdefault((box.question.id, box.held.ref, box.pick.owner if box.pick else None), []).append(
            box
        )
    _check_alternatives(boxes)
    for group in together.values():
        _tick(context, group, payment, whole=whole)
    for key, question in questions.items():
        left = open_boxes(game, question) if question in game.traits.questions else []
        question.closed = sorted(shown[key].union(question.closed) - {box.key for box in left})
        if (
            new := left
            if question.moment.name == "scene boxes"
            else [box for box in left if box.key not in shown[key]]
        ):
            show_boxes(context, question, new)
        elif not left and question in game.traits.questions:
            game.traits.questions.remove(question)
    if context.public and (topic := first.topic or first.moment.roll):
        context.lead_with(Continued(topic=topic))


def _check_alternatives(boxes: list[OpenBox]) -> None:
    """Refuse boxes of one trait that exclude each other, such as two choices or two targets."""
    for box in boxes:
        for other in boxes:
            if other.question is not box.question or other.held is not box.held or other is box:
                continue
            one_person = not any(map(is_asked_of_each, box.effects)) and box.question.moment.name != "rest"
            if (box.choice and other.choice) or (other.pick is not box.pick and (one_person or box.uses)):
                raise Refusal("Two of {trait}'s boxes are alternatives. Tick only one.", trait=box.held.name)


def _tick(context: Context, group: list[OpenBox], payment: Payment, *, whole: bool = False) -> None:
    """Apply a group of boxes that share a trait and a target, paying for the trait if they use it."""
    box = group[0]
    question, held = box.question, box.held
    if box.scope:
        _answer_for_the_scene(context, box)
        return
    uses = any(each.uses for each in group)
    if uses:
        _begin_offered_use(context, box, payment)
    report = Report(context, box.holder, held)
    report.event.ticked = ", ".join(each.label for each in group if each.label)
    if question.moment.name == "option":
        _pick_option(report, box)
    else:
        _set_off_ticked(report, group)
    report.tell(introduced=uses)
    if uses:
        note_use(context.game, held)
        if whole:
            declined = {
                each.ref for each in held.effects if not {*each.boxes_to_fire} <= {*question.moment.ticked}
            }
            question.waiting = [ref for ref in question.waiting if ref not in declined]
    if report.applied and held.counts_by_itself:
        question.counted = [*question.counted, held.ref]


def _pick_option(report: Report, box: OpenBox) -> None:
    """Finish a change that was waiting for a pick, such as which affliction to end."""
    context, moment, clause = report.context, box.question.moment, box.effects[0]
    context.game.traits.questions.remove(box.question)
    sheet, thrower = sheets_by_key(context.game, moment.about)[0], Thrower(context, box.holder.cat)
    for key in clause.instant:
        if box.label in instant_change(key).options(context.game, sheet, clause):
            firing = Firing(
                context, box.holder, clause, moment, sheet, Applied(clause.ref, key), report.event, thrower
            )
            instant_change(key).pick(firing, box.label)
    report.event.faces += thrower.faces


def _begin_offered_use(context: Context, box: OpenBox, payment: Payment) -> None:
    """Pay for a trait that a card offered, and add its effects to the card's question."""
    question, held, sheet = box.question, box.held, box.holder.sheet
    assert sheet is not None
    use = TraitUse(trait=held.ref, payment=payment, ally=box.pick.character.id if box.pick else "")
    late = late_changes(context.game, box.holder, held, question.moment)
    record = find_record(context.game, question.moment.roll) if late and not use.ally else None
    start = len(context.public)
    used = begin_use(context, sheet, held, use, rolls=record is not None)
    context.public.insert(start, used)
    if record:
        record.uses.append(use)
        settle_cost(context, box.holder, held, use, record)
    question.used = [*question.used, held.ref]
    question.waiting = list(dict.fromkeys((*question.waiting, *(each.ref for each in held.at("use")))))
    question.moment = replace(question.moment, offered=[*question.moment.offered, *late])


def _set_off_ticked(report: Report, group: list[OpenBox]) -> None:
    """Set off the effects behind a group of ticked boxes, and take them off their question."""
    box, game = group[0], report.context.game
    question, held, ticks = box.question, box.held, [each.box for each in group]
    asked = list(dict.fromkeys(clause for each in group for clause in each.effects))
    resting = question.moment.name == "rest" and any(each.ref in question.moment.offered for each in asked)
    for_each = [each for each in asked if is_asked_of_each(each) or (resting and each.effect.on != "ally")]
    only_for = box.pick if for_each else None
    if only_for:
        done = {key: [*question.answered_for.get(key, []), only_for.character.id] for key in ticks}
        question.answered_for = question.answered_for | done
    elif box.pick:
        question.picked = {**question.picked, held.ref: box.pick.character.id}
    moment = moment_for(question, held)
    moment = replace(moment, ticked=[*moment.ticked, *ticks])
    chosen = any(each.choice for each in group)
    ruled_out = [each for each in held.effects if chosen and each.choice and each.choice not in ticks]
    offered = [each for each in (held.effects if box.uses else asked) if each.ref in moment.offered]
    actives = [each for clause in offered for each in still_in_force(game, box.holder, clause)]
    actives = [each for each in actives if each.is_ticked(moment.ticked) and each.clause not in ruled_out]
    _change_afterwards(report, actives, moment, box.pick)
    waiting = [each for each in held.effects if each.ref in question.waiting and each not in ruled_out]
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
    """Change a roll, a hit or a rest as these standing effects would have beforehand."""
    context = report.context
    if not actives:
        return
    if record := find_record(context.game, moment.roll):
        change_rolled(report, actives, record)
        return
    totals: dict[str, int] = {}
    passed = [active for active in actives if report.passes(active.clause, active.gate)]
    for active in passed:
        thrower = Thrower(context, active.holder.cat)
        for key, amount in active.amounts(context.game, thrower).items():
            totals[key] = totals.get(key, 0) + amount
        report.event.faces += thrower.faces
    if not passed:
        return
    report.applied = True
    spend(context, (active.clause.ref for active in passed), "next harm")
    if hit := find_hit(context.game, moment):
        sheet, harm = hit
        harm.drops_excess |= "drop_excess" in totals
        change_harm(context, sheet, harm, totals.get("stress_taken", 0) + totals.get("stress_dealt", 0))
    elif pick:
        change_rest_dice(context, pick, more=totals.get("rest_dice", 0), bonus=totals.get("rest_bonus", 0))


def _answer_for_the_scene(context: Context, box: OpenBox) -> None:
    """Settle a foe's condition for the scene. What now holds changes the latest roll too, if that is still open."""
    game = context.game
    record = latest_record(game, None)
    if box.effects[0].is_weakness:
        use_foe_trait(context, box.holder, box.held, "use")
        if record and record.successes and record.target == box.holder.key:
            report = Report(context, box.holder, box.held)
            actives = [each for clause in box.effects for each in still_in_force(game, box.holder, clause)]
            report.attempt(partial(change_rolled, report, actives, record))
            report.tell(introduced=True)
        return
    _note_for_the_scene(box)
    context.prompt(SceneBoxSet(box=box.shown(game)))
    for question in _roll_questions(context, box.pick) if box.scope == "hold" else ():
        for same in [each for each in open_boxes(game, question) if each.box == box.box]:
            if record and record.id == question.moment.roll and not is_played_out(game, record):
                report = Report(context, box.holder, box.held)
                if not report.attempt(partial(answer, context, [same])):
                    report.tell()
            else:
                show_boxes(context, question, [same])


def _roll_questions(context: Context, leader: Sheet | None) -> list[Question]:
    """Return the open questions that foes' traits ask about rolls: anyone's, or those of one leader."""
    asked = [each for each in context.game.traits.questions if each.secret and each.moment.name == "roll"]
    return [each for each in asked if leader is None or each.moment.about[:1] == [leader.character.id]]


def _note_for_the_scene(box: OpenBox) -> None:
    """Record the Admin's answer to a foe's condition for the scene: it holds, is dropped, or is asked on each roll."""
    question, added = box.question, box.scope in ("hold", "repeat")

    def changed(keys: list[str], key: str) -> list[str]:
        """Return a list of keys with this one added or removed, as the box's scope says."""
        return [*keys, key] if added else [each for each in keys if each != key]

    if box.scope in ("repeat", "quiet"):
        question.on_every_roll = changed(question.on_every_roll, box.box)
        return
    held_for = question.answered_for.get(box.box, [])
    held_for = changed(held_for, box.pick.character.id) if box.pick else []
    question.answered_for = {**question.answered_for, box.box: held_for}
    if box.pick is None:
        question.moment = replace(question.moment, ticked=changed(question.moment.ticked, box.box))
