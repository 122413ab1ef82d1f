"""Taking things back: `/undo` and `/redo` move between snapshots of play, and `/restore` reverses one edit.

None of them replays the rules, so a redo keeps its dice.
"""

from contextlib import suppress

from msgspec.structs import replace

from rules import limits
from rules.context import Actor, CastMember, Context
from rules.documents.character import Character
from rules.documents.clues import Notebook
from rules.documents.edits import Summary, take_back
from rules.documents.library import EMPTY_LIBRARY, Library
from rules.documents.plan import Plan
from rules.documents.preferences import DEFAULT_PREFERENCES, Preferences
from rules.documents.table_documents import StoredDocument, TableDocuments
from rules.engine import Engine, Outcome, Place, Procedure, Request
from rules.events.base import Event, Rewound, UndoAsked
from rules.events.downtime import AgendaChanged
from rules.events.log import read_events
from rules.events.prep import Restored
from rules.events.sheets import Seated, StayedAway
from rules.events.uploads import TextsReplaced
from rules.features.downtime import rewind_agenda
from rules.features.joining import context_at, fetch, member_of
from rules.features.library import join_to_library
from rules.features.sheets.importing import Overwritten, take_back_import, take_up
from rules.features.tables.settings import changing_preferences
from rules.intents import Action
from rules.mechanics.characters import rename, write_library
from rules.mechanics.numbers import report_number
from rules.mechanics.plans import fit_play_to_plan, load_over, remove_plan, replace_plan
from rules.mechanics.roster import check_new_name, inherit_payments, keep_for_player, unseat
from rules.names import fold
from rules.persistence import EMPTY_GAME, prepare, read_cast
from rules.refusal import Refusal, Stale
from rules.state.base import decode
from rules.state.sheet import Sheet
from rules.state.table import Game, Table
from rules.store import Step, StoreFailed, Version
from rules.triggers.maximums import fit_numbers_to_traits

GONE = "That is no longer kept, or has been taken up already. `/restore` lists what is."


class Undo(Procedure):
    role = "admin"

    redo: bool = False
    seen: int | None = None  # the table's revision when the button was drawn
    play: bool = False  # the Admin has said that they do not mean their writing
    # The request whose Undone card this is on. Unlike `seen`, it shows no hidden action.
    of: int | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the table is unchanged since this button was drawn."""
        return self.seen in (None, table.revision)

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        """Undo the last action in play or, with `redo`, bring it back."""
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
            if self.of not in (None, step.entry.request):
                raise Stale(
                    "Another action was undone after that one, and comes back first. `/redo` does that."
                )
            reached = step.game or EMPTY_GAME
            context = Context(
                table, decode(reached, Game, table.documents), request.actor, engine.dice, request.id
            )
            public, events = _told(step)
            for changed in (each for each in events if isinstance(each, AgendaChanged)):
                rewind_agenda(context, changed, redo=self.redo)
            await _fit_to_the_present(engine, context, events if self.redo else None)
            change, after = prepare(loaded, context, logged=False)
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
            outcome.receipts += [event for event in context.public if event in events]
        outcome.receipts += context.receipts
        return outcome

    def _nothing_there(self) -> Refusal:
        """Build the refusal for when there is nothing to undo or redo."""
        if self.redo:
            return Refusal("There is nothing to redo. It only follows `/undo`, and a new action clears it.")
        return Refusal(
            "There is nothing more to undo. It goes back {depth} actions, and not past a move or an erasure.",
            depth=limits.UNDO_DEPTH,
        )


def _told(step: Step) -> tuple[bool, list[Event]]:
    """Return whether the table saw a step's action, and its events: the public ones, or else the private."""
    entry = step.entry
    public = read_events(entry.public, entry.format)
    return bool(public), public or read_events(entry.private, entry.format)


async def _question(engine: Engine, request: Request, table: Table, step: Step | None) -> UndoAsked | None:
    """Return the question to ask before an undo if the actor's last step was an edit, and otherwise None."""
    edit = await engine.store.last_edit(table.id, request.actor.id)
    if edit is None or edit.summary is None or not may_restore(table, request.actor.id, edit):
        return None
    return UndoAsked(
        edit=edit.id,
        label=edit.stored.label,
        parts=edit.summary.parts,
        events=_told(step)[1] if step else None,
        seen=table.revision,
        only_added=not edit.summary.lossy,
    )


