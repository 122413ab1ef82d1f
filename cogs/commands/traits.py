"""Using traits."""

from typing import Any

from discord import app_commands

from cogs.answers.exchange import Exchange
from cogs.commands.family import Family
from cogs.commands.options import (
    OpenBoxName,
    Person,
    TraitName,
    UseBoxes,
)
from cogs.commands.roll_options import with_roll_options
from cogs.commands.trait_options import Anything
from cogs.controls.trait_screens import LookUp, UseForm
from cogs.messages.api import Interaction
from rules.actions.base import Intent
from rules.actions.traits import TickBox, Use
from rules.effects.strain import Payment
from rules.state.sheet import Rollable


class TraitCommands(Family, name="Traits"):
    @app_commands.command()
    @app_commands.guild_only()
    @with_roll_options()
    async def use(
        self,
        interaction: Interaction,
        /,
        name: TraitName,
        tick: UseBoxes = "",
        ally: Person | None = None,
        pay: Payment | None = None,
        bursts: app_commands.Range[int, 0, 10] | None = None,
        skill: Rollable | None = None,
        *,
        who: Person | None = None,
        allow: bool = False,
        **options: Any,
    ) -> None:
        """Use a power, an ability, a mark or gear. It pays, rolls if it rolls, and applies its effects.

        Args:
            name: Which trait. The Admin can name a domain
            tick: The boxes that hold, with + between them. The card offers the rest
            ally: Whom it falls on, if it needs someone picked
            pay: What pays for its burst
            bursts: How many to pay, if it leaves that to you
            skill: Use it with a roll of this skill
            who: Admin: use this player's
            allow: Admin: let it through with no uses left, or nothing to pay with
        """
        use = Use(
            name=name,
            tick=tick,
            ally=ally,
            pay=pay,
            bursts=bursts,
            skill=skill,
            who=who,
            allow=allow,
            **options,
        )

        async def use_or_ask(exchange: Exchange) -> Intent:
            table = await exchange.engine.table_for(exchange.request, use)
            held = use.needs_a_form(table, exchange.request.actor)
            return UseForm(name=held.key, who=who, ally=ally, pay=pay) if held else use

        await self.answer(interaction, use_or_ask)

    @app_commands.command()
    @app_commands.guild_only()
    async def tick(self, interaction: Interaction, box: OpenBoxName) -> None:
        """Tick a box that a trait has left on a card, after a roll, a hit, a rest or a use.

        Args:
            box: Which one
        """
        await self.answer(interaction, TickBox(box=box))

    @app_commands.command()
    async def lookup(self, interaction: Interaction, name: Anything) -> None:
        """Look up a trait or a rule, in private: its words, and what the bot does with it.

        Args:
            name: A power, an ability, a mark, gear, an agenda, a defiance or a rule
        """
        await self.answer(interaction, LookUp(name=name))
