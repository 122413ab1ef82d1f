"""The async core: one action in, one outcome out, with one atomic write between."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec import Struct, ValidationError

from rules.actions.base import Action, Intent
from rules.dice import Dice
from rules.events.base import Event, Public
from rules.refusal import Refusal
from rules.state.formats import FORMAT, decode, encode
from rules.state.plan import Plan
from rules.state.snapshots import plan_of, read_with_plan, write_without_plan
from rules.state.table import Desk, Game, Table
from rules.store import Change, Entry, Store
from rules.turn import Actor, Turn

CACHE_BYTES = 45_000_000
# What a cached table takes in memory beyond its text, roughly. Its game is there twice.
ENTRY_OVERHEAD = 3000
SHEET_OVERHEAD = 4500
EMPTY_GAME = encode(Game())


class Place(NamedTuple):
    """Where someone acts. `parent` is set for a thread that may play at its parent's table."""

    channel: int
    guild: int | None = None
    parent: int | None = None

    def for_intent(self, intent: Intent) -> "Place":
        return Place(self.channel, self.guild) if intent.own_table else self


class Request(NamedTuple):
    id: int  # the same request twice counts once
    place: Place
    actor: Actor


class Outcome(Struct):
    table: Table
    public: list[Public] = []
    prompts: list[Event] = []  # for the Admin
    receipts: list[Event] = []  # for the actor
    changed: bool = False
    repeated: bool = False


class Loaded(Struct):
    """A committed table, its game's JSON without the plan, and a spare game for the next action to change."""

    table: Table
    game: bytes = EMPTY_GAME
    desk_size: int = 0
    plan_size: int = 0
    draft: Game | None = None


