"""The hidden sheet: all of a hunt for its Admin, with what it still lacks and the controls that edit it."""

from typing import get_args

from cogs.cards import AMBER, Card
from cogs.controls.buttons import MOST_OPTIONS, Style
from cogs.features.common.phrases import (
    TICKS,
    for_the_players,
    letter_at,
    tag_text,
    target_lines,
    the_anomaly,
)
from cogs.features.common.screens import (
    ConfirmDiscard,
    ExportHunt,
    Panel,
    PlanForm,
    ShowEntries,
    ShowLeads,
    ShowParts,
    ShowPlan,
    ShowSection,
    StartForm,
    TraumaForm,
)
from cogs.features.picture_pages import ShowPictures
from cogs.features.prep.gaps import show_gaps
from cogs.features.prep.hunt_files import ShowLoaded, ShowPublicText, SortNotes, ask_for_type
from cogs.features.prep.part_pages import group_title
from cogs.features.prep.random_hunts import ShowRolling, rolling_label
from cogs.features.pressure_targets import ShowTargets
from cogs.text.vocabulary import catalogued
from cogs.text.voice import Markup, as_prose, count, one_line
from rules.documents.plan import MAX_ANOMALIES, TRAUMAS, Entry, Plan, Profile, Trace, trauma_number
from rules.documents.preferences import TableSettings
from rules.documents.trait import Trait
from rules.features.hunts import StartHunt
from rules.features.prep.parts import AnomalyGroup
from rules.features.prep.sorting import unsorted
from rules.intents import Intent
from rules.mechanics.prepared_parts import playable_parts
from rules.mechanics.pressure_targets import standing_of
from rules.mechanics.tension import pressure_effect
from rules.refusal import Term
from rules.state.hunt import Anomaly, Hunt

_UNWRITTEN = Markup("*not written yet*")


def plan_card(
    settings: TableSettings,
    plan: Plan,
    hunt: Hunt | None,
    key: str | None,
    which: str | None,
    *,
    public_slashes: bool = True,
    played: bool = False,
) -> Card:
    """Draw the hidden sheet of the running `hunt`, or else of the one prepared under `key`.

    Its buttons edit anomaly `which`.
    """
    card = Card(settings, AMBER, "p")
    card.head(
        "Hidden sheet: {title}" if hunt else "Played: {title}" if played else "Preparing: {title}",
        title=plan.label,
    )
    plan_lines(card, plan, hunt, public_slashes=public_slashes)
    letter = letter_at(plan, int(which == "B"))
    card.portrait(plan.anomalies[letter == "B"].portrait, the_anomaly(letter or ""))
    is_lacking = ask_for_type(card, plan, key) or show_gaps(card, plan, key, hunt)
    _buttons(card, plan, key, letter, Style.QUIET if is_lacking else Style.GOOD)
    return card


def hidden_sheet_for_dm(settings: TableSettings, hunt: Hunt) -> Card:
    """Draw the running hunt's hidden sheet for an Admin's DM, without the slashes that the board shows."""
    card = plan_card(settings, hunt.plan, hunt, None, None, public_slashes=False)
    card.page_of = ShowPlan()
    return card


def plan_lines(card: Card, plan: Plan, hunt: Hunt | None, *, public_slashes: bool = True) -> None:
    """Write all of a plan for the Admin and, if its hunt is running, where its anomalies stand."""
    for index, profile in enumerate(plan.anomalies):
        anomaly = hunt.anomalies[index] if hunt else None
        name_line(card, plan, index, hunt)
        if hunt and anomaly:
            state_line(card, hunt, anomaly, public_slashes=public_slashes)
        for_the_players(card, profile.description)
        _field(card, "Host", profile.host, profile.host_description)
        for place, trauma in enumerate(profile.traumas):
            state = f" *({anomaly.traumas[place]})*" if anomaly else ""
            template = f"**Trauma {trauma_number(index, place)}.** {{question}}{state}"
            card.line(template, question=catalogued(profile.question(place)))
            for_the_players(card, trauma.description)
            card.quote(as_prose(trauma.answer) or ("" if trauma.description else _UNWRITTEN))
        for group in get_args(AnomalyGroup):
            if (entries := getattr(profile, group)) or group == "domains":
                template = "**{label}**" if entries else "**{label}:** {none}"
                card.line(template, label=group_title(group), none=_UNWRITTEN)
                entry_lines(card, entries)
        _pressure_lines(card, profile, hunt)
        if hunt and anomaly:
            target_lines(card, standing_of(hunt, anomaly))
        if profile.notes:
            _field(card, "Character", profile.notes)
        card.gap()
    _field(card, "Palace", plan.palace, plan.palace_description)
    _field(card, "Incident (the players know this)", plan.incident)
    if plan.incident_notes:
        _field(card, "Your notes on the incident", plan.incident_notes)
    if plan.notes:
        _field(card, "Notes", plan.notes)
    if hunt:
        hidden_tag_lines(card, hunt, public_slashes=public_slashes)
    if others := [part.name for part in playable_parts(plan) if not isinstance(part, Trace)]:
        card.line("**Opponents, clocks and tables:** {names}", names=others)
    if plan.leads:
        card.line("**Leads:** {count}", count=len(plan.leads))


