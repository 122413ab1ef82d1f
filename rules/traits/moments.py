"""After an action, traits answer each moment that it has reached, and those that their answers reach."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.documents.effect import When
from rules.effects.anomaly import settle_anomaly
from rules.events.sheets import DeathLooms
from rules.names import fold
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import find_record
from rules.traits.firing import Report, set_off
from rules.traits.holders import Holder, holders, is_worn_out, sheets_by_key
from rules.traits.holdings import sheet_holdings
from rules.traits.maximums import fit_numbers_to_traits
from rules.traits.offers import offer_uses
from rules.traits.questions import ask
from rules.traits.standing import InForce, in_force, is_certain, on_dealing, on_taking, spend
from rules.traits.take_backs import offer_take_backs
from rules.traits.targets import is_theirs, targets_of
from rules.traits.using import discard_used_up, finish_uses, follow_new_outcome, follow_new_sixes
from rules.turn import Turn

# The periods and durations that a moment ends. The first end before traits answer it, and the last after.
_ENDS_FIRST = {
    "round": ("round",),
    "scene": ("round", "scene", "next harm", "complication"),
    "rest": ("rest",),
    "pressure": ("pressure",),
}
_ENDS_LAST = {
    "session end": ("session",),
    "hunt end": (
        "round",
        "scene",
        "rest",
        "session",
        "hunt",
        "pressure",
        "next roll",
        "next harm",
        "complication",
    ),
}
# What the traits that were used with a roll do, at each of its moments.
_FOR_USES = {"roll": finish_uses, "outcome": follow_new_outcome, "new dice": follow_new_sixes}


def follow_up(turn: Turn) -> None:
    """The engine calls this after every action. An action calls it too, where traits must act before it goes on."""
    while True:
        meet_moments(turn)
        among, fired = holders(turn.game), len(turn.fired)
        fit_numbers_to_traits(turn, among)
        _greet_new_traits(turn, among)
        if not turn.moments and len(turn.fired) == fired:
            break
    if turn.fired:  # a death that a trait has taken back leaves no choice to offer
        spared = [DeathLooms(who=sheet.who) for sheet in turn.game.sheets.values() if not sheet.now.dying]
        turn.public[:] = [event for event in turn.public if event not in spared]


def meet_moments(turn: Turn) -> None:
    while turn.moments:
        _meet(turn, turn.moments.pop(0))


def catch_up(turn: Turn, sheet: Sheet, moment: Moment) -> None:
    """For someone who is counted in after the hunt: their own traits, and what fell on everyone."""
    among = holders(turn.game, beaten=True)
    for holder in among:
        for held in holder.holdings.by_moment.get(moment.name, ()):
            if holder.sheet is sheet:
                _answer(turn, among, holder, held, held.at(moment.name), moment)
            else:
                _reach_the_late(turn, among, holder, held, replace(moment, late=[sheet.character.id]))
    follow_up(turn)


def _meet(turn: Turn, moment: Moment) -> None:
    game = turn.game
    among = holders(game, beaten=moment.name in _ENDS_LAST and turn.table.game.running is not None)
    if moment.name in ("scene", "hunt end") and not moment.same_scene:
        _lapse_questions(turn, whole_hunt=moment.name == "hunt end")
    if not moment.same_scene:
        _end(game, _ENDS_FIRST.get(moment.name, ()))
    question = Question(moment=moment)
    _meet_particulars(turn, among, question)
    for holder in among:
        for held in holder.holdings.by_moment.get(moment.name, ()):
            effects = [each for each in held.at(moment.name) if is_theirs(game, holder, each, moment)]
            if effects and not (moment.hook and _is_about_another_hook(held, moment)):
                _trigger(turn, holder, held, effects, question)
    ask(turn, among, question)
    offer_uses(turn, among, moment)
    offer_take_backs(turn, among, moment)
    if moment.name == "hunt end":
        discard_used_up(turn, among)
    _end(game, _ENDS_LAST.get(moment.name, ()))
    if moment.name == "tag full" and game.running and (anomaly := game.running.anomaly(moment.foe)):
        settle_anomaly(turn, anomaly)


def _meet_particulars(turn: Turn, among: list[Holder], question: Question) -> None:
    game, moment = turn.game, question.moment
    if moment.name in _FOR_USES and (record := find_record(game, moment.roll)):
        _FOR_USES[moment.name](turn, record, question)
    elif moment.name == "rest":
        moment.offered = [
            active.clause.ref for active in in_force(game, among, "rest") if not is_certain(active)
        ]
    elif moment.name == "hit" and game.running:
        foe = game.running.anomaly(moment.foe) or game.running.tag(moment.foe)
        for sheet in sheets_by_key(game, moment.about):
            dealing = on_dealing(game, foe, [sheet]) if foe else []
            spend(turn, (active.clause.ref for active in dealing if is_certain(active)), "next harm")
            actives = (*dealing, *on_taking(game, sheet))
            moment.offered = [
                active.clause.ref for active in actives if active.boxes and _matters(active, moment)
            ]


def _matters(active: InForce, hit: Moment) -> bool:
    return hit.by_stress or active.clause.standing != ["drop_excess"]


def _trigger(turn: Turn, holder: Holder, held: HeldTrait, effects: list[Clause], question: Question) -> None:
    if effects and (held.ref in turn.fired or not is_worn_out(turn.game, held)):
        report = Report(turn, holder, held)
        question.waiting += [each.ref for each in set_off(report, effects, question.moment)]
        if held.counts_by_itself and held.ref in turn.fired:
            question.counted.append(held.ref)
        report.tell()


def _is_about_another_hook(held: HeldTrait, moment: Moment) -> bool:
    """A trait that gives a hook answers only for that one."""
    given = [fold(each.changes["hook"]) for each in held.effects if "hook" in each.changes]
    return bool(given) and fold(moment.hook) not in given


def _greet_new_traits(turn: Turn, among: list[Holder]) -> None:
    """A trait has its "gain" however it was gained, and its "hunt start" however late it comes to the hunt."""
    for holder in among:
        waiting = holder.holdings.by_moment
        for held in waiting.get("gain", ()):
            if _is_new(turn, holder, held):
                _greet(turn, among, holder, held, Moment(name="gain"))
            if holder.foe:
                _meet_newcomers(turn, among, holder, held, "gain")
        for held in waiting.get("hunt start", ()):
            if _starts(turn.game, holder, held, "hunt start"):
                _greet(turn, among, holder, held, Moment(name="hunt start"))
            _meet_newcomers(turn, among, holder, held, "hunt start")


def _greet(turn: Turn, among: list[Holder], holder: Holder, held: HeldTrait, moment: Moment) -> None:
    _answer(turn, among, holder, held, held.at(moment.name), moment)
    fit_numbers_to_traits(turn, among)


def _answer(
    turn: Turn, among: list[Holder], holder: Holder, held: HeldTrait, effects: list[Clause], moment: Moment
) -> None:
    question = Question(moment=moment)
    _trigger(turn, holder, held, effects, question)
    ask(turn, among, question)


def _meet_newcomers(turn: Turn, among: list[Holder], holder: Holder, held: HeldTrait, name: When) -> None:
    started, key = turn.game.traits.started, f"{name}/{held.ref}"
    if turn.game.running and key in started and _on_everyone(held, name):
        late = [each.character.id for each in turn.game.present()]
        if late := [each for each in late if f"{key}/{each}" not in started]:
            started += [f"{key}/{each}" for each in late]
            _reach_the_late(turn, among, holder, held, Moment(name=name, late=late))


def _reach_the_late(turn: Turn, among: list[Holder], holder: Holder, held: HeldTrait, moment: Moment) -> None:
    """An effect whose box is still open for everyone needs no second one."""
    asked = [each for each in turn.game.traits.questions if each.moment.name == moment.name]
    still_open = {ref for each in asked if not each.moment.late for ref in each.waiting}
    effects = [each for each in _on_everyone(held, moment.name) if each.ref not in still_open]
    _answer(turn, among, holder, held, effects, moment)


def _on_everyone(held: HeldTrait, name: str) -> list[Clause]:
    return [
        each for each in held.at(name) if each.effect.on == "all" and each.personal and not each.effect.remind
    ]


def _is_new(turn: Turn, holder: Holder, held: HeldTrait) -> bool:
    sheet, before = holder.sheet, turn.table.game
    if sheet is None:
        return _starts(turn.game, holder, held, "gain")
    old, key = before.sheets.get(sheet.owner), f"gain/{held.ref}"
    if old is None or old.character.id != holder.key or key in turn.fired:
        return False
    if is_new := held.key not in sheet_holdings(before, old).by_key:
        turn.fired.add(key)
    return is_new


def _starts(game: Game, holder: Holder, held: HeldTrait, name: str) -> bool:
    """One that has to pick someone waits until the briefing is over, and everyone has joined."""
    hunt, key = game.running, f"{name}/{held.ref}"
    if hunt is None or game.traits.started_by_hand or key in game.traits.started:
        return False
    moment = Moment(name="hunt start")
    picks = any(each.personal and targets_of(game, holder, each, moment) is None for each in held.at(name))
    on_all = any(each.effect.on == "all" for each in held.at(name))
    if (picks or on_all) and (hunt.scene.kind == "briefing" or not game.present()):
        return False
    met = game.present() if on_all else []
    game.traits.started += [key, *(f"{key}/{sheet.character.id}" for sheet in met)]
    return True


def _end(game: Game, periods: Iterable[str]) -> None:
    play = game.traits
    for period in periods if play.lasting or play.used else ():
        play.lasting = [each for each in play.lasting if each.until != period]
        play.used = {key: used for key, used in play.used.items() if not key.startswith(f"{period}/")}


def _lapse_questions(turn: Turn, *, whole_hunt: bool) -> None:
    """Those of earlier actions, except that what a hunt begins with can be answered until it ends."""
    earlier = {question.id for question in turn.table.game.traits.questions}
    turn.game.traits.questions = [
        question
        for question in turn.game.traits.questions
        if question.id not in earlier or (not whole_hunt and question.moment.name in ("hunt start", "gain"))
    ]
