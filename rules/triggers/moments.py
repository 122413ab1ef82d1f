"""After an action, traits answer each moment that it has reached, and those that their answers reach."""

from collections.abc import Collection

from msgspec.structs import replace

from rules.context import Context
from rules.documents.effect import Lasts, When
from rules.events.sheets import DeathLooms
from rules.mechanics.anomaly import settle_anomaly
from rules.mechanics.characters import carry_library_traits
from rules.mechanics.hooks import clear_taken_over
from rules.mechanics.reactions import restamp_reactions
from rules.mechanics.tags import remove_tag
from rules.names import fold
from rules.state.sheet import Condition, Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import find_record
from rules.traits.in_force import InForce, held_boxes, in_force, is_certain, on_dealing, on_taking, spend
from rules.traits.index import Holder, holder_of, index_drafts, index_of, sheet_by_key, sheets_by_key
from rules.traits.recipients import is_theirs, targets_of
from rules.traits.uses import end_periods, is_worn_out, picked_for, state_of, state_to_change
from rules.triggers.firing import Report, set_off
from rules.triggers.maximums import fit_numbers_to_traits
from rules.triggers.questions import (
    ask,
    drop_overtaken,
    follow_holders,
    has_spent_an_offer,
    lapse_with_the_scene,
)
from rules.triggers.using import discard_used_up, finish_uses, follow_new_dice

# The periods and durations that a moment ends. The first end before traits answer it, and the last after.
_ENDS_FIRST: dict[str, tuple[Lasts, ...]] = {
    "round": ("round",),
    "scene": ("round", "scene", "next harm", "complication"),
    "rest": ("rest",),
    "pressure": ("pressure",),
}
_ENDS_LAST: dict[str, tuple[Lasts, ...]] = {
    "session end": ("session",),
    "hunt end": (*_ENDS_FIRST["scene"], "rest", "pressure", "session", "hunt", "next roll"),
}


def answer_moments(context: Context) -> None:
    """Let traits answer all that an action has done, and then run the steps that it left with `Context.then`.

    The engine calls this once, after the action. Nothing else does.
    """
    game = context.game
    started_for = game.index_slot.started_for
    _catch_up_returners(context)
    if context.drafts:  # an entry that has left the library must not stay in force from a character's copy
        carry_library_traits(context)
    while True:
        if not context.steps:  # which could go on editing
            index_drafts(game)
        while context.moments:
            _handle_moment(context, context.moments.pop(0))
        fired = len(context.fired)
        if fired or not context.steps:
            fit_numbers_to_traits(context)
            _start_new_traits(context)
        if context.moments or len(context.fired) != fired:
            continue
        if not context.steps:
            break
        context.steps.pop(0)()
    if context.fired:  # a death that a trait has taken back leaves no choice to offer
        spared = [DeathLooms(who=sheet.who) for sheet in game.sheets.values() if not sheet.now.dying]
        context.public[:] = [event for event in context.public if event not in spared]
    drop_overtaken(game)
    restamp_reactions(context)
    if traits_changed := game.index_slot.started_for != started_for:
        carry_library_traits(context)
    spent_an_offer = bool(context.fired) and has_spent_an_offer(context)
    if traits_changed or spent_an_offer:
        follow_holders(context, spent_an_offer=spent_an_offer)


def _handle_moment(context: Context, moment: Moment) -> None:
    """End the durations that a moment ends, set off the traits that wait for it, and ask what is left open."""
    game = context.game
    if moment.late:
        _catch_up(context, moment)
        return
    if moment.name in ("scene", "hunt end") and not moment.same_scene:
        lapse_with_the_scene(context, whole_hunt=moment.name == "hunt end")
    if moment.name in _ENDS_FIRST and not moment.same_scene:
        _end(context, _ENDS_FIRST[moment.name])
    question = Question(moment=moment)
    _prepare_question(context, question)
    index, beaten_too = index_of(game), moment.name in _ENDS_LAST and context.table.game.running is not None
    for held, waiting in index.answering(moment.name):
        holder = index.holders[held.holder]
        if holder.beaten and not beaten_too:
            continue
        effects = [each for each in waiting if is_theirs(game, holder, each, moment)]
        if effects and not (moment.hook and _is_about_another_hook(held, moment)):
            _trigger(context, holder, held, effects, question)
    ask(context, question)
    if moment.name == "hunt end":
        discard_used_up(context)
    if moment.name in _ENDS_LAST:
        _end(context, _ENDS_LAST[moment.name])
    if moment.name == "tag full" and game.running and (anomaly := game.running.anomaly(moment.foe)):
        settle_anomaly(context, anomaly)


