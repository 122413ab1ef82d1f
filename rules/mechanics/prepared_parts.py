"""A hunt's written parts and pictures: finding them, telling them, and who may see each.

The players get a part's description, and the Admin its notes.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from rules import limits
from rules.context import Context
from rules.documents.plan import (
    MOST_PREPARED,
    Entry,
    Lead,
    Plan,
    PreparedClock,
    PreparedOpponent,
    PreparedTask,
    Profile,
    RandomTable,
    Row,
    Trace,
    paragraphs,
)
from rules.events.prep import Described, NotesDue, PortraitShown
from rules.names import fold, name_hash, pick
from rules.refusal import Stale
from rules.state.hunt import ANOMALY_KEYS, Anomaly, Hunt, Tag

E = TypeVar("E", bound=Entry)
Pictured = Profile | Lead | PreparedOpponent


def describe(context: Context, text: str) -> None:
    """Tell the table a description, unless it is empty."""
    if text:
        context.emit(Described(text=text))


def tell_part(context: Context, part: Entry) -> None:
    """Give a prepared part's description to the table, and its notes to the Admin."""
    describe(context, part.description)
    if part.notes:
        context.prompt(NotesDue(name=part.name, notes=part.notes))


def written_tags(plan: Plan) -> list[PreparedTask]:
    """Return a plan's prepared clocks and tasks."""
    return [*plan.clocks, *plan.tasks]


def playable_parts(plan: Plan) -> list[Entry]:
    """Return the parts of a plan that can be set out or rolled on: opponents, clocks, tasks and random tables."""
    return [*plan.all_opponents(), *written_tags(plan), *plan.tables]


def find_written_tag(plan: Plan, typed: str) -> PreparedTask:
    """Return the prepared clock or task with this name, or with this hash of its id, since two can share a name."""
    parts = written_tags(plan)
    return next((part for part in parts if name_hash(part.id) == typed), None) or pick(
        typed, [(part.name, part) for part in parts], "prepared clock or task", "A new one needs a `length`."
    )


def tag_from(context: Context, part: PreparedTask) -> Tag:
    """Build a tag from a prepared clock or task, without putting it in play."""
    ticks = part.ticks if isinstance(part, PreparedClock) else None
    return Tag(
        id=context.new_id(),
        name=part.name,
        length=part.length,
        hidden=part.hidden,
        ticks=ticks,
        prepared=part.id,
    )


def written_as(plan: Plan, tag: Tag) -> PreparedTask | None:
    """Return the prepared clock or task that a tag was set out from, or None."""
    return next((part for part in written_tags(plan) if part.id == tag.prepared), None)


def opponent_written_as(plan: Plan, tag: Tag) -> PreparedOpponent | None:
    """Return the prepared opponent that a tag was set out from, or None."""
    key = tag.opponent.prepared if tag.opponent else None
    return next((part for part in plan.all_opponents() if part.id == key), None) if key else None


def is_set_out(hunt: Hunt, part: PreparedTask) -> bool:
    """Whether a prepared clock or task is in play as an unfinished tag."""
    return any(
        not tag.done and (tag.prepared == part.id or fold(tag.name) == fold(part.name)) for tag in hunt.tags
    )


def improvised_tags(hunt: Hunt, plan: Plan) -> list[Tag]:
    """Return the opponents, clocks and tasks that were added during play, and that the plan does not have."""
    names = {fold(part.name) for part in (*plan.all_opponents(), *written_tags(plan))}
    return [
        tag
        for tag in hunt.tags
        if not (tag.complication or tag.worsens or fold(tag.name) in names)
        and not (written_as(plan, tag) or opponent_written_as(plan, tag))
    ]


def add_to_plan(context: Context, plan: Plan, tag: Tag) -> Entry:
    """Write an opponent, clock or task that was added during play into the plan, and return it.

    Only a plan's parts can have a portrait or wait at a lead.
    """
    keys: dict[str, Any] = {"id": context.new_id(), "name": tag.name, "length": tag.length}
    if details := tag.opponent:
        details.prepared = keys["id"]
        notes = paragraphs(details.facts, details.reactions, details.special)
        keys |= {"kind": details.kind, "cat": min(details.cat, limits.MAX_CAT), "notes": notes}
        if details.trace and len(plan.anomalies[0].traces) < limits.ENTRIES:
            return _appended(plan.anomalies[0].traces, Trace(**keys), tag)
        return _appended(plan.opponents, PreparedOpponent(**keys), tag)
    tag.prepared = keys["id"]
    if tag.ticks:
        return _appended(plan.clocks, PreparedClock(**keys, hidden=tag.hidden, ticks=tag.ticks), tag)
    return _appended(plan.tasks, PreparedTask(**keys, hidden=tag.hidden), tag)


def _appended(parts: list[E], part: E, tag: Tag) -> E:
    limits.check_room(parts, MOST_PREPARED, f"prepared {tag.kind}s")
    parts.append(part)
    return part


def find_table(plan: Plan, typed: str) -> RandomTable:
    """Return the hunt's random table with the typed name, refusing if there is none."""
    advice = "The hidden sheet's menu adds one."
    return pick(typed, [(table.name, table) for table in plan.tables], "random table", advice)


def row_at(table: RandomTable, face: int) -> Row:
    """Return the row of a random table that a die's face gives."""
    return next(row for faces, row in table.numbered() if face in faces)


