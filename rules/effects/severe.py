"""An anomaly's severe attack."""

from rules.data import SevereAttack, SevereEffect
from rules.effects.attacks import hits_on_each, reacting
from rules.effects.diverting import bearer
from rules.effects.harm import take_injury
from rules.effects.hits import Hit, forecast, land
from rules.effects.hooks import afflict, impose
from rules.effects.numbers import change_number
from rules.effects.roster import withdraw
from rules.effects.stamps import stamp_of
from rules.effects.tags import add_tag, free_name
from rules.events.conflict import LeftFight, SevereBegan, SevereChoiceDue, SevereRolled
from rules.refusal import Refusal, Stale
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.scene import Fight, Reaction, Severe
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.turn import Turn

SEVERE_DICE = 6
LAST_CONDITION = "The anomaly is hindered"


def conditions(attack: SevereAttack) -> list[str]:
    return [*attack.conditions, LAST_CONDITION]


def attack_of(hunt: Hunt, reaction: Reaction) -> SevereAttack:
    return hunt.profile(_attacker(hunt, reaction)).archetype.severe


def _attacker(hunt: Hunt, reaction: Reaction) -> Anomaly:
    foe = reacting(hunt, reaction)
    if not isinstance(foe, Anomaly):
        raise Refusal("Only an anomaly has a severe attack. Pick another reaction, or another `foe`.")
    return foe


def pending_severe(fight: Fight, key: str | None) -> tuple[Reaction, Severe]:
    for reaction in fight.reactions:
        if reaction.severe and key in (None, reaction.id):
            return reaction, reaction.severe
    raise Stale("No severe attack is waiting to be rolled. The board shows what is open.")


def check_severe_ready(hunt: Hunt, reaction: Reaction) -> Anomaly:
    anomaly = _attacker(hunt, reaction)
    if anomaly.severe_used:
        raise Refusal(
            "This anomaly has made its severe attack, which comes once a hunt. Pick another reaction."
        )
    return anomaly


def begin_severe(turn: Turn, reaction: Reaction, target: Sheet) -> None:
    check_severe_ready(turn.hunt, reaction).severe_used = True
    reaction.severe = Severe(target=target.owner)
    turn.emit(severe_warning(turn.game, turn.hunt, reaction, reaction.severe))


def severe_warning(game: Game, hunt: Hunt, reaction: Reaction, severe: Severe) -> SevereBegan:
    """What it would do now with all its dice, to its target and to each ally who helped."""
    attack, target = attack_of(hunt, reaction), game.sheets[severe.target]
    allies = [
        sheet
        for sheet in game.sheets.values()
        if sheet is not target
        and (sheet.owner in severe.helpers or (sheet.present and hunt.in_fight(sheet.owner)))
    ]
    hits = [forecast(game, hit) for hit in hits_on_each(game, reaction, [target, *allies], SEVERE_DICE)]
    return SevereBegan(
        reaction=reaction.id,
        name=attack.name,
        target=target.who,
        conditions=conditions(attack),
        allies=[sheet.who for sheet in allies],
        hits=hits,
        stamp=stamp_of(hits),
    )


def roll_stamp(warning: SevereBegan, severe: Severe) -> str:
    """For the form that rolls it, which also shows who has stepped in."""
    return stamp_of(warning.stamp, severe.helpers)


def land_severe(turn: Turn, reaction: Reaction, severe: Severe, met: list[str]) -> None:
    attack = attack_of(turn.hunt, reaction)
    turn.fight.reactions.remove(reaction)
    faces = [turn.d6() for _ in range(SEVERE_DICE - len(met))]
    ones = faces.count(1)
    effects = [attack.several] if attack.several and ones > 1 else [attack.one] * ones
    turn.emit(SevereRolled(name=attack.name, met=met, faces=faces, effect=effects[0].text if effects else ""))
    victims = [turn.game.sheets[owner] for owner in (severe.target, *severe.helpers)]
    target = bearer(turn.game, victims[0])
    for hit in hits_on_each(turn.game, reaction, victims, len(faces)):
        land(turn, hit)
    for effect in effects:
        _suffer(turn, reaction, target, effect)


def _suffer(turn: Turn, reaction: Reaction, sheet: Sheet, effect: SevereEffect) -> None:
    if effect.injury:
        take_injury(turn, sheet)
    if effect.stress:
        land(turn, Hit(sheet=sheet, base=effect.stress, reaction=reaction))
    change_number(turn, sheet, "strain", sum(turn.d6() for _ in range(effect.strain_dice)))
    change_number(turn, sheet, "scars", effect.scars)
    if effect.affliction:
        afflict(turn, sheet, effect.affliction)
    if effect.condition:
        impose(turn, sheet, effect.condition)
    if effect.out_of_scene:
        cut_off(turn, sheet)
    if effect.shadow:
        name = free_name(turn.hunt, f"Shadow of {sheet.name}")
        add_tag(turn, Tag(id=turn.new_id(), name=name, length=effect.shadow))
    if effect.choice:
        sheet.now.vitriol = True
        turn.emit(SevereChoiceDue(who=sheet.who))


def cut_off(turn: Turn, sheet: Sheet) -> None:
    """Take an executioner out of the fight against their will."""
    turn.fight.leave(sheet.owner)
    withdraw(turn, sheet.owner)
    turn.emit(LeftFight(who=sheet.who, fled=False))
