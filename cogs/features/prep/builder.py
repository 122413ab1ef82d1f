"""The screens and forms on which the Admin writes a hunt and its anomaly, and the cards that confirm each edit."""

from typing import get_args

from cogs.cards import Card, tells
from cogs.controls.buttons import MOST_OPTIONS, Option, PlanScreen, Screen, Style
from cogs.controls.forms import Dropdown, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.options import played_hunts
from cogs.features.common.screens import (
    ConfirmDiscard,
    EntryForm,
    PlanForm,
    ShowEntries,
    ShowPlan,
    ShowSection,
    TraumaForm,
)
from cogs.features.common.trait_phrases import trait_option
from cogs.features.prep.hidden_sheet import GROUPS, entry_lines, plan_card, sections_menu
from cogs.screens import Viewer, draws
from cogs.text.help_pages import topics
from cogs.text.vocabulary import trait_phrase
from rules import limits
from rules.catalogue import describe, resolve
from rules.data import TYPES
from rules.documents.plan import DOMAINS, AnomalyForm, Plan, Profile, Trace
from rules.documents.trait import TEXT_LIMIT, Kind, Trait
from rules.events.prep import HuntCopied, HuntPrepared, PlanEdited, PreparedDiscarded
from rules.features.prep.builder import (
    AT_RANDOM,
    AddAnomaly,
    Discard,
    EditEntry,
    EditPlan,
    Prepare,
    SetTrauma,
    most_entries,
    written_trauma,
)
from rules.limits import MAX_CAT
from rules.mechanics.anomaly import position_of, type_domains
from rules.names import name_hash, pick
from rules.refusal import Refusal, Stale, Term
from rules.traits.index import library_of

_CHARACTER_PROMPTS = (
    "Its way of fighting and talking, its bond with the host, what it loves, shuns and rages at."
)

_ENTRY_HINTS = {
    "domains": "What it does, in your own words.",
    "afflictions": "What it does to an executioner.",
    "moves": "What happens when you pick it.",
    "traces": "What they are, and how they fight.",
}
_TOLD_WHEN = {
    "domains": "Posted at each use, once you have revealed the domain.",
    "afflictions": "Posted when someone gains it.",
    "moves": "Posted when you pick it.",
    "traces": "Posted when they come in.",
}


def plan_and_anomaly(viewer: Viewer, screen: PlanScreen) -> tuple[Plan, Profile, dict[str, object]]:
    """Return the plan and the anomaly that a screen means, and the fields that lead an action to both."""
    key, plan = viewer.plan(screen)
    screen.which = screen.which and screen.which.upper()  # commands give it in lower case
    where: dict[str, object] = {"prepared": key, "which": screen.which}
    return plan, plan.anomalies[position_of(plan, screen.which)], where


class ShowPrepared(Screen):
    role = "host"
    own_table = True


@draws
def _show_prepared(viewer: Viewer, screen: ShowPrepared) -> Card | ModalForm:
    """List the Admin's prepared and played hunts or, if there are none, open the form for a new one."""
    plans, played = viewer.table.prepared(), played_hunts(viewer.table)
    if not (plans or played):
        return _new_plan(viewer)
    card = viewer.secret_card()
    card.head("Your prepared hunts")
    for plan in plans.values():
        card.line("• {title}", title=plan.label)
    card.menu(
        "Open one",
        [card.option("{title}", ShowPlan(prepared=key), title=plan.label) for key, plan in plans.items()],
    )
    if not plans:
        card.line("None is waiting.")
    past = [card.option("{title}", ShowPlan(prepared=key), title=title) for key, title in played.items()]
    card.menu("Open a hunt that was played", past[:MOST_OPTIONS])
    card.button("Prepare another…", PrepareForm(), Style.MAIN)
    return card


class PrepareForm(Screen):
    role = "host"
    own_table = True


@draws
def _prepare_form(viewer: Viewer, screen: PrepareForm) -> ModalForm:
    """Draw the form that begins preparing a new hunt."""
    return _new_plan(viewer)


