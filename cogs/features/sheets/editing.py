"""The forms that make and edit a sheet, and the cards that tell of an edit or an import."""

from typing import Literal

from cogs.cards import Card, Upload, tells
from cogs.controls.buttons import MOST_OPTIONS, SheetScreen, Style
from cogs.controls.forms import Checkbox, Checkboxes, Dropdown, Input, ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.phrases import number_name
from cogs.features.common.screens import CreateForm
from cogs.features.common.sheet_phrases import LISTS
from cogs.features.common.trait_phrases import trait_gist
from cogs.features.joining import ImportNameForm
from cogs.screens import Viewer, draws
from rules import limits
from rules.catalogue import Resolved
from rules.catalogue.libraries import known_traits
from rules.context import check_alive
from rules.dice import SKILLS
from rules.documents.character import TRAIT_GROUPS
from rules.documents.trait import Kind
from rules.events import sheets
from rules.events.prep import FiledSheetKept, ImportAsked
from rules.events.uploads import SheetConverted
from rules.features.condition import AddAffliction, AddHook, DrawKit, Strain, Stress
from rules.features.sheets.advances import ChangeScrip
from rules.features.sheets.editing import BEST_SKILLS, WORST_SKILLS, CreateSheet, EditSheet, SetNumber
from rules.features.tables.undo import Restore
from rules.mechanics.characters import as_lines, first_picks, on_offer
from rules.mechanics.numbers import NUMBERS, read_number
from rules.refusal import Refusal, Term
from rules.state.sheet import Career, Sheet

_FROM_PAPER = ("cat", "missions", "xp", "scrip", "weapon", "strain")
_RARELY_SET = ("scars", "skill_advances", "pathos")  # a menu holds 25; `/sheet set` has them all


@draws
def _create_form(viewer: Viewer, screen: CreateForm) -> ModalForm:
    """Draw the form that creates an executioner, or fills in an unfinished one."""
    if not screen.is_live(viewer.table):
        raise Refusal("That sheet has been filled in, or has left. Use `/sheet edit` or `/sheet create`.")
    sheet = viewer.table.game.sheets.get(viewer.actor.id)
    sheet = sheet if sheet and sheet.life == "alive" and sheet.unfinished else None
    career = sheet or Career()
    name = fields.short("name", "Name", required=True)
    name.value = sheet.name if sheet else ""
    if screen.existing:
        agenda = TextBox(name="agenda", label="Agenda", most=limits.LINE)
        defiance = TextBox(name="defiance", label="Defiance", most=limits.LINE)
        skills, numbers = fields.prose("skills", "Skills"), fields.prose("numbers", "Other numbers")
        skills.value, skills.required = ", ".join(f"{skill} {career.skills[skill]}" for skill in SKILLS), True
        numbers.value = viewer.voice.own(", ".join(f"{each} {getattr(career, each)}" for each in _FROM_PAPER))
        return ModalForm(
            "Copy an executioner from paper", CreateSheet, {}, [name, skills, numbers, agenda, defiance]
        )
    options: dict[str, str] = {skill: skill.title() for skill in SKILLS}
    best, worst = (
        Dropdown(
            name=field,
            label=label,
            hint=hint,
            options=options,
            least=many,
            most=many,
            gives="list",
            required=True,
        )
        for field, label, hint, many in (
            ("best", "Two skills at 2", "What they are good at.", BEST_SKILLS),
            ("worst", "Three skills at 0", "The other five are at 1.", WORST_SKILLS),
        )
    )
    inputs: list[Input] = [name, best, worst]
    for kind in ("agenda", "defiance"):
        if sheet is None or kind in first_picks(sheet):
            offered = {each.name: each for each in traits_on_offer(viewer, sheet, kind).values()}
            inputs.append(menu := trait_menu(viewer, kind, kind.title(), offered))
            menu.hint = "Leave it empty to read about each first, or to write your own."
    return ModalForm("A new executioner", CreateSheet, {}, inputs)


