"""Pictures that the Admin prepares and hands out."""

from rules import limits
from rules.actions.base import AdminAction
from rules.actions.prep import PlanAction
from rules.documents.plan import MOST_PREPARED, Handout, Plan
from rules.effects.pictures import find_picture, pictures_of
from rules.effects.plans import edit_plan
from rules.events.pictures import HandoutGiven, HandoutKept, HandoutRemoved, HandoutShown
from rules.names import fold, tidy_name, tidy_text
from rules.refusal import Refusal
from rules.state.hunt import HandedOut, Hunt
from rules.turn import Turn, find_sheet


class SendHandout(AdminAction):
    """Show one of the hunt's pictures to the table, or to one player."""

    secret = True

    picture: str  # its id or its name
    to: int | None = None
    caption: str = ""
    keep_as: str = ""  # it comes with this request, and joins the hunt's handouts under this name

    def apply(self, turn: Turn) -> None:
        hunt, caption = turn.hunt, tidy_text(self.caption)
        if self.to is not None:
            find_sheet(turn.game, self.to, turn.actor)
        if self.keep_as in hunt.plan.picture_ids():
            raise Refusal("That names one of the hunt's pictures, and attaches another. Give one of the two.")
        if self.keep_as:
            plan = turn.edit(hunt.plan, by_play=True)
            if self.picture not in plan.picture_ids():
                _keep(plan, self.picture, self.keep_as)
        picture = find_picture(hunt.plan, self.picture).id
        _note(hunt, HandedOut(picture=picture, to=self.to, caption="" if self.to is None else caption))
        if self.to is None:
            turn.emit(HandoutShown(picture=picture, caption=caption))
        else:
            turn.confirm(HandoutGiven(picture=picture, to=self.to, caption=caption))


class AddHandout(PlanAction):
    picture: str
    name: str

    def apply(self, turn: Turn) -> None:
        plan, _ = edit_plan(turn, self.prepared)
        if same := next((each for each in plan.all_handouts() if each.picture == self.picture), None):
            raise Refusal("That picture is a handout already, called “{name}”.", name=same.name)
        turn.confirm(HandoutKept(name=_keep(plan, self.picture, self.name), picture=self.picture))


class RemoveHandout(PlanAction):
    picture: str

    def apply(self, turn: Turn) -> None:
        plan, _ = edit_plan(turn, self.prepared)
        picture = find_picture(plan, self.picture)
        if picture.is_portrait:
            raise Refusal("That is the portrait of {name}. `/portrait` removes it.", name=picture.name)
        for handouts in (plan.handouts, *(part.handouts for part in plan.pictured())):
            handouts[:] = [each for each in handouts if each.picture != picture.id]
        turn.confirm(HandoutRemoved(name=picture.name))


def _keep(plan: Plan, picture: str, typed: str) -> str:
    """Returns its name, with a number if that is taken: a phone calls every upload the same."""
    limits.check_room(plan.handouts, MOST_PREPARED, "handouts of the hunt's own")
    name = wanted = tidy_name(typed)
    taken, number = {fold(each.name) for each in pictures_of(plan)}, 1
    while fold(name) in taken:
        number += 1
        name = f"{wanted[: limits.NAME - 4]} {number}"
    plan.handouts.append(Handout(picture=picture, name=name))
    return name


def _note(hunt: Hunt, handout: HandedOut) -> None:
    for earlier in hunt.handed_out:
        if (earlier.picture, earlier.to, earlier.caption) == (handout.picture, handout.to, handout.caption):
            earlier.times += 1
            return
    hunt.handed_out = [*hunt.handed_out[1 - limits.HANDED_OUT :], handout]
