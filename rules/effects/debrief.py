"""The end of a session and of a hunt: XP questions, pay, missions and CAT."""

from bisect import bisect_right
from functools import partial

from rules import limits
from rules.dice import halve
from rules.effects.numbers import change_number
from rules.effects.roster import closing_session
from rules.effects.strain import overflow_if_strained, overflow_the_strained
from rules.events.hunt import HuntEnded
from rules.events.sheets import (
    AdvanceReady,
    Debriefed,
    DebriefOpened,
    PayWaits,
    RemainsAsked,
    RemainsRecovered,
    XpQuestion,
)
from rules.events.squad import AddedLate, LeftOut, PaidAlready
from rules.state.hunt import Ending, Fallen, Hunt
from rules.state.scene import Scene
from rules.state.sheet import Debrief, Payout, Sheet
from rules.state.table import PastHunt
from rules.traits.uses import is_awaited
from rules.turn import Turn

SCRIP: dict[Ending, int] = {"executed": 5, "spared": 3, "failed": -1}
MISSIONS_FOR_CAT = (0, 1, 2, 4, 7)
ADVANCE_XP = 4


def advance_cost(sheet: Sheet) -> int:
    return ADVANCE_XP + sheet.extra_defiances


def earned_cat(sheet: Sheet) -> int:
    return bisect_right(MISSIONS_FOR_CAT, sheet.missions)


def end_hunt(turn: Turn, ending: Ending) -> None:
    hunt, game = turn.hunt, turn.game
    turn.emit(HuntEnded(ending=ending, scrip=SCRIP[ending]))
    overflow_the_strained(turn)  # the last scene ends before strain is halved
    survivors = [sheet for sheet in game.sheets.values() if sheet.in_hunt]
    paid_before = [sheet.character.id for sheet in survivors if hunt.id in sheet.paid]
    for sheet in survivors:
        sheet.payout = Payout(hunt=hunt.id, scrip=SCRIP[ending])
    # Traits answer once there is scrip to dock, and before strain is halved.
    paid = [sheet for sheet in survivors if _pay_scrip(turn, sheet)] if is_awaited(game, "hunt end") else []
    turn.reach("hunt end", executed=ending == "executed", skips=paid_before)
    turn.then(partial(_close_hunt, turn, ending, survivors, paid))


def _close_hunt(turn: Turn, ending: Ending, survivors: list[Sheet], paid: list[Sheet]) -> None:
    hunt, game = turn.hunt, turn.game
    for sheet in survivors:
        if sheet in paid or _pay_scrip(turn, sheet):
            _count_mission(turn, sheet)
        elif sheet.payout:
            turn.emit(PayWaits(who=sheet.who))
        else:
            turn.emit(PaidAlready(who=sheet.who))
    for sheet in game.sheets.values():
        sheet.now.rest = None
        sheet.now.assists.clear()
    hunt.ending = ending
    hunt.survivors = [sheet.owner for sheet in survivors]
    hunt.scene = Scene(turn.new_id(), hunt.scene.number, "ordinary")
    hunt.tags, hunt.moves, hunt.setups = [], [], []
    for fallen in hunt.fallen:
        if fallen.recovered:
            pay_for_remains(turn, fallen, hunt)
        elif survivors:
            turn.emit(RemainsAsked(id=fallen.id, who=fallen.who))
    plan = hunt.plan
    past = PastHunt(
        id=hunt.id, type=plan.anomalies[0].type_name, ending=ending, title=plan.title, plan=plan.id
    )
    game.past = [*game.past[1 - limits.PAST_HUNTS :], past]
    hunt.last_session = game.session = game.session or closing_session(hunt)
    end_session(turn)
    if waiting := game.waiting():
        turn.emit(LeftOut(hunt=hunt.id, who=[sheet.who for sheet in waiting]))


def pay_late(turn: Turn, sheet: Sheet, hunt: Hunt) -> None:
    """All that the survivors of a finished hunt were given, for one more."""
    assert hunt.ending
    sheet.presence = "present"
    sheet.enter(hunt.id)
    hunt.survivors.append(sheet.owner)
    turn.emit(AddedLate(who=sheet.who))
    overflow_if_strained(turn, sheet)
    sheet.payout = Payout(hunt=hunt.id, scrip=SCRIP[hunt.ending])
    paid = _pay_scrip(turn, sheet)
    turn.reach("hunt end", executed=hunt.ending == "executed", late=[sheet.character.id])
    turn.then(partial(_finish_paying_late, turn, sheet, hunt, paid))


