"""The reaction table, and which reactions are open to whom."""

from collections.abc import Iterable
from contextlib import suppress

from rules import limits
from rules.context import Context
from rules.data import REACTION_IDEAS, ReactionIdea
from rules.documents.plan import TRAUMAS
from rules.events.fights import Forecast, Offer, ReactionOpened, SpecialReady
from rules.events.rolls import Rolled
from rules.mechanics.hits import (
    aimed_at,
    attack_hits,
    attack_stress,
    dealt_by,
    forecast,
    reacting,
    threat_harm,
)
from rules.mechanics.prepared_parts import opponent_written_as
from rules.mechanics.stamps import stamp_of
from rules.mechanics.tags import free_name
from rules.names import excerpt, fold, pick
from rules.refusal import Refusal
from rules.state.base import Who
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.scene import Answer, Reaction
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.index import FrozenIndex

# Each row is read by the risk die, from 1 to 6.
COMPLICATION_LENGTH = (6, 4, 4, 4, 2, 2)
STRENGTH = ("strongest", "strongest", "medium", "medium", "medium", "weak")

COMPLICATIONS_PER_SCENE = 3
SPECIAL_UP_TO = 2
ANY_DIE = 6


def foes_facing(hunt: Hunt) -> list[str]:
    """Return the keys of the anomalies and opponents in the fight."""
    return [anomaly.key for anomaly in hunt.fighting()] + [tag.id for tag in hunt.opponents()]


def foes_answering(hunt: Hunt, foes: list[str], target: str) -> list[str]:
    """Return the foes that may react to a roll against `target`: that one first, and never the other anomaly."""
    if target not in foes:
        return list(foes)
    rivals = [anomaly.key for anomaly in hunt.anomalies] if hunt.anomaly(target) else [target]
    return [target, *(key for key in foes if key not in rivals)]


def open_reaction(context: Context, key: str, die: int, rollers: list[Who], foes: list[str]) -> Reaction:
    """Add a reaction to the fight for the Admin to answer, refusing if too many are waiting."""
    fight = context.fight
    if len(fight.reactions) >= limits.OPEN_REACTIONS:
        raise Refusal(
            "{count} reactions are waiting. The Admin has to answer some with `/reaction` first.",
            count=len(fight.reactions),
        )
    fight.reactions_drawn += 1
    reaction = Reaction(id=key, number=fight.reactions_drawn, die=die, rollers=rollers, foes=foes)
    fight.reactions.append(reaction)
    return reaction


def draw_reaction(context: Context, target: int | None, foe: str | None = None) -> Reaction:
    """Roll a risk die and open a reaction that no roll provoked, aimed at the player `target` if there is one."""
    hunt = context.hunt
    targets = [] if target is None else [context.fighter(target).who]
    if not hunt.opposed():
        raise Refusal("Nobody is left in this fight to react. End it with `/scene`, or use `/opponent add`.")
    foes = [foe] if foe else foes_facing(hunt)
    return open_reaction(context, context.new_id(), context.d6(), targets, foes)


def find_foe(hunt: Hunt, keys: list[str], typed: str) -> str:
    """Return the key, among `keys`, of the foe that `typed` names by key or name."""
    if typed.upper() in keys or typed in keys:
        return typed if typed in keys else typed.upper()
    named = [(name, key) for key in keys if (name := hunt.tag_name(key))]
    return pick(typed, named, "foe that can react", unavailable=(tag.name for tag in hunt.tags))


def announce_open(context: Context, reaction: Reaction, *, free: bool = False) -> None:
    """Show the table an open reaction's options, and tell the Admin of any special move that its die allows."""
    legal = offer(context.game, context.hunt, reaction)
    reaction.stamp = legal.stamp
    context.emit(ReactionOpened(offer=legal, admin=context.desk.admin, free=free))
    foe = reacting(context.hunt, reaction)
    if not (isinstance(foe, Tag) and foe.opponent):
        return
    if foe.opponent.special and reaction.die <= SPECIAL_UP_TO:
        context.prompt(SpecialReady(name=foe.name, special=foe.opponent.special))
    written = opponent_written_as(context.hunt.plan, foe)
    for each in written.reactions if written else ():
        if reaction.die <= each.die < ANY_DIE:
            context.prompt(SpecialReady(name=foe.name, special=excerpt(f"{each.name}. {each.notes}".strip())))


def restamp_reactions(context: Context) -> None:
    """Refresh the stamp of each reaction that was open already, so that outdated buttons are taken off.

    A private action leaves that to the next public one, since the table would see a button go.
    """
    hunt, was = context.game.running, context.table.game.running
    if not (context.public and hunt and hunt.scene.fight and was and was.scene.fight):
        return
    if not (earlier := [each.id for each in was.scene.fight.reactions]):
        return
    is_a_roll = any(isinstance(each, Rolled) for each in context.public[:2])
    if is_a_roll and not context.fired and _unfinished(hunt) == _unfinished(was):
        return  # a roll that sets no trait off and finishes no tag changes none of them
    for reaction in hunt.scene.fight.reactions:
        if reaction.is_open and reaction.id in earlier:
            reaction.stamp = offer(context.game, hunt, reaction).stamp


