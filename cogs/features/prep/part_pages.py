"""The lists, pages and forms on which the Admin writes a hunt's parts, such as its opponents, clocks and domains."""

from collections.abc import Mapping
from typing import Any, Literal, cast, get_args

from msgspec.structs import replace

from cogs.cards import Card, tells
from cogs.controls.buttons import MOST_OPTIONS, Option, PlanScreen, Screen, Style
from cogs.controls.forms import Dropdown, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.phrases import (
    TICKS,
    for_the_players,
    offer_steps,
    part_details,
    part_steps,
    part_terms,
)
from cogs.features.common.screens import EntryForm, PictureForm, ShowEntries, ShowPart, ShowParts, ShowPlan
from cogs.features.common.trait_phrases import trait_option
from cogs.features.sheets.learning import trait_inputs
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import trait_phrase
from cogs.text.voice import as_prose
from rules import limits
from rules.catalogue import describe, find
from rules.data import OpponentKind
from rules.documents.plan import (
    DOMAINS,
    PRESSURE_LEVELS,
    Entry,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PreparedReaction,
    PreparedTask,
    PressureLevel,
    RandomTable,
    Section,
)
from rules.documents.trait import Trait
from rules.events.prep import EntriesPicked, PartEdited
from rules.features.leads import LinkLeads, link_field, waiting_key
from rules.features.prep.builder import AT_RANDOM, EditEntry
from rules.features.prep.parts import (
    GROUPS,
    EditPart,
    Group,
    Listed,
    OpponentGroup,
    PartList,
    PlacedPart,
    find_part,
    list_in,
    name_of,
    resolved_trait,
    write_rows,
)
from rules.mechanics.anomaly import position_of, type_domains
from rules.mechanics.hits import opponent_attack
from rules.mechanics.prepared_parts import is_set_out
from rules.names import name_hash, pick
from rules.refusal import Term

_PLAYABLE = PreparedOpponent | PreparedTask | RandomTable
_NUMBERS_BOX = 20  # characters
_BLANK: dict[str, Any] = {"name": "", "heading": "", "rows": []}  # the fields that have no default

# The hints of a part's two boxes: the Admin's notes, and the players' text.
_HINTS: dict[Group, tuple[str, str]] = {
    "domains": ("What it does, in your own words.", "Posted at each use, once you have revealed the domain."),
    "afflictions": ("What it does to an executioner.", "Posted when someone gains it."),
    "moves": ("What happens when you pick it.", "Posted when you pick it."),
    "traces": ("What they are, and how they fight.", "Posted when they come in."),
    "targets": ("You are shown this when pressure takes it.", "Offered for posting when you tell the table."),
    "opponents": ("What they want, and how they fight.", "Posted when they come in."),
    "clocks": ("What happens when it runs out. You are shown this then.", "Posted when you set it out."),
    "tasks": ("What finishing it gives them. You are shown this then.", "Posted when you set it out."),
    "tables": ("You are shown this with each roll.", "Posted above the row, if you post one."),
    "pressure_levels": ("You are shown this at that level.", "Posted when pressure reaches that level."),
    "sections": ("The players never see these.", ""),
    "reactions": ("What it does. You are shown this when you use it.", "Posted when you use it."),
    "traits": ("What it does, in your own words.", "Posted when it is used."),
}


def group_title(group: Group) -> Term:
    """Return the heading of one of a plan's lists, such as "Tension moves"."""
    return Term(f"{GROUPS[group].noun.capitalize()}s")


def with_article(group: Group) -> Term:
    """Return one of a list's parts in general, such as "an opponent"."""
    noun = GROUPS[group].noun
    return Term(f"an {noun}" if noun[0] in "aeiou" else f"a {noun}")


def part_options(card: Card, among: PartList, key: str | None) -> list[Option]:
    """Return a menu option that opens each of a list's parts."""
    return [
        card.option(
            "{name}",
            ShowPart(part=each.key, prepared=key),
            _terms(each),
            name=Term(name_of(each.part)) if isinstance(each.part, PressureLevel) else name_of(each.part),
        )
        for each in among.placed()
    ]


