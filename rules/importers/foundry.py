"""An actor from Foundry's CAIN system (diabeatz96/cain). It counts the bursts and kit that are left."""

import re
import tomllib
from functools import cache
from html import unescape
from importlib.resources import files

from rules.dice import SKILLS
from rules.documents.character import TraitGroup
from rules.documents.trait import Cost
from rules.importers.assembly import Assembly, Fields
from rules.mechanics.debrief import MISSIONS_FOR_CAT
from rules.names import fold

TOOL = "Foundry's CAIN system"
NAME = "name"

# An item's type: where it goes, and the key of its text.
_ITEMS: dict[str, tuple[TraitGroup, str]] = {
    "blasphemy": ("defiances", "description"),
    "blasphemyPower": ("powers", "powerDescription"),
    "agendaAbility": ("abilities", "abilityDescription"),
    "sinMarkAbility": ("marks", "abilityDescription"),
}
# Lists of ids, each of an item in the file, or of one that stays in the Foundry world.
_POINTERS: dict[TraitGroup, tuple[str, str]] = {
    "defiances": ("currentBlasphemies", "defiance"),
    "powers": ("currentBlasphemyPowers", "power"),
    "abilities": ("currentAgendaAbilities", "ability"),
    "marks": ("sinMarkAbilities", "mark"),
}
_SCALED = re.compile(r"\{<(CAT(?:/2)?)> (\w+) (-?\d{1,2})\}")
_BREAK = re.compile(r"<br ?/?>|</(?:p|li|div|h\d)>|<[ou]l>")
_TAG = re.compile(r"</?[a-z][^<>]*>")


def recognises(actor: Fields) -> bool:
    return actor.has("type", "system") and actor.part("system").has("skills", "psycheBurst", "sinOverflow")


def read_numbers(actor: Fields, sheet: Assembly) -> None:
    system = actor.part("system")
    for skill in SKILLS:
        sheet.number(skill, system.number(f"skills.{skill}.value", 1))
    sheet.number("cat", cat := system.number("CATLEVEL.value", 1))
    sheet.number("missions", max(MISSIONS_FOR_CAT[: max(1, cat)]))
    sheet.experience(system.number("xp.value"), system.number("advancements.value"))
    sheet.number("scrip", system.number("scrip"))
    sheet.number("pathos", system.number("divineAgony.value"))
    for number, key, usual in (
        ("injuries", "injuries", 3),
        ("stress", "stress", 6),
        ("strain", "sinOverflow", 10),
    ):
        most = system.number(f"{key}.max", usual)
        if number == "stress" and most < usual:  # Foundry leaves the player to take a box off for each injury
            most = min(usual, most + sheet.sheet.now.injuries)
        sheet.maximum(f"max_{number}", most)
        sheet.number(number, system.number(f"{key}.value"))
    for pool, key, usual in (("bursts", "psycheBurst", 3), ("kit", "kitPoints", 5)):
        sheet.maximum(f"max_{pool}", most := system.number(f"{key}.max", usual))
        sheet.spent(pool, most - system.number(f"{key}.value", most))
    for tag in system.each("talismans"):
        name, slashes = tag.text("name"), tag.number("currMarkAmount")
        if name != "Execution" or slashes:  # every actor starts with that one
            sheet.hook(name, slashes, tag.number("maxMarkAmount", 6))
    sheet.notes(_plain(system.text("biography")))
    sheet.had_portrait = "mystery-man" not in (actor.text("img") or "mystery-man")
    sheet.unnamed["bonds"] = len(system.each("bonds"))
    system.drop("skills", "xp", "advancements", "divineAgony", "talismans", "bonds", "psyche", "extraDice")
    system.drop(
        "health", "power", "attributes", "hideFromTracker", "currentAgenda", "currentSinMarks", "sinMarks"
    )
    sheet.note_rest(system)


def read_traits(actor: Fields, sheet: Assembly) -> None:
    system, embedded = actor.part("system"), set()
    for item in actor.each("items"):
        embedded.add(item.text("_id"))
        _read_item(item.text("type"), item.text("name"), item.part("system"), sheet)
    for group, (key, kind) in _POINTERS.items():
        names, sheet.unnamed[group] = _look_up(kind, system.texts(key), embedded)
        for name in names:
            sheet.trait(group, name)
    names, sheet.unnamed["afflictions"] = _look_up("affliction", system.texts("afflictions"), embedded)
    for name in names:
        sheet.affliction(name)
    character, typed = sheet.sheet.character, system.text("blasphemy")
    if not character.defiances:
        sheet.trait("defiances", typed)
    elif all(fold(defiance.name) != fold(typed) for defiance in character.defiances):
        sheet.note("Defiance", typed)
    sheet.agenda(system.text("agenda"))
    items = len(system.texts("currentUnboldedAgendaTasks") + system.texts("currentBoldedAgendaTasks"))
    sheet.unnamed["agenda items"] = items - len(character.agenda_items + character.bold_items)


def _look_up(kind: str, ids: list[str], embedded: set[str]) -> tuple[list[str], int]:
    """The names of the world's items that came from the compendium, and how many others there are."""
    outside = [key for key in dict.fromkeys(ids) if key not in embedded]
    names = [_compendium()[kind][key] for key in outside if key in _compendium()[kind]]
    return names, len(outside) - len(names)


@cache
def _compendium() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("rules.data") / "foundry_ids.toml").read_text(encoding="utf-8"))


def _read_item(kind: str, name: str, system: Fields, sheet: Assembly) -> None:
    if kind in _ITEMS:
        group, key = _ITEMS[kind]
        free = group == "powers" and system.flag("isPassive")
        if numbered := re.fullmatch(r"Ability (\d) (.+)", name):  # a mark's
            name = f"{numbered[2]} {numbered[1]}"
        sheet.trait(group, name, _plain(system.text(key)), cost=Cost() if free else None)
    elif kind == "item":
        sheet.gear(name, _plain(system.text("description")), system.number("kitPoint"))
        if (quantity := system.number("quantity")) > 1:
            sheet.note(name, f"{quantity} of them")
    elif kind == "affliction":
        sheet.affliction(name, _plain(system.text("afflictionDescription")))
    else:
        sheet.note("Item", ": ".join(filter(None, (name, _plain(system.text("description"))))))


def _plain(html: str) -> str:
    """Foundry's rich text as plain text, with `{<CAT> range 2}` as "CAT+2 range"."""
    html = _SCALED.sub(lambda at: f"{at[1]}{int(at[3]):+} {at[2]}".replace("+0", ""), html)
    return unescape(_TAG.sub("", _BREAK.sub("\n", html))).strip()
