"""The kinds of change that happen once, when their effect is set off.

Each class gives its key in the trait language, its words and its rule. One that cannot be done refuses before it
has changed anything.
"""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace
from pydantic import BeforeValidator, Field, PlainSerializer

from rules import limits
from rules.catalogue import roll_on
from rules.context import Context
from rules.documents.effect import (
    CHANGES,
    Amount,
    ChangeKind,
    Effect,
    Few,
    HarmKind,
    Phrase,
    UnsignedAmount,
    as_sum,
)
from rules.documents.trait import Trait
from rules.events.sheets import Gained
from rules.events.traits import FreeBurstChanged, TraitFired
from rules.limits import Name
from rules.mechanics.anomaly import mend_anomaly
from rules.mechanics.characters import gain_trait, listed, locations
from rules.mechanics.harm import avert_harm, change_harm, erase_injuries, face_death, heal_stress, take_injury
from rules.mechanics.hits import Hit, dealt_by, land
from rules.mechanics.hooks import (
    afflict,
    clear_affliction,
    clear_hook,
    gain_hook,
    has_affliction,
    hook_named,
    slash_hook,
)
from rules.mechanics.numbers import bounds, change_number, read_number
from rules.mechanics.opponents import prepared_id, trace_named
from rules.mechanics.rest_dice import add_rest_die, marks, reroll_rest_dice
from rules.mechanics.roll_results import give_up, reroll
from rules.mechanics.tags import add_tag, free_name, remove_tag, resize_tag, slash_tag
from rules.names import fold
from rules.refusal import Refusal
from rules.state.hunt import Anomaly, Opponent, Tag
from rules.state.scene import Reaction, RollRecord
from rules.state.sheet import MAX_MAXIMUM, Sheet
from rules.state.table import Game
from rules.state.traits import Applied, Kept, Moment
from rules.traits.amounts import Thrower
from rules.traits.clauses import Clause
from rules.traits.index import Holder, holder_of
from rules.traits.recipients import record_for
from rules.traits.standing_changes import OnOrOff, harm_aside
from rules.traits.uses import state_to_change


class Firing(Struct):
    """One change of an effect that has been set off, for one executioner or for the scene."""

    context: Context
    holder: Holder
    clause: Clause
    moment: Moment
    target: Sheet | None
    applied: Applied  # has its amount, as rolled. The change notes here what that came to
    event: TraitFired  # the trait's line on the card
    thrower: Thrower
    reaction: Reaction | None = None  # the reaction that a foe's trait is used as

    @property
    def sheet(self) -> Sheet:
        """The sheet of the executioner whom the change falls on."""
        assert self.target is not None
        return self.target

    @property
    def amount(self) -> int:
        return self.applied.amount

    @property
    def value(self) -> Any:
        """The change's value as it was written."""
        return self.clause.changes[self.applied.key]

    def ask_which(self) -> None:
        """Leave the change to wait until one of its `options` is picked."""
        self.context.reach("option", self.sheet, offered=[self.clause.ref])


class InstantChange(ChangeKind):
    """The base of the kinds of change that happen once, when their effect is set off."""

    def apply(self, firing: Firing) -> None:
        """Make the change, or refuse before changing anything."""
        raise NotImplementedError

    def take_back(self, context: Context, sheet: Sheet, applied: Applied, amount: int) -> None:
        """Undo `amount` of this change, because the dice that set it off have changed.

        `applied` holds what is left of it.
        """
        raise Refusal("What the old dice set off stays. The Admin can correct it.")

    def left_to_mend(self, sheet: Sheet, value: Any) -> int | None:
        """Return how much there is on this sheet for the change to mend, or None if mending is not what it does."""
        return None

    def options(self, game: Game, sheet: Sheet, clause: Clause) -> list[str]:
        """Return the options that a player can pick from, after `Firing.ask_which`."""
        return []

    def pick(self, firing: Firing, option: str) -> None:
        """Finish the change with the option that was picked."""
        raise NotImplementedError


def instant_change(key: str) -> InstantChange:
    """Return the kind of change that this key of the trait language stands for."""
    kind = CHANGES[key]
    assert isinstance(kind, InstantChange)
    return kind


