"""Brings each table's cards, board and DMs up to date after its actions, one worker per table at a time."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache

from cogs.cards import Card, public_card
from cogs.controls.ids import write_intent
from cogs.delivery import posted
from cogs.delivery.admin_dms import (
    follow_admins,
    has_news,
    has_notices,
    keep_admins_told,
    keep_channel_told,
    news_card,
    take_sheet_back,
)
from cogs.delivery.card_words import tell_outcomes
from cogs.delivery.channels import Channels, Sent
from cogs.delivery.pinned_board import keep_board, pin_board, take_board_down
from cogs.delivery.record import CardKind, DeliveryRecords, Record, read_record
from cogs.delivery.recovery import recover
from cogs.delivery.state import DeliveryState, KeptCards
from cogs.messages.api import FAILURES, describe
from cogs.messages.layout import name_mentions
from cogs.messages.message import ControlRow
from cogs.messages.objects import rows_of
from rules.engine import Engine, Outcome, Request
from rules.events.base import Rewound
from rules.events.log import reveals_anything
from rules.events.tables import Forgotten, TableArrived
from rules.intents import still_live
from rules.state.base import encode
from rules.state.table import Table
from rules.store import StoreFailed

log = logging.getLogger(__name__)

STATES_KEPT = 2000
OUTAGE_SECONDS = 15
_OUTAGES = (*FAILURES, StoreFailed)
PATIENCE_SECONDS = 0.5  # for a keeper, after which the others go on without it

# Brings one kind of message up to date. If it has more to do, it returns the seconds to rest before that.
Keeper = Callable[[Channels, DeliveryState, Record, Table], Awaitable[float | None]]


class Answered(NamedTuple):
    """How a request was answered: where, with which messages, and whether an Admin saw its prompts."""

    request: Request
    channel: int  # where its public part went
    posted: list[Sent]
    prompts_seen: bool
    card: Card | None = None  # its public part

    @property
    def pauses(self) -> bool:
        """Whether the answer was a card that interrupts play, as a safety pause does."""
        return self.card is not None and self.card.interrupts


class Delivery:
    """Keeps every table's board, Admins' DMs and posted cards up to date in the background.

    Everything is drawn from committed state, so one refresh makes up for any that were missed.
    """

    def __init__(
        self,
        client: discord.Client,
        engine: Engine,
        records: DeliveryRecords,
        cards: KeptCards,
        seconds: float,
    ) -> None:
        self.channels = Channels(client, engine.store.pictures, paced=seconds > 0)
        self._engine = engine
        self._records = records
        self._keep_board: Keeper = partial(keep_board, cards)
        self._pin_board: Keeper = partial(pin_board, cards)
        self._keep_admins_told: Keeper = partial(keep_admins_told, cards)
        self._keep_channel_told: Keeper = partial(keep_channel_told, cards)
        self._seconds = seconds
        self._states: WeakValueDictionary[int, DeliveryState] = WeakValueDictionary()
        self._recent: LRUCache[int, DeliveryState] = LRUCache(STATES_KEPT)
        self._due: deque[DeliveryState] = deque()
        self._workers: set[asyncio.Task[None]] = set()
        self._closing = asyncio.Event()
        self._gave_up = False

    def follow(self, outcome: Outcome, answer: Answered) -> None:
        """Schedule the updates that an action's outcome calls for, at its table and any other that it changed."""
        if outcome.changed or outcome.prompts or answer.pauses:
            note_outcome(self.channels, self._refresh(outcome.table.id), outcome, answer)
        for there in outcome.elsewhere:
            note_departure(self.channels, self._refresh(there.table.id), there, answer.request)
        for event in (*outcome.public[:1], *outcome.receipts[:1]):
            if isinstance(event, TableArrived) and event.source:
                self._refresh(event.source)
            elif isinstance(event, Forgotten):
                for table in event.tables:
                    self.follow_erasure(table)

    def catch_up(self, table: int) -> None:
        """Schedule an update for a table that has changed without an outcome to follow."""
        self._refresh(table)

    def catch_up_after_crash(self, table: int) -> None:
        """Schedule an update for a table whose last actions may not have reached its stored record."""
        self._refresh(table).recovering = True

    def follow_erasure(self, table: int) -> None:
        """Schedule the removal of a forgotten person's name from a table's record. It is tried until it works."""
        self._refresh(table).wipe = True

    def adopt_board(self, table: int, message: int) -> None:
        """Make a message that was just posted the table's pinned board."""
        self._refresh(table).adopted = message

    def adopt_card(self, table: int, clicked: discord.Message) -> None:
        """Begin to watch a clicked card that the record lacks, as after a crash or a move."""
        state = self._state_of(table)
        if not (clicked.flags.ephemeral or (state.record and clicked.id in state.record.cards)):
            sent = Sent(clicked.channel.id, clicked.id, rows_of(clicked))
            self._refresh(table).changes.append(partial(posted.adopt, sent=sent))

    def note_controls(self, table: int, message: int, rows: list[ControlRow]) -> None:
        """Draw the board again if clearing one of its menus has put back controls that it no longer has."""
        state = self._state_of(table)
        if (known := state.known(message)) and known.get("view") != hash(encode(rows)):
            state.forget(message)
            self._refresh(table)

    def admin_has_left(self, table: int, admin: int) -> None:
        """Note that an Admin has left the server, and schedule a delivery for their table."""
        self._refresh(table).changes.append(lambda record: record.mark_left(admin))

    async def write_into(
        self, card: Card, request: int, table: Table, channel: int | None
    ) -> posted.Rewrite | None:
        """Add a result to the posted card that it continues. None if it needs a post of its own."""
        try:
            return posted.write_into(await self.recall(table.id), card, request, table, channel)
        except StoreFailed:
            return None

    async def recall(self, table: int) -> Record:
        """Return the table's record with every change so far. It stays in memory, even if the table is then erased."""
        state = self._state_of(table)
        state.apply_changes(record := await self._record_in(state))
        return record

    async def _record_in(self, state: DeliveryState) -> Record:
        """Return a table's delivery record, loading it from the database the first time."""
        if state.record is None:
            stored = await self._records.delivery(state.table) or b"{}"
            if state.record is None:
                state.record, state.stored = read_record(stored), hash(stored)
        return state.record

    async def pass_on_unread(self, table: Table, admin: int, send: Callable[[Card], Awaitable[bool]]) -> None:
        """Give an Admin whose DMs are closed their waiting prompts by `send`, which says whether they got through."""
        state = self._state_of(table.id)
        record = await self._record_in(state)
        if (dm := record.dms.get(admin)) is None or dm.unreachable is None:
            return  # as nearly always, so the changes that wait are left to delivery
        state.apply_changes(record)
        prompts, troubles = record.prompts_for(admin), record.untold[:]
        if (prompts or troubles) and await send(news_card(table, prompts, troubles)):
            record.hand_over(prompts, admin)
            record.told(troubles)
            await self._save(state, record)

    async def settle(self) -> None:
        """Wait until every card, board and DM is up to date."""
        while self._workers:
            await asyncio.wait(self._workers)

    async def close(self, patience: float) -> bool:
        """Make the edits that are still due, within `patience` seconds, and stop. Return whether all were made."""
        self._closing.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self.settle()
        finished = not (self._workers or self._gave_up)
        self._gave_up = True
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)
        return finished

    def _state_of(self, table: int) -> DeliveryState:
        """Return a table's delivery state in memory, creating it if there is none."""
        state = self._recent.get(table)
        if state is None:
            state = self._recent[table] = self._states.setdefault(table, DeliveryState(table))
        return state

    def _refresh(self, table: int) -> DeliveryState:
        """Mark a table's messages as out of date, queue it for delivery, and return its state."""
        state = self._state_of(table)
        state.stale = True
        if not state.under_way:
            self._line_up(state)
        return state

    def _line_up(self, state: DeliveryState) -> None:
        """Put a table in the queue for delivery, and start working through the queue if it was empty."""
        state.under_way = True
        self._due.append(state)
        if len(self._due) == 1:
            self._start(self._call_up())

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        """Run a coroutine as a background task, holding on to it until it ends."""
        worker = asyncio.create_task(work)
        self._workers.add(worker)
        worker.add_done_callback(self._workers.discard)
        return worker

    async def _call_up(self) -> None:
        """Start a delivery for each table that is due, as the rate limit allows.

        A table gets no task until its turn, so a long line is small and holds up no delivery that has begun.
        """
        while self._due:
            await self.channels.wait_turn()
            self._start(self._work(self._due.popleft()))

    async def _work(self, state: DeliveryState) -> None:
        """Deliver once for a table, pause, and queue it again if it changed meanwhile."""
        state.stale = False
        if not await self._attempt(state, self._deliver(state)):
            await self._sleep(self._seconds)
        state.under_way = False
        if state.stale:
            self._line_up(state)

    async def _attempt(self, state: DeliveryState, job: Awaitable[float | None]) -> bool:
        """Do a job. If it meets an outage or has more to do, rest, ask for another delivery, and return True."""
        try:
            rest = await job
        except _OUTAGES as failure:
            log.warning(
                "Table %d: a card, the board or a DM has to wait (%s).", state.table, describe(failure)
            )
            if self._closing.is_set():
                self._gave_up = True
                return False
            rest = OUTAGE_SECONDS
        except Exception:
            log.exception("Table %d: a card, the board or a DM could not be drawn.", state.table)
            return False
        if rest is not None:
            await self._sleep(rest)
            self._refresh(state.table)
        return rest is not None

    async def _sleep(self, seconds: float) -> None:
        """Wait for some seconds, or until delivery is shutting down."""
        if seconds:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._closing.wait()

    async def _deliver(self, state: DeliveryState) -> None:
        """Bring one table's messages up to date.

        The board and the DMs go first, side by side. Old cards can wait, and Discord throttles their edits.
        """
        wipe = state.wipe
        record, table = await self._read(state)
        if _needs_clearing(record, table):
            if state.keepers:  # or one of them could post what is about to be cleared away
                await asyncio.wait(state.keepers.values())
                record, table = await self._read(state)
            await self._clear_away(state, record, table)
        troubles, dms_are_due = len(record.untold), has_news(self.channels, state, record, table)
        if not dms_are_due:
            state.acted.clear()  # by the time of the next DM, they may have left the server
        first: dict[Keeper, bool] = {
            posted.take_down: posted.has_take_downs(record),
            self._keep_board: True,
            self._keep_admins_told: dms_are_due,
        }
        await self._run(state, record, table, first)
        then: dict[Keeper, bool] = {
            self._pin_board: record.to_pin,
            self._keep_channel_told: has_notices(state, record),
            posted.keep_cards: posted.has_edits(record),
        }
        await self._run(state, record, table, then)
        state.stale |= len(record.untold) > troubles
        await self._save(state, record, wipe=wipe)

    async def _read(self, state: DeliveryState) -> tuple[Record, Table]:
        """Load a table and its delivery record, and bring the record into line with the table."""
        record = await self._record_in(state)
        logged = await self._records.latest_actions(state.table) if state.recovering else []
        table = await self._engine.table(state.table)
        if logged:
            recover(record, table, logged, as_text=not self.channels.may_embed(table.id))
            state.recovering, state.prompted = False, True
        state.apply_changes(record)  # with no wait since the table was read, none is newer than it
        record.pass_prompts_to(table.desk.admins)
        if table.desk.moved_to:
            record.cards.clear()  # their buttons follow the campaign
        if state.wipe:
            record.prompts = []
            posted.drop_names(record, table)
        posted.review(record, table)
        if state.wipe:
            await self._save(state, record, wipe=True)
            state.wipe = False
        return record, table

    async def _run(
        self, state: DeliveryState, record: Record, table: Table, keepers: dict[Keeper, bool]
    ) -> None:
        """Start each keeper that has work and is idle. A slow one goes on alone, and then asks for a delivery."""
        started = []
        for keeper, has_work in keepers.items():
            if has_work and keeper not in state.keepers:
                state.keepers[keeper] = self._start(self._keep(state, record, table, keeper))
                started.append(state.keepers[keeper])
        if started:
            for slow in (await asyncio.wait(started, timeout=PATIENCE_SECONDS))[1]:
                slow.add_done_callback(lambda _: self._gave_up or self._refresh(state.table))

    async def _keep(self, state: DeliveryState, record: Record, table: Table, keeper: Keeper) -> None:
        """Run one job that keeps a table's messages up to date, saving the record if its messages changed."""

        async def keep() -> float | None:
            try:
                return await keeper(self.channels, state, record, table)
            finally:
                # After a crash, it would be posted a second time.
                if record.messages() != state.messages_stored:
                    await self._save(state, record)

        try:
            await self._attempt(state, keep())
        finally:
            del state.keepers[keeper]

    async def _clear_away(self, state: DeliveryState, record: Record, table: Table) -> None:
        """Delete the messages that are no longer wanted: a former Admin's, the last hunt's, or an erased table's."""
        await follow_admins(self.channels, state, record, table)
        if _starts_afresh(record, table):
            await take_board_down(self.channels, state, record)
            for admin in record.dms:
                await take_sheet_back(self.channels, state, record, admin)
            hunt = table.game.running
            record.begin_hunt(hunt.id if hunt else None)

    async def _save(self, state: DeliveryState, record: Record, *, wipe: bool = False) -> None:
        """Store a table's delivery record if it has changed, or if the old one has to be wiped."""
        stored, messages = encode(record), record.messages()
        if wipe or hash(stored) != state.stored:
            await self._records.keep_delivery(state.table, stored, wipe=wipe)
        state.stored, state.messages_stored = hash(stored), messages


