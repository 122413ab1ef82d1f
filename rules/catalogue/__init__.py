"""The traits that ship with the bot, and what a trait on a sheet or in a hunt comes to."""

from rules.catalogue.describing import Description, Sentence, describe, describe_changes
from rules.catalogue.entries import (
    KINDS,
    CatalogueEntry,
    check_open_to_table,
    entries,
    find,
    granted,
    group,
    is_open,
    roll_on,
)
from rules.catalogue.resolving import NO_LIBRARY, LibraryIndex, Resolved, index_library, resolve, resolve_held

__all__ = [
    "KINDS",
    "NO_LIBRARY",
    "CatalogueEntry",
    "Description",
    "LibraryIndex",
    "Resolved",
    "Sentence",
    "check_open_to_table",
    "describe",
    "describe_changes",
    "entries",
    "find",
    "granted",
    "group",
    "index_library",
    "is_open",
    "resolve",
    "resolve_held",
    "roll_on",
]
