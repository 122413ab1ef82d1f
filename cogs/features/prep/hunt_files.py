"""A hunt as a file: what was understood of one, what its owner should check, the export and the template."""

import asyncio

from cogs.cards import Card, Upload, public_card, tells
from cogs.controls.buttons import PlanScreen, Screen, Style
from cogs.features.common.files import attach_export, kept_sizes
from cogs.features.common.phrases import letter_at
from cogs.features.common.screens import ExportHunt, Help, PlanForm, ShowPlan
from cogs.features.prep.gaps import show_gaps
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import catalogued
from cogs.text.voice import count
from rules.data import TYPES
from rules.documents.plan import Doubt, Passage, Plan, RandomTable
from rules.events.prep import HuntReplaced, ReplaceAsked
from rules.events.uploads import MadePublic, Remark, RemarkKind, StartPostponed
from rules.features.hunts import StartHunt
from rules.features.prep.builder import EditPlan, MakePublic
from rules.features.prep.sorting import unsorted
from rules.features.tables.undo import Restore
from rules.files.archive import path_of
from rules.files.hunt_file import ENDINGS, HuntFormat, format_of, template, write_hunt
from rules.mechanics.plans import briefing_of
from rules.refusal import Term

HELD_AT_ONCE = 5  # one row of buttons

_WHY_HELD: dict[Doubt, Term] = {
    "marked": Term("it has a mark or a word that may mean “secret”"),
    "gives away": Term("it names the host or the palace, or has a trauma's answer"),
    "aside": Term("it has a footnote or an aside"),
    "layout": Term("it has a heading, a table or another quote in it"),
    "label": Term("it has a label or a setting in it"),
    "wrapped": Term("it is inside something else"),
    "continues": Term("it goes on from something of yours"),
    "below a heading": Term("something like another heading stands above it"),
    "Admin's section": Term("its heading, one above or its page seems to be for you"),
    "other page": Term("it is on another page than the hunt's"),
    "guessed": Term("its heading is not one of a hunt's own"),
}

_ZIP_THEM = "Zip the hunt together with its pictures."
REMARKS: dict[RemarkKind, str] = {
    "taken": "Read from your notes:",
    "default": "Not in your notes, so assumed: {items}. **Read and edit it** changes that.",
    "respelt": "Read as a name in the catalogue: {items}. To keep yours, give it `homebrew = true`.",
    "long title": "Kept as notes, as too long for a title: {items}.",
    "unclosed comment": "A comment is never closed, so everything after it stays yours: {items}.",
    "held picture": "Kept as a handout, as it may be secret: the picture in {items}. `/portrait` sets one.",
    "taken as hidden": "Hidden from the players, as its text seems to ask: {items}. To show one, add `- Hidden: no`.",
    "private aside": "Moved to your notes, as players read names, questions and posted rows: {items}.",
    "aside in a name": "Players will read all of this name, as another part has the rest of it: {items}.",
    "heading in a page": "Kept as that page's notes: {items}. To use one, move it to the hunt's own page.",
    "too many pictures": "Pictures left out, as one part holds 25 handouts: {items}.",
    "unmarked line": "Kept as your notes, for lack of a `>` below a quote: {items}.",
    "nearly a heading": "Kept as notes, though nearly a known heading: {items}.",
    "nearly a key": "Kept as notes, though nearly a known key: {items}.",
    "template": "Left out, as an editor's template: {items}.",
    "no setting": "Kept as notes, and not read as a setting: {items}.",
    "no opponent": "Kept as notes, for lack of an opponent above: {items}.",
    "renumbered": "Renumbered from 1, and rolled with one die: {items}.",
    "dead link": "Links that lead nowhere: {items}.",
    "web picture": "Pictures left out, as the bot fetches no address: {items}. " + _ZIP_THEM,
    "missing picture": "Pictures left out, as the upload has none or several of that name: {items}. "
    + _ZIP_THEM,
    "unused picture": "Pictures left out, as the hunt does not use them: {items}.",
    "bad picture": "Pictures left out: {items}",
    "animated picture": "Only the first frame is kept of: {items}.",
    "other file": "Left out, as neither text nor a picture: {items}.",
    "second document": "Left out, as the hunt is in another file: {items}.",
    "nested quote": "Quotes within quotes, in: {items}.",
    "callout": "Callouts, in: {items}.",
    "quote below a subheading": "Quotes below a subheading, in: {items}.",
}


class ShowLoaded(PlanScreen):
    """Shows what was understood of a hunt's file, and what was held back from the players."""

    start: int = 0  # how many held-back quotes to skip


class SortNotes(PlanScreen):
    """Asks what each section of a hunt's notes is that loading could not place."""

    start: int = 0  # how many of them to skip


