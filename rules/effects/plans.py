"""Finding the plan that the Admin means, and what several edits to one share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rules import limits
from rules.documents.plan import AnomalyForm, Lead, Plan, Profile, type_key
from rules.effects.anomaly import enter_fight, introduce, introduction, resizing
from rules.effects.pictures import portrait_of
from rules.events.base import Public
from rules.events.desk import FactsUnreachable, HuntPrepared, LeadRevealed
from rules.events.hunt import HuntBegan
from rules.events.writing import Editing
from rules.names import fold, pick, tidy_line
from rules.refusal import Refusal
from rules.state.hunt import ANOMALY_KEYS, Anomaly, Hunt
from rules.state.table import Table
from rules.turn import Turn


def check_cat(cat: int) -> int:
    if not 0 <= cat <= limits.MAX_CAT:
        raise Refusal("`cat` runs from 0 to {most}.", most=limits.MAX_CAT)
    return cat


def new_profile(type_name: str, cat: int | None, name: str, form: AnomalyForm = "severed") -> Profile:
    cat = 1 if cat is None else check_cat(cat)
    return Profile(type=type_key(type_name), cat=cat, form=form, name=tidy_line(name, limits.NAME))


def pick_plan(labels: Mapping[str, str], typed: str) -> str:
    """The key that is meant. Of several with one label, it is the first."""
    if typed in labels:
        return typed
    keys: dict[str, str] = {}
    for key, label in labels.items():
        keys.setdefault(label, key)
    advice = "`/hunt prep` prepares one, and `/table move` brings another channel's."
    return pick(typed, keys.items(), "prepared hunt", advice)


def find_plan(table: Table, prepared: str | None, *, or_last: bool = False) -> tuple[str | None, Plan]:
    """The hunt that is named, else the running one (whose key is None), else the only prepared one."""
    hunt = table.game.running
    key = None if prepared is None else pick_plan(table.plan_labels(), prepared)
    if hunt and key in (None, hunt.plan.id):
        return None, hunt.plan
    if key is not None:
        return key, table.shelf.get(Plan, key)
    plans = table.prepared()
    if len(plans) > 1:
        raise Refusal("Several hunts are prepared. Say which one with `prepared`.")
    if not plans and or_last and table.game.hunt:
        return table.game.hunt.plan.id, table.game.hunt.plan
    if not plans:
        raise Refusal("No hunt is running or prepared here. Use `/hunt start` or `/hunt prep`.")
    return next(iter(plans.items()))


def same_title(table: Table, label: str) -> Plan | None:
    """The running or prepared hunt of that label. A played one can share its title with a new one."""
    hunt = table.game.running
    plans = [*([hunt.plan] if hunt else []), *table.prepared().values()]
    return next((plan for plan in plans if fold(plan.label) == fold(label)), None)


def check_title_free(table: Table, title: str, own: str = "") -> None:
    if title and (other := same_title(table, title)) and other.id != own:
        raise Refusal("There is a hunt called “{title}” already. Pick another title.", title=other.label)


def edit_plan(turn: Turn, prepared: str | None) -> tuple[Plan, bool]:
    """A plan that may be changed, and whether it is the running hunt's."""
    key, plan = find_plan(turn.table, prepared)
    others = prepared is None and key is None and any(turn.table.each_prepared())
    turn.confirm(Editing(title=plan.label, running=key is None, others=others))
    plan = turn.edit(plan)
    plan.listed = True
    return plan, key is None


def prepare_plan(turn: Turn, plan: Plan) -> None:
    limits.check_room(turn.table.prepared(), limits.PREPARED_HUNTS, "prepared hunts")
    turn.take_chair()
    turn.write(plan)
    turn.confirm(HuntPrepared(id=plan.id, title=plan.label))
    warn_of_gaps(turn, plan)


def remove_plan(turn: Turn, plan: Plan) -> None:
    if turn.game.hunt and turn.game.hunt.plan.id == plan.id:
        raise Refusal("“{title}” is on the board, and stays until the next hunt starts.", title=plan.label)
    turn.edit(plan)
    turn.drafts[plan.id].removed = True


