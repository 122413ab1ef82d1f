"""Changing a character's words: by hand, and as a result of play."""

from collections.abc import Callable
from itertools import product

from rapidfuzz import fuzz

from rules import limits
from rules.catalogue import find, resolve
from rules.catalogue.libraries import known_traits, trait_key
from rules.documents.character import GROUP_OF, Character, TraitGroup
from rules.documents.trait import MOST_TRAITS, Trait, tell_apart
from rules.effects.roster import check_name_free, check_new_name
from rules.events.sheets import Renamed, TraitWritten
from rules.files.trait_lines import with_inherited_keys
from rules.files.writing import file_keys
from rules.names import fold, tidy_name
from rules.state.sheet import Sheet
from rules.turn import Turn

_KIND_OF = {group: kind for kind, group in GROUP_OF.items()}
_ALIKE = 70  # per cent


def rename(turn: Turn, sheet: Sheet, typed: str) -> None:
    name = tidy_name(typed)
    if name != sheet.name:
        check_name_free(turn.game, name, sheet.owner)
        if fold(name) != fold(sheet.name):
            check_new_name(turn, sheet, name)
        turn.emit(Renamed(before=sheet.who, name=name))
        turn.edit(sheet.character).name = name


def take_agenda(words: Character, typed: str) -> None:
    """One from the catalogue brings its two items. The old one's bold item stays."""
    old, new = find("agenda", words.agenda), find("agenda", typed)
    words.agenda = new.name if new else typed
    if old is new:
        return
    words.agenda_items = [item for item in words.agenda_items if not (old and item == old.item)]
    for items, item in ((words.agenda_items, new.item), (words.bold_items, new.bold_item)) if new else ():
        if item and item not in items:
            limits.check_room(items, limits.ENTRIES, "items in one of an agenda's lists")
            items.append(item)


def drop_agenda(words: Character) -> None:
    if old := find("agenda", words.agenda):
        words.bold_items = [item for item in words.bold_items if item != old.bold_item]
    take_agenda(words, "")


def gain_trait(turn: Turn, sheet: Sheet, group: TraitGroup, trait: Trait) -> Trait:
    """Holding it is play, so `/undo` takes it away. Its words stay, and serve again if it is gained again."""
    unheld = (each for each in sheet.character.traits(group) if each.earned and each.id not in sheet.gained)
    kept = next((each for each in unheld if each.name == trait.name and trait.text in ("", each.text)), None)
    if kept is None:
        limits.check_room(sheet.character.traits(group), MOST_TRAITS, f"{group} on a sheet")
        kept = trait.model_copy(update={"id": turn.new_id(), "earned": True})
        turn.edit(sheet.character, by_play=True).traits(group).append(kept)
    sheet.gained.append(kept.id)
    return kept


def give_up_trait(sheet: Sheet, trait: Trait) -> None:
    if trait.earned:
        sheet.gained.remove(trait.id)
    else:
        sheet.given_up.append(trait.id)


def as_lines(traits: list[Trait]) -> list[str]:
    """One line for each, to edit in a form. A text that would not fit is left out, and stays as it is."""
    lines = [_line(trait) for trait in traits]
    return lines if len("\n".join(lines)) <= limits.FORM_TEXT else [trait.name for trait in traits]


def _line(trait: Trait) -> str:
    for line in (f"{trait.name}: {trait.text}", trait.text):
        if trait.text and "\n" not in line and len(line) <= limits.LINE:
            read = Trait.model_validate(line)
            if (read.name, read.text) == (trait.name, trait.text):
                return line
    return trait.name


def write_lines(turn: Turn, sheet: Sheet, group: TraitGroup, lines: list[str]) -> None:
    """Make these lines a sheet's traits. Each keeps all that its line does not show, even under a corrected name."""
    held, kind, known = sheet.held(group), _KIND_OF[group], known_traits(turn.game.library)
    shown, typed = as_lines(held), list(map(Trait.model_validate, lines))

    def is_renamed(new: int, old: int) -> bool:
        """A known name in place of another is a swap, however alike the two are."""
        was, now = held[old], typed[new]
        if known.named(now.name, [kind]) and known.named(was.name, [kind]):
            return trait_key(kind, now.name) == trait_key(kind, was.name)
        is_alike = fuzz.ratio(fold(now.name), fold(was.name)) >= _ALIKE
        return is_alike or (bool(now.text) and now.text == was.text)

    def takes_its_place(new: int, old: int) -> bool:
        """A bare name of one's own, written over a trait with keys that no line shows."""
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
            turn.confirm(TraitWritten(who=sheet.who, how="reworded", kind=kind, name=now.name))
    for old, trait in enumerate(held):
        if old not in origins.values():
            turn.confirm(TraitWritten(who=sheet.who, how="forgotten", kind=kind, name=trait.name))
    words, ids = turn.edit(sheet.character), {trait.id for trait in held}
    unheld = [each for each in words.traits(group) if each.id not in ids]
    taken = {each.id for each in unheld} | {typed[new].id for new in origins}
    for new, trait in enumerate(typed):
        if new not in origins and trait.id in taken:  # a renamed trait keeps the id of its first name
            trait.id = turn.new_id()
    setattr(words, group, tell_apart([each.model_copy() for each in (*unheld, *typed)]))


def _pair_up(new_count: int, old_count: int, *tests: Callable[[int, int], bool]) -> dict[int, int]:
    """For each new line, the old one that it continues. The surest test comes first, and no line is paired twice."""
    origins: dict[int, int] = {}
    for test in tests:
        for new, old in product(range(new_count), range(old_count)):
            if new not in origins and old not in origins.values() and test(new, old):
                origins[new] = old
    return origins