def _unfinished(hunt: Hunt) -> list[str]:
    return [tag.id for tag in hunt.tags if not tag.done]


def within_reach(context: Context, reaction: Reaction, who: int) -> Sheet:
    """Return a player's sheet if a reaction can reach them, or refuse.

    They must be in the fight, or have drawn the reaction before they left it.
    """
    return context.ally(who) if any(roller.id == who for roller in reaction.rollers) else context.fighter(who)


def counter_traumas(hunt: Hunt, reaction: Reaction) -> list[int]:
    """Return the numbers of the traumas that could counter this reaction now."""
    if reaction.countered or not reaction.is_open:
        return []
    anomalies = [anomaly for anomaly in hunt.anomalies if anomaly.key in reaction.foes and not anomaly.ending]
    return [number for anomaly in anomalies for number in anomaly.usable_traumas()]


def offer(game: Game, hunt: Hunt, reaction: Reaction) -> Offer:
    """Return what the Admin can do with a reaction, with the figures for each option."""
    fight, foe, column = hunt.current_fight(), reacting(hunt, reaction), reaction.die - 1
    facing = [each for each in hunt.anomalies if each.key in reaction.foes]
    everyone = list(game.sheets.values())
    with FrozenIndex(game):
        attack, hits = attack_stress(game, reaction), _plain_attack(game, reaction)
        dealt = {
            sheet.owner: [modifier.shown() for modifier in modifiers]
            for sheet in (everyone if dealt_by(game, reaction, everyone) else ())
            if (modifiers := dealt_by(game, reaction, [sheet]))
        }
    return Offer(
        id=reaction.id,
        number=reaction.number,
        die=reaction.die,
        rollers=list(reaction.rollers),
        foe=foe.name if isinstance(foe, Tag) else "",
        attack=attack,
        strength=STRENGTH[column],
        complication=COMPLICATION_LENGTH[column]
        if fight.complications_added < COMPLICATIONS_PER_SCENE
        else None,
        threat=None if fight.threatened else threat_harm(reaction, None),
        severe=isinstance(foe, Anomaly) and not foe.severe_used,
        traumas=counter_traumas(hunt, reaction),
        could_counter=[anomaly.trauma_number(index) for anomaly in facing for index in range(TRAUMAS)],
        others={key: name for key in reaction.foes[1:] if (name := hunt.tag_name(key))},
        hits=hits,
        held=reaction.held.kind if reaction.held else None,
        stamp=stamp_of(attack, hits, dealt),
    )


def ideas_for(hunt: Hunt, reaction: Reaction) -> list[ReactionIdea]:
    """Return the ready-made reactions of the reacting anomaly's type. Any other foe has none."""
    foe = reacting(hunt, reaction)
    if not isinstance(foe, Anomaly):
        return []
    return REACTION_IDEAS.get(hunt.profile(foe).type, REACTION_IDEAS["homebrew"])


def open_ideas(hunt: Hunt, reaction: Reaction, legal: Offer) -> list[ReactionIdea]:
    """Return the ideas that the rules allow now, apart from any that would replace an answer that is waiting."""
    allowed = {
        "attack": True,
        "complication": legal.complication,
        "threat": legal.threat,
        "severe": legal.severe,
    }
    return [
        idea
        for idea in ideas_for(hunt, reaction)
        if allowed[idea.kind]
        and idea.kind != legal.held
        and not (idea.effect and hunt.complication(idea.effect))
    ]


def answer_from_idea(hunt: Hunt, reaction: Reaction, kind: str, key: str) -> Answer:
    """Return the answer that one of the reacting anomaly's ideas fills in, given the hash of its name."""
    ideas = [(idea.name, idea) for idea in ideas_for(hunt, reaction) if idea.kind == kind]
    idea = pick(key, ideas, "idea")
    name = free_name(hunt, idea.name) if idea.effect else idea.affliction
    return Answer(
        kind=idea.kind, effect=idea.effect, outcome=idea.outcome, name=name, clock=idea.clock, say=idea.say
    )


def _plain_attack(game: Game, reaction: Reaction) -> list[Forecast]:
    """Forecast the hits of a reaction's attack on those who drew it."""
    with suppress(Refusal):  # shares that were held no longer add up
        hits, _ = attack_hits(game, reaction, aimed_at(game, reaction), reaction.held_as("attack"))
        return [forecast(game, hit) for hit in hits]
    return []


def find_reaction(reactions: list[Reaction], typed: str, sheets: Iterable[Sheet] = ()) -> Reaction:
    """Return the reaction that `typed` names: by its id, its card's number, or its roller's name or mention.

    Of a roller's several, it is the oldest.
    """
    for reaction in reactions:
        mentions = [f"<@{roller.id}>" for roller in reaction.rollers]
        if typed.removeprefix("#") in (reaction.id, str(reaction.number), *mentions):
            return reaction
    oldest = {roller.name: reaction for reaction in reversed(reactions) for roller in reaction.rollers}
    is_id = any(map(str.isdigit, typed)) and fold(typed) not in map(fold, oldest)
    if is_id or not reactions:
        raise Refusal("That reaction is no longer open. The board lists those that are.")
    seated = (sheet.name for sheet in sheets)
    return pick(typed, oldest.items(), "roller with an open reaction", unavailable=seated)
