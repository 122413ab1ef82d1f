"""An anomaly's severe attack."""

from rules.context import Context
from rules.data import SevereAttack, SevereEffect
from rules.events.fights import LeftFight, SevereBegan, SevereChoiceDue, SevereRolled
from rules.mechanics.harm import take_injury
from rules.mechanics.hits import Hit, bearer, forecast, hits_on_each, land, reacting
from rules.mechanics.hooks import afflict, impose
from rules.mechanics.numbers import change_number
from rules.mechanics.roster import withdraw
from rules.mechanics.stamps import stamp_of
from rules.mechanics.tags import add_tag, free_name
from rules.refusal import Refusal, Stale
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.scene import Fight, Reaction, Severe
from rules.state.sheet import Sheet
from rules.state.table import Game

SEVERE_DICE = 6
LAST_CONDITION = "The anomaly is hindered"


def conditions(attack: SevereAttack) -> list[str]:
    """Return the conditions that each take a die off a severe attack."""
    return [*attack.conditions, LAST_CONDITION]


def attack_of(hunt: Hunt, reaction: Reaction) -> SevereAttack:
    """Return the severe attack of the anomaly that makes this reaction."""
    return hunt.profile(_attacker(hunt, reaction)).archetype.severe


def _attacker(hunt: Hunt, reaction: Reaction) -> Anomaly:
    """Return the anomaly that makes a reaction, or refuse if its foe is not one."""
    foe = reacting(hunt, reaction)
    if not isinstance(foe, Anomaly):
        raise Refusal("Only an anomaly has a severe attack. Pick another reaction, or another `foe`.")
    return foe


def pending_severe(fight: Fight, key: str | None) -> tuple[Reaction, Severe]:
    """Return the severe attack that waits to be rolled, with its reaction, or refuse.

    `key` picks a reaction by id.
    """
    for reaction in fight.reactions:
        if reaction.severe and key in (None, reaction.id):
            return reaction, reaction.severe
    raise Stale("No severe attack is waiting to be rolled. The board shows what is open.")


def check_severe_ready(hunt: Hunt, reaction: Reaction) -> Anomaly:
    """Return the reaction's anomaly, or refuse if it has made its one severe attack."""
    anomaly = _attacker(hunt, reaction)
    if anomaly.severe_used:
        raise Refusal(
            "This anomaly has made its severe attack, which comes once a hunt. Pick another reaction."
        )
    return anomaly


def begin_severe(context: Context, reaction: Reaction, target: Sheet) -> None:
    """Announce a severe attack on `target` and mark it as used. Allies can help before it is rolled."""
    check_severe_ready(context.hunt, reaction).severe_used = True
    reaction.severe = Severe(target=target.owner)
    context.emit(severe_warning(context.game, context.hunt, reaction, reaction.severe))


def severe_warning(game: Game, hunt: Hunt, reaction: Reaction, severe: Severe) -> SevereBegan:
    """Build the event that announces a severe attack, with its worst case for the target and each helper."""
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
    """Return the stamp for the form that rolls a severe attack, which covers its numbers and its helpers."""
    return stamp_of(warning.stamp, severe.helpers)


def land_severe(context: Context, reaction: Reaction, severe: Severe, fewer: int, met: list[str]) -> None:
    """Roll a severe attack with so many dice `fewer`, and apply its stress and effects.

    `met` has the conditions that took them away, if the Admin has named those.
    """
    attack = attack_of(context.hunt, reaction)
    context.fight.reactions.remove(reaction)
    faces = [context.d6() for _ in range(SEVERE_DICE - fewer)]
    ones = faces.count(1)
    effects = [attack.several] if attack.several and ones > 1 else [attack.one] * ones
    context.emit(
        SevereRolled(name=attack.name, met=met, faces=faces, effect=effects[0].text if effects else "")
    )
    victims = [context.game.sheets[owner] for owner in (severe.target, *severe.helpers)]
    target = bearer(context.game, victims[0])
    for hit in hits_on_each(context.game, reaction, victims, len(faces)):
        land(context, hit)
    for effect in effects:
        _suffer(context, reaction, target, effect)


def _suffer(context: Context, reaction: Reaction, sheet: Sheet, effect: SevereEffect) -> None:
    """Apply to a sheet one of a severe attack's extra effects, such as an injury or an affliction."""
    if effect.injury:
        take_injury(context, sheet)
    if effect.stress:
        land(context, Hit(sheet=sheet, base=effect.stress, reaction=reaction))
    change_number(context, sheet, "strain", sum(context.d6() for _ in range(effect.strain_dice)))
    change_number(context, sheet, "scars", effect.scars)
    if effect.affliction:
        afflict(context, sheet, effect.affliction)
    if effect.condition:
        impose(context, sheet, effect.condition)
    if effect.out_of_scene:
        cut_off(context, sheet)
    if effect.shadow:
        name = free_name(context.hunt, f"Shadow of {sheet.name}")
        add_tag(context, Tag(id=context.new_id(), name=name, length=effect.shadow))
    if effect.choice:
        sheet.now.vitriol = True
        context.emit(SevereChoiceDue(who=sheet.who))


def cut_off(context: Context, sheet: Sheet) -> None:
    """Take an executioner out of the fight against their will."""
    context.fight.leave(sheet.owner)
    withdraw(context, sheet.owner)
    context.emit(LeftFight(who=sheet.who, fled=False))
