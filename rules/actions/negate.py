"""Rolling to stop a threat."""

from rules.actions.rolls import Roll
from rules.effects.roll_terms import Attempt
from rules.refusal import Refusal
from rules.state.scene import RollRecord
from rules.triggers.threats import end_threat, pending_threat
from rules.turn import Turn


class Negate(Roll):
    """A roll to stop a threat. It costs no action and slashes nothing."""

    negates = True

    reaction: str | None = None

    def apply(self, turn: Turn) -> None:
        pending_threat(turn.fight, self.reaction)
        turn.fighter(turn.executioner(self.who).owner)
        if self.in_secret:
            raise Refusal("Whether a threat lands is no secret. Roll in the open.")
        super().apply(turn)

    def _resolve(self, turn: Turn, record: RollRecord, attempt: Attempt) -> None:
        reaction, threat = pending_threat(turn.fight, self.reaction)
        end_threat(turn, reaction, threat, lands=not record.successes)
