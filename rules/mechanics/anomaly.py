"""The anomaly in play: its execution tag, its retreat, healing and mercy, and the traits that its type offers."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.catalogue import entries, group
from rules.catalogue.entries import spelling
from rules.context import Context
from rules.documents.plan import TRAUMAS, Plan, Profile
from rules.events.hunts import AnomalyChanged, AnomalyHealed, AnomalyKnown, MercyReached
from rules.events.scenes import TagChanged, TagShown
from rules.mechanics.prepared_parts import portrait_of
from rules.mechanics.tags import offer_fight_end
from rules.refusal import Refusal
from rules.state.hunt import Anomaly, Hunt
from rules.traits.uses import is_awaited

RETREAT_SLASHES = 4


def tag_length(context: Context, anomaly: Anomaly) -> int:
    """Return the current length of an anomaly's execution tag."""
    return context.hunt.execution_length(anomaly, context.settings.execution_base)


def position_of(plan: Plan, which: str | None) -> int:
    """Return the index of the anomaly that `which` ("A" or "B") names, refusing if that is unclear or absent."""
    if which is None and len(plan.anomalies) > 1:
        raise Refusal("This hunt has two anomalies. Say which one with `which`.")
    position = int((which or "").upper() == "B")
    if position >= len(plan.anomalies):
        raise Refusal("This hunt has one anomaly. Leave out `which`.")
    return position


def which_anomaly(hunt: Hunt, which: str | None) -> Anomaly:
    """Return the anomaly that `which` ("A" or "B") names. With one anomaly, `which` may be None."""
    return hunt.anomalies[position_of(hunt.plan, which)]


def find_trauma(hunt: Hunt, number: int) -> tuple[Anomaly, int]:
    """Return the anomaly that a trauma's number belongs to, and its index there.

    Traumas are numbered through both anomalies.
    """
    count = TRAUMAS * len(hunt.anomalies)
    if not 1 <= number <= count:
        raise Refusal("This hunt's traumas are numbered 1 to {count}.", count=count)
    position, index = divmod(number - 1, TRAUMAS)
    return hunt.anomalies[position], index


def introduce(context: Context, anomaly: Anomaly) -> None:
    """Tell the table an anomaly's type, theme and trauma questions."""
    context.emit(introduction(context.hunt.plan, anomaly))


def introduction(plan: Plan, anomaly: Anomaly) -> AnomalyKnown:
    """Build the event that tells the table an anomaly's type, theme and trauma questions."""
    profile = plan.anomalies[anomaly.index]
    return AnomalyKnown(
        type=profile.type_name,
        theme=profile.archetype.theme,
        questions=[profile.question(index) for index in range(TRAUMAS)],
        first_number=anomaly.trauma_number(0),
        letter=anomaly.key if len(plan.anomalies) > 1 else "",
    )


def enter_fight(context: Context, anomaly: Anomaly) -> None:
    """Bring an anomaly into the fight and show its tag.

    One that retreated heals first, if this is the execution scene.
    """
    hunt, fight = context.hunt, context.fight
    fight.anomalies = sorted({*fight.anomalies, anomaly.key})
    fight.retreated = [key for key in fight.retreated if key != anomaly.key]
    anomaly.fought = True
    anomaly.taken = 0
    if anomaly.healing and hunt.scene.kind == "execution":
        before = anomaly.slashes
        heal(context, anomaly)
        _report(context, anomaly, before)
    else:
        context.emit(
            TagShown(
                kind="execution",
                name=hunt.execution_name(anomaly),
                slashes=anomaly.slashes,
                length=tag_length(context, anomaly),
            )
        )
    context.public += portrait_of(hunt.profile(anomaly))
    anomaly.healing = anomaly.trapped = False
    settle_anomaly(context, anomaly)


def heal(context: Context, anomaly: Anomaly) -> None:
    """Erase 1d3 slashes from an anomaly's execution tag, or 2d3 if it is full."""
    dice = [context.d3() for _ in range(2 if anomaly.slashes >= tag_length(context, anomaly) else 1)]
    anomaly.slashes = max(0, anomaly.slashes - sum(dice))
    context.emit(AnomalyHealed(letter=context.hunt.letter(anomaly), dice=dice))


def slash_anomaly(context: Context, anomaly: Anomaly, change: int) -> int:
    """Slash an anomaly's execution tag, and return how many slashes fitted.

    A negative change is a correction, and can take back a retreat or mercy.
    """
    if anomaly.ending:
        raise Refusal("That anomaly has been dealt with. `/undo` takes that back.")
    before = anomaly.slashes
    anomaly.slashes = max(0, min(tag_length(context, anomaly), before + change))
    anomaly.taken = max(0, anomaly.taken + anomaly.slashes - before)
    _report(context, anomaly, before)
    if change < 0:
        _take_back(context, anomaly)
    if anomaly.slashes > before:
        context.reach("slashed", foe=anomaly.key)
    if before < anomaly.slashes == tag_length(context, anomaly) and is_awaited(context.game, "tag full"):
        context.reach("tag full", foe=anomaly.key)  # it is settled once traits have answered that
    else:
        settle_anomaly(context, anomaly)
    return anomaly.slashes - before