class Engine:
    def __init__(self, store: Store, dice: Dice) -> None:
        self.store = store
        self.dice = dice
        self._cache: LRUCache[int, Loaded] = LRUCache(CACHE_BYTES, _weight)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def play(self, request: Request, action: Action) -> Outcome:
        table = await self.table_for(request, action)
        action.authorize(table, request.actor)
        if (events := action.without_change(table, request.actor, self.dice)) is not None:
            return Outcome(table, events)
        async with self.lock(table.id):
            loaded = await self.load(table.id, request.place.guild)
            turn = self.begin(loaded, request, action)
            action.apply(turn)
            hunt = turn.game.running
            if hunt and turn.public and not action.interlude:
                hunt.scene.untouched = False
                turn.game.session_played = True
            change, after = self.prepare(loaded, turn, request.id if action.logged else None)
            if change.game is None and change.desk is None and not turn.public:
                return self._finish(loaded, turn, changed=False)
            try:
                fresh = await self.store.commit(change)
            except BaseException:
                self._cache.pop(table.id, None)  # a cancelled write may still land, so only the store knows
                raise
            return self._finish(after, turn) if fresh else Outcome(loaded.table, repeated=True)

    def at_hand(self, place: Place) -> Table | None:
        """The table that a place plays at, if that is known without asking the store."""
        loaded = self._cache.get(place.channel)
        if loaded is None or loaded.table.stored or place.parent is None:
            return loaded.table if loaded else None
        parent = self._cache.get(place.parent)
        return parent.table if parent else None

    async def table_for(self, request: Request, intent: Intent) -> Table:
        return await self.table_at(request.place.for_intent(intent))

    async def table_at(self, place: Place) -> Table:
        if place.guild is None:
            return Table(place.channel)  # a DM has no table
        table = await self.table(place.channel, place.guild)
        return table if table.stored or place.parent is None else await self.table(place.parent, place.guild)

    async def table(self, table_id: int, guild: int | None = None) -> Table:
        loaded = self._cache.get(table_id)
        if loaded is None:
            async with self.lock(table_id):
                loaded = await self.load(table_id, guild)
        return loaded.table

    # The rest is for whoever holds the table's lock: `play`, and the procedures.

    def lock(self, table_id: int) -> asyncio.Lock:
        lock = self._locks.get(table_id)
        if lock is None:
            lock = self._locks[table_id] = asyncio.Lock()
        return lock

    @asynccontextmanager
    async def writing(self, table_id: int) -> AsyncIterator[None]:
        """Lock a table for a write that goes straight to the store, and read it afresh afterwards."""
        async with self.lock(table_id):
            try:
                yield
            finally:
                self._cache.pop(table_id, None)

    async def load(self, table_id: int, guild: int | None) -> Loaded:
        loaded = self._cache.get(table_id)
        if loaded is not None:
            return loaded
        saved = await self.store.load(table_id)
        if saved is None:
            return self._keep(Loaded(Table(table_id, guild))) if guild else Loaded(Table(table_id))
        desk = decode(saved.desk, Desk, saved.desk_format)
        plan = decode(saved.plan, Plan, saved.plan_format) if saved.plan else None
        game = read_with_plan(saved.game, plan, saved.game_format) if saved.game else Game()
        table = Table(table_id, saved.guild, desk, game, stored=True, step=saved.step)
        return self._keep(Loaded(table, write_without_plan(game), len(saved.desk), len(saved.plan or b"")))

    def begin(self, loaded: Loaded, request: Request, intent: Intent) -> Turn:
        if request.place.guild is None:
            raise Refusal("That needs a table. Use it in a server's channel; `/roll dice` works here too.")
        intent.authorize(loaded.table, request.actor)  # again: the Admin may have changed during the wait
        game, loaded.draft = loaded.draft or read_with_plan(loaded.game, plan_of(loaded.table.game)), None
        return Turn(loaded.table, game, request.actor, self.dice, request.id)

    def prepare(self, loaded: Loaded, turn: Turn, request_id: int | None) -> tuple[Change, Loaded]:
        """The write that a turn needs, and the table as it will then be. Without an id, nothing is logged."""
        before = loaded.table
        game, now, earlier = write_without_plan(turn.game), plan_of(turn.game), plan_of(before.game)
        replanned = turn.clears_undo or (now is not earlier and now != earlier)
        plan = (encode(now) if now else b"") if replanned else None
        desk = encode(turn.desk) if turn.desk is not before.desk or not before.stored else None
        try:
            # Reading it back proves that it will load again, and makes the next action's copy.
            draft = read_with_plan(game, now)
            if plan:
                decode(plan, Plan)
            if desk:
                decode(desk, Desk)
        except ValidationError as error:
            raise Refusal(
                "That would pass one of the table's limits: {reason}.", reason=str(error)
            ) from error
        # Equal games can differ as JSON: a default is left out only if it is the very same object.
        moved = replanned or (game != loaded.game and turn.game != before.game)
        step = before.step + moved
        table = Table(before.id, before.guild, turn.desk, turn.game, stored=True, step=step)
        regrouped = desk or turn.game.sheets.keys() != before.game.sheets.keys()
        members = encode(table.members()) if regrouped else None
        entry = None if request_id is None else log_entry(request_id, turn)
        change = Change(
            table.id,
            table.guild,
            desk,
            game if moved else None,
            plan,
            step,
            not turn.clears_undo,
            members,
            entry,
        )
        sizes = len(desk) if desk else loaded.desk_size, len(plan) if plan else loaded.plan_size
        return change, Loaded(table, game, *sizes, draft)

    def _finish(self, after: Loaded, turn: Turn, *, changed: bool = True) -> Outcome:
        self._keep(after)
        return Outcome(after.table, turn.public, turn.prompts, turn.receipts, changed)

    def _keep(self, loaded: Loaded) -> Loaded:
        self._cache[loaded.table.id] = loaded
        return loaded


def log_entry(request_id: int, turn: Turn) -> Entry:
    hunt = turn.game.hunt
    private = encode([*turn.prompts, *turn.receipts])
    return Entry(request_id, turn.actor.id, hunt.id if hunt else None, encode(turn.public), private, FORMAT)


def _weight(loaded: Loaded) -> int:
    text = 4 * len(loaded.game) + 2 * (loaded.desk_size + loaded.plan_size)
    return min(CACHE_BYTES // 4, ENTRY_OVERHEAD + SHEET_OVERHEAD * len(loaded.table.game.sheets) + text)
