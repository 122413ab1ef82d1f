"""The investigation web."""

from rules import limits
from rules.actions.base import Action, AdminAction
from rules.actions.prep import PlanAction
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
from rules.effects.parts import playable_parts
from rules.effects.plans import changing_plan, edit_plan, find_lead, reveal_lead, warn_of_gaps
from rules.effects.roster import named_sheets
from rules.events.desk import LeadConfided, LeadEdited, LeadPassed, LeadShared
from rules.names import fold, handle, pick, pick_one, tidy_name, tidy_section
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.turn import Turn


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

    def apply(self, turn: Turn) -> None:
        if self.remove:
            RemoveLead(name=self.old or "", prepared=self.prepared).apply(turn)
            return
        plan, _ = edit_plan(turn, self.prepared)
        found_at = [self.found_at] if isinstance(self.found_at, str) else self.found_at or []
        sources = [find_lead(plan, typed) for typed in found_at if typed]
        if self.old is None:
            limits.check_room(plan.leads, limits.LEADS, "leads in a hunt")
            lead = Lead(id=turn.new_id(), name=_unused_name(plan, self.name or "", None))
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
        turn.confirm(LeadEdited(name=lead.name, how="edited" if self.old else "added"))
        for source in sources:
            _link(turn, plan, source, lead)
        if self.leads_to is not None:
            lead.leads_to = []
            for typed in self.leads_to:
                _link(turn, plan, lead, find_lead(plan, typed))
        if self.waiting is not None:
            lead.opponents, lead.clocks, lead.tasks, lead.tables = [], [], [], []
            keyed = [(_waiting_name(part), part) for part in playable_parts(plan)]
            for typed in self.waiting:
                _link(turn, plan, lead, pick(typed, keyed, "opponent, clock or table"))
        with changing_plan(turn):
            lead.opening = lead.opening if self.opening is None else self.opening
        warn_of_gaps(turn, plan)


class LinkLeads(PlanAction):
    source: str
    to: str
    remove: bool = False

    def apply(self, turn: Turn) -> None:
        plan, _ = edit_plan(turn, self.prepared)
        source = find_lead(plan, self.source)
        linkable = {each.name: each for each in (*playable_parts(plan), *plan.leads)}
        lead = pick(self.to, linkable.items(), "lead", "`/lead add` adds one.")
        if not self.remove:
            _link(turn, plan, source, lead)
        elif lead.id in (links := getattr(source, _list_of(lead))):
            links.remove(lead.id)
            turn.confirm(LeadEdited(name=source.name, how="unlinked", other=lead.name))
        else:
            raise Refusal("“{source}” does not lead to “{name}”.", source=source.name, name=lead.name)
        warn_of_gaps(turn, plan)


class RemoveLead(PlanAction):
    name: str

    def apply(self, turn: Turn) -> None:
        plan, _ = edit_plan(turn, self.prepared)
        lead = find_lead(plan, self.name)
        plan.leads.remove(lead)  # links to it stay, unseen, in case it is restored
        turn.confirm(LeadEdited(name=lead.name, how="removed"))
        warn_of_gaps(turn, plan)


class RevealLead(AdminAction):
    name: str
    through: str | None = None

    def apply(self, turn: Turn) -> None:
        hunt = turn.hunt
        lead = _unknown_lead(hunt, self.name)
        trails = _known_trails_to(hunt, lead)
        if self.through is not None:
            trails = [find_lead(hunt.plan, self.through)]
            if trails[0].id not in hunt.found:
                raise Refusal(
                    "The players do not know of “{name}” yet. Reveal it first.", name=trails[0].name
                )
        reveal_lead(turn, lead, *trails)


class ConfideLead(AdminAction):
    """For a split party. The table learns who has been given a lead, and not which."""

    secret = True

    name: str
    to: str = ""

    def apply(self, turn: Turn) -> None:
        hunt = turn.hunt
        lead = _unknown_lead(hunt, self.name)
        told = hunt.confided.setdefault(lead.id, [])
        known = {who.id for who in told}
        new = [sheet.who for sheet in named_sheets(turn, self.to) if sheet.owner not in known]
        if not new:
            raise Refusal("They know of “{name}” already. Leave out `to` to tell everyone.", name=lead.name)
        told += new
        turn.emit(LeadPassed(to=new))
        turn.confirm(LeadConfided(name=lead.name, to=new))


class ShareLead(Action):
    """A player tells the table of a lead that was confided to them."""

    name: str | None = None

    def apply(self, turn: Turn) -> None:
        hunt = turn.hunt
        own = [(lead.name, lead) for lead in hunt.confided_to(turn.actor.id)]
        if not own:
            raise Refusal("You have no lead that the table lacks. `/lead list` shows what is known.")
        shared = (lead.name for lead in hunt.plan.leads if lead.id in hunt.found)
        lead = pick_one(self.name, own, "lead of your own", unavailable=shared)
        turn.emit(LeadShared(who=next(who for who in hunt.confided[lead.id] if who.id == turn.actor.id)))
        reveal_lead(turn, lead, *_known_trails_to(hunt, lead))


def _unknown_lead(hunt: Hunt, typed: str) -> Lead:
    lead = find_lead(hunt.plan, typed)
    if lead.id in hunt.found:
        raise Refusal(
            "The players know of “{name}” already. `/lead list` shows what they have.", name=lead.name
        )
    return lead


def _known_trails_to(hunt: Hunt, lead: Lead) -> list[Lead]:
    return [each for each in hunt.plan.leads if each.id in hunt.found and lead.id in each.leads_to]


def _unused_name(plan: Plan, typed: str, own: Lead | None) -> str:
    name = tidy_name(typed)
    if any(fold(lead.name) == fold(name) and lead is not own for lead in plan.leads):
        raise Refusal("There is a lead called “{name}”. Change it with `/lead edit`.", name=name)
    return name


def waiting_key(part: Entry) -> str:
    return handle(_waiting_name(part))


def _waiting_name(part: Entry) -> str:
    return f"{part.name} ({_list_of(part)})"


def _list_of(part: Entry) -> str:
    """Which of a lead's lists would name it."""
    kinds = {Lead: "leads_to", PreparedOpponent: "opponents", PreparedClock: "clocks", PreparedTask: "tasks"}
    return next((field for kind, field in kinds.items() if isinstance(part, kind)), "tables")


def _link(turn: Turn, plan: Plan, source: Lead, part: Entry) -> None:
    if source is part:
        raise Refusal("A lead cannot lead to itself. Name two different leads.")
    field = _list_of(part)
    links: list[str] = getattr(source, field)
    if part.id not in links:
        if len(links) == limits.LINKS:
            links[:] = [each.id for each in plan.links_of(source)[field]]
        limits.check_room(links, limits.LINKS, "links from one lead")
        links.append(part.id)
    turn.confirm(LeadEdited(name=source.name, how="linked", other=part.name))