def _finish_paying_late(turn: Turn, sheet: Sheet, hunt: Hunt, paid: bool) -> None:
    if paid:
        _count_mission(turn, sheet)
    _pay_for_bodies(turn, sheet, hunt)
    if hunt.last_session and _open_debrief(turn, sheet, hunt.last_session):
        turn.reach("session end", late=[sheet.character.id])
        turn.then(partial(turn.emit, DebriefOpened(session=hunt.last_session, waiting=[sheet.who])))


def welcome_back(turn: Turn, sheet: Sheet) -> None:
    """A survivor of the last hunt is paid for the bodies that were recovered while they were elsewhere."""
    hunt = turn.game.hunt
    if hunt and sheet.character.id in hunt.moved_on and sheet.life == "alive":
        hunt.moved_on.remove(sheet.character.id)
        hunt.survivors.append(sheet.owner)
        _pay_for_bodies(turn, sheet, hunt)


def _pay_for_bodies(turn: Turn, sheet: Sheet, hunt: Hunt) -> None:
    for fallen in hunt.fallen:
        if fallen.recovered:
            _pay_for_body(turn, sheet, fallen)


def pay_out(turn: Turn, sheet: Sheet) -> None:
    if _pay_scrip(turn, sheet):
        _count_mission(turn, sheet)


def _pay_scrip(turn: Turn, sheet: Sheet) -> bool:
    """Someone who may yet choose death is not a survivor until they have chosen."""
    payout = sheet.payout
    if payout is None or sheet.now.dying or sheet.now.vitriol:
        return False
    sheet.payout = None
    if due := sheet.first_payment(payout.hunt):
        change_number(turn, sheet, "scrip", payout.scrip)
    return due


def _count_mission(turn: Turn, sheet: Sheet) -> None:
    change_number(turn, sheet, "strain", halve(sheet.strain) - sheet.strain)
    change_number(turn, sheet, "missions", 1)
    change_number(turn, sheet, "cat", max(0, earned_cat(sheet) - sheet.cat))


def pay_for_remains(turn: Turn, fallen: Fallen, hunt: Hunt) -> None:
    turn.emit(RemainsRecovered(who=fallen.who, paid=True, absent=len(hunt.moved_on)))
    for sheet in turn.game.sheets.values():
        if sheet.owner in hunt.survivors and sheet.life == "alive":
            _pay_for_body(turn, sheet, fallen)


def _pay_for_body(turn: Turn, sheet: Sheet, fallen: Fallen) -> None:
    if sheet.first_payment(fallen.id):
        change_number(turn, sheet, "xp", 1)
        change_number(turn, sheet, "scrip", 1)


def _open_debrief(turn: Turn, sheet: Sheet, session: str) -> bool:
    """False if that session has given its XP questions before."""
    if not sheet.first_payment(session):
        return False
    if len(sheet.debriefs) >= limits.UNANSWERED_DEBRIEFS:
        answer_debrief(turn, sheet, sheet.debriefs[0], known_answers(sheet.debriefs[0]))
    sheet.debriefs.append(Debrief(id=session, hurt=sheet.hurt))
    return True


def end_session(turn: Turn) -> None:
    session = turn.game.session or turn.new_id()
    waiting, paid_before = (
        [],
        [each.character.id for each in turn.game.sheets.values() if session in each.paid],
    )
    for sheet in turn.game.sheets.values():
        if sheet.in_hunt and _open_debrief(turn, sheet, session):
            waiting.append(sheet.who)
        change_number(turn, sheet, "pathos", -sheet.pathos)
        sheet.hurt = sheet.agony_used = False
        sheet.now.harms.clear()
    if turn.game.hunt:
        turn.game.hunt.scene.rolls.clear()
    turn.game.session = None
    turn.reach("session end", skips=paid_before)
    if waiting:
        turn.emit(DebriefOpened(session=session, waiting=waiting))


def known_answers(debrief: Debrief) -> list[XpQuestion]:
    return ["survived", "hurt"] if debrief.hurt else ["survived"]


def answer_debrief(turn: Turn, sheet: Sheet, debrief: Debrief, earned: list[XpQuestion]) -> None:
    sheet.debriefs.remove(debrief)
    turn.emit(Debriefed(who=sheet.who, earned=earned))
    change_number(turn, sheet, "xp", len(earned))
    if sheet.xp >= advance_cost(sheet):
        turn.emit(AdvanceReady(who=sheet.who))
