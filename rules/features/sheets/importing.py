"""Importing a sheet from a file, and taking that back without losing what has happened since."""

from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from rules import limits
from rules.context import Actor, CastMember, Context
from rules.dice import SKILLS
from rules.documents.edits import take_back
from rules.events.prep import ImportAsked
from rules.events.sheets import Seated
from rules.events.uploads import ImportReport, SheetConverted
from rules.features.joining import check_settled, fetch, make_room, may_change, namesake
from rules.files.sheet_file import filed_values
from rules.intents import SheetAction
from rules.mechanics.debrief import earned_cat
from rules.mechanics.numbers import bounds
from rules.mechanics.roster import (
    check_name_free,
    check_new_name,
    drop_from_records,
    is_listed,
    name_taken,
    seat,
)
from rules.names import fold, tidy_name
from rules.refusal import Refusal
from rules.state.bonds import DEEPEST, Bond, bond_with
from rules.state.sheet import MAX_MAXIMUM, REMEMBERED_IMPORTS, REMEMBERED_PAYMENTS, Career, Condition, Sheet

S = TypeVar("S", Sheet, Condition)

_HUNT_NUMBERS = ("stress", "injuries", "bursts_spent", "kit_spent")
_CAREER_NUMBERS = tuple(key for key, value in asdict(Career()).items() if isinstance(value, int))


class ImportSheet(SheetAction):
    """Import a sheet from a file, over the player's character of that name or else as a new one."""

    interlude = True

    imported: Sheet
    report: ImportReport | None = None  # if it is from another tool
    rename: str = ""

    def cast_of(self, actor: Actor) -> int:
        """Return the player whose characters across the server this action needs: the sheet's new owner."""
        return self.who or actor.id

    def apply(self, context: Context) -> None:
        sheet = replace(self.imported, owner=self.cast_of(context.actor))
        if sheet.owner != context.actor.id and not context.by_admin:
            raise Refusal("Only the Admin can bring in a sheet for someone else. Leave out `who`.")
        if self.report:
            context.confirm(SheetConverted(who=sheet.who, report=self.report))
        _ask_or_take_in(context, _renamed(sheet, self.rename))


def take_up(context: Context, offered: Sheet, rename: str) -> None:
    """Import an uploaded sheet that its player has confirmed.

    Under a new name it may be another character, so they may be asked again.
    """
    if rename or name_taken(context.game, offered.name, offered.owner):
        _ask_or_take_in(context, _renamed(offered, rename))
    else:
        _take_in(context, offered)


def _renamed(sheet: Sheet, name: str) -> Sheet:
    """Return an uploaded sheet under a new name, remembering the file's. An empty `name` changes nothing."""
    if not name:
        return sheet
    character = sheet.character.model_copy(update={"name": tidy_name(name)})
    return replace(sheet, character=character, filed_as=sheet.filed_as or sheet.name)


def _ask_or_take_in(context: Context, sheet: Sheet) -> None:
    """Import an uploaded sheet now, or ask first if it would overwrite, move, displace or clash with a character."""
    if name_taken(context.game, sheet.name, sheet.owner):
        context.confirm(
            ImportAsked(offer=context.offer(sheet.character, sheet), name=sheet.name, name_taken=True)
        )
        return
    same, here = _subject_of(context, sheet), context.game.sheets.get(sheet.owner)
    if here:
        check_settled(here)
    if same and not sheet.character.portrait:  # most files cannot hold one
        sheet.character = sheet.character.model_copy(update={"portrait": same.sheet.character.portrait})
    source = same.table if same and same.table != context.table.id else None
    overwrites = same is not None and not same.sheet.blank and not is_as_filed(same.sheet, sheet)
    displaced = here if here and here.life == "alive" and not (same and same.sheet is here) else None
    displaces = displaced.name if displaced and not displaced.blank else ""
    if not (source or overwrites or displaces):
        _take_in(context, sheet)
        return
    context.confirm(
        ImportAsked(
            offer=context.offer(sheet.character, sheet),
            name=sheet.name,
            overwrites=overwrites,
            source=source,
            displaces=displaces,
            known_as=same.sheet.name if same and same.sheet.name != sheet.name else "",
        )
    )


