"""Resting: the group's vote, the rest itself, and spending the rest dice.

The dice are rolled in `rules.mechanics.rest_dice`, since traits can change them too.
"""

from functools import partial

from rules.context import Context
from rules.events.scenes import RestAsked, RestBegan, RestDeclined, RestDiceSpent
from rules.intents import Action, SheetAction, living_sheets, refuse_unused
from rules.mechanics.harm import heal_stress
from rules.mechanics.hooks import slash_hook
from rules.mechanics.numbers import change_number
from rules.mechanics.rest_dice import marks, mendable, offer_rest_dice, rest_uses, roll_rest_dice
from rules.mechanics.scenes import yet_to_agree
from rules.mechanics.tension import raise_pressure
from rules.names import fold, pick
from rules.refusal import Refusal, Stale
from rules.state.base import Who
from rules.state.sheet import Hook, RestDice, Sheet
from rules.state.table import Game, Table

SPENT_AT_ONCE = 2  # `Recover` has a field for each


class Rest(Action):
    """Begin a rest. The Admin's begins at once, and a player's asks the group and begins when all agree."""

    agree: bool = True
    vote: str | None = None
    seen: int | None = None  # the table's revision when the Admin's button was drawn

    def is_live(self, table: Table) -> bool:
        """Whether the vote to rest that this belongs to, if any, is still open."""
        return self.vote in (None, table.hunt.scene.rest_vote)

    def awaited(self, table: Table) -> list[str]:
        """Return the names of those whom the open vote waits for."""
        return [who.name for who in _yet_to_agree(table.game, table.hunt.scene.rest_votes)]

    def apply(self, context: Context) -> None:
        scene = context.hunt.scene
        if self.vote is not None and self.vote != scene.rest_vote:
            raise Stale("That vote is over. Ask again with `/rest`.")
        if self.seen not in (None, context.table.revision):
            raise Stale("The table has moved on since that button was drawn, so nobody rested. Try again.")
        if scene.fight:
            raise Refusal("Nobody rests mid-fight. The Admin ends it with `/scene` first.")
        if not self.agree:
            self._decline(context)
        elif context.by_admin:
            if context.game.waiting() and not context.game.squad():
                raise Refusal(
                    "Nobody is in this squad yet, so nobody would rest. `/hunt squad` takes the last one."
                )
            begin_rest(context)
        else:
            self._vote(context)

    def _decline(self, context: Context) -> None:
        """Call off the vote for a rest."""
        scene = context.hunt.scene
        if scene.rest_vote is None:
            raise Refusal("Nobody is asking for a rest.")
        who = None if context.by_admin else context.executioner(None).who
        context.emit(RestDeclined(who=who, vote=scene.rest_vote))
        scene.rest_vote, scene.rest_votes = None, []

    def _vote(self, context: Context) -> None:
        """Count the actor's vote for a rest, and begin it if that was the last one needed."""
        scene = context.hunt.scene
        sheet = context.executioner(None)
        if not sheet.present:
            raise Refusal("You are marked away, so you have no vote. `/hunt join` brings you back.")
        repeated = sheet.owner in scene.rest_votes
        scene.rest_vote = scene.rest_vote or context.new_id()
        scene.rest_votes.append(sheet.owner)
        if rest_if_agreed(context):
            return
        waiting = _yet_to_agree(context.game, scene.rest_votes)
        if repeated:
            raise Refusal("You have agreed. The rest waits for {names}.", names=[who.name for who in waiting])
        agreed = [each.who for each in context.game.present() if each.owner in scene.rest_votes]
        context.emit(RestAsked(vote=scene.rest_vote, agreed=agreed, waiting=waiting))


def _yet_to_agree(game: Game, votes: list[int]) -> list[Who]:
    return [sheet.who for sheet in yet_to_agree(game.sheets.values(), votes)]


def begin_rest(context: Context, *, last_voter_left: bool = False) -> None:
    """Begin a rest: pressure rises, and everyone present rolls dice to recover with."""
    scene = context.hunt.scene
    overruled = _yet_to_agree(context.game, scene.rest_votes) if scene.rest_vote else []
    context.emit(RestBegan(vote=scene.rest_vote, overruled=overruled, last_voter_left=last_voter_left))
    scene.rest_vote, scene.rest_votes = None, []
    raise_pressure(context)
    # What the rise does is marked before the dice are rolled.
    context.then(partial(_roll_for_everyone, context))


