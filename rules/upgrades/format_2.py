"""Turns the JSON that format 2 stored into format 3. The database and table files both come through here.

Each function changes its first argument in place. Format 2 left out every key that held its default.
A document that began in format 1 has been read by today's models, so a step must leave a current one as it is.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from pydantic import ValidationError

from rules.catalogue import find, granted, index_library, resolve
from rules.catalogue.libraries import definitions_to_carry
from rules.documents.base import id_from_name
from rules.documents.character import GROUP_OF, Character
from rules.documents.library import LIST_OF, Library
from rules.documents.plan import Plan
from rules.documents.read_aloud import hold_back_marked
from rules.documents.trait import Kind, Trait, split_line
from rules.names import name_hash
from rules.state.traits import ITSELF
from rules.upgrades import Data

_REMEMBERED_PAYMENTS = 12
_SUPPLEMENT_AGENDAS = ("Broken", "Cradle", "Doll")  # all that format 2's catalogue had of the supplements


class Surroundings(NamedTuple):
    """What a stored sheet depends on, all still in format 2. None of it may be changed."""

    character: Data  # its words. Empty if they are lost
    library: Data  # of the table where it sits or last sat. Empty if that has none, or is not known
    game: Data  # the step that holds it or, for a sheet that is put away, the last that did. Or empty


def upgrade_game(game: Data, documents: Mapping[str, Data]) -> None:
    """Bring one stored snapshot of play from format 2 to format 3, in place.

    `documents` has, by id, the table's own and every character that the snapshot names.
    """
    library = documents.get(game.get("library", ""), {})
    for sheet in game.get("sheets", {}).values():
        upgrade_sheet(sheet, Surroundings(documents.get(sheet["character"], {}), library, game))
    _upgrade_foes_traits(game, documents)
    for roll in (game.get("hunt") or {}).get("scene", {}).get("rolls", []):
        _upgrade_roll(roll)
    _note_format_1_pay(game)


def _note_format_1_pay(game: Data) -> None:
    """List on each survivor's sheet what a format 1 hunt has paid it, so that an undo cannot pay it again."""
    hunt = game.get("hunt") or {}
    if not hunt.get("ending") or hunt.get("last_session"):  # which every later format records
        return
    sessions = [id_from_name(f"{name} {hunt['id']}") for name in ("session", "end of")]
    bodies = [each["id"] for each in hunt.get("fallen", ()) if each.get("recovered")]
    sources = [*bodies, *(each for each in sessions if each != game.get("session")), hunt["id"]]
    for sheet in game.get("sheets", {}).values():
        if sheet["owner"] in hunt.get("survivors", ()):
            due = [each for each in sources if each != sheet.get("payout", {}).get("hunt")]
            sheet["paid"] = list(dict.fromkeys((*sheet.get("paid", ()), *due)))[-_REMEMBERED_PAYMENTS:]


def upgrade_sheet(sheet: Data, surroundings: Surroundings) -> None:
    """Bring a character's numbers from format 2 to format 3, in place, wherever they are stored."""
    character, key = surroundings.character, sheet["character"]
    game = surroundings.game
    if not character or sheet.get("hunt") != (game.get("hunt") or {}).get("id"):
        return
    words = Character.model_validate(character)
    library = index_library(Library.model_validate(surroundings.library).traits())
    gifts = granted([trait.name for trait in words.defiances], words.agenda_name)
    held = [(kind, trait) for kind, group in GROUP_OF.items() for trait in words.traits(group)]
    held += [(entry.kind, Trait(name=entry.name)) for entry in gifts]
    held += [("affliction", Trait(name=name)) for name in sheet.get("now", {}).get("afflictions", [])]
    states = _trait_states(game.get("traits", {}), key, [f"{kind}/{trait.id}" for kind, trait in held])
    for kind, trait in held:
        resolved, state_key = resolve(trait, kind, library), f"{kind}/{trait.id}"
        used = states.get(state_key, {}).get("used", {})
        if resolved.consumed and resolved.uses and used.get(resolved.per, 0) >= resolved.uses:
            del used[resolved.per]
            sheet.setdefault("used_up", []).append(state_key)
    if states:
        sheet.setdefault("now", {})["traits"] = states


def upgrade_document(body: Data, kind: str, library: Data) -> None:
    """Bring one version of a document to format 3. `library` is its table's, or a character's last table's."""
    library = deepcopy(library)
    mark_homebrew(library, {})
    mark_homebrew(body, library)
    if kind == Character.kind and library and "from_library" not in body:
        index = index_library(Library.model_validate(library).traits())
        if carried := definitions_to_carry(Character.model_validate(body), (), index):
            body["from_library"] = carried.model_dump(mode="json", exclude_defaults=True)
    if kind == Plan.kind:
        _hold_back_secrets(body)


def mark_homebrew(part: object, library: Data) -> None:
    """Keep the meaning of each trait, in a stored document or a file, whose name the catalogue has gained since.

    A bare name that the library does not define is left to the catalogue, unless it is a power of a defiance that
    the sheet lacks.
    """
    if isinstance(part, dict):
        defiances = {find("defiance", each["name"]) for _, each in _traits_in(part, "defiance")}
        for kind in LIST_OF:
            defined = {
                find(kind, each["name"]) for _, each in _traits_in(library, kind) if each.get("homebrew")
            }
            for place, trait in _traits_in(part, kind):
                entry = find(kind, trait["name"])
                if entry and entry.is_supplement and entry.group not in _SUPPLEMENT_AGENDAS:
                    stray = kind == "power" and find("defiance", entry.group) not in defiances - {None}
                    if stray or entry in defined or trait.keys() - {"id", "name", "earned"}:
                        part[LIST_OF[kind]][place] = trait | {"homebrew": True}
    for each in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        mark_homebrew(each, library)


