"""The Admin asks for a roll."""

from rules import limits
from rules.actions.base import AdminAction
from rules.effects.rolls import default_target, find_target
from rules.events.rolls import GapHinted, RollCalled
from rules.names import tidy_line
from rules.refusal import Refusal, Stale
from rules.state.hunt import Hunt
from rules.state.scene import Call
from rules.turn import Turn


class CallForRoll(AdminAction):
    who: int | None = None
    hard: bool | None = None
    risky: bool | None = None
    target: str | None = None
    note: str = ""

    def apply(self, turn: Turn) -> None:
        hunt = turn.hunt
        scene = hunt.scene
        sheet = None if self.who is None else turn.ally(self.who)
        in_fight = hunt.in_fight(sheet.owner) if sheet else scene.fight is not None
        target = (
            default_target(hunt, in_fight)
            if self.target is None
            else find_target(hunt, self.target, in_fight)
        )
        chosen = target if target or self.target is not None else None
        call = Call(turn.new_id(), self.who, self.hard, self.risky, chosen, tidy_line(self.note))
        # A new call to someone replaces their last, so a wrong one is mended by calling again.
        others = [old for old in scene.calls if old.who is None or old.who != call.who]
        scene.calls = [*others[-limits.EXECUTIONERS :], call]
        name = hunt.tag_name(target)
        turn.emit(RollCalled(call.id, sheet.who if sheet else None, call.hard, call.risky, name, call.note))
        if (cat := _cat_of(hunt, target)) is not None:
            for roller in [sheet] if sheet else turn.game.present():
                if cat != roller.cat:
                    turn.confirm(GapHinted(roller.who, name, cat - roller.cat))


def find_call(hunt: Hunt, key: str, roller: int | None) -> Call:
    """A call that is still open to `roller`. None is the Admin, who may answer for anyone."""
    for call in hunt.scene.calls:
        if call.id == key:
            if roller is not None and call.who not in (None, roller):
                raise Refusal("That call is for <@{who}>. You can `/roll` as usual.", who=call.who)
            return call
    raise Stale("That call has been answered, or its scene is over. You can `/roll` as usual.")


def _cat_of(hunt: Hunt, key: str) -> int | None:
    if anomaly := hunt.anomaly(key):
        return hunt.cat(anomaly)
    tag = hunt.tag(key)
    return tag.opponent.cat if tag and tag.opponent else None
