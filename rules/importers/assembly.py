"""Puts a sheet together from another tool's JSON, whose values are taken out as they are read.

Whatever is left, or does not fit, goes into the sheet's notes.
"""

from typing import Any, get_args

from rules import catalogue, limits
from rules.catalogue import CatalogueEntry
from rules.catalogue.resolving import added_to
from rules.documents.character import GROUP_OF, Character, TraitGroup
from rules.documents.trait import MOST_TRAITS, TEXT_LIMIT, Cost, Kind, Trait
from rules.events.uploads import ImportReport
from rules.files.mistakes import shorten
from rules.importers.fields import Fields
from rules.importers.tool_names import catalogue_name
from rules.mechanics.debrief import advance_cost
from rules.mechanics.numbers import bounds, read_number, write_number
from rules.names import fold, tidy_line, tidy_text
from rules.state.bonds import DEEPEST, Bond, bond_traits, bond_with
from rules.state.sheet import HOOK_LENGTH, Hook, Sheet, Standing

_KIND_OF_GROUP = {group: kind for kind, group in GROUP_OF.items()}
# Each maximum, and the key of an effect that raises it.
_RAISED_BY: dict[str, Standing] = {
    "max_stress": "max_stress",
    "max_injuries": "max_injuries",
    "max_bursts": "max_bursts",
    "max_kit": "max_kit",
    "max_strain": "strain_cap",
}
_ANY_LENGTH = 4 * limits.FOREIGN_SHEET_BYTES
_MOST_REPORTED = 30