def _new_plan(viewer: Viewer) -> ModalForm:
    """Build the form for a new hunt: its anomaly's type, form and CAT, and its title."""
    title = fields.short("title", "The hunt's title", hint="The players will see it.")
    return ModalForm("Prepare a hunt: steps 1 to 3", Prepare, {}, [*_new_nature(viewer), title])


def _new_nature(viewer: Viewer) -> list[Input]:
    """Return the inputs for a new anomaly's type, form and CAT."""
    types = {key: f"{key.title()}: {kind.theme}" for key, kind in TYPES.items()}
    homebrew = fields.short("homebrew", "Or a type of your own")
    return [
        fields.choose(viewer, "type", "Type", types, "ogre"),
        homebrew,
        _form(viewer, "severed"),
        _cat(viewer, 1),
    ]


def _form(viewer: Viewer, chosen: str) -> Dropdown:
    """Return the menu for picking an anomaly's form, such as severed."""
    return fields.choose(
        viewer, "form", "Form", {form: form.title() for form in get_args(AnomalyForm)}, chosen
    )


def _cat(viewer: Viewer, chosen: int) -> Dropdown:
    """Return the menu for picking an anomaly's CAT."""
    cat = fields.choose(viewer, "cat", "CAT", {str(n): f"CAT {n}" for n in range(MAX_CAT + 1)}, str(chosen))
    cat.hint = "Usually no higher than the executioners' own."
    return cat


@draws
def _show_plan(viewer: Viewer, screen: ShowPlan) -> Card:
    """Draw the Admin's hidden sheet for a running, prepared or played hunt."""
    table = viewer.table
    key, plan = viewer.plan(screen)
    played = key in played_hunts(table)
    return plan_card(table.desk.settings, plan, None if key else table.hunt, key, screen.which, played=played)


@draws
def _show_section(viewer: Viewer, screen: ShowSection) -> Card:
    """Show the Admin one of the hunt's sections of free notes."""
    key, plan = viewer.plan(screen)
    if not 1 <= screen.number <= len(plan.sections):
        raise Stale("That section is no longer in the hunt.")
    section = plan.sections[screen.number - 1]
    card = viewer.secret_card()
    card.head("{heading}", heading=section.heading)
    card.line("{notes}", notes=section.notes or Term("There is nothing under this heading."))
    card.button("Back", ShowPlan(prepared=key))
    if screen.number < len(plan.sections):
        card.button("Next section", ShowSection(number=screen.number + 1, prepared=key))
    sections_menu(card, plan, key, after=screen.number)
    return card


@draws
def _plan_form(viewer: Viewer, screen: PlanForm) -> ModalForm:
    """Draw the form that edits one part of a hunt's hidden sheet, or adds a second anomaly."""
    if screen.part == "second":
        key, _ = viewer.plan(screen)
        inputs = [*_new_nature(viewer), fields.short("name", "Name")]
        return ModalForm("A second anomaly", AddAnomaly, {"prepared": key}, inputs)
    plan, profile, where = plan_and_anomaly(viewer, screen)
    edit = fields.edit
    name = edit("name", "Name", profile.name, limits.NAME)
    match screen.part:
        case "nature":
            hint = "Ogre, Idol, Hound, Centipede, Toad, Lord, or your own in quotes."
            form, cat = _form(viewer, profile.form), _cat(viewer, profile.cat)
            form.edits = cat.edits = True
            title = "The anomaly"
            inputs = [name, edit("type", "Type", profile.type_as_typed, limits.NAME, hint=hint), form, cat]
        case "host":
            title = "Title, incident and host"
            inputs = [
                edit("title", "Title", plan.title, limits.NAME, hint="The players see this."),
                fields.section(
                    "incident", "Incident", plan.incident, hint="What brings CAIN here. The players see this."
                ),
                fields.section(
                    "host", "Host", profile.host, hint="Whose pain made it, and where are they now?"
                ),
                _for_players("host_description", "the host", profile.host_description),
            ]
            prompts = "\n".join(["**Stuck? Ask what happened to the host.**", *topics()["incident"].bullets])
            return ModalForm(title, EditPlan, where, inputs, text=viewer.voice.say(prompts))
        case "palace":
            title = "Palace and your notes"
            hint = "Where is the way in, and what is it like inside? They have to be able to reach it."
            inputs = [
                fields.section("palace", "Palace", plan.palace, hint=hint),
                _for_players("palace_description", "the palace", plan.palace_description),
                fields.section("hunt_notes", "Notes", plan.notes),
            ]
        case "character":
            title = "Name and character"
            notes = fields.section("notes", "Character", profile.notes, hint=_CHARACTER_PROMPTS)
            notes.example = viewer.voice.own(
                "And what are the executioners to it: pests, enemies, or poor lost things?"
            )
            inputs = [name, _for_players("description", "its name", profile.description), notes]
        case _:
            title = "What its pressure does"
            hint = "Leave it empty for the type's own."
            inputs = [
                fields.section("pressure", "At each rise", profile.pressure, hint=hint),
                fields.section("out_of_control", "Out of control", profile.out_of_control, hint=hint),
            ]
    return ModalForm(title, EditPlan, where, inputs)


