"""The investigation: the leads that the Admin writes and reveals, and the clues that players add."""

from collections import Counter

from rules import limits
from rules.context import Context, find_sheet
from rules.documents.clues import Clue, Notebook
from rules.documents.plan import (
    Entry,
    Fact,
    Lead,
    LeadKind,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PreparedTask,
)
from rules.events.leads import ClueAdded, ClueChanged, LeadConfided, LeadEdited, LeadPassed, LeadShared
from rules.intents import Action, AdminAction, PlanAction
from rules.mechanics.plans import changing_plan, edit_plan, find_lead, reveal_lead, warn_of_gaps
from rules.mechanics.prepared_parts import add_to_plan, improvised_tags, playable_parts
from rules.mechanics.roster import named_sheets
from rules.names import (
    excerpt,
    fold,
    name_hash,
    pick,
    pick_one,
    tidy_line,
    tidy_name,
    tidy_section,
    tidy_text,
)
from rules.refusal import Refusal
from rules.state.hunt import Hunt, Tag
from rules.state.table import Table


class WriteLead(PlanAction):
    """Add a lead, or change the one named `old`. None leaves a field as it is."""

    name: str | None = None
    old: str | None = None
    kind: LeadKind | None = None
    found_at: str | list[str] | None = None  # only ever added to
    gives: list[Fact] | None = None
    opening: bool | None = None
    description: str | None = None
    notes: str | None = None
    leads_to: list[str] | None = None
    waiting: list[str] | None = None  # opponents, clocks, tasks and tables, by `waiting_key`
    remove: bool = False

    def apply(self, context: Context) -> None:
        if self.remove:
            RemoveLead(name=self.old or "", prepared=self.prepared).apply(context)
            return
        plan, hunt = edit_plan(context, self.prepared)
        found_at = [self.found_at] if isinstance(self.found_at, str) else self.found_at or []
        sources = [find_lead(plan, typed) for typed in found_at if typed]
        if self.old is None:
            limits.check_room(plan.leads, limits.LEADS, "leads in a hunt")
            lead = Lead(id=context.new_id(), name=_unused_name(plan, self.name or "", None))
            plan.leads.append(lead)
        else:
            lead = find_lead(plan, self.old)
            if self.name is not None:
                lead.name = _unused_name(plan, self.name, lead)
        if self.gives is not None:
            if not set(self.gives) <= set(plan.critical_facts()):
                raise Refusal("Answers 4 to 6 belong to a second anomaly, and this hunt has one.")
            lead.gives = [fact for fact in plan.critical_facts() if fact in self.gives]
        lead.kind = self.kind or lead.kind
        lead.description = lead.description if self.description is None else tidy_section(self.description)
        lead.notes = lead.notes if self.notes is None else tidy_section(self.notes)
        context.confirm(LeadEdited(name=lead.name, how="edited" if self.old else "added"))
        for source in sources:
            _link(context, plan, source, lead)
        if self.leads_to is not None:
            lead.leads_to = []
            for typed in self.leads_to:
                _link(context, plan, lead, find_lead(plan, typed))
        if self.waiting is not None:
            lead.opponents, lead.clocks, lead.tasks, lead.tables = [], [], [], []
            keyed = [(_waiting_name(part), part) for part in can_wait(plan, hunt)]
            for typed in self.waiting:
                _link(context, plan, lead, pick(typed, keyed, "opponent, clock or table"))
        with changing_plan(context):
            lead.opening = lead.opening if self.opening is None else self.opening
        warn_of_gaps(context, plan)


class LinkLeads(PlanAction):
    source: str
    to: str
    remove: bool = False

    def apply(self, context: Context) -> None:
        plan, hunt = edit_plan(context, self.prepared)
        source = find_lead(plan, self.source)
        parts = can_wait(plan, hunt)
        shared = {name for name, times in Counter(fold(each.name) for each in parts).items() if times > 1}
        linkable = {_waiting_name(each) if fold(each.name) in shared else each.name: each for each in parts}
        linkable |= {each.name: each for each in plan.leads}
        by_key = (part for part in parts if waiting_key(part) == self.to)
        lead = next(by_key, None) or pick(self.to, linkable.items(), "lead", "`/lead add` adds one.")
        if not self.remove:
            _link(context, plan, source, lead)
        elif lead.id in (links := getattr(source, link_field(lead))):
            links.remove(lead.id)
            context.confirm(LeadEdited(name=source.name, how="unlinked", other=lead.name))
        else:
            raise Refusal("“{source}” does not lead to “{name}”.", source=source.name, name=lead.name)
        if isinstance(lead, Lead):
            warn_of_gaps(context, plan)


