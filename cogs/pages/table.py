"""Screens that anyone at a table can open."""

from cogs.cards.board import board_card
from cogs.cards.card import GREEN, Card
from cogs.cards.events import private_card
from cogs.cards.events.hunt import CONTENT_NOTE
from cogs.cards.phrases import list_safety
from cogs.controls.screens import AnswerPause, ShowBoard, ShowOdds, ShowSafety, ShowSettings, ThrowInSecret
from cogs.pages.registry import Viewer, draws
from cogs.text.voice import count
from rules.actions.plain_dice import ThrowDice
from rules.actions.table import ChangeSettings
from rules.dice import odds
from rules.views import board_view

# For each setting, what each of its values means.
SETTINGS: dict[str, dict[object, str]] = {
    "vocabulary": {"handbook": "The handbook's words", "book": "The book's words"},
    "execution_base": {base: f"An execution tag is {base} + CAT + pressure" for base in (8, 7, 6)},
    "tension_fills": {
        "third": "Tension fills on its third slash",
        "fourth": "Tension fills on the slash after the third",
    },
    "out_of_control": {
        "past_six": "Out of control on a rise past pressure 6",
        "at_six": "Out of control on reaching pressure 6",
    },
    "overflow": {"at_cap": "Strain overflows at its cap", "over_cap": "Strain overflows only above its cap"},
    "pace": {"live": "Live play: nobody is pinged", "post": "Play by post: whoever must act is pinged"},
    "plain": {False: "Pictures and emoji are on", True: "Plain text: no embeds, pictures or emoji"},
}


@draws
def _show_board(viewer: Viewer, screen: ShowBoard) -> Card:
    if viewer.table.game.hunt is None:
        viewer.table.hunt  # noqa: B018 (refuses)
    card = board_card(board_view(viewer.table))
    card.public = screen.bring_down
    return card


@draws
def _show_odds(viewer: Viewer, screen: ShowOdds) -> Card:
    chances = odds(screen.dice, screen.hard)
    card = viewer.card()
    card.head("Odds on {dice}" + (", hard" if screen.hard else ""), dice=count(screen.dice, "die", "dice"))
    card.lines.append(f"**No success: {float(chances[0]):.1%}** ({chances[0]})")
    for hits in range(1, len(chances)):
        chance = sum(chances[hits:])
        shown = f"{float(chance):.1%}" if chance >= 0.0005 else "under 0.1%"
        card.lines.append(f"**{hits} or more: {shown}** ({chance})")
    if screen.dice == 0:
        card.hint("With no dice you roll two, and the lower counts.")
    return card


@draws
def _throw_in_secret(viewer: Viewer, screen: ThrowInSecret) -> Card:
    events = ThrowDice(die=screen.die, count=screen.count).without_change(
        viewer.table, viewer.actor, viewer.engine.dice
    )
    return private_card(events, viewer.table.desk.settings)


@draws
async def _show_safety(viewer: Viewer, screen: ShowSafety) -> Card:
    card = viewer.card()
    card.head("Safety")
    card.line(CONTENT_NOTE)
    preferences = viewer.table.desk.preferences.model_copy()
    parent = getattr(viewer.interaction.channel, "parent_id", None)
    if parent and not viewer.table.founded:  # a hunt in this thread would take its channel's list too
        preferences.add_topics((await viewer.engine.table(parent, viewer.table.guild)).desk.safety)
    list_safety(card, preferences.safety)
    if not preferences.safety:
        card.line("No topic is listed at this table.")
    card.hint("`/safety limit` adds a topic, and `/safety pause` stops play. Who used either is never kept.")
    return card


@draws
def _answer_pause(viewer: Viewer, screen: AnswerPause) -> Card:
    card = viewer.card()
    card.colour = GREEN
    card.head("Pause over")
    card.content = "Pause over: we skip ahead." if screen.skip else "Pause over: we go on."
    card.line("We skip ahead, past this moment." if screen.skip else "We go on.")
    card.hint("Anyone can pause again at any time.")
    card.public = card.interrupts = True
    card.replaces_source = viewer.interaction.message is not None  # a reply of its own would say who answered
    return card


@draws
def _show_settings(viewer: Viewer, screen: ShowSettings) -> Card:
    card = viewer.card("t")
    card.head("This table's settings")
    options = []
    for setting, value in viewer.table.desk.settings:
        card.line(f"{SETTINGS[setting][value]} (`{setting}:{str(value).lower()}`)")
        for other, meaning in SETTINGS[setting].items():
            if other != value:
                change = ChangeSettings()
                setattr(change, setting, other)
                options.append(card.option(meaning, change))
    if viewer.table.desk.may_host(viewer.actor.id):
        card.menu("Change to…", options)
    return card
