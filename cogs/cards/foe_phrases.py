"""What foes have of their own, as the Admin is offered it."""

from collections.abc import Iterable

from msgspec.structs import replace

from cogs.cards.card import Card
from cogs.cards.trait_phrases import uses_words
from cogs.text.voice import Voice
from rules.catalogue import describe
from rules.documents.effect import UseKind
from rules.documents.plan import PreparedReaction
from rules.names import excerpt
from rules.state.table import Game
from rules.traits.uses import shown_uses
from rules.triggers.foe_moves import FoeMove

BRIEF_NOTES = 400


def move_gist(voice: Voice, move: FoeMove, how: UseKind) -> str:
    """What the bot does when it is used in this way, in one line with no markup."""
    if isinstance(move.source, PreparedReaction):
        return ""
    held = move.source[1]
    effects = [each.effect for each in held.at(how) if each.effect.remind is not True]
    if not effects:
        return ""
    said = describe(replace(held.trait, effects=effects, uses=0))
    sentences = [*(said.does if any(not each.remind for each in effects) else ()), *said.leaves[:-1]]
    return " ".join(voice.label(each.template, **each.arguments) for each in sentences)


def move_lines(card: Card, game: Game, offered: Iterable[tuple[FoeMove, UseKind]]) -> None:
    """Each once, however many ways it can be used in."""
    ways: dict[str, tuple[FoeMove, list[str]]] = {}
    for move, how in offered:
        ways.setdefault(move.key, (move, []))[1].append(move_gist(card.voice, move, how))
    for move, gists in ways.values():
        uses = None if isinstance(move.source, PreparedReaction) else shown_uses(game, move.source[1])
        card.line("**{name}**" + (f" · {uses_words(uses)}" if uses else ""), name=move.name)
        card.quote(excerpt(move.notes, BRIEF_NOTES))
        for gist in dict.fromkeys(filter(None, gists)):
            card.quote(gist)
