"""A hunt's prepared opponents, clocks, tasks and random tables: their screen, `/random`, and their cards."""

from discord import app_commands
from discord.app_commands import Transform

from cogs.cards import Card, tells
from cogs.commands import FeatureCog, Listed, Names, for_admin
from cogs.controls.buttons import MOST_OPTIONS, Option, Style
from cogs.features.common.phrases import (
    for_the_players,
    level_lines,
    offer_steps,
    opponent_lines,
    part_details,
    part_line,
    part_steps,
)
from cogs.features.common.screens import EntryForm, Panel, RollTable, ShowEntries, ShowParts, ShowPlan
from cogs.features.leads.case_file import ShowLead
from cogs.features.prep.part_pages import group_title, part_options, with_article
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import trait_phrase
from rules.dice import roll_die
from rules.events.prep import (
    AfflictionExplained,
    ConsequenceKept,
    Described,
    NotesDue,
    OpponentBriefed,
    PressureReached,
)
from rules.features.prep.builder import PostRow
from rules.features.prep.parts import Group, PartList, list_in
from rules.mechanics.prepared_parts import find_table, playable_parts, row_at
from rules.names import name_hash
from rules.state.hunt import ANOMALY_KEYS

_ADDED: dict[Group, str] = {
    "opponents": "With its tag, attack, reactions and traits",
    "clocks": "It ticks on by itself",
    "tasks": "A tag to roll against",
    "tables": "For /random",
    "pressure_levels": "What happens when pressure reaches it",
    "sections": "Notes of your own, under any heading",
}
_NOTES_DUE = {
    "used": "Your notes on **{name}**:",
    "set out": "Your notes on **{name}**, which come back when it ends:",
    "ended": "**{name}** has ended. Your notes on it:",
}


@for_admin
def _suggest_random_tables(viewer: Viewer) -> Names:
    return (table.name for table in viewer.table.hunt.plan.tables)


TableName = Transform[str, Listed(_suggest_random_tables)]


class RandomTableCommands(FeatureCog, name="Random tables"):
    @app_commands.command()
    @app_commands.guild_only()
    async def random(self, interaction: Interaction, table: TableName, post: int | None = None) -> None:
        """Admin: roll on one of the hunt's random tables, in private.

        Args:
            table: Which one
            post: A number that you rolled: show the players its row, in place of rolling
        """
        await self.answer(
            interaction, RollTable(table=table) if post is None else PostRow(table=table, face=post)
        )


@draws
def _show_parts(viewer: Viewer, screen: ShowParts) -> Card:
    """List a hunt's prepared opponents, clocks, tables and pressure levels, with controls to add and open them."""
    key, plan = viewer.plan(screen)
    card = viewer.secret_card("o")
    card.head("Opponents, clocks and tables")
    parts = playable_parts(plan)
    for part in parts:
        part_line(card, part)
        part_details(card, part)
        card.gap()
    for level in sorted(plan.pressure_levels, key=lambda each: each.level):
        card.line("**At pressure {level}**", level=level.level)
        level_lines(card, level)
    if not card.lines:
        card.line("There are none yet. What you add here waits until you bring it into play.")
    if key is None:
        offer_steps(card, list(part_steps(card, viewer.table.hunt, parts)))
    lists = [list_in(plan, group) for group in _ADDED]
    additions = [
        card.option(
            f"Add {with_article(each.group)}…", EntryForm(group=each.group, prepared=key), _ADDED[each.group]
        )
        for each in lists
        if each.has_room
    ]
    card.menu("Add…", additions)
    lists += [list_in(plan, "traces", which) for which in ANOMALY_KEYS[: len(plan.anomalies)]]
    card.menu("Change or remove one", _part_or_list_options(card, lists, key))
    card.button("Back", ShowPlan(prepared=key) if key else Panel())
    return card


def _part_or_list_options(card: Card, lists: list[PartList], key: str | None) -> list[Option]:
    """Return a menu option for each part on these lists or, if they are too many for a menu, for each list."""
    if sum(len(each.parts) for each in lists) <= MOST_OPTIONS:
        return [option for each in lists for option in part_options(card, each, key)]
    return [
        card.option(group_title(each.group), ShowEntries(group=each.group, which=each.which, prepared=key))
        for each in lists
        if each.parts
    ]


@draws
def _roll_table(viewer: Viewer, screen: RollTable) -> Card:
    """Roll on one of the hunt's random tables, and show the Admin the result in private."""
    table = find_table(viewer.table.hunt.plan, screen.table)
    screen.table = name_hash(table.name)
    if not 1 <= screen.face <= table.faces:
        screen.face = roll_die(viewer.engine.dice, table.faces)
    row = row_at(table, screen.face)
    card = viewer.secret_card()
    card.head("{name}", name=table.name)
    card.line("🎲 d{faces}: **{face}** · {text}", faces=table.faces, face=screen.face, text=row.text)
    for_the_players(card, table.description)
    card.quote(table.notes)
    card.hint("Only you see this.")
    card.button("Roll again", RollTable(table=screen.table, lead=screen.lead), Style.MAIN)
    card.button("Post it", PostRow(table=screen.table, face=screen.face, seen=name_hash(row.text)))
    card.button("Back", ShowLead(name=screen.lead) if screen.lead else Panel())
    return card


@tells
def _described(card: Card, event: Described) -> None:
    """Quote the prepared description of something that has come into play."""
    card.quote(event.text)


@tells
def _notes_due(card: Card, event: NotesDue) -> None:
    """Show the Admin the notes that they wrote for this moment."""
    card.line(_NOTES_DUE[event.moment], name=event.name)
    card.quote(event.notes)


@tells
def _pressure_reached(card: Card, event: PressureReached) -> None:
    """Give the Admin the hunt's own notes for the level of pressure just reached."""
    card.line("**At pressure {level}, in this hunt:**", level=event.level)
    card.quote(event.notes)


@tells
def _opponent_briefed(card: Card, event: OpponentBriefed) -> None:
    """Show the Admin the private details of an opponent that has come in."""
    card.line("✅ **{name}**, for your eyes:", name=event.name)
    opponent_lines(card, event)


@tells
def _affliction_explained(card: Card, event: AfflictionExplained) -> None:
    card.quote(trait_phrase(event.text))
    for words in event.effects:
        card.line("• {words}", words=card.voice.own(words))


@tells
def _consequence_kept(card: Card, event: ConsequenceKept) -> None:
    """Confirm the consequence that the Admin will be told when a hook fills."""
    card.line("When {who}'s hook **{hook}** fills, the Admin is told:", who=event.who, hook=event.hook)
    card.quote(event.consequence)
    if not event.slashed:
        card.hint("They had that hook already, and it was not slashed.")
