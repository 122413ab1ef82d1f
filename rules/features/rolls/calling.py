"""The Admin asks for a roll, or takes that back."""

from rules import limits
from rules.context import Context
from rules.events.rolls import CallWithdrawn, GapHinted
from rules.intents import AdminAction
from rules.mechanics.calls import able_to_answer, describe_call, find_call, open_calls
from rules.mechanics.roster import named_sheet
from rules.mechanics.targets import chosen_target
from rules.names import fold, is_id, tidy_line
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.state.scene import Call
from rules.state.table import Table


class CallForRoll(AdminAction):
    who: int | None = None
    hard: bool | None = None
    risky: bool | None = None
    target: str | None = None
    note: str = ""
    everyone: bool = False

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        scene = hunt.scene
        in_fight = scene.fight is not None if self.who is None else hunt.in_fight(self.who)
        target = chosen_target(hunt, self.target, in_fight)
        key, called = context.new_id(), self._called(context, target)
        calls = [
            Call(
                id=key,
                who=who,
                hard=self.hard,
                risky=self.risky,
                target=target if target or self.target is not None else None,
                note=tidy_line(self.note),
            )
            for who in called
        ]
        event = describe_call(context.game, hunt, calls)
        # A new call to someone replaces their last, so a wrong one is mended by calling again.
        replaced = [old.who for old in scene.calls if old.who is not None and old.who in called]
        event.replaced = [context.game.sheets[who].who for who in replaced]
        scene.calls = [*(old for old in scene.calls if old.who not in replaced), *calls]
        context.emit(event)
        if (cat := _cat_of(hunt, target)) is not None:
            for roller in event.awaited:
                if gap := cat - context.game.sheets[roller.id].cat:
                    context.confirm(GapHinted(who=roller, target=event.target, gap=gap))

    def _called(self, context: Context, target: str) -> list[int | None]:
        """Return the ids of the players who are called, or `[None]` for a call to anyone."""
        if self.who is not None:
            if self.everyone:
                raise Refusal("Call one player with `who`, or `everyone`, but not both.")
            return [context.ally(self.who).owner]
        if self.everyone:
            if able := able_to_answer(context.game, context.hunt, target):
                return [sheet.owner for sheet in able]
            raise Refusal("No executioner is here to make that roll. Players get in with `/hunt join`.")
        if sum(call.who is None for call in context.hunt.scene.calls) >= limits.EXECUTIONERS:
            raise Refusal(
                "{count} calls to anyone are waiting. Take some back with `/call withdraw`.",
                count=limits.EXECUTIONERS,
            )
        return [None]


class WithdrawCall(AdminAction):
    call: str  # its id, `all`, `anyone` for the latest such call, or whom it is to

    def is_live(self, table: Table) -> bool:
        """Whether the call for a roll is still open."""
        return bool(find_call(table.hunt, self.call, None))

    def awaited(self, table: Table) -> list[str]:
        """Return the names of those who have yet to answer the call."""
        called = {call.who for call in table.hunt.scene.calls if call.id == self.call}
        return [sheet.name for sheet in table.game.sheets.values() if sheet.owner in called]

    def apply(self, context: Context) -> None:
        hunt = context.hunt
        withdrawn = self._calls(context)
        if not withdrawn:
            raise Refusal("No such call is open. The board lists those that are.")
        for key in dict.fromkeys(call.id for call in withdrawn):
            parts = [call for call in withdrawn if call.id == key]
            context.emit(CallWithdrawn(call=describe_call(context.game, hunt, parts)))
        hunt.scene.calls = [call for call in hunt.scene.calls if call not in withdrawn]

    def _calls(self, context: Context) -> list[Call]:
        """Return the open calls that this action's `call` names."""
        calls, word = context.hunt.scene.calls, fold(self.call)
        if word == "all":
            return calls
        if word == "anyone":
            return [call for call in calls if call.who is None][-1:]
        if word == "everyone":
            keys = [call.id for call in open_calls(context.game) if call.everyone]
            return [call for call in calls if call.id in keys]
        if is_id(self.call) or any(call.id == self.call for call in calls):
            return [call for call in calls if call.id == self.call]
        owner = named_sheet(context, self.call).owner
        return [call for call in calls if call.who == owner]


def _cat_of(hunt: Hunt, key: str) -> int | None:
    """Return the CAT of the anomaly or opponent with this key, or None for any other target."""
    if anomaly := hunt.anomaly(key):
        return hunt.cat(anomaly)
    tag = hunt.tag(key)
    return tag.opponent.cat if tag and tag.opponent else None
