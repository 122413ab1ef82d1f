"""Setting a trait's effects off. Each works once in an action, which is why every chain of them ends."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from rules.dice import count_sixes
from rules.documents.amount import as_sum
from rules.effects.harm import change_harm
from rules.events.traits import LastingChange, TraitFired, TraitFiredInSecret
from rules.refusal import Refusal
from rules.state.scene import Reaction, StressForSixes
from rules.state.sheet import Sheet
from rules.state.traits import Lasting, Moment
from rules.traits.amounts import Thrower
from rules.traits.changes import ON_THE_SCENE, Firing, change_sheet
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import find_hit
from rules.traits.holders import Holder, count_time, count_use, shown_uses
from rules.traits.maximums import move_maximum
from rules.traits.targets import reached_by, record_for
from rules.turn import Turn


def boxes_to_fire(clause: Clause) -> list[str]:
    return [box for box in (clause.choice, "" if clause.asks_later else clause.ask) if box]


class Report:
    """What one trait does in one go. It is told ahead of the numbers that it has moved."""

    def __init__(self, turn: Turn, holder: Holder, held: HeldTrait) -> None:
        self.turn, self.holder, self.held = turn, holder, held
        self.event = TraitFired(name=held.name, who=holder.who)
        self.applied = False
        self._start = len(turn.public)
        self._gates: dict[str, int] = {}

    def passes(self, clause: Clause, faces: tuple[int, ...]) -> bool:
        """Effects with the same `ask` share their d6."""
        if faces and clause.ask not in self._gates:
            self._gates[clause.ask] = self.turn.d6()
            self.event.gates.append(self._gates[clause.ask])
        return not faces or self._gates[clause.ask] in faces

    def tell(self, *, introduced: bool = False) -> None:
        """`introduced`: the card has just named the trait."""
        turn, event = self.turn, self.event
        moved = len(turn.public) > self._start
        event.missed = bool(event.gates) and not self.applied
        has_news = (
            event.ticked or event.gates or event.faces or event.lasting or event.reminders or event.failures
        )
        if not (has_news or moved):
            return
        if self.held.counts_by_itself:
            event.uses = shown_uses(turn.game, self.held)
        worth_a_line = has_news or not introduced
        if self.holder.sheet:
            if worth_a_line:
                turn.public.insert(self._start, event)
            return
        # A foe's boxes and reminders are for the Admin, even once its name is known.
        hidden = self.holder.hides(self.held)
        if has_news or (hidden and not introduced):
            turn.prompt(TraitFiredInSecret(fired=event))
        if hidden and moved:
            turn.public.insert(self._start, TraitFired(faces=event.faces))
        elif not hidden and worth_a_line and (moved or event.lasting):
            lasting = [replace(each, ask="") for each in event.lasting]
            turn.public.insert(self._start, TraitFired(name=event.name, faces=event.faces, lasting=lasting))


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
    """Returns those that wait for a box or a pick. If `strict`, what cannot be done refuses the whole action."""
    turn, holder = report.turn, report.holder
    waiting = []
    for each in effects:
        # A foe's effect is about one executioner at a time, so it works once for each.
        key = each.ref if holder.sheet else "/".join((each.ref, *moment.about, *moment.late))
        if key in turn.fired or not (each.instant or each.effect.remind or _lasts(each, moment)):
            continue
        sheets = reached_by(turn.game, holder, each, moment)
        if sheets and only_for and each.effect.on == "all":
            sheets = [sheet for sheet in sheets if sheet is only_for]
        if sheets == []:
            continue
        if sheets is None or not all(box in moment.ticked for box in boxes_to_fire(each)):
            waiting.append(each)
            continue
        turn.fired.add(key)
        if report.passes(each, () if each.asks_later else each.effect.die):
            _fire(report, each, moment, sheets, strict=strict, reaction=reaction)
            if each.held.counts_by_itself and not counted:
                count_use(turn, each.held)
    return waiting


def _lasts(clause: Clause, moment: Moment) -> bool:
    """A change that names no time is for the use's own roll. Failing that, it is for the next."""
    if moment.late and clause.lasts != "forever":  # it is in force already
        return False
    at_hand = clause.changes_own_roll or (clause.changes_one_roll and moment.ally in moment.about[:1])
    return bool(clause.standing) and not (at_hand and moment.roll)


