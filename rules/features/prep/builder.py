"""Writing a hunt, days ahead or while it runs, and posting a row of one of its random tables.

Without `prepared`, an edit goes to the running hunt.
"""

from collections.abc import Callable
from typing import Any, Literal

from rules import limits
from rules.context import Context
from rules.dice import roll_die
from rules.documents.plan import (
    DOMAINS,
    MAX_ANOMALIES,
    TRAUMAS,
    AnomalyForm,
    Entry,
    Plan,
    Profile,
    Trace,
    type_key,
)
from rules.documents.trait import TEXT_LIMIT, Trait
from rules.events.prep import Described, EntriesPicked, PlanEdited, PreparedDiscarded
from rules.events.uploads import MadePublic, Remark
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
)
from rules.mechanics.prepared_parts import find_table, row_at
from rules.names import fold, name_hash, pick, tidy_line, tidy_name, tidy_section, tidy_text
from rules.refusal import Refusal, Stale

Group = Literal["domains", "afflictions", "moves", "traces"]

AT_RANDOM = "random"

_SHAPES: dict[Group, type[Entry | Trait]] = {
    "domains": Trait,
    "afflictions": Trait,
    "moves": Entry,
    "traces": Trace,
}
_EDITABLE: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("title", "name"), lambda text: tidy_line(text, limits.NAME)),
    **dict.fromkeys(
        ("incident", "palace", "hunt_notes", "host", "notes", "pressure", "out_of_control"), tidy_section
    ),
    **dict.fromkeys(("description", "host_description", "palace_description"), tidy_section),
    "type": type_key,
    "cat": check_cat,
    "form": str,
}


def most_entries(group: Group) -> int:
    """Return how many entries an anomaly may have in one group, such as its domains."""
    return DOMAINS if group == "domains" else limits.ENTRIES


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
        return Plan(
            anomalies=[new_profile(_type(self.type, self.homebrew), self.cat, "", self.form)], title=title
        )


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

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        edited = [field for field in _EDITABLE if getattr(self, field) is not None]
        with resizing(context):
            for field in edited:
                value = _EDITABLE[field](getattr(self, field))
                if field in ("title", "incident", "palace", "palace_description", "hunt_notes"):
                    setattr(plan, field.removeprefix("hunt_"), value)
                else:
                    setattr(plan.anomalies[position_of(plan, self.which)], field, value)
        if self.title is not None:
            check_title_free(context.table, plan.title, plan.id)
        context.confirm(PlanEdited(fields=edited))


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

    group: Group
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
            self._write(context, getattr(profile, self.group))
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

    def _write(self, context: Context, entries: list[Entry | Trait]) -> None:
        """Add, change or remove this action's entry in a list."""
        if self.old is None:
            limits.check_room(entries, most_entries(self.group), self.group)
            entry = _SHAPES[self.group](id=context.new_id(), name=tidy_name(self.name or ""))
            entries.append(entry)
        else:
            entry = pick(self.old, [(each.name, each) for each in entries], "entry")
        if self.name is not None and not self.name.strip():
            entries.remove(entry)
        elif self.name is not None:
            entry.name = tidy_name(self.name)
            if sum(fold(each.name) == fold(entry.name) for each in entries) > 1:
                raise Refusal("“{name}” is on that list already. Pick another name.", name=entry.name)
        entry.notes = entry.notes if self.notes is None else tidy_section(self.notes)
        if self.text is not None and isinstance(entry, Trait):
            entry.text = tidy_text(self.text, TEXT_LIMIT)
        elif self.text is not None and isinstance(entry, Entry):
            entry.description = tidy_section(self.text)
        if self.length is not None and isinstance(entry, Trace):
            entry.length = check_range("length", self.length, 1, limits.TAG_LENGTH)
        context.confirm(PlanEdited(fields=[self.group]))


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
