"""What a foe's trait could ask of every roll, the Admin is asked once in a scene, and may answer for all of it.

One question, which lapses with the scene, has the effects that have come up so far and the answers that hold.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.events.traits import Scope
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question
from rules.traits.clauses import Clause
from rules.traits.conditions import find_record
from rules.traits.holders import Holder, find_effect, is_worn_out, uses_left
from rules.traits.open_box import OpenBox
from rules.traits.standing import is_lasting, still_in_force


def raised_by(game: Game, among: list[Holder], moment: Moment) -> list[str]:
    """The effects that a roll is the scene's first to bring up: foes' boxes, and its target's weaknesses."""
    refs = []
    for holder in among:
        if holder.foe:
            holdings = holder.holdings
            refs += [ref for ref in moment.offered if ref in holdings.effects]
            record = find_record(game, moment.roll) if holdings.weaknesses else None
            if record and record.target == holder.key:
                refs += [each.ref for each in holdings.weaknesses]
    known = game.traits.for_the_scene() if refs else None
    return [ref for ref in refs if ref not in known.moment.offered] if known else refs


def scene_boxes(game: Game, question: Question, among: list[Holder]) -> Iterator[OpenBox]:
    conditions: dict[str, OpenBox] = {}
    for holder, clause in filter(None, (find_effect(among, ref) for ref in question.moment.offered)):
        held = clause.held
        if clause.is_weakness:
            if is_lasting(game, clause) or uses_left(game, held) == 0:
                continue
            box = OpenBox(question, holder, held, held.key, _weakness_words(clause), [], scope="hold")
        elif still_in_force(game, holder, clause) and not is_worn_out(game, held):
            box = OpenBox(question, holder, held, clause.ask, clause.effect.ask, [])
        else:
            continue
        conditions.setdefault(box.box, box).effects.append(clause)
    for box in conditions.values():
        if box.scope:
            yield box
        else:
            yield from (replace(box, scope=scope, pick=pick) for scope, pick in _answers(game, box))


def _weakness_words(clause: Clause) -> str:
    reminders = (each.effect.remind for each in clause.held.at("use"))
    return next((words for words in reminders if words and isinstance(words, str)), "")


def _answers(game: Game, box: OpenBox) -> Iterator[tuple[Scope, Sheet | None]]:
    question = box.question
    if box.box in question.moment.ticked:
        yield "drop", None
        return
    yield "hold", None
    held_for, present = question.answered_for.get(box.box, []), game.present()
    for sheet in present if len(present) > 1 or held_for else ():
        yield "drop" if sheet.character.id in held_for else "hold", sheet
    yield "quiet" if box.box in question.on_every_roll else "repeat", None


def note_answer(box: OpenBox) -> None:
    question, added = box.question, box.scope in ("hold", "repeat")

    def changed(keys: list[str], key: str) -> list[str]:
        return [*keys, key] if added else [each for each in keys if each != key]

    if box.scope in ("repeat", "quiet"):
        question.on_every_roll = changed(question.on_every_roll, box.box)
        return
    held_for = question.answered_for.get(box.box, [])
    held_for = changed(held_for, box.pick.character.id) if box.pick else []
    question.answered_for = {**question.answered_for, box.box: held_for}
    if box.pick is None:
        question.moment = replace(question.moment, ticked=changed(question.moment.ticked, box.box))
