"""Stress and injuries."""

from collections.abc import Sequence
from typing import Literal

from rules import limits
from rules.context import Context
from rules.events.sheets import BrinkReached, DeathAverted, DeathLooms, HarmAmended, Harmed
from rules.mechanics.numbers import change_number, report_number
from rules.mechanics.rest_dice import follow_harm, rewind_harms
from rules.refusal import Refusal
from rules.state.modifier import Change
from rules.state.sheet import MAX_PATHOS, Harm, Sheet

KILLING_BLOW = 7


def check_not_dying(sheet: Sheet) -> Sheet:
    if sheet.now.dying:
        raise Refusal("{name} is dying. Settle that first, with `/defy`.", name=sheet.name)
    return sheet


def record_stress(
    context: Context,
    sheet: Sheet,
    amount: int,
    changes: Sequence[Change],
    *,
    nonlethal: bool = False,
    fatal: bool = False,
    drops_excess: bool = False,
) -> Harm:
    """Mark stress that has been through its modifiers, with any injury that follows.

    To deal a hit with modifiers, use `hits.land`.
    """
    kind: Literal["stress", "nonlethal"] = "nonlethal" if nonlethal else "stress"
    return _record(context, sheet, kind, amount, changes, fatal=fatal, drops_excess=drops_excess)


def take_injury(context: Context, sheet: Sheet) -> None:
    _record(context, sheet, "injury", 1)


def face_death(context: Context, sheet: Sheet, *, final: bool = False) -> None:
    """Leave an executioner dying, whatever their stress and injuries. Unless it is `final`, they can defy fate."""
    now = sheet.now
    if not now.dying or (final and not now.final_death):
        now.dying, now.final_death = True, final
        now.harms.clear()  # amending an earlier hit would take the death back
        context.emit(DeathLooms(who=sheet.who, final=final))
        context.reach("death", sheet)


def heal_stress(context: Context, sheet: Sheet, amount: int) -> None:
    _record(context, sheet, "healing", amount)


def erase_injuries(context: Context, sheet: Sheet, count: int) -> None:
    if change_number(context, sheet, "injuries", -count):
        sheet.now.harms.clear()  # amending an earlier hit would bring them back


def avert_harm(context: Context, sheet: Sheet) -> None:
    """Take back a death, or else the latest injury, and leave stress one below its maximum."""
    now = sheet.now
    latest = next((harm for harm in reversed(now.harms) if harm.injuries_before < now.injuries), None)
    if now.dying:
        now.dying = False
        context.emit(DeathAverted(who=sheet.who, defied=False))
    elif latest:
        change_number(context, sheet, "injuries", -1)
        change_number(context, sheet, "pathos", -min(1, latest.pathos_gained))
        sheet.hurt = latest.hurt_before or now.injuries > latest.injuries_before
    else:
        raise Refusal("{name} is not dying, and has no fresh injury to take back.", name=sheet.name)
    change_number(context, sheet, "stress", sheet.stress_cap - 1 - now.stress)
    now.harms.clear()


def amend_harm(context: Context, sheet: Sheet, harm: Harm, amount: int) -> None:
    """Wind the sheet back to before one hit, then apply that hit as amended and everything since."""
    now = sheet.now
    since = now.harms[now.harms.index(harm) :]
    before = now.stress, now.injuries, now.dying
    pathos_given = sum(entry.pathos_gained for entry in since)
    context.emit(HarmAmended(who=sheet.who, before=harm.amount, after=amount, healing=harm.kind == "healing"))
    harm.amount = amount
    rewind_harms(sheet, since)
    now.stress, now.injuries, now.dying = harm.stress_before, harm.injuries_before, harm.dying_before
    injuries = [_mark(sheet, entry) for entry in since]
    pathos = sheet.pathos - pathos_given
    # An injury that stands gives no more than it did, even if Agony has made room since.
    most = min(MAX_PATHOS, sheet.pathos + max(0, now.injuries - before[1]))
    sheet.hurt = harm.hurt_before
    for entry, given in zip(since, injuries, strict=True):
        entry.pathos_gained = min(given, most - pathos)
        pathos += entry.pathos_gained
        entry.hurt_before, sheet.hurt = sheet.hurt, sheet.hurt or given > 0
    if pathos < 0:
        raise Refusal(
            "The pathos from that injury has been spent since. Use `/undo`, or `/sheet set` for {name}.",
            name=sheet.name,
        )
    _report(context, sheet, *before)
    change_number(context, sheet, "pathos", pathos - sheet.pathos)


