"""Stress, injuries, bursts, strain, kit, hooks and afflictions: their commands and their cards."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Transform
from msgspec.structs import replace

from cogs.cards import Card, tells
from cogs.commands import FeatureCog, Listed, Names, Person, command_group, for_admin
from cogs.controls.buttons import AdminScreen, Button, Screen
from cogs.controls.forms import ModalForm
from cogs.features.common import fields
from cogs.features.common.options import TextOption, sheet_meant
from cogs.features.common.phrases import number_name
from cogs.features.common.roll_phrases import workings
from cogs.features.rolls.amending import AmendHarmForm
from cogs.features.sheets.editing import sheet_form
from cogs.features.sheets.learning import ShowKit
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import Markup
from rules.context import check_alive
from rules.events import sheets
from rules.features.condition import (
    AddAffliction,
    AddHook,
    Assist,
    Burst,
    ClearAffliction,
    ClearHook,
    DrawKit,
    Injure,
    SlashHook,
    Strain,
    Stress,
)
from rules.features.sheets.learning import own_traits
from rules.features.trait_use import DrawGear
from rules.mechanics.anomaly import afflictions_of
from rules.mechanics.harm import KILLING_BLOW
from rules.names import name_hash
from rules.state.sheet import HOOK_LENGTH

MOST_AMEND_BUTTONS = 3
_HARMED = {
    "stress": "💢 **{who}** takes {amount} stress{why}",
    "nonlethal": "💢 **{who}** takes {amount} nonlethal stress{why}",
    "injury": "🩸 **{who}** takes an injury",
}


def _suggest_own_gear(viewer: Viewer) -> Names:
    traits = own_traits(viewer.table.game, sheet_meant(viewer))
    return (each.name for each in traits if each.kind == "gear")


GearName = Transform[str, Listed(_suggest_own_gear)]


def _suggest_hooks(viewer: Viewer) -> Names:
    return (hook.name for hook in sheet_meant(viewer).now.hooks)


HookName = Transform[str, Listed(_suggest_hooks)]


@for_admin
def _suggest_written_afflictions(viewer: Viewer) -> Names:
    """Suggest the afflictions that this hunt's anomalies can inflict."""
    return (name for each in viewer.table.hunt.plan.anomalies for name in afflictions_of(each))


WrittenAffliction = Transform[str, Listed(_suggest_written_afflictions)]


def _suggest_afflictions(viewer: Viewer) -> Names:
    """Suggest the afflictions that the executioner has now."""
    return sheet_meant(viewer).now.afflictions


AfflictionName = Transform[str, Listed(_suggest_afflictions)]


class ConditionCommands(FeatureCog, name="Stress, hooks and kit"):
    hook = command_group("hook", "Trouble that is on its way")
    affliction = command_group("affliction", "Trouble that lasts the hunt")

    @app_commands.command()
    @app_commands.guild_only()
    async def stress(
        self, interaction: Interaction, amount: int, who: Person | None = None, nonlethal: bool = False
    ) -> None:
        """Take stress, which fills into injuries. Negative heals.

        Args:
            amount: How much
            who: Admin: the player who takes it
            nonlethal: It stops short of an injury
        """
        await self.answer(interaction, Stress(amount=amount, nonlethal=nonlethal, who=who))

    @app_commands.command()
    @app_commands.guild_only()
    async def injury(self, interaction: Interaction, who: Person | None = None) -> None:
        """Take an injury directly.

        Args:
            who: Admin: the player who takes it
        """
        await self.answer(interaction, Injure(who=who))

    @app_commands.command()
    @app_commands.guild_only()
    async def burst(self, interaction: Interaction, strain: bool = False, who: Person | None = None) -> None:
        """Spend a mental burst on a power that needs no roll.

        Args:
            strain: Gain 1d3 strain in its place
            who: Admin: the player who pays
        """
        await self.answer(interaction, Burst(payment="strain" if strain else "burst", who=who))

    @app_commands.command()
    @app_commands.guild_only()
    async def assist(
        self, interaction: Interaction, ally: Person, strain: bool = False, who: Person | None = None
    ) -> None:
        """Spend a mental burst to add a die to an ally's next roll.

        Args:
            ally: Who gets the die
            strain: Gain 1d3 strain in place of the burst
            who: Admin: the player who pays
        """
        await self.answer(interaction, Assist(ally=ally, payment="strain" if strain else "burst", who=who))

    @app_commands.command()
    @app_commands.guild_only()
    async def strain(self, interaction: Interaction, amount: int, who: Person | None = None) -> None:
        """Gain strain. Negative takes some away.

        Args:
            amount: How much
            who: Admin: the player who gains it
        """
        await self.answer(interaction, Strain(amount=amount, who=who))

    @app_commands.command()
    @app_commands.guild_only()
    async def kit(
        self,
        interaction: Interaction,
        points: int | None = None,
        item: GearName = "",
        who: Person | None = None,
    ) -> None:
        """Pull something out of your kit. Alone, it lists your gear and its costs.

        Args:
            points: How many, for something not on your list. Negative gives some back
            item: What it is
            who: Admin: the player who spends them
        """
        if points is not None:
            await self.answer(interaction, DrawKit(points=points, item=item, who=who))
        else:
            await self.answer(interaction, DrawGear(name=item, who=who) if item else ShowKit(who=who))

    @hook.command()
    async def add(
        self,
        interaction: Interaction,
        name: HookName,
        who: Person | None = None,
        consequence: TextOption = "",
    ) -> None:
        """Gain a hook. Gaining it again slashes it.

        Args:
            name: What it is called
            who: Admin: the player who gains it
            consequence: Admin: what you are told when it fills. For a hook that they have, it only writes this
        """
        await self.answer(interaction, AddHook(name=name, who=who, consequence=consequence))

    @hook.command()
    async def slash(
        self,
        interaction: Interaction,
        name: HookName | None = None,
        change: int = 1,
        who: Person | None = None,
    ) -> None:
        """Slash a hook.

        Args:
            name: Which one, if there are several
            change: How many slashes. Negative takes some back
            who: Admin: whose hook
        """
        await self.answer(interaction, SlashHook(name=name, change=change, who=who))

    @hook.command()
    async def clear(
        self, interaction: Interaction, name: HookName | None = None, who: Person | None = None
    ) -> None:
        """Be rid of a hook.

        Args:
            name: Which one, if there are several
            who: Admin: whose hook
        """
        await self.answer(interaction, ClearHook(name=name, who=who))

    @affliction.command(name="add")
    async def add_affliction(
        self, interaction: Interaction, name: WrittenAffliction, who: Person | None = None
    ) -> None:
        """Gain an affliction.

        Args:
            name: What it is called
            who: Admin: the player who gains it
        """
        await self.answer(interaction, AddAffliction(name=name, who=who))

    @affliction.command(name="clear")
    async def clear_affliction(
        self, interaction: Interaction, name: AfflictionName | None = None, who: Person | None = None
    ) -> None:
        """Be rid of an affliction.

        Args:
            name: Which one, if there are several
            who: Admin: whose affliction
        """
        await self.answer(interaction, ClearAffliction(name=name, who=who))


