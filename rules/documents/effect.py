"""One thing that a trait does: what it changes, when, on whom and for how long."""

from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from rules.bounded import Name
from rules.documents.amount import Amount, UnsignedAmount, as_sum
from rules.documents.base import Part
from rules.documents.skills import Rollable

T = TypeVar("T")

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
    "hook full",  # any hook; if the trait itself gives a hook, only that one
    "strain",  # some is gained
    "overflow",
    "kit spent",
    "defend",  # they begin to defend an ally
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
    "by stress",  # the injury came from a full stress track
    "executed",  # the hunt ended in an execution
]
HarmKind = Literal[
    "nonlethal",
    "irreducible",  # nothing lowers it
    "fatal",  # an injury that it causes kills
]

USES: frozenset[str] = frozenset(get_args(UseKind))
PERSONAL_MOMENTS: frozenset[str] = frozenset(get_args(PersonalMoment))

# The first three hold for a time, and the last happens once.
ROLL_CHANGES = (
    "dice", "rating", "max_dice", "slashes", "max_slashes", "hard", "risky", "worse_risk", "stress_per_roll",
)  # fmt: skip
SHEET_CHANGES = (
    "stress_taken", "max_stress", "max_injuries", "max_bursts", "max_kit", "strain_cap", "light_injuries",
    "drop_excess", "divert", "rest_dice", "rest_bonus",
)  # fmt: skip
MAXIMUMS = ("max_stress", "max_injuries", "max_bursts", "max_kit", "strain_cap")
ANOMALY_CHANGES = ("length", "slashes_taken", "stress_dealt")
INSTANT_CHANGES = (
    "avert", "reroll", "stress", "strain", "bursts", "kit", "scrip", "xp", "injuries", "recover", "clear",
    "free_burst", "hook", "affliction", "bold_item", "tag", "opponent", "heal",
)  # fmt: skip
CHANGES = ROLL_CHANGES + SHEET_CHANGES + ANOMALY_CHANGES + INSTANT_CHANGES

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


class Thresholds(Part):
    """The numbers of whomever the effect falls on, the hunt's pressure and the 6s of the roll. 0: any."""

    stress: SmallCount = 0
    strain: SmallCount = 0
    injuries: SmallCount = 0
    afflictions: SmallCount = 0
    pressure: SmallCount = 0
    sixes: SmallCount = 0


