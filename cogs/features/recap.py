"""`/hunt recap`: this hunt or a past one, retold from its log."""

import asyncio
from collections.abc import Iterable

from cogs.cards import Card, Upload, tell
from cogs.controls.buttons import MOST_OPTIONS, Screen
from cogs.features.common.phrases import scene_heading
from cogs.features.leads.clues import clue_lines
from cogs.features.prep.hidden_sheet import plan_lines
from cogs.screens import Viewer, draws
from cogs.text.voice import count, timestamp
from rules.documents.plan import Plan
from rules.documents.preferences import TableSettings
from rules.events import fights, rolls, sheets, tables, traits
from rules.events.base import Event
from rules.events.downtime import BondsOpen
from rules.events.hunts import (
    AllFallen,
    EndingAsked,
    HuntBegan,
    LeftOut,
    SafetyBriefed,
    SquadOpened,
    SummonAsked,
)
from rules.events.leads import ClueAdded, LeadConfided, LeadPassed
from rules.events.log import KINDS, read_events, read_public
from rules.events.prep import NotesDue, PressureReached
from rules.events.scenes import (
    MoveSpent,
    PressureFelt,
    RestAsked,
    RestDeclined,
    RestDiceRolled,
    RestDiceSpent,
    SceneBegan,
    TagChanged,
    TagEnded,
    TagRenamed,
    TagShown,
    TargetTaken,
)
from rules.features.leads import clues_of
from rules.names import pick
from rules.refusal import Refusal
from rules.state.table import Game
from rules.store import LogEntry

# Someone back after a week needs none of these, so the card leaves them to the file. Any other event is told.
_ROUTINE: tuple[type[Event], ...] = (
    *(kind for kind in KINDS if kind.__module__ in (rolls.__name__, tables.__name__, traits.__name__)),
    *(fights.ReactionOpened, fights.ReactionAwaited, fights.Reacted, fights.ReactionsLapsed),
    *(fights.ReactionWithdrawn, fights.CounterWaived, fights.StressSplit, fights.ComplicationSet),
    *(fights.Threatened, fights.ThreatEnded, fights.SevereChoiceDue, fights.Defended),
    *(fights.RoundBegan, fights.RoundComplete, fights.ActedTwice, fights.NoFoeLeft),
    *(SafetyBriefed, EndingAsked, SummonAsked, SquadOpened, LeftOut, AllFallen, BondsOpen),
    *(RestAsked, RestDeclined, RestDiceRolled, RestDiceSpent, TagChanged, TagRenamed, LeadPassed),
    *(sheets.Harmed, sheets.HarmAmended, sheets.ScripNoted, sheets.HookChanged, sheets.NumberChanged),
    *(sheets.DebriefOpened, sheets.Debriefed, sheets.PayWaits, sheets.RemainsAsked, sheets.AdvanceReady),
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
    TargetTaken,
    NotesDue,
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
    story_lines(card, actions, [entry.request for entry in entries])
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


def story_lines(card: Card, actions: Actions, requests: list[int]) -> None:
    """Retell a hunt's actions on a card, scene by scene, with the rolls only counted. `requests` date them."""
    rolled, dying = 0, set[int]()
    if requests and requests[0]:
        card.line(
            "Begun {first}, last played {last}.",
            first=timestamp(requests[0], "D"),
            last=timestamp(requests[-1]),
        )
    for events, request in zip(actions, requests, strict=True):
        for event in events:
            if isinstance(event, SceneBegan):
                _count_rolls(card, rolled)
                rolled = 0
                scene_heading(card, event.number, event.kind, event.name)
                card.lines[-1] += f" · {timestamp(request, 'f')}" if request else ""
            elif isinstance(event, sheets.DeathLooms) and event.who.id in dying:
                continue  # each further hit asks again
            elif _is_news(event):
                card.lines += filter(None, _lines(card.settings, [event], settled=True))
            if isinstance(event, sheets.DeathLooms):
                dying.add(event.who.id)
            elif isinstance(event, sheets.DeathAverted | sheets.Died):
                dying.discard(event.who.id)
            rolled += isinstance(event, rolls.Rolled)
    _count_rolls(card, rolled)


def _is_news(event: Event) -> bool:
    """Whether an event belongs in the story of a hunt, and not only in its full log."""
    match event:
        case sheets.NumberChanged(number="injuries"):
            return event.after > event.before
        case sheets.HookChanged():
            return event.before is None
        case sheets.Seated(how="away" | "back") | sheets.Gained(what="item"):
            return False
    return not isinstance(event, _ROUTINE)


def recap_as_markdown(settings: TableSettings, title: str, actions: Actions, appendix: list[str]) -> str:
    """Write a hunt's whole log as a Markdown document."""
    paragraphs = [f"# {title}"]
    for events in actions:
        lines = _lines(settings, events)
        if lines and isinstance(events[0], SceneBegan | HuntBegan):
            lines[0] = "## " + lines[0][2:-2]
        paragraphs += lines
    return "\n\n".join(text.replace("\n", "  \n") for text in (*paragraphs, *appendix) if text) + "\n"


def _lines(settings: TableSettings, events: list[Event], *, settled: bool = False) -> list[str]:
    """Return the lines that a card would show for these events, at first or once all its waits are `settled`."""
    card = tell(Card(settings), events)
    for wait in (each for each in card.waits if settled and each.words):
        card.lines = ["\n".join(card.lines).replace(wait.words, wait.settled)]
    return [f"**{card.title}**", *card.lines] if card.title else card.lines


def _count_rolls(card: Card, rolled: int) -> None:
    """Add a line that says how many rolls were made, if any were."""
    if rolled:
        card.line("*{rolls}*", rolls=count(rolled, "roll"))
