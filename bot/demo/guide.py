"""The guide's card, which tells each seat what to press next and stays last in the channel.

It is read off the table each time, so it follows an undo, and play that strays from it.
"""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import simcord

from bot.client import CainBot
from bot.demo.channels import PageChannels
from cogs.cards import Card
from cogs.controls.buttons import Style
from cogs.features.board import ShowBoard
from cogs.features.common.screens import Help, ShowSheet
from cogs.features.fights.reaction_pages import ShowReaction
from cogs.features.recap import ShowRecap
from cogs.messages.layout import lay_out
from cogs.messages.message import Message
from rules.features.anomaly import MarkTrauma
from rules.features.fights.defences import Counter
from rules.features.hunts import DecideFate, Summon
from rules.features.joining import Join, SameSquad
from rules.features.leads import RevealLead
from rules.features.pictures import SendHandout
from rules.features.prep.random_hunts import RollHunt
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.tags import SlashTag
from rules.features.trait_use import Use
from rules.intents import Intent
from rules.mechanics.reactions import counter_traumas
from rules.names import name_hash
from rules.state.hunt import Hunt
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.traits.index import holder_of

PATIENCE_SECONDS = 3
BLURPLE = 0x5865F2
NUMBERED = (
    *("A roll", "A find", "A secret", "The fight", "A power"),
    *("A counter", "The reaction", "The last blow", "Mercy"),
)


class NextPress(NamedTuple):
    """One step of the guide: the press that it asks for, and from which seat."""

    name: str
    seat: int | None
    text: str
    label: str
    intent: Intent


class Guide:
    """Posts each seat's own card again after each interaction, so that it stays last in the channel."""

    def __init__(
        self,
        client: CainBot,
        channels: PageChannels,
        channel: simcord.ChannelHandle,
        people: Sequence[simcord.MemberActor],
    ) -> None:
        self._client = client
        self._channels = channels
        self._channel = channel
        self._people = people
        self._posted: dict[int, tuple[int, Message]] = {}  # by seat: the card's id, and what it shows
        self._posting = asyncio.Lock()

    def listen(self) -> None:
        """Have the guide follow along after every interaction."""
        for event in ("on_interaction", "on_app_command_completion"):
            self._client.add_listener(self._after_interaction, event)

    async def follow(self, remarks: Mapping[int, str]) -> None:
        """Post each seat's card for the table as it is now, with a warning for any seat in `remarks`."""
        names = {person.id: person.name for person in self._people}
        async with self._posting:
            table = await self._client.engine.table(self._channel.id)
            for person in self._people:
                card = guide_card(table, person.id, names, remarks.get(person.id, ""))
                await self._post(person, lay_out(card, table.id)[0])

    async def _after_interaction(self, *_: object) -> None:
        """Wait for the bot's replies and DMs, then bring the guide's cards up to date."""
        await self._client.responder.finish(PATIENCE_SECONDS)
        await self._client.delivery.settle()
        await self.follow({})

    async def _post(self, person: simcord.MemberActor, message: Message) -> None:
        """Post a seat's card in place of its last one, unless the same card is its last message already."""
        old = self._posted.get(person.id)
        if old != (self._channel.history(viewer=person)[-1].id, message):
            self._posted[person.id] = await self._channels.show_to(person.id, message), message
            if old:
                await self._channels.delete(self._channel.id, old[0])


def guide_card(table: Table, seat: int, names: Mapping[int, str], remark: str = "") -> Card:
    """Draw one seat's card for the step that the table has reached. It offers only what that seat may do."""
    card = Card(table.desk.settings, BLURPLE)
    if remark:
        card.line("⚠️ {remark}", remark=remark)
        card.gap()
    hunt = table.game.running
    if hunt is None:
        _after_a_hunt(card, table, seat, names)
        return card
    step = _next_step(table, hunt, names)
    number = f" {NUMBERED.index(step.name) + 1}/{len(NUMBERED)}" if step.name in NUMBERED else ""
    card.title = f"Guide{number}: {step.name}"
    if is_first := step.name == NUMBERED[0] and not table.game.past:
        card.line(
            "This is the real bot on a simulated Discord, and you play everyone at the table. "
            "This card stays at the bottom with your next step."
        )
        card.gap()
    card.line(step.text)
    if step.seat == seat:
        card.button("{press}", step.intent, Style.MAIN, press=step.label)
    else:
        _point_to(card, names, step.seat)
    if seat in table.desk.admins and step.name in ("The briefing", *NUMBERED[:2]):
        card.gap()
        card.line("📨 Your DMs appear in this channel. Scroll up for the one with the hidden sheet.")
    if not is_first:
        card.button("Board", ShowBoard())
    return card


def _point_to(card: Card, names: Mapping[int, str], seat: int | None) -> None:
    card.line("👉 Set **Viewing as**, at the top, to **{seat}**.", seat=names.get(seat or 0, "the Admin"))