def _fire(
    report: Report,
    clause: Clause,
    moment: Moment,
    sheets: list[Sheet | None],
    *,
    strict: bool,
    reaction: Reaction | None,
) -> None:
    turn, effect = report.turn, clause.effect
    report.applied = True
    if effect.remind:
        report.event.reminders.append(effect.remind if isinstance(effect.remind, str) else "")
        report.event.left_to_table += [effect.changes] if effect.changes else []
        return
    times = count_time(turn.game, clause) if effect.each == "time" else 1
    repeats, record = times, None
    if effect.each == "six":
        record = record_for(turn.game, clause, moment, sheets[0])
        repeats = count_sixes(record.faces, record.pool) - moment.sixes_counted if record else 0
    thrower, instant = Thrower(turn, report.holder.cat), clause.instant if repeats else []
    if moment.late:
        instant = [key for key in instant if key not in ON_THE_SCENE]
    amounts = thrower.values({key: clause.sums[key] for key in instant if key in clause.sums}, repeats)
    if "tag" in instant or "opponent" in instant:
        amounts["tag_length"] = thrower.value(as_sum(effect.tag_length))
    people = [sheet for sheet in sheets if sheet]
    if _lasts(clause, moment):
        rolled = thrower.values(
            {key: clause.sums[key] for key in clause.standing if key in clause.sums}, times
        )
        if clause.softens_a_hit and (hit := find_hit(turn.game, moment)):
            change_harm(turn, *hit, rolled["stress_taken"])
        else:
            _make_last(report, clause, moment, people, rolled)
    report.event.faces += thrower.faces
    firing = Firing(turn, report.holder, clause, moment, amounts, reaction)
    steps: list[Callable[[], None]] = []
    for key in instant:
        if key in ON_THE_SCENE:
            steps.append(partial(ON_THE_SCENE[key], firing, key))
        else:
            steps += [partial(change_sheet, firing, key, sheet) for sheet in people]
    for step in steps:
        attempt(report, step, strict=strict)
    if record and repeats >= 0 and clause.instant == ["stress"] and clause.sums["stress"].sign > 0:
        each = max(0, amounts["stress"] // repeats) if repeats else 0
        record.for_sixes.append(
            StressForSixes(effect=clause.ref, sixes=repeats, each=each, harms=firing.harms, ally=moment.ally)
        )


def attempt(report: Report, step: Callable[[], object], *, strict: bool) -> None:
    """A trait that works by itself must never block the action that set it off."""
    try:
        step()
    except Refusal as refusal:
        if strict:
            raise
        report.event.failures.append(str(refusal))


def _make_last(
    report: Report, clause: Clause, moment: Moment, sheets: list[Sheet], amounts: dict[str, int]
) -> None:
    turn, until = report.turn, clause.lasts or "next roll"
    if until == "forever":
        for sheet in sheets:
            for key, amount in amounts.items():
                move_maximum(turn, sheet, key, amount)
        return
    if until == "complication" and not moment.complication:
        until = "scene"  # as long as any complication could
    effect = clause.effect
    on_all = effect.on in ("all", "roller") and not (effect.at_least or effect.below)
    named = [] if on_all else sheets
    lasting = Lasting(
        effect=clause.ref,
        until=until,
        on=[sheet.character.id for sheet in named],
        amounts=amounts,
        ticked=until == "next roll" and clause.ask in moment.ticked,
        complication=moment.complication if until == "complication" else "",
    )
    play = turn.game.traits
    apart = "divert" in clause.changes  # each defence has its own
    kept = (
        other for other in play.lasting if other.effect != clause.ref or (apart and other.on != lasting.on)
    )
    play.lasting = [*kept, lasting]
    report.event.lasting.append(
        LastingChange(
            changes={key: amounts.get(key, clause.changes[key]) for key in clause.standing},
            until=until,
            on=[sheet.who for sheet in named],
            ask=effect.ask if clause.asks_later and not lasting.ticked else "",
        )
    )
