"""The screens and forms on which the Admin writes a hunt and its anomaly, and the cards that confirm each edit."""

from typing import get_args

from cogs.cards import Card, tells
from cogs.controls.buttons import MOST_OPTIONS, Screen, Style
from cogs.controls.forms import MOST_INPUTS, Checkbox, Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.options import played_hunts
from cogs.features.common.screens import (
    ConfirmDiscard,
    PlanForm,
    ShowPlan,
    ShowSection,
    StartForm,
    TraumaForm,
)
from cogs.features.prep.gaps import STORY_GAPS
from cogs.features.prep.hidden_sheet import plan_card, sections_menu
from cogs.features.prep.part_pages import PartForm
from cogs.screens import Viewer, draws
from cogs.text.help_pages import topics
from cogs.text.vocabulary import catalogued
from cogs.text.voice import as_prose
from rules import limits
from rules.data import TYPES
from rules.documents.gaps import gaps_in
from rules.documents.plan import TRAUMAS, AnomalyForm, Plan, Profile, trauma_number
from rules.events.prep import HuntCopied, HuntPrepared, PlanEdited, PreparedDiscarded
from rules.features.hunts import StartHunt
from rules.features.prep.builder import (
    AddAnomaly,
    Discard,
    EditPlan,
    Prepare,
    SetTrauma,
    written_trauma,
)
from rules.features.prep.parts import EditPart, list_in
from rules.features.prep.random_hunts import RollHunt, squad_cat
from rules.files.hunt_file import examples
from rules.mechanics.anomaly import position_of
from rules.refusal import Refusal, Stale, Term

_CHARACTER_PROMPTS = (
    "Its way of fighting and talking, its bond with the host, what it loves, shuns and rages at."
)

_ANSWER_HINT = "Something that people, places or things in the hunt can tell them."


class ShowPrepared(Screen):
    role = "host"
    own_table = True


@draws
def _show_prepared(viewer: Viewer, screen: ShowPrepared) -> Card:
    """Offer the ways to prepare a hunt, and list those that the Admin has prepared and played."""
    plans, played = viewer.table.prepared(), played_hunts(viewer.table)
    card = viewer.secret_card()
    card.head("Your prepared hunts" if plans else "Prepare a hunt")
    for plan in plans.values():
        card.line("• {title}", title=plan.label)
    if not plans:
        card.line("Roll one that is ready to play, write your own, or give your notes to `/hunt load`.")
    card.menu(
        "Open one",
        [card.option("{title}", ShowPlan(prepared=key), title=plan.label) for key, plan in plans.items()],
    )
    past = [card.option("{title}", ShowPlan(prepared=key), title=title) for key, title in played.items()]
    card.menu("Open a hunt that was played", past[:MOST_OPTIONS])
    types = [
        card.option(f"Write a new {key.title()}…", PrepareForm(type=key), f"Born of {kind.theme}")
        for key, kind in TYPES.items()
    ]
    card.menu("Write a new hunt…", [*types, card.option("Write a type of your own…", PrepareForm())])
    card.button("Roll a random hunt", RollHunt(), Style.MAIN)
    return card


class PrepareForm(Screen):
    role = "host"
    own_table = True

    type: str | None = None  # None: the form asks


@draws
def _prepare_form(viewer: Viewer, screen: PrepareForm) -> ModalForm:
    """Draw the form that begins a new hunt."""
    title = fields.short("title", "The hunt's title", hint="The players will see it.")
    if screen.type is None:
        return ModalForm("A new hunt", Prepare, {}, [*_new_nature(viewer), title])
    name = fields.short("name", "The anomaly's name", hint="It stays hidden until you reveal it.")
    inputs: list[Input] = [
        title,
        _incident(""),
        name,
        fields.cat(viewer, squad_cat(viewer.table.game)),
        _form(viewer, "severed"),
    ]
    return ModalForm(f"A new {screen.type.title()}", Prepare, {"type": screen.type}, inputs)