def _next_step(table: Table, hunt: Hunt, seats: Iterable[int]) -> NextPress:
    """Return the step that a running hunt has reached."""
    admin, present = table.desk.admin, table.game.present()
    if hunt.anomalies[0].at_mercy:
        text = "The anomaly is beaten. Sparing it ends the hunt, and everyone is paid."
        return NextPress("Mercy", admin, text, "Spare the anomaly", DecideFate(ending="spared", hunt=hunt.id))
    if table.game.waiting() and (hunt.scene.kind == "briefing" or not present):
        text = "A new hunt has begun. The executioners keep their sheets, and one press brings them along."
        return NextPress("The squad", admin, text, "Bring the same squad", SameSquad(hunt=hunt.id))
    if not present:
        player = next(seat for seat in seats if seat != admin)
        return NextPress("The squad", player, "The hunt needs an executioner.", "Join the hunt", Join())
    if hunt.scene.kind == "briefing":
        text = "The players have the incident and the first leads. The Admin has the rest, by DM."
        return NextPress("The briefing", admin, text, "Begin the first scene", NextScene(scene=hunt.scene.id))
    if set(hunt.anomalies[0].traumas) == {"hidden"}:
        return _investigation(hunt, admin, present[0])
    if hunt.scene.kind != "execution":
        text = "A real hunt has an evening of leads here. We go straight to the palace."
        summon = Summon(means="treasure", scene=hunt.scene.id)
        return NextPress("The fight", admin, text, "Summon the anomaly", summon)
    return _fight(table, hunt)


def _investigation(hunt: Hunt, admin: int | None, sheet: Sheet) -> NextPress:
    """Return the next step before the fight: a roll, then a handout or a lead, then a trauma."""
    trails = {key for lead in hunt.plan.leads if lead.id in hunt.found for key in lead.leads_to}
    unknown = [lead for lead in hunt.plan.leads if lead.id in trails and lead.id not in hunt.found]
    has_found = hunt.handed_out or any(lead.id in hunt.found and not lead.opening for lead in hunt.plan.leads)
    if not (has_found or hunt.scene.fight):
        if not hunt.scene.rolls:
            tasks = (tag.id for tag in hunt.tags if tag.kind == "task" and not (tag.done or tag.hidden))
            roll = Roll(skill="investigation", target=next(tasks, None), who=sheet.owner)
            return NextPress(
                "A roll", sheet.owner, "The team looks for tracks.", "🎲 Roll Investigation", roll
            )
        if hunt.plan.handouts:
            text = "Tracks or none, the surveyor's camera lies in the mud. The Admin has its last picture."
            handout = SendHandout(picture=hunt.plan.handouts[0].picture)
            return NextPress("A find", admin, text, "Show the handout", handout)
        if unknown:
            text = "Tracks or none, the search turns up a lead. Only the Admin has its notes."
            return NextPress(
                "A find", admin, text, "Reveal a lead", RevealLead(name=name_hash(unknown[0].name))
            )
    text = "The trail ends at one of the host's traumas, which is a weapon against the anomaly."
    return NextPress("A secret", admin, text, "Discover the trauma", MarkTrauma(number=1, state="discovered"))


def _fight(table: Table, hunt: Hunt) -> NextPress:
    """Return the next step in the fight, according to how the fight stands."""
    admin, fight, anomaly = table.desk.admin, hunt.current_fight(), hunt.anomalies[0]
    has_countered = "used" in anomaly.traumas
    present = table.game.present()
    sheet = next((each for each in present if each.owner not in fight.acted), present[0])
    reaction = next((each for each in fight.reactions if each.is_open), None)
    if reaction and not has_countered and counter_traumas(hunt, reaction):
        text = "The risk die lets the anomaly strike back. Tell it the trauma, to blunt that and to hurt it."
        teller = next(iter(reaction.rollers), sheet.who).id
        counter = Counter(roll=reaction.id, who=teller)
        return NextPress("A counter", teller, text, "Counter with the trauma", counter)
    if reaction:
        text = (
            "Only the Admin sees what the anomaly can do, with the sums done. Open that, and pick **Attack**."
        )
        return NextPress("The reaction", admin, text, "Open the reaction", ShowReaction(roll=reaction.id))
    if not (has_countered and any(roll.uses for roll in hunt.scene.rolls)):
        return _power(table, sheet)
    text = "Fight on from the **Board** for as long as you like, or skip to the end."
    left = hunt.execution_length(anomaly, table.desk.settings.execution_base) - anomaly.slashes
    slash = SlashTag(name=hunt.execution_name(anomaly), change=left)
    return NextPress("The last blow", admin, text, "Fill the execution tag", slash)


def _power(table: Table, sheet: Sheet) -> NextPress:
    """Return the step that uses a power: one of the executioner's own that rolls, or else Blast."""
    rolling = [held for held in holder_of(table.game, sheet).traits if held.trait.roll]
    power = min(rolling, key=lambda held: held.name == "Blast")
    text = "One press pays the burst, rolls the dice and slashes the tag."
    return NextPress("A power", sheet.owner, text, f"Use {power.name}", Use(name=power.key, who=sheet.owner))


def _after_a_hunt(card: Card, table: Table, seat: int, names: Mapping[int, str]) -> None:
    """Write the guide's last card, which offers a random hunt and some commands for this seat."""
    card.title = "Guide: the table is yours"
    card.line("Next, the Admin can roll a whole new hunt, and press **Start this hunt** on it.")
    if table.desk.admin is None or seat in table.desk.admins:
        card.button("Roll a random hunt", RollHunt(), Style.MAIN)
        card.line("Or type a command, such as `/table settings` or `/help`.")
    else:
        _point_to(card, names, table.desk.admin)
        if seat in table.game.sheets:
            card.line("Or type a command, such as `/lookup Blast` or `/help`.")
            card.button("My sheet", ShowSheet())
    card.hint("To play on your own server, follow docs/setup.md.")
    if table.game.hunt:
        card.button("Recap", ShowRecap())
    card.button("Help", Help())