async def _fit_to_the_present(engine: Engine, context: Context, redone: list[Event] | None) -> None:
    """Fit a step that comes back to today's documents and seats, so that no character is lost or lives twice."""
    now = {sheet.character.id: sheet for sheet in context.table.game.sheets.values()}
    for sheet in list(context.game.sheets.values()):
        if now.pop(sheet.character.id, None):
            continue
        cast = await read_cast(await engine.store.cast(context.table.guild or 0, sheet.owner))
        member = member_of(cast, sheet.character.id)
        if member and _may_return(context, member, sheet):
            sheet.character = member.sheet.character
            inherit_payments(context.game, sheet, (each for each in cast if each.table != context.table.id))
            continue
        unseat(context, sheet.owner)
        if member:
            context.confirm(StayedAway(who=member.sheet.who, table=member.table))
    for sheet in now.values():
        retired = sheet.was_retired if redone is None else _retires(redone, sheet.owner)
        keep_for_player(context, sheet, retired=retired)
    hunt = context.game.hunt
    if hunt and (stored := context.table.documents.stored.get(hunt.plan.id)) and stored.removed:
        context.edit(hunt.plan, by_play=True)  # which keeps it from expiring
    fit_play_to_plan(context)
    fit_numbers_to_traits(context)


def _may_return(context: Context, member: CastMember, then: Sheet) -> bool:
    """Whether a character has stayed put away, and unchanged, since it left this table."""
    stayed = member.table is None and member.sheet.last_table in (None, context.table.id)
    return stayed and member.sheet.same_career(then)


def _retires(events: list[Event], owner: int) -> bool:
    """Whether these events include this player's retiring a character."""
    return any(isinstance(each, Seated) and (each.who.id, each.how) == (owner, "retired") for each in events)


class Restore(Procedure):
    """Take back one stored edit to a document, or accept an upload that was waiting for a yes."""

    secret = True

    edit: str
    rename: str = ""  # for an uploaded sheet

    async def run(self, engine: Engine, request: Request, table_id: int) -> Outcome:
        """Find an edit by its id and restore it, refusing if it is no longer kept."""
        guild = request.place.guild
        found = await engine.store.edit(guild or 0, table_id, self.edit)
        if found is None:
            raise Stale(GONE)
        edit, earlier = found
        here = request._replace(place=Place(table_id, guild))
        return await engine.play(here, RestoreVersion(edit=edit, earlier=earlier, rename=self.rename))


async def restorable(engine: Engine, table: Table, user: int) -> list[Version]:
    """Return the edits that a user can take back from this table, the latest first."""
    edits = await engine.store.edits(table.guild or 0, table.id, user, table_wide=user in table.desk.admins)
    return [edit for edit in edits if may_restore(table, user, edit)]


def may_restore(table: Table, user: int, edit: Version) -> bool:
    """Whether a user may take back this edit.

    Characters and clues are their writer's, and the table's documents its Admins'. An Admin may also take back
    their own edit to a character that sits at their table.
    """
    if edit.stored.kind == Notebook.kind:
        return edit.actor == user
    if edit.owner is None:
        return user in table.desk.admins or (table.desk.admin is None and edit.actor == user)
    sheet = table.game.sheets.get(edit.owner)
    here = edit.offered or (sheet is not None and sheet.character.id == edit.document)
    return edit.owner == user or (edit.actor == user and user in table.desk.admins and here)


