"""Finding the plan that the Admin means, and what several edits to one share."""

from collections.abc import Mapping

from rules import limits
from rules.data import TYPES
from rules.events.desk import FactsUnreachable, LeadRevealed
from rules.names import fold, pick, tidy_line, tidy_name
from rules.refusal import Refusal
from rules.state.plan import Form, Lead, Plan, Profile
from rules.state.sheet import MAX_CAT
from rules.state.table import Table
from rules.turn import Turn


def type_key(typed: str) -> str:
    """One of the six types, or else a homebrew type's name."""
    return fold(typed) if fold(typed) in TYPES else tidy_name(typed)


def check_cat(cat: int) -> int:
    if not 0 <= cat <= MAX_CAT:
        raise Refusal("`cat` runs from 0 to {most}.", most=MAX_CAT)
    return cat


def new_profile(type_name: str, cat: int | None, name: str, form: Form = "severed") -> Profile:
    return Profile(
        type_key(type_name), 1 if cat is None else check_cat(cat), form, tidy_line(name, limits.NAME)
    )


def pick_plan(plans: Mapping[str, Plan], typed: str) -> tuple[str, Plan]:
    if typed in plans:
        return typed, plans[typed]
    labelled: dict[str, tuple[str, Plan]] = {}
    for key, plan in plans.items():
        labelled.setdefault(plan.label, (key, plan))
    return pick(
        typed,
        labelled.items(),
        "prepared hunt",
        "`/hunt prep` prepares one, and `/table move` brings another channel's.",
    )


def find_plan(table: Table, prepared: str | None) -> tuple[str | None, Plan]:
    """The prepared hunt that is named, else the running hunt (whose key is None), else the only prepared one."""
    if prepared is None and (hunt := table.game.running):
        return None, hunt.plan
    plans = table.prepared()
    if prepared is not None:
        return pick_plan(plans, prepared)
    if len(plans) > 1:
        raise Refusal("Several hunts are prepared. Say which one with `prepared`.")
    if not plans:
        raise Refusal("No hunt is running or prepared here. Use `/hunt start` or `/hunt prep`.")
    return next(iter(plans.items()))


def edit_plan(turn: Turn, prepared: str | None) -> tuple[Plan, bool]:
    """A plan that may be changed, and whether it is the running hunt's."""
    key, _ = find_plan(turn.table, prepared)
    return turn.edit_plan(key), key is None


def find_lead(plan: Plan, typed: str) -> Lead:
    return pick(typed, [(lead.name, lead) for lead in plan.leads], "lead", "`/lead add` adds one.")


def reveal_lead(turn: Turn, lead: Lead, through: str = "") -> None:
    turn.hunt.found[lead.name] = through
    turn.emit(LeadRevealed(lead.name, lead.kind, lead.description, through))


def warn_of_gaps(turn: Turn, plan: Plan) -> None:
    hunt = turn.game.running
    known = frozenset(hunt.found if hunt and hunt.plan is plan else ())
    if plan.leads and (facts := plan.unreachable_facts(known)):
        turn.confirm(FactsUnreachable(facts))
