"""Finding the plan that the Admin means, editing it, and loading a corrected file over it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from rules import limits
from rules.context import Context
from rules.documents.base import Named, id_from_name
from rules.documents.plan import (
    DOMAINS,
    LINK_FIELDS,
    MOST_PREPARED,
    MOST_SECTIONS,
    NO_TYPE,
    AnomalyForm,
    Lead,
    Plan,
    PreparedOpponent,
    Profile,
    type_key,
)
from rules.documents.trait import MOST_TRAITS
from rules.events.base import Public
from rules.events.hunts import HuntBegan
from rules.events.leads import FactsUnreachable, LeadRevealed
from rules.events.prep import Editing, HuntPrepared, HuntReplaced, ReplaceAsked
from rules.mechanics.anomaly import enter_fight, introduce, introduction, resizing
from rules.mechanics.prepared_parts import carry_pictures, pictures_of, portrait_of
from rules.names import fold, pick, tidy_line
from rules.refusal import Refusal, Stale
from rules.state.hunt import ANOMALY_KEYS, Anomaly, Hunt
from rules.state.table import Table

# These are compared on their own, or are no writing.
_NOT_COMPARED = {
    *("id", "portrait", "handouts", "host", "host_description"),
    *("traumas", "domains", "afflictions", "moves", "traces", "targets", "reactions", "traits"),
}  # fmt: skip


def check_cat(cat: int) -> int:
    if not 0 <= cat <= limits.MAX_CAT:
        raise Refusal("`cat` runs from 0 to {most}.", most=limits.MAX_CAT)
    return cat


def new_profile(type_name: str, cat: int | None, name: str, form: AnomalyForm = "severed") -> Profile:
    """Build the written profile of a new anomaly, at CAT 1 unless another is given."""
    cat = 1 if cat is None else check_cat(cat)
    return Profile(type=type_key(type_name), cat=cat, form=form, name=tidy_line(name, limits.NAME))


def pick_plan(labels: Mapping[str, str], typed: str) -> str:
    """Return the key of the plan that `typed` names by key or label. Of several with one label, it is the first."""
    if typed in labels:
        return typed
    keys: dict[str, str] = {}
    for key, label in labels.items():
        keys.setdefault(label, key)
    advice = "`/hunt prep` prepares one, and `/table move` brings another channel's."
    return pick(typed, keys.items(), "prepared hunt", advice)


def find_plan(table: Table, prepared: str | None, *, or_last: bool = False) -> tuple[str | None, Plan]:
    """Return the key and plan that a command means: the named one, the running one, or the only prepared one.

    The running hunt's key is None. `or_last` falls back to the hunt that has just ended.
    """
    hunt = table.game.running
    key = None if prepared is None else pick_plan(table.plan_labels(), prepared)
    if hunt and key in (None, hunt.plan.id):
        return None, hunt.plan
    if key is not None:
        return key, table.documents.get(Plan, key)
    plans = table.prepared()
    if len(plans) > 1:
        raise Refusal("Several hunts are prepared. Say which one with `prepared`.")
    if not plans and or_last and table.game.hunt:
        return table.game.hunt.plan.id, table.game.hunt.plan
    if not plans:
        raise Refusal("No hunt is running or prepared here. Use `/hunt start` or `/hunt prep`.")
    return next(iter(plans.items()))


def same_title(table: Table, label: str) -> Plan | None:
    """Return the running or prepared plan with this label, or None. Hunts already played are ignored."""
    hunt = table.game.running
    plans = [*([hunt.plan] if hunt else []), *table.prepared().values()]
    return next((plan for plan in plans if fold(plan.label) == fold(label)), None)


def check_title_free(table: Table, title: str, own: str = "") -> None:
    if title and (other := same_title(table, title)) and other.id != own:
        raise Refusal("There is a hunt called “{title}” already. Pick another title.", title=other.label)


def edit_plan(context: Context, prepared: str | None) -> tuple[Plan, Hunt | None]:
    """Return an editable copy of the plan that a command means, and its hunt if that is running."""
    key, plan = find_plan(context.table, prepared)
    others = prepared is None and key is None and any(context.table.each_prepared())
    context.confirm(Editing(title=plan.label, running=key is None, others=others))
    plan = context.edit(plan)
    plan.listed = True
    return plan, context.hunt if key is None else None


def prepare_plan(context: Context, plan: Plan) -> None:
    """Add a new plan to the table's prepared hunts, and make the actor an Admin."""
    limits.check_room(context.table.prepared(), limits.PREPARED_HUNTS, "prepared hunts")
    context.become_admin()
    context.write(plan)
    context.confirm(HuntPrepared(id=plan.id, title=plan.label))


