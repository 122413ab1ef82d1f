"""One thing that a trait does: what it changes, when, on whom and for how long."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, TypeVar, get_args

from pydantic import BeforeValidator, Field, GetPydanticSchema, PlainSerializer, create_model, model_validator

from rules import limits
from rules.dice import Rollable
from rules.documents.base import Part
from rules.limits import OptionalName

T = TypeVar("T")

LARGEST = 30
MOST_DICE = 6

_FORMS = 'Write a whole number, or dice such as "1d3", "-2d3", "1d3+1" or "CAT+2".'
_TERM = re.compile(r"([+-]?)(?:(\d{0,9})d(\d{1,9})|(\d{1,9})|(cat))(?=[+-]|$)", re.ASCII)

Period = Literal["round", "scene", "rest", "session", "hunt"]
Lasts = Literal[
    Period,  # until this one ends; "rest": until the next rest
    "pressure",  # until it next rises
    "next roll",  # until one roll has taken it, whoever's, or the hunt ends
    "next harm",  # until it has changed one hit, or the scene ends
    "complication",  # while the complication that this use adds stands
    "forever",
]
UseKind = Literal[
    "use",  # by `/use`, or by a box on a roll. For a domain: whenever the Admin says so
    "move",  # a domain, as a tension move
    "threat",  # a domain, as a threat: it happens if the threat lands
    "complication",  # a domain, as a complication
    "reaction",  # a domain, as a reaction of its own
]
PersonalMoment = Literal[
    "roll",  # an action roll has been made
    "risk 1",  # its risk die shows 1
    "risk 6",
    "attack",  # the anomaly's reaction has dealt stress
    "injury",
    "death",  # before the choice between dying and defying fate
    "affliction",  # one is gained
    "hook",  # a new one is gained
    "hook full",  # any hook, or the one in `full_hook`; if the trait itself gives a hook, only that one
    "strain",  # some is gained
    "overflow",
    "kit spent",
    "defend",  # they begin to defend an ally
    "survived",  # a hunt has paid them, and their strain has been halved
]
MomentKind = Literal[
    PersonalMoment,
    "gain",  # this trait is gained
    "pressure",  # it has risen
    "rest",  # the group rests
    "scene",  # one begins
    "round",  # one ends
    "trauma",  # one is discovered
    "slashed",  # the anomaly's execution tag is slashed
    "tag full",  # the anomaly's execution tag fills, before it is at anyone's mercy
    "session end",
    "hunt start",
    "hunt end",  # before strain is halved
]
When = Literal[UseKind, "always", MomentKind]
Situation = Literal[
    "success",  # these two are of the roll that sets it off, also for a change that lasts
    "failure",
    "hard",  # the roll is hard, before traits and setups change that
    "risky",  # likewise
    "plain",  # it is neither hard nor risky
    "mundane",  # it is hard only for being mundane against an anomaly
    "no dice",  # its pool is 0
    "teamwork",  # the holder is in it, as leader or not
    "setup",  # it sets someone up
    "together",  # it is teamwork, or a setup, or has one
    "alone",  # it is none of those
    "against anomaly",  # it is against an execution tag
    "conflict",  # in a conflict or execution scene
    "no conflict",
    "after conflict",  # the scene that has just ended was a fight
    "by stress",  # the injury came from a full stress track
    "executed",  # the hunt ended in an execution
    "not executed",
]
HarmKind = Literal[
    "nonlethal",
    "irreducible",  # nothing lowers it
    "nonlethal and irreducible",
    "fatal",  # an injury that it causes kills
]

USES: frozenset[str] = frozenset(get_args(UseKind))
PERSONAL_MOMENTS: frozenset[str] = frozenset(get_args(PersonalMoment))

# What a change that holds for a time is looked up for.
Occasion = Literal["roll", "hit", "rest", "number", "use", "overflow"]
MAXIMUMS = ("max_stress", "max_injuries", "max_bursts", "max_kit", "strain_cap")
HARM_WORDS: dict[HarmKind, str] = {
    "nonlethal": "nonlethal",
    "irreducible": "irreducible",
    "nonlethal and irreducible": "nonlethal and irreducible",
    "fatal": "an injury from it kills",
}

SmallChange = Annotated[int, Field(ge=-10, le=10, strict=True)]
Few = Annotated[int, Field(ge=-3, le=3, strict=True)]
SmallCount = Annotated[int, Field(ge=0, le=10, strict=True)]
StrictFace = Annotated[int, Field(ge=1, le=6, strict=True)]
Phrase = Annotated[str, Field(max_length=100)]
# One value or a list of them, read as a tuple.
Several = Annotated[
    tuple[T, ...],
    Field(max_length=12),
    BeforeValidator(lambda given: tuple(given) if isinstance(given, list | tuple) else (given,)),
    PlainSerializer(lambda values: values[0] if len(values) == 1 else list(values)),
]
_ROLL_MOMENTS = frozenset(("use", "roll", "risk 1", "risk 6"))
_SINGULAR = {"s": "", "es": "", "ies": "y"}
_PLURAL = {ending: ending for ending in _SINGULAR}


class Sum(NamedTuple):
    """An amount such as "1d3+CAT+2", split into its dice, its CATs and its fixed number."""

    dice: int = 0  # negative: they are subtracted
    sides: int = 6
    cats: int = 0
    flat: int = 0

    @property
    def sign(self) -> int:
        """The direction of the amount, by its first term: 1, -1 or 0."""
        lead = self.dice or self.cats or self.flat
        return (lead > 0) - (lead < 0)

    def negated(self) -> "Sum":
        return Sum(-self.dice, self.sides, -self.cats, -self.flat)

    def __str__(self) -> str:
        dice = f"{self.dice:+}d{self.sides}" if self.dice else ""
        cats = {0: "", 1: "+CAT", -1: "-CAT"}[self.cats]
        flat = f"{self.flat:+}" if self.flat else ""
        return (dice + cats + flat).removeprefix("+") or "0"


@lru_cache(maxsize=256)
def as_sum(amount: int | str) -> Sum:
    """Parse an amount such as 2 or "1d3+CAT", raising ValueError if it is not one. Its size is not checked."""
    if isinstance(amount, int):
        return Sum(flat=amount)
    text = "".join(amount.lower().replace("−", "-").split())
    terms = list(_TERM.finditer(text))
    parts: dict[str, int] = {}
    for term in terms:
        sign, count, sides, flat, cat = term.groups()
        part = "dice" if sides else "cats" if cat else "flat"
        parts[part] = int(sign + (count or flat or "1"))
        if sides:
            parts["sides"] = int(sides)
    if not terms or "".join(term[0] for term in terms) != text or len(terms) > len(parts.keys() - {"sides"}):
        raise ValueError(_FORMS)
    return Sum(**parts)


def _check(given: object) -> int | str:
    """Validate a written amount and return it in its standard form, suggesting the nearest if it is too large."""
    if type(given) is not int and not (isinstance(given, str) and len(given) <= limits.NAME):
        raise ValueError(_FORMS)
    total = as_sum(given)
    nearest = Sum(
        dice=max(-MOST_DICE, min(total.dice, MOST_DICE)),
        sides=3 if total.sides <= 4 else 6,
        cats=total.cats,
        flat=max(-LARGEST, min(total.flat, LARGEST)),
    )
    written = str(nearest) if nearest.dice or nearest.cats else nearest.flat
    if nearest != total:
        shown = f'"{written}"' if isinstance(written, str) else written
        raise ValueError(
            f"An amount has up to {MOST_DICE} dice, d3 or d6, and a number up to {LARGEST}. Did you mean {shown}?"
        )
    return written


def _check_not_negative(given: object) -> int | str:
    amount = _check(given)
    total = as_sum(amount)
    if min(total.dice, total.cats, total.dice + total.flat) < 0:
        nearest = Sum(abs(total.dice), total.sides, abs(total.cats), abs(total.flat))
        raise ValueError(f"This cannot be negative. Did you mean {nearest}?")
    return amount


Amount = Annotated[int | str, BeforeValidator(_check)]
UnsignedAmount = Annotated[int | str, BeforeValidator(_check_not_negative)]


class Thresholds(Part):
    """Bounds for an effect's `at_least` or `below`: on its target's numbers, on pressure and on a roll's 6s.

    A 0 is no bound.
    """

    stress: SmallCount = 0
    strain: SmallCount = 0
    injuries: SmallCount = 0
    afflictions: SmallCount = 0
    pressure: SmallCount = 0
    sixes: SmallCount = 0
    strain_left: SmallCount = 0  # before the cap
    fallen: SmallCount = 0  # the executioners who have died in this hunt
    taken: SmallCount = 0  # the targets that pressure has taken, such as those that a Hound has killed
    kept: SmallCount = 0  # the results that the trait keeps
    uses: SmallCount = 0  # the trait's earlier uses in the period of `again`
    bond: SmallCount = 0  # the level of its holder's bond with the trait's virtue
    rating: SmallCount = 0  # the lowest of theirs among the effect's `skill`


class ChangeKind:
    """One kind of change that an effect can make, such as `dice` or `stress`.

    Defining a subclass with a `key` adds that key to files, forms and descriptions. The kinds themselves are in
    `rules.traits.standing_changes` and `rules.triggers.instant_changes`.
    """

    key: ClassVar[str]
    takes: ClassVar[Any]  # the type of its value
    unset: ClassVar[object] = 0  # the value that changes nothing
    # A pair is for a gain and a loss, a dict has a phrase for each value, and `{}` is the amount or the name.
    words: ClassVar[str | tuple[str, str] | dict[object, str]]
    occasion: ClassVar[Occasion | None] = None  # None: it happens once, when its effect is set off
    is_amount: ClassVar[bool] = True  # its value is a number or a sum, and not a switch or a name
    personal: ClassVar[bool] = True  # it falls on an executioner, and not on a foe or the scene
    leaves_something: ClassVar[bool] = False  # it happens once, but `lasts` says when its result goes

    def __init_subclass__(cls) -> None:
        if "key" in vars(cls):
            if effect_model.cache_info().currsize:
                raise RuntimeError(f"`{cls.key}` was defined after the first trait was read.")
            CHANGES[cls.key] = cls()

    def mistakes(self, effect: "Effect") -> Iterator[str]:
        """Yield advice for each qualifier of this effect that does not go with this change."""
        return iter(())

    def describe(self, value: Any, effect: "Effect | None" = None) -> str:
        """Return the change in a player's words. A name that a user wrote is left as the placeholder `{key}`."""
        if isinstance(self.words, dict):
            return self.words[value]
        if isinstance(self.words, str):
            return self.words.format(value if self.is_amount or isinstance(value, int) else f"{{{self.key}}}")
        total = as_sum(value)
        size = str(total if total.sign > 0 else total.negated())
        endings = _SINGULAR if size == "1" else _PLURAL
        words = self.words[total.sign < 0]
        return words.format("all" if size == str(LARGEST) and words[0] not in "+-" else size, **endings)


