"""Undo and redo move between snapshots of play. They never replay the rules, so redo keeps the dice."""

from contextlib import suppress

from rules import limits
from rules.actions.restoring import may_restore
from rules.effects.cast import member_of
from rules.effects.plans import fit_play_to_plan
from rules.effects.roster import inherit_payments, keep_for_player, unseat
from rules.engine import Engine, Outcome, Request
from rules.events.base import Event, Rewound, UndoAsked
from rules.events.log import read_events
from rules.events.sheets import Seated, StayedAway
from rules.loading import read_cast
from rules.procedures.base import Procedure
from rules.refusal import Refusal, Stale
from rules.saving import EMPTY_GAME, prepare
from rules.state.formats import decode
from rules.state.sheet import Sheet
from rules.state.table import Game, Table
from rules.store import Step, StoreFailed
from rules.triggers.maximums import fit_numbers_to_traits
from rules.turn import CastMember, Turn


class Undo(Procedure):
    role = "admin"

    redo: bool = False
    seen: int | None = None  # the table's moment when the button was drawn
    play: bool = False  # the Admin has said that they do not mean their writing

    def is_live(self, table: Table) -> bool:
        return self.seen in (None, table.moment)

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        async with engine.cast_lock(request.place.guild), engine.writing(table_id):
            loaded = await engine.load(table_id, request.place.guild)
            table = loaded.table
            self.authorize(table, request.actor)
            if not self.is_live(table):
                raise Stale("The table has moved on since that button was drawn. Use `/undo` or `/redo`.")
            step = await engine.store.peek(table_id, table.step, redo=self.redo)
            if not (self.redo or self.play) and (question := await _question(engine, request, table, step)):
                return Outcome(table, receipts=[question])
            if step is None:
                raise self._nothing_there()
            reached = step.game or EMPTY_GAME
            turn = Turn(table, decode(reached, Game, table.shelf), request.actor, engine.dice, request.id)
            public, events = _told(step)
            await _fit_to_the_present(engine, turn, events if self.redo else None)
            change, after = prepare(loaded, turn, logged=False)
            change = change._replace(
                step=table.step + (1 if self.redo else -1), game=None if after.game == reached else after.game
            )
            if not await engine.store.rewind(change, request.id, request.actor.id, redo=self.redo):
                return Outcome(table, repeated=True)
        outcome = Outcome(after.table, changed=True)
        with suppress(StoreFailed):  # it is done, and must not be reported as a failure
            outcome.table = await engine.table(table_id)
        rewound = Rewound(redo=self.redo, actor=step.entry.actor, events=events, request=step.entry.request)
        if public:
            outcome.public.append(rewound)
        else:
            outcome.receipts.append(rewound)
        if not self.redo:  # what a trait that is still written down has at once done again
            outcome.receipts += [event for event in turn.public if event in events]
        outcome.receipts += turn.receipts
        return outcome

    def _nothing_there(self) -> Refusal:
        if self.redo:
            return Refusal("There is nothing to redo. It only follows `/undo`, and a new action clears it.")
        return Refusal(
            "There is nothing more to undo. It goes back {depth} actions, and not past a move or an erasure.",
            depth=limits.UNDO_DEPTH,
        )


def _told(step: Step) -> tuple[bool, list[Event]]:
    """Whether the table saw that action, and what was said of it."""
    entry = step.entry
    public = read_events(entry.public, entry.format)
    return bool(public), public or read_events(entry.private, entry.format)


async def _question(engine: Engine, request: Request, table: Table, step: Step | None) -> UndoAsked | None:
    edit = await engine.store.last_edit(table.id, request.actor.id)
    if edit is None or edit.summary is None or not may_restore(table, request.actor.id, edit):
        return None
    return UndoAsked(
        edit=edit.id,
        label=edit.stored.label,
        parts=edit.summary.parts,
        events=_told(step)[1] if step else None,
        seen=table.moment,
        only_added=not edit.summary.lossy,
    )


async def _fit_to_the_present(engine: Engine, turn: Turn, redone: list[Event] | None) -> None:
    """Fit a step that comes back to today's documents and seats, so that no character is lost or lives twice."""
    now = {sheet.character.id: sheet for sheet in turn.table.game.sheets.values()}
    for sheet in list(turn.game.sheets.values()):
        if now.pop(sheet.character.id, None):
            continue
        cast = await read_cast(await engine.store.cast(turn.table.guild or 0, sheet.owner))
        member = member_of(cast, sheet.character.id)
        if member and _may_return(turn, member, sheet):
            sheet.character = member.sheet.character
            inherit_payments(turn.game, sheet, (each for each in cast if each.table != turn.table.id))
            continue
        unseat(turn, sheet.owner)
        if member:
            turn.confirm(StayedAway(who=member.sheet.who, table=member.table))
    for sheet in now.values():
        retired = sheet.was_retired if redone is None else _retires(redone, sheet.owner)
        keep_for_player(turn, sheet, retired=retired)
    hunt = turn.game.hunt
    if hunt and (stored := turn.table.shelf.stored.get(hunt.plan.id)) and stored.removed:
        turn.edit(hunt.plan, by_play=True)  # which keeps it from expiring
    fit_play_to_plan(turn)
    fit_numbers_to_traits(turn)


def _may_return(turn: Turn, member: CastMember, then: Sheet) -> bool:
    """Whether a character has stayed put away, and unchanged, since it left this table."""
    stayed = member.table is None and member.sheet.last_table in (None, turn.table.id)
    return stayed and member.sheet.same_career(then)


def _retires(events: list[Event], owner: int) -> bool:
    return any(isinstance(each, Seated) and (each.who.id, each.how) == (owner, "retired") for each in events)
