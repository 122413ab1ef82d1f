"""The stress that a reaction deals, as hits that can be forecast or landed."""

from rules.documents.plan import PreparedOpponent
from rules.effects.hits import Hit
from rules.effects.modifiers import Dealing, modifiers_for
from rules.effects.parts import opponent_written_as
from rules.events.conflict import StressSplit
from rules.refusal import Refusal
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.modifier import Modifier, total
from rules.state.scene import Answer, Reaction, ThreatHarm
from rules.state.sheet import Sheet
from rules.state.table import Game

# Each row is read by the risk die, from 1 to 6.
ANOMALY_ATTACK = (5, 3, 3, 2, 2, 2)
THREAT_HARM: tuple[ThreatHarm, ...] = ("injury", 5, 5, 3, 3, 3)
_BAND = (0, 1, 1, 2, 2, 2)

OPPONENT_ATTACK = (4, 3, 2)  # by band


def reacting(hunt: Hunt, reaction: Reaction) -> Anomaly | Tag | None:
    for key in reaction.foes:
        if foe := hunt.anomaly(key) or hunt.tag(key):
            return foe
    return None


def aimed_at(game: Game, reaction: Reaction) -> list[Sheet]:
    """Leaving the fight is no escape from a reaction that one's own roll has drawn."""
    return [game.sheets[roller.id] for roller in reaction.rollers]


def dealt_by(game: Game, reaction: Reaction, victims: list[Sheet]) -> list[Modifier]:
    return modifiers_for(game, Dealing(foe=_foe(game, reaction), victims=victims))


def hits_on_each(
    game: Game, reaction: Reaction, victims: list[Sheet], base: int, amount: int | None = None
) -> list[Hit]:
    """An `amount` is the Admin's word on what the foe deals, so nothing is added to it."""
    if amount is not None:
        return [Hit(sheet=sheet, base=amount, reaction=reaction) for sheet in victims]
    return [
        Hit(sheet=sheet, base=base, dealt=dealt_by(game, reaction, [sheet]), reaction=reaction)
        for sheet in victims
    ]


def attack_stress(game: Game, reaction: Reaction) -> int:
    foe = _foe(game, reaction)
    if isinstance(foe, Anomaly):
        return ANOMALY_ATTACK[reaction.die - 1]
    written = opponent_written_as(game.hunt.plan, foe) if game.hunt and foe else None
    return opponent_attack(written)[_BAND[reaction.die - 1]]


def stress_on_a_tag(game: Game, reaction: Reaction) -> int:
    """Return the slashes that a plain attack puts on a wall or the like."""
    return max(0, attack_stress(game, reaction) + total(dealt_by(game, reaction, []), "stress_dealt"))


def opponent_attack(written: PreparedOpponent | None) -> list[int]:
    """Its stress on a risk die of 1, of 2-3 and of 4-6."""
    return (written and written.stress) or list(OPPONENT_ATTACK)


def attack_hits(
    game: Game, reaction: Reaction, victims: list[Sheet], answer: Answer
) -> tuple[list[Hit], StressSplit | None]:
    """The hits, and for an attack that is split, the whole that they are shares of."""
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
    return THREAT_HARM[reaction.die - 1] if amount is None else amount


def threat_hits(game: Game, reaction: Reaction, victims: list[Sheet], amount: int | None) -> list[Hit]:
    """None for an injury, which nothing changes."""
    harm = threat_harm(reaction, amount)
    return [] if harm == "injury" else hits_on_each(game, reaction, victims, harm, amount)


def _foe(game: Game, reaction: Reaction) -> Anomaly | Tag | None:
    return reacting(game.hunt, reaction) if game.hunt else None


def _divide(whole: int, shares: list[int | None]) -> list[int]:
    """Shares with a number take that much, and the others divide the rest as evenly as it goes."""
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