class AssistForm(Screen):
    pass


@draws
def _assist_form(viewer: Viewer, screen: AssistForm) -> ModalForm:
    """Draw the form in which a player pays for one more die on an ally's next roll."""
    sheet = check_alive(viewer.sheet(None))
    ally = fields.ally("Whose next roll gets +1 die?", sheet, viewer.table.game.present())
    payment = fields.payment(viewer, sheet)
    payment.name = "payment"
    return ModalForm("Give an ally a die", Assist, {"who": sheet.owner}, [ally, payment])


class HarmForm(AdminScreen):
    part: Literal["stress", "hook", "affliction"]


@draws
def _harm_form(viewer: Viewer, screen: HarmForm) -> ModalForm:
    """Draw the form in which the Admin picks an executioner, and gives them stress, a hook or an affliction."""
    sheets = fields.in_hunt(viewer)
    who = fields.executioners("who", "Who?", sheets, [each.owner for each in sheets if len(sheets) == 1])
    who.required = True
    form = sheet_form(viewer, sheets[0], screen.part)
    return replace(form, fixed={}, fields=[who, *form.fields])


@tells
def _number_changed(card: Card, event: sheets.NumberChanged) -> None:
    """Add a sheet's changed number to the card, as in "Kit 3/5 (was 4)"."""
    most = "" if event.maximum is None else f"/{event.maximum}"
    about = f"{event.number} {'rises' if event.after > event.before else 'falls'}"
    before = card.tallied(event.who, about, event.before)
    was = "" if before == event.after else f" (was {before})"
    change = f"**{card.voice.own(number_name(event.number))} {event.after}{most}**{was}"
    card.tally(event.who, change, about=about, keep=before)


@tells
def _harmed(card: Card, event: sheets.Harmed) -> None:
    why = workings(card.voice.say, event.amount, event.changes)
    card.about(event.who, _HARMED[event.kind], amount=event.amount, why=why)
    if event.kind == "stress" and event.amount >= KILLING_BLOW:
        card.hint(f"A hit of {KILLING_BLOW} stress or more is deadly, whatever the sheet shows.")
    label = "Amend {who}'s injury" if event.kind == "injury" else "Amend {who}'s stress"
    labels = [control.label for control in card.controls if isinstance(control, Button)]
    if len(labels) < MOST_AMEND_BUTTONS and card.voice.label(label, who=event.who.name) not in labels:
        amend = AmendHarmForm(who=event.who.id, harm=event.id)
        card.controls.append(Button(card.voice.label(label, who=event.who.name), amend, spare=4))


@tells
def _hook_changed(card: Card, event: sheets.HookChanged) -> None:
    hook = card.voice.say(
        "**{name} {after}/{length}**", name=event.name, after=event.after, length=HOOK_LENGTH
    )
    if event.before is None:
        card.about(event.who, "🪝 {who} gains a hook: {hook}", hook=hook)
    else:
        card.tally(event.who, Markup(f"hook {hook} (was {event.before})"))


@tells
def _hook_due(card: Card, event: sheets.HookDue) -> None:
    """Say that a hook is full and quote its consequence, with a button to clear it."""
    clear = ClearHook(name=name_hash(event.name), who=event.who.id, whose=event.whose)
    with card.waiting(
        clear, "🪝 {who}'s hook **{name}** filled, and is cleared.", who=event.who, name=event.name
    ):
        card.line(
            "🪝 {who}'s hook **{name}** is full, so its consequence is due.", who=event.who, name=event.name
        )
    card.quote(event.consequence)
    card.button("Clear {name}", clear, name=event.name)


@tells
def _cleared(card: Card, event: sheets.Cleared) -> None:
    """Say that an executioner is rid of a hook or an affliction."""
    card.line(f"{{who}} is rid of the {event.what} **{{name}}**.", who=event.who, name=event.name)
