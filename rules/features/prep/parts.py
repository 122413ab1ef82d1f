"""Adding, changing and removing the parts of a plan that come in lists, such as opponents, clocks and domains."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from rules import limits
from rules.catalogue import Resolved, resolve
from rules.context import Context
from rules.data import PRESETS, OpponentKind
from rules.documents.base import Named
from rules.documents.plan import (
    DOMAINS,
    MOST_PREPARED,
    MOST_ROWS,
    MOST_SECTIONS,
    PRESSURE_LEVELS,
    Entry,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PreparedReaction,
    PreparedTask,
    PressureLevel,
    Profile,
    RandomTable,
    Row,
    Section,
    Ticks,
    Trace,
)
from rules.documents.trait import MOST_TRAITS, TEXT_LIMIT, Kind, Trait
from rules.events.prep import PartEdited
from rules.features.tags import CUSTOM_LENGTHS, AddOpponent
from rules.files.trait_formats import TypedTrait, read_form
from rules.intents import PlanAction, check_range
from rules.mechanics.anomaly import position_of
from rules.mechanics.opponents import SIZES, as_prepared, preset_numbers
from rules.mechanics.plans import check_cat, edit_plan
from rules.names import fold, name_hash, pick, tidy_line, tidy_name, tidy_section, tidy_text
from rules.refusal import Refusal, Stale, Term
from rules.state.hunt import ANOMALY_KEYS
from rules.state.table import Game
from rules.traits.index import library_of

AnomalyGroup = Literal["domains", "afflictions", "moves", "traces", "targets"]
HuntGroup = Literal["opponents", "clocks", "tasks", "tables", "pressure_levels", "sections"]
OpponentGroup = Literal["reactions", "traits"]
Group = Literal[AnomalyGroup, HuntGroup, OpponentGroup]  # each is the name of its owner's field
Listed = Entry | Trait | PressureLevel | Section

MOST_STRESS = 20
GOES_ON = "… "  # starts a line that belongs to the table's row above it

_NUMBERS = re.compile(r"\d{1,3}(?:[ /,-]{1,3}\d{1,3})*")
_ROW_START = re.compile(r"(?:[-*•] +)?(?:(\d{1,5})(?: ?[-–—] ?(\d{1,5}))?[.:)](?!\d) *)?")


class GroupTerms(NamedTuple):
    """What one of a plan's lists holds, and whose list it is."""

    noun: str
    shape: type[Listed]
    most: int
    owner: type[Plan | Profile | PreparedOpponent]


GROUPS: dict[Group, GroupTerms] = {
    "domains": GroupTerms("domain", Trait, DOMAINS, Profile),
    "afflictions": GroupTerms("affliction", Trait, limits.ENTRIES, Profile),
    "moves": GroupTerms("tension move", Entry, limits.ENTRIES, Profile),
    "traces": GroupTerms("trace", Trace, limits.ENTRIES, Profile),
    "targets": GroupTerms("pressure target", Entry, limits.ENTRIES, Profile),
    "opponents": GroupTerms("opponent", PreparedOpponent, MOST_PREPARED, Plan),
    "clocks": GroupTerms("clock", PreparedClock, MOST_PREPARED, Plan),
    "tasks": GroupTerms("task", PreparedTask, MOST_PREPARED, Plan),
    "tables": GroupTerms("random table", RandomTable, MOST_PREPARED, Plan),
    "pressure_levels": GroupTerms("pressure level", PressureLevel, PRESSURE_LEVELS, Plan),
    "sections": GroupTerms("section", Section, MOST_SECTIONS, Plan),
    "reactions": GroupTerms("reaction", PreparedReaction, limits.ENTRIES, PreparedOpponent),
    "traits": GroupTerms("trait", Trait, MOST_TRAITS, PreparedOpponent),
}


def name_of(part: Listed) -> str:
    """Return what the Admin knows a part by: its name, its heading or its level of pressure."""
    if isinstance(part, PressureLevel):
        return f"Pressure {part.level}"
    return part.heading if isinstance(part, Section) else part.name


class PartList(NamedTuple):
    """One of a plan's lists: the hunt's own, an anomaly's or an opponent's."""

    group: Group
    parts: list[Any]
    which: str | None = None  # the letter of the anomaly that it belongs to
    opponent: "PlacedPart | None" = None  # that it belongs to

    def placed(self) -> list["PlacedPart"]:
        """Return the list's parts, each with the key that controls name it by."""
        path = f"{self.opponent.key if self.opponent else self.which}/{self.group}/"
        return [
            PlacedPart(part, self, name_hash(path + (part.id or f"{at}{name_of(part)}")))
            for at, part in enumerate(self.parts)
        ]

    @property
    def has_room(self) -> bool:
        return len(self.parts) < GROUPS[self.group].most

    @property
    def trait_kind(self) -> Kind:
        """The kind of catalogue entry that a trait on this list can inherit from."""
        return "affliction" if self.group == "afflictions" else "domain"


