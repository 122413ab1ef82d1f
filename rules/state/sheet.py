"""An executioner's numbers. Their words are a document: see `rules.documents.character`."""

import zlib
from typing import Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from rules import limits
from rules.dice import SKILLS, Rollable, Skill, halve
from rules.documents.character import Character, TraitGroup
from rules.documents.effect import Lasts
from rules.documents.trait import Trait
from rules.limits import Lines, Name, OptionalName
from rules.state.base import Count, Id, Model, UserId, Who, encode
from rules.state.bonds import Bond
from rules.state.traits import Habit, Kept, TraitState

HOOK_LENGTH = 3
MAX_PATHOS = 3
MAX_SKILL = 4
MAX_WEAPON = 3
MAX_MAXIMUM = 30
MOST_REST_DICE = 10
REMEMBERED_HUNTS = 3  # the most unfinished hunts whose condition a sheet keeps
REMEMBERED_IMPORTS = 25  # of an older one, `/restore` brings back only the words
REMEMBERED_PAYMENTS = 12  # more than the undo history can take back

Standing = Literal["max_stress", "max_injuries", "max_bursts", "max_kit", "strain_cap", "light_injuries"]
Rating = Annotated[int, Meta(ge=0, le=MAX_SKILL)]
Maximum = Annotated[int, Meta(ge=0, le=MAX_MAXIMUM)]


class Career(Model, kw_only=True):
    """The numbers that last from hunt to hunt."""

    skills: Annotated[dict[Skill, Rating], Meta(min_length=len(SKILLS))] = field(
        default_factory=lambda: dict.fromkeys(SKILLS, 1)
    )
    cat: Annotated[int, Meta(ge=0, le=limits.MAX_CAT)] = 1
    missions: Count = 0
    xp: Count = 0
    scrip: Count = 0
    strain: Count = 0
    scars: Count = 0
    weapon: Annotated[int, Meta(ge=0, le=MAX_WEAPON)] = 0
    skill_advances: Count = 0
    max_stress: Annotated[int, Meta(ge=1, le=MAX_MAXIMUM)] = 6
    max_injuries: Annotated[int, Meta(ge=1, le=MAX_MAXIMUM)] = 3
    max_bursts: Maximum = 3
    max_kit: Maximum = 5
    from_traits: dict[
        Standing, Annotated[int, Meta(ge=-MAX_MAXIMUM, le=MAX_MAXIMUM)]
    ] = {}  # traits' share of each
    base_strain_cap: Annotated[int, Meta(ge=0, le=50)] = 10  # before extra defiances lower it
    bonds: Annotated[list[Bond], Meta(max_length=limits.ENTRIES)] = []

    @property
    def mental(self) -> int:
        """The rating for Mental rolls: half of CAT, rounded up."""
        return halve(self.cat)

    def rating(self, skill: Rollable) -> int:
        return self.mental if skill == "mental" else self.skills[skill]


class Hook(Model):
    id: Id
    name: Name
    slashes: Annotated[int, Meta(ge=0, le=HOOK_LENGTH)] = 0

    @property
    def due(self) -> bool:
        """Whether the hook is full, so that its consequence happens."""
        return self.slashes == HOOK_LENGTH


class RestDice(Model):
    """Dice to spend, and what was marked when they were rolled, which is all that they can heal."""

    id: Id
    dice: Annotated[tuple[Count, ...], Meta(max_length=MOST_REST_DICE)]
    marked: dict[str, int]  # "stress", "bursts" or a hook's id
    bonus: int = 0  # what traits have added to each die
    rerolled: bool = False  # the second result is final


class Harm(Model):
    """One change to stress or injuries, kept so that the Admin can amend it and redo those after it."""

    id: Id
    kind: Literal["stress", "nonlethal", "injury", "healing"]
    amount: Count
    stress_before: Count
    injuries_before: Count
    dying_before: bool = False
    hurt_before: bool = False
    pathos_gained: Count = 0
    fatal: bool = False  # an injury from it kills
    drops_excess: bool = False  # its stress does not carry over an injury
    mendable_before: Count | None = None  # the stress that rest dice could mend. None: it came before them


