"""Which screen follows an action."""

from cogs.controls.buttons import Home
from cogs.controls.part_screens import ShowLead, ShowParts
from cogs.controls.picture_screens import ShowPictures
from cogs.controls.plan_screens import ShowEntries, ShowLoaded, ShowPlan
from cogs.controls.screens import Panel, Screen, SheetScreen, ShowLeads, ShowSettings, ShowSheet, Welcome
from cogs.controls.trait_screens import ShowFirstPicks, ShowKit, ShowTraits
from rules.actions.base import Intent
from rules.actions.hunts import StartHunt
from rules.actions.leads import ConfideLead, RevealLead, WriteLead
from rules.actions.prep import EditEntry, Prepare, SetTrauma
from rules.actions.sheets import CreateSheet
from rules.documents.plan import TRAUMAS
from rules.effects.choices import first_picks
from rules.effects.plans import find_lead
from rules.engine import Outcome
from rules.events.desk import HuntPrepared
from rules.events.sheets import Seated
from rules.events.writing import HuntReplaced
from rules.names import handle

_OF_A_SHEET: dict[Home, type[SheetScreen]] = {
    "s": ShowSheet,
    "f": ShowFirstPicks,
    "k": ShowKit,
    "r": ShowTraits,
}


def home_screen(home: Home, intent: Intent) -> Screen | None:
    where, _, page = home.partition(".")
    screen = _screen_at(where[:1], where[1:], intent)
    if screen:
        screen.page = _number(page)
    return screen


def _number(digits: str) -> int:
    return int(digits) if digits.isdecimal() else 0


def _screen_at(home: str, subject: str, intent: Intent) -> Screen | None:
    """An id has little room for the screen's own fields, so most are read from the action."""
    prepared, which = getattr(intent, "prepared", None), getattr(intent, "which", None)
    match home:
        case "s" | "f" | "k" | "r":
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
        case "q":
            return ShowLoaded(prepared=prepared, start=_number(subject))
        case "h":
            return ShowPictures(prepared=prepared)
        case "e" if isinstance(intent, EditEntry):
            return ShowEntries(group=intent.group, prepared=prepared, which=which)
        case "p":
            second = isinstance(intent, SetTrauma) and intent.number > TRAUMAS
            return ShowPlan(prepared=prepared, which="B" if second else which)
    return None


def sequel(intent: Intent, outcome: Outcome) -> Screen | None:
    """What starting or preparing a hunt, making a sheet or revealing a lead opens, wherever it was done from."""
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
            return ShowLead(name=handle(lead.name))
    by_hand = isinstance(intent, Prepare) and intent.plan is None
    for event in outcome.receipts:
        if isinstance(event, HuntPrepared | HuntReplaced):
            return (ShowPlan if by_hand else ShowLoaded)(prepared=event.id)
    return None
