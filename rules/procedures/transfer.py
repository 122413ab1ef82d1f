"""A campaign, or one sheet, goes from one table to another."""

from msgspec.structs import replace

from rules import limits
from rules.actions.sheets import ImportSheet
from rules.effects.roster import arrive, drop_from_records, seat
from rules.engine import Engine, Outcome, Request
from rules.events.desk import TableArrived
from rules.files.table_file import TableFile
from rules.procedures.base import Procedure
from rules.refusal import Refusal
from rules.state.sheet import Condition
from rules.state.table import Desk, Game, Handling, Table
from rules.store import Entry
from rules.turn import Turn, check_alive


class MoveHere(Procedure):
    """Bring a campaign from another channel of the server, which is left empty."""

    role = "host"
    own_table = True

    source: int

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        if self.source == table_id:
            raise Refusal("That is this channel. Use `/table move` in the new channel, and name the old one.")
        await _table_in_server(engine, request, self.source)
        first, second = sorted((self.source, table_id))  # one order, so two moves cannot deadlock
        async with engine.writing(first), engine.writing(second):
            old = await engine.load(self.source, request.place.guild)
            new = await engine.load(table_id, request.place.guild)
            if old.table.desk.admin != request.actor.id:
                raise Refusal("Only the Admin of <#{source}> can move its campaign.", source=self.source)
            leaving, arriving = engine.begin(old, request, self), engine.begin(new, request, self)
            _merge(leaving, arriving)
            arriving.emit(TableArrived(self.source, len(leaving.game.sheets)))
            leaving.desk, leaving.game = Desk(moved_to=table_id), Game()
            leaving.clears_undo = arriving.clears_undo = True
            departure, _ = engine.prepare(old, leaving, None)
            arrival, after = engine.prepare(new, arriving, request.id)
            await engine.store.move(departure, arrival)
            return Outcome(after.table, arriving.public, changed=True)


class ImportTable(Procedure):
    role = "host"
    secret = True
    own_table = True

    file: TableFile

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        async with engine.writing(table_id):
            loaded = await engine.load(table_id, request.place.guild)
            turn = engine.begin(loaded, request, self)
            if turn.game.sheets or turn.game.hunt or turn.desk.prepared:
                raise Refusal(
                    "This channel has a campaign. Import into a new one, or `/table erase` this first."
                )
            desk, turn.game, log = self.file
            turn.desk = replace(
                desk, admin=request.actor.id, moved_to=None, safety=_both_lists(desk, turn.desk)
            )
            turn.clears_undo = True
            turn.emit(TableArrived(None, len(turn.game.sheets)))
            change, after = engine.prepare(loaded, turn, request.id)
            if not await engine.store.restore(change, [Entry(*row) for row in log]):
                return Outcome(loaded.table, repeated=True)
            return Outcome(after.table, turn.public, changed=True)


class BringSheet(Procedure):
    """Copy one's own sheet from another channel. It arrives rested, and XP still owed stays behind."""

    channel: int

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        if self.channel == table_id:
            raise Refusal("That is this table. Name the channel where your sheet is now.")
        source = await _table_in_server(engine, request, self.channel)
        sheet = source.game.sheets.get(request.actor.id)
        if sheet is None:
            raise Refusal(
                "You have no sheet in <#{channel}>. `/sheet create` makes one.", channel=self.channel
            )
        if check_alive(sheet).choosing:
            raise Refusal("{name} has a choice to settle there first. `/sheet show` has it.", name=sheet.name)
        copy = replace(sheet, presence="present", now=Condition(), debriefs=[], hurt=False, agony_used=False)
        return await engine.play(request, ImportSheet(copy))


async def _table_in_server(engine: Engine, request: Request, channel: int) -> Table:
    table = await engine.table(channel)
    if not table.stored or table.guild != request.place.guild:
        raise Refusal(
            "There is no table in <#{channel}>. Name a channel where you have played.", channel=channel
        )
    return table


def _both_lists(one: Desk, other: Desk) -> dict[str, Handling]:
    """Every topic of both safety lists, under the stricter handling."""
    strict = {topic: how for desk in (one, other) for topic, how in desk.safety.items() if how == "leave_out"}
    return dict(sorted((one.safety | other.safety | strict).items()))


def _merge(leaving: Turn, arriving: Turn) -> None:
    old, new = leaving.game, arriving.game
    if old.running and new.running:
        raise Refusal("A hunt is running in both channels. End one of them first, or `/undo` its start.")
    if len(leaving.table.prepared() | arriving.table.prepared()) > limits.PREPARED_HUNTS:
        raise Refusal(
            "Together the two channels have more than {limit} prepared hunts. Discard some first.",
            limit=limits.PREPARED_HUNTS,
        )
    if old.running:
        for sheet in new.sheets.values():
            arrive(sheet)
    for sheet in old.sheets.values():
        rival = new.sheets.get(sheet.owner)
        if rival and not rival.unfinished:
            raise Refusal(
                "<@{owner}> has a sheet in both channels. `/sheet retire` one first.", owner=sheet.owner
            )
        drop_from_records(arriving, sheet.owner)
        if new.running:
            arrive(sheet)
        seat(arriving, sheet)
    if not new.running:
        new.hunt = old.hunt or new.hunt
    new.past = [*new.past, *old.past][-limits.PAST_HUNTS :]
    new.session_played |= old.session_played
    prepared = leaving.desk.prepared | arriving.desk.prepared
    arriving.desk = replace(leaving.desk, prepared=prepared, safety=_both_lists(leaving.desk, arriving.desk))
