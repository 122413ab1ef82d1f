"""A table's library as a TOML file."""

from functools import partial

from rules import limits
from rules.catalogue.resolving import library_key
from rules.documents.library import LIST_OF, Library
from rules.files.reading import read_table, read_text
from rules.files.validation import FileDraft, file_schema
from rules.files.writing import file_keys, write_table
from rules.refusal import Refusal


def write_library_file(library: Library) -> str:
    return write_table(file_keys(library), "A library of traits for CAIN.")


def read_library_file(data: bytes) -> Library:
    typed = read_table(read_text(data, "library", limits.TOML_FILE_BYTES), "library")
    draft = FileDraft(typed, Library, file_schema(Library))
    library = draft.finish()
    for kind, listed in LIST_OF.items():
        names = [trait.name for trait in getattr(library, listed)]
        draft.mistakes.add_repeats(listed, names, partial(library_key, kind))
    draft.mistakes.refuse_if_any()
    if not any(library.traits()):
        raise Refusal("That file holds no trait. Begin each with a heading such as `[[powers]]`.")
    return library
