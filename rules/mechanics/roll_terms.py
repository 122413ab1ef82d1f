"""A roll's terms: its pool, whether it is hard or risky, and why.

They are worked out before anything is paid or thrown, for a form's preview and for the roll alike.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import MAX_ADVANTAGE, MOST_DICE_THROWN, Rollable
from rules.documents.effect import Situation
from rules.events.rolls import BargainGain, Edge, Unused
from rules.mechanics.calls import calls_to
from rules.mechanics.modifiers import Rolling, modifiers_for
from rules.mechanics.stamps import stamp_of
from rules.mechanics.strain import Payment
from rules.mechanics.targets import main_foes, targets
from rules.refusal import Refusal, Stale, Term
from rules.state.hunt import Hunt
from rules.state.modifier import Change, Modifier, Quantity, Source, SourceKind, is_on, limit, total
from rules.state.scene import Call
from rules.state.sheet import MAX_SKILL, Sheet
from rules.state.table import Game
from rules.traits.clauses import HeldTrait
from rules.traits.conditions import RollFacts
from rules.traits.in_force import InForce, held_boxes
from rules.traits.rolling import bearing_on, in_force_for_roll, is_chancy, leaves_a_trace, waits_for_dice

GAINS: dict[BargainGain, tuple[Quantity, int]] = {
    "die": ("dice", 1),
    "not_hard": ("hard", -1),
    "not_risky": ("risky", -1),
    "burst": ("dice", 1),
    "slash": ("slashes", 1),
}
# The dice stay, and a risk die speaks for itself.
AMENDABLE: tuple[Quantity, ...] = (
    "hard",
    "slashes",
    "max_slashes",
)
_ON_THE_RECORD = frozenset((*AMENDABLE, "slashes_taken"))


class Attempt(Struct):
    """A roll that is about to be made: who rolls against what, and all that they choose to bring to it."""

    team: list[Sheet]  # the roller first. Empty for a roll that is only dice
    skill: Rollable | None = None
    target: str = ""
    call: Call | None = None
    bonus: int = 0
    hard: bool | None = None
    risky: bool | None = None
    weapon: bool | None = None
    edge: Edge | None = None
    bargain: BargainGain | None = None
    pay: Payment | None = None
    agony: bool = False
    in_secret: bool = False
    rating: int | None = None  # None: the pool is not known yet
    setup: bool = False
    ticked: Sequence[str] = ()
    using: Sequence[HeldTrait] = ()

    @property
    def defiance(self) -> str:
        """The defiance of the power that this roll is made with, or "" if there is none that the catalogue knows."""
        return next((held.defiance for held in self.using if held.defiance), "")

    @property
    def armed(self) -> bool:
        """Whether the roll is made with a weapon above CAT 0: as stated, or else as the team's sheets say."""
        return any(map(attrgetter("weapon"), self.team)) if self.weapon is None else self.weapon


