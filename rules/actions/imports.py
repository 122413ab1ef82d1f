"""A sheet from a file."""

from msgspec.structs import replace

from rules.actions.base import SheetAction
from rules.effects.cast import check_settled, fetch, make_room, may_change, namesake
from rules.effects.overwriting import overwrite
from rules.effects.roster import check_new_name, is_listed, name_taken, seat
from rules.events.imports import ImportReport, SheetConverted
from rules.events.sheets import Seated
from rules.events.writing import ImportAsked
from rules.files.sheet_file import filed_values
from rules.names import fold, tidy_name
from rules.refusal import Refusal
from rules.state.sheet import Sheet
from rules.turn import Actor, CastMember, Turn


class ImportSheet(SheetAction):
    """It is the player's character of that name, if they have one, and otherwise a new one."""

    interlude = True

    imported: Sheet
    report: ImportReport | None = None  # if it is from another tool
    rename: str = ""

    def cast_of(self, actor: Actor) -> int:
        return self.who or actor.id

    def apply(self, turn: Turn) -> None:
        sheet = replace(self.imported, owner=self.cast_of(turn.actor))
        if sheet.owner != turn.actor.id and not turn.by_admin:
            raise Refusal("Only the Admin can bring in a sheet for someone else. Leave out `who`.")
        if self.report:
            turn.confirm(SheetConverted(who=sheet.who, report=self.report))
        _ask_or_take_in(turn, _renamed(sheet, self.rename))


def take_up(turn: Turn, offered: Sheet, rename: str) -> None:
    """An upload that was asked about. Under another name it may be another character, so that is asked afresh."""
    if rename or name_taken(turn.game, offered.name, offered.owner):
        _ask_or_take_in(turn, _renamed(offered, rename))
    else:
        _take_in(turn, offered)


def _renamed(sheet: Sheet, name: str) -> Sheet:
    if not name:
        return sheet
    character = sheet.character.model_copy(update={"name": tidy_name(name)})
    return replace(sheet, character=character, filed_as=sheet.filed_as or sheet.name)


def _ask_or_take_in(turn: Turn, sheet: Sheet) -> None:
    if name_taken(turn.game, sheet.name, sheet.owner):
        turn.confirm(ImportAsked(offer=turn.offer(sheet.character, sheet), name=sheet.name, name_taken=True))
        return
    same, here = _subject_of(turn, sheet), turn.game.sheets.get(sheet.owner)
    if here:
        check_settled(here)
    if same and not sheet.character.portrait:  # most files cannot hold one
        sheet.character = sheet.character.model_copy(update={"portrait": same.sheet.character.portrait})
    source = same.table if same and same.table != turn.table.id else None
    overwrites = same is not None and not same.sheet.blank and not is_as_filed(same.sheet, sheet)
    displaced = here if here and here.life == "alive" and not (same and same.sheet is here) else None
    displaces = displaced.name if displaced and not displaced.blank else ""
    if not (source or overwrites or displaces):
        _take_in(turn, sheet)
        return
    turn.confirm(
        ImportAsked(
            offer=turn.offer(sheet.character, sheet),
            name=sheet.name,
            overwrites=overwrites,
            source=source,
            displaces=displaces,
            known_as=same.sheet.name if same and same.sheet.name != sheet.name else "",
        )
    )


def _take_in(turn: Turn, imported: Sheet) -> None:
    same, new_name = _subject_of(turn, imported), imported.name if imported.filed_as else ""
    imported = replace(imported, filed_as="")
    if same:
        sheet = fetch(turn, same, new_name)
        if same.sheet.blank or not is_as_filed(same.sheet, imported):
            sheet = overwrite(turn, sheet, imported)
    else:
        make_room(turn, imported.owner)
        words = turn.write(imported.character.model_copy(deep=True), by_play=True)
        hunt = turn.game.running  # the file's stress and hooks count as this hunt's
        sheet = replace(imported, character=words, hunt=hunt.id if hunt else None)
        seat(turn, sheet)
    turn.emit(Seated(who=sheet.who, how="imported"))


def _subject_of(turn: Turn, filed: Sheet) -> CastMember | None:
    """The character that a file replaces, if any. Of two with its name, it is the one that the same hunts have paid."""
    in_reach = [each for each in turn.cast if may_change(turn, each)]
    related = [each for each in in_reach if not set(each.sheet.paid).isdisjoint(filed.paid)]
    names = filter(None, (filed.filed_as, filed.name))
    found = (namesake(cast, name, turn.table.id) for name in names for cast in (related, in_reach))
    same = next(filter(None, found), None)
    if same is None or not is_listed(same) or fold(same.sheet.name) != fold(filed.name):
        check_new_name(turn, same.sheet if same else filed, filed.name)
    return same


def is_as_filed(sheet: Sheet, imported: Sheet) -> bool:
    return filed_values(sheet) == filed_values(imported)
