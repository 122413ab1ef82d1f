"""Writing a hunt, days ahead or while it runs, and posting a row of one of its random tables.

Without `prepared`, an edit goes to the running hunt.
"""

from collections.abc import Callable
from typing import Any

from rules import limits
from rules.context import Context
from rules.dice import roll_die
from rules.documents.plan import (
    DOMAINS,
    MAX_ANOMALIES,
    TRAUMAS,
    AnomalyForm,
    Plan,
    Profile,
    trauma_number,
    type_key,
)
from rules.documents.trait import Trait
from rules.events.prep import Described, EntriesPicked, PlanEdited, PreparedDiscarded
from rules.events.uploads import MadePublic, Remark
from rules.features.prep.parts import AnomalyGroup, EditPart, list_in, name_of
from rules.intents import Action, AdminAction, PlanAction, check_range, refuse_unused
from rules.mechanics.anomaly import position_of, resizing, type_domains
from rules.mechanics.plans import (
    changing_plan,
    check_cat,
    check_title_free,
    edit_plan,
    find_plan,
    load_plan,
    new_profile,
    prepare_plan,
    remove_plan,
    replace_plan,
)
from rules.mechanics.prepared_parts import find_table, row_at
from rules.names import name_hash, pick, tidy_line, tidy_section
from rules.refusal import Refusal, Stale
from rules.state.hunt import Anomaly, Hunt

AT_RANDOM = "random"

_EDITABLE: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("title", "name"), lambda text: tidy_line(text, limits.NAME)),
    **dict.fromkeys(
        ("incident", "palace", "hunt_notes", "host", "notes", "pressure", "out_of_control"), tidy_section
    ),
    **dict.fromkeys(
        ("description", "host_description", "palace_description", "incident_notes"), tidy_section
    ),
    "type": type_key,
    "cat": check_cat,
    "form": str,
}
_OF_THE_HUNT = ("title", "incident", "incident_notes", "palace", "palace_description", "hunt_notes")


class Prepare(Action):
    """Prepare a hunt for later, from a blank plan or an uploaded one."""

    role = "host"
    secret = True
    own_table = True

    type: str = "ogre"
    homebrew: str = ""
    cat: int | None = None
    title: str = ""
    form: AnomalyForm = "severed"
    name: str = ""
    incident: str = ""
    plan: Plan | None = None
    remarks: list[Remark] = []  # on its file

    def apply(self, context: Context) -> None:
        if self.plan:
            load_plan(context, self.plan.model_copy())
        else:
            prepare_plan(context, self._blank_plan(context))
        context.receipts += self.remarks

    def _blank_plan(self, context: Context) -> Plan:
        title = tidy_line(self.title, limits.NAME)
        check_title_free(context.table, title)
        profile = new_profile(_type(self.type, self.homebrew), self.cat, self.name, self.form)
        return Plan(anomalies=[profile], title=title, incident=tidy_section(self.incident))


def _type(chosen: str, homebrew: str) -> str:
    """Return the anomaly type from a form: the homebrew name if there is one, or else the chosen type.

    A homebrew name is put in quotes, so that it is not taken for a misspelling.
    """
    return f'"{homebrew.strip()}"' if homebrew.strip() else chosen


class Discard(AdminAction):
    prepared: str

    def apply(self, context: Context) -> None:
        """Remove a prepared hunt from the table."""
        _, plan = find_plan(context.table, self.prepared)
        remove_plan(context, plan)
        context.confirm(PreparedDiscarded(title=plan.label))


class MakePublic(PlanAction):
    """Let the players read a quote that was held back when the hunt's file was loaded."""

    quote: str  # its id

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        found = next((each for each in plan.held_quotes() if each[0].id == self.quote), None)
        if found is None:
            raise Stale("That quote is public already, or has been edited since.")
        quote, passage = found
        plan.make_public(quote, passage)
        context.confirm(MadePublic(part=passage.label))


class EditPlan(PlanAction):
    """Change the texts and facts of a hunt and its anomaly. None leaves a field as it is."""

    which: str | None = None
    title: str | None = None
    incident: str | None = None
    palace: str | None = None
    hunt_notes: str | None = None
    type: str | None = None
    cat: int | None = None
    form: AnomalyForm | None = None
    name: str | None = None
    host: str | None = None
    notes: str | None = None
    pressure: str | None = None
    out_of_control: str | None = None
    description: str | None = None
    host_description: str | None = None
    palace_description: str | None = None
    incident_notes: str | None = None
    answer1: str | None = None  # these count within the anomaly
    answer2: str | None = None
    answer3: str | None = None
    remove: bool = False  # the second anomaly

    def apply(self, context: Context) -> None:
        plan, hunt = edit_plan(context, self.prepared)
        if self.remove:
            self._remove_second_anomaly(context, plan)
            return
        edited = [field for field in _EDITABLE if getattr(self, field) is not None]
        with resizing(context):
            for field in edited:
                holder = self._holder_of(field, plan, hunt)
                setattr(holder, field.removeprefix("hunt_"), _EDITABLE[field](getattr(self, field)))
        for index, answer in enumerate((self.answer1, self.answer2, self.answer3)):
            if answer is not None:
                position = position_of(plan, self.which)
                plan.anomalies[position].traumas[index].answer = tidy_section(answer)
                edited.append(f"trauma {trauma_number(position, index)}")
        if self.cat is not None:
            plan.starts_at = None
        if self.title is not None:
            check_title_free(context.table, plan.title, plan.id)
        context.confirm(PlanEdited(fields=edited))

    def _holder_of(self, field: str, plan: Plan, hunt: Hunt | None) -> Plan | Profile | Anomaly:
        """Return what a field is written to. A hunt that was started at another CAT keeps its CAT in play."""
        if field in _OF_THE_HUNT:
            return plan
        position = position_of(plan, self.which)
        if field == "cat" and hunt and hunt.anomalies[position].cat is not None:
            return hunt.anomalies[position]
        return plan.anomalies[position]

    def _remove_second_anomaly(self, context: Context, plan: Plan) -> None:
        if position_of(plan, self.which) == 0:
            raise Refusal("Only a second anomaly can be removed.")
        shorter = plan.model_copy(deep=True)
        del shorter.anomalies[1:]
        for lead in shorter.leads:
            lead.gives = [fact for fact in lead.gives if fact in shorter.critical_facts()]
        replace_plan(context, find_plan(context.table, self.prepared)[1], shorter)
        context.confirm(PlanEdited(fields=["the second anomaly is removed"]))


