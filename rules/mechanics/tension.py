"""Tension and pressure."""

from collections.abc import Collection

from rules import limits
from rules.context import Context
from rules.documents.plan import Profile
from rules.events.hunts import AnomalyChanged
from rules.events.prep import PressureReached
from rules.events.scenes import ControlChanged, MoveGained, MoveLost, PressureFelt, TagChanged, TensionFilled
from rules.mechanics.anomaly import heal, resizing
from rules.mechanics.hooks import slash_hooks
from rules.mechanics.prepared_parts import describe
from rules.mechanics.pressure_targets import owe_target
from rules.mechanics.tags import tick_clocks
from rules.state.hunt import PRESSURE_LENGTH, TENSION_LENGTH, Hunt


def raise_tension(context: Context, spare_hooks: Collection[str] = ()) -> bool:
    """Slash tension once, and return whether that filled it.

    Filling it raises pressure, slashes every hook outside `spare_hooks`, and gives the Admin a move.
    """
    hunt = context.hunt
    before = hunt.tension
    fills_at = TENSION_LENGTH + (context.settings.tension_fills == "fourth")
    filled = before + 1 >= fills_at
    hunt.tension = 0 if filled else before + 1
    if filled:
        context.emit(TensionFilled(admin=context.desk.admin))
    context.emit(_tension_changed(before, hunt.tension))
    if filled:
        for roll in hunt.scene.rolls:  # their slashes are part of this fill, so no amendment takes them back
            roll.tension = roll.tension and "filled"
        raise_pressure(context)
        slash_hooks(context, context.game.present(), spare_hooks)
        _gain_move(context)
    return filled


def _gain_move(context: Context) -> None:
    """Give the Admin a tension move to spend, dropping the oldest if they have too many."""
    hunt = context.hunt
    hunt.moves.append(context.new_id())
    context.prompt(MoveGained(id=hunt.moves[-1], custom=[move.name for move in hunt.plan.moves()]))
    if len(hunt.moves) > limits.TENSION_MOVES:
        del hunt.moves[0]
        context.prompt(MoveLost(kept=len(hunt.moves)))


def lower_tension(context: Context, slashes: int) -> None:
    hunt = context.hunt
    before, hunt.tension = hunt.tension, max(0, hunt.tension - slashes)
    context.emit(_tension_changed(before, hunt.tension))


def raise_pressure(context: Context) -> None:
    """Raise pressure by one, which frees and heals trapped anomalies, lengthens their tags and ticks clocks."""
    hunt = context.hunt
    before = hunt.pressure
    after = min(PRESSURE_LENGTH, before + 1)
    context.emit(_pressure_changed(before, after))
    with resizing(context):
        # Healing comes first: whether a tag was full is judged before this rise lengthens it.
        for anomaly in hunt.anomalies:
            if anomaly.trapped:
                anomaly.trapped = False
                context.emit(AnomalyChanged(letter=hunt.letter(anomaly), how="freed"))
            if anomaly.healing:
                heal(context, anomaly)
        hunt.pressure = after
        judged = after if context.settings.out_of_control == "at_six" else before
        if judged == PRESSURE_LENGTH and not hunt.out_of_control:
            hunt.out_of_control = True
            context.emit(ControlChanged(lost=True))
    tick_clocks(context, "pressure")
    context.reach("pressure", pressure=after)
    for anomaly in hunt.anomalies:
        if not anomaly.ending:
            profile = hunt.profile(anomaly)
            felt = PressureFelt(name=profile.archetype.pressure_name, effect=pressure_effect(hunt, profile))
            if felt not in context.prompts:  # several rises at once say it once
                context.prompt(felt)
    for anomaly in hunt.anomalies:
        owe_target(context, anomaly)
    if after > before and (level := hunt.plan.at_pressure(after)):
        describe(context, level.description)
        if level.notes:
            context.prompt(PressureReached(level=after, notes=level.notes))


def lower_pressure(context: Context, slashes: int) -> None:
    hunt = context.hunt
    with resizing(context):
        before, hunt.pressure = hunt.pressure, max(0, hunt.pressure - slashes)
        context.emit(_pressure_changed(before, hunt.pressure))
        for anomaly in hunt.anomalies:
            anomaly.targets_due = max(0, anomaly.targets_due - slashes - hunt.out_of_control)
        if hunt.out_of_control:
            hunt.out_of_control = False
            context.emit(ControlChanged(lost=False))


def pressure_effect(hunt: Hunt, profile: Profile) -> str:
    """Return the text that says what an anomaly does to the world at the current pressure."""
    if hunt.out_of_control:
        return profile.out_of_control or profile.archetype.out_of_control
    steps = profile.archetype.pressure
    return profile.pressure or steps[min(hunt.pressure, len(steps) - 1)]


def _tension_changed(before: int, after: int) -> TagChanged:
    return TagChanged(kind="tension", name="Tension", before=before, after=after, length=TENSION_LENGTH)


def _pressure_changed(before: int, after: int) -> TagChanged:
    return TagChanged(kind="pressure", name="Pressure", before=before, after=after, length=PRESSURE_LENGTH)
