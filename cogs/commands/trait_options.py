"""Options that name a trait of the catalogue, the library or a sheet."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

from discord.app_commands import Transform

from cogs.commands.options import Listed, Searched, Suggested
from cogs.commands.suggestions import Names, Pairs, sheet_meant
from cogs.controls.buttons import MOST_OPTIONS
from cogs.pages import Viewer
from cogs.pages.lookup import find_by_name
from rules.actions.advances import offers
from rules.actions.learning import own_traits
from rules.catalogue.entries import spelling
from rules.catalogue.libraries import KnownTrait, known_traits, trait_key
from rules.documents.character import SHEET_KINDS
from rules.documents.library import LIST_OF
from rules.documents.trait import Kind
from rules.effects.choices import on_offer
from rules.effects.marks import evolvable_marks


def _anything(viewer: Viewer, typed: str) -> Pairs:
    return ((each.key, f"{each.name} · {each.what}") for each in find_by_name(viewer, _name_in(typed)))


def _learnable(viewer: Viewer, typed: str) -> Pairs:
    """Before anything is typed, those of the sheet's own agenda and defiances."""
    game, asked = viewer.table.game, viewer.interaction.namespace.kind
    sheet = None if typed else game.sheets.get(viewer.actor.id)
    kinds: tuple[Kind, ...] = ("power", "ability")
    own = (each for kind in kinds for each in on_offer(game.library, sheet, kind)) if sheet else ()
    return _search(viewer, typed, [asked] if asked in SHEET_KINDS else SHEET_KINDS, own)


def _rewordable(viewer: Viewer, typed: str) -> Pairs:
    return _search(viewer, typed, LIST_OF) if viewer.by_admin else ()


def _search(viewer: Viewer, typed: str, kinds: Collection[Kind], first: Iterable[KnownTrait] = ()) -> Pairs:
    known, name = known_traits(viewer.table.game.library), _name_in(typed)
    searches: tuple[Callable[[str], Iterable[KnownTrait]], ...] = (known.search, known.near)
    found: dict[str, str] = {}
    for search in searches:
        for each in () if found else chain(first, search(name)):
            if each.kind in kinds:
                found[each.key] = f"{each.name} · {viewer.voice.own(each.what)}"
                if len(found) == MOST_OPTIONS:
                    break
    return found.items()


def _name_in(typed: str) -> str:
    """A pasted command has a suggestion's whole label."""
    return typed.rpartition(" · ")[0] or typed


def _in_the_library(viewer: Viewer, typed: str) -> Pairs:
    index, key = known_traits(viewer.table.game.library).index, spelling(_name_in(typed))
    for kind, spelt in index if viewer.by_admin else ():
        if key in spelt:
            name = index[kind, spelt].name
            yield trait_key(kind, name), f"{name} · {viewer.voice.own(kind)}"


def _on_the_sheet(viewer: Viewer) -> Pairs:
    traits, own = own_traits(viewer.table.game, sheet_meant(viewer)), viewer.voice.own
    return ((trait_key(each.kind, each.name), f"{each.name} · {own(each.kind)}") for each in traits)


def _own_gear(viewer: Viewer) -> Names:
    traits = own_traits(viewer.table.game, sheet_meant(viewer))
    return (each.name for each in traits if each.kind == "gear")


def _purchasable(viewer: Viewer) -> Iterator[tuple[str, str]]:
    sheet, buy = sheet_meant(viewer), viewer.interaction.namespace.buy
    if buy == "evolve":
        yield from ((mark, mark) for mark in evolvable_marks(sheet))
    elif buy in ("ability", "power", "defiance", "gear"):
        for each in offers(viewer.table.game.library, sheet, buy):
            yield (
                each.name,
                each.name + (f" · {each.entry.price} scrip" if each.entry and buy == "gear" else ""),
            )


Anything = Transform[str, Searched(_anything)]
Learnable = Transform[str, Searched(_learnable)]
AnyTrait = Transform[str, Searched(_rewordable)]
LibraryTrait = Transform[str, Searched(_in_the_library)]
SheetTrait = Transform[str, Suggested(_on_the_sheet)]
GearName = Transform[str, Listed(_own_gear)]
PurchaseName = Transform[str, Suggested(_purchasable)]
