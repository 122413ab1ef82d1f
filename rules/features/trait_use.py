"""Using a trait, and answering what a trait has asked on a card."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.context import Actor, Context, check_alive, own_sheet
from rules.dice import Dice
from rules.documents.effect import as_sum
from rules.events.traits import HabitsSet
from rules.features.rolls.rolling import Roll
from rules.features.sheets.learning import sheet_traits_named
from rules.intents import Action, SheetAction, check_range, refuse_unused
from rules.mechanics.harm import check_not_dying
from rules.mechanics.strain import Payment
from rules.names import pick
from rules.refusal import Refusal, Stale
from rules.state.sheet import Sheet
from rules.state.table import Desk, Game, Table, running_hunt
from rules.state.traits import Habit, Moment, TraitUse
from rules.traits.boxes import TraitBox, read_ticks, use_boxes
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import latest_record
from rules.traits.index import Holder, holder_of, holders
from rules.traits.recipients import candidates
from rules.triggers.answering import answer
from rules.triggers.costs import costs_bursts
from rules.triggers.foes import use_foe_trait
from rules.triggers.open_boxes import OpenBox, boxes_open_to, open_boxes
from rules.triggers.using import use_without_roll

_OF_A_ROLL = (
    "hard", "risky", "target", "agony", "teamwork", "setup", "edge", "bargain", "hook", "weapon", "risk", "call",
)  # fmt: skip
_MOMENT_PASSED = "That box has been ticked, or its moment has passed."


class Use(Roll, kw_only=True):
    """Use a trait. That is a roll if the trait rolls, or if a skill or dice are given."""

    name: str  # or a trait's key, which also says whose it is
    ally: int | None = None
    bursts: int | None = None  # where the trait leaves that open
    allow: bool = False
    asked: bool = False  # it comes from the form that shows all of its boxes
    stamp: str | None = None  # only on a button that version 0.2.0 has posted

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> None:
        """Return None, since using a trait can always change the table."""

    def is_live(self, table: Table) -> bool:
        """Whether a posted button for this use still works. One that carries a stamp does not."""
        return self.stamp is None

    def apply(self, context: Context) -> None:
        holder, held = self.find(context.game, context.desk, context.actor)
        if self.allow and not context.by_admin:
            raise Refusal("Only the Admin can `allow` a use.")
        if not held.usable or (holder.foe and held.effects and not held.at("use")):
            raise Refusal(_why_not_by_use(context, held), trait=held.name)
        if self.in_secret:
            raise Refusal("A use shows on the sheet, so it cannot be secret.")
        if holder.sheet is None:
            self._use_for_foe(context, holder, held)
            return
        sheet = context.executioner(holder.sheet.owner)
        if self.stamp:
            raise Stale(
                "That button is from before the bot was updated, so nothing was done. `/use` still works."
            )
        self._check_options(context, sheet, held)
        chosen = replace(self, name=held.key, who=sheet.owner)
        skip = held.box(held.trait.skip_roll) if held.trait.skip_roll else ""
        asks_to_roll = bool(self.skill or self.dice is not None or self.rolled)
        boxes = (
            chosen._ticked(context.game, sheet) if asks_to_roll or held.trait.roll else self._own_ticks(held)
        )
        ticked = [box.key for box in boxes]
        if asks_to_roll or (held.trait.roll and skip not in ticked):
            if skip in ticked:
                raise Refusal("“{box}” spares the roll. Leave it out, or the roll.", box=held.trait.skip_roll)
            Roll.apply(replace(chosen, skill=self.skill or held.trait.roll), context)
            return
        self._refuse_options("That trait makes no roll unless you give a `skill` or `dice`.")
        if not (costs_bursts(held) or held.trait.cost.all_bursts):
            refuse_unused("That trait costs no burst.", pay=self.pay)
        if not any("avert" in each.changes for each in held.at("use")):
            check_not_dying(sheet)
        use = chosen._use_of(context.game, held)
        declined = chosen._declined(context.game, sheet, ticked)
        use_without_roll(
            context, sheet, held, use, ticked, skipped=skip in ticked, note=self.note, declined=declined
        )

    def find(self, game: Game, desk: Desk, actor: Actor) -> tuple[Holder, HeldTrait]:
        """Return the holder and the trait that this use names.

        A player is told of no foe's trait, not even that a name is one.
        """
        running_hunt(game, desk)
        known = [holder for holder in holders(game) if holder.sheet or actor.id in desk.admins]
        for holder in known:
            held = holder.holdings.by_key.get(self.name)
            if held and (self.who is None or (holder.sheet and holder.sheet.owner == self.who)):
                return holder, held
        among = [holder for holder in known if holder.foe and self.who is None]
        if not (among and actor.id not in game.sheets):
            among.append(holder_of(game, check_alive(own_sheet(game, desk, actor, self.who))))
        named = [(holder, held) for holder in among for held in holder.traits]
        usable = {held.name for _, held in named if held.usable}
        named = [pair for pair in named if pair[1].usable or pair[1].name not in usable]
        advice = "`/sheet learn` adds one." if among[-1].sheet else "For a player's, add `who`."
        keyed = next((pair for pair in named if pair[1].key == self.name), None)
        options = [(pair[1].name, pair) for pair in named]
        return keyed or pick(
            self.name, options, "trait", advice, unavailable=sheet_traits_named(game, self.name)
        )

    def needs_a_form(self, table: Table, actor: Actor) -> HeldTrait | None:
        """Return the trait if a form must first ask for a box or a target, and otherwise None."""
        if self != Use(name=self.name, who=self.who, pay=self.pay, ally=self.ally):
            return None
        holder, held = self.find(table.game, table.desk, actor)
        choices = use_choices(table.game, holder, held)
        needed = choices.needs_a_box or (choices.needs_someone and not choices.likely and self.ally is None)
        return held if held.usable and needed else None

    def _use_for_foe(self, context: Context, holder: Holder, held: HeldTrait) -> None:
        context.discreet = True
        self._refuse_options(
            "A foe's trait makes no roll, and costs nothing.", "skill", "dice", "rolled", "pay", "bursts"
        )
        if self.ally is not None and not any(each.personal for each in held.at("use")):
            refuse_unused("That trait falls on no executioner.", ally=self.ally)
        victims = [] if self.ally is None else [context.ally(self.ally)]
        ticked = [box.key for box in self._own_ticks(held)]
        context.narrate(self.note)
        declined = [box.key for box in use_boxes(held) if self.asked and box.key not in ticked]
        use_foe_trait(
            context,
            holder,
            held,
            "use",
            victims=victims,
            ticked=ticked,
            declined=declined,
            allowed=self.allow,
        )

    def _check_options(self, context: Context, sheet: Sheet, held: HeldTrait) -> None:
        """Refuse an `ally` or a number of `bursts` that this trait cannot take."""
        cost, on = held.trait.cost, {each.effect.on for each in held.at("use")}
        if self.ally is not None:
            if not on & {"ally", "anyone", "picked"}:
                refuse_unused("That trait has no ally to pick.", ally=self.ally)
            if context.ally(self.ally) is sheet and "anyone" not in on:
                raise Refusal("{trait} is for someone else. Pick an ally.", trait=held.name)
            if not context.ally(self.ally).present:
                raise Refusal("{name} is away. Pick someone who is here.", name=context.ally(self.ally).name)
        if cost.all_bursts:
            refuse_unused(
                "That trait takes all your bursts, and strain cannot pay for it.", pay=self.pay == "strain"
            )
        if self.bursts is not None:
            if not cost.up_to:
                refuse_unused("That trait's cost is fixed.", bursts=self.bursts)
            check_range("bursts", self.bursts, min(cost.up_to, as_sum(cost.bursts).flat), cost.up_to)

    def _refuse_options(self, why: str, *others: str) -> None:
        """Refuse any option of a roll that was given, and any of these `others`, since they would do nothing."""
        given = {name: getattr(self, name) for name in (*_OF_A_ROLL, *others)}
        refuse_unused(why, bonus=self.bonus or None, **given)

    def _own_ticks(self, held: HeldTrait) -> list[TraitBox]:
        """Return the boxes that `tick` names, among this trait's own."""
        return read_ticks(self.tick, use_boxes(held)) if self.tick else []

    def _ticked(self, game: Game, sheet: Sheet, extra: tuple[TraitBox, ...] = ()) -> list[TraitBox]:
        """Return the box that uses this trait, followed by those that `tick` names."""
        held = holder_of(game, sheet).holdings.by_key[self.name]
        itself = TraitBox(held.key, held, "", [], uses=True)
        return [itself, *super()._ticked(game, sheet, tuple(use_boxes(held)))] if self.tick else [itself]

    def _use_of(self, game: Game, held: HeldTrait) -> TraitUse:
        """Return how a trait is used, with this command's ally, bursts and the Admin's permission."""
        use = super()._use_of(game, held)
        use.allowed = self.allow
        if held.key == self.name:
            ally = game.sheets[self.ally] if self.ally else _likely_ally(game, held)
            for_an_ally = all(each.effect.on != "anyone" for each in held.at("use"))
            if ally and not (for_an_ally and ally.owner == self.who):
                use.ally = ally.character.id
            use.bursts = self.bursts
            if held.trait.free_if and held.player:
                ticked = self._ticked(game, game.sheets[held.player])
                use.bargained = any(box.key == held.box(held.trait.free_if) for box in ticked)
        return use

    def _declined(self, game: Game, sheet: Sheet, ticked: Sequence[str]) -> list[str]:
        """Return the keys of the boxes that this use's form showed, and that were left empty."""
        if not self.asked:
            return []
        shown = use_choices(game, holder := holder_of(game, sheet), holder.holdings.by_key[self.name]).boxes
        return [box.key for box in shown if box.key not in ticked]