CHANGES: dict[str, ChangeKind] = {}  # by key, in the order in which one effect's changes apply


class Effect(Part):
    """The qualifiers of an effect, which must all hold. `effect_model` adds a key for each kind of change.

    A trait's effects apply in order, and each at most once in an action. An amount is rolled when the effect is
    set off, and equal dice in one effect are one roll. CAT is the holder's.
    """

    when: Several[When] = ("use",)  # any of these
    # Whose personal moment it is. For a domain, anyone's unless it is "picked".
    by: Literal["self", "ally", "anyone", "picked"] = "self"
    skill: Several[Rollable] = ()  # any of these
    only: Several[Situation] = ()  # all of these
    defiance: OptionalName = ""  # its change to a roll or to CAT waits for a power of this defiance
    at_least: Thresholds | None = None
    below: Thresholds | None = None
    risk: StrictFace = 6  # a domain's use in a fight needs a risk die of this or less
    again: Period | None = None  # the trait has been used before, since this period began
    full_hook: OptionalName = ""  # the hook that has filled is this one
    kept: Phrase = ""  # the trait has rolled or chosen this result with `keep`, and still has it
    # A box to tick, never assumed; equal asks in a trait are one box. For `always`, and for changes to a roll, it is
    # asked on each roll, hit or rest that it could change. Otherwise it is asked when the effect is set off.
    ask: Phrase = ""
    # Where a card points out its `ask`: on rolls of these skills, in or out of a fight. It can be ticked on any.
    suits: Several[Literal[Rollable, "conflict", "no conflict"]] = ()
    # A box that is asked when the effect is set off. One at most of a trait's may be ticked.
    choice: Phrase = ""
    # Only on these faces of a d6, rolled when `ask` would be asked, once for a trait's effects with the same `ask`.
    die: Several[StrictFace] = ()
    # Times the 6s rolled, the times it has been set off this hunt, or the results that its trait keeps.
    # "executioner" multiplies nothing: its `die` is thrown for each of those whom it falls on.
    each: Literal["six", "time", "kept", "executioner"] | None = None
    on: Literal[
        "self",  # the holder. For a domain: whoever the moment, roll or hit is about, or else the Admin picks
        "ally",  # one other executioner, picked once for all of a trait's effects
        "anyone",  # likewise, or the holder, which is the default
        "all",
        "allies",  # everyone but the holder. With `ask`, each one for whom the box is ticked
        "roller",  # whoever leads the roll
        "picked",  # whom the trait has noted with `remember`
        "traces",  # the anomaly's traces, in place of the anomaly
    ] = "self"
    lasts: Lasts | None = None  # from after the use's own roll
    # It ends once it has changed this many rolls, and one more for each success of the roll that set it off.
    charges: SmallCount = 0
    # What a second use does while the first lasts. With None it renews it, and a use that would do no more is refused.
    repeat: Literal["stack", "replace", "refuse"] | None = None
    # Its change to a roll is for its own trait's use, and never waits for a later roll.
    this_use: bool = False
    shield: bool = False  # its `stress_taken` is a store, which hits use up
    harm: HarmKind | None = None  # the kind of its stress
    tag_length: UnsignedAmount = 4  # of `tag` or `opponent`, or what `lengthen` adds
    # How many results of `keep` are kept. The oldest goes first.
    keep_up_to: Annotated[int, Field(ge=1, le=10, strict=True)] = 1
    remind: Phrase | bool = False  # changes nothing: names the trait, and says this
    offer: bool = False  # changes nothing: the moment's card offers to use the trait

    @property
    def changes(self) -> dict[str, Any]:
        """The changes that this effect makes, by key. For a reminder, they are what is left to the table."""
        given = filter(self.model_fields_set.__contains__, CHANGES)
        return {key: value for key in given if (value := getattr(self, key)) != CHANGES[key].unset}

    @property
    def is_use(self) -> bool:
        """Whether the effect is set off by using its trait, and not by a moment."""
        return not USES.isdisjoint(self.when)

    @property
    def needs_the_dice(self) -> bool:
        """Whether the effect depends on a roll's outcome or its 6s."""
        return "success" in self.only or "failure" in self.only or bool(self.at_least and self.at_least.sixes)

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Fill in the effect's default timing, and refuse keys that do not go together."""
        kinds = [CHANGES[key] for key in self.changes]
        self._fill_timing(kinds)
        for advice in (*(each for kind in kinds for each in kind.mistakes(self)), *self._mistakes(kinds)):
            raise ValueError(advice)
        return self

    def _fill_timing(self, kinds: list[ChangeKind]) -> None:
        """Fill in the `when` and `lasts` that the writer left out.

        A standing number alone is always on, and one that something sets off lasts the hunt.
        """
        if "divert" in self.changes and self.model_fields_set.isdisjoint(("on", "lasts")):
            self.on, self.lasts = "ally", "next harm"
        if self.lasts or "always" in self.when:
            return
        on_a_roll = [kind for kind in kinds if kind.occasion == "roll" and kind.personal]
        standing = [kind for kind in kinds if kind.occasion and kind not in on_a_roll]
        if standing and standing == kinds and "when" not in self.model_fields_set:
            self.when = ("always",)
        elif standing:
            self.lasts = "hunt"
        elif on_a_roll and not self.is_use:
            self.lasts = "next roll"

    def _mistakes(self, kinds: list[ChangeKind]) -> Iterator[str]:
        """Yield advice for each combination of this effect's keys that makes no sense."""
        changes = {kind.key for kind in kinds}
        instant = [kind.key for kind in kinds if kind.occasion is None]
        on_a_roll = any(kind.occasion == "roll" for kind in kinds)
        can_last = any(kind.occasion or kind.leaves_something for kind in kinds)
        always = "always" in self.when
        about_a_roll = on_a_roll or not _ROLL_MOMENTS.isdisjoint(self.when)
        rules = (
            (
                not (changes or self.remind or self.offer),
                "This changes nothing. Add a key such as `dice = 1`, or `remind = true`.",
            ),
            (
                self.offer and (changes or self.remind or self.ask or self.choice or self.die),
                "`offer` only says when a use is offered. Write the rest as an effect of its own.",
            ),
            (self.offer and (always or self.is_use), '`offer` needs a moment, such as `when = "defend"`.'),
            (self.again and not self.is_use, "`again` is for an effect of a use. Leave it out, or `when`."),
            (not self.when, 'Give `when` a moment, such as "rest", or leave it out.'),
            (always and len(self.when) > 1, '"always" goes with no other moment. Write two effects.'),
            (
                always and instant,
                f'`{"".join(instant[:1])}` happens once. Give `when` a moment, such as "rest".',
            ),
            (always and self.lasts, '"always" never ends. Leave out `lasts`, or `when`.'),
            (
                self.lasts and not can_last,
                "`lasts` is for a change to a roll or a standing number. Leave it out.",
            ),
            (
                self.lasts == "forever" and not changes <= {*MAXIMUMS, *instant},
                'Only a maximum or `strain_cap` lasts "forever". Use `when = "always"`.',
            ),
            (self.skill and not about_a_roll, '`skill` is for rolls. Leave it out, or add `when = "roll"`.'),
            (
                self.each == "six" and not (about_a_roll and changes <= {"slashes", *instant}),
                '`each = "six"` is for `slashes`, or a number such as `stress`, after a roll.',
            ),
            (
                self.by != "self" and not PERSONAL_MOMENTS.issuperset(self.when),
                '`by` needs a moment that is one executioner\'s, such as `when = "injury"`.',
            ),
            (
                self.on == "traces" and not changes <= {"length", "stress_dealt"},
                'Only `length` and `stress_dealt` go with `on = "traces"`.',
            ),
            (
                self.risk != 6 and not self.is_use,
                '`risk` is for a domain in a fight. Add `when = "reaction"`.',
            ),
            (always and self.choice, 'Nothing sets off "always", so nothing is chosen. Use `ask`.'),
            (
                self.harm and changes.isdisjoint(("stress", "stress_per_roll")),
                "`harm` is a kind of stress. Add `stress`.",
            ),
            (
                self.tag_length != 4 and changes.isdisjoint(("tag", "opponent", "lengthen")),
                "`tag_length` needs `tag`, `opponent` or `lengthen`. For an execution tag, use `length`.",
            ),
            (self.suits and not (self.ask and on_a_roll), "`suits` is for an `ask` on rolls. Leave it out."),
            (
                self.charges and not (on_a_roll and self.lasts),
                "`charges` is for a change to rolls that `lasts`.",
            ),
            (
                not self.skill and any(each and each.rating for each in (self.at_least, self.below)),
                "A `rating` is that of a skill. Add `skill`.",
            ),
            (self.repeat and not can_last, "`repeat` is for something that lasts. Leave it out."),
            (
                not self.again and any(each and each.uses for each in (self.at_least, self.below)),
                'Say since when `uses` are counted, such as `again = "rest"`.',
            ),
            (
                self.each == "executioner" and not (self.die and self.on == "all" and changes == {*instant}),
                '`each = "executioner"` is for a number such as `stress`, with `die` and `on = "all"`.',
            ),
            (
                self.each == "kept" and not changes <= {*instant},
                '`each = "kept"` is for a number such as `stress`.',
            ),
            (
                self.this_use and (self.lasts or not (self.is_use and on_a_roll)),
                "`this_use` is for a use's change to its own roll or CAT. Leave it out, or `lasts` and `when`.",
            ),
            (
                self.shield and not (self.lasts and as_sum(self.changes.get("stress_taken", 0)).sign < 0),
                "`shield` is for a negative `stress_taken` that `lasts`.",
            ),
            (
                self.on == "allies" and not changes <= {*instant},
                '`on = "allies"` is for a change that happens once, such as `stress`. Use "ally" or "all".',
            ),
            (self.defiance and not on_a_roll, "`defiance` is for a change to a roll or to `cat`."),
            (self.keep_up_to != 1 and "keep" not in changes, "`keep_up_to` needs `keep`."),
            (self.full_hook and "hook full" not in self.when, '`full_hook` needs `when = "hook full"`.'),
        )
        return (advice for wrong, advice in rules if wrong)


@cache
def effect_model() -> type[Effect]:
    """Return the model of an effect as it is written: its qualifiers, and a key for each kind of change."""
    keys: dict[str, Any] = {key: (kind.takes, kind.unset) for key, kind in CHANGES.items()}
    return create_model("Effect", __base__=Effect, **keys)


# Models are built on first use, by when every kind of change has been defined.
WrittenEffect = Annotated[Effect, GetPydanticSchema(lambda _, handler: handler(effect_model()))]
