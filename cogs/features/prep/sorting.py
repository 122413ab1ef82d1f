"""Sort my notes: a menu for each section that loading could not place, to say what it is."""

from cogs.cards import Card, tells
from cogs.controls.buttons import MOST_OPTIONS, Option, PlanScreen, Style
from cogs.controls.forms import Dropdown, Input, ModalForm
from cogs.features.common.screens import ShowPlan
from cogs.features.prep.hunt_files import ShowLoaded, SortNotes
from cogs.screens import Viewer, draws
from cogs.text.voice import as_prose, shorten
from rules.documents.plan import Plan, Section
from rules.events.uploads import SectionSorted
from rules.features.prep.sorting import MakeLeads, SortSection, section_stamp, unsorted
from rules.files.markdown.sorting import SectionKind
from rules.refusal import Stale, Term
from rules.state.hunt import ANOMALY_KEYS

SECTIONS_AT_ONCE = 4  # a menu each, and a row of buttons
EXCERPT = 160

_BY_HEADING = "Named by its heading"
_BY_ENTRY = "One for each entry of its list"
# What a section can be: its label, kind, whether it is a list, and a description.
_CHOICES: list[tuple[str, SectionKind, bool, str]] = [
    ("A person", "person", False, _BY_HEADING),
    ("A place", "place", False, _BY_HEADING),
    ("A thing or a clue", "thing", False, _BY_HEADING),
    ("A list of people", "person", True, _BY_ENTRY),
    ("A list of places", "place", True, _BY_ENTRY),
    ("A list of things or clues", "thing", True, _BY_ENTRY),
    ("The incident", "incident", False, "You then choose what the players read of it"),
    ("The host", "host", False, ""),
    ("The palace", "palace", False, ""),
    ("The anomaly", "anomaly", False, "Its heading names one that has no name"),
    ("Trauma answers", "trauma", True, "Questions with their answers, or one answer"),
    ("Domains", "domain", True, "A list, or one"),
    ("Opponents", "opponent", True, "A list, or one"),
    ("Traces", "trace", True, "A list, or one"),
    ("Afflictions", "affliction", True, "A list, or one"),
    ("Tension moves", "move", True, "A list, or one"),
    ("Pressure levels", "pressure", True, "A list of up to six"),
    ("A hidden clock", "clock", False, _BY_HEADING),
    ("A random table", "table", False, "A row for each entry of its list"),
]
_OF_EITHER_ANOMALY = ("host", "anomaly", "trauma", "domain", "trace")


@draws
def _sort_notes(viewer: Viewer, screen: SortNotes) -> Card:
    """Show the Admin a few of a hunt's unplaced sections, each with a menu of what it may be."""
    key, plan = viewer.plan(screen)
    sections = [section for _, section in unsorted(plan)]
    start = screen.start if screen.start < len(sections) else 0
    card = viewer.secret_card(f"n{start}")
    card.head("Sort my notes: {title}", title=plan.label)
    card.line(
        "Say what each section is, or leave it as notes. Its words stay yours."
        if sections
        else "Every section has its place."
    )
    for number, section in enumerate(sections[start : start + SECTIONS_AT_ONCE], start + 1):
        card.gap()
        card.line("**#{number} {heading}**", number=number, heading=section.heading)
        card.quote(shorten(as_prose(section.notes[: 2 * EXCERPT]), EXCERPT))
        options = _options(card, plan, section, key)
        card.menu("#{number} {heading} is…", options, number=number, heading=shorten(section.heading, 60))
    if start:
        card.button("Earlier sections", SortNotes(prepared=key, start=max(0, start - SECTIONS_AT_ONCE)))
    if (left := len(sections) - start - SECTIONS_AT_ONCE) > 0:
        later = SortNotes(prepared=key, start=start + SECTIONS_AT_ONCE)
        card.button("Later sections ({left})", later, left=left)
    if len(sections) - start > 1:
        card.button("Make several leads…", LeadsFromNotesForm(prepared=key, start=start))
    card.button("Done", (ShowLoaded if key else ShowPlan)(prepared=key), Style.MAIN)
    return card


def _options(card: Card, plan: Plan, section: Section, key: str | None) -> list[Option]:
    """Return the menu options for one section. With two anomalies, the second's parts come last."""
    second = [
        (f"{label} (anomaly B)", kind, many, description, ANOMALY_KEYS[1])
        for label, kind, many, description in _CHOICES
        if kind in _OF_EITHER_ANOMALY and len(plan.anomalies) > 1
    ]
    seen = section_stamp(section)
    return [
        card.option(
            label, SortSection(seen=seen, kind=kind, many=many, which=which, prepared=key), description
        )
        for label, kind, many, description, which in (*((*choice, None) for choice in _CHOICES), *second)
    ]


class LeadsFromNotesForm(PlanScreen):
    start: int = 0  # how many unplaced sections to skip


@draws
def _leads_from_notes_form(viewer: Viewer, screen: LeadsFromNotesForm) -> ModalForm:
    """Draw the form in which the Admin picks which unplaced sections are people, places and things."""
    key, plan = viewer.plan(screen)
    headed = [section for number, section in list(unsorted(plan))[screen.start :] if number]
    options = {section_stamp(section): shorten(section.heading, 60) for section in headed[:MOST_OPTIONS]}
    if not options:
        raise Stale("Those sections have been sorted since.")
    menus: list[Input] = [
        Dropdown(
            name=name,
            label=f"Sections that are {name}",
            options=options,
            least=0,
            most=len(options),
            gives="list",
        )
        for name in ("people", "places", "things")
    ]
    return ModalForm("Make leads of your notes", MakeLeads, {"prepared": key}, menus)


@tells
def _section_sorted(card: Card, event: SectionSorted) -> None:
    result = "is now {became}." if event.whole else "gave {became}, and the rest of it stays as notes."
    card.line(
        "✅ “{heading}” " + result + " `/restore` takes this back.",
        heading=event.heading,
        became=Term(event.became),
    )