class PlacedPart(NamedTuple):
    """A part of a plan, with the list that it is on."""

    part: Listed
    among: PartList
    key: str

    def own_list(self, group: Group) -> PartList:
        """Return this opponent's reactions or traits."""
        if not isinstance(self.part, GROUPS[group].owner):
            raise Refusal("Only an opponent or a trace has reactions and traits of its own.")
        return PartList(group, getattr(self.part, group), self.among.which, self)


def list_in(plan: Plan, group: Group, which: str | None = None) -> PartList:
    """Return one of the hunt's own lists, or one of anomaly `which`."""
    if GROUPS[group].owner is Plan:
        return PartList(group, getattr(plan, group))
    if GROUPS[group].owner is not Profile:
        raise Refusal("Reactions and traits belong to an opponent. Open it, and add them there.")
    position = position_of(plan, which)
    return PartList(group, getattr(plan.anomalies[position], group), ANOMALY_KEYS[position])


def all_parts(plan: Plan) -> Iterator[PlacedPart]:
    """Yield every part that is on one of a plan's lists, apart from its leads and pictures."""
    for group, terms in GROUPS.items():
        owners = {Plan: [None], Profile: ANOMALY_KEYS[: len(plan.anomalies)]}.get(terms.owner, ())
        for placed in (each for which in owners for each in list_in(plan, group, which).placed()):
            yield placed
            if isinstance(placed.part, PreparedOpponent):
                yield from placed.own_list("reactions").placed()
                yield from placed.own_list("traits").placed()


def find_part(plan: Plan, key: str) -> PlacedPart:
    if found := next((each for each in all_parts(plan) if each.key == key), None):
        return found
    raise Stale("That part is no longer in the hunt. `/restore` brings back one that was removed.")


def resolved_trait(game: Game, trait: Trait, among: PartList) -> Resolved:
    """Return a hunt's trait with all that it inherits from the catalogue and the table's library."""
    return resolve(trait, among.trait_kind, library_of(game))


