"""Inputs that several forms share. Labels are ours, and get the table's vocabulary when the form is sent."""

from collections.abc import Iterable, Mapping
from typing import Any

from cogs.controls.buttons import MOST_OPTIONS
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, TextBox
from cogs.features.common.phrases import TICKS
from cogs.features.common.trait_phrases import box_name, changes_words, move_gist
from cogs.screens import Viewer
from rules import limits
from rules.documents.effect import UseKind
from rules.mechanics.opponents import SIZES, offered_presets
from rules.mechanics.targets import NO_TARGET, targets
from rules.names import excerpt, name_hash
from rules.refusal import Refusal
from rules.state.sheet import Sheet
from rules.traits.boxes import TraitBox
from rules.triggers.foes import FoeMove

DIGITS = 4


def number(
    name: str, label: str, value: int | None = None, *, hint: str = "", required: bool = False
) -> TextBox:
    """Return a text box for a whole number."""
    shown = "" if value is None else str(value)
    return TextBox(name=name, label=label, most=DIGITS, value=shown, hint=hint, required=required)


def short(name: str, label: str, *, hint: str = "", required: bool = False) -> TextBox:
    """Return a one-line text box for a name."""
    return TextBox(name=name, label=label, most=limits.NAME, hint=hint, required=required)


def prose(name: str, label: str, *, hint: str = "") -> TextBox:
    """Return an empty text box of several lines."""
    return TextBox(name=name, label=label, most=limits.TEXT, long=True, hint=hint)


def edit(name: str, label: str, value: str, most: int = limits.TEXT, *, hint: str = "") -> TextBox:
    """Return a text box that starts with a value, and is submitted only if that is changed."""
    return TextBox(
        name=name, label=label, most=most, value=value, long=most > limits.LINE, hint=hint, edits=True
    )


def section(name: str, label: str, value: str, *, hint: str = "") -> TextBox:
    """Return a box that edits one of a hunt's texts. A text that is too long for a form can only be replaced."""
    if len(value) <= limits.FORM_TEXT:
        return edit(name, label, value, limits.FORM_TEXT, hint=hint)
    hint = "Too long to edit here. Leave this empty to keep it, or type what replaces it."
    return TextBox(name=name, label=label, most=limits.FORM_TEXT, long=True, hint=hint)


def choose(
    viewer: Viewer, name: str, label: str, options: Mapping[Any, str], chosen: str | None = None
) -> Dropdown:
    """Return a menu of our own options, in the table's vocabulary. It needs an answer if one is preselected."""
    worded = {value: viewer.voice.own(text) for value, text in options.items()}
    return Dropdown(
        name=name, label=label, options=worded, chosen=[chosen] if chosen else [], required=bool(chosen)
    )


def cat(viewer: Viewer, chosen: int) -> Dropdown:
    """Return a form's menu for picking a CAT."""
    cats = {str(each): f"CAT {each}" for each in range(limits.MAX_CAT + 1)}
    menu = choose(viewer, "cat", "CAT", cats, str(chosen))
    menu.hint = "Usually no higher than the executioners' own."
    return menu


def executioners(
    name: str, label: str, sheets: Iterable[Sheet], chosen: Iterable[int] = (), *, several: bool = False
) -> Dropdown:
    """Return a menu for picking one of these executioners, or `several`. Refuse if there is none."""
    options = {str(sheet.owner): sheet.name for sheet in sheets}
    if not options:
        raise Refusal("No executioner is here for that. Players get in with `/hunt join`.")
    picked = [str(owner) for owner in chosen if str(owner) in options]
    most = len(options) if several else 1
    return Dropdown(name=name, label=label, options=options, chosen=picked[:most], most=most)


def ally(label: str, sheet: Sheet, among: Iterable[Sheet]) -> Dropdown:
    """Return a menu for picking one of a sheet's allies, who is preselected if there is only one."""
    others = [each for each in among if each.owner != sheet.owner]
    if not others:
        raise Refusal("{name} has no ally here to do that for.", name=sheet.name)
    menu = executioners("ally", label, others, [others[0].owner] * (len(others) == 1))
    menu.required = True
    return menu