def replace_plan(turn: Turn, old: Plan, new: Plan) -> None:
    """Put another version in a plan's place, with all that follows if its hunt is in play."""
    hunt = turn.game.running
    if hunt and hunt.plan.id == old.id and len(new.anomalies) < len(hunt.anomalies):
        if any(anomaly.ending for anomaly in hunt.anomalies):
            raise Refusal("That version has one anomaly, and one of this hunt's two has been dealt with.")
        _drop_second_anomaly(hunt)
    with changing_plan(turn):
        turn.write(new, old)
    fit_play_to_plan(turn)


@contextmanager
def changing_plan(turn: Turn) -> Iterator[None]:
    """Wrap an edit that may resize the running hunt's tags, or give it an anomaly or an opening lead."""
    hunt = turn.game.running
    if hunt is None:
        yield
        return
    openings = {lead.id for lead in turn.table.hunt.plan.leads if lead.opening}
    with resizing(turn):
        yield
        added = _add_planned_anomalies(hunt)
        for anomaly in added:
            introduce(turn, anomaly)
    for anomaly in added if hunt.scene.kind == "execution" else ():
        enter_fight(turn, anomaly)
    for lead in hunt.plan.leads:
        if lead.opening and lead.id not in openings and lead.id not in hunt.found:
            reveal_lead(turn, lead)


def fit_play_to_plan(turn: Turn) -> None:
    """An earlier step of play may be from before the plan, or a setting, was changed."""
    hunt = turn.game.hunt
    if hunt is None:
        return
    if len(hunt.plan.anomalies) < len(hunt.anomalies):
        _drop_second_anomaly(hunt)
    _add_planned_anomalies(hunt)
    for anomaly in hunt.anomalies:
        anomaly.slashes = min(anomaly.slashes, hunt.execution_length(anomaly, turn.settings.execution_base))


def _add_planned_anomalies(hunt: Hunt) -> list[Anomaly]:
    added = [Anomaly(key=key) for key in ANOMALY_KEYS[len(hunt.anomalies) : len(hunt.plan.anomalies)]]
    hunt.anomalies += added
    return added


def _drop_second_anomaly(hunt: Hunt) -> None:
    key, scene = hunt.anomalies.pop().key, hunt.scene
    scene.rolls = [roll for roll in scene.rolls if key not in (roll.target, *roll.foes)]
    scene.calls = [call for call in scene.calls if call.target != key]
    if fight := scene.fight:
        fight.reactions = [reaction for reaction in fight.reactions if reaction.foes != [key]]
        for keys in (fight.anomalies, fight.retreated, *(reaction.foes for reaction in fight.reactions)):
            keys[:] = [each for each in keys if each != key]


def find_lead(plan: Plan, typed: str) -> Lead:
    return pick(typed, [(lead.name, lead) for lead in plan.leads], "lead", "`/lead add` adds one.")


def reveal_lead(turn: Turn, lead: Lead, *through: Lead) -> None:
    turn.hunt.found[lead.id] = [source.id for source in through]
    turn.hunt.confided.pop(lead.id, None)
    turn.emit(_revealed(lead, *through))
    turn.public += portrait_of(lead, lead.name)


def _revealed(lead: Lead, *through: Lead) -> LeadRevealed:
    sources = " and ".join(source.name for source in through)
    return LeadRevealed(name=lead.name, kind=lead.kind, description=lead.description, through=sources)


def briefing_of(plan: Plan, scene: str = "", admin: int = 0) -> list[Public]:
    """All that the players are told of a plan when its hunt starts."""
    return [
        HuntBegan(scene=scene, title=plan.title, incident=plan.incident, admin=admin),
        *(introduction(plan, Anomaly(key=key)) for key in ANOMALY_KEYS[: len(plan.anomalies)]),
        *(_revealed(lead) for lead in plan.leads if lead.opening),
        *(
            each
            for lead in plan.leads
            if lead.opening
            for each in portrait_of(lead, lead.name, captioned=True)
        ),
    ]


def warn_of_gaps(turn: Turn, plan: Plan) -> None:
    hunt = turn.game.running
    known = frozenset(hunt.found if hunt and hunt.plan is plan else ())
    if plan.leads and (facts := plan.unreachable_facts(known)):
        turn.confirm(FactsUnreachable(facts=facts))