def _traits_in(part: Data, kind: Kind) -> Iterator[tuple[int, Data]]:
    """Yield the place and the keys of each trait of a kind that a part lists. A file's may be a line, or malformed."""
    listed = part.get(LIST_OF[kind])
    for place, each in enumerate(listed if isinstance(listed, list) else ()):
        trait = split_line(each) if isinstance(each, str) else each
        if isinstance(trait, dict) and isinstance(trait.get("name"), str):
            yield place, trait


def _hold_back_secrets(body: Data) -> None:
    """Move text that is marked as the Admin's out of a plan's public texts, where format 2's reader had left it."""
    try:
        plan = Plan.model_validate(body)
    except ValidationError:
        return  # it is reported as damaged when it is read
    hold_back_marked(plan)
    if plan.held_back:
        body.clear()
        body.update(plan.model_dump(mode="json", exclude_defaults=True))


def upgrade_events(events: list[Data]) -> None:
    """Bring one action's events to format 3. The log keeps them as written, so this runs on each reading."""
    events[:] = [event for event in events if event.get("event") != "UsesOffered"]  # it only made buttons


def _trait_states(play: Data, holder: str, traits: list[str]) -> Data:
    """Gather one holder's part of the record that format 2 kept for the whole table, by each trait's kind and id."""
    states: Data = {}
    for trait in traits:
        ref, state = f"{holder}/{name_hash(f'{holder}/{trait}')}", defaultdict[str, Any](dict)
        for key, count in play.get("used", {}).items():
            period, _, rest = key.partition("/")
            if rest == ref:
                state["used"][period] = count
            elif rest == f"{ref}/again":
                state.setdefault("used_in", []).append(period)
        for part in ("times", "rolled"):
            for effect, value in play.get(part, {}).items():
                if effect.startswith(f"{ref}/"):
                    state[part][effect.rpartition("/")[2]] = value
        for key in play.get("started", []):
            if f"/{ref}/" in f"{key}/":
                state.setdefault("started", []).append(key.replace(f"/{ref}", ""))
        for lasting in play.get("lasting", []):
            if lasting["effect"].startswith(f"{ref}/"):
                on = [ITSELF if each == holder else each for each in lasting.get("on", [])]
                position = int(lasting["effect"].rpartition("/")[2])
                state.setdefault("lasting", []).append(lasting | {"effect": position, "on": on})
        if state:
            states[trait] = dict(state)
    return states


def _upgrade_foes_traits(game: Data, documents: Mapping[str, Data]) -> None:
    """Leave in the game's own record only what foes' traits have done, and the open questions."""
    play, hunt = game.get("traits", {}), game.get("hunt") or {}
    ids = [f"domain/{each}" for each in _ids_in(documents.get(hunt.get("plan", ""), {}))]
    foes = [each["key"] for each in hunt.get("anomalies", [])] + [each["id"] for each in hunt.get("tags", [])]
    states = {
        foe: found for foe in foes if f"{foe}/~" in str(play) and (found := _trait_states(play, foe, ids))
    }
    for part in ("used", "times", "rolled", "started", "lasting"):
        play.pop(part, None)
    _upgrade_grudges(hunt, documents.get(hunt.get("plan", ""), {}), states)
    if states:
        play["foes"] = states
    # A use on offer was a question of its own. `/use` still makes it.
    play_questions = [each for each in play.pop("questions", []) if not each.get("use")]
    for question in play_questions:
        moment = question["moment"]
        moment["name"] = {"cure": "option", "outcome": "new dice"}.get(moment["name"], moment["name"])
        play.setdefault("questions", []).append(question)


def _upgrade_grudges(hunt: Data, plan: Data, states: Data) -> None:
    """Turn the ticked boxes of The Fattening of Rage into dead targets, from which its numbers now follow."""
    fattening = find("domain", "The Fattening of Rage")
    for anomaly, profile in zip(hunt.get("anomalies", []), plan.get("anomalies", []), strict=False):
        for _, domain in _traits_in(profile, "domain"):
            if find("domain", domain["name"]) is not fattening or domain.keys() & {"effects", "homebrew"}:
                continue
            state = states.get(anomaly["key"], {}).get(f"domain/{next(_ids_in(domain))}", {})
            if ticked := [each["effect"] for each in state.pop("lasting", [])]:
                dead = 3 if 2 in ticked else 1  # its third effect was for all three
                fates = ["taken"] * dead + ["marked"] * (3 - dead)
                anomaly["targets"] = [
                    {"name": f"Target {n}", "fate": fate} for n, fate in enumerate(fates, 1)
                ]


def _ids_in(part: object) -> Iterator[str]:
    """Yield the id of every named part of a plan. One that was not stored follows from the name."""
    if isinstance(part, dict) and isinstance(part.get("name"), str):
        yield part.get("id") or id_from_name(part["name"])
    for each in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _ids_in(each)


def _upgrade_roll(roll: Data) -> None:
    """Rewrite a stored roll's stress for sixes as format 3's list of applied changes."""
    for use in roll.get("uses", []):
        use.pop("sixes", None)
    for stress in roll.pop("for_sixes", []):
        applied = {
            "effect": stress["effect"],
            "key": "stress",
            "sixes": stress["sixes"],
            "ally": stress.get("ally", ""),
        }
        applied |= {
            "on": stress["effect"].partition("/")[0],
            "amount": stress["sixes"] * stress.get("each", 0),
        }
        roll.setdefault("applied", []).append(applied | {"harm": next(iter(stress.get("harms", [])), "")})