@draws
def _show_loaded(viewer: Viewer, screen: ShowLoaded) -> Card:
    """Show the Admin what was read from a hunt's file, what was held back, and what the briefing will post."""
    key, plan = viewer.plan(screen)
    card = viewer.secret_card(f"q{screen.start}")
    card.head("Loaded: {title}", title=plan.label)
    card.line("It has {counts}.", counts=_counts(plan))
    if ask_for_type(card, plan, key):
        return card
    for profile in plan.anomalies:
        nature = "**{name}** · {type} · {form} · CAT {cat}" if profile.name else "{type} · {form} · CAT {cat}"
        card.line(
            nature, name=profile.name, type=profile.type_name, form=profile.form.title(), cat=profile.cat
        )
    if key and plan.starts_at is not None:
        card.line("It starts at **CAT {cat}**, as you asked, and stays as it is written.", cat=plan.starts_at)
    _list_held_back(card, plan, screen)
    show_gaps(card, plan, key, None if key else viewer.table.hunt)
    if any(unsorted(plan)):
        card.button("Sort my notes", SortNotes(prepared=key))
    if key:
        briefing = public_card(briefing_of(plan), card.settings)
        card.gap()
        card.line("👁️ **The players will see this at the briefing, and nothing else of it:**")
        card.gap()
        card.lines += [f"**{briefing.title}**", *briefing.lines]
        card.fields += briefing.fields
        card.button("Start this hunt", StartHunt(prepared=key), Style.GOOD)
    card.button("All that players will read", ShowPublicText(prepared=key))
    card.button("Read and edit it", ShowPlan(prepared=key))
    return card