def name_line(card: Card, plan: Plan, index: int, hunt: Hunt | None) -> None:
    """Add an anomaly's name, type, form and CAT."""
    profile = plan.anomalies[index]
    card.line(
        "**{it}: {name}** · {type} · {form} · CAT {cat}",
        it=the_anomaly(letter_at(plan, index) or ""),
        name=profile.name or Term("no name yet"),
        type=profile.type_name,
        form=profile.form.title(),
        cat=hunt.cat(hunt.anomalies[index]) if hunt else profile.cat,
    )
    if hunt and hunt.anomalies[index].cat not in (None, profile.cat):
        card.lines[-1] += f" (written for CAT {profile.cat})"
    elif not (hunt or index) and plan.starts_at is not None:
        card.lines[-1] += f" (starts at CAT {plan.starts_at})"


def state_line(card: Card, hunt: Hunt, anomaly: Anomaly, *, public_slashes: bool = True) -> None:
    """Add an anomaly's execution tag, and whether it is hidden, trapped or healing."""
    length = hunt.execution_length(anomaly, card.settings.execution_base)
    states = {
        "hidden until the first fight": not anomaly.fought,
        "in its palace until pressure rises": anomaly.trapped,
        "heals as pressure rises": anomaly.healing,
        "at their mercy": anomaly.at_mercy and not anomaly.ending,
        "severe attack used": anomaly.severe_used,
        str(anomaly.ending): anomaly.ending,
    }
    tag = tag_text(card.voice, "execution", hunt.execution_name(anomaly), anomaly.slashes, length)
    if anomaly.fought and not public_slashes:
        tag = _on_the_board(card, Term(hunt.execution_name(anomaly)))
    card.lines.append(" · ".join([tag, *(state for state, holds in states.items() if holds)]))


def _on_the_board(card: Card, name: str) -> Markup:
    """Name a tag on the hidden sheet, with a note that its slashes are shown on the board."""
    return card.voice.say("**{name}** (slashes on the board)", name=name)


def hidden_tag_lines(card: Card, hunt: Hunt, *, public_slashes: bool = True) -> None:
    """Add the hidden tags, and what only the Admin knows of opponents."""
    for tag in hunt.tags:
        if tag.done or not (tag.hidden or tag.opponent):
            continue
        text = tag_text(card.voice, tag.kind, tag.name, tag.slashes, tag.length)
        if not (tag.hidden or public_slashes):
            text = _on_the_board(card, tag.name)
        if (details := tag.opponent) is None:
            card.line(
                "{tag} · hidden{when}", tag=text, when=Term(f", {TICKS[tag.ticks]}" if tag.ticks else "")
            )
            continue
        template = "{tag} · {kind} · CAT {cat}" + (" · trace" if details.trace else "")
        card.line(template, tag=text, kind=Term(details.kind), cat=details.cat)
        card.quote(catalogued(details.facts))
        card.quote(details.reactions)
        if details.special:
            card.line("> On a risk die of 1 or 2: {special}", special=details.special)


def entry_lines(card: Card, entries: list[Entry | Trait]) -> None:
    """Add a line and the texts for each of an anomaly's domains, afflictions, moves or traces."""
    for entry in entries:
        card.line(
            f"• {{name}} (tag {entry.length})" if isinstance(entry, Trace) else "• {name}", name=entry.name
        )
        for_the_players(card, entry.text if isinstance(entry, Trait) else entry.description)
        card.quote(as_prose(entry.notes))


