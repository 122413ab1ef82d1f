"""What a roll does once its dice are down: slashes on its target, and the risk die."""

from rules.dice import count_successes
from rules.effects.anomaly import slash_anomaly
from rules.effects.hooks import slash_hooks
from rules.effects.numbers import gain_pathos
from rules.effects.reactions import announce_open, foes_answering, open_reaction
from rules.effects.tags import slash_tag
from rules.effects.tension import raise_tension
from rules.events.rolls import ConsequenceOffered
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.state.scene import RollRecord
from rules.turn import Turn

NO_TARGET = "none"


def targets(hunt: Hunt, in_fight: bool) -> dict[str, str]:
    """What a roll can slash right now: keys, by name. Hidden tags are as good as absent."""
    found = {hunt.execution_name(anomaly): str(anomaly.key) for anomaly in hunt.fighting() if in_fight}
    for tag in hunt.tags:
        if not (tag.hidden or tag.done or tag.ticks):
            found[tag.name] = tag.id
    return found


def find_target(hunt: Hunt, typed: str, in_fight: bool) -> str:
    """A target's key, or "" for none."""
    legal = targets(hunt, in_fight)
    if typed in legal.values():
        return typed
    key = fold(typed)
    if key == NO_TARGET:
        return ""
    if not any(fold(name).startswith(key) for name in legal):
        _explain_illegal_target(hunt, key, in_fight)
    return pick(typed, legal.items(), "tag", "Use `target:none` to roll against nothing.")


def default_target(hunt: Hunt, in_fight: bool) -> str:
    fighting = hunt.fighting() if in_fight else []
    if len(fighting) > 1:
        raise Refusal(
            "Two anomalies are in this fight. Set `target` to `Execution A`, `Execution B` or `none`."
        )
    return fighting[0].key if fighting else ""


def successes(record: RollRecord) -> int:
    return count_successes(record.faces, record.pool, record.hard)


def slashes_earned(hunt: Hunt, record: RollRecord) -> int:
    hits = successes(record)
    if not (hits and record.target):
        return 0
    return hits + record.bargained - (record.armored and hunt.anomaly(record.target) is not None)


def slash_target(turn: Turn, key: str, change: int) -> int:
    hunt = turn.hunt
    if anomaly := hunt.anomaly(key):
        return slash_anomaly(turn, anomaly, change)
    if tag := hunt.tag(key):
        return slash_tag(turn, tag, change)
    raise Refusal("The tag that was rolled against is gone. Use `/tag slash` or `/undo` instead.")


def console(turn: Turn, record: RollRecord) -> None:
    """Pathos for a roll with no success."""
    sheets = [turn.game.sheets[roller.id] for roller in record.rollers]
    record.pathos = [sheet.owner for sheet in sheets if gain_pathos(turn, sheet)]


def follow_risk(turn: Turn, record: RollRecord, die: int) -> None:
    hunt = turn.hunt
    scene = hunt.scene
    record.risk = die
    if die == 1:
        record.hooks = slash_hooks(
            turn, [turn.game.sheets[roller.id] for roller in record.rollers], record.price
        )
        if not (record.in_fight or scene.kind == "briefing" or scene.risk_raised_tension):
            scene.risk_raised_tension = True
            record.tension = "filled" if raise_tension(turn, [*record.price, *record.hooks]) else "rose"
    if record.opposed:
        foes = foes_answering(hunt, record.foes, record.target)
        announce_open(turn, open_reaction(turn, record.id, die, list(record.rollers), foes))
    else:
        turn.emit(ConsequenceOffered(record.rollers[0]))


def _explain_illegal_target(hunt: Hunt, key: str, in_fight: bool) -> None:
    for anomaly in hunt.anomalies:
        if key and fold(hunt.execution_name(anomaly)).startswith(key):
            if anomaly.ending:
                raise Refusal("That anomaly has been dealt with. Pick another target, or `target:none`.")
            if anomaly.at_mercy:
                raise Refusal("The anomaly is at your mercy already. Choose `/execute` or `/spare`.")
            if anomaly.trapped:
                raise Refusal(
                    "The anomaly has retreated to its palace. Follow it there, or use `target:none`."
                )
            if hunt.scene.fight and not in_fight:
                raise Refusal("You are out of this fight. Pick another target, or `target:none`.")
            raise Refusal("You are not fighting that anomaly. The Admin begins a fight with `/scene`.")
    for tag in hunt.tags:
        if not tag.hidden and fold(tag.name) == key:
            if tag.done:
                raise Refusal("“{name}” is finished. Pick another target, or `target:none`.", name=tag.name)
            raise Refusal(
                "“{name}” is a clock, which ticks by itself. Roll with `target:none`, "
                "and the Admin can wind it back with `/tag slash`.",
                name=tag.name,
            )