def _prepare_question(context: Context, question: Question) -> None:
    """Settle the traits that a roll was made with, or note the boxes that could change a rest or a hit."""
    game, moment = context.game, question.moment
    if moment.name in ("roll", "new dice") and (record := find_record(game, moment.roll)):
        (finish_uses if moment.name == "roll" else follow_new_dice)(context, record, question)
    elif moment.name == "rest":
        moment.offered = [active.clause.ref for active in in_force(game, "rest") if not is_certain(active)]
    elif moment.name == "hit" and game.running:
        foe = game.running.anomaly(moment.foe) or game.running.tag(moment.foe)
        for sheet in sheets_by_key(game, moment.about):
            dealing = on_dealing(game, foe, [sheet]) if foe else []
            spend(context, (active.clause.ref for active in dealing if is_certain(active)), "next harm")
            actives = (*dealing, *on_taking(game, sheet))
            moment.offered = [each.clause.ref for each in actives if each.boxes and _matters(each, moment)]


def _matters(active: InForce, hit: Moment) -> bool:
    """Whether an effect could change this hit. Dropping excess stress matters only if the hit injured."""
    return hit.by_stress or active.clause.standing != ["drop_excess"]


def _trigger(
    context: Context, holder: Holder, held: HeldTrait, effects: list[Clause], question: Question
) -> None:
    """Set off these effects of one trait and report them, adding those that wait for a box to the question."""
    game, moment = context.game, question.moment
    if not effects or (held.ref not in context.fired and is_worn_out(game, held)):
        return
    on_a_roll = holder.foe is not None and moment.name == "roll"  # what the Admin hears of once in a scene
    if on_a_roll:
        moment = replace(
            moment, ticked=moment.ticked + held_boxes(game, sheets_by_key(game, moment.about)[0])
        )
        effects = [each for each in effects if not (each.effect.remind and state_of(game, held).reminded)]
    report = Report(context, holder, held)
    question.waiting += [each.ref for each in set_off(report, effects, moment)]
    if on_a_roll and report.event.reminders:
        state_to_change(game, held).reminded = True
    if held.counts_by_itself and held.ref in context.fired:
        question.counted.append(held.ref)
    report.tell()


def _is_about_another_hook(held: HeldTrait, moment: Moment) -> bool:
    """Whether a trait gives a hook of its own, and it is another that has filled."""
    given = [fold(each.changes["hook"]) for each in held.effects if "hook" in each.changes]
    named = [fold(each.effect.full_hook) for each in held.effects]
    return bool(given) and fold(moment.hook) not in given + named


def _catch_up(context: Context, moment: Moment) -> None:
    """Replay a moment for executioners counted in late: their own traits, and the effects that fell on everyone."""
    index = index_of(context.game)
    for held, effects in index.answering(moment.name):
        if (holder := index.holders[held.holder]).key in moment.late:
            _answer(context, holder, held, effects, replace(moment, late=[]))
        else:
            _reach_the_late(context, holder, held, moment)


def _start_new_traits(context: Context) -> None:
    """Set off the "gain" effects of traits just gained, and the "hunt start" effects of those new to the hunt.

    There can be none unless someone's traits have changed, or a hunt or its briefing has begun or ended.
    """
    game, index = context.game, index_of(context.game)
    hunt = game.running
    stage = index.effects, hunt and hunt.id, hunt and hunt.scene.kind == "briefing"
    if stage == game.index_slot.started_for:
        return
    game.index_slot.started_for = stage
    squad_changed = _present(game) != _present(context.table.game)
    for name in "gain", "hunt start":
        for held, effects in index.answering(name):
            holder = index.holders[held.holder]
            if holder.beaten:
                continue
            gainer = holder.sheet if name == "gain" else None  # all else starts once in each hunt
            had_it = not _is_new(context, gainer, held) if gainer else name in state_of(game, held).started
            if not had_it and (gainer or _claim_start(game, holder, held, name)):
                _start_trait(context, holder, held, name)
            elif had_it and squad_changed:
                _ask_for_missed_pick(context, holder, held, name)
            if not gainer and any(clause.on_everyone for clause in effects):
                _reach_newcomers(context, holder, held, name)


def _present(game: Game) -> list[str]:
    """Return the keys of the executioners who are present in the running hunt."""
    return [sheet.character.id for sheet in game.present()] if game.running else []


def _start_trait(context: Context, holder: Holder, held: HeldTrait, name: When) -> None:
    """Set off one trait's "gain" or "hunt start" effects, and refit the maximums."""
    _answer(context, holder, held, held.at(name), Moment(name=name))
    fit_numbers_to_traits(context)


