"""Tasks, clocks, and the tags of complications and opponents."""

from collections.abc import Iterable

from rules import limits
from rules.documents.plan import PreparedTask, Ticks
from rules.effects.fight_end import offer_fight_end
from rules.effects.parts import describe, written_as
from rules.effects.pictures import portrait_of, prepared_opponent
from rules.events.base import Public
from rules.events.conflict import ComplicationSet
from rules.events.parts import NotesDue
from rules.events.tags import TagChanged, TagEnded, TagRenamed, TagShown
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.state.hunt import Complication, Hunt, Tag
from rules.state.sheet import Sheet
from rules.turn import Turn

_RULES_OWN = ("Tension", "Pressure", "Execution", "Execution A", "Execution B")
RESERVED = frozenset(map(fold, (*_RULES_OWN, "none")))


def add_tag(turn: Turn, tag: Tag) -> Tag:
    hunt = turn.hunt
    _take_name(hunt, tag, tag.name)
    if len(hunt.tags) >= limits.TAGS:
        hunt.tags = [old for old in hunt.tags if not old.done]
    if turn.by_admin:  # a player's refusal would betray hidden tags
        limits.check_room(hunt.tags, limits.TAGS, "tags in a hunt")
    hunt.tags.append(tag)
    show_tag(turn, tag)
    return tag


def set_out(turn: Turn, tag: Tag, part: PreparedTask) -> None:
    """A prepared clock or task. A hidden one keeps its description until it is revealed."""
    add_tag(turn, tag)
    if not tag.hidden:
        describe(turn, part.description)
    if part.notes:
        turn.confirm(NotesDue(name=part.name, notes=part.notes, moment="set out"))


def rename_tag(turn: Turn, tag: Tag, name: str) -> None:
    _tell(turn, tag, TagRenamed(before=tag.name, after=name))
    _take_name(turn.hunt, tag, name)


def resize_tag(turn: Turn, tag: Tag, length: int) -> None:
    """Slashes that no longer fit are lost. A task that is left full resolves, and one with room reopens."""
    if tag.worsens and tag.done:
        raise Refusal("“{name}” is finished, so its length no longer matters.", name=tag.name)
    before, length_before = tag.slashes, tag.length
    tag.slashes, tag.length = min(before, length), length
    _report_slashes(turn, tag, before, length_before)
    if tag.done and length > length_before:
        _reopen(turn, tag)
    elif tag.slashes == length and not (tag.done or tag.ticks):
        _set_done(turn, tag, True)


def _take_name(hunt: Hunt, tag: Tag, name: str) -> None:
    """A finished tag gives its name up."""
    if fold(name) in RESERVED:
        raise Refusal("“{name}” already means something to the bot. Pick another name.", name=name)
    namesakes = [old for old in hunt.tags if old is not tag and fold(old.name) == fold(name)]
    if not all(old.done for old in namesakes):
        raise Refusal("There is already a tag called “{name}”. Pick another name.", name=name)
    hunt.tags = [old for old in hunt.tags if old not in namesakes]
    tag.name = name


def free_name(hunt: Hunt, wanted: str) -> str:
    """`wanted`, with a number after it if a tag has that name."""
    taken = {fold(tag.name) for tag in hunt.tags if not tag.done} | RESERVED
    name = wanted[: limits.NAME].strip()
    number = 1
    while fold(name) in taken:
        number += 1
        name = f"{wanted[: limits.NAME - 3].strip()} {number}"
    return name


def find_tag(
    hunt: Hunt,
    typed: str,
    among: list[Tag] | None = None,
    what: str = "tag",
    advice: str = "`/tag add` sets one out.",
) -> Tag:
    """The tag that the Admin means, by its id or its name."""
    tags = hunt.tags if among is None else among
    for tag in tags:
        if tag.id == typed:
            return tag
    known = [*(tag.name for tag in hunt.tags), *_RULES_OWN]
    return pick(typed, [(tag.name, tag) for tag in tags], what, advice, unavailable=known)


def show_tag(turn: Turn, tag: Tag, *, was_hidden: bool = False) -> None:
    event = TagShown(
        kind=tag.kind,
        name=tag.name,
        slashes=tag.slashes,
        length=tag.length,
        ticks=tag.ticks,
        hidden=tag.hidden,
        was_hidden=was_hidden,
    )
    for each in (event, *portrait_of(prepared_opponent(turn.hunt.plan, tag), tag.name)):
        _tell(turn, tag, each)


def report_complication(turn: Turn, tag: Tag, details: Complication, victims: Iterable[Sheet] = ()) -> None:
    only = [turn.game.sheets[owner].who for owner in details.only]
    event = ComplicationSet(
        tag=tag.id, name=tag.name, effect=details.effect, active=details.active, only=only
    )
    if details.does:
        event.does, event.victims = details.does, [sheet.who for sheet in victims]
    turn.emit(event)


def ticks_to_fire(length: int) -> int:
    """A clock goes off on the slash past its length."""
    return length + 1


def slash_tag(turn: Turn, tag: Tag, change: int) -> int:
    """Returns how many slashes fitted."""
    before = tag.slashes
    tag.slashes = max(0, min(tag.length, before + change))
    _report_slashes(turn, tag, before)
    ends = before + change >= ticks_to_fire(tag.length) if tag.ticks else tag.slashes == tag.length
    if ends and not tag.done:
        tag.worsens = None
        _set_done(turn, tag, True)
    elif tag.done and change < 0:
        _reopen(turn, tag)
    return tag.slashes - before


def remove_tag(turn: Turn, tag: Tag) -> None:
    hunt = turn.hunt
    for gone in [each for each in hunt.tags if tag.id in (each.id, each.worsens)]:
        hunt.tags.remove(gone)
        _tell(turn, gone, TagEnded(kind=gone.kind, name=gone.name, how="removed"))
    if tag.opponent and hunt.scene.fight:
        hunt.scene.fight.opponent_removed = True
        offer_fight_end(turn)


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
            _tell(turn, tag, TagEnded(kind=tag.kind, name=tag.name, how="left"))
    hunt.tags = kept


def _report_slashes(turn: Turn, tag: Tag, before: int, length_before: int | None = None) -> None:
    event = TagChanged(
        kind=tag.kind,
        name=tag.name,
        before=before,
        after=tag.slashes,
        length=tag.length,
        length_before=length_before,
    )
    _tell(turn, tag, event)


def _reopen(turn: Turn, tag: Tag) -> None:
    if tag.complication and not tag.complication.stacks and turn.hunt.complication(tag.complication.effect):
        tag.complication.active = False  # its effect has been set again since
    _set_done(turn, tag, False)


def _set_done(turn: Turn, tag: Tag, done: bool) -> None:
    tag.done = done
    _tell(
        turn,
        tag,
        TagEnded(
            kind=tag.kind, name=tag.name, how=("fired" if tag.ticks else "resolved") if done else "reopened"
        ),
    )
    for clock in turn.hunt.tags:
        if clock.worsens == tag.id:
            clock.done = done
            _tell(
                turn, clock, TagEnded(kind=clock.kind, name=clock.name, how="removed" if done else "reopened")
            )
    if done and (part := written_as(turn.hunt.plan, tag)) and part.notes:
        turn.prompt(NotesDue(name=tag.name, notes=part.notes, moment="ended"))
    if done and tag.opponent:
        offer_fight_end(turn)


def _tell(turn: Turn, tag: Tag, event: Public) -> None:
    if not tag.hidden:
        turn.emit(event)
    elif isinstance(event, TagEnded) and event.how == "fired":
        turn.prompt(event)
    elif turn.by_admin:
        turn.confirm(event)
