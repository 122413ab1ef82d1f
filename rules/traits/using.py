"""An executioner uses a trait, with a roll or without."""

from msgspec.structs import replace

from rules import limits
from rules.dice import count_sixes
from rules.documents.character import GROUP_OF
from rules.documents.trait import Cost
from rules.effects.words import give_up_trait
from rules.events.traits import CostSettled, TraitDiscarded, TraitUsed
from rules.names import tidy_line
from rules.state.scene import RollRecord
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.state.traits import Moment, Question, TraitUse
from rules.traits.clauses import HeldTrait
from rules.traits.conditions import find_record
from rules.traits.costs import NotAllowed, check_affordable, check_uses, pay_cost, return_cost
from rules.traits.firing import Report, set_off
from rules.traits.holders import Holder, count_use, holder_of, holders, note_use, shown_uses, uses_left
from rules.traits.questions import ask
from rules.traits.sixes import follow_stress_for_sixes
from rules.traits.targets import reached_by
from rules.turn import Turn


def begin_use(
    turn: Turn,
    sheet: Sheet,
    held: HeldTrait,
    use: TraitUse,
    *,
    rolls: bool,
    allowed: bool = False,
) -> TraitUsed:
    """Count it and pay for it. Returns the event, for the caller to put at the head of the card."""
    trait = held.trait
    if not allowed:
        check_uses(turn.game, held)
        check_affordable(sheet, held, use)
    count_use(turn, held)
    if not (rolls and trait.only_on_success):
        start = len(turn.public)
        pay_cost(turn, sheet, held, use)
        if rolls and use.paid.keys() - {"stress"}:  # the roll comes between the trait's name and its cost
            turn.public.insert(start, CostSettled(who=sheet.who, name=held.name, due=True))
    if trait.kind == "gear" and trait.cost.kit and trait.name not in sheet.now.kit_drawn:
        sheet.now.kit_drawn = [*sheet.now.kit_drawn[1 - limits.ENTRIES :], trait.name]
    return TraitUsed(
        name=held.name,
        who=sheet.who,
        text=trait.text,
        uses=shown_uses(turn.game, held),
        allowed=allowed,
        used_up=is_used_up(turn.game, held),
        up_to=trait.cost.up_to if use.bursts is None else 0,
        bursts=trait.cost.bursts,
    )


def is_used_up(game: Game, held: HeldTrait) -> bool:
    return held.trait.consumed and uses_left(game, held) == 0


def discard_used_up(turn: Turn, among: list[Holder]) -> None:
    """It waits for the hunt's end, since what a trait has set off lasts only while it is held."""
    for holder in among:
        for held in holder.traits:
            if (sheet := holder.sheet) and held.trait.kind in GROUP_OF and is_used_up(turn.game, held):
                for trait in sheet.held(GROUP_OF[held.trait.kind]):
                    if trait.id == held.trait.id:
                        give_up_trait(sheet, trait)
                        turn.emit(TraitDiscarded(who=sheet.who, name=held.name))


def use_without_roll(
    turn: Turn,
    sheet: Sheet,
    held: HeldTrait,
    use: TraitUse,
    ticked: list[str],
    *,
    allowed: bool,
    skipped: bool,
    note: str,
) -> None:
    holder = holder_of(turn.game, sheet)
    moment = Moment(name="use", about=[holder.key], ally=use.ally, ticked=ticked)
    effects = [each for each in held.at("use") if each.changes and not each.again]
    if not allowed and effects and all(reached_by(turn.game, holder, each, moment) == [] for each in effects):
        raise NotAllowed(held, "{trait} would do nothing now. `/lookup` says when it works.")
    waiting = {each.effect for each in turn.game.traits.lasting if each.until == "next roll"}
    if not allowed and any(each.changes_own_roll and each.ref in waiting for each in effects):
        raise NotAllowed(held, "{trait} is waiting for the next roll already, and does not stack.")
    used = begin_use(turn, sheet, held, use, rolls=False, allowed=allowed)
    used.skipped, used.note = held.trait.skip_roll if skipped else "", tidy_line(note)
    turn.lead_with(used)
    question = Question(moment=moment)
    report = Report(turn, holder, held)
    apply_use(report, question, moment, strict=not allowed)
    report.tell(introduced=True)
    ask(turn, holders(turn.game), question)


