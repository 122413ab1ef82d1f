"""A character's traits: choosing, gaining and losing them, the marks of strain, and the library that defines some."""

from collections.abc import Callable, Iterable
from itertools import product

from rapidfuzz import fuzz

from rules import limits
from rules.catalogue import (
    CatalogueEntry,
    check_open_to_table,
    entries,
    find,
    group,
    index_library,
    is_open,
    resolve,
    roll_on,
)
from rules.catalogue.entries import spelling
from rules.catalogue.libraries import (
    GROUPED_BY,
    KnownTrait,
    definitions_to_carry,
    known_traits,
    library_from,
    trait_key,
)
from rules.context import Context
from rules.documents.character import GROUP_OF, SHEET_KINDS, Character, TraitGroup
from rules.documents.library import MOST_IN_LIBRARY, Library
from rules.documents.preferences import TableSettings
from rules.documents.trait import MOST_TRAITS, Kind, Trait, tell_apart
from rules.events.sheets import Gained, MarkAbilityRolled, Renamed, TraitWritten
from rules.files.trait_formats import with_inherited_keys
from rules.files.writing import file_keys
from rules.mechanics.roster import check_name_free, check_new_name
from rules.names import fold, tidy_name
from rules.refusal import NearMiss, Refusal
from rules.state.bonds import bond_traits
from rules.state.sheet import Sheet
from rules.traits.index import library_of

STARTING_POWERS = 2
_MOST_SUGGESTED = 4
_SHORTEST_PART = 3  # the fewest letters that count as part of a name
_CONDITIONAL = "special"  # the agendas that nobody starts with

_KIND_OF = {group: kind for kind, group in GROUP_OF.items()}
_ALIKE = 70  # per cent

FREE_CHOICE = "Free choice"  # stands for a mark until its player has placed it
EVOLVED = " (evolved)"  # after a mark of the table's own, which has no list of abilities

_LOCATIONS = "location"


def agenda_of(sheet: Sheet) -> CatalogueEntry | None:
    """Return the catalogue's entry for a sheet's agenda, or None if it has none there."""
    return find("agenda", sheet.character.agenda_name)


def chosen(sheet: Sheet, kind: Kind) -> list[Trait]:
    """Return a sheet's traits of one kind that count toward its limits, leaving out those that come free."""
    brought = {quirk.brings for quirk in quirks_of(sheet)}
    held = entries_on(sheet, kind)
    return [each for each, entry in held if not (entry and (entry.is_free or entry.name in brought))]


def entries_on(sheet: Sheet, kind: Kind) -> list[tuple[Trait, CatalogueEntry | None]]:
    """Return the traits of one kind that a sheet lists, each with its entry in the catalogue, if it has one."""
    carried = sheet.character.from_library
    library = index_library(carried.traits() if carried else ())
    return [(each, resolve(each, kind, library).entry) for each in sheet.held(GROUP_OF[kind])]


def quirks_of(sheet: Sheet) -> list[CatalogueEntry]:
    return [entry for _, entry in entries_on(sheet, "power") if entry and entry.quirk]


def quirks_on_offer(library: Library, sheet: Sheet, settings: TableSettings) -> list[KnownTrait]:
    """Return the quirks of a sheet's defiances that it could take."""
    known, held = known_traits(library), quirks_of(sheet)
    shipped = (entry for name in origins(sheet, "power") for entry in group("power", name))
    found = (
        known.by_key[trait_key("power", entry.name)] for entry in shipped if entry.quirk and entry not in held
    )
    return [
        each
        for each in found
        if each.entry and is_open(each.entry, settings) and not _rival(each.entry, held)
    ]


def _rival(quirk: CatalogueEntry, held: list[CatalogueEntry]) -> CatalogueEntry | None:
    """Return the quirk among those held that rules this one out, if any does."""
    alike = (each for each in held if each is not quirk and each.group == quirk.group)
    return next((each for each in alike if each.quirk == quirk.quirk == "only"), None)


def entries_held(sheet: Sheet) -> set[CatalogueEntry | None]:
    """Return the catalogue's entries for a sheet's agenda and for the traits that it lists."""
    return {agenda_of(sheet), *(entry for kind in GROUP_OF for _, entry in entries_on(sheet, kind))}


