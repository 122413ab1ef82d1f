"""A hunt as a TOML file, the template for writing one, and the examples."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta
from msgspec.structs import asdict

from rules import limits
from rules.data import TYPES
from rules.files.fields import build, entry_path
from rules.files.reading import check_distinct, read_table
from rules.files.spelling import closest, mistake, unknown
from rules.files.writing import write_table
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.state.base import Model, Name
from rules.state.plan import MAX_ANOMALIES, Lead, Plan, Profile

M = TypeVar("M", bound=Model)

_HERE = Path(__file__).parent
_TYPE_NAMES = {fold(key): key for key in TYPES}
_NEAR_MISS = 0.75  # two letters swapped in a name of four


class _WrittenProfile(Profile):
    homebrew: bool = False  # keep the type as it is written, however like one of the six


class _WrittenLead(Lead):
    found_at: Annotated[list[Name], Meta(max_length=limits.LINKS)] = []


class _WrittenPlan(Plan):
    # Lists are invariant to mypy, so narrowing their entries needs the exemptions.
    anomalies: Annotated[list[_WrittenProfile], Meta(min_length=1, max_length=MAX_ANOMALIES)]  # type: ignore[assignment]
    leads: Annotated[list[_WrittenLead], Meta(max_length=limits.LEADS)] = []  # type: ignore[assignment]


def write_hunt(plan: Plan) -> str:
    table = _filled_in(plan)
    table["anomalies"] = [
        {"type": profile.type, **({} if profile.type in TYPES else {"homebrew": True}), **_filled_in(profile)}
        for profile in plan.anomalies
    ]
    return write_table(table, "A hunt for CAIN. It holds the Admin's secrets: players, stop reading here.")


def read_hunt(data: bytes) -> Plan:
    written = build(read_table(data, "hunt"), _WrittenPlan)
    for index, profile in enumerate(written.anomalies):
        where = entry_path("anomalies", index, profile.name)
        if not profile.homebrew:
            profile.type = _settle_type(profile.type, f"{where}.type")
        for group in ("domains", "afflictions", "moves", "traces"):
            check_distinct((entry.name for entry in getattr(profile, group)), f"{where}.{group}")
    check_distinct((lead.name for lead in written.leads), "leads")
    _link(written.leads)
    _check_facts(written)
    anomalies = [_narrow(profile, Profile) for profile in written.anomalies]
    return _narrow(written, Plan, anomalies=anomalies, leads=[_narrow(lead, Lead) for lead in written.leads])


def template() -> str:
    """A commented hunt file to fill in, which loads as it is."""
    return (_HERE / "hunt_template.toml").read_text(encoding="utf-8")


@cache
def examples() -> dict[str, Plan]:
    """The hunts that come with the bot, by file stem. They are shared, so copy one before changing it."""
    installed = _HERE / "examples"
    folder = installed if installed.is_dir() else _HERE.parents[1] / "examples"
    return {path.stem: read_hunt(path.read_bytes()) for path in sorted(folder.glob("*.toml"))}


def _filled_in(value: Any) -> Any:
    """Models as plain tables, without their empty fields. A CAT of 0 is not empty."""
    if isinstance(value, Model):
        return {key: _filled_in(field) for key, field in asdict(value).items() if field or type(field) is int}
    return list(map(_filled_in, value)) if isinstance(value, list) else value


def _narrow(written: Model, model: type[M], **changes: object) -> M:
    """The model without the keys that only a file has."""
    return model(**{name: getattr(written, name) for name in model.__struct_fields__} | changes)


def _settle_type(typed: str, where: str) -> str:
    if fold(typed) in _TYPE_NAMES:
        return _TYPE_NAMES[fold(typed)]
    if guess := closest(typed, _TYPE_NAMES, _NEAR_MISS):
        raise mistake(
            where,
            "There is no type “{typed}”. Did you mean “{guess}”? "
            "If it is a type of your own, add `homebrew = true` below it.",
            typed=typed,
            guess=guess,
        )
    return typed


def _link(leads: list[_WrittenLead]) -> None:
    """Give every link its target's exact name, and turn each `found_at` into a link from that lead."""
    paths = {lead.name: entry_path("leads", index, lead.name) for index, lead in enumerate(leads)}
    for lead in leads:
        targets = (_find(name, lead, leads, f"{paths[lead.name]}.leads_to") for name in lead.leads_to)
        lead.leads_to = list(dict.fromkeys(target.name for target in targets))
    for lead in leads:
        for name in lead.found_at:
            source = _find(name, lead, leads, f"{paths[lead.name]}.found_at")
            if lead.name not in source.leads_to:
                source.leads_to.append(lead.name)
            if len(source.leads_to) > limits.LINKS:
                problem = "“{source}” already leads to {limit} others, which is the limit."
                raise mistake(f"{paths[lead.name]}.found_at", problem, source=source.name, limit=limits.LINKS)


def _find(typed: str, linking: _WrittenLead, leads: list[_WrittenLead], where: str) -> _WrittenLead:
    try:
        found = pick(typed, ((lead.name, lead) for lead in leads), "lead")
    except Refusal:  # which would list every lead
        known = {fold(lead.name): lead.name for lead in leads}
        shared = sum(key.startswith(fold(typed)) for key in known) > 1
        problem = "Several leads start with “{typed}”." if shared else "No lead is called “{typed}”."
        raise unknown(where, problem, typed, known) from None
    if found is linking:
        raise mistake(where, "A lead cannot lead to itself. Name another in place of “{typed}”.", typed=typed)
    return found


def _check_facts(plan: Plan) -> None:
    facts = plan.critical_facts()
    for index, lead in enumerate(plan.leads):
        for fact in lead.gives:
            if fact not in facts:
                raise mistake(
                    entry_path("leads", index, lead.name) + ".gives",
                    "“{fact}” belongs to a second anomaly, and this hunt has one. Choose from: {facts}.",
                    fact=fact,
                    facts=facts,
                )
