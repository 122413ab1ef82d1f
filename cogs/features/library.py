"""`/library`: the commands, screens and cards for the table's own traits."""

import asyncio
from collections.abc import Iterable
from functools import partial

import discord
from discord.app_commands import Transform

from cogs.cards import Card, Upload, tells
from cogs.commands import Channel, FeatureCog, Pairs, Searched, command_group
from cogs.controls.buttons import MOST_OPTIONS, Screen, Style
from cogs.controls.forms import ModalForm
from cogs.features.common.options import name_in_label, search_traits
from cogs.features.common.trait_phrases import sentence_lines
from cogs.features.sheets.learning import trait_inputs
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import count
from rules import limits
from rules.catalogue.entries import spelling
from rules.catalogue.libraries import check_not_a_key, known_traits, trait_key
from rules.documents.library import EMPTY_LIBRARY, LIST_OF
from rules.events.traits import LibraryChanged
from rules.events.uploads import TextRemarks, TextsLoaded, TextsReplaced
from rules.features.library import CopyLibrary, LoadLibrary, RemoveLibraryTrait, WriteLibraryTrait
from rules.features.tables.undo import Restore
from rules.files.trait_formats import write_library_file
from rules.importers.any_library import read_any_library
from rules.intents import refuse_unused
from rules.refusal import Refusal

_EMPTY = "The library is empty. `/library load` adds a file of traits, and `/library edit` writes one."


def _suggest_any_trait(viewer: Viewer, typed: str) -> Pairs:
    return search_traits(viewer, typed, LIST_OF) if viewer.by_admin else ()


AnyTrait = Transform[str, Searched(_suggest_any_trait, named=True)]


def _suggest_library_traits(viewer: Viewer, typed: str) -> Pairs:
    index, key = known_traits(viewer.table.game.library).index, spelling(name_in_label(typed))
    for kind, spelt in index if viewer.by_admin else ():
        if key in spelt:
            name = index[kind, spelt].name
            yield trait_key(kind, name), f"{name} · {viewer.voice.own(kind)}"


LibraryTrait = Transform[str, Searched(_suggest_library_traits, named=True)]


class LibraryCommands(FeatureCog, name="The library"):
    library = command_group("library", "This table's own traits, and its own words for the game's")

    @library.command()
    async def show(self, interaction: Interaction) -> None:
        """Admin: see the traits in this table's library."""
        await self.answer(interaction, ShowLibrary())

    @library.command()
    async def load(
        self, interaction: Interaction, file: discord.Attachment | None = None, channel: Channel | None = None
    ) -> None:
        """Admin: add traits or their text, from a file or from another table of yours.

        Args:
            file: Foundry's items (JSON or a zip), Markdown, pasted text, or a library's TOML
            channel: Another table that you run in this server
        """
        if file is None:
            await self.answer(interaction, CopyLibrary(source=channel) if channel else ShowLibrary())
            return
        refuse_unused("The traits come from the `file`.", channel=channel)
        await self.answer_file(interaction, file, limits.TOML_FILE_BYTES, partial(_loading, file.filename))

    @library.command()
    async def edit(self, interaction: Interaction, name: AnyTrait | None = None) -> None:
        """Admin: write a trait for the whole table in a form, or reword one.

        Args:
            name: One from the library or the catalogue. Leave it out for a new one
        """
        await self.answer(interaction, LibraryForm(old=name))

    @library.command()
    async def remove(self, interaction: Interaction, name: LibraryTrait) -> None:
        """Admin: take a trait out of the library.

        Args:
            name: Which one
        """
        await self.answer(interaction, RemoveLibraryTrait(name=name))

    @library.command()
    async def export(self, interaction: Interaction) -> None:
        """Admin: get the library as a file that you can read and edit."""
        await self.answer(interaction, ExportLibrary())


def _loading(filename: str, data: bytes) -> LoadLibrary:
    """Read an uploaded file of traits, and return the action that loads it into the library."""
    library, remarks = read_any_library(data, filename)
    return LoadLibrary(library=library, remarks=remarks)


class ShowLibrary(Screen):
    role = "host"


@draws
async def _show_library(viewer: Viewer, screen: ShowLibrary) -> Card:
    """List the table's own traits for the Admin, with controls to write more."""
    library = viewer.table.game.library
    card = viewer.secret_card()
    card.head("The library")
    card.button("Write a trait", LibraryForm(), Style.MAIN)
    await offer_libraries(viewer, card)
    if not any(library.traits()):
        card.line(_EMPTY)
        return card
    card.line("Players can look up and learn these, apart from afflictions and domains.")
    for listed in LIST_OF.values():
        _name_all(card, listed.title(), (each.name for each in getattr(library, listed)))
    card.button("Export", ExportLibrary())
    return card


def _name_all(card: Card, title: str, names: Iterable[str]) -> None:
    """Add a titled field that lists names on one line."""
    with card.field(title):
        card.lines.append(" · ".join(card.voice.say("{name}", name=name) for name in names))


