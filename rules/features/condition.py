"""What a hunt costs an executioner: stress, hooks, afflictions, bursts, strain and kit."""

from rules import limits
from rules.context import Context
from rules.dice import MAX_ADVANTAGE
from rules.events.rolls import Assisted
from rules.events.sheets import Gained
from rules.intents import SheetAction, check_change, living_sheets, refuse_unused
from rules.mechanics.harm import heal_stress, take_injury
from rules.mechanics.hits import Hit, land
from rules.mechanics.hooks import (
    afflict,
    affliction_meant,
    clear_affliction,
    clear_hook,
    gain_hook,
    has_affliction,
    hook_named,
    keep_consequence,
    slash_hook,
)
from rules.mechanics.numbers import change_number, spend_kit
from rules.mechanics.strain import Payment, pay
from rules.names import pick_one, tidy_line, tidy_name, tidy_text
from rules.refusal import Refusal
from rules.state.sheet import HOOK_LENGTH, Hook, Sheet
from rules.state.table import Table


class Stress(SheetAction):
    amount: int
    nonlethal: bool = False

    def apply(self, context: Context) -> None:
        """Deal stress to an executioner or, with a negative amount, heal it."""
        sheet = self.executioner(context)
        if check_change("amount", self.amount, limits.NUMBER) > 0:
            land(context, Hit(sheet=sheet, base=self.amount, nonlethal=self.nonlethal))
        elif sheet.now.stress:
            refuse_unused("A negative amount heals.", nonlethal=self.nonlethal)
            heal_stress(context, sheet, -self.amount)
        else:
            raise Refusal("{name} has no stress to heal.", name=sheet.name)


class Injure(SheetAction):
    def apply(self, context: Context) -> None:
        take_injury(context, self.executioner(context))


class Burst(SheetAction):
    """Spend a mental burst, or strain in its place, outside any roll."""

    payment: Payment = "burst"

    def apply(self, context: Context) -> None:
        pay(context, self.acting(context), self.payment)


class Assist(SheetAction):
    """Pay for one more die on an ally's next roll."""

    ally: int
    payment: Payment = "burst"

    def apply(self, context: Context) -> None:
        sheet, ally = self.acting(context), context.ally(self.ally)
        if ally is sheet:
            raise Refusal("To add a die to your own roll, use `/roll` with `pay`.")
        if len(ally.now.assists) >= MAX_ADVANTAGE:
            raise Refusal("{name} has three extra dice waiting, and no roll takes more.", name=ally.name)
        context.emit(Assisted(who=sheet.who, ally=ally.who))
        pay(context, sheet, self.payment)
        ally.now.assists.append(sheet.who)


class Strain(SheetAction):
    amount: int

    def apply(self, context: Context) -> None:
        """Add to an executioner's strain or, with a negative amount, take some off."""
        sheet = self.living(context)
        if not change_number(context, sheet, "strain", check_change("amount", self.amount, limits.NUMBER)):
            raise Refusal("{name} has no strain to lose.", name=sheet.name)


class DrawKit(SheetAction):
    """Spend kit points on an item, or give some back with a negative number."""

    points: int
    item: str = ""

    def apply(self, context: Context) -> None:
        sheet = self.acting(context) if self.points >= 0 else self.executioner(context)
        item = tidy_line(self.item)
        if not -sheet.now.kit_spent <= self.points <= sheet.kit or not (self.points or item):
            raise Refusal(
                "{name} has {left} of {most} kit points. Spend up to that, or give some back with a negative number.",
                name=sheet.name,
                left=sheet.kit,
                most=sheet.max_kit,
            )
        if item and self.points >= 0:
            sheet.now.kit_drawn = [*sheet.now.kit_drawn[1 - limits.ENTRIES :], item]
            context.emit(Gained(who=sheet.who, what="item", name=item))
        elif item in sheet.now.kit_drawn:
            sheet.now.kit_drawn.remove(item)
        spend_kit(context, sheet, self.points)


class AddHook(SheetAction):
    name: str
    consequence: str = ""  # for the Admin to hear when it fills

    def apply(self, context: Context) -> None:
        sheet, name, consequence = (
            self.executioner(context),
            tidy_name(self.name),
            tidy_text(self.consequence),
        )
        if consequence and not context.by_admin:
            raise Refusal("A hook's `consequence` is the Admin's to write. Leave it out.")
        context.discreet = bool(consequence)
        if consequence and (hook := hook_named(sheet, name)):
            keep_consequence(context, sheet, hook, consequence, slashed=False)
        else:
            gain_hook(context, sheet, name, consequence)


class SlashHook(SheetAction):
    name: str | None = None
    change: int = 1

    def apply(self, context: Context) -> None:
        sheet = self.executioner(context)
        slash_hook(context, sheet, _hook(sheet, self.name), check_change("change", self.change, HOOK_LENGTH))


class ClearHook(SheetAction):
    name: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the executioner still has this hook."""
        return any(_hook(sheet, self.name) for sheet in living_sheets(table, self.who))

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        clear_hook(context, sheet, _hook(sheet, self.name))


class AddAffliction(SheetAction):
    name: str

    def apply(self, context: Context) -> None:
        sheet, name = self.executioner(context), affliction_meant(context, self.name)
        if has_affliction(sheet, name):
            raise Refusal("{name} has that affliction already.", name=sheet.name)
        afflict(context, sheet, name)


class ClearAffliction(SheetAction):
    name: str | None = None

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        name = pick_one(self.name, [(name, name) for name in sheet.now.afflictions], "affliction")
        clear_affliction(context, sheet, name)


def _hook(sheet: Sheet, typed: str | None) -> Hook:
    """Return the sheet's hook that `typed` names, or its only one if nothing was typed."""
    return pick_one(typed, [(hook.name, hook) for hook in sheet.now.hooks], "hook")
