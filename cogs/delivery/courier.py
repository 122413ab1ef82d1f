"""Brings each table's cards, board and DMs up to date after its actions, one worker per table at a time."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache

from cogs.cards.card import Card
from cogs.delivery import posted
from cogs.delivery.admin import follow_admins, keep_admins_told, news_card, take_sheet_back
from cogs.delivery.board import keep_board, pin_board, take_board_down
from cogs.delivery.channels import Channels, Sent
from cogs.delivery.following import Answered, note_departure, note_outcome
from cogs.delivery.mailbox import KeptCards, Mailbox
from cogs.delivery.notices import has_notices, keep_channel_told
from cogs.delivery.record import DeliveryRecords, Record, read_record
from cogs.messages.api import FAILURES, describe
from cogs.messages.objects import rows_of
from rules.engine import Engine, Outcome
from rules.events.desk import Forgotten, TableArrived
from rules.state.formats import encode
from rules.state.table import Table
from rules.store import StoreFailed

log = logging.getLogger(__name__)

MAILBOXES_KEPT = 2000
OUTAGE_SECONDS = 15
_OUTAGES = (*FAILURES, StoreFailed)
PATIENCE_SECONDS = 0.5  # for a keeper, after which the others go on without it

# Brings one kind of message up to date. If it has more to do, it returns the seconds to rest before that.
Keeper = Callable[[Channels, Mailbox, Record, Table], Awaitable[float | None]]


class Courier:
    """Everything is drawn from committed state, so one refresh makes up for any that were missed."""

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
        self._boxes: WeakValueDictionary[int, Mailbox] = WeakValueDictionary()
        self._recent: LRUCache[int, Mailbox] = LRUCache(MAILBOXES_KEPT)
        self._due: deque[Mailbox] = deque()
        self._workers: set[asyncio.Task[None]] = set()
        self._closing = asyncio.Event()
        self._gave_up = False

    def follow(self, outcome: Outcome, answer: Answered) -> None:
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
        """For a table that has changed without an outcome to follow."""
        self._refresh(table)

    def follow_erasure(self, table: int) -> None:
        """Its record may name someone who is now forgotten. It is tried until the table can be read."""
        self._refresh(table).wipe = True

    def adopt_board(self, table: int, message: int) -> None:
        self._refresh(table).adopted = message

    def adopt_card(self, table: int, clicked: discord.Message) -> None:
        """A card that the record lacks, as after a crash or a move, follows the state once it is clicked."""
        box = self._box(table)
        if not (clicked.flags.ephemeral or (box.record and clicked.id in box.record.cards)):
            sent = Sent(clicked.channel.id, clicked.id, rows_of(clicked))
            self._refresh(table).changes.append(partial(posted.adopt, sent=sent))

    def admin_has_left(self, table: int, admin: int) -> None:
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
        """The table's record with every change so far. It stays in memory, even if the table is then erased."""
        box = self._box(table)
        box.apply_changes(record := await self._record_in(box))
        return record

    async def _record_in(self, box: Mailbox) -> Record:
        if box.record is None:
            stored = await self._records.delivery(box.table) or b"{}"
            if box.record is None:
                box.record, box.stored = read_record(stored), hash(stored)
        return box.record

    async def pass_on_unread(self, table: Table, admin: int, send: Callable[[Card], Awaitable[bool]]) -> None:
        """What no DM could bring an Admin goes by `send`, which says whether it got through."""
        box = self._box(table.id)
        record = await self._record_in(box)
        if (dm := record.dms.get(admin)) is None or dm.unreachable is None:
            return  # as nearly always, so the changes that wait are left to delivery
        box.apply_changes(record)
        prompts = [prompt for prompt in record.prompts_for(admin) if prompt.seen_by != admin]
        troubles = record.untold[:]
        if (prompts or troubles) and await send(news_card(table, prompts, troubles)):
            record.hand_over(prompts, admin)
            record.told(troubles)
            await self._save(box, record)

    async def settle(self) -> None:
        """Wait until every card, board and DM is up to date."""
        while self._workers:
            await asyncio.wait(self._workers)

    async def close(self, patience: float) -> bool:
        """Makes the edits that are still due at once. Returns whether all of them were made."""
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

    def _box(self, table: int) -> Mailbox:
        box = self._recent.get(table)
        if box is None:
            box = self._recent[table] = self._boxes.setdefault(table, Mailbox(table))
        return box

    def _refresh(self, table: int) -> Mailbox:
        box = self._box(table)
        box.stale = True
        if not box.in_hand:
            self._line_up(box)
        return box

    def _line_up(self, box: Mailbox) -> None:
        box.in_hand = True
        self._due.append(box)
        if len(self._due) == 1:
            self._start(self._call_up())

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        worker = asyncio.create_task(work)
        self._workers.add(worker)
        worker.add_done_callback(self._workers.discard)
        return worker

    async def _call_up(self) -> None:
        """A table gets no task until its turn, so a long line is small and holds up no delivery that has begun."""
        async with asyncio.TaskGroup() as turns:
            while self._due:
                await self.channels.wait_turn()
                turns.create_task(self._work(self._due.popleft()))

    async def _work(self, box: Mailbox) -> None:
        box.stale = False
        if not await self._attempt(box, self._deliver(box)):
            await self._pause(self._seconds)
        box.in_hand = False
        if box.stale:
            self._line_up(box)

    async def _attempt(self, box: Mailbox, job: Awaitable[float | None]) -> bool:
        """Do a job. If it meets an outage or has more to do, rest, ask for another delivery, and return True."""
        try:
            rest = await job
        except _OUTAGES as failure:
            log.warning("Table %d: a card, the board or a DM has to wait (%s).", box.table, describe(failure))
            if self._closing.is_set():
                self._gave_up = True
                return False
            rest = OUTAGE_SECONDS
        except Exception:
            log.exception("Table %d: a card, the board or a DM could not be drawn.", box.table)
            return False
        if rest is not None:
            await self._pause(rest)
            self._refresh(box.table)
        return rest is not None

    async def _pause(self, seconds: float) -> None:
        if seconds:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._closing.wait()

    async def _deliver(self, box: Mailbox) -> None:
        """The board and the DMs go first, side by side. Old cards can wait, and Discord throttles their edits."""
        wipe = box.wipe
        record, table = await self._read(box)
        if _needs_clearing(record, table):
            if box.keepers:  # or one of them could post what is about to be cleared away
                await asyncio.wait(box.keepers.values())
                record, table = await self._read(box)
            await self._clear_away(box, record, table)
        troubles = len(record.untold)
        first: dict[Keeper, bool] = {
            posted.take_down: posted.has_take_downs(record),
            self._keep_board: True,
            self._keep_admins_told: True,
        }
        await self._run(box, record, table, first)
        then: dict[Keeper, bool] = {
            self._pin_board: record.to_pin,
            self._keep_channel_told: has_notices(box, record),
            posted.keep_cards: posted.has_edits(record),
        }
        await self._run(box, record, table, then)
        box.stale |= len(record.untold) > troubles
        await self._save(box, record, wipe=wipe)

    async def _read(self, box: Mailbox) -> tuple[Record, Table]:
        record = await self._record_in(box)
        table = await self._engine.table(box.table)
        box.apply_changes(record)  # with no wait since the table was read, none is newer than it
        record.pass_prompts_to(table.desk.admins)
        if table.desk.moved_to:
            record.cards.clear()  # their buttons follow the campaign
        if box.wipe:
            record.prompts = []
            posted.drop_names(record, table)
        posted.review(record, table)
        if box.wipe:
            await self._save(box, record, wipe=True)
            box.wipe = False
        return record, table

    async def _run(self, box: Mailbox, record: Record, table: Table, keepers: dict[Keeper, bool]) -> None:
        """Start each keeper that has work and is idle. A slow one goes on alone, and then asks for a delivery."""
        started = []
        for keeper, has_work in keepers.items():
            if has_work and keeper not in box.keepers:
                box.keepers[keeper] = self._start(self._keep(box, record, table, keeper))
                started.append(box.keepers[keeper])
        if started:
            for slow in (await asyncio.wait(started, timeout=PATIENCE_SECONDS))[1]:
                slow.add_done_callback(lambda _: self._gave_up or self._refresh(box.table))

    async def _keep(self, box: Mailbox, record: Record, table: Table, keeper: Keeper) -> None:
        async def keep() -> float | None:
            try:
                return await keeper(self.channels, box, record, table)
            finally:
                if (
                    record.messages() != box.messages_stored
                ):  # after a crash, it would be posted a second time
                    await self._save(box, record)

        try:
            await self._attempt(box, keep())
        finally:
            del box.keepers[keeper]

    async def _clear_away(self, box: Mailbox, record: Record, table: Table) -> None:
        """A new hunt gets a new board and new sheets, and an erased table neither."""
        await follow_admins(self.channels, box, record, table)
        if _starts_afresh(record, table):
            await take_board_down(self.channels, box, record)
            for admin in record.dms:
                await take_sheet_back(self.channels, box, record, admin)
            hunt = table.game.running
            record.begin_hunt(hunt.id if hunt else None)

    async def _save(self, box: Mailbox, record: Record, *, wipe: bool = False) -> None:
        stored, messages = encode(record), record.messages()
        if wipe or hash(stored) != box.stored:
            await self._records.keep_delivery(box.table, stored, wipe=wipe)
        box.stored, box.messages_stored = hash(stored), messages


def _needs_clearing(record: Record, table: Table) -> bool:
    return record.dms.keys() != set(table.desk.admins) or _starts_afresh(record, table)


def _starts_afresh(record: Record, table: Table) -> bool:
    hunt = table.game.running
    return (hunt is not None and hunt.id != record.hunt) or not table.stored
