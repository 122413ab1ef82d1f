"""Plain tables to TOML that is laid out for editing by hand."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w

from rules.files.reading import FORMAT

WIDTH = 100

# A line may only break before a visible character: TOML drops the spaces that follow a break.
_WRAPPED = re.compile(rf".{{1,{WIDTH}}}$|.{{1,{WIDTH - 2}}} (?=\S)|.+")


def write_table(table: Mapping[str, Any], comment: str) -> str:
    return "\n".join([f"# {comment}", *_lines({"format": FORMAT, **table}, "")]) + "\n"


def _lines(table: Mapping[str, Any], prefix: str) -> Iterator[str]:
    """Values come before sections, since a key belongs to the last heading above it."""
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
        yield from _lines(section, f"{path}.")


def _assignment(key: str, value: object) -> str:
    if isinstance(value, list):
        line = f"{key} = [{', '.join(map(_literal, value))}]"
        return line if len(line) <= WIDTH else f"{key} = {_literal(value)}"
    line = f"{key} = {_literal(value)}"
    if isinstance(value, str) and ("\n" in value or len(line) > WIDTH):
        paragraphs = ("\\\n".join(_WRAPPED.findall(_literal(part)[1:-1])) for part in value.split("\n"))
        return f'{key} = """\n' + "\n".join(paragraphs) + '"""'
    return line


def _literal(value: object) -> str:
    return tomli_w.dumps({"key": value}).removeprefix("key = ").removesuffix("\n")