def _terms(placed: PlacedPart) -> Term:
    """Describe a part in a few words of our own, such as `opponent, tag 4`."""
    part = placed.part
    if isinstance(part, PreparedReaction):
        return Term(f"reaction, {_on_dice(part.die).lower()}")
    return part_terms(part) if isinstance(part, _PLAYABLE) else Term(GROUPS[placed.among.group].noun)


def _on_dice(highest: int) -> str:
    return {1: "On a risk die of 1", 6: "On any risk die"}.get(highest, f"On a risk die of 1-{highest}")


def _list_meant(viewer: Viewer, screen: ShowEntries | EntryForm) -> tuple[Plan, PartList]:
    _, plan = viewer.plan(screen)
    screen.which = screen.which and screen.which.upper()  # commands give it in lower case
    return plan, list_in(plan, screen.group, screen.which)


@draws
def _show_entries(viewer: Viewer, screen: ShowEntries) -> Card:
    """List one group of a hunt's parts, such as an anomaly's domains, with controls to add and open them."""
    plan, among = _list_meant(viewer, screen)
    group, key, which = screen.group, screen.prepared, screen.which
    card = viewer.secret_card("e")
    card.head("{group}", group=group_title(group))
    for placed in among.placed():
        terms = " · {terms}" * isinstance(placed.part, _PLAYABLE)
        card.line("• {name}" + terms, name=name_of(placed.part), terms=_terms(placed))
        _text_lines(viewer, card, placed)
    if not among.parts:
        card.line("There are none yet.")
    card.menu("Change or remove one", part_options(card, among, key)[:MOST_OPTIONS])
    if group == "domains" and among.has_room:
        card.menu("Add one of the type's domains", _domain_options(viewer, card, plan, among, screen))
        card.button("Pick at random", EditEntry(group=group, picks=AT_RANDOM, prepared=key, which=which))
    if among.has_room:
        card.button("Add one…", EntryForm(group=group, prepared=key, which=which), Style.MAIN)
    card.button("Back", ShowPlan(prepared=key, which=which) if among.which else ShowParts(prepared=key))
    return card


def _text_lines(viewer: Viewer, card: Card, placed: PlacedPart) -> None:
    """Add a part's text for the players and its notes and, for a trait, its gist and what its effects do."""
    part = placed.part
    if not isinstance(part, Section):
        for_the_players(card, part.text if isinstance(part, Trait) else part.description)
    card.quote(as_prose(part.notes))
    if isinstance(part, Trait):
        resolved = resolved_trait(viewer.table.game, part, placed.among)
        card.quote(trait_phrase(resolved.gist))
        said = describe(resolved)
        for sentence in (*said.does, *said.leaves[:-1]) if resolved.effects else ():
            card.line("> " + sentence.template, **sentence.arguments)


def _domain_options(
    viewer: Viewer, card: Card, plan: Plan, among: PartList, screen: PlanScreen
) -> list[Option]:
    """Return a menu option that adds each of the domains of the anomaly's type."""
    return [
        trait_option(
            card,
            resolved_trait(viewer.table.game, Trait(name=name), among),
            EditEntry(group="domains", picks=name_hash(name), prepared=screen.prepared, which=screen.which),
            "Add: {name}",
        )
        for name in type_domains(plan.anomalies[position_of(plan, among.which)])
    ]


@draws
def _show_part(viewer: Viewer, screen: ShowPart) -> Card:
    """Show the Admin one part of a hunt, with the controls that change it."""
    key, plan = viewer.plan(screen)
    placed = find_part(plan, screen.part)
    part, among = placed.part, placed.among
    card = viewer.secret_card("g" + placed.key)
    card.head("{name}", name=name_of(part))
    of = ", of {owner}" if isinstance(part, PreparedReaction) else " of {owner}" * bool(among.opponent)
    card.line(f"*{{terms}}{of}*", terms=_terms(placed), owner=among.opponent and name_of(among.opponent.part))
    card.button("Edit…", PartForm(part=placed.key, prepared=key), Style.MAIN)
    if isinstance(part, _PLAYABLE):
        part_details(card, part)
    else:
        _text_lines(viewer, card, placed)
    _buttons_of_its_kind(card, placed, key)
    card.new_row()
    card.button("Remove it", EditPart(part=placed.key, remove=True, prepared=key), Style.DANGER)
    card.button(
        "Back", _screen_that_lists(among.group, among.which, among.opponent and among.opponent.key, key)
    )
    if isinstance(part, PreparedOpponent):
        _opponent_details(card, placed, part, key)
    if isinstance(part, _PLAYABLE):
        _where_it_waits(card, plan, part, key)
    if key is None and isinstance(part, _PLAYABLE):
        hunt = viewer.table.hunt
        card.new_row()
        offer_steps(card, list(part_steps(card, hunt, [part])))
        if isinstance(part, PreparedTask) and is_set_out(hunt, part):
            card.hint("It is set out. `/tag edit` changes the tag that is in play.")
    return card