class HuntPicture(NamedTuple):
    """One of a hunt's pictures, as the Admin knows it."""

    id: str
    name: str  # the Admin's
    is_portrait: bool
    part: str  # the name of what it belongs to, if anything


def part_name(plan: Plan, part: Pictured) -> str:
    """Return the Admin's name for a part with pictures, with a stand-in for an unnamed anomaly."""
    if not isinstance(part, Profile) or part.name:
        return part.name
    second = part is not plan.anomalies[0]
    return f"Anomaly {ANOMALY_KEYS[second]}" if len(plan.anomalies) > 1 else "The anomaly"


def pictures_of(plan: Plan) -> list[HuntPicture]:
    """Return each of a plan's pictures once: the handouts, then the portraits."""
    found = [HuntPicture(each.picture, each.name, False, "") for each in plan.handouts]
    parts = [(part_name(plan, part), part) for part in plan.pictured()]
    found += [
        HuntPicture(each.picture, each.name, False, name) for name, part in parts for each in part.handouts
    ]
    found += [HuntPicture(part.portrait, name, True, name) for name, part in parts if part.portrait]
    first: dict[str, HuntPicture] = {}
    for picture in found:
        first.setdefault(picture.id, picture)
    return list(first.values())


def find_picture(plan: Plan, typed: str) -> HuntPicture:
    """Return the plan's picture with this id or name, or refuse."""
    pictures = pictures_of(plan)
    if by_id := next((each for each in pictures if each.id == typed), None):
        return by_id
    return pick(typed, [(each.name, each) for each in pictures], "picture", "`/handout add` adds one.")


def carry_pictures(old: Plan, new: Plan) -> None:
    """Give a corrected hunt the pictures that its file has nothing in place of, where there is still room."""
    namesakes = {_identity(new, part): part for part in new.pictured()}
    in_file, names = new.picture_ids(), {fold(each.name) for each in new.all_handouts()}
    moves = [(old.handouts, new.handouts)]
    for part in old.pictured():
        heir = namesakes.get(_identity(old, part))
        if heir and not heir.portrait and part.portrait not in in_file:
            heir.portrait = part.portrait
        moves.append((part.handouts, (heir or new).handouts))
    for had, has in moves:
        missing = [each for each in had if each.picture not in in_file and fold(each.name) not in names]
        has += [each.model_copy() for each in missing[: MOST_PREPARED - len(has)]]


def _identity(plan: Plan, part: Pictured) -> tuple[type, str | bool]:
    """Return what matches a part across two versions of a plan: its type, and its name or the anomaly's position."""
    return type(part), part is plan.anomalies[0] if isinstance(part, Profile) else fold(part.name)


def portrait_of(part: Pictured | None, name: str = "", *, captioned: bool = False) -> list[PortraitShown]:
    """Return the event that shows a part's portrait, in a list of one or none.

    `name` is what the players know the part by.
    """
    if part is None or not part.portrait:
        return []
    return [PortraitShown(picture=part.portrait, name=name, captioned=captioned)]


def has_been_seen(anomaly: Anomaly) -> bool:
    """Whether the players have fought an anomaly or learnt its name, and so may see its portrait."""
    return anomaly.fought or "name" in anomaly.revealed


def known_parts(hunt: Hunt) -> Iterator[tuple[Pictured, str]]:
    """Yield each anomaly, lead and opponent that the players have met, with the name that they know it by.

    For an anomaly the name is "".
    """
    yield from ((hunt.profile(anomaly), "") for anomaly in hunt.anomalies if has_been_seen(anomaly))
    yield from ((lead, lead.name) for lead in hunt.plan.leads if lead.id in hunt.found)
    for tag in hunt.tags:
        if not tag.hidden and (opponent := opponent_written_as(hunt.plan, tag)):
            yield opponent, tag.name


class KnownPicture(NamedTuple):
    """A picture that a player has seen, described without the Admin's name for it."""

    id: str
    portrait_of: str | None = None  # empty: the anomaly
    number: int = 0  # of a handout, among those that they have had
    alone: bool = False  # it was not shown to the table


def pictures_known(hunt: Hunt, user: int) -> list[KnownPicture]:
    """Return the handouts and portraits that this player has been shown."""
    kept = hunt.plan.picture_ids()
    had = [each for each in hunt.handed_out if each.to in (None, user) and each.picture in kept]
    public = {each.picture for each in had if each.to is None}
    met = [*known_parts(hunt), *((lead, lead.name) for lead in hunt.confided_to(user))]
    known = {part.portrait: KnownPicture(part.portrait, name) for part, name in met if part.portrait}
    handouts = [key for key in dict.fromkeys(each.picture for each in had) if key not in known]
    return [
        *(KnownPicture(key, None, number, key not in public) for number, key in enumerate(handouts, 1)),
        *known.values(),
    ]


def private_captions(hunt: Hunt, user: int, picture: str) -> list[str]:
    """Return the captions that the Admin sent with a picture to this player alone."""
    sent = (each for each in hunt.handed_out if (each.picture, each.to) == (picture, user))
    return [each.caption for each in sent if each.caption]


def known_picture(hunt: Hunt, user: int, key: str) -> KnownPicture:
    """Return the picture with this id, or refuse if this player has not been shown it."""
    for picture in pictures_known(hunt, user):
        if picture.id == key:
            return picture
    raise Stale("That picture is not among those that you have been shown. `/handout list` has them.")
