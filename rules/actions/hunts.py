"""Beginning and ending a hunt."""

from copy import deepcopy
from typing import Literal

from rules import limits
from rules.actions.base import Action, AdminAction, check_current
from rules.effects.anomaly import introduce, which_anomaly
from rules.effects.debrief import end_hunt
from rules.effects.plans import check_cat, new_profile, pick_plan, reveal_lead, warn_of_gaps
from rules.effects.roster import arrive
from rules.effects.scenes import next_scene
from rules.events.hunt import (
    AnomalyChanged,
    EndingAsked,
    HuntBegan,
    Means,
    SafetyBriefed,
    SummonAsked,
    Summoned,
    TraumaChanged,
)
from rules.files.hunt_file import examples
from rules.names import tidy_line
from rules.refusal import NeverTold, NoHuntChosen, Refusal
from rules.state.base import Who
from rules.state.hunt import ANOMALY_KEYS, Anomaly, Hunt
from rules.state.plan import Plan
from rules.state.scene import Scene
from rules.turn import Turn


class StartHunt(Action):
    role = "host"
    secret = True
    own_table = True

    type: str | None = None
    cat: int | None = None
    name: str = ""
    prepared: str | None = None
    plan: Plan | None = None

    def apply(self, turn: Turn) -> None:
        game = turn.game
        if game.running:
            raise Refusal("A hunt is running here. End it first, with `/execute`, `/spare` or `/hunt fail`.")
        key, plan = self._plan(turn)
        turn.take_chair()
        for sheet in game.sheets.values():
            arrive(sheet)
        anomalies = [Anomaly(letter) for letter in ANOMALY_KEYS[: len(plan.anomalies)]]
        hunt = game.hunt = Hunt(turn.new_id(), plan, anomalies, Scene(turn.new_id()), key)
        turn.emit(HuntBegan(hunt.scene.id, plan.title, plan.incident, turn.actor.id))
        for anomaly in anomalies:
            introduce(turn, anomaly)
        for lead in plan.leads:
            if lead.opening:
                reveal_lead(turn, lead)
        turn.emit(SafetyBriefed(dict(turn.desk.safety)))
        warn_of_gaps(turn, plan)

    def _plan(self, turn: Turn) -> tuple[str | None, Plan]:
        if sum(source is not None for source in (self.type, self.prepared, self.plan)) > 1:
            raise Refusal("Give only one of `type`, `prepared` and `file`.")
        if self.type is not None:
            return None, Plan([new_profile(self.type, self.cat, self.name)])
        prepared = turn.table.prepared()
        key = None
        if self.plan is not None:
            plan = self.plan
        elif self.prepared is not None:
            key, plan = pick_plan(prepared | examples(), self.prepared)
        elif len(prepared) == 1:
            [(key, plan)] = prepared.items()
        else:
            raise NoHuntChosen("Which hunt? Pick one below, or give `/hunt start` a `type` or a `file`.")
        plan = deepcopy(plan)
        first = plan.anomalies[0]
        first.cat = first.cat if self.cat is None else check_cat(self.cat)
        first.name = tidy_line(self.name, limits.NAME) or first.name
        return key if key in prepared else None, plan


class Summon(Action):
    """Call the anomaly into its palace, which begins the execution scene."""

    means: Means
    scene: str | None = None

    def apply(self, turn: Turn) -> None:
        scene = turn.hunt.scene
        check_current(self.scene, scene.id, "a scene")
        if scene.kind == "execution":
            raise Refusal("The anomaly has been summoned already. Fight it with `/roll`.")
        if turn.by_admin:
            next_scene(turn, "execution", "", None)
            turn.public.insert(1, Summoned(self.means))
        else:
            turn.emit(SummonAsked(_ask(turn, self.means), self.means, scene.id, turn.desk.admin))


class DecideFate(Action):
    """Execute or spare what is at the executioners' mercy. From a player, it asks the Admin."""

    ending: Literal["executed", "spared"]
    which: str | None = None
    hunt: str | None = None
    told: bool = False  # the Admin's word that a discovered trauma was told to the anomaly

    def apply(self, turn: Turn) -> None:
        hunt = turn.hunt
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
                self._check_trauma_told(turn, anomaly)
        if not turn.by_admin:
            who = _ask(turn, self.ending + "".join(anomaly.key for anomaly in beaten))
            turn.emit(EndingAsked(who, self.ending, hunt.id, self.which, turn.desk.admin))
            return
        for anomaly in beaten:
            anomaly.ending = self.ending
        endings = {anomaly.ending for anomaly in hunt.anomalies}
        if len(hunt.anomalies) > 1:
            for anomaly in beaten:
                turn.emit(AnomalyChanged(anomaly.key, self.ending))
        if None not in endings:
            end_hunt(turn, "spared" if "spared" in endings else "executed")

    def _check_trauma_told(self, turn: Turn, anomaly: Anomaly) -> None:
        if "used" in anomaly.traumas or "unveiled" in anomaly.traumas:
            return
        if "discovered" not in anomaly.traumas:
            raise Refusal(
                "To spare an anomaly you have to tell it one of its traumas, and none is discovered. "
                "The Admin marks one with `/trauma reveal`; otherwise `/execute` it."
            )
        if not turn.by_admin:
            return
        if not self.told:
            raise NeverTold(
                "A trauma is discovered, but none is marked as told to the anomaly, and sparing needs that. "
                "If it was told, press the button or use `/trauma unveil`."
            )
        index = anomaly.traumas.index("discovered")
        anomaly.traumas[index] = "unveiled"
        question = turn.hunt.profile(anomaly).question(index)
        turn.emit(TraumaChanged(anomaly.trauma_number(index), question, "unveiled"))


class FailHunt(AdminAction):
    hunt: str | None = None

    def apply(self, turn: Turn) -> None:
        check_current(self.hunt, turn.hunt.id, "a hunt")
        end_hunt(turn, "failed")


def awaiting_fate(anomalies: list[Anomaly]) -> list[Anomaly]:
    """Those that are at the executioners' mercy, and are yet to be executed or spared."""
    return [anomaly for anomaly in anomalies if anomaly.at_mercy and not anomaly.ending]


def _ask(turn: Turn, request: str) -> Who:
    sheet = turn.executioner(None)
    asked = turn.hunt.scene.asked
    if request in asked:
        raise Refusal("The Admin has been asked that already, and can answer on that card.")
    asked.append(request)
    return sheet.who