def _buttons_of_its_kind(card: Card, placed: PlacedPart, key: str | None) -> None:
    """Add the buttons for whatever a part has beyond its form."""
    part, own = placed.part, placed.key
    if isinstance(part, PreparedOpponent):
        card.button("Kind and CAT…", PartForm(part=own, of="kind", prepared=key))
        for group in get_args(OpponentGroup):
            if placed.own_list(group).has_room:
                card.button(f"Add {with_article(group)}…", PartForm(part=own, of=group, prepared=key))
        card.button("Add a picture…", PictureForm(of=name_hash(part.id), prepared=key))
    elif isinstance(part, PreparedTask):
        label = "Let the players see it" if part.hidden else "Hide it from the players"
        card.button(label, EditPart(part=own, hidden=not part.hidden, prepared=key))
    elif isinstance(part, Trait) and (part.homebrew or find(placed.among.trait_kind, part.name)):
        label = "Use the catalogue's numbers" if part.homebrew else "Drop the catalogue's numbers"
        card.button(label, EditPart(part=own, homebrew=not part.homebrew, prepared=key))


def _opponent_details(card: Card, placed: PlacedPart, opponent: PreparedOpponent, key: str | None) -> None:
    """Add an opponent's kind, CAT and pictures, and a menu that opens its reactions and traits."""
    card.lines[0] += card.voice.say(" · {kind} · CAT {cat}", kind=Term(opponent.kind), cat=opponent.cat)
    card.portrait(opponent.portrait, opponent.name)
    if opponent.handouts:
        card.line("Handouts: {names}.", names=[each.name for each in opponent.handouts])
    own = [
        each for group in get_args(OpponentGroup) for each in part_options(card, placed.own_list(group), key)
    ]
    card.menu("Change a reaction or a trait", own)


def _where_it_waits(card: Card, plan: Plan, part: Entry, key: str | None) -> None:
    """Add the leads at which a part waits, and a menu that puts it at another or takes it away."""
    here = {lead.name: part.id in getattr(lead, link_field(part)) for lead in plan.leads}
    if any(here.values()):
        card.line("It waits at: {names}.", names=[name for name, waits in here.items() if waits])
    options = [
        card.option(
            "Take it from: {name}" if here[name] else "Put it at: {name}",
            LinkLeads(source=name_hash(name), to=waiting_key(part), remove=here[name], prepared=key),
            name=name,
        )
        for name in sorted(here, key=lambda name: not here[name])
    ]
    card.menu("Have it wait at a lead", options[:MOST_OPTIONS])
    if len(options) > MOST_OPTIONS:
        card.hint("`/lead link` reaches the other leads.")


def _screen_that_lists(group: str, which: str | None, opponent: str | None, key: str | None) -> Screen:
    """Return the screen that lists a part: its opponent's page, its anomaly's list, or the hunt's own parts."""
    if opponent:
        return ShowPart(part=opponent, prepared=key)
    if which:
        return ShowEntries(group=cast(Group, group), which=which, prepared=key)
    return ShowPlan(prepared=key) if group == "sections" else ShowParts(prepared=key)


def after_editing(event: PartEdited, prepared: str | None) -> Screen:
    """Return the screen that follows an edit: the part's page, unless it is gone or is new with nothing left to set."""
    has_more = issubclass(GROUPS[cast(Group, event.group)].shape, _PLAYABLE)
    if event.how == "edited" or (event.how == "added" and has_more):
        return ShowPart(part=event.key, prepared=prepared)
    return _screen_that_lists(event.group, event.which, event.opponent, prepared)