class Assembly:
    """Builds a sheet from another tool's values, moving whatever does not fit into its notes.

    Give it the traits first, then the maximums, injuries and stress, since each bounds the next.
    """

    def __init__(self, name: str, owner: int, names: str) -> None:
        """Start a blank sheet for `owner`. `names` is the tool's table in `tool_names.toml`."""
        self._names = names
        self.sheet = Sheet(character=Character(name="-"), owner=owner)
        self._unknown_ids: dict[str, list[str]] = {}  # by what they point to
        self.had_portrait = False
        self._own_notes: list[tuple[str, str]] = []
        self._placeless: list[tuple[str, str]] = []
        self._unmatched: list[str] = []
        self._usual: dict[str, int] = {}  # the maximums of a new sheet with these traits
        self.sheet.character.name = self._fit("Name", name, limits.NAME)

    def entry(self, kind: Kind, name: str) -> CatalogueEntry | None:
        """Return the catalogue's entry for one of this tool's names or ids."""
        return catalogue.find(kind, catalogue_name(self._names, kind, name) or name)

    def unknown_id(self, what: str, key: str) -> None:
        """Report something that the file only points to."""
        self._unknown_ids.setdefault(what, []).append(shorten(key))

    def agenda(self, name: str, items: list[str] | None = None, bold: list[str] | None = None) -> None:
        """Set the sheet's agenda and its items. With no `items`, it brings the catalogue's."""
        character, entry = self.sheet.character, self.entry("agenda", name)
        character.agenda = entry.name if entry else self._fit("Agenda", name, limits.LINE)
        if entry and items is None:
            items, bold = [entry.item], [entry.bold_item, *(bold or ())]
        if character.agenda and not entry:
            self._unmatched.append(character.agenda)
        for lines, label, given in (
            (character.agenda_items, "Agenda item", items),
            (character.bold_items, "Bold item", bold),
        ):
            for text in dict.fromkeys(given or ()):
                self._add_line(lines, label, text, limits.LINE)

    def trait(self, group: TraitGroup, name: str, text: str = "", **unless_known: Any) -> None:
        """Add a trait. `unless_known` are its keys if the catalogue does not have it."""
        kind, traits = _KIND_OF_GROUP[group], self.sheet.character.traits(group)
        most = limits.ENTRIES if group == "defiances" else MOST_TRAITS  # each one lowers the strain cap
        if len(traits) >= most or not fold(name[: limits.LINE]):
            self.note(kind.title(), ": ".join(filter(None, (name, text))))
            return
        entry = self.entry(kind, name)
        name = entry.name if entry else self._fit(kind.title(), name, limits.NAME)
        text = tidy_text(text, _ANY_LENGTH)
        self.note(f"{name}, continued", text[TEXT_LIMIT:])
        traits.append(Trait(name=name, text=text[:TEXT_LIMIT], **({} if entry else unless_known)))
        if not entry:
            self._unmatched.append(name)

    def gear(self, name: str, text: str, kit: int) -> None:
        """Add a piece of gear, which costs `kit` points unless the catalogue knows it."""
        self.trait("gear", name, text, cost=Cost(kit=min(kit, self.sheet.max_kit)) if kit > 0 else None)

    def mark(self, location: int, face: int, **keys: Any) -> None:
        """Add a mark's ability by the two d6 that roll it. `keys` are where this tool differs from the catalogue."""
        place, marks = catalogue.roll_on("mark", "location", location), self.sheet.character.marks
        entry, had = place and catalogue.roll_on("mark", place.name, face), len(marks)
        self.trait("marks", entry.name if entry else f"{place.name if place else 'Mark'} {face}")
        marks[had:] = [Trait(name=mark.name, **keys) for mark in marks[had:]]

    def bond(self, virtue: str, level: int, *, pledged: bool = False) -> None:
        """Add a bond with a virtue to the sheet or, if it cannot be held, to the notes."""
        bonds, entry = self.sheet.bonds, self.entry("virtue", virtue)
        name = entry.name if entry else self._fit("Virtue", virtue, limits.NAME)
        if not name or bond_with(bonds, name) or len(bonds) >= limits.ENTRIES or not 0 <= level <= DEEPEST:
            self.note(f"Bond with {name}", f"level {level}")
            return
        bonds.append(Bond(virtue=name, level=level, pledged=pledged))
        if not entry:
            self._unmatched.append(name)

    def number(self, number: str, value: int) -> None:
        """Set one of the sheet's numbers within its range, noting the file's value if that is outside it."""
        lowest, highest = bounds(self.sheet, number)
        write_number(self.sheet, number, max(lowest, min(highest, value)))
        if not lowest <= value <= highest:
            self.note(f"{number.replace('_', ' ').capitalize()} in the file", str(value))

    def raise_maximums(self) -> None:
        """Raise the sheet's maximums by what its traits add, before the file's stress and kit are read."""
        sheet = self.sheet
        sheet.from_traits = added_to(sheet.character, get_args(Standing))
        for number, key in _RAISED_BY.items():
            self.number(number, read_number(sheet, number) + sheet.from_traits.get(key, 0))
            self._usual[number] = read_number(sheet, number)

    def maximum(self, number: str, shown: int) -> None:
        """Set a maximum from the one that the other tool shows.

        What traits add counts once, whether or not the player had included it.
        """
        added = self.sheet.from_traits.get(_RAISED_BY[number], 0)
        self.number(number, max(shown, min(shown + added, self._usual[number])))

    def spent(self, pool: str, spent: int) -> None:
        """Set how many of the sheet's bursts or kit points are spent."""
        self.number(pool, read_number(self.sheet, f"max_{pool}") - max(0, spent))

    def experience(self, xp: int, advances: int) -> None:
        """Set the sheet's XP, turning each unspent advance back into the XP that buys one."""
        self.number("xp", xp + advances * advance_cost(self.sheet))
        if advances:
            self.note("Advances turned into XP", str(advances))

    def hook(self, name: str, slashes: int, length: int = HOOK_LENGTH) -> None:
        """Add a hook to the sheet, or to its notes if it does not fit this bot's hooks."""
        hooks = self.sheet.now.hooks
        if not name and not slashes:
            return
        name = self._fit("Hook", name, limits.NAME) or f"Hook {len(hooks) + 1}"
        taken = any(fold(hook.name) == fold(name) for hook in hooks)
        if taken or len(hooks) >= limits.HOOKS or length != HOOK_LENGTH or not 0 <= slashes <= length:
            self.note(name, f"{slashes}/{length}")
        else:
            hooks.append(Hook(id=f"h{len(hooks)}", name=name, slashes=slashes))

    def affliction(self, name: str, text: str = "") -> None:
        """Add an affliction to the sheet, with its text in the notes."""
        self._add_line(self.sheet.now.afflictions, "Affliction", name, limits.NAME)
        self.note(name or "Affliction", text)

    def drawn(self, item: str) -> None:
        """Add an item to the kit that has been drawn in this hunt."""
        self._add_line(self.sheet.now.kit_drawn, "Kit drawn", item, limits.LINE)

    def notes(self, text: str) -> None:
        """Add the player's own notes, which come before all that had no other place."""
        if text := tidy_text(text, _ANY_LENGTH):
            self._own_notes.append(("Notes", text))

    def note(self, label: str, text: str) -> None:
        """Add to the sheet's notes, under a label, something that has no other place."""
        if text := tidy_text(text, _ANY_LENGTH):
            self._placeless.append((tidy_line(label[: limits.NAME], _ANY_LENGTH), text))

    def note_rest(self, *parts: Fields) -> None:
        """Add to the sheet's notes every value of these parts that is still unread."""
        for part in parts:
            for label, text in part.rest():
                self.note(label, text)

    def finish(self, tool: str) -> tuple[Sheet, ImportReport]:
        """Write the notes, and return the sheet with a report of what did not carry over exactly."""
        self._unlist_what_comes_free()
        lines = [*self._own_notes, *((label, f"{label}: {text}") for label, text in self._placeless)]
        notes, noted, cut = "", [], []
        for index, (label, line) in enumerate(lines):
            if len(notes) + len(line) > limits.FORM_TEXT:
                cut.append(label)
            elif index >= len(self._own_notes):
                noted.append(label)
            notes = f"{notes}{line}\n"[: limits.FORM_TEXT + 1]
        written = dict(self.sheet.character) | {"notes": notes[: limits.FORM_TEXT].strip()}
        self.sheet.character = Character.model_validate(written)  # tells repeated names apart
        return self.sheet, ImportReport(
            tool=tool,
            noted=_few(noted),
            cut=_few(cut),
            unmatched=_few(self._unmatched),
            unnamed={what: len(ids) for what, ids in self._unknown_ids.items()},
            unknown_ids=_few([key for ids in self._unknown_ids.values() for key in ids]),
            raised={
                number: value
                for number, usual in self._usual.items()
                if (value := read_number(self.sheet, number)) > usual
            },
            had_portrait=self.had_portrait,
        )

    def _unlist_what_comes_free(self) -> None:
        """Drop each bare name that the sheet has anyway, through a defiance, its agenda or a bond."""
        character = self.sheet.character
        gifts = catalogue.granted([each.name for each in character.defiances], character.agenda_name)
        free = {*((entry.kind, entry.name) for entry in gifts), *bond_traits(self.sheet.bonds, ())}
        for kind, group in GROUP_OF.items():
            traits = character.traits(group)
            traits[:] = [each for each in traits if each.text or (kind, each.name) not in free]

    def _fit(self, label: str, text: str, limit: int) -> str:
        """Return text as one line within a limit. If it has to be cut, the notes get it whole."""
        line = tidy_line(text, _ANY_LENGTH)
        if len(line) <= limit:
            return line if fold(line) else ""
        self.note(label, line)
        return line[: limit - 1] + "…"

    def _add_line(self, lines: list[str], label: str, text: str, limit: int) -> None:
        """Add text to one of the sheet's lists unless it is there already, or to the notes if the list is full."""
        if len(lines) >= limits.ENTRIES:
            self.note(label, text)
        elif (line := self._fit(label, text, limit)) and fold(line) not in map(fold, lines):
            lines.append(line)


def _few(labels: list[str]) -> list[str]:
    """Return labels without repeats, cut off with an ellipsis if there are many."""
    distinct = list(dict.fromkeys(labels))
    return distinct if len(distinct) <= _MOST_REPORTED else [*distinct[:_MOST_REPORTED], "…"]
