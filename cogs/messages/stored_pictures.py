"""A card only names a stored picture. Its bytes are fetched on the way to Discord, and only if Discord lacks them."""

import logging
from datetime import timedelta
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import discord
from msgspec.structs import replace

from cogs.cards.card import Upload
from cogs.messages.message import Message
from rules.pictures import PictureStore
from rules.store import StoreFailed

log = logging.getLogger(__name__)

QUICK_BYTES = 100_000  # as much as is sure to go up within the time for a first response
PRIVATE_FILES_LAST = timedelta(minutes=15)  # Discord removes them in time, and does not say when
_MISSING = "⚠️ The picture is missing from the bot's store. The Admin can upload it again."


async def with_pictures(
    store: PictureStore, message: Message, guild: int | None = None, user: int | None = None
) -> Message:
    """A portrait that is missing is left out, and a handout says so."""
    wanted = {upload.picture for upload in message.files if upload.picture and not upload.data}
    if not wanted:
        return message
    try:
        found = await store.read(wanted, guild, message.table, user)
    except StoreFailed as failure:  # the action stands, and its card has to say so
        log.warning("Table %d: a picture could not be read: %s", message.table, failure)
        found = {}

    def filled(upload: Upload | None) -> Upload | None:
        if upload is None or upload.picture not in wanted:
            return upload
        return upload._replace(data=found[upload.picture]) if upload.picture in found else None

    whole = replace(
        message,
        upload=filled(message.upload),
        thumbnail=filled(message.thumbnail),
        portraits=[(name, filled(upload)) for name, upload in message.portraits],
    )
    if message.upload and not whole.upload:
        whole.content = f"{message.content}\n{_MISSING}".strip()
    return whole


def shows_already(source: discord.Message | None, message: Message) -> bool:
    """Whether it has just that message's stored pictures. A file's name is its picture's id."""
    files = message.files
    if source is None or not files or not all(upload.picture for upload in files):
        return False
    if source.flags.ephemeral and discord.utils.utcnow() - source.created_at > PRIVATE_FILES_LAST:
        return False
    # Discord does not list an attachment that an embed shows.
    addresses = [
        media.url for embed in source.embeds for media in (embed.image, embed.thumbnail) if media.url
    ]
    names = {PurePosixPath(urlsplit(address).path).name or urlsplit(address).netloc for address in addresses}
    return names | {each.filename for each in source.attachments} == {upload.name for upload in files}


def is_quick(message: Message) -> bool:
    files = message.files
    return (
        all(upload.picture for upload in files) and sum(len(upload.data) for upload in files) <= QUICK_BYTES
    )
