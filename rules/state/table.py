"""A table: the game, which undo rewinds, and the desk and the documents, which it leaves alone."""

import zlib
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from rules import limits
from rules.documents.clues import Notebook
from rules.documents.library import EMPTY_LIBRARY, Library
from rules.documents.plan import Plan
from rules.documents.preferences import DEFAULT_PREFERENCES, Handling, Preferences, TableSettings
from rules.documents.table_documents import NO_DOCUMENTS, TableDocuments
from rules.limits import Name, OptionalName
from rules.refusal import Refusal
from rules.state.base import Id, Model, UserId
from rules.state.hunt import ANOMALY_KEYS, Ending, Hunt
from rules.state.sheet import Sheet
from rules.state.traits import TraitPlay

REMEMBERED_THREADS = 25


class Desk(Model):
    """Who runs a table, with its preferences and threads. `/undo` leaves it alone."""

    admin: UserId | None = None
    coadmins: list[UserId] = []
    preferences: Preferences = field(default_factory=lambda: DEFAULT_PREFERENCES)
    threads: list[UserId] = []  # those in which this table's hunts have been played, which stay with it
    moved_to: UserId | None = None  # where the campaign went, so that old buttons can follow it

    @property
    def admins(self) -> list[int]:
        return [] if self.admin is None else [self.admin, *self.coadmins]

    def may_host(self, user: int) -> bool:
        """Whether a user may prepare or start hunts here: an Admin may, and so may anyone while the table has none."""
        return self.admin is None or user in self.admins

    @property
    def settings(self) -> TableSettings:
        return self.preferences.settings

    @property
    def safety(self) -> dict[str, Handling]:
        """The topics on the table's safety list, each with how it is handled."""
        return self.preferences.safety


class PastHunt(Model):
    """A finished hunt, with enough to find its log and its plan."""

    id: Id
    type: Name
    ending: Ending
    title: OptionalName = ""
    plan: Id | None = None
    case: limits.Line = ""  # that it was rolled from


class IndexSlot(Struct):
    """Where `rules.traits.index` keeps a game's index of traits. It is never stored."""

    index: Any = None
    frozen: bool = False  # nothing that it is made from can change just now
    drafts: Collection[str] = ()  # the ids of the documents that an action is writing
    drafts_indexed: bool = False  # the index was built after the last edit of those
    started_for: object = None  # the traits, and the stage of the hunt, for which none is left to start

    def inherit(self, other: "IndexSlot") -> None:
        """Take over the index of the game that this one is a copy of."""
        self.index, self.started_for = other.index, other.started_for


class Game(Model, dict=True, gc=True):
    """All of a table that play changes, and that `/undo` rewinds."""

    sheets: Annotated[dict[UserId, Sheet], Meta(max_length=limits.SEATS)] = {}  # in joining order
    hunt: Hunt | None = None  # the one running, or else the last one
    past: Annotated[list[PastHunt], Meta(max_length=limits.PAST_HUNTS)] = []
    session: Id | None = None  # given when something is first played in it
    # Every step names it, so undo leaves it alone.
    library: Library = field(default_factory=lambda: EMPTY_LIBRARY)
    traits: TraitPlay = field(default_factory=TraitPlay)

    @cached_property
    def index_slot(self) -> IndexSlot:
        """The place where this game's index of traits is cached."""
        return IndexSlot()

    @property
    def running(self) -> Hunt | None:
        """The hunt that is running, or None if there is none or it has ended."""
        return self.hunt if self.hunt and self.hunt.ending is None else None

    def present(self) -> list[Sheet]:
        """Return the sheets of the executioners who are alive, in the squad and not away."""
        return [sheet for sheet in self.sheets.values() if sheet.present]

    def squad(self) -> list[Sheet]:
        """Return the running hunt's executioners, or else those who have joined for the next hunt."""
        over = self.hunt.id if self.hunt and self.hunt.ending else ""
        return [sheet for sheet in self.sheets.values() if sheet.in_hunt and sheet.hunt != over]

    def waiting(self) -> list[Sheet]:
        """Return the executioners of the last squad who have yet to join the new hunt."""
        return [sheet for sheet in self.sheets.values() if sheet.may_act and not sheet.in_hunt]


