"""The end of a session and of a hunt: XP questions, pay, missions and CAT."""

from bisect import bisect_right
from functools import partial

from rules import limits
from rules.context import Context
from rules.dice import halve
from rules.events.hunts import AddedLate, HuntEnded, LeftOut, PaidAlready
from rules.events.sheets import (
    AdvanceReady,
    Debriefed,
    DebriefOpened,
    PayWaits,
    RemainsAsked,
    RemainsRecovered,
    XpQuestion,
)
from rules.mechanics.bonds import deepen_bond
from rules.mechanics.numbers import change_number
from rules.mechanics.roster import closing_session
from rules.mechanics.strain import overflow_if_strained, overflow_the_strained
from rules.state.hunt import Ending, Fallen, Hunt
from rules.state.scene import Scene
from rules.state.sheet import Debrief, Payout, Sheet
from rules.state.table import PastHunt
from rules.traits.uses import is_awaited

SCRIP: dict[Ending, int] = {"executed": 5, "spared": 3, "failed": -1}
MISSIONS_FOR_CAT = (0, 1, 2, 4, 7)
ADVANCE_XP = 4


def advance_cost(sheet: Sheet) -> int:
    """Return the XP that this sheet's next advance costs."""
    return ADVANCE_XP + sheet.extra_defiances


def earned_cat(sheet: Sheet) -> int:
    """Return the CAT that a sheet's number of missions entitles it to."""
    return bisect_right(MISSIONS_FOR_CAT, sheet.missions)


def end_hunt(context: Context, ending: Ending) -> None:
    """End the running hunt: resolve strain, let traits answer, and then pay the survivors and close it."""
    hunt, game = context.hunt, context.game
    context.emit(HuntEnded(ending=ending, scrip=SCRIP[ending]))
    overflow_the_strained(context)  # the last scene ends before strain is halved
    survivors = [sheet for sheet in game.sheets.values() if sheet.in_hunt]
    paid_before = [sheet.character.id for sheet in survivors if hunt.id in sheet.paid]
    for sheet in survivors:
        sheet.payout = Payout(hunt=hunt.id, scrip=SCRIP[ending])
    # Traits answer once there is scrip to dock, and before strain is halved.
    paid = (
        [sheet for sheet in survivors if _pay_scrip(context, sheet)] if is_awaited(game, "hunt end") else []
    )
    context.reach("hunt end", executed=ending == "executed", skips=paid_before)
    context.then(partial(_close_hunt, context, ending, survivors, paid))


def _close_hunt(context: Context, ending: Ending, survivors: list[Sheet], paid: list[Sheet]) -> None:
    """Finish ending a hunt: pay the survivors, clear the scene, record the hunt as past, and end the session.

    Those in `paid` have had their scrip already.
    """
    hunt, game = context.hunt, context.game
    for sheet in survivors:
        if sheet in paid or _pay_scrip(context, sheet):
            _count_mission(context, sheet, Payout(hunt.id, SCRIP[ending]))
        elif sheet.payout:
            context.emit(PayWaits(who=sheet.who))
        else:
            context.emit(PaidAlready(who=sheet.who))
    for sheet in game.sheets.values():
        sheet.now.rest = None
        sheet.now.assists.clear()
    hunt.ending = ending
    hunt.survivors = [sheet.owner for sheet in survivors]
    hunt.scene = Scene(context.new_id(), hunt.scene.number, "ordinary")
    hunt.tags, hunt.moves, hunt.setups = [], [], []
    for fallen in hunt.fallen:
        if fallen.recovered:
            pay_for_remains(context, fallen, hunt)
        elif survivors:
            context.emit(RemainsAsked(id=fallen.id, who=fallen.who))
    plan = hunt.plan
    past = PastHunt(
        id=hunt.id,
        type=plan.anomalies[0].type_name,
        ending=ending,
        title=plan.title,
        plan=plan.id,
        case=plan.rolled.case,
    )
    game.past = [*game.past[1 - limits.PAST_HUNTS :], past]
    hunt.last_session = game.session = game.session or closing_session(hunt)
    context.then(partial(_open_downtime, context, hunt))


def _open_downtime(context: Context, hunt: Hunt) -> None:
    """End the session after a hunt, and name those who were left out of its squad."""
    end_session(context)
    if waiting := context.game.waiting():
        context.emit(LeftOut(hunt=hunt.id, who=[sheet.who for sheet in waiting]))


def pay_late(context: Context, sheet: Sheet, hunt: Hunt) -> None:
    """Count one more executioner among a finished hunt's survivors, and give them all that the others got."""
    assert hunt.ending
    sheet.presence = "present"
    sheet.enter(hunt.id)
    hunt.survivors.append(sheet.owner)
    context.emit(AddedLate(who=sheet.who))
    overflow_if_strained(context, sheet)
    sheet.payout = Payout(hunt=hunt.id, scrip=SCRIP[hunt.ending])
    paid = _pay_scrip(context, sheet)
    context.reach("hunt end", executed=hunt.ending == "executed", late=[sheet.character.id])
    context.then(partial(_finish_paying_late, context, sheet, hunt, paid))


def _finish_paying_late(context: Context, sheet: Sheet, hunt: Hunt, paid: bool) -> None:
    """Count a late survivor's mission, pay them for recovered bodies, and open their XP questions."""
    if paid and hunt.ending:
        _count_mission(context, sheet, Payout(hunt.id, SCRIP[hunt.ending]))
    _pay_for_bodies(context, sheet, hunt)
    if hunt.last_session and _open_debrief(context, sheet, hunt.last_session):
        context.reach("session end", late=[sheet.character.id])
        context.then(partial(context.emit, DebriefOpened(session=hunt.last_session, waiting=[sheet.who])))