@draws
def _entry_form(viewer: Viewer, screen: EntryForm) -> ModalForm:
    """Draw the form that adds a part to one of a hunt's lists, or edits the one that is named."""
    plan, among = _list_meant(viewer, screen)
    if screen.old:
        placed = pick(screen.old, [(name_of(each.part), each) for each in among.placed()], "entry")
        return _edit_form(viewer, placed, screen.prepared)
    where = {"group": screen.group, "which": screen.which, "prepared": screen.prepared}
    if screen.group != "domains":
        return _add_form(viewer, among, where)
    name = fields.short("name", "Or one of your own: its name")
    inputs: list[Input] = [_domain_picks(viewer, plan, among, screen), name, *_texts("domains", "", "")]
    return ModalForm("Domains", EditEntry, where, inputs)


def _domain_picks(viewer: Viewer, plan: Plan, among: PartList, screen: PlanScreen) -> Dropdown:
    """Return a form's menu for picking domains of the anomaly's type, by name or at random."""
    offered = _domain_options(viewer, viewer.card(), plan, among, screen)
    names = type_domains(plan.anomalies[position_of(plan, among.which)])
    shown = dict(zip(names, offered[: MOST_OPTIONS - 1], strict=False))
    return Dropdown(
        name="picks",
        label="The type's domains",
        hint="/anomaly entry has the rest." if len(offered) > len(shown) else "",
        options={AT_RANDOM: "Pick at random"} | {name_hash(name): name for name in shown},
        descriptions={AT_RANDOM: "As many as it lacks"}
        | {name_hash(name): each.description for name, each in shown.items()},
        most=max(1, DOMAINS - len(among.parts)),
    )


class PartForm(PlanScreen):
    """Edits a part of a hunt or, for an opponent, sets its kind or adds a reaction or a trait."""

    part: str
    of: Literal["kind", OpponentGroup] | None = None


@draws
def _part_form(viewer: Viewer, screen: PartForm) -> ModalForm:
    key, plan = viewer.plan(screen)
    placed = find_part(plan, screen.part)
    part, where = placed.part, {"part": placed.key, "prepared": key}
    if screen.of == "kind" and isinstance(part, PreparedOpponent):
        kinds = {each: each.title() for each in get_args(OpponentKind)}
        kind, cat = fields.choose(viewer, "kind", "Kind", kinds, part.kind), fields.cat(viewer, part.cat)
        kind.edits = cat.edits = True
        cat.hint = "Humans are usually CAT 0, and groups and vehicles higher."
        return ModalForm("Kind and CAT", EditPart, where, [kind, cat])
    if screen.of in (None, "kind"):
        return _edit_form(viewer, placed, key)
    group = cast(Group, screen.of)
    return _add_form(viewer, placed.own_list(group), where | {"group": group})


def _add_form(viewer: Viewer, among: PartList, where: Mapping[str, object]) -> ModalForm:
    """Return the form for a new part of a list, refusing if the list is full. `where` leads its action to the list."""
    terms = GROUPS[among.group]
    limits.check_room(among.parts, terms.most, f"{terms.noun}s")
    taken = {each.level for each in among.parts if isinstance(each, PressureLevel)}
    level = min(set(range(1, PRESSURE_LEVELS + 1)) - taken)
    blank = terms.shape.model_construct(**_BLANK, level=level)
    inputs = _inputs(viewer, among, blank, is_new=True)
    for each in inputs:
        if isinstance(each, TextBox | Dropdown):
            each.edits = False  # what the form starts with is part of the answer
    return ModalForm(f"A new {terms.noun}", EditPart, where, inputs)


def _edit_form(viewer: Viewer, placed: PlacedPart, key: str | None) -> ModalForm:
    inputs = _inputs(viewer, placed.among, placed.part, is_new=False)
    title = f"Edit the {GROUPS[placed.among.group].noun}"
    return ModalForm(title, EditPart, {"part": placed.key, "prepared": key}, inputs)


