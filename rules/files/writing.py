"""Plain tables to TOML that is laid out for editing by hand."""

import re
from collections.abc import Iterator, Mapping
from operator import eq
from typing import Any

import tomli_w

from rules.documents.base import STORED_ONLY, Part
from rules.documents.trait import Trait
from rules.files.reading import FORMAT, MIXED_QUOTES

WIDTH = 100

# A line may only break before a visible character: TOML drops the spaces that follow a break.
_WRAPPED = re.compile(rf".{{1,{WIDTH}}}$|.{{1,{WIDTH - 2}}} (?=\S)|.+")


def write_toml(table: Mapping[str, Any], comment: str) -> str:
    return "\n".join([f"# {comment}", *table_lines({"format": FORMAT, **table})]) + "\n"


def file_keys(part: Part) -> dict[str, Any]:
    """Return a part as a plain dict for a file, without its defaults and without what is only stored."""
    table: dict[str, Any] = _without_stored(part.model_dump(exclude_defaults=True))
    return table


def trait_list(traits: list[Trait]) -> list[str] | list[dict[str, Any]]:
    """Return traits for a file: as bare names if that is all there is to them, and otherwise as sections."""
    tables = [file_keys(trait) for trait in traits]
    bare = [trait.name for trait in traits]
    as_bare = (file_keys(Trait.model_validate(name)) for name in bare)
    return bare if all(map(eq, tables, as_bare)) else tables


def _without_stored(value: Any) -> Any:
    """Return dumped data without the keys that are only stored, such as ids, at any depth."""
    if isinstance(value, dict):
        return {key: _without_stored(each) for key, each in value.items() if key not in STORED_ONLY}
    return list(map(_without_stored, value)) if isinstance(value, list) else value


def table_lines(table: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """Yield a dict as lines of TOML.

    Values come before sections, since a key belongs to the last heading above it.
    """
    sections: list[tuple[str, str, Mapping[str, Any]]] = []
    for key, value in table.items():
        path = prefix + key
        if isinstance(value, dict):
            sections.append((f"[{path}]", path, value))
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            sections += [(f"[[{path}]]", path, entry) for entry in value]
        else:
            yield _assignment(key, value)
    for heading, path, section in sections:
        yield f"\n{heading}"
        yield from table_lines(section, f"{path}.")


def _assignment(key: str, value: object) -> str:
    """Return `key = value` in TOML, wrapping a long text or list over several lines."""
    room = WIDTH - len(f"{key} = ")
    if isinstance(value, list):
        entries = list(map(_list_entry, value))
        line, lines = f"[{', '.join(entries)}]", "".join(f"    {entry},\n" for entry in entries)
        return f"{key} = {line}" if len(line) <= room else f"{key} = [\n{lines}]"
    if not isinstance(value, str) or (
        "\n" not in value and len(value) < room and len(_literal(value)) <= room
    ):
        return f"{key} = {_literal(value)}"
    paragraphs = ("\\\n".join(_WRAPPED.findall(_literal(part)[1:-1])) for part in value.split("\n"))
    return f'{key} = """\n' + "\n".join(paragraphs) + '"""'


def _literal(value: object) -> str:
    """Return a value as a TOML literal."""
    return tomli_w.dumps({"key": value}).removeprefix("key = ").removesuffix("\n")


def _list_entry(value: object) -> str:
    """Escape curly quotes that would be refused as two entries run together. Elsewhere that only swells a file."""
    literal = _literal(value)
    return (
        literal.replace("”", r"\u201d").replace("“", r"\u201c") if MIXED_QUOTES.search(literal) else literal
    )
