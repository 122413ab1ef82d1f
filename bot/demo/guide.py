"""The guide's card, which says what to press next and stays last in the channel.

It is read off the table each time, so it follows an undo, and play that strays from it.
"""

import asyncio
from collections.abc import Sequence

import discord
import simcord

from bot.client import CainBot
from cogs.cards import Card
from cogs.controls.buttons import Style
from cogs.features.board import ShowBoard
from cogs.features.common.screens import Help, ShowSheet
from cogs.features.fights.reacting import ShowReaction
from cogs.features.recap import ShowRecap
from cogs.messages.layout import lay_out
from cogs.messages.message import Message
from cogs.messages.objects import sending
from rules.features.anomaly import MarkTrauma
from rules.features.fights.defences import Counter
from rules.features.hunts import DecideFate, Summon
from rules.features.rolls.rolling import Roll
from rules.features.tags import SlashTag
from rules.features.trait_use import Use
from rules.intents import Intent
from rules.mechanics.reactions import counter_traumas
from rules.state.hunt import Hunt, Tag
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.traits.index import holder_of

PATIENCE_SECONDS = 3

BLURPLE = 0x5865F2
STEPS = ("A roll", "A secret", "The fight", "A power", "A counter", "The reaction", "The last blow", "Mercy")


class Guide:
    """Posts the guide's card again after each interaction, so that it stays last in the channel."""

    def __init__(
        self, client: CainBot, channel: simcord.ChannelHandle, people: Sequence[simcord.MemberActor]
    ) -> None:
        self._client = client
        self._channel = channel
        self._people = people
        self._posted: list[discord.Message] = []
        self._shows: Message | None = None
        self._remark = ""
        self._posting = asyncio.Lock()

    @property
    def has_old_cards(self) -> bool:
        return len(self._posted) > 1

    def listen(self) -> None:
        """Have the guide follow along after every interaction."""
        for event in ("on_interaction", "on_app_command_completion"):
            self._client.add_listener(self._after_interaction, event)

    async def follow(self, remark: str = "") -> None:
        """Post the guide's card for the table as it is now, with a warning if there is a `remark`."""
        self._remark = remark
        await self._post()

    async def clear_away(self) -> None:
        """Delete the guide's old cards, and Discord's note that the board was pinned."""
        for message in self._channel.history():
            if message.type is discord.MessageType.pins_add:
                await message.delete()
        await self._post()
        while self.has_old_cards:
            await self._posted.pop(0).delete()

    async def _after_interaction(self, *_: object) -> None:
        """Wait for the bot's replies, then bring the guide's card up to date."""
        await self._client.responder.finish(PATIENCE_SECONDS)
        await self.follow()

    async def _post(self) -> None:
        """Post the guide's card, unless the same card is everyone's last message already."""
        table = self._channel.id
        async with self._posting:
            message = lay_out(guide_card(await self._client.engine.table(table), self._remark), table)[0]
            last = max(self._channel.history(viewer=person)[-1].id for person in self._people)
            if message != self._shows or last != self._posted[-1].id:
                self._posted.append(
                    await self._client.get_partial_messageable(table).send(**sending(message))
                )
                self._shows = message


def guide_card(table: Table, remark: str = "") -> Card:
    """Draw the guide's card for the step that the table has reached."""
    card = Card(table.desk.settings, BLURPLE)
    if remark:
        card.line("⚠️ {remark}", remark=remark)
    game = table.game
    hunt = game.running
    if hunt is None or game.past or not game.present():
        _free_play(card, table)
    elif hunt.anomalies[0].at_mercy:
        _spare(card, hunt)
    elif set(hunt.anomalies[0].traumas) == {"hidden"}:
        task = next((tag for tag in hunt.tags if tag.kind == "task" and not (tag.done or tag.hidden)), None)
        if task and not (hunt.scene.rolls or hunt.scene.fight):
            _roll(card, game.present()[0], task)
        else:
            _discover(card)
    elif hunt.scene.kind != "execution":
        _summon(card, hunt)
    else:
        _fight(card, table, hunt)
    return card


def _head(card: Card, step: str) -> None:
    """Title the guide's card with a step's name and number."""
    card.title = f"Guide {STEPS.index(step) + 1}/{len(STEPS)}: {step}"


def _step(card: Card, step: str, seat: str, text: str) -> None:
    """Write a step on the guide's card: its title, its text and whom to view the table as."""
    _head(card, step)
    card.line(text)
    card.line("👉 Set **Viewing as**, at the top, to **{seat}**.", seat=seat)


