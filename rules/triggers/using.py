"""An executioner uses a trait, with a roll or without, and what it did follows that roll's dice."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from rules import limits
from rules.catalogue.describing import describe_scale, own_text, summary
from rules.context import Context
from rules.dice import count_sixes
from rules.documents.character import GROUP_OF
from rules.documents.trait import Cost
from rules.events.traits import CostSettled, TraitDiscarded, TraitUsed
from rules.mechanics.characters import give_up_trait
from rules.names import tidy_line
from rules.state.scene import RollRecord
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Applied, Moment, Question, TraitUse
from rules.traits.clauses import Clause, HeldTrait
from rules.traits.conditions import fits_dice
from rules.traits.in_force import left_by, spend
from rules.traits.index import Holder, holder_of, holders, index_of, sheet_by_key
from rules.traits.recipients import pickable, reached_by
from rules.traits.rolling import cat_changes, changed_cat
from rules.traits.uses import count_use, is_used_up, note_use, shown_uses, state_of
from rules.triggers.costs import NotAllowed, check_usable, pay_cost, return_cost
from rules.triggers.firing import Report, set_off, would_only_renew
from rules.triggers.instant_changes import instant_change
from rules.triggers.questions import ask

_NONE_TICKED = "{trait} would do nothing with none of its boxes ticked."


def begin_use(context: Context, sheet: Sheet, held: HeldTrait, use: TraitUse, *, rolls: bool) -> TraitUsed:
    """Count a use and pay for it. Return its event, for the caller to put at the head of the card."""
    trait = held.trait
    if not use.allowed:
        check_usable(context.game, sheet, held, use)
    count_use(context, held)
    if not (rolls and trait.only_on_success):
        start = len(context.public)
        pay_cost(context, sheet, held, use)
        if rolls and use.paid.keys() - {"stress"}:  # the roll comes between the trait's name and its cost
            context.public.insert(start, CostSettled(who=sheet.who, name=held.name, due=True))
    if trait.kind == "gear" and trait.cost.kit and trait.name not in sheet.now.kit_drawn:
        sheet.now.kit_drawn = [*sheet.now.kit_drawn[1 - limits.ENTRIES :], trait.name]
    cat = changed_cat(sheet, use.cat)
    return TraitUsed(
        name=held.name,
        who=sheet.who,
        text=summary(trait, cat) if rolls else own_text(trait, cat) or trait.gist,
        scale=describe_scale(trait.scale, cat),
        uses=shown_uses(context.game, held),
        allowed=use.allowed,
        used_up=is_used_up(context.game, held),
        up_to=trait.cost.up_to if use.bursts is None else 0,
        bursts=trait.cost.bursts,
        cat=cat if use.cat else None,
    )


def use_without_roll(
    context: Context,
    sheet: Sheet,
    held: HeldTrait,
    use: TraitUse,
    ticked: list[str],
    *,
    skipped: bool,
    note: str,
    declined: Sequence[str] = (),
) -> None:
    """Use a trait that makes no roll now: pay for it, set off its effects, and ask what is left open.

    `declined` has the boxes that its user was shown and left empty, which are not asked again.
    """
    game, holder = context.game, holder_of(context.game, sheet)
    boosts = cat_changes(game, sheet, [held], ticked) if held.trait.kind == "power" else []
    boosts = [each for each in boosts if each.clause.held is not held or each.clause.effect.this_use]
    use.cat = sum(active.amount(game, "cat") for active in boosts)
    moment = Moment(name="use", about=[holder.key], ally=use.ally, ticked=ticked, cat=use.cat)
    if not use.allowed:
        check_usable(game, sheet, held, use)
        _check_not_in_vain(context, holder, held, moment, declined)
    used = begin_use(context, sheet, held, use, rolls=False)
    used.skipped, used.note = held.trait.skip_roll if skipped else "", tidy_line(note)
    context.lead_with(used)
    spend(context, (active.clause.ref for active in boosts), "next roll", held.defiance)
    question, report = Question(moment=moment), Report(context, holder, held)
    apply_use(report, question, moment, declined, strict=not use.allowed)
    report.tell(introduced=True)
    ask(context, question)


def _check_not_in_vain(
    context: Context, holder: Holder, held: HeldTrait, moment: Moment, declined: Sequence[str]
) -> None:
    """Refuse a use that is meant to change a number, and would not."""
    effects = [each for each in held.open_at("use", moment.ticked) if each.changes and not each.again]
    reaching = [each for each in effects if reached_by(context.game, holder, each, moment) != []]
    if effects and not reaching:
        raise NotAllowed(held, "{trait} would do nothing now. `/lookup` says when it works.")
    if effects and all(each.softens_a_hit and set(each.boxes_to_fire) & {*declined} for each in effects):
        raise NotAllowed(held, _NONE_TICKED)
    _check_something_to_mend(context.game, holder, held, moment, declined)
    renewed = [each for each in reaching if would_only_renew(context, holder, each, moment)]
    if any(each.changes_own_roll for each in renewed):
        raise NotAllowed(held, "{trait} is waiting for the next roll already, and does not stack.")
    if renewed and renewed == reaching:
        raise NotAllowed(held, "{trait} is in force already, and does not stack.")


def _check_something_to_mend(
    game: Game, holder: Holder, held: HeldTrait, moment: Moment, declined: Sequence[str]
) -> None:
    """Refuse the use of a trait that only mends, if it would be spent and mend nothing.

    One with words of its own may be wanted for what those say, so it is let through unless it gets used up.
    """
    if held.trait.text and not held.trait.consumed:
        return
    effects = [each for each in held.open_at("use", moment.ticked) if not each.only_lowers_maximums]
    for clause in effects:
        if clause.standing or not clause.instant or not clause.personal:
            return
        reached = reached_by(game, holder, clause, moment)
        sheets = pickable(game, holder, clause, moment) if reached is None else filter(None, reached)
        left = [
            instant_change(key).left_to_mend(sheet, clause.changes[key])
            for sheet in sheets
            for key in clause.instant
        ]
        if None in left or (any(left) and not set(clause.boxes_to_fire) & {*declined}):
            return
    if effects and all(set(each.boxes_to_fire) & {*declined} for each in effects):
        raise NotAllowed(held, _NONE_TICKED)
    if effects:
        raise NotAllowed(held, "{trait} has nothing to mend now, so it is not spent.")


def apply_use(
    report: Report, question: Question, moment: Moment, declined: Sequence[str], *, strict: bool = False
) -> None:
    """Set off a use's effects, and add to the question those that wait for a box or a pick."""
    held = report.held
    waiting = set_off(report, held.open_at("use", moment.ticked), moment, strict=strict)
    question.waiting += [
        each.ref for each in waiting if not any(box in declined for box in each.boxes_to_fire)
    ]
    note_use(report.context.game, held)
    if moment.ally:
        question.picked[held.ref] = moment.ally


