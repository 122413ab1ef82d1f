"""What a foe has of its own to spend a risk die or a tension move on: its traits, and its written reactions."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.documents.effect import UseKind
from rules.documents.plan import PreparedReaction
from rules.effects.parts import opponent_written_as, tell_part
from rules.names import handle, pick
from rules.refusal import Refusal, Term
from rules.state.scene import Reaction, ReactionKind, SettledBoxes
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.boxes import TraitBox, read_ticks, use_boxes
from rules.traits.clauses import HeldTrait
from rules.traits.index import Holder, holders
from rules.triggers.foes import usable_by_foes, use_foe_trait
from rules.turn import Turn

USED_AS: dict[ReactionKind, UseKind] = {
    "other": "reaction",
    "threat": "threat",
    "complication": "complication",
}


class FoeMove(NamedTuple):
    """A foe's trait or written reaction, as the Admin picks it."""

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

    def boxes(self, how: UseKind) -> list[TraitBox]:
        """Return what the Admin can settle before it is used in this way."""
        if isinstance(self.source, PreparedReaction):
            return []
        needed = {box for each in self.source[1].at(how) for box in each.boxes_to_fire}
        return [box for box in use_boxes(self.source[1], how) if box.key in needed]

    def ticks(self, how: UseKind, typed: str | None) -> SettledBoxes:
        """Read the boxes that the Admin has named. With None they have not been asked, and are asked afterwards."""
        boxes = self.boxes(how)
        ticked = [box.key for box in read_ticks(typed, boxes)] if typed else []
        return SettledBoxes(ticked, [box.key for box in boxes if typed is not None and box.key not in ticked])

    def falls_on_someone(self, how: UseKind) -> bool:
        effects = [] if isinstance(self.source, PreparedReaction) else self.source[1].at(how)
        return any(each.personal and each.effect.on != "all" for each in effects)


def open_moves(game: Game, how: UseKind, reaction: Reaction | None = None) -> list[FoeMove]:
    """Return the moves that can be used in this way now: with a `reaction`, on its die and by its foes."""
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
    ticks: SettledBoxes,
    reaction: Reaction | None = None,
    complication: str = "",
) -> None:
    """Use a foe's trait or written reaction. Nothing happens if the foe has left, or lost it, since it was chosen."""
    match source_of(turn.game, key):
        case PreparedReaction() as written:
            tell_part(turn, written)
        case (holder, held):
            use_foe_trait(
                turn,
                holder,
                held,
                how,
                victims=victims,
                ticked=ticks.ticked,
                declined=ticks.declined,
                reaction=reaction,
                complication=complication,
            )


def source_of(game: Game, key: str) -> tuple[Holder, HeldTrait] | PreparedReaction | None:
    return next((move.source for move in _all_moves(game) if move.key == key), None)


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
