"""Stress on its way to an executioner: what a reaction deals, what changes it, and who takes it.

A label's forecast and the hit itself are worked out alike.
"""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.context import Context
from rules.documents.plan import PreparedOpponent
from rules.events.fights import Forecast, StressSplit
from rules.events.traits import Diverted
from rules.mechanics.harm import record_stress
from rules.mechanics.modifiers import CarryingOver, Dealing, Taking, modifiers_for
from rules.mechanics.prepared_parts import opponent_written_as
from rules.refusal import Refusal
from rules.state.hunt import ANOMALY_KEYS, Anomaly, Hunt, Tag
from rules.state.modifier import Change, Modifier, Source, total
from rules.state.scene import Answer, Reaction, ThreatHarm
from rules.state.sheet import Harm, Sheet
from rules.state.table import Game
from rules.traits.in_force import diverting, spend, wear_shield
from rules.traits.uses import state_of

DEFENDER_HURT_UP_TO = 3
DEFENDER_STRESS = 1

# Each row is read by the risk die, from 1 to 6.
ANOMALY_ATTACK = (5, 3, 3, 2, 2, 2)
THREAT_HARM: tuple[ThreatHarm, ...] = ("injury", 5, 5, 3, 3, 3)
_BAND = (0, 1, 1, 2, 2, 2)

OPPONENT_ATTACK = (4, 3, 2)  # by band


class Hit(Struct):
    """Stress on its way to one executioner, before modifiers are applied."""

    sheet: Sheet
    base: int
    dealt: Sequence[Modifier] = ()  # those of whatever deals it; the victim's own are gathered here
    reaction: Reaction | None = None
    nonlethal: bool = False
    irreducible: bool = False
    fatal: bool = False  # an injury from it kills
    # The victim's own roll or trait brings it, so nobody is asked what kind of hit it is.
    from_within: bool = False
    meant_for: Sheet | None = None  # the ally whose place the victim has taken

    def taken_by(self, sheet: Sheet) -> "Hit":
        """Return this hit redirected to `sheet`, remembering whom it was meant for."""
        return self if sheet is self.sheet else replace(self, sheet=sheet, meant_for=self.sheet)

    @property
    def can_be_diverted(self) -> bool:
        """Whether a defender could take this hit in its victim's place."""
        return not (self.from_within or self.irreducible) and bool(self.base or self.dealt)


def forecast(game: Game, hit: Hit) -> Forecast:
    """Return the least and the most stress that a hit would deal, and to whom, without changing anything."""
    hit = hit.taken_by(bearer(game, hit.sheet)) if hit.can_be_diverted else hit
    return _forecast(hit, _all_modifiers(game, hit))


def forecast_dealt(hit: Hit) -> Forecast:
    """Return the least and the most stress of a hit, before anything that protects its victim."""
    return _forecast(hit, hit.dealt)


def _forecast(hit: Hit, modifiers: Sequence[Modifier]) -> Forecast:
    """Return the least and the most stress that a hit would deal with these modifiers."""
    most, applied = _work_out(hit.base, modifiers, lambda sizes: sizes.index(max(sizes)) + 1)
    least = most
    if any(change.die for _, change in applied):
        least, _ = _work_out(hit.base, modifiers, lambda sizes: sizes.index(min(sizes)) + 1)
    changes = [change for _, change in applied]
    return Forecast(who=hit.sheet.who, least=least, most=most, changes=changes)


def land(context: Context, hit: Hit) -> Harm:
    """Deal a hit: apply its modifiers, mark the stress on whoever takes it, and use up any protection."""
    hit = hit.taken_by(divert(context, hit.sheet)) if hit.can_be_diverted else hit
    sheet = hit.sheet
    amount, applied = _work_out(hit.base, _all_modifiers(context.game, hit), lambda _: context.d6())
    spent = [
        modifier.effect for modifier, change in applied if change.quantity == "stress_taken" and change.by
    ]
    drops = [] if hit.nonlethal else _excess_dropped_by(context, sheet, amount)
    changes = [change for _, change in applied] + [modifier.shown(by=0) for modifier in drops]
    harm = record_stress(
        context, sheet, amount, changes, nonlethal=hit.nonlethal, fatal=hit.fatal, drops_excess=bool(drops)
    )
    spend(context, filter(None, (*spent, *(modifier.effect for modifier in drops))), "next harm")
    foe = next(iter(hit.reaction.foes), "") if hit.reaction else ""
    if (amount or applied) and not (hit.from_within or hit.irreducible):
        context.reach(
            "hit", sheet, harm=harm.id, foe=foe, by_stress=sheet.now.injuries > harm.injuries_before
        )
    if amount and foe in ANOMALY_KEYS:
        context.reach("attack", sheet, foe=foe)
    for modifier, change in applied:
        if use_up := _USED_UP.get(modifier.source.kind):
            use_up(context, hit, change)
        elif modifier.effect and change.quantity == "stress_taken" and change.by < 0:
            wear_shield(context.game, modifier.effect, sheet, -change.by)
    return harm


