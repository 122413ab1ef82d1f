"""What a roll does once its dice are down: slashes on its target, and the risk die."""

from msgspec.structs import replace

from rules.dice import count_sixes, is_within
from rules.effects.hooks import slash_hooks
from rules.effects.numbers import gain_pathos
from rules.effects.reactions import announce_open, foes_answering, open_reaction
from rules.effects.tension import raise_tension
from rules.events.rolls import ConsequenceOffered, Missed, NothingSlashed, SlashesChanged
from rules.state.modifier import Change, total
from rules.state.scene import RollRecord
from rules.state.sheet import MAX_PATHOS
from rules.turn import Turn


def slashes_for(hits: int, sixes: int, changes: list[Change]) -> tuple[int, list[Change]]:
    """A roll's slashes, and the changes that made them differ from its successes."""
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


def earn_slashes(turn: Turn, record: RollRecord) -> int:
    """What the roll puts on its target. The table is told why that differs from its successes."""
    hits = record.successes
    if not (hits and record.target):
        return 0
    earned, changes = slashes_for(hits, count_sixes(record.faces, record.pool), record.changes)
    if changes:
        turn.emit(SlashesChanged(changes=changes))
    if not earned:
        turn.emit(NothingSlashed(why="stopped"))
    return earned


def give_pathos_for_failure(turn: Turn, record: RollRecord) -> None:
    record.pathos = []
    for sheet in (turn.game.sheets[roller.id] for roller in record.rollers):
        if sheet.pathos < MAX_PATHOS:
            turn.emit(Missed(who=sheet.who))
            gain_pathos(turn, sheet)
            record.pathos.append(sheet.owner)


def follow_risk(turn: Turn, record: RollRecord, die: int) -> None:
    hunt = turn.hunt
    scene = hunt.scene
    record.risk, team = die, [turn.game.sheets[roller.id] for roller in record.rollers]
    if die in (1, 6):
        turn.reach("risk 1" if die == 1 else "risk 6", *team, roll=record.id)
    if die == 1:
        record.hooks = slash_hooks(turn, team, record.price)
        if not (record.in_fight or scene.kind == "briefing" or scene.risk_raised_tension):
            scene.risk_raised_tension = True
            record.tension = "filled" if raise_tension(turn, [*record.price, *record.hooks]) else "rose"
    if record.opposed:
        foes = foes_answering(hunt, record.foes, record.target)
        announce_open(turn, open_reaction(turn, record.id, die, list(record.rollers), foes))
    else:
        turn.emit(ConsequenceOffered(who=record.rollers[0], roll=record.id))
