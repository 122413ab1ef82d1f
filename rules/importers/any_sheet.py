"""Reads whatever is given to `/sheet import`: this bot's own file, or another tool's JSON."""

from collections import Counter
from typing import Any, Protocol

from rules import limits
from rules.events.uploads import ImportReport
from rules.files.reading import ACCEPTED_SHEETS, JSON, check_size, other_format, without_fence
from rules.files.sheet_file import read_sheet
from rules.importers import cain_sheets, exorcist_builder, foundry, keeper
from rules.importers.assembly import Assembly
from rules.importers.fields import Fields, parse_json
from rules.names import fold, pick_one, tidy_line
from rules.refusal import Refusal
from rules.state.sheet import Sheet


class Importer(Protocol):
    TOOL: str
    NAMES: str  # its table in `tool_names.toml`
    NAME: str  # the key of the character's name

    def recognises(self, file: Fields, /) -> bool:
        """Whether a file is a sheet exported by this importer's tool."""

    def read_traits(self, file: Fields, sheet: Assembly, /) -> None:
        """Copy the file's agenda, powers and other traits to the sheet being assembled."""

    def read_numbers(self, file: Fields, sheet: Assembly, /) -> None:
        """Copy the file's skills, XP and other numbers to the sheet being assembled."""


_IMPORTERS: tuple[Importer, ...] = (foundry, keeper, exorcist_builder, cain_sheets)


def read_any_sheet(data: bytes, owner: int, name: str | None = None) -> tuple[Sheet, ImportReport | None]:
    """Read a sheet from this bot's file or another tool's JSON, with a report on the conversion if there was one.

    `name` picks one of several characters.
    """
    bare = without_fence(data)
    if other_format(bare) != JSON:
        sheet = read_sheet(data, owner)
        return pick_one(name, [(sheet.name, sheet)], "executioner in that file"), None
    check_size(len(data), limits.FOREIGN_SHEET_BYTES)
    importer, file, called = pick_one(name, _characters(parse_json(bare)), "executioner in that file")
    assembly = Assembly(called, owner, importer.NAMES)
    importer.read_traits(file, assembly)
    assembly.raise_maximums()
    importer.read_numbers(file, assembly)
    return assembly.finish(importer.TOOL)


def _characters(document: Any) -> list[tuple[str, tuple[Importer, Fields, str]]]:
    """Find the characters in another tool's JSON, and return each as (label, (importer, fields, name)).

    A file is one character, a list of them, or a backup that holds such a list.
    """
    listed = document.get("characters", [document]) if isinstance(document, dict) else document
    files = [Fields(entry) for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
    known = [(importer, file) for file in files for importer in _IMPORTERS if importer.recognises(file)]
    if not known:
        raise Refusal(f"That JSON holds no executioner that this bot can read. {ACCEPTED_SHEETS}")
    if len(known) > limits.FOREIGN_SHEETS:
        raise Refusal(
            "That file has more than {most} executioners. Export just one.", most=limits.FOREIGN_SHEETS
        )
    found, seen = [], Counter[str]()
    for importer, file in known:
        name = file.text(importer.NAME)
        name = name if fold(name[: limits.NAME]) else "Unnamed"
        label = tidy_line(name[: limits.NAME], limits.LINE * 10)
        seen[fold(label)] += 1
        found.append(
            (f"{label} {seen[fold(label)]}" if seen[fold(label)] > 1 else label, (importer, file, name))
        )
    return found
