"""What the host decides. `.env.example` describes each setting."""

import os
import re
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict
from rapidfuzz.distance import OSA

from bot.problems import SetupProblem

ENV_FILE = Path(".env")
VARIABLES = {
    "token": "DISCORD_TOKEN",
    "database": "CAIN_DATABASE",
    "board_seconds": "CAIN_BOARD_SECONDS",
    "privacy_url": "CAIN_PRIVACY_URL",
    "log_level": "CAIN_LOG_LEVEL",
}
_ASSIGNMENT = re.compile(r"\s*(?:export\s+)?'?([^\s=#']+)'?\s*=\s*(.*?)\s*")
_OPEN_QUOTE = re.compile("\"[^\"]*|'[^']*")
_QUOTES = "\"'`“”„‘’‚«»"
_IN_QUOTES = re.compile(f"[{_QUOTES}](.*)[{_QUOTES}]")
# Each of these is a legal file name, so the bot would start on a new, empty database.
_NOT_WHAT_WAS_MEANT = {
    rf"^[{_QUOTES}]|[{_QUOTES}]$": "has a quote at one end only. Remove it.",
    r"\$[\w{(]|%\w+%|^~": "uses a variable or a home folder that is not set here. Write the path in full.",
    r"^=|\s\w+=": "holds a second = sign. Give each setting a line of its own, as NAME=value.",
    r"[;,]$|\s(#|;|//|--)|\.\w+#": "has a comment or punctuation after the path. Remove it.",
    r"^<.*>$": "is in angle brackets. Remove them.",
    r"^(\w[\w+]+://|file:|sqlite:|:memory:)": "is not a file's path. Write only the path, such as cain.sqlite3.",
}


def _unquoted(value: Any) -> Any:
    """Remove the quotes that python-dotenv leaves: a word processor's, and any in the environment."""
    if not isinstance(value, str):
        return value
    quoted = _IN_QUOTES.fullmatch(value.strip())
    return (quoted[1] if quoted else value).strip()


def _intended_path(typed: Any) -> Any:
    """Expand a typed path, and refuse one that is a legal file name but cannot be what was meant."""
    if not isinstance(typed, str):
        return typed
    if not typed.strip().isprintable():
        raise ValueError(
            "holds an invisible character. In double quotes, \\n and \\t in a Windows path are read as such: "
            "write it without quotes."
        )
    path = os.path.expanduser(os.path.expandvars(_unquoted(typed)))  # noqa: PTH111 (never raises)
    if path != typed and os.path.isfile(typed):  # noqa: PTH113 (never raises)
        raise ValueError(
            "would be read without its quotes or variables, but a file has that very name. "
            "Give that file a plain name, and write the name here."
        )
    for pattern, mistake in _NOT_WHAT_WAS_MEANT.items():
        if re.search(pattern, path):
            raise ValueError(mistake)
    if "\\" in path and os.sep != "\\":
        raise ValueError("holds a backslash. On this system, write folders with / and spaces as they are.")
    return path


def _upper_case(value: Any) -> Any:
    return value.upper() if isinstance(value, str) else value


_UNQUOTED = BeforeValidator(_unquoted)


class Settings(BaseSettings):
    """The host's choices. An instance holds only what it is given: `read_settings` reads the environment."""

    model_config = SettingsConfigDict(
        frozen=True, hide_input_in_errors=True, validate_by_name=True, env_prefix="CAIN_"
    )

    database: Annotated[Path, BeforeValidator(_intended_path)] = Field(
        default_factory=lambda: user_data_path("cain-bot", appauthor=False) / "cain.sqlite3"
    )
    board_seconds: Annotated[float, _UNQUOTED] = Field(
        default=2, ge=0, le=60, description="a number of seconds from 0 to 60, such as 2.5"
    )
    token: Annotated[str, _UNQUOTED, AfterValidator(lambda token: token.removeprefix("Bot "))] = Field(
        default="", validation_alias="DISCORD_TOKEN", repr=False, exclude=True
    )
    privacy_url: Annotated[Annotated[str, Field(pattern=r"^https://[^\s<>]{1,200}$")] | None, _UNQUOTED] = (
        Field(default=None, description="an address that starts with https://")
    )
    # No DEBUG: at that level the library logs whole messages, with their secrets and tokens.
    log_level: Annotated[Literal["INFO", "WARNING", "ERROR"], BeforeValidator(_upper_case), _UNQUOTED] = (
        Field(default="INFO", description="INFO, WARNING or ERROR")
    )

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[Any, ...]:
        """Have pydantic take only the values passed in, and read no environment of its own."""
        return (sources["init_settings"],)


