"""Reads whatever is given to `/library load`: this bot's TOML, Foundry's items, Markdown or pasted text."""

import re
from collections.abc import Iterator, Mapping, Sized

from rules import limits
from rules.documents.library import LIST_OF, MOST_IN_LIBRARY, Library
from rules.events.uploads import TextRemarks
from rules.files.archive import unzip
from rules.files.markdown.keywords import page_name
from rules.files.markdown.source import check_complexity
from rules.files.mistakes import fold_key, shorten, spellings
from rules.files.reading import ACCEPTED_LIBRARIES, JSON, check_size, other_format, read_text, without_fence
from rules.files.trait_formats import read_library_file
from rules.importers import foundry_items
from rules.importers.fields import Fields, parse_json
from rules.importers.pasted_text import read_pasted_text
from rules.importers.trait_texts import TraitTexts
from rules.refusal import Refusal

MOST_FILES = 3 * MOST_IN_LIBRARY  # a compendium has a file for each folder and agenda item too

_PAGES = (".md", ".markdown", ".txt")
# The first line that is no comment: a key, or the heading of a list.
_TOML_START = re.compile(rb"(?:\s++|\xef\xbb\xbf|#[^\r\n]*+)*+(?:[\w\" ]++=|\[\[?+([\w\" ]++)]|\Z)")


def read_any_library(data: bytes, filename: str) -> tuple[Library, TextRemarks | None]:
    """Read an upload. Only text that is to join the library's entries, not to replace them, comes with remarks."""
    check_size(len(data), limits.TOML_FILE_BYTES)
    is_zip = other_format(data) == "a zip"
    members = unzip(data, most=MOST_FILES) if is_zip else {filename: data}
    if len(members) == 1 and _is_toml(*next(iter(members.items()))):
        return read_library_file(*members.values()), None
    texts = TraitTexts()
    items, pages = list[Fields](), {}
    for path, member in sorted(members.items()):
        if path.lower().endswith(".json") if is_zip else other_format(without_fence(member)) == JSON:
            items += _items(path, member)
            _check_count(items)
        elif path.lower().endswith(_PAGES) or not is_zip:
            pages[path] = member
        else:
            texts.leave_out(path.rpartition("/")[2])
    foundry_items.read_items(items, texts)
    _read_pages(pages, texts, is_zip=is_zip)
    library, remarks = texts.finish()
    if not any(library.traits()):
        raise _nothing_found(remarks)
    return library, remarks


def _is_toml(path: str, data: bytes) -> bool:
    bare = without_fence(data)
    if other_format(bare):
        return False
    start = _TOML_START.match(bare)
    listed = start and (
        start[1] is None or fold_key(start[1].decode().strip('"')) in spellings(*LIST_OF.values())
    )
    return path.lower().endswith(".toml") or bool(listed)


def _items(path: str, data: bytes) -> Iterator[Fields]:
    """Yield the items of a file that is one, a list of them, or an export that holds such a list."""
    document = parse_json(without_fence(data), path.rpartition("/")[2])
    if isinstance(document, dict) and "items" in document:
        if foundry_items.is_item(Fields(document)):
            raise Refusal("“{path}” is an actor, not an item. `/sheet import` reads it.", path=shorten(path))
        document = document["items"]
    listed = document if isinstance(document, list) else [document]
    _check_count(listed)
    for entry in listed:
        if isinstance(entry, dict):
            item = Fields(entry, f"“{shorten(str(entry.get('name')))}”, ")
            if foundry_items.is_item(item):
                yield item
            elif entry.keys() & {"pages", "results"}:  # a journal or a table
                yield Fields({"name": entry.get("name"), "type": "journal" if "pages" in entry else "table"})


def _check_count(items: Sized) -> None:
    if len(items) > MOST_FILES:
        raise Refusal("That file has more than {limit} items. Export fewer.", limit=MOST_FILES)


def _read_pages(pages: Mapping[str, bytes], texts: TraitTexts, *, is_zip: bool) -> None:
    """Read traits from text files into `texts`, refusing text that is too large or too complex."""
    check_size(sum(map(len, pages.values())), limits.HUNT_FILE_BYTES, "That text")
    decoded = {path: read_text(data, "library", limits.HUNT_FILE_BYTES) for path, data in pages.items()}
    check_complexity(decoded.values())
    for path, text in decoded.items():
        read_pasted_text(text, page_name(path) if is_zip else "", texts)


def _nothing_found(remarks: TextRemarks) -> Refusal:
    """Return the refusal for a file in which no trait's text was found."""
    if remarks.shared_names:
        problem = "Several kinds of trait are called {names}. Write a heading such as “Powers” above each."
        return Refusal(problem, names=remarks.shared_names)
    passed_over = " It could not place: {names}." if remarks.left_out else ""
    return Refusal(
        f"The bot found no trait's text in that file.{passed_over} {ACCEPTED_LIBRARIES}",
        names=remarks.left_out,
    )
