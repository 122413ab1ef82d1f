"""Setting a trait's effects off. Each works once in an action, which is why every chain of them ends."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from rules.context import Context
from rules.dice import count_sixes
from rules.events.traits import LastingChange, TraitFired, TraitFiredInSecret
from rules.mechanics.harm import change_harm
from rules.refusal import Refusal
from rules.state.scene import Reaction
from rules.state.sheet import Sheet
from rules.state.traits import ITSELF, MOST_LASTING, Applied, Lasting, Moment
from rules.traits.amounts import Thrower
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import find_hit, find_record
from rules.traits.in_force import left_by
from rules.traits.index import Holder
from rules.traits.recipients import reached_by, record_for
from rules.traits.uses import count_time, count_use, shown_uses, state_of, state_to_change
from rules.triggers.instant_changes import Firing, instant_change
from rules.triggers.maximums import move_maximum


class Report:
    """Collects what one trait does in one go, for its line on the card.

    That line goes above the numbers that the trait has changed.
    """

    def __init__(self, context: Context, holder: Holder, held: HeldTrait) -> None:
        self.context, self.holder, self.held = context, holder, held
        self.event = TraitFired(name=held.name, who=holder.who)
        self.applied = False
        self.refusals: list[Refusal] = []  # of the changes that could not be made
        self.softened = 0  # what its effects take off the hit that they answer, in all
        self._start = len(context.public)
        self._gates: dict[str, int] = {}

    @property
    def has_moved_numbers(self) -> bool:
        """Whether any public event has been emitted since this report began."""
        return len(self.context.public) > self._start

    def passes(self, clause: Clause, faces: tuple[int, ...]) -> bool:
        """Throw the d6 that an effect needs, and say whether it works. Effects with the same `ask` share one."""
        if faces and clause.ask not in self._gates:
            self._gates[clause.ask] = self.context.d6()
            self.event.gates.append(self._gates[clause.ask])
        return not faces or self._gates[clause.ask] in faces

    def throw_for(self, clause: Clause, sheets: list[Sheet | None]) -> list[Sheet | None]:
        """Return the recipients that an effect works on, after any d6 that it needs: one for all, or one each."""
        faces = () if clause.asks_later else clause.effect.die
        if clause.effect.each != "executioner":
            return sheets if self.passes(clause, faces) else []
        thrown = [self.context.d6() for _ in sheets]
        self.event.gates += thrown
        return [sheet for sheet, face in zip(sheets, thrown, strict=True) if face in faces]

    def attempt(self, step: Callable[[], object], *, strict: bool = False) -> bool:
        """Make one change, and say whether it worked. Unless `strict`, a refusal is noted and the action goes on."""
        try:
            step()
        except Refusal as refusal:
            if strict:
                raise
            self.refusals.append(refusal)
            self.event.failures.append(str(refusal))
            return False
        return True

    def tell(self, *, introduced: bool = False) -> None:
        """Put the trait's line on the card. `introduced`: the card has just named the trait."""
        context, event, moved = self.context, self.event, self.has_moved_numbers
        event.missed = bool(event.gates) and not self.applied
        has_news = replace(event, missed=False) != TraitFired(name=event.name, who=event.who)
        if not (has_news or moved):
            return
        if self.held.counts_by_itself:
            event.uses = shown_uses(context.game, self.held)
        if self.holder.sheet:
            if has_news or not introduced:
                context.public.insert(self._start, event)
            return
        # A foe's boxes, reminders and picks are for the Admin, even once its name is known.
        hidden = self.holder.hides(self.held)
        if has_news or (hidden and not introduced):
            context.prompt(TraitFiredInSecret(fired=event))
        lasting = [replace(each, ask="") for each in event.lasting if not each.of_complication]
        if lasting or (moved and (hidden or event.faces or not introduced)):
            shown = TraitFired(name="" if hidden else event.name, faces=event.faces, lasting=lasting)
            context.public.insert(self._start, shown)


