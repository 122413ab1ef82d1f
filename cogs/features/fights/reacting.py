"""The commands with which the Admin answers a reaction, and the cards that open and close one."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Transform

from cogs.cards import RED, Card, Wait, tells
from cogs.commands import FeatureCog, Listed, Names, Person, for_admin
from cogs.controls.buttons import Button, Style
from cogs.features.common.options import LineOption, NameOption, OpenReaction, TextOption
from cogs.features.common.phrases import names, the_anomaly
from cogs.features.common.roll_phrases import workings
from cogs.features.fights.reaction_pages import HELD_ANSWERS, ShowReaction, answer_buttons
from cogs.features.rolls.rolling import RISK_LINE
from cogs.messages.api import Interaction
from cogs.screens import Viewer
from cogs.text.voice import count
from rules import limits
from rules.data import ComplicationEffect, ThreatOutcome
from rules.events.fights import (
    HeldAnswerDropped,
    Offer,
    Reacted,
    ReactionAwaited,
    ReactionOpened,
    ReactionsLapsed,
    ReactionWithdrawn,
    SpecialReady,
    StressSplit,
)
from rules.features.fights.defences import Counter, WaiveCounter
from rules.features.fights.reacting import (
    React,
    TraceReacts,
)
from rules.mechanics.reactions import foes_facing
from rules.refusal import Term
from rules.state.scene import ReactionKind
from rules.triggers.foes import USED_AS, open_moves

_REACTED = {
    "attack": "{foe} attacks",
    "complication": "{foe} complicates things",
    "threat": "{foe} threatens",
    "severe": "{foe} gathers itself",
    "other": "{foe} reacts",
    "dismiss": "No reaction comes",
}


@for_admin
def _suggest_foe_moves(viewer: Viewer) -> Names:
    game, kind = viewer.table.game, viewer.interaction.namespace.kind
    waiting = [each for each in viewer.table.hunt.current_fight().reactions if each.is_open]
    ways = [USED_AS[kind]] if kind in USED_AS else USED_AS.values()
    moves = [
        move for reaction in waiting or (None,) for how in ways for move in open_moves(game, how, reaction)
    ]
    return (move.name for move in moves)


def _suggest_foes(viewer: Viewer) -> Names:
    hunt = viewer.table.hunt
    return map(hunt.tag_name, foes_facing(hunt))


Foe = Transform[str, Listed(_suggest_foes)]
FoeMoveName = Transform[str, Listed(_suggest_foe_moves)]


class ReactionCommands(FeatureCog, name="Reactions"):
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
    async def traces(self, interaction: Interaction) -> None:
        """Admin: roll the traces' free reaction for this round."""
        await self.answer(interaction, TraceReacts())


def _reaction_buttons(card: Card, offer: Offer) -> None:
    """Put the Admin's buttons for answering a reaction ahead of the card's other controls."""
    earlier, card.controls = card.controls, []  # the next step comes first
    answer_buttons(card, offer)
    card.controls.append(Button("React…", ShowReaction(roll=offer.id), opens_the_rest=True))
    card.controls.append(Button("Dismiss", React(kind="dismiss", roll=offer.id), spare=1))
    card.controls += earlier


@tells
def _reaction_opened(card: Card, event: ReactionOpened) -> None:
    offer = event.offer
    if event.free:
        card.head("The traces take their free reaction")
    opened = f"Reaction #{offer.number} is open"
    if offer.foe:
        opened += card.voice.say(" for {foe}", foe=offer.foe)
    card.waits = [
        *card.waits,
        Wait(ShowReaction(roll=offer.id), opened, f"Reaction #{offer.number} is closed"),
    ]
    risk = [place for place, line in enumerate(card.lines) if line.startswith(RISK_LINE)]
    if risk and offer.rollers:
        card.lines[risk[-1]] += f". {opened}."
    else:
        card.lines.append(f"{opened} (die {offer.die}).")
    _reaction_buttons(card, offer)
    later, card.controls = card.controls, []  # the players' chance comes before the Admin's answer
    for trauma in offer.traumas:
        label = "Counter" if len(offer.traumas) == 1 else f"Counter with trauma {trauma}"
        card.controls.append(
            Button(label, Counter(trauma=trauma, roll=offer.id), Style.GOOD, group="Counter…")
        )
    for trauma in offer.could_counter:
        if trauma not in offer.traumas:
            card.later_button(
                f"Counter with trauma {trauma}", Counter(trauma=trauma, roll=offer.id), Style.GOOD
            )
    asked_first = offer.rollers if offer.traumas and card.settings.pace == "post" else []
    if asked_first:
        card.button("No counter", WaiveCounter(roll=offer.id))
        card.ping(*[roller.id for roller in asked_first])
    else:
        card.ping(event.admin)
    if len(card.controls) > 1:
        card.new_row()
    card.controls += later


@tells
def _held_answer_dropped(card: Card, event: HeldAnswerDropped) -> None:
    """Tell the Admin that their new answer to a reaction replaced the one that they had waiting."""
    unsaid = " Its words were not posted:" if event.say else ""
    card.line(f"That took the place of the {HELD_ANSWERS[event.kind]} that you had waiting.{unsaid}")
    card.quote(event.say)


@tells
def _special_ready(card: Card, event: SpecialReady) -> None:
    """Tell the Admin that the risk die lets an opponent use its special reaction."""
    card.line("That die lets **{name}** use their special reaction:", name=event.name)
    card.quote(event.special)


@tells
def _reaction_awaited(card: Card, event: ReactionAwaited) -> None:
    """Add the buttons that answer an open reaction, and ping the Admin."""
    _reaction_buttons(card, event.offer)
    card.ping(event.admin)


@tells
def _reacted(card: Card, event: Reacted) -> None:
    foe = event.foe or (the_anomaly(event.letter) if event.anomaly else Term("The opposition"))
    card.head(_REACTED[event.kind], foe=foe)
    if event.kind != "dismiss":
        card.colour = RED
    if event.kind == "other":
        against = ", against {who}" if event.against else ""
        card.line(f"It is one of its {event.strength} reactions{against}.", who=names(event.against))
    card.hint("Reaction #{number}, on a die of {die}.", number=event.number, die=event.die)


@tells
def _reactions_lapsed(card: Card, event: ReactionsLapsed) -> None:
    card.line("{reactions} lapsed with the scene.", reactions=count(event.count, "open reaction"))


@tells
def _reaction_withdrawn(card: Card, event: ReactionWithdrawn) -> None:
    card.line("Reaction #{number} is withdrawn.", number=event.number)


@tells
def _stress_split(card: Card, event: StressSplit) -> None:
    """Say how much stress an attack shares out among its victims, and why."""
    why = workings(card.voice.say, event.amount, event.changes)
    card.line("It splits {amount} stress{why}.", amount=event.amount, why=why)