def finish_uses(context: Context, record: RollRecord, question: Question) -> None:
    """Set off the traits that were used with a finished roll, and charge any cost that is due on a success."""
    for holder, held, use in _used_on(context, record):
        settle_cost(context, holder, held, use, record)
        use.successes = record.successes
        report = Report(context, holder, held)
        apply_use(report, question, _for_use(question.moment, use), record.declined)
        report.tell()


def follow_new_dice(context: Context, record: RollRecord, question: Question) -> None:
    """Make what traits did and cost agree with a roll that has changed. The new result is the one that counts."""
    moment = question.moment
    for ref in dict.fromkeys(each.effect for each in record.applied):
        if known := index_of(context.game).effect(ref):
            _follow_applied(Report(context, known[0], known[1].held), known[1], record, moment)
    for holder, held, use in _used_on(context, record):
        for clause in held.at("use"):
            for lasting in state_of(context.game, held).lasting if clause.effect.charges else ():
                if lasting.effect == clause.position and lasting.charges is not None:
                    lasting.charges += record.successes - use.successes
        use.successes = record.successes
        if moment.flipped:
            settle_cost(context, holder, held, use, record)
            question.waiting += _follow_outcome(Report(context, holder, held), record, _for_use(moment, use))


def _follow_outcome(report: Report, record: RollRecord, moment: Moment) -> list[str]:
    """End what a use left for the old outcome, and set off what it does for the new one."""
    game, held = report.context.game, report.held
    outcome, old = ("success", "failure") if record.successes else ("failure", "success")
    for clause in held.effects:
        for lasting in left_by(game, clause)[-1:] if old in clause.only else ():
            state_of(game, held).lasting.remove(lasting)
    waiting = set_off(report, [each for each in held.at("use") if outcome in each.only], moment)
    report.tell()
    return [each.ref for each in waiting]


