"""`/help`: the page for a rule or a command or, with no topic, what this person can do now."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from discord import app_commands
from discord.app_commands import Command, CommandTree, Transform

from cogs.cards import Card
from cogs.commands import FeatureCog, Pairs, Searched
from cogs.controls.buttons import Style
from cogs.features.board_menus import admin_options, player_options
from cogs.features.common.screens import CreateForm, Help, Panel, ShowSheet
from cogs.features.hunts import hunt_chooser
from cogs.features.joining import join_buttons
from cogs.features.rolls.roll_forms import RollForm
from cogs.features.tables.settings import SETTINGS
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.help_pages import SHELVES, HelpIndex, SearchedPage, Topic, names_of, topics
from cogs.text.vocabulary import to_book
from cogs.text.voice import Voice
from rules.features.hunts import awaiting_fate
from rules.features.joining import Join
from rules.features.rest import Rest
from rules.state.hunt import Hunt
from rules.state.sheet import Sheet
from rules.views import board_view

AnyCommand = Command[Any, ..., Any]

NEAREST_PAGES = 3
_EMBEDS_OFF = (
    "-# No card below? Switch embeds on in Discord, or ask the Admin for `/table settings plain:True`."
)
_COMMAND_WEIGHT = 0.7  # a question is more often about a rule than about the command for it


def _suggest_help_topics(viewer: Viewer, typed: str) -> Pairs:
    return search(viewer.interaction.client.tree, viewer.voice, typed).items()


HelpTopic = Transform[str, Searched(_suggest_help_topics)]


class HelpCommands(FeatureCog, name="Help"):
    @app_commands.command()
    async def help(self, interaction: Interaction, topic: HelpTopic = "") -> None:
        """See what you can do next, or look up a rule or a command.

        Args:
            topic: A rule or a command
        """
        await self.answer(interaction, Help(topic=topic))


@cache
def commands_of(tree: CommandTree[Any]) -> dict[str, AnyCommand]:
    """Return every runnable command by its full name, such as `/hunt start`."""
    return {f"/{each.qualified_name}": each for each in tree.walk_commands() if isinstance(each, Command)}


@cache
def help_index(tree: CommandTree[Any]) -> HelpIndex:
    """Build the search index of rules and commands. Either vocabulary finds them, whichever the table uses."""
    pages = [
        SearchedPage(key, names_of(key), [topic.text, to_book(topic.text)]) for key, topic in topics().items()
    ]
    for name, command in commands_of(tree).items():
        wordings = [command.description, to_book(command.description)]
        pages.append(SearchedPage(name, [name, name[1:]], wordings, weight=_COMMAND_WEIGHT))
    return HelpIndex(pages)


def search(tree: CommandTree[Any], voice: Voice, typed: str) -> dict[str, str]:
    """Return the titles, by key, of the topics and commands that `typed` may mean, the best first."""
    index = help_index(tree)
    return {key: voice.own(_title(key)) for key in index.search(typed) or index.spelt_most_like(typed)}


def _title(key: str) -> str:
    """Return a help topic's title, or the key itself if it is not a topic's."""
    return topics()[key].title if key in topics() else key


@draws
def _help(viewer: Viewer, screen: Help) -> Card:
    """Draw the help page for a topic or a question."""
    return help_page(viewer, screen)


def help_page(viewer: Viewer, screen: Help) -> Card:
    """Draw the help for a topic or, with none, what this person can do now."""
    card = viewer.card()
    if screen.topic.strip():
        screen.topic = _look_up(viewer, card, screen.topic)  # a page's buttons must not hold what was typed
    else:
        next_steps(viewer, card)
    card.content = _EMBEDS_OFF
    shelves = [topics()[screen.topic].shelf] if screen.topic in topics() else SHELVES
    if len(shelves) < len(SHELVES):
        card.button("All topics", Help())
    for shelf in shelves:
        pages = [
            card.option(topic.title, Help(topic=key))
            for key, topic in topics().items()
            if topic.shelf == shelf
        ]
        card.menu(SHELVES[shelf], pages)
    return card


def _look_up(viewer: Viewer, card: Card, typed: str) -> str:
    """Write the page that best matches, with buttons for the next best. Return its key, or "" if there is none."""
    tree = viewer.interaction.client.tree
    index = help_index(tree)
    found, *others = index.named(typed)[:1] or index.search(typed) or ["", *index.spelt_most_like(typed)]
    if not found:
        card.head("No page is about that")
        card.line("Nothing matches “{typed}”. Try one of these, or other words.", typed=typed[:100])
    elif found in topics():
        _topic(card, topics()[found])
        if found == "privacy" and (url := viewer.interaction.client.settings.privacy_url):
            card.lines.append(f"This bot's own privacy policy: <{url}>")
    else:
        _command(card, found, commands_of(tree)[found])
    if found and others:
        card.hint("Not what you meant? The next nearest pages are below.")
    for key in others[:NEAREST_PAGES]:
        card.button(_title(key), Help(topic=key))
    return found


def _topic(card: Card, topic: Topic) -> None:
    """Write a help topic on a card, with how this table has set the settings that concern it."""
    card.head(topic.title)
    card.lines += card.voice.own(topic.text).strip().split("\n")
    for setting in topic.settings:
        card.line(f"**At this table:** {SETTINGS[setting][getattr(card.settings, setting)]}.")


def _command(card: Card, name: str, command: AnyCommand) -> None:
    """Write a slash command's description and options on a card."""
    card.title = name
    card.line(command.description)
    for option in command.parameters:
        choices = ", ".join(f"`{choice.value}`" for choice in option.choices)
        card.line(
            f"• `{option.display_name}`{' (needed)' * option.required}: {option.description} {choices}".strip()
        )


