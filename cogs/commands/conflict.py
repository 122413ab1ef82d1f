"""Fights."""

from typing import Any, Literal

from discord import app_commands

from cogs.commands.family import Family, group
from cogs.commands.losses import asking_first
from cogs.commands.options import (
    ComplicationName,
    Foe,
    LineOption,
    NameOption,
    OpenReaction,
    Person,
    TextOption,
    TraumaNumber,
)
from cogs.commands.part_options import FoeMoveName
from cogs.commands.roll_options import with_roll_options
from cogs.controls.screens import NegateForm, PartyForm, SevereForm
from cogs.messages.api import Interaction
from rules import limits
from rules.actions.conflict import (
    Defend,
    EndRound,
    Flee,
    HelpTarget,
    LandThreat,
    RollSevere,
    SplitParty,
    SwitchComplication,
)
from rules.actions.counter import Counter
from rules.actions.fate import ChooseCost
from rules.actions.negate import Negate
from rules.actions.reactions import React, TraceReacts
from rules.state.scene import ComplicationEffect, ReactionKind, ThreatOutcome


class ConflictCommands(Family, name="Conflict"):
    threat = group("threat", "A threat that waits to be negated")
    severe = group("severe", "An anomaly's severe attack")

    @app_commands.command()
    @app_commands.guild_only()
    async def counter(
        self,
        interaction: Interaction,
        trauma: TraumaNumber | None = None,
        protect: Person | None = None,
        roll: OpenReaction | None = None,
        who: Person | None = None,
        decline: bool = False,
    ) -> None:
        """Turn a discovered trauma against the anomaly's open reaction.

        Args:
            trauma: Which trauma, when several are ready
            protect: Who takes less stress, if not the roller
            roll: Which reaction, if not your own or the oldest
            who: Admin: counter for this player
            decline: Tell the Admin that no counter is coming
        """
        await self.answer(
            interaction, Counter(trauma=trauma, protect=protect, roll=roll, who=who, decline=decline)
        )

    @app_commands.command()
    @app_commands.guild_only()
    async def reaction(
        self,
        interaction: Interaction,
        kind: ReactionKind,
        target: Person | None = None,
        effect: ComplicationEffect | None = None,
        roll: OpenReaction | None = None,
        amount: app_commands.Range[int, 0, limits.TAG_LENGTH] | None = None,
        split: str = "",
        new: bool = False,
        say: TextOption = "",
        name: NameOption = "",
        outcome: ThreatOutcome | None = None,
        clock: Literal[0, 2, 4] = 0,
        foe: Foe | None = None,
        each: bool = False,
        using: FoeMoveName = "",
        tick: LineOption = "",
        tag: NameOption = "",
    ) -> None:
        """Admin: spend a risk die.

        Args:
            kind: What the opposition does
            target: Whom it falls on, if not the roller
            effect: What a complication does
            roll: Which open reaction, if not the oldest
            amount: Stress, or a complication's length, if not as the die says
            split: Share it out, by names or mentions, like Ada 2, Bo 1
            new: Roll a die of its own, unprovoked
            say: Your words, posted with the result
            name: The complication, or the affliction that is threatened
            outcome: What a threat does if it lands, if not harm
            clock: Give a complication a clock this long. It worsens one round after that fills
            foe: Who reacts, if several could
            each: Those in split each take all of it
            using: A domain, or an opponent's own trait or reaction. It goes with threat, complication or other
            tick: The boxes of that domain or trait which hold, with + between them
            tag: Aim an attack at a wall or the like that a power has set out
        """
        react = React(
            kind=kind,
            roll=roll,
            target=target,
            split=split,
            amount=amount,
            effect=effect,
            outcome=outcome,
            name=name,
            clock=clock,
            foe=foe,
            say=say,
            new=new,
            each=each,
            using=using,
            tick=tick,
            tag=tag,
        )
        await self.answer(interaction, react)

    @app_commands.command()
    @app_commands.guild_only()
    async def round(self, interaction: Interaction) -> None:
        """Admin: end the round, with its effects."""
        await self.answer(interaction, EndRound())

    @app_commands.command()
    @app_commands.guild_only()
    async def traces(self, interaction: Interaction) -> None:
        """Admin: roll the traces' free reaction for this round."""
        await self.answer(interaction, TraceReacts())

    @app_commands.command()
    @app_commands.guild_only()
    @with_roll_options(
        ["skill", "dice", "bonus", "hard", "risky", "pay", "agony", "rolled", "risk", "tick", "who"]
    )
    async def negate(self, interaction: Interaction, /, **options: Any) -> None:
        """Roll to stop a threat. It costs no action, and one success does it."""
        negate = Negate(**options)
        await self.answer(interaction, NegateForm() if negate == Negate() else negate)

    @threat.command()
    async def land(self, interaction: Interaction) -> None:
        """Admin: nobody rolls to negate the threat, so it lands."""
        await self.answer(interaction, LandThreat())

    @severe.command()
    async def help(self, interaction: Interaction, helping: bool = True, who: Person | None = None) -> None:
        """Step in beside the target, and share the stress.

        Args:
            helping: False steps back
            who: Admin: answer for this player
        """
        await self.answer(interaction, HelpTarget(helping=helping, who=who))

    @severe.command(name="roll")
    async def roll_severe(self, interaction: Interaction, met: NameOption | None = None) -> None:
        """Admin: roll the severe attack. Alone, it lists the conditions to tick.

        Args:
            met: The numbers of the conditions that hold, like 1 4, or 0 for none
        """
        await self.answer(interaction, SevereForm() if met is None else RollSevere(met=met))

    @severe.command()
    async def choose(
        self,
        interaction: Interaction,
        cost: Literal["injury", "overflow", "death"],
        who: Person | None = None,
        sure: bool = False,
    ) -> None:
        """Choose what the worst of a Centipede's severe attack costs you.

        Args:
            cost: An injury and three scars, a strain overflow, or death
            who: Admin: choose for this player
            sure: Do not ask before choosing death
        """
        asked = asking_first(
            ChooseCost(cost=cost, who=who), "vitriol" if cost == "death" else None, sure=sure
        )
        await self.answer(interaction, asked)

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