def _take_in(context: Context, imported: Sheet) -> None:
    """Seat an uploaded sheet, over the character that it replaces or as a new one."""
    same, new_name = _subject_of(context, imported), imported.name if imported.filed_as else ""
    imported = replace(imported, filed_as="")
    if same:
        sheet = fetch(context, same, new_name)
        if same.sheet.blank or not is_as_filed(same.sheet, imported):
            sheet = overwrite(context, sheet, imported)
    else:
        make_room(context, imported.owner)
        words = context.write(imported.character.model_copy(deep=True), by_play=True)
        hunt = context.game.running  # the file's stress and hooks count as this hunt's
        sheet = replace(imported, character=words, hunt=hunt.id if hunt else None)
        seat(context, sheet)
    context.emit(Seated(who=sheet.who, how="imported"))


def _subject_of(context: Context, filed: Sheet) -> CastMember | None:
    """Return the character that an uploaded sheet would replace, or None.

    Of two with its name, it is the one that the same hunts have paid.
    """
    in_reach = [each for each in context.cast if may_change(context, each)]
    related = [each for each in in_reach if not set(each.sheet.paid).isdisjoint(filed.paid)]
    names = filter(None, (filed.filed_as, filed.name))
    found = (namesake(cast, name, context.table.id) for name in names for cast in (related, in_reach))
    same = next(filter(None, found), None)
    if same is None or not is_listed(same) or fold(same.sheet.name) != fold(filed.name):
        check_new_name(context, same.sheet if same else filed, filed.name)
    return same


def is_as_filed(sheet: Sheet, imported: Sheet) -> bool:
    """Whether a sheet already has all the values that an uploaded one would give it."""
    return filed_values(sheet) == filed_values(imported)


class Overwritten(Sheet, kw_only=True):
    """A sheet as it was before an import, as `/restore` keeps it."""

    by: Sheet | None = None  # as the import left it, to tell later changes from the import's. Not in format 2

    def still_counts_in(self, sheet: Sheet) -> bool:
        """Whether the import's numbers are in that sheet, and not taken back by `/undo` or an earlier `/restore`."""
        return self.by is None or set(self.by.imports[-1:]) <= set(sheet.imports)


def overwrite(context: Context, old: Sheet, filed: Sheet) -> Sheet:
    """Give a seated character a file's words and numbers. What it had is kept for `/restore`."""
    new = replace(
        filed,
        owner=old.owner,
        presence="present",
        was_retired=old.was_retired,
        hunt=old.hunt,
        left_behind=old.left_behind,
        imports=old.imports,
        filed_xp=old.filed_xp,
        hurt=old.hurt,
        agony_used=old.agony_used,
        paid=list(dict.fromkeys((*old.paid, *filed.paid)))[-REMEMBERED_PAYMENTS:],
        debriefs=max(old.debriefs, filed.debriefs, key=len),  # a file's are the same ones, if both have some
    )
    return _put_in_place(context, context, old, new)


def take_back_import(
    context: Context, there: Context, current: Sheet, before: Overwritten, after: Sheet
) -> Sheet:
    """Reverse what an import changed, from `before` to `after`, on a character that sits `there`."""
    sheet = _with_untouched_parts_back(before, after, current)
    sheet.character = take_back(before.character, after.character, current.character)
    sheet.presence, sheet.hunt, sheet.paid = current.presence, current.hunt, current.paid
    for key in ("gained", "given_up", "debriefs", "imports"):
        setattr(sheet, key, _reverse_list(*(getattr(each, key) for each in (before, after, current))))
    _reverse_career(sheet, before, after, current)
    answered = (each for each in after.debriefs if each not in (*before.debriefs, *current.debriefs))
    sheet.xp = max(0, sheet.xp - sum(current.filed_xp.get(each.id, 0) for each in answered))
    sheet.bonds = _reverse_bonds(before.bonds, after.bonds, current.bonds)
    sheet.now = (
        _reverse_condition(before.now, after.now, current.now) if after.hunt == current.hunt else current.now
    )
    injuries = min(sheet.now.injuries, sheet.max_injuries)
    stress = min(sheet.now.stress, sheet.stress_cap_at(injuries) - 1)
    sheet.now = replace(sheet.now, injuries=injuries, stress=stress)
    return _put_in_place(context, there, current, sheet.between_tables())


