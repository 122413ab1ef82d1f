"""Fits a card within Discord's limits. What does not fit goes on to another page or message, and is never cut."""

import re
from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from cogs.cards import Card
from cogs.controls.buttons import Button, Menu, Screen
from cogs.controls.ids import MENU, prefix, write_intent
from cogs.messages.message import (
    ControlRow,
    MenuItem,
    Message,
    MessageButton,
    MessageMenu,
    Page,
    as_lines,
    paginate,
    split,
)
from cogs.text.voice import escape, fit

EMBED = 6000
CONTENT = 2000
TITLE = 256
FOOTER = 1500
EMBEDS = 10
ROWS = 5
ROW_BUTTONS = 5
BUTTON_LABEL = 80
OPTION_TEXT = 100
PING = len(" <@12345678901234567890>")
PAGE_NUMBER = len(" (100/100)")
LEAST_PAGE = 500

MOST_REPEATED = 40  # well within a message's content

_UNNAMED = re.compile(r"(?<!\()<@(\d+)>")  # users' own angle brackets are escaped


def lay_out(card: Card, table: int) -> list[Message]:
    """Turn a card into the messages that show it: nearly always one. The controls follow the last of the text."""
    title, footer = fit(card.title, TITLE), _footer(card)
    messages = []
    for text, fields in paginate(card.lines, card.fields, EMBED - len(title) - len(footer)):
        messages.append(Message(text=text, fields=fields, colour=card.colour, table=table))
    first, last = messages[0], messages[-1]
    first.title, first.content, first.thumbnail = title, card.content, card.thumbnail
    last.pings, last.upload, last.footer = card.pings, card.upload, footer
    if has_mentions(card):
        for message in messages:
            repeat_unnamed(message)
    if card.controls:
        rows = control_rows(card, table)
        last.rows = rows[:ROWS]
        messages += [
            Message(text="More choices:", colour=card.colour, rows=rows[start : start + ROWS])
            for start in range(ROWS, len(rows), ROWS)
        ]
    if card.portraits:
        for start in range(0, len(card.portraits), EMBEDS):
            portraits = card.portraits[start : start + EMBEDS]
            messages.append(Message(portraits=[*portraits], colour=card.colour, table=table))
    if card.as_text:
        messages = [part for message in messages for part in in_text(message)]
    if not (card.needed or card.calls_the_table or card.interrupts):
        for message in messages:
            message.silent = True
    return messages


def in_text(message: Message) -> list[Message]:
    """Turn a message into plain ones with no embed.

    Its `content` only stood in for the embed, so it goes, as do portraits.
    """
    if not message.has_embed:
        return [] if message.portraits else [message]
    title = message.title and f"**{message.title}**"
    lines = [title, message.text, *as_lines(message.fields), escape(message.footer)]
    *earlier, last = split(list(filter(None, lines)), CONTENT - PING * len(message.pings))
    return [
        *(Message(content=text, silent=message.silent) for text in earlier),
        Message(
            content=last,
            rows=message.rows,
            pings=message.pings,
            silent=message.silent,
            upload=message.upload,
            table=message.table,
        ),
    ]


def turn_to_page(card: Card, screen: Screen) -> Card:
    """Keep the screen's page of a long card, with buttons for the others."""
    pages = _pages(card)
    if len(pages) > 1:
        number = max(1, min(screen.page, len(pages)))
        text, card.fields = pages[number - 1]
        card.lines = [text]
        card.title += f" ({number}/{len(pages)})"
        card.new_row()
        if number > 1:
            if card.home not in ("", "a"):  # what the panel opens has the panel for a home, on any page
                card.home += f".{number}"
            card.button("Previous page", replace(screen, page=number - 1))
        if number < len(pages):
            card.button("Next page", replace(screen, page=number + 1))
    return card


def has_pages(card: Card) -> bool:
    """Whether a card is too long for one message."""
    return len(_pages(card)) > 1


def _pages(card: Card) -> list[Page]:
    """Split a card's lines and fields into pages that each fit one message."""
    around = min(len(card.title), TITLE) + PAGE_NUMBER
    if not card.as_text:
        return paginate(card.lines, card.fields, EMBED - around - len(_footer(card)))
    around += len(f"****\n\n\n{escape(_footer(card))}") + PING * len(card.pings)
    return paginate([*card.lines, *as_lines(card.fields)], [], max(CONTENT - around, LEAST_PAGE))


def _footer(card: Card) -> str:
    """Join a card's hints, without repeats, into a footer that fits."""
    return fit(" ".join(dict.fromkeys(card.hints)), FOOTER) if card.hints else ""


def control_rows(card: Card, table: int) -> list[ControlRow]:
    """Arrange a card's buttons and menus into Discord's rows, each with its custom id."""
    start = prefix(table, card.home)
    rows: list[ControlRow] = []
    row: list[MessageButton] | None = None
    used = set()
    labels: set[str] = set()
    for control in card.controls:
        if type(control) is not Button:
            row = None
            if isinstance(control, Menu):
                rows.append(_menu(control, f"{start}{MENU}{len(rows)}"))
        elif (custom_id := start + write_intent(control.intent)) not in used:
            used.add(custom_id)
            if row is None or len(row) == ROW_BUTTONS:
                row = []
                rows.append(row)
            label = distinct_label(labels, control.label, BUTTON_LABEL)
            row.append(MessageButton(custom_id, label, control.style, control.key))
    return rows


def _menu(menu: Menu, custom_id: str) -> MessageMenu:
    """Turn a card's menu into a message's, without repeated options and within Discord's limits."""
    items = []
    labels: dict[str, set[str]] = defaultdict(set)  # a description tells two items apart as well
    for value, option in {write_intent(option.intent): option for option in menu.options}.items():
        description = fit(option.description, OPTION_TEXT)
        items.append(
            MenuItem(value, distinct_label(labels[description], option.label, OPTION_TEXT), description)
        )
    return MessageMenu(custom_id, fit(menu.placeholder, OPTION_TEXT), items, menu.key)


def distinct_label(taken: set[str], label: str, limit: int) -> str:
    """Return a label that is not yet `taken`, numbering it if need be, and add it to those."""
    shown, number = fit(label, limit), 1
    while shown.casefold() in taken:
        number += 1
        shown = fit(label, limit - len(suffix := f" ({number})")) + suffix
    taken.add(shown.casefold())
    return shown


def has_mentions(card: Card) -> bool:
    """Whether a card's lines or fields mention a user."""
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
