"""The effects that are in force, always or for a time, and what they do to a hit or a rest."""

from collections.abc import Collection, Container, Iterable, Iterator
from typing import cast

from msgspec import Struct

from rules.state.hunt import Anomaly, Tag
from rules.state.modifier import Modifier, Quantity, Source
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Lasting
from rules.traits.amounts import Thrower, bounded, sizes_by_face, without_dice
from rules.traits.clauses import Clause, OccasionKind
from rules.traits.conditions import fits_numbers, fits_scene
from rules.traits.holders import Holder, count_time, count_use, find_effect, holders, is_worn_out
from rules.turn import Turn


class InForce(Struct):
    holder: Holder
    clause: Clause
    lasting: Lasting | None = None  # None: it is always on, or is for the roll that its trait is used with

    @property
    def boxes(self) -> list[str]:
        """Those that have to be ticked each time that it could apply."""
        clause = self.clause
        if self.lasting:
            return [clause.ask] if clause.ask and clause.asks_later and not self.lasting.ticked else []
        return list(filter(None, (clause.choice, clause.ask)))

    @property
    def gate(self) -> tuple[int, ...]:
        """The faces that it needs each time."""
        return self.clause.effect.die if self.lasting is None or self.clause.asks_later else ()

    @property
    def secret(self) -> bool:
        return self.holder.hides(self.clause.held)

    def has_dice(self, key: str) -> bool:
        return self.lasting is None and key in self.clause.sums and self.clause.sums[key].dice != 0

    def times(self, game: Game) -> int:
        clause = self.clause
        return game.traits.times.get(clause.ref, 0) + 1 if clause.effect.each == "time" else 1

    def amount(self, game: Game, key: str) -> int:
        """Without any dice that are still to roll. A switch is +1 or -1."""
        clause = self.clause
        if key not in clause.sums:
            value = clause.changes[key]
            return -1 if value is False else int(value)
        if self.lasting:
            return self.lasting.amounts.get(key, 0)
        return bounded(without_dice(clause.sums[key], self.holder.cat) * self.times(game))

    def amounts(self, game: Game, thrower: Thrower) -> dict[str, int]:
        """Of all that it changes for a time, with any dice rolled."""
        sums, times = self.clause.sums, self.times(game)
        return {
            key: thrower.value(sums[key], times) if self.has_dice(key) else self.amount(game, key)
            for key in self.clause.standing
        }

    def modifier(self, quantity: str, by: int = 0) -> Modifier:
        source = Source(kind="trait", name=self.clause.held.name)
        return Modifier(
            quantity=cast(Quantity, quantity),
            by=by,
            source=source,
            secret=self.secret,
            effect=self.clause.ref,
        )


def in_force(
    game: Game, among: list[Holder], occasion: OccasionKind, about: Container[str] | None = None
) -> list[InForce]:
    """With the keys of some executioners in `about`, it leaves out what the others have only for themselves."""
    found = []
    for holder in among:
        another = about is not None and holder.sheet is not None and holder.key not in about
        for each in (holder.holdings.beyond_holder if another else holder.holdings.always)[occasion]:
            if not (each.wears_out and is_worn_out(game, each.held)):
                found.append(InForce(holder, each))  # noqa: PERF401
    for lasting in game.traits.lasting:
        known = find_effect(among, lasting.effect)
        if known and occasion in known[1].occasions and known[1].standing and _stands(game, lasting):
            found.append(InForce(*known, lasting))
    return found


def still_in_force(game: Game, holder: Holder, clause: Clause) -> InForce | None:
    """None if it has run out since it was offered."""
    lasting = next((lasting for lasting in game.traits.lasting if lasting.effect == clause.ref), None)
    return InForce(holder, clause, lasting) if lasting or clause.always or clause.changes_one_roll else None


def is_lasting(game: Game, clause: Clause) -> bool:
    return any(lasting.effect == clause.ref for lasting in game.traits.lasting)


def for_holder_alone(game: Game, holder: Holder, occasion: OccasionKind) -> list[InForce]:
    """What `in_force` leaves out for an executioner whom it is not about."""
    return [
        InForce(holder, each)
        for each in holder.holdings.always[occasion]
        if not (each.beyond_holder or is_worn_out(game, each.held))
    ]


def _stands(game: Game, lasting: Lasting) -> bool:
    if not lasting.complication:
        return True
    tag = game.hunt.tag(lasting.complication) if game.hunt else None
    return tag is not None and not tag.done and (tag.complication is None or tag.complication.active)


