"""`/safety`: the anonymous pause, and the list of topics to leave out."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from cachetools import TTLCache
from discord.app_commands import Transform

from cogs.answers.exchange import Exchange
from cogs.answers.responder import Responder
from cogs.cards import AMBER, GREEN, Card, tells
from cogs.commands import FeatureCog, Pairs, Suggested, command_group
from cogs.controls.buttons import Screen, Style
from cogs.controls.forms import ModalForm, TextBox
from cogs.delivery.posted import end_pause
from cogs.features.common import fields
from cogs.features.common.options import LineOption
from cogs.features.common.phrases import HANDLING, list_safety
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from rules import limits
from rules.documents.preferences import Handling
from rules.events.hunts import SafetyBriefed
from rules.events.tables import PauseCalled, SafetyChanged
from rules.features.tables.settings import LiftLimit, LimitTopic, Pause
from rules.names import name_hash
from rules.refusal import Refusal, Stale, Term
from rules.store import StoreFailed

PAUSE_SECONDS = 5  # clicks within this time make one pause

CONTENT_NOTE = (
    "CAIN is a horror game. A hunt may touch on abuse, self-harm, trauma and crises of mental health."
)


def _suggest_safety_topics(viewer: Viewer) -> Pairs:
    return ((name_hash(topic), topic) for topic in viewer.table.desk.safety)


SafetyTopic = Transform[str, Suggested(_suggest_safety_topics)]


class SafetyCommands(FeatureCog, name="Safety"):
    safety = command_group("safety", "Anonymous safety tools")

    def __init__(self, responder: Responder) -> None:
        super().__init__(responder)
        self.just_paused: TTLCache[int, None] = TTLCache(1000, PAUSE_SECONDS)  # channels
        responder.wrappers |= {Pause: self._pausing, AnswerPause: self._resuming}

    @asynccontextmanager
    async def _pausing(self, exchange: Exchange) -> AsyncIterator[None]:
        """Turn many clicks at one moment into one pause."""
        if exchange.reply.interaction.message:
            if exchange.origin.channel in self.just_paused:
                raise Refusal("A pause has just been posted. Nobody is told that you asked too.")
            self.just_paused[exchange.origin.channel] = None
        yield

    @asynccontextmanager
    async def _resuming(self, exchange: Exchange) -> AsyncIterator[None]:
        """Refuse if there is no pause. Once its end is posted, take the buttons off its cards."""
        table = await exchange.engine.table_for(exchange.request, AnswerPause())
        card = exchange.reply.interaction.message
        self.just_paused.pop(exchange.origin.channel, None)
        with suppress(StoreFailed):  # a pause has to end, whatever the disk does
            record = await exchange.delivery.recall(table.id)
            if not end_pause(record, card.id if card else None, redrawn=exchange.reply.is_first):
                raise Stale("That pause is over." if card else "There is no pause to end. Play goes on.")
        yield
        exchange.delivery.catch_up(table.id)

    @safety.command()
    async def pause(self, interaction: Interaction) -> None:
        """Pause the game. Nobody learns who asked."""
        await self.answer(interaction, Pause())

    @safety.command()
    async def resume(self, interaction: Interaction, skip: bool = False) -> None:
        """End a pause. Nobody learns who answered.

        Args:
            skip: Skip ahead, past this moment
        """
        await self.answer(interaction, AnswerPause(skip=skip))

    @safety.command()
    async def limit(
        self, interaction: Interaction, topic: LineOption, handling: Handling = "leave_out"
    ) -> None:
        """Add a topic to leave out or keep off-screen. Nobody learns who added it.

        Args:
            topic: The topic
            handling: Leave it out altogether, or let it happen only off-screen
        """
        await self.answer(interaction, LimitTopic(topic=topic, handling=handling))

    @safety.command()
    async def show(self, interaction: Interaction) -> None:
        """See this table's safety list."""
        await self.answer(interaction, ShowSafety())

    @safety.command()
    async def lift(self, interaction: Interaction, topic: SafetyTopic) -> None:
        """Admin: take a topic off the list. The table is told.

        Args:
            topic: Which one
        """
        await self.answer(interaction, LiftLimit(topic=topic))


class ShowSafety(Screen):
    stays_private = True


@draws
async def _show_safety(viewer: Viewer, screen: ShowSafety) -> Card:
    """List the topics that the table has asked to leave out or handle with care."""
    card = viewer.card()
    card.head("Safety")
    card.line(CONTENT_NOTE)
    preferences = viewer.table.desk.preferences.model_copy()
    parent = getattr(viewer.interaction.channel, "parent_id", None)
    if parent and not viewer.table.founded:  # a hunt in this thread would take its channel's list too
        preferences.add_topics((await viewer.engine.table(parent, viewer.table.guild)).desk.safety)
    list_safety(card, preferences.safety)
    if not preferences.safety:
        card.line("No topic is listed at this table.")
    card.hint("Nobody learns who adds a topic, and that is never kept.")
    card.button("Rule a topic out…", LimitTopicForm(), Style.MAIN)
    if viewer.by_admin:
        lifts = [
            card.option("{topic}", LiftLimit(topic=name_hash(topic)), topic=topic)
            for topic in viewer.table.desk.safety
        ]
        card.menu("Take a topic off the list", lifts)
    return card


class LimitTopicForm(Screen):
    stays_private = True


@draws
def _limit_topic_form(viewer: Viewer, screen: LimitTopicForm) -> ModalForm:
    """Draw the form in which anyone adds a topic to the safety list, anonymously."""
    hint = "The table is told the topic, and never who added it."
    topic = TextBox(name="topic", label="Topic", most=limits.LINE, hint=hint, required=True)
    handling = fields.choose(viewer, "handling", "How is it handled?", HANDLING, "leave_out")
    return ModalForm("Rule a topic out", LimitTopic, {}, [topic, handling])


class AnswerPause(Screen):
    secret = True

    skip: bool = False


@draws
def _answer_pause(viewer: Viewer, screen: AnswerPause) -> Card:
    """Draw the public card that ends a safety pause, by going on or by skipping ahead."""
    card = viewer.card()
    card.colour = GREEN
    card.head("Pause over")
    card.content = "Pause over: we skip ahead." if screen.skip else "Pause over: we go on."
    card.line("We skip ahead, past this moment." if screen.skip else "We go on.")
    card.hint("Anyone can pause again at any time.")
    card.public = card.interrupts = True
    card.replaces_source = viewer.interaction.message is not None  # a reply of its own would say who answered
    return card


@tells
def _safety_briefed(card: Card, event: SafetyBriefed) -> None:
    """Show the content note and the table's safety list."""
    card.head("Content note")
    card.line(CONTENT_NOTE)
    list_safety(card, event.topics)
    card.hint("Pause, on the board, asks everyone to stop. That and ruling out a topic are both anonymous.")
    card.button("Rule a topic out…", LimitTopicForm())


@tells
def _safety_changed(card: Card, event: SafetyChanged) -> None:
    card.head("The safety list has changed")
    how = Term("No longer listed") if event.handling == "lifted" else HANDLING[event.handling]
    card.line("**{how}:** {topic}", how=how, topic=event.topic)


@tells
def _pause_called(card: Card, event: PauseCalled) -> None:
    card.interrupts = True
    card.head("⏸️ Pause")
    card.colour = AMBER
    card.content = "Someone has asked for a pause."
    card.line("Someone has asked for a pause. Nobody has to say who, or why.")
    card.line("Take a moment. Do we go on, or skip ahead?")
    card.button("Go on", AnswerPause(), Style.GOOD)
    card.button("Skip ahead", AnswerPause(skip=True), Style.MAIN)