class EditPart(PlanAction):
    """Add a part to a `group`, or change or remove the `part` with this key. None leaves a field as it is.

    When a reaction or a trait is added, `part` is its opponent.
    """

    group: Group | None = None
    part: str | None = None
    which: str | None = None
    remove: bool = False
    name: str | None = None
    notes: str | None = None
    text: str | None = None  # for the players
    length: str | None = None  # for an opponent, it may be sizes such as "2/4/6"
    stress: str | None = None
    cat: int | None = None
    kind: OpponentKind | None = None
    ticks: Literal[Ticks, "never"] | None = None  # a clock that never ticks is a task
    hidden: bool | None = None
    die: int | None = None
    level: int | None = None
    rows: str | None = None
    words: str | None = None  # a trait's text, below any lines for its gist and its scale
    terms: str | None = None
    effects: str | None = None
    homebrew: bool | None = None

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        if self.group is None:
            self.change(context, plan, find_part(plan, self.part or ""))
        elif self.part:
            self.add(context, plan, find_part(plan, self.part).own_list(self.group))
        else:
            self.add(context, plan, list_in(plan, self.group, self.which))

    def add(self, context: Context, plan: Plan, among: PartList) -> None:
        """Add a new part to a list, from this action's fields."""
        shape = GROUPS[among.group].shape
        new: Listed
        if issubclass(shape, Named):
            new = shape.model_construct(id=context.new_id(), name=tidy_name(self.name or ""))
        elif shape is Section:
            new = Section(id=context.new_id(), heading=_heading(self.name or ""))
        else:
            new = PressureLevel(
                id=context.new_id(), level=check_range("level", self.level or 0, 1, PRESSURE_LEVELS)
            )
        if isinstance(new, RandomTable):
            new.rows = read_rows(self.rows or "")
        add_part(context, plan, among, self._written(context, among, new))

    def change(self, context: Context, plan: Plan, placed: PlacedPart) -> None:
        """Change or remove a part of the plan."""
        old, among = placed.part, placed.among
        at = next(at for at, each in enumerate(among.parts) if each is old)
        del among.parts[at]  # leads keep their links to it, unseen, in case it is restored
        if self.remove:
            context.confirm(_edited(placed, "removed"))
            return
        new = self._written(context, among, old.model_copy())
        target = _list_for(plan, among, new)
        if target is not among or fold(name_of(new)) != fold(name_of(old)):
            _check_place(plan, target, new)
        if isinstance(new, PreparedTask) and target is not among:
            _move_links(plan, new, among.group, target.group)
        target.parts.insert(at, new)
        context.confirm(_edited(next(each for each in target.placed() if each.part is new), "edited"))

    def _written(self, context: Context, among: PartList, part: Listed) -> Listed:
        """Return a part with this action's fields written into it."""
        if self.notes is not None:
            part.notes = tidy_section(self.notes)
        if isinstance(part, Trait):
            return self._written_trait(context, among, part)
        if isinstance(part, Section):
            part.heading = part.heading if self.name is None else _heading(self.name)
            return part
        if self.text is not None:
            part.description = tidy_section(self.text)
        if isinstance(part, PressureLevel):
            part.level = check_range("level", self.level or part.level, 1, PRESSURE_LEVELS)
            return part
        if self.name is not None:
            part.name = tidy_name(self.name)
        match part:
            case PreparedOpponent():
                self._write_numbers(part)
            case PreparedTask():
                return self._written_tag(part)
            case PreparedReaction() if self.die is not None:
                part.die = check_range("die", self.die, 1, 6)
            case RandomTable() if self.rows is not None:
                part.rows = read_rows(self.rows)
        return part

    def _written_trait(self, context: Context, among: PartList, trait: Trait) -> Trait:
        trait.homebrew = trait.homebrew if self.homebrew is None else self.homebrew
        trait.text = trait.text if self.text is None else tidy_text(self.text, TEXT_LIMIT)
        name = trait.name if self.name is None else tidy_name(self.name)
        words = None if self.words is None else tidy_section(self.words)
        typed = TypedTrait(None if name == trait.name else name, words, self.terms, self.effects)
        shown = resolved_trait(context.game, trait, among)
        written, _ = read_form(typed, among.trait_kind, trait, shown, library_of(context.game))
        return written.model_copy(update={"id": trait.id, "name": name})

    def _write_numbers(self, opponent: PreparedOpponent) -> None:
        if self.length is not None:
            advice = "A tag is a number from 1 to {most}, or up to four sizes such as `2/4/6`."
            lengths = _read_numbers(self.length, range(1, len(SIZES) + 1), 1, limits.TAG_LENGTH, advice)
            is_one = len(lengths) == 1
            opponent.length = lengths[0] if is_one else PreparedOpponent.model_fields["length"].default
            opponent.sizes = [] if is_one else lengths
        if self.stress is not None:
            advice = "An attack is three numbers up to {most}, such as `3/2/1`: its stress on a 1, a 2-3 and a 4-6."
            opponent.stress = (
                _read_numbers(self.stress, range(3, 4), 0, MOST_STRESS, advice) if self.stress else None
            )
        opponent.cat = opponent.cat if self.cat is None else check_cat(self.cat)
        opponent.kind = self.kind or opponent.kind

    def _written_tag(self, tag: PreparedTask) -> PreparedTask:
        if self.length is not None:
            advice = "A length is a number from 1 to {most}."
            [tag.length] = _read_numbers(self.length, range(1, 2), 1, limits.TAG_LENGTH, advice)
        tag.hidden = tag.hidden if self.hidden is None else self.hidden
        if self.ticks is None:
            return tag
        keys = tag.model_dump(exclude={"ticks"})
        return PreparedTask(**keys) if self.ticks == "never" else PreparedClock(**keys, ticks=self.ticks)


class PrepareOpponent(AddOpponent):
    """Write an opponent into a hunt, to be brought in later."""

    prepared: str | None = None

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        written, is_trace = self._starting_point(context)
        written.name = tidy_line(self.name, limits.NAME) or written.name
        if self.length is not None:
            written.length, written.sizes = check_range("length", self.length, 1, limits.TAG_LENGTH), []
        written.kind = self.kind or written.kind
        written.description = tidy_text(self.description)
        written.notes = tidy_text(self.facts) or written.notes
        # Players read a reaction's name, and these words are for the Admin alone.
        for name, notes, die in (("Reaction", self.reactions, 6), ("Special reaction", self.special, 2)):
            if notes := tidy_text(notes):
                written.reactions.append(PreparedReaction(name=name, notes=notes, die=die))
        written.id = context.new_id()
        if is_trace if self.trace is None else self.trace:
            add_part(context, plan, list_in(plan, "traces", "A"), Trace(**dict(written)))
        else:
            add_part(context, plan, list_in(plan, "opponents"), written)

    def _starting_point(self, context: Context) -> tuple[PreparedOpponent, bool]:
        """Return the ready-made opponent or else a plain one, at its size and CAT, and whether it is a trace."""
        if self.preset is None:
            if not self.name.strip():
                raise Refusal("Pick a `preset`, or give an opponent of your own a `name`.")
            length = CUSTOM_LENGTHS[SIZES.index(self.size or "solo")]
            kind: OpponentKind = "anomaly" if self.trace else "human"
            cat = check_cat(self.cat or 0)
            return PreparedOpponent(name=tidy_name(self.name), kind=kind, length=length, cat=cat), False
        preset = pick(self.preset, [(each.name, each) for each in PRESETS.values()], "ready-made opponent")
        written = as_prepared(preset)
        written.cat, length = preset_numbers(context.settings, preset, self.size, self.cat)
        if self.size or len(written.sizes) == 1:
            written.length, written.sizes = length, []
        return written, preset.trace