class Effect(Part):
    """Changes and qualifiers. The effects of a trait apply in order, and each at most once in an action.

    An amount is rolled when the effect is set off, and equal dice in one effect are one roll. CAT is the holder's.
    """

    # A roll. With no `lasts`: the roll that the trait is used with, or else the next one.
    dice: Few = 0  # advantage dice, which count toward the cap of 3
    rating: Few = 0  # added to the skill, up to 4, and outside that cap
    max_dice: SmallCount | None = None  # the whole pool is at most this
    slashes: Amount = 0  # added on a success
    max_slashes: SmallCount | None = None  # the roll makes at most this many
    hard: bool | None = None  # true makes it hard, and false lifts that
    risky: bool | None = None
    worse_risk: bool = False  # two risk dice, and the lower counts
    stress_per_roll: UnsignedAmount = 0  # taken for making the roll

    # A sheet's standing numbers. What is left of bursts and kit moves with the maximum.
    stress_taken: Amount = 0  # added to each hit, costs aside
    max_stress: Amount = 0
    max_injuries: Few = 0
    max_bursts: Amount = 0
    max_kit: Amount = 0
    strain_cap: Amount = 0
    light_injuries: SmallCount = 0  # this many injuries do not lower maximum stress
    drop_excess: bool = False  # stress beyond an injury does not carry over
    divert: bool = False  # the holder takes what next befalls the ally whom they defend, in place of the d6
    rest_dice: Few = 0  # added to the two of a rest
    rest_bonus: Few = 0  # added to each rest die, which stays at 0 or more

    # An anomaly's standing numbers.
    length: Amount = 0  # of its execution tag
    slashes_taken: SmallChange = 0  # added to each success against it
    stress_dealt: SmallChange = 0  # added to each of its reactions that deals stress

    # Once, at the moment. A number is added to what the sheet shows, and stays within its range.
    avert: bool = False  # takes back the latest injury or death, and leaves stress one below its maximum
    reroll: Literal["one die", "extra die", "rest dice"] | bool = False  # of the latest roll or rest
    stress: Amount = 0
    strain: Amount = 0
    bursts: Amount = 0
    kit: Amount = 0
    scrip: Amount = 0
    xp: Amount = 0
    injuries: Few = 0
    recover: UnsignedAmount = 0  # one more rest die of this size, to spend now
    # All stress, one affliction of their choice, 1 slash of each hook, or the affliction that has this effect.
    clear: Literal["stress", "affliction", "hooks", "itself"] | None = None
    free_burst: bool = False  # the next burst that they would spend costs nothing
    hook: Name | None = None
    affliction: Name | None = None  # "random": a d6 on the anomaly's list
    bold_item: Name | None = None  # added to the agenda for good
    tag: Name | None = None  # sets out a task tag, in place of one of that name
    opponent: Name | None = None  # brings one in
    heal: UnsignedAmount = 0  # slashes erased from the anomaly's execution tag

    # Qualifiers. All that are given must hold.
    when: Several[When] = ("use",)  # any of these
    # Whose personal moment it is. For a domain, always anyone's.
    by: Literal["self", "ally", "anyone"] = "self"
    skill: Several[Rollable] = ()  # any of these
    only: Several[Situation] = ()  # all of these
    at_least: Thresholds | None = None
    below: Thresholds | None = None
    risk: StrictFace = 6  # a domain's use in a fight needs a risk die of this or less
    again: Period | None = None  # the trait has been used before, since this period began
    # A box to tick, never assumed; equal asks in a trait are one box. For `always`, and for ROLL_CHANGES, it is asked
    # on each roll, hit or rest that it could change. Otherwise it is asked when the effect is set off.
    ask: Phrase = ""
    # A box that is asked when the effect is set off. One at most of a trait's may be ticked.
    choice: Phrase = ""
    # Only on these faces of a d6, rolled when `ask` would be asked, once for a trait's effects with the same `ask`.
    die: Several[StrictFace] = ()
    # Times the 6s rolled, or the times it has been set off this hunt.
    each: Literal["six", "time"] | None = None
    on: Literal[
        "self",  # the holder. For a domain: whoever the moment, roll or hit is about, or else the Admin picks
        "ally",  # one other executioner, picked once for all of a trait's effects
        "anyone",  # likewise, or the holder, which is the default
        "all",
        "roller",  # whoever leads the roll
        "traces",  # the anomaly's traces, in place of the anomaly
    ] = "self"
    lasts: Lasts | None = None  # from after the use's own roll. Set off again, it replaces itself
    harm: HarmKind | None = None  # the kind of its stress
    tag_length: UnsignedAmount = 4  # of `tag` or `opponent`
    remind: Phrase | bool = False  # changes nothing: names the trait, and says this
    offer: bool = False  # changes nothing: the moment's card offers to use the trait

    @property
    def changes(self) -> dict[str, Any]:
        """The changes that it has, with their values. For a reminder: what is left to the table."""
        given = sorted(self.model_fields_set.intersection(CHANGES), key=CHANGES.index)
        return {key: value for key in given if (value := getattr(self, key)) != _UNCHANGED.get(key, 0)}

    @property
    def is_use(self) -> bool:
        return not USES.isdisjoint(self.when)

    @model_validator(mode="after")
    def _check(self) -> Self:
        changes = self.changes.keys()
        instant = [key for key in INSTANT_CHANGES if key in changes]
        rolls = not changes.isdisjoint(ROLL_CHANGES)
        stands = not changes.isdisjoint(SHEET_CHANGES + ANOMALY_CHANGES)
        self._fill_timing(instant=bool(instant), rolls=rolls, stands=stands)
        always = "always" in self.when
        about_a_roll = rolls or "slashes_taken" in changes or not _ROLL_MOMENTS.isdisjoint(self.when)
        after_the_dice = (
            "success" in self.only or "failure" in self.only or (self.at_least and self.at_least.sixes)
        )
        for wrong, advice in (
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
            (
                self.divert and (self.on, self.lasts) != ("ally", "next harm"),
                "`divert` is for the next harm to an ally. Leave out `on` and `lasts`.",
            ),
            (not self.when, 'Give `when` a moment, such as "rest", or leave it out.'),
            (always and len(self.when) > 1, '"always" goes with no other moment. Write two effects.'),
            (
                always and instant,
                f'`{"".join(instant[:1])}` happens once. Give `when` a moment, such as "rest".',
            ),
            (always and self.lasts, '"always" never ends. Leave out `lasts`, or `when`.'),
            (
                self.lasts and not (rolls or stands),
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
            (
                always
                and (self.ask or self.die)
                and not changes.isdisjoint((*MAXIMUMS, "light_injuries", "length")),
                "A maximum or a length that is always on has no moment to ask or roll at. Give `when` a moment.",
            ),
            (
                always and self.die and as_sum(self.stress_taken).dice,
                "One hit takes one die for this. Give `stress_taken` a whole number, or leave out `die`.",
            ),
            (
                after_the_dice
                and not self.lasts
                and not changes.isdisjoint(("dice", "rating", "max_dice", "hard")),
                'This would change a roll that is already made. Add `lasts = "next roll"`.',
            ),
            (always and self.choice, 'Nothing sets off "always", so nothing is chosen. Use `ask`.'),
            (
                self.harm and not (self.stress or self.stress_per_roll),
                "`harm` is a kind of stress. Add `stress`.",
            ),
            (
                self.tag_length != 4 and not (self.tag or self.opponent),
                "`tag_length` needs `tag` or `opponent`. For an execution tag, use `length`.",
            ),
        ):
            if wrong:
                raise ValueError(advice)
        return self

    def _fill_timing(self, *, instant: bool, rolls: bool, stands: bool) -> None:
        """A standing number alone is always on. Set off by something, it lasts the hunt."""
        if self.divert and self.model_fields_set.isdisjoint(("on", "lasts")):
            self.on, self.lasts = "ally", "next harm"
        if self.lasts or "always" in self.when:
            return
        if stands and not instant and not rolls and "when" not in self.model_fields_set:
            self.when = ("always",)
        elif stands:
            self.lasts = "hunt"
        elif rolls and not self.is_use:
            self.lasts = "next roll"


_UNCHANGED = dict.fromkeys(
    (
        "max_dice",
        "max_slashes",
        "hard",
        "risky",
        "clear",
        "hook",
        "affliction",
        "bold_item",
        "tag",
        "opponent",
    )
)
_ROLL_MOMENTS = frozenset(("use", "roll", "risk 1", "risk 6"))