class PlaceFacts(PlanAction):
    """Have leads give critical facts. Each field names the lead that gives that fact, besides any that does already."""

    host: str = ""
    palace: str = ""
    answer1: str = ""
    answer2: str = ""
    answer3: str = ""
    answer4: str = ""
    answer5: str = ""
    answer6: str = ""

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        facts = plan.critical_facts()
        chosen = [(fact, find_lead(plan, typed)) for fact in facts if (typed := getattr(self, fact))]
        if not chosen:
            raise Refusal("No lead was picked, so nothing was changed.")
        for fact, lead in chosen:
            lead.gives = [each for each in facts if each == fact or each in lead.gives]
        for name in dict.fromkeys(lead.name for _, lead in chosen):
            context.confirm(LeadEdited(name=name, how="edited"))
        warn_of_gaps(context, plan)


class RemoveLead(PlanAction):
    name: str

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        lead = find_lead(plan, self.name)
        plan.leads.remove(lead)  # links to it stay, unseen, in case it is restored
        context.confirm(LeadEdited(name=lead.name, how="removed"))
        warn_of_gaps(context, plan)


class RevealLead(AdminAction):
    name: str
    through: str | None = None

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        lead = _unknown_lead(hunt, self.name)
        trails = _known_trails_to(hunt, lead)
        if self.through is not None:
            trails = [find_lead(hunt.plan, self.through)]
            if trails[0].id not in hunt.found:
                raise Refusal(
                    "The players do not know of “{name}” yet. Reveal it first.", name=trails[0].name
                )
        reveal_lead(context, lead, *trails)


class ConfideLead(AdminAction):
    """Give a lead to some players alone, as in a split party.

    The table learns who has been given one, and not which.
    """

    secret = True

    name: str
    to: str = ""

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        lead = _unknown_lead(hunt, self.name)
        told = hunt.confided.setdefault(lead.id, [])
        known = {who.id for who in told}
        new = [sheet.who for sheet in named_sheets(context, self.to) if sheet.owner not in known]
        if not new:
            raise Refusal("They know of “{name}” already. Leave out `to` to tell everyone.", name=lead.name)
        told += new
        context.emit(LeadPassed(to=new))
        context.confirm(LeadConfided(name=lead.name, to=new))


class ShareLead(Action):
    """A player tells the table of a lead that was confided to them."""

    name: str | None = None

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        own = [(lead.name, lead) for lead in hunt.confided_to(context.actor.id)]
        if not own:
            raise Refusal("You have no lead that the table lacks. `/lead list` shows what is known.")
        shared = (lead.name for lead in hunt.plan.leads if lead.id in hunt.found)
        lead = pick_one(self.name, own, "lead of your own", unavailable=shared)
        context.emit(
            LeadShared(who=next(who for who in hunt.confided[lead.id] if who.id == context.actor.id))
        )
        reveal_lead(context, lead, *_known_trails_to(hunt, lead))


def _unknown_lead(hunt: Hunt, typed: str) -> Lead:
    """Return the lead that `typed` names, refusing one that the table has found already."""
    lead = find_lead(hunt.plan, typed)
    if lead.id in hunt.found:
        raise Refusal(
            "The players know of “{name}” already. `/lead list` shows what they have.", name=lead.name
        )
    return lead


def _known_trails_to(hunt: Hunt, lead: Lead) -> list[Lead]:
    """Return the leads that the table has found and that point to this one."""
    return [each for each in hunt.plan.leads if each.id in hunt.found and lead.id in each.leads_to]


def _unused_name(plan: Plan, typed: str, own: Lead | None) -> str:
    """Return a typed name for a lead, tidied, refusing it if any lead but `own` has it."""
    name = tidy_name(typed)
    if any(fold(lead.name) == fold(name) and lead is not own for lead in plan.leads):
        raise Refusal("There is a lead called “{name}”. Change it with `/lead edit`.", name=name)
    return name


def can_wait(plan: Plan, hunt: Hunt | None) -> list[Entry | Tag]:
    """Return all that can wait at a lead: the plan's opponents, clocks, tasks and tables, and those added in play."""
    return [*playable_parts(plan), *(improvised_tags(hunt, plan) if hunt else ())]


def waiting_key(part: Entry | Tag) -> str:
    """Return the key by which a form names an opponent, clock, task or table that can wait at a lead."""
    return name_hash(_waiting_name(part))


def _waiting_name(part: Entry | Tag) -> str:
    """Return a part's name with its kind in brackets, which tells namesakes apart."""
    return f"{part.name} ({link_field(part)})"


def link_field(part: Entry | Tag) -> str:
    """Return the name of the field in which a lead links to this kind of part."""
    if isinstance(part, Tag):
        return f"{part.kind}s"
    kinds = {Lead: "leads_to", PreparedOpponent: "opponents", PreparedClock: "clocks", PreparedTask: "tasks"}
    return next((field for kind, field in kinds.items() if isinstance(part, kind)), "tables")


