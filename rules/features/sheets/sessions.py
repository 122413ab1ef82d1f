"""Between sessions: the debrief, and the recovered dead."""

from rules.context import Context
from rules.events.sheets import RemainsRecovered, SessionEnded, XpQuestion
from rules.intents import AdminAction, SheetAction
from rules.mechanics.debrief import answer_debrief, end_session, pay_for_remains
from rules.names import pick_one
from rules.refusal import Refusal, Stale
from rules.state.hunt import Fallen, Hunt
from rules.state.sheet import Debrief, Sheet
from rules.state.table import Table


class EndSession(AdminAction):
    interlude = True

    def apply(self, context: Context) -> None:
        if not context.game.session:
            raise Refusal("Nothing has been played since the last session ended, so there is no XP to give.")
        context.emit(SessionEnded())
        end_session(context)


class AnswerDebrief(SheetAction):
    players_choice = True
    interlude = True

    agenda: bool = False
    bold: bool = False
    hurt: bool | None = None  # None: as the bot saw it
    session: str | None = None

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        debrief = find_debrief(sheet, self.session)
        hurt = debrief.hurt if self.hurt is None else self.hurt
        answers: dict[XpQuestion, bool] = {
            "survived": True,
            "agenda": self.agenda,
            "bold": self.bold,
            "hurt": hurt,
        }
        answer_debrief(context, sheet, debrief, [question for question, yes in answers.items() if yes])


class RecoverRemains(AdminAction):
    interlude = True

    name: str | None = None
    id: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether a dead executioner's body has yet to be recovered."""
        return bool(self._lost(table.game.hunt))

    def _lost(self, hunt: Hunt | None) -> list[Fallen]:
        """Return the fallen whose bodies are not yet recovered, or only the one that this action's `id` names."""
        return (
            [each for each in hunt.fallen if not each.recovered and self.id in (None, each.id)]
            if hunt
            else []
        )

    def apply(self, context: Context) -> None:
        """Record that a dead executioner's body was recovered. The survivors are paid once the hunt has ended."""
        hunt = context.game.hunt
        lost = self._lost(hunt)
        if hunt is None or not lost:
            raise Refusal("No dead executioner is waiting to be recovered, and none pays twice.")
        others = [
            *(each.who.name for each in hunt.fallen),
            *(each.name for each in context.game.sheets.values()),
        ]
        named = [(each.who.name, each) for each in lost]
        fallen = pick_one(self.name, named, "dead executioner", unavailable=others)
        fallen.recovered = True
        if hunt.ending:
            pay_for_remains(context, fallen, hunt)
        else:
            context.emit(RemainsRecovered(who=fallen.who, paid=False))


def find_debrief(sheet: Sheet, session: str | None) -> Debrief:
    """Return a sheet's unanswered XP questions for a session or, with none given, the oldest.

    It refuses if there are none.
    """
    for debrief in sheet.debriefs:
        if session in (None, debrief.id):
            return debrief
    raise Stale("{name} has no XP questions waiting, and no session pays twice.", name=sheet.name)
