"""Asking what traits need to know, and letting those questions lapse.

The table is asked about its own traits, and the Admin about the foes'. What a foe could ask of every roll is put
to the Admin once in a scene, in one question that keeps the answers that hold.
"""

from msgspec.structs import replace

from rules.context import Context
from rules.events.traits import TraitsAsked, TraitsAskedInSecret
from rules.state.table import Game
from rules.state.traits import MOST_QUESTIONS, Moment, Question
from rules.traits.conditions import find_hit, find_record, suits
from rules.traits.in_force import InForce, left_by
from rules.traits.index import FrozenIndex, hold_the_same, index_of, sheets_by_key
from rules.triggers.open_boxes import OpenBox, conditions, open_boxes, scene_boxes, usable_in_answer


def ask(context: Context, question: Question) -> None:
    """Store the boxes that a moment leaves open, and show the players' to the table and the foes' to the Admin."""
    game, moment = context.game, question.moment
    with FrozenIndex(game) as index:
        if game.traits.questions:
            _lapse_earlier(context, moment)
        offers = bool(index.on_offer(moment.name))
        if not (question.waiting or moment.offered or offers or (index.foes and moment.name == "roll")):
            return
        foes = tuple(f"{holder.key}/" for holder in index.foes if moment.name != "option")
        for secret in (False, True) if foes else (False,):
            waiting = [ref for ref in question.waiting if ref.startswith(foes) == secret]
            offered = [ref for ref in moment.offered if ref.startswith(foes) == secret]
            part = replace(question, moment=replace(moment, hook="", offered=offered), waiting=waiting)
            if secret:
                _ask_the_admin(context, replace(part, secret=True))
            elif waiting or offered or offers:
                _ask_the_table(context, replace(part, offers=offers, topic=context.topic))


def _ask_the_table(context: Context, question: Question) -> None:
    """Store a question about the players' traits, and show its boxes on the card.

    After a roll, only a freshly set-up condition gets a button, and the rest wait behind a shared one.
    """
    game, moment = context.game, question.moment
    if moment.name == "roll":
        fresh, behind = _sort_for_a_roll(game, moment) if moment.offered else ([], [])
        boxes = conditions(game, question, fresh, question.waiting) if fresh or question.waiting else []
        on_offer = index_of(game).on_offer("roll")
        # The rest wait until someone looks.
        if on_offer and (behind or next(usable_in_answer(game, question), None)):
            behind += [held.name for held, _ in on_offer[:2]]
    else:
        boxes, behind = open_boxes(game, question), []
    if boxes or behind or (moment.name == "roll" and moment.offered):
        _store(context, question)
        boxes = [box for box in boxes if not _is_never_asked(box)]
        if boxes or behind:
            show_boxes(context, question, boxes, list(dict.fromkeys(behind)))


def _sort_for_a_roll(game: Game, moment: Moment) -> tuple[list[str], list[str]]:
    """Return the effects that were set up for this roll, and the names of the standing traits that suit it."""
    index, record = index_of(game), find_record(game, moment.roll)
    fresh, standing = [], dict[str, None]()
    for holder, clause in filter(None, map(index.effect, moment.offered)) if record else ():
        assert record is not None
        if not clause.always and (clause.lasts in (None, "next roll") or clause.effect.charges):
            fresh.append(clause.ref)
        elif InForce(holder, clause).habit != "never" and suits(
            clause, record.skill, in_fight=record.in_fight
        ):
            # Chosen for this hunt, and nobody goes looking for a penalty.
            if clause.held.trait.kind == "virtue":
                fresh.append(clause.ref)
            else:
                standing[clause.held.name] = None
    return fresh, list(standing)


def _is_never_asked(box: OpenBox) -> bool:
    """Whether a box's holder has set all of its conditions to "never ask"."""
    return not box.uses and all(InForce(box.holder, each).habit == "never" for each in box.effects)


def _ask_the_admin(context: Context, question: Question) -> None:
    """Store a question about foes' traits, and show its boxes to the Admin.

    Conditions on rolls are shown once in a scene, unless the Admin wants them each time.
    """
    game, moment = context.game, question.moment
    boxes = open_boxes(game, question) if question.waiting or moment.offered else []
    if boxes:
        _store(context, question)
    for_the_scene = game.traits.for_the_scene()
    if moment.name == "roll" and for_the_scene:
        each_time = for_the_scene.on_every_roll
        boxes = boxes if any(box.box in each_time or not box.label or box.choice for box in boxes) else []
    if boxes:
        show_boxes(context, question, boxes)
    if moment.name == "roll" and for_the_scene is None and (boxes or _has_struck_a_weakness(game, moment)):
        _store(context, for_the_scene := Question(moment=Moment(name="scene boxes"), secret=True))
        if boxes := list(scene_boxes(game, for_the_scene)):
            show_boxes(context, for_the_scene, boxes)


def _has_struck_a_weakness(game: Game, moment: Moment) -> bool:
    """Whether the moment's roll was against a foe with a weakness that is not yet in force."""
    record = find_record(game, moment.roll)
    holder = index_of(game).holders.get(record.target) if record else None
    return holder is not None and any(not left_by(game, each) for each in holder.holdings.weaknesses)