def remove_plan(context: Context, plan: Plan) -> None:
    """Remove a plan from the table, refusing the one that is on the board."""
    if context.game.hunt and context.game.hunt.plan.id == plan.id:
        raise Refusal("“{title}” is on the board, and stays until the next hunt starts.", title=plan.label)
    context.edit(plan)
    context.drafts[plan.id].removed = True


def replace_plan(context: Context, old: Plan, new: Plan) -> None:
    """Put another version in a plan's place, with all that follows if its hunt is in play."""
    hunt = context.game.running
    if hunt and hunt.plan.id == old.id and len(new.anomalies) < len(hunt.anomalies):
        if any(anomaly.ending for anomaly in hunt.anomalies):
            raise Refusal("That version has one anomaly, and one of this hunt's two has been dealt with.")
        _drop_second_anomaly(hunt)
    with changing_plan(context):
        context.write(new, old)
    fit_play_to_plan(context)


@contextmanager
def changing_plan(context: Context, *, reveal_openings: bool = True) -> Iterator[None]:
    """Wrap an edit that may resize the running hunt's tags, or give it an anomaly or an opening lead."""
    hunt = context.game.running
    if hunt is None:
        yield
        return
    openings = {lead.id for lead in context.table.hunt.plan.leads if lead.opening}
    with resizing(context):
        yield
        added = _add_planned_anomalies(hunt)
        for anomaly in added:
            introduce(context, anomaly)
    for anomaly in added if hunt.scene.kind == "execution" else ():
        enter_fight(context, anomaly)
    for lead in hunt.plan.leads if reveal_openings else ():
        if lead.opening and lead.id not in openings and lead.id not in hunt.found:
            reveal_lead(context, lead)


def fit_play_to_plan(context: Context) -> None:
    """Make the hunt's anomalies and their slashes agree with the current plan and settings.

    A step that `/undo` brings back may be older than either.
    """
    hunt = context.game.hunt
    if hunt is None:
        return
    if len(hunt.plan.anomalies) < len(hunt.anomalies):
        _drop_second_anomaly(hunt)
    _add_planned_anomalies(hunt)
    for anomaly in hunt.anomalies:
        anomaly.slashes = min(
            anomaly.slashes, hunt.execution_length(anomaly, context.settings.execution_base)
        )


def _add_planned_anomalies(hunt: Hunt) -> list[Anomaly]:
    """Put in play the anomalies that the plan has and the hunt lacks, and return them."""
    added = [Anomaly(key=key) for key in ANOMALY_KEYS[len(hunt.anomalies) : len(hunt.plan.anomalies)]]
    hunt.anomalies += added
    return added


def _drop_second_anomaly(hunt: Hunt) -> None:
    """Take the second anomaly out of play, with the rolls, calls and reactions that refer to it."""
    key, scene = hunt.anomalies.pop().key, hunt.scene
    scene.rolls = [roll for roll in scene.rolls if key not in (roll.target, *roll.foes)]
    scene.calls = [call for call in scene.calls if call.target != key]
    if fight := scene.fight:
        fight.reactions = [reaction for reaction in fight.reactions if reaction.foes != [key]]
        for keys in (fight.anomalies, fight.retreated, *(reaction.foes for reaction in fight.reactions)):
            keys[:] = [each for each in keys if each != key]


def find_lead(plan: Plan, typed: str) -> Lead:
    return pick(typed, [(lead.name, lead) for lead in plan.leads], "lead", "`/lead add` adds one.")


