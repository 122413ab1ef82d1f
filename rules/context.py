"""All that one action works with: a copy of the game, who is acting, the dice, and the events so far."""

import re
from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import Dice, halve
from rules.documents.base import Document
from rules.documents.character import Character
from rules.documents.plan import Plan
from rules.documents.preferences import DEFAULT_PREFERENCES, Preferences, TableSettings
from rules.events.base import Event, Narrated, Public
from rules.events.sheets import Seated
from rules.names import tidy_text
from rules.refusal import NotAlive, NotJoined, Refusal
from rules.state.hunt import Hunt
from rules.state.scene import Fight
from rules.state.sheet import Sheet
from rules.state.table import Desk, Game, Table, running_hunt
from rules.state.traits import Moment, MomentName
from rules.store import Pictures

D = TypeVar("D", bound=Document)


class Actor(NamedTuple):
    """The Discord user who is acting."""

    id: int
    name: str
    manages_server: bool = False


class Draft(Struct):
    """A document that an action is writing."""

    document: Document
    before: Document | None
    removed: bool = False
    by_play: bool = False  # a side effect of play, which `/undo` answers for and `/restore` does not list
    offered: bool = False  # kept aside until its writer confirms that it replaces something
    sheet: Sheet | None = None  # the numbers that it replaces or, if it is offered, brings


class CastMember(NamedTuple):
    """One of a player's characters in the server."""

    sheet: Sheet
    table: int | None  # where it sits, unless it is put away
    retired: bool
    played: int  # the request with which it was last played or moved


def find_sheet(game: Game, owner: int, actor: Actor) -> Sheet:
    """Return a player's sheet at this table, or refuse in words that suit the actor."""
    sheet = game.sheets.get(owner)
    if sheet is not None:
        return sheet
    if owner == actor.id:
        raise NotJoined("You have no sheet at this table. Get one with `/hunt join` or `/sheet create`.")
    raise Refusal("<@{owner}> has no sheet at this table. They can get one with `/hunt join`.", owner=owner)


def own_sheet(game: Game, desk: Desk, actor: Actor, who: int | None) -> Sheet:
    """Return the sheet that `actor` may change: their own, or for an Admin that of `who`."""
    if who is not None and who != actor.id and actor.id not in desk.admins:
        raise Refusal("Only <@{who}> and the Admin can do that. You act for your own executioner.", who=who)
    if who is None and actor.id in desk.admins and actor.id not in game.sheets:
        raise Refusal("You are the Admin and have no sheet. To act for a player, use the command with `who`.")
    return find_sheet(game, actor.id if who is None else who, actor)


def check_alive(sheet: Sheet) -> Sheet:
    if sheet.life != "alive":
        fate = "is dead" if sheet.life == "dead" else "has become an Imago"
        raise NotAlive(
            f"{{name}} {fate}, and is gone. Their player can go on with a new executioner: `/sheet create`.",
            name=sheet.name,
        )
    return sheet


def request_behind(key: str) -> int | None:
    """Return the request that `Context.new_id` made an id from, which dates it. None for an id from elsewhere."""
    return int(key[:-2], 16) if re.fullmatch("[0-9a-f]{18}", key) else None


