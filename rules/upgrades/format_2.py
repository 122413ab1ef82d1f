"""Turns the JSON that format 2 stored into format 3. The database and table files both come through here.

Each function changes its first argument in place. Format 2 left out every key that held its default.
A document that began in format 1 has been read by today's models, so a step must leave a current one as it is.
"""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import ValidationError

from rules.documents.base import id_from_name
from rules.documents.plan import Plan
from rules.documents.read_aloud import hold_back_marked
from rules.upgrades.stored import Data

_REMEMBERED_PAYMENTS = 12


class Surroundings(NamedTuple):
    """What a stored sheet depends on, all still in format 2. None of it may be changed."""

    character: Data  # its words. Empty if they are lost
    library: Data  # of the table where it sits or last sat. Empty if that has none, or is not known
    game: Data  # the step that holds it or, for a sheet that is put away, the last that did. Or empty


def upgrade_game(game: Data, documents: Mapping[str, Data]) -> None:
    """Upgrade one step of play. `documents` has, by id, the table's own and every character that the step names."""
    library = documents.get(game.get("library", ""), {})
    for sheet in game.get("sheets", {}).values():
        upgrade_sheet(sheet, Surroundings(documents.get(sheet["character"], {}), library, game))
    _note_format_1_pay(game)


def _note_format_1_pay(game: Data) -> None:
    """Format 1 kept no list of what had paid a sheet, so one that left before an undo could be paid again."""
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
    """Upgrade a character's numbers: in a step of play, put away, replaced by an edit, or offered by an upload."""


def upgrade_desk(desk: Data) -> None:
    """Upgrade the record of who runs a table."""


def upgrade_document(body: Data, kind: str, library: Data) -> None:
    """Upgrade one version of a document. `library` is its table's or, for a character, that of its last table."""
    if kind == Plan.kind:
        _hold_back_secrets(body)


def _hold_back_secrets(body: Data) -> None:
    """Format 2's reader took a quote for the players' text even if it was marked as the Admin's."""
    try:
        plan = Plan.model_validate(body)
    except ValidationError:
        return  # it is reported as damaged when it is read
    hold_back_marked(plan)
    if plan.held_back:
        body.clear()
        body.update(plan.model_dump(mode="json", exclude_defaults=True))


def upgrade_events(events: list[Data]) -> None:
    """Upgrade one action's events. The log keeps them as they were written, so this runs whenever they are read."""
