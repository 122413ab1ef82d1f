"""Rolling."""

from typing import Any, Literal

from discord import app_commands

from cogs.commands.family import Family
from cogs.commands.options import (
    LineOption,
    OpenCall,
    Person,
    RecentRoll,
    Target,
)
from cogs.commands.roll_options import with_roll_options
from cogs.controls.screens import AmendRollForm, ShowOdds, ThrowInSecret
from cogs.messages.api import Interaction
from rules.actions.amend import AmendHarm, AmendRoll
from rules.actions.calls import CallForRoll, WithdrawCall
from rules.actions.plain_dice import ThrowDice
from rules.actions.rolls import Roll
from rules.dice import MOST_DICE_THROWN
from rules.refusal import Refusal


class DiceCommands(Family, name="Dice"):
    @app_commands.command()
    @with_roll_options()
    async def roll(self, interaction: Interaction, /, *, secret: bool = False, **options: Any) -> None:
        """Make an action roll. Give a skill or a number of dice.

        Args:
            secret: Only you and the Admin see it, and it changes nothing
        """
        await self.answer(interaction, Roll(in_secret=secret, **options))

    @app_commands.command()
    @app_commands.guild_only()
    async def call(
        self,
        interaction: Interaction,
        who: Person | None = None,
        hard: bool | None = None,
        risky: bool | None = None,
        target: Target | None = None,
        note: LineOption = "",
        everyone: bool = False,
        withdraw: OpenCall | None = None,
    ) -> None:
        """Admin: ask for a roll on your terms. The player answers with a button.

        Args:
            who: Who rolls. Leave it out for anyone
            hard: Only a 6 succeeds
            risky: It has a risk die
            target: The tag that it slashes, or none
            note: What the roll is for
            everyone: Each executioner rolls once
            withdraw: Take this call back, in place of making one
        """
        call = CallForRoll(who=who, hard=hard, risky=risky, target=target, note=note, everyone=everyone)
        if withdraw is not None and call != CallForRoll():
            raise Refusal("`withdraw` goes alone. Make a new call in a command of its own.")
        await self.answer(interaction, call if withdraw is None else WithdrawCall(call=withdraw))

    @app_commands.command()
    @app_commands.guild_only()
    async def amend(
        self,
        interaction: Interaction,
        roll: RecentRoll | None = None,
        hard: bool | None = None,
        risky: bool | None = None,
        target: Target | None = None,
        who: Person | None = None,
        harm: app_commands.Range[int, 0] | None = None,
    ) -> None:
        """Admin: correct a roll's terms and keep its dice, or correct a hit.

        Args:
            roll: Which roll. Leave it out for the latest
            hard: Whether it was hard
            risky: Whether it was risky
            target: The tag that it was against, or none
            who: Whose latest roll, or whose latest hit
            harm: The stress that their latest hit should have dealt. 0 takes an injury back
        """
        no_terms = (hard, risky, target) == (None, None, None)
        if harm is None:
            await self.answer(
                interaction,
                AmendRollForm(roll=roll, who=who)
                if no_terms
                else AmendRoll(roll=roll, who=who, hard=hard, risky=risky, target=target),
            )
        elif who is not None and no_terms and roll is None:
            await self.answer(interaction, AmendHarm(who=who, amount=harm))
        else:
            raise Refusal("`harm` goes with `who` alone. Amend a roll's terms in a command of their own.")

    @app_commands.command()
    async def dice(
        self,
        interaction: Interaction,
        die: Literal["d6", "d3", "fate"] = "d6",
        count: app_commands.Range[int, 1, MOST_DICE_THROWN] = 1,
        secret: bool = False,
    ) -> None:
        """Throw dice that change nothing.

        Args:
            die: Which kind
            count: How many
            secret: Only you see the result
        """
        throw = ThrowInSecret if secret else ThrowDice
        await self.answer(interaction, throw(die=die, count=count))

    @app_commands.command()
    async def odds(
        self, interaction: Interaction, dice: app_commands.Range[int, 0, MOST_DICE_THROWN], hard: bool = False
    ) -> None:
        """See the exact chances of a roll.

        Args:
            dice: The size of the pool
            hard: Only a 6 succeeds
        """
        await self.answer(interaction, ShowOdds(dice=dice, hard=hard))
