"""The table's own traits."""

import discord

from cogs.commands.family import Family, group
from cogs.commands.options import Channel
from cogs.commands.trait_options import AnyTrait, LibraryTrait
from cogs.controls.trait_screens import ExportLibrary, LibraryForm, ShowLibrary
from cogs.messages.api import Interaction
from rules import limits
from rules.actions.base import refuse_unused
from rules.actions.library import CopyLibrary, LoadLibrary, RemoveLibraryTrait
from rules.files.library_file import read_library_file


class LibraryCommands(Family, name="The library"):
    library = group("library", "This table's own traits, and its own words for the game's")

    @library.command()
    async def show(self, interaction: Interaction) -> None:
        """Admin: see the traits in this table's library."""
        await self.answer(interaction, ShowLibrary())

    @library.command()
    async def load(
        self, interaction: Interaction, file: discord.Attachment | None = None, channel: Channel | None = None
    ) -> None:
        """Admin: add traits from a file, or from another table of yours. Each replaces any of its name.

        Args:
            file: A library file
            channel: Another table that you run in this server
        """
        if file is None:
            await self.answer(interaction, CopyLibrary(source=channel) if channel else ShowLibrary())
            return
        refuse_unused("The traits come from the `file`.", channel=channel)
        await self.answer_file(
            interaction,
            file,
            limits.TOML_FILE_BYTES,
            lambda data: LoadLibrary(library=read_library_file(data)),
        )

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
