"""Making and editing a sheet."""

import re
from copy import deepcopy

from rules import limits
from rules.actions.base import SheetAction
from rules.effects.numbers import NUMBERS, bounds, read_number, report_number, write_number
from rules.effects.roster import drop_from_records, seat
from rules.events.sheets import Renamed, Seated, SheetEdited
from rules.names import fold, pick, tidy_line, tidy_name, tidy_text
from rules.refusal import Refusal, Term
from rules.state.sheet import SKILLS, Sheet, Skill
from rules.turn import Turn

BEST_SKILLS = 2
WORST_SKILLS = 3
LISTS = ("agenda_items", "bold_items", "defiances", "powers", "abilities", "gear", "marks")

_ALIASES = {"sin": "strain", "max_sin": "max_strain", "sin_cap": "max_strain", "strain_cap": "max_strain"}
_PAIR = re.compile(r"(\D+?)[\s:=]*(\d{1,4})")


class CreateSheet(SheetAction):
    """A new executioner from `best` and `worst`, or an existing one from `numbers`."""

    interlude = True

    name: str = ""
    best: list[Skill] = []
    worst: list[Skill] = []
    agenda: str = ""
    defiance: str = ""
    skills: str | None = None  # `force 2, covert 0`
    numbers: str = ""  # `cat 2, xp 3`

    def apply(self, turn: Turn) -> None:
        sheet = turn.game.sheets.get(turn.actor.id)
        check_can_create(sheet)
        if sheet is None or sheet.life != "alive":
            sheet = Sheet(owner=turn.actor.id, name="")
            seat(turn, sheet)
        sheet.name, sheet.unfinished, sheet.presence = tidy_name(self.name), False, "present"
        sheet.agenda = tidy_line(self.agenda) or sheet.agenda
        sheet.defiances = _lines(self.defiance, "defiances") or sheet.defiances
        if self.skills is None:
            sheet.skills = self._starting_skills()
        for field, value in _read_pairs(f"{self.skills or ''}\n{self.numbers}"):
            _set_number(sheet, field, value)
        turn.emit(Seated(sheet.who, "created"))

    def _starting_skills(self) -> dict[Skill, int]:
        best, worst = set(self.best), set(self.worst)
        if both := best & worst:
            raise Refusal(
                "{skills} cannot be at both 2 and 0. Pick again.", skills=sorted(map(str.title, both))
            )
        if (len(best), len(worst)) != (BEST_SKILLS, WORST_SKILLS):
            raise Refusal("A new executioner has two skills at 2 and three at 0. Pick that many.")
        return {skill: 1 + (skill in best) - (skill in worst) for skill in SKILLS}


class SetNumber(SheetAction):
    interlude = True

    field: str
    value: int

    def apply(self, turn: Turn) -> None:
        sheet = self.living(turn)
        field = _find_field(self.field)
        before = read_number(sheet, field)
        _set_number(sheet, field, self.value)
        report_number(turn, sheet, field, before)


class EditSheet(SheetAction):
    """The player's own text. Lists are one entry a line, and None leaves a field as it is."""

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

    def apply(self, turn: Turn) -> None:
        sheet = self.living(turn)
        cap = sheet.strain_cap
        edits: dict[str, object] = {
            field: _lines(text, field) for field in LISTS if (text := getattr(self, field)) is not None
        }
        if self.agenda is not None:
            edits["agenda"] = tidy_line(self.agenda)
        if self.notes is not None:
            edits["notes"] = tidy_text(self.notes)
        for field, value in edits.items():
            setattr(sheet, field, value)
        if self.name is not None and tidy_name(self.name) != sheet.name:
            turn.emit(Renamed(sheet.who, tidy_name(self.name)))
            sheet.name = tidy_name(self.name)
        if sheet.strain_cap != cap:
            report_number(turn, sheet, "max_strain", cap)
        turn.confirm(SheetEdited(sheet.who, list(edits)))


class ImportSheet(SheetAction):
    """Put a sheet from a file or another table in place of the player's own."""

    interlude = True

    imported: Sheet

    def apply(self, turn: Turn) -> None:
        sheet = deepcopy(self.imported)
        sheet.owner = turn.actor.id if self.who is None else self.who
        if sheet.owner != turn.actor.id and not turn.by_admin:
            raise Refusal("Only the Admin can bring in a sheet for someone else. Leave out `who`.")
        if old := turn.game.sheets.get(sheet.owner):
            if old.choosing:
                raise Refusal("{name} has a choice to settle first. `/sheet show` has it.", name=old.name)
            if old.life == "alive":
                sheet.debriefs, sheet.hurt, sheet.agony_used = old.debriefs, old.hurt, old.agony_used
            drop_from_records(turn, sheet.owner)
        seat(turn, sheet)
        turn.emit(Seated(sheet.who, "imported"))


def check_can_create(sheet: Sheet | None) -> None:
    if sheet and sheet.life == "alive" and not sheet.unfinished:
        raise Refusal(
            "You play {name} here. Change that sheet from `/sheet show`, or use `/sheet retire` first.",
            name=sheet.name,
        )


def _find_field(typed: str) -> str:
    for alias, field in _ALIASES.items():
        if fold(alias) == fold(typed):
            return field
    return pick(typed, [(field, field) for field in NUMBERS], "number on a sheet")


def _read_pairs(text: str) -> list[tuple[str, int]]:
    """Read `force 2, cat: 3`. Maximums come first, since they bound the rest."""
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


def _lines(text: str, field: str) -> list[str]:
    lines = [line for typed in text.splitlines() if (line := tidy_line(typed))]
    if len(lines) > limits.ENTRIES:
        raise Refusal(
            "A sheet lists at most {most} {field}, one a line.",
            most=limits.ENTRIES,
            field=Term(field.replace("_", " ")),
        )
    return lines
