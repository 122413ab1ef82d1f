"""`/rest` and `/recover`: the commands, the form that spends rest dice, and the cards of a rest."""

from itertools import product

from discord import app_commands
from discord.app_commands import Transform

from cogs.cards import Card, tells
from cogs.commands import FeatureCog, Listed, Names, Person
from cogs.controls.buttons import Menu, Option, SheetScreen, Style
from cogs.controls.forms import Dropdown, ModalForm
from cogs.features.common.options import sheet_meant
from cogs.features.common.phrases import names
from cogs.features.common.roll_phrases import change_words
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from rules.events.scenes import RestAsked, RestBegan, RestDeclined, RestDiceRolled, RestDiceSpent
from rules.features.rest import Recover, Rest, find_rest_dice
from rules.intents import living_sheets
from rules.mechanics.rest_dice import REST_DICE, rest_uses
from rules.names import name_hash
from rules.refusal import Refusal
from rules.state.table import Table

MOST_REST_MENUS = 4
MOST_MENU_USES = 3


def _suggest_rest_uses(viewer: Viewer) -> Names:
    """Suggest what a rest die can be spent on: stress, bursts or one of the sheet's hooks."""
    return ["stress", "bursts", *(hook.name for hook in sheet_meant(viewer).now.hooks)]


RestUse = Transform[str, Listed(_suggest_rest_uses)]


class RestCommands(FeatureCog, name="Rest"):
    @app_commands.command()
    @app_commands.guild_only()
    async def rest(self, interaction: Interaction, agree: bool = True) -> None:
        """Ask the group to rest, or agree to. From the Admin it begins now.

        Args:
            agree: False calls the vote off
        """
        await self.answer(interaction, Rest(agree=agree))

    @app_commands.command()
    @app_commands.guild_only()
    async def recover(
        self,
        interaction: Interaction,
        first: RestUse,
        second: RestUse | None = None,
        who: Person | None = None,
    ) -> None:
        """Spend two of your rest dice, or your only one.

        Args:
            first: For the first die, one of bursts, stress or a hook's name
            second: For the second die, one of bursts, stress or a hook's name
            who: Admin: spend this player's
        """
        await self.answer(interaction, Recover(first=first, second=second, who=who))


class RestForm(SheetScreen):
    def is_live(self, table: Table) -> bool:
        """Whether the executioner still has rest dice, and something to spend them on."""
        return any(sheet.now.rest and sheet.now.rest.marked for sheet in living_sheets(table, self.who))


@draws
def _rest_form(viewer: Viewer, screen: RestForm) -> ModalForm:
    """Draw the form in which a player picks what each of their rest dice is spent on."""
    sheet = viewer.sheet(screen.who)
    rest = find_rest_dice(sheet, None)
    uses = {key: hook or key.title() for key, hook in rest_uses(sheet, rest).items()}
    if not uses:
        raise Refusal("{name} has nothing left that those dice can mend.", name=sheet.name)
    picks = [
        Dropdown(name=name, label=f"Your {name} die, a {die}, goes to", options=uses, required=True)
        for name, die in zip(("first", "second"), rest.dice, strict=False)
    ]
    return ModalForm("Spend your rest dice", Recover, {"who": sheet.owner, "rest": rest.id}, [*picks])


@tells
def _rest_asked(card: Card, event: RestAsked) -> None:
    """Show the vote on resting: who has agreed, who is awaited, and the buttons to answer."""
    agreeing, waiting = Rest(vote=event.vote), names(event.waiting)
    card.topics.append(event.vote)
    card.head("Rest?")
    with card.section("vote"):
        card.line(f"Resting raises pressure by 1, and gives everyone {REST_DICE}d3 to recover with.")
        with card.waiting(agreeing, "**This vote is over.**", awaited=waiting):
            card.line("**Agreed:** {who}", who=names(event.agreed))
            card.line("**Waiting for:** {who}", who=waiting)
        card.button("Agree to rest", agreeing, Style.GOOD)
        card.button("Not now", Rest(agree=False, vote=event.vote))
    if len(event.agreed) > 1:
        card.continues = event.vote
    else:
        card.ping(*[who.id for who in event.waiting])


@tells
def _rest_declined(card: Card, event: RestDeclined) -> None:
    words = "{who} would rather press on, so nobody rests." if event.who else "The Admin calls the vote off."
    card.line(words, who=event.who)
    if event.vote:
        card.settle(Rest(vote=event.vote), f"**This vote is over.** {words}", who=event.who)


@tells
def _rest_began(card: Card, event: RestBegan) -> None:
    card.head("The group rests")
    if overruled := names(event.overruled):
        how = "**The Admin overrode the vote,** and began the rest without an answer from {who}."
        card.line(how, who=overruled)
    elif event.last_voter_left:
        how = "**Those still here had agreed,** and the group rested."
    else:
        how = "**Everyone agreed,** and the group rested."
    if event.vote:
        card.settle(Rest(vote=event.vote), how, who=overruled)
    card.hint("Each die regains bursts, or erases stress or a hook's slashes. Some powers end or reset now.")


@tells
def _rest_dice_rolled(card: Card, event: RestDiceRolled) -> None:
    who = event.who
    unneeded = "" if event.uses or not event.dice else ", with nothing to recover"
    why = [change_words(card.voice.say, change) for change in event.changes]
    faces = " and ".join(f"**{die}**" for die in event.dice) or "no dice"
    card.line(f"🎲 {{who}}: {faces}{unneeded}" + " · {why}" * bool(why), who=who.name, why=why)
    if not event.uses:
        return
    card.ping(who.id)
    menus = sum(isinstance(control, Menu) for control in card.controls)
    if menus >= MOST_REST_MENUS or len(event.uses) > MOST_MENU_USES:
        card.button("Spend my dice…", RestForm(), Style.MAIN)
        return
    uses = [(name_hash(hook) if hook else key, hook or key) for key, hook in event.uses.items()]
    if len(event.dice) == 1:
        only = event.dice[0]
        options = [
            Option(f"{only} to {use}", Recover(first=key, rest=event.rest, who=who.id)) for key, use in uses
        ]
        card.menu("{who}: spend {die}", options, who=who.name, die=only)
        return
    first, second = event.dice[:2]
    options = [
        Option(
            f"Both to {one}" if key == other_key else f"{first} to {one}, {second} to {other}",
            Recover(first=key, second=other_key, rest=event.rest, who=who.id),
        )
        for (key, one), (other_key, other) in product(uses, uses)
        if first != second or key <= other_key
    ]
    card.menu("{who}: spend {first} and {second}", options, who=who.name, first=first, second=second)


@tells
def _rest_dice_spent(card: Card, event: RestDiceSpent) -> None:
    card.head(f"{{who}} recovers with {' and '.join(map(str, event.dice))}", who=event.who)