def set_off(
    report: Report,
    effects: Iterable[Clause],
    moment: Moment,
    *,
    strict: bool = False,
    counted: bool = False,
    only_for: Sheet | None = None,
    reaction: Reaction | None = None,
) -> list[Clause]:
    """Apply those of a trait's effects whose qualifiers hold, and return those that wait for a box or a pick.

    If `strict`, a change that cannot be made refuses the whole action.
    """
    context, holder = report.context, report.holder
    waiting = []
    for each in effects:
        # A foe's effect is about one executioner at a time, so it works once for each.
        key = each.ref if holder.sheet else "/".join((each.ref, *moment.about, *moment.late))
        key += f"/{only_for.owner}" if only_for else ""
        if key in context.fired or not (each.instant or each.effect.remind or _lasts(each, moment)):
            continue
        sheets = reached_by(context.game, holder, each, moment)
        if sheets and only_for and each.effect.on in ("all", "allies"):
            sheets = [sheet for sheet in sheets if sheet is only_for]
        if sheets == []:
            continue
        if sheets is None or not all(box in moment.ticked for box in each.boxes_to_fire):
            waiting.append(each)
            continue
        context.fired.add(key)
        if sheets := report.throw_for(each, sheets):
            _fire(report, each, moment, sheets, strict=strict, reaction=reaction)
            if each.wears_out and not counted:
                count_use(context, each.held)
    if report.softened and (hit := find_hit(context.game, moment)):
        change_harm(context, *hit, report.softened)
        report.softened = 0
    return waiting


def _lasts(clause: Clause, moment: Moment) -> bool:
    """Whether setting off an effect leaves a lasting change.

    One with no duration is spent on the use's own roll, if there is one.
    """
    if clause.effect.this_use:
        return False
    if moment.late and clause.lasts != "forever":  # it is in force already
        return False
    for_this_roll = clause.changes_own_roll or (clause.changes_one_roll and moment.ally in moment.about[:1])
    return bool(clause.standing) and not (for_this_roll and moment.roll)


def _fire(
    report: Report,
    clause: Clause,
    moment: Moment,
    sheets: list[Sheet | None],
    *,
    strict: bool,
    reaction: Reaction | None,
) -> None:
    """Apply one effect to its recipients: roll its amounts, make its instant changes and start its lasting ones."""
    context, effect = report.context, clause.effect
    report.applied = True
    if effect.remind:
        report.event.reminders.append(effect.remind if isinstance(effect.remind, str) else "")
        report.event.left_to_table += [effect.changes] if effect.changes else []
        return
    times = count_time(context.game, clause) if effect.each == "time" else 1
    repeats, record = times, record_for(context.game, clause, moment, sheets[0])
    if effect.each == "kept":
        repeats = len(state_of(context.game, clause.held).kept)
    if effect.each == "six":
        repeats = count_sixes(record.faces, record.pool) - moment.sixes_counted if record else 0
    thrower = Thrower(context, report.holder.cat + moment.cat)
    amounts = thrower.values(
        {key: clause.sums[key] for key in clause.instant if key in clause.sums and repeats}, repeats
    )
    people = [sheet for sheet in sheets if sheet]
    if _lasts(clause, moment):
        rolled = thrower.values(
            {key: clause.sums[key] for key in clause.standing if key in clause.sums}, times
        )
        if clause.softens_a_hit and moment.harm:
            report.softened += rolled["stress_taken"]
        else:
            report.attempt(partial(_make_last, report, clause, moment, people, rolled), strict=strict)
    follows_dice = (effect.each == "six" or clause.needs_dice) and not clause.undoes
    for key in clause.instant:
        kind = instant_change(key)
        for target in people if kind.personal else [] if moment.late else [None]:
            on, sixes = target.character.id if target else "", repeats if effect.each == "six" else 0
            applied = Applied(clause.ref, key, on, amounts.get(key, 0), max(0, sixes), ally=moment.ally)
            firing = Firing(
                context, report.holder, clause, moment, target, applied, report.event, thrower, reaction
            )
            done = repeats <= 0 or report.attempt(partial(kind.apply, firing), strict=strict)
            if done and record and follows_dice:
                record.applied.append(applied)
    report.event.faces += thrower.faces


