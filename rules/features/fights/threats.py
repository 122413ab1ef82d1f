"""Threats in a fight: finding the one that waits, forecasting it, and ending it."""

from rules.context import Context
from rules.events.fights import ThreatEnded, Threatened
from rules.events.traits import TraitFired
from rules.mechanics.harm import take_injury
from rules.mechanics.hits import Hit, bearer, divert, forecast, land, threat_harm, threat_hits
from rules.mechanics.hooks import afflict
from rules.mechanics.severe_attacks import cut_off
from rules.mechanics.stamps import stamp_of
from rules.refusal import Refusal, Stale
from rules.state.scene import Fight, Reaction, Threat
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.triggers.foes import announce, foe_moment, forecast_stress, play_move, source_of

PERSONAL = ("harm", "separation", "affliction")  # the outcomes that fall on someone


def pending_threat(fight: Fight, key: str | None) -> tuple[Reaction, Threat]:
    """Return the threat that waits to land, with its reaction, or refuse. `key` picks a reaction by id."""
    for reaction in fight.reactions:
        if reaction.threat and key in (None, reaction.id):
            return reaction, reaction.threat
    raise Stale("No threat is waiting: it has landed or been negated. The board shows what is open.")


def threat_warning(game: Game, reaction: Reaction, threat: Threat) -> Threatened:
    """Return what a threat would do if it landed now."""
    victims = [bearer(game, game.sheets[owner]) for owner in threat.targets]
    targets, hits = (
        [sheet.who for sheet in victims],
        [forecast(game, hit) for hit in _hits(game, reaction, threat)],
    )
    effects, own_hits = [], []
    if threat.using and isinstance(source := source_of(game, threat.using), tuple):
        moment = foe_moment(source[0], "threat", victims, threat.ticks.ticked, reaction)
        effects = announce(game, *source, moment, threat.ticks.declined)
        own_hits = forecast_stress(game, *source, moment, threat.ticks.declined, reaction)
    return Threatened(
        reaction=reaction.id,
        targets=targets,
        outcome=threat.outcome,
        harm=threat_harm(reaction, threat.amount),
        hits=hits,
        effects=effects,
        own_hits=own_hits,
        stamp=stamp_of(targets, hits + own_hits),
    )


def has_nobody_left(threat: Threat) -> bool:
    """Whether a threat's targets have died, or the table has taken them out of the fight."""
    return threat.outcome in PERSONAL and not threat.targets


def end_threat(context: Context, reaction: Reaction, threat: Threat, *, lands: bool) -> None:
    """Remove a threat from the fight and, if it `lands`, apply its outcome to its targets."""
    context.fight.reactions.remove(reaction)
    nobody_left = lands and has_nobody_left(threat)
    context.emit(
        ThreatEnded(landed=lands and not nobody_left, outcome=threat.outcome, nobody_left=nobody_left)
    )
    if not lands:
        return
    victims = [context.game.sheets[owner] for owner in threat.targets]
    if hits := _hits(context.game, reaction, threat):
        victims = [bearer(context.game, sheet) for sheet in victims]  # each hit is diverted as it lands
    else:
        victims = [divert(context, sheet) for sheet in victims]
    for hit in hits:
        land(context, hit)
    for sheet in victims:
        if threat.outcome == "harm" and threat_harm(reaction, threat.amount) == "injury":
            take_injury(context, sheet)
        elif threat.outcome == "affliction":
            _afflict_if_possible(context, sheet, threat.name)
        elif threat.outcome == "separation":
            cut_off(context, sheet)
    if threat.using:
        play_move(context, threat.using, "threat", victims, threat.ticks, reaction)


def _afflict_if_possible(context: Context, sheet: Sheet, name: str) -> None:
    """Give a threat's victim its affliction, or say why they cannot take it. The threat is over either way."""
    try:
        afflict(context, sheet, name)
    except Refusal as refusal:
        context.emit(TraitFired(name=name, who=sheet.who, failures=[str(refusal)]))


def _hits(game: Game, reaction: Reaction, threat: Threat) -> list[Hit]:
    """Return the hits that a threat would deal, which are none unless its outcome is stress."""
    victims = [game.sheets[owner] for owner in threat.targets]
    return threat_hits(game, reaction, victims, threat.amount) if threat.outcome == "harm" else []
