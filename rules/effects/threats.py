"""A threat that was not stopped."""

from rules.effects.harm import take_injury
from rules.effects.hooks import afflict
from rules.effects.reactions import THREAT_HARM, damage_bonus, deal_stress
from rules.effects.roster import withdraw
from rules.events.conflict import LeftFight, ThreatEnded
from rules.refusal import Stale
from rules.state.hunt import Hunt
from rules.state.scene import Fight, Reaction, Threat, ThreatHarm
from rules.state.sheet import Sheet
from rules.turn import Turn


def pending_threat(fight: Fight, key: str | None) -> tuple[Reaction, Threat]:
    for reaction in fight.reactions:
        if reaction.threat and key in (None, reaction.id):
            return reaction, reaction.threat
    raise Stale("No threat is waiting: it has landed or been negated. The board shows what is open.")


def threat_harm(hunt: Hunt, reaction: Reaction, threat: Threat, targets: list[int]) -> ThreatHarm:
    if threat.amount is not None:
        return threat.amount
    harm = THREAT_HARM[reaction.die - 1]
    return harm if harm == "injury" else harm + damage_bonus(hunt, reaction, targets)


def end_threat(turn: Turn, reaction: Reaction, threat: Threat, *, lands: bool) -> None:
    turn.fight.reactions.remove(reaction)
    turn.emit(ThreatEnded(lands, threat.outcome))
    for owner in threat.targets if lands else ():
        sheet = turn.game.sheets[owner]
        if threat.outcome == "harm":
            harm = threat_harm(turn.hunt, reaction, threat, [owner])
            if harm == "injury":
                take_injury(turn, sheet)
            else:
                deal_stress(turn, reaction, sheet, harm)
        elif threat.outcome == "affliction":
            afflict(turn, sheet, threat.name)
        elif threat.outcome == "separation":
            leave_fight(turn, sheet)


def leave_fight(turn: Turn, sheet: Sheet, *, fled: bool = False) -> None:
    turn.fight.outside.append(sheet.owner)
    withdraw(turn, sheet.owner)
    turn.emit(LeftFight(sheet.who, fled))
