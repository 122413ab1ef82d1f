"""Tasks, clocks, and the tags of complications and opponents."""

from rules import limits
from rules.events.base import Public
from rules.events.conflict import ComplicationSet
from rules.events.hunt import TagChanged, TagEnded, TagShown
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.state.hunt import Complication, Hunt, Tag, Ticks
from rules.turn import Turn

RESERVED = frozenset(map(fold, ("Tension", "Pressure", "Execution", "Execution A", "Execution B", "none")))


def add_tag(turn: Turn, tag: Tag) -> Tag:
    hunt = turn.hunt
    if fold(tag.name) in RESERVED:
        raise Refusal("“{name}” already means something to the bot. Pick another name.", name=tag.name)
    hunt.tags = [old for old in hunt.tags if not (old.done and fold(old.name) == fold(tag.name))]
    if any(fold(old.name) == fold(tag.name) for old in hunt.tags):
        raise Refusal("There is already a tag called “{name}”. Pick another name.", name=tag.name)
    if len(hunt.tags) >= limits.TAGS:
        hunt.tags = [old for old in hunt.tags if not old.done]
    if turn.by_admin:  # a player's refusal would betray hidden tags
        limits.check_room(hunt.tags, limits.TAGS, "tags in a hunt")
    hunt.tags.append(tag)
    show_tag(turn, tag)
    return tag


def free_name(hunt: Hunt, wanted: str) -> str:
    """`wanted`, with a number after it if a tag has that name."""
    taken = {fold(tag.name) for tag in hunt.tags if not tag.done} | RESERVED
    name = wanted[: limits.NAME].strip()
    number = 1
    while fold(name) in taken:
        number += 1
        name = f"{wanted[: limits.NAME - 3].strip()} {number}"
    return name


def find_tag(tags: list[Tag], typed: str, what: str = "tag", advice: str = "`/tag add` sets one out.") -> Tag:
    for tag in tags:
        if tag.id == typed:
            return tag
    return pick(typed, [(tag.name, tag) for tag in tags], what, advice)


def show_tag(turn: Turn, tag: Tag) -> None:
    _tell(turn, tag, TagShown(tag.kind, tag.name, tag.slashes, tag.length, tag.ticks, tag.hidden))


def report_complication(turn: Turn, tag: Tag, details: Complication) -> None:
    only = [turn.game.sheets[owner].who for owner in details.only]
    turn.emit(ComplicationSet(tag.id, tag.name, details.effect, details.active, only))


def slash_tag(turn: Turn, tag: Tag, change: int) -> int:
    """Returns how many slashes fitted."""
    before = tag.slashes
    tag.slashes = max(0, min(tag.length, before + change))
    _tell(turn, tag, TagChanged(tag.kind, tag.name, before, tag.slashes, tag.length))
    ends = before + change > tag.length if tag.ticks else tag.slashes == tag.length
    if ends and not tag.done:
        tag.worsens = None
        _set_done(turn, tag, True)
    elif tag.done and change < 0:
        if tag.complication and turn.hunt.complication(tag.complication.effect):
            tag.complication.active = False  # its effect has been set again since
        _set_done(turn, tag, False)
    return tag.slashes - before


def remove_tag(turn: Turn, tag: Tag) -> None:
    hunt = turn.hunt
    for gone in [each for each in hunt.tags if tag.id in (each.id, each.worsens)]:
        hunt.tags.remove(gone)
        _tell(turn, gone, TagEnded(gone.kind, gone.name, "removed"))


def tick_clocks(turn: Turn, ticks: Ticks) -> None:
    for tag in turn.hunt.tags:
        if tag.ticks == ticks and not tag.done:
            slash_tag(turn, tag, 1)


def sweep_tags(turn: Turn) -> None:
    """Clear away, as a scene ends, what is finished and what belonged to its fight."""
    hunt = turn.hunt
    kept = []
    for tag in hunt.tags:
        leaves = tag.opponent and not tag.opponent.lasting and hunt.scene.fight
        if not (tag.done or leaves or tag.complication or tag.worsens):
            kept.append(tag)
        elif not tag.done:
            _tell(turn, tag, TagEnded(tag.kind, tag.name, "left"))
    hunt.tags = kept


def _set_done(turn: Turn, tag: Tag, done: bool) -> None:
    tag.done = done
    _tell(
        turn,
        tag,
        TagEnded(tag.kind, tag.name, ("fired" if tag.ticks else "resolved") if done else "reopened"),
    )
    for clock in turn.hunt.tags:
        if clock.worsens == tag.id:
            clock.done = done
            _tell(turn, clock, TagEnded(clock.kind, clock.name, "removed" if done else "reopened"))


def _tell(turn: Turn, tag: Tag, event: Public) -> None:
    if not tag.hidden:
        turn.emit(event)
    elif isinstance(event, TagEnded) and event.how == "fired":
        turn.prompt(event)
    elif turn.by_admin:
        turn.confirm(event)
