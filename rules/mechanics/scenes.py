"""How one scene gives way to the next, and whom a fight's round or a vote to rest waits for."""

from collections.abc import Iterable

from rules.context import Context
from rules.events.fights import ActedTwice, ReactionsLapsed, RoundBegan, RoundComplete
from rules.events.hunts import AnomalyLeftOut
from rules.events.scenes import SceneBegan
from rules.mechanics.anomaly import enter_fight
from rules.mechanics.roster import call_off_severe
from rules.mechanics.strain import overflow_the_strained
from rules.mechanics.tags import offer_fight_end, sweep_tags, tick_clocks
from rules.mechanics.tension import raise_tension
from rules.state.hunt import Anomaly
from rules.state.scene import Fight, Scene, SceneKind
from rules.state.sheet import Sheet


def next_scene(
    context: Context,
    kind: SceneKind,
    name: str,
    count: bool | None,
    *,
    with_anomaly: bool = True,
    party: list[Sheet] | None = None,
) -> None:
    """End this scene and begin another. `count` overrides whether the old one raises tension."""
    hunt = context.hunt
    old, after_fight = hunt.scene, hunt.scene.fight is not None
    if old.untouched and not count:
        old.kind, old.name, old.id = kind, name, context.new_id()
        context.emit(SceneBegan(number=old.number, kind=kind, name=name, changed=True))
    else:
        context.emit(SceneBegan(number=old.number + 1, kind=kind, name=name))
        _end_scene(context, old.raises_tension if count is None else count)
        hunt.scene = Scene(context.new_id(), old.number + 1, kind, name)
    hunt.scene.untouched = False
    context.reach("scene", same_scene=hunt.scene is old, after_fight=after_fight)
    if kind in ("conflict", "execution"):
        begin_fight(context, hunt.anomalies if with_anomaly else [], party)


def begin_fight(context: Context, anomalies: list[Anomaly], party: list[Sheet] | None = None) -> None:
    """Start a fight in the current scene against these anomalies. With a `party`, everyone else is outside it."""
    hunt = context.hunt
    scene = hunt.scene
    scene.fight = Fight(context.new_id())
    if party is not None:
        scene.fight.outside = [
            sheet.owner for sheet in context.game.sheets.values() if sheet.in_hunt and sheet not in party
        ]
    scene.rest_vote, scene.rest_votes = None, []
    for anomaly in anomalies:
        if anomaly.ending:
            continue
        if scene.kind == "execution" or not (anomaly.trapped or anomaly.at_mercy):
            enter_fight(context, anomaly)
        else:
            context.prompt(AnomalyLeftOut(letter=hunt.letter(anomaly), at_mercy=anomaly.at_mercy))
    fighters = [sheet.who for sheet in context.fighters()]
    context.emit(RoundBegan(number=1, fighters=fighters, round=scene.fight.round_id))


def _end_scene(context: Context, counts: bool) -> None:
    """Close the current scene: lapse its reactions, clear its tags, tick clocks and check for overflow.

    It raises tension if it `counts`.
    """
    scene = context.hunt.scene
    if scene.fight and scene.fight.reactions:
        context.emit(ReactionsLapsed(count=len(scene.fight.reactions)))
        for reaction in scene.fight.reactions:
            call_off_severe(context.hunt, reaction)
    sweep_tags(context)
    if counts or scene.fight:
        tick_clocks(context, "scene")
    scene.fight = None
    if counts:
        raise_tension(context)
    overflow_the_strained(context)


def spend_action(context: Context, sheets: list[Sheet]) -> None:
    """Count one action by an executioner or a team: tick action clocks, and mark them as having acted this round.

    Acting twice in a round is flagged, never blocked.
    """
    hunt = context.hunt
    fight = hunt.scene.fight
    tick_clocks(context, "action")
    if fight is None or not hunt.in_fight(sheets[0].owner):
        return
    for sheet in sheets:
        if sheet.owner in fight.acted:
            context.emit(ActedTwice(who=sheet.who))
        else:
            fight.acted.append(sheet.owner)
    offer_round_end(context)


def yet_to_act(sheets: Iterable[Sheet], fight: Fight) -> list[Sheet]:
    """Return those of these executioners who are in a fight and have not acted in its round."""
    done = {*fight.acted, *fight.outside}
    return [sheet for sheet in sheets if sheet.present and sheet.owner not in done]


def yet_to_agree(sheets: Iterable[Sheet], votes: list[int]) -> list[Sheet]:
    """Return those of these executioners whom a vote to rest still waits for."""
    return [sheet for sheet in sheets if sheet.present and sheet.owner not in votes]


def offer_round_end(context: Context) -> None:
    """Offer the Admin the end of the round once everyone has acted, or of the fight once no foe is left."""
    hunt = context.game.running
    if hunt is None or (fight := hunt.scene.fight) is None:
        return
    offer_fight_end(context)
    if fight.reactions or not fight.acted:
        return
    if not yet_to_act(context.game.sheets.values(), fight) and hunt.opposed():
        traces = bool(hunt.traces()) and not fight.trace_reacted
        context.emit(RoundComplete(round=fight.round_id, admin=context.desk.admin, traces_may_react=traces))
