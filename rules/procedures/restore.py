"""Bringing writing back."""

from rules.actions.restoring import GONE, RestoreVersion, may_restore
from rules.engine import Engine, Outcome, Place, Request
from rules.procedures.base import Procedure
from rules.refusal import Stale
from rules.state.table import Table
from rules.store import Version


class Restore(Procedure):
    secret = True

    edit: str
    rename: str = ""  # for an uploaded sheet

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        guild = request.place.guild
        found = await engine.store.edit(guild or 0, table_id, self.edit)
        if found is None:
            raise Stale(GONE)
        edit, earlier = found
        here = request._replace(place=Place(table_id, guild))
        return await engine.play(here, RestoreVersion(edit=edit, earlier=earlier, rename=self.rename))


async def restorable(engine: Engine, table: Table, user: int) -> list[Version]:
    """What someone can bring back from here, the latest first."""
    edits = await engine.store.edits(table.guild or 0, table.id, user, table_wide=user in table.desk.admins)
    return [edit for edit in edits if may_restore(table, user, edit)]