class Table(Struct):
    """One channel's campaign as last committed: its game, desk and documents.

    Nothing changes one, since an action works on a copy.
    """

    id: int
    guild: int | None = None
    desk: Desk = field(default_factory=Desk)
    game: Game = field(default_factory=Game)
    documents: TableDocuments = field(default_factory=lambda: NO_DOCUMENTS)
    stored: bool = False
    step: int = 0  # its place in the undo history
    last_request: int = 0
    damaged: bool = False  # its latest step or version could not be read, so it stands at an earlier one

    @property
    def revision(self) -> int:
        """A number that changes with every action, so that a button can tell whether anything has happened since."""
        return zlib.crc32(f"{self.last_request} {self.step}".encode())

    @property
    def founded(self) -> bool:
        """Whether anything has been played here or the table has an Admin, beyond mere settings and a safety list."""
        return self.step > 0 or self.desk.admin is not None

    @property
    def hunt(self) -> Hunt:
        """The running hunt. Reading it raises a `Refusal` if there is none."""
        return running_hunt(self.game, self.desk)

    def plan_labels(self) -> dict[str, str]:
        """Return the label of every readable hunt by plan id: the running one, those prepared, then those played."""
        labels = dict(self.documents.labels(Plan))
        running = [hunt.plan.id] if (hunt := self.game.running) else []
        played = [past.plan for past in reversed(self.game.past)]
        return {key: labels[key] for key in (*running, *self.prepared(), *played) if key and key in labels}

    def prepared(self) -> dict[str, Plan]:
        """Return the plans that have yet to be played, by id."""
        return {plan.id: plan for plan in self.each_prepared()}

    def each_prepared(self) -> Iterator[Plan]:
        """Yield the plans that have yet to be played, parsing each only when it is reached."""
        started = {past.plan for past in self.game.past}
        if self.game.hunt:
            started.add(self.game.hunt.plan.id)
        plans = (
            self.documents.get(Plan, key) for key, _ in self.documents.labels(Plan) if key not in started
        )
        return (plan for plan in plans if plan.listed)

    def notebooks(self) -> list[Notebook]:
        """Return the table's notebooks, in which players keep their clues."""
        return [self.documents.get(Notebook, key) for key, _ in self.documents.labels(Notebook)]

    def members(self) -> frozenset[int]:
        """Return the ids of everyone with a sheet, clues or an Admin's role at this table."""
        return frozenset((*self.game.sheets, *self.desk.admins, *(each.writer for each in self.notebooks())))


def running_hunt(game: Game, desk: Desk) -> Hunt:
    """Return the running hunt, or refuse if there is none or the campaign has moved."""
    hunt = game.hunt
    if hunt is not None and hunt.ending is None:
        return hunt
    check_not_moved(desk)
    raise Refusal("No hunt is running here. Begin one with `/hunt start`.")


def check_not_moved(desk: Desk) -> None:
    if desk.moved_to:
        raise Refusal("This campaign has moved to <#{channel}>. Play on there.", channel=desk.moved_to)


def faults(game: Game) -> Iterator[str]:
    """Yield a description of each way in which a game is inconsistent, as one from a damaged file could be."""
    for owner, sheet in game.sheets.items():
        if sheet.owner != owner:
            yield "a sheet is filed under another player"
        if sheet.now.stress >= sheet.stress_cap or sheet.now.injuries > sheet.max_injuries:
            yield "a sheet has more stress or injuries than it can hold"
    if len({sheet.character.id for sheet in game.sheets.values()}) < len(game.sheets):
        yield "two players have the same character"
    if game.hunt:
        yield from _hunt_faults(game.hunt, game)


def _hunt_faults(hunt: Hunt, game: Game) -> Iterator[str]:
    """Yield a description of each way in which a hunt is inconsistent."""
    if tuple(anomaly.key for anomaly in hunt.anomalies) != ANOMALY_KEYS[: len(hunt.plan.anomalies)]:
        yield "the anomalies in play are not those of the plan"
    if any(tag.slashes > tag.length for tag in hunt.tags):
        yield "a tag has more slashes than its length"
    scene = hunt.scene
    if (scene.fight is not None) != (scene.kind in ("conflict", "execution")):
        yield "the scene and its fight disagree"
    named = {roller.id for roll in scene.rolls for roller in roll.rollers}
    named.update(owner for roll in scene.rolls for owner in roll.pathos)
    named.update(owner for tag in hunt.tags if tag.complication for owner in tag.complication.only)
    if scene.fight:
        named.update(scene.fight.defenders, scene.fight.defenders.values())
        for reaction in scene.fight.reactions:
            named.update(roller.id for roller in reaction.rollers)
            named.update(reaction.threat.targets if reaction.threat else ())
            named.update((reaction.severe.target, *reaction.severe.helpers) if reaction.severe else ())
    if not named <= game.sheets.keys():
        yield "the scene names an executioner who has no sheet"
