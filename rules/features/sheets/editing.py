"""Making and editing a sheet."""

import re
from copy import copy

from rules import limits
from rules.context import Actor, Context
from rules.dice import SKILLS, Skill
from rules.documents.character import TRAIT_GROUPS
from rules.documents.trait import MOST_TRAITS, Trait
from rules.events.sheets import Seated, SheetEdited
from rules.features.downtime import keeping_a_priced_agenda
from rules.features.joining import create, namesake
from rules.features.sheets.advances import TOP_SKILL
from rules.intents import SheetAction
from rules.mechanics.characters import (
    admit_new_traits,
    check_not_a_slip,
    entries_held,
    rename,
    take_typed_agenda,
    write_lines,
)
from rules.mechanics.numbers import NUMBERS, bounds, read_number, report_number, write_number
from rules.mechanics.roster import check_name_free
from rules.names import fold, pick, tidy_line, tidy_name, tidy_text
from rules.refusal import Refusal, Term
from rules.state.sheet import Sheet

BEST_SKILLS = 2
WORST_SKILLS = 3
LISTS = ("agenda_items", "bold_items", "defiances", "powers", "abilities", "gear", "marks")

_ALIASES = {"sin": "strain", "max_sin": "max_strain", "sin_cap": "max_strain", "strain_cap": "max_strain"}
_PAIR = re.compile(r"(\D+?)[\s:=]*(\d{1,4})")


class CreateSheet(SheetAction):
    """Create an executioner: a new one from their `best` and `worst` skills, or an existing one from typed numbers."""

    interlude = True

    name: str = ""
    best: list[Skill] = []
    worst: list[Skill] = []
    agenda: str = ""
    defiance: str = ""
    skills: str | None = None  # `force 2, covert 0`
    numbers: str = ""  # `cat 2, xp 3`

    def cast_of(self, actor: Actor) -> int:
        """Return the player whose characters across the server this action needs: the actor."""
        return actor.id

    def apply(self, context: Context) -> None:
        sheet = self._sheet_to_fill(context, tidy_name(self.name))
        sheet.unfinished, sheet.presence = False, "present"
        before = entries_held(sheet)
        words = context.edit(sheet.character, by_play=sheet.character.id in context.drafts)
        words.name = tidy_name(self.name)
        if agenda := tidy_line(self.agenda):
            with keeping_a_priced_agenda(context, sheet):
                take_typed_agenda(context.game.library, words, agenda)
        held = {fold(trait.name) for trait in sheet.held("defiances")}
        typed = list(map(Trait.model_validate, _lines(self.defiance, "defiances")))
        for trait in typed:
            if not trait.text:
                check_not_a_slip(context.game.library, "defiance", trait.name)
        words.defiances[:0] = [trait for trait in typed if fold(trait.name) not in held]
        admit_new_traits(context, sheet, before)
        if self.skills is None:
            sheet.skills = _with_advances(sheet, self._starting_skills())
        for field, value in _read_pairs(f"{self.skills or ''}\n{self.numbers}"):
            _set_number(sheet, field, value)
        context.emit(Seated(who=sheet.who, how="created"))

    def _sheet_to_fill(self, context: Context, name: str) -> Sheet:
        """Return the unfinished sheet that joining made, or else seat a new one.

        A name that is taken is refused.
        """
        here = context.game.sheets.get(context.actor.id)
        same = namesake([each for each in context.cast if not each.sheet.blank], name, context.table.id)
        fills = here is not None and here.life == "alive" and here.unfinished
        if same and not same.retired and not (fills and same.sheet is here):
            raise Refusal(
                "You have an executioner called {name} already. Pick another name, or play them with `/sheet switch`.",
                name=same.sheet.name,
            )
        check_name_free(context.game, name, context.actor.id)
        return here if here and fills else create(context, context.actor.id, name)

    def _starting_skills(self) -> dict[Skill, int]:
        best, worst = set(self.best), set(self.worst)
        if both := best & worst:
            raise Refusal(
                "{skills} cannot be at both 2 and 0. Pick again.", skills=sorted(map(str.title, both))
            )
        if (len(best), len(worst)) != (BEST_SKILLS, WORST_SKILLS):
            raise Refusal("A new executioner has two skills at 2 and three at 0. Pick that many.")
        return {skill: 1 + (skill in best) - (skill in worst) for skill in SKILLS}


