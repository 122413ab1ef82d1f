"""Stress for each 6 follows the dice that stand, as slashes do: a reroll's result is final."""

from functools import partial

from msgspec.structs import replace

from rules.dice import count_sixes
from rules.effects.harm import change_harm
from rules.refusal import Refusal
from rules.state.scene import RollRecord, StressForSixes
from rules.state.traits import Moment
from rules.traits.firing import Report, attempt, boxes_to_fire, set_off
from rules.traits.holders import find_effect, holders
from rules.turn import Turn


def follow_stress_for_sixes(turn: Turn, record: RollRecord, moment: Moment) -> None:
    """Once the roll has other dice. A box that was ticked for the old ones is not asked again."""
    sixes = count_sixes(record.faces, record.pool)
    for ref in dict.fromkeys(each.effect for each in record.for_sixes):
        if (known := find_effect(holders(turn.game), ref)) is None:
            continue
        holder, clause = known
        taken = [each for each in record.for_sixes if each.effect == ref]
        counted, report = sum(each.sixes for each in taken), Report(turn, holder, clause.held)
        if sixes > counted:
            again = replace(moment, ally=taken[0].ally, ticked=boxes_to_fire(clause), sixes_counted=counted)
            set_off(report, [clause], again, counted=True)
        for stress in reversed(taken):
            if (lost := min(stress.sixes, counted - sixes)) > 0:
                counted -= lost
                attempt(report, partial(_take_back, turn, stress, lost), strict=False)
        report.tell()


def _take_back(turn: Turn, stress: StressForSixes, lost: int) -> None:
    """With any injury that it caused."""
    hits = [
        (sheet, harm, sum(each.pathos_gained for each in sheet.now.harms[place:]))
        for sheet in turn.game.sheets.values()
        for place, harm in enumerate(sheet.now.harms)
        if harm.id in stress.harms
    ]
    if len(hits) < len(stress.harms) or any(sheet.pathos < gained for sheet, _, gained in hits):
        raise Refusal("The stress for a 6 that is gone can no longer be taken back. `/stress` corrects it.")
    stress.sixes -= lost
    for sheet, harm, _ in hits:
        change_harm(turn, sheet, harm, -lost * stress.each if stress.sixes else -harm.amount)