def show_boxes(
    context: Context, question: Question, boxes: list[OpenBox], behind: list[str] | None = None
) -> None:
    """Report a question's boxes, to the Admin alone if it is secret.

    `behind` names the traits whose boxes wait behind a shared button.
    """
    event = TraitsAsked(
        question=question.id,
        boxes=[box.shown(context.game) for box in boxes],
        about=[sheet.who for sheet in sheets_by_key(context.game, question.moment.about)] if boxes else [],
        topic=question.topic,
        behind=behind or [],
    )
    if question.secret:
        context.prompt(TraitsAskedInSecret(asked=event))
    else:
        context.emit(event)


def _store(context: Context, question: Question) -> None:
    """Give a question an id and store it, dropping the oldest if there are too many."""
    play = context.game.traits
    question.id = context.new_secret_id() if question.secret else context.new_id()
    if len(play.questions) == MOST_QUESTIONS:
        play.questions.remove(next(each for each in play.questions if each is not play.for_the_scene()))
    play.questions.append(question)


def _lapse_earlier(context: Context, moment: Moment) -> None:
    """Close the earlier questions that this moment supersedes.

    Only the latest roll or rest can still be changed, and a use is on offer only for the latest moment of a
    kind.
    """
    play = context.game.traits
    for each in [each for each in play.questions if each.moment.name == moment.name]:
        if not _follows(moment, each.moment):
            continue
        if moment.name in ("roll", "rest"):
            play.questions.remove(each)
        elif each.offers and each.topic != context.topic:
            each.offers = False
            _drop_if_empty(context.game, each)


def _follows(moment: Moment, earlier: Moment) -> bool:
    """Whether a moment supersedes an earlier one of its kind, by being about the same people.

    Two rolls need only share a roller.
    """
    return (
        any(key in earlier.about for key in moment.about)
        if moment.name == "roll"
        else moment.about == earlier.about
    )


def _drop_if_empty(game: Game, question: Question) -> None:
    """Remove a question that has no box left to tick."""
    if not open_boxes(game, question):
        game.traits.questions.remove(question)


def lapse_with_the_scene(context: Context, *, whole_hunt: bool) -> None:
    """Drop the open questions as a scene ends.

    Those from the hunt's start or a gained trait stay, unless the `whole_hunt` ends.
    """
    earlier = {question.id for question in context.table.game.traits.questions}
    context.game.traits.questions = [
        question
        for question in context.game.traits.questions
        if question.id not in earlier or (not whole_hunt and question.moment.name in ("hunt start", "gain"))
    ]


def has_spent_an_offer(context: Context) -> bool:
    """Whether this action has spent a use of a trait that an open question offers."""
    index = index_of(context.game)
    offering = (each.moment.name for each in context.game.traits.questions if each.offers)
    return any(held.ref in context.fired for name in offering for held, _ in index.on_offer(name))


def follow_holders(context: Context, *, spent_an_offer: bool) -> None:
    """Close the boxes that went with a trait, a use or a person in this action, and reopen those that came back.

    A change to a foe's traits alone leaves the table's boxes as they are, or a button that went would betray it.
    """
    before, game = context.table.game, context.game
    earlier = {question.id: question for question in before.traits.questions}
    for_the_table = spent_an_offer or not hold_the_same(before, game)
    for_the_admin = index_of(before).effects.sources != index_of(game).effects.sources
    for question in game.traits.questions:
        if question.id not in earlier or not (for_the_admin if question.secret else for_the_table):
            continue
        question.waiting = _not_rewritten(before, game, question.waiting)
        question.moment = replace(
            question.moment, offered=_not_rewritten(before, game, question.moment.offered)
        )
        left = {box.key for box in open_boxes(game, question)}
        lost = {box.key for box in open_boxes(before, earlier[question.id])} - left
        question.closed = sorted(lost.union(question.closed) - left)
        question.idle = not left and (question.idle or bool(lost))


def _not_rewritten(before: Game, game: Game, refs: list[str]) -> list[str]:
    """Return these effects, without any whose place in its trait an edit has given to one that asks something else."""

    def asks(of: Game, ref: str) -> object:
        known = index_of(of).effect(ref)
        return known and (known[1].moments, known[1].ask, known[1].choice)

    return [ref for ref in refs if None in (both := {asks(before, ref), asks(game, ref)}) or len(both) == 1]


def drop_overtaken(game: Game) -> None:
    """Drop the questions about a death, an injury, a hit or a rest that is settled, so that their buttons go."""
    for question in list(game.traits.questions):
        moment = question.moment
        match moment.name:
            case "death":
                settled = not any(sheet.now.dying for sheet in sheets_by_key(game, moment.about))
            case "injury":
                settled = not any(sheet.now.harms for sheet in sheets_by_key(game, moment.about))
            case "hit":
                settled = not ((hit := find_hit(game, moment)) and hit[1].amount)
            case "rest":
                settled = not any(sheet.now.rest for sheet in game.sheets.values())
            case _:
                settled = False
        if settled:
            _drop_if_empty(game, question)
