"""Handouts and portraits: adding them, handing them out, and filling in those that an export left for later parts."""

from typing import Literal, cast

from rules import limits
from rules.context import Context, find_sheet
from rules.documents.character import Character
from rules.documents.plan import MOST_PREPARED, Handout, Lead, Plan, PreparedOpponent, Profile
from rules.events.prep import (
    HandoutGiven,
    HandoutKept,
    HandoutRemoved,
    HandoutShown,
    PicturesArrived,
    PortraitSet,
)
from rules.intents import AdminAction, PlanAction, SheetAction
from rules.mechanics.plans import edit_plan
from rules.mechanics.prepared_parts import (
    HuntPicture,
    Pictured,
    add_to_plan,
    find_picture,
    known_parts,
    opponent_written_as,
    part_name,
    pictures_of,
)
from rules.names import fold, name_hash, pick, tidy_name, tidy_text
from rules.refusal import Refusal
from rules.state.hunt import HandedOut, Hunt, Tag

WHOLE_HUNT = "hunt:"  # among the keys of `subjects`


class SendHandout(AdminAction):
    """Show one of the hunt's pictures to the table, or to one player."""

    secret = True

    picture: str  # its id or its name
    to: int | None = None
    caption: str = ""
    keep_as: str = ""  # it comes with this request, and joins the hunt's handouts under this name

    def apply(self, context: Context) -> None:
        hunt, caption = context.hunt, tidy_text(self.caption)
        if self.to is not None:
            find_sheet(context.game, self.to, context.actor)
        if self.keep_as in hunt.plan.picture_ids():
            raise Refusal("That names one of the hunt's pictures, and attaches another. Give one of the two.")
        if self.keep_as:
            plan = context.edit(hunt.plan, by_play=True)
            if self.picture not in plan.picture_ids():
                _add_handout(plan, plan, self.picture, self.keep_as)
        picture = find_picture(hunt.plan, self.picture).id
        _record_handout(
            hunt, HandedOut(picture=picture, to=self.to, caption="" if self.to is None else caption)
        )
        if self.to is None:
            context.emit(HandoutShown(picture=picture, caption=caption))
        else:
            context.confirm(HandoutGiven(picture=picture, to=self.to, caption=caption))


class AddHandout(PlanAction):
    picture: str
    name: str
    of: str = ""  # the anomaly, lead or opponent that it goes with

    def apply(self, context: Context) -> None:
        plan, hunt = edit_plan(context, self.prepared)
        if same := next((each for each in plan.all_handouts() if each.picture == self.picture), None):
            raise Refusal("That picture is a handout already, called “{name}”.", name=same.name)
        owner = _find_subject(context, plan, hunt, self.of) if self.of else plan
        name = _add_handout(plan, owner, self.picture, self.name)
        context.confirm(HandoutKept(name=name, picture=self.picture))


class EditHandout(PlanAction):
    """Rename a handout, or move it to an anomaly, a lead, an opponent or the `WHOLE_HUNT`. None changes nothing."""

    picture: str
    name: str | None = None
    of: str | None = None

    def apply(self, context: Context) -> None:
        plan, hunt = edit_plan(context, self.prepared)
        picture = _find_handout(plan, self.picture)
        owners = _take_out(plan, picture.id)
        if self.of == WHOLE_HUNT:
            owners = [plan]
        elif self.of:
            owners = [_find_subject(context, plan, hunt, self.of)]
        name = _add_handout(plan, owners[0], picture.id, picture.name if self.name is None else self.name)
        for owner in owners[1:]:
            owner.handouts.append(Handout(picture=picture.id, name=name))
        context.confirm(HandoutKept(name=name, picture=picture.id))


class RemoveHandout(PlanAction):
    picture: str

    def apply(self, context: Context) -> None:
        plan, _ = edit_plan(context, self.prepared)
        picture = _find_handout(plan, self.picture)
        _take_out(plan, picture.id)
        context.confirm(HandoutRemoved(name=picture.name))


def _find_handout(plan: Plan, typed: str) -> HuntPicture:
    picture = find_picture(plan, typed)
    if picture.is_portrait:
        raise Refusal("That is the portrait of {name}. `/portrait` removes it.", name=picture.name)
    return picture


def handout_owners(plan: Plan, picture: str) -> list[Plan | Pictured]:
    """Return the parts of a plan that have this picture as a handout. The plan itself may be one."""
    owners: list[Plan | Pictured] = [plan, *plan.pictured()]
    return [owner for owner in owners if any(each.picture == picture for each in owner.handouts)]


def _take_out(plan: Plan, picture: str) -> list[Plan | Pictured]:
    """Take a picture off every list of handouts, and return the parts that had it."""
    owners = handout_owners(plan, picture)
    for owner in owners:
        owner.handouts = [each for each in owner.handouts if each.picture != picture]
    return owners


