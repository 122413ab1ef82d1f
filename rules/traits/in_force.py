"""The effects that are in force, always or for a time, and what they do to a hit, a rest or a use."""

from collections.abc import Collection, Iterable, Iterator
from typing import cast

from msgspec import Struct

from rules.context import Context
from rules.documents.effect import Lasts, Occasion
from rules.state.hunt import Anomaly, Tag
from rules.state.modifier import Modifier, Quantity, Source
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import ITSELF, Lasting
from rules.traits.amounts import Thrower, bounded, sizes_by_face, without_dice
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import fits_numbers, fits_scene
from rules.traits.index import Holder, holder_of, holders, index_of
from rules.traits.uses import count_time, count_use, is_worn_out, picked_for, state_of


class InForce(Struct):
    """An effect that holds now, with its holder."""

    holder: Holder
    clause: Clause
    lasting: Lasting | None = None  # None: it is always on, or is for the roll that its trait is used with

    @property
    def habit(self) -> str:
        """The holder's standing answer to this effect's condition: "always", "never", or "" for none."""
        sheet = self.holder.sheet
        return sheet.habits.get(self.clause.habit, "") if sheet and sheet.habits else ""

    @property
    def boxes(self) -> list[str]:
        """The boxes that have to be ticked each time that it could apply."""
        clause = self.clause
        if self.lasting:
            return [clause.ask] if clause.ask and clause.asks_later and not self.lasting.ticked else []
        if clause.choice:
            return [clause.choice, clause.ask] if clause.ask else [clause.choice]
        return [clause.ask] if clause.ask and self.habit != "always" else []

    def is_ticked(self, ticked: Collection[str]) -> bool:
        """Whether every box that this effect needs is among those ticked."""
        boxes = self.boxes
        return not boxes or (bool(ticked) and all(box in ticked for box in boxes))

    @property
    def gate(self) -> tuple[int, ...]:
        """The faces that a d6 must show each time for this effect to apply, or () if it needs no die."""
        return self.clause.effect.die if self.lasting is None or self.clause.asks_later else ()

    @property
    def secret(self) -> bool:
        """Whether this effect belongs to a foe's trait that the players do not know."""
        return self.holder.foe is not None and self.holder.hides(self.clause.held)

    def has_dice(self, key: str) -> bool:
        """Whether the change with this key still has dice to roll for its size."""
        return self.lasting is None and key in self.clause.sums and self.clause.sums[key].dice != 0

    def times(self, game: Game) -> int:
        """Return the multiplier of an effect that grows each time it applies, or 1 for any other."""
        clause = self.clause
        if clause.effect.each != "time":
            return 1
        return state_of(game, clause.held).times.get(str(clause.position), 0) + 1

    def amount(self, game: Game, key: str) -> int:
        """Return the size of one of its changes, without any dice that are still to roll. A switch is +1 or -1."""
        clause = self.clause
        if key not in clause.sums:
            value = clause.changes[key]
            return -1 if value is False else value if isinstance(value, int) else 1
        if self.lasting:
            return self.lasting.amounts.get(key, 0)
        return bounded(without_dice(clause.sums[key], self.holder.cat) * self.times(game))

    def amounts(self, game: Game, thrower: Thrower) -> dict[str, int]:
        """Return the size of all that it changes for a time, with any dice rolled."""
        sums, times = self.clause.sums, self.times(game)
        return {
            key: thrower.value(sums[key], times) if self.has_dice(key) else self.amount(game, key)
            for key in self.clause.standing
        }

    def modifier(self, quantity: str, by: int = 0) -> Modifier:
        """Return a modifier of `quantity` that names this effect's trait as its source."""
        source = Source(kind="trait", name=self.clause.held.name)
        return Modifier(cast(Quantity, quantity), source, int(by), secret=self.secret, effect=self.clause.ref)


def in_force(game: Game, occasion: Occasion, about: str | None = None) -> list[InForce]:
    """Return the effects that hold now for a kind of occasion, such as a roll or a hit.

    `about` narrows the always-on ones to those that could reach that executioner; "" keeps only foes' and
    shared ones.
    """
    index, found = index_of(game), []
    for key, clause in index.always(occasion, about):
        holder = index.holders[key]
        if not (holder.beaten or (clause.wears_out and is_worn_out(game, clause.held))):
            found.append(InForce(holder, clause))
    for key, traits in index.effects.lasting.get(occasion, ()):
        holder = index.holders[key]
        if not holder.beaten and (lasting := _lasting(game, holder, traits)):
            found += [active for active in lasting if occasion in active.clause.occasions]
    return found


def lasting_effects(game: Game) -> list[InForce]:
    """Return all the effects that have been set off and hold now, whatever they change."""
    return [
        active for holder in holders(game) for active in _lasting(game, holder, holder.holdings.by_state_key)
    ]


