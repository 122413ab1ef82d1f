"""Turns a command that a card names, such as `/hunt join`, into one that can be clicked."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from cogs.messages.layout import CONTENT, EMBED, PING
from cogs.messages.message import DESCRIPTION, FIELD_VALUE, Message

# Users' backticks are escaped. A name with options stays as it is, since a link could not carry them.
_NAMED = re.compile(r"(?<![\\`])`/([a-z -]+)`")


class CommandLinks:
    """Makes the commands that a message names clickable. `ids` are those that Discord gave the top-level commands."""

    def __init__(self, commands: Iterable[str], ids: dict[str, int]) -> None:
        self._links = {name: f"</{name}:{ids[top]}>" for name in commands if (top := name.split()[0]) in ids}

    def add_to(self, message: Message) -> Message:
        """Return the message with its commands as links, or as it is if they would make it too long."""
        if not (
            "`/" in message.text
            or "`/" in message.content
            or (message.fields and any("`/" in each.value for each in message.fields))
        ):
            return message
        linked = replace(
            message,
            text=self._link(message.text),
            content=self._link(message.content),
            fields=[each._replace(value=self._link(each.value)) for each in message.fields],
        )
        fits = (
            linked.embed_size <= EMBED
            and len(linked.text) <= DESCRIPTION
            and len(linked.content) + PING * len(linked.pings) <= CONTENT
            and all(len(each.value) <= FIELD_VALUE for each in linked.fields)
        )
        return linked if fits else message

    def _link(self, text: str) -> str:
        """Turn each slash command named in a text into a mention that can be clicked."""
        return _NAMED.sub(lambda named: self._links.get(named[1], named[0]), text)
