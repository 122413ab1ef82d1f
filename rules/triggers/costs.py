"""What an executioner pays to use a trait."""

from rules.context import Context
from rules.documents.effect import as_sum
from rules.events.traits import TraitFired
from rules.mechanics.harm import heal_stress, record_stress
from rules.mechanics.numbers import change_number, read_number, spend_kit
from rules.mechanics.strain import pay
from rules.refusal import Refusal, Term
from rules.state.modifier import Change, Source
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import TraitUse
from rules.traits.amounts import Thrower, without_dice
from rules.traits.clauses import HeldTrait
from rules.traits.in_force import lock_on
from rules.traits.uses import uses_left

_COUNTED = ("bursts", "strain", "kit", "scrip")
_ALLOW = "The Admin can allow it, with `/use allow:True`."
_RESETS = {
    "round": "the next round",
    "scene": "the next scene",
    "rest": "a rest",
    "session": "the next session",
    "hunt": "the next hunt",
    "pressure": "pressure rises",
}


class NotAllowed(Refusal):
    """A refusal to use a trait, which the Admin can overrule with `allow`."""

    def __init__(
        self, held: HeldTrait, why: str, /, *, strain_pays: bool = False, **arguments: object
    ) -> None:
        super().__init__(f"{why} {_ALLOW}", trait=held.name, **arguments)
        self.key, self.strain_pays = held.key, strain_pays


def check_uses(game: Game, held: HeldTrait) -> None:
    """Refuse a trait that has no uses left, saying when they come back."""
    if uses_left(game, held) == 0:
        why = "{trait} is used up." if held.trait.consumed else "{trait} has no uses left until {then}."
        raise NotAllowed(held, why, then=Term(_RESETS[held.trait.per]))


def costs_bursts(held: HeldTrait) -> bool:
    """Whether a trait costs a number of bursts. One that takes all of them does not count."""
    return bool(held.trait.cost.bursts or held.trait.cost.up_to) and not held.trait.cost.all_bursts


def check_usable(game: Game, sheet: Sheet, held: HeldTrait, use: TraitUse) -> None:
    """Refuse a use that has no uses left, is locked or cannot be paid for."""
    check_uses(game, held)
    if lock := lock_on(game, sheet, held):
        then = _RESETS.get(lock.lasting.until, "") if lock.lasting else ""
        why = "{name} cannot use {trait}" + " until {then}" * bool(then)
        why += "." if lock.clause.held is held else ", because of {source}."
        source = Term("something hidden") if lock.secret else lock.clause.held.name
        raise NotAllowed(held, why, name=sheet.name, then=Term(then), source=source)
    cost = held.trait.cost
    if cost.all_bursts and sheet.bursts_to_spend < (least := max(1, _least(sheet, cost.bursts))):
        why = "{trait} takes all of {name}'s mental bursts, {due} at least, and strain cannot pay for it."
        raise NotAllowed(held, why, name=sheet.name, due=least)
    bursts = (_least(sheet, cost.bursts) if use.bursts is None else use.bursts) - use.bargained
    if use.payment == "burst" and bursts > sheet.bursts_to_spend:
        why = "{name} has {left} mental bursts left, and {trait} takes {due}. `pay:strain` pays with strain."
        raise NotAllowed(held, why, strain_pays=True, name=sheet.name, left=sheet.bursts, due=bursts)
    for number in ("kit", "scrip"):
        amount = getattr(cost, number)
        if amount and (due := _least(sheet, amount)) > (left := read_number(sheet, number)):
            why = f"{{name}} has {{left}} {number}, and {{trait}} takes {{due}}."
            raise NotAllowed(held, why, name=sheet.name, left=left, due=due)


def can_use(game: Game, sheet: Sheet, held: HeldTrait) -> bool:
    """Whether a trait could be used now, with strain for any burst."""
    try:
        check_usable(game, sheet, held, TraitUse(trait=held.ref, payment="strain"))
    except NotAllowed:
        return False
    return True


def pay_cost(context: Context, sheet: Sheet, held: HeldTrait, use: TraitUse) -> None:
    """Charge a trait's cost, and note on `use` what it came to.

    A burst that falls due once there is none left is paid with strain, unless the Admin has allowed the use.
    """
    cost, thrower = held.trait.cost, Thrower(context, sheet.cat)
    due = {
        number: thrower.value(as_sum(amount)) if (amount := getattr(cost, number)) else 0
        for number in (*_COUNTED, "stress")
    }
    if thrower.faces:
        context.emit(TraitFired(name=held.name, who=sheet.who, faces=thrower.faces))
    before = _numbers(sheet)
    bursts = max(0, (due["bursts"] if use.bursts is None else use.bursts) - use.bargained)
    if cost.all_bursts:
        bursts, use.payment = sheet.bursts_to_spend, "burst"
    if use.payment == "burst":
        for _ in range(free := min(bursts, sheet.now.free_bursts)):
            pay(context, sheet, "burst")
        bursts += change_number(context, sheet, "bursts", free - bursts) - free
    for _ in range(bursts if use.payment == "strain" or not use.allowed else 0):
        pay(context, sheet, "strain")
    change_number(context, sheet, "strain", due["strain"])
    spend_kit(context, sheet, due["kit"])
    change_number(context, sheet, "scrip", -due["scrip"])
    use.paid = {
        number: now - before[number] for number, now in _numbers(sheet).items() if now != before[number]
    }
    if short := [each for each in ("kit", "scrip") if -use.paid.get(each, 0) < due[each] and not use.allowed]:
        owed = f"{sheet.name} has too little {short[0]} to pay it all."
        context.emit(TraitFired(name=held.name, who=sheet.who, failures=[owed]))
    if due["stress"]:
        use.paid["stress"] = due["stress"]
        price = Change(quantity="stress", by=due["stress"], source=Source(kind="trait", name=held.name))
        record_stress(
            context,
            sheet,
            due["stress"],
            [price],
            nonlethal="nonlethal" in (cost.harm or ""),
            fatal=cost.harm == "fatal",
        )


def return_cost(context: Context, sheet: Sheet, use: TraitUse) -> None:
    """Refund whatever was paid for a trait's use."""
    for number, change in use.paid.items():
        if number == "stress":
            heal_stress(context, sheet, change)
        elif number == "free_bursts":
            sheet.now.free_bursts -= change
        else:
            change_number(context, sheet, number, -change)
    use.paid = {}


def _numbers(sheet: Sheet) -> dict[str, int]:
    """Return the sheet's numbers that a cost can change, by name."""
    return {number: read_number(sheet, number) for number in _COUNTED} | {
        "free_bursts": sheet.now.free_bursts
    }


def _least(sheet: Sheet, amount: int | str) -> int:
    """Return the smallest total that an amount such as "1d3+1" can have for this sheet."""
    total = as_sum(amount)
    return total.dice + without_dice(total, sheet.cat)