def _for_players(field: str, subject: str, text: str) -> TextBox:
    """Return the text box for the words that players will read when something is revealed."""
    return fields.section(
        field, "What the players read", text, hint=f"Offered for posting when you reveal {subject}."
    )


@draws
def _trauma_form(viewer: Viewer, screen: TraumaForm) -> ModalForm:
    """Draw the form in which the Admin writes a trauma's question and answer."""
    key, plan = viewer.plan(screen)
    number = screen.number
    profile, index = written_trauma(plan, number)
    question = fields.edit(
        "question", "Question", profile.question(index), limits.LINE, hint="The players see this."
    )
    hint = "Something that people, places or things in the hunt can tell them."
    answer = fields.section("answer", "Answer", profile.traumas[index].answer, hint=hint)
    inputs: list[Input] = [
        question,
        answer,
        _for_players("description", "the answer", profile.traumas[index].description),
    ]
    return ModalForm(f"Trauma {number}", SetTrauma, {"number": number, "prepared": key}, inputs)


@draws
def _confirm_discard(viewer: Viewer, screen: ConfirmDiscard) -> Card:
    """Ask the Admin to confirm that a prepared hunt is discarded."""
    key, plan = viewer.plan(screen)
    if key is None:
        raise Refusal("Only a prepared hunt can be discarded. Name it in `prepared`, or use `/hunt fail`.")
    card = viewer.secret_card()
    card.line("Discard **{title}**?", title=plan.label)
    card.hint("`/restore` can bring it back for {days} days.", days=limits.RESTORE_DAYS)
    card.button("Discard it", Discard(prepared=key), Style.DANGER)
    card.button("Keep it", ShowPlan(prepared=key))
    return card


@draws
def _show_entries(viewer: Viewer, screen: ShowEntries) -> Card:
    """List one group of an anomaly's entries, such as its domains, with controls to add and edit them."""
    _, profile, _ = plan_and_anomaly(viewer, screen)
    group, key, which = screen.group, screen.prepared, screen.which
    entries = getattr(profile, group)
    card = viewer.secret_card("e")
    card.head("{group}", group=GROUPS[group])
    for entry in entries:
        entry_lines(card, [entry])
        if isinstance(entry, Trait):
            _effect_lines(viewer, card, entry, "domain" if group == "domains" else "affliction")
    if not entries:
        card.line("There are none yet.")
    options = [
        card.option(
            "{name}",
            EntryForm(group=group, old=name_hash(entry.name), prepared=key, which=which),
            name=entry.name,
        )
        for entry in entries
    ]
    card.menu("Change or remove one", options)
    if group == "domains" and len(entries) < DOMAINS:
        card.menu("Add one of the type's domains", _domain_options(viewer, card, profile, screen))
        card.button("Pick at random", EditEntry(group=group, picks=AT_RANDOM, prepared=key, which=which))
    if len(entries) < most_entries(group):
        card.button("Add one…", EntryForm(group=group, prepared=key, which=which), Style.MAIN)
    card.button("Back", ShowPlan(prepared=key, which=which))
    return card


