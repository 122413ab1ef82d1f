"""The base classes of everything that people ask of a table, and the checks that many actions share."""

from typing import ClassVar, Literal

from msgspec import Struct

from rules.context import Actor, Context, check_alive
from rules.dice import Dice
from rules.events.base import Public
from rules.mechanics.harm import check_not_dying
from rules.mechanics.stamps import character_stamp
from rules.refusal import Refusal, Stale
from rules.state.sheet import Sheet
from rules.state.table import Table

# "host" is the Admin, or anyone while the table has none.
Role = Literal["anyone", "admin", "host"]


class Intent(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Anything that someone asks of a table."""

    role: ClassVar[Role] = "anyone"
    secret: ClassVar[bool] = False  # its options, or who did it, must not show
    own_table: ClassVar[bool] = False  # in a thread, it makes the thread a table of its own
    stays_private: ClassVar[bool] = False  # in a private thread, it is not for the thread's channel
    players_choice: ClassVar[bool] = False  # its card says so when an Admin makes it for the player `who`

    def authorize(self, table: Table, actor: Actor) -> None:
        """Refuse an actor who lacks the role that this intent needs."""
        admin = table.desk.admin
        allowed = table.desk.may_host(actor.id) if self.role == "host" else actor.id in table.desk.admins
        if self.role == "anyone" or allowed:
            return
        if admin is None:
            table.hunt  # noqa: B018 (refuses: a table with no Admin has no hunt)
        named = ", <@{admin}>," if self.role == "host" else ""  # they may not know that there is one
        raise Refusal(f"Only the Admin{named} can do that. `/help` shows what you can do.", admin=admin)

    def is_live(self, table: Table) -> bool:
        """Whether a posted button for this intent is still of use to anyone. Raising a `Refusal` counts as no."""
        return True


def still_live(intent: Intent, table: Table) -> bool:
    """Whether an intent's posted button is still of use, taking a refusal for a no."""
    try:
        return intent.is_live(table)
    except Refusal:
        return False


def living_sheets(table: Table, who: int | None) -> list[Sheet]:
    """Return the living sheet of the player `who`, in a list, or every living sheet if `who` is None."""
    return [each for each in table.game.sheets.values() if who in (None, each.owner) and each.life == "alive"]


class Action(Intent):
    """An intent that changes one table, by its `apply` method."""

    interlude: ClassVar[bool] = False  # happens between scenes, so a fresh scene stays fresh
    logged: ClassVar[bool] = True

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> list[Public] | None:
        """Return the action's whole result if it cannot change the table, and otherwise None.

        A result here skips the lock and the store.
        """
        return None

    def cast_of(self, actor: Actor) -> int | None:
        """Return the player whose characters across the server this action needs in `context.cast`, or None."""
        return None

    def looks_elsewhere(self, table: Table) -> bool:
        """Whether this needs the other tables that its actor runs in the server, in `context.other_tables`."""
        return False

    def apply(self, context: Context) -> None:
        raise NotImplementedError


class AdminAction(Action):
    role = "admin"


class SheetAction(Action, kw_only=True):
    """An action on one's own sheet, or by the Admin on anyone's."""

    who: int | None = None
    seen: int | None = None  # the sheet's stamp, when this comes from a button that must work once
    whose: str | None = None  # the stamp of the character that its form or button was drawn for

    def sheet(self, context: Context) -> Sheet:
        """Return the sheet that this action is for, refusing if it has changed since the button was drawn."""
        sheet = context.sheet(self.who)
        if self.whose not in (None, character_stamp(sheet)):
            raise Stale(
                "That was meant for another executioner than {name}, so nothing was done.",
                name=sheet.name,
            )
        if self.seen is not None and self.seen != sheet.stamp:
            raise Stale("The sheet had changed since that button was drawn, so nothing was done. Try again.")
        return sheet

    def living(self, context: Context) -> Sheet:
        """Return the sheet that this action is for, refusing a dead executioner."""
        return check_alive(self.sheet(context))

    def executioner(self, context: Context) -> Sheet:
        """Return the sheet that this action is for, refusing unless it is alive and in the running hunt."""
        context.hunt  # noqa: B018 (refuses when no hunt is running)
        return context.ally(self.sheet(context).owner)

    def acting(self, context: Context) -> Sheet:
        """Return the sheet for something that the executioner does themselves, refusing also while they are dying."""
        return check_not_dying(self.executioner(context))


class PlanAction(AdminAction, kw_only=True):
    """An Admin's secret action on the running hunt's plan, or on the `prepared` one that it names."""

    secret = True

    prepared: str | None = None


def check_current(carried: str | None, current: str | None, what: str) -> None:
    """Refuse a button whose scene, round or hunt is over, by the id that it carries.

    A command carries None, and passes.
    """
    if carried is not None and carried != current:
        raise Stale(f"That button belongs to {what} that is over. The board shows where things stand.")


def refuse_unused(why: str, /, **options: object) -> None:
    """Refuse if any of these options was given, since it would have no effect here.

    None, False and "" count as not given.
    """
    given = [name for name, value in options.items() if not (value is None or value is False or value == "")]
    if given:
        named = ", ".join(f"`{name}`" for name in given)
        raise Refusal(f"{why} Nothing was done, since {named} would have no effect.")


def check_range(option: str, value: int, lowest: int, highest: int) -> int:
    if not lowest <= value <= highest:
        raise Refusal(f"`{option}` runs from {{low}} to {{high}}.", low=lowest, high=highest)
    return value


def check_change(option: str, value: int, most: int) -> int:
    """Return an option's change to a number, refusing 0 or more than `most` either way."""
    if value == 0:
        raise Refusal(f"`{option}` is 0, which changes nothing. Give a positive or a negative number.")
    return check_range(option, value, -most, most)
