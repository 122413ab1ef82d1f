"""`.env`, as people save it."""

import os
import traceback
from pathlib import Path

import pytest
from pydantic import ValidationError

from bot import Settings
from bot.problems import SetupProblem
from bot.serve import need_token
from bot.settings import VARIABLES, read_settings

EXAMPLE = Path(__file__).parents[2] / ".env.example"


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in list(os.environ):
        if variable.upper().startswith(("CAIN", "DISCORD")):
            monkeypatch.delenv(variable)
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path / "home"))
    return tmp_path / ".env"


@pytest.mark.parametrize(
    "saved",
    [
        b"DISCORD_TOKEN=a.b-c",
        b"\xef\xbb\xbfDISCORD_TOKEN=a.b-c\r\n",
        "DISCORD_TOKEN=“a.b-c”".encode(),
        b"discord_token=a.b-c",
        b'DISCORD_TOKEN = "a.b-c"  \n',
        b"export DISCORD_TOKEN='a.b-c' # mine\n",
        b"DISCORD_TOKEN=Bot a.b-c\n",
        b"DISCORD_TOKEN=\nDISCORD_TOKEN=a.b-c\n",
    ],
)
def test_the_token_is_found(env_file, saved):
    env_file.write_bytes(saved)
    settings = read_settings()
    assert need_token(settings) == "a.b-c"
    assert "a.b-c" not in f"{settings} {settings!r} {settings.model_dump()}"


def test_the_example_names_every_setting_with_a_valid_value(env_file):
    env_file.write_text(EXAMPLE.read_text(encoding="utf-8").replace("#CAIN", "CAIN"))
    assert read_settings().privacy_url
    assert all(f"{variable}=" in env_file.read_text() for variable in VARIABLES.values())


def test_the_environment_wins_unless_it_is_blank(env_file, monkeypatch):
    env_file.write_text("DISCORD_TOKEN=filed\nCAIN_LOG_LEVEL=error\nCAIN_DATABASE=~/cain.db\n")
    monkeypatch.setenv("DISCORD_TOKEN", " ")
    monkeypatch.setenv("CAIN_LOG_LEVEL", "warning")
    settings = read_settings()
    assert (settings.token, settings.log_level) == ("filed", "WARNING")
    assert settings.database == Path.home() / "cain.db"


@pytest.mark.parametrize(
    ("saved", "advice"),
    [
        (b"CAIN_BOARD_SECONDS=2,5", "a number of seconds"),
        (b"CAIN_BOARD_SECONDS=nan", "a number of seconds"),
        (b"CAIN_LOG_LEVEL=DEBUG", "INFO, WARNING or ERROR"),
        (b"CAIN_LOG_LEVEL=board_seconds", "INFO, WARNING or ERROR"),
        (b"CAIN_PRIVACY_URL=example.org", "https://"),
        (rb'CAIN_DATABASE="C:\new\table.db"', "without quotes"),
        (b"DISCORD_TOKEN=caf\xe9", "Save it as UTF-8"),
        ("DISCORD_TOKEN=a.b-c\r\n".encode("utf-16"), "Save it as UTF-8"),
        ("DISCORD_TOKEN=a.b–c".encode(), "characters that no token has"),
    ],
)
def test_a_wrong_setting_says_how_to_mend_it(env_file, saved, advice):
    env_file.write_bytes(saved)
    with pytest.raises(SetupProblem, match=advice):
        need_token(read_settings())


