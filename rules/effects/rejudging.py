"""A roll that is already made gets other dice or other terms, and what followed from it is put right."""

from contextlib import suppress

from msgspec.structs import replace

from rules.dice import EMPTY_POOL_DICE, MAX_ADVANTAGE, MOST_DICE_THROWN
from rules.effects.hooks import hook_key, slash_hook
from rules.effects.numbers import change_number
from rules.effects.rolls import earn_slashes, follow_risk, give_pathos_for_failure
from rules.effects.targets import slash_target
from rules.effects.tension import lower_tension
from rules.events.conflict import ReactionWithdrawn
from rules.events.rolls import RiskRolled, SetupChanged
from rules.events.traits import RollChanged
from rules.refusal import Refusal
from rules.state.hunt import Setup
from rules.state.modifier import Change, is_on
from rules.state.scene import Reaction, RollRecord
from rules.state.sheet import MAX_SKILL
from rules.state.table import Game
from rules.turn import Turn

_OF_THE_RISK = ("risky", "worse_risk", "risk_die")


def reroll(turn: Turn, record: RollRecord, how: str) -> None:
    """Throw "all" of a roll's action dice again, or "one die", the lowest, or add an "extra die"."""
    _check_open(turn, record)
    before, faces = record.successes, list(record.faces)
    if how == "extra die":
        _resize(turn, record, record.pool + 1)
        record.spare_dice = max(0, record.spare_dice)  # no penalty or limit takes it away again
        if record.most_dice is not None:
            record.most_dice += 1
    elif how == "one die":
        faces[faces.index(min(faces))] = turn.d6()
        record.faces = faces
    else:
        record.faces = [turn.d6() for _ in faces]
    record.rerolls += 1
    _rejudge(turn, record, before, [])


def give_up(turn: Turn, record: RollRecord) -> None:
    """Make a roll count for nothing: it has no slashes, no pathos and, unless that has been spent, no risk die."""
    _check_open(turn, record)
    before, record.given_up = record.successes, True
    _rejudge(turn, record, before, [])
    _take_back_pathos(turn, record)
    if record.risk is not None and not is_played_out(turn.game, record):
        with suppress(Refusal):  # what it has set off stands
            _withdraw_risk(turn, record)


def change_roll(turn: Turn, record: RollRecord, changes: list[Change]) -> None:
    """Judge a roll as if it had had these changes from the start. The dice that it keeps stay as they fell."""
    if terms := [change for change in changes if change.quantity not in _OF_THE_RISK]:
        _check_open(turn, record)
        before = record.successes
        fitted = [fits for change in terms if (fits := _fitted(record, change))]
        if not fitted:
            raise Refusal("That roll can take no more dice.")
        added = sum(change.by for change in fitted if change.quantity in ("dice", "rating"))
        pool = record.pool + record.spare_dice + added
        _resize(turn, record, pool if record.most_dice is None else min(pool, record.most_dice))
        record.spare_dice = pool - record.pool
        _rejudge(turn, record, before, fitted)
    for change in changes:
        if change.quantity == "risky":
            set_risky(turn, record, risky=change.by > 0)
        elif change.quantity == "worse_risk" and record.risk:
            _worsen_risk(turn, record, record.risk)
        elif change.quantity == "risk_die" and record.risk not in (None, change.by):
            _withdraw_risk(turn, record)
            turn.emit(RiskRolled(die=change.by))
            follow_risk(turn, record, change.by)


def _room_for_dice(record: RollRecord) -> int:
    at_limit = record.most_dice is not None and record.pool >= record.most_dice
    return 0 if at_limit else MAX_ADVANTAGE - record.advantage


def set_risky(turn: Turn, record: RollRecord, *, risky: bool) -> None:
    if risky and record.risk is None:
        die = turn.d6()
        turn.emit(RiskRolled(die=die))
        follow_risk(turn, record, die)
    elif record.risk is not None and not risky:
        _withdraw_risk(turn, record)


def flip_outcome(turn: Turn, record: RollRecord) -> None:
    """Put right what follows from a roll that has turned into a success or a failure. Spent pathos stays spent."""
    succeeded = bool(record.successes)
    if succeeded:
        _take_back_pathos(turn, record)
    elif not record.given_up:
        give_pathos_for_failure(turn, record)
    if record.purpose == "setup":
        setups, setup = turn.hunt.setups, Setup(record.id, record.rollers[0], record.keeps_risk)
        if succeeded:
            setups.append(setup)
        elif setup in setups:
            setups.remove(setup)
        else:
            raise Refusal("That setup has been used since. Amend the roll that used it, or use `/undo`.")
        turn.emit(SetupChanged(by=setup.by, how="ready" if succeeded else "withdrawn"))
    _tell_traits(turn, record, flipped=True)