def _new_nature(viewer: Viewer) -> list[Input]:
    """Return the inputs for a new anomaly's type, form and CAT."""
    types = {key: f"{key.title()}: {kind.theme}" for key, kind in TYPES.items()}
    homebrew = fields.short("homebrew", "Or a type of your own")
    return [
        fields.choose(viewer, "type", "Type", types, "ogre"),
        homebrew,
        _form(viewer, "severed"),
        fields.cat(viewer, squad_cat(viewer.table.game)),
    ]


def _form(viewer: Viewer, chosen: str) -> Dropdown:
    """Return the menu for picking an anomaly's form, such as severed."""
    return fields.choose(
        viewer, "form", "Form", {form: form.title() for form in get_args(AnomalyForm)}, chosen
    )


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
    card.line("{notes}", notes=as_prose(section.notes) or Term("There is nothing under this heading."))
    own = list_in(plan, "sections").placed()[screen.number - 1].key
    card.button("Edit…", PartForm(part=own, prepared=key))
    card.button("Remove it", EditPart(part=own, remove=True, prepared=key), Style.DANGER)
    card.button("Back", ShowPlan(prepared=key))
    if screen.number < len(plan.sections):
        card.button("Next section", ShowSection(number=screen.number + 1, prepared=key))
    sections_menu(card, plan, key, after=screen.number)
    return card


@draws
def _plan_form(viewer: Viewer, screen: PlanForm) -> ModalForm:
    """Draw the form that edits one part of a hunt's hidden sheet, or adds a second anomaly."""
    key, plan = viewer.plan(screen)
    if screen.part == "second":
        inputs = [*_new_nature(viewer), fields.short("name", "Name")]
        return ModalForm("A second anomaly", AddAnomaly, {"prepared": key}, inputs)
    screen.which = screen.which and screen.which.upper()  # commands give it in lower case
    where = {"prepared": key, "which": screen.which}
    if screen.part in ("incident", "palace"):
        title, inputs = _hunt_inputs(plan, screen.part)
        return ModalForm(title, EditPlan, where, inputs)
    position = position_of(plan, screen.which)
    profile = plan.anomalies[position]
    text = ""
    match screen.part:
        case "nature":
            title, inputs = "The anomaly", _nature_inputs(viewer, key, plan, position)
        case "story":
            title, inputs = "The story", _story_inputs(viewer, plan, position)
        case "answers":
            title = "The traumas' answers"
            inputs = [_answer(viewer, plan, position, index) for index in range(TRAUMAS)]
        case "host":
            title = "Title, incident and host"
            told = _for_players("host_description", "the host", profile.host_description)
            inputs = [_title(plan), _incident(plan.incident), _host(profile), told]
            prompts = ["**Stuck? Ask what happened to the host.**", *topics()["incident"].bullets]
            text = viewer.voice.say("\n".join(prompts))
        case "character":
            title = "Name and character"
            notes = fields.section("notes", "Character", profile.notes, hint=_CHARACTER_PROMPTS)
            notes.example = viewer.voice.own(
                "And what are the executioners to it: pests, enemies, or poor lost things?"
            )
            inputs = [_name(profile), _for_players("description", "its name", profile.description), notes]
        case _:
            title = "What its pressure does"
            hint = "Leave it empty for the type's own."
            inputs = [
                fields.section("pressure", "At each rise", profile.pressure, hint=hint),
                fields.section("out_of_control", "Out of control", profile.out_of_control, hint=hint),
            ]
    return ModalForm(title, EditPlan, where, inputs, text=text)


def _hunt_inputs(plan: Plan, part: str) -> tuple[str, list[Input]]:
    """Return the title and inputs of the form for a hunt's incident, or for its palace."""
    if part == "incident":
        notes = fields.section("incident_notes", "Your notes on it", plan.incident_notes)
        return "Title and incident", [_title(plan), _incident(plan.incident), notes]
    told = _for_players("palace_description", "the palace", plan.palace_description)
    return "Palace and your notes", [_palace(plan), told, fields.section("hunt_notes", "Notes", plan.notes)]


