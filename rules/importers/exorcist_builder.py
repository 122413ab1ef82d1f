"""A character from the exorcist builder (EnderMage99/cain-exorcist-builder). It counts bursts left, and kit spent.

The book's traits are ids such as "dark-age". Only a player's own have a name and a text.
"""

import re
from bisect import bisect_right
from typing import Any

from rules.catalogue import group
from rules.dice import SKILLS
from rules.documents.scale import MEASURES
from rules.documents.trait import Cost
from rules.importers.assembly import Assembly
from rules.importers.fields import Fields
from rules.importers.tool_names import name_in_group
from rules.mechanics.debrief import MISSIONS_FOR_CAT

TOOL = "the exorcist builder"
NAMES = "exorcist_builder"
NAME = "name"

_LOCATIONS = {"eyes": 1, "jaw": 2, "back": 3, "arms": 4, "skin": 5}
# The catalogue has an earlier printing's ability for this location and face.
_MARKS_THAT_DIFFER: dict[tuple[int, int], dict[str, Any]] = {
    (_LOCATIONS["back"], 3): {
        "gist": "Shed an affliction as you rest, for a little strain.",
        "effects": [
            {"clear": "affliction", "strain": 1, "when": "rest", "ask": "Pay strain to shed an affliction"}
        ],
    }
}
_SCALED = re.compile(r"\{(?:(?P<half>half)cat|cat(?P<step>[+-]\d)?)(?::(?P<measure>\w++))?}")
_BURSTS: dict[str, dict[str, Any]] = {
    "none": {"cost": Cost()},
    "multiple": {"cost": Cost(bursts=1, up_to=3)},
    "onSuccess": {"roll": "mental", "only_on_success": True},
}


def recognises(file: Fields) -> bool:
    """Whether a file has the keys of a sheet exported by this module's tool."""
    return file.has("schema", "skills", "agendaAbilities")


def read_traits(file: Fields, sheet: Assembly) -> None:
    _read_agenda(file, sheet)
    _read_powers(file, sheet)
    _read_gear_and_marks(file, sheet)
    _read_bonds(file, sheet)


def read_numbers(file: Fields, sheet: Assembly) -> None:
    for skill in SKILLS:
        sheet.number(skill, file.number(f"skills.{skill}", 1))
    sheet.number("skill_advances", file.number("skillImprovements"))
    sheet.number("missions", missions := file.number("missionsSurvived"))
    sheet.number("cat", bisect_right(MISSIONS_FOR_CAT, missions))
    sheet.experience(file.number("xp"), file.number("advances"))
    for number, key in (("scrip", "scrip"), ("weapon", "weaponCat"), ("strain", "sin")):
        sheet.number(number, file.number(key))
    change = file.number("settings.sinCapBonus") - file.number("sinBoxesCrossed")
    sheet.number("max_strain", sheet.sheet.strain_cap + change)
    hunt = file.part("hunt")
    for number in ("injuries", "stress", "pathos"):
        sheet.number(number, hunt.number(number))
    sheet.maximum("max_bursts", most := file.number("settings.psycheBursts", 3))
    sheet.spent("bursts", most - hunt.number("bursts", most))
    sheet.spent("kit", hunt.number("kpSpent") - hunt.number("kpBonus"))
    for item in hunt.texts("pulled"):
        sheet.drawn(item)
    for hook in hunt.each("hooks"):
        sheet.hook(hook.text("name"), hook.number("slashes"))
    for affliction in hunt.texts("afflictions"):
        sheet.affliction(affliction)
    sheet.notes(file.text("notes"))
    sheet.notes(hunt.text("notes"))
    hunt.drop("started", "rests", "rolls", "restDice")
    file.drop("schema", "id", "log", "custom", "dead.t")
    sheet.note_rest(file.part("looks"), file)


def _read_agenda(file: Fields, sheet: Assembly) -> None:
    agendas = _by_id(file.each("custom.agendas"))
    abilities = _by_id([ability for agenda in agendas.values() for ability in agenda.each("abilities")])
    for held in file.each("agendaAbilities"):
        held.drop("agenda")
        sheet.trait("abilities", *_words(held.text("ability"), abilities))
    current, bold = file.text("agenda"), file.texts("boldItems")
    if own := agendas.get(current):
        items = [(item.text("text"), item.flag("bold")) for item in own.each("items")]
        plain = [text for text, is_bold in items if not is_bold]
        sheet.agenda(own.text("name"), plain, [text for text, is_bold in items if is_bold] + bold)
    else:
        sheet.agenda(_from_id(current), bold=bold)


def _read_powers(file: Fields, sheet: Assembly) -> None:
    defiances = _by_id(file.each("custom.blasphemies"))
    for held in file.each("blasphemies"):
        key = held.text("id")
        own = defiances.get(key, Fields({}))
        sheet.trait("defiances", own.text("name") or _from_id(key), own.text("summary"))
        sheet.trait("powers", own.text("passive.name"), _text(own.part("passive")), cost=Cost())
        quirk = _from_id(held.text("quirk"))
        sheet.trait("powers", name_in_group("power", quirk, key))
        powers = _by_id(own.each("powers"))
        for power in held.texts("powers"):
            burst = powers[power].text("burst") if power in powers else ""
            sheet.trait("powers", *_words(power, powers), **_BURSTS.get(burst, {}))


def _read_gear_and_marks(file: Fields, sheet: Assembly) -> None:
    for bought in file.each("purchases"):
        key = bought.text("item")
        name = bought.text("custom.name") or _from_id(key)
        sheet.gear(name, bought.text("custom.text"), bought.number("custom.kp"))
        bought.drop("custom")
        if (count := bought.number("count")) > 1:
            sheet.note(name, f"{count} of them")
    for mark in file.each("sinMarks"):
        location = _LOCATIONS.get(mark.text("mark"), 0)
        for ability in mark.each("abilities", "roll"):
            face, skill = ability.number("roll"), ability.text("skill")
            keys = _MARKS_THAT_DIFFER.get((location, face), {})
            if skill in SKILLS:  # this printing lets the player pick it
                keys = {"effects": [{"rating": 1, "when": "always", "skill": skill}]}
            sheet.mark(location, face, **keys)


def _read_bonds(file: Fields, sheet: Assembly) -> None:
    pledged = file.text("virtueBonding")
    for bond in file.each("virtues", "id"):
        key = bond.text("id")
        sheet.bond(_from_id(key), bond.number("rank"), pledged=key == pledged)
        for power in group("power", key) if bond.flag("chosen") else ():
            if power.replaces:
                sheet.trait("powers", power.name)


def _by_id(entries: list[Fields]) -> dict[str, Fields]:
    return {entry.text("id"): entry for entry in entries}


def _words(key: str, own: dict[str, Fields]) -> tuple[str, str]:
    """Return the name and text of the trait with this id: the player's own, or else a name made from the id."""
    return (own[key].text("name"), _text(own[key])) if key in own else (_from_id(key), "")


def _text(trait: Fields) -> str:
    """Take a trait's text, with each of the builder's marks, such as `{cat+2:range}`, as ours."""

    def rewrite(mark: re.Match[str]) -> str:
        cat = "CAT/2" if mark["half"] else f"CAT{mark['step'] or ''}"
        return f"{{{cat} {mark['measure']}}}" if mark["measure"] in MEASURES else cat

    return _SCALED.sub(rewrite, trait.text("text"))


def _from_id(key: str) -> str:
    """Turn an id such as "dark-age" into a readable name."""
    return key.replace("-", " ").title()
