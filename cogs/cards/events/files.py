"""What a hunt file's owner should check."""

from cogs.cards.card import Card
from cogs.cards.events.registry import tells
from cogs.controls.screens import Help
from rules.events import files

_ZIP_THEM = "Zip the hunt together with its pictures."
REMARKS: dict[files.RemarkKind, str] = {
    "unclosed comment": "A comment is never closed, so everything after it stays yours: {items}.",
    "held picture": "Kept as a handout, as it may be secret: the picture in {items}. `/portrait` sets one.",
    "taken as hidden": "Hidden from the players, as its text seems to ask: {items}. To show one, add `- Hidden: no`.",
    "heading in a page": "Kept as that page's notes: {items}. To use one, move it to the hunt's own page.",
    "too many pictures": "Pictures left out, as one part holds 25 handouts: {items}.",
    "unmarked line": "Kept as your notes, for lack of a `>` below a quote: {items}.",
    "nearly a heading": "Kept as notes, though nearly a known heading: {items}.",
    "nearly a key": "Kept as notes, though nearly a known key: {items}.",
    "no setting": "Kept as notes, and not read as a setting: {items}.",
    "no opponent": "Kept as notes, for lack of an opponent above: {items}.",
    "renumbered": "Renumbered from 1, and rolled with one die: {items}.",
    "dead link": "Links that lead nowhere: {items}.",
    "web picture": "Pictures left out, as the bot fetches no address: {items}. " + _ZIP_THEM,
    "missing picture": "Pictures left out, as the upload has none or several of that name: {items}. "
    + _ZIP_THEM,
    "unused picture": "Pictures left out, as the hunt does not use them: {items}.",
    "bad picture": "Pictures left out: {items}",
    "animated picture": "Only the first frame is kept of: {items}.",
    "other file": "Left out, as neither text nor a picture: {items}.",
    "second document": "Left out, as the hunt is in another file: {items}.",
    "nested quote": "Quotes within quotes, in: {items}.",
    "callout": "Callouts, in: {items}.",
    "quote below a subheading": "Quotes below a subheading, in: {items}.",
}


@tells
def _remark(card: Card, event: files.Remark) -> None:
    more = " There are {more} more." if event.more else ""
    card.line("⚠️ " + REMARKS[event.kind] + more, items=event.items, more=event.more)
    card.button("How to write a hunt", Help(topic="document"))


@tells
def _made_public(card: Card, event: files.MadePublic) -> None:
    card.line("✅ Players will read that quote with {part}. `/restore` takes this back.", part=event.part)


@tells
def _start_postponed(card: Card, event: files.StartPostponed) -> None:
    card.line("⏸️ **The hunt has not started,** and nothing is posted yet.")
