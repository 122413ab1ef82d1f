"""Paying for powers, overflowing, and the ways in which an executioner is lost."""

from typing import Literal

from rules import limits
from rules.context import Context
from rules.events.hunts import AllFallen
from rules.events.rolls import CostPaid
from rules.events.sheets import Died, Overflowed, RemainsAsked
from rules.events.traits import FreeBurstChanged
from rules.mechanics.numbers import change_number, gain_pathos
from rules.mechanics.roster import drop_from_records
from rules.refusal import Refusal
from rules.state.hunt import Fallen, Hunt
from rules.state.sheet import Sheet

Payment = Literal["burst", "strain"]


def pay(context: Context, sheet: Sheet, payment: Payment) -> None:
    if payment == "strain":
        strain = context.d3()
        context.emit(CostPaid(who=sheet.who, strain=strain))
        change_number(context, sheet, "strain", strain)
    elif sheet.now.free_bursts:
        sheet.now.free_bursts -= 1
        context.emit(FreeBurstChanged(who=sheet.who, gained=False))
    elif not change_number(context, sheet, "bursts", -1):
        raise Refusal(
            "{name} has no mental bursts left. Pay with strain instead, or `/rest`.", name=sheet.name
        )


def overflow_the_strained(context: Context) -> None:
    """Called when a scene ends."""
    for sheet in context.game.present():
        overflow_if_strained(context, sheet)


def overflow_if_strained(context: Context, sheet: Sheet) -> None:
    margin = int(context.settings.overflow == "over_cap")
    if sheet.strain >= sheet.strain_cap + margin and not sheet.overflowing:
        overflow(context, sheet)


def overflow(context: Context, sheet: Sheet) -> None:
    if sheet.overflowing:
        raise Refusal("{name} is overflowing already. Settle that first, with `/overflow`.", name=sheet.name)
    sheet.overflowing = True
    context.emit(Overflowed(who=sheet.who))
    _shake_the_others(context, sheet)
    context.reach("overflow", sheet)


def die(context: Context, sheet: Sheet, *, imago: bool = False) -> None:
    sheet.life = "imago" if imago else "dead"
    sheet.overflowing = sheet.now.dying = sheet.now.vitriol = False
    sheet.now.rest = None
    sheet.now.harms.clear()
    sheet.debriefs.clear()
    payout, sheet.payout = sheet.payout, None
    context.emit(Died(who=sheet.who, imago=imago))
    drop_from_records(context, sheet.owner)
    hunt = context.game.hunt
    if hunt is None:
        return
    if hunt.ending:  # or a successor would be paid as this survivor
        hunt.survivors = [owner for owner in hunt.survivors if owner != sheet.owner]
        if payout and payout.hunt == hunt.id and not imago:  # it was that hunt that killed them
            _leave_body(context, hunt, sheet)
            if hunt.survivors:
                context.emit(RemainsAsked(id=hunt.fallen[-1].id, who=sheet.who))
        return
    if not imago:  # an Imago leaves no body, and its overflow has already given pathos
        _leave_body(context, hunt, sheet)
        _shake_the_others(context, sheet)
    if not any(other.in_hunt for other in context.game.sheets.values()):
        context.emit(AllFallen(hunt=hunt.id))


def _leave_body(context: Context, hunt: Hunt, sheet: Sheet) -> None:
    hunt.fallen = [*hunt.fallen[1 - limits.FALLEN :], Fallen(id=context.new_id(), who=sheet.who)]


def _shake_the_others(context: Context, sheet: Sheet) -> None:
    if context.game.running:
        for other in context.game.present():
            if other is not sheet:
                gain_pathos(context, other)
