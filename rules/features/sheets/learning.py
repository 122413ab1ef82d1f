"""Adding, rewording and removing a sheet's traits by hand. It is writing, so no limit applies.

It costs nothing, except where it would leave an agenda that has a price for that.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from rules import limits
from rules.catalogue import Resolved, check_open_to_table, is_open
from rules.catalogue.libraries import KnownTrait, check_not_a_key, known_traits, trait_key
from rules.context import Context
from rules.documents.character import GROUP_OF, SHEET_KINDS, Character
from rules.documents.trait import MOST_TRAITS, Kind, Trait
from rules.events.sheets import TraitWritten
from rules.features.downtime import ChangeAgenda, keeping_a_priced_agenda, price_of_leaving
from rules.files.trait_formats import TypedTrait, read_form
from rules.intents import SheetAction
from rules.mechanics.bonds import forget_virtue, pledge, set_level
from rules.mechanics.characters import (
    admit_new_traits,
    agenda_of,
    check_not_a_slip,
    drop_agenda,
    entries_held,
    take_agenda,
)
from rules.mechanics.numbers import report_number
from rules.names import pick, tidy_name
from rules.refusal import Refusal, Term
from rules.state.bonds import ability_name, read_ability_name
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.index import holder_of, library_of


class LearnTrait(SheetAction):
    interlude = True

    name: str  # or its key
    kind: Kind | None = None  # with it, a name of one's own will do
    more: list[str] = []  # others to learn with it

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        for typed in (self.name, *self.more):
            self._learn(context, sheet, *self._meant(context, typed))

    def _learn(self, context: Context, sheet: Sheet, kind: Kind, name: str) -> None:
        if kind == "virtue":
            pledge(context, sheet, name)
            return
        if kind == "bond":
            set_level(context, sheet, *read_ability_name(name))
            return
        if kind == "agenda" and price_of_leaving(sheet):
            ChangeAgenda(name=name, who=self.who).apply(context)
            return
        if kind == "agenda":
            take_agenda(context.edit(sheet.character), name)
        else:
            _check_new(context.game, sheet, kind, name)
            _add(context, sheet, kind, Trait(name=name))
        context.confirm(TraitWritten(who=sheet.who, how="learnt", kind=kind, name=name))

    def _meant(self, context: Context, typed: str) -> tuple[Kind, str]:
        """Return the kind and name of the trait to learn, refusing a name that is unclear or looks like a slip."""
        game = context.game
        known, typed = known_traits(game.library), tidy_name(typed)
        found = known.named(typed, [self.kind] if self.kind else SHEET_KINDS)
        found = [each for each in found if is_open(each.entry, context.settings)] or found[:1]
        if len(found) == 1:
            check_open_to_table(found[0].entry, context.settings)
            return found[0].kind, found[0].name
        if found:
            kinds = [Term(each.kind) for each in found]
            raise Refusal("“{typed}” could be: {kinds}. Say which, with `kind`.", typed=typed, kinds=kinds)
        check_not_a_key(typed)
        if self.kind in SHEET_KINDS:
            form = "`/sheet edit`" if self.kind == "agenda" else "`/sheet trait`"
            check_not_a_slip(game.library, self.kind, typed, f"For one of your own, use {form}.")
            return self.kind, typed
        raise _unknown(typed, [*known.search(typed), *known.near(typed)])


class WriteTrait(SheetAction):
    """Write a new trait on a sheet, or reword the `old` one. None leaves a part as it is."""

    interlude = True

    old: str | None = None
    kind: Kind | None = None
    name: str | None = None
    text: str | None = None
    terms: str | None = None
    effects: str | None = None

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        old = trait_on_sheet(context.game, sheet, self.old) if self.old else None
        kind = old.kind if old else self.kind
        if kind is None or kind not in GROUP_OF:
            raise Refusal("Say what kind of trait it is.")
        was = _as_listed(sheet, old) if old else None
        typed = TypedTrait(self.name, self.text, self.terms, self.effects)
        trait, does = read_form(typed, kind, was, old, library_of(context.game))
        if old is None or trait_key(kind, trait.name) != trait_key(kind, old.name):
            _check_new(context.game, sheet, kind, trait.name)
        if was:
            trait.id, trait.earned = was.id, was.earned
            with _editing(context, sheet) as words:
                traits = words.traits(GROUP_OF[kind])
                traits[traits.index(was)] = trait
        else:
            _add(context, sheet, kind, trait)
        context.confirm(
            TraitWritten(
                who=sheet.who, how="reworded" if old else "learnt", kind=kind, name=trait.name, does=does
            )
        )


class ForgetTrait(SheetAction):
    interlude = True

    name: str  # or its key

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        agenda, known = sheet.character.agenda, agenda_of(sheet)
        if agenda and self.name in (agenda, trait_key("agenda", agenda)):
            with keeping_a_priced_agenda(context, sheet):
                drop_agenda(context.edit(sheet.character))
            name = known.name if known else agenda
            context.confirm(TraitWritten(who=sheet.who, how="forgotten", kind="agenda", name=name))
            return
        if _forgets_a_bond(context, sheet, self.name):
            return
        trait = trait_on_sheet(context.game, sheet, self.name)
        was = _as_listed(sheet, trait)
        if was is None:
            raise Refusal("{trait} comes free, and cannot be taken off by itself.", trait=trait.name)
        with _editing(context, sheet) as words:
            words.traits(GROUP_OF[trait.kind]).remove(was)
        context.confirm(TraitWritten(who=sheet.who, how="forgotten", kind=trait.kind, name=trait.name))


def _forgets_a_bond(context: Context, sheet: Sheet, typed: str) -> bool:
    """Give up a virtue, or lower a bond to below one of its abilities, if that is what was named."""
    for bond in sheet.bonds:
        if trait_key("virtue", bond.virtue) in (typed, trait_key("virtue", typed)):
            forget_virtue(context, sheet, bond)
            return True
        for level in range(bond.level + 1):
            if trait_key("bond", ability_name(bond.virtue, level)) == trait_key("bond", typed):
                set_level(context, sheet, bond.virtue, level - 1 if level else None)
                return True
    return False


def own_traits(game: Game, sheet: Sheet) -> list[Resolved]:
    """Return a sheet's traits, both listed and free, without its afflictions."""
    return [held.trait for held in holder_of(game, sheet).traits if held.trait.kind in GROUP_OF]


