"""Importing a file over a character, and taking that back without losing what has happened since."""

from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from rules.documents.edits import take_back
from rules.effects.cast import check_settled
from rules.effects.debrief import earned_cat
from rules.effects.numbers import bounds
from rules.effects.roster import check_name_free, check_new_name, drop_from_records
from rules.names import fold
from rules.state.sheet import MAX_MAXIMUM, REMEMBERED_PAYMENTS, SKILLS, Career, Condition, Sheet
from rules.turn import Turn

S = TypeVar("S", Sheet, Condition)

_HUNT_NUMBERS = ("stress", "injuries", "bursts_spent", "kit_spent")
_CAREER_NUMBERS = tuple(key for key, value in asdict(Career()).items() if isinstance(value, int))


class Overwritten(Sheet, kw_only=True):
    """A sheet as it was before an import, as `/restore` keeps it."""

    by: Sheet | None = None  # as the import left it, to tell later changes from the import's. Not in format 2


def overwrite(turn: Turn, old: Sheet, filed: Sheet) -> Sheet:
    """Give a seated character a file's words and numbers. What it had is kept for `/restore`."""
    new = replace(
        filed,
        owner=old.owner,
        presence="present",
        was_retired=old.was_retired,
        hunt=old.hunt,
        left_behind=old.left_behind,
        hurt=old.hurt,
        agony_used=old.agony_used,
        paid=list(dict.fromkeys((*old.paid, *filed.paid)))[-REMEMBERED_PAYMENTS:],
        debriefs=max(old.debriefs, filed.debriefs, key=len),  # a file's are the same ones, if both have some
    )
    return _put_in_place(turn, turn, old, new)


def take_back_import(turn: Turn, there: Turn, current: Sheet, before: Overwritten, after: Sheet) -> Sheet:
    """Reverse what an import changed, from `before` to `after`, on a character that sits `there`."""
    sheet = _with_untouched_parts_back(before, after, current)
    sheet.character = take_back(before.character, after.character, current.character)
    sheet.presence, sheet.hunt, sheet.paid = current.presence, current.hunt, current.paid
    for key in ("gained", "given_up", "debriefs"):
        setattr(sheet, key, _reverse_list(*(getattr(each, key) for each in (before, after, current))))
    _reverse_career(sheet, before, after, current)
    sheet.now = (
        _reverse_condition(before.now, after.now, current.now) if after.hunt == current.hunt else current.now
    )
    injuries = min(sheet.now.injuries, sheet.max_injuries)
    stress = min(sheet.now.stress, sheet.stress_cap_at(injuries) - 1)
    sheet.now = replace(sheet.now, injuries=injuries, stress=stress)
    return _put_in_place(turn, there, current, sheet.between_tables())


def _put_in_place(turn: Turn, there: Turn, old: Sheet, new: Sheet) -> Sheet:
    check_settled(old)
    check_name_free(there.game, new.name, old.owner)
    if fold(new.name) != fold(old.name):
        check_new_name(turn, old, new.name)
    drop_from_records(there, old.owner)
    new.character = there.write(new.character.model_copy(deep=True), old.character)
    there.game.sheets[old.owner] = new
    there.drafts[new.character.id].sheet = Overwritten(**asdict(old.between_tables()), by=new)
    return new


def _with_untouched_parts_back(before: S, after: S, current: S) -> S:
    untouched = (key for key in current.__struct_fields__ if getattr(current, key) == getattr(after, key))
    return replace(current, **{key: getattr(before, key) for key in untouched})


def _reverse_list(before: list[Any], after: list[Any], current: list[Any]) -> list[Any]:
    kept = [each for each in before if each in current or each not in after]
    return [*kept, *(each for each in current if each not in after and each not in kept)]


def _reverse_career(sheet: Sheet, before: Sheet, after: Sheet, current: Sheet) -> None:
    """Whatever has been gained or spent since the import is added to each number as it was before."""

    def reverse(key: str, was: int, imported: int, now: int) -> int:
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


def _reverse_condition(before: Condition, after: Condition, current: Condition) -> Condition:
    now = _with_untouched_parts_back(before, after, current)
    for key in _HUNT_NUMBERS:
        setattr(now, key, max(0, getattr(before, key) + getattr(current, key) - getattr(after, key)))
    now.afflictions = _reverse_list(before.afflictions, after.afflictions, current.afflictions)
    hooks = {fold(hook.name): hook for hook in _reverse_list(before.hooks, after.hooks, current.hooks)}
    now.hooks = list(hooks.values())
    return now
