"""`/help`: the page for a rule or a command or, with no topic, what this person can do now."""

import asyncio
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from discord import app_commands
from discord.app_commands import Command, CommandTree, Transform

from cogs.cards import Card
from cogs.commands import FeatureCog, Pairs, Searched
from cogs.controls.buttons import MOST_OPTIONS, Style
from cogs.features.board_menus import Stage, admin_options, player_options
from cogs.features.common.screens import CreateForm, Help, LookUp, Panel, ShowSheet
from cogs.features.hunts import hunt_chooser
from cogs.features.joining import join_buttons
from cogs.features.rolls.roll_forms import RollForm
from cogs.features.tables.safety import LimitTopicForm
from cogs.features.tables.settings import SETTINGS
from cogs.messages.api import Interaction
from cogs.screens import Drawn, Viewer, draw, draws
from cogs.text.help_pages import SHELVES, names_of, on_shelf, questions, topics
from cogs.text.help_search import (
    HelpIndex,
    HelpNames,
    Ranking,
    SearchedPage,
    distress_in,
    is_filler,
    words_of,
)
from cogs.text.vocabulary import to_book
from rules import limits
from rules.catalogue import KINDS
from rules.catalogue.libraries import KnownTrait, known_traits
from rules.documents.character import PUBLIC_KINDS
from rules.documents.trait import Kind
from rules.features.hunts import awaiting_fate
from rules.features.joining import Join
from rules.features.rest import Rest
from rules.features.tables.settings import Pause
from rules.mechanics.scenes import yet_to_agree
from rules.names import is_name_hash
from rules.state.hunt import Hunt
from rules.state.sheet import Sheet
from rules.views import board_view

AnyCommand = Command[Any, ..., Any]

NOW, PAUSE = "now", "pause"  # the keys of two pages
NEAREST_PAGES = 3
_FIRST_SUGGESTIONS = ("hunt", "starting", "create", "roll", "powers", "conflict", "rest", "commands", "undo")
_TWO_NAMED = ("anomaly", "executioner", "tag", "strain", "mental burst", "defiance", "Extreme Agony")
_ABOUT_A_TRAIT = frozenset(
    [*KINDS, *map(to_book, KINDS), "use", "cost", "range", "rules", "powers", "abilities"]
)
_ABOUT_ONESELF = frozenset(["i", "im", "me", "we", "us"])  # "how do I die" is not about the power Die
_EMBEDS_OFF = (
    "-# No card below? Switch embeds on in Discord, or ask the Admin for `/table settings plain:True`."
)
_COMMAND_WEIGHT = 0.6  # a question is more often about a rule than about the command for it


async def _suggest_help_topics(viewer: Viewer, typed: str) -> Pairs:
    keys = (await _answers_to(viewer, typed)).keys if typed.strip() else [NOW, PAUSE, *_FIRST_SUGGESTIONS]
    return [(key, _title(viewer, key)) for key in keys[:MOST_OPTIONS]]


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
def help_names(tree: CommandTree[Any]) -> HelpNames:
    """Return the names of the rules and commands, in both vocabularies."""
    return HelpNames(
        {key: names_of(key) for key in topics()} | {name: [name, name[1:]] for name in commands_of(tree)}
    )


@cache
def _build_index(commands: tuple[tuple[str, str], ...]) -> HelpIndex:
    """Build the search index of rules and commands. Either vocabulary finds them, whichever the table uses."""
    asked = questions()
    pages = [
        SearchedPage(key, names_of(key), topic.text, asked.get(key, ())) for key, topic in topics().items()
    ]
    pages += [
        SearchedPage(name, [name, name[1:]], description, weight=_COMMAND_WEIGHT)
        for name, description in commands
    ]
    return HelpIndex(pages)


@cache
def _index_task(tree: CommandTree[Any]) -> asyncio.Task[HelpIndex]:
    """Start building the search index in a thread, once, for all who ask to share."""
    commands = tuple((name, command.description) for name, command in commands_of(tree).items())
    return asyncio.create_task(asyncio.to_thread(_build_index, commands))


