"""What a foe has of its own to spend a risk die or a tension move on: its traits, and its written reactions."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.documents.effect import UseKind
from rules.documents.plan import PreparedReaction
from rules.effects.parts import opponent_written_as, tell_part
from rules.names import handle, pick
from rules.refusal import Refusal, Term
from rules.state.scene import Reaction, ReactionKind
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import HeldTrait
from rules.traits.foes import usable_by_foes, use_foe_trait
from rules.traits.holders import Holder, holders
from rules.turn import Turn

USED_AS: dict[ReactionKind, UseKind] = {
    "other": "reaction",
    "threat": "threat",
    "complication": "complication",
}


class FoeMove(NamedTuple):
    key: str
    name: str
    foe: str  # its tag's key
    notes: str
    source: tuple[Holder, HeldTrait] | PreparedReaction

    @property
    def is_secret(self) -> bool:
        return isinstance(self.source, PreparedReaction) or self.source[0].hides(self.source[1])

    @property
    def unposted_text(self) -> str:
        """Words for the players that using it does not post, since they could give a secret domain away."""
        return (
            ""
            if isinstance(self.source, PreparedReaction) or not self.is_secret
            else self.source[1].trait.text
        )

    def changes_numbers(self, how: UseKind) -> bool:
        return not isinstance(self.source, PreparedReaction) and any(
            e.changes for e in self.source[1].at(how)
        )

    def falls_on_someone(self, how: UseKind) -> bool:
        effects = [] if isinstance(self.source, PreparedReaction) else self.source[1].at(how)
        return any(each.personal and each.effect.on != "all" for each in effects)


def open_moves(game: Game, how: UseKind, reaction: Reaction | None = None) -> list[FoeMove]:
    """Those that can be used in this way now, and with a `reaction`, by a foe that may take it, on its die."""
    die = reaction.die if reaction else 0
    moves = [_of_trait(*pair) for pair in usable_by_foes(game, how, die)]
    if reaction is None:
        return moves
    return [move for move in (*moves, *_written_reactions(game, die)) if move.foe in reaction.foes]


def find_move_of_foe(game: Game, typed: str, how: UseKind, reaction: Reaction | None = None) -> FoeMove:
    usable = open_moves(game, how, reaction)
    known = [*usable, *_all_moves(game)]
    by_name = {move.name: move for move in reversed(known)}
    move = next((move for move in known if move.key == typed), None) or pick(
        typed, by_name.items(), "domain, trait or written reaction"
    )
    if move.key not in {each.key for each in usable}:
        template = "{name} cannot be used as a {how} now" + ", on a die of {die}" * bool(reaction)
        advice = ". These can: {usable}." if usable else ". `/lookup` says when it can."
        raise Refusal(
            template + advice,
            name=move.name,
            how=Term("tension move" if how == "move" else how),
            die=reaction.die if reaction else 0,
            usable=list(dict.fromkeys(each.name for each in usable)),
        )
    return move


def play_move(
    turn: Turn,
    key: str,
    how: UseKind,
    victims: Sequence[Sheet],
    reaction: Reaction | None = None,
    complication: str = "",
) -> None:
    """Nothing happens if its foe has left, or lost it, since it was chosen."""
    match next((move.source for move in _all_moves(turn.game) if move.key == key), None):
        case PreparedReaction() as written:
            tell_part(turn, written)
        case (holder, held):
            risk = reaction.die if reaction else 0
            use_foe_trait(
                turn,
                holder,
                held,
                how,
                victims=victims,
                risk=risk,
                reaction=reaction,
                complication=complication,
            )


def _all_moves(game: Game) -> list[FoeMove]:
    traits = [_of_trait(holder, held) for holder in holders(game) if holder.foe for held in holder.traits]
    return traits + _written_reactions(game, 0)


def _of_trait(holder: Holder, held: HeldTrait) -> FoeMove:
    return FoeMove(held.key, held.name, holder.key, held.trait.notes, (holder, held))


def _written_reactions(game: Game, die: int) -> list[FoeMove]:
    hunt = game.running
    return [
        FoeMove(handle(f"{tag.id}/{each.id}"), each.name, tag.id, each.notes, each)
        for tag in (hunt.opponents() if hunt else ())
        if hunt and (written := opponent_written_as(hunt.plan, tag))
        for each in written.reactions
        if die <= each.die
    ]