class NumberChange(InstantChange):
    """Adds its amount to the sheet's number of the same name, within that number's range."""

    takes: ClassVar[Any] = Amount
    mends_by: ClassVar[int] = 0  # the sign of an amount that brings the number back to where it began

    def left_to_mend(self, sheet: Sheet, value: Any) -> int | None:
        """Return how far the number can still move in its good direction, or None if this change is harmful."""
        if as_sum(value).sign != self.mends_by:
            return None
        return abs(bounds(sheet, self.key)[self.mends_by > 0] - read_number(sheet, self.key))

    def apply(self, firing: Firing) -> None:
        firing.applied.amount = change_number(firing.context, firing.sheet, self.key, firing.amount)

    def take_back(self, context: Context, sheet: Sheet, applied: Applied, amount: int) -> None:
        """Undo `amount` of the change to the sheet's number."""
        change_number(context, sheet, self.key, -amount)


class Naming:
    """A mixin for a kind of change whose value is a name."""

    takes: ClassVar[Any] = Name | None
    unset: ClassVar[object] = None
    is_amount: ClassVar[bool] = False


class Avert(OnOrOff, InstantChange):
    """Takes back an executioner's death or latest injury."""

    key = "avert"
    words = "the injury or death is taken back, with stress one below its maximum"

    def apply(self, firing: Firing) -> None:
        avert_harm(firing.context, firing.sheet)


class Reroll(InstantChange):
    key = "reroll"
    takes = Literal["one die", "extra die", "rest dice"] | bool
    unset = False
    is_amount = False
    words = {
        True: "the latest roll is made again",
        "one die": "one die of the latest roll is rolled again",
        "extra die": "the latest roll gains a die",
        "rest dice": "the rest dice are rolled again",
    }

    def apply(self, firing: Firing) -> None:
        if firing.value == "rest dice":
            reroll_rest_dice(firing.context, firing.sheet)
        else:
            reroll(firing.context, _roll_meant(firing), "all" if firing.value is True else firing.value)


class GiveUp(OnOrOff, InstantChange):
    """Makes the latest roll count for nothing."""

    key = "give_up"
    words = "the latest roll counts for nothing"

    def apply(self, firing: Firing) -> None:
        give_up(firing.context, _roll_meant(firing))


class StressChange(InstantChange):
    key = "stress"
    takes = Amount
    words = "take {} stress", "erase {} stress"

    def describe(self, value: Any, effect: Effect | None = None) -> str:
        """Return the change in a player's words, with the kind of harm that it is."""
        return super().describe(value) + harm_aside(effect)

    def left_to_mend(self, sheet: Sheet, value: Any) -> int | None:
        """Return the stress that there is to heal, or None if this change deals stress."""
        return sheet.now.stress if as_sum(value).sign < 0 else None

    def apply(self, firing: Firing) -> None:
        context, sheet = firing.context, firing.sheet
        if firing.amount > 0:
            hit = self.hit(context.game, firing.holder, firing.clause, sheet, firing.amount, firing.reaction)
            firing.applied.harm = land(context, hit).id
        else:
            firing.applied.amount = max(firing.amount, -sheet.now.stress)
            if firing.amount:
                heal_stress(context, sheet, -firing.amount)
                firing.applied.harm = sheet.now.harms[-1].id

    @staticmethod
    def hit(
        game: Game, holder: Holder, clause: Clause, sheet: Sheet, amount: int, reaction: Reaction | None
    ) -> Hit:
        """Build the hit that deals `amount` of this effect's stress to a sheet, to be forecast or landed."""
        dealt = dealt_by(game, reaction, [sheet]) if reaction else ()
        hit = hit_of(sheet, amount, clause.effect.harm)
        return replace(hit, dealt=dealt, reaction=reaction, from_within=holder.sheet is sheet)

    def take_back(self, context: Context, sheet: Sheet, applied: Applied, amount: int) -> None:
        """Amend the hit or the healing by `amount`, undoing any injury that it caused.

        A defender may have taken the hit in the executioner's place.
        """
        for each in context.game.sheets.values():
            for place, harm in enumerate(each.now.harms):
                pathos = sum(later.pathos_gained for later in each.now.harms[place:])
                if harm.id == applied.harm and each.pathos >= pathos:
                    change_harm(context, each, harm, -abs(amount) if applied.amount else -harm.amount)
                    return
        raise Refusal("The stress from the old dice can no longer be taken back. `/stress` corrects it.")


class StrainChange(NumberChange):
    key = "strain"
    words = "gain {} strain", "erase {} strain"
    mends_by = -1