def ask_for_type(card: Card, plan: Plan, key: str | None) -> bool:
    """Ask for the type of the first anomaly that has none, with a button for each, and return whether there is one."""
    position = plan.untyped()
    if position is None:
        return False
    which = letter_at(plan, position)
    card.gap()
    card.line(
        "❓ **Which type is {name}?** Your notes do not say.",
        name=plan.anomalies[position].name or Term("the anomaly"),
    )
    for number, (name, archetype) in enumerate(TYPES.items()):
        card.line("**{name}:** {theme}", name=Term(name.title()), theme=Term(archetype.theme))
        if number % (len(TYPES) // 2) == 0:
            card.new_row()
        card.button(name.title(), EditPlan(type=name, which=which, prepared=key), Style.MAIN)
    card.button("My own…", PlanForm(part="nature", which=which, prepared=key))
    card.new_row()
    return True


def _list_held_back(card: Card, plan: Plan, screen: ShowLoaded) -> None:
    """Add one page of the quotes that were kept from the players when a hunt's file was read."""
    held, key = plan.held_quotes(), screen.prepared
    if not held:
        return
    start = screen.start if screen.start < len(held) else 0
    card.gap()
    card.line(
        "🔒 **Held back from the players, and kept in your notes: {quotes}.**",
        quotes=count(len(held), "quote"),
    )
    for number, (quote, passage) in enumerate(held[start : start + HELD_AT_ONCE], start + 1):
        card.line(
            "**#{number}** In {part}, as {why}:",
            number=number,
            part=passage.label,
            why=_WHY_HELD[quote.doubt],
        )
        card.quote(quote.words)
        card.button("Make #{number} public", MakePublic(quote=quote.id, prepared=key), number=number)
    card.new_row()
    if len(held) > HELD_AT_ONCE:
        card.button("Other held-back quotes", ShowLoaded(prepared=key, start=start + HELD_AT_ONCE))


class ShowPublicText(PlanScreen):
    """Shows the Admin every word of a hunt that the players may come to read."""


@draws
def _show_public_text(viewer: Viewer, screen: ShowPublicText) -> Card:
    """Show the Admin every text in a hunt that players may come to read."""
    key, plan = viewer.plan(screen)
    card = viewer.secret_card()
    card.head("What players will read: {title}", title=plan.label)
    card.line("Each part reaches them only when it is revealed or comes into play.")
    for profile in plan.anomalies:
        card.gap()
        card.line("**From the briefing on:** its type, {type}, and these questions", type=profile.type_name)
        for index in range(len(profile.traumas)):
            card.quote(catalogued(profile.question(index)))
    for passage in plan.passages():
        _public_passage(card, passage)
    card.button("Back", ShowLoaded(prepared=key))
    return card


def _public_passage(card: Card, passage: Passage) -> None:
    """Add what players may come to read of one passage, if there is anything."""
    part = passage.part
    is_whole = passage.public_field in ("description", "text")
    name, portrait = (getattr(part, field, "") if is_whole else "" for field in ("name", "portrait"))
    if not (passage.public or name or portrait):
        return
    card.gap()
    card.line(
        "**{label}**"
        + (": {name}" if name not in passage.label else "")
        + (" · with a portrait" if portrait else ""),
        label=passage.label[0].upper() + passage.label[1:],
        name=name,
    )
    card.quote(passage.public)
    for row in part.rows if isinstance(part, RandomTable) else ():
        card.quote(f"• {row.text}")


def _counts(plan: Plan) -> list[Term]:
    """Return phrases that count what a hunt holds, such as its leads, trails and opponents."""
    answers = sum(bool(each.answer or each.description) for one in plan.anomalies for each in one.traumas)
    others = {
        "domain": sum(len(profile.domains) for profile in plan.anomalies),
        "affliction": sum(len(profile.afflictions) for profile in plan.anomalies),
        "tension move": len(plan.moves()),
        "opponent": len(plan.all_opponents()),
        "clock": len(plan.clocks),
        "task": len(plan.tasks),
        "random table": len(plan.tables),
        "pressure level": len(plan.pressure_levels),
        "portrait": sum(bool(part.portrait) for part in plan.pictured()),
        "handout": len(plan.all_handouts()),
        "other section": len(plan.sections),
    }
    return [
        count(len(plan.anomalies), "anomaly", "anomalies"),
        count(answers, "trauma answer"),
        Term(f"{count(len(plan.leads), 'lead')} ({sum(lead.opening for lead in plan.leads)} opening)"),
        count(sum(len(plan.links_of(lead)["leads_to"]) for lead in plan.leads), "trail"),
        *(count(number, what) for what, number in others.items() if number),
    ]


@draws
async def _export_hunt(viewer: Viewer, screen: ExportHunt) -> Card:
    """Give the Admin a hunt as a file, secrets included."""
    _, plan = viewer.plan(screen)
    card = viewer.secret_card()
    card.line("Here is **{title}**, secrets and all. `/hunt load` reads it back.", title=plan.label)
    sizes = await kept_sizes(viewer, plan.picture_ids())
    text = await asyncio.to_thread(write_hunt, plan, screen.format, {key: path_of(key) for key in sizes})
    if (written := format_of(text)) != screen.format:
        card.line("It is more than a Markdown file may hold, so this is TOML.")
    await attach_export(viewer, card, screen, Upload(f"hunt.{ENDINGS[written]}", text.encode()), sizes)
    return card


class ExportTemplate(Screen):
    format: HuntFormat = "markdown"


@draws
def _export_template(viewer: Viewer, screen: ExportTemplate) -> Card:
    """Give a blank hunt file, to be filled in and loaded."""
    card = viewer.card()
    card.line("Fill this in with any editor, then give it to `/hunt load`. It explains each part.")
    card.upload = Upload(f"hunt.{ENDINGS[screen.format]}", template(screen.format).encode())
    if screen.format == "markdown":
        card.button("Get it as TOML", ExportTemplate(format="toml"))
    return card


@tells
def _remark(card: Card, event: Remark) -> None:
    """Warn of something odd in a loaded hunt file, with a button for help on writing one."""
    more = " There are {more} more." if event.more else ""
    if event.kind == "taken":
        card.line("🔎 " + REMARKS[event.kind] + more, more=event.more)
        for item in event.items:
            card.line("• {item}", item=item)
        return
    card.line("⚠️ " + REMARKS[event.kind] + more, items=event.items, more=event.more)
    card.button("How to write a hunt", Help(topic="document"))


@tells
def _made_public(card: Card, event: MadePublic) -> None:
    """Confirm that players will now read a quote that was held back."""
    card.line("✅ Players will read that quote with {part}. `/restore` takes this back.", part=event.part)


@tells
def _start_postponed(card: Card, event: StartPostponed) -> None:
    card.line("⏸️ **The hunt has not started,** and nothing is posted yet.")


@tells
def _replace_asked(card: Card, event: ReplaceAsked) -> None:
    """Ask whether an uploaded hunt should replace the one of the same title, listing what would change."""
    card.head("Replace {title}?", title=event.title)
    if event.running:
        card.line("That hunt is running. The file takes the place of its text, and play goes on where it is.")
    else:
        card.line("A hunt of that title is prepared already. The file takes its place.")
    _kept_and_removed(card, event)
    if event.changed:
        card.line("✏️ **Overwritten** by the file, with any edits made here: {parts}.", parts=event.changed)
    card.hint("`/restore` can bring the old one back. To keep both, give the file another title.")
    card.button("Replace it", Restore(edit=event.offer), Style.DANGER)


def _kept_and_removed(card: Card, event: ReplaceAsked | HuntReplaced) -> None:
    """Add which parts of a hunt stay and which go when a file that lacks them replaces it."""
    if event.kept:
        card.line("📌 **Kept,** as added here or in play, though not in the file: {parts}.", parts=event.kept)
    if event.removed:
        card.line("⚠️ **Removed,** as not in the file: {parts}.", parts=event.removed)


@tells
def _hunt_replaced(card: Card, event: HuntReplaced) -> None:
    card.line("✅ **{title}** is now as the file has it. `/restore` has the old one.", title=event.title)
    _kept_and_removed(card, event)
    if event.pictures_kept:
        card.line("Pictures kept, though the file lacks them: {names}.", names=event.pictures_kept)
        card.hint("`/portrait` or `/handout remove` takes a picture away.")
    if event.pictures_gone:
        card.line("⚠️ Pictures replaced, or left with no place: {names}.", names=event.pictures_gone)
