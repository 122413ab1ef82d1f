"""`/tag` and `/opponent`: the commands and forms for tasks, clocks and opponents, and their cards."""

from discord.app_commands import Transform
from msgspec.structs import asdict

from cogs.cards import Card, tells
from cogs.commands import FeatureCog, Listed, Names, command_group, for_admin
from cogs.controls.buttons import MOST_OPTIONS, AdminScreen
from cogs.controls.forms import Dropdown, Input, ModalForm
from cogs.features.common import fields
from cogs.features.common.options import CatOption, LengthOption, LineOption, NameOption, Prepared, TextOption
from cogs.features.common.phrases import TICKS, tag_text
from cogs.features.common.screens import EntryForm, RollFollowUp, check_roll_is_recent
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from rules.data import OpponentKind
from rules.documents.plan import Ticks
from rules.events.scenes import TagChanged, TagEnded, TagRenamed, TagShown
from rules.features.prep.parts import EditPart, PrepareOpponent
from rules.features.tags import AddOpponent, AddTag, EditTag, RemoveOpponent, RemoveTag, RevealTag, SlashTag
from rules.mechanics.opponents import Size, offered_presets
from rules.mechanics.prepared_parts import is_set_out, written_tags
from rules.mechanics.tags import ticks_to_fire
from rules.refusal import Refusal

_TAG_ENDED = {
    "resolved": "✅ **{name}** is dealt with.",
    "fired": "⏰ **{name}** has run out. It happens now.",
    "removed": "{name} is removed.",
    "reopened": "{name} is open again.",
    "left": "{name} ends with the scene.",
}


@for_admin
def _suggest_written_tags(viewer: Viewer) -> Names:
    """Suggest the hunt's prepared tags that are not set out yet."""
    if viewer.interaction.namespace.prepared:
        return ()
    hunt = viewer.table.hunt
    return (part.name for part in written_tags(hunt.plan) if not is_set_out(hunt, part))


NewTagName = Transform[str, Listed(_suggest_written_tags)]


@for_admin
def _suggest_tags(viewer: Viewer) -> Names:
    return (tag.name for tag in viewer.table.hunt.tags)


AnyTag = Transform[str, Listed(_suggest_tags)]


@for_admin
def _suggest_hidden_tags(viewer: Viewer) -> Names:
    return (tag.name for tag in viewer.table.hunt.tags if tag.hidden)


HiddenTag = Transform[str, Listed(_suggest_hidden_tags)]


@for_admin
def _suggest_presets(viewer: Viewer) -> Names:
    """Suggest the ready-made opponents that this table can use."""
    table = viewer.table
    hunt = None if viewer.interaction.namespace.prepared else table.game.running
    return (preset.name for preset in offered_presets(hunt, table.desk.settings))


PresetName = Transform[str, Listed(_suggest_presets)]


@for_admin
def _suggest_opponents(viewer: Viewer) -> Names:
    return (tag.name for tag in viewer.table.hunt.opponents())


OpponentName = Transform[str, Listed(_suggest_opponents)]