class BurstsChange(NumberChange):
    key = "bursts"
    words = "regain {} burst{s}", "lose {} burst{s}"
    mends_by = 1


class KitChange(NumberChange):
    key = "kit"
    words = "regain {} kit", "lose {} kit"
    mends_by = 1


class ScripChange(NumberChange):
    key = "scrip"
    words = "gain {} scrip", "lose {} scrip"


class XpChange(NumberChange):
    key = "xp"
    words = "gain {} XP", "lose {} XP"


class InjuriesChange(InstantChange):
    key = "injuries"
    takes = Few
    words = "take {} injur{ies}", "erase {} injur{ies}"

    def left_to_mend(self, sheet: Sheet, value: Any) -> int | None:
        """Return the injuries that there are to erase, or None if this change deals them."""
        return sheet.now.injuries if value < 0 else None

    def apply(self, firing: Firing) -> None:
        for _ in range(min(firing.amount, firing.sheet.max_injuries + 1)):
            take_injury(firing.context, firing.sheet)
        if firing.amount < 0:
            erase_injuries(firing.context, firing.sheet, -firing.amount)


class Death(InstantChange):
    key = "death"
    takes = Literal["final"] | bool
    unset = False
    is_amount = False
    words = {True: "instant death", "final": "a death that cannot be defied"}

    def apply(self, firing: Firing) -> None:
        """Make the executioner face death."""
        face_death(firing.context, firing.sheet, final=firing.value == "final")


class RecoveryDie(InstantChange):
    """Gives an executioner a die to spend like a rest die."""

    key = "recover"
    takes = UnsignedAmount
    words = "{} to spend like a rest die"

    def left_to_mend(self, sheet: Sheet, value: Any) -> int | None:
        """Return how much there is on the sheet for a rest die to recover."""
        return sum(marks(sheet).values())

    def apply(self, firing: Firing) -> None:
        add_rest_die(firing.context, firing.sheet, firing.amount)


class Clear(InstantChange):
    """Erases all stress, an affliction, or a slash from each hook."""

    key = "clear"
    takes = Literal["stress", "affliction", "hooks", "itself", "kept"] | None
    unset = None
    is_amount = False
    words = {
        "stress": "erase all stress",
        "affliction": "end one affliction",
        "hooks": "erase 1 slash from each hook",
        "itself": "it ends",
        "kept": "its oldest kept result goes",
    }

    def left_to_mend(self, sheet: Sheet, value: Any) -> int | None:
        """Return how much stress, or how many afflictions or slashes on hooks, there are to clear."""
        now = sheet.now
        slashes = sum(hook.slashes for hook in now.hooks if not hook.due)
        return {"stress": now.stress, "affliction": len(now.afflictions), "hooks": slashes}.get(value)

    def apply(self, firing: Firing) -> None:
        context, sheet, now = firing.context, firing.sheet, firing.sheet.now
        match firing.value:
            case "stress" if now.stress:
                heal_stress(context, sheet, now.stress)
            case "hooks":
                for hook in now.hooks:
                    if hook.slashes and not hook.due:
                        slash_hook(context, sheet, hook, -1)
            case "kept":
                del state_to_change(context.game, firing.clause.held).kept[:1]
            case "itself":
                for name in [name for name in now.afflictions if fold(name) == fold(firing.clause.held.name)]:
                    clear_affliction(context, sheet, name)
            case "affliction" if len(now.afflictions) > 1:
                firing.ask_which()
            case "affliction" if now.afflictions:
                self.pick(firing, now.afflictions[0])
            case "affliction":
                raise Refusal("{name} has no affliction to end.", name=sheet.name)

    def options(self, game: Game, sheet: Sheet, clause: Clause) -> list[str]:
        """Return the afflictions that the player can pick from, if this change clears one."""
        return list(sheet.now.afflictions) if clause.changes[self.key] == "affliction" else []

    def pick(self, firing: Firing, option: str) -> None:
        """End the affliction that was picked."""
        clear_affliction(firing.context, firing.sheet, option)


class FreeBurst(OnOrOff, InstantChange):
    key = "free_burst"
    words = "the next burst is free"

    def apply(self, firing: Firing) -> None:
        """Give the executioner one burst that costs nothing."""
        now = firing.sheet.now
        now.free_bursts = min(MAX_MAXIMUM, now.free_bursts + 1)
        firing.context.emit(FreeBurstChanged(who=firing.sheet.who, gained=True))


