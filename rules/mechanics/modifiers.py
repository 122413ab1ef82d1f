"""Which modifiers apply to a roll or a harm. Asking changes nothing, so a label can ask too."""

from msgspec import Struct

from rules.data import ComplicationEffect
from rules.dice import Rollable
from rules.state.hunt import Anomaly, Hunt, Tag
from rules.state.modifier import Modifier, Quantity, Source
from rules.state.scene import Reaction
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.in_force import (
    InForce,
    as_modifiers,
    defender_of,
    diverting,
    is_certain,
    on_dealing,
    on_resting,
    on_taking,
)

DEFENCE_BY_DIE = (-1, -1, -1, -1, -1, -2)
COMPLICATION_CHANGES: dict[ComplicationEffect, tuple[Quantity, int]] = {
    "hard": ("hard", 1),
    "stress": ("stress", 1),
    "armor": ("slashes", -1),
    "damage": ("stress_dealt", 1),
}


class Occasion(Struct):
    """Something about to happen that modifiers can change, such as a roll or a hit."""

    def modifiers(self, game: Game, hunt: Hunt) -> list[Modifier]:
        """Return the modifiers that apply to this occasion, in order."""
        raise NotImplementedError


def modifiers_for(game: Game, occasion: Occasion) -> list[Modifier]:
    """Return the modifiers that apply to an occasion by themselves, in order.

    A roller's own choices come on top.
    """
    hunt = game.running
    return occasion.modifiers(game, hunt) if hunt else []


class Rolling(Occasion):
    """An executioner is about to roll. What traits do depends on the other terms, so `roll_terms` adds that."""

    sheet: Sheet
    skill: Rollable | None = None
    target: str = ""  # a tag's key
    armed: bool = False  # with a weapon above CAT 0

    def modifiers(self, game: Game, hunt: Hunt) -> list[Modifier]:
        """Return what changes a roll without being asked for, such as the fight, a complication or an assist."""
        owner, found = self.sheet.owner, []
        in_fight = hunt.in_fight(owner)
        if in_fight:
            found.append(Modifier(quantity="risky", by=1, source=Source(kind="fight")))
        if self.skill not in (None, "mental") and not self.armed and self._is_against_an_anomaly(hunt):
            found.append(Modifier(quantity="hard", by=1, source=Source(kind="mundane")))
        if in_fight:
            hindrance = hunt.complication("hard")
            if hindrance and hindrance.id != self.target:
                found += _of_complication(hunt, "hard", [owner])
            if hunt.anomaly(self.target):
                found += _of_complication(hunt, "armor", [owner])
        for ally in self.sheet.now.assists:
            found.append(Modifier(quantity="dice", by=1, source=Source(kind="assist", who=ally)))
        return found

    def _is_against_an_anomaly(self, hunt: Hunt) -> bool:
        tag = hunt.tag(self.target)
        return bool(hunt.anomaly(self.target) or (tag and tag.opponent and tag.opponent.kind == "anomaly"))


class Dealing(Occasion):
    """A foe deals one amount of stress, to one executioner or split among several."""

    foe: Anomaly | Tag | None
    victims: list[Sheet]

    def modifiers(self, game: Game, hunt: Hunt) -> list[Modifier]:
        """Return what changes the stress that a foe deals: a complication, and traits."""
        # An anomaly's complication reaches even one who has fled from it.
        owners = [sheet.owner for sheet in self.victims] if isinstance(self.foe, Anomaly) else []
        by_traits = _of_traits(game, on_dealing(game, self.foe, self.victims), "stress_dealt")
        return _of_complication(hunt, "damage", owners) + by_traits


class Taking(Occasion):
    """Stress reaches one executioner."""

    sheet: Sheet
    reaction: Reaction | None = None  # that deals it
    meant_for: Sheet | None = None  # the ally whose place they have taken

    def modifiers(self, game: Game, hunt: Hunt) -> list[Modifier]:
        """Return what changes the stress that an executioner takes: traits, a counter and a defender."""
        owner, reaction = self.sheet.owner, self.reaction
        found = _of_traits(game, on_taking(game, self.sheet), "stress_taken")
        covered = owner, (self.meant_for or self.sheet).owner
        if reaction and reaction.protected in covered and reaction.reduction:
            source = Source(kind="counter")
            found.append(Modifier(quantity="stress_taken", by=-reaction.reduction, source=source))
        # Last, so it is not spent on a hit that the others have stopped.
        if (defender := defender_of(game, self.sheet)) and not diverting(game, self.sheet):
            source = Source(kind="defence", who=defender.who)
            found.append(Modifier(quantity="stress_taken", by_die=DEFENCE_BY_DIE, source=source))
        return found


class EndingRound(Occasion):
    """A round ends for one fighter."""

    sheet: Sheet

    def modifiers(self, game: Game, hunt: Hunt) -> list[Modifier]:
        """Return the stress that a complication deals to an executioner when a round ends."""
        return _of_complication(hunt, "stress", [self.sheet.owner])


class CarryingOver(Occasion):
    """A hit is more than it takes to injure one executioner."""

    sheet: Sheet

    def modifiers(self, game: Game, hunt: Hunt) -> list[Modifier]:
        """Return the traits' modifiers that stop excess stress from carrying over after an injury."""
        return _of_traits(game, on_taking(game, self.sheet), "drop_excess")


class Resting(Occasion):
    """An executioner is about to roll their rest dice."""

    sheet: Sheet

    def modifiers(self, game: Game, hunt: Hunt) -> list[Modifier]:
        """Return the traits' changes to an executioner's rest dice."""
        return _of_traits(game, on_resting(game, self.sheet), "rest_dice", "rest_bonus")


def _of_complication(hunt: Hunt, effect: ComplicationEffect, owners: list[int]) -> list[Modifier]:
    """Return the modifier of a complication with this effect, if it falls on any of these players.

    It counts once, however many it falls on.
    """
    for owner in owners:
        if tag := hunt.complication(effect, owner):
            quantity, by = COMPLICATION_CHANGES[effect]
            return [Modifier(quantity=quantity, by=by, source=Source(kind="complication", name=tag.name))]
    return []


def _of_traits(game: Game, actives: list[InForce], *keys: str) -> list[Modifier]:
    """Return the modifiers of those effects that need no box ticked.

    Increases come first, since a hit that is brought down to nothing takes no more.
    """
    if not actives:
        return []
    return sorted(
        as_modifiers(game, filter(is_certain, actives), *keys), key=lambda each: min(each.sizes) < 0
    )
