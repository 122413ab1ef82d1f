"""Really deleting: a table, or everything about one person."""

from rules.effects.roster import unseat
from rules.engine import Engine, Loaded, Outcome, Place, Request
from rules.events.desk import Forgotten, TableErased
from rules.procedures.base import Procedure
from rules.refusal import Refusal, Stale
from rules.state.table import Table
from rules.turn import Actor


class EraseTable(Procedure):
    step: int | None = None  # where the table stood when the question was asked

    def authorize(self, table: Table, actor: Actor) -> None:
        if not table.stored:
            raise Refusal("Nothing is stored for this channel.")
        if actor.id != table.desk.admin and not actor.manages_server:
            raise Refusal("Only the Admin, or a member with Manage Server, can erase a table.")

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        async with engine.writing(table_id):
            table = (await engine.load(table_id, request.place.guild)).table
            self.authorize(table, request.actor)
            if self.step not in (None, table.step):
                raise Stale("The table has been played since you were asked. Use `/table erase` again.")
            await engine.store.erase(table_id)
        return Outcome(Table(table_id, table.guild), [TableErased()], changed=True)


class ForgetMe(Procedure):
    """An Admin's hunts go too: they are that person's writing, and nobody else may come to read them."""

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        tables = []
        # Asked again after each, since a campaign can move or be erased meanwhile.
        while remaining := await engine.store.tables_of(request.actor.id):
            async with engine.writing(remaining[0]):
                loaded = await engine.load(remaining[0], None)
                if loaded.table.stored:
                    await self._forget(engine, request, loaded)
                    tables.append(loaded.table.id)
        return Outcome(Table(table_id), receipts=[Forgotten(tables)])

    async def _forget(self, engine: Engine, request: Request, loaded: Loaded) -> None:
        table, user = loaded.table, request.actor.id
        turn = engine.begin(loaded, request._replace(place=Place(table.id, table.guild)), self)
        unseat(turn, user)
        if hunt := turn.game.hunt:
            hunt.fallen = [fallen for fallen in hunt.fallen if fallen.who.id != user]
        if turn.by_admin:
            desk = turn.edit_desk()
            desk.admin, desk.prepared, turn.game.hunt, turn.game.past = None, {}, None, []
        turn.clears_undo = True
        change, _ = engine.prepare(loaded, turn, None)
        await engine.store.forget(change, user, whole_log=table.desk.admin == user)


async def erase_server(engine: Engine, guild: int) -> None:
    for table_id in await engine.store.tables_in(guild):
        async with engine.writing(table_id):
            await engine.store.erase(table_id)
