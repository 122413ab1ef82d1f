"""`/session` and `/debrief`: the end of a session, the debrief's form, and the cards about pay."""

from discord import app_commands
from discord.app_commands import Transform

from cogs.cards import Card, tells
from cogs.commands import FeatureCog, Listed, Names, Person, command_group
from cogs.controls.buttons import AdminScreen, SheetScreen, Style
from cogs.controls.forms import Checkbox, Checkboxes, ModalForm
from cogs.features.common.phrases import names
from cogs.features.common.screens import ShowDowntime, ShowSheet
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from cogs.text.voice import count, shorten
from rules.context import check_alive
from rules.events import sheets
from rules.features.sheets.sessions import AnswerDebrief, EndSession, RecoverRemains, find_debrief
from rules.intents import living_sheets
from rules.refusal import Term
from rules.state.table import Table

_EARNED = {
    "survived": Term("staying alive"),
    "agenda": Term("an agenda item"),
    "bold": Term("a bold item"),
    "hurt": Term("being hurt"),
}


def _suggest_fallen(viewer: Viewer) -> Names:
    """Suggest the dead executioners whose bodies have not been recovered."""
    hunt = viewer.table.game.hunt
    return (each.who.name for each in (hunt.fallen if hunt else ()) if not each.recovered)


FallenName = Transform[str, Listed(_suggest_fallen)]


class SessionCommands(FeatureCog, name="The end of a session"):
    session = command_group("session", "The end of a session")

    @session.command()
    async def end(self, interaction: Interaction) -> None:
        """Admin: end the session. Pathos clears, and each player gets the XP questions."""
        await self.answer(interaction, EndSession())

    @session.command()
    async def recovered(self, interaction: Interaction, name: FallenName | None = None) -> None:
        """Admin: a dead executioner's body was recovered, which pays each survivor.

        Args:
            name: Whose, if there are several
        """
        await self.answer(interaction, RecoverRemains(name=name))

    @app_commands.command()
    @app_commands.guild_only()
    async def debrief(
        self,
        interaction: Interaction,
        agenda: bool | None = None,
        bold: bool | None = None,
        hurt: bool | None = None,
        who: Person | None = None,
    ) -> None:
        """Answer a session's XP questions. Alone, it opens a form.

        Args:
            agenda: You acted on your agenda item
            bold: You acted on a bold item
            hurt: You were injured or afflicted, if not as the bot saw it
            who: Admin: answer for this player
        """
        unanswered = (agenda, bold, hurt) == (None, None, None)
        answers = AnswerDebrief(agenda=bool(agenda), bold=bool(bold), hurt=hurt, who=who)
        await self.answer(interaction, DebriefForm(who=who) if unanswered else answers)


class DebriefForm(SheetScreen):
    session: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether the session's XP questions are still unanswered."""
        return bool(self.awaited(table))

    def awaited(self, table: Table) -> list[str]:
        """Return the names of those who have yet to answer them."""
        sheets = living_sheets(table, self.who)
        return [each.name for each in sheets if any(self.session in (None, due.id) for due in each.debriefs)]


class ChooseNextHunt(AdminScreen):
    """Offers the hunts to start after a debrief. `cogs.features.hunts` draws it."""

    def is_live(self, table: Table) -> bool:
        """Whether the table is between two hunts."""
        return table.game.hunt is not None and table.game.running is None


@draws
def _debrief_form(viewer: Viewer, screen: DebriefForm) -> ModalForm:
    """Draw the form with the XP questions that a player answers after a session."""
    sheet = check_alive(viewer.sheet(screen.who))
    debrief = find_debrief(sheet, screen.session)
    ticks = [
        Checkbox(_with_items("I acted on my agenda item", sheet.character.agenda_items), "agenda"),
        Checkbox(_with_items("I acted on a bold item", sheet.character.bold_items), "bold"),
        Checkbox("I was injured or afflicted", "hurt", on=debrief.hurt),
    ]
    questions = Checkboxes("1 XP for staying alive, and 1 for each tick", ticks)
    return ModalForm(
        "The XP questions", AnswerDebrief, {"who": sheet.owner, "session": debrief.id}, [questions]
    )


def _with_items(question: str, items: list[str]) -> str:
    """Return an XP question followed by the agenda items that it is about, cut to fit a label."""
    return shorten(f"{question}: {'; '.join(items)}", 100) if items else question


@tells
def _session_ended(card: Card, event: sheets.SessionEnded) -> None:
    card.head("The session ends")


@tells
def _debrief_opened(card: Card, event: sheets.DebriefOpened) -> None:
    card.head("Debrief")
    with card.waiting(
        DebriefForm(session=event.session), "The XP questions are closed.", awaited=names(event.waiting)
    ):
        card.line("The XP questions wait for {who}.", who=names(event.waiting))
        card.hint("Anyone who is away can answer later, here or on their sheet.")
    card.new_row()
    card.button("Answer the XP questions", DebriefForm(session=event.session), Style.MAIN)
    if event.after_a_hunt:
        card.button("Between hunts…", ShowDowntime())
        card.button("Admin: next hunt…", ChooseNextHunt())
        offered = "recreation, a new agenda and a virtue" if card.settings.supplements else "a new agenda"
        card.hint(f"Between hunts offers {offered}.")
    card.ping(*[who.id for who in event.waiting])


@tells
def _debriefed(card: Card, event: sheets.Debriefed) -> None:
    card.about(event.who, "**{who}** earns XP for {what}", what=[_EARNED[each] for each in event.earned])


@tells
def _remains_asked(card: Card, event: sheets.RemainsAsked) -> None:
    """Ask whether a dead executioner's body was recovered, with a button to say so."""
    with card.waiting(RecoverRemains(id=event.id), "The question of {who}'s body is closed.", who=event.who):
        card.line("Was {who}'s body recovered? That pays each survivor 1 XP and 1 scrip.", who=event.who)
    card.button("{who} was recovered", RecoverRemains(id=event.id), who=event.who.name)


@tells
def _remains_recovered(card: Card, event: sheets.RemainsRecovered) -> None:
    later = "" if event.paid else " The survivors are paid for it when the hunt ends."
    card.line("**{who}'s body is recovered.**" + later, who=event.who)
    if event.absent:
        card.line(
            "Not paid yet: {absent} who left this table. **Join** on the board pays them, until the next hunt.",
            absent=count(event.absent, "survivor"),
        )


@tells
def _pay_waits(card: Card, event: sheets.PayWaits) -> None:
    """Say that an executioner's pay waits on a choice that they may not survive."""
    card.line(
        "**{who}** had yet to choose when the hunt ended, and is paid as a survivor only if they live.",
        who=event.who,
    )
    card.button("My sheet", ShowSheet(), Style.MAIN)
    card.ping(event.who.id)
