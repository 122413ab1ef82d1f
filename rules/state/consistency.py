"""What must hold between the parts of a table. The models' own bounds cover the rest."""

from collections.abc import Iterator

from rules.state.hunt import ANOMALY_KEYS, Hunt
from rules.state.plan import Plan
from rules.state.table import Desk, Game


def faults(desk: Desk, game: Game) -> Iterator[str]:
    for owner, sheet in game.sheets.items():
        if sheet.owner != owner:
            yield "a sheet is filed under another player"
        if sheet.now.stress >= sheet.stress_cap or sheet.now.injuries > sheet.max_injuries:
            yield "a sheet has more stress or injuries than it can hold"
    for plan in desk.prepared.values():
        yield from _plan_faults(plan)
    if game.hunt:
        yield from _plan_faults(game.hunt.plan)
        yield from _hunt_faults(game.hunt, game)


def _plan_faults(plan: Plan) -> Iterator[str]:
    names = {lead.name for lead in plan.leads}
    if len(names) < len(plan.leads) or any(
        link not in names for lead in plan.leads for link in lead.leads_to
    ):
        yield "a lead is listed twice, or links to one that is missing"


def _hunt_faults(hunt: Hunt, game: Game) -> Iterator[str]:
    if tuple(anomaly.key for anomaly in hunt.anomalies) != ANOMALY_KEYS[: len(hunt.plan.anomalies)]:
        yield "the anomalies in play are not those of the plan"
    if not {*hunt.found, *hunt.found.values()} <= {"", *(lead.name for lead in hunt.plan.leads)}:
        yield "a revealed lead is missing from the plan"
    if any(tag.slashes > tag.length for tag in hunt.tags):
        yield "a tag has more slashes than its length"
    scene = hunt.scene
    if (scene.fight is not None) != (scene.kind in ("conflict", "execution")):
        yield "the scene and its fight disagree"
    named = {roller.id for roll in scene.rolls for roller in roll.rollers}
    named.update(owner for roll in scene.rolls for owner in roll.pathos)
    named.update(owner for tag in hunt.tags if tag.complication for owner in tag.complication.only)
    if scene.fight:
        named.update(scene.fight.defenders, scene.fight.defenders.values())
        for reaction in scene.fight.reactions:
            named.update(roller.id for roller in reaction.rollers)
            named.update(reaction.threat.targets if reaction.threat else ())
            named.update((reaction.severe.target, *reaction.severe.helpers) if reaction.severe else ())
    if not named <= game.sheets.keys():
        yield "the scene names an executioner who has no sheet"
