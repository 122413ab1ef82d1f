"""Makes sure that a mention inside an embed is never the only name given.

A reader's client shows such a mention as a raw id unless it has loaded that member.
"""

import re
from collections.abc import Mapping

from cogs.cards.card import Card
from cogs.messages.message import Message
from cogs.text.escaping import escape

MOST_REPEATED = 40  # well within a message's content

_UNNAMED = re.compile(r"(?<!\()<@(\d+)>")  # users' own angle brackets are escaped


def has_mentions(card: Card) -> bool:
    in_fields = bool(card.fields) and any("<@" in field.value for field in card.fields)
    return in_fields or "<@" in "".join(card.lines)


def name_mentions(card: Card, names: Mapping[int, str]) -> None:
    """Write each mention of someone in `names` as their name, with the mention after it in brackets."""

    def named(mention: re.Match[str]) -> str:
        name = names.get(int(mention[1]))
        return f"{escape(name)} ({mention[0]})" if name else mention[0]

    card.lines = [_UNNAMED.sub(named, line) for line in card.lines]
    card.fields = [field._replace(value=_UNNAMED.sub(named, field.value)) for field in card.fields]


def repeat_unnamed(message: Message) -> None:
    """Repeat the mentions that have no name in the message's content, where clients do look them up."""
    text = "\n".join([message.text, *[field.value for field in message.fields]])
    users = [user for user in dict.fromkeys(_UNNAMED.findall(text)) if int(user) not in message.pings]
    if users:
        mentions = ", ".join(f"<@{user}>" for user in users[:MOST_REPEATED])
        message.content = f"{message.content}\n-# Named below: {mentions}".lstrip()
