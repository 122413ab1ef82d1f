"""`/round`, `/defend`, `/flee`, `/party` and `/complication`: the course of a fight, and its cards."""

from discord import app_commands
from discord.app_commands import Transform

from cogs.cards import Card, tells
from cogs.commands import FeatureCog, Listed, Names, Person, for_admin
from cogs.controls.buttons import AdminScreen, Button, Screen, Style
from cogs.controls.forms import ModalForm
from cogs.features.common import fields
from cogs.features.common.phrases import names
from cogs.features.common.trait_phrases import complication_words
from cogs.features.rolls.roll_forms import RollForm
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import Markup
from rules.context import check_alive
from rules.events.fights import (
    ActedTwice,
    ComplicationSet,
    Defended,
    LeftFight,
    NoFoeLeft,
    PartySplit,
    RoundBegan,
    RoundComplete,
)
from rules.features.fights.reacting import TraceReacts
from rules.features.fights.rounds import Defend, EndRound, Flee, SplitParty, SwitchComplication
from rules.features.scenes import EndFight
from rules.mechanics.hits import DEFENDER_HURT_UP_TO, DEFENDER_STRESS
from rules.mechanics.modifiers import DEFENCE_BY_DIE
from rules.names import name_hash
from rules.refusal import Term


@for_admin
def _suggest_complications(viewer: Viewer) -> Names:
    return (tag.name for tag in viewer.table.hunt.tags if tag.complication and not tag.done)


ComplicationName = Transform[str, Listed(_suggest_complications)]


class RoundCommands(FeatureCog, name="Rounds"):
    @app_commands.command()
    @app_commands.guild_only()
    async def round(self, interaction: Interaction) -> None:
        """Admin: end the round, with its effects."""
        await self.answer(interaction, EndRound())

    @app_commands.command()
    @app_commands.guild_only()
    async def defend(self, interaction: Interaction, ally: Person, who: Person | None = None) -> None:
        """Spend your action to soften an ally's next harm.

        Args:
            ally: Whom you defend
            who: Admin: defend with this player
        """
        await self.answer(interaction, Defend(ally=ally, who=who))

    @app_commands.command()
    @app_commands.guild_only()
    async def flee(self, interaction: Interaction, who: Person | None = None) -> None:
        """Leave the fight. A reaction that is already aimed at you still lands.

        Args:
            who: Admin: the player who flees
        """
        await self.answer(interaction, Flee(who=who))

    @app_commands.command()
    @app_commands.guild_only()
    async def party(self, interaction: Interaction, fighters: str | None = None) -> None:
        """Admin: say who is in this fight. The others play on by the ordinary rules.

        Args:
            fighters: Everyone who is in it, by name or mention
        """
        await self.answer(interaction, PartyForm() if fighters is None else SplitParty(fighters=fighters))

    @app_commands.command()
    @app_commands.guild_only()
    async def complication(
        self,
        interaction: Interaction,
        name: ComplicationName | None = None,
        active: bool | None = None,
        only: str | None = None,
    ) -> None:
        """Admin: switch a complication off or on, or limit whom it hits.

        Args:
            name: Which one, if there are several
            active: Whether it applies now
            only: Whom it hits, by name or mention, or all
        """
        await self.answer(interaction, SwitchComplication(name=name, active=active, only=only))


class DefendForm(Screen):
    pass


@draws
def _defend_form(viewer: Viewer, screen: DefendForm) -> ModalForm:
    """Draw the form in which a player picks the ally that they spend their action defending."""
    hunt, sheet = viewer.table.hunt, check_alive(viewer.sheet(None))
    defended = hunt.current_fight().defenders
    allies = [each for each in viewer.table.game.present() if hunt.in_fight(each.owner)]
    ally = fields.ally("Whom do you defend?", sheet, (each for each in allies if each.owner not in defended))
    ally.hint = "It takes your action, and softens their next stress."
    return ModalForm("Defend an ally", Defend, {"who": sheet.owner}, [ally])


class PartyForm(AdminScreen):
    pass


