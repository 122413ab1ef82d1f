"""Tasks, clocks, and the tags of complications and opponents, and the end of a fight that has no foe left."""

from collections.abc import Iterable

from rules import limits
from rules.context import Context
from rules.documents.plan import PreparedTask, Ticks
from rules.events.base import Public
from rules.events.fights import ComplicationSet, NoFoeLeft
from rules.events.prep import NotesDue
from rules.events.scenes import TagChanged, TagEnded, TagRenamed, TagShown
from rules.mechanics.prepared_parts import describe, opponent_written_as, portrait_of, written_as
from rules.mechanics.stamps import stamp_of
from rules.names import fold, pick
from rules.refusal import Refusal, Term
from rules.state.hunt import Complication, Hunt, Tag
from rules.state.sheet import Sheet

_RULES_OWN = ("Tension", "Pressure", "Execution", "Execution A", "Execution B")
RESERVED = frozenset(map(fold, (*_RULES_OWN, "none")))


def add_tag(context: Context, tag: Tag) -> Tag:
    """Put a tag in play and show it, refusing a name that is taken."""
    hunt = context.hunt
    _take_name(hunt, tag, tag.name)
    if len(hunt.tags) >= limits.TAGS:
        hunt.tags = [old for old in hunt.tags if not old.done]
    if context.by_admin:  # a player's refusal would betray hidden tags
        limits.check_room(hunt.tags, limits.TAGS, "tags in a hunt")
    hunt.tags.append(tag)
    show_tag(context, tag)
    return tag


def set_out(context: Context, tag: Tag, part: PreparedTask) -> None:
    """Put a prepared clock or task in play, with its description and the Admin's notes.

    A hidden one keeps its description until it is revealed.
    """
    add_tag(context, tag)
    if not tag.hidden:
        describe(context, part.description)
    if part.notes:
        context.confirm(NotesDue(name=part.name, notes=part.notes, moment="set out"))


def rename_tag(context: Context, tag: Tag, name: str) -> None:
    _report(context, tag, TagRenamed(before=tag.name, after=name))
    _take_name(context.hunt, tag, name)


def resize_tag(context: Context, tag: Tag, length: int) -> None:
    """Change a tag's length.

    Slashes that no longer fit are lost. A task that is left full resolves, and one with room reopens.
    """
    if tag.worsens and tag.done:
        raise Refusal("“{name}” is finished, so its length no longer matters.", name=tag.name)
    before, length_before = tag.slashes, tag.length
    tag.slashes, tag.length = min(before, length), length
    _report_slashes(context, tag, before, length_before)
    if tag.done and length > length_before:
        _reopen(context, tag)
    elif tag.slashes == length and not (tag.done or tag.ticks):
        _set_done(context, tag, True)


def _take_name(hunt: Hunt, tag: Tag, name: str) -> None:
    """Give a tag a name, refusing one that is reserved or in use. A finished tag with that name is removed."""
    if fold(name) in RESERVED:
        raise Refusal("“{name}” already means something to the bot. Pick another name.", name=name)
    namesakes = [old for old in hunt.tags if old is not tag and fold(old.name) == fold(name)]
    if not all(old.done for old in namesakes):
        raise Refusal("There is already a tag called “{name}”. Pick another name.", name=name)
    hunt.tags = [old for old in hunt.tags if old not in namesakes]
    tag.name = name


def free_name(hunt: Hunt, wanted: str) -> str:
    """Return `wanted`, with a number after it if a tag already has that name."""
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
    """Return the tag that the Admin means by an id or a name, or refuse."""
    tags = hunt.tags if among is None else among
    for tag in tags:
        if tag.id == typed:
            return tag
    known = [*(tag.name for tag in hunt.tags), *_RULES_OWN]
    return pick(typed, [(tag.name, tag) for tag in tags], what, advice, unavailable=known)


def show_tag(context: Context, tag: Tag, *, was_hidden: bool = False) -> None:
    """Report a tag as it stands, with its opponent's portrait if it has one."""
    event = TagShown(
        kind=tag.kind,
        name=tag.name,
        slashes=tag.slashes,
        length=tag.length,
        ticks=tag.ticks,
        hidden=tag.hidden,
        was_hidden=was_hidden,
    )
    for each in (event, *portrait_of(opponent_written_as(context.hunt.plan, tag), tag.name)):
        _report(context, tag, each)


def report_complication(
    context: Context, tag: Tag, details: Complication, victims: Iterable[Sheet] = ()
) -> None:
    """Tell the table what a complication does, and to whom."""
    only = [context.game.sheets[owner].who for owner in details.only]
    event = ComplicationSet(
        tag=tag.id, name=tag.name, effect=details.effect, active=details.active, only=only
    )
    if details.does:
        event.does, event.victims = details.does, [sheet.who for sheet in victims]
    context.emit(event)


def ticks_to_fire(length: int) -> int:
    """Return how many ticks it takes for a clock of this length to go off, which is one past its length."""
    return length + 1