def add_part(context: Context, plan: Plan, among: PartList, part: Listed) -> None:
    """Put a new part on a list, and confirm it to the Admin."""
    among = _list_for(plan, among, part)
    _check_place(plan, among, part)
    among.parts.append(part)
    context.confirm(_edited(among.placed()[-1], "added"))


def _list_for(plan: Plan, among: PartList, part: Listed) -> PartList:
    """Return the list that a part belongs on, which for a clock or a task depends on whether it ticks."""
    if not isinstance(part, PreparedTask):
        return among
    group: Group = "clocks" if isinstance(part, PreparedClock) else "tasks"
    return among if group == among.group else list_in(plan, group)


def _check_place(plan: Plan, among: PartList, part: Listed) -> None:
    """Refuse a part if its list is full or has its name already. Sections may share a heading."""
    noun = GROUPS[among.group].noun
    limits.check_room(among.parts, GROUPS[among.group].most, f"{noun}s")
    rivals = plan.all_opponents() if isinstance(part, PreparedOpponent) else among.parts
    if not isinstance(part, Section) and any(fold(name_of(each)) == fold(name_of(part)) for each in rivals):
        choice = Term("level" if isinstance(part, PressureLevel) else "name")
        raise Refusal(
            "“{name}” is on that list already. Pick another {choice}.", name=name_of(part), choice=choice
        )


def _move_links(plan: Plan, tag: PreparedTask, was: Group, now: Group) -> None:
    """Keep a clock that became a task, or the reverse, at the leads where it waits."""
    for lead in plan.leads:
        if tag.id in getattr(lead, was):
            limits.check_room(getattr(lead, now), limits.LINKS, "links from one lead")
            getattr(lead, was).remove(tag.id)
            getattr(lead, now).append(tag.id)


def _edited(placed: PlacedPart, how: Literal["added", "edited", "removed"]) -> PartEdited:
    among = placed.among
    return PartEdited(
        name=name_of(placed.part),
        how=how,
        group=among.group,
        key=placed.key,
        which=among.which,
        opponent=among.opponent.key if among.opponent else "",
    )


def _heading(typed: str) -> str:
    if heading := tidy_line(typed):
        return heading
    raise Refusal("That heading is empty. Give it at least one letter.")


def _read_numbers(typed: str, how_many: range, least: int, most: int, advice: str) -> list[int]:
    """Read numbers such as "2/4/6", or refuse with `advice` on how to write them."""
    typed = tidy_line(typed, limits.NAME)
    numbers = list(map(int, re.findall(r"\d+", typed))) if _NUMBERS.fullmatch(typed) else []
    if len(numbers) not in how_many or not all(least <= number <= most for number in numbers):
        raise Refusal("“{typed}” does not fit. " * bool(typed) + advice, typed=typed, most=most)
    return numbers


def read_rows(typed: str) -> list[Row]:
    """Read a random table's rows from a form. Each has a line, and one such as "2-3: A bell" takes two faces."""
    rows: list[Row] = []
    for line in filter(None, map(str.strip, tidy_section(typed).splitlines())):
        if rows and f"{line} ".startswith(GOES_ON):
            rows[-1].text += "\n" + line[len(GOES_ON) :]
            continue
        start = _ROW_START.match(line)
        first, last = start.groups("") if start else ("", "")
        text = line[start.end() :] if start else line
        weight = (int(last) or MOST_ROWS) - int(first) + 1 if last else 1  # "00" is 100
        if not (text and 1 <= weight <= MOST_ROWS):
            problem = "The row “{row}” does not fit. Write it like `A bell` or `2-3: A bell`, up to {most}."
            raise Refusal(problem, row=line[: limits.NAME], most=MOST_ROWS)
        rows.append(Row(text=text, weight=weight))
    if not 1 <= len(rows) <= MOST_ROWS:
        raise Refusal("A table has 1 to {most} rows, each on a line of its own.", most=MOST_ROWS)
    return rows


def write_rows(table: RandomTable) -> str:
    """Return a random table's rows as the text that `read_rows` reads."""
    return "\n".join(
        "-".join(map(str, sorted({faces[0], faces[-1]}))) + ": " + row.text.replace("\n", "\n" + GOES_ON)
        for faces, row in table.numbered()
    )