def _follow_applied(report: Report, clause: Clause, record: RollRecord, moment: Moment) -> None:
    """Take back what one effect did for dice that are gone, and repeat it for new 6s without asking again."""
    done = [each for each in record.applied if each.effect == clause.ref]
    if not fits_dice(clause, record):
        for applied in done:
            if applied.sixes or clause.effect.each != "six":
                _take_back(report, applied, applied.amount)
            record.applied.remove(applied)
    elif clause.effect.each == "six":
        sixes = count_sixes(record.faces, record.pool)
        for change in dict.fromkeys((each.key, each.on) for each in done):
            same = [each for each in done if (each.key, each.on) == change]
            counted = sum(each.sixes for each in same)
            if sixes > counted:
                again = replace(
                    moment, ally=done[0].ally, ticked=[*clause.boxes_to_fire], sixes_counted=counted
                )
                set_off(report, [clause], again, counted=True)
            for applied in reversed(same):
                if (lost := min(applied.sixes, counted - sixes)) > 0:
                    counted -= lost
                    # A change that has no amount, such as a hook, stands while one of its 6s does.
                    stands = lost < applied.sixes and not instant_change(applied.key).is_amount
                    if stands or _take_back(report, applied, int(applied.amount * lost / applied.sixes)):
                        applied.sixes -= lost
    report.tell()


def _take_back(report: Report, applied: Applied, amount: int) -> bool:
    """Undo `amount` of a change that a roll's old dice set off, and return whether that worked."""
    kind, sheet = instant_change(applied.key), sheet_by_key(report.context.game, applied.on)
    if sheet is None or (kind.is_amount and not amount):
        return True
    left = replace(applied, amount=applied.amount - amount)
    if done := report.attempt(partial(kind.take_back, report.context, sheet, left, amount)):
        applied.amount = left.amount
    return done


def _for_use(moment: Moment, use: TraitUse) -> Moment:
    """Return a copy of a moment with this use's ally, CAT and defiance."""
    return replace(moment, ally=use.ally, cat=use.cat, defiance=use.defiance)


def _used_on(context: Context, record: RollRecord) -> list[tuple[Holder, HeldTrait, TraitUse]]:
    """Return the traits that were used with a roll and are still held, each with its holder and use."""
    known = [(index_of(context.game).trait(use.trait), use) for use in record.uses]
    return [(*found, use) for found, use in known if found]


def settle_cost(context: Context, holder: Holder, held: HeldTrait, use: TraitUse, record: RollRecord) -> None:
    """Charge or give back a cost that is due only on a success."""
    sheet, due = holder.sheet, bool(record.successes)
    if sheet is None or not held.trait.only_on_success or held.trait.cost == Cost() or (due and use.paid):
        return
    start, returned = len(context.public), bool(use.paid)
    if due:
        pay_cost(context, sheet, held, use)
    else:
        return_cost(context, sheet, use)
    if use.paid or not due:
        context.public.insert(start, CostSettled(who=sheet.who, name=held.name, due=due, returned=returned))


def discard_used_up(context: Context) -> None:
    """Take consumed traits off their sheets as a hunt ends. Until then, what they have set off can still last."""
    for sheet in (holder.sheet for holder in holders(context.game) if holder.sheet):
        for kind, group in GROUP_OF.items() if sheet.used_up else ():
            for trait in sheet.held(group):
                if f"{kind}/{trait.id}" in sheet.used_up:
                    give_up_trait(sheet, trait)
                    context.emit(TraitDiscarded(who=sheet.who, name=trait.name))
        sheet.used_up = []
