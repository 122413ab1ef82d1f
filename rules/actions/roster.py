"""Joining, being away and leaving."""

from itertools import chain, count

from rules import limits
from rules.actions.base import Action, AdminAction, SheetAction, refuse_unused
from rules.effects.cast import check_settled, create, fetch, is_busy, member_of, namesake, stop_waiting
from rules.effects.roster import drop_from_records, is_listed, name_taken, put_away, withdraw
from rules.effects.words import rename
from rules.events.sheets import Seated, SheetHandedBack
from rules.files.sheet_file import write_sheet
from rules.names import fold, pick_one, tidy_line, tidy_name
from rules.refusal import InAnotherHunt, NameUnknown, Refusal
from rules.state.sheet import Sheet
from rules.turn import Actor, CastMember, Turn, check_alive, find_sheet


class CastAction(Action):
    """An action that chooses among the actor's own characters."""

    interlude = True

    def cast_of(self, actor: Actor) -> int:
        return actor.id


class Join(CastAction):
    name: str = ""
    fresh: bool = False  # with a new character, whoever else they have

    def apply(self, turn: Turn) -> None:
        here = turn.game.sheets.get(turn.actor.id)
        here = here if here and here.life == "alive" else None
        named = self._named(turn)
        if named and named.sheet is not here:
            _join_with(turn, named)
        elif here and (named or not (self.fresh and self.name)):
            self._come_back(turn, here, "" if named else self.name)
        elif not (self.name or self.fresh) and (veterans := playable(turn.cast)):
            _join_with(turn, veterans[0])
        else:
            sheet = create(turn, turn.actor.id, tidy_name(self.name or _own_name(turn)))
            turn.emit(Seated(who=sheet.who, how="new", for_next=turn.after_a_hunt))

    def _named(self, turn: Turn) -> CastMember | None:
        if not self.name:
            return None
        cast = [each for each in turn.cast if not each.sheet.blank and each.sheet.life == "alive"]
        by_id = (each for each in cast if each.sheet.character.id == self.name)
        return next(by_id, None) or namesake(cast, self.name, turn.table.id)

    def _come_back(self, turn: Turn, sheet: Sheet, name: str) -> None:
        if name and not sheet.blank:
            raise NameUnknown(
                "You play {name} here, and have nobody called “{typed}”. Rename {name}, or make a new executioner?",
                name=sheet.name,
                typed=tidy_name(name),
            )
        if name:
            rename(turn, sheet, name)
        if sheet not in turn.game.squad():
            turn.enlist(sheet)
        elif not sheet.present:
            turn.emit(Seated(who=sheet.who, how="back"))
            sheet.presence = "present"
        if not turn.public:
            raise Refusal("You are in already, as {name}. `/sheet show` has your sheet.", name=sheet.name)


class Switch(CastAction):
    """Play another of one's characters here, even one that is in a running hunt elsewhere."""

    name: str | None = None  # or its id
    channel: int | None = None  # in place of a name: where it sits
    rename: str = ""

    def apply(self, turn: Turn) -> None:
        member = self._member(turn)
        if member.table == turn.table.id and member.sheet.in_hunt:
            raise Refusal("You play {name} here already.", name=member.sheet.name)
        if member.table == turn.table.id:
            refuse_unused("They are at this table, where `/sheet edit` renames them.", rename=self.rename)
        check_alive(member.sheet)
        turn.enlist(fetch(turn, member, self.rename))

    def _member(self, turn: Turn) -> CastMember:
        if self.channel is None:
            return member_of(turn.cast, self.name or "") or _pick_own(turn, self.name)
        if self.channel == turn.table.id:
            raise Refusal("That is this table. Name the channel where your sheet is now.")
        for member in turn.cast:
            if member.table == self.channel:
                return member
        raise Refusal("You have no sheet in <#{channel}>. `/sheet create` makes one.", channel=self.channel)


def _pick_own(turn: Turn, typed: str | None) -> CastMember:
    """One of the actor's characters by name. Where two share it, the one that they are playing here is not meant."""
    cast = [each for each in turn.cast if is_listed(each)]
    names = {fold(each.sheet.name): each.sheet.name for each in cast}
    name = pick_one(typed, [(each, each) for each in names.values()], "executioner of yours")
    named = [each for each in cast if fold(each.sheet.name) == fold(name)]
    living = [each for each in named if each.sheet.life == "alive"]
    others = [each for each in living if each.table != turn.table.id]
    if len(others) > 1:
        raise Refusal("You have several executioners called {name}. Pick one in `/sheet list`.", name=name)
    return (others or living or named)[0]


def playable(cast: list[CastMember]) -> list[CastMember]:
    return [each for each in cast if each.sheet.life == "alive" and not (each.retired or each.sheet.blank)]


def _join_with(turn: Turn, member: CastMember) -> None:
    if member.table and is_busy(turn, member):
        raise InAnotherHunt(member.sheet.character.id, member.sheet.name, member.table)
    turn.enlist(fetch(turn, member))


def _own_name(turn: Turn) -> str:
    """The player's name on Discord, with a number if someone here, or another of their characters, has it."""
    name = tidy_line(turn.actor.name[: limits.NAME // 2])
    name = name if fold(name) else "Executioner"
    names = chain([name], (f"{name} {number}" for number in count(2)))
    own = {fold(each.sheet.name) for each in turn.cast if each.sheet.life == "alive" and not each.sheet.blank}
    return next(
        each for each in names if not (fold(each) in own or name_taken(turn.game, each, turn.actor.id))
    )


class GoAway(SheetAction):
    interlude = True

    def apply(self, turn: Turn) -> None:
        sheet = self.living(turn)
        if sheet.presence in ("away", "left"):
            raise Refusal("{name} is not at the table. `/hunt join` brings them back.", name=sheet.name)
        sheet.presence = "away"
        withdraw(turn, sheet.owner)
        turn.emit(Seated(who=sheet.who, how="away"))
        stop_waiting(turn)


class Leave(SheetAction):
    interlude = True

    def apply(self, turn: Turn) -> None:
        sheet = self.living(turn)
        if sheet.presence == "left":
            raise Refusal("{name} has left already. `/hunt join` brings them back.", name=sheet.name)
        sheet.presence = "left"
        drop_from_records(turn, sheet.owner)
        turn.emit(Seated(who=sheet.who, how="left"))
        stop_waiting(turn)


class Retire(SheetAction):
    interlude = True

    def apply(self, turn: Turn) -> None:
        sheet = self.sheet(turn)
        check_settled(sheet)
        turn.emit(Seated(who=sheet.who, how="retired"))
        _hand_back(turn, sheet, retired=True)


class RemovePlayer(AdminAction):
    interlude = True

    user: int

    def apply(self, turn: Turn) -> None:
        sheet = find_sheet(turn.game, self.user, turn.actor)
        turn.emit(Seated(who=sheet.who, how="removed"))
        _hand_back(turn, sheet)


def _hand_back(turn: Turn, sheet: Sheet, *, retired: bool = False) -> None:
    turn.confirm(SheetHandedBack(who=sheet.who, file=write_sheet(sheet)))
    put_away(turn, sheet, retired=retired)
    stop_waiting(turn)