def _field(card: Card, label: str, text: str, told: str = "") -> None:
    """Add one labelled part of the hidden sheet: the players' text and the Admin's, or that it is unwritten."""
    card.line(f"**{label}**" if text or told else f"**{label}:** {_UNWRITTEN}")
    for_the_players(card, as_prose(told))
    card.quote(as_prose(text))


def _pressure_lines(card: Card, profile: Profile, hunt: Hunt | None) -> None:
    """Add what rising pressure does for this anomaly, and what happens when it is out of control."""
    kind = profile.archetype
    card.line("**Pressure: {name}**", name=Term(kind.pressure_name))
    card.quote(catalogued(pressure_effect(hunt, profile) if hunt else profile.pressure or kind.pressure[0]))
    if not (hunt and hunt.out_of_control):
        card.line(
            "> Out of control: {effect}",
            effect=catalogued(one_line(profile.out_of_control) or kind.out_of_control),
        )


def _buttons(card: Card, plan: Plan, key: str | None, letter: str | None, start: Style) -> None:
    """Add the hidden sheet's buttons and menus. `start` is the style of the button that starts the hunt."""
    if key:
        card.button("Start this hunt", StartHunt(prepared=key), start)
    else:
        card.button("Admin panel", Panel())
    card.button("Leads", ShowLeads(prepared=key))
    if letter:
        other = "A" if letter == "B" else "B"
        card.button(f"Edit anomaly {other}", ShowPlan(prepared=key, which=other))
    else:
        card.button("Opponents and clocks", ShowParts(prepared=key))
    first = trauma_number(int(letter == "B"), 0)
    profile = plan.anomalies[letter == "B"]
    parts: list[tuple[str, Intent]] = [
        ("Type, form, CAT and name", PlanForm(part="nature", prepared=key, which=letter)),
        ("Title, incident and host", PlanForm(part="host", prepared=key, which=letter)),
        *(
            (f"Trauma {n}", TraumaForm(number=n, prepared=key, which=letter))
            for n in range(first, first + TRAUMAS)
        ),
        ("Your notes on the incident", PlanForm(part="incident", prepared=key, which=letter)),
        ("Palace and your notes", PlanForm(part="palace", prepared=key, which=letter)),
        *(
            (
                f"{group_title(group)} ({count(len(getattr(profile, group)), 'entry', 'entries')})",
                ShowEntries(group=group, prepared=key, which=letter),
            )
            for group in get_args(AnomalyGroup)
        ),
        ("Name and character", PlanForm(part="character", prepared=key, which=letter)),
        ("What its pressure does", PlanForm(part="pressure", prepared=key, which=letter)),
    ]
    if not key:
        parts.append(("What its pressure has taken", ShowTargets(which=letter)))
    if len(plan.anomalies) < MAX_ANOMALIES:
        parts.append(("Add a second anomaly", PlanForm(part="second", prepared=key)))
    parts.append(("Opponents, clocks and tables", ShowParts(prepared=key)))
    parts.append(("Pictures", ShowPictures(prepared=key)))
    parts.append(("Read all that the players will read", ShowPublicText(prepared=key)))
    if held := plan.held_quotes():
        parts.append((f"Held back from them ({count(len(held), 'quote')})", ShowLoaded(prepared=key)))
    if any(unsorted(plan)):
        parts.append(("Sort my notes", SortNotes(prepared=key)))
    parts.append(("Export as a file", ExportHunt(prepared=key)))
    if key:
        parts.append((rolling_label(plan), ShowRolling(prepared=key, which=letter)))
        parts.append(("Start at another CAT", StartForm(prepared=key)))
        parts.append(("Discard this hunt", ConfirmDiscard(prepared=key)))
    card.menu(f"Edit anomaly {letter}…" if letter else "Edit…", [card.option(*part) for part in parts])
    sections_menu(card, plan, key)


def sections_menu(card: Card, plan: Plan, key: str | None, after: int = 0) -> None:
    """Add a menu of the Admin's own sections of notes. Each one's page offers those that follow it."""
    sections = [
        card.option("{heading}", ShowSection(number=number, prepared=key), heading=section.heading)
        for number, section in enumerate(plan.sections[after : after + MOST_OPTIONS], after + 1)
    ]
    card.menu("Read your other sections…", sections)