def trait_on_sheet(game: Game, sheet: Sheet, typed: str) -> Resolved:
    """Return the sheet's trait with this name or key, or refuse."""
    traits = own_traits(game, sheet)
    by_key = (each for each in traits if trait_key(each.kind, each.name) == typed)
    named = [(each.name, each) for each in traits]
    known = sheet_traits_named(game, typed)
    return next(by_key, None) or pick(typed, named, "trait on this sheet", unavailable=known)


def sheet_traits_named(game: Game, typed: str) -> Iterator[str]:
    """Yield the names that match among the traits that any sheet could hold, from the catalogue or the library."""
    for each in known_traits(game.library).named(typed, SHEET_KINDS):
        yield each.name


def _as_listed(sheet: Sheet, trait: Resolved) -> Trait | None:
    """Return a trait as the sheet lists it, or None if it comes free and is not listed."""
    return next((each for each in sheet.held(GROUP_OF[trait.kind]) if each.id == trait.id), None)


def _check_new(game: Game, sheet: Sheet, kind: Kind, name: str) -> None:
    """Refuse a trait that the sheet has already."""
    key = trait_key(kind, name)
    if any(trait_key(each.kind, each.name) == key for each in own_traits(game, sheet)):
        raise Refusal("{name} has “{trait}” already. `/sheet trait` rewords it.", name=sheet.name, trait=name)


def _add(context: Context, sheet: Sheet, kind: Kind, trait: Trait) -> None:
    """Write a trait into a sheet's list, giving it a new id if its own is taken."""
    group = GROUP_OF[kind]
    limits.check_room(sheet.character.traits(group), MOST_TRAITS, f"{group} on a sheet")
    if any(each.id == trait.id for each in sheet.character.traits(group)) or trait.id in sheet.given_up:
        trait.id = context.new_id()  # a renamed trait, or one that play took away, has this name's id
    with _editing(context, sheet) as words:
        words.traits(group).append(trait)


@contextmanager
def _editing(context: Context, sheet: Sheet) -> Iterator[Character]:
    """Yield a sheet's character to edit, and then report any change to its strain cap."""
    cap, held = sheet.strain_cap, entries_held(sheet)
    yield context.edit(sheet.character)
    admit_new_traits(context, sheet, held)
    if sheet.strain_cap != cap:
        report_number(context, sheet, "max_strain", cap)


def _unknown(typed: str, near: list[KnownTrait]) -> Refusal:
    """Build the refusal for a trait's name that is not known, suggesting the nearest."""
    names = list(dict.fromkeys(each.name for each in near if each.kind in SHEET_KINDS))[:5]
    return Refusal(
        "Neither the catalogue nor the library has “{typed}” for a sheet. "
        + ("The nearest: {names}. " if names else "")
        + "For one of your own, add its `kind`, or write it with `/sheet trait`.",
        typed=typed,
        names=names,
    )
