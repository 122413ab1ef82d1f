"""The players' own clues."""

from discord.app_commands import Transform

from cogs.commands.family import Family, group
from cogs.commands.options import Listed, Suggested, TextOption
from cogs.commands.suggestions import Names, Pairs
from cogs.controls.part_screens import ClueForm
from cogs.messages.api import Interaction
from cogs.pages import Viewer
from rules.actions.base import refuse_unused
from rules.actions.clues import AddClue, EditClue
from rules.effects.clues import own_clues
from rules.views import known_leads


def _own_clues(viewer: Viewer) -> Pairs:
    return ((clue.id, clue.name) for _, clue in own_clues(viewer.table, viewer.actor.id))


def _known_leads(viewer: Viewer) -> Names:
    return (lead.name for lead in known_leads(viewer.table.game.hunt or viewer.table.hunt))


OwnClue = Transform[str, Suggested(_own_clues)]
KnownLead = Transform[str, Listed(_known_leads)]


class ClueCommands(Family, name="Clues"):
    clue = group("clue", "Your own clues and notes in the case file")

    @clue.command()
    async def add(self, interaction: Interaction, text: TextOption = "", lead: KnownLead = "") -> None:
        """Add a clue or a note to the case file, for everyone. Alone, it opens a form.

        Args:
            text: What you found, or think
            lead: The known lead that it is about
        """
        if not text:
            refuse_unused("Give the clue its `text`.", lead=lead)
        await self.answer(interaction, AddClue(text=text, lead=lead) if text else ClueForm())

    @clue.command()
    async def edit(self, interaction: Interaction, name: OwnClue | None = None) -> None:
        """Change a clue of your own, in a form.

        Args:
            name: Which one, if you have several
        """
        await self.answer(interaction, ClueForm(name=name, edits=True))

    @clue.command()
    async def remove(self, interaction: Interaction, name: OwnClue | None = None) -> None:
        """Take a clue of your own out of the case file.

        Args:
            name: Which one, if you have several
        """
        await self.answer(interaction, EditClue(name=name, remove=True))