def written_trauma(plan: Plan, number: int) -> tuple[Profile, int]:
    """Return the written anomaly that a trauma's number belongs to, and the trauma's index there."""
    position, index = divmod(check_range("number", number, 1, TRAUMAS * len(plan.anomalies)) - 1, TRAUMAS)
    return plan.anomalies[position], index


class SetTrauma(PlanAction):
    number: int
    answer: str | None = None
    question: str | None = None
    description: str | None = None

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        profile, index = written_trauma(plan, self.number)
        trauma = profile.traumas[index]
        trauma.answer = trauma.answer if self.answer is None else tidy_section(self.answer)
        trauma.question = trauma.question if self.question is None else tidy_line(self.question)
        if self.description is not None:
            trauma.description = tidy_section(self.description)
        context.confirm(PlanEdited(fields=[f"trauma {self.number}"]))


class EditEntry(PlanAction):
    """Add a domain, affliction, move or trace, change the one named `old`, or remove it by emptying its name."""

    group: AnomalyGroup
    which: str | None = None
    old: str | None = None
    name: str | None = None
    notes: str | None = None
    length: int | None = None
    text: str | None = None  # for the players
    picks: str = ""  # domains of its type, by name hash, and `AT_RANDOM` to fill the places that are left

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        profile = plan.anomalies[position_of(plan, self.which)]
        if self.picks and self.group != "domains":
            raise Refusal("Only domains are picked from the type's list. Give this entry a `name`.")
        if self.name or self.old or not self.picks:
            self._write(context, plan)
        else:
            refuse_unused("Those are for an entry with a `name`.", notes=self.notes, text=self.text)
        if self.picks:
            self._pick_domains(context, profile)

    def _pick_domains(self, context: Context, profile: Profile) -> None:
        """Give an anomaly the domains that were picked from its type's list, filling the rest at random if asked."""
        picks, had = self.picks.replace(",", " ").split(), len(profile.domains)
        for typed in sorted(picks, key=lambda each: each == AT_RANDOM):
            limits.check_room(profile.domains, DOMAINS, "domains")
            if typed != AT_RANDOM:
                name = pick(typed, [(each, each) for each in type_domains(profile)], "domain")
                profile.domains.append(Trait(id=context.new_id(), name=name))
            while typed == AT_RANDOM and len(profile.domains) < DOMAINS:
                left = type_domains(profile)
                profile.domains.append(
                    Trait(id=context.new_id(), name=left[roll_die(context, len(left)) - 1])
                )
        names = [domain.name for domain in profile.domains[had:]]
        context.confirm(EntriesPicked(names=names, at_random=AT_RANDOM in picks))

    def _write(self, context: Context, plan: Plan) -> None:
        """Add, change or remove this action's entry."""
        among = list_in(plan, self.group, self.which)
        edit = EditPart(name=self.name, notes=self.notes, text=self.text)
        edit.length = None if self.length is None else str(self.length)
        if self.old is None:
            edit.add(context, plan, among)
            return
        edit.remove = self.name is not None and not self.name.strip()
        edit.change(
            context, plan, pick(self.old, [(name_of(each.part), each) for each in among.placed()], "entry")
        )


class AddAnomaly(PlanAction):
    type: str = "ogre"
    homebrew: str = ""
    cat: int | None = None
    name: str = ""
    form: AnomalyForm = "severed"

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        if len(plan.anomalies) >= MAX_ANOMALIES:
            raise Refusal("A hunt holds two anomalies at most. Add others with `/opponent add`.")
        context.confirm(PlanEdited(fields=["second anomaly"]))
        with changing_plan(context):
            plan.anomalies.append(
                new_profile(_type(self.type, self.homebrew), self.cat, self.name, self.form)
            )


class PostRow(AdminAction):
    """Post to the table the row of a random table that the Admin has rolled."""

    secret = True

    table: str
    face: int
    seen: str = ""  # the hash of the row's text, as the Admin read it

    def apply(self, context: Context) -> None:
        table = find_table(context.hunt.plan, self.table)
        row = row_at(table, check_range("post", self.face, 1, table.faces))
        if self.seen and self.seen != name_hash(row.text):
            raise Stale("That row has been rewritten since it was rolled, so nothing was posted. Roll again.")
        context.hunt.scene.posted_row = context.new_id()
        context.emit(Described(text="\n\n".join(filter(None, (table.description, row.text)))))