def change_harm(context: Context, sheet: Sheet, harm: Harm, by: int) -> None:
    """Amend an earlier hit by adding `by` to its amount."""
    amend_harm(context, sheet, harm, max(0, min(limits.NUMBER, harm.amount + by)))


def _record(
    context: Context,
    sheet: Sheet,
    kind: Literal["stress", "nonlethal", "injury", "healing"],
    amount: int,
    changes: Sequence[Change] = (),
    *,
    fatal: bool = False,
    drops_excess: bool = False,
) -> Harm:
    """Apply a harm or a healing to a sheet, report it, and keep it so that it can be amended."""
    now = sheet.now
    harm = Harm(
        id=context.new_id(),
        kind=kind,
        amount=amount,
        stress_before=now.stress,
        injuries_before=now.injuries,
        hurt_before=sheet.hurt,
        mendable_before=now.rest.marked.get("stress", 0) if now.rest else None,
        fatal=fatal,
        drops_excess=drops_excess,
    )
    now.harms = [*now.harms[1 - limits.AMENDABLE_HARMS :], harm]
    if kind != "healing":
        context.emit(Harmed(who=sheet.who, id=harm.id, kind=kind, amount=amount, changes=list(changes)))
    injuries = _mark(sheet, harm)
    _report(context, sheet, harm.stress_before, harm.injuries_before, harm.dying_before)
    if injuries:
        sheet.hurt = True
        harm.pathos_gained = change_number(context, sheet, "pathos", injuries)
        context.reach("injury", sheet, by_stress=kind == "stress")
    if now.dying and not harm.dying_before:
        context.reach("death", sheet)
    return harm


def _mark(sheet: Sheet, harm: Harm) -> int:
    """Apply one harm to a sheet's stress and injuries, and return how many injuries it gave.

    The harm keeps the numbers from before it.
    """
    now = sheet.now
    harm.stress_before, harm.injuries_before, harm.dying_before = now.stress, now.injuries, now.dying
    if harm.amount == 0:
        return 0
    if harm.kind == "healing":
        now.stress = max(0, now.stress - harm.amount)
    elif harm.kind == "nonlethal":
        now.stress = min(now.stress + harm.amount, sheet.stress_cap - 1)
    elif sheet.on_brink or (harm.kind == "stress" and harm.amount >= KILLING_BLOW):
        now.dying = True
    elif harm.kind == "injury":
        now.injuries += 1
        now.stress = min(now.stress, sheet.stress_cap - 1)
    else:
        now.stress += harm.amount
        while now.stress >= sheet.stress_cap:
            now.stress -= sheet.stress_cap
            now.injuries += 1
            if sheet.on_brink or harm.drops_excess:
                now.stress = 0
    injuries = now.injuries - harm.injuries_before
    now.dying |= harm.fatal and injuries > 0
    follow_harm(sheet, harm, injuries)
    return injuries


def _report(context: Context, sheet: Sheet, stress: int, injuries: int, dying: bool) -> None:
    """Report how a sheet's stress, injuries and dying state have changed from these earlier values."""
    report_number(context, sheet, "stress", stress)
    if sheet.now.injuries != injuries:
        report_number(context, sheet, "injuries", injuries)
        if sheet.on_brink:
            context.emit(BrinkReached(who=sheet.who))
    if sheet.now.dying:
        context.emit(DeathLooms(who=sheet.who, final=sheet.now.final_death))
    elif dying:
        context.emit(DeathAverted(who=sheet.who, defied=False))
