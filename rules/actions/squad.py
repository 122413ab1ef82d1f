"""The Admin's say in who is in a hunt."""

from rules import limits
from rules.actions.base import AdminAction, check_current
from rules.actions.roster import playable
from rules.effects.cast import belongs_here, fetch
from rules.effects.debrief import pay_late
from rules.names import handle
from rules.refusal import Refusal, Stale
from rules.state.hunt import Hunt
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.turn import Actor, Turn, check_alive


class SameSquad(AdminAction):
    interlude = True

    hunt: str | None = None

    def is_live(self, table: Table) -> bool:
        return self.hunt in (None, table.hunt.id) and bool(table.game.waiting())

    def apply(self, turn: Turn) -> None:
        if turn.game.hunt and turn.game.hunt.ending:
            raise Refusal("That hunt is over. To pay someone who was left out of it, name them with `add`.")
        check_current(self.hunt, turn.hunt.id, "a hunt")
        if not turn.game.waiting():
            raise Refusal("Nobody from the last squad is left to bring in. Others can `/hunt join`.")
        for sheet in turn.game.waiting():
            turn.enlist(sheet)


class AddToSquad(AdminAction):
    """Put a player in the squad. Once the hunt is over, that pays them as its squad was paid."""

    interlude = True

    user: int
    hunt: str | None = None
    name: str | None = None  # a handle of the one that its button showed

    def cast_of(self, actor: Actor) -> int:
        return self.user

    def is_live(self, table: Table) -> bool:
        hunt = table.game.hunt
        return hunt is not None and self.hunt in (None, hunt.id) and self.user not in hunt.survivors

    def apply(self, turn: Turn) -> None:
        hunt = turn.game.hunt or turn.hunt
        check_current(self.hunt, hunt.id, "a hunt")
        was_here = self.user in turn.game.sheets
        sheet = check_alive(turn.game.sheets.get(self.user) or self._last_played_here(turn))
        if self.name not in (None, handle(sheet.name)):
            raise Stale(
                "<@{user}> plays {name} now. To pay {name}, use `/hunt squad` with `add`.",
                user=self.user,
                name=sheet.name,
            )
        if hunt.ending is None:
            if was_here and sheet.in_hunt:
                raise Refusal("{name} is in the squad already.", name=sheet.name)
            turn.enlist(sheet)
        elif self.user in hunt.survivors or hunt.id in sheet.paid:
            raise Refusal("{name} was in that squad, and no hunt pays twice.", name=sheet.name)
        elif paid := next((each.sheet for each in turn.cast if _is_paid_for(each.sheet, hunt)), None):
            raise Refusal(
                "<@{user}> had {name} in that squad, and no hunt pays a player twice.",
                user=self.user,
                name=paid.name,
            )
        else:
            limits.check_room(hunt.survivors, limits.EXECUTIONERS, "executioners in a squad")
            pay_late(turn, sheet, hunt)

    def _last_played_here(self, turn: Turn) -> Sheet:
        for member in playable(turn.cast):
            if belongs_here(turn, member):
                return fetch(turn, member)
        raise Refusal(
            "<@{user}> has no executioner at this table. They can bring one with `/hunt join`.",
            user=self.user,
        )


def _is_paid_for(sheet: Sheet, hunt: Hunt) -> bool:
    """Whether this hunt has paid the character, or owes it. A dead character's successor can still be paid."""
    return hunt.id in sheet.paid or (sheet.character.id in hunt.moved_on and sheet.life == "alive")