def _ask_for_missed_pick(context: Context, holder: Holder, held: HeldTrait, name: When) -> None:
    """Ask whom a trait remembers, if there was nobody to pick at first. The only ally left is picked unasked."""
    game = context.game
    picks = [
        each
        for each in held.at(name)
        if "remember" in each.changes and not (each.boxes_to_fire or each.effect.die)
    ]
    if picks and game.running and not picked_for(game, held):
        asked = {ref for question in game.traits.questions for ref in question.waiting}
        moment = Moment(name=name)
        due = [each for each in picks if each.ref not in asked or targets_of(game, holder, each, moment)]
        _answer(context, holder, held, due, moment)


def _answer(context: Context, holder: Holder, held: HeldTrait, effects: list[Clause], moment: Moment) -> None:
    """Set off these effects of one trait at a moment, and ask about any that wait for a box."""
    question = Question(moment=moment)
    _trigger(context, holder, held, effects, question)
    ask(context, question)


def _reach_newcomers(context: Context, holder: Holder, held: HeldTrait, name: When) -> None:
    """Apply a trait's once-a-hunt effects on everyone to the executioners who have arrived since it was set off."""
    started = state_of(context.game, held).started
    if context.game.running and name in started:
        late = [each.character.id for each in context.game.present()]
        if late := [each for each in late if f"{name}/{each}" not in started]:
            started += [f"{name}/{each}" for each in late]
            _reach_the_late(context, holder, held, Moment(name=name, late=late))


def _reach_the_late(context: Context, holder: Holder, held: HeldTrait, moment: Moment) -> None:
    """Set off a trait's effects on everyone for those who missed them, unless their box is still open for all."""
    asked = [each for each in context.game.traits.questions if each.moment.name == moment.name]
    still_open = {ref for each in asked if not each.moment.late for ref in each.waiting}
    effects = [each for each in held.at(moment.name) if each.on_everyone and each.ref not in still_open]
    _answer(context, holder, held, effects, moment)


def _is_new(context: Context, sheet: Sheet, held: HeldTrait) -> bool:
    """Whether a trait was gained in this action and has yet to have its "gain" moment.

    It notes a yes, so it gives one only once.
    """
    before = context.table.game
    old, key = before.sheets.get(sheet.owner), f"gain/{held.ref}"
    if old is None or old.character.id != held.holder or key in context.fired or context.restores:
        return False
    if is_new := held.key not in holder_of(before, old).holdings.by_key:
        context.fired.add(key)
    return is_new


def _claim_start(game: Game, holder: Holder, held: HeldTrait, name: str) -> bool:
    """Whether a once-a-hunt moment that a trait has yet to have is due now, marking it as done if so.

    An effect that picks someone or falls on everyone waits until the briefing is over.
    """
    hunt = game.running
    if hunt is None or game.traits.started_by_hand:
        return False
    moment = Moment(name="hunt start")
    picks = any(each.personal and targets_of(game, holder, each, moment) is None for each in held.at(name))
    on_all = any(each.effect.on == "all" for each in held.at(name))
    if (picks or on_all) and (hunt.scene.kind == "briefing" or not game.present()):
        return False
    met = game.present() if on_all else []
    state_to_change(game, held).started += [name, *(f"{name}/{sheet.character.id}" for sheet in met)]
    return True


def _end(context: Context, periods: Collection[Lasts]) -> None:
    """End these periods for everyone at the table: uses come back, and what lasted for them goes."""
    game = context.game
    for period in periods:
        game.traits.ended[period] = game.traits.ended.get(period, 0) + 1
    for sheet in game.sheets.values():
        _end_for(sheet.now, periods)
    for states in game.traits.foes.values():
        end_periods(states, periods)
    if "hunt" not in periods and (hunt := game.running):
        for tag in [tag for tag in hunt.tags if tag.until in periods and not tag.done]:
            remove_tag(context, tag)


def _end_for(now: Condition, periods: Collection[Lasts]) -> None:
    """End these periods for one executioner: restore uses, and drop lasting effects and passing marks."""
    end_periods(now.traits, periods)
    if now.passing_marks:
        now.passing_marks = [each for each in now.passing_marks if each.until not in periods]


def _catch_up_returners(context: Context) -> None:
    """End, for a character that comes back to a hunt, the periods and afflictions that ended while it was gone."""
    ended = context.game.traits.ended
    for member in context.put_away.values():
        now = member.sheet.now
        if now.traits or now.passing_marks:
            now.left_at = dict(ended)
    for sheet in context.game.sheets.values() if context.game.running else ():
        if (left_at := sheet.now.left_at) is not None:
            sheet.now.left_at = None
            _end_for(sheet.now, [period for period, times in ended.items() if times > left_at.get(period, 0)])
        if (
            sheet.now.afflictions
            and sheet.in_hunt
            and not sheet_by_key(context.table.game, sheet.character.id)
        ):
            clear_taken_over(context, sheet)
