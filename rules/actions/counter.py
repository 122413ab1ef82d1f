"""Turning a trauma against the anomaly."""

from rules.actions.base import Action, refuse_unused
from rules.actions.reactions import waiting_reaction
from rules.effects.anomaly import find_trauma, slash_anomaly, tag_length
from rules.effects.harm import check_not_dying
from rules.effects.reactions import counter_traumas, find_reaction, offer, within_reach
from rules.events.conflict import Countered, CounterWaived, ReactionAwaited
from rules.refusal import Refusal
from rules.state.scene import Reaction
from rules.state.table import Table
from rules.turn import Turn


class Counter(Action):
    trauma: int | None = None
    protect: int | None = None
    roll: str | None = None
    who: int | None = None
    decline: bool = False

    def is_live(self, table: Table) -> bool:
        usable = counter_traumas(table.hunt, waiting_reaction(table, self.roll))
        return bool(usable) and self.trauma in (None, *usable)

    def apply(self, turn: Turn) -> None:
        if self.decline:
            refuse_unused("`decline` makes no counter.", trauma=self.trauma, protect=self.protect)
            WaiveCounter(roll=self.roll, who=self.who).apply(turn)
            return
        hunt = turn.hunt
        sheet = turn.fighter(check_not_dying(turn.executioner(self.who)).owner)
        reaction = _reaction_to_counter(turn, self.roll, sheet.owner)
        number = self._trauma(turn, reaction)
        anomaly, index = find_trauma(hunt, number)
        rollers = [roller.id for roller in reaction.rollers]
        usual = rollers[0] if rollers and sheet.owner not in rollers else sheet.owner
        protected = within_reach(turn, reaction, usual if self.protect is None else self.protect)

        die = turn.d3()
        anomaly.traumas[index] = "used"
        reaction.foes, reaction.protected, reaction.reduction = [anomaly.key], protected.owner, die
        slashes = max(0, min(die, tag_length(turn, anomaly) - 1 - anomaly.slashes))  # never fills the tag
        turn.emit(
            Countered(
                who=sheet.who,
                reaction=reaction.number,
                trauma=number,
                die=die,
                protected=protected.who,
                slashes=slashes,
            )
        )
        slash_anomaly(turn, anomaly, slashes)
        turn.emit(ReactionAwaited(offer=offer(turn.game, hunt, reaction), admin=turn.desk.admin))

    def _trauma(self, turn: Turn, reaction: Reaction) -> int:
        usable = counter_traumas(turn.hunt, reaction)
        if self.trauma is None:
            if not usable:
                raise Refusal(
                    "A counter needs a trauma that is discovered and unused, and there is none. Find one!"
                )
            if len(usable) > 1:
                raise Refusal("Traumas {numbers} are ready. Say which one with `trauma`.", numbers=usable)
            return usable[0]
        if self.trauma in usable:
            return self.trauma
        anomaly, index = find_trauma(turn.hunt, self.trauma)
        reasons = {"hidden": "is not discovered yet", "used": "has been used, and each works once"}
        reason = reasons.get(anomaly.traumas[index], "belongs to the anomaly that is not reacting")
        advice = "Ready now: {numbers}." if usable else "Find another trauma to counter again."
        raise Refusal(f"Trauma {{number}} {reason}. {advice}", number=self.trauma, numbers=usable)


class WaiveCounter(Action):
    """Tells an Admin who plays by post that they need not wait."""

    roll: str | None = None
    who: int | None = None

    def is_live(self, table: Table) -> bool:
        reaction = waiting_reaction(table, self.roll)
        return bool(counter_traumas(table.hunt, reaction)) and not reaction.waived

    def apply(self, turn: Turn) -> None:
        sheet = turn.executioner(self.who)
        reaction = _reaction_to_counter(turn, self.roll, sheet.owner)
        if reaction.waived:
            raise Refusal("The Admin knows already that no counter is coming.")
        if reaction.rollers and not (reaction.is_aimed_at(sheet.owner) or turn.by_admin):
            raise Refusal(
                "That is for {name} to say. You can still `/counter`.", name=reaction.rollers[0].name
            )
        reaction.waived = True
        turn.emit(CounterWaived(who=sheet.who, reaction=reaction.number))
        turn.emit(ReactionAwaited(offer=offer(turn.game, turn.hunt, reaction), admin=turn.desk.admin))


def _reaction_to_counter(turn: Turn, typed: str | None, caller: int) -> Reaction:
    """The one named, else the caller's own, else the oldest, skipping any that cannot be countered."""
    hunt = turn.hunt
    waiting = [reaction for reaction in turn.fight.reactions if reaction.is_open]
    if typed is not None:
        reaction = find_reaction(waiting, typed, turn.game.sheets.values())
    elif waiting:
        reaction = min(
            waiting,
            key=lambda each: (not counter_traumas(hunt, each), all(who.id != caller for who in each.rollers)),
        )
    else:
        raise Refusal("No reaction is open. Counter after a risk die falls, before the Admin answers it.")
    if reaction.countered:
        raise Refusal("That reaction has been countered already, and each takes one counter.")
    if not any(hunt.anomaly(key) for key in reaction.foes):
        raise Refusal("That reaction is not the anomaly's, and nothing else can be countered.")
    return reaction