def reveal_lead(context: Context, lead: Lead, *through: Lead) -> None:
    """Mark a lead as found and show it to the table. `through` are the leads that led to it."""
    context.hunt.found[lead.id] = [source.id for source in through]
    context.hunt.confided.pop(lead.id, None)
    context.emit(_revealed(lead, *through))
    context.public += portrait_of(lead, lead.name)


def _revealed(lead: Lead, *through: Lead) -> LeadRevealed:
    """Build the event that shows a lead to the table."""
    sources = " and ".join(source.name for source in through)
    return LeadRevealed(name=lead.name, kind=lead.kind, description=lead.description, through=sources)


def briefing_of(plan: Plan, scene: str = "", admin: int = 0) -> list[Public]:
    """Return the events that tell the players of a hunt as it starts: its incident, anomalies and opening leads."""
    return [
        HuntBegan(scene=scene, title=plan.title, incident=plan.incident, admin=admin),
        *(introduction(plan, Anomaly(key=key)) for key in ANOMALY_KEYS[: len(plan.anomalies)]),
        *(_revealed(lead) for lead in plan.leads if lead.opening),
        *(
            each
            for lead in plan.leads
            if lead.opening
            for each in portrait_of(lead, lead.name, captioned=True)
        ),
    ]


def warn_of_gaps(context: Context, plan: Plan) -> None:
    """Warn the Admin of the critical facts that no chain of the plan's leads reaches."""
    hunt = context.game.running
    known = frozenset(hunt.found if hunt and hunt.plan is plan else ())
    if plan.leads and (facts := plan.unreachable_facts(known)):
        context.confirm(FactsUnreachable(facts=facts))


class Differences(NamedTuple):
    """The labels of a hunt's parts, by what a corrected file does to them."""

    kept: list[str]  # though the file lacks them
    removed: list[str]
    changed: list[str]


def load_plan(context: Context, new: Plan) -> None:
    """Prepare an uploaded plan, or ask whether it is to replace the one that has its title."""
    old = same_title(context.table, new.label)
    if old is None:
        prepare_plan(context, new)
        return
    kept, removed, changed = _merge_old_plan(context.table, old, new.model_copy(deep=True))
    context.confirm(
        ReplaceAsked(
            offer=context.offer(new),
            title=old.label,
            running=old.id not in context.table.prepared(),
            kept=kept,
            removed=removed,
            changed=changed,
        )
    )


def load_over(context: Context, plan: Plan) -> None:
    """Put an uploaded plan in the place of the one that has its title."""
    old = same_title(context.table, plan.label)
    if old is None:
        raise Stale("No hunt called “{title}” is left to replace. Use `/hunt load` again.", title=plan.label)
    in_file = plan.picture_ids()
    differences = _merge_old_plan(context.table, old, plan)
    carry_pictures(old, plan)
    others, now = [each for each in pictures_of(old) if each.id not in in_file], plan.picture_ids()
    context.confirm(
        HuntReplaced(
            id=old.id,
            title=plan.label,
            kept=differences.kept,
            removed=differences.removed,
            pictures_kept=[each.name for each in others if each.id in now],
            pictures_gone=[each.name for each in others if each.id not in now],
        )
    )
    replace_plan(context, old, plan)


