"""The leads as a list, a map and a page each, and the cards that reveal them.

The Admin sees all of them, and anyone else only those that are known.
"""

import re
from collections.abc import Iterator
from typing import get_args

from cogs.cards import Card, Upload, tells
from cogs.controls.buttons import MOST_OPTIONS, AdminScreen, Option, PlanScreen, Style
from cogs.controls.forms import Dropdown, ModalForm
from cogs.features.anomaly import AnswerForm, FactForm
from cogs.features.common import fields
from cogs.features.common.phrases import (
    FACTS,
    LEAD_ICONS,
    fact_name,
    names,
    offer_steps,
    part_line,
    part_steps,
    warn_unreachable,
)
from cogs.features.common.screens import Panel, PictureForm, ShowLeads, ShowMap, ShowPlan
from cogs.features.leads.clues import clue_controls, clue_lines
from cogs.features.leads.lead_commands import LeadForm, LinksForm
from cogs.pictures.background_drawing import map_picture
from cogs.pictures.shapes import MapLead
from cogs.screens import Viewer, draws
from rules.documents.plan import Entry, Fact, Lead, LeadKind, Plan
from rules.events.leads import (
    FactsUnreachable,
    LeadConfided,
    LeadEdited,
    LeadPassed,
    LeadRevealed,
    LeadShared,
)
from rules.features.anomaly import MarkTrauma
from rules.features.leads import ConfideLead, RevealLead, ShareLead, clues_of
from rules.features.pictures import SendHandout
from rules.features.prep.builder import written_trauma
from rules.intents import refuse_unused
from rules.mechanics.anomaly import find_trauma
from rules.mechanics.plans import find_lead
from rules.names import excerpt, name_hash
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.views import LeadView, confided_leads, known_leads

LEADS_A_PAGE = 20
_ADMINS_ALONE = "A prepared hunt's leads are for the Admin alone."

BRIEF_FACT = 200

_BETWEEN_WORDS = re.compile(r"\W+")

_LEAD_EDITED = {
    "added": "✅ Added the lead **{name}**.",
    "edited": "✅ Saved the lead **{name}**.",
    "removed": "Removed the lead **{name}**.",
    "linked": "✅ **{name}** leads to **{other}**.",
    "unlinked": "**{name}** no longer leads to **{other}**.",
}


def _known(viewer: Viewer, *, for_all: bool = False) -> tuple[list[LeadView], list[LeadView]]:
    """Return the leads that the table knows, and those that this player alone does. Refuse if there are none."""
    hunt = viewer.table.game.hunt or viewer.table.hunt
    leads, own = known_leads(hunt), [] if for_all else confided_leads(hunt, viewer.actor.id)
    if not (leads or own):
        raise Refusal(
            "No lead is known yet. The Admin adds to this list with `/lead reveal`, and anyone with `/clue add`."
        )
    return leads, own


@draws
def _show_leads(viewer: Viewer, screen: ShowLeads) -> Card:
    """List the leads: all of them for the Admin, and for a player those that they know."""
    if viewer.by_admin:
        return _all_leads(viewer, screen)
    refuse_unused(_ADMINS_ALONE, prepared=screen.prepared)
    hunt = viewer.table.game.hunt or viewer.table.hunt
    clues = clues_of(viewer.table, hunt.id)
    leads, own = (known_leads(hunt), confided_leads(hunt, viewer.actor.id)) if clues else _known(viewer)
    about = {lead.id: lead.name for lead in hunt.plan.leads if lead.id in hunt.found}
    card = viewer.card("l")
    card.head("Leads")
    for lead in (*own, *leads):
        template = "{icon}**{name}**" + (" · through {through}" if lead.through else "")
        template += " · *not shared yet*" * (lead in own)
        card.line(template, icon=LEAD_ICONS[lead.kind], name=lead.name, through=lead.through)
        card.quote(lead.description)
        clue_lines(card, (clue for clue in clues if about.get(clue.lead) == lead.name))
    if loose := [clue for clue in clues if clue.lead not in about]:
        card.head("Clues and notes")
        clue_lines(card, loose)
    if viewer.table.game.running:
        shares = [card.option("{name}", ShareLead(name=name_hash(lead.name)), name=lead.name) for lead in own]
        card.menu("Share with the table", shares[:MOST_OPTIONS])
    clue_controls(viewer, card, hunt)
    if leads or own:
        card.button("Map", ShowMap())
    return card