async def offer_libraries(viewer: Viewer, card: Card) -> None:
    """Add a menu that copies the library of another table that the viewer runs, if one differs from this table's."""
    table, options = viewer.table, []
    for other in await viewer.engine.tables_run_by(viewer.actor.id, table.guild, besides=table.id):
        if other.game.library not in (EMPTY_LIBRARY, table.game.library):
            name = getattr(viewer.interaction.client.get_channel(other.id), "name", None)
            traits = count(len(list(other.game.library.traits())), "trait")
            label = "From #{name}" if name else "From another table"
            options.append(
                card.option(label, CopyLibrary(source=other.id), "{traits}", name=name, traits=traits)
            )
    card.menu("Add another table's library", options[:MOST_OPTIONS])


class ExportLibrary(Screen):
    role = "host"


@draws
async def _export_library(viewer: Viewer, screen: ExportLibrary) -> Card:
    """Give the Admin the table's library as a TOML file."""
    library = viewer.table.game.library
    if not any(library.traits()):
        raise Refusal(_EMPTY)
    card = viewer.secret_card()
    card.line("Here is the library. `/library load` reads it at any table.")
    card.upload = Upload("library.toml", (await asyncio.to_thread(write_library_file, library)).encode())
    return card


class LibraryForm(Screen):
    role = "host"

    old: str | None = None


@draws
def _library_form(viewer: Viewer, screen: LibraryForm) -> ModalForm:
    """Draw the form in which the Admin writes or rewords a trait in the table's library."""
    if screen.old is None:
        return ModalForm(
            "A trait for the library", WriteLibraryTrait, {}, trait_inputs(viewer, None, LIST_OF)
        )
    known = known_traits(viewer.table.game.library)
    found = known.named(screen.old, LIST_OF)
    if len(found) != 1:
        check_not_a_key(screen.old)
        problem = "Several traits are" if found else "No trait is"
        raise Refusal(
            problem + " called “{typed}”. Pick one from the list, or leave `name` out to write a new one.",
            typed=screen.old[: limits.NAME],
        )
    screen.old = found[0].key
    inputs = trait_inputs(viewer, known.resolved(found[0]), LIST_OF)
    return ModalForm(f"The library's {found[0].kind}", WriteLibraryTrait, {"old": screen.old}, inputs)


@tells
def _library_changed(card: Card, event: LibraryChanged) -> None:
    if event.name:
        how = "added to" if event.added else "taken out of" if event.removed else "changed in"
        card.line(f"✅ **{{name}}** is {how} the library.", name=event.name)
    else:
        card.line(
            "✅ The library is loaded: {new} new, {replaced} replaced.",
            new=event.added,
            replaced=event.replaced,
        )
        _name_all(card, "Replaced", event.replaced_names)
    sentence_lines(card, event.does)
    if event.with_catalogue_names:
        card.line(
            "The catalogue knows {known}, and fills in each key that you left out.",
            known="that name" if event.name else f"{event.with_catalogue_names} of those names",
        )
    card.hint("It holds {total}.", total=count(event.total, "trait"))
    if event.replaced or event.removed:
        card.line("`/restore` can take this back.")


@tells
def _texts_loaded(card: Card, event: TextsLoaded) -> None:
    """Report on a loaded file of trait texts: how many matched the catalogue, and which are new."""
    own = sum(map(len, event.own.values()))
    if event.matched or own:
        card.line(
            "✅ **{matched}** matched the catalogue, whose costs and effects stay. **{own}** did not.",
            matched=event.matched,
            own=own,
        )
    else:
        card.line("Nothing in the library was changed.")
    if event.unchanged:
        card.line("The library has {traits} from that file already.", traits=count(event.unchanged, "trait"))
    if own:
        card.line("Each new trait has the cost and uses that the file states. `/library edit` adds effects.")
    if event.kept:
        card.line(
            "⚠️ The library has other words for {traits}, and keeps them.",
            traits=count(len(event.kept), "trait"),
        )
        card.button("Replace them with the file's", Restore(edit=event.offer), Style.DANGER)
    _name_all(card, "Kept as you wrote them", event.kept)
    _remarks(card, event.remarks)
    for listed, names in event.own.items():
        _name_all(card, f"New {listed}", names)
    card.hint("It holds {total}. A domain's text is for the Admin alone.", total=count(event.total, "trait"))


def _remarks(card: Card, remarks: TextRemarks) -> None:
    """Add what was left out, renamed or cut short when a file of traits was read."""
    more = [f"and {remarks.more_left_out} more"] * bool(remarks.more_left_out)
    _name_all(card, "Left out, as no known trait", [*remarks.left_out, *more])
    _name_all(card, "Left out, as several kinds have that name", remarks.shared_names)
    if remarks.left_out or remarks.shared_names:
        card.line("In a text, a heading such as “Power: Glass Needle” or “Gear” says what a name is.")
    _name_all(card, "Renamed, as the file has that name twice", remarks.renamed)
    _name_all(card, "Too long, so the end is in the Admin's notes", remarks.too_long)


@tells
def _texts_replaced(card: Card, event: TextsReplaced) -> None:
    """List the library's traits whose words were replaced by a file's."""
    card.line("✅ These now have the file's words, and keep their effects. `/restore` can take this back.")
    _name_all(card, "Replaced", event.names)
