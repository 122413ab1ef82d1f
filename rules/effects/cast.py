"""A player's characters across a server: seating one here, from wherever it was."""

from msgspec.structs import replace

from rules.documents.character import Character
from rules.effects.debrief import welcome_back
from rules.effects.rest import rest_if_agreed
from rules.effects.roster import check_name_free, drop_from_records, name_taken, put_away, seat
from rules.effects.rounds import offer_round_end
from rules.events.sheets import Renamed, Seated
from rules.names import fold, tidy_name
from rules.refusal import NameClash, Refusal
from rules.state.sheet import REMEMBERED_PAYMENTS, Sheet
from rules.turn import CastMember, Turn


def namesake(cast: list[CastMember], name: str, table: int) -> CastMember | None:
    """The living character of that name. Copies from format 1 can share one, and then this table's comes first."""
    named = [each for each in cast if each.sheet.life == "alive" and fold(each.sheet.name) == fold(name)]
    return min(named, key=lambda each: each.table != table, default=None)


def member_of(cast: list[CastMember], character: str) -> CastMember | None:
    return next((each for each in cast if each.sheet.character.id == character), None)


def turn_at(turn: Turn, member: CastMember) -> Turn:
    """The turn in which a character is changed where it is."""
    return turn.elsewhere.get(member.table or 0, turn)


def is_busy(turn: Turn, member: CastMember) -> bool:
    """Whether it is in a running hunt at another table."""
    there = turn_at(turn, member)
    return there is not turn and there.game.running is not None and member.sheet.in_hunt


def check_settled(sheet: Sheet) -> None:
    if sheet.choosing:
        raise Refusal("{name} has a choice to settle first. `/sheet show` has it.", name=sheet.name)


def make_room(turn: Turn, owner: int) -> None:
    """Put away whoever this player has here."""
    if old := turn.game.sheets.get(owner):
        check_settled(old)
        if old.life == "alive" and not old.blank:
            turn.emit(Seated(who=old.who, how="put_away"))
        put_away(turn, old)


def create(turn: Turn, owner: int, name: str) -> Sheet:
    """Seat a new character with a blank sheet."""
    make_room(turn, owner)
    sheet = Sheet(character=turn.write(Character(name=name), by_play=True), owner=owner, unfinished=True)
    seat(turn, sheet)
    return sheet


def fetch(turn: Turn, member: CastMember, new_name: str = "") -> Sheet:
    """Seat one of a player's characters here, and take it from any other table."""
    sheet, there = member.sheet, turn_at(turn, member)
    if member.table == turn.table.id:
        return sheet
    name = tidy_name(new_name) if new_name else sheet.name
    if name_taken(turn.game, name, sheet.owner):
        raise NameClash(sheet.character.id, name)
    if there is not turn:
        check_settled(sheet)
        there.emit(Seated(who=sheet.who, how="moved"))
        sheet = put_away(there, sheet)
        stop_waiting(there)
    make_room(turn, sheet.owner)
    sheet = replace(sheet, presence="present", was_retired=member.retired)
    if name != sheet.name:
        turn.emit(Renamed(before=sheet.who, name=name))
        sheet.character = turn.edit(sheet.character)
        sheet.character.name = name
    seat(turn, sheet)
    welcome_back(turn, sheet)
    return sheet


def overwrite(turn: Turn, old: Sheet, new: Sheet) -> Sheet:
    """Give a seated character other words and numbers. What it had is kept for `/restore`."""
    check_settled(old)
    check_name_free(turn.game, new.name, old.owner)
    drop_from_records(turn, old.owner)
    words = turn.write(new.character.model_copy(deep=True), old.character)
    sheet = turn.game.sheets[old.owner] = replace(
        new,
        character=words,
        owner=old.owner,
        presence="present",
        was_retired=old.was_retired,
        hunt=old.hunt,
        left_behind=old.left_behind,
        hurt=old.hurt,
        agony_used=old.agony_used,
        paid=list(dict.fromkeys((*old.paid, *new.paid)))[-REMEMBERED_PAYMENTS:],
        debriefs=max(old.debriefs, new.debriefs, key=len),  # a file's are the same ones, if both have some
    )
    turn.drafts[words.id].sheet = old.between_tables()
    return sheet


def stop_waiting(turn: Turn) -> None:
    """Whoever has just gone may have been the last to vote, or to act."""
    rest_if_agreed(turn)
    offer_round_end(turn)
