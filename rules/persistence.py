"""Turns what the store holds into a table, and what an action did into the write that stores it."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec
import pydantic
from msgspec import Struct

from rules import limits
from rules.context import Actor, CastMember, Context, Draft
from rules.dice import Dice
from rules.documents.character import Character
from rules.documents.edits import Summary, summarise
from rules.documents.preferences import DEFAULT_PREFERENCES, Preferences
from rules.documents.table_documents import StoredDocument, TableDocuments
from rules.events.log import KINDS
from rules.mechanics.plans import fit_play_to_plan
from rules.mechanics.roster import check_squad_size, unseat
from rules.refusal import Refusal
from rules.state.base import FORMAT, decode, encode
from rules.state.sheet import Sheet
from rules.state.table import Desk, Game, Table
from rules.store import CastName, LogEntry, QuotaOwner, Saved, Seat, Store, TableWrite, Version

NOBODY = 0  # the Admin of a table whose desk is lost, so that its secrets fall to no passer-by
QUICK_BYTES = 100_000  # of characters' words: more would hold up other tables while they are parsed

EMPTY_GAME = encode(Game())

_MEGABYTE = 1_000_000
_TABLE_PICTURES_FULL = (
    "That would bring this table's pictures to {size} MB, and it may keep {limit} MB. Use fewer, or play on in"
    " a new channel. One that is replaced or discarded counts for {days} more days, for `/restore`."
)
_PORTRAITS_FULL = (
    "That would bring <@{owner}>'s portraits in this server to {size} MB, and a player may keep {limit} MB."
    " One that is replaced or removed counts for {days} more days, for `/restore`."
)
_TOO_LONG = "That would make “{label}” more than {limit} MB of text. Shorten or remove a part of it first."
_TOO_MANY_ENTRIES = "That would give “{label}” more than about {limit} entries in all. Remove some first."
_CAST_FULL = (
    "<@{owner}> has {count} executioners in this server, and a player may keep {limit}."
    " They can play one of those, or erase one from `/sheet list` to make room."
)
_PLAYER_WRITING_FULL = (
    "That would bring <@{owner}>'s executioners in this server to {size} MB of text, and a player may keep"
    " {limit} MB. Shorten or remove some of their longest traits first."
)
_TABLE_WRITING_FULL = (
    "That would bring this table's hunts, library and clues to {size} MB of text, and it may keep {limit} MB."
    " Export and `/hunt discard` some hunts first, played ones too, or play on in a new channel."
)


class Loaded(Struct):
    """A committed table, with its game's JSON and perhaps a copy that has been read from that."""

    table: Table
    game: bytes = EMPTY_GAME
    spare: Game | None = None

    def take_game(self) -> Game:
        """Return a copy of the game for an action to change."""
        game, self.spare = self.spare, None
        return game or decode(self.game, Game, self.table.documents)


async def load_table(store: Store, dice: Dice, table_id: int, saved: Saved) -> Loaded:
    """Build a table from what the store has saved, repairing one that has fallen back to an earlier step."""
    documents = TableDocuments(saved.documents)
    if saved.desk:
        desk = decode(saved.desk, Desk, documents)
    else:
        desk = Desk(admin=NOBODY, preferences=documents.get(Preferences, DEFAULT_PREFERENCES.id))
    table = Table(
        id=table_id,
        guild=saved.guild,
        desk=desk,
        game=decode(saved.game or EMPTY_GAME, Game, documents),
        documents=documents,
        stored=True,
        step=saved.step,
        last_request=saved.last_request,
        damaged=saved.damaged,
    )
    if saved.damaged:
        seated = await read_cast(await store.cast(saved.guild, table=table_id))
        _catch_up(Context(table, table.game, Actor(NOBODY, ""), dice, 0), [member.sheet for member in seated])
    return Loaded(table, encode(table.game))


def _catch_up(context: Context, seated: list[Sheet]) -> None:
    """Fit an earlier step to who sits at the table now, and to the hunt's plan as it is now."""
    characters = {sheet.character.id for sheet in seated}
    for sheet in list(context.game.sheets.values()):
        if sheet.character.id not in characters:
            unseat(context, sheet.owner)
    for sheet in seated:
        context.game.sheets.setdefault(sheet.owner, sheet)
    fit_play_to_plan(context)


async def read_cast(rows: Sequence[tuple[Seat, StoredDocument]]) -> list[CastMember]:
    """Parse stored characters. One that sits at a table has the numbers that it arrived with."""

    def read() -> list[CastMember]:
        return [_member(seat, TableDocuments({seat.character: words})) for seat, words in rows]

    is_quick = sum(len(words.body) for _, words in rows) <= QUICK_BYTES
    return read() if is_quick else await asyncio.to_thread(read)


def read_cast_names(rows: Iterable[CastName]) -> list[CastMember]:
    """Build characters to pick from out of stored rows, with only their names for words.

    Blank ones are left out.
    """
    members = []
    for seat, name, written in rows:
        member = _member(seat, TableDocuments(read={seat.character: Character(id=seat.character, name=name)}))
        if written or not member.sheet.blank:
            members.append(member)
    return members