def _lasting(game: Game, holder: Holder, traits: dict[str, HeldTrait]) -> list[InForce]:
    """Return the effects that a holder has set off with these traits, given by state key, and that hold now."""
    states, found = holder.sheet.now.traits if holder.sheet else game.traits.foes.get(holder.key, {}), []
    for key, state in states.items():
        if state.lasting and (held := traits.get(key)):
            for lasting in state.lasting:
                clause = held.effects[lasting.effect] if lasting.effect < len(held.effects) else None
                if clause and clause.standing and _holds_now(game, lasting):
                    found.append(InForce(holder, clause, lasting))
    return found


def left_by(game: Game, clause: Clause) -> list[Lasting]:
    """Return the lasting changes that an effect has left and that still have charges."""
    lasting = state_of(game, clause.held).lasting
    return [each for each in lasting if each.effect == clause.position and _has_charges(each)]


def still_in_force(game: Game, holder: Holder, clause: Clause) -> list[InForce]:
    """Return each instance of an effect that holds now.

    The list is empty if it has run out since it was offered.
    """
    found = [InForce(holder, clause, each) for each in left_by(game, clause) if _holds_now(game, each)]
    return found or ([InForce(holder, clause)] if clause.always or clause.changes_one_roll else [])


def _has_charges(lasting: Lasting) -> bool:
    """Whether a lasting effect has charges left, or needs none."""
    return lasting.charges is None or lasting.charges > 0


def _holds_now(game: Game, lasting: Lasting) -> bool:
    """Whether a lasting effect has begun and has charges, and any complication that it came with is active."""
    if lasting.waits or not _has_charges(lasting):
        return False
    tag = game.hunt.tag(lasting.complication) if lasting.complication and game.hunt else None
    if tag is None or tag.done:
        return lasting.until != "complication"
    return tag.complication is None or tag.complication.active


def _limited_to(game: Game, lasting: Lasting | None) -> list[int]:
    """Return the players to whom the Admin has limited the complication that an effect came with."""
    tag = game.hunt.tag(lasting.complication) if lasting and lasting.complication and game.hunt else None
    return tag.complication.only if tag and tag.complication and not tag.done else []


def falls_on(game: Game, active: InForce, sheet: Sheet) -> bool:
    """Whether an effect in force reaches this executioner, and its conditions hold for them."""
    holder, clause, lasting = active.holder, active.clause, active.lasting
    if lasting:
        if only := _limited_to(game, lasting):
            reached = sheet.owner in only
        elif lasting.on:
            reached = (ITSELF if sheet is holder.sheet else sheet.character.id) in lasting.on
        else:  # whoever has left a fight is outside its effects
            hunt, of_a_fight = game.hunt, lasting.until in ("round", "complication")
            reached = not (of_a_fight and hunt and hunt.scene.fight) or hunt.in_fight(sheet.owner)
        return reached and fits_scene(game, clause, sheet)
    on = clause.effect.on
    if on == "picked":
        reached = picked_for(game, clause.held) == sheet.character.id
    elif holder.sheet is sheet:
        reached = on != "ally"
    else:
        reached = holder.sheet is None or (holder.sheet.present and on in ("ally", "all", "roller"))
    return reached and holds_for(game, active, sheet)


def holds_for(game: Game, active: InForce, sheet: Sheet | None) -> bool:
    """Whether an effect's qualifiers hold for the executioner whose roll or hit it would change."""
    if not fits_scene(game, active.clause, sheet):
        return False
    if active.lasting is None:
        return fits_numbers(game, active.clause, sheet)
    only = _limited_to(game, active.lasting)
    return not only or (sheet is not None and sheet.owner in only)


def changes_foe(active: InForce, foe: Anomaly | Tag | None) -> bool:
    """Whether an effect changes this foe: a foe's trait changes its holder, and an executioner's the anomalies."""
    if active.clause.effect.on == "traces":
        return isinstance(foe, Tag) and foe.opponent is not None and foe.opponent.trace
    return foe is active.holder.foe if active.holder.foe else isinstance(foe, Anomaly)


def on_dealing(game: Game, foe: Anomaly | Tag | None, victims: list[Sheet]) -> list[InForce]:
    """Return the effects in force that change the stress that a foe deals to these victims."""
    aimed_at: list[Sheet | None] = [*victims] or [None]
    return [
        active
        for active in in_force(game, "hit", "")
        if "stress_dealt" in active.clause.changes
        and changes_foe(active, foe)
        and any(holds_for(game, active, sheet) for sheet in aimed_at)
    ]


def on_taking(game: Game, sheet: Sheet) -> list[InForce]:
    """Return the effects in force that change the stress that this executioner takes from a hit."""
    return [
        active
        for active in in_force(game, "hit", sheet.character.id)
        if active.clause.changes.keys() & {"stress_taken", "drop_excess"} and falls_on(game, active, sheet)
    ]


