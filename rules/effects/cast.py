"""A player's characters across a server: seating one here, from wherever it was."""

from msgspec.structs import replace

from rules.documents.character import Character
from rules.effects.debrief import welcome_back
from rules.effects.rest import rest_if_agreed
from rules.effects.roster import (
    check_new_name,
    name_taken,
    put_away,
    seat,
)
from rules.effects.rounds import offer_round_end
from rules.events.conflict import SevereChoiceDue
from rules.events.sheets import DeathLooms, Overflowed, Renamed, Seated
from rules.names import fold, tidy_name
from rules.refusal import NameClash, Refusal
from rules.state.sheet import Sheet
from rules.turn import CastMember, Turn


def namesake(cast: list[CastMember], name: str, table: int) -> CastMember | None:
    """The living character of that name. Copies from format 1 can share one, and then this table's comes first."""
    named = [each for each in cast if each.sheet.life == "alive" and fold(each.sheet.name) == fold(name)]
    return min(named, key=lambda each: each.table != table, default=None)


def member_of(cast: list[CastMember], character: str) -> CastMember | None:
    return next((each for each in cast if each.sheet.character.id == character), None)


def belongs_here(turn: Turn, member: CastMember) -> bool:
    """Whether a character sits at this table, or was put away from one of its hunts and has sat nowhere since."""
    if member.table is not None:
        return member.table == turn.table.id
    sheet, game = member.sheet, turn.game
    last_hunt = sheet.last_hunt if sheet.last_table else sheet.hunt  # format 2 recorded neither
    return any(hunt and hunt.id == last_hunt for hunt in (game.hunt, *game.past))


def may_change(turn: Turn, member: CastMember) -> bool:
    """A player may change their characters wherever they are. An Admin's power stops at their own table."""
    return member.sheet.owner == turn.actor.id or belongs_here(turn, member)


def turn_at(turn: Turn, member: CastMember) -> Turn:
    """The turn in which to change a character where it is. Every change to one that is not here starts with this."""
    if not may_change(turn, member):
        raise Refusal(
            "{name} is not at this table, so only <@{owner}> can change or move them.",
            name=member.sheet.name,
            owner=member.sheet.owner,
        )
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
    if fold(name) != fold(sheet.name):
        check_new_name(turn, sheet, name)
    if there is not turn:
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
    _ask_open_choices(turn, sheet)
    return sheet


def _ask_open_choices(turn: Turn, sheet: Sheet) -> None:
    """An unanswered choice travels with a character, since its old channel may be deleted or closed to its player."""
    if sheet.now.dying:
        turn.emit(DeathLooms(who=sheet.who))
    if sheet.now.vitriol:
        turn.emit(SevereChoiceDue(who=sheet.who))
    if sheet.overflowing:
        turn.emit(Overflowed(who=sheet.who))


def stop_waiting(turn: Turn) -> None:
    """Whoever has just gone may have been the last to vote, or to act."""
    rest_if_agreed(turn)
    offer_round_end(turn)
