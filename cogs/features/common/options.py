"""The kinds of command option that several features share, and what autocomplete offers for them."""

from collections.abc import Callable, Collection, Iterable
from itertools import chain
from typing import Literal

from discord.app_commands import Range, Transform

from cogs.commands import Listed, Names, Pairs, Suggested, for_admin
from cogs.controls.buttons import MOST_OPTIONS
from cogs.features.common.trait_phrases import box_name, with_gist
from cogs.messages.layout import OPTION_TEXT
from cogs.screens import Viewer
from cogs.text.voice import without_gist
from rules import limits
from rules.catalogue import is_open
from rules.catalogue.libraries import KnownTrait, known_traits
from rules.dice import MAX_ADVANTAGE, MAX_RATING
from rules.documents.plan import MAX_ANOMALIES, TRAUMAS
from rules.documents.trait import Kind
from rules.limits import MAX_CAT
from rules.mechanics.targets import NO_TARGET, targets
from rules.state.sheet import Sheet
from rules.state.table import Table
from rules.traits import boxes
from rules.triggers.open_boxes import OpenBox

NameOption = Range[str, 1, limits.NAME]
LineOption = Range[str, 1, limits.LINE]
TextOption = Range[str, 1, limits.TEXT]
RatingOption = Range[int, 0, MAX_RATING]
BonusOption = Range[int, 0, MAX_ADVANTAGE]
FaceOption = Range[int, 1, 6]
CatOption = Range[int, 0, MAX_CAT]
LengthOption = Range[int, 1, limits.TAG_LENGTH]
TraumaNumber = Range[int, 1, TRAUMAS * MAX_ANOMALIES]
TypeOption = Literal["ogre", "idol", "hound", "centipede", "toad", "lord"]
Which = Literal["a", "b"]


def _suggest_targets(viewer: Viewer) -> Names:
    """Suggest what a roll can be aimed at, and "no target"."""
    hunt = viewer.table.hunt
    return [*targets(hunt, hunt.in_fight(named_player(viewer) or viewer.actor.id)), NO_TARGET]


def _suggest_open_reactions(viewer: Viewer) -> Pairs:
    return (
        (str(each.number), f"#{each.number}: die {each.die} {', '.join(who.name for who in each.rollers)}")
        for each in viewer.table.hunt.current_fight().reactions
    )


def named_player(viewer: Viewer) -> int | None:
    """Return the id in the `who` option of the command that is being typed, if it has one."""
    who = viewer.interaction.namespace.who
    return who.id if who else None


def sheet_meant(viewer: Viewer) -> Sheet:
    """Return the sheet that the command being typed is for: the named player's, or else the typist's own."""
    return viewer.sheet(named_player(viewer))


def played_hunts(table: Table) -> dict[str, str]:
    """Return a label for each played hunt by its plan's id, the latest first. It differs from a prepared hunt's."""
    labels = table.plan_labels()
    played = {past.plan: number for number, past in enumerate(table.game.past, 1)}
    if hunt := table.game.running:
        played.pop(hunt.plan.id, None)
    return {key: f"{labels[key]} (hunt {played[key]}, played)" for key in labels if key in played}


def search_traits(
    viewer: Viewer, typed: str, kinds: Collection[Kind], first: Iterable[KnownTrait] = ()
) -> Pairs:
    """Suggest the traits of these kinds that match what is typed or, failing that, are spelt like it."""
    known, name = known_traits(viewer.table.game.library), name_in_label(typed)
    searches: tuple[Callable[[str], Iterable[KnownTrait]], ...] = (known.search, known.near)
    found: dict[str, str] = {}
    for search in searches:
        for each in () if found else chain(first, search(name)):
            if each.kind in kinds and is_open(each.entry, viewer.table.desk.settings):
                label = f"{each.name} · {viewer.voice.own(each.what)}"
                found[each.key] = with_gist(viewer.voice, label, known.resolved(each))
                if len(found) == MOST_OPTIONS:
                    break
    return found.items()


def name_in_label(typed: str) -> str:
    """Return the name at the start of a suggestion's label, since a pasted command has the whole label."""
    return without_gist(typed).rpartition(" · ")[0] or typed


class SuggestedBoxes(Suggested):
    """An option for several of a trait's boxes. After a `+`, each suggestion repeats those before it."""

    async def matching(self, viewer: Viewer, typed: str) -> Pairs:
        """Complete the last of several trait boxes that are typed with `+` between them."""
        before, plus, last = typed.rpartition("+")
        start = f"{before.strip()} + " if plus else ""
        found = await super().matching(viewer, last)
        return ((start + key, start + label) for key, label in found if len(start + key) <= OPTION_TEXT)


def box_pairs(viewer: Viewer, found: Iterable[boxes.TraitBox | OpenBox]) -> Pairs:
    """Return traits' boxes as suggestions: each one's key and its name."""
    return {box.key: box_name(viewer.voice.label, box.name, box.label) for box in found}.items()


Target = Transform[str, Listed(_suggest_targets)]
OpenReaction = Transform[str, Suggested(_suggest_open_reactions)]


@for_admin
def _suggest_prepared(viewer: Viewer) -> Pairs:
    """Suggest the table's prepared hunts, then those that it has played."""
    return [
        *((key, plan.label) for key, plan in viewer.table.prepared().items()),
        *played_hunts(viewer.table).items(),
    ]


Prepared = Transform[str, Suggested(_suggest_prepared)]
