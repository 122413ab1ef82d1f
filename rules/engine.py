"""Carries out an intent: locks its table, applies the action to a copy, and commits the result in one write."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import ClassVar, NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec import Struct

from rules.context import Actor, CastMember, Context
from rules.dice import Dice
from rules.events.base import Event, Public
from rules.events.tables import FellBack
from rules.intents import Action, Intent
from rules.persistence import Loaded, check_quotas, load_table, prepare, read_cast, read_cast_names
from rules.refusal import Refusal, Stale
from rules.state.table import REMEMBERED_THREADS, Table
from rules.store import Pictures, Store
from rules.triggers.moments import answer_moments

CACHE_BYTES = 200_000_000
MOST_CACHED_TABLES = 1200  # more than Discord lets one bot keep in play
MOST_CACHED_CHANNELS = 12_000  # with nobody seated
# What a cached table takes in memory beyond its text, roughly. Its game is there twice.
ENTRY_OVERHEAD = 3000
SHEET_OVERHEAD = 4500
TRAIT_OVERHEAD = 800

MOST_MOVES_FOLLOWED = 20


class Place(NamedTuple):
    """Where someone acts. `parent` is set for a thread that may play at its parent's table."""

    channel: int
    guild: int | None = None
    parent: int | None = None
    private: bool = False


class Request(NamedTuple):
    """One interaction: its id, where it came from, who sent it, and any pictures."""

    id: int  # the same request twice counts once
    place: Place
    actor: Actor
    pictures: Pictures = {}  # sent with it. Those that a document comes to name are kept


class Outcome(Struct):
    """The result of an intent: the table as it now is, and the events for the table, the Admin and the actor."""

    table: Table
    public: list[Public] = []
    prompts: list[Event] = []  # for the Admin
    receipts: list[Event] = []  # for the actor
    changed: bool = False
    repeated: bool = False
    discreet: bool = False  # the public part must not show the action's options
    elsewhere: list["Outcome"] = []  # at the tables that a character has left for this one