def falls_on(game: Game, active: InForce, sheet: Sheet) -> bool:
    holder, clause, lasting = active.holder, active.clause, active.lasting
    if lasting:
        if lasting.on:
            reached = sheet.character.id in lasting.on
        else:  # whoever has left a fight is outside its effects
            hunt, of_a_fight = game.hunt, lasting.until in ("round", "complication")
            reached = not (of_a_fight and hunt and hunt.scene.fight) or hunt.in_fight(sheet.owner)
        return reached and fits_scene(game, clause, sheet)
    if holder.sheet is sheet:
        reached = clause.effect.on != "ally"
    else:
        reached = holder.sheet is None or (
            holder.sheet.present and clause.effect.on in ("ally", "all", "roller")
        )
    return reached and holds_for(game, active, sheet)


def holds_for(game: Game, active: InForce, sheet: Sheet | None) -> bool:
    clause = active.clause
    return fits_scene(game, clause, sheet) and (
        active.lasting is not None or fits_numbers(game, clause, sheet)
    )


def changes_foe(active: InForce, foe: Anomaly | Tag | None) -> bool:
    """A foe's trait changes its own numbers, and an executioner's those of the anomalies."""
    if active.clause.effect.on == "traces":
        return isinstance(foe, Tag) and foe.opponent is not None and foe.opponent.trace
    return foe is active.holder.foe if active.holder.foe else isinstance(foe, Anomaly)


def on_dealing(game: Game, foe: Anomaly | Tag | None, victims: list[Sheet]) -> list[InForce]:
    aimed_at: list[Sheet | None] = [*victims] or [None]
    return [
        active
        for active in in_force(game, holders(game), "hit", about=())
        if "stress_dealt" in active.clause.changes
        and changes_foe(active, foe)
        and any(holds_for(game, active, sheet) for sheet in aimed_at)
    ]


def on_taking(game: Game, sheet: Sheet) -> list[InForce]:
    return [
        active
        for active in in_force(game, holders(game), "hit", [sheet.character.id])
        if active.clause.changes.keys() & {"stress_taken", "drop_excess"} and falls_on(game, active, sheet)
    ]


def defender_of(game: Game, sheet: Sheet) -> Sheet | None:
    fight = game.hunt.scene.fight if game.hunt else None
    return game.sheets[fight.defenders[sheet.owner]] if fight and sheet.owner in fight.defenders else None


def diverting(game: Game, sheet: Sheet) -> InForce | None:
    """The effect by which this executioner's defender takes their place."""
    defender = defender_of(game, sheet)
    for active in in_force(game, holders(game), "hit", about=()) if defender else ():
        if (
            "divert" in active.clause.changes
            and active.holder.sheet is defender
            and falls_on(game, active, sheet)
        ):
            return active
    return None


def on_resting(game: Game, sheet: Sheet) -> list[InForce]:
    return [
        active
        for active in in_force(game, holders(game), "rest", [sheet.character.id])
        if falls_on(game, active, sheet)
    ]


def is_ticked(active: InForce, ticked: Collection[str]) -> bool:
    return set(active.boxes).issubset(ticked)


def is_held(game: Game, active: InForce, sheet: Sheet) -> bool:
    """The Admin has ticked a foe's box for all of this executioner's rolls in the scene."""
    answers, box = game.traits.for_the_scene() if active.holder.foe else None, active.clause.ask
    if answers is None:
        return False
    return box in answers.moment.ticked or sheet.character.id in answers.answered_for.get(box, ())


def is_certain(active: InForce) -> bool:
    """It has no box, and nobody to pick."""
    return not active.boxes and (active.lasting is not None or active.clause.effect.on != "ally")


def as_modifiers(game: Game, actives: Iterable[InForce], *keys: str) -> Iterator[Modifier]:
    """For a hit or a rest, which throw a modifier's die when they come to it."""
    gated: dict[tuple[str, str, str], Modifier] = {}
    for active in actives:
        clause = active.clause
        for key in (key for key in keys if key in clause.changes):
            if active.has_dice(key):
                for sizes in sizes_by_face(clause.sums[key], active.holder.cat, active.times(game)):
                    modifier = active.modifier(key)
                    modifier.by_die = sizes
                    yield modifier
            elif active.gate:
                modifier = gated.setdefault((clause.held.ref, clause.ask, key), active.modifier(key))
                amount, sizes = active.amount(game, key), modifier.by_die or (0,) * 6
                modifier.by_die = tuple(
                    size + amount * (face in active.gate) for face, size in enumerate(sizes, 1)
                )
            else:
                yield active.modifier(key, active.amount(game, key))
    yield from gated.values()


def spend(turn: Turn, refs: Iterable[str], until: str) -> None:
    """These effects have applied, which ends those that last only `until` then."""
    game, spent = turn.game, dict.fromkeys(refs)
    among = holders(game) if spent else []
    for ref in spent:
        game.traits.lasting = [
            each for each in game.traits.lasting if (each.effect, each.until) != (ref, until)
        ]
        if (known := find_effect(among, ref)) and known[1].always:
            if known[1].held.counts_by_itself:
                count_use(turn, known[1].held)
            if known[1].effect.each == "time":
                count_time(game, known[1])
