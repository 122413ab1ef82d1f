"""Options that name what a hunt has written, or what its anomaly's type offers. All are the Admin's."""

from discord.app_commands import Transform

from cogs.commands.options import Listed
from cogs.commands.suggestions import Names, for_admin
from cogs.pages import Viewer
from rules.catalogue import group
from rules.data import MOVES
from rules.effects.anomaly import position_of
from rules.effects.offered_traits import afflictions_of, type_domains
from rules.effects.opponents import presets
from rules.effects.parts import is_set_out, playable_parts, written_tags
from rules.effects.plans import find_plan
from rules.triggers.foe_moves import USED_AS, open_moves


@for_admin
def _written_tags(viewer: Viewer) -> Names:
    hunt = viewer.table.hunt
    return (part.name for part in written_tags(hunt.plan) if not is_set_out(hunt, part))


@for_admin
def _tables(viewer: Viewer) -> Names:
    return (table.name for table in viewer.table.hunt.plan.tables)


@for_admin
def _for_a_move(viewer: Viewer) -> Names:
    """What `name` can be for the move that has been chosen."""
    hunt, typed = viewer.table.hunt, viewer.interaction.namespace.move
    names: list[str] = []
    match next((key for key, move in MOVES.items() if typed in (key, move.name)), None):
        case "minions":
            names = [preset.name for preset in presets(hunt)]
        case "afflict":
            names = [name for profile in hunt.plan.anomalies for name in afflictions_of(profile)]
        case "domain":
            names = [move.name for move in open_moves(viewer.table.game, "move")]
        case "clock":
            names = [tag.name for tag in hunt.tags if tag.ticks and not tag.done]
            names += [clock.name for clock in hunt.plan.clocks]
    return names


@for_admin
def _for_a_reaction(viewer: Viewer) -> Names:
    game, kind = viewer.table.game, viewer.interaction.namespace.kind
    waiting = [each for each in viewer.table.hunt.current_fight().reactions if each.is_open]
    ways = [USED_AS[kind]] if kind in USED_AS else USED_AS.values()
    moves = [
        move for reaction in waiting or (None,) for how in ways for move in open_moves(game, how, reaction)
    ]
    return (move.name for move in moves)


@for_admin
def _of_the_type(viewer: Viewer) -> Names:
    given = viewer.interaction.namespace
    _, plan = find_plan(viewer.table, given.prepared)
    profile = plan.anomalies[position_of(plan, given.which)]
    names = {
        "domains": type_domains(profile),
        "afflictions": [entry.name for entry in group("affliction", profile.type)],
    }
    return names.get(given.kind, ())


@for_admin
def _linkable(viewer: Viewer) -> Names:
    _, plan = find_plan(viewer.table, viewer.interaction.namespace.prepared)
    return (each.name for each in (*plan.leads, *playable_parts(plan)))


Linkable = Transform[str, Listed(_linkable)]
NewTagName = Transform[str, Listed(_written_tags)]
TableName = Transform[str, Listed(_tables)]
MoveSubject = Transform[str, Listed(_for_a_move)]
FoeMoveName = Transform[str, Listed(_for_a_reaction)]
EntryName = Transform[str, Listed(_of_the_type)]