def _inputs(viewer: Viewer, among: PartList, part: Listed, *, is_new: bool) -> list[Input]:
    """Return the inputs of a part's form, filled in with what it has."""
    if isinstance(part, Section):
        heading = _required(fields.edit("name", "Heading", part.heading, limits.LINE))
        return [heading, _texts(among.group, "", part.notes)[1]]
    if isinstance(part, PressureLevel):
        levels = {str(each): f"Pressure {each}" for each in range(1, PRESSURE_LEVELS + 1)}
        level = _editing(fields.choose(viewer, "level", "When it reaches", levels, str(part.level)))
        return [level, *_texts(among.group, part.description, part.notes)]
    name = _required(fields.edit("name", "Name", part.name, limits.NAME))
    if isinstance(part, Trait):
        shown = None if is_new else resolved_trait(viewer.table.game, part, among)
        *_, words, terms, effects = trait_inputs(viewer, shown, [among.trait_kind], among.trait_kind)
        words = replace(cast(TextBox, words), name="words", label="What the players read")
        terms.hint = "Left empty, it is as the catalogue has it."
        return [name, words, _texts(among.group, "", part.notes)[1], terms, effects]
    return [name, *_numbers(viewer, part, is_new=is_new), *_texts(among.group, part.description, part.notes)]


def _numbers(viewer: Viewer, part: Entry, *, is_new: bool) -> list[Input]:
    """Return the inputs that a part has besides its name and its two texts."""
    match part:
        case PreparedOpponent():
            hint = "One number, or sizes such as 2/4/6 for one, a group and a large group."
            tag = fields.edit("length", "Tag", "/".join(map(str, part.lengths)), _NUMBERS_BOX, hint=hint)
            written, usual = ("/".join(map(str, each)) for each in (part.stress or (), opponent_attack(None)))
            hint = f"Its stress on a risk die of 1, of 2-3 and of 4-6. Left empty, it is {usual}."
            return [_required(tag), fields.edit("stress", "Attack", written, _NUMBERS_BOX, hint=hint)]
        case PreparedTask():
            hint = "Simple 1-2, medium 3-5, complex 6-8."
            length = fields.edit("length", "Length", str(part.length), fields.DIGITS, hint=hint)
            when: dict[str, str] = {key: each.capitalize() for key, each in TICKS.items()}
            when["never"] = "By rolls: it is a task"
            chosen = part.ticks if isinstance(part, PreparedClock) else "never"
            return [
                _required(length),
                _editing(fields.choose(viewer, "ticks", "It is slashed", when, chosen)),
            ]
        case PreparedReaction():
            dice = {str(face): _on_dice(face) for face in range(6, 0, -1)}
            return [_editing(fields.choose(viewer, "die", "It can be used", dice, str(part.die)))]
        case RandomTable():
            hint = "One to a line. “2-3: A bell” takes two of the die's faces."
            rows = fields.section("rows", "Rows", write_rows(part), hint=hint)
            rows.required, rows.example = is_new, "Shoes\n2-3: A bell, still ringing\nA letter"
            return [rows]
    return []


def _texts(group: Group, told: str, notes: str) -> list[TextBox]:
    """Return the boxes for a part's text for the players, and for the Admin's notes on it."""
    notes_hint, told_hint = _HINTS[group]
    return [
        fields.section("text", "What the players read", told, hint=told_hint),
        fields.section("notes", "Your notes", notes, hint=notes_hint),
    ]


def _required(box: TextBox) -> TextBox:
    return replace(box, required=True)


def _editing(menu: Dropdown) -> Dropdown:
    return replace(menu, edits=True)


@tells
def _part_edited(card: Card, event: PartEdited) -> None:
    template = {
        "added": "✅ Added **{name}**.",
        "edited": "✅ Saved **{name}**.",
        "removed": "Removed **{name}**. `/restore` can bring it back.",
    }
    card.line(template[event.how], name=event.name)


@tells
def _entries_picked(card: Card, event: EntriesPicked) -> None:
    """Name the entries, such as domains, that were added to an anomaly."""
    card.line("🎲 Picked at random: {names}." if event.at_random else "✅ Added: {names}.", names=event.names)
