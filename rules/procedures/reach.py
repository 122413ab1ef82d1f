"""Which table a control acts on, and who may use it from somewhere else."""

from rules.actions.base import Intent
from rules.engine import Engine, Place, Request
from rules.procedures.base import Procedure
from rules.refusal import Stale
from rules.state.table import Table

MOST_MOVES_FOLLOWED = 20


async def place_of_control(engine: Engine, request: Request, made_for: int, intent: Intent) -> Place:
    """The table that a control was made for, or the one that its campaign has moved to."""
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
    """From elsewhere in the server a table's members may act on it, and from a DM only its Admin."""
    actor, guild = request.actor.id, request.place.guild
    if guild is None and actor not in table.desk.admins:
        raise Stale("You are no longer the Admin of that table, so its controls do not work for you.")
    if guild is not None and (guild != table.guild or actor not in table.members()):
        raise Stale("That control belongs to a table in <#{table}>. Play on there.", table=table.id)
