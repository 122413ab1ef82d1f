"""The table's settings, and its safety tools."""

from typing import Literal

from rules import limits
from rules.actions.base import Action, AdminAction
from rules.dice import Dice
from rules.effects.anomaly import resizing
from rules.events.base import Public
from rules.events.desk import PauseCalled, SafetyChanged, SettingChanged
from rules.names import fold, pick, tidy_line
from rules.refusal import Refusal
from rules.state.table import Handling, Pace, Table, Vocabulary, check_not_moved
from rules.turn import Actor, Turn


class ChangeSettings(Action):
    role = "host"
    interlude = True

    vocabulary: Vocabulary | None = None
    execution_base: Literal[6, 7, 8] | None = None
    tension_fills: Literal["third", "fourth"] | None = None
    out_of_control: Literal["past_six", "at_six"] | None = None
    overflow: Literal["at_cap", "over_cap"] | None = None
    pace: Pace | None = None
    plain: bool | None = None

    def apply(self, turn: Turn) -> None:
        check_not_moved(turn.desk)
        with resizing(turn):
            for setting in self.__struct_fields__:
                before, after = getattr(turn.settings, setting), getattr(self, setting)
                if after not in (None, before):
                    setattr(turn.edit_desk().settings, setting, after)
                    turn.emit(SettingChanged(setting, str(before), str(after)))
        if not turn.public:
            raise Refusal("The table is set so already. `/table settings` alone shows every setting.")
        # Earlier states may hold more slashes than a shorter tag has room for.
        turn.clears_undo = turn.settings.execution_base < turn.table.desk.settings.execution_base


class Pause(Action):
    secret = True

    def without_change(self, table: Table, actor: Actor, dice: Dice) -> list[Public]:
        return [PauseCalled()]


class LimitTopic(Action):
    secret = True
    interlude = True
    logged = False

    topic: str
    handling: Handling = "leave_out"

    def apply(self, turn: Turn) -> None:
        check_not_moved(turn.desk)
        topic = tidy_line(self.topic)
        if not fold(topic):
            raise Refusal("That topic is empty. Name what to leave out.")
        topics = turn.desk.safety
        topic = next((known for known in topics if fold(known) == fold(topic)), topic)
        if topics.get(topic) in (self.handling, "leave_out"):  # nobody can soften another's limit
            raise Refusal("That topic is on the list already. `/safety show` has the list.")
        if topic not in topics:
            limits.check_room(topics, limits.SAFETY_TOPICS, "safety topics")
        # Sorted, so that the order says nothing about who added what.
        turn.edit_desk().safety = dict(sorted({**topics, topic: self.handling}.items()))
        turn.emit(SafetyChanged(topic, self.handling))


class LiftLimit(AdminAction):
    interlude = True
    logged = False

    topic: str

    def apply(self, turn: Turn) -> None:
        topic = pick(self.topic, [(known, known) for known in turn.desk.safety], "safety topic")
        del turn.edit_desk().safety[topic]
        turn.emit(SafetyChanged(topic, "lifted"))