class Context:
    """All that one action works with: its copy of the game, the actor, the dice, and the events and edits so far."""

    def __init__(self, table: Table, game: Game, actor: Actor, dice: Dice, request_id: int) -> None:
        self.table = table  # as it was before this action
        self.game = game
        self.desk = table.desk
        self.actor = actor
        self.d6 = dice.d6
        self.public: list[Public] = []
        self.prompts: list[Event] = []
        self.receipts: list[Event] = []
        self.drafts: dict[str, Draft] = {}
        self.taken_offer: str | None = None
        self.pictures: Pictures = {}  # those that came with the request
        self.put_away: dict[str, CastMember] = {}  # by their characters' ids
        self.cast: list[CastMember] = []  # for an action that asks for it, the last played first
        self.elsewhere: dict[int, Context] = {}  # the other tables at which that cast sits
        self.other_tables: list[
            Table
        ] = []  # for an action that asks: those that its actor runs, to read only
        self.borrowed_pictures: dict[int, set[str]] = {}  # by the table that has them
        self.inherited = DEFAULT_PREFERENCES  # in a thread, the preferences of its channel's table
        self.clears_undo = False
        self.restores = False  # the traits that it puts on a sheet have been gained before
        self.unseen = False  # the table must not learn that anything was done
        self.discreet = False  # like `Intent.secret`, where that depends on what the action finds
        self.moments: list[Moment] = []  # those that traits have yet to answer
        self.steps: list[Callable[[], object]] = []  # the rest of the action, which waits for traits
        self.fired = set[str]()  # the effects that have had their one go, and the traits that spent a use
        self.topic = f"{request_id:x}"[-10:]  # names its card, for later answers to be written into
        game.index_slot.inherit(table.game.index_slot)
        self.request_id = request_id
        self._ids_made = self._secret_ids_made = 0

    def d3(self) -> int:
        return halve(self.d6())

    def new_id(self) -> str:
        """Return a fresh id, made from the request's. A counter would rewind on undo, and betray hidden actions."""
        self._ids_made += 1
        return f"{self.request_id:x}{self._ids_made:02x}"

    def new_secret_id(self) -> str:
        """Return a fresh id for something secret, leaving no gap in the ids that the table can read."""
        self._secret_ids_made += 1
        return f"{self.request_id:x}s{self._secret_ids_made:x}"

    def emit(self, event: Public) -> None:
        """Tell the table."""
        self.public.append(event)

    def lead_with(self, event: Public) -> None:
        """Tell the table of an event, placing it ahead of all that this action has emitted so far."""
        self.public.insert(0, event)

    def narrate(self, words: str) -> None:
        """Tell the table the Admin's own words, unless they are empty."""
        if text := tidy_text(words):
            self.emit(Narrated(text=text))

    def prompt(self, event: Event) -> None:
        """Tell the Admin, whoever is acting."""
        self.prompts.append(event)

    def confirm(self, event: Event) -> None:
        """Tell the actor alone."""
        self.receipts.append(event)

    def reach(self, name: MomentName, *about: Sheet, **details: Any) -> None:
        """Note that a moment such as "injury" has happened to these executioners.

        Traits answer it once the action is done.
        """
        self.moments.append(Moment(name=name, about=[sheet.character.id for sheet in about], **details))

    def then(self, step: Callable[[], object]) -> None:
        """Go on with `step` once traits have answered the moments reached so far."""
        self.steps.append(step)

    def edit_desk(self) -> Desk:
        """Return a copy of the desk that this action may change, and that is saved with it."""
        if self.desk is self.table.desk:
            self.desk = copy(self.desk)
        return self.desk

    def edit(self, document: D, *, by_play: bool = False) -> D:
        """Return a copy of a document that this action may change, and that play refers to from now on.

        `by_play` marks a side effect of play, which `/restore` does not list.
        """
        draft = self.drafts.get(document.id)
        if draft and isinstance(draft.document, type(document)):
            draft.by_play &= by_play
            self.game.index_slot.drafts_indexed = False
            return draft.document
        return self.write(document.model_copy(deep=True), document, by_play=by_play)

    def write(self, document: D, before: D | None = None, *, by_play: bool = False) -> D:
        """Store a new document, or put one in the place of `before`."""
        document.id = before.id if before else self.new_id()
        self.drafts[document.id] = Draft(document, before, by_play=by_play)
        self.game.index_slot.drafts, self.game.index_slot.drafts_indexed = self.drafts, False
        hunt = self.game.hunt
        if isinstance(document, Preferences):
            self.edit_desk().preferences = document
        elif isinstance(document, Plan) and hunt and hunt.plan.id == document.id:
            hunt.plan = document
        elif isinstance(document, Character):
            for sheet in self.game.sheets.values():
                if sheet.character.id == document.id:
                    sheet.character = document
        return document

    def borrow(self, document: D, source: Table) -> D:
        """Return a copy of another table's document to write here, and have its pictures brought along."""
        self.borrowed_pictures.setdefault(source.id, set()).update(document.picture_ids())
        return document.model_copy(deep=True)

    def offer(self, document: Document, sheet: Sheet | None = None) -> str:
        """Set an uploaded document aside while its writer is asked to confirm it, and return the id to take it by."""
        key = self.new_id()
        document = document.model_copy(update={"id": key})
        numbers = replace(sheet, character=document) if sheet else None
        self.drafts[key] = Draft(document, None, offered=True, sheet=numbers)
        return key

    def become_admin(self) -> None:
        """Make the actor the table's Admin, if it has none.

        A thread's new table also takes its channel's preferences.
        """
        if self.desk.admin is not None:
            return
        desk = self.edit_desk()
        desk.admin, desk.moved_to = self.actor.id, None
        if self.inherited != DEFAULT_PREFERENCES:
            preferences = self.edit(desk.preferences, by_play=True)
            preferences.add_topics(self.inherited.safety)
            if preferences.settings == DEFAULT_PREFERENCES.settings:
                preferences.settings = self.inherited.settings

    @property
    def settings(self) -> TableSettings:
        return self.desk.settings

    @property
    def by_admin(self) -> bool:
        return self.actor.id in self.desk.admins

    @property
    def hunt(self) -> Hunt:
        """The running hunt. Reading it raises a `Refusal` if there is none."""
        return running_hunt(self.game, self.desk)

    @property
    def fight(self) -> Fight:
        """The current fight. Reading it raises a `Refusal` if there is none."""
        return self.hunt.current_fight()

    def sheet(self, who: int | None) -> Sheet:
        """Return the actor's own sheet, or that of `who` if the actor is an Admin."""
        return own_sheet(self.game, self.desk, self.actor, who)

    def executioner(self, who: int | None) -> Sheet:
        """Return the actor's executioner, or the one that an Admin names.

        It refuses unless they are alive and in the running hunt.
        """
        running_hunt(self.game, self.desk)
        return self.ally(self.sheet(who).owner)

    def ally(self, who: int) -> Sheet:
        """Return any player's executioner, refusing one who is dead or has left.

        One of the last squad joins the hunt by this.
        """
        sheet = check_alive(find_sheet(self.game, who, self.actor))
        if sheet.presence == "left":
            refusal = NotJoined if who == self.actor.id else Refusal
            raise refusal("{name} has left this hunt, and can return with `/hunt join`.", name=sheet.name)
        if sheet.presence == "waiting" and self.game.running and not self.unseen:
            self.enlist(sheet)
        return sheet

    def enlist(self, sheet: Sheet) -> None:
        """Put a seated executioner in the running hunt's squad, or else in the next one's."""
        sheet.presence = "present"
        if (hunt := self.game.hunt) and hunt.ending and sheet.hunt == hunt.id:
            sheet.hunt = None
        self.emit(Seated(who=sheet.who, how="joined", for_next=self.after_a_hunt))

    @property
    def after_a_hunt(self) -> bool:
        """Whether a hunt has ended here and the next has yet to start."""
        return self.game.hunt is not None and self.game.running is None

    def fighter(self, who: int) -> Sheet:
        """Return a player's executioner, refusing one who is out of the fight."""
        sheet = self.ally(who)
        if who in self.fight.outside:
            raise Refusal(
                "{name} is out of this fight. The Admin can change that with `/party`.", name=sheet.name
            )
        return sheet

    def fighters(self) -> list[Sheet]:
        """Return the executioners who are present and in the current fight."""
        outside = self.fight.outside
        return [sheet for sheet in self.game.present() if sheet.owner not in outside]
