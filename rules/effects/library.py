"""Changing a table's library, and giving each character its own copy of the entries that it uses."""

from collections.abc import Iterable

from rules.catalogue.libraries import definitions_to_carry, library_from
from rules.documents.library import MOST_IN_LIBRARY, Library
from rules.documents.trait import Kind, Trait
from rules.refusal import Refusal
from rules.traits.index import library_of
from rules.turn import Turn


def write_library(turn: Turn, traits: Iterable[tuple[Kind, Trait]], *, by_play: bool = False) -> Library:
    """Make these the whole library. Of two with the same name and kind, the later counts."""
    library = library_from(traits)
    if (count := len(list(library.traits()))) > MOST_IN_LIBRARY:
        raise Refusal(
            "The library would hold {count} traits, and the limit is {limit}. `/library remove` makes room.",
            count=count,
            limit=MOST_IN_LIBRARY,
        )
    turn.game.library = turn.write(library, turn.table.game.library, by_play=by_play)
    return library


def adopt_library(turn: Turn, theirs: Library) -> None:
    """For a campaign that arrives. Where both have a name, it keeps its own, and `/restore` has the other."""
    here = list(turn.table.game.library.traits())
    write_library(turn, (*here, *theirs.traits()), by_play=not here)


def carry_library_traits(turn: Turn) -> None:
    """Keep on each seated character the library's definitions of its traits, so that they work wherever it goes."""
    game, before = turn.game, turn.table.game
    for sheet in game.sheets.values():
        old, character = before.sheets.get(sheet.owner), sheet.character
        unchanged = old and old.character is character and old.now.afflictions == sheet.now.afflictions
        if unchanged and game.library is before.library:
            continue
        library = library_of(game)
        if library or character.from_library:
            dropped = library_of(before).keys() - library.keys()
            carried = definitions_to_carry(character, sheet.now.afflictions, library, dropped)
            if carried != character.from_library:
                turn.edit(character, by_play=True).from_library = carried
