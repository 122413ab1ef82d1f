"""Converts a table of format 1, whose snapshots held everyone's writing, into play and documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, field

from rules.catalogue.resolving import added_to
from rules.documents.base import Document, id_from_name
from rules.documents.character import TRAIT_GROUPS, WORD_FIELDS, Character
from rules.documents.effect import MAXIMUMS
from rules.documents.library import EMPTY_LIBRARY
from rules.documents.plan import Plan
from rules.documents.preferences import DEFAULT_PREFERENCES, Preferences
from rules.documents.trait import Trait
from rules.names import fold
from rules.upgrades import Data, format_2


class History(NamedTuple):
    versions: list[Document]  # the last one is current
    sheet: Data | None = None  # a character's latest numbers


class Upgraded(NamedTuple):
    desk: Data
    documents: list[History]


def filed_plans(entries: Iterable[tuple[str | None, bytes]]) -> dict[str, Data]:
    """Return the plans that finished hunts left in a format 1 log's private events, by hunt id."""
    return {
        hunt: event["plan"]
        for hunt, private in entries
        if hunt and b'"HuntFiled"' in private
        for event in msgspec.json.decode(private)
        if event["event"] == "HuntFiled"
    }


def upgrade_table(
    desk: Data, games: list[Data], current: int, filed: Mapping[str, Data], new_id: Callable[[str], str] = str
) -> Upgraded:
    """Convert a format 1 table, returning its desk and its documents' histories, and changing its `games` in place.

    `games` are the steps in order, and `current` is an index, or -1. Words that only other steps hold become
    earlier versions. `new_id` can keep two tables' ids apart.
    """
    plans, characters = PlanHistories(new_id), CharacterHistories(lambda key: new_id(id_from_name(key)))
    shown = {key: plans.add(key, plan) for key, plan in desk.get("prepared", {}).items()}
    past = {
        each["id"]: each.get("prepared_as") or each["id"] for game in games for each in game.get("past", ())
    }
    in_play = {game["hunt"]["id"] for game in games if game.get("hunt")}
    for hunt, key in past.items():
        if hunt in filed and hunt not in in_play:
            shown[key] = plans.add(key, filed[hunt])
    for index, game in enumerate(games):
        if hunt := game.get("hunt"):
            key = hunt.pop("prepared_as", None) or hunt["id"]
            plan = plans.add(key, hunt["plan"])
            if index <= current or key not in shown:
                shown[key] = plan
            hunt |= {"plan": plan.id, "found": found_by_id(plan, hunt.get("found", {}))}
        characters.follow(list(game.get("sheets", {}).values()))
    documents = [History(_changes([*versions, shown[key]])) for key, versions in plans.versions.items()]
    place = {
        id(sheet): index for index, game in enumerate(games) for sheet in game.get("sheets", {}).values()
    }
    for _, steps in characters.lift():
        sheet, words = ([step for step in steps if place[id(step[0])] <= current] or steps[:1])[-1]
        documents.append(History(_changes([*(each for _, each in steps), words]), sheet))
    for game in games:
        _upgrade_play(game, {hunt: shown[key].id for hunt, key in past.items() if key in shown})
    preferences = Preferences.model_validate(
        {key: desk[key] for key in ("settings", "safety") if key in desk}
    )
    if preferences != DEFAULT_PREFERENCES:
        documents.append(History([preferences]))
    kept = {key: desk[key] for key in ("admin", "moved_to") if key in desk}
    return Upgraded(kept | {"preferences": preferences.id}, documents)


def _changes(versions: list[Document]) -> list[Document]:
    """Return a document's versions without those that equal the one before."""
    return [new for old, new in zip([None, *versions], versions, strict=False) if new != old]


