"""What a roll can be made against."""

import re

from rules.context import Context
from rules.mechanics.anomaly import slash_anomaly
from rules.mechanics.tags import slash_tag
from rules.names import fold, pick
from rules.refusal import Refusal, Stale, TargetUnclear
from rules.state.hunt import Hunt

NO_TARGET = "none"
_THE_ANOMALY = re.compile("(?:the )?(?:anomaly|sin)(?: ([ab]))?", re.IGNORECASE)
_TAG_ID = re.compile("[0-9a-f]{12,20}")


def targets(hunt: Hunt, in_fight: bool) -> dict[str, str]:
    """Return the keys of the tags that a roll can slash now, by name. Hidden tags are left out."""
    found = {hunt.execution_name(anomaly): str(anomaly.key) for anomaly in hunt.fighting() if in_fight}
    for tag in hunt.tags:
        if not (tag.hidden or tag.done or tag.ticks):
            found[tag.name] = tag.id
    return found


def find_target(hunt: Hunt, typed: str, in_fight: bool) -> str:
    """Return the key of the target that `typed` names, or "" for "none".

    One that cannot be rolled against is refused with the reason.
    """
    legal = targets(hunt, in_fight)
    if typed in legal.values():
        return typed
    key = fold(typed)
    if key == NO_TARGET:
        return ""
    known = [tag.name for tag in hunt.tags if not tag.hidden]
    if (meant := _THE_ANOMALY.fullmatch(typed.strip())) and not any(key in fold(name) for name in known):
        typed = f"Execution {meant[1] or ''}".strip()
        key = fold(typed)
    known += ["Tension", "Pressure", *map(hunt.execution_name, hunt.anomalies)]
    is_barred = key in map(fold, known) and key not in map(fold, legal)
    if is_barred or not any(fold(name).startswith(key) for name in legal):
        tag = hunt.tag(typed)  # a form sends a key, and its tag may have ended while it was open
        name = "" if tag and tag.hidden else hunt.tag_name(typed)
        _explain_illegal_target(hunt, fold(name) or key, in_fight)
        if _TAG_ID.fullmatch(typed):
            raise Stale("That tag is gone. Pick another target, or `target:none`.")
    return pick(typed, legal.items(), "tag", "Use `target:none` to roll against nothing.", unavailable=known)


def main_foes(hunt: Hunt, in_fight: bool) -> list[str]:
    """Return the keys of the anomalies that a roller is fighting, or else of the visible opponents."""
    if not in_fight:
        return []
    anomalies = [str(anomaly.key) for anomaly in hunt.fighting()]
    return anomalies or [tag.id for tag in hunt.opponents() if not tag.hidden]


def implied_target(hunt: Hunt, in_fight: bool) -> str:
    """Return the target of a roll that names none: the only main foe, or else "". With two anomalies it refuses."""
    foes = main_foes(hunt, in_fight)
    if len(foes) > 1 and hunt.fighting():
        raise TargetUnclear(
            "Two anomalies are in this fight. Set `target` to `Execution A`, `Execution B` or `none`."
        )
    return foes[0] if len(foes) == 1 else ""


def chosen_target(hunt: Hunt, typed: str | None, in_fight: bool) -> str:
    """Return the key of the target that was typed, or the implied one if none was."""
    return implied_target(hunt, in_fight) if typed is None else find_target(hunt, typed, in_fight)


def likely_target(hunt: Hunt, in_fight: bool) -> str:
    """Return the target that a form preselects: the only main foe, or else "".

    It is the one that a command would take, so a form that is left as it opens slashes no task unasked.
    """
    likely = main_foes(hunt, in_fight)
    return likely[0] if len(likely) == 1 else ""


def slash_target(context: Context, key: str, change: int) -> int:
    """Slash the anomaly or tag with this key, and return how many slashes fitted."""
    hunt = context.hunt
    if anomaly := hunt.anomaly(key):
        return slash_anomaly(context, anomaly, change)
    if tag := hunt.tag(key):
        return slash_tag(context, tag, change)
    raise Refusal("The tag that was rolled against is gone. Use `/tag slash` or `/undo` instead.")


def _explain_illegal_target(hunt: Hunt, key: str, in_fight: bool) -> None:
    """Refuse with the reason, if a folded name is that of an anomaly or tag that cannot be rolled against now."""
    for anomaly in hunt.anomalies:
        is_a_tag = any(fold(tag.name) == key for tag in hunt.tags if not tag.hidden)
        if key and fold(hunt.execution_name(anomaly)).startswith(key) and not is_a_tag:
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
