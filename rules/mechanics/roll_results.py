"""What a roll's dice lead to, and how that is put right when the roll later gets other dice or terms."""

from contextlib import suppress

from msgspec.structs import replace

from rules.context import Context
from rules.dice import EMPTY_POOL_DICE, MAX_ADVANTAGE, MOST_DICE_THROWN, count_sixes, is_within
from rules.events.fights import ReactionWithdrawn
from rules.events.rolls import (
    ConsequenceOffered,
    Missed,
    NothingSlashed,
    RiskRolled,
    SetupChanged,
    SlashesChanged,
)
from rules.events.traits import RollChanged
from rules.mechanics.hooks import hook_key, slash_hook, slash_hooks
from rules.mechanics.numbers import change_number, gain_pathos
from rules.mechanics.reactions import announce_open, foes_answering, open_reaction
from rules.mechanics.targets import slash_target
from rules.mechanics.tension import lower_tension, raise_tension
from rules.refusal import Refusal
from rules.state.hunt import Setup
from rules.state.modifier import Change, is_on, total
from rules.state.scene import Reaction, RollRecord
from rules.state.sheet import MAX_PATHOS, MAX_SKILL
from rules.state.table import Game

_OF_THE_RISK = ("risky", "worse_risk", "risk_die")


def slashes_for(hits: int, sixes: int, changes: list[Change]) -> tuple[int, list[Change]]:
    """Return the slashes that a roll with `hits` successes earns, and the changes that made the two differ."""
    counted = [
        replace(change, by=change.by * sixes) if change.each_six else change
        for change in changes
        if change.quantity in ("slashes", "max_slashes")
        and is_within(sixes, *change.sixes or (0, 0))
        and hits
    ]
    earned = max(0, hits + total(counted, "slashes"))
    told = [change for change in counted if change.quantity == "slashes" and change.by]
    caps = [change for change in counted if change.quantity == "max_slashes" and change.by < earned]
    lowest = sorted(caps, key=lambda change: change.by)[:1]
    return (lowest[0].by if lowest else earned), told + lowest


def earn_slashes(context: Context, record: RollRecord) -> int:
    """Return the slashes that a roll earns on its target, telling the table of anything that changed them."""
    hits = record.successes
    if not (hits and record.target):
        return 0
    earned, changes = slashes_for(hits, count_sixes(record.faces, record.pool), record.changes)
    if changes:
        context.emit(SlashesChanged(changes=changes))
    if not earned:
        context.emit(NothingSlashed(why="stopped"))
    return earned


def give_pathos_for_failure(context: Context, record: RollRecord) -> None:
    record.pathos = []
    for sheet in (context.game.sheets[roller.id] for roller in record.rollers):
        if sheet.pathos < MAX_PATHOS:
            context.emit(Missed(who=sheet.who))
            gain_pathos(context, sheet)
            record.pathos.append(sheet.owner)


def follow_risk(context: Context, record: RollRecord, die: int) -> None:
    """Apply a roll's risk die, which opens a reaction or offers a consequence.

    A 1 also slashes hooks, and may raise tension.
    """
    hunt = context.hunt
    scene = hunt.scene
    record.risk, team = die, [context.game.sheets[roller.id] for roller in record.rollers]
    if die in (1, 6):
        context.reach("risk 1" if die == 1 else "risk 6", *team, roll=record.id)
    if die == 1:
        record.hooks = slash_hooks(context, team, record.price)
        if not (record.in_fight or scene.kind == "briefing" or scene.risk_raised_tension):
            scene.risk_raised_tension = True
            record.tension = "filled" if raise_tension(context, [*record.price, *record.hooks]) else "rose"
    if record.opposed:
        foes = foes_answering(hunt, record.foes, record.target)
        announce_open(context, open_reaction(context, record.id, die, list(record.rollers), foes))
    else:
        context.emit(ConsequenceOffered(who=record.rollers[0], roll=record.id))


def reroll(context: Context, record: RollRecord, how: str) -> None:
    """Throw a roll's dice again and judge it anew.

    `how` is "all", "one die" for the lowest, or "extra die" to add one.
    """
    _check_open(context, record)
    before, faces = record.successes, list(record.faces)
    if how == "extra die":
        _resize(context, record, record.pool + 1)
        record.spare_dice = max(0, record.spare_dice)  # no penalty or limit takes it away again
        if record.most_dice is not None:
            record.most_dice += 1
    elif how == "one die":
        faces[faces.index(min(faces))] = context.d6()
        record.faces = faces
    else:
        record.faces = [context.d6() for _ in faces]
    record.rerolls += 1
    _rejudge(context, record, before, [])