def _all_modifiers(game: Game, hit: Hit) -> list[Modifier]:
    """Return the dealer's and the victim's modifiers for a hit, without reductions if it is irreducible."""
    found = [
        *hit.dealt,
        *modifiers_for(game, Taking(sheet=hit.sheet, reaction=hit.reaction, meant_for=hit.meant_for)),
    ]
    return [each for each in found if min(each.sizes) >= 0] if hit.irreducible else found


def _excess_dropped_by(context: Context, sheet: Sheet, amount: int) -> list[Modifier]:
    """Return the modifier that keeps this hit's stress from carrying over an injury, in a list of one or none."""
    if sheet.now.stress + amount > sheet.stress_cap:
        for modifier in modifiers_for(context.game, CarryingOver(sheet=sheet)):
            if modifier.by_die[context.d6() - 1] if modifier.by_die else modifier.by:
                return [modifier]
    return []


def _work_out(
    amount: int, modifiers: Sequence[Modifier], throw: Callable[[tuple[int, ...]], int]
) -> tuple[int, list[tuple[Modifier, Change]]]:
    """Apply modifiers to an amount of stress, and return the result with what each did.

    `throw` gives the face for one that rolls its size.
    """
    applied = []
    for modifier in modifiers:
        if amount == 0 and modifier.quantity == "stress_taken":
            break  # nothing has reached them
        die = throw(modifier.by_die) if modifier.by_die else None
        by = max(-amount, modifier.by_die[die - 1] if die else modifier.by)
        amount += by
        applied.append((modifier, modifier.shown(by, die)))
    return amount, applied


def _use_counter(context: Context, hit: Hit, change: Change) -> None:
    """Take what this hit absorbed off its reaction's counter."""
    assert hit.reaction is not None
    hit.reaction.reduction += change.by  # what is left covers the same reaction's later hits


def _use_defence(context: Context, hit: Hit, change: Change) -> None:
    """End the defence that softened a hit, and give the defender stress if its die was low."""
    defender = context.game.sheets[context.fight.defenders.pop(hit.sheet.owner)]
    if change.die and change.die <= DEFENDER_HURT_UP_TO:
        price = Change(quantity="stress", by=DEFENDER_STRESS, source=Source(kind="defence"))
        record_stress(context, defender, DEFENDER_STRESS, [price], nonlethal=hit.nonlethal)


_USED_UP: dict[str, Callable[[Context, Hit, Change], None]] = {
    "counter": _use_counter,
    "defence": _use_defence,
}


def bearer(game: Game, sheet: Sheet) -> Sheet:
    """Return who would suffer this executioner's next harm: they, or a defender who takes their place."""
    active = diverting(game, sheet)
    return active.holder.sheet if active and active.holder.sheet else sheet


def defend_as_usual(game: Game, sheet: Sheet) -> None:
    """End the effect by which this executioner's defender would take their place, leaving an ordinary defence."""
    if (active := diverting(game, sheet)) and active.lasting:
        state_of(game, active.clause.held).lasting.remove(active.lasting)


def divert(context: Context, sheet: Sheet) -> Sheet:
    """Return who suffers a harm meant for this executioner.

    A defender who takes their place is reported, and the defence ends.
    """
    active = diverting(context.game, sheet)
    if not (active and active.holder.sheet):
        return sheet
    defend_as_usual(context.game, sheet)
    del context.fight.defenders[sheet.owner]
    context.emit(Diverted(who=active.holder.sheet.who, ally=sheet.who, name=active.clause.held.name))
    return active.holder.sheet


def reacting(hunt: Hunt, reaction: Reaction) -> Anomaly | Tag | None:
    """Return the foe that makes a reaction: the first of its foes that is still there."""
    for key in reaction.foes:
        if foe := hunt.anomaly(key) or hunt.tag(key):
            return foe
    return None


