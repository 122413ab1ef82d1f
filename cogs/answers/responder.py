"""The one path from an intent to its reply: carry it out, compose the answer, send it, and tell delivery."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from cachetools import TTLCache

from cogs.answers import composing
from cogs.answers.caller import actor_of, place_of
from cogs.answers.exchange import Exchange
from cogs.answers.reply import Reply
from cogs.answers.sending import send
from cogs.controls.buttons import Home
from cogs.controls.screens import AnswerPause, Screen, ShowBoard
from cogs.delivery.controls import is_perishable
from cogs.delivery.courier import Courier
from cogs.delivery.following import Answered
from cogs.messages.api import Interaction
from rules.actions.base import Action, Intent
from rules.actions.table import Pause
from rules.engine import Engine, Outcome, Request
from rules.procedures.base import Procedure, perform
from rules.procedures.erasure import EraseTable
from rules.refusal import Refusal
from rules.state.table import Table
from rules.store import StoreFailed

log = logging.getLogger(__name__)

# For an intent that takes work to read, such as a file or a click. It may move the request to another table.
Reader = Callable[[Exchange], Awaitable[Intent]]

PAUSE_SECONDS = 5
_NOT_SAVED = (
    "That could not be saved, so nothing has changed. Try again, and tell the bot's host if it goes on."
)


class Responder:
    def __init__(self, engine: Engine, courier: Courier) -> None:
        self.engine = engine
        self.courier = courier
        self._in_hand: set[int] = set()
        self._just_paused: TTLCache[int, None] = TTLCache(1000, PAUSE_SECONDS)

    async def answer(self, interaction: Interaction, asked: Intent | Reader, home: Home = "") -> None:
        if interaction.id in self._in_hand:
            return  # delivered twice, and the first is still being answered
        exchange, intent = self._begin(interaction, home), None
        self._in_hand.add(interaction.id)
        try:
            intent = asked if isinstance(asked, Intent) else await asked(exchange)
            await self._carry_out(exchange, intent)
        except Refusal as refusal:
            await self._refuse(exchange, refusal, intent)
        except StoreFailed as failure:
            log.error("The database failed: %s", failure)
            await self._refuse(exchange, Refusal(_NOT_SAVED), intent)
        except Exception:
            log.exception("%s failed.", type(intent).__name__)
            await send(exchange, composing.for_bug(exchange), self.courier.channels)
        finally:
            exchange.reply.close()
            self._in_hand.discard(interaction.id)
        if interaction.message and intent and is_perishable(intent):
            self.courier.adopt_card(exchange.request.place.channel, interaction.message)

    async def finish(self, patience: float) -> None:
        """Wait for the answers that are under way."""
        deadline = asyncio.get_running_loop().time() + patience
        while self._in_hand and asyncio.get_running_loop().time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    def _begin(self, interaction: Interaction, home: Home) -> Exchange:
        place, channels = place_of(interaction), self.courier.channels
        if place.guild:
            channels.note_permissions(place.channel, interaction.app_permissions)
        return Exchange(
            engine=self.engine,
            courier=self.courier,
            reply=Reply(interaction, channels),
            request=Request(interaction.id, place, actor_of(interaction)),
            origin=place,
            home=home,
            may_embed=channels.may_embed(place.channel),
        )

    async def _carry_out(self, exchange: Exchange, intent: Intent) -> None:
        engine, request = self.engine, exchange.request
        if isinstance(intent, Action):
            if isinstance(intent, Pause):
                self._merge_pauses(exchange)
            await self._tell(exchange, intent, await engine.play(request, intent))
        elif isinstance(intent, Screen):
            await self._show(exchange, intent, await engine.table_for(request, intent))
        elif isinstance(intent, Procedure):
            if isinstance(intent, EraseTable):
                await self.courier.recall((await engine.table_for(request, intent)).id)
            await self._tell(exchange, intent, await perform(engine, request, intent))

    async def _tell(self, exchange: Exchange, intent: Intent, outcome: Outcome) -> None:
        table, seen = outcome.table, False
        card = None
        try:
            outgoing = await composing.for_outcome(exchange, intent, outcome)
            card = outgoing.card
            seen = await send(exchange, outgoing, self.courier.channels)
        finally:
            answer = Answered(
                request=exchange.request,
                channel=exchange.channel_for(table),
                posted=exchange.reply.posted,
                prompts_seen=seen and exchange.request.actor.id in table.desk.admins,
                pauses=isinstance(intent, Pause),
                card=card,
            )
            self.courier.follow(outcome, answer)
        await self._pass_on_unread(exchange, table)

    async def _show(self, exchange: Exchange, screen: Screen, table: Table) -> None:
        reply = exchange.reply
        if isinstance(screen, AnswerPause):
            clicked = reply.interaction.message
            self._just_paused.pop(exchange.origin.channel, None)
            await self.courier.end_pause(table.id, clicked.id if clicked else None, redrawn=reply.is_first)
        outgoing = await composing.for_screen(exchange, table, screen)
        await send(exchange, outgoing, self.courier.channels)
        if isinstance(screen, AnswerPause):
            self.courier.catch_up(table.id)
        elif isinstance(screen, ShowBoard) and reply.posted and reply.posted[-1].channel == table.id:
            self.courier.adopt_board(table.id, reply.posted[-1].id)
        if not outgoing.form:
            await self._pass_on_unread(exchange, table)

    async def _refuse(self, exchange: Exchange, refusal: Refusal, intent: Intent | None) -> None:
        await send(exchange, await composing.for_refusal(exchange, refusal, intent), self.courier.channels)

    async def _pass_on_unread(self, exchange: Exchange, table: Table) -> None:
        if (actor := exchange.request.actor.id) in table.desk.admins:
            with suppress(StoreFailed):  # it keeps for the next reply
                await self.courier.pass_on_unread(
                    table, actor, lambda card: exchange.reply.private(exchange.lay_out(card, table))
                )

    def _merge_pauses(self, exchange: Exchange) -> None:
        """Many clicks at one moment become one pause."""
        channel = exchange.origin.channel
        if exchange.reply.interaction.message:
            if channel in self._just_paused:
                raise Refusal("A pause has just been posted. Nobody is told that you asked too.")
            self._just_paused[channel] = None
