"""The one path from an intent to its reply: carry it out, compose the answer, send it, and tell delivery."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress

from cogs.answers import composing
from cogs.answers.exchange import Exchange, Navigation, UploadQueue, actor_of, place_of
from cogs.answers.reply import Reply
from cogs.answers.sending import send
from cogs.controls.buttons import Home, Screen
from cogs.delivery.live_controls import is_perishable
from cogs.delivery.worker import Answered, Delivery
from cogs.messages.api import Interaction
from rules.engine import Engine, Outcome, Procedure, Request, perform
from rules.intents import Action, Intent
from rules.refusal import Refusal
from rules.state.table import Table
from rules.store import StoreFailed

log = logging.getLogger(__name__)

# For an intent that takes work to read, such as a file or a click. It may move the request to another table.
Reader = Callable[[Exchange], Awaitable[Intent]]
# What a feature does before and after one kind of intent is answered.
Wrapper = Callable[[Exchange], AbstractAsyncContextManager[None]]

_NOT_SAVED = (
    "That could not be saved, so nothing has changed. Try again, and tell the bot's host if it goes on."
)


class Responder:
    """Answers every command, click and form in the same way, and knows no feature."""

    def __init__(self, engine: Engine, delivery: Delivery, navigation: Navigation) -> None:
        self.engine = engine
        self.delivery = delivery
        self.wrappers: dict[type[Intent], Wrapper] = {}
        self._under_way: set[int] = set()
        self._navigation = navigation
        self._uploads = UploadQueue()

    async def answer(self, interaction: Interaction, asked: Intent | Reader, home: Home = "") -> None:
        """Carry out an intent and send its result, its refusal, or an apology for an error."""
        if interaction.id in self._under_way:
            return  # delivered twice, and the first is still being answered
        exchange, intent = self._begin(interaction, home), None
        self._under_way.add(interaction.id)
        try:
            intent = asked if isinstance(asked, Intent) else await asked(exchange)
            if wrapper := self.wrappers.get(type(intent)):
                async with wrapper(exchange):
                    await self._carry_out(exchange, intent)
            else:
                await self._carry_out(exchange, intent)
        except Refusal as refusal:
            await self._refuse(exchange, refusal, intent)
        except StoreFailed as failure:
            log.error("The database failed: %s", failure)
            await self._refuse(exchange, Refusal(_NOT_SAVED), intent)
        except Exception:
            log.exception("%s failed.", type(intent).__name__)
            await send(exchange, composing.for_bug(exchange))
        finally:
            exchange.reply.close()
            self._uploads.leave(interaction.id)
            self._under_way.discard(interaction.id)
        if interaction.message and intent and is_perishable(intent):
            self.delivery.adopt_card(exchange.request.place.channel, interaction.message)

    async def finish(self, patience: float) -> None:
        """Wait for the answers that are under way."""
        deadline = asyncio.get_running_loop().time() + patience
        while self._under_way and asyncio.get_running_loop().time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    def _begin(self, interaction: Interaction, home: Home) -> Exchange:
        """Gather all that is needed to answer one interaction."""
        place, channels = place_of(interaction), self.delivery.channels
        return Exchange(
            engine=self.engine,
            delivery=self.delivery,
            uploads=self._uploads,
            navigation=self._navigation,
            reply=Reply(interaction, channels),
            request=Request(interaction.id, place, actor_of(interaction)),
            origin=place,
            home=home,
            may_embed=not place.guild
            or channels.note_permissions(place.channel, interaction.app_permissions),
        )

    async def _carry_out(self, exchange: Exchange, intent: Intent) -> None:
        """Play an action, show a screen or perform a procedure, and send the reply."""
        engine, request = self.engine, exchange.request
        if isinstance(intent, Action):
            await self._tell(exchange, intent, await engine.play(request, intent))
        elif isinstance(intent, Screen):
            await self._show(exchange, intent, await engine.table_for(request, intent))
        elif isinstance(intent, Procedure):
            await self._tell(exchange, intent, await perform(engine, request, intent))

    async def _tell(self, exchange: Exchange, intent: Intent, outcome: Outcome) -> None:
        """Send the reply to an outcome, then have the table's other messages brought up to date."""
        table, seen, card = outcome.table, False, None
        try:
            outgoing = await composing.for_outcome(exchange, intent, outcome)
            card = outgoing.card
            seen = await send(exchange, outgoing)
        finally:
            answer = Answered(
                request=exchange.request,
                channel=exchange.channel_for(table),
                posted=exchange.reply.posted,
                prompts_seen=seen and exchange.request.actor.id in table.desk.admins,
                card=card,
            )
            self.delivery.follow(outcome, answer)
        await self._pass_on_unread(exchange, table)

    async def _show(self, exchange: Exchange, screen: Screen, table: Table) -> None:
        """Draw a screen and send it as the reply."""
        outgoing = await composing.for_screen(exchange, table, screen)
        await send(exchange, outgoing)
        if not outgoing.form:
            await self._pass_on_unread(exchange, table)

    async def _refuse(self, exchange: Exchange, refusal: Refusal, intent: Intent | None) -> None:
        """Send a refusal as the reply."""
        await send(exchange, await composing.for_refusal(exchange, refusal, intent))

    async def _pass_on_unread(self, exchange: Exchange, table: Table) -> None:
        """If an Admin is being answered, also show them in private the prompts that have not reached them."""
        if (actor := exchange.request.actor.id) in table.desk.admins:
            with suppress(StoreFailed):  # it keeps for the next reply
                await self.delivery.pass_on_unread(
                    table, actor, lambda card: exchange.reply.private(exchange.lay_out(card, table))
                )
