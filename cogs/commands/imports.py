"""Reading an uploaded hunt, sheet or table together with its pictures."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

import discord
from msgspec.structs import replace

from cogs.answers.exchange import Exchange
from cogs.commands.family import download
from cogs.pictures.hunt_pictures import accept_hunt
from cogs.pictures.uploads import SHEET_SIDE, StoredPicture, accept_picture
from cogs.text.voice import count
from rules import limits
from rules.actions.base import Intent, refuse_unused
from rules.actions.hunts import StartHunt
from rules.actions.imports import ImportSheet
from rules.actions.missing_pictures import AddMissingPictures
from rules.actions.prep import Prepare
from rules.files.bundle import is_further_part, unbundle
from rules.files.hunt_file import read_hunt_file
from rules.files.table_file import read_table
from rules.importers.any_sheet import read_any_sheet
from rules.pictures import Keeper
from rules.procedures.transfer import ImportTable
from rules.refusal import Refusal


async def read_hunt_upload(
    action: Prepare | StartHunt,
    file: discord.Attachment,
    pictures: discord.Attachment | None,
    exchange: Exchange,
) -> Intent:
    limit = limits.HUNT_UPLOAD_BYTES
    data = await download(exchange, file, limit)
    if isinstance(action, Prepare) and await asyncio.to_thread(is_further_part, data):
        refuse_unused("That file holds only pictures, for a hunt that is loaded already.", pictures=pictures)
        return await _further_part(exchange, (await asyncio.to_thread(unbundle, data, ".md")).pictures)
    attached = {pictures.filename: await download(exchange, pictures, limit)} if pictures else {}
    read = await asyncio.to_thread(read_hunt_file, data, attached)
    del data, attached  # so that a large zip is not in memory while its pictures are decoded
    hunt = await accept_hunt(read)
    exchange.enclose(hunt.pictures)
    await _tell_of_missing(exchange, action, hunt.plan.picture_ids(), "/hunt load")
    return replace(action, plan=hunt.plan, remarks=hunt.remarks)


async def read_table_upload(file: discord.Attachment, exchange: Exchange) -> Intent:
    data = await download(exchange, file, _limit(file, limits.TABLE_FILE_BYTES))
    document, pictures = await asyncio.to_thread(unbundle, data, ".json")
    if document is None:
        return await _further_part(exchange, pictures)
    table = await asyncio.to_thread(read_table, document)
    exchange.enclose(await _accept_all(pictures))
    importing = ImportTable(file=table)
    await _tell_of_missing(exchange, importing, table.shelf.picture_ids(), "/table import")
    return importing


async def read_sheet_upload(
    file: discord.Attachment, name: str | None, rename: str, who: int | None, exchange: Exchange
) -> ImportSheet:
    data = await download(exchange, file, _limit(file, limits.SHEET_FILE_BYTES))
    document, pictures = await asyncio.to_thread(unbundle, data, ".toml")
    if document is None or len(pictures) > 1:
        raise Refusal(
            "A sheet's zip holds its TOML file, and one picture as its portrait. That one does not."
        )
    request = exchange.request
    sheet, report = await asyncio.to_thread(read_any_sheet, document, who or request.actor.id, name)
    character, keeper = sheet.character, Keeper(request.place.guild, owner=sheet.owner)
    if pictures:
        [(path, upload)] = pictures.items()
        portrait = await accept_picture(upload, path, SHEET_SIDE)
        exchange.enclose([portrait])
        character.portrait = portrait.id
    elif character.portrait and character.portrait not in await exchange.engine.store.pictures.sizes(keeper):
        character.portrait = ""
        exchange.asides.append(
            "⚠️ Its portrait did not come with it. Import the whole zip, or use `/portrait`."
        )
    return ImportSheet(imported=sheet, report=report, rename=rename, who=who)


def _limit(file: discord.Attachment, alone: int) -> int:
    return limits.HUNT_UPLOAD_BYTES if file.filename.lower().endswith(".zip") else alone


async def _further_part(exchange: Exchange, pictures: Mapping[str, bytes]) -> AddMissingPictures:
    exchange.enclose(await _accept_all(pictures))
    return AddMissingPictures()


async def _accept_all(pictures: Mapping[str, bytes]) -> list[StoredPicture]:
    """One that is damaged then counts as missing."""
    accepted = []
    for path, upload in pictures.items():
        with suppress(Refusal):
            accepted.append(await accept_picture(upload, path))
    return accepted


async def _tell_of_missing(exchange: Exchange, intent: Intent, named: set[str], command: str) -> None:
    if missing := named - exchange.request.pictures.keys():
        table = await exchange.engine.table_for(exchange.request, intent)
        missing -= (await exchange.engine.store.pictures.reachable(table.guild, table.id)).keys()
    if missing:
        exchange.asides.append(
            f"⚠️ It names {count(len(missing), 'picture')} that did not come with it. "
            f"If the export has more parts, give each to `{command}`."
        )
