"""Preparing a hunt, and editing the hidden sheet."""

from typing import get_args

from cogs.cards.card import Card
from cogs.cards.plan import plan_card, sections_menu
from cogs.controls.buttons import MOST_OPTIONS, Style
from cogs.controls.forms import Dropdown, Input, ModalForm, TextBox
from cogs.controls.plan_screens import (
    ConfirmDiscard,
    PlanForm,
    PlanScreen,
    PrepareForm,
    ShowPlan,
    ShowPrepared,
    ShowSection,
    TraumaForm,
)
from cogs.pages import fields
from cogs.pages.registry import Viewer, draws
from cogs.text.topics import topics
from rules import limits
from rules.actions.prep import (
    AddAnomaly,
    Discard,
    EditPlan,
    Prepare,
    SetTrauma,
    written_trauma,
)
from rules.data import TYPES
from rules.documents.plan import AnomalyForm, Plan, Profile
from rules.effects.anomaly import position_of
from rules.limits import MAX_CAT
from rules.refusal import Refusal, Stale, Term
from rules.state.table import Table

_CHARACTER_PROMPTS = (
    "Its way of fighting and talking, its bond with the host, what it loves, shuns and rages at."
)


def played_hunts(table: Table) -> dict[str, str]:
    """Their plans' ids, the latest first, each with a label that tells it from a prepared hunt of its title."""
    labels = table.plan_labels()
    played = {past.plan: number for number, past in enumerate(table.game.past, 1)}
    if hunt := table.game.running:
        played.pop(hunt.plan.id, None)
    return {key: f"{labels[key]} (hunt {played[key]}, played)" for key in labels if key in played}


def plan_and_anomaly(viewer: Viewer, screen: PlanScreen) -> tuple[Plan, Profile, dict[str, object]]:
    """The plan, the anomaly that is meant, and the fields that lead an action to both."""
    key, plan = viewer.plan(screen)
    screen.which = screen.which and screen.which.upper()  # commands give it in lower case
    where: dict[str, object] = {"prepared": key, "which": screen.which}
    return plan, plan.anomalies[position_of(plan, screen.which)], where


@draws
def _show_prepared(viewer: Viewer, screen: ShowPrepared) -> Card | ModalForm:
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


@draws
def _prepare_form(viewer: Viewer, screen: PrepareForm) -> ModalForm:
    return _new_plan(viewer)


def _new_plan(viewer: Viewer) -> ModalForm:
    title = fields.short("title", "The hunt's title", hint="The players will see it.")
    return ModalForm("Prepare a hunt: steps 1 to 3", Prepare, {}, [*_new_nature(viewer), title])


def _new_nature(viewer: Viewer) -> list[Input]:
    types = {key: f"{key.title()}: {kind.theme}" for key, kind in TYPES.items()}
    homebrew = fields.short("homebrew", "Or a type of your own")
    return [
        fields.choose(viewer, "type", "Type", types, "ogre"),
        homebrew,
        _form(viewer, "severed"),
        _cat(viewer, 1),
    ]


def _form(viewer: Viewer, chosen: str) -> Dropdown:
    return fields.choose(
        viewer, "form", "Form", {form: form.title() for form in get_args(AnomalyForm)}, chosen
    )


def _cat(viewer: Viewer, chosen: int) -> Dropdown:
    cat = fields.choose(viewer, "cat", "CAT", {str(n): f"CAT {n}" for n in range(MAX_CAT + 1)}, str(chosen))
    cat.hint = "Usually no higher than the executioners' own."
    return cat


@draws
def _show_plan(viewer: Viewer, screen: ShowPlan) -> Card:
    table = viewer.table
    key, plan = viewer.plan(screen)
    played = key in played_hunts(table)
    return plan_card(table.desk.settings, plan, None if key else table.hunt, key, screen.which, played=played)


@draws
def _show_section(viewer: Viewer, screen: ShowSection) -> Card:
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
    return fields.section(
        field, "What the players read", text, hint=f"Offered for posting when you reveal {subject}."
    )


@draws
def _trauma_form(viewer: Viewer, screen: TraumaForm) -> ModalForm:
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
    key, plan = viewer.plan(screen)
    if key is None:
        raise Refusal("Only a prepared hunt can be discarded. Name it in `prepared`, or use `/hunt fail`.")
    card = viewer.secret_card()
    card.line("Discard **{title}**?", title=plan.label)
    card.hint("`/restore` can bring it back for {days} days.", days=limits.RESTORE_DAYS)
    card.button("Discard it", Discard(prepared=key), Style.DANGER)
    card.button("Keep it", ShowPlan(prepared=key))
    return card
