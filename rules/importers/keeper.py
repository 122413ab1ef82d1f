"""An exorcist from CAIN-Keeper (reeper316099/CAIN-Keeper). It counts bursts spent, and kit left."""

from bisect import bisect_right

from rules.dice import SKILLS
from rules.documents.trait import Cost
from rules.importers.assembly import Assembly
from rules.importers.fields import Fields
from rules.mechanics.debrief import MISSIONS_FOR_CAT

TOOL = "CAIN-Keeper"
NAMES = "keeper"
NAME = "identity.name"


def recognises(file: Fields) -> bool:
    """Whether a file has the keys of a sheet exported by this module's tool."""
    return file.has("identity", "skills", "sin_track")


def read_numbers(file: Fields, sheet: Assembly) -> None:
    for skill in SKILLS:
        sheet.number(skill, file.number(f"skills.{skill}"))
    sheet.number("skill_advances", file.number("improvements"))
    sheet.number("missions", missions := file.number("cat.missions_survived"))
    chosen = file.number("cat.value", 1)
    sheet.number("cat", chosen if file.flag("cat.override") else bisect_right(MISSIONS_FOR_CAT, missions))
    sheet.experience(file.number("advancement.xp"), file.number("advancement.advances"))
    sheet.number("scrip", file.number("kit.scrip"))
    sheet.number("pathos", file.number("pathos"))
    cap = file.number("sin_track.base_cap", 10) - file.number("sin_track.crossed_out")
    sheet.maximum("max_strain", cap - sheet.sheet.extra_defiances)
    sheet.number("strain", file.number("sin_track.current"))
    sheet.maximum("max_injuries", 3 + file.flag("visitation_rights"))
    injuries = [*file.each("injuries"), file.part("brink")]
    sheet.number("injuries", sum(injury.flag("active") for injury in injuries))
    for injury in injuries:
        sheet.note("Injury", injury.text("text"))
    sheet.maximum("max_stress", file.number("execution.base_max", 6))
    sheet.number("stress", file.number("execution.current"))
    sheet.spent("bursts", file.number("burst.marked"))
    sheet.maximum("max_kit", most := file.number("kit.points_max", 5))
    sheet.spent("kit", most - file.number("kit.points_current", most))
    for hook in file.each("hooks"):
        sheet.hook(hook.text("name"), hook.number("fill"))
    for line in file.text("afflictions").splitlines():
        name, _, text = line.partition(": ")
        sheet.affliction(name, text)
    sheet.notes(file.text("notes"))
    sheet.had_portrait = file.drop("identity.photo")
    file.drop("id", "created", "updated", "psyche", "advancement.xp_base_max", "kit.scrip_log")
    sheet.note_rest(file.part("identity"), file)


def read_traits(file: Fields, sheet: Assembly) -> None:
    items = [(item.text("text"), item.flag("bolded")) for item in file.each("agenda.items", "text")]
    sheet.agenda(
        file.text("agenda.name") or file.text("identity.agnd"),
        [text for text, bold in items if not bold] if items else None,
        [text for text, bold in items if bold],
    )
    for ability in file.each("agenda.abilities"):
        sheet.trait("abilities", ability.text("name"), ability.text("description"))
    powers = file.each("universal_powers")
    for defiance in file.each("blasphemies"):
        sheet.trait("defiances", defiance.text("name"), defiance.text("description"))
        sheet.trait(
            "powers", defiance.text("passive.name"), defiance.text("passive.description"), cost=Cost()
        )
        defiance.drop("id", "library_id", "passive.track_enabled")
        powers += defiance.each("powers")
    for power in powers:
        name, text = power.text("name"), f"{power.text('tags')}\n{power.text('description')}"
        if power.flag("known"):  # a sheet lists every power of its defiances
            sheet.trait("powers", name, text.strip())
    for item in file.each("kit.items"):
        sheet.gear(item.text("name"), item.text("description"), item.number("kp"))
    for number, mark in enumerate(file.each("sin_marks"), 1):
        if mark.flag("gained"):
            sheet.trait("marks", f"Mark {number}", mark.text("text"))
