from typing import ClassVar

from rules.actions.base import Intent
from rules.engine import Engine, Outcome, Request


class Procedure(Intent):
    """Like an action, but it works with the store itself, so it takes its own locks."""

    personal: ClassVar[bool] = False  # it concerns the actor and no table, so its button works from anywhere

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        raise NotImplementedError


async def perform(engine: Engine, request: Request, procedure: Procedure) -> Outcome:
    table = await engine.table_for(request, procedure)
    procedure.authorize(table, request.actor)
    return await procedure.run(engine, request, table.id)
