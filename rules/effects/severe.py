"""An anomaly's severe attack."""

from rules.data import SevereAttack, SevereEffect
from rules.effects.harm import take_injury
from rules.effects.hooks import afflict, impose
from rules.effects.numbers import change_number
from rules.effects.reactions import damage_bonus, deal_stress, reacting
from rules.effects.tags import add_tag, free_name
from rules.effects.threats import leave_fight
from rules.events.conflict import SevereBegan, SevereChoiceDue, SevereRolled
from rules.refusal import Refusal, Stale
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.scene import Fight, Reaction, Severe
from rules.state.sheet import Sheet
from rules.turn import Turn

SEVERE_DICE = 6
LAST_CONDITION = "The anomaly is hindered"


def conditions(attack: SevereAttack) -> list[str]:
    return [*attack.conditions, LAST_CONDITION]


def attack_of(hunt: Hunt, reaction: Reaction) -> SevereAttack:
    foe = reacting(hunt, reaction)
    if not isinstance(foe, Anomaly):
        raise Refusal("Only an anomaly has a severe attack. Pick another reaction, or another `foe`.")
    return hunt.profile(foe).archetype.severe


def pending_severe(fight: Fight, key: str | None) -> tuple[Reaction, Severe]:
    for reaction in fight.reactions:
        if reaction.severe and key in (None, reaction.id):
            return reaction, reaction.severe
    raise Stale("No severe attack is waiting to be rolled. The board shows what is open.")


def begin_severe(turn: Turn, reaction: Reaction, target: Sheet) -> None:
    attack = attack_of(turn.hunt, reaction)
    anomaly = reacting(turn.hunt, reaction)
    assert isinstance(anomaly, Anomaly)
    if anomaly.severe_used:
        raise Refusal(
            "This anomaly has made its severe attack, which comes once a hunt. Pick another reaction."
        )
    anomaly.severe_used = True
    reaction.severe = Severe(target.owner)
    allies = [sheet.who for sheet in turn.fighters() if sheet is not target]
    turn.emit(SevereBegan(reaction.id, attack.name, target.who, conditions(attack), allies))


def land_severe(turn: Turn, reaction: Reaction, severe: Severe, met: list[str]) -> None:
    attack = attack_of(turn.hunt, reaction)
    turn.fight.reactions.remove(reaction)
    faces = [turn.d6() for _ in range(SEVERE_DICE - len(met))]
    ones = faces.count(1)
    effects = [attack.several] if attack.several and ones > 1 else [attack.one] * ones
    turn.emit(SevereRolled(attack.name, met, faces, effects[0].text if effects else ""))
    for owner in (severe.target, *severe.helpers):
        stress = len(faces) + damage_bonus(turn.hunt, reaction, [owner])
        deal_stress(turn, reaction, turn.game.sheets[owner], stress)
    for effect in effects:
        _suffer(turn, reaction, turn.game.sheets[severe.target], effect)


def _suffer(turn: Turn, reaction: Reaction, sheet: Sheet, effect: SevereEffect) -> None:
    if effect.injury:
        take_injury(turn, sheet)
    if effect.stress:
        deal_stress(turn, reaction, sheet, effect.stress)
    change_number(turn, sheet, "strain", sum(turn.d6() for _ in range(effect.strain_dice)))
    change_number(turn, sheet, "scars", effect.scars)
    if effect.affliction:
        afflict(turn, sheet, effect.affliction)
    if effect.condition:
        impose(turn, sheet, effect.condition)
    if effect.out_of_scene:
        leave_fight(turn, sheet)
    if effect.shadow:
        add_tag(turn, Tag(turn.new_id(), free_name(turn.hunt, f"Shadow of {sheet.name}"), effect.shadow))
    if effect.choice:
        sheet.now.vitriol = True
        turn.emit(SevereChoiceDue(sheet.who))