def _all_leads(viewer: Viewer, screen: ShowLeads) -> Card:
    """Draw one page of the Admin's list of every lead in a hunt."""
    key, plan = viewer.plan(screen)
    found = {} if key else viewer.table.hunt.found
    # The menus can hold only so many, so this list turns its own pages.
    start = max(0, min(screen.start, len(plan.leads) - 1)) // LEADS_A_PAGE * LEADS_A_PAGE
    card = viewer.secret_card(f"l{start or ''}")
    card.head("Leads: {title}", title=plan.label)
    if not plan.leads:
        card.line(
            "There are none yet. A lead is a person, a place or a thing that tells the players something."
        )
    elif facts := plan.unreachable_facts(frozenset(found)):
        warn_unreachable(card, facts)
    shown = plan.leads[start : start + LEADS_A_PAGE]
    trails = plan.trails()
    for lead in shown:
        _lead_line(card, lead, lead.id in found, trails[lead.id])
        if not key and (told := viewer.table.hunt.confided.get(lead.id)):
            card.lines[-1] += card.voice.say(" · *known to {who} alone*", who=names(told))
    if not key and (clues := clues_of(viewer.table, viewer.table.hunt.id)):
        card.head("The players' clues")
        clue_lines(card, clues)
    hidden = [lead for lead in shown if not key and lead.id not in found]
    card.menu(
        "Reveal a lead",
        [card.option("{name}", RevealLead(name=name_hash(lead.name)), name=lead.name) for lead in hidden],
    )
    edits = [
        card.option("{name}", ShowLead(name=name_hash(lead.name), prepared=key), name=lead.name)
        for lead in shown
    ]
    card.menu("Read or edit a lead", edits)
    new = [
        card.option(f"Add a lead: a {kind}", LeadForm(kind=kind, prepared=key)) for kind in get_args(LeadKind)
    ]
    card.menu("Add a lead…", new)
    if hidden:
        card.button("Reveal to some…", ConfideForm(start=start))
    if plan.leads:
        card.button("Map", ShowMap(prepared=key))
    card.button("Back", ShowPlan(prepared=key) if key else Panel())
    if start:
        card.button("Earlier leads", ShowLeads(prepared=key, start=start - LEADS_A_PAGE))
    if start + LEADS_A_PAGE < len(plan.leads):
        card.button("Later leads", ShowLeads(prepared=key, start=start + LEADS_A_PAGE))
    return card


def _lead_line(card: Card, lead: Lead, known: bool, trails: list[Lead]) -> None:
    """Add a lead's line to the Admin's list: its name, whether it is known, its facts and where it leads."""
    template = "{icon}**{name}**" + (" *(known)*" if known else " *(opening)*" if lead.opening else "")
    template += (" · gives {facts}" if lead.gives else "") + (" → {links}" if trails else "")
    facts = [fact_name(fact) for fact in lead.gives]
    card.line(
        template,
        icon=LEAD_ICONS[lead.kind],
        name=lead.name,
        facts=facts,
        links=[each.name for each in trails],
    )


class ConfideForm(AdminScreen):
    start: int = 0  # of the page of leads that it offers


@draws
def _confide_form(viewer: Viewer, screen: ConfideForm) -> ModalForm:
    """Draw the form in which the Admin reveals a lead to only some of the players."""
    hunt = viewer.table.hunt
    shown = hunt.plan.leads[screen.start : screen.start + LEADS_A_PAGE]
    hidden = {name_hash(lead.name): lead.name for lead in shown if lead.id not in hunt.found}
    if not hidden:
        raise Refusal("The players know of those leads already.")
    lead = Dropdown(name="name", label="Which lead?", options=hidden, required=True)
    to = fields.executioners("to", "To whom?", fields.in_hunt(viewer), several=True)
    to.required, to.hint = True, "The others learn who has a lead, and not which."
    return ModalForm(title="Reveal a lead to some", kind=ConfideLead, fixed={}, fields=[lead, to])


@draws
async def _show_map(viewer: Viewer, screen: ShowMap) -> Card:
    """Draw the map of leads: the whole of it for the Admin, otherwise only what is known."""
    whole = viewer.by_admin and not screen.share
    if not whole:
        refuse_unused(_ADMINS_ALONE, prepared=screen.prepared)
    leads = _whole_web(viewer, screen) if whole else _known_web(*_known(viewer, for_all=screen.share))
    card = viewer.secret_card() if whole else viewer.card()
    card.public = screen.share
    card.head("The whole investigation" if whole else "What is known so far")
    if not card.settings.plain:
        picture, numbered = await map_picture(leads)
        card.upload = Upload("map.png", picture, f"A map of {len(leads)} leads and the links between them.")
        for number, name in numbered:  # names that the font cannot draw
            card.line("**#{number}** {name}", number=number, name=name)
        card.button("Read it as a list", ShowLeads(prepared=screen.prepared))
        return card
    for lead in leads:
        card.line("**{name}**" + (" → {links}" if lead.leads_to else ""), name=lead.name, links=lead.leads_to)
    return card