def _nature_inputs(viewer: Viewer, key: str | None, plan: Plan, position: int) -> list[Input]:
    """Return the inputs for an anomaly's name, type, form and CAT and, for a second one, its removal."""
    profile = plan.anomalies[position]
    in_play = None if key else viewer.table.hunt.anomalies[position].cat
    form, cat = _form(viewer, profile.form), fields.cat(viewer, profile.cat if in_play is None else in_play)
    form.edits = cat.edits = True
    hint = "Ogre, Idol, Hound, Centipede, Toad, Lord, or your own in quotes."
    kind = fields.edit("type", "Type", profile.type_as_typed, limits.NAME, hint=hint)
    removal = Checkboxes("Or", [Checkbox("Remove it from the hunt", "remove")])
    return [_name(profile), kind, form, cat, *([removal] if position else [])]


def _story_inputs(viewer: Viewer, plan: Plan, position: int) -> list[Input]:
    """Return a box for each unwritten part of an anomaly's story, as far as a form has room."""
    profile = plan.anomalies[position]
    boxes = {
        "incident": _incident(""),
        "host": _host(profile),
        "palace": _palace(plan),
        "name": _name(profile),
    }
    inputs: list[Input] = []
    for gap in gaps_in(plan):
        if gap.kind in STORY_GAPS and gap.position in (None, position):
            answers = [_answer(viewer, plan, position, (number - 1) % TRAUMAS) for number in gap.numbers]
            inputs += answers or [boxes[gap.kind]]
    if not inputs:
        raise Stale("Its story is written. The hidden sheet's menu changes any part of it.")
    return inputs[:MOST_INPUTS]


def _title(plan: Plan) -> TextBox:
    return fields.edit("title", "Title", plan.title, limits.NAME, hint="The players see this.")


def _name(profile: Profile) -> TextBox:
    return fields.edit("name", "The anomaly's name", profile.name, limits.NAME)


def _incident(text: str) -> TextBox:
    return fields.section("incident", "Incident", text, hint="What brings CAIN here. The players see this.")


def _host(profile: Profile) -> TextBox:
    return fields.section("host", "Host", profile.host, hint="Whose pain made it, and where are they now?")


def _palace(plan: Plan) -> TextBox:
    hint = "Where is the way in, and what is it like inside? They have to be able to reach it."
    return fields.section("palace", "Palace", plan.palace, hint=hint)


def _answer(viewer: Viewer, plan: Plan, position: int, index: int) -> TextBox:
    """Return the box for one trauma's answer, with its question."""
    profile = plan.anomalies[position]
    label = f"Answer {trauma_number(position, index)}"
    box = fields.section(f"answer{index + 1}", label, profile.traumas[index].answer, hint=_ANSWER_HINT)
    box.example = viewer.voice.label("{question}", question=catalogued(profile.question(index)))
    # A hint is put into the table's vocabulary, so only the type's own question can be one.
    if not profile.traumas[index].question:
        box.hint, box.example = profile.question(index), ""
    return box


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
    answer = fields.section("answer", "Answer", profile.traumas[index].answer, hint=_ANSWER_HINT)
    inputs: list[Input] = [
        question,
        answer,
        _for_players("description", "the answer", profile.traumas[index].description),
    ]
    return ModalForm(f"Trauma {number}", SetTrauma, {"number": number, "prepared": key}, inputs)


@draws
def _start_form(viewer: Viewer, screen: StartForm) -> ModalForm:
    title, cat = "Start at another CAT", fields.cat(viewer, squad_cat(viewer.table.game))
    cat.hint = "The hunt stays as it is written."
    if screen.prepared:
        key, plan = viewer.plan(screen)
        cat.hint = f"It is written for CAT {plan.anomalies[0].cat}, and stays as it is written."
        return ModalForm(title, StartHunt, {"prepared": key or plan.id}, [cat])
    plans = viewer.table.prepared() | examples()
    hunts = Dropdown(
        name="prepared",
        label="Which hunt?",
        required=True,
        options={key: plan.label for key, plan in plans.items()},
        descriptions={key: f"Written for CAT {plan.anomalies[0].cat}" for key, plan in plans.items()},
    )
    return ModalForm(title, StartHunt, {}, [hunts, cat])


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