class Terms:
    """The modifiers that a roll takes, in order, and those that it turns down."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.taken: list[Modifier] = []
        self.chosen: list[Modifier] = []  # those of `taken` that people chose
        self.unused: list[Unused] = []
        self.traits: list[InForce] = []  # those that apply whatever is thrown
        self.tolls: list[tuple[InForce, Modifier]] = []  # stress for making the roll
        self.chancy: list[InForce] = []  # they need dice of their own
        self.late: list[InForce] = []  # they need to see the roll's dice
        self.offered: list[InForce] = []  # they need a box ticked
        self.idle_traits: list[str] = []  # a box of theirs is ticked, and has no bearing on this roll
        self.facts = RollFacts(attempt.team, attempt.skill, attempt.target, frozenset())
        self._room = MAX_ADVANTAGE

    @property
    def advantage(self) -> int:
        """The number of advantage dice taken so far, which count toward the cap."""
        return MAX_ADVANTAGE - self._room

    @property
    def changes(self) -> list[Change]:
        """The modifiers that apply to the roll, in the form that a card shows."""
        return [modifier.shown() for modifier in self.taken]

    @property
    def extra_dice(self) -> int:
        return total(self.taken, "dice")

    @property
    def hard(self) -> bool:
        return is_on(self.taken, "hard")

    @property
    def risky(self) -> bool:
        return is_on(self.taken, "risky")

    def pool(self, rating: int) -> int:
        """Return the number of dice in the pool for a skill's rating, after every modifier and limit."""
        pool = max(0, max(0, rating + total(self.taken, "rating")) + self.extra_dice)
        most = limit(self.taken, "max_dice")
        return min(MOST_DICE_THROWN, pool if most is None else min(pool, most))

    def take(self, modifier: Modifier) -> bool:
        """Add a modifier as far as the caps on dice and rating allow, and return whether any of it fitted.

        Agony's dice are outside the cap.
        """
        if modifier.quantity == "dice" and modifier.by > 0 and modifier.source.kind != "agony":
            fits = min(modifier.by, self._room)
            self._room -= fits
            if fits < modifier.by:
                self.unused.append(Unused(change=modifier.shown(by=modifier.by - fits), why="capped"))
                if not fits:
                    return False
                modifier = replace(modifier, by=fits)
        elif modifier.quantity == "rating" and modifier.by > 0:
            room = MAX_SKILL - (self.attempt.rating or 0) - total(self.taken, "rating")
            if room <= 0:
                return False
            modifier = replace(modifier, by=min(modifier.by, room))
        self.taken.append(modifier)
        return True

    def take_trait(self, active: InForce, modifiers: list[Modifier], *, by_chance: bool = False) -> None:
        """Add an effect's modifiers to the roll.

        One that removes hard or risky is taken only if needed, so that it is not used up in vain.
        """
        for modifier in modifiers:
            if modifier.quantity == "stress_per_roll":
                self.tolls.append((active, modifier))
            elif not (_removes_hard_or_risky(modifier) and self._is_needless(modifier)):
                (self.choose if by_chance or _removes_hard_or_risky(modifier) else self.take)(modifier)

    def would_change(self, modifier: Modifier) -> bool:
        """Whether a modifier would make a difference to this roll, and so is worth a box on the card.

        It cannot override what was paid for or called for.
        """
        quantity = modifier.quantity
        if quantity in ("hard", "risky"):
            settled = ("setup", "bargain", "call") if modifier.by > 0 else ()
            ruled = any(each.quantity == quantity and each.source.kind in settled for each in self.taken)
            return not (ruled or self._is_needless(modifier))
        if quantity == "dice" and modifier.by > 0:
            return self._room > 0 and not self._is_needless(modifier)
        return self.risky if quantity in ("worse_risk", "risk_die") else True

    def choose(self, modifier: Modifier) -> None:
        """Add a modifier that someone chose, and list it among the chosen if it fitted."""
        if self.take(modifier):
            self.chosen.append(self.taken[-1])

    def buy(self, modifier: Modifier) -> None:
        """Add a modifier that has a price, or list it as unused and unpaid if it would do nothing."""
        if self._is_needless(modifier):
            self.unused.append(Unused(change=modifier.shown(), why="needless"))
        else:
            self.choose(modifier)

    def _is_needless(self, modifier: Modifier) -> bool:
        """Whether a modifier would change nothing, given those taken so far."""
        if modifier.quantity == "slashes":
            return not self.attempt.target
        if modifier.quantity == "dice":
            most = limit(self.taken, "max_dice")
            if modifier.by and most is not None:
                return self.pool(self.attempt.rating or 0) >= most
            return modifier.by == 0 and any(map(_powers_a_mental_roll, self.taken))
        return is_on(self.taken, modifier.quantity) == (modifier.by > 0)


