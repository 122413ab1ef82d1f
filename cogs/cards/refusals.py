"""A refusal, with a button for the next step where there is one."""

from collections.abc import Mapping

from msgspec.structs import replace

from cogs.cards.card import RED, Card
from cogs.cards.events import tell
from cogs.cards.events.hunt import join_buttons
from cogs.controls.buttons import MOST_OPTIONS, Style
from cogs.controls.plan_screens import PrepareForm
from cogs.controls.screens import CreateForm, JoinForm, SceneForm, SheetForm, ShowCast
from rules.actions.advances import Advance
from rules.actions.base import Intent
from rules.actions.hunts import DecideFate, StartHunt
from rules.actions.learning import LearnTrait
from rules.actions.roster import Join, Switch
from rules.actions.scenes import NextScene
from rules.actions.traits import Use
from rules.data import TYPES
from rules.effects.fight_end import FightRunning, fight_stamp
from rules.effects.stamps import NumbersChanged
from rules.files.hunt_file import examples
from rules.refusal import (
    InAnotherHunt,
    NameClash,
    NameUnknown,
    NearMiss,
    NeverTold,
    NoHuntChosen,
    NotJoined,
    Refusal,
)
from rules.state.table import Table
from rules.triggers.costs import NotAllowed


def refusal_card(table: Table, refusal: Refusal, intent: Intent | None) -> Card:
    card = Card(table.desk.settings, RED)
    card.line(refusal.template, **refusal.arguments)
    if isinstance(refusal, NotJoined):
        join_buttons(card)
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
        if (
            refusal.strain_pays and replace(intent, name=refusal.key, who=None) == again
        ):  # no id has room for more
            card.button("Pay with strain", replace(again, pay="strain"), Style.MAIN)
    elif isinstance(refusal, NearMiss) and isinstance(intent, Advance | LearnTrait):
        verb = "Buy" if isinstance(intent, Advance) else "Learn"
        for key, name in refusal.meant.items():
            card.button(f"{verb} {{name}}", replace(intent, name=key), name=name)
    elif isinstance(refusal, NoHuntChosen):
        hunt_chooser(card, table, intent.cat if isinstance(intent, StartHunt) else None, refusal.elsewhere)
    return card


def hunt_chooser(card: Card, table: Table, cat: int | None, elsewhere: Mapping[str, str] = {}) -> None:
    """Only for the Admin, or for anyone at a table that has none: it names the prepared hunts."""
    options = [
        card.option("{title}", StartHunt(prepared=key, cat=cat), source, title=plan.label)
        for plans, source in (
            (table.prepared(), "Prepared by you"),
            (examples(), "An example, ready to play"),
        )
        for key, plan in plans.items()
    ]
    options += [
        card.option(
            f"A new {key.title()}",
            StartHunt(type=key, cat=cat),
            f"Born of {kind.theme}. Fill it in as you go.",
        )
        for key, kind in TYPES.items()
    ]
    card.menu("Start a hunt", options)
    copies = [
        card.option("{title}", StartHunt(prepared=key, cat=cat), title=title)
        for key, title in elsewhere.items()
    ]
    card.menu("Start one from your other tables", copies[:MOST_OPTIONS])
    card.button("Prepare one first…", PrepareForm())
