"""An actor from Foundry's CAIN system (diabeatz96/cain). It counts the bursts and kit that are left."""

from rules.dice import SKILLS
from rules.documents.character import GROUP_OF, TraitGroup
from rules.documents.scale import worked_out
from rules.documents.trait import Kind
from rules.importers.assembly import Assembly
from rules.importers.fields import Fields
from rules.importers.foundry_items import TASK, plain_text, read_item, type_of
from rules.importers.tool_names import catalogue_name
from rules.mechanics.debrief import MISSIONS_FOR_CAT
from rules.names import fold

TOOL = "Foundry's CAIN system"
NAMES = "foundry"
NAME = "name"

# Lists of ids, each of an item in the file, or of one that stays in the Foundry world.
_POINTERS: dict[TraitGroup, tuple[str, Kind]] = {
    "defiances": ("currentBlasphemies", "defiance"),
    "powers": ("currentBlasphemyPowers", "power"),
    "abilities": ("currentAgendaAbilities", "ability"),
    "marks": ("sinMarkAbilities", "mark"),
}
_TASKS = {"item": "currentUnboldedAgendaTasks", "bold_item": "currentBoldedAgendaTasks"}


def recognises(actor: Fields) -> bool:
    """Whether a file is a player's actor exported from Foundry's CAIN system."""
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
    sheet.notes(worked_out(plain_text(system.text("biography")), None))
    sheet.had_portrait = "mystery-man" not in (actor.text("img") or "mystery-man")
    system.drop("skills", "xp", "advancements", "divineAgony", "talismans", "psyche", "extraDice")
    system.drop("health", "power", "attributes", "hideFromTracker", "currentSinMarks", "sinMarks")
    sheet.note_rest(system)


def read_traits(actor: Fields, sheet: Assembly) -> None:
    system, embedded = actor.part("system"), {}
    for item in actor.each("items"):
        key = item.text("_id")
        embedded[key] = _read_item(key, item, sheet)

    def names(ids: list[str], section: str, what: str) -> list[str]:
        """Name each id that points to an item of the file or of the compendium, and report the others."""
        named = {key: embedded.get(key, catalogue_name(NAMES, section, key) or None) for key in ids if key}
        for key in [key for key, name in named.items() if name is None]:
            sheet.unknown_id(what, key)
        return list(filter(None, named.values()))

    for group, (key, kind) in _POINTERS.items():
        for name in names(system.texts(key), kind, group):
            sheet.trait(group, name)
    for name in names(system.texts("afflictions"), "affliction", "afflictions"):
        sheet.affliction(name)
    for bond in system.each("bonds"):
        for name in names([bond.text("bondId")], "virtue", "bonds"):
            sheet.bond(name, bond.number("currentLevel"))
    system.drop("bonds")
    character, typed = sheet.sheet.character, system.text("blasphemy")
    if not character.defiances:
        sheet.trait("defiances", typed)
    elif all(fold(defiance.name) != fold(typed) for defiance in character.defiances):
        sheet.note("Defiance", typed)
    items, bold = (names(system.texts(key), section, "agenda items") for section, key in _TASKS.items())
    typed, key = system.text("agenda"), system.text("currentAgenda")
    picked = embedded.get(key) or catalogue_name(NAMES, "agenda", key)
    if picked and fold(typed) != fold(picked):
        sheet.note("Agenda, as typed", typed)
    elif key and not (picked or typed):
        sheet.unknown_id("agendas", key)
    sheet.agenda(picked or typed, items or None, bold)


def _read_item(key: str, item: Fields, sheet: Assembly) -> str:
    """Put an item of the file on the sheet. If it counts only once the actor points to it, return its name."""
    type_, name, system = type_of(item), item.text("name"), item.part("system")
    if type_ == TASK:
        return system.text("task") or name
    found = read_item(key, type_, name, system)
    if found is None or found.kind in ("domain", "recreation"):
        sheet.note(name or "Item", found.text if found else plain_text(system.text("description")) or type_)
    elif found.kind == "affliction":
        sheet.affliction(found.name, worked_out(found.text, None))
    elif found.kind in ("agenda", "virtue"):
        return found.name
    elif found.kind in GROUP_OF and type_ != "sinMark":  # a mark's abilities say where it is
        sheet.trait(GROUP_OF[found.kind], found.name, found.text, **found.terms)
        if (quantity := system.number("quantity")) > 1:
            sheet.note(name, f"{quantity} of them")
    return ""