@draws
def _party_form(viewer: Viewer, screen: PartyForm) -> ModalForm:
    """Draw the form in which the Admin picks who is in the fight and who is elsewhere."""
    hunt, sheets = viewer.table.hunt, fields.in_hunt(viewer)
    inside = [sheet.owner for sheet in sheets if sheet.owner not in hunt.current_fight().outside]
    fighters = fields.executioners("fighters", "Who is in the fight?", sheets, inside, several=True)
    fighters.required = True
    return ModalForm("Split the party", SplitParty, {}, [fighters])


@tells
def _complication_set(card: Card, event: ComplicationSet) -> None:
    """Say what a complication does, or that it is off, with a button to switch it."""
    if event.active:
        does = complication_words(
            card.voice.say, event.effect, event.does, names(event.only), names(event.victims)
        )
        card.line(
            "While {name} holds" + (": " if event.does else ", ") + "{does}.", name=event.name, does=does
        )
        card.hint("Roll against its tag to end it.")
    else:
        card.line("{name} does not apply for now.", name=event.name)
    label = "Switch it off" if event.active else "Switch it on"
    card.button(label, SwitchComplication(name=name_hash(event.name), active=not event.active))


@tells
def _round_began(card: Card, event: RoundBegan) -> None:
    card.head("Round {number}", number=event.number)
    if fighters := names(event.fighters):
        with card.waiting(EndRound(round=event.round), "This round is over."):
            card.line("One action each, in any order: {fighters}.", fighters=fighters)
            card.hint("The board shows who has yet to act.")
    if event.still_open:
        card.line(
            "⚠️ Left open when the last round ended: {reactions}.",
            reactions=[Markup(f"reaction #{n}") for n in event.still_open],
        )
    card.button("🎲 Roll", RollForm(), Style.MAIN)
    card.ping(*[who.id for who in event.fighters])


@tells
def _round_complete(card: Card, event: RoundComplete) -> None:
    card.hint("Everyone has acted this round.")
    if event.traces_may_react:
        card.controls.append(Button("Traces react", TraceReacts(round=event.round), Style.DANGER, spare=2))
    # An open reaction's card can do without these, since answering it offers them again.
    card.controls.append(Button("End the round", EndRound(round=event.round), Style.MAIN, spare=2))
    card.ping(event.admin)


@tells
def _no_foe_left(card: Card, event: NoFoeLeft) -> None:
    ending = EndFight(scene=event.scene)
    card.hint_while(ending, "No foe is left. Ending the fight lapses any reaction that is still open.")
    card.controls.insert(0, Button("End the fight", ending, Style.MAIN))
    card.ping(event.admin)


@tells
def _acted_twice(card: Card, event: ActedTwice) -> None:
    card.hint("{who} had already acted this round.", who=event.who.name)


@tells
def _defended(card: Card, event: Defended) -> None:
    card.line("🛡️ **{who} defends {ally}** against their next stress.", who=event.who, ally=event.ally)
    card.hint(
        "A d6 takes {usual} off it, or {best} on a 6. On 1 to {hurt}, {who} takes {price}.",
        usual=-DEFENCE_BY_DIE[0],
        best=-DEFENCE_BY_DIE[-1],
        hurt=DEFENDER_HURT_UP_TO,
        who=event.who.name,
        price=DEFENDER_STRESS,
    )


@tells
def _left_fight(card: Card, event: LeftFight) -> None:
    if event.still_aimed:
        aimed = [Markup(f"reaction #{number}") for number in event.still_aimed]
        card.line("{who} flees the fight, but cannot outrun {aimed}.", who=event.who, aimed=aimed)
    else:
        template = "{who} flees the fight, and is safe." if event.fled else "{who} is out of the fight."
        card.line(template, who=event.who)


@tells
def _party_split(card: Card, event: PartySplit) -> None:
    """List who is in the fight and who is elsewhere."""
    card.line("**In the fight:** {who}.", who=names(event.inside) or Term("nobody"))
    if event.outside:
        card.line("**Elsewhere:** {who}.", who=names(event.outside))
