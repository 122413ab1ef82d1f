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
from rules.traits.in_force import own_mark_of

Payment = Literal["burst", "strain"]


def pay(context: Context, sheet: Sheet, payment: Payment) -> None:
    """Pay for one mental burst: with a free burst, one of the sheet's own, or 1d3 strain."""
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
    """Make everyone present whose strain has reached their cap overflow, as a scene ends."""
    for sheet in context.game.present():
        overflow_if_strained(context, sheet)


def overflow_if_strained(context: Context, sheet: Sheet) -> None:
    margin = int(context.settings.overflow == "over_cap")
    if sheet.strain >= sheet.strain_cap + margin and not sheet.overflowing:
        overflow(context, sheet)


def overflow(context: Context, sheet: Sheet) -> None:
    """Start a strain overflow for a sheet, whose player must then resist or give up. The others gain pathos."""
    if sheet.overflowing:
        raise Refusal("{name} is overflowing already. Settle that first, with `/overflow`.", name=sheet.name)
    sheet.overflowing = True
    context.emit(Overflowed(who=sheet.who, own_mark=own_mark_of(context.game, sheet)))
    _give_others_pathos(context, sheet)
    context.reach("overflow", sheet)


def die(context: Context, sheet: Sheet, *, imago: bool = False) -> None:
    """Kill an executioner, or turn them into an Imago, and take them out of the hunt.

    A death leaves a body and gives the others pathos.
    """
    sheet.life = "imago" if imago else "dead"
    sheet.overflowing = sheet.now.dying = sheet.now.final_death = sheet.now.vitriol = False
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
        _give_others_pathos(context, sheet)
    if not any(other.in_hunt for other in context.game.sheets.values()):
        context.emit(AllFallen(hunt=hunt.id))


def _leave_body(context: Context, hunt: Hunt, sheet: Sheet) -> None:
    """Add a dead executioner to the hunt's fallen, whose bodies can be recovered."""
    hunt.fallen = [*hunt.fallen[1 - limits.FALLEN :], Fallen(id=context.new_id(), who=sheet.who)]


def _give_others_pathos(context: Context, sheet: Sheet) -> None:
    """Give 1 pathos to everyone else who is present, after an overflow or a death."""
    if context.game.running:
        for other in context.game.present():
            if other is not sheet:
                gain_pathos(context, other)
