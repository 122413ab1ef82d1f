"""Loading a corrected file over a hunt. Whatever that keeps, removes or changes is named first."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rules import limits
from rules.documents.base import Named, id_from_name
from rules.documents.plan import DOMAINS, LINK_FIELDS, MOST_PREPARED, Plan, PreparedOpponent
from rules.effects.pictures import carry_pictures, pictures_of
from rules.effects.plans import prepare_plan, replace_plan, same_title, warn_of_gaps
from rules.events.writing import HuntReplaced, ReplaceAsked
from rules.names import fold
from rules.refusal import Stale
from rules.state.table import Table
from rules.turn import Turn

# These are compared on their own, or are no writing.
_NOT_COMPARED = {
    *("id", "portrait", "handouts", "host", "host_description"),
    *("traumas", "domains", "afflictions", "moves", "traces", "reactions", "traits"),
}  # fmt: skip


class Differences(NamedTuple):
    """The labels of a hunt's parts, by what a corrected file does to them."""

    kept: list[str]  # though the file lacks them
    removed: list[str]
    changed: list[str]


def load_plan(turn: Turn, new: Plan) -> None:
    """Prepare an uploaded plan, or ask whether it is to replace the one that has its title."""
    old = same_title(turn.table, new.label)
    if old is None:
        prepare_plan(turn, new)
        return
    kept, removed, changed = _correct(turn.table, old, new.model_copy(deep=True))
    turn.confirm(
        ReplaceAsked(
            offer=turn.offer(new),
            title=old.label,
            running=old.id not in turn.table.prepared(),
            kept=kept,
            removed=removed,
            changed=changed,
        )
    )


def load_over(turn: Turn, plan: Plan) -> None:
    """Put an uploaded plan in the place of the one that has its title."""
    old = same_title(turn.table, plan.label)
    if old is None:
        raise Stale("No hunt called “{title}” is left to replace. Use `/hunt load` again.", title=plan.label)
    in_file = plan.picture_ids()
    differences = _correct(turn.table, old, plan)
    carry_pictures(old, plan)
    others, now = [each for each in pictures_of(old) if each.id not in in_file], plan.picture_ids()
    turn.confirm(
        HuntReplaced(
            id=old.id,
            title=plan.label,
            kept=differences.kept,
            removed=differences.removed,
            pictures_kept=[each.name for each in others if each.id in now],
            pictures_gone=[each.name for each in others if each.id not in now],
        )
    )
    replace_plan(turn, old, plan)
    warn_of_gaps(turn, plan)


def _correct(table: Table, old: Plan, new: Plan) -> Differences:
    """Give `new` what a file cannot know of `old`: its ids, what was added in Discord, and what is in play."""
    in_play, kept = _in_play(table, old), list[Named]()
    ids: dict[str, dict[str, str]] = {field: {} for field in LINK_FIELDS}
    for field, had, has, most in _lists(old, new):
        ids.get(field, {}).update(_inherit_ids(had, has))
        lacking = [each for each in had if each.id not in {part.id for part in has}]
        wanted = [each for each in lacking if each.id in in_play or each.id != id_from_name(each.name)]
        kept += (copies := [each.model_copy(deep=True) for each in wanted[: most - len(has)]])
        has += copies
    _mend_links(old, new, ids, {each.id for each in kept})
    _keep_public(old, new)
    before, after = _contents(old), _contents(new)
    return Differences(
        kept=[passage.label for passage in new.passages() if any(passage.part is each for each in kept)],
        removed=[label for key, (label, _) in before.items() if key not in after],
        changed=[
            label for key, (label, was) in before.items() if key in after and _loses(was, after[key][1])
        ],
    )


def _in_play(table: Table, plan: Plan) -> set[str]:
    """The ids of the leads that players know, and of the parts that have been set out."""
    hunt = table.game.running
    if hunt is None or hunt.plan.id != plan.id:
        return set()
    set_out = (tag.opponent.prepared if tag.opponent else tag.prepared for tag in hunt.tags if not tag.done)
    return {*hunt.found, *hunt.confided, *filter(None, set_out)}


def _lists(old: Plan, new: Plan) -> Iterator[tuple[str, list[Any], list[Any], int]]:
    """Each list of named parts in both plans, with the lead's field that links to it and its limit."""
    yield "leads_to", old.leads, new.leads, limits.LEADS
    for field in ("opponents", "clocks", "tasks", "tables"):
        yield field, getattr(old, field), getattr(new, field), MOST_PREPARED
    for had, has in zip(old.anomalies, new.anomalies, strict=False):
        yield "opponents", had.traces, has.traces, limits.ENTRIES
        yield "", had.domains, has.domains, DOMAINS
        yield "", had.afflictions, has.afflictions, limits.ENTRIES
        yield "", had.moves, has.moves, limits.ENTRIES


def _inherit_ids(had: Sequence[Named], has: Sequence[Named]) -> dict[str, str]:
    """Give each part the id of its namesake, so that play still refers to it. Returns each id by the one it had.

    A file's ids come from its names, so a part that was renamed in Discord is matched by the id that it has.
    """
    by_name = {fold(part.name): part.id for part in had}
    taken = {by_name[fold(part.name)] for part in has if fold(part.name) in by_name}
    ids = {}
    for part in has:
        key = by_name.get(fold(part.name), part.id)
        while fold(part.name) not in by_name and key in taken:
            key = id_from_name(key)
        ids[part.id], part.id = key, key
    return ids


def _mend_links(old: Plan, new: Plan, ids: dict[str, dict[str, str]], kept: set[str]) -> None:
    """Point the file's links at the inherited ids, and keep the links to each part that is kept."""
    for lead in new.leads:
        namesake = old.lead(lead.id)
        lead.gives = [fact for fact in lead.gives if fact in new.critical_facts()]
        for field in () if lead.id in kept else LINK_FIELDS:
            links = [ids[field].get(key, key) for key in getattr(lead, field)]
            links += [key for key in getattr(namesake, field, ()) if key in kept]
            setattr(lead, field, links[: limits.LINKS])


def _keep_public(old: Plan, new: Plan) -> None:
    """A quote that the Admin has made public is not held back again."""
    public = {(passage.label, passage.public) for passage in old.passages()}
    for quote, passage in new.held_quotes():
        if any(label == passage.label and f"\n{quote.words}\n" in f"\n{text}\n" for label, text in public):
            new.make_public(quote, passage)


def _contents(plan: Plan) -> dict[object, tuple[str, dict[object, Any]]]:
    """Each part's label and fields, by what identifies it."""
    contents: dict[object, tuple[str, dict[object, Any]]] = {"notes": ("your notes", {0: plan.notes})}
    owner = ""
    for passage in plan.passages():
        part = passage.part
        owner = part.id if isinstance(part, PreparedOpponent) else owner
        key = (type(part), part.id) if isinstance(part, Named) else passage.label
        fields: dict[object, Any] = {"public": passage.public, "notes": passage.notes}
        if passage.public_field in ("description", "text"):  # it is the whole of its part
            fields |= part.model_dump(exclude=_NOT_COMPARED).items()
        contents[owner if passage.label.startswith(("reaction", "trait")) else "", key] = (
            passage.label,
            fields,
        )
    for section in plan.sections:
        _, texts = contents.setdefault(("section", section.heading), (f"section “{section.heading}”", {}))
        texts[len(texts)] = section.notes
    return contents


def _loses(was: dict[object, Any], now: dict[object, Any]) -> bool:
    """Whether anything is replaced, and not only filled in."""
    return any(value not in ("", None, []) and value != now.get(field) for field, value in was.items())
