"""The help pages, which are kept in `help.toml`."""

from functools import cache
from importlib.resources import files

import msgspec

from cogs.text.vocabulary import to_book
from rules.names import fold


class Topic(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    text: str
    aliases: list[str] = []
    settings: list[str] = []


@cache
def topics() -> dict[str, Topic]:
    return msgspec.toml.decode((files("cogs.text") / "help.toml").read_bytes(), type=dict[str, Topic])


@cache
def spellings() -> dict[str, list[str]]:
    """Every name of each topic, folded, in both vocabularies."""
    return {
        key: [fold(name) for word in (key, topic.title, *topic.aliases) for name in {word, to_book(word)}]
        for key, topic in topics().items()
    }
