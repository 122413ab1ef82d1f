"""Joining, being away and leaving."""

from rules import limits
from rules.actions.base import Action, AdminAction, SheetAction
from rules.effects.rest import rest_if_agreed
from rules.effects.roster import drop_from_records, seat, unseat, withdraw
from rules.effects.rounds import offer_round_end
from rules.events.desk import AdminChanged
from rules.events.sheets import Renamed, Seated, SheetHandedBack
from rules.files.sheet_file import write_sheet
from rules.names import fold, tidy_line, tidy_name
from rules.refusal import Refusal
from rules.state.sheet import Sheet
from rules.turn import Turn, find_sheet


class Join(Action):
    interlude = True

    name: str = ""

    def apply(self, turn: Turn) -> None:
        actor = turn.actor
        sheet = turn.game.sheets.get(actor.id)
        if sheet is None or sheet.life != "alive":
            own_name = tidy_line(actor.name[: limits.NAME // 2])
            name = tidy_name(self.name or (own_name if fold(own_name) else "Executioner"))
            fresh = Sheet(owner=actor.id, name=name, unfinished=True)
            seat(turn, fresh)
            turn.emit(Seated(fresh.who, "new"))
            return
        if self.name and tidy_name(self.name) != sheet.name:
            turn.emit(Renamed(sheet.who, tidy_name(self.name)))
            sheet.name = tidy_name(self.name)
        if not sheet.present:
            turn.emit(Seated(sheet.who, "back" if sheet.presence == "away" else "joined"))
            sheet.presence = "present"
        if not turn.public:
            raise Refusal("You are in already, as {name}. `/sheet show` has your sheet.", name=sheet.name)


class GoAway(SheetAction):
    interlude = True

    def apply(self, turn: Turn) -> None:
        sheet = self.living(turn)
        if not sheet.present:
            raise Refusal("{name} is not at the table. `/hunt join` brings them back.", name=sheet.name)
        sheet.presence = "away"
        withdraw(turn, sheet.owner)
        turn.emit(Seated(sheet.who, "away"))
        _stop_waiting(turn)


class Leave(SheetAction):
    interlude = True

    def apply(self, turn: Turn) -> None:
        sheet = self.living(turn)
        if sheet.presence == "left":
            raise Refusal("{name} has left already. `/hunt join` brings them back.", name=sheet.name)
        sheet.presence = "left"
        drop_from_records(turn, sheet.owner)
        turn.emit(Seated(sheet.who, "left"))
        _stop_waiting(turn)


class Retire(SheetAction):
    interlude = True

    def apply(self, turn: Turn) -> None:
        sheet = self.sheet(turn)
        turn.emit(Seated(sheet.who, "retired"))
        _hand_back(turn, sheet)


class RemovePlayer(AdminAction):
    interlude = True

    user: int

    def apply(self, turn: Turn) -> None:
        sheet = find_sheet(turn.game, self.user, turn.actor)
        turn.emit(Seated(sheet.who, "removed"))
        _hand_back(turn, sheet)


class AppointAdmin(Action):
    interlude = True

    user: int

    def apply(self, turn: Turn) -> None:
        admin = turn.desk.admin
        if admin is None:
            raise Refusal("This table has no Admin to replace. Whoever uses `/hunt start` becomes one.")
        if not (turn.by_admin or turn.actor.manages_server):
            raise Refusal(
                "Only the Admin, <@{admin}>, or a member with Manage Server can do that.", admin=admin
            )
        if self.user == admin:
            raise Refusal("<@{admin}> is the Admin already.", admin=admin)
        turn.edit_desk().admin = self.user
        turn.emit(AdminChanged(self.user, turn.actor.id))


def _hand_back(turn: Turn, sheet: Sheet) -> None:
    turn.confirm(SheetHandedBack(sheet.who, write_sheet(sheet)))
    unseat(turn, sheet.owner)
    _stop_waiting(turn)


def _stop_waiting(turn: Turn) -> None:
    """Whoever has just gone may have been the last to vote, or to act."""
    rest_if_agreed(turn)
    offer_round_end(turn)
