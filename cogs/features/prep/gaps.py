"""Pointing out what a hunt still lacks, with the controls and forms that fill each gap."""

from msgspec.structs import replace

from cogs.cards import Card
from cogs.controls.buttons import MOST_OPTIONS, Button, Option, PlanScreen, Screen, Style
from cogs.controls.forms import MOST_INPUTS, Dropdown, Input, ModalForm
from cogs.features.common.phrases import fact_name, letter_at, warn_unreachable
from cogs.features.common.screens import EntryForm, PlanForm
from cogs.features.leads.lead_commands import LeadForm
from cogs.screens import Viewer, draws
from rules.documents.gaps import Gap, GapKind, gaps_in
from rules.documents.plan import DOMAINS, TRAUMAS, Lead, Plan
from rules.features.leads import PlaceFacts, WriteLead
from rules.features.prep.random_hunts import PART_FOR_GAP, RollPart
from rules.names import name_hash
from rules.refusal import Stale, Term
from rules.state.hunt import Hunt

STORY_GAPS: tuple[GapKind, ...] = ("incident", "host", "answers", "palace", "name")  # which one form fills

_NAMES: dict[GapKind, str] = {
    "incident": "an incident",
    "host": "a host",
    "palace": "a palace",
    "name": "a name",
    "leads": "leads",
    "opening": "an opening lead",
    "trails": "a trail to each secret",
    "clock": "a clock",
}


def show_gaps(card: Card, plan: Plan, key: str | None, hunt: Hunt | None) -> bool:
    """Add what a hunt still lacks to a card, and return whether it lacks anything.

    It adds a menu and then two buttons, whose row the card's own buttons can join.
    """
    gaps = gaps_in(plan, frozenset(hunt.found if hunt else ()))
    if not gaps:
        return False
    card.gap()
    if named := [_gap_name(plan, gap) for gap in gaps if gap.kind != "trails"]:
        card.line("⚠️ It still lacks: **{gaps}**.", gaps=named)
    for gap in gaps:
        if gap.facts:
            warn_unreachable(card, list(gap.facts))
    options = [
        card.option("Write {gap}…", _form_for(plan, gap, key), gap=_gap_name(plan, gap)) for gap in gaps
    ]
    if len(gaps) > 1:
        rolls = {(PART_FOR_GAP[gap.kind], _letter(plan, gap)): gap for gap in gaps}
        options += [_roll_option(card, plan, gap, key) for gap in rolls.values()]
        card.menu("Write or roll one of them…", options)
    if gaps[0].kind in STORY_GAPS:
        story = PlanForm(part="story", prepared=key, which=_letter(plan, gaps[0]))
        card.button("Write the story…", story, Style.MAIN)
    else:
        card.controls.append(Button(options[0].label, options[0].intent, Style.MAIN))
    card.button("Roll what it lacks", RollPart(part="lacking", prepared=key))
    return True


def _letter(plan: Plan, gap: Gap) -> str | None:
    """Return the letter of the anomaly that a gap goes with, if the hunt has two. The hunt's own go with the first."""
    return letter_at(plan, gap.position or 0)


def _for_anomaly(plan: Plan, gap: Gap, name: str) -> Term:
    letter = _letter(plan, gap)
    return Term(f"{name} for anomaly {letter}" if letter and gap.position is not None else name)


def _roll_option(card: Card, plan: Plan, gap: Gap, key: str | None) -> Option:
    """Return the menu option that rolls the part of the hunt in which a gap lies."""
    part = PART_FOR_GAP[gap.kind]
    name, does = {
        "story": (
            _for_anomaly(plan, gap, "the story"),
            "Whatever is blank of its incident, host, answers and palace",
        ),
        "leads": (Term("leads"), "Until two trails reach each secret"),
    }.get(part, (_gap_name(plan, gap), ""))
    return card.option(
        "Roll {name}", RollPart(part=part, prepared=key, which=_letter(plan, gap)), does, name=name
    )


def _gap_name(plan: Plan, gap: Gap) -> Term:
    """Name what is lacking, such as "a host", "answers 2 and 3" or "2 more domains for anomaly B"."""
    if gap.kind == "answers":
        *others, last = map(str, gap.numbers)
        if len(gap.numbers) < TRAUMAS:
            return Term(f"answers {others[0]} and {last}" if others else f"answer {last}")
        name = "trauma answers"
    elif gap.kind == "domains":
        has = len(plan.anomalies[gap.position or 0].domains)
        name = {0: "domains", DOMAINS - 1: "one more domain"}.get(has, f"{DOMAINS - has} more domains")
    else:
        name = _NAMES[gap.kind]
    return _for_anomaly(plan, gap, name)


def _form_for(plan: Plan, gap: Gap, key: str | None) -> Screen:
    """Return the form in which the Admin writes what is lacking."""
    which = _letter(plan, gap)
    forms: dict[GapKind, Screen] = {
        "incident": PlanForm(part="incident", prepared=key),
        "host": PlanForm(part="host", prepared=key, which=which),
        "answers": PlanForm(part="answers", prepared=key, which=which),
        "palace": PlanForm(part="palace", prepared=key),
        "name": PlanForm(part="character", prepared=key, which=which),
        "domains": EntryForm(group="domains", prepared=key, which=which),
        "leads": LeadForm(prepared=key),
        "opening": OpeningForm(prepared=key),
        "trails": TrailsForm(prepared=key),
        "clock": EntryForm(group="clocks", prepared=key),
    }
    return forms[gap.kind]


class OpeningForm(PlanScreen):
    """Asks which lead the players are given at the briefing."""


@draws
def _opening_form(viewer: Viewer, screen: OpeningForm) -> ModalForm:
    key, plan = viewer.plan(screen)
    lead = _one_lead_menu("old", "Which lead do they start with?", plan.leads)
    lead.required = True
    lead.hint = "They are given it at the briefing." if key else "The hunt is running, so it is posted now."
    return ModalForm("An opening lead", WriteLead, {"prepared": key, "opening": True}, [lead])


class TrailsForm(PlanScreen):
    """Asks which lead gives each of the critical facts that no trail reaches."""


@draws
def _trails_form(viewer: Viewer, screen: TrailsForm) -> ModalForm:
    key, plan = viewer.plan(screen)
    known = frozenset(() if key else viewer.table.hunt.found)
    facts, reached = plan.unreachable_facts(known), plan.reachable_leads(known)
    if not facts:
        raise Stale("A trail reaches every secret now.")
    leads = sorted(plan.leads, key=lambda lead: lead.id not in reached)
    unreached = {name_hash(lead.name): "No trail reaches it yet" for lead in leads if lead.id not in reached}
    inputs: list[Input] = [
        replace(
            _one_lead_menu(fact, f"{fact_name(fact)}: which lead gives it?", leads), descriptions=unreached
        )
        for fact in facts[:MOST_INPUTS]
    ]
    return ModalForm("A trail to each secret", PlaceFacts, {"prepared": key}, inputs)


def _one_lead_menu(name: str, label: str, leads: list[Lead]) -> Dropdown:
    """Return a form's menu for picking one of a hunt's leads."""
    if not leads:
        raise Stale("This hunt has no leads now. `/lead add` adds one.")
    options = {name_hash(lead.name): lead.name for lead in leads[:MOST_OPTIONS]}
    hint = "/lead edit reaches the rest." if len(leads) > MOST_OPTIONS else ""
    return Dropdown(name=name, label=label, options=options, hint=hint)
