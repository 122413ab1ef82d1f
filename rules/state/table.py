"""A table: the game, which undo rewinds, and the desk, which it leaves alone."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from rules import limits
from rules.refusal import Refusal
from rules.state.base import Id, Line, Model, Name, OptionalName, UserId
from rules.state.hunt import Ending, Hunt
from rules.state.plan import Plan
from rules.state.sheet import Sheet

Vocabulary = Literal["handbook", "book"]
Pace = Literal["live", "post"]
Handling = Literal["leave_out", "off_screen"]


class TableSettings(Model):
    vocabulary: Vocabulary = "handbook"
    execution_base: Literal[6, 7, 8] = 8
    tension_fills: Literal["third", "fourth"] = "third"
    out_of_control: Literal["past_six", "at_six"] = "past_six"
    overflow: Literal["at_cap", "over_cap"] = "at_cap"
    pace: Pace = "live"
    plain: bool = False


class Desk(Model):
    admin: UserId | None = None
    settings: TableSettings = field(default_factory=TableSettings)
    safety: Annotated[dict[Line, Handling], Meta(max_length=limits.SAFETY_TOPICS)] = {}
    prepared: dict[Id, Plan] = {}
    moved_to: UserId | None = None  # where the campaign went, so that old buttons can follow it


class PastHunt(Model):
    """Enough to find a finished hunt in the log."""

    id: Id
    type: Name
    ending: Ending
    title: OptionalName = ""
    prepared_as: Id | None = None


class Game(Model):
    sheets: Annotated[dict[UserId, Sheet], Meta(max_length=limits.EXECUTIONERS)] = {}  # in joining order
    hunt: Hunt | None = None  # the one running, or else the last one
    past: Annotated[list[PastHunt], Meta(max_length=limits.PAST_HUNTS)] = []
    session_played: bool = False

    @property
    def running(self) -> Hunt | None:
        return self.hunt if self.hunt and self.hunt.ending is None else None

    def present(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets.values() if sheet.present]


class Table(Struct):
    """A committed table. Nothing changes one: an action works on a copy."""

    id: int
    guild: int | None = None
    desk: Desk = field(default_factory=Desk)
    game: Game = field(default_factory=Game)
    stored: bool = False
    step: int = 0  # its place in the undo history

    @property
    def hunt(self) -> Hunt:
        return running_hunt(self.game, self.desk)

    def prepared(self) -> dict[str, Plan]:
        """Prepared hunts that are still to play. A started one stays on the desk, for undo's sake."""
        started = {past.prepared_as for past in self.game.past}
        if self.game.hunt:
            started.add(self.game.hunt.prepared_as)
        return {key: plan for key, plan in self.desk.prepared.items() if key not in started}

    def members(self) -> frozenset[int]:
        return frozenset(user for user in (*self.game.sheets, self.desk.admin) if user is not None)


def running_hunt(game: Game, desk: Desk) -> Hunt:
    hunt = game.hunt
    if hunt is not None and hunt.ending is None:
        return hunt
    check_not_moved(desk)
    raise Refusal("No hunt is running here. Begin one with `/hunt start`.")


def check_not_moved(desk: Desk) -> None:
    if desk.moved_to:
        raise Refusal("This campaign has moved to <#{channel}>. Play on there.", channel=desk.moved_to)