def give_up(context: Context, record: RollRecord) -> None:
    """Make a roll count for nothing: it has no slashes, no pathos and, unless that has been spent, no risk die."""
    _check_open(context, record)
    before, record.given_up = record.successes, True
    _rejudge(context, record, before, [])
    _take_back_pathos(context, record)
    if record.risk is not None and not is_played_out(context.game, record):
        with suppress(Refusal):  # what it has set off stands
            _withdraw_risk(context, record)


def change_roll(context: Context, record: RollRecord, changes: list[Change]) -> None:
    """Judge a roll as if it had had these changes from the start. The dice that it keeps stay as they fell."""
    if terms := [change for change in changes if change.quantity not in _OF_THE_RISK]:
        _check_open(context, record)
        before = record.successes
        fitted = [fits for change in terms if (fits := _fitted(record, change))]
        if not fitted:
            raise Refusal("That roll can take no more dice.")
        added = sum(change.by for change in fitted if change.quantity in ("dice", "rating"))
        pool = record.pool + record.spare_dice + added
        _resize(context, record, pool if record.most_dice is None else min(pool, record.most_dice))
        record.spare_dice = pool - record.pool
        _rejudge(context, record, before, fitted)
    for change in changes:
        if change.quantity == "risky":
            set_risky(context, record, risky=change.by > 0)
        elif change.quantity == "worse_risk" and record.risk:
            _worsen_risk(context, record, record.risk)
        elif change.quantity == "risk_die" and record.risk not in (None, change.by):
            _withdraw_risk(context, record)
            context.emit(RiskRolled(die=change.by))
            follow_risk(context, record, change.by)


def _room_for_dice(record: RollRecord) -> int:
    """Return how many more advantage dice a recorded roll can take."""
    at_limit = record.most_dice is not None and record.pool >= record.most_dice
    return 0 if at_limit else MAX_ADVANTAGE - record.advantage


def set_risky(context: Context, record: RollRecord, *, risky: bool) -> None:
    """Make a finished roll risky by throwing its risk die, or not risky by withdrawing that die's results."""
    if risky and record.risk is None:
        die = context.d6()
        context.emit(RiskRolled(die=die))
        follow_risk(context, record, die)
    elif record.risk is not None and not risky:
        _withdraw_risk(context, record)


def flip_outcome(context: Context, record: RollRecord) -> None:
    """Correct the pathos, setup and traits of a roll that has turned from a failure into a success, or back.

    Spent pathos stays spent.
    """
    succeeded = bool(record.successes)
    if succeeded:
        _take_back_pathos(context, record)
    elif not record.given_up:
        give_pathos_for_failure(context, record)
    if record.purpose == "setup":
        setups, setup = context.hunt.setups, Setup(record.id, record.rollers[0], record.keeps_risk)
        if succeeded:
            setups.append(setup)
        elif setup in setups:
            setups.remove(setup)
        else:
            raise Refusal("That setup has been used since. Amend the roll that used it, or use `/undo`.")
        context.emit(SetupChanged(by=setup.by, how="ready" if succeeded else "withdrawn"))
    _reach_new_dice(context, record, flipped=True)


def _take_back_pathos(context: Context, record: RollRecord) -> None:
    for owner in record.pathos:
        change_number(context, context.game.sheets[owner], "pathos", -1)
    record.pathos = []


def _reach_new_dice(context: Context, record: RollRecord, *, flipped: bool) -> None:
    """Note the "new dice" moment for a changed roll, if any trait was used with it or set off by it."""
    if record.uses or record.applied:
        team = [context.game.sheets[roller.id] for roller in record.rollers]
        context.reach("new dice", *team, roll=record.id, ticked=record.ticked, flipped=flipped)


def _check_open(context: Context, record: RollRecord) -> None:
    """Refuse to change a roll that is settled, before anyone sees a die that cannot stand."""
    hunt = context.hunt
    if record.given_up:
        raise Refusal("That roll has been given up, so it can no longer change.")
    if record.purpose == "negate":
        raise Refusal("That roll has settled whether a threat lands, so it can no longer change.")
    if record.purpose == "setup" and record.successes and all(each.id != record.id for each in hunt.setups):
        raise Refusal("That setup has been used, so its roll can no longer change.")
    anomaly = hunt.anomaly(record.target)
    if _has_healed(context, record.target) or (
        anomaly.ending if anomaly else record.target and not hunt.tag(record.target)
    ):
        raise Refusal("What that roll was made against is gone, so it can no longer change.")


def _has_healed(context: Context, target: str) -> bool:
    """Whether a target is an anomaly that has retreated from this fight and healed since."""
    anomaly, fight = context.hunt.anomaly(target), context.hunt.scene.fight
    return bool(anomaly and fight and anomaly.key in fight.retreated and not anomaly.trapped)


