"""Keeping maximums and tag lengths in step with traits.

Each stored number includes what traits add to it, and notes how much that is.
"""

from typing import get_args

from rules import limits
from rules.context import Context
from rules.events.traits import StandingChanged, TraitFired
from rules.mechanics.anomaly import resizing
from rules.mechanics.numbers import change_number, report_number
from rules.mechanics.tags import resize_tag
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.sheet import Sheet, Standing
from rules.traits.amounts import Thrower, bounded
from rules.traits.in_force import InForce, changes_foe, falls_on, holds_for, in_force
from rules.traits.index import FrozenIndex
from rules.traits.uses import state_to_change

_ON_A_SHEET: tuple[Standing, ...] = get_args(Standing)


def fit_numbers_to_traits(context: Context) -> None:
    """Make every maximum and length agree with the effects that are in force now."""
    game = context.game
    with FrozenIndex(game) as index:
        shared = in_force(game, "number", "")
        on_sheets = [active for active in shared if active.clause.standing != ["length"]]
        for holder in index.holders.values():
            if (sheet := holder.sheet) is None:
                continue
            passing = [active for active in on_sheets if falls_on(game, active, sheet)]
            if passing or holder.holdings.fixed_numbers != sheet.from_traits:
                actives = in_force(game, "number", holder.key)
                _fit_sheet(context, sheet, [active for active in actives if falls_on(game, active, sheet)])
            now = sheet.now
            if now.injuries > sheet.max_injuries or (now.stress and now.stress >= sheet.stress_cap):
                _fit_harm(context, sheet)  # it has come back to a hunt, with maximums that have fallen since
    if hunt := game.running:
        lengths = [
            active for active in shared if "length" in active.clause.changes and holds_for(game, active, None)
        ]
        _fit_foes(context, hunt, lengths)


def move_maximum(context: Context, sheet: Sheet, key: str, change: int) -> int:
    """Move a maximum for good, and return how far it could move."""
    moved = change_number(context, sheet, _number_of(key), change)
    if moved:
        _fit_harm(context, sheet)
    return moved


def _number_of(key: str) -> str:
    """Return the name of the sheet's number that a change with this key moves."""
    return "max_strain" if key == "strain_cap" else key


def _fit_harm(context: Context, sheet: Sheet) -> None:
    """Bring stress, injuries and spent resources within a sheet's maximums, after those have changed."""
    now = sheet.now
    injuries, stress = now.injuries, now.stress
    now.injuries = min(injuries, sheet.max_injuries)
    now.stress = min(stress, sheet.stress_cap - 1)
    now.bursts_spent, now.kit_spent = (
        min(now.bursts_spent, sheet.max_bursts),
        min(now.kit_spent, sheet.max_kit),
    )
    for number, before, after in (("injuries", injuries, now.injuries), ("stress", stress, now.stress)):
        if before != after:
            report_number(context, sheet, number, before)
    # Amending one of these would put back more than the sheet now holds.
    if any(
        harm.injuries_before > sheet.max_injuries
        or harm.stress_before >= sheet.stress_cap_at(harm.injuries_before)
        for harm in now.harms
    ):
        now.harms.clear()


def _fit_sheet(context: Context, sheet: Sheet, actives: list[InForce]) -> None:
    """Move a sheet's maximums so that they include exactly what these effects add, and report each change."""
    wanted: dict[Standing, int] = {}
    for active in actives:
        for key in _ON_A_SHEET:
            if key in active.clause.changes:
                wanted[key] = wanted.get(key, 0) + _amount(context, active, key)
    if wanted == sheet.from_traits:
        return
    for key in _ON_A_SHEET:
        added = sheet.from_traits.get(key, 0)
        if not (change := bounded(wanted.get(key, 0)) - added):
            continue
        start = len(context.public)
        if key != "light_injuries" and not (change := change_number(context, sheet, _number_of(key), change)):
            continue  # it is at its bound
        sheet.from_traits[key] = added + change
        if not added + change:
            del sheet.from_traits[key]
        names = [each.clause.held.name for each in actives if key in each.clause.changes and not each.secret]
        event = StandingChanged(
            who=sheet.who, number=key, now=added + change, sources=[*dict.fromkeys(names)]
        )
        if key == "light_injuries" or len(names) != 1 or not _is_announced(context, sheet, key):
            context.public.insert(start, event)
    _fit_harm(context, sheet)


def _is_announced(context: Context, sheet: Sheet, key: str) -> bool:
    """Whether a trait's own line in this action says already that it changes this maximum."""
    lines = (event for event in context.public if isinstance(event, TraitFired))
    return any(key in each.changes and sheet.who in each.on for line in lines for each in line.lasting)


def _fit_foes(context: Context, hunt: Hunt, actives: list[InForce]) -> None:
    """Resize the foes' tags so that their lengths include exactly what these effects add."""

    def wanted(foe: Anomaly | Tag) -> int:
        """Return what the effects in force add to a foe's length."""
        return bounded(
            sum(_amount(context, active, "length") for active in actives if changes_foe(active, foe))
        )

    for anomaly in hunt.anomalies:
        if (actives or anomaly.from_traits) and not anomaly.ending and wanted(anomaly) != anomaly.from_traits:
            with resizing(context):
                anomaly.from_traits = wanted(anomaly)
    for tag in hunt.tags:
        if tag.opponent and not tag.done and (actives or tag.opponent.from_traits):
            length = max(1, min(limits.TAG_LENGTH, tag.length + wanted(tag) - tag.opponent.from_traits))
            if length != tag.length:
                tag.opponent.from_traits += length - tag.length
                resize_tag(context, tag, length)


def _amount(context: Context, active: InForce, key: str) -> int:
    """Return what an effect adds to a number. The dice of one that is always on are rolled once a hunt."""
    if not active.has_dice(key):
        return active.amount(context.game, key)
    rolled = state_to_change(context.game, active.clause.held).rolled.setdefault(
        str(active.clause.position), {}
    )
    if key not in rolled:
        rolled |= Thrower(context, active.holder.cat).values(active.clause.sums)
    return rolled[key]