def aimed_at(game: Game, reaction: Reaction) -> list[Sheet]:
    """Return the sheets of those whose roll drew a reaction, even if they have left the fight since."""
    return [game.sheets[roller.id] for roller in reaction.rollers]


def dealt_by(game: Game, reaction: Reaction, victims: list[Sheet]) -> list[Modifier]:
    """Return the modifiers on the stress that a reaction's foe deals to these victims."""
    return modifiers_for(game, Dealing(foe=_foe(game, reaction), victims=victims))


def hits_on_each(
    game: Game, reaction: Reaction, victims: list[Sheet], base: int, amount: int | None = None
) -> list[Hit]:
    """Return one hit of `base` stress for each victim, with the foe's modifiers.

    An `amount` is the Admin's own figure, and replaces both.
    """
    if amount is not None:
        return [Hit(sheet=sheet, base=amount, reaction=reaction) for sheet in victims]
    return [
        Hit(sheet=sheet, base=base, dealt=dealt_by(game, reaction, [sheet]), reaction=reaction)
        for sheet in victims
    ]


def attack_stress(game: Game, reaction: Reaction) -> int:
    """Return the stress of a reaction's plain attack before modifiers, by its foe and risk die."""
    foe = _foe(game, reaction)
    if isinstance(foe, Anomaly):
        return ANOMALY_ATTACK[reaction.die - 1]
    written = opponent_written_as(game.hunt.plan, foe) if game.hunt and foe else None
    return opponent_attack(written)[_BAND[reaction.die - 1]]


def stress_on_a_tag(game: Game, reaction: Reaction) -> int:
    """Return the slashes that a plain attack puts on a wall or the like."""
    return max(0, attack_stress(game, reaction) + total(dealt_by(game, reaction, []), "stress_dealt"))


def opponent_attack(written: PreparedOpponent | None) -> list[int]:
    """Return an opponent's attack stress on a risk die of 1, of 2-3 and of 4-6."""
    return (written and written.stress) or list(OPPONENT_ATTACK)


def attack_hits(
    game: Game, reaction: Reaction, victims: list[Sheet], answer: Answer
) -> tuple[list[Hit], StressSplit | None]:
    """Return the hits of a reaction's attack on these victims and, if it is split, the total that they share."""
    base = attack_stress(game, reaction)
    if not answer.split:
        return hits_on_each(game, reaction, victims, base, answer.amount), None
    dealt = dealt_by(game, reaction, victims) if answer.amount is None else []
    whole = max(0, base + total(dealt, "stress_dealt")) if answer.amount is None else answer.amount
    # Numbers that were given for more executioners than are left no longer say whose is whose.
    shares: list[int | None] = answer.shares if len(answer.shares) == len(victims) else [None] * len(victims)
    hits = [
        Hit(sheet=sheet, base=share, reaction=reaction)
        for sheet, share in zip(victims, _divide(whole, shares), strict=True)
    ]
    return hits, StressSplit(amount=whole, changes=[modifier.shown() for modifier in dealt])


def threat_harm(reaction: Reaction, amount: int | None) -> ThreatHarm:
    """Return what a reaction's threat deals: the Admin's `amount`, or else the risk die's stress or injury."""
    return THREAT_HARM[reaction.die - 1] if amount is None else amount


def threat_hits(game: Game, reaction: Reaction, victims: list[Sheet], amount: int | None) -> list[Hit]:
    """Return the hits that a threat would deal to these victims.

    A threat of an injury gives none, since nothing modifies it.
    """
    harm = threat_harm(reaction, amount)
    return [] if harm == "injury" else hits_on_each(game, reaction, victims, harm, amount)


def _foe(game: Game, reaction: Reaction) -> Anomaly | Tag | None:
    """Return the foe that makes a reaction, or None if there is no hunt or no such foe."""
    return reacting(game.hunt, reaction) if game.hunt else None


def _divide(whole: int, shares: list[int | None]) -> list[int]:
    """Split stress into shares: those with a number take that much, and the others divide the rest evenly."""
    rest = whole - sum(share or 0 for share in shares)
    takers = shares.count(None)
    if rest < 0 or (rest and not takers):
        raise Refusal(
            "The shares add up to {given}, and the attack deals {total}. Change them, or set `amount`.",
            given=whole - rest,
            total=whole,
        )
    even = iter([(rest + takers - 1 - position) // takers for position in range(takers)])
    return [next(even) if share is None else share for share in shares]
