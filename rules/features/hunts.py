"""Beginning and ending a hunt."""

from typing import Literal

from rules import limits
from rules.context import Context
from rules.documents.plan import Plan
from rules.events.hunts import (
    AnomalyChanged,
    EndingAsked,
    Means,
    SafetyBriefed,
    SummonAsked,
    Summoned,
    TraumaChanged,
)
from rules.events.prep import HuntCopied
from rules.events.tables import SafetyTouched
from rules.events.uploads import Remark, StartPostponed
from rules.files.hunt_file import examples
from rules.intents import Action, AdminAction, check_current
from rules.mechanics.anomaly import which_anomaly
from rules.mechanics.bonds import offer_bonds
from rules.mechanics.debrief import end_hunt
from rules.mechanics.plans import (
    briefing_of,
    check_cat,
    load_plan,
    new_profile,
    pick_plan,
    same_title,
)
from rules.mechanics.random_hunts.safety_list import entries_touched
from rules.mechanics.roster import open_squad
from rules.mechanics.scenes import next_scene
from rules.names import tidy_line
from rules.refusal import NeverTold, NoHuntChosen, Refusal
from rules.state.base import Who
from rules.state.hunt import ANOMALY_KEYS, Anomaly, Hunt
from rules.state.scene import Scene
from rules.state.table import Table
from rules.state.traits import TraitPlay


class TypeUndecided(Refusal):
    """The hunt to start came from notes that name no type, and its Admin has not chosen one."""

    def __init__(self, plan: Plan) -> None:
        super().__init__("“{title}” can start once it has a type.", title=plan.label)
        self.plan = plan


