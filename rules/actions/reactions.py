"""The Admin spends a risk die."""

from msgspec.structs import replace

from rules import limits
from rules.actions.base import AdminAction, check_current, check_range, refuse_unused
from rules.effects.attacks import aimed_at
from rules.effects.reactions import (
    announce_open,
    counter_traumas,
    draw_reaction,
    find_foe,
    find_reaction,
    foes_facing,
    offer,
    within_reach,
)
from rules.effects.roster import named_shares
from rules.effects.rounds import offer_round_end
from rules.effects.stamps import check_stamp
from rules.effects.tags import find_tag, free_name
from rules.events.conflict import CounterPossible, HeldAnswerDropped, Offer, ReactionAwaited
from rules.names import tidy_line, tidy_text
from rules.refusal import Refusal, Stale
from rules.state.scene import Answer, ClockLength, ComplicationEffect, Reaction, ReactionKind, ThreatOutcome
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.triggers.foe_moves import USED_AS, FoeMove, find_move_of_foe
from rules.triggers.reaction_outcomes import carry_out, check_legal
from rules.triggers.threats import PERSONAL
from rules.turn import Turn

# Beside `roll`, `foe`, `say` and `new`, which go with any kind.
_OPTIONS: dict[ReactionKind, set[str]] = {
    "attack": {"target", "split", "each", "amount", "tag"},
    "complication": {"target", "split", "amount", "effect", "name", "clock", "using", "tick"},
    "threat": {"target", "split", "each", "amount", "outcome", "name", "using", "tick"},
    "severe": {"target"},
    "other": {"target", "split", "each", "amount", "using", "tick"},
    "dismiss": set(),
}


def waiting_reaction(table: Table, key: str | None) -> Reaction:
    """The reaction that a button was drawn for, while the Admin has yet to answer it."""
    return find_reaction([each for each in table.hunt.current_fight().reactions if each.is_open], key or "")


def reaction_as_taken(table: Table, key: str | None, foe: str | None) -> Reaction:
    """That reaction, or a copy of it for `foe` to take."""
    reaction = waiting_reaction(table, key)
    if not foe:
        return reaction
    chosen = find_foe(table.hunt, reaction.foes, foe)
    return replace(reaction, foes=[chosen, *(other for other in reaction.foes if other != chosen)])


def check_offer(table: Table, stamp: str | None, current: Offer) -> None:
    check_stamp(stamp, current.stamp, ReactionAwaited(offer=current, admin=table.desk.admin))


