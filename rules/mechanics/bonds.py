"""Bonds with virtues: choosing one for a hunt, deepening it, and setting one by hand."""

from msgspec.structs import replace

from rules import limits
from rules.context import Context
from rules.events.downtime import BondChanged, BondsOpen
from rules.refusal import Refusal
from rules.state.bonds import DEEPEST, Bond, bond_with
from rules.state.sheet import Sheet
from rules.state.table import Game


def pledged_bond(sheet: Sheet) -> Bond | None:
    """Return the bond with the virtue that an executioner has chosen for a hunt, or None."""
    return next((bond for bond in sheet.bonds if bond.pledged), None)


def why_no_pledge(game: Game, sheet: Sheet) -> Refusal | None:
    """Return the refusal that a player would meet in choosing a virtue now, or in giving one up."""
    hunt, bond = game.running, pledged_bond(sheet)
    if sheet.payout:
        return Refusal("{name} has a choice to make first, from the last hunt.", name=sheet.name)
    if hunt is None or hunt.scene.kind == "briefing":
        return None
    if bond and sheet.in_hunt:
        return Refusal(
            "{name} is bonded with {virtue} until this hunt ends. The Admin can change that, with `who`.",
            name=sheet.name,
            virtue=bond.virtue,
        )
    if hunt.pressure or hunt.scene.kind == "execution":
        return Refusal(
            "A bond is chosen as a hunt starts, and this one is well under way. The Admin can allow it, with "
            "`/sheet learn` and `who`."
        )
    return None


def _check_may_pledge(context: Context, sheet: Sheet) -> None:
    refusal = why_no_pledge(context.game, sheet)
    if refusal and (sheet.payout or not context.by_admin):
        raise refusal


def pledge(context: Context, sheet: Sheet, virtue: str) -> None:
    """Bond with a virtue for the running hunt or the next, in place of any other that was chosen for it."""
    bond = bond_with(sheet.bonds, virtue) or Bond(virtue)
    if bond.pledged:
        raise Refusal("{name} is bonded with {virtue} already.", name=sheet.name, virtue=virtue)
    if bond.level == DEEPEST:
        raise Refusal(
            "{name}'s bond with {virtue} is at III, the deepest. Its abilities stay, with no stricture.",
            name=sheet.name,
            virtue=virtue,
        )
    _check_may_pledge(context, sheet)
    if earlier := pledged_bond(sheet):
        _release(context, sheet, earlier)
    last = context.game.hunt
    sheet.pledged_after = last.id if last and last.ending else None
    _put(sheet, replace(bond, pledged=True))
    for_next = context.game.running is None
    context.emit(BondChanged(sheet.who, bond.virtue, bond.level, "pledged", for_next=for_next))


def forget_virtue(context: Context, sheet: Sheet, bond: Bond) -> None:
    """Give up a virtue that is chosen for this hunt, or else take its whole bond off the sheet."""
    if bond.pledged:
        _check_may_pledge(context, sheet)
        _release(context, sheet, bond)
    else:
        set_level(context, sheet, bond.virtue, None)


def _release(context: Context, sheet: Sheet, bond: Bond) -> None:
    """Take back a pledge. A bond that no hunt has deepened goes with it."""
    if bond.level:
        _put(sheet, replace(bond, pledged=False))
    else:
        sheet.bonds.remove(bond)
    context.emit(BondChanged(sheet.who, bond.virtue, bond.level, "released"))


def set_level(context: Context, sheet: Sheet, virtue: str, level: int | None) -> None:
    """Set a bond's level by hand, as for a character from paper. None removes the bond."""
    bond = bond_with(sheet.bonds, virtue)
    if bond and bond.level == level:
        raise Refusal("{name} has {bond} already.", name=sheet.name, bond=bond.name)
    if level is not None:
        _put(sheet, Bond(virtue, level, pledged=bool(bond and bond.pledged) and level < DEEPEST))
    elif bond:
        sheet.bonds.remove(bond)
    context.emit(BondChanged(sheet.who, virtue, level or 0, "removed" if level is None else "set"))


def deepen_bond(context: Context, sheet: Sheet, hunt: str) -> None:
    """Raise the bond that an executioner has kept through a hunt, as that hunt pays them."""
    if (bond := pledged_bond(sheet)) and sheet.pledged_after != hunt:
        level = min(DEEPEST, bond.level + 1)
        _put(sheet, Bond(bond.virtue, level))
        context.emit(BondChanged(sheet.who, bond.virtue, level, "deepened"))


def offer_bonds(context: Context) -> None:
    """At a briefing, remind those who have had a bond before, and have chosen none for this hunt."""
    sheets = (sheet for sheet in context.game.sheets.values() if sheet.may_act and sheet.bonds)
    if context.settings.supplements and (free := [sheet.who for sheet in sheets if not pledged_bond(sheet)]):
        context.emit(BondsOpen(who=free))


def _put(sheet: Sheet, bond: Bond) -> None:
    """Put a bond on a sheet, in place of any that it has with the same virtue."""
    if old := bond_with(sheet.bonds, bond.virtue):
        sheet.bonds[sheet.bonds.index(old)] = bond
    else:
        limits.check_room(sheet.bonds, limits.ENTRIES, "bonds on a sheet")
        sheet.bonds.append(bond)
