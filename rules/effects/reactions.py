"""The reaction table, and which reactions are open to whom."""

from collections.abc import Iterable

from rules import limits
from rules.effects.harm import take_stress
from rules.events.conflict import Offer, ReactionOpened, Softened, SpecialReady
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.state.base import Who
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.scene import Fight, Reaction, ThreatHarm
from rules.state.sheet import Sheet
from rules.turn import Turn

# Each row is read by the risk die, from 1 to 6.
ANOMALY_ATTACK = (5, 3, 3, 2, 2, 2)
OPPONENT_ATTACK = (4, 3, 3, 2, 2, 2)
COMPLICATION_LENGTH = (6, 4, 4, 4, 2, 2)
THREAT_HARM: tuple[ThreatHarm, ...] = ("injury", 5, 5, 3, 3, 3)
STRENGTH = ("strongest", "strongest", "medium", "medium", "medium", "weak")

COMPLICATIONS_PER_SCENE = 3
SPECIAL_UP_TO = 2


def foes_facing(hunt: Hunt) -> list[str]:
    return [anomaly.key for anomaly in hunt.fighting()] + [tag.id for tag in hunt.opponents()]


def foes_answering(hunt: Hunt, foes: list[str], target: str) -> list[str]:
    """Who may react to a roll against `target`: the target first, and never the other anomaly."""
    if target not in foes:
        return list(foes)
    rivals = [anomaly.key for anomaly in hunt.anomalies] if hunt.anomaly(target) else [target]
    return [target, *(key for key in foes if key not in rivals)]


def open_reaction(turn: Turn, key: str, die: int, rollers: list[Who], foes: list[str]) -> Reaction:
    fight = turn.fight
    if len(fight.reactions) >= limits.OPEN_REACTIONS:
        raise Refusal(
            "{count} reactions are waiting. The Admin has to answer some with `/reaction` first.",
            count=len(fight.reactions),
        )
    fight.reactions_drawn += 1
    reaction = Reaction(key, fight.reactions_drawn, die, rollers, foes)
    fight.reactions.append(reaction)
    return reaction


def draw_reaction(turn: Turn, target: int | None, foe: str | None = None) -> Reaction:
    """A reaction on a die of its own, which no roll provoked."""
    hunt = turn.hunt
    aimed_at = [] if target is None else [turn.fighter(target).who]
    if not hunt.opposed():
        raise Refusal("Nobody is left in this fight to react. End it with `/scene`, or use `/opponent add`.")
    foes = [foe] if foe else foes_facing(hunt)
    return open_reaction(turn, turn.new_id(), turn.d6(), aimed_at, foes)


def find_foe(hunt: Hunt, keys: list[str], typed: str) -> str:
    if typed.upper() in keys or typed in keys:
        return typed if typed in keys else typed.upper()
    named = [(name, key) for key in keys if (name := hunt.tag_name(key))]
    return pick(typed, named, "foe that can react")


def announce_open(turn: Turn, reaction: Reaction, *, free: bool = False) -> None:
    turn.emit(ReactionOpened(offer(turn.hunt, turn.fight, reaction), turn.desk.admin, free))
    foe = reacting(turn.hunt, reaction)
    if isinstance(foe, Tag) and foe.opponent and foe.opponent.special and reaction.die <= SPECIAL_UP_TO:
        turn.prompt(SpecialReady(foe.name, foe.opponent.special))


def reacting(hunt: Hunt, reaction: Reaction) -> Anomaly | Tag | None:
    for key in reaction.foes:
        if foe := hunt.anomaly(key) or hunt.tag(key):
            return foe
    return None


def counter_traumas(hunt: Hunt, reaction: Reaction) -> list[int]:
    if reaction.countered or not reaction.is_open:
        return []
    anomalies = [anomaly for anomaly in hunt.anomalies if anomaly.key in reaction.foes and not anomaly.ending]
    return [number for anomaly in anomalies for number in anomaly.usable_traumas()]


def damage_bonus(hunt: Hunt, reaction: Reaction, targets: Iterable[int]) -> int:
    by_anomaly = isinstance(reacting(hunt, reaction), Anomaly)
    return int(by_anomaly and any(hunt.complication("damage", target) for target in targets))


def attack_stress(hunt: Hunt, reaction: Reaction, targets: Iterable[int]) -> int:
    row = ANOMALY_ATTACK if isinstance(reacting(hunt, reaction), Anomaly) else OPPONENT_ATTACK
    return row[reaction.die - 1] + damage_bonus(hunt, reaction, targets)


def offer(hunt: Hunt, fight: Fight, reaction: Reaction) -> Offer:
    foe = reacting(hunt, reaction)
    column = reaction.die - 1
    return Offer(
        id=reaction.id,
        number=reaction.number,
        die=reaction.die,
        rollers=list(reaction.rollers),
        foe=foe.name if isinstance(foe, Tag) else "",
        attack=attack_stress(hunt, reaction, [roller.id for roller in reaction.rollers]),
        strength=STRENGTH[column],
        complication=COMPLICATION_LENGTH[column]
        if fight.complications_added < COMPLICATIONS_PER_SCENE
        else None,
        threat=None if fight.threatened else THREAT_HARM[column],
        severe=isinstance(foe, Anomaly) and not foe.severe_used,
        traumas=counter_traumas(hunt, reaction),
        others={key: name for key in reaction.foes[1:] if (name := hunt.tag_name(key))},
        countered_by=reaction.reduction if reaction.protected in [who.id for who in reaction.rollers] else 0,
    )


def find_reaction(reactions: list[Reaction], typed: str) -> Reaction:
    """By a button's id, by the number on its card, or the oldest by its roller's name or mention."""
    for reaction in reactions:
        mentions = [f"<@{roller.id}>" for roller in reaction.rollers]
        if typed.removeprefix("#") in (reaction.id, str(reaction.number), *mentions):
            return reaction
    oldest = {roller.name: reaction for reaction in reversed(reactions) for roller in reaction.rollers}
    is_id = any(map(str.isdigit, typed)) and fold(typed) not in map(fold, oldest)
    if is_id or not reactions:
        raise Refusal("That reaction is no longer open. The board lists those that are.")
    return pick(typed, oldest.items(), "roller with an open reaction")


def deal_stress(turn: Turn, reaction: Reaction, sheet: Sheet, amount: int) -> None:
    """Stress from a reaction, less what is left of a counter that protects this executioner."""
    if reaction.protected == sheet.owner and (softened := min(amount, reaction.reduction)):
        reaction.reduction -= softened
        amount -= softened
        turn.emit(Softened(sheet.who, softened))
    take_stress(turn, sheet, amount)
