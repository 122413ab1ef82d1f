"""Brings logged events of any released format up to date, as they are read."""

from typing import Any

import msgspec

from rules.upgrades import format_2
from rules.upgrades.stored import Data


def upgrade_events(stored: bytes, version: int) -> bytes:
    """One action's events, from format `version` to the current one."""
    events = msgspec.json.decode(stored, type=list[Data])
    if version == 1:
        events = _from_format_1(events)
    format_2.upgrade_events(events)
    return msgspec.json.encode(events)


def _from_format_1(old: list[Data]) -> list[Data]:
    """Format 1 had an event for each thing that changed a roll or a harm. Format 2 lists them as changes."""
    events: list[Data] = []
    reductions: dict[int, list[Data]] = {}  # by whose next harm they reduce
    hazard = None
    for event in old:
        match event:
            case {"event": "Softened", "who": {"id": int(who)}, "by": int(by)}:
                reductions.setdefault(who, []).append(_change("stress_taken", -by, kind="counter"))
                continue
            case {
                "event": "DefenceRolled",
                "who": defender,
                "ally": {"id": int(who)},
                "by": int(by),
                "die": die,
            }:
                defence = _change("stress_taken", -by, kind="defence", who=defender)
                reductions.setdefault(who, []).append(defence | {"die": die})
                continue
            case {"event": "ComplicationBit", "name": name}:
                hazard = _change("stress", 1, kind="complication", name=name)
                continue
            case {"event": "Harmed", "who": {"id": int(who)}}:
                event["changes"] = [*filter(None, [hazard]), *reductions.pop(who, ())]
            case {"event": "ArmorHeld", "name": name}:
                armor = _change("slashes", -1, kind="complication", name=name)
                event = {"event": "SlashesChanged", "changes": [armor]}
            case {"offer": dict(offer)}:
                offer.pop("countered_by", None)
            case {"event": "Rolled", "sources": list(sources)}:
                _upgrade_roll(event, sources)
        events.append(event)
    return events


def _change(quantity: str, by: object, **source: object) -> Data:
    return {"quantity": quantity, "by": by, "source": source}


def _upgrade_roll(event: Data, sources: list[object]) -> None:
    changes = event["changes"] = []
    for source in sources:
        match source:
            case {"kind": "skill" | "dice", "dice": dice, **named}:
                event["rating"], event["rating_of"] = dice, _who(named)
            case {"kind": kind, "dice": dice, **named}:
                changes.append(
                    _change("dice", dice, kind="assist" if kind == "ally" else kind, who=_who(named))
                )
    if event.get("hard"):
        changes.append(_change("hard", 1, kind=event.get("hard_reason") or "roller"))


def _who(source: dict[Any, Any]) -> Data | None:
    return {"id": source.get("owner") or 0, "name": source["name"]} if source.get("name") else None
