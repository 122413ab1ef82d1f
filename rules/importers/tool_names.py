"""The catalogue's names for what other tools call by an id, by another name or in another language."""

import tomllib
from functools import cache
from importlib.resources import files

from rules.catalogue.entries import find, spelling
from rules.documents.trait import Kind


def catalogue_name(tool: str, section: str, theirs: str) -> str:
    """Return our name for a tool's id or name, or nothing. `tool_names.toml` has the tools and their sections."""
    return _names().get((tool, section, spelling(theirs)), "")


def name_in_group(kind: Kind, name: str, group: str) -> str:
    """Return the catalogue's name for a group's member. Of two powers with one name, one has its defiance's added."""
    entry = find(kind, f"{name} ({group})")
    return entry.name if entry else name


@cache
def _names() -> dict[tuple[str, str, str], str]:
    """Return the catalogue's name for each name that another tool uses, by tool, section and spelling."""
    tools = tomllib.loads((files("rules.data") / "tool_names.toml").read_text(encoding="utf-8"))
    return {
        (tool, section, spelling(theirs)): ours
        for tool, sections in tools.items()
        for section, names in sections.items()
        for theirs, ours in names.items()
    }