class StartHunt(Action):
    role = "host"
    secret = True
    own_table = True

    type: str | None = None
    cat: int | None = None
    name: str = ""
    prepared: str | None = None
    plan: Plan | None = None
    remarks: list[Remark] = []  # on its file
    anyway: bool = False  # although it touches the safety list

    def looks_elsewhere(self, table: Table) -> bool:
        """Whether the hunt to start has to be looked for at the Admin's other tables."""
        if self.type or self.plan or table.game.running:
            return False
        return self.prepared not in table.plan_labels() and self.prepared not in examples()

    def apply(self, context: Context) -> None:
        if context.game.running:
            raise Refusal("A hunt is running here. End it first, with `/execute`, `/spare` or `/hunt fail`.")
        if sum(source is not None for source in (self.type, self.prepared, self.plan)) > 1:
            raise Refusal("Give only one of `type`, `prepared` and `file`.")
        if self.plan and _needs_review(context.table, self.plan, self.remarks):
            context.confirm(StartPostponed())
            load_plan(context, self._adjusted(self.plan.model_copy(deep=True)))
        else:
            self._start_unless_unsafe(context, self._plan(context))
        context.receipts += self.remarks

    def _start_unless_unsafe(self, context: Context, plan: Plan) -> None:
        """Start a plan, unless it was rolled before the safety list came to name something in it."""
        if not self.anyway and (topics := entries_touched(plan, context.desk.safety)):
            context.become_admin()
            if not plan.listed:  # a copy of another table's, which now waits here
                context.edit(plan, by_play=True).listed = True
            context.confirm(SafetyTouched(title=plan.label, topics=topics, waiting=plan.id, cat=self.cat))
        else:
            self._start(context, plan)

    def _start(self, context: Context, plan: Plan) -> None:
        """Put a plan in play as the table's new hunt, and brief the players."""
        if plan.untyped() is not None:
            raise TypeUndecided(plan)
        game = context.game
        context.become_admin()
        cats = self._cats(context.table, plan)
        anomalies = [
            Anomaly(key=letter, cat=None if cat == profile.cat else cat)
            for letter, profile, cat in zip(ANOMALY_KEYS, plan.anomalies, cats, strict=False)
        ]
        game.traits = TraitPlay()
        last = game.hunt
        hunt = game.hunt = Hunt(
            id=context.new_id(), plan=plan, anomalies=anomalies, scene=Scene(id=context.new_id())
        )
        _drop_false_starts(context)
        hunt.found = {lead.id: [] for lead in plan.leads if lead.opening}
        context.public += briefing_of(plan, hunt.scene.id, context.actor.id)
        open_squad(context, last)
        offer_bonds(context)
        context.emit(SafetyBriefed(topics=dict(context.desk.safety)))

    def _cats(self, table: Table, plan: Plan) -> list[int]:
        """Return the CAT that each anomaly starts at. `cat` is the first one's, and a second moves as many steps."""
        cat = plan.starts_at if self.cat is None and plan.id in table.prepared() else self.cat
        steps = 0 if cat is None else check_cat(cat) - plan.anomalies[0].cat
        return [max(0, min(profile.cat + steps, limits.MAX_CAT)) for profile in plan.anomalies]

    def _plan(self, context: Context) -> Plan:
        """Return the plan to start: a quick one from `type`, the uploaded one, or a chosen one."""
        if self.type is not None:
            quick = Plan(anomalies=[new_profile(self.type, self.cat, self.name)], listed=False)
            return context.write(quick, by_play=True)
        if self.plan:
            plan = same_title(context.table, self.plan.label) or context.write(
                self.plan.model_copy(deep=True), by_play=True
            )
        else:
            plan = self._chosen(context)
        if (name := tidy_line(self.name, limits.NAME)) not in ("", plan.anomalies[0].name):
            plan = context.edit(plan, by_play=plan.id in context.drafts)
            plan.anomalies[0].name = name
        return plan

    def _adjusted(self, plan: Plan) -> Plan:
        """Keep the command's CAT and name with an uploaded plan that cannot start yet, and return the plan."""
        plan.starts_at = None if self.cat in (None, plan.anomalies[0].cat) else check_cat(self.cat or 0)
        plan.anomalies[0].name = tidy_line(self.name, limits.NAME) or plan.anomalies[0].name
        return plan

    def _chosen(self, context: Context) -> Plan:
        """Return the plan that `prepared` names, copying it here if it is another table's or an example.

        With no name, it is the table's only prepared one.
        """
        table = context.table
        sources = {key: other for other in context.other_tables for key in other.prepared()}
        elsewhere = {key: other.documents.stored[key].label for key, other in sources.items()}
        if self.prepared is None:
            if len(prepared := table.prepared()) == 1:
                return next(iter(prepared.values()))
            raise NoHuntChosen(elsewhere)
        key = pick_plan(
            table.plan_labels() | elsewhere | {key: plan.label for key, plan in examples().items()},
            self.prepared,
        )
        if source := sources.get(key):
            plan = context.borrow(source.documents.get(Plan, key), source)
            plan.listed = False  # if this start is undone, no copy stays on offer here
            context.confirm(HuntCopied(title=plan.label, source=source.id))
            return context.write(plan, by_play=True)
        if key in examples():
            return context.write(
                examples()[key].model_copy(update={"listed": False}, deep=True), by_play=True
            )
        return table.documents.get(Plan, key)


def _needs_review(table: Table, plan: Plan, remarks: list[Remark]) -> bool:
    """Whether an uploaded hunt has held-back quotes, guesses or no type, or replaces another, and so must wait."""
    if plan.untyped() is not None or plan.held_quotes() or any(each.kind == "taken" for each in remarks):
        return True
    if (old := same_title(table, plan.label)) is None:
        return False
    return old != plan.model_copy(update={"id": old.id, "rolled": old.rolled, "starts_at": old.starts_at})


def _drop_false_starts(context: Context) -> None:
    """Remove the leftover plans of quick starts that were undone, since those can no longer be redone."""
    table = context.table
    for key in dict(table.documents.labels(Plan)).keys() - table.plan_labels().keys():
        context.edit(table.documents.get(Plan, key), by_play=True)
        context.drafts[key].removed = True


