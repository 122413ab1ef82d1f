"""`.env`, as people save it."""

from pathlib import Path

import pytest

from bot.problems import SetupProblem
from bot.serve import need_token
from bot.settings import VARIABLES, read_settings

EXAMPLE = Path(__file__).parents[2] / ".env.example"


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in VARIABLES.values():
        monkeypatch.delenv(variable, raising=False)
    return tmp_path / ".env"


@pytest.mark.parametrize(
    "saved",
    [
        b"DISCORD_TOKEN=a.b-c",
        b"\xef\xbb\xbfDISCORD_TOKEN=a.b-c\r\n",
        "DISCORD_TOKEN=a.b-c\r\n".encode("utf-16"),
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
    assert "a.b-c" not in repr(settings)


def test_the_example_names_every_setting_with_a_valid_value(env_file):
    env_file.write_text(EXAMPLE.read_text().replace("#CAIN", "CAIN"))
    assert read_settings().privacy_url
    assert all(f"{variable}=" in env_file.read_text() for variable in VARIABLES.values())


def test_the_environment_wins_unless_it_is_blank(env_file, monkeypatch):
    env_file.write_text("DISCORD_TOKEN=filed\nCAIN_LOG_LEVEL=error\nCAIN_DATABASE=~/cain.db\n")
    monkeypatch.setenv("DISCORD_TOKEN", "")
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
        ("DISCORD_TOKEN=“a.b-c”".encode(), "characters that no token has"),
    ],
)
def test_a_wrong_setting_says_how_to_mend_it(env_file, saved, advice):
    env_file.write_bytes(saved)
    with pytest.raises(SetupProblem, match=advice):
        need_token(read_settings())


def test_the_extension_that_notepad_adds_is_pointed_out(env_file):
    env_file.with_name(".env.txt").write_text("DISCORD_TOKEN=a.b-c")
    with pytest.raises(SetupProblem, match="Rename it"):
        need_token(read_settings())