def _fitted(record: RollRecord, change: Change) -> Change | None:
    """Record on a roll as much of a change as it has room for, and return that part, or None."""
    if change.quantity == "dice":
        by = min(change.by, _room_for_dice(record))
        record.advantage += max(0, by)
    elif change.quantity == "rating":
        by = max(-record.rating, min(change.by, max(0, MAX_SKILL - record.rating)))
        record.rating += by
    elif change.quantity == "max_dice":
        record.most_dice = change.by if record.most_dice is None else min(change.by, record.most_dice)
        return change
    else:
        record.chosen.append(change)
        return change
    return replace(change, by=by) if by else None


def _resize(context: Context, record: RollRecord, pool: int) -> None:
    """Change a roll's pool size, keeping its first dice and throwing any new ones.

    Of an empty pool's two dice only the first stays, which is as fair as any die.
    """
    pool = max(0, min(MOST_DICE_THROWN, pool))
    if pool != record.pool:
        count = pool or EMPTY_POOL_DICE
        kept = record.faces[: min(count, record.pool or 1)]
        record.faces, record.pool = kept + [context.d6() for _ in range(count - len(kept))], pool


def _rejudge(context: Context, record: RollRecord, before: int, changes: list[Change]) -> None:
    """Report a changed roll, and bring its pathos, traits and slashes in line.

    `before` is its earlier number of successes.
    """
    context.emit(
        RollChanged(
            roller=record.rollers[0],
            faces=list(record.faces),
            pool=record.pool,
            hard=is_on(record.changes, "hard"),
            successes=record.successes,
            successes_before=before,
            changes=changes,
            roll=record.id,
            given_up=record.given_up,
        )
    )
    if bool(before) != bool(record.successes):
        flip_outcome(context, record)
    else:
        _reach_new_dice(context, record, flipped=False)
    move_slashes(context, record, record.target)


def _worsen_risk(context: Context, record: RollRecord, first: int) -> None:
    """Throw a second risk die for a roll, and use it in place of the first if it is lower."""
    second = context.d6()
    if second < first:
        _withdraw_risk(context, record)
    context.emit(RiskRolled(die=min(first, second), dropped=max(first, second)))
    if second < first:
        follow_risk(context, record, second)


def move_slashes(context: Context, record: RollRecord, old_target: str) -> None:
    """Correct the tags after a roll's result or target has changed, taking back its old slashes and making the new."""
    hunt = context.hunt
    earned = earn_slashes(context, record)
    if (earned, record.target) == (record.slashes, old_target):
        return
    if _has_healed(context, old_target):
        raise Refusal("The anomaly has retreated and healed since. Use `/anomaly slash` or `/undo`.")
    record.slashes = earned
    kept = min(record.landed, record.slashes) if record.target == old_target else 0
    freed, record.landed = record.landed - kept, kept
    for other in hunt.scene.rolls:  # slashes that did not fit before may fit now
        if other is not record and other.target == old_target:
            fitted = min(freed, other.slashes - other.landed)
            other.landed += fitted
            freed -= fitted
    if freed:
        slash_target(context, old_target, -freed)
    if record.slashes > kept:
        record.landed += slash_target(context, record.target, record.slashes - kept)


def untouched_reaction(context: Context, record: RollRecord) -> Reaction | None:
    """Return the reaction that a roll opened, unless it has been countered or answered."""
    fight = context.hunt.scene.fight
    for reaction in fight.reactions if fight else ():
        if reaction.id == record.id and reaction.is_open and not reaction.countered:
            return reaction
    return None


def is_played_out(game: Game, record: RollRecord) -> bool:
    """Whether the Admin has spent a roll's risk die on a reaction."""
    fight = game.hunt.scene.fight if game.hunt else None
    waiting = fight and any(each.id == record.id and each.is_open for each in fight.reactions)
    return record.opposed and record.risk is not None and not waiting


def _withdraw_risk(context: Context, record: RollRecord) -> None:
    """Take back what a roll's risk die did: its reaction, tension and hook slashes.

    It refuses once any of those has had consequences.
    """
    if record.opposed:
        reaction = untouched_reaction(context, record)
        if reaction is None:
            raise Refusal(
                "Its reaction has been countered or answered. Amend the harm that it did, or `/undo`."
            )
        context.fight.reactions.remove(reaction)
        context.emit(ReactionWithdrawn(number=reaction.number))
    if record.tension:
        if record.tension == "filled":
            raise Refusal(
                "Its risk die raised tension, which has filled. Use `/undo`, or `/pressure change:-1`."
            )
        lower_tension(context, 1)
        context.hunt.scene.risk_raised_tension = False
    for roller in record.rollers:
        sheet = context.game.sheets[roller.id]
        for hook in sheet.now.hooks:
            if hook_key(sheet, hook) in record.hooks:
                if hook.due:
                    raise Refusal(
                        "Its risk die slashed a hook that has come due. Use `/undo`, or `/hook slash`."
                    )
                slash_hook(context, sheet, hook, -1)
    record.risk, record.tension, record.hooks = None, "", []