def slash_tag(context: Context, tag: Tag, change: int) -> int:
    """Add or erase slashes on a tag, finishing or reopening it as needed, and return how many fitted."""
    before = tag.slashes
    tag.slashes = max(0, min(tag.length, before + change))
    _report_slashes(context, tag, before)
    ends = before + change >= ticks_to_fire(tag.length) if tag.ticks else tag.slashes == tag.length
    if ends and not tag.done:
        tag.worsens = None
        _set_done(context, tag, True)
    elif tag.done and change < 0:
        _reopen(context, tag)
    return tag.slashes - before


def remove_tag(context: Context, tag: Tag) -> None:
    hunt = context.hunt
    for gone in [each for each in hunt.tags if tag.id in (each.id, each.worsens)]:
        hunt.tags.remove(gone)
        _report(context, gone, TagEnded(kind=gone.kind, name=gone.name, how="removed"))
    if tag.opponent and hunt.scene.fight:
        hunt.scene.fight.opponent_removed = True
        offer_fight_end(context)


def tick_clocks(context: Context, ticks: Ticks) -> None:
    """Slash every running clock that ticks on this occasion."""
    for tag in context.hunt.tags:
        if tag.ticks == ticks and not tag.done:
            slash_tag(context, tag, 1)


def sweep_tags(context: Context) -> None:
    """Clear away, as a scene ends, what is finished and what belonged to its fight."""
    hunt = context.hunt
    kept = []
    for tag in hunt.tags:
        leaves = tag.opponent and not tag.opponent.lasting and hunt.scene.fight
        if not (tag.done or leaves or tag.complication or tag.worsens):
            kept.append(tag)
        elif not tag.done:
            _report(context, tag, TagEnded(kind=tag.kind, name=tag.name, how="left"))
    hunt.tags = kept


def _report_slashes(context: Context, tag: Tag, before: int, length_before: int | None = None) -> None:
    """Emit the event that a tag's slashes or length have changed."""
    event = TagChanged(
        kind=tag.kind,
        name=tag.name,
        before=before,
        after=tag.slashes,
        length=tag.length,
        length_before=length_before,
    )
    _report(context, tag, event)


def _reopen(context: Context, tag: Tag) -> None:
    """Make a finished tag unfinished again. A complication comes back inactive if another now has its effect."""
    if (
        tag.complication
        and not tag.complication.stacks
        and context.hunt.complication(tag.complication.effect)
    ):
        tag.complication.active = False  # its effect has been set again since
    _set_done(context, tag, False)


def _set_done(context: Context, tag: Tag, done: bool) -> None:
    """Mark a tag and any clock that goes with it as finished or reopened, and report that."""
    tag.done = done
    _report(
        context,
        tag,
        TagEnded(
            kind=tag.kind, name=tag.name, how=("fired" if tag.ticks else "resolved") if done else "reopened"
        ),
    )
    for clock in context.hunt.tags:
        if clock.worsens == tag.id:
            clock.done = done
            _report(
                context,
                clock,
                TagEnded(kind=clock.kind, name=clock.name, how="removed" if done else "reopened"),
            )
    if done and (part := written_as(context.hunt.plan, tag)) and part.notes:
        context.prompt(NotesDue(name=tag.name, notes=part.notes, moment="ended"))
    if done and tag.opponent:
        offer_fight_end(context)


def _report(context: Context, tag: Tag, event: Public) -> None:
    """Report an event about a tag: to the table, or to the Admin alone if the tag is hidden."""
    if not tag.hidden:
        context.emit(event)
    elif isinstance(event, TagEnded) and event.how == "fired":
        context.prompt(event)
    elif context.by_admin:
        context.confirm(event)


class FightRunning(Refusal):
    """A refusal that asks the Admin to confirm first, since a new fight would cut the running one short."""


def running_fight(hunt: Hunt) -> FightRunning | None:
    """Return the question to ask before replacing the running fight, or None if no foe or reaction is left in it."""
    fight = hunt.scene.fight
    if fight is None or not (fight.reactions or hunt.opposed()):
        return None
    lapsing = " These open reactions would lapse: {numbers}." if fight.reactions else ""
    return FightRunning(
        f"A fight is running. Starting another ends it, with its complications and opponents.{lapsing}",
        numbers=[Term(f"#{reaction.number}") for reaction in fight.reactions],
    )


def fight_stamp(hunt: Hunt) -> str:
    """Return a checksum of the running fight and its open reactions, for the button that confirms replacing it."""
    reactions = hunt.scene.fight.reactions if hunt.scene.fight else []
    return stamp_of(hunt.scene.id, [reaction.number for reaction in reactions])


def fight_is_won(hunt: Hunt) -> bool:
    """Whether a conflict scene has no foe left.

    It is never true in an execution scene, which ends with the anomaly's fate.
    """
    return hunt.scene.kind == "conflict" and hunt.scene.fight is not None and not hunt.opposed()


def offer_fight_end(context: Context) -> None:
    """Offer the Admin the end of a fight that has no foe left, once in an action."""
    hunt = context.game.running
    if hunt and fight_is_won(hunt) and not any(isinstance(event, NoFoeLeft) for event in context.public):
        context.emit(NoFoeLeft(scene=hunt.scene.id, admin=context.desk.admin))