def _link(context: Context, plan: Plan, source: Lead, part: Entry | Tag) -> None:
    """Link a lead to another lead or a part, unless it is linked already. One that was added in play joins the plan."""
    if isinstance(part, Tag):
        part = add_to_plan(context, plan, part)
    if source is part:
        raise Refusal("A lead cannot lead to itself. Name two different leads.")
    field = link_field(part)
    links: list[str] = getattr(source, field)
    if part.id not in links:
        if len(links) == limits.LINKS:
            links[:] = [each.id for each in plan.links_of(source)[field]]
        limits.check_room(links, limits.LINKS, "links from one lead")
        links.append(part.id)
    context.confirm(LeadEdited(name=source.name, how="linked", other=part.name))


class AddClue(Action):
    interlude = True

    text: str
    lead: str = ""

    def apply(self, context: Context) -> None:
        hunt, writer = context.game.hunt or context.hunt, context.actor.id
        is_admin_alone = context.by_admin and writer not in context.game.sheets
        by = "Admin" if is_admin_alone else find_sheet(context.game, writer, context.actor).name
        text, lead = _clue_text(self.text), _known_lead(hunt, self.lead, writer)
        own = next((each for each in context.table.notebooks() if each.writer == writer), None)
        notebook = context.edit(own) if own else context.write(Notebook(writer=writer))
        limits.check_room(notebook.clues, limits.CLUES, "clues of your own at a table")
        notebook.clues.append(
            Clue(
                id=context.new_id(),
                name=_clue_name(text),
                text=text,
                hunt=hunt.id,
                by=by,
                lead=lead.id if lead else "",
            )
        )
        context.emit(ClueAdded(by=by, text=text, lead=lead.name if lead else ""))


class EditClue(Action):
    """Change or remove one of the actor's own clues. None leaves a field as it is."""

    interlude = True

    name: str | None = None
    text: str | None = None
    lead: str | None = None
    remove: bool = False

    def apply(self, context: Context) -> None:
        stored, found = find_own_clue(context.table, context.actor.id, self.name)
        notebook = context.edit(stored)
        clue = next(each for each in notebook.clues if each.id == found.id)
        if self.remove:
            notebook.clues.remove(clue)
        if self.text is not None and not self.remove:
            clue.text = _clue_text(self.text)
            clue.name = _clue_name(clue.text)
        if self.lead is not None and not self.remove:
            lead = _known_lead(context.game.hunt or context.hunt, self.lead, context.actor.id)
            clue.lead = lead.id if lead else ""
        if notebook == stored:
            raise Refusal("That would leave the clue as it is.")
        context.confirm(ClueChanged(how="removed" if self.remove else "edited"))


def _clue_text(typed: str) -> str:
    """Tidy a clue's text, refusing an empty one."""
    if text := tidy_text(typed):
        return text
    raise Refusal("That clue is empty. Write what you found, or use `/clue remove`.")


def _clue_name(text: str) -> str:
    """Return a clue's name, which is the start of its text."""
    return excerpt(tidy_line(text, limits.TEXT), limits.NAME)


def _known_lead(hunt: Hunt, typed: str, writer: int) -> Lead | None:
    """Return the found lead that a clue is to be filed under, or None if none was typed."""
    known = [(lead.name, lead) for lead in hunt.plan.leads if lead.id in hunt.found]
    if any(fold(lead.name) == fold(typed) for lead in hunt.confided_to(writer)):
        raise Refusal("Everyone reads the clues, and the table lacks that lead. Use `/lead share` first.")
    return pick(typed, known, "known lead") if typed else None


def clues_of(table: Table, hunt: str) -> list[Clue]:
    """Return everyone's clues for one hunt, the oldest first."""
    clues = [clue for notebook in table.notebooks() for clue in notebook.clues if clue.hunt == hunt]
    return sorted(clues, key=_age)


def own_clues(table: Table, user: int) -> list[tuple[Notebook, Clue]]:
    """Return a user's clues from every hunt with their notebooks, the latest first.

    Two tables that have merged can leave someone two notebooks.
    """
    own = [
        (notebook, clue)
        for notebook in table.notebooks()
        if notebook.writer == user
        for clue in notebook.clues
    ]
    return sorted(own, key=lambda pair: _age(pair[1]), reverse=True)


def find_own_clue(table: Table, user: int, typed: str | None) -> tuple[Notebook, Clue]:
    own = own_clues(table, user)
    if not own:
        raise Refusal("You have written no clue at this table. `/clue add` adds one.")
    by_id = next((pair for pair in own if pair[1].id == typed), None)
    return by_id or pick_one(typed, [(pair[1].name, pair) for pair in own], "clue of your own")


def _age(clue: Clue) -> tuple[int, str]:
    """Return a key that sorts clues from the oldest to the newest."""
    return len(clue.id), clue.id
