"""What each kind of reaction does, once the Admin has chosen it."""

from rules import limits
from rules.documents.effect import CHANGES
from rules.effects.attacks import attack_hits, reacting, stress_on_a_tag
from rules.effects.hits import land
from rules.effects.reactions import COMPLICATION_LENGTH, COMPLICATIONS_PER_SCENE, STRENGTH
from rules.effects.roster import call_off_severe
from rules.effects.severe import begin_severe, check_severe_ready
from rules.effects.tags import add_tag, free_name, report_complication, slash_tag
from rules.events.conflict import Reacted
from rules.names import tidy_name
from rules.refusal import Refusal
from rules.state.hunt import Anomaly, Complication, Tag
from rules.state.scene import Answer, Reaction, Threat
from rules.state.sheet import Sheet
from rules.triggers.foe_moves import play_move, source_of
from rules.triggers.foes import announce, foe_moment
from rules.triggers.threats import PERSONAL, threat_warning
from rules.turn import Turn

COMPLICATION_NAMES = {
    "hard": "Hindrance",
    "stress": "Hazard",
    "armor": "Armor",
    "damage": "Frenzy",
    "terrain": "Shifted ground",
}
SECRET_COMPLICATION = "Uncanny effect"  # a tag's name is public, and a domain's may not be


def check_legal(turn: Turn, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> None:
    """Refuse an answer that the rules do not allow now. One that is to be held is checked at once too."""
    hunt, fight = turn.hunt, turn.fight
    match answer.kind:
        case "complication":
            if fight.complications_added >= COMPLICATIONS_PER_SCENE:
                raise Refusal("This fight has had its three complications. Pick another kind of reaction.")
            if answer.effect is None:
                raise Refusal(
                    "Give the complication an `effect`: `hard`, `stress`, `armor`, `damage` or `terrain`."
                )
            if answer.using and any(each.left_by == answer.using and not each.done for each in hunt.tags):
                raise Refusal(
                    "That complication is in force already, and effects do not stack. Pick another."
                )
            if not _only_its_own_effects(answer) and (active := hunt.complication(answer.effect)):
                raise Refusal(
                    "“{name}” has that effect now, and effects do not stack. Pick another.", name=active.name
                )
        case "threat":
            if fight.threatened:
                raise Refusal(
                    "There has been a threat this round. Pick another reaction, or end the `/round`."
                )
            if answer.outcome == "affliction" and not answer.name:
                raise Refusal("Give the affliction that is threatened a `name`.")
        case "severe":
            check_severe_ready(hunt, reaction)
    if _deals_stress(answer) and victims and not answer.tag:
        attack_hits(turn.game, reaction, victims, answer)  # refuses shares that do not add up


def carry_out(turn: Turn, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> None:
    hunt = turn.hunt
    if _needs_victims(answer) and not answer.tag and not victims:
        raise Refusal("That reaction has no roller to fall on. Give it a `target`.")
    foe = reacting(hunt, reaction)
    # A threat or a severe attack stays this foe's, whoever leaves the fight before it lands.
    reaction.foes = [foe.key if isinstance(foe, Anomaly) else foe.id] if foe else []
    narrated_at = victims if answer.kind == "other" and answer.shares else []
    turn.emit(
        Reacted(
            kind=answer.kind,
            number=reaction.number,
            die=reaction.die,
            foe=foe.name if isinstance(foe, Tag) else "",
            letter=hunt.letter(foe) if isinstance(foe, Anomaly) else "",
            anomaly=isinstance(foe, Anomaly),
            strength=STRENGTH[reaction.die - 1],
            against=[sheet.who for sheet in narrated_at],
        )
    )
    turn.narrate(answer.say)
    if answer.kind not in ("threat", "severe"):
        turn.fight.reactions.remove(reaction)
    if answer.tag:
        _strike_tag(turn, reaction, answer)
    elif _deals_stress(answer):
        _attack(turn, reaction, answer, victims)
    if answer.kind == "other" and answer.using:
        play_move(turn, answer.using, "reaction", victims, answer.ticks, reaction)
    elif answer.kind == "complication":
        tag = _complicate(turn, reaction, answer, victims)
        if answer.using:
            play_move(turn, answer.using, "complication", victims, answer.ticks, reaction, tag.id)
    elif answer.kind == "threat":
        _threaten(turn, reaction, answer, victims if answer.outcome in PERSONAL or answer.using else [])
    elif answer.kind == "severe":
        begin_severe(turn, reaction, victims[0])
    elif answer.kind == "dismiss":
        call_off_severe(hunt, reaction)


def _only_its_own_effects(answer: Answer) -> bool:
    return bool(answer.using) and answer.effect == "terrain"


def _needs_victims(answer: Answer) -> bool:
    personal = answer.kind == "threat" and answer.outcome in PERSONAL
    return personal or answer.kind == "severe" or _deals_stress(answer)


def _deals_stress(answer: Answer) -> bool:
    return answer.kind == "attack" or (answer.kind == "other" and bool(answer.amount))


def _attack(turn: Turn, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> None:
    hits, whole = attack_hits(turn.game, reaction, victims, answer)
    if whole:
        turn.emit(whole)
    for hit in hits:
        land(turn, hit)


def _strike_tag(turn: Turn, reaction: Reaction, answer: Answer) -> None:
    """Aim an attack at something that a trait has set out, which takes its stress as slashes."""
    tag = turn.hunt.tag(answer.tag)
    if tag is None or tag.done:
        raise Refusal("What that attack was aimed at is gone. Pick another target.")
    slash_tag(turn, tag, stress_on_a_tag(turn.game, reaction) if answer.amount is None else answer.amount)


def _complicate(turn: Turn, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> Tag:
    assert answer.effect is not None
    hunt = turn.hunt
    turn.fight.complications_added += 1
    own = _only_its_own_effects(answer)
    usual = SECRET_COMPLICATION if own else COMPLICATION_NAMES[answer.effect]
    name = tidy_name(answer.name) if answer.name else free_name(hunt, usual)
    does, limited = [], bool(answer.shares)
    if answer.using and isinstance(source := source_of(turn.game, answer.using), tuple):
        moment = foe_moment(source[0], "complication", victims, answer.ticks.ticked, reaction)
        does = [each for each in announce(turn.game, *source, moment, answer.ticks.declined) if each.until]
        personal = [each for each in does if any(CHANGES[key].personal for key in each.changes)]
        if personal and own:  # those who are named are the victims of what is not for everyone
            limited = not any(each.everyone for each in personal) or (
                limited and all(each.everyone for each in personal)
            )
    only = [sheet.owner for sheet in victims if limited]
    details = Complication(effect=answer.effect, only=only, stacks=own, does=does)
    length = answer.amount or COMPLICATION_LENGTH[reaction.die - 1]
    tag = add_tag(
        turn, Tag(id=turn.new_id(), name=name, length=length, complication=details, left_by=answer.using)
    )
    report_complication(turn, tag, details, victims)
    if answer.clock:
        name = free_name(hunt, f"{name[: limits.NAME - 12]} worsens")
        add_tag(turn, Tag(id=turn.new_id(), name=name, length=answer.clock, ticks="round", worsens=tag.id))
    return tag


def _threaten(turn: Turn, reaction: Reaction, answer: Answer, victims: list[Sheet]) -> None:
    turn.fight.threatened = True
    targets = [sheet.owner for sheet in victims]
    reaction.threat = Threat(
        targets,
        answer.outcome,
        amount=answer.amount,
        name=answer.name,
        using=answer.using,
        ticks=answer.ticks,
    )
    turn.emit(threat_warning(turn.game, reaction, reaction.threat))