def admit_new_traits(context: Context, sheet: Sheet, before: set[CatalogueEntry | None]) -> None:
    """Hold the traits just written on a sheet to the table's rules. `before` is from `entries_held`.

    Without the supplements, a bare name from them is refused, and one with words of its own is the writer's.
    """
    if (agenda := agenda_of(sheet)) not in before:
        check_open_to_table(agenda, context.settings)
    for kind, group_name in GROUP_OF.items():
        for trait, entry in entries_on(sheet, kind):
            if entry in before or is_open(entry, context.settings):
                continue
            if file_keys(trait).keys() == {"name"}:
                check_open_to_table(entry, context.settings)
            traits = context.edit(sheet.character).traits(group_name)
            traits[traits.index(trait)] = trait.model_copy(update={"homebrew": True})
    _settle_quirks(context, sheet, before)


def _settle_quirks(context: Context, sheet: Sheet, before: set[CatalogueEntry | None]) -> None:
    """Refuse a second quirk for one defiance, and swap the powers that a new quirk replaces."""
    held = quirks_of(sheet)
    for quirk in (each for each in held if each not in before):
        if rival := _rival(quirk, held):
            why = "{defiance} takes one quirk, so {name} cannot have both {first} and {second}."
            raise Refusal(why, defiance=quirk.group, name=sheet.name, first=rival.name, second=quirk.name)
        for swap in (each for each in group("power", quirk.group) if each.with_quirk == quirk.name):
            if (old := listed(sheet, "power", swap.replaces)) and not listed(sheet, "power", swap.name):
                powers = context.edit(sheet.character).powers
                powers[powers.index(old)] = Trait(id=old.id, name=swap.name, earned=old.earned)
                context.confirm(TraitWritten(who=sheet.who, how="forgotten", kind="power", name=old.name))
                context.confirm(TraitWritten(who=sheet.who, how="learnt", kind="power", name=swap.name))


def ruled_out(sheet: Sheet) -> dict[str, str]:
    """Return the powers that a sheet cannot buy for a quirk that it has or lacks, each with why. It is all our text."""
    quirks = quirks_of(sheet)
    reasons = {quirk.brings: f"comes free with {quirk.name}" for quirk in quirks if quirk.brings}
    for swap in (entry for entry in entries("power") if entry.with_quirk):
        if find("power", swap.with_quirk) in quirks:
            reasons[swap.replaces] = f"gives way to {swap.name}, under {swap.with_quirk}"
        else:
            reasons[swap.name] = f"needs the quirk {swap.with_quirk}"
    return reasons


def listed(sheet: Sheet, kind: Kind, name: str) -> Trait | None:
    """Return the sheet's trait of this kind and name, under any of its spellings, or None."""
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
    """Return the names of a sheet's defiances if `kind` is "power", and otherwise the name of its agenda."""
    if kind == "power":
        return [each.name for each in sheet.held("defiances")]
    return [agenda] if (agenda := sheet.character.agenda_name) else []


def is_foreign(sheet: Sheet, entry: CatalogueEntry) -> bool:
    """Whether a power or ability comes from a defiance or agenda that the sheet lacks.

    It is False if the sheet's own are not in the catalogue.
    """
    own = origins(sheet, entry.kind)
    known = bool(own) and all(group(entry.kind, name) for name in own)
    return known and spelling(entry.group) not in map(spelling, own)


def on_offer(library: Library, sheet: Sheet | None, kind: Kind, settings: TableSettings) -> list[KnownTrait]:
    """Return the traits of one kind that a sheet could take and does not have, whatever they cost.

    The library's own come last, and one that belongs to no defiance or agenda is open to all. With no `sheet`,
    they are those open to an executioner who has nothing yet.
    """
    known = known_traits(library)
    barred = ruled_out(sheet) if sheet and kind == "power" else {}
    if kind in GROUPED_BY:
        names = origins(sheet, kind) if sheet else []
        shipped = [entry for name in names for entry in group(kind, name)]
        keys = [*(trait_key(GROUPED_BY[kind], name) for name in names), ""]
        own = [each for key in keys for each in known.own_by_group.get((kind, key), ())]
    else:
        own = known.own(kind)
        shipped = [entry for entry in entries(kind) if entry.group != _CONDITIONAL]
    offers = [
        known.by_key[trait_key(kind, entry.name)]
        for entry in shipped
        if not (entry.is_free or entry.name in barred)
    ]
    listed = sheet.held(GROUP_OF[kind]) if sheet and kind in GROUP_OF else []
    held = {trait_key(kind, each.name) for each in listed}
    offers = sorted(dict.fromkeys(offers + own), key=lambda each: not each.entry or each.entry.is_supplement)
    return [each for each in offers if each.key not in held and is_open(each.entry, settings)]


