"""One action's view of its table: who acts, the dice, and the events so far."""

from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from rules.dice import Dice, halve
from rules.events.base import Event, Narrated, Public
from rules.names import tidy_text
from rules.refusal import NotJoined, Refusal
from rules.state.formats import decode, encode
from rules.state.hunt import Hunt
from rules.state.plan import Plan
from rules.state.scene import Fight
from rules.state.sheet import Sheet
from rules.state.table import Desk, Game, Table, TableSettings, running_hunt


class Actor(NamedTuple):
    id: int
    name: str
    manages_server: bool = False


def find_sheet(game: Game, owner: int, actor: Actor) -> Sheet:
    sheet = game.sheets.get(owner)
    if sheet is not None:
        return sheet
    if owner == actor.id:
        raise NotJoined("You have no sheet at this table. Get one with `/hunt join` or `/sheet create`.")
    raise Refusal("<@{owner}> has no sheet at this table. They can get one with `/hunt join`.", owner=owner)


def own_sheet(game: Game, desk: Desk, actor: Actor, who: int | None) -> Sheet:
    """The sheet that `actor` may change: their own, or anyone's for the Admin."""
    if who is not None and who != actor.id and actor.id != desk.admin:
        raise Refusal("Only <@{who}> and the Admin can do that. You act for your own executioner.", who=who)
    if who is None and actor.id == desk.admin and actor.id not in game.sheets:
        raise Refusal("You are the Admin and have no sheet. To act for a player, use the command with `who`.")
    return find_sheet(game, actor.id if who is None else who, actor)


def check_alive(sheet: Sheet) -> Sheet:
    if sheet.life != "alive":
        raise Refusal("{name} is gone. A new executioner can join with `/sheet create`.", name=sheet.name)
    return sheet


class Turn:
    def __init__(self, table: Table, game: Game, actor: Actor, dice: Dice, request_id: int) -> None:
        self.table = table  # as it was before this action
        self.game = game
        self.desk = table.desk
        self.actor = actor
        self.d6 = dice.d6
        self.public: list[Public] = []
        self.prompts: list[Event] = []
        self.receipts: list[Event] = []
        self.clears_undo = False
        self._request_id = request_id
        self._ids_made = 0

    def d3(self) -> int:
        return halve(self.d6())

    def new_id(self) -> str:
        """An id made from the request's: a counter would rewind on undo, and betray hidden actions."""
        self._ids_made += 1
        return f"{self._request_id:x}{self._ids_made:02x}"

    def emit(self, event: Public) -> None:
        """Tell the table."""
        self.public.append(event)

    def lead_with(self, event: Public) -> None:
        """Tell the table, ahead of the costs and conditions that came before it."""
        self.public.insert(0, event)

    def narrate(self, words: str) -> None:
        if text := tidy_text(words):
            self.emit(Narrated(text))

    def prompt(self, event: Event) -> None:
        """Tell the Admin, whoever is acting."""
        self.prompts.append(event)

    def confirm(self, event: Event) -> None:
        """Tell the actor alone."""
        self.receipts.append(event)

    def edit_desk(self) -> Desk:
        """The desk, safe to change. Its plans are large, so they are copied only by `edit_plan`."""
        desk = self.desk
        if desk is self.table.desk:
            self.desk = replace(
                desk, settings=copy(desk.settings), safety={**desk.safety}, prepared={**desk.prepared}
            )
        return self.desk

    def edit_plan(self, key: str | None) -> Plan:
        """A prepared hunt's plan, or with no key the running hunt's, safe to change."""
        if key is None:
            self.hunt.plan = decode(encode(self.hunt.plan), Plan)
            return self.hunt.plan
        prepared = self.edit_desk().prepared
        prepared[key] = decode(encode(prepared[key]), Plan)
        return prepared[key]

    def take_chair(self) -> None:
        """Whoever first starts or prepares a hunt at a table is its Admin."""
        if self.desk.admin is None:
            desk = self.edit_desk()
            desk.admin, desk.moved_to = self.actor.id, None

    @property
    def settings(self) -> TableSettings:
        return self.desk.settings

    @property
    def by_admin(self) -> bool:
        return self.actor.id == self.desk.admin

    @property
    def hunt(self) -> Hunt:
        return running_hunt(self.game, self.desk)

    @property
    def fight(self) -> Fight:
        return self.hunt.current_fight()

    def sheet(self, who: int | None) -> Sheet:
        return own_sheet(self.game, self.desk, self.actor, who)

    def executioner(self, who: int | None) -> Sheet:
        """The actor's executioner, or whom the Admin names, alive and in the running hunt."""
        running_hunt(self.game, self.desk)
        return self.ally(self.sheet(who).owner)

    def ally(self, who: int) -> Sheet:
        """Anyone's executioner, alive and in the hunt."""
        sheet = check_alive(find_sheet(self.game, who, self.actor))
        if sheet.presence == "left":
            refusal = NotJoined if who == self.actor.id else Refusal
            raise refusal("{name} has left this hunt, and can return with `/hunt join`.", name=sheet.name)
        return sheet

    def fighter(self, who: int) -> Sheet:
        sheet = self.ally(who)
        if who in self.fight.outside:
            raise Refusal(
                "{name} is out of this fight. The Admin can change that with `/party`.", name=sheet.name
            )
        return sheet

    def fighters(self) -> list[Sheet]:
        outside = self.fight.outside
        return [sheet for sheet in self.game.present() if sheet.owner not in outside]
