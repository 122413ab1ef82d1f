"""What the rules let an executioner choose: at the start, and with XP or scrip."""

from rules.catalogue import CatalogueEntry, entries, find, group
from rules.catalogue.entries import spelling
from rules.catalogue.libraries import KnownTrait, known_traits, trait_key
from rules.documents.character import GROUP_OF, SHEET_KINDS
from rules.documents.library import Library
from rules.documents.trait import Kind, Trait
from rules.refusal import NearMiss
from rules.state.sheet import Sheet

STARTING_POWERS = 2
_MOST_SUGGESTED = 4
_SHORTEST_PART = 3  # letters of a name that say which one is meant
_CONDITIONAL = "special"  # the agendas that nobody starts with


def agenda_of(sheet: Sheet) -> CatalogueEntry | None:
    return find("agenda", sheet.character.agenda.partition(":")[0])


def chosen(sheet: Sheet, kind: Kind) -> list[Trait]:
    """Those that count toward a limit. One that comes free may be listed too, for its wording."""
    held = sheet.held(GROUP_OF[kind])
    return [each for each in held if not ((entry := find(kind, each.name)) and entry.granted)]


def listed(sheet: Sheet, kind: Kind, name: str) -> Trait | None:
    """Under any of its spellings."""
    key = trait_key(kind, name)
    return next((each for each in sheet.held(GROUP_OF[kind]) if trait_key(kind, each.name) == key), None)


def check_not_a_slip(library: Library, kind: Kind, typed: str, advice: str = "") -> None:
    """Refuse to make a new trait from part of a known name, a misspelling of one, or one of another kind."""
    known = known_traits(library)
    if known.named(typed, [kind]):
        return
    advice = advice or "For one of your own, add a colon and a few words: “{typed}: what it does”."
    if others := known.named(typed, SHEET_KINDS):
        raise NearMiss(f"“{{typed}}” is listed under {others[0].kind}, not {kind}. {advice}", typed, {})
    part = spelling(typed)
    partly = [
        each for each in known.search(typed) if len(part) >= _SHORTEST_PART and part in spelling(each.name)
    ]
    meant = {each.key: each.name for each in (*partly, *known.near(typed)) if each.kind == kind}
    if meant:
        likeliest = dict([*meant.items()][:_MOST_SUGGESTED])
        raise NearMiss(f"No {kind} is called “{{typed}}”. The nearest: {{names}}. {advice}", typed, likeliest)


def origins(sheet: Sheet, kind: Kind) -> list[str]:
    """The sheet's agenda, for an ability, or its defiances, for a power."""
    if kind == "power":
        return [each.name for each in sheet.held("defiances")]
    return [agenda] if (agenda := sheet.character.agenda.partition(":")[0]) else []


def is_foreign(sheet: Sheet, entry: CatalogueEntry) -> bool:
    """Of a power or an ability. A sheet whose own lists the catalogue lacks is held to none."""
    own = origins(sheet, entry.kind)
    known = bool(own) and all(group(entry.kind, name) for name in own)
    return known and spelling(entry.group) not in map(spelling, own)


def on_offer(library: Library, sheet: Sheet, kind: Kind) -> list[KnownTrait]:
    """What is open to this sheet and not on it, whatever it costs. The library's own are open to all."""
    known = known_traits(library)
    if kind in ("power", "ability"):
        shipped = [entry for name in origins(sheet, kind) for entry in group(kind, name)]
    else:
        shipped = [entry for entry in entries(kind) if entry.group != _CONDITIONAL]
    offers = [known.by_key[trait_key(kind, entry.name)] for entry in shipped if not entry.granted]
    held = {trait_key(kind, each.name) for each in sheet.held(GROUP_OF[kind])} if kind in GROUP_OF else ()
    return [each for each in (*dict.fromkeys(offers), *known.own(kind)) if each.key not in held]


def for_sale(library: Library, sheet: Sheet) -> list[KnownTrait]:
    """The gear that this sheet has the scrip and the CAT for."""
    return [
        each
        for each in on_offer(library, sheet, "gear")
        if each.entry and 0 < each.entry.price <= sheet.scrip and each.entry.min_cat <= sheet.cat
    ]


def first_picks(sheet: Sheet) -> list[Kind]:
    """What a new executioner has to choose next: for their agenda, and for their defiance."""
    due: list[Kind] = []
    agenda = agenda_of(sheet)
    has_abilities = agenda is None or any(not each.granted for each in group("ability", agenda.name))
    if not sheet.character.agenda:
        due.append("agenda")
    elif has_abilities and not chosen(sheet, "ability"):
        due.append("ability")
    if not sheet.held("defiances"):
        due.append("defiance")
    elif len(chosen(sheet, "power")) < STARTING_POWERS:
        due.append("power")
    return due