class Debrief(Model):
    """A session's XP questions, still to be answered, with what the bot knows."""

    id: Id
    hurt: bool = False


class Payout(Model):
    """A hunt's pay, which waits while its executioner chooses between death and defying fate."""

    hunt: Id
    scrip: int


class Condition(Model):
    """What a hunt does to an executioner. Arriving at the next one replaces it with a fresh one."""

    stress: Count = 0
    injuries: Count = 0
    bursts_spent: Count = 0
    kit_spent: Count = 0
    kit_drawn: Lines = []
    hooks: Annotated[list[Hook], Meta(max_length=limits.HOOKS)] = []
    afflictions: Annotated[list[Name], Meta(max_length=limits.ENTRIES)] = []
    dying: bool = False  # has yet to choose between death and defying fate
    final_death: bool = False  # while dying: only the Admin can let them defy it
    vitriol: bool = False  # has yet to choose what a Centipede's severe attack costs
    rest: RestDice | None = None
    assists: list[Who] = []  # allies whose burst waits for this executioner's next roll
    harms: list[Harm] = []
    free_bursts: Count = 0
    traits: dict[str, TraitState] = {}  # uses spent and effects that last, by each trait's kind and id
    passing_marks: Annotated[
        list[Kept], Meta(max_length=limits.ENTRIES)
    ] = []  # marks' abilities from a power
    # While it is away from the table: the hunt's `ended` when it went.
    left_at: dict[Lasts, Count] | None = None


