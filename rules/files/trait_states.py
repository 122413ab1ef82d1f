"""The `[in_play]` section of a sheet's file: uses spent, effects that last, and gear that is used up.

Play knows a trait by its id, which no file has. Here it goes by its kind and its name.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta, field

from rules import limits
from rules.catalogue import find, granted
from rules.documents.base import id_from_name
from rules.documents.character import GROUP_OF
from rules.documents.trait import Kind
from rules.files.validation import FileContents
from rules.names import fold
from rules.refusal import Refusal
from rules.state.base import Count, Model
from rules.state.bonds import bond_traits
from rules.state.sheet import Sheet
from rules.state.traits import Kept, ShortText, TraitState

_MOST_HABITS = 500


class _FiledTrait(Model):
    kind: Kind
    name: str
    copy: int = 1  # which of several of that name
    used_up: bool = False
    state: TraitState = field(default_factory=TraitState)


class _InPlay(Model):
    free_bursts: Count = 0
    always: Annotated[list[ShortText], Meta(max_length=_MOST_HABITS)] = []
    never: Annotated[list[ShortText], Meta(max_length=_MOST_HABITS)] = []
    passing_marks: Annotated[list[Kept], Meta(max_length=limits.ENTRIES)] = []
    traits: list[_FiledTrait] = []


def write_in_play(sheet: Sheet) -> FileContents:
    """Return the `[in_play]` section of a sheet's file, which is empty if its traits have nothing to remember."""
    # What a finished hunt has left means nothing.
    states = {} if sheet.hunt in sheet.paid else sheet.now.traits
    section = _InPlay(
        free_bursts=sheet.now.free_bursts,
        always=[key for key, habit in sheet.habits.items() if habit == "always"],
        never=[key for key, habit in sheet.habits.items() if habit == "never"],
        passing_marks=sheet.now.passing_marks,
        traits=[
            _FiledTrait(kind, name, copy, key in sheet.used_up, states.get(key, TraitState()))
            for key, kind, name, copy in _traits_of(sheet)
            if key in states or key in sheet.used_up
        ],
    )
    contents: FileContents = msgspec.to_builtins(section)
    return contents


def read_in_play(sheet: Sheet, contents: FileContents) -> None:
    """Apply a file's `[in_play]` section to the sheet just read.

    What it says of a trait that the sheet lacks is ignored.
    """
    try:
        section = msgspec.convert(contents, _InPlay)
    except msgspec.ValidationError as error:
        template = "`[in_play]` is the bot's own record, and has been changed: {why}. Remove that section."
        raise Refusal(template, why=str(error)) from error
    sheet.now.free_bursts, sheet.now.passing_marks = section.free_bursts, section.passing_marks
    sheet.habits.update(dict.fromkeys(section.always, "always"))
    sheet.habits.update(dict.fromkeys(section.never, "never"))
    keys = {(kind, fold(name), copy): key for key, kind, name, copy in _traits_of(sheet)}
    for each in section.traits:
        if key := keys.get((each.kind, fold(each.name), each.copy)):
            sheet.used_up += [key] * each.used_up
            if each.state != TraitState():
                sheet.now.traits[key] = each.state


def _traits_of(sheet: Sheet) -> Iterator[tuple[str, Kind, str, int]]:
    """Yield the key, the kind and the name of each trait that a sheet holds, and which of that name it is."""
    quirks = (entry for each in sheet.held("powers") if (entry := find("power", each.name)) and entry.quirk)
    gifts = granted([each.name for each in sheet.held("defiances")], sheet.character.agenda_name, quirks)
    unlisted: list[tuple[Kind, str]] = [(entry.kind, entry.name) for entry in gifts]
    unlisted += [("affliction", name) for name in sheet.now.afflictions]
    unlisted += [(each.kind, each.words) for each in sheet.now.passing_marks]
    unlisted += bond_traits(sheet.bonds, sheet.held("powers"))
    traits = {
        f"{kind}/{trait.id}": (kind, trait.name)
        for kind, group in GROUP_OF.items()
        for trait in sheet.held(group)
    }
    for kind, name in unlisted:
        traits.setdefault(f"{kind}/{id_from_name(name)}", (kind, name))
    seen = Counter[tuple[Kind, str]]()
    for key, (kind, name) in traits.items():
        seen[kind, fold(name)] += 1
        yield key, kind, name, seen[kind, fold(name)]
