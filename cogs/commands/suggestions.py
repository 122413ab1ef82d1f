"""What autocomplete offers: names, or pairs of a value and its label. A source of secrets is `@for_admin`."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TypeVar

from cogs.cards.phrases import number_name
from cogs.cards.roll_phrases import call_terms, called_words
from cogs.cards.trait_phrases import box_name, trait_label
from cogs.pages import Viewer
from cogs.pages.cast import summary
from cogs.pages.prep import played_hunts
from cogs.pages.recap import hunts
from rules.actions.portraits import subjects
from rules.data import MOVES
from rules.effects import calls
from rules.effects import opponents as catalogue
from rules.effects import targets as aiming
from rules.effects.numbers import NUMBERS
from rules.effects.offered_traits import afflictions_of
from rules.effects.pictures import pictures_of
from rules.effects.plans import find_plan
from rules.effects.reactions import foes_facing
from rules.files.hunt_file import examples
from rules.names import fold, handle
from rules.state.sheet import Sheet
from rules.traits import boxes
from rules.traits.index import Holder, holder_of, holders
from rules.triggers.open_boxes import OpenBox, boxes_open_to

T = TypeVar("T")
Pairs = Iterable[tuple[str, str]]
Names = Iterable[str]


def for_admin(source: Callable[[Viewer], Iterable[T]]) -> Callable[[Viewer], Iterable[T]]:
    @wraps(source)
    def guarded(viewer: Viewer) -> Iterable[T]:
        return source(viewer) if viewer.by_admin else ()

    return guarded


def _whose(viewer: Viewer) -> int | None:
    who = viewer.interaction.namespace.who
    return who.id if who else None


def sheet_meant(viewer: Viewer) -> Sheet:
    return viewer.sheet(_whose(viewer))


def targets(viewer: Viewer) -> Names:
    hunt = viewer.table.hunt
    return [*aiming.targets(hunt, hunt.in_fight(_whose(viewer) or viewer.actor.id)), aiming.NO_TARGET]


def _holders(viewer: Viewer) -> list[Holder]:
    """Whose traits a command means. An Admin who names nobody means the foes', and those of any sheet of theirs."""
    game, who = viewer.table.game, _whose(viewer)
    foes = [holder for holder in holders(game) if holder.foe] if viewer.by_admin and who is None else []
    return (
        foes if foes and viewer.actor.id not in game.sheets else [holder_of(game, sheet_meant(viewer)), *foes]
    )


def usable_traits(viewer: Viewer) -> Pairs:
    for holder in _holders(viewer):
        for held in holder.traits:
            if held.usable and (holder.sheet or held.at("use") or not held.effects):
                yield held.key, trait_label(viewer.voice.label, viewer.table.game, held)


def roll_boxes(viewer: Viewer) -> Pairs:
    return _box_pairs(viewer, boxes.roll_boxes(viewer.table.game, sheet_meant(viewer)))


def use_boxes(viewer: Viewer) -> Pairs:
    """The named trait's own, then those for any roll."""
    game, typed = viewer.table.game, viewer.interaction.namespace.name or ""
    name = fold(typed.partition(" · ")[0])
    found: list[boxes.TraitBox] = []
    for holder in _holders(viewer):
        named = [
            held for held in holder.traits if held.key == typed or (name and fold(held.name).startswith(name))
        ]
        found += [box for held in named for box in boxes.use_boxes(held)]
        if holder.sheet:
            found += [
                box for box in boxes.roll_boxes(game, holder.sheet) if box.held not in named or not box.uses
            ]
    return _box_pairs(viewer, found)


def open_boxes(viewer: Viewer) -> Pairs:
    found = boxes_open_to(viewer.table.game, viewer.actor.id, viewer.by_admin)
    newest = {box.name: box.key for box in reversed(found)}
    return _box_pairs(viewer, (box for box in found if newest[box.name] == box.key))


def _box_pairs(viewer: Viewer, found: Iterable[boxes.TraitBox | OpenBox]) -> Pairs:
    return {box.key: box_name(viewer.voice.label, box.name, box.label) for box in found}.items()


def open_calls(viewer: Viewer) -> Pairs:
    label, found = viewer.voice.label, calls.open_calls(viewer.table.game)
    for call in found:
        template = "{who}: {terms}" + (" · {note}" if call.note else "")
        yield call.id, label(template, who=called_words(call), terms=call_terms(label, call), note=call.note)
    if len(found) > 1:
        yield "all", "all"


def open_reactions(viewer: Viewer) -> Pairs:
    return (
        (str(each.number), f"#{each.number}: die {each.die} {', '.join(who.name for who in each.rollers)}")
        for each in viewer.table.hunt.current_fight().reactions
    )


