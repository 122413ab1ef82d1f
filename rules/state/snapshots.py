"""A game is stored in two parts. Its hunt's plan is large and seldom changes, so most actions skip it."""

from msgspec.structs import replace

from rules.state.formats import FORMAT, decode, encode
from rules.state.plan import Plan, Profile
from rules.state.table import Game

_STAND_IN = Plan([Profile("-")])


def plan_of(game: Game) -> Plan | None:
    return game.hunt.plan if game.hunt else None


def write_without_plan(game: Game) -> bytes:
    return encode(replace(game, hunt=replace(game.hunt, plan=_STAND_IN)) if game.hunt else game)


def read_with_plan(stored: bytes, plan: Plan | None, version: int = FORMAT) -> Game:
    """The plan is shared, not copied: `Turn.edit_plan` copies it before a change."""
    game = decode(stored, Game, version)
    if game.hunt and plan:
        game.hunt.plan = plan
    return game