def defender_of(game: Game, sheet: Sheet) -> Sheet | None:
    """Return whoever is defending this executioner in the fight, or None."""
    fight = game.hunt.scene.fight if game.hunt else None
    return game.sheets[fight.defenders[sheet.owner]] if fight and sheet.owner in fight.defenders else None


def diverting(game: Game, sheet: Sheet) -> InForce | None:
    """Return the effect that makes this executioner's defender suffer the next harm in their place, or None."""
    defender = defender_of(game, sheet)
    for active in in_force(game, "hit", "") if defender else ():
        if (
            "divert" in active.clause.changes
            and active.holder.sheet is defender
            and falls_on(game, active, sheet)
        ):
            return active
    return None


def on_resting(game: Game, sheet: Sheet) -> list[InForce]:
    """Return the effects in force that change this executioner's rest dice."""
    return [active for active in in_force(game, "rest", sheet.character.id) if falls_on(game, active, sheet)]


def lock_on(game: Game, sheet: Sheet, held: HeldTrait) -> InForce | None:
    """Return the effect that keeps an executioner from using this trait, if any does."""
    for active in in_force(game, "use", sheet.character.id):
        defiance = (
            active.lasting.defiance if active.lasting and active.clause.changes["lock"] == "defiance" else ""
        )
        if active.clause.changes["lock"] == "itself":
            locked = active.clause.held is held
        else:
            locked = (
                held.trait.kind == "power"
                and not (active.clause.always and active.clause.held is held)
                and defiance in ("", held.defiance)
            )
        if locked and is_certain(active) and falls_on(game, active, sheet):
            return active
    return None


def overflow_loss(game: Game, sheet: Sheet) -> int:
    """Return what traits add to the strain cap that this executioner loses by resisting an overflow."""
    actives = (
        each
        for each in in_force(game, "overflow", sheet.character.id)
        if is_certain(each) and "overflow_loss" in each.clause.changes
    )
    return sum(each.amount(game, "overflow_loss") for each in actives if falls_on(game, each, sheet))


def held_boxes(game: Game, sheet: Sheet) -> list[str]:
    """Return the foes' boxes that the Admin has ticked for all of this executioner's rolls in the scene."""
    answers = game.traits.for_the_scene()
    if answers is None:
        return []
    return answers.moment.ticked + [
        box for box, keys in answers.answered_for.items() if sheet.character.id in keys
    ]


def is_certain(active: InForce) -> bool:
    """Whether an effect applies with no box to tick and nobody to pick."""
    return not active.boxes and (active.lasting is not None or active.clause.effect.on != "ally")


def as_modifiers(game: Game, actives: Iterable[InForce], *keys: str) -> Iterator[Modifier]:
    """Turn these effects' changes under `keys` into modifiers for a hit or a rest.

    No die is thrown here: a modifier that needs one lists its size for each face.
    """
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


def spend(context: Context, refs: Iterable[str], until: Lasts, defiance: str = "") -> None:
    """Record that these effects have applied, using up their charges and ending those that last only `until` now.

    `defiance` is the defiance of the power that they were spent on, if any.
    """
    game = context.game
    for ref in dict.fromkeys(refs):
        if (known := index_of(game).effect(ref)) is None:
            continue
        clause = known[1]
        if clause.always:
            if clause.wears_out:
                count_use(context, clause.held)
            if clause.effect.each == "time":
                count_time(game, clause)
        state = state_of(game, clause.held)
        for lasting in [each for each in state.lasting if each.effect == clause.position]:
            if lasting.charges is not None:
                lasting.charges -= 1
            elif lasting.until == until:
                state.lasting.remove(lasting)
        for lasting in state.lasting if clause.changes_own_roll else ():
            if lasting.waits:
                lasting.waits, lasting.defiance = False, defiance


def wear_shield(game: Game, ref: str, sheet: Sheet, soaked: int) -> None:
    """Take the stress that a shield has soaked up out of it, and end it if nothing is left."""
    shields = (
        each for each in on_taking(game, sheet) if each.clause.ref == ref and each.clause.effect.shield
    )
    if (active := next(shields, None)) and active.lasting:
        active.lasting.amounts["stress_taken"] += soaked
        if active.lasting.amounts["stress_taken"] >= 0:
            state_of(game, active.clause.held).lasting.remove(active.lasting)


def own_mark_of(game: Game, sheet: Sheet) -> str:
    """Return the mark that an executioner's traits let them take for an overflow in place of a rolled one, or ""."""
    effects = holder_of(game, sheet).holdings.effects.values()
    return next((each.changes["own_mark"] for each in effects if "own_mark" in each.changes), "")
