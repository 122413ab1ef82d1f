"""`/lead`, and the forms that write a lead and its links."""

from collections.abc import Sequence
from typing import get_args

from discord.app_commands import Transform

from cogs.commands import FeatureCog, Listed, Names, command_group, for_admin
from cogs.controls.buttons import MOST_OPTIONS, PlanScreen
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm
from cogs.features.common import fields
from cogs.features.common.options import LineOption, NameOption, Prepared, TextOption
from cogs.features.common.phrases import fact_name, part_terms
from cogs.features.common.screens import ShowLeads, ShowMap
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from rules import limits
from rules.documents.plan import Entry, Fact, Lead, LeadKind, Plan
from rules.features.leads import (
    ConfideLead,
    LinkLeads,
    RemoveLead,
    RevealLead,
    ShareLead,
    WriteLead,
    can_wait,
    waiting_key,
)
from rules.intents import refuse_unused
from rules.mechanics.plans import find_lead, find_plan
from rules.names import name_hash
from rules.refusal import Refusal

_KINDS: tuple[LeadKind, ...] = get_args(LeadKind)


@for_admin
def _suggest_leads(viewer: Viewer) -> Names:
    _, plan = find_plan(viewer.table, viewer.interaction.namespace.prepared)
    return (lead.name for lead in plan.leads)


LeadName = Transform[str, Listed(_suggest_leads)]


@for_admin
def _suggest_link_targets(viewer: Viewer) -> Names:
    key, plan = find_plan(viewer.table, viewer.interaction.namespace.prepared)
    return (each.name for each in (*plan.leads, *can_wait(plan, None if key else viewer.table.hunt)))


Linkable = Transform[str, Listed(_suggest_link_targets)]


@for_admin
def _suggest_unknown_leads(viewer: Viewer) -> Names:
    hunt = viewer.table.hunt
    return (lead.name for lead in hunt.plan.leads if lead.id not in hunt.found)


UnknownLead = Transform[str, Listed(_suggest_unknown_leads)]


def _suggest_own_leads(viewer: Viewer) -> Names:
    """Suggest the leads that were revealed to this player in private."""
    return (lead.name for lead in viewer.table.hunt.confided_to(viewer.actor.id))


OwnLead = Transform[str, Listed(_suggest_own_leads)]