def _put_in_place(context: Context, there: Context, old: Sheet, new: Sheet) -> Sheet:
    """Replace a seated sheet with another at the table `there`, keeping the old one for `/restore`."""
    check_settled(old)
    check_name_free(there.game, new.name, old.owner)
    if fold(new.name) != fold(old.name):
        check_new_name(context, old, new.name)
    drop_from_records(there, old.owner)
    new.imports = [*new.imports, context.new_id()][-REMEMBERED_IMPORTS:]
    new.character = there.write(new.character.model_copy(deep=True), old.character)
    there.game.sheets[old.owner] = new
    there.drafts[new.character.id].sheet = Overwritten(**asdict(old.between_tables()), by=new)
    return new


def _with_untouched_parts_back(before: S, after: S, current: S) -> S:
    """Return `current` with each field that has not changed since the import put back as it was `before`."""
    untouched = (key for key in current.__struct_fields__ if getattr(current, key) == getattr(after, key))
    return replace(current, **{key: getattr(before, key) for key in untouched})


def _reverse_list(before: list[Any], after: list[Any], current: list[Any]) -> list[Any]:
    """Return a list with an import's additions and removals reversed, and later changes kept."""
    kept = [each for each in before if each in current or each not in after]
    return [*kept, *(each for each in current if each not in after and each not in kept)]


def _reverse_career(sheet: Sheet, before: Sheet, after: Sheet, current: Sheet) -> None:
    """Set a sheet's lasting numbers to those from before an import, plus whatever was gained or spent since."""

    def reverse(key: str, was: int, imported: int, now: int) -> int:
        """Return a number as it was before the import plus its change since, within its bounds."""
        lowest, highest = bounds(sheet, key)
        return max(lowest, min(highest, was + now - imported))

    sheets = before, after, current
    for key in _CAREER_NUMBERS:
        bounded_as = "max_strain" if key == "base_strain_cap" else key
        setattr(sheet, key, reverse(bounded_as, *(getattr(each, key) for each in sheets)))
    sheet.skills = {skill: reverse(skill, *(each.skills[skill] for each in sheets)) for skill in SKILLS}
    if current.missions > after.missions:
        sheet.cat = max(before.cat, earned_cat(sheet))
    sheet.from_traits = {}
    for key in before.from_traits | after.from_traits | current.from_traits:
        was, imported, now = (each.from_traits.get(key, 0) for each in sheets)
        if added := max(-MAX_MAXIMUM, min(MAX_MAXIMUM, was + now - imported)):
            sheet.from_traits[key] = added


def _reverse_bonds(before: list[Bond], after: list[Bond], current: list[Bond]) -> list[Bond]:
    """Put each bond back as it was, with whatever it has deepened by since the import."""
    chosen = next((each.virtue for each in (before if current == after else current) if each.pledged), "")
    bonds = []
    for virtue in dict.fromkeys(each.virtue for each in (*before, *current)):
        was, imported, now = (bond_with(each, virtue) for each in (before, after, current))
        gained = (now.level if now else 0) - (imported.level if imported and now else 0)
        if was or gained > 0 or virtue == chosen or not imported:
            level = max(0, min(DEEPEST, (was.level if was else 0) + gained))
            bonds.append(Bond(virtue, level, pledged=virtue == chosen and level < DEEPEST))
    return bonds[: limits.ENTRIES]


def _reverse_condition(before: Condition, after: Condition, current: Condition) -> Condition:
    """Return a hunt's stress, hooks and afflictions with an import's changes reversed, and later ones kept."""
    now = _with_untouched_parts_back(before, after, current)
    for key in _HUNT_NUMBERS:
        setattr(now, key, max(0, getattr(before, key) + getattr(current, key) - getattr(after, key)))
    now.afflictions = _reverse_list(before.afflictions, after.afflictions, current.afflictions)
    hooks = {fold(hook.name): hook for hook in _reverse_list(before.hooks, after.hooks, current.hooks)}
    now.hooks = list(hooks.values())
    return now
