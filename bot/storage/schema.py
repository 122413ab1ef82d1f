"""What the database has to be, and how an older one gets there."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any
from zlib import crc32

from bot.problems import SetupProblem
from bot.storage.deltas import delta
from bot.storage.migrations import find_migrations

IN_MEMORY = Path(":memory:")
APPLICATION_ID = 0x4341494E  # "CAIN"
OLDEST_SQLITE = (3, 35)  # the first with RETURNING and DROP COLUMN
# On macOS, only `fullfsync` gets past the drive's cache. Elsewhere it does nothing.
PRAGMAS = (
    "PRAGMA synchronous=FULL",
    "PRAGMA fullfsync=ON",
    "PRAGMA secure_delete=ON",
    "PRAGMA journal_mode=WAL",
    "PRAGMA journal_size_limit=16777216",  # or the log stays as large as the largest transaction made it
)
MARK_VACUUM_DUE = "INSERT OR IGNORE INTO notes VALUES ('vacuum due', strftime('%s', 'now'))"
CHECK_PATH = "Check that the path is a file, in a folder that this user may write to, on a disk with room."
_RESTORE = "Move it aside and put a backup in its place: see docs/hosting.md."

MIGRATIONS = find_migrations()


class Connection(sqlite3.Connection):
    """A connection for writing: to a file that has been checked, or to a new database in memory."""

    def __init__(self, path: Path | str, *arguments: Any, **options: Any) -> None:
        super().__init__(path, *arguments, **options)
        try:
            for pragma in PRAGMAS:
                self.execute(pragma)
            self.create_function("crc32", 1, crc32, deterministic=True)
            self.create_function("delta", 2, delta, deterministic=True)
            if Path(path) == IN_MEMORY:
                migrate(self, 0)
        except BaseException:
            self.close()
            raise


def reading(path: Path) -> closing[sqlite3.Connection]:
    """Open a file without changing it, which is safe while the bot runs."""
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def beside(path: Path, suffix: str) -> Path:
    """Return the path of one of SQLite's own files for a database, such as `-wal`.

    For a link, it is next to the target.
    """
    return Path(f"{path.resolve()}{suffix}")


def migrate(database: sqlite3.Connection, version: int) -> None:
    """Take a database from `version` to the latest in one transaction, so that a kill leaves the old one whole."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        database.set_authorizer(_no_commits)
        try:
            for migration in MIGRATIONS[version:]:
                migration.apply(database)
        finally:
            database.set_authorizer(None)
        if version:  # a migration deletes and shrinks rows, and the file should follow
            database.execute(MARK_VACUUM_DUE)
        database.execute(f"PRAGMA application_id={APPLICATION_ID}")
        database.execute(f"PRAGMA user_version={len(MIGRATIONS)}")


def _no_commits(action: int, *_: str | None) -> int:
    """Deny statements that begin or end a transaction, as an SQLite authorizer."""
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else sqlite3.SQLITE_OK


def is_latest(version: int) -> bool:
    """Whether a database of this schema version needs no migration."""
    return version == len(MIGRATIONS)


def check_sqlite() -> None:
    """Raise a `SetupProblem` if the SQLite that this Python was built with is too old for the bot."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise SetupProblem(
            f"The bot needs SQLite {needed} or later, and this Python has SQLite {sqlite3.sqlite_version}.",
            "Upgrade the system's SQLite library, or use a Python that brings its own, such as uv's or conda's.",
        )


def check_file(path: Path, *, thorough: bool = False) -> int:
    """Return a database's schema version, or raise a `SetupProblem` if the bot cannot use it.

    `thorough` reads every page.
    """
    if not _size_of(path) and _size_of(beside(path, "-wal")):  # SQLite would delete that, unread
        raise SetupProblem(
            f"The database {path} is empty or gone, yet its -wal file is there, with the latest actions.",
            "Put the database back. Or move the -wal file aside, to restore a backup or to start afresh.",
        )
    try:
        with reading(path) as database:
            [(application, version, objects)] = database.execute(
                """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
                FROM pragma_application_id, pragma_user_version"""
            )
            if thorough:
                [(verdict,)] = database.execute("PRAGMA quick_check(1)")
                if verdict != "ok":
                    raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    except (sqlite3.OperationalError, OSError) as error:
        raise SetupProblem(f"The database {path} cannot be read ({error}).", CHECK_PATH) from error
    except sqlite3.Error as error:
        raise SetupProblem(
            f"The database {path} is damaged ({error}). It has been left as it is.", _RESTORE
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


def _size_of(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def empty(path: Path) -> SetupProblem:
    """Return the `SetupProblem` for a database file that is empty."""
    return SetupProblem(
        f"The database {path} is empty, as a copy that failed would be.",
        f"If it should hold tables: {_RESTORE} If not, delete it, and the next start makes a new one.",
    )


def unwritable(path: Path, error: Exception) -> SetupProblem:
    """Return the `SetupProblem` for a database that cannot be written."""
    return SetupProblem(f"The database {path} cannot be written ({error}).", CHECK_PATH)
