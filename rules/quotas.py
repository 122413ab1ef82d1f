"""Refusing a change that would take a table or a player past what it may store.

Only growth is refused, so whoever is over a limit already keeps all that they have.
"""

from collections import defaultdict
from collections.abc import Mapping

from rules import limits
from rules.pictures import Keeper
from rules.refusal import Refusal
from rules.store import Store, TableWrite, Version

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


async def check_quotas(store: Store, change: TableWrite, *, moved_from: int | None = None) -> None:
    """Refuse a change that has no room. `moved_from` is a table whose documents and pictures come with it."""
    written: defaultdict[Keeper, list[Version]] = defaultdict(list)
    for version in change.versions:
        written[version.keeper(change.guild, change.table)].append(version)
    table, source = Keeper(change.guild, change.table), Keeper(change.guild, moved_from)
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


def _check_pictures(keeper: Keeper, kept: dict[str, int], brought: dict[str, int]) -> None:
    if keeper.owner:
        _check_size(_PORTRAITS_FULL, keeper, kept, brought, limits.PLAYER_PICTURE_BYTES)
    else:
        _check_size(_TABLE_PICTURES_FULL, keeper, kept, brought, limits.TABLE_PICTURE_BYTES)


def _check_writing(keeper: Keeper, kept: dict[str, int], written: dict[str, int]) -> None:
    if not keeper.owner:
        _check_size(_TABLE_WRITING_FULL, keeper, kept, written, limits.TABLE_WRITING_BYTES)
    elif len(kept | written) > max(len(kept), limits.CHARACTERS):
        raise Refusal(_CAST_FULL, owner=keeper.owner, count=len(kept), limit=limits.CHARACTERS)
    else:
        _check_size(_PLAYER_WRITING_FULL, keeper, kept, written, limits.PLAYER_WRITING_BYTES)


def _check_size(
    refusal: str, keeper: Keeper, kept: Mapping[str, int], changed: Mapping[str, int], limit: int
) -> None:
    size = sum({**kept, **changed}.values())
    if size > max(limit, sum(kept.values())):
        raise Refusal(
            refusal,
            owner=keeper.owner,
            size=-(-size * 10 // _MEGABYTE) / 10,
            limit=limit // _MEGABYTE,
            days=limits.RESTORE_DAYS,
        )
