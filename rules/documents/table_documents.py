"""The latest version of each of a table's documents."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from rules.documents.base import Document
from rules.documents.character import TRAIT_GROUPS, Character
from rules.documents.clues import Notebook
from rules.documents.library import EMPTY_LIBRARY, Library
from rules.documents.plan import Plan
from rules.documents.preferences import DEFAULT_PREFERENCES, Preferences
from rules.documents.trait import Trait

D = TypeVar("D", bound=Document)

KINDS: dict[str, type[Document]] = {
    shape.kind: shape for shape in (Character, Library, Notebook, Plan, Preferences)
}


class StoredDocument(NamedTuple):
    """One version of a document, as it is kept."""

    kind: str
    label: str
    body: bytes
    removed: bool = False

    @classmethod
    def of(cls, document: Document, *, removed: bool = False) -> "StoredDocument":
        """Encode a document for storage."""
        body = document.model_dump_json(exclude_defaults=True, exclude={"id"})
        return cls(document.kind, document.label, body.encode(), removed)

    def read(self, key: str) -> Document:
        """Parse the body. Change only a deep copy of the result, since characters share their plainest traits."""
        document = KINDS[self.kind].model_validate_json(self.body)
        document.id = key
        if isinstance(document, Character):
            _share_named_traits(document)
        return document


class TableDocuments:
    """An unchanging set of a table's documents, by id.

    Each is parsed when it is first asked for, since a campaign has many old hunts.
    """

    def __init__(self, stored: Mapping[str, StoredDocument] = {}, read: Mapping[str, Document] = {}) -> None:
        self.stored = stored
        self.size = sum(len(each.body) for each in stored.values())
        self.digest = hash(frozenset(stored.items()))  # changes with any document
        self._read = dict(read)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableDocuments) and self.stored == other.stored

    def __repr__(self) -> str:
        return f"TableDocuments({self.stored!r})"

    @cached_property
    def traits(self) -> int:
        """The number of traits that the table's characters have in all."""
        characters = (self.get(Character, key) for key, _ in self.labels(Character))
        return sum(len(each.traits(group)) for each in characters for group in TRAIT_GROUPS)

    def get(self, shape: type[D], key: str) -> D:
        """Return the document with this id.

        One that is gone gives a blank, so that any step of play still loads.
        """
        document = self._read.get(key)
        if document is None and key in self.stored:
            document = self._read[key] = self.stored[key].read(key)
        elif document is None and shape is Library:
            document = EMPTY_LIBRARY  # most tables have none, and every step of play asks for it
        if not isinstance(document, shape):
            return shape.model_validate({**_BLANKS[shape.kind], "id": key})
        return document

    def labels(self, shape: type[Document]) -> Sequence[tuple[str, str]]:
        """Return the id and label of each document of this kind that has not been removed, oldest first."""
        return self._labels.get(shape.kind, ())

    @cached_property
    def _labels(self) -> dict[str, list[tuple[str, str]]]:
        """The id and label of each document that has not been removed, by kind."""
        by_kind: dict[str, list[tuple[str, str]]] = {}
        for key in sorted(self.stored, key=lambda key: (len(key), key)):
            if not (stored := self.stored[key]).removed:
                by_kind.setdefault(stored.kind, []).append((key, stored.label))
        return by_kind

    def current(self) -> Iterator[Document]:
        """Yield each document that has not been removed."""
        return (self.get(KINDS[each.kind], key) for key, each in self.stored.items() if not each.removed)

    def picture_ids(self) -> set[str]:
        return {picture for document in self.current() for picture in document.picture_ids()}

    def changed(
        self, changes: Mapping[str, StoredDocument | None], read: Mapping[str, Document] = {}
    ) -> "TableDocuments":
        """Return a copy with these documents added or, for None, dropped.

        `read` has those that are parsed already.
        """
        stored = {key: each for key, each in {**self.stored, **changes}.items() if each}
        kept = {key: each for key, each in self._read.items() if key not in changes}
        return TableDocuments(stored, kept | {key: each for key, each in read.items() if changes.get(key)})


_NAMED_TRAITS: WeakValueDictionary[tuple[object, ...], Trait] = WeakValueDictionary()


def _share_named_traits(character: Character) -> None:
    """Give all sheets one copy of each trait that is only a name, as most are. Each takes a kilobyte."""
    for group in TRAIT_GROUPS:
        traits = character.traits(group)
        for place, trait in enumerate(traits):
            if trait.model_fields_set <= {"id", "name", "earned"}:
                traits[place] = _NAMED_TRAITS.setdefault((group, trait.id, trait.name, trait.earned), trait)


_BLANKS: dict[str, dict[str, object]] = {
    Character.kind: {"name": "Executioner"},
    Library.kind: {},
    Notebook.kind: {"writer": 0},
    Plan.kind: {"anomalies": [{"type": "Unknown"}]},
    Preferences.kind: DEFAULT_PREFERENCES.model_dump(),
}
NO_DOCUMENTS = TableDocuments()