def _whole_web(viewer: Viewer, screen: ShowMap) -> list[MapLead]:
    """Return every lead of the hunt, known or not, ready to be drawn on the Admin's map."""
    key, plan = viewer.plan(screen)
    if not plan.leads:
        raise Refusal("This hunt has no leads to draw. `/lead add` adds one.")
    found = {} if key else viewer.table.hunt.found
    trails = plan.trails()
    return [
        MapLead(
            lead.name,
            lead.kind,
            lead.id in found,
            lead.opening,
            tuple(map(fact_name, lead.gives)),
            tuple(each.name for each in trails[lead.id]),
        )
        for lead in plan.leads
    ]


def _known_web(shared: list[LeadView], own: list[LeadView]) -> list[MapLead]:
    """Return the known leads for the map, with only the links that the players have followed."""
    leads = [*shared, *own]
    return [
        MapLead(
            lead.name,
            lead.kind,
            True,
            lead.opening,
            (),
            tuple(to.name for to in leads if lead.name in to.through),
        )
        for lead in leads
    ]


class ShowLead(PlanScreen):
    name: str


@draws
def _show_lead(viewer: Viewer, screen: ShowLead) -> Card:
    """Show the Admin one lead, with its notes and controls."""
    key, plan = viewer.plan(screen)
    by_id = (each for each in plan.leads if name_hash(each.id) == screen.name)  # which outlasts a rename
    lead = next(by_id, None) or find_lead(plan, screen.name)
    screen.name = name_hash(lead.name)
    return lead_card(viewer, key, plan, lead)


def lead_card(viewer: Viewer, key: str | None, plan: Plan, lead: Lead) -> Card:
    """Draw one lead for the Admin: its notes, all that follows from it, and a control for each next step."""
    hunt = None if key else viewer.table.hunt
    found = hunt.found if hunt else {}
    card = viewer.secret_card("d" + name_hash(lead.id))
    card.head("{icon}{name}", icon=LEAD_ICONS[lead.kind], name=lead.name)
    card.portrait(lead.portrait, lead.name)
    if hunt and (told := hunt.confided.get(lead.id)):
        card.line("*Known to {who} alone.*", who=names(told))
    elif hunt and lead.id not in found:
        card.line("*The players do not know of it yet.*")
    if lead.notes:
        card.line("**Your notes**")
        card.line("{notes}", notes=lead.notes)
    links = plan.links_of(lead)
    trails, waiting = links.pop("leads_to"), [part for parts in links.values() for part in parts]
    with card.field("It can give them"):
        for fact in lead.gives:
            _fact_line(card, plan, hunt, fact)
    with card.field("It leads to"):
        for trail in trails:
            card.line("{name}" + " *(known)*" * (trail.id in found), name=trail.name)
    with card.field("Waiting here"):
        for part in waiting:
            part_line(card, part)
        for handout in lead.handouts:
            card.line("**{name}** · handout", name=handout.name)
    with card.field("The players read"):
        card.quote(lead.description)
    if hunt:
        with card.field("The players' clues"):
            clue_lines(card, (clue for clue in clues_of(viewer.table, hunt.id) if clue.lead == lead.id))
        offer_steps(card, list(_steps(card, hunt, lead, trails, waiting)))
    card.menu("Read a linked lead", _linked(card, key, plan, lead, trails)[:MOST_OPTIONS])
    card.button("Edit…", LeadForm(old=name_hash(lead.name), prepared=key))
    card.button("Links…", LinksForm(name=name_hash(lead.name), prepared=key))
    card.button("Add a picture…", PictureForm(of=name_hash(lead.id), prepared=key))
    card.button("All leads", ShowLeads(prepared=key, start=plan.leads.index(lead)), Style.MAIN)
    return card


def _fact_line(card: Card, plan: Plan, hunt: Hunt | None, fact: Fact) -> None:
    """Add a line for a fact that a lead gives: the start of its text, or that it has been told."""
    if hunt and not any(_fact_steps(card, hunt, fact)):
        card.line("**{fact}** *(told)*", fact=fact_name(fact))
        return
    if fact == "host":
        text = " ".join(each.host or each.host_description for each in plan.anomalies)
    elif fact == "palace":
        text = plan.palace or plan.palace_description
    elif fact in plan.critical_facts():
        profile, index = written_trauma(plan, _trauma_number(fact))
        text = profile.traumas[index].answer or profile.traumas[index].description
    else:
        return
    template = "**{fact}**" + ": {text}" * bool(text.strip())
    card.line(template, fact=fact_name(fact), text=excerpt(" ".join(text.split()), BRIEF_FACT))


