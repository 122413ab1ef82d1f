"""What the host decides. `.env.example` describes each setting."""

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from dotenv import dotenv_values
from platformdirs import user_data_path

from bot.problems import SetupProblem

VARIABLES = {
    "token": "DISCORD_TOKEN",
    "database": "CAIN_DATABASE",
    "board_seconds": "CAIN_BOARD_SECONDS",
    "privacy_url": "CAIN_PRIVACY_URL",
    "log_level": "CAIN_LOG_LEVEL",
}
_EXPECTED = {
    "board_seconds": "a number of seconds from 0 to 60",
    "privacy_url": "an address that starts with https://",
    "log_level": "INFO, WARNING or ERROR",
}


@dataclass(frozen=True)
class Settings:
    database: Path = field(
        default_factory=lambda: user_data_path("cain-bot", appauthor=False) / "cain.sqlite3"
    )
    board_seconds: Annotated[float, msgspec.Meta(ge=0, le=60)] = 2.0
    token: str = field(default="", repr=False)
    privacy_url: Annotated[str, msgspec.Meta(pattern=r"^https://[^\s<>]{1,200}$")] | None = None
    # No DEBUG: at that level the library logs whole messages, with their secrets and tokens.
    log_level: Literal["INFO", "WARNING", "ERROR"] = "INFO"


def read_settings() -> Settings:
    """From the environment, or else from `.env` in the current folder."""
    given = {
        variable: text
        for source in (_read_env_file(Path(".env")), os.environ)
        for variable, value in source.items()
        if (text := (value or "").strip())
    }
    values = {name: given[variable] for name, variable in VARIABLES.items() if variable in given}
    if "token" in values:
        values["token"] = values["token"].removeprefix("Bot ")
    if "database" in values and not values["database"].isprintable():
        raise SetupProblem(
            "CAIN_DATABASE holds a control character.",
            "In double quotes, \\n and \\t in a Windows path are read as such. Write it without quotes.",
        )
    if "log_level" in values:
        values["log_level"] = values["log_level"].upper()
    try:
        return msgspec.convert(
            values,
            Settings,
            strict=False,
            dec_hook=lambda _, path: Path(os.path.expanduser(path)),  # noqa: PTH111 (never raises)
        )
    except msgspec.ValidationError as error:
        name = next(name for name in _EXPECTED if name in str(error))
        raise SetupProblem(
            f"{VARIABLES[name]} is “{values[name]}”.", f"Make it {_EXPECTED[name]}."
        ) from error


def _read_env_file(path: Path) -> dict[str, str | None]:
    """Notepad may put a mark before UTF-8, and PowerShell's `>` writes UTF-16."""
    try:
        saved = path.read_bytes() if path.is_file() else b""
        text = saved.decode("utf-16" if saved.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig")
    except (UnicodeError, OSError) as error:
        raise SetupProblem(
            f"The file .env cannot be read ({type(error).__name__}).",
            "Save it as UTF-8 text that this user may read.",
        ) from error
    return dotenv_values(stream=StringIO(text, newline=None))
