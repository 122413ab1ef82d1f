"""`/hunt recap`: this hunt or a past one, retold from its log."""

import asyncio
from collections.abc import Iterable

from cogs.cards import Card, Upload, tell
from cogs.controls.buttons import MOST_OPTIONS, Screen
from cogs.features.common.phrases import scene_heading
from cogs.features.leads.clues import clue_lines
from cogs.features.prep.hidden_sheet import plan_lines
from cogs.screens import Viewer, draws
from cogs.text.voice import count
from rules.documents.plan import Plan
from rules.documents.preferences import TableSettings
from rules.events import base, rolls, sheets
from rules.events.base import Event
from rules.events.fights import Countered, SevereRolled
from rules.events.hunts import (
    AnomalyChanged,
    AnomalyKnown,
    AnswerPosted,
    FactRevealed,
    HuntBegan,
    HuntEnded,
    MercyReached,
    Summoned,
    TraumaChanged,
)
from rules.events.leads import ClueAdded, LeadConfided, LeadRevealed
from rules.events.log import read_events, read_public
from rules.events.prep import Described, PressureReached
from rules.events.scenes import (
    ControlChanged,
    MoveSpent,
    PressureFelt,
    RestBegan,
    SceneBegan,
    TagChanged,
    TagEnded,
    TagShown,
    TensionFilled,
)
from rules.features.leads import clues_of
from rules.names import pick
from rules.refusal import Refusal
from rules.state.table import Game
from rules.store import LogEntry

# What someone back after a week needs. The file has everything.
_STORY = (
    *(base.Narrated, LeadRevealed, LeadConfided, Countered, SevereRolled),
    *(HuntBegan, AnomalyKnown, TagEnded, ControlChanged, AnomalyChanged),
    *(MercyReached, Summoned, TraumaChanged, AnswerPosted, FactRevealed),
    *(HuntEnded, RestBegan, TensionFilled, MoveSpent, PressureFelt),
    *(Described, PressureReached),
    *(sheets.BrinkReached, sheets.Died, sheets.Overflowed, sheets.Resisted, sheets.Gained),
)
# The private events that belong to the hunt, and not to someone's desk.
SECRETS = (
    LeadConfided,
    MoveSpent,
    PressureFelt,
    TagShown,
    TagChanged,
    TagEnded,
    PressureReached,
    sheets.HookDue,
)

Actions = Iterable[list[Event]]


def hunts(game: Game) -> dict[str, str]:
    """Return every hunt's name by its id, the latest first. Titles and types are public."""
    named = {
        past.id: f"{n}. {past.title or past.type} ({past.ending})" for n, past in enumerate(game.past, 1)
    }
    if running := game.running:
        named[running.id] = f"{len(named) + 1}. {running.plan.title or running.plan.anomalies[0].type_name}"
    return dict(reversed(named.items()))


class ShowRecap(Screen):
    hunt: str | None = None
    share: bool = False


@draws
async def _show_recap(viewer: Viewer, screen: ShowRecap) -> Card:
    """Tell the story of a hunt so far, from the table's log."""
    named = hunts(viewer.table.game)
    if not named:
        raise Refusal("No hunt has been played here, so there is nothing to recap. `/hunt start` begins one.")
    key = screen.hunt or next(iter(named))
    if key not in named:
        spellings = [(text, key) for key, name in named.items() for text in (name, name.partition(" ")[2])]
        key = pick(key, spellings, "hunt")
    screen.hunt = key  # the next page is of this hunt, and its button must not hold what was typed
    secret = viewer.by_admin and not screen.share
    card = viewer.secret_card() if secret else viewer.card()
    card.public = screen.share
    card.head("Recap: {name}", name=named[key].partition(" ")[2])
    entries = await viewer.engine.store.entries(viewer.table.id, key)
    await asyncio.to_thread(_retell, viewer, card, key, entries, secret)
    if not screen.share:
        others = [
            card.option("{name}", ShowRecap(hunt=other), name=name)
            for other, name in named.items()
            if other != key
        ]
        card.menu("Another hunt", others[:MOST_OPTIONS])
    return card


def _retell(viewer: Viewer, card: Card, key: str, entries: list[LogEntry], secret: bool) -> None:
    """Write the story of a hunt on a card from its log, and attach the whole as a Markdown file."""
    actions: list[list[Event]] = []
    table = viewer.table
    running = table.game.running
    hunt = running if running and running.id == key else None
    filed = next((past.plan for past in table.game.past if past.id == key), None)
    plan = (
        hunt.plan
        if hunt
        else table.documents.get(Plan, filed)
        if filed and filed in table.plan_labels()
        else None
    )
    for entry in entries:
        # Clues are told as they now stand, and not as they were first written.
        events: list[Event] = [
            each for each in read_public(entry.public, entry.format) if not isinstance(each, ClueAdded)
        ]
        if secret:
            events += [each for each in read_events(entry.private, entry.format) if isinstance(each, SECRETS)]
        actions.append(events)
    story_lines(card, actions)
    clues = Card(card.settings)
    clue_lines(clues, clues_of(table, key))
    if clues.lines:
        card.head("The players' clues")
        card.lines += clues.lines
        clues.lines.insert(0, "## The players' clues")
    secrets = Card(card.settings)
    if secret and plan:
        plan_lines(secrets, plan, hunt)
        card.head("The secrets")
        card.lines += secrets.lines
        secrets.lines.insert(0, "## The secrets")
    card.upload = Upload(
        "recap.md",
        recap_as_markdown(card.settings, card.title, actions, [*clues.lines, *secrets.lines]).encode(),
    )


def story_lines(card: Card, actions: Actions) -> None:
    """Retell a hunt's actions on a card, scene by scene, with the rolls only counted."""
    rolled = 0
    for event in (event for events in actions for event in events):
        if isinstance(event, SceneBegan):
            _count_rolls(card, rolled)
            rolled = 0
            scene_heading(card, event.number, event.kind, event.name)
        elif isinstance(event, _STORY):
            card.lines += filter(None, _lines(card.settings, [event]))
        rolled += isinstance(event, rolls.Rolled)
    _count_rolls(card, rolled)


def recap_as_markdown(settings: TableSettings, title: str, actions: Actions, appendix: list[str]) -> str:
    """Write a hunt's whole log as a Markdown document."""
    paragraphs = [f"# {title}"]
    for events in actions:
        lines = _lines(settings, events)
        if lines and isinstance(events[0], SceneBegan | HuntBegan):
            lines[0] = "## " + lines[0][2:-2]
        paragraphs += lines
    return "\n\n".join(text.replace("\n", "  \n") for text in (*paragraphs, *appendix) if text) + "\n"


def _lines(settings: TableSettings, events: list[Event]) -> list[str]:
    """Return the lines of text that a card would show for these events."""
    card = Card(settings)
    tell(card, events)
    return [f"**{card.title}**", *card.lines] if card.title else card.lines


def _count_rolls(card: Card, rolled: int) -> None:
    """Add a line that says how many rolls were made, if any were."""
    if rolled:
        card.line("*{rolls}*", rolls=count(rolled, "roll"))