def _with_advances(sheet: Sheet, starting: dict[Skill, int]) -> dict[Skill, int]:
    """Return starting skills with the advances added that were bought before the sheet was filled in."""
    raised = {
        skill: max(0, rating - 1) if sheet.skill_advances else 0 for skill, rating in sheet.skills.items()
    }
    if too_high := [skill.title() for skill in SKILLS if starting[skill] + raised[skill] > TOP_SKILL]:
        raise Refusal("With its advances, {skills} would pass 3. Start it lower.", skills=too_high)
    return {skill: starting[skill] + raised[skill] for skill in SKILLS}


class SetNumber(SheetAction):
    interlude = True

    field: str
    value: int

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        field = _find_field(self.field)
        before = read_number(sheet, field)
        _set_number(sheet, field, self.value)
        report_number(context, sheet, field, before)


class EditSheet(SheetAction):
    """Change the words on a sheet. Lists are one entry a line, and None leaves a field as it is."""

    name: str | None = None
    agenda: str | None = None
    agenda_items: str | None = None
    bold_items: str | None = None
    defiances: str | None = None
    powers: str | None = None
    abilities: str | None = None
    gear: str | None = None
    marks: str | None = None
    notes: str | None = None

    def cast_of(self, actor: Actor) -> int | None:
        """Return the sheet's player if it is being renamed, so that their other characters are loaded."""
        return None if self.name is None else self.who or actor.id

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        cap = sheet.strain_cap
        before, held = copy(sheet), entries_held(sheet)
        if self.name is not None:
            rename(context, sheet, self.name)
        words = context.edit(sheet.character)
        edited = [field for field in (*LISTS, "agenda", "notes") if getattr(self, field) is not None]
        for field in edited:
            text = getattr(self, field)
            if field in TRAIT_GROUPS:
                write_lines(context, before, field, _lines(text, field, MOST_TRAITS))
            elif field in LISTS:
                setattr(words, field, _lines(text, field))
            elif field == "agenda":
                with keeping_a_priced_agenda(context, sheet):
                    take_typed_agenda(context.game.library, words, tidy_line(text))
            else:
                words.notes = tidy_text(text, limits.FORM_TEXT)
        admit_new_traits(context, sheet, held)
        if sheet.strain_cap != cap:
            report_number(context, sheet, "max_strain", cap)
        context.confirm(SheetEdited(who=sheet.who, fields=edited))


def _find_field(typed: str) -> str:
    """Return the name of the sheet's number that `typed` means."""
    for alias, field in _ALIASES.items():
        if fold(alias) == fold(typed):
            return field
    return pick(typed, [(field, field) for field in NUMBERS], "number on a sheet")


def _read_pairs(text: str) -> list[tuple[str, int]]:
    """Read text such as `force 2, cat: 3` into names and values.

    Maximums are put first, since they bound the rest.
    """
    pairs = []
    for part in filter(None, map(str.strip, re.split(r"[,;\n]|(?<=\d)\s", text))):
        pair = _PAIR.fullmatch(part)
        if pair is None:
            raise Refusal(
                "“{part}” is not a name and a number. Write it like `force 2`.", part=part[: limits.NAME]
            )
        pairs.append((_find_field(pair[1].strip()), int(pair[2])))
    return sorted(pairs, key=lambda pair: (not pair[0].startswith("max_"), pair[0] != "injuries"))


def _set_number(sheet: Sheet, field: str, value: int) -> None:
    """Set a sheet's number by hand, refusing a value out of range, and keep the others within their maximums."""
    lowest, highest = bounds(sheet, field)
    if not lowest <= value <= highest:
        raise Refusal(
            "For {name}, {field} runs from {low} to {high}.",
            name=sheet.name,
            field=Term(field.replace("_", " ")),
            low=lowest,
            high=highest,
        )
    write_number(sheet, field, value)
    now = sheet.now
    if field in ("stress", "injuries", "max_stress", "max_injuries"):
        now.injuries = min(now.injuries, sheet.max_injuries)
        now.stress = min(now.stress, sheet.stress_cap - 1)
        now.harms.clear()  # amending an earlier hit would overwrite this correction
    now.bursts_spent, now.kit_spent = (
        min(now.bursts_spent, sheet.max_bursts),
        min(now.kit_spent, sheet.max_kit),
    )


def _lines(text: str, field: str, most: int = limits.ENTRIES) -> list[str]:
    """Split a form's text into tidy lines that are not empty, refusing more than `most`."""
    lines = [line for typed in text.splitlines() if (line := tidy_line(typed))]
    if len(lines) > most:
        raise Refusal(
            "A sheet lists at most {most} {field}, one a line.",
            most=most,
            field=Term(field.replace("_", " ")),
        )
    return lines