def for_sale(library: Library, sheet: Sheet, settings: TableSettings) -> list[KnownTrait]:
    """Return the gear that this sheet has the scrip and the CAT to buy."""
    return [
        each
        for each in on_offer(library, sheet, "gear", settings)
        if each.entry and 0 < each.entry.price <= sheet.scrip and each.entry.min_cat <= sheet.cat
    ]


def first_picks(sheet: Sheet) -> list[Kind]:
    """Return the kinds of trait that a new executioner has to choose next, for their agenda and for their defiance."""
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


def rename(context: Context, sheet: Sheet, typed: str) -> None:
    """Rename an executioner, refusing a name that is taken."""
    name = tidy_name(typed)
    if name != sheet.name:
        check_name_free(context.game, name, sheet.owner)
        if fold(name) != fold(sheet.name):
            check_new_name(context, sheet, name)
        context.emit(Renamed(before=sheet.who, name=name))
        context.edit(sheet.character).name = name


def take_agenda(words: Character, typed: str) -> None:
    """Set a character's agenda. One from the catalogue brings its two items, and the old one's bold item stays."""
    old, new = find("agenda", words.agenda), find("agenda", typed)
    words.agenda = new.name if new else typed
    if old is new:
        return
    words.agenda_items = [item for item in words.agenda_items if not (old and item == old.item)]
    for items, item in ((words.agenda_items, new.item), (words.bold_items, new.bold_item)) if new else ():
        if item and item not in items:
            limits.check_room(items, limits.ENTRIES, "items in one of an agenda's lists")
            items.append(item)


def take_typed_agenda(library: Library, words: Character, typed: str) -> None:
    """Take an agenda from a form, unless it is a new bare name that looks like a slip for a known one."""
    if typed and typed != words.agenda and ":" not in typed and len(typed) <= limits.NAME:
        check_not_a_slip(library, "agenda", typed)
    take_agenda(words, typed)


def drop_agenda(words: Character) -> None:
    """Remove a character's agenda, with both of the items that it brought."""
    if old := find("agenda", words.agenda):
        words.bold_items = [item for item in words.bold_items if item != old.bold_item]
    take_agenda(words, "")


def gain_trait(context: Context, sheet: Sheet, group: TraitGroup, trait: Trait) -> Trait:
    """Give a sheet a trait earned in play, and return it.

    `/undo` takes it away, but its words stay in the character, and serve again if it is regained.
    """
    unheld = (each for each in sheet.character.traits(group) if each.earned and each.id not in sheet.gained)
    kept = next((each for each in unheld if each.name == trait.name and trait.text in ("", each.text)), None)
    if kept is None:
        limits.check_room(sheet.character.traits(group), MOST_TRAITS, f"{group} on a sheet")
        kept = trait.model_copy(update={"id": context.new_id(), "earned": True})
        context.edit(sheet.character, by_play=True).traits(group).append(kept)
    sheet.gained.append(kept.id)
    return kept


def give_up_trait(sheet: Sheet, trait: Trait) -> None:
    """Take a trait off a sheet in play, leaving its words in the character so that `/undo` can bring it back."""
    if trait.earned:
        sheet.gained.remove(trait.id)
    else:
        sheet.given_up.append(trait.id)


def as_lines(traits: list[Trait]) -> list[str]:
    """Return one line of text for each trait, to edit in a form. A description that would not fit is left out."""
    lines = [_line(trait) for trait in traits]
    return lines if len("\n".join(lines)) <= limits.FORM_TEXT else [trait.name for trait in traits]


def _line(trait: Trait) -> str:
    """Return a trait as "name: text" if that reads back unchanged, and otherwise as its name alone."""
    for line in (f"{trait.name}: {trait.text}", trait.text):
        if trait.text and "\n" not in line and len(line) <= limits.LINE:
            read = Trait.model_validate(line)
            if (read.name, read.text) == (trait.name, trait.text):
                return line
    return trait.name


