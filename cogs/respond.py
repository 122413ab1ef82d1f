"""The one path from an intent to its reply."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from cachetools import TTLCache

from cogs.caller import actor_of, place_of
from cogs.cards.card import RED, Card
from cogs.cards.refusals import refusal_card
from cogs.controls import Home
from cogs.delivery.courier import Courier
from cogs.layout import lay_out
from cogs.pages import draw
from cogs.ports import Interaction
from cogs.reply import Reply
from cogs.screens import AnswerPause, Screen
from cogs.telling import Telling
from rules.actions.base import Action, Intent
from rules.actions.table import Pause
from rules.engine import Engine, Request
from rules.procedures.base import Procedure, perform
from rules.procedures.erasure import EraseTable
from rules.refusal import Refusal, Stale
from rules.state.table import Table
from rules.store import StoreFailed

log = logging.getLogger(__name__)

# For an intent that takes work to read, such as a file or a click. It may move the request to another table.
Reader = Callable[[Request], Awaitable[tuple[Request, Intent]]]

PAUSE_SECONDS = 5
_NOT_SAVED = (
    "That could not be saved, so nothing has changed. Try again, and tell the bot's host if it goes on."
)
_BUG = "Something went wrong inside the bot, and its host's log says what. `/hunt board` shows where things stand."


class Responder:
    def __init__(self, engine: Engine, courier: Courier) -> None:
        self.engine = engine
        self.courier = courier
        self._in_hand: set[int] = set()
        self._just_paused: TTLCache[int, None] = TTLCache(1000, PAUSE_SECONDS)

    async def answer(self, interaction: Interaction, asked: Intent | Reader, home: Home = "") -> None:
        if interaction.id in self._in_hand:
            return  # delivered twice, and the first is still being answered
        self._in_hand.add(interaction.id)
        reply = Reply(interaction)
        place = place_of(interaction)
        request = Request(interaction.id, place, actor_of(interaction))
        telling = Telling(self.engine, self.courier, reply, request, place, home)
        intent = None
        try:
            if isinstance(asked, Intent):
                intent = asked
            else:
                telling.request, intent = await asked(request)
            await self._carry_out(telling, intent)
        except Refusal as refusal:
            await self._refuse(telling, refusal, intent)
        except StoreFailed as failure:
            log.error("The database failed: %s", failure)
            await _apologise(reply, _NOT_SAVED)
        except Exception:
            log.exception("%s failed.", type(intent).__name__)
            await _apologise(reply, _BUG)
        finally:
            reply.close()
            self._in_hand.discard(interaction.id)

    async def finish(self, patience: float) -> None:
        """Wait for the answers that are under way."""
        deadline = asyncio.get_running_loop().time() + patience
        while self._in_hand and asyncio.get_running_loop().time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def _carry_out(self, telling: Telling, intent: Intent) -> None:
        engine, request = self.engine, telling.request
        if isinstance(intent, (Pause, AnswerPause)):
            self._merge_pauses(telling, intent)
        if isinstance(intent, Action):
            await telling.tell(intent, await engine.play(request, intent))
        elif isinstance(intent, Screen):
            look = telling.look(await engine.table_for(request, intent))
            await telling.show(look, intent, await draw(look, intent))
        elif isinstance(intent, Procedure):
            if isinstance(intent, EraseTable):
                await self.courier.recall((await engine.table_for(request, intent)).id)
            await telling.tell(intent, await perform(engine, request, intent))

    def _merge_pauses(self, telling: Telling, intent: Pause | AnswerPause) -> None:
        """A pause stores nothing, so it is here that many clicks at one moment become one."""
        channel = telling.origin.channel
        if isinstance(intent, AnswerPause):
            self._just_paused.pop(channel, None)
        elif telling.reply.interaction.message:
            if channel in self._just_paused:
                raise Refusal("A pause has just been posted. Nobody is told that you asked too.")
            self._just_paused[channel] = None

    async def _refuse(self, telling: Telling, refusal: Refusal, intent: Intent | None) -> None:
        place = telling.request.place
        here = place.for_intent(intent) if intent else place
        table = self.engine.at_hand(here) or Table(place.channel, place.guild)
        card = refusal_card(table, refusal, intent)
        if intent and isinstance(refusal, Stale) and await telling.redraw_home(table, intent, card):
            return
        telling.echo_typed_text(card)
        await telling.reply.private(lay_out(card, table.id))


async def _apologise(reply: Reply, text: str) -> None:
    card = Card(Table(0).desk.settings, RED)
    card.line(text)
    await reply.private(lay_out(card, 0))
