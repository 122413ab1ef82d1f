"""The database file: checking it, migrating it and backing it up."""

import os
import re
import sqlite3
import time
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path

from bot.problems import SetupProblem

IN_MEMORY = Path(":memory:")
APPLICATION_ID = 0x4341494E  # "CAIN"
BACKUP_DAYS = 30
PRAGMAS = ("PRAGMA journal_mode=WAL", "PRAGMA synchronous=FULL", "PRAGMA secure_delete=ON")

MIGRATIONS = [
    script.read_text(encoding="utf-8")
    for script in sorted((files("bot.storage") / "migrations").iterdir(), key=lambda script: script.name)
    if script.name.endswith(".sql")
]


def create_schema(version: int) -> str:
    """A script that takes a database from `version` to the latest, all at once."""
    steps = "\n".join(MIGRATIONS[version:])
    return f"BEGIN; {steps} PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={len(MIGRATIONS)}; COMMIT;"


def check_file(path: Path, *, thorough: bool = False) -> int:
    """The file's schema version, read without changing it. Only `thorough` takes longer for a larger file."""
    try:
        with closing(_read_only(path)) as database:
            [(application,)], [(version,)], [(objects,)] = (
                database.execute(query).fetchall()
                for query in (
                    "PRAGMA application_id",
                    "PRAGMA user_version",
                    "SELECT count(*) FROM sqlite_master",
                )
            )
            if thorough and (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
    except sqlite3.OperationalError as error:
        raise SetupProblem(f"The database {path} cannot be read ({error}).", _CHECK_PATH) from error
    except sqlite3.Error as error:
        raise SetupProblem(
            f"The database {path} is damaged ({error}). It has been left as it is.",
            "Move it aside and put a backup in its place: see docs/hosting.md.",
        ) from error
    if (objects or application or version) and application != APPLICATION_ID:
        raise SetupProblem(
            f"{path} is another program's database.", "Point CAIN_DATABASE at a different file."
        )
    if version > len(MIGRATIONS):
        raise SetupProblem(
            f"The database {path} is from a newer version of the bot. It has been left as it is.",
            "Upgrade the bot, or restore the backup that was made before the newer one migrated it.",
        )
    return int(version)


def prepare_file(path: Path) -> None:
    """Create the database, or bring it up to date after a backup."""
    try:
        if not path.exists():
            _create_private(path)
        version = check_file(path)
        for suffix in ("", "-wal", "-shm"):  # checking a file makes the last two, with the mode that it had
            with suppress(FileNotFoundError):
                Path(f"{path.resolve()}{suffix}").chmod(0o600)
        expire_backups(path)
        if version == len(MIGRATIONS):
            return
        if version:
            check_file(path, thorough=True)
            back_up(path, path.with_name(f"{path.name}.v{version}-{int(time.time())}.backup"))
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.executescript("PRAGMA secure_delete=ON;" + create_schema(version))
    except (OSError, sqlite3.Error) as error:
        raise unwritable(path, error) from error


def unwritable(path: Path, error: Exception) -> SetupProblem:
    return SetupProblem(f"The database {path} cannot be written ({error}).", _CHECK_PATH)


def back_up(path: Path, target: Path) -> None:
    """Copy the database as it stands at one moment. Safe while the bot runs."""
    if not path.exists():
        raise SetupProblem(f"There is no database at {path}.", "Set CAIN_DATABASE to where the bot keeps it.")
    if target.exists():
        raise SetupProblem(f"{target} exists, and a backup never overwrites a file.", "Give a new file name.")
    check_file(path)
    try:
        _create_private(target)
        with closing(_read_only(path)) as database:
            database.execute("VACUUM INTO ?", (str(target),))
        with target.open("rb+") as copy:
            os.fsync(copy.fileno())
    except (OSError, sqlite3.Error) as error:
        if target.is_file():
            target.unlink()
        raise SetupProblem(f"The backup to {target} failed ({error}).", _CHECK_PATH) from error


def expire_backups(path: Path) -> None:
    """Automatic backups hold what people have since erased, so they do not stay."""
    for backup in path.parent.glob("*.backup"):
        ours = re.fullmatch(re.escape(path.name) + r"\.v\d+-\d+\.backup", backup.name)
        if ours and time.time() - backup.stat().st_mtime > BACKUP_DAYS * 86400:
            backup.unlink()


_CHECK_PATH = "Check that the path is a file, in a folder that this user may write to, on a disk with room."


def _create_private(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600, exist_ok=False)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