def _likely_ally(game: Game, held: HeldTrait) -> Sheet | None:
    """Return whose roll or death a trait would take back, for a user who names nobody."""
    match next((each.undoes for each in held.at("use") if each.undoes), ""):
        case "roll":
            record = latest_record(game, None)
            return game.sheets[record.rollers[0].id] if record else None
        case "harm":
            dying = [sheet for sheet in game.present() if sheet.now.dying]
            return dying[0] if len(dying) == 1 else None
    return None


class UseChoices(NamedTuple):
    """All that can be chosen about a use before it is paid for."""

    boxes: list[TraitBox]
    people: list[Sheet]  # on whom it can fall, if there is more than one
    likely: Sheet | None  # of those
    bursts: range  # that can be paid, if the user may say
    pays: bool  # with a burst, or else with strain
    needs_someone: bool  # of those people, whatever is ticked
    needs_a_box: bool  # with none ticked, it would be paid for and do nothing yet

    @property
    def any(self) -> bool:
        """Whether there is anything at all to choose."""
        return bool(self.boxes or self.people or self.bursts or self.pays)


def use_choices(game: Game, holder: Holder, held: HeldTrait) -> UseChoices:
    """Return all that a user can choose about using this trait: its boxes, its target and its payment."""
    cost, moment = held.trait.cost, Moment(name="use", about=[holder.key] if holder.sheet else [])
    effects = [each for each in held.at("use") if each.changes and not each.again]
    aimed = ("ally", "anyone") if holder.sheet else ("ally", "anyone", "self")
    picking = [each for each in effects if each.personal and each.effect.on in aimed]
    people = candidates(game, holder, picking[0], moment) if picking else []
    for_anyone = any(each.effect.on == "anyone" for each in picking)
    likely = _likely_ally(game, held) or (holder.sheet if for_anyone else None)
    people, likely = people if len(people) > 1 else [], likely if likely in people else None
    # What asks about a later roll is asked on that roll, unless the use is one.
    boxes = [box for box in use_boxes(held) if held.trait.roll or not _is_for_a_later_roll(held, box)]
    only_when_repeated = {
        each.ask for each in held.effects if each.again
    }  # the card asks those, if they are due
    boxes = [box for box in boxes if box.key not in only_when_repeated]
    waits = bool(effects) and not held.trait.roll and all(each.boxes_to_fire for each in effects)
    return UseChoices(
        boxes=boxes,
        people=people,
        likely=likely,
        bursts=range(min(cost.up_to, as_sum(cost.bursts).flat), cost.up_to + 1) if cost.up_to else range(0),
        pays=costs_bursts(held),
        needs_someone=bool(people) and any(not each.ask or each.softens_a_hit for each in picking),
        needs_a_box=waits and all(each.softens_a_hit or each.choice for each in effects),
    )


