"""Taking an edit back, or taking up an upload that was asked about. `rules.procedures.restore` finds it."""

from msgspec.structs import replace

from rules import limits
from rules.actions.base import Action
from rules.actions.imports import take_up
from rules.documents.character import Character
from rules.documents.clues import Notebook
from rules.documents.edits import Summary, take_back
from rules.documents.library import EMPTY_LIBRARY, Library
from rules.documents.plan import Plan
from rules.documents.preferences import DEFAULT_PREFERENCES, Preferences
from rules.documents.shelf import Shelf, Stored
from rules.effects.cast import fetch, member_of, turn_at
from rules.effects.library import write_library
from rules.effects.numbers import report_number
from rules.effects.overwriting import Overwritten, take_back_import
from rules.effects.plans import remove_plan, replace_plan
from rules.effects.preferences import changing_preferences
from rules.effects.reloading import load_over
from rules.effects.roster import check_new_name
from rules.effects.words import rename
from rules.events.sheets import Seated
from rules.events.writing import Restored
from rules.names import fold
from rules.refusal import Refusal, Stale
from rules.state.formats import decode
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.store import Version
from rules.turn import Actor, CastMember, Turn

GONE = "That is no longer kept, or has been taken up already. `/restore` lists what is."


def may_restore(table: Table, user: int, edit: Version) -> bool:
    """A character's edits are its player's. An Admin can take back their own while it sits at their table."""
    if edit.stored.kind == Notebook.kind:
        return edit.actor == user
    if edit.owner is None:
        return user in table.desk.admins or (table.desk.admin is None and edit.actor == user)
    sheet = table.game.sheets.get(edit.owner)
    here = edit.offered or (sheet is not None and sheet.character.id == edit.document)
    return edit.owner == user or (edit.actor == user and user in table.desk.admins and here)


class RestoreVersion(Action):
    interlude = True

    edit: Version
    earlier: Stored | None  # what the edit replaced
    rename: str = ""  # for an uploaded sheet

    def authorize(self, table: Table, actor: Actor) -> None:
        if not may_restore(table, actor.id, self.edit):
            raise Refusal("That is someone else's writing. `/restore` lists your own.")

    def cast_of(self, actor: Actor) -> int | None:
        return self.edit.owner

    def apply(self, turn: Turn) -> None:
        written = self.edit.stored.read(self.edit.document)
        if self.edit.offered:
            turn.taken_offer = self.edit.id
        if isinstance(written, Character):
            self._character(turn, written)
        elif isinstance(written, Plan) and self.edit.offered:
            load_over(turn, written)
        elif isinstance(written, Plan):
            self._plan(turn, written)
        elif isinstance(written, Preferences):
            self._preferences(turn, written)
        elif isinstance(written, Library):
            self._library(turn, written)
        elif isinstance(written, Notebook):
            self._notebook(turn, written)

    def _before(self) -> Shelf:
        return Shelf({self.edit.document: self.earlier} if self.earlier else {})

    def _report(self, turn: Turn, label: str, *, changed: bool) -> None:
        if not changed:
            raise Refusal("“{label}” is as it was then already, so nothing was changed.", label=label)
        summary = self.edit.summary or Summary("")
        turn.confirm(
            Restored(label=label, parts=summary.parts, only_added=bool(summary.parts) and not summary.lossy)
        )

    def _character(self, turn: Turn, written: Character) -> None:
        edit = self.edit
        if edit.offered and edit.sheet:
            take_up(turn, decode(edit.sheet, Sheet, Shelf({edit.document: edit.stored})), self.rename)
            return
        member = member_of(turn.cast, edit.document)
        if member is None or self.earlier is None:
            raise Stale(GONE)
        sheet, there = member.sheet, turn_at(turn, member)
        if edit.sheet and sheet.life == "alive":
            before = decode(edit.sheet, Overwritten, self._before())
            sheet = sheet if member.table else fetch(turn, member)
            after = replace(before.by or sheet, character=written)
            sheet = take_back_import(turn, there, sheet, before, after)
            there.emit(Seated(who=sheet.who, how="restored"))
            if there is not turn:
                turn.confirm(Restored(label=sheet.name))
        else:
            self._words(turn, there, member, written)

    def _words(self, turn: Turn, there: Turn, member: CastMember, written: Character) -> None:
        sheet = member.sheet
        current, cap = sheet.character, sheet.strain_cap
        words = take_back(self._before().get(Character, current.id), written, current)
        self._report(turn, words.name, changed=words != current)
        if sheet.life == "alive" and fold(words.name) != fold(current.name):
            check_new_name(turn, sheet, words.name)
        if member.table:
            rename(there, sheet, words.name)
        there.write(words, current)
        if sheet.strain_cap != cap:
            report_number(there, sheet, "max_strain", cap)

    def _plan(self, turn: Turn, written: Plan) -> None:
        table, key = turn.table, self.edit.document
        if key not in table.shelf.stored:
            raise Stale(GONE)
        current, is_removed = table.shelf.get(Plan, key), table.shelf.stored[key].removed
        if not self.edit.stored.removed and (self.earlier is None or self.earlier.removed):
            remove_plan(turn, current)
            turn.confirm(Restored(label=current.label, removed=True))
            return
        plan = take_back(self._before().get(Plan, key), written, current) if self.earlier else current
        if is_removed:
            limits.check_room(table.prepared(), limits.PREPARED_HUNTS, "prepared hunts")
        self._report(turn, plan.label, changed=is_removed or plan != current)
        plan.listed = True
        replace_plan(turn, current, plan)

    def _library(self, turn: Turn, written: Library) -> None:
        current = turn.game.library
        restored = take_back(self._before().get(Library, EMPTY_LIBRARY.id), written, current)
        self._report(turn, current.label, changed=restored != current)
        write_library(turn, restored.traits())

    def _notebook(self, turn: Turn, written: Notebook) -> None:
        key = self.edit.document
        current = turn.table.shelf.get(Notebook, key)
        if current.writer != turn.actor.id:
            raise Stale(GONE)
        before = self._before().get(Notebook, key) if self.earlier else Notebook(writer=current.writer)
        restored = take_back(before, written, current)
        self._report(turn, current.label, changed=restored != current)
        turn.write(restored, current)

    def _preferences(self, turn: Turn, written: Preferences) -> None:
        current = turn.desk.preferences
        restored = take_back(self._before().get(Preferences, DEFAULT_PREFERENCES.id), written, current)
        self._report(turn, current.label, changed=restored != current)
        with changing_preferences(turn) as preferences:
            preferences.settings, preferences.safety = (
                restored.settings,
                dict(sorted(restored.safety.items())),
            )