def _upgrade_play(game: Data, plans: Mapping[str, str]) -> None:
    """Convert one step's play from format 1, in place. `plans` has each past hunt's plan id."""
    game["library"] = EMPTY_LIBRARY.id
    for past in game.get("past", ()):
        past.pop("prepared_as", None)
        past["plan"] = plans.get(past["id"])
    hunt = game.get("hunt")
    if game.pop("session_played", False):
        game["session"] = id_from_name(f"session {hunt['id'] if hunt else ''}")
    if hunt:
        game["traits"] = {"started_by_hand": hunt["scene"].get("kind", "briefing") != "briefing"}
        for sheet in game.get("sheets", {}).values():
            sheet["hunt"] = hunt["id"]
        for roll in hunt["scene"].get("rolls", ()):
            _upgrade_roll(roll)


def _upgrade_roll(roll: Data) -> None:
    """Turn a format 1 roll's flags into the changes that later formats list, in place."""

    def change(quantity: str, by: int, source: str) -> Data:
        return {"quantity": quantity, "by": by, "source": {"kind": source}}

    chosen = {"hard": change("hard", 1, "roller"), "bargained": change("slashes", 1, "bargain")}
    roll["chosen"] = [each for flag, each in chosen.items() if roll.pop(flag, False)]
    if roll.pop("armored", False):
        roll["standing"] = {key: [change("slashes", -1, "complication")] for key in "AB"}


class _History(Struct):
    id: str
    sheets: list[Data] = field(default_factory=list)
    earned: dict[tuple[str, str], Trait] = field(default_factory=dict)  # by group and id


class CharacterHistories:
    """Works out which sheets in format 1's successive steps are the same character."""

    def __init__(self, new_id: Callable[[str], str]) -> None:
        self._new_id = new_id
        self._histories: list[_History] = []
        self._before: dict[int, _History] = {}

    def follow(self, sheets: list[Data]) -> None:
        """Match one step's sheets to the characters seen so far. Call it for each step in order."""
        self._before = {sheet["owner"]: self._add(sheet) for sheet in sheets}

    def _add(self, sheet: Data) -> _History:
        """Add a sheet to its character's history, starting one for a new character, and return that."""
        history = self._recognise(sheet)
        if history is None:
            history = _History(self._new_id(f"{sheet['owner']} {len(self._histories)}"))
            self._histories.append(history)
        else:
            _note_purchases(history, history.sheets[-1], sheet)
        history.sheets.append(sheet)
        return history

    def _recognise(self, sheet: Data) -> _History | None:
        """Return the character of the step before that this sheet continues, or None.

        One that left and a later one of its name stay two characters.
        """
        last = self._before.get(sheet["owner"])
        if last is None:
            return None
        was = last.sheets[-1]
        if "life" in was:  # dead: the same one only while it stays so
            return last if "life" in sheet else None
        renamed = _numbers(was) == _numbers(sheet) and _words(was).defiances == _words(sheet).defiances
        return last if fold(was["name"]) == fold(sheet["name"]) or was.get("unfinished") or renamed else None

    def lift(self) -> Iterator[tuple[str, list[tuple[Data, Character]]]]:
        """Take the words out of every sheet, and yield each character's id with its (sheet, words) for each step."""
        for history in self._histories:
            yield history.id, [(sheet, _lift(history, sheet)) for sheet in history.sheets]


def _numbers(sheet: Data) -> Data:
    """Return a format 1 sheet without its words."""
    return {key: value for key, value in sheet.items() if key not in WORD_FIELDS}


def _words(sheet: Data) -> Character:
    """Build a character document from a format 1 sheet's words."""
    words = {key: sheet[key] for key in WORD_FIELDS if key in sheet}
    lines = {group: [line for line in sheet.get(group, ()) if line.strip()] for group in TRAIT_GROUPS}
    return Character.model_validate(words | lines)


def _note_purchases(history: _History, before: Data, after: Data) -> None:
    """Mark as earned the traits that came or went in a step that cost XP or strain cap.

    Undo then goes on taking them back.
    """
    paid = before.get("xp", 0) > after.get("xp", 0)
    if not (paid or before.get("base_strain_cap", 10) > after.get("base_strain_cap", 10)):
        return
    was, now = _words(before), _words(after)
    for group in TRAIT_GROUPS:
        old, new = ({trait.id: trait for trait in words.traits(group)} for words in (was, now))
        for key in old.keys() ^ new.keys():
            history.earned[group, key] = (old | new)[key].model_copy(update={"earned": True})


