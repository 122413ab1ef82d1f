"""Writing a hunt, days ahead or while it runs. Without `prepared`, an edit goes to the running hunt."""

from collections.abc import Callable
from typing import Any, Literal

from rules import limits
from rules.actions.base import Action, AdminAction, check_range
from rules.effects.anomaly import enter_fight, introduce, position_of, resizing
from rules.effects.plans import check_cat, edit_plan, new_profile, pick_plan, type_key, warn_of_gaps
from rules.events.desk import HuntPrepared, PlanEdited, PreparedDiscarded
from rules.names import fold, pick, tidy_line, tidy_name, tidy_text
from rules.refusal import Refusal
from rules.state.hunt import Anomaly
from rules.state.plan import DOMAINS, MAX_ANOMALIES, TRAUMAS, Entry, Form, Plan, Profile, Trace
from rules.turn import Turn

Group = Literal["domains", "afflictions", "moves", "traces"]


def most_entries(group: Group) -> int:
    return DOMAINS if group == "domains" else limits.ENTRIES


class PlanAction(AdminAction, kw_only=True):
    secret = True

    prepared: str | None = None


class Prepare(Action):
    role = "host"
    secret = True
    own_table = True

    type: str = "ogre"
    homebrew: str = ""
    cat: int | None = None
    title: str = ""
    form: Form = "severed"
    plan: Plan | None = None

    def apply(self, turn: Turn) -> None:
        waiting = turn.table.prepared()
        limits.check_room(waiting, limits.PREPARED_HUNTS, "prepared hunts")
        turn.take_chair()
        title = tidy_line(self.title, limits.NAME)
        plan = self.plan or Plan(
            [new_profile(self.homebrew.strip() or self.type, self.cat, "", self.form)], title
        )
        prepared = turn.edit_desk().prepared
        played = [key for key in prepared if key not in waiting]
        for key in played[: -limits.PREPARED_HUNTS]:  # the latest are kept, since undo can bring them back
            del prepared[key]
        key = turn.new_id()
        prepared[key] = plan
        turn.confirm(HuntPrepared(key, plan.label))
        warn_of_gaps(turn, plan)


class Discard(AdminAction):
    prepared: str

    def apply(self, turn: Turn) -> None:
        key, plan = pick_plan(turn.table.prepared(), self.prepared)
        del turn.edit_desk().prepared[key]
        turn.confirm(PreparedDiscarded(plan.label))


class EditPlan(PlanAction):
    """None leaves a field as it is."""

    which: str | None = None
    title: str | None = None
    incident: str | None = None
    palace: str | None = None
    hunt_notes: str | None = None
    type: str | None = None
    cat: int | None = None
    form: Form | None = None
    name: str | None = None
    host: str | None = None
    notes: str | None = None
    pressure: str | None = None
    out_of_control: str | None = None

    def apply(self, turn: Turn) -> None:
        plan, _ = edit_plan(turn, self.prepared)
        edited = [field for field in _EDITABLE if getattr(self, field) is not None]
        with resizing(turn):
            for field in edited:
                value = _EDITABLE[field](getattr(self, field))
                if field in ("title", "incident", "palace", "hunt_notes"):
                    setattr(plan, field.removeprefix("hunt_"), value)
                else:
                    setattr(plan.anomalies[position_of(plan, self.which)], field, value)
        turn.confirm(PlanEdited(edited))


_EDITABLE: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("title", "name"), lambda text: tidy_line(text, limits.NAME)),
    **dict.fromkeys(
        ("incident", "palace", "hunt_notes", "host", "notes", "pressure", "out_of_control"), tidy_text
    ),
    "type": type_key,
    "cat": check_cat,
    "form": str,
}


def written_trauma(plan: Plan, number: int) -> tuple[Profile, int]:
    """Whose trauma a number means, and its place among that anomaly's three."""
    position, index = divmod(check_range("number", number, 1, TRAUMAS * len(plan.anomalies)) - 1, TRAUMAS)
    return plan.anomalies[position], index


class SetTrauma(PlanAction):
    number: int
    answer: str | None = None
    question: str | None = None

    def apply(self, turn: Turn) -> None:
        plan, _ = edit_plan(turn, self.prepared)
        profile, index = written_trauma(plan, self.number)
        trauma = profile.traumas[index]
        trauma.answer = trauma.answer if self.answer is None else tidy_text(self.answer)
        trauma.question = trauma.question if self.question is None else tidy_line(self.question)
        turn.confirm(PlanEdited([f"trauma {self.number}"]))


class EditEntry(PlanAction):
    """Add a domain, affliction, move or trace, change the one named `old`, or remove it by emptying its name."""

    group: Group
    which: str | None = None
    old: str | None = None
    name: str | None = None
    notes: str | None = None
    length: int | None = None

    def apply(self, turn: Turn) -> None:
        plan, _ = edit_plan(turn, self.prepared)
        entries: list[Entry | Trace] = getattr(plan.anomalies[position_of(plan, self.which)], self.group)
        if self.old is None:
            limits.check_room(entries, most_entries(self.group), self.group)
            entry = (Trace if self.group == "traces" else Entry)(tidy_name(self.name or ""))
            entries.append(entry)
        else:
            entry = pick(self.old, [(each.name, each) for each in entries], "entry")
        if self.name is not None and not self.name.strip():
            entries.remove(entry)
        elif self.name is not None:
            entry.name = tidy_name(self.name)
            if sum(fold(each.name) == fold(entry.name) for each in entries) > 1:
                raise Refusal("“{name}” is on that list already. Pick another name.", name=entry.name)
        entry.notes = entry.notes if self.notes is None else tidy_text(self.notes)
        if self.length is not None and isinstance(entry, Trace):
            entry.length = check_range("length", self.length, 1, limits.TAG_LENGTH)
        turn.confirm(PlanEdited([self.group]))


class AddAnomaly(PlanAction):
    type: str = "ogre"
    homebrew: str = ""
    cat: int | None = None
    name: str = ""
    form: Form = "severed"

    def apply(self, turn: Turn) -> None:
        plan, running = edit_plan(turn, self.prepared)
        if len(plan.anomalies) >= MAX_ANOMALIES:
            raise Refusal("A hunt holds two anomalies at most. Add others with `/opponent add`.")
        profile = new_profile(self.homebrew.strip() or self.type, self.cat, self.name, self.form)
        turn.confirm(PlanEdited(["second anomaly"]))
        if not running:
            plan.anomalies.append(profile)
            return
        second = Anomaly("B")
        with resizing(turn):
            plan.anomalies.append(profile)
            turn.hunt.anomalies.append(second)
            introduce(turn, second)
        if turn.hunt.scene.kind == "execution":
            enter_fight(turn, second)