def _effect_lines(viewer: Viewer, card: Card, trait: Trait, kind: Kind) -> None:
    """Add a trait's gist and what its effects do to a card."""
    resolved = resolve(trait, kind, library_of(viewer.table.game))
    card.quote(trait_phrase(resolved.gist))
    said = describe(resolved)
    for sentence in (*said.does, *said.leaves[:-1]) if resolved.effects else ():
        card.line("> " + sentence.template, **sentence.arguments)


def _domain_options(viewer: Viewer, card: Card, profile: Profile, screen: PlanScreen) -> list[Option]:
    """Return a menu option that adds each of the domains of the anomaly's type."""
    library = library_of(viewer.table.game)
    return [
        trait_option(
            card,
            resolve(Trait(name=name), "domain", library),
            EditEntry(group="domains", picks=name_hash(name), prepared=screen.prepared, which=screen.which),
            "Add: {name}",
        )
        for name in type_domains(profile)
    ]


@draws
def _entry_form(viewer: Viewer, screen: EntryForm) -> ModalForm:
    """Draw the form that adds or edits one of an anomaly's entries, such as a domain or an affliction."""
    _, profile, where = plan_and_anomaly(viewer, screen)
    where["group"] = screen.group
    name = fields.short("name", "Name", required=True)
    notes = fields.section("notes", "Notes", "", hint=_ENTRY_HINTS[screen.group])
    length, told = fields.number("length", "Tag length", 4), ""
    if screen.old:
        entry = pick(screen.old, [(each.name, each) for each in getattr(profile, screen.group)], "entry")
        where["old"] = screen.old
        name = fields.edit("name", "Name", entry.name, limits.NAME, hint="Empty it to remove this entry.")
        notes = fields.section("notes", "Notes", entry.notes, hint=notes.hint)
        length.value = str(entry.length) if isinstance(entry, Trace) else ""
        told = entry.text if isinstance(entry, Trait) else entry.description
    text = fields.section("text", "What the players read", told, hint=_TOLD_WHEN[screen.group])
    if screen.group in ("domains", "afflictions"):
        text.most = TEXT_LIMIT
    inputs: list[Input] = [name, notes, text, length] if screen.group == "traces" else [name, notes, text]
    if screen.group == "domains" and not screen.old and len(profile.domains) < DOMAINS:
        name.label, name.required = "Or one of your own: its name", False
        inputs.insert(0, _domain_picks(viewer, profile, screen))
    return ModalForm(GROUPS[screen.group], EditEntry, where, inputs)


def _domain_picks(viewer: Viewer, profile: Profile, screen: PlanScreen) -> Dropdown:
    """Return a form's menu for picking domains of the anomaly's type, by name or at random."""
    offered = _domain_options(viewer, viewer.card(), profile, screen)
    shown = dict(zip(type_domains(profile), offered[: MOST_OPTIONS - 1], strict=False))
    return Dropdown(
        name="picks",
        label="The type's domains",
        hint="/anomaly entry has the rest." if len(offered) > len(shown) else "",
        options={AT_RANDOM: "Pick at random"} | {name_hash(name): name for name in shown},
        descriptions={AT_RANDOM: "As many as it lacks"}
        | {name_hash(name): each.description for name, each in shown.items()},
        most=DOMAINS - len(profile.domains),
    )


@tells
def _hunt_prepared(card: Card, event: HuntPrepared) -> None:
    card.line("✅ **{title}** is saved. Nobody else sees it until you start it.", title=event.title)


@tells
def _hunt_copied(card: Card, event: HuntCopied) -> None:
    template = "This is a copy of **{title}**, which stays prepared in <#{source}>."
    card.line(template, title=event.title, source=event.source)


@tells
def _prepared_discarded(card: Card, event: PreparedDiscarded) -> None:
    card.line("**{title}** is discarded. `/restore` can bring it back.", title=event.title)


@tells
def _plan_edited(card: Card, event: PlanEdited) -> None:
    fields = [Term(field.replace("_", " ").replace("cat", "CAT")) for field in event.fields]
    card.line("✅ Saved: {fields}." if fields else "Nothing was changed.", fields=fields)
