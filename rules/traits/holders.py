"""Who holds traits, and how many uses each has left."""

from msgspec import Struct

from rules import limits
from rules.events.traits import UsesLeft
from rules.names import named_in
from rules.state.base import Who
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.holdings import Holdings, foe_holdings, library_of, sheet_holdings
from rules.turn import Turn


class Holder(Struct):
    """An executioner, or else a foe: an anomaly or an opponent."""

    key: str  # a character's id, or a tag's key
    cat: int
    holdings: Holdings
    sheet: Sheet | None = None
    foe: Anomaly | Tag | None = None

    @property
    def traits(self) -> list[HeldTrait]:
        return self.holdings.traits

    @property
    def who(self) -> Who | None:
        return self.sheet.who if self.sheet else None

    def hides(self, held: HeldTrait) -> bool:
        """A foe's trait is a secret, until the Admin has named it in revealing the anomaly's domains."""
        if isinstance(self.foe, Anomaly):
            told = self.foe.revealed.get("domains")
            return not told or held.name not in named_in(told, tuple(each.name for each in self.traits))
        return self.sheet is None


def holder_of(game: Game, body: Sheet | Anomaly | Tag) -> Holder:
    if isinstance(body, Sheet):
        return Holder(body.character.id, body.cat, sheet_holdings(game, body), sheet=body)
    hunt = game.hunt
    assert hunt is not None
    if isinstance(body, Anomaly):
        key, cat, traits = str(body.key), hunt.cat(body), hunt.profile(body).domains
    else:
        assert body.opponent is not None
        prepared = (each for each in hunt.plan.all_opponents() if each.id == body.opponent.prepared)
        key, cat, traits = body.id, body.opponent.cat, next((each.traits for each in prepared), [])
    return Holder(key, cat, foe_holdings(game, hunt.plan, key, traits), foe=body)


class _Latest:
    """An action asks for the holders many times over, and they seldom change while it runs."""

    game: Game | None = None
    state: list[object] | None = None
    holders: list[Holder]


def holders(game: Game, *, beaten: bool = False) -> list[Holder]:
    """Those whose traits are at work. `beaten` adds the anomalies of a hunt that is ending or over."""
    hunt = game.hunt if beaten else game.running
    sheets = [sheet for sheet in game.sheets.values() if sheet.in_hunt]
    foes = _foes(hunt, beaten) if hunt else []
    state: list[object] = [
        (id(each), id(each.character), each.cat, len(each.gained), len(each.given_up), *each.now.afflictions)
        for each in sheets
    ]
    state += [*map(id, foes), id(library_of(game)), hunt and (id(hunt.plan), hunt.out_of_control)]
    if _Latest.game is not game or _Latest.state != state:
        _Latest.holders = [holder_of(game, body) for body in (*sheets, *foes)]
        _Latest.game, _Latest.state = game, state
    return _Latest.holders


def _foes(hunt: Hunt, beaten: bool) -> list[Anomaly | Tag]:
    anomalies = [
        each for each in hunt.anomalies if (beaten or not each.ending) and hunt.profile(each).domains
    ]
    return [
        *anomalies,
        *(tag for tag in hunt.tags if tag.opponent and tag.opponent.prepared and not tag.done),
    ]


def find_effect(among: list[Holder], ref: str) -> tuple[Holder, Clause] | None:
    """None once its holder has left, or no longer has it."""
    for holder in among:
        if each := holder.holdings.effects.get(ref):
            return holder, each
    return None


def sheet_by_key(game: Game, key: str) -> Sheet | None:
    return next(
        (sheet for sheet in game.sheets.values() if sheet.character.id == key and sheet.in_hunt), None
    )


def sheets_by_key(game: Game, keys: list[str]) -> list[Sheet]:
    return [sheet for key in keys if (sheet := sheet_by_key(game, key))]


def uses_left(game: Game, held: HeldTrait) -> int | None:
    """None: it has no limit."""
    return max(0, held.trait.uses - game.traits.used.get(held.uses_key, 0)) if held.trait.uses else None


def shown_uses(game: Game, held: HeldTrait) -> UsesLeft | None:
    left = uses_left(game, held)
    return None if left is None else UsesLeft(left=left, of=held.trait.uses, per=held.trait.per)


def is_worn_out(game: Game, held: HeldTrait) -> bool:
    """Of a trait that works by itself a limited number of times."""
    return held.counts_by_itself and not uses_left(game, held)


def count_use(turn: Turn, held: HeldTrait) -> None:
    """Once in an action, however many of its effects apply."""
    if held.trait.uses and held.ref not in turn.fired:
        turn.fired.add(held.ref)
        used = turn.game.traits.used
        used[held.uses_key] = min(held.trait.uses, used.get(held.uses_key, 0) + 1)


def note_use(game: Game, held: HeldTrait) -> None:
    """For its effects that need it to be used `again`, once this use's have been set off."""
    game.traits.used.update({held.again_key(each.again): 1 for each in held.effects if each.again})


def count_time(game: Game, clause: Clause) -> int:
    """How often it has now been set off in this hunt."""
    times = game.traits.times
    times[clause.ref] = min(limits.NUMBER, times.get(clause.ref, 0) + 1)
    return times[clause.ref]


def is_awaited(game: Game, moment: str) -> bool:
    return any(
        not is_worn_out(game, held)
        for holder in holders(game, beaten=moment == "hunt end")
        for held in holder.holdings.by_moment.get(moment, ())
    )