def _needs_clearing(record: Record, table: Table) -> bool:
    """Whether the delivery record is for other Admins, an earlier hunt or an erased table."""
    return record.dms.keys() != set(table.desk.admins) or _starts_afresh(record, table)


def _starts_afresh(record: Record, table: Table) -> bool:
    """Whether a new hunt has begun since the record was written, or the table is no longer stored."""
    hunt = table.game.running
    return (hunt is not None and hunt.id != record.hunt) or not table.stored


def note_outcome(channels: Channels, state: DeliveryState, outcome: Outcome, answer: Answered) -> None:
    """Queue the changes that an outcome makes to a table's record: its new cards, its prompts and any undo.

    They wait in `state`, since the record may have to be read first.
    """
    table, actor, card = outcome.table, answer.request.actor.id, answer.card
    step, admins, prompts = table.step, table.desk.admins, outcome.prompts
    told = (*outcome.public, *outcome.receipts)
    rewound = next((each for each in told if isinstance(each, Rewound)), None)
    undone = rewound if rewound and not rewound.redo else None
    kind: CardKind = (
        "pause" if answer.pauses else "undo" if undone else "reveal" if reveals_anything(told) else ""
    )
    request = 0 if answer.pauses else rewound.request if rewound else answer.request.id
    may_change = card and (card.topics or card.later_buttons or card.waits or undone)
    cards = [channels.keep_token(sent) for sent in answer.posted]
    owed_to = [admin for admin in admins if admin != actor or not answer.prompts_seen] if prompts else []

    def change(record: Record) -> None:
        is_new = answer.request.id not in record.followed  # or else it was found in the log first
        if is_new and not answer.pauses:
            record.note_followed(answer.request.id)
        record.paused |= kind == "pause"
        if outcome.public and not answer.pauses:
            record.public_steps += -1 if undone else 1
        if undone and outcome.public:
            as_text = not channels.may_embed(answer.channel)
            posted.remember_words(record, request, undone.events, table, as_text=as_text)
        if rewound:
            posted.rewind(record, request, step, redo=rewound.redo)
        elif outcome.public and outcome.changed and not answer.pauses:
            posted.end_redo(record)
        if card and card.outcomes:
            ended = {
                write_intent(each): words for each, words in card.outcomes if not still_live(each, table)
            }
            tell_outcomes(record, ended, step)
        for sent in cards:
            posted.remember(record, sent, request, step, kind)
        if card and may_change and (public := [sent for sent in cards if sent.channel == answer.channel]):
            last = next((sent for sent in reversed(public) if sent.rows), public[0])
            posted.remember_result(record, last, card, table.id, whole=len(public) == 1)
            posted.remember_pages(record, public, card, table.id)
        if owed_to and is_new:
            record.add_prompt(request, prompts, owed_to, seen=len(owed_to) < len(admins))

    state.changes.append(change)
    state.prompted |= bool(owed_to)
    if actor in admins and not answer.pauses:
        state.acted.add(actor)
    if answer.channel != table.id and (news := [event for event in outcome.public if event.announced]):
        card = public_card(news, table.desk.settings)
        card.line("<@{actor}> did this from a thread.", actor=actor)
        name_mentions(card, {actor: answer.request.actor.name})
        state.announcements.append(card)


def note_departure(channels: Channels, state: DeliveryState, outcome: Outcome, request: Request) -> None:
    """Queue the news of a change that a command at another table made here, since no reply tells it."""
    unanswered = Answered(request, outcome.table.id, posted=[], prompts_seen=False)
    note_outcome(channels, state, outcome, unanswered)
    if outcome.public:
        state.announcements.append(public_card(outcome.public, outcome.table.desk.settings))