def welcome_back(context: Context, sheet: Sheet) -> None:
    """Pay a returning survivor of the last hunt for the bodies that were recovered while they were elsewhere."""
    hunt = context.game.hunt
    if hunt and sheet.character.id in hunt.moved_on and sheet.life == "alive":
        hunt.moved_on.remove(sheet.character.id)
        hunt.survivors.append(sheet.owner)
        _pay_for_bodies(context, sheet, hunt)


def _pay_for_bodies(context: Context, sheet: Sheet, hunt: Hunt) -> None:
    """Pay one survivor for each of the hunt's fallen whose body was recovered."""
    for fallen in hunt.fallen:
        if fallen.recovered:
            _pay_for_body(context, sheet, fallen)


def pay_out(context: Context, sheet: Sheet) -> None:
    """Give a sheet the scrip and the mission that a finished hunt still owes it, if it can be paid now."""
    if (payout := sheet.payout) and _pay_scrip(context, sheet):
        _count_mission(context, sheet, payout)


def _pay_scrip(context: Context, sheet: Sheet) -> bool:
    """Pay the scrip that a hunt owes a sheet, and return whether it was paid now.

    Someone who may yet choose death waits until they have chosen.
    """
    payout = sheet.payout
    if payout is None or sheet.now.dying or sheet.now.vitriol:
        return False
    sheet.payout = None
    if due := sheet.first_payment(payout.hunt):
        change_number(context, sheet, "scrip", payout.scrip)
    return due


def _count_mission(context: Context, sheet: Sheet, payout: Payout) -> None:
    """Credit a survived mission: halve strain, add the mission, and raise CAT if that is earned."""
    change_number(context, sheet, "strain", halve(sheet.strain) - sheet.strain)
    change_number(context, sheet, "missions", 1)
    change_number(context, sheet, "cat", max(0, earned_cat(sheet) - sheet.cat))
    sheet.unplayed_item = ""
    context.reach("survived", sheet, executed=payout.scrip == SCRIP["executed"])
    # A new level's ability waits for the next hunt.
    context.then(partial(deepen_bond, context, sheet, payout.hunt))


def pay_for_remains(context: Context, fallen: Fallen, hunt: Hunt) -> None:
    """Announce that a fallen executioner's body was recovered, and pay each living survivor for it."""
    context.emit(RemainsRecovered(who=fallen.who, paid=True, absent=len(hunt.moved_on)))
    for sheet in context.game.sheets.values():
        if sheet.owner in hunt.survivors and sheet.life == "alive":
            _pay_for_body(context, sheet, fallen)


def _pay_for_body(context: Context, sheet: Sheet, fallen: Fallen) -> None:
    """Give a survivor 1 XP and 1 scrip for a recovered body, once only."""
    if sheet.first_payment(fallen.id):
        change_number(context, sheet, "xp", 1)
        change_number(context, sheet, "scrip", 1)


def _open_debrief(context: Context, sheet: Sheet, session: str) -> bool:
    """Give a sheet a session's XP questions, and return False if it has had them before."""
    if not sheet.first_payment(session):
        return False
    if len(sheet.debriefs) >= limits.UNANSWERED_DEBRIEFS:
        answer_debrief(context, sheet, sheet.debriefs[0], known_answers(sheet.debriefs[0]))
    sheet.debriefs.append(Debrief(id=session, hurt=sheet.hurt))
    return True


def end_session(context: Context) -> None:
    """End the session: open everyone's XP questions, clear pathos, and make its rolls and harms final."""
    session = context.game.session or context.new_id()
    waiting, paid_before = (
        [],
        [each.character.id for each in context.game.sheets.values() if session in each.paid],
    )
    for sheet in context.game.sheets.values():
        if sheet.in_hunt and _open_debrief(context, sheet, session):
            waiting.append(sheet.who)
        change_number(context, sheet, "pathos", -sheet.pathos)
        sheet.hurt = sheet.agony_used = False
        sheet.now.harms.clear()
    if context.game.hunt:
        context.game.hunt.scene.rolls.clear()
    context.game.session = None
    context.reach("session end", skips=paid_before)
    if waiting:
        context.emit(DebriefOpened(session=session, waiting=waiting, after_a_hunt=context.after_a_hunt))


def known_answers(debrief: Debrief) -> list[XpQuestion]:
    """Return the XP questions that the bot can answer with a yes by itself."""
    return ["survived", "hurt"] if debrief.hurt else ["survived"]


def answer_debrief(context: Context, sheet: Sheet, debrief: Debrief, earned: list[XpQuestion]) -> None:
    """Close a sheet's XP questions, giving 1 XP for each one in `earned`."""
    sheet.debriefs.remove(debrief)
    if debrief.id not in sheet.paid:  # so that taking back its import takes this back too
        sheet.filed_xp = dict([*sheet.filed_xp.items()][1 - limits.UNANSWERED_DEBRIEFS :]) | {
            debrief.id: len(earned)
        }
    context.emit(Debriefed(who=sheet.who, earned=earned))
    change_number(context, sheet, "xp", len(earned))
    if sheet.xp >= advance_cost(sheet):
        context.emit(AdvanceReady(who=sheet.who))