class Summon(Action):
    """Call the anomaly into its palace, which begins the execution scene."""

    means: Means
    scene: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether it is still the same scene, and the anomaly has not been summoned."""
        scene = table.hunt.scene
        return self.scene in (None, scene.id) and scene.kind != "execution"

    def apply(self, context: Context) -> None:
        scene = context.hunt.scene
        check_current(self.scene, scene.id, "a scene")
        if scene.kind == "execution":
            raise Refusal("The anomaly has been summoned already. Fight it with `/roll`.")
        if context.by_admin:
            next_scene(context, "execution", "", None)
            context.public.insert(1, Summoned(means=self.means))
        else:
            context.emit(
                SummonAsked(
                    who=_record_request(context, self.means),
                    means=self.means,
                    scene=scene.id,
                    admin=context.desk.admin,
                )
            )


class DecideFate(Action):
    """Execute or spare an anomaly that is at the executioners' mercy. From a player, it only asks the Admin."""

    ending: Literal["executed", "spared"]
    which: str | None = None
    hunt: str | None = None
    told: bool = False  # the Admin's word that a discovered trauma was told to the anomaly

    def is_live(self, table: Table) -> bool:
        """Whether this hunt's anomaly is still at the executioners' mercy."""
        hunt = table.hunt
        named = [which_anomaly(hunt, self.which)] if self.which else hunt.anomalies
        return self.hunt in (None, hunt.id) and bool(awaiting_fate(named))

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        check_current(self.hunt, hunt.id, "a hunt")
        named = [which_anomaly(hunt, self.which)] if self.which else hunt.anomalies
        beaten = awaiting_fate(named)
        if not beaten:
            if all(anomaly.ending for anomaly in named):
                raise Refusal("That anomaly has been dealt with. The other one remains.")
            where = (
                "" if hunt.scene.kind == "execution" else ", inside its palace. `/summon` begins that fight"
            )
            raise Refusal(f"The anomaly is not at your mercy yet. Fill its execution tag first{where}.")
        if self.ending == "spared":
            for anomaly in beaten:
                self._check_trauma_told(context, anomaly)
        if not context.by_admin:
            who = _record_request(context, self.ending + "".join(anomaly.key for anomaly in beaten))
            context.emit(
                EndingAsked(
                    who=who, ending=self.ending, hunt=hunt.id, which=self.which, admin=context.desk.admin
                )
            )
            return
        for anomaly in beaten:
            anomaly.ending = self.ending
        endings = {anomaly.ending for anomaly in hunt.anomalies}
        if len(hunt.anomalies) > 1:
            for anomaly in beaten:
                context.emit(AnomalyChanged(letter=anomaly.key, how=self.ending))
        if None not in endings:
            end_hunt(context, "spared" if "spared" in endings else "executed")

    def _check_trauma_told(self, context: Context, anomaly: Anomaly) -> None:
        """Refuse to spare an anomaly that was told none of its traumas, or mark one as told on the Admin's word."""
        if "used" in anomaly.traumas or "unveiled" in anomaly.traumas:
            return
        if "discovered" not in anomaly.traumas:
            raise Refusal(
                "To spare an anomaly you have to tell it one of its traumas, and none is discovered. "
                "The Admin marks one with `/trauma reveal`; otherwise `/execute` it."
            )
        if not context.by_admin:
            return
        if not self.told:
            raise NeverTold(
                "A trauma is discovered, but none is marked as told to the anomaly, and sparing needs that. "
                "If it was told, press the button or use `/trauma unveil`."
            )
        index = anomaly.traumas.index("discovered")
        anomaly.traumas[index] = "unveiled"
        question = context.hunt.profile(anomaly).question(index)
        context.emit(TraumaChanged(number=anomaly.trauma_number(index), question=question, state="unveiled"))


class FailHunt(AdminAction):
    hunt: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether this hunt is still running."""
        return table.game.running is not None and self.hunt in (None, table.hunt.id)

    def apply(self, context: Context) -> None:
        check_current(self.hunt, context.hunt.id, "a hunt")
        end_hunt(context, "failed")


def awaiting_fate(anomalies: list[Anomaly]) -> list[Anomaly]:
    """Return the anomalies that are at the executioners' mercy, and are yet to be executed or spared."""
    return [anomaly for anomaly in anomalies if anomaly.at_mercy and not anomaly.ending]


def _record_request(context: Context, request: str) -> Who:
    """Record a player's request to the Admin, refusing a repeat in this scene, and return who asked."""
    sheet = context.executioner(None)
    asked = context.hunt.scene.asked
    if request in asked:
        raise Refusal("The Admin has been asked that already, and can answer on that card.")
    asked.append(request)
    return sheet.who
