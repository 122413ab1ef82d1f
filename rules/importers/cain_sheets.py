"""An exorcist from cain-sheets (LPfontes/cain-sheets). It counts the bursts and kit that are left.

Its names are English or Portuguese, as the player chose, and most of its ids are Portuguese.
"""

import re

from rules.catalogue import entries
from rules.dice import SKILLS
from rules.importers.assembly import Assembly
from rules.importers.fields import Fields
from rules.mechanics.debrief import ADVANCE_XP, MISSIONS_FOR_CAT
from rules.names import fold

TOOL = "cain-sheets"
NAMES = "cain_sheets"
NAME = "name"

_LOCATIONS = {"olhos": 1, "mandibula": 2, "costas_peito": 3, "maos_bracos": 4, "pele_cabelo_pernas": 5}
_MARK = re.compile(rf"({'|'.join(_LOCATIONS)})_([1-6])")
_USUAL_KIT = 5
_CAP_LOST_TO_A_MARK = 2


def recognises(file: Fields) -> bool:
    """Whether a file has the keys of a sheet exported by this module's tool."""
    return file.has("skills", "stressCurrent", "sinCurrent")


def read_numbers(file: Fields, sheet: Assembly) -> None:
    for skill in SKILLS:
        sheet.number(skill, file.number(f"skills.{skill.title()}"))
    sheet.number("cat", cat := file.number("cat", 1))
    sheet.number("missions", file.ticks("missionsChecked") or max(MISSIONS_FOR_CAT[: max(1, cat)]))
    earned = file.number("xp")  # a running total. Its bar has what is not yet an advance
    sheet.number("xp", unspent := min(earned, file.number("xpBar", earned % ADVANCE_XP)))
    if earned > unspent:
        sheet.note("XP earned in all", str(earned))
    for number, key in (("scrip", "scrip"), ("pathos", "piedadeCurrent"), ("strain", "sinCurrent")):
        sheet.number(number, file.number(key))
    lost = _CAP_LOST_TO_A_MARK * len(sheet.sheet.character.marks) + sheet.sheet.extra_defiances
    sheet.maximum("max_strain", file.number("sinMax", 10) - lost)
    sheet.maximum("max_injuries", file.number("injuriesMax", 3))
    sheet.number("injuries", file.number("injuries"))
    sheet.maximum("max_stress", file.number("stressMax", 6))
    sheet.number("stress", file.number("stressCurrent"))
    sheet.maximum("max_bursts", most := file.number("psycheMax", 3))
    sheet.spent("bursts", most - file.number("psycheBursts"))
    kit = file.number("kitPoints", _USUAL_KIT)
    sheet.maximum("max_kit", max(kit, _USUAL_KIT))
    sheet.number("kit", kit)
    for hook in file.each("staticHooks"):
        sheet.hook(hook.text("name"), hook.ticks("checks"), hook.number("max", 3))
    for affliction in file.each("afflictions"):
        sheet.affliction(affliction.text("name"), affliction.text("desc"))
    for page in ("journal", "mission"):
        sheet.notes(file.text(f"notes.{page}"))
    sheet.had_portrait = file.drop("portrait")
    file.drop("id", "skills.Psique", "piedadeMax", "rollHistory", "agendaNormalChecked", "agendaBoldChecked")
    sheet.note_rest(file.part("notes"), file)


def read_traits(file: Fields, sheet: Assembly) -> None:
    _read_agenda(file, sheet)
    defiances = [_from_id(key) for key in file.texts("blasphemies")]
    typed = file.text("blasfemiaText")
    for name in defiances or [typed]:
        # It lists a virtue's power as both.
        if sheet.entry("defiance", name) or not sheet.entry("power", name):
            sheet.trait("defiances", name)
    for key, bond in file.parts("virtudes").items():
        sheet.bond(_from_id(key), bond.number("bond"))
    for name in file.texts("blasphemyPowers"):
        if of_a_bond := sheet.entry("bond", name):
            sheet.note(name, f"comes with {of_a_bond.name}")
        else:
            sheet.trait("powers", name)
    for item in file.each("equipment"):
        if item.has("cat"):  # the service weapons
            sheet.number("weapon", item.number("cat"))
        sheet.gear(item.text("name"), item.text("desc") or item.text("aesthetic"), item.number("kpCost"))
        item.drop("scripCost")
    for mark in file.each("sinMarks", "id"):
        key = mark.text("id")
        if rolled := _MARK.fullmatch(key):
            sheet.mark(_LOCATIONS[rolled[1]], int(rolled[2]))
        else:
            sheet.trait("marks", mark.text("name") or _from_id(key), mark.text("desc"))


def _read_agenda(file: Fields, sheet: Assembly) -> None:
    """Read the agenda and its one ability. A change of agenda there keeps the first one's name, so the rest decides."""
    typed, picked, ability = file.text("agendaText"), file.text("agendaType"), file.text("agendaSkill")
    name, items, chosen = typed or picked, file.texts("agendaNormal"), sheet.entry("ability", ability)
    if sheet.entry("agenda", name):
        by_item = [each.name for each in entries("agenda") if fold(each.item) in map(fold, items)]
        name = next(iter(by_item), chosen.group if chosen and not chosen.granted else name)
    sheet.agenda(name, items or None, file.texts("agendaBold"))
    sheet.trait("abilities", ability)


def _from_id(key: str) -> str:
    """Turn one of the tool's ids into a readable name."""
    return key.replace("_", " ").capitalize()
