"""A migration's Python part."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.problems import SetupProblem
from bot.storage import schema
from bot.storage.database import prepare_file
from bot.storage.migrations import Migration, find_migrations
from rules.upgrades import format_2
from tests.support.engine_table import hosting

OLD = Migration("CREATE TABLE old (word TEXT); -- a remark; no more\nINSERT INTO old VALUES ('a;b');\n-- end")


def shout(database):
    for (word,) in database.execute("SELECT word FROM old").fetchall():
        database.execute("INSERT INTO new VALUES (?)", (word.upper(),))
    database.execute("DROP TABLE old")


def add(monkeypatch, *migrations):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, *migrations])


@pytest.mark.parametrize("on_disk", [False, True])
async def test_it_runs_between_its_script_and_the_next(tmp_path, monkeypatch, on_disk):
    later = Migration("UPDATE new SET word = word || '!'")
    add(monkeypatch, OLD, Migration("CREATE TABLE new (word TEXT);", shout), later)
    async with hosting(tmp_path / "cain.db" if on_disk else schema.IN_MEMORY) as host:
        assert await host.database.run("SELECT word FROM new") == [("A;B!",)]
        assert await host.database.run("SELECT 1 FROM sqlite_master WHERE name = 'old'") == []


@pytest.mark.parametrize(
    "mistake",
    [lambda _: 1 / 0, sqlite3.Connection.commit, lambda database: database.executescript("SELECT 1")],
    ids=["an error", "a commit", "a script"],
)
def test_one_that_fails_or_commits_leaves_the_old_format_whole(tmp_path, monkeypatch, mistake):
    path = tmp_path / "cain.db"
    add(monkeypatch, OLD)
    prepare_file(path)
    add(monkeypatch, Migration("CREATE TABLE new (word TEXT);", shout), Migration("", mistake))
    with pytest.raises((SetupProblem, ZeroDivisionError)):
        prepare_file(path)
    assert schema.check_file(path) == len(schema.MIGRATIONS) - 2
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT word FROM old").fetchall() == [("a;b",)]


def test_a_module_belongs_to_the_script_of_its_number(tmp_path, monkeypatch):
    (folder := tmp_path / "steps").mkdir()
    contents = {"002_b.sql": "B", "001_a.sql": "A", "convert_002.py": "convert = len", "__init__.py": ""}
    for name, text in contents.items():
        (folder / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    assert find_migrations("steps") == [Migration("A"), Migration("B", len)]


def test_one_that_was_cut_short_can_be_tried_again_in_the_same_second(tmp_path, monkeypatch):
    path = tmp_path / "cain.db"
    prepare_file(path)
    monkeypatch.setattr("time.time", lambda: 1_000_000)
    tries = iter([0, 1])
    add(monkeypatch, Migration("", lambda _: 1 / next(tries)))
    with pytest.raises(ZeroDivisionError):
        prepare_file(path)
    prepare_file(path)
    assert schema.check_file(path) == len(schema.MIGRATIONS)


def test_a_put_away_sheet_is_upgraded_with_the_library_and_the_step_that_it_left(tmp_path, monkeypatch):
    path = Path(shutil.copy(Path(__file__).parents[2] / "released" / "2" / "fight.db", tmp_path))

    def note_surroundings(sheet, surroundings):
        library = [power["name"] for power in surroundings.library["powers"]]
        sheet["seen"] = [surroundings.character["name"], library, len(surroundings.game["traits"]["used"])]

    monkeypatch.setattr(format_2, "upgrade_game", lambda *_: None)
    monkeypatch.setattr(format_2, "upgrade_sheet", note_surroundings)
    prepare_file(path)
    with closing(sqlite3.connect(path)) as database:
        seen = database.execute(
            "SELECT json_extract(CAST(sheet AS TEXT), '$.seen') FROM characters WHERE retired"
        )
        assert seen.fetchall() == [('["Cy",["Glass Needle"],1]',)]