async def _answers_to(viewer: Viewer, typed: str) -> Ranking:
    """Rank the topics, commands and traits that may answer what was typed. Distress puts the pause first."""
    if not (typed := typed.strip()):
        return Ranking([NOW], sure=True)
    distress, typed = distress_in(typed[: limits.FORM_TEXT]), typed[: limits.LINE]
    index = await asyncio.shield(_index_task(viewer.interaction.client.tree))  # autocomplete may give up
    keys, sure = index.search(typed)
    named = known_traits(viewer.table.game.library).named(typed, _kinds_for(viewer))
    traits, is_the_subject = (named, True) if named else _traits_in(viewer, index, words_of(typed))
    is_exact = bool(index.names.named(typed) if named else index.exact(typed))
    place = 0 if is_the_subject and not is_exact else 1
    keys[place:place] = [each.key for each in traits]
    if (distress == "likely" and not (is_exact or named)) or (sure and keys[0] == PAUSE):
        return Ranking(list(dict.fromkeys([PAUSE, "safety", *keys]))[:NEAREST_PAGES], sure=True)
    if distress:
        keys.insert(1, PAUSE)
    return Ranking(list(dict.fromkeys(keys)), sure or is_the_subject)


def _kinds_for(viewer: Viewer) -> Collection[Kind]:
    """Return the kinds of trait that this person may look up."""
    return KINDS if viewer.by_admin else PUBLIC_KINDS


def _traits_in(viewer: Viewer, index: HelpIndex, words: list[str]) -> tuple[list[KnownTrait], bool]:
    """Return the trait that a question mentions, if any, and whether the question is about it rather than a rule.

    Many traits have everyday names, such as Edit, so one of those is the subject only if nothing else is said.
    """
    known, kinds = known_traits(viewer.table.game.library), _kinds_for(viewer)
    subject = [word for word in words if not is_filler(word) and word not in _ABOUT_A_TRAIT]
    for each in (each for each in known.mentioned(words) if each.kind in kinds):
        name = [word for word in words_of(each.name) if word != "the"]
        rest = set(subject) - set(name)
        if len(name) > 1 or not all(map(index.is_everyday, name)):
            return [each], len(rest) <= len(name)
        if subject == name:
            if {each.kind, to_book(each.kind)} & set(words) - set(name):
                return [each], True
            is_personal = _ABOUT_ONESELF & set(words) and "use" not in words
            return [each], not (is_personal or index.names.named(each.name))
    if subject and not any(map(index.is_everyday, subject)):
        near = [each for each in known.near("".join(subject))[:1] if each.kind in kinds]
        return near, bool(near) and not all(index.is_everyday(index.respelt(word)) for word in subject)
    return [], False


def _title(viewer: Viewer, key: str) -> str:
    """Return the title of a topic, a command or a trait, in the table's words."""
    if key in topics():
        return viewer.voice.own(topics()[key].title)
    trait = known_traits(viewer.table.game.library).by_key.get(key)
    return f"{trait.name} · {viewer.voice.own(trait.what)}" if trait else key


@draws
async def _help(viewer: Viewer, screen: Help) -> Drawn:
    """Draw the help page for a topic or a question, or the `/lookup` page of a trait that it is about."""
    answers = await _answers_to(viewer, screen.topic)
    if not (answers.sure and is_name_hash(answers.keys[0])):
        return _help_page(viewer, screen, answers)
    screen.topic = answers.keys[0]
    drawn = await draw(viewer, LookUp(name=screen.topic))
    if isinstance(drawn, Card):
        _offer_others(viewer, drawn, answers.keys[1:])
    return drawn


def help_page_named(viewer: Viewer, screen: Help) -> Card:
    """Draw the page that a text names, without the search index. Distress still gets the pause."""
    names, typed = help_names(viewer.interaction.client.tree), screen.topic[: limits.LINE]
    if exact := names.named(typed):
        return _help_page(viewer, screen, Ranking(exact, sure=True))
    if distress_in(screen.topic[: limits.FORM_TEXT]) == "likely":
        return _help_page(viewer, screen, Ranking([PAUSE, "safety"], sure=True))
    card = _help_page(viewer, screen, names.search(typed))
    card.hint("This went by names alone. `/help` answers a question in your own words.")
    return card