class React(AdminAction):
    kind: ReactionKind
    roll: str | None = None
    target: int | None = None
    split: str = ""
    amount: int | None = None
    effect: ComplicationEffect | None = None
    outcome: ThreatOutcome | None = None
    name: str = ""  # of the complication, or of the affliction that is threatened
    clock: ClockLength = 0
    foe: str | None = None
    say: str = ""
    new: bool = False
    each: bool = False  # those in `split` each take all of it
    using: str = ""  # one of the foe's own traits or written reactions
    tick: str = ""  # that trait's boxes
    asked: bool = False  # a form has shown them, so those that are not ticked do not hold
    tag: str = ""  # a wall or the like that a trait has set out, which an attack is aimed at
    stamp: str | None = None

    def is_live(self, table: Table) -> bool:
        reaction = waiting_reaction(table, self.roll)
        return self.stamp is None or reaction.stamp in ("", self.stamp)

    def apply(self, turn: Turn) -> None:
        reaction = self._reaction(turn)
        if self.stamp:
            before = turn.table
            as_drawn = reaction_as_taken(before, self.roll, self.foe)
            check_offer(before, self.stamp, offer(before.game, before.hunt, as_drawn))
        named = self._named(turn, reaction)
        answer = self._answer(reaction.held_as(self.kind), [share for _, share in named])
        if self.using and self.kind in USED_AS:
            move = find_move_of_foe(turn.game, self.using, USED_AS[self.kind], reaction)
            self._answer_with(turn, reaction, answer, move)
        elif self.tick:
            raise Refusal("`tick` is for the boxes of one of the foe's own traits. Name it in `using`.")
        if self.tag and self.kind == "attack":
            refuse_unused("An attack on a tag falls on no executioner.", target=self.target, split=self.split)
            walls, advice = turn.hunt.set_out_by_traits(), "A power such as Fortress sets one out."
            answer.tag = find_tag(turn.hunt, self.tag, walls, "tag from a trait", advice).id
        self._refuse_unused(answer)
        victims = [sheet for sheet, _ in named] or aimed_at(turn.game, reaction)
        check_legal(turn, reaction, answer, victims)
        if self.new and counter_traumas(turn.hunt, reaction):
            reaction.held, reaction.rollers = answer, [sheet.who for sheet in victims]
            announce_open(turn, reaction)
            turn.confirm(CounterPossible(reaction=reaction.number))
            return
        if reaction.held and reaction.held.kind != self.kind:
            turn.confirm(HeldAnswerDropped(kind=reaction.held.kind, say=reaction.held.say))
        reaction.held = None
        carry_out(turn, reaction, answer, victims)
        offer_round_end(turn)

    def _reaction(self, turn: Turn) -> Reaction:
        hunt, fight = turn.hunt, turn.fight
        if self.new:
            if self.roll is not None:
                raise Refusal("`new` rolls a die of its own. Leave out either `new` or `roll`.")
            foe = find_foe(hunt, foes_facing(hunt), self.foe) if self.foe else None
            fight.trace_reacted |= any(tag.id == foe for tag in hunt.traces())
            return draw_reaction(turn, self.target, foe)
        waiting = [reaction for reaction in fight.reactions if reaction.is_open]
        if self.kind == "dismiss":  # a threat or a severe attack can be called off too
            waiting += [reaction for reaction in fight.reactions if not reaction.is_open]
        if self.roll is None and not waiting:
            raise Refusal("No reaction is open. A risky roll opens one, or add `new:True` to roll your own.")
        reaction = (
            waiting[0] if self.roll is None else find_reaction(waiting, self.roll, turn.game.sheets.values())
        )
        if self.foe:
            reaction.foes = [find_foe(hunt, reaction.foes, self.foe)]
        return reaction

    def _named(self, turn: Turn, reaction: Reaction) -> list[tuple[Sheet, int | None]]:
        shares = named_shares(turn, self.split) if self.split else []
        if self.target is not None and all(sheet.owner != self.target for sheet, _ in shares):
            shares.insert(0, (turn.ally(self.target), None))
        return [(within_reach(turn, reaction, sheet.owner), share) for sheet, share in shares]

    def _answer(self, held: Answer, shares: list[int | None]) -> Answer:
        """These options, over any that have waited with the reaction."""
        if self.amount is not None:
            check_range("amount", self.amount, int(self.kind == "complication"), limits.TAG_LENGTH)
        divisible = self.kind in ("attack", "other") and not self.each
        return Answer(
            kind=self.kind,
            shares=shares or held.shares,
            split=divisible and (shares not in ([], [None]) if shares else held.split),
            amount=held.amount if self.amount is None else self.amount,
            effect=self.effect or held.effect,
            outcome=self.outcome or held.outcome,
            name=tidy_line(self.name, limits.NAME) or held.name,
            clock=self.clock or held.clock,
            say=tidy_text(self.say) or held.say,
            using=held.using,
            ticks=held.ticks,
            tag="" if shares else held.tag,
        )

    def _answer_with(self, turn: Turn, reaction: Reaction, answer: Answer, move: FoeMove) -> None:
        """What has effects of its own has no others, unless the Admin asks for them."""
        turn.discreet, reaction.foes, answer.using = True, [move.foe], move.key
        answer.ticks = move.ticks(USED_AS[self.kind], self.tick if self.tick or self.asked else None)
        if self.kind == "complication":
            answer.effect = answer.effect or "terrain"
            answer.name = answer.name or ("" if move.is_secret else free_name(turn.hunt, move.name))
        elif (
            self.kind == "threat"
            and not self.outcome
            and self.amount is None
            and move.changes_numbers("threat")
        ):
            answer.outcome = "change"

    def _refuse_unused(self, answer: Answer) -> None:
        unused = set().union(*_OPTIONS.values()) - _OPTIONS[self.kind]
        given = {name: getattr(self, name) for name in sorted(unused)}
        if not self.clock:
            given.pop("clock", None)
        refuse_unused(f"That does not go with `kind:{self.kind}`.", **given)
        if self.kind == "threat":
            refuse_unused(
                f"That does not go with `outcome:{answer.outcome}`.",
                amount=None if answer.outcome == "harm" else self.amount,
                name=None if answer.outcome == "affliction" else self.name,
                **(
                    {}
                    if answer.outcome in PERSONAL or answer.using
                    else {"target": self.target, "split": self.split}
                ),
            )
        deals_stress = self.kind == "attack" or answer.amount is not None
        if any(share is not None for share in answer.shares) and not (answer.split and deals_stress):
            raise Refusal("No stress is being shared out here. List the names in `split` without numbers.")


class DrawReaction(AdminAction):
    """Roll an unprovoked reaction die, and leave it open."""

    drawn: int | None = None  # how many this fight had had when the button was drawn

    def apply(self, turn: Turn) -> None:
        if self.drawn not in (None, turn.fight.reactions_drawn):
            raise Stale("Another reaction has been rolled since. Pick it again if you want one more.")
        announce_open(turn, draw_reaction(turn, None))


class TraceReacts(AdminAction):
    """The extra die that traces roll, once in each round, while an anomaly fights with them."""

    round: str | None = None

    def is_live(self, table: Table) -> bool:
        fight = table.hunt.current_fight()
        return self.round == fight.round_id and bool(table.hunt.traces()) and not fight.trace_reacted

    def apply(self, turn: Turn) -> None:
        fight = turn.fight
        check_current(self.round, fight.round_id, "a round")
        traces = turn.hunt.traces()
        if not traces:
            raise Refusal("No trace is fighting beside an anomaly. `/opponent add` brings some in.")
        if fight.trace_reacted:
            raise Refusal("The traces have had their free reaction this round. `/round` begins the next.")
        fight.trace_reacted = True
        reaction = draw_reaction(turn, None)
        reaction.foes = [tag.id for tag in traces]
        announce_open(turn, reaction, free=True)
