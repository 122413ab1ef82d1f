"""The Admin uses an anomaly's domain, or an opponent's trait."""

from collections.abc import Sequence

from rules.documents.effect import UseKind
from rules.events.traits import TraitUsed, TraitUsedInSecret
from rules.state.scene import Reaction
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question
from rules.traits.clauses import HeldTrait
from rules.traits.costs import check_uses
from rules.traits.firing import Report, set_off
from rules.traits.holders import Holder, count_use, holders, note_use, shown_uses, uses_left
from rules.traits.questions import ask
from rules.traits.targets import reached_by
from rules.turn import Turn


def usable_by_foes(game: Game, how: UseKind, risk: int = 0) -> list[tuple[Holder, HeldTrait]]:
    """Those that could be used in this way now. One that has no effects is the Admin's to use as they like."""
    moment = Moment(name=how, risk=risk)
    return [
        (holder, held)
        for holder in holders(game)
        if holder.foe
        for held in holder.traits
        if uses_left(game, held) != 0
        and (not held.effects or any(reached_by(game, holder, each, moment) != [] for each in held.at(how)))
    ]


def use_foe_trait(
    turn: Turn,
    holder: Holder,
    held: HeldTrait,
    how: UseKind,
    *,
    victims: Sequence[Sheet] = (),
    ticked: Sequence[str] = (),
    risk: int = 0,
    reaction: Reaction | None = None,
    complication: str = "",
    allowed: bool = False,
) -> None:
    """With no `victims`, the Admin is asked to pick one where that matters."""
    game = turn.game
    if not allowed:
        check_uses(game, held)
    count_use(turn, held)
    used = TraitUsed(name=held.name, text=held.trait.text, uses=shown_uses(game, held), allowed=allowed)
    turn.prompt(TraitUsedInSecret(use=used, notes=held.trait.notes))
    if not holder.hides(held):
        turn.emit(TraitUsed(name=held.name, text=held.trait.text))
    about = [sheet.character.id for sheet in victims]
    moment = Moment(
        name=how, about=about, foe=holder.key, risk=risk, complication=complication, ticked=list(ticked)
    )
    report = Report(turn, holder, held)
    waiting = set_off(report, held.open_at(how, ticked), moment, reaction=reaction)
    note_use(game, held)
    report.tell(introduced=True)
    ask(turn, holders(game), Question(moment=moment, waiting=[each.ref for each in waiting]))