def payment(viewer: Viewer, sheet: Sheet, chosen: str | None = None) -> Dropdown:
    """Return the menu that picks whether a power is paid for with a burst or with strain."""
    left = sheet.bursts_to_spend
    options = {"burst": f"A mental burst ({left} left)"} if left else {}
    options["strain"] = f"1d3 strain (you have {sheet.strain}/{sheet.strain_cap})"
    usual = chosen if chosen in options else next(iter(options))
    menu = choose(viewer, "pay", "Pay for it with", options, usual)
    menu.edits = usual == "burst"  # on a roll, a burst that is asked for would also buy a die
    return menu


def target(viewer: Viewer, in_fight: bool, chosen: str | None) -> Dropdown:
    """Return a menu of the tags that a roll can be made against."""
    legal = {key: name for name, key in targets(viewer.table.hunt, in_fight).items()}
    options = dict([*legal.items()][: MOST_OPTIONS - 1]) | {NO_TARGET: "Nothing"}
    picked = [chosen] if chosen in options else []
    hint = "For one that is not listed, use the command's `target`." if len(legal) >= MOST_OPTIONS else ""
    return Dropdown(name="target", label="Against which tag?", hint=hint, options=options, chosen=picked)


def preset(viewer: Viewer, name: str) -> Dropdown:
    """Return a menu of the ready-made and prepared opponents."""
    known = offered_presets(viewer.table.hunt, viewer.table.desk.settings)
    options = {name_hash(each.name): each.name for each in known[:MOST_OPTIONS]}
    hint = "/opponent add has the rest." if len(known) > MOST_OPTIONS else ""
    return Dropdown(name=name, label="Ready-made opponent", options=options, hint=hint)


def size(viewer: Viewer) -> Dropdown:
    """Return a menu for how large a group of opponents is."""
    return choose(viewer, "size", "How many?", {each: each.title() for each in SIZES})


def trait_boxes(viewer: Viewer, boxes: list[TraitBox]) -> Dropdown:
    """Offer all of one trait's conditions and choices together."""
    label, boxes = viewer.voice.label, boxes[:MOST_OPTIONS]
    alternatives = all(box.choice for box in boxes)
    return Dropdown(
        name="tick",
        label="Which is it?" if alternatives else "Which of these hold?",
        options={box.key: box_name(label, box.label, box.label) for box in boxes},
        descriptions={box.key: words for box in boxes if (words := changes_words(label, box.changes))},
        most=1 if alternatives else len(boxes),
    )


def in_hunt(viewer: Viewer) -> list[Sheet]:
    """Return the sheets of the executioners who are in the hunt."""
    return [sheet for sheet in viewer.table.game.sheets.values() if sheet.in_hunt]


def words(name: str = "say") -> TextBox:
    """Return a box for the Admin's own words, which are posted with the result."""
    return prose(name, "Your words", hint="Posted to the table with the result.")


def words_for(move: FoeMove) -> TextBox:
    """Return the box of words for a foe's move, filled with its unposted text.

    The Admin can cut what would give it away.
    """
    box = words()
    if move.unposted_text:
        box.value = excerpt(move.unposted_text)
        box.hint = "This is posted as it stands. Cut whatever they should not know yet."
    return box


def about(viewer: Viewer, move: FoeMove, how: UseKind) -> str:
    """Return the text above a form that uses a foe's move: its name, its notes and what it does."""
    gist, notes = excerpt(move_gist(viewer.voice, move, how), 500), excerpt(move.notes)
    template = "**{name}**" + "\n{notes}" * bool(notes) + "\n{gist}" * bool(gist)
    return viewer.voice.say(template, name=move.name, notes=notes, gist=gist)


def consequence() -> TextBox:
    """Return a box for what happens when a hook fills."""
    return prose("consequence", "Its consequence", hint="Only the Admin is told it, when the hook fills.")


def ticks(viewer: Viewer, chosen: str | None) -> Dropdown:
    """Return a menu for when a clock is slashed."""
    options = {key: when.capitalize() for key, when in TICKS.items()}
    return choose(viewer, "ticks", "As a clock, it is slashed", options, chosen)


def hidden() -> Checkboxes:
    """Return the checkbox that hides a tag from the players."""
    return Checkboxes("Who sees it?", [Checkbox("Hide it from the players", "hidden")])