def _take_back_pathos(turn: Turn, record: RollRecord) -> None:
    for owner in record.pathos:
        change_number(turn, turn.game.sheets[owner], "pathos", -1)
    record.pathos = []


def _tell_traits(turn: Turn, record: RollRecord, *, flipped: bool) -> None:
    if record.uses or record.applied:
        team = [turn.game.sheets[roller.id] for roller in record.rollers]
        turn.reach("new dice", *team, roll=record.id, ticked=record.ticked, flipped=flipped)


def _check_open(turn: Turn, record: RollRecord) -> None:
    """Refuse to change a roll that is settled, before anyone sees a die that cannot stand."""
    hunt = turn.hunt
    if record.given_up:
        raise Refusal("That roll has been given up, so it can no longer change.")
    if record.purpose == "negate":
        raise Refusal("That roll has settled whether a threat lands, so it can no longer change.")
    if record.purpose == "setup" and record.successes and all(each.id != record.id for each in hunt.setups):
        raise Refusal("That setup has been used, so its roll can no longer change.")
    anomaly = hunt.anomaly(record.target)
    if _has_healed(turn, record.target) or (
        anomaly.ending if anomaly else record.target and not hunt.tag(record.target)
    ):
        raise Refusal("What that roll was made against is gone, so it can no longer change.")


def _has_healed(turn: Turn, target: str) -> bool:
    anomaly, fight = turn.hunt.anomaly(target), turn.hunt.scene.fight
    return bool(anomaly and fight and anomaly.key in fight.retreated and not anomaly.trapped)


def _fitted(record: RollRecord, change: Change) -> Change | None:
    """As much of a change as the roll has room for, which is noted on the roll."""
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


def _resize(turn: Turn, record: RollRecord, pool: int) -> None:
    """The first dice stay. Of an empty pool's two that is the first alone, which is as fair as any die."""
    pool = max(0, min(MOST_DICE_THROWN, pool))
    if pool != record.pool:
        count = pool or EMPTY_POOL_DICE
        kept = record.faces[: min(count, record.pool or 1)]
        record.faces, record.pool = kept + [turn.d6() for _ in range(count - len(kept))], pool


def _rejudge(turn: Turn, record: RollRecord, before: int, changes: list[Change]) -> None:
    turn.emit(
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
        flip_outcome(turn, record)
    else:
        _tell_traits(turn, record, flipped=False)
    move_slashes(turn, record, record.target)


def _worsen_risk(turn: Turn, record: RollRecord, first: int) -> None:
    second = turn.d6()
    if second < first:
        _withdraw_risk(turn, record)
    turn.emit(RiskRolled(die=min(first, second), dropped=max(first, second)))
    if second < first:
        follow_risk(turn, record, second)


def move_slashes(turn: Turn, record: RollRecord, old_target: str) -> None:
    hunt = turn.hunt
    earned = earn_slashes(turn, record)
    if (earned, record.target) == (record.slashes, old_target):
        return
    if _has_healed(turn, old_target):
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
        slash_target(turn, old_target, -freed)
    if record.slashes > kept:
        record.landed += slash_target(turn, record.target, record.slashes - kept)


def untouched_reaction(turn: Turn, record: RollRecord) -> Reaction | None:
    fight = turn.hunt.scene.fight
    for reaction in fight.reactions if fight else ():
        if reaction.id == record.id and reaction.is_open and not reaction.countered:
            return reaction
    return None


def is_played_out(game: Game, record: RollRecord) -> bool:
    """Whether the Admin has spent a roll's risk die on a reaction."""
    fight = game.hunt.scene.fight if game.hunt else None
    waiting = fight and any(each.id == record.id and each.is_open for each in fight.reactions)
    return record.opposed and record.risk is not None and not waiting


def _withdraw_risk(turn: Turn, record: RollRecord) -> None:
    if record.opposed:
        reaction = untouched_reaction(turn, record)
        if reaction is None:
            raise Refusal(
                "Its reaction has been countered or answered. Amend the harm that it did, or `/undo`."
            )
        turn.fight.reactions.remove(reaction)
        turn.emit(ReactionWithdrawn(number=reaction.number))
    if record.tension:
        if record.tension == "filled":
            raise Refusal(
                "Its risk die raised tension, which has filled. Use `/undo`, or `/pressure change:-1`."
            )
        lower_tension(turn, 1)
        turn.hunt.scene.risk_raised_tension = False
    for roller in record.rollers:
        sheet = turn.game.sheets[roller.id]
        for hook in sheet.now.hooks:
            if hook_key(sheet, hook) in record.hooks:
                if hook.due:
                    raise Refusal(
                        "Its risk die slashed a hook that has come due. Use `/undo`, or `/hook slash`."
                    )
                slash_hook(turn, sheet, hook, -1)
    record.risk, record.tension, record.hooks = None, "", []
