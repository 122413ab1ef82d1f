"""Converting between a hunt file's keys and values and a plan.

A file has names and addresses where a plan has ids.
"""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from functools import cache
from posixpath import basename, splitext
from typing import get_args

from rules import limits
from rules.data import TYPES
from rules.documents.base import id_from_name
from rules.documents.plan import NO_TYPE, TRAUMAS, Fact, Plan, type_key
from rules.files.mistakes import Mistakes, fold_key, shorten, spellings
from rules.files.validation import FileContents, FileDraft, Schema, entries, file_schema, names
from rules.files.writing import file_keys
from rules.names import pick
from rules.refusal import Refusal

_NAMES = {"type": "array", "items": {"type": "string", "maxLength": limits.NAME}}
_ADDRESS = {"type": "string", "maxLength": limits.TEXT}
_WHAT_WAITS = {"opponents": "opponent", "clocks": "clock", "tasks": "task", "tables": "table"}


@cache
def _schema() -> Schema:
    """Return the JSON schema of a hunt's file: a plan's, with names and addresses in place of ids."""
    schema = deepcopy(file_schema(Plan))
    parts = schema["$defs"]
    parts["Profile"]["properties"]["homebrew"] = {"type": "boolean"}
    parts["Profile"]["required"] = []
    parts["Lead"]["properties"] |= dict.fromkeys(("leads_to", "found_at", *_WHAT_WAITS), _NAMES)
    parts["Handout"]["required"] = ["picture"]
    for part in parts.values():
        for key in part["properties"].keys() & {"portrait", "picture"}:
            part["properties"][key] = _ADDRESS
    return schema


def build_plan(typed: FileContents, picture_id: Callable[[str], str], mistakes: Mistakes) -> Plan:
    """Validate a hunt file's keys and values into a plan, or refuse with every mistake.

    `picture_id` gives the id for a picture's address, or "" if it is missing.
    """
    draft = FileDraft(_without_headless_anomaly(typed, mistakes), Plan, _schema(), mistakes)
    table = draft.table
    profiles, leads = entries(table, "anomalies"), entries(table, "leads")
    for profile in profiles:
        _settle_type(draft, profile)
        if traumas := profile.get("traumas", []):
            traumas += [{} for _ in range(TRAUMAS - len(traumas))]
        else:
            profile.pop("traumas", None)
        for group in ("domains", "afflictions", "moves", "traces", "targets"):
            mistakes.add_repeats(draft.where(profile, group), names(entries(profile, group)))
    for group in ("leads", *_WHAT_WAITS):
        mistakes.add_repeats(group, names(entries(table, group)))
    for opponent in _opponents(table):
        mistakes.add_repeats(draft.where(opponent, "reactions"), names(entries(opponent, "reactions")))
    mistakes.add_repeats(
        "pressure_levels", (str(each.get("level")) for each in entries(table, "pressure_levels"))
    )
    _link(draft, leads)
    if len(profiles) == 1:
        _check_facts(draft, leads)
    for part in _with_pictures(table):
        _find_pictures(part, picture_id)
    return draft.finish()


def plan_table(plan: Plan, paths: Mapping[str, str]) -> FileContents:
    """Return a plan as the keys and values of its file. `paths` has each picture's address, by its id."""
    table = file_keys(plan)
    for profile, written in zip(plan.anomalies, table["anomalies"], strict=True):
        if profile.type not in TYPES:
            written["homebrew"] = True
    for lead, written in zip(plan.leads, entries(table, "leads"), strict=True):
        for key, linked in plan.links_of(lead).items():
            written.pop(key, None)
            written |= {key: [each.name for each in linked]} if linked else {}
    for part in _with_pictures(table):
        if path := paths.get(part.pop("portrait", "")):
            part["portrait"] = path
        handouts = part.pop("handouts", ())
        if kept := [
            each | {"picture": paths[each["picture"]]} for each in handouts if each["picture"] in paths
        ]:
            part["handouts"] = kept
    return table


def _without_headless_anomaly(typed: FileContents, mistakes: Mistakes) -> FileContents:
    """Return a file's contents with an anomaly, and without its keys above the first heading, which are a mistake."""
    of_hunt = spellings(*_schema()["properties"])
    of_anomaly = spellings(*_schema()["$defs"]["Profile"]["properties"])
    misplaced = of_anomaly.keys() - of_hunt.keys()
    stray = {key: value for key, value in typed.items() if fold_key(key) in misplaced}
    has_heading = any(of_hunt.get(fold_key(key)) == "anomalies" for key in typed)
    if not any(of_anomaly[fold_key(key)] == "type" for key in stray):
        return typed if has_heading else typed | {"anomalies": [{}]}
    problem = "An anomaly's keys go under the heading `[[anomalies]]`. Move these below it: {keys}."
    mistakes.add("", problem, keys=list(dict.fromkeys(of_anomaly[fold_key(key)] for key in stray)))
    rest = {key: value for key, value in typed.items() if key not in stray}
    return rest if has_heading else rest | {"anomalies": [stray]}