def _add_handout(plan: Plan, owner: Plan | Pictured, picture: str, typed: str) -> str:
    """Add a picture to the handouts of a plan or one of its parts, and return its name.

    A name that is taken gets a number, since a phone calls every upload the same.
    """
    limits.check_room(owner.handouts, MOST_PREPARED, "handouts of the hunt's own, or of one part")
    name = wanted = tidy_name(typed)
    taken, number = {fold(each.name) for each in pictures_of(plan)}, 1
    while fold(name) in taken:
        number += 1
        name = f"{wanted[: limits.NAME - 4]} {number}"
    owner.handouts.append(Handout(picture=picture, name=name))
    return name


def _record_handout(hunt: Hunt, handout: HandedOut) -> None:
    """Record that a handout was sent, counting a repeat on its earlier record."""
    for earlier in hunt.handed_out:
        if (earlier.picture, earlier.to, earlier.caption) == (handout.picture, handout.to, handout.caption):
            earlier.times += 1
            return
    hunt.handed_out = [*hunt.handed_out[1 - limits.HANDED_OUT :], handout]


class SetOwnPortrait(SheetAction):
    secret = True
    interlude = True

    picture: str = ""

    def apply(self, context: Context) -> None:
        character = context.edit(self.sheet(context).character)
        _set_portrait(character, character.name, self.picture)
        context.confirm(PortraitSet(name=character.name, picture=self.picture, seen="sheet"))


class SetPortrait(PlanAction):
    of: str
    picture: str = ""

    def apply(self, context: Context) -> None:
        plan, hunt = edit_plan(context, self.prepared)
        part = _find_subject(context, plan, hunt, self.of)
        name = part_name(plan, part)
        _set_portrait(part, name, self.picture)
        known = hunt is not None and any(each is part for each, _ in known_parts(hunt))
        context.confirm(PortraitSet(name=name, picture=self.picture, seen="already" if known else "later"))


class AddPicture(PlanAction):
    """Keep the one picture that comes with this request, as a handout or a portrait."""

    file: str = ""  # its id in the form that it came with
    use: Literal["handout", "portrait"] = "handout"
    of: str = WHOLE_HUNT
    name: str = ""

    def apply(self, context: Context) -> None:
        if len(context.pictures) != 1:
            raise Refusal("Attach one picture. A JPEG, PNG, WebP or GIF will do.")
        [picture], of = context.pictures, "" if self.of == WHOLE_HUNT else self.of
        if self.use == "handout":
            name = self.name or "Picture"
            AddHandout(picture=picture, name=name, of=of, prepared=self.prepared).apply(context)
        elif of:
            SetPortrait(picture=picture, of=of, prepared=self.prepared).apply(context)
        else:
            raise Refusal("A portrait goes with the anomaly, a lead or an opponent. Pick which.")


def subjects(plan: Plan, hunt: Hunt | None) -> dict[str, tuple[str, str, Pictured | Tag]]:
    """Return all that can be given a portrait, as (name, kind, part), by a key that tells namesakes apart."""
    found: dict[str, tuple[str, str, Pictured | Tag]] = {}
    for place, part in enumerate(plan.pictured()):
        kind = "anomaly" if isinstance(part, Profile) else "lead" if isinstance(part, Lead) else "opponent"
        found[f"{kind}:{place if isinstance(part, Profile) else part.id}"] = part_name(plan, part), kind, part
    for tag in hunt.opponents() if hunt else ():
        if opponent_written_as(plan, tag) is None:
            found[f"tag:{tag.id}"] = tag.name, "opponent", tag
    return found


def _find_subject(context: Context, plan: Plan, hunt: Hunt | None, typed: str) -> Pictured:
    """Return the anomaly, lead or opponent that `typed` names, to give it a picture."""
    found = subjects(plan, hunt)
    named = [(name, part) for name, _, part in found.values()]
    if len(plan.anomalies) == 1 and plan.anomalies[0].name:
        named.append(("The anomaly", plan.anomalies[0]))
    by_key = (part for key, (_, _, part) in found.items() if typed in (key, name_hash(key)))
    part = next(by_key, None) or pick(typed, named, "anomaly, lead or opponent")
    return cast(PreparedOpponent, add_to_plan(context, plan, part)) if isinstance(part, Tag) else part


def _set_portrait(part: Pictured | Character, name: str, picture: str) -> None:
    """Set a part's portrait, or remove it if `picture` is empty."""
    if not (picture or part.portrait):
        raise Refusal("{name} has no portrait to remove.", name=name)
    part.portrait = picture


class AddMissingPictures(AdminAction):
    """Store the pictures from a further part of an export, for the table's documents that name them."""

    secret = True
    interlude = True

    def apply(self, context: Context) -> None:
        taken: set[str] = set()
        for document in context.table.documents.current():
            if named := document.picture_ids() & context.pictures.keys():
                context.edit(document, by_play=True)
                taken |= named
        if not taken:
            raise Refusal("That file holds only pictures, and nothing here names them. Begin with part 1.")
        context.confirm(PicturesArrived(taken=len(taken), unused=len(context.pictures) - len(taken)))