def _lift(history: _History, sheet: Data) -> Character:
    """Remove the words from a format 1 sheet, in place, and return them as a character document."""
    words, gained = _words(sheet), []
    if added := added_to(words, MAXIMUMS):  # tables kept these by hand, so each is a total already
        sheet["from_traits"] = added
    for (group, key), trait in history.earned.items():
        traits: list[Trait] = getattr(words, group)
        if held := next((each for each in traits if each.id == key), None):
            held.earned = True
            gained.append(key)
        else:
            traits.append(trait)
    for key in WORD_FIELDS:
        sheet.pop(key, None)
    sheet |= {"character": history.id, "gained": gained}
    words.id = history.id
    return words


class PlanHistories:
    """Collects the versions of each plan from format 1's steps, giving their leads lasting ids."""

    def __init__(self, new_id: Callable[[str], str]) -> None:
        self._new_id = new_id
        self.versions: dict[str, list[Plan]] = {}  # by the prepared hunt's key, or else by the hunt's id
        self._last: dict[str, Data] = {}

    def add(self, key: str, old: Data) -> Plan:
        """Convert a format 1 plan, record it as the next version under `key` if it has changed, and return it."""
        versions = self.versions.setdefault(key, [])
        if self._last.get(key) != old:
            self._last[key] = old
            ids = _lead_ids([lead["name"] for lead in old.get("leads", ())], versions)
            leads = [
                lead | {"id": ids[lead["name"]], "leads_to": [ids[name] for name in lead.get("leads_to", ())]}
                for lead in old.get("leads", ())
            ]
            plan_id = versions[0].id if versions else self._new_id(key)
            versions.append(Plan.model_validate(old | {"id": plan_id, "leads": leads}))
        return versions[-1]


def _lead_ids(names: list[str], earlier: list[Plan]) -> dict[str, str]:
    """Return an id for each lead's name, keeping the last version's by name or, after a rename, by position."""
    before = earlier[-1].leads if earlier else []
    ids = {lead.name: lead.id for lead in before if lead.name in names}
    if len(before) == len(names):
        ids |= {
            new: old.id
            for old, new in zip(before, names, strict=True)
            if new not in ids and old.name not in ids
        }
    for name in names:
        key = id_from_name(name)
        while name not in ids and key in ids.values():
            key = id_from_name(key)
        ids.setdefault(name, key)
    return ids


def found_by_id(plan: Plan, found: dict[str, str]) -> dict[str, list[str]]:
    """Convert format 1's found leads from names to ids, each with the leads that it was found through.

    Format 1 named no source where several known leads pointed to one.
    """
    leads = {lead.name: lead for lead in plan.leads}
    by_id: dict[str, list[str]] = {}
    for name, through in found.items():
        lead = leads[name]
        trails = [each.id for each in plan.leads if each.id in by_id and lead.id in each.leads_to]
        by_id[lead.id] = [leads[through].id] if through else [] if lead.opening else trails
    return by_id


def upgrade_events(stored: bytes, version: int) -> bytes:
    """Convert one action's stored events from format `version` to the current one."""
    events = msgspec.json.decode(stored, type=list[Data])
    if version == 1:
        events = _from_format_1(events)
    format_2.upgrade_events(events)
    return msgspec.json.encode(events)


def _from_format_1(old: list[Data]) -> list[Data]:
    """Convert one action's events to format 2, which lists as changes what format 1 told in events of their own."""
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
                _upgrade_rolled(event, sources)
        events.append(event)
    return events


def _change(quantity: str, by: object, **source: object) -> Data:
    """Build the JSON of a `Change` to a quantity."""
    return {"quantity": quantity, "by": by, "source": source}


def _upgrade_rolled(event: Data, sources: list[object]) -> None:
    """Turn a format 1 roll event's sources of dice into its rating and changes, in place."""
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
    """Return the JSON of a `Who` for the ally that a source of dice names, or None."""
    return {"id": source.get("owner") or 0, "name": source["name"]} if source.get("name") else None
