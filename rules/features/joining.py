"""Players join a hunt, switch executioners, go away and leave, and the Admin changes the squad.

A player's cast is their characters across the server. Joining seats one of them here, from wherever it was.
"""

from itertools import chain, count

from msgspec.structs import replace

from rules import limits
from rules.context import Actor, CastMember, Context, check_alive, find_sheet
from rules.documents.character import Character
from rules.events.fights import SevereChoiceDue
from rules.events.sheets import DeathLooms, Overflowed, Renamed, Seated, SheetHandedBack
from rules.features.rest import rest_if_agreed
from rules.files.sheet_file import write_sheet
from rules.intents import Action, AdminAction, SheetAction, check_current, refuse_unused
from rules.mechanics.characters import rename
from rules.mechanics.debrief import pay_late, welcome_back
from rules.mechanics.roster import (
    check_new_name,
    drop_from_records,
    is_listed,
    name_taken,
    put_away,
    seat,
    withdraw,
)
from rules.mechanics.scenes import offer_round_end
from rules.names import fold, name_hash, pick_one, tidy_line, tidy_name
from rules.refusal import InAnotherHunt, NameClash, NameUnknown, Refusal, Stale
from rules.state.hunt import Hunt
from rules.state.sheet import Sheet
from rules.state.table import Table


class CastAction(Action):
    """An action that chooses among the actor's own characters."""

    interlude = True

    def cast_of(self, actor: Actor) -> int:
        """Return the player whose characters across the server this action needs: the actor."""
        return actor.id


class Join(CastAction):
    name: str = ""
    fresh: bool = False  # with a new character, whoever else they have

    def apply(self, context: Context) -> None:
        here = context.game.sheets.get(context.actor.id)
        here = here if here and here.life == "alive" else None
        named = self._named(context)
        if named and named.sheet is not here:
            _join_with(context, named)
        elif here and (named or not (self.fresh and self.name)):
            self._come_back(context, here, "" if named else self.name)
        elif not (self.name or self.fresh) and (veterans := playable(context.cast)):
            _join_with(context, veterans[0])
        else:
            sheet = create(context, context.actor.id, tidy_name(self.name or _own_name(context)))
            context.emit(Seated(who=sheet.who, how="new", for_next=context.after_a_hunt))

    def _named(self, context: Context) -> CastMember | None:
        """Return the actor's living character with the given id or name, or None."""
        if not self.name:
            return None
        cast = [each for each in context.cast if not each.sheet.blank and each.sheet.life == "alive"]
        by_id = (each for each in cast if each.sheet.character.id == self.name)
        return next(by_id, None) or namesake(cast, self.name, context.table.id)

    def _come_back(self, context: Context, sheet: Sheet, name: str) -> None:
        """Bring the actor's seated character into the squad or back from away. A `name` renames a blank sheet."""
        if name and not sheet.blank:
            raise NameUnknown(
                "You play {name} here, and have nobody called “{typed}”. Rename {name}, or make a new executioner?",
                name=sheet.name,
                typed=tidy_name(name),
            )
        if name:
            rename(context, sheet, name)
        if sheet not in context.game.squad():
            context.enlist(sheet)
        elif not sheet.present:
            context.emit(Seated(who=sheet.who, how="back"))
            sheet.presence = "present"
        if not context.public:
            raise Refusal("You are in already, as {name}. `/sheet show` has your sheet.", name=sheet.name)


class Switch(CastAction):
    """Play another of one's characters here, even one that is in a running hunt elsewhere."""

    name: str | None = None  # or its id
    channel: int | None = None  # in place of a name: where it sits
    rename: str = ""

    def apply(self, context: Context) -> None:
        member = self._member(context)
        if member.table == context.table.id and member.sheet.in_hunt:
            raise Refusal("You play {name} here already.", name=member.sheet.name)
        if member.table == context.table.id:
            refuse_unused("They are at this table, where `/sheet edit` renames them.", rename=self.rename)
        check_alive(member.sheet)
        context.enlist(fetch(context, member, self.rename))

    def _member(self, context: Context) -> CastMember:
        """Return the actor's character to switch to, by its name or the channel where it sits."""
        if self.channel is None:
            return member_of(context.cast, self.name or "") or _pick_own(context, self.name)
        if self.channel == context.table.id:
            raise Refusal("That is this table. Name the channel where your sheet is now.")
        for member in context.cast:
            if member.table == self.channel:
                return member
        raise Refusal("You have no sheet in <#{channel}>. `/sheet create` makes one.", channel=self.channel)


