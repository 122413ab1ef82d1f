"""Stress and injuries."""

from typing import Literal

from rules import limits
from rules.effects.numbers import change_number, report_number
from rules.events.conflict import DefenceRolled
from rules.events.sheets import BrinkReached, DeathAverted, DeathLooms, HarmAmended, Harmed
from rules.refusal import Refusal
from rules.state.sheet import MAX_PATHOS, Harm, Sheet
from rules.turn import Turn

KILLING_BLOW = 7
DEFENCE_REDUCTION = (1, 1, 1, 1, 1, 2)  # by the defender's die
DEFENDER_HURT_UP_TO = 3


def take_stress(turn: Turn, sheet: Sheet, amount: int, *, nonlethal: bool = False) -> None:
    defender_hurt = None
    if amount > 0:
        amount, defender_hurt = _defend(turn, sheet, amount)
    _record(turn, sheet, "nonlethal" if nonlethal else "stress", amount)
    if defender_hurt:
        _record(turn, defender_hurt, "nonlethal" if nonlethal else "stress", 1)


def take_injury(turn: Turn, sheet: Sheet) -> None:
    _record(turn, sheet, "injury", 1)


def heal_stress(turn: Turn, sheet: Sheet, amount: int) -> None:
    _record(turn, sheet, "healing", amount)


def amend_harm(turn: Turn, sheet: Sheet, harm: Harm, amount: int) -> None:
    """Wind the sheet back to before one hit, then apply that hit as amended and everything since."""
    now = sheet.now
    since = now.harms[now.harms.index(harm) :]
    before = now.stress, now.injuries, now.dying
    pathos_given = sum(entry.pathos_gained for entry in since)
    turn.emit(HarmAmended(sheet.who, harm.amount, amount))
    harm.amount = amount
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
    _report(turn, sheet, *before)
    change_number(turn, sheet, "pathos", pathos - sheet.pathos)


def _defend(turn: Turn, sheet: Sheet, amount: int) -> tuple[int, Sheet | None]:
    """The stress left after a defender's die, and the defender if they take 1 for it."""
    fight = turn.hunt.scene.fight
    owner = fight.defenders.pop(sheet.owner, None) if fight else None
    if owner is None:
        return amount, None
    defender = turn.game.sheets[owner]
    die = turn.d6()
    reduction = DEFENCE_REDUCTION[die - 1]
    turn.emit(DefenceRolled(defender.who, sheet.who, die, reduction))
    return max(0, amount - reduction), defender if die <= DEFENDER_HURT_UP_TO else None


def _record(
    turn: Turn, sheet: Sheet, kind: Literal["stress", "nonlethal", "injury", "healing"], amount: int
) -> None:
    now = sheet.now
    harm = Harm(turn.new_id(), kind, amount, now.stress, now.injuries, hurt_before=sheet.hurt)
    now.harms = [*now.harms[1 - limits.AMENDABLE_HARMS :], harm]
    if kind != "healing":
        turn.emit(Harmed(sheet.who, harm.id, kind, amount))
    injuries = _mark(sheet, harm)
    _report(turn, sheet, harm.stress_before, harm.injuries_before, harm.dying_before)
    if injuries:
        sheet.hurt = True
        harm.pathos_gained = change_number(turn, sheet, "pathos", injuries)


def _mark(sheet: Sheet, harm: Harm) -> int:
    """Apply one harm, noting on it what it found. Returns the injuries that it gave."""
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
            if sheet.on_brink:
                now.stress = 0
    return now.injuries - harm.injuries_before


def _report(turn: Turn, sheet: Sheet, stress: int, injuries: int, dying: bool) -> None:
    report_number(turn, sheet, "stress", stress)
    if sheet.now.injuries != injuries:
        report_number(turn, sheet, "injuries", injuries)
        if sheet.on_brink:
            turn.emit(BrinkReached(sheet.who))
    if sheet.now.dying:
        turn.emit(DeathLooms(sheet.who))
    elif dying:
        turn.emit(DeathAverted(sheet.who, defied=False))