def _member(seat: Seat, words: TableDocuments) -> CastMember:
    """Decode a stored seat into one of its player's characters."""
    return CastMember(decode(seat.sheet, Sheet, words), seat.table, seat.retired, seat.request)


def prepare(loaded: Loaded, context: Context, *, logged: bool = True) -> tuple[TableWrite, Loaded]:
    """Return the write that stores an action, and the table as it will then be.

    A result past a model's limits is refused.
    """
    try:
        return _prepare(loaded, context, logged)
    except (msgspec.ValidationError, pydantic.ValidationError) as error:
        reason = error.errors()[0]["msg"] if isinstance(error, pydantic.ValidationError) else str(error)
        raise Refusal("That would pass one of the table's limits: {reason}.", reason=reason) from error


def _prepare(loaded: Loaded, context: Context, logged: bool) -> tuple[TableWrite, Loaded]:
    """Do the work of `prepare`, letting validation errors through."""
    before = loaded.table
    if before.damaged:
        _write_afresh(context)
    check_squad_size(context.game)
    versions = list(_versions(context, logged)) if context.drafts else []
    seats = _seats(context)
    documents = _documents_after(context, versions, seats) if versions or seats else before.documents
    game = encode(context.game)
    desk = (
        encode(context.desk)
        if context.desk is not before.desk or not before.stored or before.damaged
        else None
    )
    spare = decode(game, Game, documents)  # which proves that it will load again
    now = decode(game, Game, documents) if context.drafts or seats else context.game  # it must name no draft
    earlier = before.game if documents is before.documents else decode(loaded.game, Game, documents)
    # Equal games can differ as JSON: a default is left out only if it is the very same object.
    moved = context.clears_undo or before.damaged or (game != loaded.game and now != earlier)
    table = Table(
        id=before.id,
        guild=before.guild,
        desk=decode(desk, Desk, documents) if desk else before.desk,
        game=now,
        documents=documents,
        stored=True,
        step=before.step + moved,
        last_request=max(before.last_request, context.request_id) if logged else before.last_request,
    )
    owners = {version.owner for version in versions if version.owner}
    change = TableWrite(
        table=table.id,
        guild=table.guild,
        desk=desk,
        game=game if moved else None,
        step=table.step,
        undoable=not context.clears_undo,
        members=encode(table.members() | owners) if desk or seats or owners else None,
        entry=_log_entry(context) if logged else None,
        versions=versions,
        seats=seats,
        taken_offer=context.taken_offer,
    )
    return change, Loaded(table, game, spare)


def _write_afresh(context: Context) -> None:
    """Write every document again as it was last whole, so that the damaged version is no longer the latest."""
    for key, stored in context.table.documents.stored.items():
        document = stored.read(key)
        context.drafts.setdefault(key, Draft(document, document, removed=stored.removed, by_play=True))


def _log_entry(context: Context) -> LogEntry:
    hunt = context.game.hunt
    readable = [event for event in (*context.prompts, *context.receipts) if type(event) in KINDS]
    public, private = encode(context.public), encode(readable)
    return LogEntry(context.request_id, context.actor.id, hunt.id if hunt else None, public, private, FORMAT)


def _versions(context: Context, logged: bool) -> Iterator[Version]:
    """Yield a version to store for each document that an action has really changed."""
    for key, draft in context.drafts.items():
        stored = StoredDocument.of(draft.document, removed=draft.removed)
        document = draft.document = stored.read(key)  # proves that it will load again
        was = context.table.documents.stored.get(key) or (
            StoredDocument.of(draft.before) if draft.before else None
        )
        pictures = document.picture_ids()
        new_pictures = {key: context.pictures[key] for key in sorted(pictures & context.pictures.keys())}
        unchanged = stored == was and draft.sheet is None
        if unchanged and not (new_pictures or context.table.damaged):
            continue
        yield Version(
            id=key if draft.offered else context.new_id(),
            document=key,
            stored=stored,
            owner=_owner(context, draft),
            request=context.request_id,
            actor=context.actor.id if logged or not draft.by_play else None,
            summary=None if draft.by_play or unchanged else _summary(draft, was),
            sheet=encode(draft.sheet) if draft.sheet else None,
            offered=draft.offered,
            pictures=pictures,
            new_pictures=new_pictures,
        )


def _summary(draft: Draft, was: StoredDocument | None) -> Summary:
    """Describe a draft's edit for the `/restore` list."""
    if draft.offered:
        return Summary("your upload", lossy=True)
    if draft.before is None or was is None or was.removed != draft.removed:
        return Summary("", lossy=draft.removed)
    summary = summarise(draft.before, draft.document)
    return summary._replace(parts="", lossy=True) if draft.sheet else summary


def _owner(context: Context, draft: Draft) -> int | None:
    """Return the player who owns a drafted character, or None for any other document."""
    if not isinstance(draft.document, Character):
        return None
    if draft.sheet:
        return draft.sheet.owner
    known = (
        *context.game.sheets.values(),
        *(member.sheet for member in (*context.put_away.values(), *context.cast)),
    )
    return next(sheet.owner for sheet in known if sheet.character.id == draft.document.id)