def roll_terms(game: Game, attempt: Attempt) -> Terms:
    """Work out the modifiers that an attempted roll would have, without changing anything.

    Traits' conditions are tested against the roll as it would be without traits.
    """
    plain = _terms(game, attempt, [])
    if game.running is None or not attempt.team:
        return plain
    plain.facts = _facts(attempt, plain.taken)
    actives = in_force_for_roll(game, attempt.team[0], attempt.using)
    if attempt.in_secret:
        actives = [active for active in actives if not leaves_a_trace(active)]
    return _with_traits(game, plain, actives) if actives else plain


def _with_traits(game: Game, plain: Terms, actives: list[InForce]) -> Terms:
    """Return a roll's terms with these effects sorted in: applied now, waiting for dice, or offered as boxes."""
    attempt, facts = plain.attempt, plain.facts
    certain, taken, waiting, idle = [], [], [], []
    held = held_boxes(game, attempt.team[0])
    for active in actives:
        modifiers, ticked = bearing_on(game, active, facts), active.is_ticked(attempt.ticked)
        if ticked and not modifiers and active.boxes:
            idle.append(active.clause.held.name)
        ticked = ticked or active.clause.ask in held
        if ticked and not (is_chancy(active) or waits_for_dice(active)):
            certain.append(active)
            if modifiers:
                taken.append((active, modifiers))
        elif modifiers:
            waiting.append((active, modifiers, ticked))
    terms = _terms(game, attempt, taken) if taken else plain
    terms.facts, terms.traits, terms.idle_traits = facts, certain, list(dict.fromkeys(idle))
    for active, modifiers, ticked in waiting:
        if ticked:
            (terms.late if waits_for_dice(active) else terms.chancy).append(active)
        elif any(map(terms.would_change, modifiers)):
            terms.offered.append(active)
    return terms


def _facts(attempt: Attempt, taken: list[Modifier]) -> RollFacts:
    """Return the situations that traits can test on a roll, such as "hard" or "teamwork", given its modifiers."""
    unbought = [each for each in taken if each.source.kind not in ("setup", "bargain")]
    hard, teamwork = is_on(unbought, "hard"), len(attempt.team) > 1
    together = teamwork or attempt.setup or attempt.edge is not None
    why_hard = {each.source.kind for each in unbought if each.quantity == "hard"}
    holds: dict[Situation, bool] = {
        "hard": hard,
        "risky": is_on(unbought, "risky"),
        "plain": not (hard or is_on(unbought, "risky")),
        "mundane": why_hard == {"mundane"},
        "no dice": attempt.rating is not None and attempt.rating + total(taken, "dice") <= 0,
        "teamwork": teamwork,
        "setup": attempt.setup,
        "together": together,
        "alone": not together,
    }
    situations = frozenset(key for key, on in holds.items() if on)
    return RollFacts(attempt.team, attempt.skill, attempt.target, situations, attempt.using)


def _terms(game: Game, attempt: Attempt, traits: list[tuple[InForce, list[Modifier]]]) -> Terms:
    """Gather an attempt's modifiers in order, with these traits' among them.

    Dice are taken cheapest first. On hard and risky, each step overrules those before it.
    """
    terms = Terms(attempt)
    if not 0 <= attempt.bonus <= MAX_ADVANTAGE:
        raise Refusal("`bonus` runs from 0 to {most}.", most=MAX_ADVANTAGE)
    if attempt.bonus:
        terms.choose(Modifier(quantity="dice", by=attempt.bonus, source=Source(kind="bonus")))
    for active, modifiers in traits:
        terms.take_trait(active, [each for each in modifiers if not _removes_hard_or_risky(each)])
    for modifier in _standing(game, attempt, attempt.target):
        terms.take(modifier)
    called = _stated(attempt.call, "call") if attempt.call else []
    for modifier in _stated(attempt, "roller"):
        if any(other.quantity == modifier.quantity and other.by != modifier.by for other in called):
            terms.unused.append(Unused(change=modifier.shown(), why="overruled"))
        else:
            terms.choose(modifier)
    for modifier in called:
        terms.choose(modifier)
    for active, modifiers in traits:
        terms.take_trait(active, list(filter(_removes_hard_or_risky, modifiers)))
    if (hunt := game.running) and attempt.team:
        for modifier in _bought(hunt, attempt):
            terms.buy(modifier)
    return terms