class GainHook(Naming, InstantChange):
    key = "hook"
    words = "gain the hook {}"

    def apply(self, firing: Firing) -> None:
        had = hook_named(firing.sheet, firing.value)
        was_full = had is not None and had.due
        gain_hook(firing.context, firing.sheet, firing.value)
        if not was_full:
            firing.applied.hook, firing.applied.amount = (
                (had.id, 1) if had else (firing.sheet.now.hooks[-1].id, 0)
            )

    def take_back(self, context: Context, sheet: Sheet, applied: Applied, amount: int) -> None:
        """Remove the hook that was gained, or erase the slash that gaining it again made."""
        for hook in [each for each in sheet.now.hooks if each.id == applied.hook]:
            if hook.due or (hook.slashes and not amount):
                raise Refusal(
                    "The hook {name} has filled, or been slashed since, so it stays. "
                    "**Change…** on the sheet corrects it.",
                    name=hook.name,
                )
            if not amount:
                clear_hook(context, sheet, hook)
            elif hook.slashes:
                slash_hook(context, sheet, hook, -1)


class GainAffliction(Naming, InstantChange):
    key = "affliction"
    words = "gain the affliction {}"

    def describe(self, value: Any, effect: Effect | None = None) -> str:
        """Return the change in a player's words."""
        return "gain one of its afflictions at random" if value == "random" else super().describe(value)

    def apply(self, firing: Firing) -> None:
        context, sheet, name = firing.context, firing.sheet, firing.value
        if name == "random":
            name = random_affliction(context, _anomaly_meant(firing))
        if has_affliction(sheet, name):
            raise Refusal("{name} has {affliction} already.", name=sheet.name, affliction=name)
        afflict(context, sheet, name)


class GainBoldItem(Naming, InstantChange):
    """Adds a bold item to an executioner's agenda for good."""

    key = "bold_item"
    words = "gain the bold agenda item “{}”"

    def apply(self, firing: Firing) -> None:
        sheet, item = firing.sheet, firing.value
        if fold(item) not in map(fold, sheet.character.bold_items):
            limits.check_room(sheet.character.bold_items, limits.ENTRIES, "bold items on a sheet")
            firing.context.edit(sheet.character, by_play=True).bold_items.append(item)
            firing.context.emit(Gained(who=sheet.who, what="bold_item", name=item))


class PassingMark(OnOrOff, InstantChange):
    """Rolls a strain mark's ability, which works for as long as the effect lasts."""

    key = "mark"
    words = "roll a strain mark, and have its ability"
    leaves_something = True

    def apply(self, firing: Firing) -> None:
        if location := roll_on("mark", "location", firing.thrower.d6()):
            self.pick(firing, location.name)
        else:
            firing.ask_which()

    def options(self, game: Game, sheet: Sheet, clause: Clause) -> list[str]:
        """Return the places on the body that the player can pick for the mark."""
        return locations()

    def pick(self, firing: Firing, option: str) -> None:
        """Roll an ability for the mark's location, and give it to the executioner for the effect's duration."""
        ability, passing = roll_on("mark", option, firing.thrower.d6()), firing.sheet.now.passing_marks
        assert ability is not None
        limits.check_room(passing, limits.ENTRIES, "passing marks on a sheet")
        passing.append(Kept(ability.name, firing.clause.lasts or "hunt"))
        firing.event.kept.append(passing[-1])


class Borrow(OnOrOff, InstantChange):
    """One of an ally's abilities is picked, and works for as long as the effect lasts."""

    key = "borrow"
    words = "have one of an ally's abilities"
    leaves_something = True

    def apply(self, firing: Firing) -> None:
        if not self.options(firing.context.game, firing.sheet, firing.clause):
            raise Refusal("Nobody here has an ability that {name} lacks.", name=firing.sheet.name)
        firing.ask_which()

    def options(self, game: Game, sheet: Sheet, clause: Clause) -> list[str]:
        """Return the abilities that allies who are present have, and this executioner lacks."""

        def abilities(of: Sheet) -> list[str]:
            return [held.name for held in holder_of(game, of).traits if held.trait.kind == "ability"]

        own = abilities(sheet)
        return list(
            dict.fromkeys(name for ally in game.present() for name in abilities(ally) if name not in own)
        )

    def pick(self, firing: Firing, option: str) -> None:
        """Give the executioner the ability that was picked, for as long as the effect lasts."""
        passing = firing.sheet.now.passing_marks
        limits.check_room(passing, limits.ENTRIES, "passing traits on a sheet")
        passing.append(Kept(option, firing.clause.lasts or "hunt", "ability"))
        firing.event.kept.append(passing[-1])