def _is_for_a_later_roll(held: HeldTrait, box: TraitBox) -> bool:
    """Whether a box's condition is about a later roll, and so is asked on that roll and not at the use."""
    effects = [each for each in held.effects if each.ask == box.key]
    return bool(effects) and all(each.asks_later and not each.changes_one_roll for each in effects)


class DrawGear(Use):
    """Use a piece of gear from the sheet's list, at its own cost."""

    def find(self, game: Game, desk: Desk, actor: Actor) -> tuple[Holder, HeldTrait]:
        """Return the executioner as a holder of traits, and the piece of their gear that was named."""
        running_hunt(game, desk)
        holder = holder_of(game, check_alive(own_sheet(game, desk, actor, self.who)))
        gear = [(held.name, held) for held in holder.traits if held.trait.kind == "gear"]
        advice = "For anything else, give its `points`."
        return holder, pick(self.name, gear, "gear", advice, unavailable=sheet_traits_named(game, self.name))


def _why_not_by_use(context: Context, held: HeldTrait) -> str:
    """Return a refusal's template that says how a trait works, for one that `/use` cannot set off."""
    if any(held.at(how) for how in ("move", "threat", "complication", "reaction")):
        return "{trait} is for `/move` or `/reaction`."
    if any(box.held is held for box in boxes_open_to(context.game, context.actor.id, context.by_admin)):
        return "{trait} has a box waiting on a card. Press it there, or use `/tick`."
    return "{trait} works by itself. `/lookup` says when."