class RestoreVersion(Action):
    """The action that carries out a `Restore`, once its versions have been read from the store."""

    interlude = True

    edit: Version
    earlier: StoredDocument | None  # what the edit replaced
    rename: str = ""  # for an uploaded sheet

    def authorize(self, table: Table, actor: Actor) -> None:
        if not may_restore(table, actor.id, self.edit):
            raise Refusal("That is someone else's writing. `/restore` lists your own.")

    def cast_of(self, actor: Actor) -> int | None:
        """Return the player whose characters this action needs: the edited character's owner, if any."""
        return self.edit.owner

    def apply(self, context: Context) -> None:
        written = self.edit.stored.read(self.edit.document)
        if self.edit.offered:
            context.taken_offer = self.edit.id
        if isinstance(written, Character):
            self._character(context, written)
        elif isinstance(written, Plan) and self.edit.offered:
            load_over(context, written)
        elif isinstance(written, Plan):
            self._plan(context, written)
        elif isinstance(written, Preferences):
            self._preferences(context, written)
        elif isinstance(written, Library) and self.edit.offered:
            join_to_library(context, written.traits())
            context.confirm(TextsReplaced(names=[trait.name for _, trait in written.traits()]))
        elif isinstance(written, Library):
            self._library(context, written)
        elif isinstance(written, Notebook):
            self._notebook(context, written)

    def _before(self) -> TableDocuments:
        """Return a set of documents that holds only the version from before the edit, if there was one."""
        return TableDocuments({self.edit.document: self.earlier} if self.earlier else {})

    def _report(self, context: Context, label: str, *, changed: bool) -> None:
        """Confirm a restore to the actor, or refuse it if it changed nothing."""
        if not changed:
            raise Refusal("“{label}” is as it was then already, so nothing was changed.", label=label)
        summary = self.edit.summary or Summary("")
        context.confirm(
            Restored(label=label, parts=summary.parts, only_added=bool(summary.parts) and not summary.lossy)
        )

    def _character(self, context: Context, written: Character) -> None:
        """Take back an edit or an import to a character, or accept an uploaded sheet."""
        edit = self.edit
        if edit.offered and edit.sheet:
            take_up(
                context, decode(edit.sheet, Sheet, TableDocuments({edit.document: edit.stored})), self.rename
            )
            return
        member = member_of(context.cast, edit.document)
        if member is None or self.earlier is None:
            raise Stale(GONE)
        sheet, there = member.sheet, context_at(context, member)
        before = decode(edit.sheet, Overwritten, self._before()) if edit.sheet else None
        if before and sheet.life == "alive" and before.still_counts_in(sheet):
            sheet = sheet if member.table else fetch(context, member)
            after = replace(before.by or sheet, character=written)
            sheet = take_back_import(context, there, sheet, before, after)
            there.emit(Seated(who=sheet.who, how="restored"))
            if there is not context:
                context.confirm(Restored(label=sheet.name))
        else:
            self._words(context, there, member, written)

    def _words(self, context: Context, there: Context, member: CastMember, written: Character) -> None:
        """Take back an edit to a character's words, at the table `there` where it sits."""
        sheet = member.sheet
        current, cap = sheet.character, sheet.strain_cap
        words = take_back(self._before().get(Character, current.id), written, current)
        self._report(context, words.name, changed=words != current)
        if sheet.life == "alive" and fold(words.name) != fold(current.name):
            check_new_name(context, sheet, words.name)
        if member.table:
            rename(there, sheet, words.name)
        there.write(words, current)
        there.restores = True
        if sheet.strain_cap != cap:
            report_number(there, sheet, "max_strain", cap)

    def _plan(self, context: Context, written: Plan) -> None:
        """Take back an edit to a plan, which may bring back a discarded one or remove a new one."""
        table, key = context.table, self.edit.document
        if key not in table.documents.stored:
            raise Stale(GONE)
        current, is_removed = table.documents.get(Plan, key), table.documents.stored[key].removed
        if not self.edit.stored.removed and (self.earlier is None or self.earlier.removed):
            remove_plan(context, current)
            context.confirm(Restored(label=current.label, removed=True))
            return
        plan = take_back(self._before().get(Plan, key), written, current) if self.earlier else current
        if is_removed:
            limits.check_room(table.prepared(), limits.PREPARED_HUNTS, "prepared hunts")
        self._report(context, plan.label, changed=is_removed or plan != current)
        plan.listed = True
        replace_plan(context, current, plan)

    def _library(self, context: Context, written: Library) -> None:
        """Take back an edit to the table's library."""
        current = context.game.library
        restored = take_back(self._before().get(Library, EMPTY_LIBRARY.id), written, current)
        self._report(context, current.label, changed=restored != current)
        write_library(context, restored.traits())

    def _notebook(self, context: Context, written: Notebook) -> None:
        """Take back an edit to the actor's clues."""
        key = self.edit.document
        current = context.table.documents.get(Notebook, key)
        if current.writer != context.actor.id:
            raise Stale(GONE)
        before = self._before().get(Notebook, key) if self.earlier else Notebook(writer=current.writer)
        restored = take_back(before, written, current)
        self._report(context, current.label, changed=restored != current)
        context.write(restored, current)

    def _preferences(self, context: Context, written: Preferences) -> None:
        """Take back an edit to the table's settings or safety list."""
        current = context.desk.preferences
        restored = take_back(self._before().get(Preferences, DEFAULT_PREFERENCES.id), written, current)
        self._report(context, current.label, changed=restored != current)
        with changing_preferences(context) as preferences:
            preferences.settings, preferences.safety = (
                restored.settings,
                dict(sorted(restored.safety.items())),
            )
