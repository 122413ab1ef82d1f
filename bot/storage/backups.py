"""Copies of the database: the host's own, and the one before a migration."""

import glob
import os
import re
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from bot.problems import SetupProblem
from bot.storage.schema import CHECK_PATH, check_file, check_sqlite, empty, reading

BACKUP_DAYS = 30
UNFINISHED = ".cain-unfinished"
ABANDONED_SECONDS = 3600


def back_up(path: Path, target: Path) -> None:
    """Copy the database as it stands at one moment. The copy gets its name only once it is whole."""
    check_sqlite()
    if not path.exists():
        raise SetupProblem(f"There is no database at {path}.", "Set CAIN_DATABASE to where the bot keeps it.")
    _refuse_to_overwrite(target)
    if not check_file(path):
        raise empty(path)
    unfinished = target.with_name(token_hex(4) + UNFINISHED)
    try:
        create_private(unfinished)
        _remove_abandoned(target.parent)
        _copy_rows(path, unfinished)
        _refuse_to_overwrite(target)
        unfinished.rename(target)
        _sync(target.parent)
    except (OSError, sqlite3.Error) as error:
        raise SetupProblem(f"The backup to {target} failed ({error}).", CHECK_PATH) from error
    finally:
        with suppress(OSError):
            unfinished.unlink()


def back_up_before_migrating(path: Path, version: int) -> None:
    """Keep one copy of each format, however often a migration is tried."""
    target = path.with_name(f"{path.name}.v{version}-{int(time.time())}.backup")
    if not target.exists():  # made by a start that was killed this very second
        back_up(path, target)
    for earlier in _automatic_backups(path, str(version)):
        if earlier != target:
            earlier.unlink()
    for leftover in path.resolve().parent.glob(f"{glob.escape(path.resolve().name)}.rewrite-*"):
        leftover.unlink()  # a copy that format 2 was making when it was killed


def expire_backups(path: Path) -> None:
    """Remove old automatic backups, since they hold what people have erased in the meantime."""
    _remove_abandoned(path.parent)
    for backup in _automatic_backups(path, r"\d+"):
        _remove_if_older(backup, BACKUP_DAYS * 86400)


def create_private(path: Path) -> None:
    """Create an empty file that only its owner can read, and its folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600, exist_ok=False)


def _automatic_backups(path: Path, version: str) -> list[Path]:
    """Return the backups beside a database that were made before migrating it from this version."""
    name = re.compile(rf"{re.escape(path.name)}\.v{version}-\d+\.backup")
    return [file for file in path.parent.glob("*.backup") if name.fullmatch(file.name)]


def _copy_rows(path: Path, target: Path) -> None:
    """Copy the rows of one moment, and none of the free space, into an empty file."""
    with reading(path) as database:
        database.execute("PRAGMA fullfsync=ON")
        database.execute("VACUUM INTO ?", (str(target),))
    _sync(target)


def _sync(path: Path) -> None:
    """Write a file or a folder through to the disk."""
    if os.name == "nt" and path.is_dir():
        return  # a folder cannot be opened there
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _refuse_to_overwrite(target: Path) -> None:
    if target.exists():
        raise SetupProblem(f"{target} exists, and a backup never overwrites a file.", "Give a new file name.")


def _remove_abandoned(folder: Path) -> None:
    """Remove what a killed backup left, with SQLite's journal of it."""
    for file in folder.glob(f"*{UNFINISHED}*"):
        _remove_if_older(file, ABANDONED_SECONDS)


def _remove_if_older(file: Path, seconds: int) -> None:
    with suppress(FileNotFoundError):  # another backup has just finished with it
        if time.time() - file.stat().st_mtime > seconds:
            file.unlink()
