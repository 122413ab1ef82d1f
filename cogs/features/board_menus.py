"""The board's two menus, one for players and one for the Admin, which hold what has no button of its own.

An option acts at once or opens a form, so that nothing here takes more than two steps. Everyone sees both menus, so
they are drawn from a `BoardView`, and whatever is secret appears only in the form. They stay the same throughout a
scene, since an edit that changes them has to send them all again.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cogs.cards import Card
from cogs.controls.buttons import Option
from cogs.features.common.screens import CreateForm, LookUp, ShowDowntime, ShowLeads, ShowOffers
from cogs.features.condition import AssistForm, HarmForm
from cogs.features.corrections import SlashTagForm
from cogs.features.fights.reaction_pages import ReactForm
from cogs.features.fights.rounds import DefendForm
from cogs.features.joining import ShowCast
from cogs.features.leads.clues import ClueForm
from cogs.features.picture_pages import ShowPictures
from cogs.features.recap import ShowRecap
from cogs.features.rolls.roll_forms import CallForm
from cogs.features.scenes import SceneForm, SummonForm
from cogs.features.sheets.advances import ShowAdvances
from cogs.features.sheets.editing import SheetForm
from cogs.features.sheets.sessions import ChooseNextHunt, DebriefForm
from cogs.features.tables.safety import ShowSafety
from cogs.features.tables.settings import ShowSettings
from cogs.features.tags import OpponentForm, TagForm
from cogs.features.trait_use import PickTraitForm
from rules.features.fights.rounds import Flee
from rules.features.joining import GoAway
from rules.state.scene import ReactionKind
from rules.views import HuntView

_REACTIONS: dict[ReactionKind, str] = {
    "complication": "a complication",
    "threat": "a threat",
    "other": "something else",
}


class Stage(NamedTuple):
    """How far play has come, which is all that the menus depend on."""

    hunting: bool = False
    fighting: bool = False
    in_the_palace: bool = False  # the execution scene has begun

    @classmethod
    def of(cls, hunt: HuntView | None) -> "Stage":
        if hunt is None or hunt.ending:
            return cls()
        return cls(True, hunt.fight is not None, hunt.scene_kind == "execution")


def player_options(card: Card, stage: Stage) -> Iterator[Option]:
    """Yield what a player can do during a hunt, or between two."""
    option = card.option
    if stage.hunting:
        yield option("Use a power or an ability…", PickTraitForm())
        yield option("Draw from kit…", PickTraitForm(gear=True))
        if stage.fighting:
            yield option("Defend an ally…", DefendForm())
            yield option("Flee the fight", Flee())
        yield option("Give an ally a die…", AssistForm())
        yield option("Take or heal stress…", SheetForm(part="stress"))
        yield option("Add a clue…", ClueForm())
    else:
        yield option("Answer the XP questions…", DebriefForm())
        yield option("Spend XP or scrip…", ShowAdvances(), "Skills, weapons and all the rest")
        yield option("Buy a power…", ShowOffers(buy="power"))
        yield option("Buy an ability…", ShowOffers(buy="ability"))
        yield option("Buy gear…", ShowOffers(buy="gear"))
        yield option("Between hunts…", ShowDowntime(), "A new agenda, and more")
        yield option("Create a sheet…", CreateForm())
    yield option("Look something up…", LookUp(name=""), "A power, gear or a rule")
    yield option("Recap", ShowRecap())
    yield option("Pictures and handouts", ShowPictures())
    if stage.hunting and not stage.in_the_palace:
        yield option("Ask to summon the anomaly…", SummonForm())
    if stage.hunting:
        yield option("Mark me as away", GoAway(), "You keep your pay, and Join brings you back")
    yield option("My executioners", ShowCast())
    yield option("Safety list", ShowSafety(), "Rule a topic out, anonymously")


def admin_options(card: Card, stage: Stage) -> Iterator[Option]:
    """Yield the Admin's steps that need a form or a list. Those that take one pick are on the panel."""
    option = card.option
    if stage.hunting:
        if stage.fighting:
            for kind, words in _REACTIONS.items():
                yield option(f"React with {words}…", ReactForm(kind=kind), "For the oldest open reaction")
        yield option("Call for a roll…", CallForm())
        yield option("Reveal a lead…", ShowLeads())
        yield option("Deal or heal stress…", HarmForm(part="stress"))
        yield option("Give a hook…", HarmForm(part="hook"))
        yield option("Give an affliction…", HarmForm(part="affliction"))
        yield option("Add a tag or a clock…", TagForm())
        yield option("Slash a tag…", SlashTagForm())
        yield option("Add an opponent…", OpponentForm())
        if not stage.fighting:
            yield option("Start a fight…", SceneForm(kind="conflict"))
        yield option("Next scene…", SceneForm())
        if not stage.in_the_palace:
            yield option("Summon the anomaly…", SummonForm(), "The last fight, in its palace")
    else:
        yield option("Start the next hunt…", ChooseNextHunt())
    yield option("Table settings", ShowSettings())