def _steps(card: Card, hunt: Hunt, lead: Lead, trails: list[Entry], waiting: list[Entry]) -> Iterator[Option]:
    """Yield the Admin's menu options for a lead: reveal it or where it leads, tell a fact, show a handout."""
    own, is_known = name_hash(lead.name), lead.id in hunt.found
    if not is_known:
        yield card.option("Reveal this lead", RevealLead(name=own))
    for trail in trails:
        if is_known and trail.id not in hunt.found:
            yield card.option(
                "Reveal: {name}", RevealLead(name=name_hash(trail.name), through=own), name=trail.name
            )
    for fact in lead.gives if is_known or lead.id in hunt.confided else ():
        yield from _fact_steps(card, hunt, fact)
    yield from part_steps(card, hunt, waiting, own)
    for handout in lead.handouts:
        yield card.option("Show: {name}", SendHandout(picture=handout.picture), name=handout.name)


def _fact_steps(card: Card, hunt: Hunt, fact: Fact) -> Iterator[Option]:
    """Yield the Admin's menu options that tell the players a fact. There are none once it is told."""
    if fact == "host" or fact == "palace":
        for anomaly in hunt.anomalies if fact == "host" else hunt.anomalies[:1]:
            if fact not in anomaly.revealed:
                letter = f" {hunt.letter(anomaly)}".rstrip() * (fact == "host")
                yield card.option(f"Tell: {FACTS[fact]}{letter}…", FactForm(what=fact, which=anomaly.key))
    elif fact in hunt.plan.critical_facts():
        number = _trauma_number(fact)
        anomaly, index = find_trauma(hunt, number)
        if anomaly.traumas[index] == "hidden":
            yield card.option(f"Trauma {number} is discovered", MarkTrauma(number=number, state="discovered"))
        elif str(number) not in anomaly.revealed:
            yield card.option(f"Post answer {number}…", AnswerForm(number=number))


def _trauma_number(fact: Fact) -> int:
    """Return the trauma's number in a fact such as "answer2"."""
    return int(fact.removeprefix("answer"))


def _linked(card: Card, key: str | None, plan: Plan, lead: Lead, trails: list[Entry]) -> list[Option]:
    """Return menu options that open the leads which lead here, follow from here or are named in the notes."""
    ways = {each.name: "It leads here" for each in plan.leads if lead.id in each.leads_to}
    ways |= {each.name: "This leads to it" for each in trails}
    for each in _named_in_notes(plan, lead):
        ways.setdefault(each.name, "Your notes name it")
    return [
        card.option("{name}", ShowLead(name=name_hash(name), prepared=key), way, name=name)
        for name, way in ways.items()
    ]


def _named_in_notes(plan: Plan, lead: Lead) -> list[Lead]:
    """Return the other leads that a lead's notes name. Prose that was not written for the bot has no links."""
    notes = f" {_words(lead.notes)} "
    names = ((each, _words(each.name).removeprefix("the ")) for each in plan.leads if each.id != lead.id)
    return [each for each, name in names if name and f" {name} " in notes]


def _words(text: str) -> str:
    """Return text in lower case with only spaces between its words, for matching."""
    return _BETWEEN_WORDS.sub(" ", text.casefold()).strip()


@tells
def _lead_edited(card: Card, event: LeadEdited) -> None:
    card.line(_LEAD_EDITED[event.how], name=event.name, other=event.other)


@tells
def _lead_revealed(card: Card, event: LeadRevealed) -> None:
    template = "{icon}Lead: **{name}**" + (", found through {through}" if event.through else "")
    card.line(template, icon=LEAD_ICONS[event.kind], name=event.name, through=event.through)
    card.quote(event.description)


@tells
def _lead_passed(card: Card, event: LeadPassed) -> None:
    """Tell the table that some players have a lead of their own, without naming the lead."""
    card.line("✉️ The Admin has a lead for **{who}** alone.", who=names(event.to))
    card.button("Read it", ShowLeads(), Style.MAIN)
    card.ping(*[who.id for who in event.to])


@tells
def _lead_confided(card: Card, event: LeadConfided) -> None:
    """Confirm to the Admin which lead went to which players."""
    card.line("✉️ **{name}** went to {who} alone.", name=event.name, who=names(event.to))


@tells
def _lead_shared(card: Card, event: LeadShared) -> None:
    card.line("**{who}** tells the others what they found.", who=event.who)


@tells
def _facts_unreachable(card: Card, event: FactsUnreachable) -> None:
    """Warn the Admin of facts that no trail of leads reaches."""
    warn_unreachable(card, event.facts)
