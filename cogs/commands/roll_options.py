"""The options that `/roll`, `/use` and `/negate` share. Each is named after the field of `Roll` that it fills."""

from collections.abc import Callable, Iterable
from inspect import Parameter, signature
from typing import Any, TypeVar

from discord import app_commands

from cogs.commands.options import (
    BonusOption,
    FaceOption,
    LineOption,
    NameOption,
    Person,
    RatingOption,
    RollBoxes,
    Target,
)
from rules.actions.rolls import Roll
from rules.effects.strain import Payment
from rules.events.rolls import BargainGain, Edge
from rules.state.sheet import Rollable

Callback = TypeVar("Callback", bound=Callable[..., Any])

ROLL_OPTIONS: dict[str, tuple[object, str]] = {
    "skill": (Rollable, "The skill to read from your sheet"),
    "dice": (RatingOption, "This many dice, in place of the skill's rating"),
    "bonus": (BonusOption, "Extra dice, from gear or the situation"),
    "hard": (bool, "Only a 6 succeeds"),
    "risky": (bool, "Add a risk die. In a fight, rolls start risky"),
    "target": (Target, "The tag to slash, or none. In a fight it is the anomaly, or the only foe"),
    "note": (LineOption, "What you are doing"),
    "pay": (Payment, "Powers a Mental roll, or adds a die to any other"),
    "agony": (bool, "Burn all your pathos, for a die each"),
    "teamwork": (str, "Who rolls with you, by name or mention. The best skill counts"),
    "setup": (bool, "This roll sets up a later one, and slashes nothing"),
    "edge": (Edge, "What you take from a setup that is waiting"),
    "bargain": (BargainGain, "What you gain by taking a hook, if the Admin agrees"),
    "hook": (NameOption, "The hook that the bargain costs"),
    "weapon": (bool, "Whether a weapon above CAT 0 is used. Your sheet's counts unless you say no"),
    "rolled": (NameOption, "The faces of your own dice, like 6 4 1"),
    "risk": (FaceOption, "The face of your own risk die"),
    "tick": (RollBoxes, "The boxes of your traits that hold for this roll, with + between them"),
    "who": (Person, "Admin: roll for this player"),
}


def with_roll_options(names: Iterable[str] = ROLL_OPTIONS) -> Callable[[Callback], Callback]:
    """Give a command these roll options, which it receives in its `**options`.

    Discord lists them between the command's positional and keyword-only parameters. One that the command
    declares itself keeps its own type and description.
    """

    def decorate(callback: Callback) -> Callback:
        declared, plain_roll = signature(callback), Roll()
        added = {name: ROLL_OPTIONS[name] for name in names if name not in declared.parameters}
        own = [each for each in declared.parameters.values() if each.kind is not Parameter.VAR_KEYWORD]
        shared = [
            Parameter(
                name, Parameter.POSITIONAL_OR_KEYWORD, default=getattr(plain_roll, name), annotation=kind
            )
            for name, (kind, _) in added.items()
        ]
        parameters = sorted([*own, *shared], key=lambda each: each.kind)
        vars(callback)["__signature__"] = declared.replace(parameters=parameters)
        return app_commands.describe(**{name: text for name, (_, text) in added.items()})(callback)

    return decorate
