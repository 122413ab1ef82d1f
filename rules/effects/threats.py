"""A threat that was not stopped."""

from rules.effects.attacks import threat_harm, threat_hits
from rules.effects.diverting import bearer, divert
from rules.effects.foe_moves import play_move
from rules.effects.harm import take_injury
from rules.effects.hits import Hit, forecast, land
from rules.effects.hooks import afflict
from rules.effects.roster import withdraw
from rules.effects.stamps import stamp_of
from rules.events.conflict import LeftFight, ThreatEnded, Threatened
from rules.refusal import Stale
from rules.state.scene import Fight, Reaction, Threat
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.turn import Turn

PERSONAL = ("harm", "separation", "affliction")  # the outcomes that fall on someone


def pending_threat(fight: Fight, key: str | None) -> tuple[Reaction, Threat]:
    for reaction in fight.reactions:
        if reaction.threat and key in (None, reaction.id):
            return reaction, reaction.threat
    raise Stale("No threat is waiting: it has landed or been negated. The board shows what is open.")


def threat_warning(game: Game, reaction: Reaction, threat: Threat) -> Threatened:
    """What it would do if it landed now."""
    targets = [bearer(game, game.sheets[owner]).who for owner in threat.targets]
    hits = [forecast(game, hit) for hit in _hits(game, reaction, threat)]
    return Threatened(
        reaction=reaction.id,
        targets=targets,
        outcome=threat.outcome,
        harm=threat_harm(reaction, threat.amount),
        hits=hits,
        stamp=stamp_of(targets, hits),
    )


def has_nobody_left(threat: Threat) -> bool:
    """Its targets have died, or the table has taken them out of the fight."""
    return threat.outcome in PERSONAL and not threat.targets


def end_threat(turn: Turn, reaction: Reaction, threat: Threat, *, lands: bool) -> None:
    turn.fight.reactions.remove(reaction)
    nobody_left = lands and has_nobody_left(threat)
    turn.emit(ThreatEnded(landed=lands and not nobody_left, outcome=threat.outcome, nobody_left=nobody_left))
    if not lands:
        return
    victims = [turn.game.sheets[owner] for owner in threat.targets]
    if hits := _hits(turn.game, reaction, threat):
        victims = [bearer(turn.game, sheet) for sheet in victims]  # each hit is diverted as it lands
    else:
        victims = [divert(turn, sheet) for sheet in victims]
    for hit in hits:
        land(turn, hit)
    for sheet in victims:
        if threat.outcome == "harm" and threat_harm(reaction, threat.amount) == "injury":
            take_injury(turn, sheet)
        elif threat.outcome == "affliction":
            afflict(turn, sheet, threat.name)
        elif threat.outcome == "separation":
            cut_off(turn, sheet)
    if threat.using:
        play_move(turn, threat.using, "threat", victims, reaction)


def cut_off(turn: Turn, sheet: Sheet) -> None:
    turn.fight.leave(sheet.owner)
    withdraw(turn, sheet.owner)
    turn.emit(LeftFight(who=sheet.who, fled=False))


def _hits(game: Game, reaction: Reaction, threat: Threat) -> list[Hit]:
    victims = [game.sheets[owner] for owner in threat.targets]
    return threat_hits(game, reaction, victims, threat.amount) if threat.outcome == "harm" else []
