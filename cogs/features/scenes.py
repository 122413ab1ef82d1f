"""`/scene`, the forms that begin a scene or summon the anomaly, and the card that opens a scene."""

from typing import Literal

from discord import app_commands

from cogs.answers.exchange import Exchange
from cogs.cards import RED, Card, tells
from cogs.commands import FeatureCog
from cogs.controls.buttons import AdminScreen, Screen
from cogs.controls.forms import Checkbox, Checkboxes, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.options import NameOption
from cogs.features.common.phrases import MEANS, scene_heading
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import shorten
from rules import limits
from rules.events import base
from rules.events.scenes import SceneBegan
from rules.features.hunts import Summon
from rules.features.scenes import NextScene
from rules.intents import Intent
from rules.mechanics.tags import fight_stamp, running_fight


class SceneCommands(FeatureCog, name="Scenes"):
    @app_commands.command()
    @app_commands.guild_only()
    async def scene(
        self,
        interaction: Interaction,
        kind: Literal["ordinary", "conflict", "execution"] = "ordinary",
        name: NameOption = "",
        count: bool | None = None,
        anomaly: bool = True,
        fighters: str = "",
    ) -> None:
        """Admin: end this scene and begin the next.

        Args:
            kind: An ordinary scene, a fight, or the fight in the palace
            name: What to call it
            count: Whether the scene that ends raises tension, if not as the rules say
            anomaly: False for a conflict without the anomaly
            fighters: Who is in the fight, by name or mention, if not everyone
        """
        asked = NextScene(kind=kind, name=name, count=count, anomaly=anomaly, fighters=fighters)

        async def keeping_typed_words(exchange: Exchange) -> Intent:
            """A button cannot carry them through the question before a new fight, and a form can."""
            hunt = (await exchange.engine.table_for(exchange.request, asked)).game.running
            return SceneForm(asked=asked) if hunt and asked.question(hunt) else asked

        await self.answer(interaction, keeping_typed_words if name or fighters else asked)


class SceneForm(AdminScreen):
    asked: NextScene | None = None  # what a command gave, to fill it in with. Never on a button
    kind: Literal["ordinary", "conflict"] = "ordinary"  # the one that is picked as it opens


@draws
def _scene_form(viewer: Viewer, screen: SceneForm) -> ModalForm:
    """Draw the form that begins the next scene. In a fight it also warns of what another fight would end."""
    hunt, scene = viewer.table.hunt, viewer.table.hunt.scene
    asked, screen.asked = screen.asked or NextScene(kind=screen.kind), None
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


class SummonForm(Screen):
    pass


@draws
def _summon_form(viewer: Viewer, screen: SummonForm) -> ModalForm:
    """Draw the form that asks by what means the executioners summon the anomaly."""
    means = fields.choose(
        viewer, "means", "They have", {key: text.capitalize() for key, text in MEANS.items()}
    )
    means.required = True
    return ModalForm("Summon the anomaly", Summon, {"scene": viewer.table.hunt.scene.id}, [means])


@tells
def _scene_began(card: Card, event: SceneBegan) -> None:
    scene_heading(card, event.number, event.kind, event.name)
    if event.kind != "ordinary":
        card.colour = RED
        card.hint("Rolls are risky, and each risk die gives the opposition a reaction.")


@tells
def _narrated(card: Card, event: base.Narrated) -> None:
    """Quote on the card the words that someone gave with their action."""
    card.quote(event.text)