def _seats(context: Context) -> list[Seat]:
    """Return a row to store for each character that an action has seated or put away."""
    seated = context.table.game.sheets
    seats = [
        Seat(key, member.sheet.owner, None, encode(member.sheet), member.retired, context.request_id)
        for key, member in context.put_away.items()
    ]
    for owner, sheet in context.game.sheets.items():
        key, earlier = sheet.character.id, seated.get(owner)
        if earlier is None or earlier.character.id != key:
            seats.append(
                Seat(key, owner, context.table.id, encode(sheet.between_tables()), False, context.request_id)
            )
    return seats


def _documents_after(context: Context, versions: list[Version], seats: list[Seat]) -> TableDocuments:
    """Return the table's documents as they will be after this write, with those of its seated characters."""
    sitting = {sheet.character.id: sheet.character for sheet in context.game.sheets.values()}
    changes: dict[str, StoredDocument | None] = {
        seat.character: StoredDocument.of(sitting[seat.character]) if seat.table else None for seat in seats
    }
    for version in versions:
        if not version.offered and (version.owner is None or version.document in sitting):
            changes[version.document] = version.stored
    return context.table.documents.changed(
        changes, {key: draft.document for key, draft in context.drafts.items()}
    )


async def check_quotas(store: Store, change: TableWrite, *, moved_from: int | None = None) -> None:
    """Refuse a write that would take a table or a player past their storage limits.

    `moved_from` is a table whose documents and pictures come with it.
    """
    written: defaultdict[QuotaOwner, list[Version]] = defaultdict(list)
    for version in change.versions:
        written[version.keeper(change.guild, change.table)].append(version)
    table, source = QuotaOwner(change.guild, change.table), QuotaOwner(change.guild, moved_from)
    for keeper in {*written, table} if moved_from else written:
        versions = written[keeper]
        pictures = {key: len(data) for each in versions for key, data in each.new_pictures.items()}
        writing = {
            each.document: 0 if each.stored.removed else len(each.stored.body)
            for each in versions
            if not each.offered
        }
        if moved_from and keeper == table:
            pictures, writing = (
                await store.pictures.sizes(source) | pictures,
                await store.writing_sizes(source) | writing,
            )
        if pictures:
            _check_pictures(keeper, await store.pictures.sizes(keeper), pictures)
        kept = await store.writing_sizes(keeper)
        for version in versions:
            if len(version.stored.body) > kept.get(version.document, 0):
                _check_document(version)
        if writing:
            _check_writing(keeper, kept, writing)


def _check_document(version: Version) -> None:
    """Refuse a document that would be too large for its exported file to load again."""
    body, limit = version.stored.body, limits.CHARACTER_BYTES if version.owner else limits.DOCUMENT_BYTES
    if len(body) > limit:
        raise Refusal(_TOO_LONG, label=version.stored.label, limit=limit // _MEGABYTE)
    if body.count(b',"') + 3 * body.count(b'{"') > limits.DOCUMENT_ENTRIES:
        raise Refusal(_TOO_MANY_ENTRIES, label=version.stored.label, limit=limits.DOCUMENT_ENTRIES)


def _check_pictures(keeper: QuotaOwner, kept: dict[str, int], brought: dict[str, int]) -> None:
    """Refuse new pictures that would take a table or a player past their limit."""
    if keeper.owner:
        _check_size(_PORTRAITS_FULL, keeper, kept, brought, limits.PLAYER_PICTURE_BYTES)
    else:
        _check_size(_TABLE_PICTURES_FULL, keeper, kept, brought, limits.TABLE_PICTURE_BYTES)


def _check_writing(keeper: QuotaOwner, kept: dict[str, int], written: dict[str, int]) -> None:
    """Refuse documents that would take a table or a player past their limit on text or on characters."""
    if not keeper.owner:
        _check_size(_TABLE_WRITING_FULL, keeper, kept, written, limits.TABLE_WRITING_BYTES)
    elif len(kept | written) > max(len(kept), limits.CHARACTERS):
        raise Refusal(_CAST_FULL, owner=keeper.owner, count=len(kept), limit=limits.CHARACTERS)
    else:
        _check_size(_PLAYER_WRITING_FULL, keeper, kept, written, limits.PLAYER_WRITING_BYTES)


def _check_size(
    refusal: str, keeper: QuotaOwner, kept: Mapping[str, int], changed: Mapping[str, int], limit: int
) -> None:
    """Refuse a change that would grow a total of bytes past `limit`. One that does not grow it always passes."""
    size = sum({**kept, **changed}.values())
    if size > max(limit, sum(kept.values())):
        raise Refusal(
            refusal,
            owner=keeper.owner,
            size=-(-size * 10 // _MEGABYTE) / 10,
            limit=limit // _MEGABYTE,
            days=limits.RESTORE_DAYS,
        )
