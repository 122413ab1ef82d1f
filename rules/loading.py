"""Turning what the store holds into a table, or into a list of characters."""

import asyncio
from collections.abc import Iterable, Sequence

from rules.dice import Dice
from rules.documents.character import Character
from rules.documents.preferences import DEFAULT_PREFERENCES, Preferences
from rules.documents.shelf import Shelf, Stored
from rules.effects.plans import fit_play_to_plan
from rules.effects.roster import unseat
from rules.saving import EMPTY_GAME, Loaded
from rules.state.formats import decode, encode
from rules.state.sheet import Sheet
from rules.state.table import Desk, Game, Table
from rules.store import CastName, Saved, Seat, Store
from rules.turn import Actor, CastMember, Turn

NOBODY = 0  # the Admin of a table whose desk is lost, so that its secrets fall to no passer-by
QUICK_BYTES = 100_000  # of characters' words: more would hold up other tables while they are parsed


async def load_table(store: Store, dice: Dice, table_id: int, saved: Saved) -> Loaded:
    shelf = Shelf(saved.documents)
    if saved.desk:
        desk = decode(saved.desk, Desk, shelf)
    else:
        desk = Desk(admin=NOBODY, preferences=shelf.get(Preferences, DEFAULT_PREFERENCES.id))
    table = Table(
        id=table_id,
        guild=saved.guild,
        desk=desk,
        game=decode(saved.game or EMPTY_GAME, Game, shelf),
        shelf=shelf,
        stored=True,
        step=saved.step,
        stamp=saved.stamp,
        damaged=saved.damaged,
    )
    if saved.damaged:
        seated = await read_cast(await store.cast(saved.guild, table=table_id))
        _catch_up(Turn(table, table.game, Actor(NOBODY, ""), dice, 0), [member.sheet for member in seated])
    return Loaded(table, encode(table.game))


def _catch_up(turn: Turn, seated: list[Sheet]) -> None:
    """Fit an earlier step to who sits at the table now, and to the hunt's plan as it is now."""
    characters = {sheet.character.id for sheet in seated}
    for sheet in list(turn.game.sheets.values()):
        if sheet.character.id not in characters:
            unseat(turn, sheet.owner)
    for sheet in seated:
        turn.game.sheets.setdefault(sheet.owner, sheet)
    fit_play_to_plan(turn)


async def read_cast(rows: Sequence[tuple[Seat, Stored]]) -> list[CastMember]:
    """Parse stored characters. One that sits at a table has the numbers that it arrived with."""

    def read() -> list[CastMember]:
        return [_member(seat, Shelf({seat.character: words})) for seat, words in rows]

    is_quick = sum(len(words.body) for _, words in rows) <= QUICK_BYTES
    return read() if is_quick else await asyncio.to_thread(read)


def read_cast_names(rows: Iterable[CastName]) -> list[CastMember]:
    """Characters to pick from, whose words are only their names. Blank ones are left out."""
    members = []
    for seat, name, written in rows:
        member = _member(seat, Shelf(read={seat.character: Character(id=seat.character, name=name)}))
        if written or not member.sheet.blank:
            members.append(member)
    return members


def _member(seat: Seat, words: Shelf) -> CastMember:
    return CastMember(decode(seat.sheet, Sheet, words), seat.table, seat.retired, seat.request)