@pytest.mark.parametrize("also_an_empty_one", [False, True])
def test_the_extension_that_notepad_adds_is_pointed_out(env_file, monkeypatch, also_an_empty_one):
    env_file.with_name(".env.txt").write_text("DISCORD_TOKEN=a.b-c\nCAIN_DATABASE=game.db")
    if also_an_empty_one:
        env_file.touch()
    else:
        monkeypatch.setenv("DISCORD_TOKEN", "a.b-c")
    with pytest.raises(SetupProblem, match="Rename it"):
        need_token(read_settings())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("CAIN_DATABASE=“game.db”", "game.db"),
        ("CAIN_DATABASE=‘my game.db’ # ours", "my game.db"),
        ("CAIN_DATABASE=„game.db“", "game.db"),
        ("CAIN_DATABASE=`game.db`", "game.db"),
        ("cain_database=game.db", "game.db"),
        ("export Cain_Database = game.db \t", "game.db"),
        ("\ufeffCAIN_DATABASE=game.db\r\n", "game.db"),
        ("  CAIN_DATABASE\u00a0=\u00a0game.db\u00a0", "game.db"),
        ("CAIN_DATABASE=Ada's été#1.db", "Ada's été#1.db"),
        ("CAIN_DATABASE=game.db\nCAIN_DATABASE=game.db", "game.db"),
        ("DATABASE_URL=postgres://x\nPOSTGRES_USER=u\nDISCORD_CLIENT_ID=1\nCAIN_DATABASE=game.db", "game.db"),
        ('KEY="-- begin\nabc def\n-- end"\nCAIN_DATABASE=game.db', "game.db"),
        ("FOLDER=data\nCAIN_DATABASE=${FOLDER}/game.db", "data/game.db"),
        ("CAIN_DATABASE=$HOME/game.db", "~/game.db"),
        ("CAIN_DATABASE=${HOME}/game.db", "~/game.db"),
        ("CAIN_DATABASE=“~/game.db”", "~/game.db"),
    ],
)
def test_the_database_is_the_one_that_was_meant(env_file, typed, meant):
    env_file.write_bytes(typed.encode())
    assert read_settings().database == Path(meant).expanduser()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("CAIN_DATABSE=game.db", "CAIN_DATABSE. is not a setting.* CAIN_DATABASE"),
        ("\n\n# Ours\n\nCAIN_DB=game.db", "CAIN_DB. is not a setting.* CAIN_DATABASE"),
        ("CIAN_DATABASE=game.db", "is not a setting.* CAIN_DATABASE"),
        ("CAIN-DATABASE=game.db", "is not a setting.* CAIN_DATABASE"),
        ("DATABASE=game.db", "is not a setting.* CAIN_DATABASE"),
        ("$env:CAIN_DATABASE=game.db", "is not a setting.* CAIN_DATABASE"),
        ("# Ours\n\ufeffCAIN_DATABASE=game.db", "is not a setting.* CAIN_DATABASE"),
        ("CAIN DATABASE=game.db", "NAME=value"),
        ("\n# Ours\nCIAN DATABASE=game.db", "Line 3 .* NAME=value"),
        ('CIAN_DATABASE="game.db', "quote that is not closed"),
        ('CAIN_DATABASE=\nCAIN_DATABASE="game.db', "quote that is not closed"),
        ("CAIN_DATABASE: game.db", "NAME=value"),
        ("set CAIN_DATABASE=game.db", "NAME=value"),
        ('CAIN_DATABASE="game.db”', "quote that is not closed"),
        ('NOTE="ours\nCAIN_DATABASE=game.db\nOTHER=x"', "quote that is not closed"),
        ("CAIN_DATABASE=“game.db", "quote at one end"),
        ("CAIN_DATABASE=game.db\nCAIN_DATABASE=", "Line 2 .* second time"),
        ("CAIN_DATABASE=game.db\ncain_database=other.db", "second time"),
        ("CAIN_DATABASE=$NO_SUCH_FOLDER/game.db", "not set here"),
        ("CAIN_DATABASE=${NO_SUCH_FOLDER}/game.db", "not set here"),
        ("CAIN_DATABASE=%NO_SUCH_FOLDER%/game.db", "not set here"),
        ("CAIN_DATABASE==game.db", "second ="),
        ("CAIN_DATABASE=game.db;", "after the path"),
        ("CAIN_DATABASE=game.db // ours", "after the path"),
        ("CAIN_DATABASE=game.db#ours", "after the path"),
        ("CAIN_DATABASE=<game.db>", "angle brackets"),
        ("CAIN_DATABASE=sqlite:///game.db", "only the path"),
        ("CAIN_DATABASE=:memory:", "only the path"),
        ("CAIN_DATABASE=game\u200b.db", "invisible character"),
    ],
)
def test_what_would_open_another_database_is_refused_with_its_cause(env_file, typed, cause):
    env_file.write_bytes(typed.encode())
    with pytest.raises(SetupProblem, match=cause):
        read_settings()


def test_a_database_that_already_has_quotes_in_its_name_is_not_abandoned(env_file):
    env_file.write_bytes(b"CAIN_DATABASE=`game.db`")
    env_file.with_name("`game.db`").touch()
    with pytest.raises(SetupProblem, match="a file has that very name"):
        read_settings()


def test_the_environment_gets_the_same_care(monkeypatch):
    monkeypatch.setenv("CAIN_DATABASE", '"game.db"')  # as `docker --env-file` passes it
    monkeypatch.setenv("TOKEN", "another program's")
    monkeypatch.setenv("DISCORD_TOKEN_2", "another bot's")
    monkeypatch.setenv("CAIN_BOT_SERVICE_HOST", "another program's")
    settings = read_settings()
    assert (settings.database, settings.token) == (Path("game.db"), "")
    monkeypatch.setenv("CAIN_DATBASE", "game.db")
    with pytest.raises(SetupProblem, match=r"CAIN_DATBASE.*is not a setting.* CAIN_DATABASE"):
        read_settings()


def test_every_mistake_is_told_at_once_and_none_shows_the_token(env_file, caplog):
    token = "MTA" + "xyzzy.plugh"
    lines = [
        token,
        f"DISCORD_TOKN={token}",
        f"DISCORD_TOKEN {token}",
        f"CAIN_DATABASE=game.db DISCORD_TOKEN={token}",
        *(f"{variable}={token}" for variable in ("CAIN_BOARD_SECONDS", "CAIN_PRIVACY_URL", "CAIN_LOG_LEVEL")),
    ]
    env_file.write_text("\n".join(lines))
    with pytest.raises(SetupProblem) as problem:
        read_settings()
    assert str(problem.value).count("\n- ") == len(lines)
    assert "xyzzy" not in ("".join(traceback.format_exception(problem.value)) + caplog.text).lower()


def test_settings_built_in_python_are_checked_and_ignore_the_host(env_file, monkeypatch):
    env_file.write_text("DISCORD_TOKEN=a.b-c")
    monkeypatch.setenv("CAIN_LOG_LEVEL", "nonsense")
    settings = Settings(database=Path("game.db"))
    assert (settings.token, settings.log_level, settings.board_seconds) == ("", "INFO", 2)
    assert Settings(token="mine").token == "mine"
    with pytest.raises(ValidationError, match="2 validation errors"):
        Settings(board_seconds=61, databse="game.db")
