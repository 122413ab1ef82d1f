"""Where a person goes next: the screen that follows an action, and the buttons on a refusal."""

from msgspec.structs import replace

from cogs.cards import RED, Card, tell
from cogs.controls.buttons import Home, Screen, SheetScreen, Style
from cogs.controls.ids import fits_in_id
from cogs.features.common.screens import (
    CreateForm,
    Panel,
    ShowDowntime,
    ShowEntries,
    ShowLeads,
    ShowPart,
    ShowParts,
    ShowPlan,
    ShowSheet,
)
from cogs.features.downtime import ShowVirtues
from cogs.features.hunts import hunt_chooser
from cogs.features.joining import JoinForm, ShowCast, join_buttons
from cogs.features.leads.case_file import ShowLead
from cogs.features.picture_pages import ShowPictures
from cogs.features.prep.hunt_files import ShowLoaded, SortNotes, ask_for_type
from cogs.features.prep.part_pages import after_editing
from cogs.features.prep.random_hunts import ShowRolling
from cogs.features.rolls.roll_forms import RollForm
from cogs.features.scenes import SceneForm
from cogs.features.sheets.editing import SheetForm
from cogs.features.sheets.learning import ShowFirstPicks, ShowKit, ShowTraits
from cogs.features.tables.settings import ShowSettings, Welcome
from rules.documents.plan import TRAUMAS
from rules.engine import Outcome
from rules.events.prep import HuntPrepared, HuntReplaced, PartEdited
from rules.events.sheets import Seated
from rules.features.condition import AddAffliction
from rules.features.hunts import DecideFate, StartHunt, TypeUndecided
from rules.features.joining import Join, Switch
from rules.features.leads import ConfideLead, RevealLead, WriteLead
from rules.features.prep.builder import EditEntry, Prepare, SetTrauma
from rules.features.prep.parts import EditPart, PrepareOpponent
from rules.features.prep.random_hunts import RollHunt
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.sheets.advances import Advance
from rules.features.sheets.editing import CreateSheet
from rules.features.sheets.learning import LearnTrait
from rules.features.trait_use import Use
from rules.intents import Intent
from rules.mechanics.characters import first_picks
from rules.mechanics.plans import find_lead
from rules.mechanics.stamps import NumbersChanged
from rules.mechanics.tags import FightRunning, fight_stamp
from rules.mechanics.targets import NO_TARGET
from rules.names import name_hash
from rules.refusal import (
    InAnotherHunt,
    NameClash,
    NameUnknown,
    NearMiss,
    NeverTold,
    NoHuntChosen,
    NotAlive,
    NotJoined,
    Refusal,
    TargetUnclear,
)
from rules.state.table import Table
from rules.triggers.costs import NotAllowed

_OF_A_SHEET: dict[Home, type[SheetScreen]] = {
    "s": ShowSheet,
    "f": ShowFirstPicks,
    "k": ShowKit,
    "r": ShowTraits,
    "b": ShowDowntime,
    "v": ShowVirtues,
}


def home_screen(home: Home, intent: Intent) -> Screen | None:
    """Return the screen that an action was done from, at the same page, so that it can be drawn again."""
    where, _, page = home.partition(".")
    screen = _screen_at(where[:1], where[1:], intent)
    if screen:
        screen.page = _number(page)
    return screen


def _number(digits: str) -> int:
    """Read digits as a number, or return 0 for anything else."""
    return int(digits) if digits.isdecimal() else 0


def _screen_at(home: str, subject: str, intent: Intent) -> Screen | None:
    """Return the screen that a home's letter stands for.

    An id has little room, so most of its fields come from the action.
    """
    prepared, which = getattr(intent, "prepared", None), getattr(intent, "which", None)
    match home:
        case "s" | "f" | "k" | "r" | "b" | "v":
            return _OF_A_SHEET[home](who=getattr(intent, "who", None))
        case "a":
            return Panel()
        case "t":
            return ShowSettings()
        case "l":
            return ShowLeads(prepared=prepared, start=_number(subject))
        case "d":
            gone = isinstance(intent, WriteLead) and intent.remove
            return ShowLeads(prepared=prepared) if gone else ShowLead(name=subject, prepared=prepared)
        case "o":
            return ShowParts(prepared=prepared)
        case "w":
            return Welcome()
        case "g":
            return ShowPart(part=subject, prepared=prepared)
        case "q":
            return ShowLoaded(prepared=prepared, start=_number(subject))
        case "x":
            return ShowRolling(prepared=prepared, which=which)
        case "n":
            return SortNotes(prepared=prepared, start=_number(subject))
        case "h":
            return ShowPictures(prepared=prepared)
        case "e" if isinstance(intent, EditEntry):
            return ShowEntries(group=intent.group, prepared=prepared, which=which)
        case "p":
            second = isinstance(intent, SetTrauma) and intent.number > TRAUMAS
            return ShowPlan(prepared=prepared, which="B" if second else which)
    return None


