"""Writing, replacing and restoring."""

from cogs.cards.card import Card
from cogs.cards.events.registry import tell, tells
from cogs.controls.buttons import Style
from cogs.controls.screens import ImportNameForm
from cogs.text.voice import Markup
from rules import limits
from rules.events import base, sheets, writing
from rules.procedures.restore import Restore
from rules.procedures.undo import Undo


def edit_name(label: str, parts: str) -> str:
    return f"{label}: {parts}" if parts else label


@tells
def _editing(card: Card, event: writing.Editing) -> None:
    card.line("✏️ In **{title}**" + (", the running hunt:" if event.running else ":"), title=event.title)
    if event.others:
        card.line("-# To change a prepared hunt instead, name it in `prepared`.")


@tells
def _replace_asked(card: Card, event: writing.ReplaceAsked) -> None:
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


@tells
def _hunt_replaced(card: Card, event: writing.HuntReplaced) -> None:
    card.line("✅ **{title}** is now as the file has it. `/restore` has the old one.", title=event.title)
    _kept_and_removed(card, event)
    if event.pictures_kept:
        card.line("Pictures kept, though the file lacks them: {names}.", names=event.pictures_kept)
        card.hint("`/portrait` or `/handout remove` takes a picture away.")
    if event.pictures_gone:
        card.line("⚠️ Pictures replaced, or left with no place: {names}.", names=event.pictures_gone)


def _kept_and_removed(card: Card, event: writing.ReplaceAsked | writing.HuntReplaced) -> None:
    if event.kept:
        card.line("📌 **Kept,** as added here or in play, though not in the file: {parts}.", parts=event.kept)
    if event.removed:
        card.line("⚠️ **Removed,** as not in the file: {parts}.", parts=event.removed)


@tells
def _import_asked(card: Card, event: writing.ImportAsked) -> None:
    card.head("Import {name}?", name=event.name)
    if event.name_taken:
        card.line(
            "Another player's executioner here is called **{name}**, so this one needs another name.",
            name=event.name,
        )
        card.hint("Nothing is imported yet. `/restore` keeps the upload.")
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
def _restored(card: Card, event: writing.Restored) -> None:
    template = "**{what}** is taken off your list." if event.removed else "✅ Restored **{what}**."
    if event.only_added:
        template = "✅ Took out the new writing in **{what}**."
    card.line(template, what=edit_name(event.label, event.parts))
    card.hint("`/restore` can take this back too.")


@tells
def _undo_asked(card: Card, event: base.UndoAsked) -> None:
    what = edit_name(event.label, event.parts)
    card.head("Which do you mean?" if event.events is not None else "There is no play to undo")
    card.line("Your last step was writing, in **{what}**. `/undo` never changes writing.", what=what)
    label = "Restore: take that writing out" if event.only_added else "Restore {what}"
    card.button(label, Restore(edit=event.edit), Style.MAIN, what=what)
    if event.events is not None:
        action = tell(Card(card.settings), event.events)
        first = next((line for line in (action.title, *action.lines) if line), "").partition("\n")[0]
        card.line("The last action in play was:\n> {action}", action=Markup(first))
        card.button("Undo that action", Undo(seen=event.seen, play=True))


@tells
def _stayed_away(card: Card, event: sheets.StayedAway) -> None:
    where = "plays in <#{table}> now" if event.table else "has played elsewhere since"
    template = f"**{{name}}** {where}, and so is not at this table. Their player can `/hunt join`."
    card.line(template, name=event.who.name, table=event.table)


@tells
def _filed_sheet_kept(card: Card, event: writing.FiledSheetKept) -> None:
    card.line(
        "The file's **{name}** differs from the one that <@{owner}> has in this server, which is unchanged. "
        "They can take up the file's with `/restore`, for {days} days.",
        name=event.who.name,
        owner=event.who.id,
        days=limits.RESTORE_DAYS,
    )