def recent_rolls(viewer: Viewer) -> Pairs:
    return (
        (roll.id, f"{roll.rollers[0].name}: {' '.join(map(str, roll.faces))}")
        for roll in reversed(viewer.table.hunt.scene.rolls)
    )


def foes(viewer: Viewer) -> Names:
    hunt = viewer.table.hunt
    return map(hunt.tag_name, foes_facing(hunt))


@for_admin
def tags(viewer: Viewer) -> Names:
    return (tag.name for tag in viewer.table.hunt.tags)


@for_admin
def hidden_tags(viewer: Viewer) -> Names:
    return (tag.name for tag in viewer.table.hunt.tags if tag.hidden)


@for_admin
def opponents(viewer: Viewer) -> Names:
    return (tag.name for tag in viewer.table.hunt.opponents())


@for_admin
def complications(viewer: Viewer) -> Names:
    return (tag.name for tag in viewer.table.hunt.tags if tag.complication and not tag.done)


@for_admin
def presets(viewer: Viewer) -> Names:
    return (preset.name for preset in catalogue.presets(viewer.table.hunt))


@for_admin
def moves(viewer: Viewer) -> Pairs:
    own = ((move.name, move.name) for move in viewer.table.hunt.plan.moves())
    return [*own, *((key, move.name) for key, move in MOVES.items())]


def rest_uses(viewer: Viewer) -> Names:
    return ["stress", "bursts", *(hook.name for hook in sheet_meant(viewer).now.hooks)]


def hooks(viewer: Viewer) -> Names:
    return (hook.name for hook in sheet_meant(viewer).now.hooks)


def afflictions(viewer: Viewer) -> Names:
    return sheet_meant(viewer).now.afflictions


@for_admin
def written_afflictions(viewer: Viewer) -> Names:
    return (name for each in viewer.table.hunt.plan.anomalies for name in afflictions_of(each))


def numbers(viewer: Viewer) -> Pairs:
    own = viewer.voice.own
    return ((number, own(number_name(number))) for number in NUMBERS)


def fallen(viewer: Viewer) -> Names:
    hunt = viewer.table.game.hunt
    return (each.who.name for each in (hunt.fallen if hunt else ()) if not each.recovered)


@for_admin
def prepared(viewer: Viewer) -> Pairs:
    return [
        *((key, plan.label) for key, plan in viewer.table.prepared().items()),
        *played_hunts(viewer.table).items(),
    ]


async def startable(viewer: Viewer) -> Pairs:
    table, channel = viewer.table, viewer.interaction.channel_id or 0
    plays_here = channel in (table.id, *table.desk.threads)  # a new thread starts a table of its own
    offered = [*prepared(viewer)] if plays_here else []
    besides = table.id if plays_here else channel
    for other in await viewer.engine.tables_run_by(viewer.actor.id, table.guild, besides=besides):
        name = getattr(viewer.interaction.client.get_channel(other.id), "name", None)
        source = f"#{name}" if name else "another table"
        offered += [(key, f"{plan.label} (from {source})") for key, plan in other.prepared().items()]
    return [*offered, *((key, f"{plan.label} (example)") for key, plan in examples().items())]


def past_hunts(viewer: Viewer) -> Pairs:
    return hunts(viewer.table.game).items()


@for_admin
def leads(viewer: Viewer) -> Names:
    _, plan = find_plan(viewer.table, viewer.interaction.namespace.prepared)
    return (lead.name for lead in plan.leads)


@for_admin
def unknown_leads(viewer: Viewer) -> Names:
    hunt = viewer.table.hunt
    return (lead.name for lead in hunt.plan.leads if lead.id not in hunt.found)


@for_admin
def pictures(viewer: Viewer) -> Pairs:
    _, plan = find_plan(viewer.table, viewer.interaction.namespace.prepared)
    return ((each.id, each.name + " (portrait)" * each.is_portrait) for each in pictures_of(plan))


@for_admin
def portrait_subjects(viewer: Viewer) -> Pairs:
    key, plan = find_plan(viewer.table, viewer.interaction.namespace.prepared)
    found = subjects(plan, None if key else viewer.table.hunt)
    return ((key, f"{name} ({viewer.voice.own(kind)})") for key, (name, kind, _) in found.items())


def safety_topics(viewer: Viewer) -> Pairs:
    return ((handle(topic), topic) for topic in viewer.table.desk.safety)


async def own_executioners(viewer: Viewer) -> Pairs:
    cast = await viewer.engine.cast_names(viewer.table.guild or 0, viewer.actor.id)
    living = [each for each in cast if each.sheet.life == "alive"]
    return [(each.sheet.character.id, f"{each.sheet.name} · {summary(viewer, each)}") for each in living]


def own_leads(viewer: Viewer) -> Names:
    return (lead.name for lead in viewer.table.hunt.confided_to(viewer.actor.id))
