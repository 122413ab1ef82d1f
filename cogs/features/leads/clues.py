"""`/clue`: the players' own clues, their form, their lines in the case file and their cards."""

import re
from collections.abc import Iterable

import discord
from discord import app_commands
from discord.app_commands import Transform

from cogs.answers.responder import Responder
from cogs.cards import Card, tells
from cogs.commands import FeatureCog, Listed, Names, Pairs, Suggested, command_group
from cogs.controls.buttons import MOST_OPTIONS, Screen
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm
from cogs.features.common import fields
from cogs.features.common.options import TextOption
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from rules import limits
from rules.documents.clues import Clue
from rules.events.leads import ClueAdded, ClueChanged
from rules.features.leads import AddClue, EditClue, find_own_clue, own_clues
from rules.intents import refuse_unused
from rules.names import excerpt, name_hash
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.views import known_leads

ADD_AS_CLUE = "Add as clue"
_QUOTED = "quoted"  # the key in an interaction's `extras` for the words that its form starts with
_CARD_MARKUP = re.compile(r"\\(.)|[*\u200b]|~~|^> |^-# ", re.MULTILINE)
_SPOILER = re.compile(r"(?<!\\)\|\|.+?\|\|", re.DOTALL)
_IN_PLACE_OF_A_SPOILER = "(spoiler)"
# What a person's message may hold, and the words that stand for it.
_TYPED_MARKUP = (
    (re.compile(r"^(?:>>> |> |-# |#{1,3} )|\u200b|```", re.MULTILINE), ""),
    (re.compile(r"\[([^\[\]\n]+)\]\(<?(https?://[^\s)>]+)>?\)"), r"\1 (\2)"),
    (re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,2}|`)(?=[^\s*_])([^\n]*?[^\s\\])\1(?![\w*])"), r"\2"),
    (re.compile(r"<a?(:\w+:)\d+>"), r"\1"),
    (re.compile(r"\\([^\w\s]|_)"), r"\1"),
)


def _own_clues(viewer: Viewer) -> Pairs:
    """Suggest the clues that the viewer wrote."""
    return ((clue.id, clue.name) for _, clue in own_clues(viewer.table, viewer.actor.id))


def _known_leads(viewer: Viewer) -> Names:
    """Suggest the leads that the players know."""
    return (lead.name for lead in known_leads(viewer.table.game.hunt or viewer.table.hunt))


OwnClue = Transform[str, Suggested(_own_clues)]
KnownLead = Transform[str, Listed(_known_leads)]


class ClueCommands(FeatureCog, name="Clues"):
    clue = command_group("clue", "Your own clues and notes in the case file")

    def __init__(self, responder: Responder) -> None:
        super().__init__(responder)
        in_servers = app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False)
        self.context_menus.append(
            app_commands.ContextMenu(name=ADD_AS_CLUE, callback=self.add_as_clue, allowed_contexts=in_servers)
        )

    async def add_as_clue(self, interaction: Interaction, message: discord.Message) -> None:
        """Start a clue from a message's words, in a form where you can trim them."""
        if not (words := _words_in(message)):
            raise Refusal("That message has no words to copy. `/clue add` lets you write your own.")
        interaction.extras[_QUOTED] = words
        await self.answer(interaction, ClueForm())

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


def _words_in(message: discord.Message) -> str:
    """Return a message's words as plain text: what a person typed, or what a bot's card says."""
    if not message.author.bot:
        forwarded = (each.content for each in message.message_snapshots)
        words = _SPOILER.sub(_IN_PLACE_OF_A_SPOILER, "\n".join([message.clean_content, *forwarded]))
        for markup, plain in _TYPED_MARKUP:
            words = markup.sub(plain, words)
        return words.strip()
    on_cards: list[str | None] = []
    for embed in message.embeds:
        on_cards += [embed.title, embed.description]
        on_cards += [text for field in embed.fields for text in (field.name, field.value)]
    return _CARD_MARKUP.sub(r"\1", "\n".join(filter(None, on_cards)) or message.clean_content).strip()


def clue_lines(card: Card, clues: Iterable[Clue]) -> None:
    for clue in clues:
        card.line("📝 *{by}:* {text}", by=clue.by, text=clue.text)


def clue_controls(viewer: Viewer, card: Card, hunt: Hunt) -> None:
    """Add the controls by which a player adds a clue, or changes one of their own."""
    own = [clue for _, clue in own_clues(viewer.table, viewer.actor.id) if clue.hunt == hunt.id]
    edits = [card.option("{name}", ClueForm(name=clue.id, edits=True), name=clue.name) for clue in own]
    card.menu("Change or remove a clue of yours", edits[:MOST_OPTIONS])
    card.button("Add a clue…", ClueForm())


class ClueForm(Screen):
    name: str | None = None
    edits: bool = False


@draws
def _clue_form(viewer: Viewer, screen: ClueForm) -> ModalForm:
    """Draw the form in which a player writes a clue, or edits or removes one of their own."""
    hunt = viewer.table.game.hunt or viewer.table.hunt if not screen.edits else viewer.table.game.hunt
    if not (screen.edits or viewer.by_admin):
        viewer.sheet(None)  # refuses before anything is typed
    clue = find_own_clue(viewer.table, viewer.actor.id, screen.name)[1] if screen.edits else None
    screen.name = clue.id if clue else None
    text = fields.edit(
        "text", "What you found, or think", clue.text if clue else "", hint="Everyone can read it."
    )
    text.required = True
    if quoted := viewer.interaction.extras.get(_QUOTED):
        text.value, text.edits = excerpt(quoted, limits.TEXT), False
        if _IN_PLACE_OF_A_SPOILER in text.value:
            text.hint += " Spoilers are left out."
        if len(quoted) > limits.TEXT:
            text.hint += f" A clue holds {limits.TEXT:,} characters, so the end is cut."
    inputs: list[Input] = [text]
    if hunt and (clue is None or clue.hunt == hunt.id):
        inputs += _lead_menu(hunt, clue.lead if clue else "")
    if clue is None:
        return ModalForm("A clue", AddClue, {}, inputs)
    inputs.append(Checkboxes("Or", [Checkbox("Remove this clue", "remove")]))
    return ModalForm("Your clue", EditClue, {"name": clue.id}, inputs)


def _lead_menu(hunt: Hunt, chosen: str) -> list[Dropdown]:
    """Return a menu of the leads that a clue can be about: its own, and the latest that were found."""
    known = [lead for key in reversed(hunt.found) if (lead := hunt.plan.lead(key))]
    shown = sorted(known, key=lambda lead: lead.id != chosen)[:MOST_OPTIONS]
    menu = Dropdown(
        name="lead",
        label="About which lead, if any?",
        options={name_hash(lead.name): lead.name for lead in shown},
        chosen=[name_hash(lead.name) for lead in shown if lead.id == chosen],
        edits=True,
    )
    return [menu] if shown else []


@tells
def _clue_added(card: Card, event: ClueAdded) -> None:
    card.line(
        "📝 **{by}** adds a clue" + ", on **{lead}**" * bool(event.lead) + ":", by=event.by, lead=event.lead
    )
    card.quote(event.text)


@tells
def _clue_changed(card: Card, event: ClueChanged) -> None:
    card.line("Your clue is removed." if event.how == "removed" else "✅ Your clue is saved.")
    card.line("`/restore` brings back what it said.")