def standing_by_target(game: Game, terms: Terms, hunt: Hunt) -> dict[str, list[Change]]:
    """Return the changes that a roll would have had against each possible target, with "" for any other.

    The record keeps them, so that a later change of target is judged as things stood.
    """
    attempt = terms.attempt
    traits = [active for active in terms.traits if not _ON_THE_RECORD.isdisjoint(active.clause.changes)]

    def against(target: str) -> list[Change]:
        """Return the unchosen changes that the roll would have against one target."""
        standing = _standing(game, attempt, target)
        if traits:
            facts = _facts(
                replace(attempt, target=target),
                [*standing, *(each for each in terms.chosen if not each.effect)],
            )
            standing[:0] = [
                each
                for active in traits
                for each in bearing_on(game, active, facts)
                if not _removes_hard_or_risky(each)
            ]
        return for_the_record(standing)

    usual = against("")
    found = {key: against(key) for key in targets(hunt, hunt.in_fight(attempt.team[0].owner)).values()}
    return {key: changes for key, changes in found.items() if changes != usual} | (
        {"": usual} if usual else {}
    )


def for_the_record(modifiers: list[Modifier]) -> list[Change]:
    """Return the amendable modifiers as changes to store with a roll.

    They name no ally, since a record may outlast one who asks to be forgotten.
    """
    return [
        replace(each, source=replace(each.source, who=None)).shown()
        for each in modifiers
        if each.quantity in AMENDABLE
    ]


def weapon_matters(game: Game, attempt: Attempt) -> bool:
    """Whether having a weapon would change this roll's modifiers."""
    armed, unarmed = (
        _standing(game, replace(attempt, weapon=each), attempt.target) for each in (True, False)
    )
    return armed != unarmed


def check_agony(hunt: Hunt, sheet: Sheet) -> None:
    """Refuse a roll's `agony` if this executioner cannot use it now."""
    if reason := why_no_agony(hunt, sheet):
        raise Refusal(f"{reason} Roll without `agony`.", name=sheet.name)


def why_no_agony(hunt: Hunt, sheet: Sheet) -> str:
    """Return a refusal's template that says why a sheet cannot use Extreme Agony now, or "" if it can."""
    if sheet.agony_used:
        return "{name} has used Extreme Agony this session."
    if hunt.scene.agony_used:
        return "Someone has used Extreme Agony in this scene."
    return "" if sheet.pathos else "{name} has no pathos to burn."


def _standing(game: Game, attempt: Attempt, target: str) -> list[Modifier]:
    """Return the modifiers that the situation puts on a roll against `target`, apart from traits and choices."""
    team = attempt.team
    if not team:
        return []
    found = modifiers_for(game, Rolling(team[0], attempt.skill, target, attempt.armed))
    # An assist shows on the sheet, so it waits for a roll that the table sees.
    return [each for each in found if each.source.kind != "assist"] if attempt.in_secret else found


def _stated(terms: Attempt | Call, by: SourceKind) -> list[Modifier]:
    """Return modifiers for the `hard` and `risky` that a roller or a call has stated."""
    if terms.hard is None and terms.risky is None:
        return []
    stated: dict[Quantity, bool | None] = {"hard": terms.hard, "risky": terms.risky}
    return [
        Modifier(quantity=switch, by=1 if on else -1, source=Source(kind=by))
        for switch, on in stated.items()
        if on is not None
    ]