class Sheet(Career, kw_only=True):
    """A character's numbers, with its words and its player."""

    character: Character
    owner: UserId
    presence: Literal["present", "away", "waiting", "left"] = "present"  # waiting: of the last squad only
    life: Literal["alive", "dead", "imago"] = "alive"
    unfinished: bool = False  # made by joining; `/sheet create` may still fill it in
    was_retired: bool = False  # until it took this seat, so that undoing that retires it again
    filed_as: OptionalName = ""  # only for an upload that waits under a new name: the one in its file
    now: Condition = field(default_factory=Condition)
    hunt: Id | None = None  # the hunt that `now` belongs to
    left_behind: dict[Id, Condition] = {}  # by hunt: how it left those that it may come back to
    last_table: UserId | None = None  # where it was last put away
    last_hunt: Id | None = None  # that table's latest hunt at the time
    overflowing: bool = False  # has yet to choose between resisting and giving up
    pathos: Annotated[int, Meta(ge=0, le=MAX_PATHOS)] = 0
    agony_used: bool = False
    hurt: bool = False  # injured or afflicted this session
    debriefs: Annotated[list[Debrief], Meta(max_length=limits.UNANSWERED_DEBRIEFS)] = []
    payout: Payout | None = None
    # The latest hunts, sessions and recovered bodies, so that none pays twice.
    paid: Annotated[list[Id], Meta(max_length=REMEMBERED_PAYMENTS)] = []
    # The latest imports and restores whose changes are in these numbers, so that none is taken back twice.
    imports: Annotated[list[Id], Meta(max_length=REMEMBERED_IMPORTS)] = []
    filed_xp: dict[Id, Count] = {}  # what each debrief that came in a file has paid
    gained: list[Id] = []  # the character's earned traits that it holds
    given_up: list[Id] = []  # its other traits that play has taken away
    used_up: list[str] = []  # consumed traits, by kind and id, which leave the sheet when a hunt ends
    habits: dict[str, Habit] = {}  # standing conditions that always hold, or that cards never point out
    # The hunt that was over when it chose its virtue, and so cannot deepen it.
    pledged_after: Id | None = None
    # The bold item of an agenda taken since its last hunt, which a second change drops.
    unplayed_item: str = ""

    @property
    def name(self) -> str:
        return self.character.name

    def held(self, group: TraitGroup) -> list[Trait]:
        """Return the traits of one group that this sheet has now, after what play has given and taken away."""
        return [
            trait
            for trait in self.character.traits(group)
            if (trait.id in self.gained if trait.earned else trait.id not in self.given_up)
        ]

    @property
    def extra_defiances(self) -> int:
        """The number of defiances beyond the first, each of which lowers the strain cap and makes advances dearer."""
        return max(0, len(self.held("defiances")) - 1) if len(self.character.defiances) > 1 else 0

    @property
    def strain_cap(self) -> int:
        """The cap on strain, after extra defiances have lowered it."""
        return max(0, self.base_strain_cap - self.extra_defiances)

    @property
    def blank(self) -> bool:
        """Whether this sheet was made by joining, and has not been written in, advanced or harmed since."""
        now = self.now
        if not self.unfinished or now.stress or now.injuries or now.hooks or now.afflictions:
            return False
        words = Character(id=self.character.id, name=self.name)
        fresh = Sheet(character=words, owner=self.owner)
        return self.character == words and self.same_career(fresh)

    def same_career(self, other: "Sheet") -> bool:
        """Whether two sheets agree on everything that lasts from hunt to hunt, apart from their words."""
        lasting = (*Career.__struct_fields__, "life", "debriefs", "payout", "gained", "given_up", "used_up")
        return all(getattr(self, number) == getattr(other, number) for number in lasting)

    def between_tables(self) -> "Sheet":
        """Return a copy without rest dice, assists and amendable harms, which only mean something at its table."""
        return replace(self, now=replace(self.now, rest=None, assists=[], harms=[]))

    def enter(self, hunt: str) -> None:
        """Switch this sheet to its condition in a hunt: as it left that one, or else fresh.

        A choice that it has yet to make, such as defying death, comes along.
        """
        if self.hunt == hunt:
            return
        kept, now = dict(self.left_behind), self.between_tables().now
        found = kept.pop(hunt, None) or Condition()
        if self.hunt and self.hunt not in self.paid and now != Condition():
            kept[self.hunt] = now
        self.hunt, self.left_behind = hunt, dict([*kept.items()][-REMEMBERED_HUNTS:])
        self.now = replace(found, dying=now.dying, final_death=now.final_death, vitriol=now.vitriol)

    def first_payment(self, source: str) -> bool:
        """Record that a hunt, session or body has paid this sheet, and return False if it had already.

        A character can leave the table and so outlive an undo of its pay.
        """
        if source in self.paid:
            return False
        self.paid = [*self.paid[1 - REMEMBERED_PAYMENTS :], source]
        return True

    @property
    def who(self) -> Who:
        """The executioner as events name them: their player's id and their own name."""
        return Who(self.owner, self.name)

    @property
    def stamp(self) -> int:
        """A checksum of the whole sheet, so that a button can tell whether it has changed since."""
        return zlib.crc32(encode(self))

    @property
    def choosing(self) -> bool:
        """Whether its player has a choice to make first: about dying, an overflow or a severe attack's price."""
        return self.now.dying or self.now.vitriol or self.overflowing

    @property
    def in_hunt(self) -> bool:
        """Whether the executioner is alive and in the squad, present or away."""
        return self.life == "alive" and self.presence in ("present", "away")

    @property
    def may_act(self) -> bool:
        """Whether this executioner is in the hunt, or would join it by acting."""
        return self.life == "alive" and self.presence != "left"

    @property
    def present(self) -> bool:
        """Whether the executioner is alive, in the squad and not away."""
        return self.life == "alive" and self.presence == "present"

    @property
    def stress_cap(self) -> int:
        """The stress at which this executioner takes their next injury."""
        return self.stress_cap_at(self.now.injuries)

    def stress_cap_at(self, injuries: int) -> int:
        """Return the maximum stress that this sheet would have with this many injuries."""
        return max(1, self.max_stress - max(0, injuries - self.from_traits.get("light_injuries", 0)))

    @property
    def on_brink(self) -> bool:
        """Whether this executioner has the most injuries they can take, so that the next harm kills."""
        return self.now.injuries >= self.max_injuries

    @property
    def bursts(self) -> int:
        """The mental bursts that are left."""
        return max(0, self.max_bursts - self.now.bursts_spent)

    @property
    def bursts_to_spend(self) -> int:
        """The mental bursts that are left, plus any free ones."""
        return self.bursts + self.now.free_bursts

    @property
    def kit(self) -> int:
        """The kit points that are left."""
        return max(0, self.max_kit - self.now.kit_spent)