def begin_offered_use(turn: Turn, holder: Holder, held: HeldTrait, moment: Moment) -> TraitUse:
    """A box has been ticked for it. If it is for its holder's roll, that now counts as made with it."""
    assert holder.sheet is not None
    use = TraitUse(trait=held.ref, ally=moment.ally)
    record = None if moment.ally else find_record(turn.game, moment.roll)
    turn.lead_with(begin_use(turn, holder.sheet, held, use, rolls=record is not None))
    if record:
        record.uses.append(use)
        _settle_cost(turn, holder, held, use, record)
    return use


def apply_use(report: Report, question: Question, moment: Moment, *, strict: bool = False) -> None:
    """What waits for a box or a pick is added to the question."""
    held = report.held
    effects = held.open_at("use", moment.ticked)
    waiting = [each.ref for each in set_off(report, effects, moment, strict=strict)]
    question.waiting = list(dict.fromkeys((*question.waiting, *waiting)))
    note_use(report.turn.game, held)
    if moment.ally:
        question.picked[held.ref] = moment.ally


def finish_uses(turn: Turn, record: RollRecord, question: Question) -> None:
    """Once the dice of their roll are down."""
    for holder, held, use in _used_on(turn, record):
        _settle_cost(turn, holder, held, use, record)
        use.sixes = count_sixes(record.faces, record.pool)
        report = Report(turn, holder, held)
        apply_use(report, question, replace(question.moment, ally=use.ally))
        report.tell()


def follow_new_outcome(turn: Turn, record: RollRecord, question: Question) -> None:
    """What is paid follows the outcome, and so does what lasts. What happened once for the old one stays."""
    outcome, old = ("success", "failure") if record.successes else ("failure", "success")
    play = turn.game.traits
    for holder, held, use in _used_on(turn, record):
        _settle_cost(turn, holder, held, use, record)
        undone = {each.ref for each in held.effects if old in each.only}
        play.lasting = [each for each in play.lasting if each.effect not in undone]
        report, moment = Report(turn, holder, held), replace(question.moment, ally=use.ally)
        effects = [each for each in held.at("use") if outcome in each.only]
        question.waiting += [each.ref for each in set_off(report, effects, moment)]
        report.tell()


def follow_new_sixes(turn: Turn, record: RollRecord, question: Question) -> None:
    """What happens for each 6 happens for those that a reroll or a late die has added."""
    follow_stress_for_sixes(turn, record, question.moment)
    sixes, followed = count_sixes(record.faces, record.pool), {each.effect for each in record.for_sixes}
    for holder, held, use in _used_on(turn, record):
        if sixes > use.sixes:
            moment = replace(question.moment, ally=use.ally, sixes_counted=use.sixes)
            report, use.sixes = Report(turn, holder, held), sixes
            for_each = [each for each in held.at("use") if each.effect.each == "six" and each.instant]
            set_off(report, [each for each in for_each if each.ref not in followed], moment)
            report.tell()


def _used_on(turn: Turn, record: RollRecord) -> list[tuple[Holder, HeldTrait, TraitUse]]:
    if not record.uses:
        return []
    holder = holder_of(turn.game, turn.game.sheets[record.rollers[0].id])
    return [(holder, held, use) for use in record.uses if (held := holder.holdings.by_ref.get(use.trait))]


def _settle_cost(turn: Turn, holder: Holder, held: HeldTrait, use: TraitUse, record: RollRecord) -> None:
    sheet, due = holder.sheet, bool(record.successes)
    if sheet is None or not held.trait.only_on_success or held.trait.cost == Cost() or (due and use.paid):
        return
    turn.emit(CostSettled(who=sheet.who, name=held.name, due=due, returned=bool(use.paid)))
    if due:
        pay_cost(turn, sheet, held, use)
    else:
        return_cost(turn, sheet, use)
