"""Brings each table's cards, board and DMs up to date after its actions, one worker per table at a time."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache

from cogs.cards.card import Card
from cogs.delivery import posted
from cogs.delivery.admin import follow_admins, keep_admins_told, news_card, take_sheet_back
from cogs.delivery.board import keep_board, take_board_down
from cogs.delivery.channels import Channels, Sent
from cogs.delivery.following import Answered, note_departure, note_outcome
from cogs.delivery.mailbox import Mailbox
from cogs.delivery.notices import keep_channel_told
from cogs.delivery.record import DeliveryRecords, Record, read_record
from cogs.messages.api import FAILURES, describe
from cogs.messages.objects import rows_of
from rules.engine import Engine, Outcome
from rules.events.desk import Forgotten, TableArrived
from rules.refusal import Stale
from rules.state.formats import encode
from rules.state.table import Table
from rules.store import StoreFailed

log = logging.getLogger(__name__)

MAILBOXES_KEPT = 2000
OUTAGE_SECONDS = 15
_OUTAGES = (*FAILURES, StoreFailed)
_KEEPERS = (posted.keep_cards, keep_board, keep_admins_told, keep_channel_told)


class Courier:
    """Everything is drawn from committed state, so one refresh makes up for any that were missed."""

    def __init__(
        self, client: discord.Client, engine: Engine, records: DeliveryRecords, seconds: float
    ) -> None:
        self.channels = Channels(client, engine.store.pictures, paced=seconds > 0)
        self._engine = engine
        self._records = records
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

    async def end_pause(self, table: int, clicked: int | None, *, redrawn: bool) -> None:
        """Refuses if there is no pause. Call `catch_up` once the end is posted."""
        with suppress(StoreFailed):  # a pause has to end, whatever the disk does
            if not posted.end_pause(await self.recall(table), clicked, redrawn=redrawn):
                raise Stale("That pause is over." if clicked else "There is no pause to end. Play goes on.")

    async def recall(self, table: int) -> Record:
        """Call it before an erasure too, after which the store no longer knows which messages to delete."""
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
            worker = asyncio.create_task(self._call_up())
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)

    async def _call_up(self) -> None:
        """A table gets no task until its turn, so a long line is small and holds up no delivery that has begun."""
        async with asyncio.TaskGroup() as turns:
            while self._due:
                await self.channels.wait_turn()
                turns.create_task(self._work(self._due.popleft()))

    async def _work(self, box: Mailbox) -> None:
        box.stale = box.outage = False
        await _attempt(box, partial(self._deliver, box))
        if box.outage and self._closing.is_set():
            self._gave_up = True
            return
        await self._pause(OUTAGE_SECONDS if box.outage else self._seconds)
        box.in_hand = False
        if box.stale:
            self._line_up(box)

    async def _pause(self, seconds: float) -> None:
        if seconds:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._closing.wait()

    async def _deliver(self, box: Mailbox) -> None:
        record = await self.recall(box.table)
        table = await self._engine.table(box.table)
        box.apply_changes(record)  # with no wait since the table was read, none is newer than it
        record.pass_prompts_to(table.desk.admins)
        if wipe := box.wipe:
            record.prompts = []
            posted.drop_names(record, table)
        posted.review(record, table)
        if wipe:
            await self._save(box, record, wipe=True)
            box.wipe = False
        await self._clear_away(box, record, table)
        for keep in _KEEPERS:  # each may fail alone
            await _attempt(box, partial(keep, self.channels, box, record, table))
            if record.messages() != box.messages_stored:  # after a crash, it would be posted a second time
                await _attempt(box, partial(self._save, box, record))
        await self._save(box, record, wipe=wipe)

    async def _clear_away(self, box: Mailbox, record: Record, table: Table) -> None:
        """A new hunt gets a new board and new sheets, and an erased table neither."""
        await follow_admins(self.channels, box, record, table)
        hunt = table.game.running
        if (hunt is not None and hunt.id != record.hunt) or not table.stored:
            await take_board_down(self.channels, box, record)
            for admin in record.dms:
                await take_sheet_back(self.channels, box, record, admin)
            record.begin_hunt(hunt.id if hunt else None)
        if table.desk.moved_to:
            record.cards.clear()  # their buttons follow the campaign

    async def _save(self, box: Mailbox, record: Record, *, wipe: bool = False) -> None:
        stored, messages = encode(record), record.messages()
        if wipe or hash(stored) != box.stored:
            await self._records.keep_delivery(box.table, stored, wipe=wipe)
        box.stored, box.messages_stored = hash(stored), messages


async def _attempt(box: Mailbox, job: Callable[[], Awaitable[None]]) -> None:
    try:
        await job()
    except _OUTAGES as failure:
        log.warning("Table %d: a card, the board or a DM has to wait (%s).", box.table, describe(failure))
        box.stale = box.outage = True
    except Exception:
        log.exception("Table %d: a card, the board or a DM could not be drawn.", box.table)
