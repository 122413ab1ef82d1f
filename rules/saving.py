"""Turning what an action did into the write that stores it."""

from collections.abc import Iterator

import msgspec
import pydantic
from msgspec import Struct

from rules.documents.character import Character
from rules.documents.edits import Summary, summarise
from rules.documents.shelf import Shelf, Stored
from rules.effects.roster import check_squad_size
from rules.refusal import Refusal
from rules.state.formats import FORMAT, decode, encode
from rules.state.table import Desk, Game, Table
from rules.store import LogEntry, Seat, TableWrite, Version
from rules.turn import Draft, Turn

EMPTY_GAME = encode(Game())


class Loaded(Struct):
    """A committed table, with its game's JSON and perhaps a copy that has been read from that."""

    table: Table
    game: bytes = EMPTY_GAME
    spare: Game | None = None

    def take_game(self) -> Game:
        """Return a copy of the game for an action to change."""
        game, self.spare = self.spare, None
        return game or decode(self.game, Game, self.table.shelf)


def prepare(loaded: Loaded, turn: Turn, *, logged: bool = True) -> tuple[TableWrite, Loaded]:
    """The write that a turn needs, and the table as it will then be."""
    try:
        return _prepare(loaded, turn, logged)
    except (msgspec.ValidationError, pydantic.ValidationError) as error:
        reason = error.errors()[0]["msg"] if isinstance(error, pydantic.ValidationError) else str(error)
        raise Refusal("That would pass one of the table's limits: {reason}.", reason=reason) from error


def _prepare(loaded: Loaded, turn: Turn, logged: bool) -> tuple[TableWrite, Loaded]:
    before = loaded.table
    if before.damaged:
        _write_afresh(turn)
    check_squad_size(turn.game)
    versions = list(_versions(turn, logged)) if turn.drafts else []
    seats = _seats(turn)
    shelf = _shelf_after(turn, versions, seats) if versions or seats else before.shelf
    game = encode(turn.game)
    desk = encode(turn.desk) if turn.desk is not before.desk or not before.stored or before.damaged else None
    spare = decode(game, Game, shelf)  # which proves that it will load again
    now = decode(game, Game, shelf) if turn.drafts or seats else turn.game  # it must name no draft
    earlier = before.game if shelf is before.shelf else decode(loaded.game, Game, shelf)
    # Equal games can differ as JSON: a default is left out only if it is the very same object.
    moved = turn.clears_undo or before.damaged or (game != loaded.game and now != earlier)
    table = Table(
        id=before.id,
        guild=before.guild,
        desk=decode(desk, Desk, shelf) if desk else before.desk,
        game=now,
        shelf=shelf,
        stored=True,
        step=before.step + moved,
        stamp=max(before.stamp, turn.request_id) if logged else before.stamp,
    )
    owners = {version.owner for version in versions if version.owner}
    change = TableWrite(
        table=table.id,
        guild=table.guild,
        desk=desk,
        game=game if moved else None,
        step=table.step,
        undoable=not turn.clears_undo,
        members=encode(table.members() | owners) if desk or seats or owners else None,
        entry=_log_entry(turn) if logged else None,
        versions=versions,
        seats=seats,
        taken_offer=turn.taken_offer,
    )
    return change, Loaded(table, game, spare)


def _write_afresh(turn: Turn) -> None:
    """Write every document again as it was last whole, so that the damaged version is no longer the latest."""
    for key, stored in turn.table.shelf.stored.items():
        document = stored.read(key)
        turn.drafts.setdefault(key, Draft(document, document, removed=stored.removed, by_play=True))


def _log_entry(turn: Turn) -> LogEntry:
    hunt = turn.game.hunt
    public, private = encode(turn.public), encode([*turn.prompts, *turn.receipts])
    return LogEntry(turn.request_id, turn.actor.id, hunt.id if hunt else None, public, private, FORMAT)


def _versions(turn: Turn, logged: bool) -> Iterator[Version]:
    for key, draft in turn.drafts.items():
        stored = Stored.of(draft.document, removed=draft.removed)
        document = draft.document = stored.read(key)  # proves that it will load again
        was = turn.table.shelf.stored.get(key) or (Stored.of(draft.before) if draft.before else None)
        pictures = document.picture_ids()
        new_pictures = {key: turn.pictures[key] for key in sorted(pictures & turn.pictures.keys())}
        unchanged = stored == was and draft.sheet is None
        if unchanged and not (new_pictures or turn.table.damaged):
            continue
        yield Version(
            id=key if draft.offered else turn.new_id(),
            document=key,
            stored=stored,
            owner=_owner(turn, draft),
            request=turn.request_id,
            actor=turn.actor.id if logged or not draft.by_play else None,
            summary=None if draft.by_play or unchanged else _summary(draft, was),
            sheet=encode(draft.sheet) if draft.sheet else None,
            offered=draft.offered,
            pictures=pictures,
            new_pictures=new_pictures,
        )


def _summary(draft: Draft, was: Stored | None) -> Summary:
    if draft.offered:
        return Summary("your upload", lossy=True)
    if draft.before is None or was is None or was.removed != draft.removed:
        return Summary("", lossy=draft.removed)
    summary = summarise(draft.before, draft.document)
    return summary._replace(parts="", lossy=True) if draft.sheet else summary


def _owner(turn: Turn, draft: Draft) -> int | None:
    if not isinstance(draft.document, Character):
        return None
    if draft.sheet:
        return draft.sheet.owner
    known = (*turn.game.sheets.values(), *(member.sheet for member in (*turn.put_away.values(), *turn.cast)))
    return next(sheet.owner for sheet in known if sheet.character.id == draft.document.id)


def _seats(turn: Turn) -> list[Seat]:
    seated = turn.table.game.sheets
    seats = [
        Seat(key, member.sheet.owner, None, encode(member.sheet), member.retired, turn.request_id)
        for key, member in turn.put_away.items()
    ]
    for owner, sheet in turn.game.sheets.items():
        key, earlier = sheet.character.id, seated.get(owner)
        if earlier is None or earlier.character.id != key:
            seats.append(
                Seat(key, owner, turn.table.id, encode(sheet.between_tables()), False, turn.request_id)
            )
    return seats


def _shelf_after(turn: Turn, versions: list[Version], seats: list[Seat]) -> Shelf:
    """The table's own documents and the words of whoever sits there, once these are written."""
    sitting = {sheet.character.id: sheet.character for sheet in turn.game.sheets.values()}
    changes: dict[str, Stored | None] = {
        seat.character: Stored.of(sitting[seat.character]) if seat.table else None for seat in seats
    }
    for version in versions:
        if not version.offered and (version.owner is None or version.document in sitting):
            changes[version.document] = version.stored
    return turn.table.shelf.changed(changes, {key: draft.document for key, draft in turn.drafts.items()})
