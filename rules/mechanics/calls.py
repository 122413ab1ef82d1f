"""The Admin's open calls for rolls, and which roll answers which call."""

from rules.context import Context
from rules.events.rolls import CallStillOpen, RollCalled
from rules.mechanics.targets import targets
from rules.refusal import Refusal, Stale
from rules.state.hunt import Hunt
from rules.state.scene import Call
from rules.state.sheet import Sheet
from rules.state.table import Game


def find_call(hunt: Hunt, key: str, roller: int | None) -> Call:
    """Return the call with this id, or refuse if it is closed or not for `roller`.

    None stands for the Admin, who may answer for anyone.
    """
    calls = [call for call in hunt.scene.calls if call.id == key]
    if not calls:
        raise Stale(
            "That call has been answered or withdrawn, or its scene is over. You can `/roll` as usual."
        )
    for call in calls:
        if roller is None or call.who in (None, roller):
            return call
    who = ", ".join(f"<@{call.who}>" for call in calls)
    raise Refusal(f"That call is for {who}. You can `/roll` as usual.")


def called_target(hunt: Hunt, call: Call, roller: int) -> str | None:
    """Return the key of the tag that a call asks this roller to roll against.

    It is None if the call names none, and "" if the tag has gone out of their reach.
    """
    if call.target and call.target not in targets(hunt, hunt.in_fight(roller)).values():
        return ""
    return call.target


def calls_to(hunt: Hunt, team: list[Sheet]) -> list[Call]:
    """Return the open calls that a team could answer: those to its members first, then those to anyone."""
    calls, roller = hunt.scene.calls, team[0].owner
    own = [call for sheet in team for call in calls if call.who == sheet.owner]
    return own + [
        call for call in calls if call.who is None and called_target(hunt, call, roller) == call.target
    ]


def fitting_call(
    hunt: Hunt, team: list[Sheet], target: str | None, hard: bool | None = None, risky: bool | None = None
) -> Call | None:
    """Return the open call that a roll with these stated terms answers, or None.

    No call changes a stated target. A call to the roller overrules their other terms, and a call to anyone does
    not.
    """

    def fits(call: Call) -> bool:
        same_terms = _agree(call.hard, hard) and _agree(call.risky, risky)
        return _agree(called_target(hunt, call, team[0].owner), target) and (
            same_terms or call.who is not None
        )

    fitting = list(filter(fits, calls_to(hunt, team)))
    return min(
        fitting, key=lambda call: (call.who is None, bool(target) and call.target != target), default=None
    )


def close_call(hunt: Hunt, answered: Call, team: list[Sheet]) -> None:
    """Remove an answered call for the team that rolled. Others whom it named can still answer."""
    rollers = (None, *(sheet.owner for sheet in team))
    hunt.scene.calls = [
        call for call in hunt.scene.calls if not (call.id == answered.id and call.who in rollers)
    ]


def remind_of_call(context: Context, team: list[Sheet]) -> None:
    """Tell the table of the first call that this team has still to answer, if any."""
    for call in calls_to(context.hunt, team)[:1]:
        context.emit(CallStillOpen(call=describe_call(context.game, context.hunt, [call])))


def open_calls(game: Game) -> list[RollCalled]:
    """Return the Admin's unanswered calls for a roll, each as the event that shows it."""
    hunt = game.running
    if hunt is None:
        return []
    by_id: dict[str, list[Call]] = {}
    for call in hunt.scene.calls:
        by_id.setdefault(call.id, []).append(call)
    return [describe_call(game, hunt, calls) for calls in by_id.values()]


def describe_call(game: Game, hunt: Hunt, calls: list[Call]) -> RollCalled:
    """Build the event that shows one call.

    `calls` are its entries, one for each person called, which share an id and terms.
    """
    first = calls[0]
    named = [game.sheets[call.who].who for call in calls if call.who is not None]
    return RollCalled(
        id=first.id,
        who=named[0] if len(named) == 1 else None,
        everyone=len(named) > 1,
        awaited=named or [sheet.who for sheet in able_to_answer(game, hunt, first.target)],
        hard=first.hard,
        risky=first.risky,
        target=hunt.tag_name(first.target or ""),
        note=first.note,
    )


def able_to_answer(game: Game, hunt: Hunt, target: str | None) -> list[Sheet]:
    """Return the executioners who could answer a call against this target.

    The dying cannot, and only those in the fight can reach an anomaly.
    """
    against_anomaly = hunt.anomaly(target or "") is not None
    return [
        sheet
        for sheet in game.present()
        if not sheet.now.dying and (hunt.in_fight(sheet.owner) or not against_anomaly)
    ]


def _agree(called: object, stated: object) -> bool:
    """Whether a call's term and the roller's are compatible: they are equal, or either is unstated."""
    return called is None or stated is None or called == stated
