"""The pages of `/help`, which are in `help.toml`, and the questions that each one answers."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from cogs.text.vocabulary import to_book

HelpShelf = Literal["playing", "sheet", "hunting", "fights", "running", "preparing", "table"]

# Each shelf is one menu, so it holds 25 pages at most.
SHELVES: dict[HelpShelf, str] = {
    "playing": "Rolls and rests",
    "sheet": "Your executioner",
    "hunting": "Hunts and anomalies",
    "fights": "Fights and harm",
    "running": "Advice and tools for the Admin",
    "preparing": "Preparing a hunt",
    "table": "The table and the bot",
}


class Topic(BaseModel):
    """One page of `/help`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str
    shelf: HelpShelf
    text: str
    aliases: list[str] = []
    settings: list[str] = []

    @property
    def bullets(self) -> list[str]:
        return [line for line in self.text.splitlines() if line.startswith("•")]


def read_help_file(name: str) -> dict[str, Any]:
    """Read one of the TOML files that lie beside this module."""
    return tomllib.loads((files("cogs.text") / name).read_text(encoding="utf-8"))


@cache
def topics() -> dict[str, Topic]:
    """Return the pages of `help.toml` by their keys."""
    return {key: Topic.model_validate(page) for key, page in read_help_file("help.toml").items()}


def on_shelf(shelf: HelpShelf) -> list[str]:
    """Return the keys of a shelf's pages. The first is the one that the shelf opens at."""
    return [key for key, topic in topics().items() if topic.shelf == shelf]


def questions() -> dict[str, list[str]]:
    """Return the questions that each page answers, by the page's key."""
    return {key: lines.splitlines() for key, lines in read_help_file("help_questions.toml").items()}


def names_of(key: str) -> list[str]:
    """Return every name of a help topic, in both vocabularies."""
    names = [key, topics()[key].title, *topics()[key].aliases]
    return list(dict.fromkeys([*names, *map(to_book, names)]))