def traits_on_offer(viewer: Viewer, sheet: Sheet | None, kind: Kind) -> dict[str, Resolved]:
    """Return the traits of one kind that a new executioner could pick, by key, leaving a menu room for one more."""
    library = viewer.table.game.library
    offered = on_offer(library, sheet, kind, viewer.table.desk.settings)[: MOST_OPTIONS - 1]
    return {each.key: known_traits(library).resolved(each) for each in offered}


def trait_menu(viewer: Viewer, name: str, label: str, traits: dict[str, Resolved]) -> Dropdown:
    """Return a form's menu of traits, each with what it is for."""
    voice = viewer.voice
    return Dropdown(
        name=name,
        label=label,
        options={key: voice.label(pick_label(each), name=each.name) for key, each in traits.items()},
        descriptions={key: trait_gist(voice, each) for key, each in traits.items()},
    )


def pick_label(trait: Resolved) -> str:
    """Return the template of a trait's label in a menu. An agenda's has its items, which are what earn XP."""
    items = (trait.entry.item, trait.entry.bold_item) if trait.entry and trait.kind == "agenda" else ()
    return " · ".join(filter(None, ("{name}", " / ".join(filter(None, items)))))


class SheetForm(SheetScreen):
    part: Literal["stress", "strain", "scrip", "kit", "hook", "affliction", "number", "story", "powers"]


@draws
def _sheet_form(viewer: Viewer, screen: SheetForm) -> ModalForm:
    """Draw the form that edits one part of a living executioner's sheet."""
    return sheet_form(viewer, check_alive(viewer.sheet(screen.who)), screen.part)


def sheet_form(viewer: Viewer, sheet: Sheet, part: str) -> ModalForm:
    """Return the form that changes one part of a sheet, such as its stress or its story."""
    whose: dict[str, object] = {"who": sheet.owner}
    match part:
        case "stress":
            amount = fields.number("amount", "How much?", hint="A negative number heals.", required=True)
            kind = Checkboxes("What kind?", [Checkbox("Nonlethal: it stops short of an injury", "nonlethal")])
            return ModalForm("Stress", Stress, whose, [amount, kind])
        case "strain":
            amount = fields.number(
                "amount", "How much?", hint="A negative number takes some away.", required=True
            )
            return ModalForm("Strain", Strain, whose, [amount])
        case "scrip":
            hint = f"A negative number spends. You have {sheet.scrip}."
            amount = fields.number("amount", "How much?", hint=hint, required=True)
            reason = TextBox(name="reason", label="What for?", most=limits.LINE)
            return ModalForm("Scrip", ChangeScrip, whose, [amount, reason])
        case "kit":
            points = fields.number("points", "Kit points", 1, hint=f"{sheet.kit} left.", required=True)
            return ModalForm(
                "Draw from kit",
                DrawKit,
                whose,
                [TextBox(name="item", label="What?", most=limits.LINE), points],
            )
        case "hook":
            hint = "Gaining a hook again slashes it."
            name = fields.short("name", "Name", hint=hint, required=True)
            return ModalForm(
                "A hook", AddHook, whose, [name, fields.consequence()] if viewer.by_admin else [name]
            )
        case "affliction":
            return ModalForm(
                "An affliction", AddAffliction, whose, [fields.short("name", "Name", required=True)]
            )
        case "number":
            shown = [number for number in NUMBERS if number not in _RARELY_SET]
            now = {number: f"{number_name(number)} (now {read_number(sheet, number)})" for number in shown}
            which = fields.choose(viewer, "field", "Which number?", now)
            which.required = True
            return ModalForm(
                "Set a number", SetNumber, whose, [which, fields.number("value", "New value", required=True)]
            )
        case "story":
            name = fields.edit("name", "Name", sheet.name, limits.NAME)
            agenda = fields.edit("agenda", "Agenda", sheet.character.agenda, limits.LINE)
            lists = [_list(sheet, "agenda_items"), _list(sheet, "bold_items")]
            notes = fields.edit("notes", "Notes", sheet.character.notes, limits.FORM_TEXT)
            return ModalForm("Name, agenda and notes", EditSheet, whose, [name, agenda, *lists, notes])
    lists = [_list(sheet, field) for field in ("defiances", "powers", "abilities", "gear", "marks")]
    return ModalForm("Defiances, powers, kit and marks", EditSheet, whose, [*lists])


