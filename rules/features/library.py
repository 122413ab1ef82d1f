"""The Admin's changes to the table's library."""

from collections.abc import Iterable, Sequence

from rules.catalogue import NO_LIBRARY, Sentence, find
from rules.catalogue.libraries import known_traits, library_from, trait_key
from rules.catalogue.resolving import library_key
from rules.context import Context
from rules.documents.library import LIST_OF, Library
from rules.documents.trait import Kind, Trait
from rules.events.traits import LibraryChanged
from rules.events.uploads import TextRemarks, TextsLoaded
from rules.files.trait_formats import TypedTrait, read_form
from rules.files.writing import file_keys
from rules.intents import Action
from rules.mechanics.characters import write_library
from rules.names import pick
from rules.refusal import Refusal, Stale
from rules.state.table import Table, check_not_moved


class LibraryAction(Action):
    role = "host"
    secret = True
    interlude = True


class LoadLibrary(LibraryAction):
    """Add a file's traits. Those of a TOML file replace any of the same name, and other files' texts join them."""

    library: Library
    remarks: TextRemarks | None = None  # on a file that is not TOML

    def apply(self, context: Context) -> None:
        if self.remarks:
            _load_texts(context, self.library, self.remarks)
        else:
            add_to_library(context, list(self.library.traits()))


class CopyLibrary(LibraryAction):
    """Add to this library the traits of another table that the actor runs in the server."""

    source: int

    def looks_elsewhere(self, table: Table) -> bool:
        """Ask for the Admin's other tables, since the library is copied from one of them."""
        return True

    def apply(self, context: Context) -> None:
        source = next((table for table in context.other_tables if table.id == self.source), None)
        if source is None:
            raise Refusal("<#{source}> is not one of the other tables that you run here.", source=self.source)
        if not (traits := list(context.borrow(source.game.library, source).traits())):
            raise Refusal("The library of <#{source}> is empty.", source=self.source)
        add_to_library(context, traits)


class WriteLibraryTrait(LibraryAction):
    """Add a trait to the library, or change the one whose key is `old`. None leaves a part as it is."""

    old: str | None = None  # its key
    kind: Kind | None = None
    name: str | None = None
    text: str | None = None
    terms: str | None = None
    effects: str | None = None

    def apply(self, context: Context) -> None:
        known = known_traits(context.game.library)
        old = known.by_key.get(self.old or "")
        if self.old and old is None:
            raise Stale("That trait has left the library. `/restore` can bring it back.")
        kind = old.kind if old else self.kind
        if kind is None or kind not in LIST_OF:
            raise Refusal("Say what kind of trait it is.")
        was = known.index.get(library_key(kind, old.name)) if old else None
        typed = TypedTrait(self.name, self.text, self.terms, self.effects)
        trait, does = read_form(typed, kind, was, known.resolved(old) if old else None, NO_LIBRARY)
        there = known.index.get(library_key(kind, trait.name))
        if there and there is not was:
            raise Refusal("The library has “{name}” already. Pick it in `/library edit`.", name=there.name)
        add_to_library(context, [(kind, trait)], instead_of=was, does=does)


class RemoveLibraryTrait(LibraryAction):
    name: str  # or its key

    def apply(self, context: Context) -> None:
        traits = list(context.game.library.traits())
        by_key = (trait for kind, trait in traits if trait_key(kind, trait.name) == self.name)
        named = [(trait.name, trait) for _, trait in traits]
        known = (each.name for each in known_traits(context.game.library).named(self.name))
        gone = next(by_key, None) or pick(self.name, named, "trait in the library", unavailable=known)
        write_library(context, (pair for pair in traits if pair[1] is not gone))
        context.confirm(LibraryChanged(removed=1, name=gone.name, total=len(traits) - 1))


def add_to_library(
    context: Context,
    traits: list[tuple[Kind, Trait]],
    instead_of: Trait | None = None,
    does: Sequence[Sentence] = (),
) -> None:
    """Add traits to the table's library, replacing their namesakes.

    `instead_of` is a trait that is being renamed, and so is dropped.
    """
    check_not_moved(context.desk)
    before = context.game.library
    index = known_traits(before).index
    changed = [(kind, trait) for kind, trait in traits if index.get(library_key(kind, trait.name)) != trait]
    if not changed:
        raise Refusal("The library has all of that already, so nothing was changed.")
    context.become_admin()
    renamed = (
        instead_of if any(library_key(kind, trait.name) not in index for kind, trait in traits) else None
    )
    library = write_library(
        context, (*(pair for pair in before.traits() if pair[1] is not renamed), *changed)
    )
    total = len(list(library.traits()))
    context.confirm(
        LibraryChanged(
            added=total - len(index),
            replaced=len(changed) - (total - len(index)),
            name=changed[0][1].name if len(changed) == 1 else "",
            with_catalogue_names=sum(find(kind, trait.name) is not None for kind, trait in changed),
            total=total,
            replaced_names=[trait.name for kind, trait in changed if library_key(kind, trait.name) in index],
            does=list(does),
        )
    )


def _load_texts(context: Context, library: Library, remarks: TextRemarks) -> None:
    """Add a file's texts and terms. Where the table has written others, keep those and offer the file's."""
    check_not_moved(context.desk)
    index = known_traits(context.game.library).index
    fresh, clashing, unchanged = [], [], 0
    for kind, trait in library.traits():
        old = index.get(library_key(kind, trait.name))
        had, brought = file_keys(old) if old else {}, _stated(trait)
        if any(had.get(key, value) != value for key, value in brought.items()):
            clashing.append((kind, trait))
        elif old and brought.keys() <= had.keys():
            unchanged += 1
        else:
            fresh.append((kind, trait))
    context.become_admin()
    if fresh:
        join_to_library(context, fresh)
    own: dict[str, list[str]] = {}
    for kind, trait in fresh:
        if not find(kind, trait.name):
            own.setdefault(LIST_OF[kind], []).append(trait.name)
    context.confirm(
        TextsLoaded(
            matched=len(fresh) - sum(map(len, own.values())),
            own=own,
            unchanged=unchanged,
            kept=[trait.name for _, trait in clashing],
            offer=context.offer(library_from(clashing)) if clashing else "",
            total=len(list(context.game.library.traits())),
            remarks=remarks,
        )
    )


def join_to_library(context: Context, traits: Iterable[tuple[Kind, Trait]]) -> None:
    """Write each trait's keys into the library's entry of that name, which keeps its others, or else add it."""
    library, joined = context.game.library, []
    index = known_traits(library).index
    for kind, trait in traits:
        old = index.get(library_key(kind, trait.name))
        stated = {key: getattr(trait, key) for key in _stated(trait)}
        joined.append((kind, old.model_copy(update=stated) if old else trait))
    write_library(context, (*library.traits(), *joined))


def _stated(trait: Trait) -> dict[str, object]:
    """Return the keys that a trait would have in a file, apart from its name."""
    return {key: value for key, value in file_keys(trait).items() if key != "name"}