class Learn(Naming, InstantChange):
    """A power is gained for good."""

    key = "learn"
    words = "gain the power {}"

    def apply(self, firing: Firing) -> None:
        sheet, name = firing.sheet, firing.value
        if listed(sheet, "power", name):
            raise Refusal("{name} has {power} already.", name=sheet.name, power=name)
        gain_trait(firing.context, sheet, "powers", Trait(name=name))
        firing.context.emit(Gained(who=sheet.who, what="power", name=name))


class Remember(Naming, InstantChange):
    """Makes the trait remember its target, for its effects `on` or `by` "picked".

    The value says what the target is to it.
    """

    key = "remember"
    words = "is remembered as “{}”"

    def apply(self, firing: Firing) -> None:
        game, held = firing.context.game, firing.clause.held
        state_to_change(game, held).picked = firing.sheet.character.id
        firing.event.remembered[firing.value] = firing.sheet.who
        picks = {each.ref for each in held.effects if self.key in each.changes}
        for question in list(game.traits.questions):  # a card that still asks for this pick has its answer
            if question.waiting and picks.issuperset(question.waiting) and not question.moment.about:
                game.traits.questions.remove(question)


class Keep(InstantChange):
    """Makes the trait remember a result, for its effects with `kept`. A list is a table, which is rolled on."""

    key = "keep"
    takes = Annotated[
        tuple[Phrase, ...],
        Field(max_length=36),
        BeforeValidator(lambda given: tuple(given) if isinstance(given, list | tuple) else (given,)),
        PlainSerializer(list),
    ]
    unset = ()
    is_amount = False
    personal = False
    leaves_something = True
    words = "keep “{}”"

    def mistakes(self, effect: Effect) -> Iterator[str]:
        """Yield advice if the number of results cannot be rolled evenly with one d6 or two."""
        if len(effect.changes[self.key]) not in (1, 2, 3, 6, 12, 18, 36):
            yield "A table is rolled with one d6 or two, so `keep` takes 1, 2, 3, 6, 12, 18 or 36 results."

    def describe(self, value: Any, effect: Effect | None = None) -> str:
        """Say in a player's words that a result is rolled and kept, and how many can be kept at once."""
        rolled = (
            f"roll one of {len(value)} results, and keep it"
            if len(value) > 6
            else "roll and keep one of: {keep}"
        )
        most = f" (up to {effect.keep_up_to} at once)" if effect and effect.keep_up_to > 1 else ""
        return (rolled if len(value) > 1 else super().describe(value)) + most

    def apply(self, firing: Firing) -> None:
        rows = firing.value
        while len(rows) > 1:  # a d6 picks a part of the table, and another the row in it
            size = 6 if len(rows) > 6 else 1
            start = (firing.thrower.d6() - 1) * (len(rows) // size) // 6 * size
            rows = rows[start : start + size]
        state = state_to_change(firing.context.game, firing.clause.held)
        kept = Kept(rows[0], firing.clause.lasts or "hunt")
        state.kept = [*state.kept, kept][-firing.clause.effect.keep_up_to :]
        firing.event.kept.append(kept)


class SetOutTag(Naming, InstantChange):
    """Puts a task tag in play, such as a wall. It belongs to the trait, and a second use replaces the first."""

    key = "tag"
    words = "set out the tag {}"
    personal = False
    leaves_something = True
    usual_repeat: ClassVar[str] = "replace"

    def describe(self, value: Any, effect: Effect | None = None) -> str:
        """Return the change in a player's words, with the tag's length."""
        return super().describe(value) + (f" (length {effect.tag_length})" if effect else "")

    def apply(self, firing: Firing) -> None:
        context, clause, hunt = firing.context, firing.clause, firing.context.hunt
        repeat = clause.effect.repeat or self.usual_repeat
        earlier = [tag for tag in hunt.tags if tag.left_by == clause.ref and not tag.done]
        if earlier and repeat == "refuse":
            raise Refusal("{name} stands already.", name=earlier[0].name)
        limits.check_room(
            [tag for tag in hunt.tags if not (tag.hidden or tag.done)], limits.TAGS, "tags in a hunt"
        )
        for old in earlier if repeat == "replace" else ():
            remove_tag(context, old)
        length = max(1, min(limits.TAG_LENGTH, firing.thrower.value(as_sum(clause.effect.tag_length))))
        name, owner = firing.value, firing.holder.sheet
        # Someone else has one.
        if owner and not (earlier and repeat == "stack") and free_name(hunt, name) != name:
            name = f"{name} ({owner.name})"
        tag = Tag(
            id=context.new_id(), name=free_name(hunt, name), length=length, opponent=self.opponent(firing)
        )
        tag.left_by, tag.until = clause.ref, clause.lasts
        add_tag(context, tag)

    def opponent(self, firing: Firing) -> Opponent | None:
        """Return the details that make the new tag an opponent, or None for a plain task."""
        return None


class BringInOpponent(SetOutTag):
    key = "opponent"
    words = "bring in {}"
    usual_repeat = "stack"

    def opponent(self, firing: Firing) -> Opponent:
        """Return the details that make the new tag an opponent: a trace if an anomaly brought it, else a human."""
        if isinstance(firing.holder.foe, Anomaly):
            return trace_named(firing.context, firing.value)
        return Opponent(prepared=prepared_id(firing.context.hunt, firing.value))


class LengthenOpponent(Naming, InstantChange):
    """Lengthens, for good, the tag of the newest opponent in play whose name begins with its value."""

    key = "lengthen"
    words = "lengthen {}"
    personal = False

    def describe(self, value: Any, effect: Effect | None = None) -> str:
        """Return the change in a player's words, with how much longer the tag gets."""
        return super().describe(value) + (f" (by {effect.tag_length})" if effect else "")

    def apply(self, firing: Firing) -> None:
        standing = [tag for tag in firing.context.hunt.tags if tag.opponent and not tag.done]
        named = [tag for tag in standing if fold(tag.name).startswith(fold(firing.value))]
        if not named:
            raise Refusal("No opponent called “{name}” is in play.", name=firing.value)
        longer = named[-1].length + firing.thrower.value(as_sum(firing.clause.effect.tag_length))
        resize_tag(firing.context, named[-1], max(1, min(limits.TAG_LENGTH, longer)))


class Heal(InstantChange):
    """Erases slashes from a foe's own tag, or else from the anomaly's."""

    key = "heal"
    takes = UnsignedAmount
    personal = False
    words = "erase {} from its execution tag"

    def apply(self, firing: Firing) -> None:
        foe = firing.holder.foe
        if not isinstance(foe, Tag):
            mend_anomaly(firing.context, _anomaly_meant(firing), firing.amount)
        elif foe.slashes and firing.amount:
            slash_tag(firing.context, foe, -firing.amount)


def hit_of(sheet: Sheet, amount: int, harm: HarmKind | None) -> Hit:
    """Build a hit of `amount` stress on a sheet, of the kind that `harm` names."""
    return Hit(
        sheet=sheet,
        base=amount,
        nonlethal="nonlethal" in (harm or ""),
        irreducible="irreducible" in (harm or ""),
        fatal=harm == "fatal",
    )


def random_affliction(context: Context, anomaly: Anomaly) -> str:
    """Roll on the anomaly's own afflictions, or else on its type's, and return the name."""
    profile = context.hunt.profile(anomaly)
    if not (profile.afflictions or roll_on("affliction", profile.type, 1)):
        raise Refusal("The anomaly has no afflictions to roll for. The Admin names one.")
    face = context.d6()
    if profile.afflictions:
        return profile.afflictions[(face - 1) % len(profile.afflictions)].name
    entry = roll_on("affliction", profile.type, face)
    assert entry is not None
    return entry.name


def _roll_meant(firing: Firing) -> RollRecord:
    """Return the roll that a change applies to, or refuse if there is none."""
    record = record_for(firing.context.game, firing.clause, firing.moment, firing.sheet)
    if record is None:
        raise Refusal("{name} has made no roll in this scene.", name=firing.sheet.name)
    return record


def _anomaly_meant(firing: Firing) -> Anomaly:
    """Return the anomaly that a change applies to: its holder, the moment's foe, or else the first one fighting."""
    hunt = firing.context.hunt
    meant = hunt.anomaly(firing.holder.key) or hunt.anomaly(firing.moment.foe)
    return meant or (hunt.fighting() or hunt.anomalies)[0]