def _make_last(
    report: Report, clause: Clause, moment: Moment, sheets: list[Sheet], amounts: dict[str, int]
) -> None:
    """Start an effect's lasting changes on these sheets, and note them in the report.

    A change that lasts "forever" moves the maximum for good.
    """
    context, effect, until = report.context, clause.effect, clause.lasts or "next roll"
    if until == "forever":
        for sheet in sheets:
            for key, amount in amounts.items():
                move_maximum(context, sheet, key, amount)
        return
    if until == "complication" and not moment.complication:
        until = "scene"  # as long as any complication could
    named = sheets if falls_on_some(clause) else []
    lasting = Lasting(
        effect=clause.position,
        until=until,
        on=[ITSELF if sheet is report.holder.sheet else sheet.character.id for sheet in named],
        amounts=amounts,
        ticked=until == "next roll" and clause.ask in moment.ticked,
        complication=moment.complication,
        waits=_waits_for_its_roll(clause, moment),
        defiance=moment.defiance if "lock" in clause.changes else "",
    )
    if effect.charges:
        record = find_record(context.game, moment.roll)
        lasting.charges = effect.charges + (record.successes if record else 0)
    tag = context.game.hunt.tag(moment.complication) if context.game.hunt else None
    if (
        tag
        and tag.complication
        and tag.complication.only
        and not any(each.everyone for each in tag.complication.does)
    ):
        lasting.on = []  # the complication's own list says whom it hits, as for any other
    _add_lasting(report, clause, lasting)
    report.event.lasting.append(
        LastingChange(
            changes={key: amounts.get(key, clause.changes[key]) for key in clause.standing},
            until=until,
            on=[sheet.who for sheet in named],
            skill=list(effect.skill),
            ask=effect.ask if clause.asks_later and not lasting.ticked else "",
            unsure=bool(effect.ask) and clause.asks_later and not lasting.ticked,
            waits=lasting.waits,
            charges=lasting.charges,
            of_complication=bool(tag),
        )
    )


def falls_on_some(clause: Clause) -> bool:
    """Whether a lasting effect is tied to particular executioners, and so does not reach those who come later."""
    effect = clause.effect
    return effect.on not in ("all", "roller") or bool(effect.at_least or effect.below)


def _waits_for_its_roll(clause: Clause, moment: Moment) -> bool:
    """Whether a lasting effect must wait to begin until the roll that its trait was used for has been made."""
    if moment.roll or moment.name != "use" or clause.changes_one_roll or clause.lasts == "next roll":
        return False
    return any(
        each.changes_own_roll and not (each.ask or each.choice or each.effect.this_use)
        for each in clause.held.effects
    )


def _add_lasting(report: Report, clause: Clause, lasting: Lasting) -> None:
    """Store a lasting change, stacking with, replacing or refusing earlier ones as the effect's `repeat` says."""
    state, repeat = state_to_change(report.context.game, clause.held), clause.effect.repeat
    earlier = [each for each in state.lasting if each.effect == lasting.effect]
    alike = [each for each in earlier if (each.on, each.complication) == (lasting.on, lasting.complication)]
    if repeat == "refuse" and alike:
        raise Refusal("It is in force already, and does not stack.")
    if lasting.charges is not None and repeat != "replace":
        lasting.charges += sum(max(0, each.charges or 0) for each in alike)
    gone = earlier if repeat == "replace" else [] if repeat == "stack" and lasting.charges is None else alike
    state.lasting = [*(each for each in state.lasting if each not in gone), lasting][-MOST_LASTING:]


def would_only_renew(context: Context, holder: Holder, clause: Clause, moment: Moment) -> bool:
    """Whether setting an effect off would leave things exactly as they are, since it is in force already."""
    effect = clause.effect
    if clause.instant or effect.repeat == "stack" or effect.each or effect.charges or clause.throws_dice:
        return False
    sheets = reached_by(context.game, holder, clause, moment) or []
    on = [ITSELF if sheet is holder.sheet else sheet.character.id for sheet in sheets if sheet]
    wanted = on if falls_on_some(clause) else []
    return bool(sheets) and any(each.on == wanted for each in left_by(context.game, clause))
