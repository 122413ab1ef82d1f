"""Inputs that several forms share. Labels are ours, and get the table's vocabulary when the form is sent."""

from collections.abc import Iterable, Mapping
from typing import Any

from cogs.controls import MOST_OPTIONS, Pick, Text
from cogs.pages.registry import Look
from rules import limits
from rules.effects.opponents import SIZES, presets
from rules.effects.rolls import NO_TARGET, targets
from rules.names import handle
from rules.refusal import Refusal
from rules.state.sheet import Sheet

DIGITS = 4


def number(
    name: str, label: str, value: int | None = None, *, hint: str = "", required: bool = False
) -> Text:
    shown = "" if value is None else str(value)
    return Text(name=name, label=label, most=DIGITS, value=shown, hint=hint, required=required)


def short(name: str, label: str, *, hint: str = "", required: bool = False) -> Text:
    return Text(name=name, label=label, most=limits.NAME, hint=hint, required=required)


def prose(name: str, label: str, *, hint: str = "") -> Text:
    return Text(name=name, label=label, most=limits.TEXT, long=True, hint=hint)


def edit(name: str, label: str, value: str, most: int = limits.TEXT, *, hint: str = "") -> Text:
    return Text(
        name=name, label=label, most=most, value=value, long=most > limits.LINE, hint=hint, edits=True
    )


def choose(look: Look, name: str, label: str, options: Mapping[Any, str], chosen: str | None = None) -> Pick:
    """One of our own options. It needs an answer if it comes with one."""
    worded = {value: look.voice.own(text) for value, text in options.items()}
    return Pick(
        name=name, label=label, options=worded, chosen=[chosen] if chosen else [], required=bool(chosen)
    )


def executioners(
    name: str, label: str, sheets: Iterable[Sheet], chosen: Iterable[int] = (), *, several: bool = False
) -> Pick:
    options = {str(sheet.owner): sheet.name for sheet in sheets}
    if not options:
        raise Refusal("No executioner is here for that. Players get in with `/hunt join`.")
    picked = [str(owner) for owner in chosen if str(owner) in options]
    most = len(options) if several else 1
    return Pick(name=name, label=label, options=options, chosen=picked[:most], most=most)


def target(look: Look, in_fight: bool, chosen: str | None) -> Pick:
    legal = {key: name for name, key in targets(look.table.hunt, in_fight).items()}
    options = dict([*legal.items()][: MOST_OPTIONS - 1]) | {NO_TARGET: "Nothing"}
    picked = [chosen] if chosen in options else []
    hint = "For one that is not listed, use the command's `target`." if len(legal) >= MOST_OPTIONS else ""
    return Pick(name="target", label="Against which tag?", hint=hint, options=options, chosen=picked)


def preset(look: Look, name: str) -> Pick:
    known = presets(look.table.hunt)
    options = {handle(each.name): each.name for each in known[:MOST_OPTIONS]}
    hint = "/opponent add has the rest." if len(known) > MOST_OPTIONS else ""
    return Pick(name=name, label="Ready-made opponent", options=options, hint=hint)


def size(look: Look) -> Pick:
    return choose(look, "size", "How many?", {each: each.title() for each in SIZES})


def in_hunt(look: Look) -> list[Sheet]:
    return [sheet for sheet in look.table.game.sheets.values() if sheet.in_hunt]


def words(name: str = "say") -> Text:
    return prose(name, "Your words", hint="Posted to the table with the result.")
