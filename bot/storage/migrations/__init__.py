"""The numbered steps that build the database: `NNN_name.sql`, then `convert_NNN.py` if there is one."""

import sqlite3
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.resources import files
from typing import NamedTuple


class Migration(NamedTuple):
    """One step in building the database: an SQL script, and any Python that converts its rows."""

    script: str
    convert: Callable[[sqlite3.Connection], None] | None = None

    def apply(self, database: sqlite3.Connection) -> None:
        """Run the step a statement at a time, since `executescript` would commit the caller's transaction."""
        for statement in _statements(self.script):
            database.execute(statement)
        if self.convert:
            self.convert(database)


def find_migrations(package: str = __name__) -> list[Migration]:
    """Return a package's SQL migrations in order, each with its Python conversion if it has one."""
    folder, found = files(package), []
    for name in sorted(file.name for file in folder.iterdir() if file.name.endswith(".sql")):
        module = f"convert_{name.partition('_')[0]}"
        convert = (
            import_module(f"{package}.{module}").convert if (folder / f"{module}.py").is_file() else None
        )
        found.append(Migration((folder / name).read_text(encoding="utf-8"), convert))
    return found


def _statements(script: str) -> Iterator[str]:
    """Split an SQL script into whole statements."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement  # a last comment, or a mistake for SQLite to name
