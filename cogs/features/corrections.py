"""The Admin's screen for putting things right: undo and redo, the tags, the traumas and the players' sheets."""

from collections.abc import Iterator

from cogs.cards import Card
from cogs.controls.buttons import MOST_OPTIONS, AdminScreen, Option
from cogs.controls.forms import Dropdown, ModalForm
from cogs.features.common import fields
from cogs.features.common.screens import AmendRollForm, Panel, ShowSheet
from cogs.features.tables.undo import ShowRestorable
from cogs.screens import Viewer, draws
from rules.features.anomaly import MarkTrauma
from rules.features.tables.undo import Undo
from rules.features.tags import RemoveTag, RevealTag, SlashTag
from rules.features.tension import Pressure, Tension
from rules.intents import living_sheets
from rules.refusal import Refusal
from rules.state.hunt import Hunt


class ShowCorrections(AdminScreen):
    pass


@draws
def _show_corrections(viewer: Viewer, screen: ShowCorrections) -> Card:
    """Offer the Admin every correction that the table allows now."""
    table, hunt = viewer.table, viewer.table.game.running
    card = viewer.secret_card("a")
    card.head("Corrections")
    card.line("**Undo** takes back the last action, and **Redo** returns it with the same dice.")
    card.line("**Restore…** brings back writing or settings.")
    card.line("On a player's sheet you can change any number, or act for them.")
    card.button("Undo", Undo(seen=table.revision))
    card.button("Redo", Undo(redo=True, seen=table.revision))
    card.button("Restore…", ShowRestorable())
    card.button("Back", Panel())
    sheets = [
        card.option("{name}", ShowSheet(who=sheet.owner), name=sheet.name)
        for sheet in living_sheets(table, None)
    ]
    card.menu("Open a player's sheet", sheets[:MOST_OPTIONS])
    if hunt:
        card.menu("Tension, pressure and traumas", list(_hunt_options(card, hunt)))
        card.menu("Tags and opponents", list(_tag_options(card, hunt))[: 2 * MOST_OPTIONS])
    return card


def _hunt_options(card: Card, hunt: Hunt) -> Iterator[Option]:
    """Yield the options that amend the latest roll, move tension or pressure by one, or mark a trauma."""
    if hunt.scene.rolls:
        yield card.option("Amend the latest roll…", AmendRollForm())
    yield card.option("Raise tension", Tension(change=1, scene=hunt.scene.id), "No scene passes")
    if hunt.tension:
        yield card.option("Lower tension", Tension(change=-1, scene=hunt.scene.id))
    yield card.option("Raise pressure", Pressure(), "With all that follows")
    if hunt.pressure:
        yield card.option("Lower pressure", Pressure(change=-1))
    for anomaly in hunt.anomalies:
        for index, state in enumerate(anomaly.traumas):
            number = anomaly.trauma_number(index)
            if state == "discovered":
                told = MarkTrauma(number=number, state="unveiled")
                yield card.option(f"Trauma {number} was told to the anomaly", told)
            if state != "hidden":
                yield card.option(f"Hide trauma {number} again", MarkTrauma(number=number, state="hidden"))


def _tag_options(card: Card, hunt: Hunt) -> Iterator[Option]:
    """Yield the options that slash a tag, and those that show or remove each open one."""
    if _slashable(hunt):
        yield card.option("Slash a tag…", SlashTagForm())
    for tag in hunt.tags:
        if tag.hidden:
            yield card.option("Show {name} to the players", RevealTag(name=tag.id), name=tag.name)
        if not tag.done:
            yield card.option("Remove {name}", RemoveTag(name=tag.id), name=tag.name)


class SlashTagForm(AdminScreen):
    pass


@draws
def _slash_tag_form(viewer: Viewer, screen: SlashTagForm) -> ModalForm:
    """Draw the form in which the Admin adds slashes to a tag, or takes some back."""
    tags = _slashable(viewer.table.hunt)
    if not tags:
        raise Refusal("There is no tag to slash. `/tag add` sets one out.")
    which = Dropdown(name="name", label="Which tag?", options=tags, required=True)
    which.chosen = [*tags] if len(tags) == 1 else []
    change = fields.number("change", "Slashes", 1, hint="A negative number takes some back.", required=True)
    return ModalForm("Slash a tag", SlashTag, {}, [which, change])


def _slashable(hunt: Hunt) -> dict[str, str]:
    """Return the labels of the tags that can be slashed, the open ones first, by what `SlashTag` calls them."""
    names = [hunt.execution_name(anomaly) for anomaly in hunt.anomalies if anomaly.fought]
    tags = sorted(hunt.tags, key=lambda tag: tag.done)[: MOST_OPTIONS - len(names)]
    return {name: name for name in names} | {tag.id: f"{tag.name} {tag.slashes}/{tag.length}" for tag in tags}