def _roll_for_everyone(context: Context) -> None:
    """Discard any old rest dice, and roll new ones for everyone present."""
    for sheet in context.game.sheets.values():
        sheet.now.rest = None
        for harm in sheet.now.harms:
            harm.mendable_before = None
    for sheet in context.game.present():
        roll_rest_dice(context, sheet)
    context.reach("rest")


def rest_if_agreed(context: Context, *, last_voter_left: bool = False) -> bool:
    """Begin a rest if everyone present has voted for one, and return whether it began."""
    hunt = context.game.running
    present = context.game.present()
    agreed = bool(hunt and present and not yet_to_agree(present, hunt.scene.rest_votes))
    if agreed:
        begin_rest(context, last_voter_left=last_voter_left)
    return agreed


class Recover(SheetAction):
    """Spend the first two rest dice, or the only one. Any more wait for the next time."""

    players_choice = True

    first: str
    second: str | None = None
    rest: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether these rest dice are unspent, and have something to mend."""
        sheets = living_sheets(table, self.who)
        return any(mendable(sheet, find_rest_dice(sheet, self.rest)) for sheet in sheets)

    def apply(self, context: Context) -> None:
        sheet = self.acting(context)
        rest = find_rest_dice(sheet, self.rest)
        dice, left = rest.dice[:SPENT_AT_ONCE], rest.dice[SPENT_AT_ONCE:]
        if len(dice) == 1:
            refuse_unused("There is only one die to spend.", second=self.second)
        elif self.second is None:
            raise Refusal("Say where the `second` die goes too. It may be the same.")
        uses = [_find_use(sheet, typed) for typed in (self.first, self.second) if typed is not None]
        spent = [(uses[0], sum(dice))] if uses[0] == uses[-1] else zip(uses, dice, strict=True)
        mended = [(use, min(die, _most_mended(sheet, rest, use))) for use, die in spent]
        sheet.now.rest = RestDice(context.new_id(), left, rest.marked, rest.bonus) if left else None
        context.emit(RestDiceSpent(who=sheet.who, dice=dice))
        for use, amount in mended:
            if isinstance(use, Hook):
                slash_hook(context, sheet, use, -amount)
            elif use == "stress":
                heal_stress(context, sheet, amount)
            else:
                change_number(context, sheet, "bursts", amount)
        if sheet.now.rest:
            offer_rest_dice(context, sheet, sheet.now.rest)


def find_rest_dice(sheet: Sheet, key: str | None) -> RestDice:
    rest = sheet.now.rest
    if rest is None or key not in (None, rest.id):
        raise Refusal("{name} has no such rest dice to spend. `/rest` rolls new ones.", name=sheet.name)
    return rest


def _most_mended(sheet: Sheet, rest: RestDice, use: Hook | str) -> int:
    """Return the most that rest dice can mend on stress, bursts or a hook.

    If that is nothing it refuses, so that the die is not thrown away.
    """
    key = use.id if isinstance(use, Hook) else use
    if most := mendable(sheet, rest).get(key):
        return most
    if isinstance(use, Hook) and use.due:
        why = "“{use}” is full, so it is due and no rest mends it."
    elif key in marks(sheet):
        why = "Rest dice only mend what was marked at the rest, and none of that is left on {use}."
    else:
        why = "{name}'s bursts are full." if use == "bursts" else "{name} has nothing to mend on {use}."
    uses = [hook or key for key, hook in rest_uses(sheet, rest).items()]
    advice = (
        "The dice are kept. They can go to: {uses}." if uses else "There is nothing else for them to mend."
    )
    raise Refusal(
        f"{why} {advice}", name=sheet.name, use=use.name if isinstance(use, Hook) else use, uses=uses
    )


def _find_use(sheet: Sheet, typed: str) -> Hook | str:
    """Return what a rest die is to be spent on: "stress", "bursts" or one of the sheet's hooks."""
    for hook in sheet.now.hooks:
        if hook.id == typed:
            return hook
    if fold(typed) in ("stress", "bursts"):
        return fold(typed)
    uses: list[tuple[str, Hook | str]] = [("stress", "stress"), ("bursts", "bursts")]
    return pick(typed, uses + [(hook.name, hook) for hook in sheet.now.hooks], "use for a rest die")
