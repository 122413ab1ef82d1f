"""The anomaly's execution tag: slashes, retreat, healing and mercy."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.documents.plan import TRAUMAS, Plan
from rules.effects.fight_end import offer_fight_end
from rules.effects.pictures import portrait_of
from rules.events.hunt import AnomalyChanged, AnomalyHealed, AnomalyKnown, MercyReached
from rules.events.tags import TagChanged, TagShown
from rules.refusal import Refusal
from rules.state.hunt import Anomaly, Hunt
from rules.traits.uses import is_awaited
from rules.turn import Turn

RETREAT_SLASHES = 4


def tag_length(turn: Turn, anomaly: Anomaly) -> int:
    return turn.hunt.execution_length(anomaly, turn.settings.execution_base)


def position_of(plan: Plan, which: str | None) -> int:
    if which is None and len(plan.anomalies) > 1:
        raise Refusal("This hunt has two anomalies. Say which one with `which`.")
    position = int((which or "").upper() == "B")
    if position >= len(plan.anomalies):
        raise Refusal("This hunt has one anomaly. Leave out `which`.")
    return position


def which_anomaly(hunt: Hunt, which: str | None) -> Anomaly:
    return hunt.anomalies[position_of(hunt.plan, which)]


def find_trauma(hunt: Hunt, number: int) -> tuple[Anomaly, int]:
    """Traumas are numbered through both anomalies. Returns the anomaly, and the index among its own."""
    count = TRAUMAS * len(hunt.anomalies)
    if not 1 <= number <= count:
        raise Refusal("This hunt's traumas are numbered 1 to {count}.", count=count)
    position, index = divmod(number - 1, TRAUMAS)
    return hunt.anomalies[position], index


def introduce(turn: Turn, anomaly: Anomaly) -> None:
    turn.emit(introduction(turn.hunt.plan, anomaly))


def introduction(plan: Plan, anomaly: Anomaly) -> AnomalyKnown:
    profile = plan.anomalies[anomaly.index]
    return AnomalyKnown(
        type=profile.type_name,
        theme=profile.archetype.theme,
        questions=[profile.question(index) for index in range(TRAUMAS)],
        first_number=anomaly.trauma_number(0),
        letter=anomaly.key if len(plan.anomalies) > 1 else "",
    )


def enter_fight(turn: Turn, anomaly: Anomaly) -> None:
    hunt, fight = turn.hunt, turn.fight
    fight.anomalies = sorted({*fight.anomalies, anomaly.key})
    fight.retreated = [key for key in fight.retreated if key != anomaly.key]
    anomaly.fought = True
    anomaly.taken = 0
    if anomaly.healing and hunt.scene.kind == "execution":
        before = anomaly.slashes
        heal(turn, anomaly)
        _report(turn, anomaly, before)
    else:
        turn.emit(
            TagShown(
                kind="execution",
                name=hunt.execution_name(anomaly),
                slashes=anomaly.slashes,
                length=tag_length(turn, anomaly),
            )
        )
    turn.public += portrait_of(hunt.profile(anomaly))
    anomaly.healing = anomaly.trapped = False
    settle_anomaly(turn, anomaly)


def heal(turn: Turn, anomaly: Anomaly) -> None:
    dice = [turn.d3() for _ in range(2 if anomaly.slashes >= tag_length(turn, anomaly) else 1)]
    anomaly.slashes = max(0, anomaly.slashes - sum(dice))
    turn.emit(AnomalyHealed(letter=turn.hunt.letter(anomaly), dice=dice))


def slash_anomaly(turn: Turn, anomaly: Anomaly, change: int) -> int:
    """Returns how many slashes fitted. A negative change corrects, and can take back a retreat or mercy."""
    if anomaly.ending:
        raise Refusal("That anomaly has been dealt with. `/undo` takes that back.")
    before = anomaly.slashes
    anomaly.slashes = max(0, min(tag_length(turn, anomaly), before + change))
    anomaly.taken = max(0, anomaly.taken + anomaly.slashes - before)
    _report(turn, anomaly, before)
    if change < 0:
        _take_back(turn, anomaly)
    if anomaly.slashes > before:
        turn.reach("slashed", foe=anomaly.key)
    if before < anomaly.slashes == tag_length(turn, anomaly) and is_awaited(turn.game, "tag full"):
        turn.reach("tag full", foe=anomaly.key)  # it is settled once traits have answered that
    else:
        settle_anomaly(turn, anomaly)
    return anomaly.slashes - before


def mend_anomaly(turn: Turn, anomaly: Anomaly, slashes: int) -> None:
    """Unlike a correction, this takes back neither a retreat nor mercy."""
    if not (anomaly.at_mercy or anomaly.ending) and anomaly.slashes and slashes:
        before, anomaly.slashes = anomaly.slashes, max(0, anomaly.slashes - slashes)
        if anomaly.fought:
            _report(turn, anomaly, before)


@contextmanager
def resizing(turn: Turn) -> Iterator[None]:
    """Wrap whatever changes the length of execution tags: pressure, CAT, settings, a second anomaly."""
    hunt = turn.game.running
    before = (
        [(anomaly, anomaly.slashes, tag_length(turn, anomaly)) for anomaly in hunt.anomalies] if hunt else []
    )
    yield
    for anomaly, slashes, length in before:
        new_length = tag_length(turn, anomaly)
        anomaly.slashes = min(anomaly.slashes, new_length)
        if (slashes, length) != (anomaly.slashes, new_length) and anomaly.fought and not anomaly.ending:
            _report(turn, anomaly, slashes, length)
            settle_anomaly(turn, anomaly)


def _report(turn: Turn, anomaly: Anomaly, before: int, length_before: int | None = None) -> None:
    name, length = turn.hunt.execution_name(anomaly), tag_length(turn, anomaly)
    event = TagChanged(
        kind="execution",
        name=name,
        before=before,
        after=anomaly.slashes,
        length=length,
        length_before=length_before,
    )
    # The tag's length gives away the CAT, so it is the Admin's secret until the first fight.
    (turn.emit if anomaly.fought else turn.confirm)(event)


def _driven_off(turn: Turn, anomaly: Anomaly) -> bool:
    return anomaly.taken >= RETREAT_SLASHES or anomaly.slashes >= tag_length(turn, anomaly)


def settle_anomaly(turn: Turn, anomaly: Anomaly) -> None:
    hunt = turn.hunt
    if anomaly not in hunt.fighting():
        return
    if hunt.scene.kind == "execution":
        if anomaly.slashes >= tag_length(turn, anomaly):
            anomaly.at_mercy = True
            turn.emit(
                MercyReached(
                    hunt=hunt.id, key=anomaly.key, letter=hunt.letter(anomaly), admin=turn.desk.admin
                )
            )
    elif _driven_off(turn, anomaly):
        anomaly.trapped = anomaly.healing = True
        turn.fight.retreated.append(anomaly.key)
        turn.emit(AnomalyChanged(letter=hunt.letter(anomaly), how="retreated"))
        offer_fight_end(turn)


def _take_back(turn: Turn, anomaly: Anomaly) -> None:
    hunt = turn.hunt
    fight = hunt.scene.fight
    if anomaly.at_mercy:
        anomaly.at_mercy = False
        turn.emit(AnomalyChanged(letter=hunt.letter(anomaly), how="fights_on"))
    elif fight and anomaly.key in fight.retreated and anomaly.trapped and not _driven_off(turn, anomaly):
        anomaly.trapped = anomaly.healing = False
        fight.retreated.remove(anomaly.key)
        turn.emit(AnomalyChanged(letter=hunt.letter(anomaly), how="returned"))
