"""A player's sheet, and what they can do from it."""

import asyncio
from math import ceil

from cogs.cards.card import Card, Upload
from cogs.cards.events.conflict import vitriol_buttons
from cogs.cards.events.sheets import dying_buttons, overflow_buttons, place_mark_menu
from cogs.cards.sheet import sheet_lines
from cogs.controls.buttons import MOST_OPTIONS, Option, Style
from cogs.controls.screens import (
    CreateForm,
    DebriefForm,
    ExportSheet,
    RestForm,
    SheetForm,
    ShowAdvances,
    ShowSheet,
)
from cogs.controls.trait_screens import HabitsForm, ShowFirstPicks, ShowKit, ShowTraits
from cogs.messages.layout import ROWS, has_pages
from cogs.pages.exports import attach_export, kept_sizes
from cogs.pages.registry import Viewer, draws
from cogs.pages.sheet_traits import use_menu
from rules.actions.condition import Burst, ClearAffliction, ClearHook, SlashHook, Stress
from rules.actions.traits import habit_boxes
from rules.effects.choices import first_picks
from rules.effects.debrief import advance_cost
from rules.effects.marks import unplaced_mark
from rules.effects.stamps import character_stamp
from rules.files.sheet_file import write_sheet
from rules.names import handle
from rules.state.sheet import Sheet
from rules.traits.index import holder_of


@draws
def _show_sheet(viewer: Viewer, screen: ShowSheet) -> Card:
    sheet = viewer.sheet(screen.who)
    card = viewer.card("" if screen.share else "s")
    sheet_lines(card, viewer.table.game, sheet)
    card.public = screen.share
    if screen.share:
        return card
    if sheet.life != "alive":
        if sheet.owner == viewer.actor.id:
            card.button("New executioner", CreateForm(), Style.MAIN)
        card.button("Export", ExportSheet(who=screen.who))
        return card
    _waiting_buttons(viewer, card, sheet, screen.who)
    is_waited_on = bool(card.controls)
    card.new_row()
    changes = _changes(viewer, card, sheet, screen.who)
    if viewer.table.game.running and sheet.may_act:
        seen = sheet.stamp
        card.button("+1 stress", Stress(amount=1, who=screen.who, seen=seen))
        if sheet.now.stress:
            card.button("−1 stress", Stress(amount=-1, who=screen.who, seen=seen))
        game = viewer.table.game
        # The other rows: these buttons, any that wait, the changes, and the buttons of a long sheet's pages.
        rows = min(2, ROWS - 1 - is_waited_on - ceil(len(changes) / MOST_OPTIONS) - has_pages(card))
        holder = holder_of(game, sheet)
        use_menu(card, "Use…", game, holder, holder.traits, screen.who, rows * MOST_OPTIONS)
    card.menu("Change…", changes)
    return card


def _waiting_buttons(viewer: Viewer, card: Card, sheet: Sheet, who: int | None) -> None:
    whose = character_stamp(sheet)  # a private card keeps its buttons after the choice is over
    if sheet.now.dying:
        dying_buttons(card, sheet.who, whose)
    elif sheet.now.vitriol:
        vitriol_buttons(card, sheet.who, whose)
    elif sheet.overflowing:
        overflow_buttons(card, sheet.who, whose)
    else:
        if sheet.unfinished and sheet.owner == viewer.actor.id:
            card.button("Fill in my sheet", CreateForm(), Style.MAIN)
        if unplaced_mark(sheet):
            place_mark_menu(card, sheet.who, whose)
        if sheet.now.rest and sheet.now.rest.marked:
            card.button("Spend rest dice…", RestForm(who=who), Style.MAIN)
        if sheet.debriefs:
            card.button("Answer the XP questions", DebriefForm(who=who), Style.MAIN)
        if sheet.xp >= advance_cost(sheet):
            card.button("Advance…", ShowAdvances(who=who), Style.GOOD)


def _changes(viewer: Viewer, card: Card, sheet: Sheet, who: int | None) -> list[Option]:
    options = []
    if first_picks(sheet) and not sheet.missions:
        options.append(card.option("Pick an agenda, a defiance and powers", ShowFirstPicks(who=who)))
    if viewer.table.game.running:
        options += [
            card.option("Take or heal stress", SheetForm(part="stress", who=who)),
            card.option("Draw from kit", SheetForm(part="kit", who=who)),
            *_paying_by_hand(card, sheet, who),
            card.option("Gain a hook", SheetForm(part="hook", who=who)),
            card.option("Gain an affliction", SheetForm(part="affliction", who=who)),
        ]
    options += [
        card.option("Gain or lose strain", SheetForm(part="strain", who=who)),
        card.option("Set a skill or another number", SheetForm(part="number", who=who)),
        card.option("Name, agenda and notes", SheetForm(part="story", who=who)),
        card.option("Defiances, powers, kit and marks", SheetForm(part="powers", who=who)),
        card.option("Write, reword or forget a trait", ShowTraits(who=who)),
        card.option("Gear and its costs", ShowKit(who=who)),
        card.option("Spend XP or scrip", ShowAdvances(who=who)),
        card.option("Earn or pay scrip", SheetForm(part="scrip", who=who)),
        card.option("Show it to the table", ShowSheet(share=True, who=who)),
        card.option("Export as a file", ExportSheet(who=who)),
    ]
    if habit_boxes(viewer.table.game, sheet):
        options.append(
            card.option("Standing conditions", HabitsForm(who=who), "Set one to always, or never ask")
        )
    return options + _hooks_and_afflictions(card, sheet, who)


def _paying_by_hand(card: Card, sheet: Sheet, who: int | None) -> list[Option]:
    """Offer to pay for something that is not on the sheet. A trait in the Use… menu asks how it is paid for."""
    aside, seen = "Not for a power under Use…, which pays for itself", sheet.stamp
    spend = card.option("Mark a burst as spent", Burst(who=who, seen=seen), aside)
    strain = card.option("Gain 1d3 strain for a burst", Burst(payment="strain", who=who, seen=seen), aside)
    return [spend, strain] if sheet.bursts else [strain]


def _hooks_and_afflictions(card: Card, sheet: Sheet, who: int | None) -> list[Option]:
    options, whose = [], character_stamp(sheet)
    seen = sheet.stamp if sheet.now.hooks else None
    for hook in sheet.now.hooks:
        if not hook.due:
            slash = SlashHook(name=handle(hook.name), who=who, seen=seen)
            options.append(card.option("Slash {name}", slash, name=hook.name))
        clear = ClearHook(name=handle(hook.name), who=who, whose=whose)
        options.append(card.option("Clear {name}", clear, "A hook", name=hook.name))
    for name in sheet.now.afflictions:
        cure = ClearAffliction(name=handle(name), who=who, whose=whose)
        options.append(card.option("Clear {name}", cure, "An affliction", name=name))
    return options


@draws
async def _export_sheet(viewer: Viewer, screen: ExportSheet) -> Card:
    sheet = viewer.sheet(screen.who)
    card = viewer.card()
    card.line(
        "Here is **{name}**. Edit it in any text editor, and `/sheet import` it anywhere.", name=sheet.name
    )
    sizes = await kept_sizes(viewer, sheet.character.picture_ids())
    text = await asyncio.to_thread(write_sheet, sheet)
    await attach_export(viewer, card, screen, Upload("sheet.toml", text.encode()), sizes)
    return card