class LeadCommands(FeatureCog, name="Leads"):
    lead = command_group("lead", "People, places and things to investigate")

    @lead.command()
    async def add(
        self,
        interaction: Interaction,
        name: NameOption | None = None,
        kind: LeadKind | None = None,
        found_at: LeadName | None = None,
        gives: Fact | None = None,
        opening: bool | None = None,
        description: LineOption | None = None,
        notes: TextOption | None = None,
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: add a lead, in secret. Alone, it opens a form.

        Args:
            name: What it is called
            kind: What it is
            found_at: The lead that points to it
            gives: The critical fact that it gives
            opening: The players get it at the briefing
            description: What the players read once it is revealed
            notes: For your eyes only
            prepared: A prepared hunt, in place of the running one
        """
        write = WriteLead(
            name=name,
            old=None,
            kind=kind,
            found_at=found_at,
            gives=gives and [gives],
            opening=opening,
            description=description,
            notes=notes,
        )
        untouched, write.prepared = write == WriteLead(kind=kind), prepared
        await self.answer(
            interaction, LeadForm(kind=kind or "person", prepared=prepared) if untouched else write
        )

    @lead.command()
    async def edit(
        self,
        interaction: Interaction,
        name: LeadName,
        kind: LeadKind | None = None,
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: read and change a lead in a form, or change its kind.

        Args:
            name: Which lead
            kind: What it is
            prepared: A prepared hunt, in place of the running one
        """
        change = kind and WriteLead(old=name, kind=kind, prepared=prepared)
        await self.answer(interaction, change or LeadForm(old=name, prepared=prepared))

    @lead.command()
    async def link(
        self,
        interaction: Interaction,
        source: LeadName,
        to: Linkable,
        remove: bool = False,
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: one lead points to another, or to an opponent, a clock or a table that waits there.

        Args:
            source: The lead that is found first
            to: What it points to
            remove: Take the link away
            prepared: A prepared hunt, in place of the running one
        """
        await self.answer(interaction, LinkLeads(source=source, to=to, remove=remove, prepared=prepared))

    @lead.command()
    async def remove(
        self, interaction: Interaction, name: LeadName, prepared: Prepared | None = None
    ) -> None:
        """Admin: delete a lead and its links.

        Args:
            name: Which lead
            prepared: A prepared hunt, in place of the running one
        """
        await self.answer(interaction, RemoveLead(name=name, prepared=prepared))

    @lead.command()
    async def reveal(
        self,
        interaction: Interaction,
        name: UnknownLead,
        through: LeadName | None = None,
        to: TextOption | None = None,
    ) -> None:
        """Admin: add a lead to the players' list. Your notes on it stay private.

        Args:
            name: Which lead
            through: The known lead that brought them to it
            to: Only these executioners, by name or mention, who can share it later
        """
        if to:
            refuse_unused("A lead joins the table's map when it is shared.", through=through)
        reveal = ConfideLead(name=name, to=to) if to else RevealLead(name=name, through=through)
        await self.answer(interaction, reveal)

    @lead.command()
    async def share(self, interaction: Interaction, name: OwnLead | None = None) -> None:
        """Tell the table of a lead that was revealed to you alone.

        Args:
            name: Which one, if you have several
        """
        await self.answer(interaction, ShareLead(name=name))

    @lead.command()
    async def list(self, interaction: Interaction, prepared: Prepared | None = None) -> None:
        """See the leads that are known. The Admin sees them all.

        Args:
            prepared: Admin: a prepared hunt's
        """
        await self.answer(interaction, ShowLeads(prepared=prepared))

    @lead.command()
    async def map(
        self, interaction: Interaction, share: bool = False, prepared: Prepared | None = None
    ) -> None:
        """See the known leads as a picture. The Admin sees the whole web.

        Args:
            share: Post the players' map for everyone
            prepared: Admin: a prepared hunt's
        """
        if share:
            refuse_unused("Only the running hunt has a players' map.", prepared=prepared)
        await self.answer(interaction, ShowMap(prepared=prepared, share=share))


class LeadForm(PlanScreen):
    old: str | None = None
    kind: LeadKind = "person"  # of a new one


@draws
def _lead_form(viewer: Viewer, screen: LeadForm) -> ModalForm:
    """Draw the form in which the Admin writes a new lead or edits one."""
    key, plan = viewer.plan(screen)
    lead = find_lead(plan, screen.old) if screen.old else Lead.model_construct(name="", kind=screen.kind)
    # A late form is offered by a button, made from the screen.
    screen.old = screen.old and name_hash(lead.name)
    name = fields.edit("name", "Name", lead.name, limits.NAME)
    name.required = True
    seen = fields.section("description", "What the players read", lead.description)
    notes = fields.section("notes", "Your notes", lead.notes, hint="The players never see these.")
    facts: dict[str, str] = {fact: f"It gives: {fact_name(fact).lower()}" for fact in plan.critical_facts()}
    gives = _several("gives", "Critical facts", facts, [fact for fact in lead.gives if fact in facts])
    inputs: list[Input] = [name, seen, notes, gives]
    if screen.old:
        given = "at the briefing" if key or lead.opening else "now, as an opening lead"
        ticks = [Checkbox(f"The players are given it {given}", "opening", on=lead.opening)]
        ticks += [Checkbox(f"Make it a {kind}", "kind", kind) for kind in _KINDS if kind != lead.kind]
        ticks.append(Checkbox("Remove this lead", "remove"))
        fixed = {"prepared": key, "old": screen.old}
        return ModalForm(f"Edit the {lead.kind}", WriteLead, fixed, [*inputs, Checkboxes("Details", ticks)])
    if plan.leads:
        sources = _leads_menu("found_at", "Found at", plan.leads[::-1], [])
        return ModalForm(
            f"A new {lead.kind}", WriteLead, {"prepared": key, "kind": lead.kind}, [*inputs, sources]
        )
    kind = fields.choose(viewer, "kind", "Kind", {each: each.title() for each in _KINDS}, lead.kind)
    return ModalForm(
        "The first lead", WriteLead, {"prepared": key, "opening": key is not None}, [*inputs, kind]
    )


class LinksForm(PlanScreen):
    name: str


@draws
def _links_form(viewer: Viewer, screen: LinksForm) -> ModalForm:
    """Draw the form in which the Admin picks what a lead is linked to."""
    key, plan = viewer.plan(screen)
    lead = find_lead(plan, screen.name)
    screen.name = name_hash(lead.name)
    inputs: list[Input] = []
    if others := _nearest(plan, lead):
        inputs.append(_leads_menu("leads_to", "It leads to", others, plan.trails()[lead.id]))
    sources = [each for each in others if lead.id in each.leads_to]
    if candidates := [each for each in others if each not in sources]:
        inputs.append(_leads_menu("found_at", "Also found at" if sources else "Found at", candidates, []))
    links = plan.links_of(lead)
    waiting = [part for field, parts in links.items() if field != "leads_to" for part in parts]
    if (parts := can_wait(plan, None if key else viewer.table.hunt)) and len(waiting) <= MOST_OPTIONS:
        shown = sorted(parts, key=lambda part: part not in waiting)[:MOST_OPTIONS]
        options = {waiting_key(part): part.name for part in shown}
        menu = _several("waiting", "Waiting here", options, [waiting_key(part) for part in waiting])
        menu.descriptions = {
            waiting_key(part): viewer.voice.own(
                part_terms(part) if isinstance(part, Entry) else f"{part.kind}, added in play"
            )
            for part in shown
        }
        inputs.append(menu)
    if not inputs:
        raise Refusal("There is nothing to link it to yet. `/lead add` adds another lead.")
    return ModalForm("The lead's links", WriteLead, {"prepared": key, "old": screen.name}, inputs)


def _nearest(plan: Plan, lead: Lead) -> list[Lead]:
    """Return a plan's other leads. If a menu cannot hold them all, those written closest to this one come first."""
    place = plan.leads.index(lead)
    others = [(at, each) for at, each in enumerate(plan.leads) if at != place]
    if len(others) > MOST_OPTIONS:
        others.sort(key=lambda pair: abs(pair[0] - place))
    return [each for _, each in others]


def _leads_menu(name: str, label: str, leads: Sequence[Entry], chosen: Sequence[Entry]) -> Dropdown:
    """Return a form's menu for picking several leads, with those already chosen first."""
    options = {name_hash(each.name): each.name for each in (*chosen, *leads)}
    menu = _several(
        name, label, dict([*options.items()][:MOST_OPTIONS]), [name_hash(each.name) for each in chosen]
    )
    menu.hint = "/lead link reaches the rest." if len(options) > MOST_OPTIONS else ""
    return menu


def _several(name: str, label: str, options: dict[str, str], chosen: list[str]) -> Dropdown:
    """Return a form's menu in which any number of the options can be picked."""
    return Dropdown(
        name=name, label=label, options=options, chosen=chosen, most=len(options), gives="list", edits=True
    )