def next_steps(viewer: Viewer, card: Card) -> None:
    """Write what this person can do now, given the state of the table."""
    table = viewer.table
    hunt, sheet = table.game.running, table.game.sheets.get(viewer.actor.id)
    card.head("What you can do now")
    if table.guild is None:
        steps = [
            "`/roll dice:3`, `/dice` and `/odds` work here.",
            "A hunt needs a server's channel: `/hunt start`.",
        ]
    elif hunt is None:
        steps = list(_between_hunts(viewer, card, sheet))
    elif viewer.by_admin:
        steps = [*_waiting_on_players(hunt, card), *_admin_steps(hunt)]
        card.button("Admin panel", Panel(), Style.MAIN)
        card.menu("More for the Admin…", list(admin_options(card, board_view(table).hunt)))
    else:
        steps = list(_player_steps(card, hunt, sheet))
        if sheet and sheet.in_hunt:
            card.menu("More for players…", list(player_options(card, board_view(table).hunt)))
    for step in steps:
        card.line(f"• {step}")
    card.hint("`/help topic` looks up a rule or a command, and `/help privacy` says what the bot keeps.")
    card.hint("CAIN is Tom Bloom's game. This bot is unofficial.")


def _between_hunts(viewer: Viewer, card: Card, sheet: Sheet | None) -> Iterator[str]:
    """Yield tips on what to do while no hunt runs, adding their buttons to the card."""
    yield "`/roll dice:3` rolls at once, with no set-up."
    if viewer.table.desk.may_host(viewer.actor.id):
        yield "To run a hunt as the Admin, pick one below, or prepare your own."
        hunt_chooser(card, viewer.table, None)
    if sheet and sheet.life == "alive":
        yield "**My sheet** has your sheet, any XP questions, and advances."
        card.button("My sheet", ShowSheet())
    elif not viewer.by_admin:
        yield "**Create a sheet** makes your executioner."
        card.button("Create a sheet", CreateForm())


