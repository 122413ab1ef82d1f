"""Stress on its way to an executioner. A label's forecast and the hit itself are worked out alike."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.effects.diverting import bearer, divert
from rules.effects.harm import record_stress
from rules.effects.modifiers import CarryingOver, Taking, modifiers_for
from rules.events.conflict import Forecast
from rules.state.hunt import ANOMALY_KEYS
from rules.state.modifier import Change, Modifier, Source
from rules.state.scene import Reaction
from rules.state.sheet import Harm, Sheet
from rules.state.table import Game
from rules.traits.in_force import spend
from rules.turn import Turn

DEFENDER_HURT_UP_TO = 3
DEFENDER_STRESS = 1


class Hit(Struct):
    sheet: Sheet
    base: int
    dealt: Sequence[Modifier] = ()  # those of whatever deals it; the victim's own are gathered here
    reaction: Reaction | None = None
    nonlethal: bool = False
    irreducible: bool = False
    fatal: bool = False  # an injury from it kills
    from_within: bool = (
        False  # the victim's own roll or trait brings it, so nobody is asked what kind of hit it is
    )
    meant_for: Sheet | None = None  # the ally whose place the victim has taken

    def taken_by(self, sheet: Sheet) -> "Hit":
        return self if sheet is self.sheet else replace(self, sheet=sheet, meant_for=self.sheet)

    @property
    def can_be_diverted(self) -> bool:
        return not (self.from_within or self.irreducible) and bool(self.base or self.dealt)


def forecast(game: Game, hit: Hit) -> Forecast:
    hit = hit.taken_by(bearer(game, hit.sheet)) if hit.can_be_diverted else hit
    return _forecast(hit, _all_modifiers(game, hit))


def forecast_dealt(hit: Hit) -> Forecast:
    """Before anything that protects its victim."""
    return _forecast(hit, hit.dealt)


def _forecast(hit: Hit, modifiers: Sequence[Modifier]) -> Forecast:
    most, applied = _work_out(hit.base, modifiers, lambda sizes: sizes.index(max(sizes)) + 1)
    least = most
    if any(change.die for _, change in applied):
        least, _ = _work_out(hit.base, modifiers, lambda sizes: sizes.index(min(sizes)) + 1)
    changes = [change for _, change in applied]
    return Forecast(who=hit.sheet.who, least=least, most=most, changes=changes)


def land(turn: Turn, hit: Hit) -> Harm:
    hit = hit.taken_by(divert(turn, hit.sheet)) if hit.can_be_diverted else hit
    sheet = hit.sheet
    amount, applied = _work_out(hit.base, _all_modifiers(turn.game, hit), lambda _: turn.d6())
    spent = [
        modifier.effect for modifier, change in applied if change.quantity == "stress_taken" and change.by
    ]
    drops = [] if hit.nonlethal else _excess_dropped_by(turn, sheet, amount)
    changes = [change for _, change in applied] + [modifier.shown(by=0) for modifier in drops]
    harm = record_stress(
        turn, sheet, amount, changes, nonlethal=hit.nonlethal, fatal=hit.fatal, drops_excess=bool(drops)
    )
    spend(turn, filter(None, (*spent, *(modifier.effect for modifier in drops))), "next harm")
    foe = next(iter(hit.reaction.foes), "") if hit.reaction else ""
    if (amount or applied) and not (hit.from_within or hit.irreducible):
        turn.reach("hit", sheet, harm=harm.id, foe=foe, by_stress=sheet.now.injuries > harm.injuries_before)
    if amount and foe in ANOMALY_KEYS:
        turn.reach("attack", sheet, foe=foe)
    for modifier, change in applied:
        if use_up := _USED_UP.get(modifier.source.kind):
            use_up(turn, hit, change)
    return harm


def _all_modifiers(game: Game, hit: Hit) -> list[Modifier]:
    found = [
        *hit.dealt,
        *modifiers_for(game, Taking(sheet=hit.sheet, reaction=hit.reaction, meant_for=hit.meant_for)),
    ]
    return [each for each in found if min(each.sizes) >= 0] if hit.irreducible else found


def _excess_dropped_by(turn: Turn, sheet: Sheet, amount: int) -> list[Modifier]:
    """The first that keeps this hit's stress from carrying over an injury, if any would."""
    if sheet.now.stress + amount > sheet.stress_cap:
        for modifier in modifiers_for(turn.game, CarryingOver(sheet=sheet)):
            if modifier.by_die[turn.d6() - 1] if modifier.by_die else modifier.by:
                return [modifier]
    return []


def _work_out(
    amount: int, modifiers: Sequence[Modifier], throw: Callable[[tuple[int, ...]], int]
) -> tuple[int, list[tuple[Modifier, Change]]]:
    """The stress, and what each modifier did to it. `throw` gives the face for one that rolls its size."""
    applied = []
    for modifier in modifiers:
        if amount == 0 and modifier.quantity == "stress_taken":
            break  # nothing has reached them
        die = throw(modifier.by_die) if modifier.by_die else None
        by = max(-amount, modifier.by_die[die - 1] if die else modifier.by)
        amount += by
        applied.append((modifier, modifier.shown(by, die)))
    return amount, applied


def _use_counter(turn: Turn, hit: Hit, change: Change) -> None:
    assert hit.reaction is not None
    hit.reaction.reduction += change.by  # what is left covers the same reaction's later hits


def _use_defence(turn: Turn, hit: Hit, change: Change) -> None:
    defender = turn.game.sheets[turn.fight.defenders.pop(hit.sheet.owner)]
    if change.die and change.die <= DEFENDER_HURT_UP_TO:
        price = Change(quantity="stress", by=DEFENDER_STRESS, source=Source(kind="defence"))
        record_stress(turn, defender, DEFENDER_STRESS, [price], nonlethal=hit.nonlethal)


_USED_UP: dict[str, Callable[[Turn, Hit, Change], None]] = {"counter": _use_counter, "defence": _use_defence}