class TagCommands(FeatureCog, name="Tags and opponents"):
    tag = command_group("tag", "Tasks and ticking clocks")
    opponent = command_group("opponent", "Traces and other opponents")

    @tag.command()
    async def add(
        self,
        interaction: Interaction,
        name: NewTagName,
        length: LengthOption | None = None,
        ticks: Ticks | None = None,
        hidden: bool | None = None,
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: set out a task to roll against, or a ticking clock.

        Args:
            name: What it stands for, or one that the hunt has prepared
            length: Simple 1-2, medium 3-5, complex 6-8. A prepared one has its own
            ticks: Makes it a clock, which is slashed at each of these
            hidden: Only you see it
            prepared: A hunt to write it into, so that you can set it out later
        """
        if prepared is None:
            await self.answer(interaction, AddTag(name=name, length=length, ticks=ticks, hidden=hidden))
            return
        write = EditPart(group="tasks", name=name, ticks=ticks, hidden=hidden, prepared=prepared)
        write.length = None if length is None else str(length)
        await self.answer(interaction, write)

    @tag.command()
    async def slash(self, interaction: Interaction, name: AnyTag, change: int = 1) -> None:
        """Admin: slash a tag, or correct it.

        Args:
            name: Which tag
            change: How many slashes. Negative takes some back
        """
        await self.answer(interaction, SlashTag(name=name, change=change))

    @tag.command()
    async def edit(
        self,
        interaction: Interaction,
        name: AnyTag,
        rename: NameOption | None = None,
        length: LengthOption | None = None,
    ) -> None:
        """Admin: rename a tag, or change its length.

        Args:
            name: Which tag
            rename: Its new name
            length: Its new length. It keeps the slashes that fit
        """
        await self.answer(interaction, EditTag(name=name, rename=rename, length=length))

    @tag.command()
    async def remove(self, interaction: Interaction, name: AnyTag) -> None:
        """Admin: take a tag away.

        Args:
            name: Which tag
        """
        await self.answer(interaction, RemoveTag(name=name))

    @tag.command()
    async def reveal(self, interaction: Interaction, name: HiddenTag) -> None:
        """Admin: show a hidden tag to the players.

        Args:
            name: Which tag
        """
        await self.answer(interaction, RevealTag(name=name))

    @opponent.command(name="add")
    async def add_opponent(
        self,
        interaction: Interaction,
        preset: PresetName | None = None,
        name: NameOption = "",
        size: Size | None = None,
        length: LengthOption | None = None,
        cat: CatOption | None = None,
        kind: OpponentKind | None = None,
        trace: bool | None = None,
        description: TextOption = "",
        facts: TextOption = "",
        reactions: TextOption = "",
        special: LineOption = "",
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: bring in an opponent, ready-made or your own.

        Args:
            preset: A ready-made opponent, or one that this hunt has prepared
            name: What the players call it
            size: How many there are, which sets its tag
            length: Its tag, if not by its size
            cat: Its category
            kind: What it is
            trace: It gets the free reaction beside an anomaly
            description: What the players see
            facts: What only you know of it
            reactions: What it does with a risk die, for your eyes
            special: What it can do on a risk die of 1 or 2
            prepared: A hunt to write it into, so that you can bring it in later
        """
        add = AddOpponent(
            preset=preset,
            name=name,
            size=size,
            length=length,
            cat=cat,
            kind=kind,
            trace=trace,
            description=description,
            facts=facts,
            reactions=reactions,
            special=special,
        )
        if add == AddOpponent():
            form = EntryForm(group="opponents", prepared=prepared) if prepared else OpponentForm()
            await self.answer(interaction, form)
        else:
            await self.answer(
                interaction, PrepareOpponent(**asdict(add), prepared=prepared) if prepared else add
            )

    @opponent.command(name="remove")
    async def remove_opponent(self, interaction: Interaction, name: OpponentName) -> None:
        """Admin: take an opponent out of the hunt.

        Args:
            name: Which one
        """
        await self.answer(interaction, RemoveOpponent(name=name))


class TagForm(RollFollowUp):
    pass


@draws
def _tag_form(viewer: Viewer, screen: TagForm) -> ModalForm:
    """Draw the form in which the Admin sets out a tag or a clock after a roll."""
    check_roll_is_recent(viewer, screen, "`/tag add`")
    length = fields.number("length", "Length", 4, hint="Simple 1-2, medium 3-5, complex 6-8.", required=True)
    name = fields.short("name", "Name", required=True)
    return ModalForm(
        "A tag or a clock", AddTag, {}, [name, length, fields.ticks(viewer, None), fields.hidden()]
    )


class EditTagForm(AdminScreen):
    pass


@draws
def _edit_tag_form(viewer: Viewer, screen: EditTagForm) -> ModalForm:
    """Open the form that renames or resizes one of the hunt's tags."""
    tags = viewer.table.hunt.tags[:MOST_OPTIONS]
    if not tags:
        raise Refusal("There is no tag to change. `/tag add` sets one out.")
    options = {tag.id: f"{tag.name} {tag.slashes}/{tag.length}" for tag in tags}
    which = Dropdown(name="name", label="Which tag?", options=options, required=True)
    which.chosen = [tags[0].id] if len(tags) == 1 else []
    inputs: list[Input] = [
        which,
        fields.short("rename", "Its new name"),
        fields.number("length", "Its new length"),
    ]
    return ModalForm(title="Rename or resize a tag", kind=EditTag, fixed={}, fields=inputs)


class OpponentForm(AdminScreen):
    pass


@draws
def _opponent_form(viewer: Viewer, screen: OpponentForm) -> ModalForm:
    """Draw the form in which the Admin brings in an opponent, ready-made or their own."""
    name = fields.short("name", "Name", hint="Needed only for an opponent of your own.")
    inputs: list[Input] = [
        fields.preset(viewer, "preset"),
        name,
        fields.size(viewer),
        fields.number("cat", "CAT"),
    ]
    return ModalForm("An opponent", AddOpponent, {}, [*inputs, fields.words("description")])


@tells
def _tag_changed(card: Card, event: TagChanged) -> None:
    was = f" (was {event.before})" if event.before != event.after else ""
    if event.length_before not in (None, event.length):
        was = f" (was {event.before}/{event.length_before})"
    card.lines.append(tag_text(card.voice, event.kind, event.name, event.after, event.length, was))


@tells
def _tag_shown(card: Card, event: TagShown) -> None:
    template = "Opponent: " * (event.kind == "opponent") + "{tag}"
    template += (", slashed {when}" if event.ticks else "") + (" (hidden)" if event.hidden else "")
    tag = tag_text(card.voice, event.kind, event.name, event.slashes, event.length)
    card.line(template, tag=tag, when=event.ticks and TICKS[event.ticks])
    if event.ticks:
        card.line(f"-# It goes off on slash {ticks_to_fire(event.length)}, the one after it fills.")


@tells
def _tag_renamed(card: Card, event: TagRenamed) -> None:
    card.line("{before} is now called **{after}**.", before=event.before, after=event.after)


@tells
def _tag_ended(card: Card, event: TagEnded) -> None:
    beaten = event.kind == "opponent" and event.how == "resolved"
    card.line("✅ **{name}**: defeated." if beaten else _TAG_ENDED[event.how], name=event.name)
