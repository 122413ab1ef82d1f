"""Catches a table's delivery record up from its log, after the bot has stopped without saving the record."""

from collections.abc import Iterable

from cogs.delivery import posted
from cogs.delivery.record import Record
from rules.events.log import read_events, read_public
from rules.state.table import Table
from rules.store import LogEntry


def recover(record: Record, table: Table, actions: Iterable[tuple[LogEntry, bool]], *, as_text: bool) -> None:
    """Make the changes to a record that a table's latest `actions` call for, and that it has missed.

    The log does not say which private events were prompts, so the Admins get them all.
    """
    for entry, undone in actions:
        if record.has_missed(entry.request):
            record.note_followed(entry.request)
            if private := read_events(entry.private, entry.format):
                record.add_prompt(entry.request, private, table.desk.admins)
        if undone != (entry.request in record.undone):
            if undone:
                events = read_public(entry.public, entry.format)
                posted.remember_words(record, entry.request, events, table, as_text=as_text)
            posted.rewind(record, entry.request, table.step, redo=not undone)