def _bought(hunt: Hunt, attempt: Attempt) -> Iterator[Modifier]:
    """Yield the modifiers that a roll pays for: a setup, a bargain, a burst or strain, and Agony."""
    if attempt.edge:
        if not hunt.setups:
            raise Refusal("No setup is waiting. Someone has to succeed with `/roll setup:True` first.")
        if attempt.edge == "not_risky" and hunt.setups[0].keeps_risk:
            raise Refusal(
                "{name}'s setup cannot remove risk. Take it as a die, or as not hard.", name=hunt.setups[0].by
            )
        yield _gain(attempt, attempt.edge, Source(kind="setup", who=hunt.setups[0].by))
    if attempt.bargain:
        yield _gain(attempt, attempt.bargain, Source(kind="bargain"))
    if attempt.pay:
        yield _gain(attempt, "burst", Source(kind=attempt.pay))
    if attempt.agony:
        check_agony(hunt, attempt.team[0])
        yield Modifier(quantity="dice", by=attempt.team[0].pathos, source=Source(kind="agony"))


def _gain(attempt: Attempt, what: BargainGain, source: Source) -> Modifier:
    """Return the modifier that a setup, a bargain or a burst gives.

    A burst that powers a Mental roll gives no die.
    """
    quantity, by = GAINS[what]
    powers = what == "burst" and attempt.skill == "mental"  # in place of giving a die
    return Modifier(quantity=quantity, by=0 if powers else by, source=source)


def _removes_hard_or_risky(modifier: Modifier) -> bool:
    """Whether a modifier removes hard or risky."""
    return modifier.quantity in ("hard", "risky") and modifier.by < 0


def _powers_a_mental_roll(modifier: Modifier) -> bool:
    """Whether a modifier is a burst that powers a Mental roll, and so adds no die."""
    return modifier.quantity == "dice" and modifier.by == 0


def terms_by_skill(game: Game, attempt: Attempt) -> dict[Rollable, Terms]:
    """Return an attempt's terms for each skill that could be rolled.

    Skills with equal ratings that no rule or trait singles out share one result.
    """
    sheet = attempt.team[0]
    actives = in_force_for_roll(game, sheet, attempt.using)
    singled_out = {"mental", *(skill for active in actives for skill in active.clause.effect.skill)}
    found, alike = {}, dict[tuple[str, int], Terms]()
    for skill in get_args(Rollable):
        kind = skill if skill in singled_out else "", (rating := sheet.rating(skill))
        if kind not in alike:
            alike[kind] = roll_terms(game, replace(attempt, skill=skill, rating=rating))
        found[skill] = alike[kind]
    return found


def terms_stamp(game: Game, sheet: Sheet, *, meets_calls: bool, gifts: bool) -> str | None:
    """Return a checksum of a sheet's standing roll terms, to detect changes while its form is open.

    It leaves out what the roller chooses and, without `gifts`, a die that an ally has given.
    It is None when no hunt is running.
    """
    if (hunt := game.running) is None:
        return None
    by_skill = terms_by_skill(game, Attempt(team=[sheet]))
    return stamp_of(
        [sheet.rating(skill) for skill in by_skill],
        [
            [each.shown() for each in terms.taken if gifts or each.source.kind != "assist"]
            for terms in by_skill.values()
        ],
        [_against_any_target(game, hunt, by_skill[skill]) for skill in ("force", "mental")],
        bool(main_foes(hunt, hunt.in_fight(sheet.owner))),  # with any, the form has asked which
        [call.id for call in calls_to(hunt, [sheet]) if meets_calls],
    )


def _against_any_target(game: Game, hunt: Hunt, terms: Terms) -> list[str]:
    """Return a checksum of each distinct set of changes that a roll could have by its target.

    Targets are not named, so that one foe's fall does not stop a roll against another.
    """
    return sorted({stamp_of(changes) for changes in standing_by_target(game, terms, hunt).values()})


def terms_changed(hunt: Hunt, now: Terms) -> Stale:
    """Build the refusal that says a roll's terms changed while its form was open, and what they are now."""
    attempt = now.attempt
    words = [Term("hard" if now.hard else "not hard"), Term("risky" if now.risky else "not risky")]
    return Stale(
        "This roll's terms changed while its form was open, so nothing was rolled. It would now be {terms}"
        + (", against {target}" if attempt.target else "")
        + (", in answer to the Admin's call." if attempt.call else "."),
        terms=words,
        target=hunt.tag_name(attempt.target),
    )
