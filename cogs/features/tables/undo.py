"""`/undo`, `/redo` and `/restore`: the commands, the list of edits that can be taken back, and their cards."""

import re

from discord import app_commands
from discord.utils import snowflake_time, utcnow

from cogs.cards import Card, tell, tells
from cogs.commands import FeatureCog
from cogs.controls.buttons import MOST_OPTIONS, Option, Screen, Style
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import Markup, count
from rules import limits
from rules.context import CastMember
from rules.events import base
from rules.events.log import secret_in
from rules.events.prep import Editing, Restored
from rules.features.joining import Switch
from rules.features.tables.undo import Restore, Undo, restorable
from rules.store import Version

A_PAGE = MOST_OPTIONS // 2
_QUOTED = re.compile("(“.*?”(?=$|, | and \\d))")
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


class UndoCommands(FeatureCog, name="Undo and restore"):
    @app_commands.command()
    @app_commands.guild_only()
    async def undo(self, interaction: Interaction) -> None:
        """Admin: take back the table's last action, with all that followed from it. Writing stays."""
        await self.answer(interaction, Undo())

    @app_commands.command()
    @app_commands.guild_only()
    async def redo(self, interaction: Interaction) -> None:
        """Admin: bring back what was undone, with the same dice."""
        await self.answer(interaction, Undo(redo=True))

    @app_commands.command()
    @app_commands.guild_only()
    async def restore(self, interaction: Interaction) -> None:
        """Bring back writing, or an executioner, that you have replaced or removed."""
        await self.answer(interaction, ShowRestorable())


class ShowRestorable(Screen):
    start: int = 0


@draws
async def _show_restorable(viewer: Viewer, screen: ShowRestorable) -> Card:
    """List the edits and put-away executioners that the viewer can restore, newest first."""
    table, user = viewer.table, viewer.actor.id
    cast = await viewer.engine.cast(table.guild or 0, user)
    put_away = [each for each in cast if not (each.table or each.sheet.blank) and each.sheet.life == "alive"]
    kept: list[Version | CastMember] = [*await restorable(viewer.engine, table, user), *put_away]
    kept.sort(key=_when, reverse=True)
    card = viewer.secret_card() if viewer.by_admin else viewer.card()
    card.head("Restore")
    if not kept:
        card.line("You have replaced or removed nothing in the last {days} days.", days=limits.RESTORE_DAYS)
        return card
    start = min(screen.start, len(kept) - 1) // A_PAGE * A_PAGE
    card.line("Pick one to bring it back as it was. Your later changes to other parts stay.")
    card.menu("Restore…", [_entry(card, each) for each in kept[start : start + A_PAGE]])
    if start:
        card.button("Newer", ShowRestorable(start=start - A_PAGE))
    if start + A_PAGE < len(kept):
        card.button("Older", ShowRestorable(start=start + A_PAGE))
    return card


def _when(kept: Version | CastMember) -> int:
    """Return the Discord id that dates an edit, or an executioner's last play."""
    return kept.request if isinstance(kept, Version) else kept.played


def _entry(card: Card, kept: Version | CastMember) -> Option:
    """Add an edit or a put-away executioner to the restore list, and return the option that brings it back."""
    intent: Restore | Switch
    if isinstance(kept, Version):
        assert kept.summary is not None
        what, excerpt, intent = (
            edit_name(card, kept.stored.label, kept.summary.parts),
            kept.summary.excerpt,
            Restore(edit=kept.id),
        )
        how = "not taken up" if kept.offered else "discarded" if kept.stored.removed else "changed"
    else:
        what, excerpt, intent = kept.sheet.name, "", Switch(name=kept.sheet.character.id)
        how = "retired" if kept.retired else "put away"
    age = f"{how} {_age(_when(kept))}"
    card.line(f"• **{{what}}** · {age}", what=what)
    card.quote(excerpt and f"Was: {excerpt}")
    return card.option("{what}", intent, age + (": {excerpt}" if excerpt else ""), what=what, excerpt=excerpt)


def _age(request: int) -> str:
    """Say how long ago a Discord id was made, such as "3 hours ago"."""
    if not request:
        return "some time ago"
    seconds = (utcnow() - snowflake_time(request)).total_seconds()
    unit = next(((name, length) for name, length in _UNITS if seconds >= length), None)
    return f"{count(int(seconds // unit[1]), unit[0])} ago" if unit else "just now"


@tells
def _rewound(card: Card, event: base.Rewound) -> None:
    """Say which action was undone or redone."""
    if event.redo:
        card.head("↪️ Redone")
        tell(card, event.events)
        card.continues = ""  # a redo is news, so it gets a post of its own
        return
    card.head("↩️ Undone")
    card.line("This action, with all that followed from it:")
    action = Card(card.settings)
    for secret in dict.fromkeys(filter(None, map(secret_in, event.events))):
        action.line("{secret}: taken down.", secret=secret)
    tell(action, [each for each in event.events if not secret_in(each)])
    texts = (
        action.title,
        *action.lines,
        *(text for field in action.fields for text in (field.name, field.value)),
    )
    card.lines += ["> " + line.removeprefix("> ") for text in texts for line in text.split("\n") if line]
    card.button("Admin: redo it", Undo(redo=True, of=event.request))


def edit_name(card: Card, label: str, parts: str) -> str:
    """Name an edit by its document and the parts that it changed. Only the names in quotes keep their own words."""
    parts = "".join(each if each.startswith("“") else card.voice.own(each) for each in _QUOTED.split(parts))
    return f"{label}: {parts}" if parts else label


@tells
def _editing(card: Card, event: Editing) -> None:
    """Say which hunt an edit went to."""
    card.line("✏️ In **{title}**" + (", the running hunt:" if event.running else ":"), title=event.title)
    if event.others:
        card.line("-# To change a prepared hunt instead, name it in `prepared`.")


@tells
def _restored(card: Card, event: Restored) -> None:
    """Confirm which earlier writing `/restore` has brought back or taken out."""
    template = "**{what}** is taken off your list." if event.removed else "✅ Restored **{what}**."
    if event.only_added:
        template = "✅ Took out the new writing in **{what}**."
    card.line(template, what=edit_name(card, event.label, event.parts))
    card.line("`/restore` can take this back too.")


@tells
def _undo_asked(card: Card, event: base.UndoAsked) -> None:
    """Ask whether `/undo` meant the person's last writing or the last action in play."""
    what = edit_name(card, event.label, event.parts)
    card.head("Which do you mean?" if event.events is not None else "There is no play to undo")
    card.line("Your last step was writing, in **{what}**. Undo never changes writing.", what=what)
    label = "Restore: take that writing out" if event.only_added else "Restore {what}"
    card.button(label, Restore(edit=event.edit), Style.MAIN, what=what)
    if event.events is not None:
        action = tell(Card(card.settings), [each for each in event.events if not isinstance(each, Editing)])
        first = next((line for line in (action.title, *action.lines) if line), "").partition("\n")[0]
        card.line("The last action in play was:\n> {action}", action=Markup(first))
        card.button("Undo that action", Undo(seen=event.seen, play=True))
