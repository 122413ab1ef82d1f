"""Finds the function that draws a screen, and gives it a `Viewer` to work from."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from cogs.cards import AMBER, INK, Card
from cogs.controls.buttons import Home, Screen
from cogs.controls.forms import ModalForm
from cogs.messages.api import Interaction
from cogs.text.voice import Voice, voice_of
from rules.context import Actor, own_sheet
from rules.documents.plan import Plan
from rules.engine import Engine
from rules.intents import PlanAction, SheetAction
from rules.mechanics.plans import find_plan
from rules.mechanics.stamps import character_stamp
from rules.state.sheet import Sheet
from rules.state.table import Table

S = TypeVar("S", bound=Screen)
Drawn = Card | ModalForm


class NamesPlan(Protocol):
    """Any screen that is about one hunt's plan."""

    prepared: str | None  # a prepared hunt's title or id. None: the running hunt


class Viewer(Struct):
    """Someone looking at a table: all that a screen or an autocomplete has to work from."""

    table: Table
    actor: Actor
    engine: Engine
    interaction: Interaction

    @property
    def by_admin(self) -> bool:
        """Whether the viewer is the table's Admin or a co-Admin."""
        return self.actor.id in self.table.desk.admins

    @property
    def voice(self) -> Voice:
        """The wording that this table has chosen: its vocabulary, and whether it is plain text."""
        settings = self.table.desk.settings
        return voice_of(settings.vocabulary, settings.plain)

    def card(self, home: Home = "") -> Card:
        """Begin an empty card in the table's settings."""
        return Card(self.table.desk.settings, INK, home)

    def secret_card(self, home: Home = "") -> Card:
        """Begin an empty card in the colour that marks the Admin's secrets."""
        return Card(self.table.desk.settings, AMBER, home)

    def sheet(self, who: int | None) -> Sheet:
        """Return the viewer's own sheet or, for an Admin, the one that `who` names."""
        return own_sheet(self.table.game, self.table.desk, self.actor, who)

    def plan(self, screen: NamesPlan) -> tuple[str | None, Plan]:
        """Return the key and the plan that a screen names. The running hunt's key is None.

        The key is also put on the screen, so that no button made from it holds a typed title.
        """
        screen.prepared, plan = find_plan(self.table, screen.prepared, or_last=True)
        return screen.prepared, plan


PAGES: dict[type[Screen], Callable[[Viewer, Any], Drawn | Awaitable[Drawn]]] = {}


def draws(
    page: Callable[[Viewer, S], Drawn | Awaitable[Drawn]],
) -> Callable[[Viewer, S], Drawn | Awaitable[Drawn]]:
    """Register a function as the one that draws its type of `screen`."""
    PAGES[page.__annotations__["screen"]] = page
    return page


async def draw(viewer: Viewer, screen: Screen) -> Drawn:
    """Check that the viewer may see a screen, and draw it as a card or a form."""
    screen.authorize(viewer.table, viewer.actor)
    drawn = PAGES[type(screen)](viewer, screen)
    drawn = drawn if isinstance(drawn, Card | ModalForm) else await drawn
    if isinstance(drawn, ModalForm):
        drawn.fixed = {**drawn.fixed, **_subject_of(drawn, viewer.table)}
    return drawn


def _subject_of(form: ModalForm, table: Table) -> dict[str, str]:
    """Return the fields that tie a form to its executioner or hunt, which could be replaced while it is open."""
    who, hunt = form.fixed.get("who"), table.game.running
    if issubclass(form.kind, SheetAction) and isinstance(who, int) and who in table.game.sheets:
        return {"whose": character_stamp(table.game.sheets[who])}
    if issubclass(form.kind, PlanAction) and form.fixed.get("prepared") is None and hunt:
        return {"prepared": hunt.plan.id}
    return {}
