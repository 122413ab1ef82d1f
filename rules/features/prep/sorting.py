"""Sorting the sections of a hunt's notes that loading could not place."""

from collections.abc import Iterator

from rules.context import Context
from rules.documents.plan import Plan, Section
from rules.events.uploads import SectionSorted
from rules.files.markdown.sorting import Meaning, SectionKind, count_in_words, lay_trails, sort_section
from rules.intents import PlanAction
from rules.mechanics.anomaly import position_of, resizing
from rules.mechanics.plans import edit_plan
from rules.names import name_hash
from rules.refusal import Refusal, Stale, Term

LOOSE_NOTES = "Notes with no heading"


def unsorted(plan: Plan) -> Iterator[tuple[int, Section]]:
    """Yield each section that has words in it, with its number. The hunt's own notes come as number 0."""
    sections = [Section(heading=LOOSE_NOTES, notes=plan.notes), *plan.sections]
    return ((number, section) for number, section in enumerate(sections) if section.notes)


def section_stamp(section: Section) -> str:
    """Return a checksum by which a menu knows that its section is still as it was shown."""
    return name_hash(section.heading + section.notes)


class SortSection(PlanAction):
    """Move a section of the Admin's notes into the part of the hunt that they say it is."""

    seen: str  # its stamp
    kind: SectionKind
    many: bool = False
    which: str | None = None

    def apply(self, context: Context) -> None:
        plan, hunt = edit_plan(context, self.prepared)
        meaning = Meaning(self.kind, self.many, position=position_of(plan, self.which or "A"))
        _sort_all(context, plan, {self.seen: meaning}, briefed=hunt is not None)


class MakeLeads(PlanAction):
    """Make a lead of each of several sections of the Admin's notes, which are given by their stamps."""

    people: list[str] = []
    places: list[str] = []
    things: list[str] = []

    def apply(self, context: Context) -> None:
        plan, hunt = edit_plan(context, self.prepared)
        chosen: dict[SectionKind, list[str]] = {
            "person": self.people,
            "place": self.places,
            "thing": self.things,
        }
        meanings = {seen: Meaning(kind) for kind, stamps in chosen.items() for seen in stamps}
        if not meanings:
            raise Refusal("Pick at least one section.")
        if len(meanings) < sum(map(len, chosen.values())):
            raise Refusal("A section can be only one kind of lead. Pick each in one menu.")
        _sort_all(context, plan, meanings, briefed=hunt is not None)


def _sort_all(context: Context, plan: Plan, meanings: dict[str, Meaning], *, briefed: bool) -> None:
    """Sort the sections that have these stamps, and lay the trails of the leads that they become."""
    had = {lead.id for lead in plan.leads}
    for seen, meaning in meanings.items():
        _sort(context, plan, seen, meaning, briefed=briefed)
    lay_trails(plan, {lead.id for lead in plan.leads} - had)


def _sort(context: Context, plan: Plan, seen: str, meaning: Meaning, *, briefed: bool) -> None:
    """Sort the section that has this stamp, and tell the Admin what became of it."""
    found = next((each for each in unsorted(plan) if section_stamp(each[1]) == seen), None)
    if found is None:
        raise Stale("That section has been sorted or edited since.")
    (number, section), kind = found, meaning.kind
    with resizing(context):
        made = sort_section(plan, section, meaning if number else meaning._replace(words=""), briefed=briefed)
    if not made:
        problem = (
            "Nothing in “{heading}” could become {part}: it has no list, or the hunt has no room for more."
            if meaning.many or kind in ("table", "pressure")
            else "The hunt has no room for “{heading}” as {part}."
        )
        raise Refusal(problem, heading=section.heading, part=Term(count_in_words(kind, 1)))
    if not number:
        plan.notes = section.notes
    elif not (section.notes or meaning.many or kind == "pressure"):  # its heading has gone with it
        del plan.sections[number - 1]
    context.confirm(
        SectionSorted(heading=section.heading, became=count_in_words(kind, made), whole=not section.notes)
    )
