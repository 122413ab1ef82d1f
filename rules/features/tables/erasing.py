"""Really deleting: a table, a character, or everything about one person."""

from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar

from rules.context import Actor
from rules.documents.library import EMPTY_LIBRARY
from rules.engine import Engine, Outcome, Place, Procedure, Request
from rules.events.tables import AdminChanged, CharacterErased, Forgotten, TableErased
from rules.mechanics.roster import put_away
from rules.mechanics.tags import free_name
from rules.persistence import Loaded, prepare
from rules.refusal import Refusal, Stale
from rules.state.base import encode
from rules.state.hunt import Hunt
from rules.state.table import Table
from rules.store import TableWrite
from rules.triggers.maximums import fit_numbers_to_traits

T = TypeVar("T")


class EraseTable(Procedure):
    """Delete a table. Its characters are their players', so they are put away and not destroyed."""

    seen: int | None = None  # the table's revision when the question was asked

    def authorize(self, table: Table, actor: Actor) -> None:
        if not table.stored:
            raise Refusal("Nothing is stored for this channel.")
        if actor.id != table.desk.admin and not actor.manages_server:
            raise Refusal("Only the Admin, or a member with Manage Server, can erase a table.")

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        async with engine.writing(table_id):
            loaded = await engine.load(table_id, request.place.guild)
            context = engine.begin(loaded, request, self)
            if self.seen not in (None, loaded.table.revision):
                raise Stale("The table has changed since you were asked. Use `/table erase` again.")
            for sheet in list(context.game.sheets.values()):
                put_away(context, sheet)
            await engine.store.erase(table_id, prepare(loaded, context)[0].seats)
        return Outcome(Table(table_id, loaded.table.guild), [TableErased()], changed=True)


class EraseCharacter(Procedure):
    """Delete one of the caller's own characters that sits at no table, to make room for another."""

    secret = True

    character: str

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        guild = request.place.guild or 0
        async with engine.cast_lock(guild):
            name = await self.name(engine, guild, request.actor)
            await engine.store.erase_character(guild, self.character)
        return Outcome(await engine.table(table_id), receipts=[CharacterErased(name=name)])

    async def name(self, engine: Engine, guild: int, actor: Actor) -> str:
        """Return the name of the character to erase, refusing unless it is the actor's and is put away."""
        for each in await engine.store.cast_names(guild, actor.id):
            if each.seat.character == self.character and each.seat.table is None:
                return each.name
        raise Stale("That executioner is erased already, or sits at a table again. See `/sheet list`.")


class ForgetMe(Procedure):
    """Delete all that is one person's. A last Admin's hunts go too, since nobody else may come to read them."""

    personal = True

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        user = request.actor.id
        async with _writing_tables_of(engine, user) as tables:
            changes, last_admin_of, handed_over = [], [], []
            for each in tables:
                loaded = await engine.load(each, None)
                names = {own.name for own in await engine.store.cast_names(loaded.table.guild or 0, user)}
                change, after = self._forget(engine, request, loaded, names)
                changes.append(change)
                if loaded.table.desk.admins == [user]:
                    last_admin_of.append(each)
                elif (heir := after.desk.admin) and heir != loaded.table.desk.admin:
                    handed_over.append(Outcome(after, [AdminChanged(admin=heir, by=heir)], changed=True))
            await engine.store.forget(user, changes, last_admin_of)
        return Outcome(Table(table_id), receipts=[Forgotten(tables=tables)], elsewhere=handed_over)

    def _forget(
        self, engine: Engine, request: Request, loaded: Loaded, names: set[str]
    ) -> tuple[TableWrite, Table]:
        """Return the write that removes the actor from one table, and the table as it will then be."""
        table, user = loaded.table, request.actor.id
        context = engine.begin(loaded, request._replace(place=Place(table.id, table.guild)), self)
        if sheet := context.game.sheets.get(user):
            put_away(context, sheet)
        if hunt := context.game.hunt:
            _strike_from_hunt(hunt, user, names)
        if context.by_admin:
            desk = context.edit_desk()
            others = [admin for admin in desk.admins if admin != user]
            desk.admin, desk.coadmins = others[0] if others else None, others[1:]
        if table.desk.admins == [user]:
            context.game.hunt, context.game.past, context.game.library = None, [], EMPTY_LIBRARY
        fit_numbers_to_traits(context)
        context.clears_undo = True
        change, after = prepare(loaded, context, logged=False)
        return change, after.table


def _strike_from_hunt(hunt: Hunt, user: int, names: set[str]) -> None:
    """Drop every record that names someone, even another player's roll that they only helped."""

    def without_them(records: list[T]) -> list[T]:
        return [each for each in records if str(user).encode() not in encode(each)]

    hunt.fallen, hunt.handed_out = without_them(hunt.fallen), without_them(hunt.handed_out)
    hunt.confided = {lead: without_them(told) for lead, told in hunt.confided.items()}
    hunt.scene.rolls = without_them(hunt.scene.rolls)
    for tag in hunt.tags:  # the rules call some "Imago of Vesper" or "Shadow of Vesper"
        kind, _, whose = tag.name.partition(" of ")
        if whose in names:
            tag.name = free_name(hunt, kind)


async def erase_server(engine: Engine, guild: int) -> None:
    tables = await engine.store.tables_in(guild)
    async with _writing(engine, [guild], tables):
        await engine.store.erase_server(guild, tables)


@asynccontextmanager
async def _writing(engine: Engine, guilds: Iterable[int], tables: Iterable[int]) -> AsyncIterator[None]:
    """Hold the locks of these servers and tables, taken in a fixed order."""
    async with AsyncExitStack() as locks:
        for guild in sorted(guilds):
            await locks.enter_async_context(engine.cast_lock(guild))
        for table in sorted(tables):
            await locks.enter_async_context(engine.writing(table))
        yield


@asynccontextmanager
async def _writing_tables_of(engine: Engine, user: int) -> AsyncIterator[list[int]]:
    """Lock every table that holds anything of a user's, and yield their ids."""
    while True:  # a campaign can move or be erased before the locks are had
        tables = await engine.store.tables_of(user)
        guilds = {(await engine.table(each)).guild or 0 for each in tables}
        async with _writing(engine, guilds, tables):
            if await engine.store.tables_of(user) == tables:
                yield tables
                return