class Engine:
    """Runs actions against tables, one at a time for each, and caches the tables that it has read."""

    def __init__(self, store: Store, dice: Dice) -> None:
        self.store = store
        self.dice = dice
        self._cache: LRUCache[int, Loaded] = LRUCache(CACHE_BYTES, _weight)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def play(self, request: Request, action: Action) -> Outcome:
        """Check that the actor may do an action, apply it under its table's lock, commit it and return the outcome."""
        table = await self.table_for(request, action)
        action.authorize(table, request.actor)
        if (events := action.without_change(table, request.actor, self.dice)) is not None:
            return Outcome(table, events)
        owner = action.cast_of(request.actor)
        if owner is not None and table.guild is not None:
            return await self._play_with_cast(request, action, table.id, table.guild, owner)
        others = []
        if action.looks_elsewhere(table):
            others = await self.tables_run_by(request.actor.id, table.guild, besides=table.id)
        async with self.lock(table.id):
            loaded = await self.load(table.id, request.place.guild)
            context = self.begin(loaded, request, action)
            context.other_tables = others
            return await self._apply(request, action, loaded, context)

    async def _play_with_cast(
        self, request: Request, action: Action, table_id: int, guild: int, owner: int
    ) -> Outcome:
        """Play an action that needs one player's characters across the server, locking every table where one sits."""
        async with self.cast_lock(guild), AsyncExitStack() as locks:
            tables = {
                table_id,
                *(seat.table for seat, _ in await self.store.cast(guild, owner) if seat.table),
            }
            for each in sorted(tables):
                await locks.enter_async_context(self.lock(each))
            loaded = {each: await self.load(each, guild) for each in tables}
            context = self.begin(loaded[table_id], request, action)
            elsewhere = {each: self._context(loaded[each], request) for each in tables - {table_id}}
            context.elsewhere = elsewhere
            # Read again: a table may have put one away before its lock was had.
            for member in await read_cast(await self.store.cast(guild, owner)):
                if member.table:
                    member = member._replace(sheet=elsewhere.get(member.table, context).game.sheets[owner])
                context.cast.append(member)
            return await self._apply(request, action, loaded.pop(table_id), context, *loaded.values())

    async def _apply(
        self, request: Request, action: Action, loaded: Loaded, context: Context, *others: Loaded
    ) -> Outcome:
        """Apply an action, let traits answer, and commit what changed at this table and any `others`.

        The caller holds their locks.
        """
        action.apply(context)
        for played in (*context.elsewhere.values(), context) if action.logged else ():
            if played.public or played.drafts or played.moments or played.fired or played.put_away:
                answer_moments(played)
        hunt = context.game.running
        if hunt and context.public and not action.interlude:
            hunt.scene.untouched = False
            context.game.session = context.game.session or context.new_id()
            if request.place.parent == loaded.table.id and request.place.channel not in context.desk.threads:
                context.edit_desk().threads = [
                    *context.desk.threads[1 - REMEMBERED_THREADS :],
                    request.place.channel,
                ]
        for source, ids in context.borrowed_pictures.items():
            context.pictures = {
                **context.pictures,
                **await self.store.pictures.read(ids, loaded.table.guild, source),
            }
        if loaded.table.damaged:
            context.emit(FellBack())
        change, after = prepare(loaded, context, logged=action.logged)
        left = [(each, context.elsewhere[each.table.id]) for each in others]
        departures = [(*prepare(each, there), there) for each, there in left if there.public or there.drafts]
        writes = change.game or change.desk or change.versions or change.seats or change.taken_offer
        if not (writes or context.public or departures):
            return self._finish(loaded, context, changed=False)
        changes = *(departure for departure, _, _ in departures), change
        if change.versions:
            await check_quotas(self.store, change)
        try:
            fresh = await self.store.commit(*changes)
        except BaseException:
            for each in (loaded, *others):  # a cancelled write may still land, so only the store knows
                self._cache.pop(each.table.id, None)
            raise
        if not fresh:
            return Outcome(loaded.table, repeated=True)
        outcome = self._finish(after, context)
        outcome.elsewhere = [self._finish(now, there) for _, now, there in departures]
        if any(version.stored.removed for version in change.versions):
            # The cached table would keep removed hunts that the store has since dropped.
            self._cache.pop(change.table, None)
        return outcome

    def cached_table(self, place: Place, intent: Intent | None = None) -> Table | None:
        """Return the table that a place plays at, or None if that cannot be known without asking the store."""
        own = self._cache.get(place.channel)
        if own is None or place.parent is None or own.table.founded:
            return own.table if own else None
        parent = self._cache.get(place.parent)
        return _thread_table(place, intent, own.table, parent.table) if parent else None

    async def table_for(self, request: Request, intent: Intent) -> Table:
        """Return the table that a request's intent acts on."""
        return await self.table_at(request.place, intent)

    async def table_at(self, place: Place, intent: Intent | None = None) -> Table:
        """Return the table that a place plays at: its own, or for a thread perhaps its channel's."""
        if place.guild is None:
            return Table(place.channel)  # a DM has no table
        own = await self.table(place.channel, place.guild)
        if place.parent is None or own.founded:
            return own
        return _thread_table(place, intent, own, await self.table(place.parent, place.guild))

    async def table(self, table_id: int, guild: int | None = None) -> Table:
        """Return a table by id, from the cache or the store. An unknown id gives an empty table."""
        loaded = self._cache.get(table_id)
        if loaded is None:
            async with self.lock(table_id):
                loaded = await self.load(table_id, guild)
        return loaded.table

    async def tables_run_by(self, user: int, guild: int | None, *, besides: int) -> list[Table]:
        """Return the other tables in a server at which this user is an Admin."""
        named = await self.store.tables_run_by(user, guild) if guild else []
        tables = [await self.table(each, guild) for each in named if each != besides]
        return [table for table in tables if user in table.desk.admins]

    async def cast(self, guild: int, owner: int | None = None, page: range | None = None) -> list[CastMember]:
        """Return a server's characters with their current numbers, the last played first.

        `owner` limits them to one player's, and `page` gives one page in the order of their names.
        """
        cast = []
        rows = await (self.store.cast_page(guild, page) if page else self.store.cast(guild, owner))
        for member in await read_cast(rows):
            sheets = (await self.table(member.table, guild)).game.sheets if member.table else {}
            sheet = sheets.get(member.sheet.owner)
            seated = sheet and sheet.character.id == member.sheet.character.id
            cast.append(member._replace(sheet=sheet) if sheet and seated else member)
        return cast

    async def cast_names(self, guild: int, owner: int) -> list[CastMember]:
        """Return a player's characters to pick from, the last played first.

        Of their words, only the names are read.
        """
        return read_cast_names(await self.store.cast_names(guild, owner))

    # The rest is for whoever holds the table's lock: `play`, and the procedures.

    def lock(self, table_id: int) -> asyncio.Lock:
        """Return the lock that lets only one change to a table happen at a time."""
        lock = self._locks.get(table_id)
        if lock is None:
            lock = self._locks[table_id] = asyncio.Lock()
        return lock

    def cast_lock(self, guild: int | None) -> asyncio.Lock:
        """Return the server-wide lock, held to seat a character or to lock several tables.

        Take it before any table's.
        """
        return self.lock(-(guild or 0))

    @asynccontextmanager
    async def writing(self, table_id: int) -> AsyncIterator[None]:
        """Lock a table for a write that goes straight to the store, and read it afresh afterwards."""
        async with self.lock(table_id):
            try:
                yield
            finally:
                self._cache.pop(table_id, None)

    async def load(self, table_id: int, guild: int | None) -> Loaded:
        """Return a table with its stored game, from the cache or the store. The caller holds its lock."""
        loaded = self._cache.get(table_id)
        if loaded is not None:
            return loaded
        saved = await self.store.load(table_id)
        if saved is None:
            return self._keep(Loaded(Table(table_id, guild))) if guild else Loaded(Table(table_id))
        return self._keep(await load_table(self.store, self.dice, table_id, saved))

    def begin(self, loaded: Loaded, request: Request, intent: Intent) -> Context:
        """Check again that the actor may do this, and return a fresh context to do it in."""
        if request.place.guild is None:
            raise Refusal("That needs a table. Use it in a server's channel; `/roll dice` works here too.")
        intent.authorize(loaded.table, request.actor)  # again: the Admin may have changed during the wait
        context = self._context(loaded, request)
        context.pictures = request.pictures
        if (
            request.place.parent
            and not loaded.table.founded
            and (parent := self._cache.get(request.place.parent))
        ):
            context.inherited = parent.table.desk.preferences
        return context

    def _context(self, loaded: Loaded, request: Request) -> Context:
        """Return a context for this request, with a fresh copy of the table's game."""
        return Context(loaded.table, loaded.take_game(), request.actor, self.dice, request.id)

    def _finish(self, after: Loaded, context: Context, *, changed: bool = True) -> Outcome:
        """Cache a table as an action has left it, and return the action's outcome."""
        after.table.game.index_slot.inherit(context.game.index_slot)
        self._keep(after)
        return Outcome(
            after.table, context.public, context.prompts, context.receipts, changed, discreet=context.discreet
        )

    def _keep(self, loaded: Loaded) -> Loaded:
        """Put a loaded table in the cache, and return it."""
        self._cache[loaded.table.id] = loaded
        return loaded