class TickBox(Action):
    """Tick one box: from a button, or by its name."""

    box: str  # its key, or its label
    question: str | None = None  # how its id ends

    def is_live(self, table: Table) -> bool:
        """Whether the trait's question is still open, and this box of it can be ticked."""
        if (question := table.game.traits.question(self.question or "")) is None:
            raise Stale(_MOMENT_PASSED)
        return not question.idle and self.box not in question.closed

    def apply(self, context: Context) -> None:
        box = self._pressed(context, self.question) if self.question else self._typed(context)
        context.discreet = box.question.secret
        answer(context, [box])

    def _pressed(self, context: Context, key: str) -> OpenBox:
        """Return the open box that a button stands for, refusing if it is closed or not the actor's."""
        game = context.game
        known = [each for each in game.traits.questions if context.by_admin or not each.secret]
        boxes = (box for each in known if each.id.endswith(key) for box in open_boxes(game, each))
        box = next((box for box in boxes if box.key == self.box), None)
        if box is None:  # a guess at a foe's box must learn nothing
            raise Stale(_MOMENT_PASSED)
        if not (context.by_admin or box.is_for(game, context.actor.id)):
            raise Refusal("That box is for another executioner, or for the Admin.")
        return box

    def _typed(self, context: Context) -> OpenBox:
        """Return the box that was named by its label or key, among those that the actor may tick."""
        boxes = boxes_open_to(context.game, context.actor.id, context.by_admin)
        if not boxes:
            raise Refusal(
                "No card has a box waiting for you. Traits leave them after a roll, a hit or a rest."
            )
        newest = {box.name: box for box in reversed(boxes)}
        by_label = [(box.name.removeprefix(f"{box.held.name}: "), box) for box in newest.values()]
        keyed = next((box for box in boxes if box.key == self.box), None)
        return keyed or pick(self.box, [*newest.items(), *by_label], "box")


def habit_boxes(game: Game, sheet: Sheet) -> dict[str, Clause]:
    """Return the standing conditions that an executioner can set to "always" or "never ask", by their keys."""
    effects = holder_of(game, sheet).holdings.effects.values()
    return {each.habit: each for each in reversed(effects) if each.habit}


class SetHabits(SheetAction):
    """Say which of an executioner's standing conditions always hold, and which are never to be pointed out."""

    interlude = True

    always: list[str] | None = None  # None leaves those as they are
    never: list[str] | None = None

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        set_habits(context, sheet, self.always, self.never, adding=False)


def set_habits(
    context: Context, sheet: Sheet, always: list[str] | None, never: list[str] | None, *, adding: bool
) -> None:
    """Store which of a sheet's conditions always hold, and which are never asked.

    Each list replaces the old one unless `adding`, and None leaves it as it is.
    """
    known, habits = habit_boxes(context.game, sheet), dict(sheet.habits)
    if both := [key for key in always or () if key in (never or ()) and key in known]:
        raise Refusal("“{box}” is in both lists. Leave it in one.", box=known[both[0]].effect.ask)
    wanted: dict[Habit, list[str] | None] = {"always": always, "never": never}
    for habit, keys in wanted.items():
        if keys is not None:
            habits = {key: each for key, each in habits.items() if adding or each != habit} | dict.fromkeys(
                keys, habit
            )
    sheet.habits = {key: habit for key, habit in habits.items() if key in known}
    named = {
        habit: [known[key].held.name for key in sheet.habits if sheet.habits[key] == habit]
        for habit in wanted
    }
    context.confirm(HabitsSet(who=sheet.who, always=named["always"], never=named["never"]))


class AnswerCard(Action):
    """Tick several of one card's boxes at once, from its form."""

    topic: str
    boxes: list[str] = []
    pay: Payment = "burst"
    always: list[str] = []  # conditions that hold now and from now on, by their habits' keys
    never: list[str] = []

    def apply(self, context: Context) -> None:
        game = context.game
        offered = boxes_open_to(game, context.actor.id, context.by_admin, self.topic)
        if not {box.key for box in offered}.issuperset(self.boxes):
            raise Stale("One of those boxes has been ticked, or its moment has passed, so nothing was done.")
        sheet = game.sheets.get(context.actor.id)
        own = [box for box in offered if box.holder.sheet is sheet and box.effects[0].habit in self.always]
        ticked = [box for box in offered if box.key in self.boxes or box in own]
        if not (ticked or self.always or self.never):
            raise Refusal("Nothing was ticked, so nothing was done.")
        if ticked:
            answer(context, ticked, self.pay, whole=True)
        if sheet and (self.always or self.never):
            set_habits(context, sheet, self.always, self.never, adding=True)