def write_lines(context: Context, sheet: Sheet, group: TraitGroup, lines: list[str]) -> None:
    """Replace one group of a sheet's traits with the lines typed in a form.

    Each trait keeps what its line does not show, even under a corrected name.
    """
    held, kind, known = sheet.held(group), _KIND_OF[group], known_traits(context.game.library)
    shown, typed = as_lines(held), list(map(Trait.model_validate, lines))

    def is_renamed(new: int, old: int) -> bool:
        """Whether a typed line is an old trait under a corrected name.

        One known name in place of another is a swap, however alike they are.
        """
        was, now = held[old], typed[new]
        if known.named(now.name, [kind]) and known.named(was.name, [kind]):
            return trait_key(kind, now.name) == trait_key(kind, was.name)
        is_alike = fuzz.ratio(fold(now.name), fold(was.name)) >= _ALIKE
        return is_alike or (bool(now.text) and now.text == was.text)

    def takes_its_place(new: int, old: int) -> bool:
        """Whether a bare new name was typed over an old trait that has hidden keys, and so should inherit them."""
        unseen = file_keys(held[old]).keys() - {"name", *(["text"] * (shown[old] != held[old].name))}
        is_bare = not (typed[new].text or known.named(typed[new].name, [kind]))
        return new == old and len(typed) == len(held) and is_bare and bool(unseen)

    origins = _pair_up(
        len(typed),
        len(held),
        lambda new, old: lines[new] == shown[old],
        lambda new, old: fold(typed[new].name) == fold(held[old].name),
        is_renamed,
        takes_its_place,
    )
    for new, old in origins.items():
        was, now = held[old], typed[new]
        if lines[new] == shown[old]:
            typed[new] = was
            continue
        typed[new] = was.model_copy(
            update={"name": now.name, "text": now.text or (was.text if shown[old] == was.name else "")}
        )
        if fold(now.name) != fold(was.name):
            if not known.named(now.name, [kind]):
                typed[new] = with_inherited_keys(typed[new], resolve(was, kind, known.index))
            context.confirm(TraitWritten(who=sheet.who, how="reworded", kind=kind, name=now.name))
    for new, trait in enumerate(typed):
        if new not in origins and not trait.text:
            check_not_a_slip(context.game.library, kind, trait.name)
    for old, trait in enumerate(held):
        if old not in origins.values():
            context.confirm(TraitWritten(who=sheet.who, how="forgotten", kind=kind, name=trait.name))
    words, ids = context.edit(sheet.character), {trait.id for trait in held}
    unheld = [each for each in words.traits(group) if each.id not in ids]
    taken = {each.id for each in unheld} | {typed[new].id for new in origins}
    for new, trait in enumerate(typed):
        if new not in origins and trait.id in taken:  # a renamed trait keeps the id of its first name
            trait.id = context.new_id()
    setattr(words, group, tell_apart([each.model_copy() for each in (*unheld, *typed)]))


def _pair_up(new_count: int, old_count: int, *tests: Callable[[int, int], bool]) -> dict[int, int]:
    """Map each new line's index to that of the old line it continues.

    The tests are tried in order, and no line is paired twice.
    """
    origins: dict[int, int] = {}
    for test in tests:
        for new, old in product(range(new_count), range(old_count)):
            if new not in origins and old not in origins.values() and test(new, old):
                origins[new] = old
    return origins


def locations() -> list[str]:
    """Return the names of the places on the body where a strain mark can be."""
    return [entry.name for entry in group("mark", _LOCATIONS)]


def location_of(name: str) -> str | None:
    """Return the body location of a strain mark or of one of its abilities, or None if the catalogue lacks it."""
    entry = find("mark", name.partition(EVOLVED)[0])
    if entry is None:
        return None
    return entry.name if entry.group == _LOCATIONS else entry.group


def marks_of(sheet: Sheet) -> list[str]:
    """Return the names of a sheet's strain marks, without their abilities.

    An ability that is listed alone stands for its mark.
    """
    names = [each.name for each in sheet.held("marks")]
    marks = [name for name in names if not _is_ability(name)]
    implied = dict.fromkeys(filter(None, map(location_of, names)))
    return marks + [location for location in implied if location not in map(location_of, marks)]


def unplaced_mark(sheet: Sheet) -> Trait | None:
    """Return a strain mark whose location its player has yet to choose, or None."""
    return next((each for each in sheet.held("marks") if each.name == FREE_CHOICE), None)


def evolvable_marks(sheet: Sheet) -> list[str]:
    """Return the names of a sheet's strain marks that can still evolve. Two marks in one place are named once."""
    return [mark for mark in dict.fromkeys(marks_of(sheet)) if _can_evolve(sheet, mark)]


def _can_evolve(sheet: Sheet, mark: str) -> bool:
    location = location_of(mark)
    return bool(_faces_left(sheet, location)) if location else mark != FREE_CHOICE


