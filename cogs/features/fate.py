"""`/defy` and `/overflow`: the choices that can end an executioner, and the question that is asked first."""

from typing import Literal

from discord import app_commands

from cogs.cards import RED, Card, tells
from cogs.commands import FeatureCog, Person
from cogs.controls.buttons import Button, SheetScreen, Style
from cogs.features.common.screens import CreateForm, LookUp, ShowOffers
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from rules.catalogue.libraries import trait_key
from rules.events import sheets
from rules.features.fate import (
    VITRIOL_SCARS,
    Choice,
    ChooseCost,
    Defy,
    PlaceMark,
    SettleOverflow,
    check_choice_due,
    is_due,
    loss_of,
)
from rules.intents import Intent, SheetAction, living_sheets, refuse_unused
from rules.mechanics.characters import FREE_CHOICE, locations
from rules.names import name_hash
from rules.state.base import Who
from rules.state.table import Table

_QUESTIONS = {
    "dying": ("Let {who} die?", "Defying fate would keep them alive.", "Accept {who}'s death"),
    "vitriol": ("Let {who} die?", "Either of the other two costs is open to you.", "Accept {who}'s death"),
    "overflow": ("Let {who} become an Imago?", "Resisting is still open to you.", "Give up {who}"),
}

_GAINED = {
    "mark": "{who} gains a strain mark: **{name}**",
    "evolved": "{who} evolves a strain mark: **{name}**",
    "affliction": "{who} is afflicted: **{name}**",
    "condition": "{who} is left with: **{name}**",
    "ability": "{who} gains an ability: **{name}**",
    "power": "{who} gains a power: **{name}**",
    "defiance": "{who} gains a defiance: **{name}**",
    "bold_item": "{who} gains a bold agenda item: **{name}**",
    "gear": "**{who}** buys **{name}**",
    "item": "{who} pulls out **{name}**",
}


class FateCommands(FeatureCog, name="Death and overflow"):
    @app_commands.command()
    @app_commands.guild_only()
    async def defy(
        self, interaction: Interaction, die: bool = False, who: Person | None = None, sure: bool = False
    ) -> None:
        """When you are dying, defy fate at the price of a strain overflow.

        Args:
            die: Accept death instead. It asks first
            who: Admin: choose for this player
            sure: Do not ask before accepting death
        """
        await self.answer(
            interaction, asking_first(Defy(die=die, who=who), "dying" if die else None, sure=sure)
        )

    @app_commands.command()
    @app_commands.guild_only()
    async def overflow(
        self,
        interaction: Interaction,
        choice: Literal["resist", "give_up", "own_mark"] = "resist",
        who: Person | None = None,
        sure: bool = False,
        mark: Literal["Eyes", "Jaw", "Back or chest", "Arms or hands", "Skin, hair or legs"] | None = None,
    ) -> None:
        """Settle a strain overflow.

        Args:
            choice: Resist with 1d6 + marks, give up and become an Imago, or resist for a trait's own mark
            who: Admin: choose for this player
            sure: Do not ask before giving up
            mark: After resisting, when the die lets you choose: where the new mark is
        """
        if mark:
            refuse_unused(
                "`mark` is for after the overflow is resisted.", choice=choice != "resist", sure=sure
            )
            await self.answer(interaction, PlaceMark(location=mark, who=who))
            return
        asked = asking_first(
            SettleOverflow(choice=choice, who=who), "overflow" if choice == "give_up" else None, sure=sure
        )
        await self.answer(interaction, asked)


def asking_first(action: SheetAction, loss: Choice | None, *, sure: bool) -> Intent:
    """Return a confirmation in place of an action that would end an executioner, unless the player is `sure`.

    `loss` is the choice that the action settles by letting them go, or None if it does not.
    """
    if loss is None:
        refuse_unused("That choice asks no question.", sure=sure)
    return ConfirmLoss(way=loss, who=action.who) if loss and not sure else action


class ConfirmLoss(SheetScreen):
    way: Choice

    def is_live(self, table: Table) -> bool:
        """Whether the executioner still faces this choice."""
        return any(is_due(sheet, self.way) for sheet in living_sheets(table, self.who))


@draws
def _confirm_loss(viewer: Viewer, screen: ConfirmLoss) -> Card:
    """Ask a player to confirm a choice that ends their executioner for good."""
    sheet = check_choice_due(viewer.sheet(screen.who), screen.way)
    question, other_way, label = _QUESTIONS[screen.way]
    card = viewer.card()
    card.colour = RED
    card.head(question, who=sheet.name)
    card.line(f"That is the end of them, and only the Admin's **Undo** takes it back. {other_way}")
    card.button(label, loss_of(sheet, screen.way), Style.DANGER, who=sheet.name)
    return card


def vitriol_buttons(card: Card, who: Who, whose: str | None = None) -> None:
    """Add a button for each price that an executioner can pay for Vitriol."""
    label = f"{{who}}: an injury and {VITRIOL_SCARS} scars"
    card.button(label, ChooseCost(cost="injury", who=who.id, whose=whose), Style.MAIN, who=who.name)
    card.button("{who}: strain overflow", ChooseCost(cost="overflow", who=who.id, whose=whose), who=who.name)
    card.button("{who}: death…", ConfirmLoss(way="vitriol", who=who.id), Style.DANGER, who=who.name)