def _opponents(table: FileContents) -> list[FileContents]:
    """Return a file's opponents and traces."""
    traces = (trace for profile in entries(table, "anomalies") for trace in entries(profile, "traces"))
    return [*entries(table, "opponents"), *traces]


def _with_pictures(table: FileContents) -> list[FileContents]:
    """Return the parts of a file that can have a portrait or handouts."""
    return [table, *entries(table, "anomalies"), *entries(table, "leads"), *_opponents(table)]


def _find_pictures(part: FileContents, picture_id: Callable[[str], str]) -> None:
    """Replace the addresses of a part's pictures with their ids, dropping handouts that are missing."""
    if (address := part.get("portrait")) and isinstance(address, str):
        part["portrait"] = picture_id(address)
    for handout in entries(part, "handouts"):
        if isinstance(address := handout.get("picture"), str):
            handout.setdefault("name", splitext(basename(address))[0][: limits.NAME].strip() or "Picture")
            handout["picture"] = picture_id(address)
    if "handouts" in part:
        part["handouts"] = [
            each for each in part["handouts"] if not isinstance(each, dict) or each.get("picture") != ""
        ]


def _settle_type(draft: FileDraft[Plan], profile: FileContents) -> None:
    """Replace an anomaly's written type with its key, noting a mistake if it looks misspelt."""
    homebrew, typed = profile.pop("homebrew", False), profile.setdefault("type", NO_TYPE)
    if not isinstance(homebrew, bool):
        draft.mistakes.add(draft.where(profile, "homebrew"), "This takes true or false.")
    elif not homebrew and isinstance(typed, str) and 0 < len(typed) <= limits.NAME:
        line = "`- Homebrew: yes`" if draft.is_headed(profile) else "`homebrew = true`"
        try:
            profile["type"] = type_key(typed, f"If it is a type of your own, add {line} below it.")
        except Refusal as refusal:
            draft.mistakes.add(draft.where(profile, "type"), refusal.template, **refusal.arguments)


def _link(draft: FileDraft[Plan], leads: list[FileContents]) -> None:
    """Turn the names in leads' links into ids, and each `found_at` into a link from that lead."""
    links = [(lead, "leads_to", each) for lead in leads for each in _targets(draft, lead, "leads_to", leads)]
    links += [(each, "leads_to", lead) for lead in leads for each in _targets(draft, lead, "found_at", leads)]
    for key in _WHAT_WAITS:
        parts = _opponents(draft.table) if key == "opponents" else entries(draft.table, key)
        links += [(lead, key, each) for lead in leads for each in _targets(draft, lead, key, parts)]
    for lead, key, target in links:
        target_id = id_from_name(str(target.get("name"))[: limits.NAME])
        if target_id not in lead.setdefault(key, []):
            lead[key].append(target_id)


def _targets(
    draft: FileDraft[Plan], lead: FileContents, key: str, parts: list[FileContents]
) -> Iterator[FileContents]:
    """Remove one list of links from a lead, and yield the parts that it names, noting a mistake for each bad name."""
    written = lead.pop(key, [])
    if not written or len(parts) > limits.LEADS:  # too many parts is a mistake of its own
        return
    where, what = draft.where(lead, key), _WHAT_WAITS.get(key, "lead")
    named = {part["name"][: limits.LINE]: part for part in parts if isinstance(part.get("name"), str)}
    for typed in (str(entry)[: limits.LINE] for entry in written[: limits.LEADS]):
        try:
            target = named.get(typed) or pick(typed, named.items(), what)
        except Refusal:  # which would list every one
            known = {fold_key(name): shorten(name) for name in named}
            shared = sum(each.startswith(fold_key(typed)) for each in known) > 1
            problem = (
                f"Several {what}s start with “{{typed}}”." if shared else f"No {what} is called “{{typed}}”."
            )
            draft.mistakes.add_unknown(where, problem, typed, known)
            continue
        if target is lead:
            problem = "A lead cannot lead to itself. Name another in place of “{typed}”."
            draft.mistakes.add(where, problem, typed=shorten(typed))
        else:
            yield target


def _check_facts(draft: FileDraft[Plan], leads: list[FileContents]) -> None:
    """Note a mistake for each lead that gives a second anomaly's answer, in a hunt with one anomaly."""
    facts = get_args(Fact)
    for lead in leads:
        for fact in lead.get("gives", ()):
            if fact in facts[-TRAUMAS:]:
                problem = "“{fact}” belongs to a second anomaly, and this hunt has one. Choose from: {facts}."
                draft.mistakes.add(draft.where(lead, "gives"), problem, fact=fact, facts=facts[:-TRAUMAS])
