"""Forms for the Admin's moves between rolls."""

from cogs.cards.phrases import FACTS, MEANS
from cogs.controls.buttons import MOST_OPTIONS
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.controls.screens import (
    AnswerForm,
    ConsequenceForm,
    EditTagForm,
    FactForm,
    OpponentForm,
    RollFollowUp,
    SceneForm,
    SummonForm,
    TagForm,
)
from cogs.pages import fields
from cogs.pages.registry import Viewer, draws
from cogs.pages.sheet_forms import sheet_form
from cogs.text.escaping import shorten
from rules import limits
from rules.actions.anomaly import PostAnswer, RevealFact, discovered_trauma
from rules.actions.base import still_live
from rules.actions.hunts import Summon
from rules.actions.scenes import NextScene
from rules.actions.tags import AddOpponent, AddTag, EditTag
from rules.effects.anomaly import which_anomaly
from rules.effects.fight_end import fight_stamp, running_fight
from rules.names import excerpt
from rules.refusal import Refusal, Stale


@draws
def _scene_form(viewer: Viewer, screen: SceneForm) -> ModalForm:
    """In a fight it is also the question before another."""
    hunt, scene = viewer.table.hunt, viewer.table.hunt.scene
    asked, screen.asked = screen.asked or NextScene(), None
    kinds = {"ordinary": "Ordinary", "conflict": "Conflict", "execution": "Execution, inside the palace"}
    counts = scene.raises_tension if asked.count is None else asked.count
    ticks = [
        Checkbox("The scene that ends raises tension", "count", on=counts),
        Checkbox(viewer.voice.own("If it is a conflict, the anomaly is in it"), "anomaly", on=asked.anomaly),
    ]
    inputs: list[Input] = [
        fields.choose(viewer, "kind", "Kind", kinds, asked.kind),
        TextBox(name="name", label="Name", most=limits.NAME, value=asked.name),
        Checkboxes("Details", ticks),
    ]
    if asked.fighters:
        fighters = shorten(asked.fighters, limits.TEXT)
        inputs.append(TextBox(name="fighters", label="Who is in it?", most=limits.TEXT, value=fighters))
    fixed: dict[str, object] = {"scene": scene.id, "count": asked.count, "anomaly": asked.anomaly}
    form = ModalForm("The next scene", NextScene, fixed, inputs)
    if question := running_fight(hunt):
        form.text = viewer.voice.say(question.template, **question.arguments)
        fixed["stamp"] = fight_stamp(hunt)
    return form


@draws
def _summon_form(viewer: Viewer, screen: SummonForm) -> ModalForm:
    means = fields.choose(
        viewer, "means", "They have", {key: text.capitalize() for key, text in MEANS.items()}, "host"
    )
    return ModalForm("Summon the anomaly", Summon, {"scene": viewer.table.hunt.scene.id}, [means])


@draws
def _tag_form(viewer: Viewer, screen: TagForm) -> ModalForm:
    _check_recent(viewer, screen, "`/tag add`")
    length = fields.number("length", "Length", 4, hint="Simple 1-2, medium 3-5, complex 6-8.", required=True)
    name = fields.short("name", "Name", required=True)
    return ModalForm(
        "A tag or a clock", AddTag, {}, [name, length, fields.ticks(viewer, None), fields.hidden()]
    )


@draws
def _edit_tag_form(viewer: Viewer, screen: EditTagForm) -> ModalForm:
    tags = viewer.table.hunt.tags[:MOST_OPTIONS]
    if not tags:
        raise Refusal("There is no tag to change. `/tag add` sets one out.")
    options = {tag.id: f"{tag.name} {tag.slashes}/{tag.length}" for tag in tags}
    which = Dropdown(name="name", label="Which tag?", options=options, required=True)
    which.chosen = [tags[0].id] if len(tags) == 1 else []
    inputs: list[Input] = [
        which,
        fields.short("rename", "Its new name"),
        fields.number("length", "Its new length"),
    ]
    return ModalForm(title="Rename or resize a tag", kind=EditTag, fixed={}, fields=inputs)


@draws
def _opponent_form(viewer: Viewer, screen: OpponentForm) -> ModalForm:
    name = fields.short("name", "Name", hint="Needed only for an opponent of your own.")
    inputs: list[Input] = [
        fields.preset(viewer, "preset"),
        name,
        fields.size(viewer),
        fields.number("cat", "CAT"),
    ]
    return ModalForm("An opponent", AddOpponent, {}, [*inputs, fields.words("description")])


@draws
def _consequence_form(viewer: Viewer, screen: ConsequenceForm) -> ModalForm:
    _check_recent(viewer, screen, "`/stress` or `/hook add`, with `who`")
    return sheet_form(viewer, viewer.sheet(screen.who), screen.part)


def _check_recent(viewer: Viewer, screen: RollFollowUp, command: str) -> None:
    if not still_live(screen, viewer.table):
        raise Stale(f"Play has moved on from that roll. Use {command}.")


@draws
def _answer_form(viewer: Viewer, screen: AnswerForm) -> ModalForm:
    hunt = viewer.table.hunt
    anomaly, index = discovered_trauma(hunt, screen.number)
    trauma = hunt.profile(anomaly).traumas[index]
    preview = _preview(trauma.description or hunt.plan.without_held_back(trauma.answer))
    return ModalForm(
        f"The answer to trauma {screen.number}", PostAnswer, {"number": screen.number}, [preview]
    )


@draws
def _fact_form(viewer: Viewer, screen: FactForm) -> ModalForm:
    hunt = viewer.table.hunt
    anomaly = which_anomaly(hunt, screen.which)
    profile = hunt.profile(anomaly)
    written = {
        "name": profile.name,
        "cat": str(hunt.cat(anomaly)),
        "form": profile.form.title(),
        "host": profile.host_description or hunt.plan.without_held_back(profile.host),
        "palace": hunt.plan.palace_description or hunt.plan.without_held_back(hunt.plan.palace),
        "domains": ", ".join(domain.name for domain in profile.domains),
    }
    fixed: dict[str, object] = {"what": screen.what, "which": anomaly.key}
    boxes = [_preview(written[screen.what])]
    if screen.what == "name" and profile.description:
        with_it = _preview(profile.description)
        with_it.name, with_it.label, with_it.required = "description", "Posted with it", False
        boxes.append(with_it)
    return ModalForm(f"Reveal: {FACTS[screen.what]}", RevealFact, fixed, [*boxes])


def _preview(text: str) -> TextBox:
    hint = "This is posted as it stands. Cut whatever they should not know yet."
    if len(text) > limits.TEXT:
        hint = "This is its start. Left as it is, a text that you quoted for the players is posted whole."
    return TextBox(
        name="text",
        label="What the players learn",
        most=limits.TEXT,
        value=excerpt(text),
        long=True,
        hint=hint,
        required=True,
    )