def read_settings() -> Settings:
    """Read the settings from the environment, or else from `.env` in the current folder.

    Every mistake is reported at once. No value is repeated, since the token can be pasted anywhere.
    """
    text = _env_file_text()
    filed = {
        name.upper(): value
        for name, value in dotenv_values(stream=StringIO(text)).items()
        if value is not None
    }
    mistakes = list(_ignored_lines(text, filed))
    try:
        settings = Settings(**_meant_for_the_bot(filed))
    except ValidationError as error:
        mistakes += (_in_plain_words(str(each["loc"][0]), each.get("ctx", {})) for each in error.errors())
    if mistakes:
        raise SetupProblem("The settings need mending:", "\n".join(f"- {mistake}" for mistake in mistakes))
    return settings


def _env_file_text() -> str:
    if not ENV_FILE.exists() and Path(".env.txt").exists():
        raise SetupProblem("There is a file named .env.txt, which is not read.", "Rename it to .env")
    try:
        # Notepad may add a byte-order mark.
        return ENV_FILE.read_text(encoding="utf-8-sig") if ENV_FILE.is_file() else ""
    except UnicodeError:
        raise SetupProblem("The file .env is not UTF-8 text.", "Save it as UTF-8.") from None
    except OSError as error:
        raise SetupProblem(
            f"The file .env cannot be read ({error.strerror}).", "Let this user read it."
        ) from error


def _meant_for_the_bot(filed: dict[str, str]) -> dict[str, Any]:
    """Collect the bot's settings from `.env` and the environment, by their fields.

    One under a wrong name is passed on too, so that `Settings` refuses it. Other programs share the environment and
    may share the file, so a wrong name is one that looks like ours.
    """
    fields = {variable: field for field, variable in VARIABLES.items()}
    values: dict[str, Any] = {}
    for name, value in (*filed.items(), *((name.upper(), value) for name, value in os.environ.items())):
        is_slip = name not in fields and _looks_like_a_setting(name, in_file=name in filed)
        if (is_slip or name in fields) and _unquoted(value):  # a blank value counts as none
            values[ascii(name) if is_slip else fields[name]] = value
    return values


def _looks_like_a_setting(name: str, *, in_file: bool) -> bool:
    """Whether a variable's name seems to be meant as one of the bot's settings."""
    if in_file and ("CAIN" in name or name == "DATABASE"):
        return True
    others = (each for each in VARIABLES.values() if not name.startswith(f"{each}_"))  # not DISCORD_TOKEN_2
    return any(OSA.distance(name, each) <= 2 for each in others)


def _in_plain_words(name: str, context: dict[str, Any]) -> str:
    """Say what is wrong with a setting, in place of pydantic's own error."""
    if name not in VARIABLES:
        shown = name if len(name) <= 30 else "A long name"  # which may be the token
        return f"{shown} is not a setting. The settings are {', '.join(VARIABLES.values())}."
    advice = context.get("error") or f"must be {Settings.model_fields[name].description}."
    return f"{VARIABLES[name]} {advice}"


def _ignored_lines(text: str, filed: dict[str, str]) -> Iterator[str]:
    """Name each line that python-dotenv would skip, overrule or cut short without an error."""
    earlier: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        where, assignment = f"Line {number} of .env", _ASSIGNMENT.fullmatch(line)
        if assignment is None:
            if line.strip() and not line.lstrip().startswith("#") and not _is_in_a_value(line, filed):
                yield f"{where} is not written as NAME=value."
            continue
        name, value = assignment[1].upper(), assignment[2]
        was_skipped = name not in filed or (_OPEN_QUOTE.fullmatch(value) and not filed[name])
        if was_skipped and (name in VARIABLES.values() or not _is_in_a_value(line, filed)):
            yield f"{where} has a quote that is not closed, or comes after one."
        elif name in VARIABLES.values():
            if earlier.get(name, value) not in ("", value):
                yield f"{where} sets {name} a second time. Keep one of them."
            elif any(
                used not in os.environ and used.upper() not in earlier
                for used in re.findall(r"\$\{(\w+)\}", value)
            ):
                yield f"{where} uses a variable that is not set here. Write {name} in full."
        earlier[name] = value


def _is_in_a_value(line: str, filed: dict[str, str]) -> bool:
    """Whether a line continues a quoted value, such as another program's key."""
    return any(line.strip(" \t\"'") in value for value in filed.values() if "\n" in value)