def roll_mark(context: Context, sheet: Sheet) -> None:
    """Roll a new strain mark's location and give it to the sheet, or leave the place for its player to choose."""
    if location := roll_on("mark", _LOCATIONS, context.d6()):
        place_mark(context, sheet, location.name)
    else:
        gain_trait(context, sheet, "marks", Trait(name=FREE_CHOICE))
        context.emit(Gained(who=sheet.who, what="mark", name=FREE_CHOICE))


def place_mark(context: Context, sheet: Sheet, location: str) -> None:
    """Give a sheet a new strain mark at this location, even if it has one there, and roll its ability."""
    before = len(marks_of(sheet))
    while len(marks_of(sheet)) == before:  # twice, where only an ability stood for the first
        gain_trait(context, sheet, "marks", Trait(name=location))
    context.emit(Gained(who=sheet.who, what="mark", name=location))
    _roll_ability(context, sheet, location)


def evolve_mark(context: Context, sheet: Sheet, mark: str) -> None:
    """Evolve a strain mark by rolling another ability for it.

    A mark of the table's own is only renamed as evolved.
    """
    if location := location_of(mark):
        context.emit(Gained(who=sheet.who, what="evolved", name=location))
        _roll_ability(context, sheet, location)
        return
    old = next(each for each in sheet.held("marks") if each.name == mark)
    name = mark[: limits.NAME - len(EVOLVED)] + EVOLVED
    give_up_trait(sheet, old)
    gain_trait(context, sheet, "marks", old.model_copy(update={"name": name}))
    context.emit(Gained(who=sheet.who, what="evolved", name=name))


def _roll_ability(context: Context, sheet: Sheet, location: str) -> None:
    """Roll an ability for a strain mark, and give it to the sheet.

    A result that it has already gives the next one that it lacks.
    """
    if left := _faces_left(sheet, location):
        die = context.d6()
        face = next((face for face in left if face >= die), min(left))
        gain_trait(context, sheet, "marks", Trait(name=left[face]))
        context.emit(MarkAbilityRolled(who=sheet.who, die=die, name=left[face], repeated=face != die))


def _faces_left(sheet: Sheet, location: str) -> dict[int, str]:
    """Return the abilities of a mark's location that the sheet lacks, by the d6 face that gives each."""
    held = {find("mark", each.name) for each in sheet.held("marks")}
    return {entry.face: entry.name for entry in group("mark", location) if entry not in held}


def _is_ability(name: str) -> bool:
    """Whether a name is a strain mark's ability in the catalogue, and not a location."""
    entry = find("mark", name.partition(EVOLVED)[0])
    return entry is not None and entry.group != _LOCATIONS


def write_library(
    context: Context, traits: Iterable[tuple[Kind, Trait]], *, by_play: bool = False
) -> Library:
    """Replace the table's whole library with these traits. Of two with the same name and kind, the later counts."""
    library = library_from(traits)
    if (count := len(list(library.traits()))) > MOST_IN_LIBRARY:
        raise Refusal(
            "The library would hold {count} traits, and the limit is {limit}. `/library remove` makes room.",
            count=count,
            limit=MOST_IN_LIBRARY,
        )
    context.game.library = context.write(library, context.table.game.library, by_play=by_play)
    return library


def adopt_library(context: Context, theirs: Library) -> None:
    """Merge an arriving campaign's library into this table's.

    Where both have a name the arriving one wins, and `/restore` has the other.
    """
    here = list(context.table.game.library.traits())
    write_library(context, (*here, *theirs.traits()), by_play=not here)


def carry_library_traits(context: Context) -> None:
    """Keep on each seated character the library's definitions of its traits, so that they work wherever it goes."""
    game, before = context.game, context.table.game
    for sheet in game.sheets.values():
        old, character = before.sheets.get(sheet.owner), sheet.character
        unchanged = (
            old
            and old.character is character
            and old.bonds == sheet.bonds
            and old.now.afflictions == sheet.now.afflictions
        )
        if unchanged and game.library is before.library:
            continue
        library = library_of(game)
        if library or character.from_library:
            dropped = library_of(before).keys() - library.keys()
            unlisted = [*bond_traits(sheet.bonds, ())]
            unlisted += [("affliction", name) for name in sheet.now.afflictions]
            carried = definitions_to_carry(character, unlisted, library, dropped)
            if carried != character.from_library:
                context.edit(character, by_play=True).from_library = carried
