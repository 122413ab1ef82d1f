"""Moving from one scene to the next, and ending a fight."""

from typing import Literal

from rules import limits
from rules.context import Context
from rules.intents import AdminAction, check_current, refuse_unused
from rules.mechanics.roster import named_sheets, offer_last_squad
from rules.mechanics.scenes import next_scene
from rules.mechanics.tags import FightRunning, fight_is_won, fight_stamp, running_fight
from rules.names import tidy_line
from rules.refusal import Refusal, Stale
from rules.state.hunt import Hunt
from rules.state.table import Table


class NextScene(AdminAction):
    kind: Literal["ordinary", "conflict", "execution"] = "ordinary"
    name: str = ""
    count: bool | None = None
    anomaly: bool = True
    fighters: str = ""
    scene: str | None = None
    stamp: str | None = None  # of the running fight, once the Admin has agreed to cut it short

    def is_live(self, table: Table) -> bool:
        """Whether the scene, and any fight in it, is as it was when this button was drawn."""
        return self.scene in (None, table.hunt.scene.id) and self.stamp in (None, fight_stamp(table.hunt))

    def question(self, hunt: Hunt) -> FightRunning | None:
        """Return the confirmation that the Admin must give before this cuts a running fight short, or None."""
        return None if self.kind == "ordinary" or self.stamp == fight_stamp(hunt) else running_fight(hunt)

    def apply(self, context: Context) -> None:
        check_current(self.scene, context.hunt.scene.id, "a scene")
        if self.kind == "execution" and not self.anomaly:
            raise Refusal("An execution scene needs its anomaly. Use `kind:conflict` for a fight without it.")
        if self.fighters and self.kind == "ordinary":
            raise Refusal("Only a fight has `fighters`. Add `kind:conflict`, or leave them out.")
        if self.kind == "ordinary":
            refuse_unused("Only a conflict can leave the anomaly out.", anomaly=not self.anomaly)
        party = named_sheets(context, self.fighters) if self.fighters else None
        name = tidy_line(self.name, limits.NAME)
        if question := self.question(context.hunt):
            raise question
        if self.stamp not in (None, fight_stamp(context.hunt)):
            raise Stale(
                "The fight has moved on since that was drawn, so nothing was done. Use `/scene` again."
            )
        next_scene(context, self.kind, name, self.count, with_anomaly=self.anomaly, party=party)
        if not context.game.squad():
            offer_last_squad(context)


class EndFight(AdminAction):
    """End a fight that has been won, from the button under the last foe's fall.

    Unlike `NextScene`, it refuses if a foe has come since.
    """

    scene: str | None = None

    def is_live(self, table: Table) -> bool:
        """Whether it is still the same scene, and its fight is won."""
        return self.scene == table.hunt.scene.id and fight_is_won(table.hunt)

    def apply(self, context: Context) -> None:
        check_current(self.scene, context.hunt.scene.id, "a scene")
        if not fight_is_won(context.hunt):
            raise Stale("That fight has not been won. `/scene` ends it all the same.")
        next_scene(context, "ordinary", "", None)