def sequel(intent: Intent, outcome: Outcome) -> Screen | None:
    """Return the screen that an action opens wherever it was done from, such as a new sheet's first picks."""
    if isinstance(intent, StartHunt) and outcome.changed and outcome.table.game.running:
        return Welcome()
    if isinstance(intent, CreateSheet) and intent.skills is None:
        made = (each.who.id for each in outcome.public if isinstance(each, Seated) and each.how == "created")
        if any(first_picks(outcome.table.game.sheets[owner]) for owner in made):
            return ShowFirstPicks()
    if isinstance(intent, RevealLead | ConfideLead) and outcome.changed:
        plan = outcome.table.hunt.plan
        lead = find_lead(plan, intent.name)
        if lead.notes or lead.gives or lead.handouts or any(plan.links_of(lead).values()):
            return ShowLead(name=name_hash(lead.name))
    by_hand = isinstance(intent, Prepare) and intent.plan is None
    for event in outcome.receipts:
        if isinstance(event, PartEdited) and isinstance(intent, EditPart | PrepareOpponent):
            return after_editing(event, intent.prepared)
        if isinstance(event, HuntPrepared) and isinstance(intent, RollHunt):
            return ShowRolling(prepared=event.id)
        if isinstance(event, HuntPrepared | HuntReplaced):
            return (ShowPlan if by_hand else ShowLoaded)(prepared=event.id)
    return None


def refusal_card(table: Table, refusal: Refusal, intent: Intent | None) -> Card:
    """Draw a refusal, with a button for the next step where there is one."""
    card = Card(table.desk.settings, RED)
    card.line(refusal.template, **refusal.arguments)
    if isinstance(refusal, NotJoined):
        join_buttons(card)
    elif isinstance(refusal, NotAlive):
        card.button("New executioner", CreateForm(), Style.MAIN)
        card.button("My executioners", ShowCast())
    elif isinstance(refusal, NeverTold) and isinstance(intent, DecideFate):
        card.button("It was told: spare it", replace(intent, told=True, hunt=table.hunt.id), Style.GOOD)
    elif isinstance(refusal, NumbersChanged):
        tell(card, [refusal.now])
        card.pings = []
    elif isinstance(refusal, FightRunning) and isinstance(intent, NextScene):
        if intent.name or intent.fighters:  # no id has room for typed words
            card.button("Start the new fight…", SceneForm(), Style.DANGER)
        else:
            agreed = replace(intent, scene=None, stamp=fight_stamp(table.hunt))
            card.button("Start the new fight", agreed, Style.DANGER)
    elif isinstance(refusal, InAnotherHunt):
        card.button("Bring {name} here", Switch(name=refusal.character), Style.MAIN, **refusal.arguments)
        card.button("Play another of mine…", ShowCast())
        card.button("Join with a blank sheet", Join(fresh=True))
        card.button("Make a new executioner…", CreateForm())
    elif isinstance(refusal, NameUnknown):
        card.button("Rename {name}…", SheetForm(part="story"), **refusal.arguments)
        card.button("Join as someone new…", JoinForm())
        card.button("My executioners", ShowCast())
    elif isinstance(refusal, NameClash) and isinstance(intent, Join | Switch):
        card.button("Join under another name…", JoinForm(character=refusal.character), Style.MAIN)
        card.button("My executioners", ShowCast())
    elif isinstance(refusal, NotAllowed) and isinstance(intent, Use):
        again = Use(name=refusal.key, ally=intent.ally)
        # No id has room for more.
        if refusal.strain_pays and replace(intent, name=refusal.key, who=None) == again:
            card.button("Pay with strain", replace(again, pay="strain"), Style.MAIN)
    elif isinstance(refusal, NearMiss) and isinstance(intent, Advance | LearnTrait | AddAffliction):
        verb = {Advance: "Buy", LearnTrait: "Learn", AddAffliction: "Gain"}[type(intent)]
        for key, name in refusal.meant.items():
            card.button(f"{verb} {{name}}", replace(intent, name=key), name=name)
    elif isinstance(refusal, TypeUndecided) and refusal.plan.id in table.prepared():
        card.home = "q0"
        ask_for_type(card, refusal.plan, refusal.plan.id)
    elif isinstance(refusal, TargetUnclear) and isinstance(intent, Roll) and not isinstance(intent, Use):
        _offer_targets(card, table, intent)
    elif intent == Roll() and table.game.running:
        card.button("🎲 Roll", RollForm(), Style.MAIN)
    elif isinstance(refusal, NoHuntChosen):
        hunt_chooser(card, table, intent.cat if isinstance(intent, StartHunt) else None, refusal.elsewhere)
    return card


def _offer_targets(card: Card, table: Table, roll: Roll) -> None:
    """Add a button that makes a roll against each anomaly, and one against nothing, unless an id cannot hold it."""
    roll = replace(roll, rolled=roll.rolled and roll.rolled.replace(",", " "))
    has_words = roll.note or roll.teamwork or roll.hook or roll.tick or (roll.rolled or "").strip("123456 ")
    if has_words or not fits_in_id(table.id, card.home, replace(roll, target=NO_TARGET)):
        return
    for anomaly in table.hunt.fighting():
        aimed = replace(roll, target=str(anomaly.key))
        card.button(f"Against {table.hunt.execution_name(anomaly)}", aimed, Style.MAIN)
    card.button("Against nothing", replace(roll, target=NO_TARGET))