def _next(card: Card, label: str, intent: Intent, /, **arguments: object) -> None:
    """Add the button that takes the guide's next step, and one for the board."""
    card.button(label, intent, Style.MAIN, **arguments)
    card.button("Board", ShowBoard())


def _roll(card: Card, sheet: Sheet, task: Tag) -> None:
    """Write the guide's first step, in which a player makes a roll."""
    _head(card, "A roll")
    card.line(
        "This is the real bot on a simulated Discord, and you play everyone at the table. "
        "This card stays at the bottom with your next step: scroll down if you lose it. "
        "If a very quick press does nothing, press again."
    )
    card.gap()
    card.line("You are **{name}**, looking for tracks.", name=sheet.name)
    card.button(
        "🎲 Start: roll Investigation",
        Roll(skill="investigation", target=task.id, who=sheet.owner),
        Style.MAIN,
    )


def _discover(card: Card) -> None:
    """Write the guide's step in which the Admin marks a trauma as discovered."""
    _step(
        card,
        "A secret",
        "Admin",
        "Tracks or none, the search ends at an open grave. It is a trauma, and a weapon.",
    )
    _next(card, "Discover the trauma", MarkTrauma(number=1, state="discovered"))


def _summon(card: Card, hunt: Hunt) -> None:
    """Write the guide's step in which the Admin summons the anomaly."""
    _step(
        card, "The fight", "Admin", "A real hunt has an evening of leads here. We go straight to the palace."
    )
    _next(card, "Summon the anomaly", Summon(means="treasure", scene=hunt.scene.id))


def _fight(card: Card, table: Table, hunt: Hunt) -> None:
    """Write the guide's next step in the fight, according to how the fight stands."""
    fight, anomaly = hunt.current_fight(), hunt.anomalies[0]
    has_countered = "used" in anomaly.traumas
    present = table.game.present()
    sheet = next((each for each in present if each.owner not in fight.acted), present[0])
    reaction = next((each for each in fight.reactions if each.is_open), None)
    if reaction and not has_countered and counter_traumas(hunt, reaction):
        text = "The risk die lets the anomaly strike back. Tell it the trauma, to blunt that and to hurt it."
        teller = next(iter(reaction.rollers), sheet.who)
        _step(card, "A counter", teller.name, text)
        _next(card, "Counter with the trauma", Counter(roll=reaction.id, who=teller.id))
    elif reaction:
        text = (
            "Only the Admin sees what the anomaly can do, with the sums done. Open that, and pick **Attack**."
        )
        _step(card, "The reaction", "Admin", text)
        _next(card, "Open the reaction", ShowReaction(roll=reaction.id))
    elif not (has_countered and any(roll.uses for roll in hunt.scene.rolls)):
        _power(card, table, sheet)
    else:
        text = "Fight on from the **Board** for as long as you like, or skip to the end."
        _step(card, "The last blow", "Admin", text)
        left = hunt.execution_length(anomaly, table.desk.settings.execution_base) - anomaly.slashes
        _next(card, "Fill the execution tag", SlashTag(name=hunt.execution_name(anomaly), change=left))


def _power(card: Card, table: Table, sheet: Sheet) -> None:
    """Write the step that uses a power: one of the executioner's own that rolls, or else Blast."""
    rolling = [held for held in holder_of(table.game, sheet).traits if held.trait.roll]
    power = min(rolling, key=lambda held: held.name == "Blast")
    _step(card, "A power", sheet.name, "One press pays the burst, rolls the dice and slashes the tag.")
    _next(card, "Use {power}", Use(name=power.key, who=sheet.owner), power=power.name)


def _spare(card: Card, hunt: Hunt) -> None:
    """Write the guide's step in which the Admin spares the anomaly."""
    _step(card, "Mercy", "Admin", "The anomaly is beaten. Sparing it ends the hunt, and everyone is paid.")
    _next(card, "Spare the anomaly", DecideFate(ending="spared", hunt=hunt.id))


def _free_play(card: Card, table: Table) -> None:
    """Write the guide's last card, which invites the visitor to try any command."""
    card.title = "Guide: the table is yours"
    card.line("Type any command below, such as `/roll skill:covert`, `/hunt board` or `/undo`.")
    card.line("To play on your own server, follow `docs/setup.md`.")
    card.button("Help", Help(), Style.MAIN)
    card.button("Board", ShowBoard())
    card.button("My sheet", ShowSheet())
    if table.game.hunt:
        card.button("Recap", ShowRecap())