def _merge_old_plan(table: Table, old: Plan, new: Plan) -> Differences:
    """Merge into an uploaded plan what its file cannot know of the old one, and return how the two differ.

    That is the old ids, the parts added in Discord, and the parts in play.
    """
    in_play, kept = _in_play(table, old), list[Named]()
    ids: dict[str, dict[str, str]] = {field: {} for field in LINK_FIELDS}
    for field, had, has, most in _lists(old, new):
        ids.get(field, {}).update(_inherit_ids(had, has))
        lacking = [each for each in had if each.id not in {part.id for part in has}]
        wanted = [each for each in lacking if each.id in in_play or each.id != id_from_name(each.name)]
        kept += (copies := [each.model_copy(deep=True) for each in wanted[: most - len(has)]])
        has += copies
    _mend_links(old, new, ids, {each.id for each in kept})
    unnamed = _keep_levels_and_sections(old, new)
    _keep_public(old, new)
    new.rolled = old.rolled
    for chosen, read in zip(old.anomalies, new.anomalies, strict=False):
        read.type = chosen.type if read.type == NO_TYPE else read.type
    before, after = _contents(old), _contents(new)
    return Differences(
        kept=[passage.label for passage in new.passages() if any(passage.part is each for each in kept)]
        + unnamed,
        removed=[label for key, (label, _) in before.items() if key not in after],
        changed=[
            label for key, (label, was) in before.items() if key in after and _loses(was, after[key][1])
        ],
    )


def _keep_levels_and_sections(old: Plan, new: Plan) -> list[str]:
    """Copy to the new plan the pressure levels and sections that were added in Discord, and return their labels.

    One that the file has a version of is left to the file.
    """
    levels = [
        each.model_copy() for each in old.pressure_levels if each.id and not new.at_pressure(each.level)
    ]
    headings = {fold(each.heading) for each in new.sections}
    sections = [each.model_copy() for each in old.sections if each.id and fold(each.heading) not in headings]
    del sections[MOST_SECTIONS - len(new.sections) :]
    new.pressure_levels += levels
    new.sections += sections
    return [
        *(f"pressure {each.level}" for each in levels),
        *(f"section “{each.heading}”" for each in sections),
    ]


def _in_play(table: Table, plan: Plan) -> set[str]:
    """Return the ids of the plan's leads that players know, and of its parts that have been set out."""
    hunt = table.game.running
    if hunt is None or hunt.plan.id != plan.id:
        return set()
    set_out = (tag.opponent.prepared if tag.opponent else tag.prepared for tag in hunt.tags if not tag.done)
    return {*hunt.found, *hunt.confided, *filter(None, set_out)}


def _lists(old: Plan, new: Plan) -> Iterator[tuple[str, list[Any], list[Any], int]]:
    """Yield each pair of matching lists in two plans, as (the lead's field that links to it, old, new, limit)."""
    yield "leads_to", old.leads, new.leads, limits.LEADS
    for field in ("opponents", "clocks", "tasks", "tables"):
        yield field, getattr(old, field), getattr(new, field), MOST_PREPARED
    for had, has in zip(old.anomalies, new.anomalies, strict=False):
        yield "opponents", had.traces, has.traces, limits.ENTRIES
        yield "", had.domains, has.domains, DOMAINS
        yield "", had.afflictions, has.afflictions, limits.ENTRIES
        yield "", had.moves, has.moves, limits.ENTRIES
        yield "", had.targets, has.targets, limits.ENTRIES
    namesakes = {fold(each.name): each for each in new.all_opponents()}
    for opponent in old.all_opponents():
        if heir := namesakes.get(fold(opponent.name)):
            yield "", opponent.reactions, heir.reactions, limits.ENTRIES
            yield "", opponent.traits, heir.traits, MOST_TRAITS


def _inherit_ids(had: Sequence[Named], has: Sequence[Named]) -> dict[str, str]:
    """Give each new part the id of its old namesake, and return a map from its id in the file to that one.

    Play then still refers to it. A file's ids come from its names, so a part that was renamed in Discord is
    matched by its id.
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
    """Make public again in the new plan each quote that the Admin had made public in the old."""
    public = {(passage.label, passage.public) for passage in old.passages()}
    for quote, passage in new.held_quotes():
        if any(label == passage.label and f"\n{quote.words}\n" in f"\n{text}\n" for label, text in public):
            new.make_public(quote, passage)


def _contents(plan: Plan) -> dict[object, tuple[str, dict[object, Any]]]:
    """Return the label and fields of each part of a plan, keyed so that two versions can be compared."""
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
    """Whether a part's new fields replace or drop anything that was written, and do not only fill in blanks."""
    return any(value not in ("", None, []) and value != now.get(field) for field, value in was.items())