def _list(sheet: Sheet, field: str) -> TextBox:
    """Return the text box that edits one of a sheet's lists, an item to a line."""
    lines = as_lines(sheet.held(field)) if field in TRAIT_GROUPS else getattr(sheet.character, field)
    return fields.edit(field, LISTS[field], "\n".join(lines), limits.FORM_TEXT, hint="One a line.")


@tells
def _sheet_edited(card: Card, event: sheets.SheetEdited) -> None:
    card.line("✅ {who}'s sheet is saved.", who=event.who)


@tells
def _sheet_handed_back(card: Card, event: sheets.SheetHandedBack) -> None:
    """Attach the file of a sheet that has left the table, so that it can be imported again."""
    card.line(
        "Here is {who}'s sheet. `/sheet import` brings it back.",
        who=event.who,
    )
    card.upload = Upload("sheet.toml", event.file.encode())


@tells
def _renamed(card: Card, event: sheets.Renamed) -> None:
    card.line("{before} now goes by **{name}**.", before=event.before, name=event.name)


@tells
def _import_asked(card: Card, event: ImportAsked) -> None:
    card.head("Import {name}?", name=event.name)
    if event.name_taken:
        card.line(
            "Another player's executioner here is called **{name}**, so this one needs another name.",
            name=event.name,
        )
        card.line("Nothing is imported yet. `/restore` keeps the upload.")
        card.button("Import under another name…", ImportNameForm(edit=event.offer), Style.MAIN)
        return
    known_as = event.known_as or event.name
    if event.overwrites:
        card.line(
            "The file replaces the words and numbers of **{name}**. `/restore` can bring them back.",
            name=known_as,
        )
    if event.source:
        card.line("**{name}** comes here from <#{table}>.", name=known_as, table=event.source)
    if event.displaces:
        card.line("**{name}** is put away, unharmed. `/sheet switch` brings them back.", name=event.displaces)
    card.button("Import {name}", Restore(edit=event.offer), Style.MAIN, name=event.name)


@tells
def _filed_sheet_kept(card: Card, event: FiledSheetKept) -> None:
    """Say that an imported table's copy of an executioner did not replace the player's own."""
    card.line(
        "The file's **{name}** differs from the one that <@{owner}> has in this server, which is unchanged. "
        "They can take up the file's with `/restore`, for {days} days.",
        name=event.who.name,
        owner=event.who.id,
        days=limits.RESTORE_DAYS,
    )


@tells
def _sheet_converted(card: Card, event: SheetConverted) -> None:
    """Report how a sheet from another tool was read, and what did not fit."""
    report = event.report
    card.line("**{name}** is read from {tool}.", name=event.who.name, tool=report.tool)
    if report.noted:
        card.line("**In the notes, for want of a place:** {noted}", noted=report.noted)
    if report.cut:
        card.line("**The notes are full, so keep your file for the rest of:** {cut}", cut=report.cut)
    if report.unmatched:
        card.line("**Not in the catalogue, so their effects are up to you:** {names}", names=report.unmatched)
    if report.unnamed:
        counts = ", ".join(f"{sort} ({count})" for sort, count in report.unnamed.items())
        template = "**Left out, since the file does not name them:** {counts}. Add them with `/sheet learn`."
        card.line(template, counts=Term(counts))
        card.line("They are homebrew or that world's own, with the ids {ids}.", ids=report.unknown_ids)
    if report.raised:
        numbers = ", ".join(f"{number_name(number)} {value}" for number, value in report.raised.items())
        card.line("**Higher than usual:** {numbers}. `/sheet set` changes one.", numbers=Term(numbers))
    if report.had_portrait:
        card.line("The portrait is left out.")
