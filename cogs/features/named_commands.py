"""Turns a command that a refusal or a notice names into the button that does the same.

The rules know nothing of buttons, so they name the next step by its command, and this finds its control.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from cogs.cards import Card
from cogs.controls.buttons import Button, SheetScreen, Style
from cogs.features.board import ShowBoard
from cogs.features.common.screens import CreateForm, Help, LookUp, Panel, ShowLeads, ShowPlan, ShowSheet
from cogs.features.condition import HarmForm
from cogs.features.corrections import ShowCorrections, SlashTagForm
from cogs.features.fights.rounds import PartyForm
from cogs.features.joining import ShowCast
from cogs.features.leads.clues import ClueForm
from cogs.features.leads.lead_commands import LeadForm
from cogs.features.picture_pages import ShowPictures
from cogs.features.prep.builder import ShowPrepared
from cogs.features.prep.hunt_files import ExportTemplate
from cogs.features.recap import ShowRecap
from cogs.features.scenes import SceneForm, SummonForm
from cogs.features.sheets.editing import SheetForm
from cogs.features.sheets.learning import LearnForm, ShowTraits
from cogs.features.tables.safety import ShowSafety
from cogs.features.tables.settings import ConfirmErase, ShowSettings
from cogs.features.tables.undo import ShowRestorable
from cogs.features.tags import EditTagForm, OpponentForm, TagForm
from cogs.features.tension import ShowMoves
from cogs.features.trait_use import PickTraitForm
from cogs.messages.layout import ROW_BUTTONS, ROWS, control_rows
from cogs.screens import Viewer
from rules.features.fights.rounds import EndRound
from rules.features.hunts import DecideFate, FailHunt
from rules.features.joining import Join, SameSquad
from rules.features.tables.undo import Undo
from rules.features.tension import Pressure
from rules.features.trait_use import Use
from rules.intents import Intent, still_live
from rules.refusal import Refusal
from rules.state.table import Table


class CommandButton(NamedTuple):
    """The button that stands for a command. `intent` may refuse, if the table has no use for it now."""

    label: str
    intent: Callable[[Table], Intent]
    style: Style = Style.QUIET
    then: str = ""  # the control to use on the screen that it opens, where that is not obvious


def _always(label: str, intent: Intent, style: Style = Style.QUIET) -> CommandButton:
    """Return a control whose intent does not depend on the table."""
    return CommandButton(label, lambda _: intent, style)


_MY_SHEET = _always("My sheet", ShowSheet())
_MY_EXECUTIONERS = _always("My executioners", ShowCast())
_LEADS = _always("Leads", ShowLeads())
_PANEL = _always("Admin panel", Panel())
_CORRECT = _always("Correct…", ShowCorrections())
_SLASH = _always("Slash a tag…", SlashTagForm())
_ADD_TAG = _always("Add a tag or a clock…", TagForm())

CONTROLS = {
    "hunt join": _always("Join", Join(), Style.GOOD),
    "sheet create": _always("Create a sheet", CreateForm()),
    "sheet show": _MY_SHEET,
    "defy": _MY_SHEET,
    "overflow": _MY_SHEET,
    "sheet edit": _always("Name, agenda and notes", SheetForm(part="story")),
    "sheet set": _always("Set a number…", SheetForm(part="number")),
    "scrip": _always("Earn or pay scrip", SheetForm(part="scrip")),
    "sheet learn": _always("Add one by name…", LearnForm()),
    "sheet trait": _always("Write or reword a trait", ShowTraits()),
    "sheet list": _MY_EXECUTIONERS,
    "sheet switch": _MY_EXECUTIONERS,
    "use": _always("Use a power or an ability…", PickTraitForm()),
    "lookup": _always("Look something up…", LookUp(name="")),
    "help": _always("Help", Help()),
    "lead list": _LEADS,
    "lead share": _LEADS._replace(then="Share with the table"),
    "lead reveal": _LEADS._replace(then="Reveal a lead"),
    "lead edit": _LEADS._replace(then="Read or edit a lead"),
    "lead add": _always("Add a lead…", LeadForm()),
    "clue add": _always("Add a clue…", ClueForm()),
    "handout list": _always("Pictures and handouts", ShowPictures()),
    "hunt recap": _always("Recap", ShowRecap()),
    "hunt board": _always("Bring the board down", ShowBoard(bring_down=True)),
    "safety show": _always("Safety list", ShowSafety()),
    "table settings": _always("Table settings", ShowSettings()),
    "table settings plain:False": _always("Table settings", ShowSettings()),
    "table erase": _always("Erase the table…", ConfirmErase()),
    "restore": _always("Restore…", ShowRestorable()),
    "undo": CommandButton("Undo", lambda table: Undo(seen=table.revision)),
    "redo": CommandButton("Redo", lambda table: Undo(redo=True, seen=table.revision)),
    "scene": _always("Next scene…", SceneForm()),
    "scene kind:conflict": _always("Start a fight…", SceneForm(kind="conflict")),
    "summon": _always("Summon the anomaly…", SummonForm()),
    "round": CommandButton(
        "End the round", lambda table: EndRound(round=table.hunt.current_fight().round_id)
    ),
    "party": _always("Choose who is in the fight", PartyForm()),
    "execute": CommandButton(
        "Execute", lambda table: DecideFate(ending="executed", hunt=table.hunt.id), Style.DANGER
    ),
    "hunt fail": CommandButton("The hunt fails", lambda table: FailHunt(hunt=table.hunt.id), Style.DANGER),
    "hunt squad": CommandButton("Same squad as last time", lambda table: SameSquad(hunt=table.hunt.id)),
    "move": _always("Tension move…", ShowMoves()),
    "reaction": _PANEL._replace(then="Waiting for you"),
    "reaction new:True": _PANEL._replace(then="Roll an unprovoked reaction"),
    "trauma reveal": _PANEL._replace(then="More…"),
    "anomaly panel": _PANEL,
    "trauma unveil": _CORRECT,
    "hook slash": _CORRECT._replace(then="Open a player's sheet"),
    "stress": _always("Deal or heal stress…", HarmForm(part="stress")),
    "hook add": _always("Give a hook…", HarmForm(part="hook")),
    "pressure": _CORRECT,
    "pressure change:-1": _always("Lower pressure", Pressure(change=-1)),
    "tag add": _ADD_TAG,
    "tag add hidden:True": _ADD_TAG,
    "tag edit": _always("Rename or resize a tag", EditTagForm()),
    "tag slash": _SLASH,
    "anomaly slash": _SLASH,
    "opponent add": _always("Add an opponent…", OpponentForm()),
    "anomaly edit": _always("Hidden sheet", ShowPlan()),
    "hunt prep": _always("Prepare a hunt…", ShowPrepared()),
    "hunt template": _always("Get the template", ExportTemplate()),
}

# Users' backticks are escaped. Advice that goes on to name an option is about typing, and stays as it is.
NAMED = re.compile(r"(?<![\\`])`/([a-z][^`]*)`(?!,? (?:with|and) `[a-z]| alone)")


def offer_controls(viewer: Viewer, card: Card, about: Intent | None) -> None:
    """Name a control in place of each command in a private card's lines, and add those that the viewer can use.

    `about` is what the card answers. If that was done for another player, their sheet is the one that is offered.
    """
    if viewer.table.guild is None:
        return

    def as_control(named: re.Match[str]) -> str:
        control = _allowing(viewer, about) if named[1] == "use allow:True" else CONTROLS.get(named[1])
        if control is None:
            return named[0]
        label, intent = card.voice.own(control.label), _intent_for(viewer, control, about)
        if isinstance(intent, ShowSheet) and intent.who not in (None, viewer.actor.id):
            label = "Their sheet"
        if shown := [each for each in card.controls if isinstance(each, Button) and each.intent == intent]:
            label = shown[0].label
        elif intent:
            if not _has_room(card):
                return named[0]
            card.controls.append(Button(label, intent, control.style))
        return f"**{control.then}** under " * bool(control.then) + f"**{label.rstrip('…')}**"

    card.lines = [NAMED.sub(as_control, line) if "`/" in line else line for line in card.lines]


def _allowing(viewer: Viewer, refused: Intent | None) -> CommandButton | None:
    """Return the Admin's button that lets a refused use through, or None if an id could not hold that use."""
    if not isinstance(refused, Use):
        return None
    plain = Use(name=refused.name, who=refused.who, ally=refused.ally, pay=refused.pay)
    if viewer.by_admin and plain != replace(refused, asked=False):
        return None

    def allowed(table: Table) -> Use:
        return replace(plain, name=plain.find(table.game, table.desk, viewer.actor)[1].key, allow=True)

    return CommandButton("Allow it", allowed, Style.MAIN)


def _intent_for(viewer: Viewer, control: CommandButton, about: Intent | None) -> Intent | None:
    """Return what a control's button would do for this viewer, or None if it is not theirs to press now."""
    table = viewer.table
    try:
        intent = control.intent(table)
        intent.authorize(table, viewer.actor)
        if isinstance(intent, SheetScreen):
            intent = replace(intent, who=getattr(about, "who", None))
            viewer.sheet(intent.who)
    except Refusal:
        return None
    if isinstance(intent, Use) and not viewer.by_admin:
        return None
    if isinstance(intent, Join | CreateForm):
        own = table.game.sheets.get(viewer.actor.id)
        is_for_another = getattr(about, "who", None) not in (None, viewer.actor.id)
        if is_for_another or (own.present if own else viewer.by_admin):
            return None
    return intent if still_live(intent, table) else None


def _has_room(card: Card) -> bool:
    """Whether one more button fits on a card, without spilling into another message."""
    rows = control_rows(card, 0)
    return len(rows) < ROWS or (
        len(rows) == ROWS and isinstance(rows[-1], list) and len(rows[-1]) < ROW_BUTTONS
    )