def mend_anomaly(context: Context, anomaly: Anomaly, slashes: int) -> None:
    """Erase slashes from an anomaly's execution tag, as a trait's healing does.

    Unlike a correction, this takes back neither a retreat nor mercy.
    """
    if not (anomaly.at_mercy or anomaly.ending) and anomaly.slashes and slashes:
        before, anomaly.slashes = anomaly.slashes, max(0, anomaly.slashes - slashes)
        if anomaly.fought:
            _report(context, anomaly, before)


@contextmanager
def resizing(context: Context) -> Iterator[None]:
    """Wrap a change to the length of execution tags, then trim their slashes, report them and settle each anomaly.

    Pressure, CAT, settings and a second anomaly all change that length.
    """
    hunt = context.game.running
    before = (
        [(anomaly, anomaly.slashes, tag_length(context, anomaly)) for anomaly in hunt.anomalies]
        if hunt
        else []
    )
    yield
    for anomaly, slashes, length in before:
        new_length = tag_length(context, anomaly)
        anomaly.slashes = min(anomaly.slashes, new_length)
        if (slashes, length) != (anomaly.slashes, new_length) and anomaly.fought and not anomaly.ending:
            _report(context, anomaly, slashes, length)
            settle_anomaly(context, anomaly)


def _report(context: Context, anomaly: Anomaly, before: int, length_before: int | None = None) -> None:
    """Report a change to an execution tag: to the table once the anomaly has been fought, and privately before."""
    name, length = context.hunt.execution_name(anomaly), tag_length(context, anomaly)
    event = TagChanged(
        kind="execution",
        name=name,
        before=before,
        after=anomaly.slashes,
        length=length,
        length_before=length_before,
    )
    # The tag's length gives away the CAT, so it is the Admin's secret until the first fight.
    (context.emit if anomaly.fought else context.confirm)(event)


def _driven_off(context: Context, anomaly: Anomaly) -> bool:
    """Whether an anomaly has taken enough slashes in this fight to retreat."""
    return anomaly.taken >= RETREAT_SLASHES or anomaly.slashes >= tag_length(context, anomaly)


def settle_anomaly(context: Context, anomaly: Anomaly) -> None:
    """Make an anomaly in the fight retreat, or put it at the executioners' mercy, if its slashes call for that."""
    hunt = context.hunt
    if anomaly not in hunt.fighting():
        return
    if hunt.scene.kind == "execution":
        if anomaly.slashes >= tag_length(context, anomaly):
            anomaly.at_mercy = True
            context.emit(
                MercyReached(
                    hunt=hunt.id, key=anomaly.key, letter=hunt.letter(anomaly), admin=context.desk.admin
                )
            )
    elif _driven_off(context, anomaly):
        anomaly.trapped = anomaly.healing = True
        context.fight.retreated.append(anomaly.key)
        context.emit(AnomalyChanged(letter=hunt.letter(anomaly), how="retreated"))
        offer_fight_end(context)


def _take_back(context: Context, anomaly: Anomaly) -> None:
    """Return an anomaly from mercy or retreat to the fight, after its slashes were corrected downward."""
    hunt = context.hunt
    fight = hunt.scene.fight
    if anomaly.at_mercy:
        anomaly.at_mercy = False
        context.emit(AnomalyChanged(letter=hunt.letter(anomaly), how="fights_on"))
    elif fight and anomaly.key in fight.retreated and anomaly.trapped and not _driven_off(context, anomaly):
        anomaly.trapped = anomaly.healing = False
        fight.retreated.remove(anomaly.key)
        context.emit(AnomalyChanged(letter=hunt.letter(anomaly), how="returned"))


def type_domains(profile: Profile) -> list[str]:
    """Return the names of the domains of an anomaly's type that it does not have yet.

    A type of the Admin's own may take any type's.
    """
    held = {spelling(domain.name) for domain in profile.domains}
    offered = group("domain", profile.type) or entries("domain")
    return [entry.name for entry in offered if held.isdisjoint(map(spelling, (entry.name, *entry.also)))]


def afflictions_of(profile: Profile) -> list[str]:
    """Return the names of an anomaly's afflictions: the hunt's own, then the six of its type."""
    names = [each.name for each in profile.afflictions]
    names += [entry.name for entry in group("affliction", profile.type) if entry.face]
    first: dict[str, str] = {}
    return [name for name in names if first.setdefault(spelling(name), name) is name]