def dying_buttons(card: Card, who: Who, whose: str | None = None, *, final: bool) -> None:
    """Add the buttons by which a dying executioner defies fate or accepts death.

    Only the Admin can lift a death that is `final`.
    """
    label, style = ("Admin: let {who} defy fate", Style.QUIET) if final else ("{who}: defy fate", Style.MAIN)
    card.button(label, Defy(who=who.id, whose=whose), style, who=who.name)
    card.button("{who}: accept death…", ConfirmLoss(way="dying", who=who.id), Style.DANGER, who=who.name)


def overflow_buttons(card: Card, who: Who, own_mark: str, whose: str | None = None) -> None:
    """Add the buttons by which an overflowing executioner resists or gives up."""
    card.button("{who}: resist", SettleOverflow(who=who.id, whose=whose), Style.MAIN, who=who.name)
    if own_mark:
        marked = SettleOverflow(choice="own_mark", who=who.id, whose=whose)
        card.button("{who}: resist, for {mark}", marked, Style.MAIN, who=who.name, mark=own_mark)
    card.button("{who}: give up…", ConfirmLoss(way="overflow", who=who.id), Style.DANGER, who=who.name)


def place_mark_menu(card: Card, who: Who, whose: str | None = None) -> None:
    """Add the menu in which a player picks where on the body a strain mark is."""
    places = [
        card.option(each, PlaceMark(location=name_hash(each), who=who.id, whose=whose))
        for each in locations()
    ]
    card.menu("{who}: where is the mark?", places, who=who.name)


@tells
def _brink_reached(card: Card, event: sheets.BrinkReached) -> None:
    card.colour = RED
    card.line("**{who} is on the brink of death.** Any more lethal harm kills.", who=event.who)


@tells
def _death_looms(card: Card, event: sheets.DeathLooms) -> None:
    """Say that an executioner is dying, and offer their choices."""
    if any(isinstance(each, Button) and each.intent == Defy(who=event.who.id) for each in card.controls):
        return  # an earlier hit of the same action has asked
    card.colour = RED
    with card.waiting(Defy(who=event.who.id), "☠️ **{who} was dying.**", who=event.who):
        if event.final:
            card.line("☠️ **{who} is dying**, and this death cannot be defied.", who=event.who)
        else:
            card.line("☠️ **{who} is dying**, and has to choose.", who=event.who)
            card.hint(
                "Defying fate clears stress and steps back from the brink, at the price of a strain overflow."
            )
    card.new_row()
    dying_buttons(card, event.who, final=event.final)
    card.ping(event.who.id)


@tells
def _death_averted(card: Card, event: sheets.DeathAverted) -> None:
    card.about(event.who, "**{who} defies fate**" if event.defied else "**{who} is not dying after all**")
    how = "and defied fate" if event.defied else "but is not after all"
    card.settle(Defy(who=event.who.id), f"☠️ **{{who}} was dying,** {how}.", who=event.who)


@tells
def _died(card: Card, event: sheets.Died) -> None:
    card.colour = RED
    card.line("☠️ **{who} becomes an Imago.**" if event.imago else "☠️ **{who} is dead.**", who=event.who)
    card.settle(Defy(who=event.who.id), "☠️ **{who} was dying,** and is gone.", who=event.who)
    card.button("New executioner", CreateForm(), Style.MAIN)


@tells
def _overflowed(card: Card, event: sheets.Overflowed) -> None:
    """Say that an executioner's strain has overflowed, and offer their choices."""
    card.colour = RED
    with card.waiting(
        SettleOverflow(who=event.who.id), "**{who} suffered a strain overflow.**", who=event.who
    ):
        card.line("**{who} suffers a strain overflow**, and has to choose.", who=event.who)
        card.hint("Resisting rolls 1d6 + marks, and holds on 6 or less. Failing or giving up makes an Imago.")
    card.new_row()
    overflow_buttons(card, event.who, event.own_mark)
    card.ping(event.who.id)


@tells
def _resisted(card: Card, event: sheets.Resisted) -> None:
    """Show the roll to resist a strain overflow, and whether it held."""
    card.head("{who} resists, and holds" if event.passed else "{who} resists, and fails", who=event.who)
    template = "🎲 **{die}** + {marks} for marks = **{total}**"
    template += f" (the other die was {event.dropped})" if event.dropped else ""
    card.line(template, die=event.die, marks=event.marks, total=event.die + event.marks)


@tells
def _gained(card: Card, event: sheets.Gained) -> None:
    """Say that an executioner has gained a trait, and offer any pick that comes with it."""
    card.about(event.who, _GAINED[event.what], name=event.name)
    if event.what == "defiance":
        card.hint("It comes with one of its powers, for no XP.")
        card.button("Pick its power…", ShowOffers(buy="power", who=event.who.id), Style.MAIN)
    if (event.what, event.name) == ("mark", FREE_CHOICE):
        card.hint_while(
            PlaceMark(location="", who=event.who.id), "Pick its place, and its ability is rolled."
        )
        place_mark_menu(card, event.who)


@tells
def _mark_ability_rolled(card: Card, event: sheets.MarkAbilityRolled) -> None:
    next_one = ", which they have, so it is the next" * event.repeated
    card.line(f"🎲 **{{die}}** for its ability{next_one}: **{{name}}**", die=event.die, name=event.name)
    card.button("Look up {name}", LookUp(name=trait_key("mark", event.name)), name=event.name)