def _help_page(viewer: Viewer, screen: Help, answers: Ranking) -> Card:
    """Draw the page that best answers a question or, in doubt, what this person can do now, with the runners-up."""
    card = viewer.card()
    keys, sure = answers
    commands = commands_of(viewer.interaction.client.tree)
    sure = sure and not is_name_hash(keys[0])
    found = keys[0] if sure else NOW
    screen.topic = found  # a page's buttons must not hold what was typed
    others = [key for key in keys if key != found]
    card.content = _EMBEDS_OFF
    if not sure:
        card.head(topics()[NOW].title)
        card.line("No page is clearly about that. The first buttons below are the nearest.")
        _offer_others(viewer, card, others)
        card.new_row()
        _next_steps(viewer, card)
    elif found in commands:
        _command(card, found, commands[found])
    else:
        _topic(viewer, card, found)
    if sure and others:
        card.hint("Not what you meant? The next nearest pages are below.")
        _offer_others(viewer, card, others)
    _browsing_menu(card, found, others[:NEAREST_PAGES])
    return card


def _offer_others(viewer: Viewer, card: Card, keys: list[str]) -> None:
    """Add a row of buttons for the next best answers."""
    card.new_row()
    for key in keys[:NEAREST_PAGES]:
        card.button("{title}", Help(topic=key), title=_title(viewer, key))


def _browsing_menu(card: Card, shown: str, on_buttons: Collection[str]) -> None:
    """Add a menu of the pages on the same shelf as the one shown or, on the first page, of the shelves."""
    if shown == NOW:
        shelves = [card.option(name, Help(topic=on_shelf(shelf)[0])) for shelf, name in SHELVES.items()]
        card.menu("Browse the help…", shelves)
        return
    card.button("All topics", Help())
    if shown in topics():
        shelf = topics()[shown].shelf
        keys = [key for key in on_shelf(shelf) if key not in on_buttons]
        pages = [card.option(topics()[key].title, Help(topic=key)) for key in keys]
        card.menu(f"More in “{SHELVES[shelf]}”…", pages)


def _topic(viewer: Viewer, card: Card, key: str) -> None:
    """Write a help topic on a card, with whatever of it depends on this table or this bot."""
    topic = topics()[key]
    card.head(topic.title)
    if key == NOW:
        _next_steps(viewer, card)
        return
    card.lines += card.voice.own(topic.text).strip().split("\n")
    for setting in topic.settings:
        card.line(f"**At this table:** {SETTINGS[setting][getattr(card.settings, setting)]}.")
    if key == PAUSE and viewer.table.guild:
        card.button("⏸️ Pause", Pause(), Style.MAIN)
        card.button("Rule a topic out…", LimitTopicForm())
    elif key == "vocabulary":
        card.lines += [f"• {word} is **{to_book(word)}**" for word in _TWO_NAMED]
    elif key == "privacy" and (url := viewer.interaction.client.settings.privacy_url):
        card.lines.append(f"This bot's own privacy policy: <{url}>")


def _command(card: Card, name: str, command: AnyCommand) -> None:
    """Write a slash command's description and options on a card."""
    card.title = name
    card.line(command.description)
    for option in command.parameters:
        choices = ", ".join(f"`{choice.value}`" for choice in option.choices)
        card.line(
            f"• `{option.display_name}`{' (needed)' * option.required}: {option.description} {choices}".strip()
        )


def _next_steps(viewer: Viewer, card: Card) -> None:
    """Write what this person can do now, given the state of the table."""
    table = viewer.table
    hunt, sheet = table.game.running, table.game.sheets.get(viewer.actor.id)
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
        card.menu("More for the Admin…", list(admin_options(card, Stage.of(board_view(table).hunt))))
    else:
        steps = list(_player_steps(card, hunt, sheet))
        if sheet and sheet.in_hunt:
            card.menu("More for players…", list(player_options(card, Stage.of(board_view(table).hunt))))
    for step in steps:
        card.line(f"• {step}")
    for line in topics()[NOW].text.splitlines():
        card.hint(line)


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
    if scene.rest_vote and yet_to_agree([sheet], scene.rest_votes):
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
        yield "There are no turns: you act once a round, in any order."
        yield "In place of a roll you can use a power, defend an ally or flee."
        yield "After a risk die, `/counter` turns a discovered trauma against the anomaly."
    else:
        yield "There are no turns, so act whenever you like."
        yield "Look for the host, the palace and the three answers. **Leads** on the board has what is known."
        yield "`/rest` asks the group to stop and recover, which raises pressure."
    yield "**Pause** on the board asks everyone to stop, at any time, and nobody learns who asked."