def _waiting_on_players(hunt: Hunt, card: Card) -> Iterator[str]:
    """Yield tips for the Admin about an open call or a vote to rest, adding their buttons to the card."""
    scene = hunt.scene
    if scene.calls:
        yield "**A call of yours is open.** The board says for whom."
    if scene.rest_vote:
        yield "**The players are voting on a rest.** Your `/rest` begins it at once."
        card.button("Begin the rest", Rest(vote=scene.rest_vote))


def _waiting_for(sheet: Sheet, hunt: Hunt, card: Card) -> Iterator[str]:
    """Yield tips about what awaits this player, such as a call or a vote, adding their buttons to the card."""
    scene = hunt.scene
    calls = [call for call in scene.calls if call.who in (None, sheet.owner)]
    if call := min(calls, key=lambda call: call.who is None, default=None):
        whom = "you" if call.who else "anyone"
        yield f"**The Admin has called for a roll from {whom}.** Answer it below, or with `/roll`."
        card.button("Answer the call", RollForm(call=call.id), Style.GOOD)
    if scene.rest_vote and sheet.present and sheet.owner not in scene.rest_votes:
        yield "**A vote to rest waits for you.** Answer it below."
        card.button("Agree to rest", Rest(vote=scene.rest_vote), Style.GOOD)
        card.button("Not now", Rest(agree=False, vote=scene.rest_vote))


def _admin_steps(hunt: Hunt) -> Iterator[str]:
    """Yield tips on what the Admin can do next in the running hunt."""
    if awaiting_fate(hunt.anomalies):
        yield "The anomaly is at their mercy: **Execute** or **Spare** it on your panel."
    if hunt.moves:
        yield "You have a tension move, under **Waiting for you** on your panel."
    if hunt.scene.kind == "briefing":
        yield "Once the players have joined, **Begin the hunt** ends the briefing."
    elif hunt.scene.fight:
        yield "Each risk die opens a reaction. Answer it on its card."
        yield "**End the round** is on your panel, and **Next scene…** ends the fight."
    else:
        yield "`/tension` marks that a scene has passed, and `/rest` begins a rest."
        yield "**Reveal a lead…** gives the players what they find. Your panel marks a trauma as discovered."
        yield "**Start a fight…** begins one, and **Summon the anomaly…** the last, in the palace."
    yield "**Call for a roll…** sets its terms. **Undo** and **Correct…** on your panel mend mistakes."


def _player_steps(card: Card, hunt: Hunt, sheet: Sheet | None) -> Iterator[str]:
    """Yield tips on what a player can do next in the running hunt, adding their buttons to the card."""
    if sheet and sheet.may_act and not sheet.in_hunt:
        yield "**You are not in this squad yet.** **Join** puts you in it, and so does your first `/roll`."
        card.button("Join", Join(), Style.GOOD)
        return
    if sheet is None or not sheet.in_hunt:
        yield "**Join** gets you in at once. **Create a sheet** makes an executioner of your own."
        join_buttons(card)
        return
    yield from _waiting_for(sheet, hunt, card)
    card.button("🎲 Roll", RollForm(), Style.MAIN)
    card.button("My sheet", ShowSheet())
    if sheet.choosing or sheet.debriefs or (sheet.now.rest and sheet.now.rest.marked):
        yield "**Something waits for you** on your sheet."
    if awaiting_fate(hunt.anomalies):
        yield "The anomaly is at your mercy: ask to **Execute** it on its card, or to `/spare` it."
    yield "Say what you do, then `/roll` a skill. `pay` spends a mental burst on it."
    if hunt.in_fight(sheet.owner):
        yield "You act once a round. In place of a roll you can use a power, defend an ally or flee."
        yield "After a risk die, `/counter` turns a discovered trauma against the anomaly."
    else:
        yield "Look for the host, the palace and the three answers. **Leads** on the board has what is known."
        yield "`/rest` asks the group to stop and recover, which raises pressure."
    yield "**Pause** on the board asks everyone to stop, at any time, and nobody learns who asked."