def _pick_own(context: Context, typed: str | None) -> CastMember:
    """Return the actor's character that `typed` names.

    Where two share the name, the one at this table is not meant.
    """
    cast = [each for each in context.cast if is_listed(each)]
    names = {fold(each.sheet.name): each.sheet.name for each in cast}
    name = pick_one(typed, [(each, each) for each in names.values()], "executioner of yours")
    named = [each for each in cast if fold(each.sheet.name) == fold(name)]
    living = [each for each in named if each.sheet.life == "alive"]
    others = [each for each in living if each.table != context.table.id]
    if len(others) > 1:
        raise Refusal("You have several executioners called {name}. Pick one in `/sheet list`.", name=name)
    return (others or living or named)[0]


def playable(cast: list[CastMember]) -> list[CastMember]:
    """Return the characters that are alive, not retired and not blank."""
    return [each for each in cast if each.sheet.life == "alive" and not (each.retired or each.sheet.blank)]


def _join_with(context: Context, member: CastMember) -> None:
    """Seat a character here and put it in the squad, refusing if it is in a running hunt elsewhere."""
    if member.table and is_busy(context, member):
        raise InAnotherHunt(member.sheet.character.id, member.sheet.name, member.table)
    context.enlist(fetch(context, member))


def _own_name(context: Context) -> str:
    """Return a default name for a new executioner: the player's on Discord, with a number if that is taken."""
    name = tidy_line(context.actor.name[: limits.NAME // 2])
    name = name if fold(name) else "Executioner"
    names = chain([name], (f"{name} {number}" for number in count(2)))
    own = {
        fold(each.sheet.name) for each in context.cast if each.sheet.life == "alive" and not each.sheet.blank
    }
    return next(
        each for each in names if not (fold(each) in own or name_taken(context.game, each, context.actor.id))
    )


class GoAway(SheetAction):
    interlude = True

    def apply(self, context: Context) -> None:
        """Mark an executioner as away for now, so that nothing waits for them."""
        sheet = self.living(context)
        if sheet.presence in ("away", "left"):
            raise Refusal("{name} is not at the table. `/hunt join` brings them back.", name=sheet.name)
        sheet.presence = "away"
        withdraw(context, sheet.owner)
        context.emit(Seated(who=sheet.who, how="away"))
        stop_waiting(context)


class Leave(SheetAction):
    interlude = True

    def apply(self, context: Context) -> None:
        """Take an executioner out of the squad, until they join again."""
        sheet = self.living(context)
        if sheet.presence == "left":
            raise Refusal("{name} has left already. `/hunt join` brings them back.", name=sheet.name)
        sheet.presence = "left"
        drop_from_records(context, sheet.owner)
        context.emit(Seated(who=sheet.who, how="left"))
        stop_waiting(context)


class Retire(SheetAction):
    interlude = True

    def apply(self, context: Context) -> None:
        """Retire an executioner, and hand their sheet back as a file."""
        sheet = self.sheet(context)
        check_settled(sheet)
        context.emit(Seated(who=sheet.who, how="retired"))
        _hand_back(context, sheet, retired=True)


class RemovePlayer(AdminAction):
    interlude = True

    user: int

    def apply(self, context: Context) -> None:
        sheet = find_sheet(context.game, self.user, context.actor)
        context.emit(Seated(who=sheet.who, how="removed"))
        _hand_back(context, sheet)


def _hand_back(context: Context, sheet: Sheet, *, retired: bool = False) -> None:
    """Take a character off the table, and give the actor its sheet as a file."""
    context.confirm(SheetHandedBack(who=sheet.who, file=write_sheet(sheet)))
    put_away(context, sheet, retired=retired)
    stop_waiting(context)


class SameSquad(AdminAction):
    """Bring everyone from the last hunt's squad into this one."""

    interlude = True

    hunt: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether anyone from the last squad has yet to join this hunt."""
        return self.hunt in (None, table.hunt.id) and bool(table.game.waiting())

    def apply(self, context: Context) -> None:
        if context.game.hunt and context.game.hunt.ending:
            raise Refusal("That hunt is over. To pay someone who was left out of it, name them with `add`.")
        check_current(self.hunt, context.hunt.id, "a hunt")
        if not context.game.waiting():
            raise Refusal("Nobody from the last squad is left to bring in. Others can `/hunt join`.")
        for sheet in context.game.waiting():
            context.enlist(sheet)


class AddToSquad(AdminAction):
    """Put a player in the squad. Once the hunt is over, that pays them as its squad was paid."""

    interlude = True

    user: int
    hunt: str | None = None
    name: str | None = None  # the hash of the one that its button showed

    def cast_of(self, actor: Actor) -> int:
        """Return the player whose characters across the server this action needs: the one being added."""
        return self.user

    def is_live(self, table: Table) -> bool:
        """Whether it is still the same hunt, and the player is not among its survivors yet."""
        hunt = table.game.hunt
        return hunt is not None and self.hunt in (None, hunt.id) and self.user not in hunt.survivors

    def apply(self, context: Context) -> None:
        hunt = context.game.hunt or context.hunt
        check_current(self.hunt, hunt.id, "a hunt")
        was_here = self.user in context.game.sheets
        sheet = check_alive(context.game.sheets.get(self.user) or self._last_played_here(context))
        if self.name not in (None, name_hash(sheet.name)):
            raise Stale(
                "<@{user}> plays {name} now. To pay {name}, use `/hunt squad` with `add`.",
                user=self.user,
                name=sheet.name,
            )
        if hunt.ending is None:
            if was_here and sheet.in_hunt:
                raise Refusal("{name} is in the squad already.", name=sheet.name)
            context.enlist(sheet)
        elif self.user in hunt.survivors or hunt.id in sheet.paid:
            raise Refusal("{name} was in that squad, and no hunt pays twice.", name=sheet.name)
        elif paid := next((each.sheet for each in context.cast if _is_paid_for(each.sheet, hunt)), None):
            raise Refusal(
                "<@{user}> had {name} in that squad, and no hunt pays a player twice.",
                user=self.user,
                name=paid.name,
            )
        else:
            limits.check_room(hunt.survivors, limits.EXECUTIONERS, "executioners in a squad")
            pay_late(context, sheet, hunt)

    def _last_played_here(self, context: Context) -> Sheet:
        """Seat the character that the player last had at this table, and return it, or refuse."""
        for member in playable(context.cast):
            if belongs_here(context, member):
                return fetch(context, member)
        raise Refusal(
            "<@{user}> has no executioner at this table. They can bring one with `/hunt join`.",
            user=self.user,
        )


def _is_paid_for(sheet: Sheet, hunt: Hunt) -> bool:
    """Whether this hunt has paid the character, or owes it. A dead character's successor can still be paid."""
    return hunt.id in sheet.paid or (sheet.character.id in hunt.moved_on and sheet.life == "alive")


def namesake(cast: list[CastMember], name: str, table: int) -> CastMember | None:
    """Return the living character with this name, or None.

    Copies from format 1 can share one, and then this table's comes first.
    """
    named = [each for each in cast if each.sheet.life == "alive" and fold(each.sheet.name) == fold(name)]
    return min(named, key=lambda each: each.table != table, default=None)


def member_of(cast: list[CastMember], character: str) -> CastMember | None:
    """Return the character with this id from a cast, or None."""
    return next((each for each in cast if each.sheet.character.id == character), None)


def belongs_here(context: Context, member: CastMember) -> bool:
    """Whether a character sits at this table, or was put away from one of its hunts and has sat nowhere since."""
    if member.table is not None:
        return member.table == context.table.id
    sheet, game = member.sheet, context.game
    last_hunt = sheet.last_hunt if sheet.last_table else sheet.hunt  # format 2 recorded neither
    return any(hunt and hunt.id == last_hunt for hunt in (game.hunt, *game.past))


def may_change(context: Context, member: CastMember) -> bool:
    """Whether the actor may change this character: it is their own, or it belongs to this table."""
    return member.sheet.owner == context.actor.id or belongs_here(context, member)


def context_at(context: Context, member: CastMember) -> Context:
    """Return the context of the table where a character sits, refusing an actor who may not change it."""
    if not may_change(context, member):
        raise Refusal(
            "{name} is not at this table, so only <@{owner}> can change or move them.",
            name=member.sheet.name,
            owner=member.sheet.owner,
        )
    return context.elsewhere.get(member.table or 0, context)


def is_busy(context: Context, member: CastMember) -> bool:
    """Whether a character is in a running hunt at another table."""
    there = context_at(context, member)
    return there is not context and there.game.running is not None and member.sheet.in_hunt


def check_settled(sheet: Sheet) -> None:
    """Refuse a sheet whose player has yet to make a choice, such as whether to defy death."""
    if sheet.choosing:
        raise Refusal("{name} has a choice to settle first. `/sheet show` has it.", name=sheet.name)


def make_room(context: Context, owner: int) -> None:
    """Put away the character that this player has at the table, if any, so that another can be seated."""
    if old := context.game.sheets.get(owner):
        check_settled(old)
        if old.life == "alive" and not old.blank:
            context.emit(Seated(who=old.who, how="put_away"))
        put_away(context, old)


def create(context: Context, owner: int, name: str) -> Sheet:
    """Seat a new character with a blank sheet."""
    make_room(context, owner)
    sheet = Sheet(character=context.write(Character(name=name), by_play=True), owner=owner, unfinished=True)
    seat(context, sheet)
    return sheet


def fetch(context: Context, member: CastMember, new_name: str = "") -> Sheet:
    """Seat one of a player's characters here, and take it from any other table."""
    sheet, there = member.sheet, context_at(context, member)
    if member.table == context.table.id:
        return sheet
    name = tidy_name(new_name) if new_name else sheet.name
    if name_taken(context.game, name, sheet.owner):
        raise NameClash(sheet.character.id, name)
    if fold(name) != fold(sheet.name):
        check_new_name(context, sheet, name)
    if there is not context:
        there.emit(Seated(who=sheet.who, how="moved"))
        sheet = put_away(there, sheet)
        stop_waiting(there)
    make_room(context, sheet.owner)
    sheet = replace(sheet, presence="present", was_retired=member.retired)
    if name != sheet.name:
        context.emit(Renamed(before=sheet.who, name=name))
        sheet.character = context.edit(sheet.character)
        sheet.character.name = name
    seat(context, sheet)
    welcome_back(context, sheet)
    _ask_open_choices(context, sheet)
    return sheet


def _ask_open_choices(context: Context, sheet: Sheet) -> None:
    """Ask again here any choice that an arriving character has yet to make, such as whether to defy death.

    Its old channel may be deleted, or closed to its player.
    """
    if sheet.now.dying:
        context.emit(DeathLooms(who=sheet.who, final=sheet.now.final_death))
    if sheet.now.vitriol:
        context.emit(SevereChoiceDue(who=sheet.who))
    if sheet.overflowing:
        context.emit(Overflowed(who=sheet.who))


def stop_waiting(context: Context) -> None:
    """Go on with a rest vote or a round that was waiting only for someone who has just gone."""
    rest_if_agreed(context, last_voter_left=True)
    offer_round_end(context)