def _thread_table(place: Place, intent: Intent | None, own: Table, parent: Table) -> Table:
    """Choose between a thread's own table and its channel's.

    It plays at its channel's until a hunt is begun in it, and for good once it has played there.
    """
    if intent is None or place.channel in parent.desk.threads:
        return parent
    return own if intent.own_table or (intent.stays_private and place.private) else parent


def _weight(loaded: Loaded) -> int:
    """Estimate the bytes that a cached table takes in memory, for the cache's limit."""
    documents, sheets = loaded.table.documents, len(loaded.table.game.sheets)
    text = 4 * len(loaded.game) + 4 * documents.size
    size = ENTRY_OVERHEAD + SHEET_OVERHEAD * sheets + TRAIT_OVERHEAD * documents.traits + text
    least = CACHE_BYTES // (MOST_CACHED_TABLES if sheets else MOST_CACHED_CHANNELS)
    return min(CACHE_BYTES // 4, max(size, least))


class Procedure(Intent):
    """An intent that works on the store itself, such as an undo or an erasure, and so takes its own locks."""

    personal: ClassVar[bool] = False  # it concerns the actor and no table, so its button works from anywhere

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        """Carry the procedure out at a table, and return its outcome."""
        raise NotImplementedError


async def perform(engine: Engine, request: Request, procedure: Procedure) -> Outcome:
    """Check that the actor may ask for a procedure, and run it at their table."""
    table = await engine.table_for(request, procedure)
    procedure.authorize(table, request.actor)
    return await procedure.run(engine, request, table.id)


async def place_of_control(engine: Engine, request: Request, made_for: int, intent: Intent) -> Place:
    """Return the place where a button or form acts: the table that it was made for, or its campaign's new one."""
    origin = request.place
    local = made_for in (origin.channel, origin.parent)
    if (isinstance(intent, Procedure) and intent.personal) or (local and origin.guild is None):
        return origin
    table = await engine.table(made_for, origin.guild if local else None)
    if local and intent.own_table and getattr(intent, "prepared", None) not in table.plan_labels():
        return origin  # as by command, a thread may become a table of its own
    for _ in range(MOST_MOVES_FOLLOWED):
        # An erasure or an undo was meant for the very table that it was offered at.
        if intent.own_table or isinstance(intent, Procedure) or table.desk.moved_to is None:
            break
        table = await engine.table(table.desk.moved_to)
        local = table.id in (origin.channel, origin.parent)
    if not local:
        _check_reach(table, request)
    elif origin.parent == table.id == (await engine.table_for(request, intent)).id:
        return origin  # so that the table learns of the thread
    return Place(table.id, table.guild)


def _check_reach(table: Table, request: Request) -> None:
    """Refuse a control that is used away from its table by someone who may not.

    Its members may from elsewhere in the server, and only its Admins from a DM.
    """
    actor, guild = request.actor.id, request.place.guild
    if guild is None and actor not in table.desk.admins:
        raise Stale("You are no longer the Admin of that table, so its controls do not work for you.")
    if guild is not None and (guild != table.guild or actor not in table.members()):
        raise Stale("That control belongs to a table in <#{table}>. Play on there.", table=table.id)
