"""Opponents from the catalogue, and those that the hunt has prepared."""

from typing import Literal, get_args

from rules import limits
from rules.catalogue.entries import left_out
from rules.context import Context
from rules.data import DOMAIN_OPPONENTS, PRESETS, Preset
from rules.documents.plan import MOST_PREPARED, PreparedOpponent, Trace
from rules.documents.preferences import TableSettings
from rules.events.prep import OpponentBriefed, ReactionBrief
from rules.mechanics.hits import opponent_attack
from rules.mechanics.prepared_parts import describe, opponent_written_as
from rules.mechanics.tags import add_tag, free_name
from rules.names import excerpt, fold, pick
from rules.refusal import Refusal
from rules.state.hunt import Hunt, Opponent, Tag

Size = Literal["solo", "group", "large", "horde"]
SIZES: tuple[Size, ...] = get_args(Size)


def presets(hunt: Hunt) -> list[Preset]:
    """Return the ready-made opponents that the Admin can add: the hunt's own, its type's, then the rest."""
    own = [
        Preset(
            name=each.name,
            kind=each.kind,
            lengths=each.lengths,
            facts=excerpt(each.notes),
            trace=isinstance(each, Trace),
        )
        for each in hunt.plan.all_opponents()
    ]
    usual = [PRESETS[key] for profile in hunt.plan.anomalies if (key := profile.archetype.trace)]
    by_name: dict[str, Preset] = {}
    for preset in (*own, *usual, *PRESETS.values()):
        by_name.setdefault(fold(preset.name), preset)
    return list(by_name.values())


def offered_presets(hunt: Hunt | None, settings: TableSettings) -> list[Preset]:
    """Return the ready-made opponents for a menu, without the supplements' at a table that leaves those out."""
    known = presets(hunt) if hunt else PRESETS.values()
    return [preset for preset in known if settings.supplements or not preset.source]


def usual_minions(hunt: Hunt) -> Preset:
    """Return the opponent to suggest as the anomaly's minions: its traces, or else the first preset."""
    known = presets(hunt)
    theirs = {PRESETS[key].name for profile in hunt.plan.anomalies if (key := profile.archetype.trace)}
    traces = (
        each for each in known if each.trace and (each.name in theirs or _prepared_named(hunt, each.name))
    )
    return next(traces, known[0])


def find_preset(hunt: Hunt, typed: str) -> Preset:
    return pick(typed, [(preset.name, preset) for preset in presets(hunt)], "ready-made opponent")


def prepared_id(hunt: Hunt, name: str) -> str | None:
    """Return the id of the hunt's prepared opponent with this name, or None."""
    written = _prepared_named(hunt, name)
    return written.id if written else None


def _prepared_named(hunt: Hunt, name: str) -> PreparedOpponent | None:
    """Return the hunt's prepared opponent with this name, or None."""
    return next((each for each in hunt.plan.all_opponents() if fold(each.name) == fold(name)), None)


def preset_numbers(
    settings: TableSettings, preset: Preset, size: Size | None, cat: int | None
) -> tuple[int, int]:
    """Return a ready-made opponent's CAT and tag length, refusing a size or a CAT that it does not come in."""
    if preset.source and not settings.supplements:
        raise left_out(preset.name, preset.source)
    lowest, highest = preset.cats
    cat = lowest if cat is None else cat
    if not lowest <= cat <= highest:
        raise Refusal("{name} can be CAT {low} to {high}.", name=preset.name, low=lowest, high=highest)
    position = SIZES.index(size or "solo") if len(preset.lengths) > 1 else 0
    if position >= len(preset.lengths):
        *smaller, largest = (f"`{each}`" for each in SIZES[: len(preset.lengths)])
        sizes = f"{', '.join(smaller)} or {largest}"
        raise Refusal(f"{{name}} come as {sizes}. Pick one of those.", name=preset.name)
    return cat, preset.lengths[position] + (cat if preset.adds_cat else 0)


def preset_tag(context: Context, preset: Preset, size: Size | None, cat: int | None, name: str = "") -> Tag:
    """Build the tag for a ready-made opponent at this size and CAT, without putting it in play."""
    if preset.traits or preset.stress:
        _write_into_plan(context, preset)
    if cat is None and (written := _prepared_named(context.hunt, preset.name)):
        cat = written.cat
    cat, length = preset_numbers(context.settings, preset, size, cat)
    details = Opponent(preset.kind, cat, preset.trace, lasting=preset.adds_cat, facts=preset.facts)
    details.prepared = prepared_id(context.hunt, preset.name)
    return Tag(context.new_id(), name or free_name(context.hunt, preset.name), length, opponent=details)


def trace_named(context: Context, name: str) -> Opponent:
    """Return the details of an opponent that a domain brings in, from the ready-made one of that name if any."""
    known = (*presets(context.hunt), *DOMAIN_OPPONENTS.values())
    preset = next((each for each in known if fold(each.name) == fold(name) and not each.source), None)
    if preset is None:
        return Opponent(kind="anomaly", trace=True)
    if preset.traits or preset.stress:
        _write_into_plan(context, preset)
    return Opponent(preset.kind, trace=True, facts=preset.facts, prepared=prepared_id(context.hunt, name))


def as_prepared(preset: Preset) -> PreparedOpponent:
    """Return a ready-made opponent as a hunt's plan would have it."""
    written = {"name": preset.name, "kind": preset.kind, "sizes": preset.lengths, "notes": preset.facts}
    return PreparedOpponent.model_validate(written | {"stress": preset.stress, "traits": preset.traits})


def _write_into_plan(context: Context, preset: Preset) -> None:
    """Make a ready-made opponent one of the hunt's own, since its attack and traits are read from the plan."""
    plan = context.edit(context.hunt.plan, by_play=True)
    limits.check_room(plan.opponents, MOST_PREPARED, "prepared opponents")
    plan.opponents.append(as_prepared(preset).model_copy(update={"id": context.new_id()}))


def bring_in(context: Context, tag: Tag, words: str = "") -> None:
    """Put an opponent's tag in play.

    A prepared one comes with its description, unless the Admin has other `words` for it.
    """
    add_tag(context, tag)
    written = opponent_written_as(context.hunt.plan, tag)
    context.narrate(words)
    if written is None:
        return
    if not words.strip():
        describe(context, written.description)
    context.confirm(briefing_on(written))


def briefing_on(written: PreparedOpponent) -> OpponentBriefed:
    """Build the event that gives the Admin a prepared opponent's attack, notes, reactions and traits."""
    return OpponentBriefed(
        name=written.name,
        attack=opponent_attack(written),
        notes=written.notes,
        reactions=[
            ReactionBrief(name=each.name, die=each.die, notes=each.notes) for each in written.reactions
        ],
        traits=[each.name for each in written.traits],
    )
