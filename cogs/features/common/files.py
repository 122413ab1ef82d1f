"""Files on their way in and out: reading an upload with its pictures, and attaching an export in parts."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

import discord
from msgspec.structs import replace

from cogs.answers.exchange import Exchange
from cogs.cards import Card, Upload
from cogs.commands import download
from cogs.controls.buttons import Style
from cogs.features.common.screens import ExportHunt, ExportSheet, ExportTable
from cogs.pictures.uploads import SHEET_SIDE, StoredPicture, accept_picture
from cogs.screens import Viewer
from cogs.text.voice import count
from rules import limits
from rules.documents.plan import Plan
from rules.events.uploads import Remark
from rules.features.hunts import StartHunt
from rules.features.pictures import AddMissingPictures
from rules.features.prep.builder import Prepare
from rules.features.sheets.importing import ImportSheet
from rules.features.tables.moving import ImportTable
from rules.files.archive import bundle, is_further_part, share_out, unbundle
from rules.files.hunt_file import HuntFile, read_hunt_file
from rules.files.mistakes import Remarks
from rules.files.table_file import read_table
from rules.importers.any_sheet import read_any_sheet
from rules.intents import Intent, refuse_unused
from rules.refusal import Refusal
from rules.store import QuotaOwner


async def read_hunt_upload(
    action: Prepare | StartHunt,
    file: discord.Attachment,
    pictures: discord.Attachment | None,
    exchange: Exchange,
) -> Intent:
    """Read an uploaded hunt file and its pictures, and return the action with the hunt filled in."""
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
    """Read an uploaded table export, and return the intent that imports it or adds its further pictures."""
    data = await download(exchange, file, _limit(file, limits.TABLE_FILE_BYTES))
    document, pictures = await asyncio.to_thread(unbundle, data, ".json")
    if document is None:
        return await _further_part(exchange, pictures)
    table = await asyncio.to_thread(read_table, document)
    exchange.enclose(await _accept_all(pictures))
    importing = ImportTable(file=table)
    await _tell_of_missing(exchange, importing, table.documents.picture_ids(), "/table import")
    return importing


async def read_sheet_upload(
    file: discord.Attachment, name: str | None, rename: str, who: int | None, exchange: Exchange
) -> ImportSheet:
    """Read an uploaded sheet, with its portrait if it is a zip, and return the action that imports it."""
    data = await download(exchange, file, _limit(file, limits.SHEET_FILE_BYTES))
    document, pictures = await asyncio.to_thread(unbundle, data, ".toml")
    if document is None or len(pictures) > 1:
        raise Refusal(
            "A sheet's zip holds its TOML file, and one picture as its portrait. That one does not."
        )
    request = exchange.request
    sheet, report = await asyncio.to_thread(read_any_sheet, document, who or request.actor.id, name)
    character, keeper = sheet.character, QuotaOwner(request.place.guild, owner=sheet.owner)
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
    """Return the most bytes allowed for an upload: more for a zip, otherwise `alone`."""
    return limits.HUNT_UPLOAD_BYTES if file.filename.lower().endswith(".zip") else alone


async def _further_part(exchange: Exchange, pictures: Mapping[str, bytes]) -> AddMissingPictures:
    """Accept the pictures in a later part of an export, and return the action that adds them."""
    exchange.enclose(await _accept_all(pictures))
    return AddMissingPictures()


async def _accept_all(pictures: Mapping[str, bytes]) -> list[StoredPicture]:
    """Make an export's pictures fit to keep. One that is damaged is left out, and so counts as missing."""
    accepted = []
    for path, upload in pictures.items():
        with suppress(Refusal):
            accepted.append(await accept_picture(upload, path))
    return accepted


async def _tell_of_missing(exchange: Exchange, intent: Intent, named: set[str], command: str) -> None:
    """Add a warning to the reply if a file names pictures that were neither uploaded nor stored already."""
    if missing := named - exchange.request.pictures.keys():
        table = await exchange.engine.table_for(exchange.request, intent)
        missing -= (await exchange.engine.store.pictures.reachable(table.guild, table.id)).keys()
    if missing:
        exchange.asides.append(
            f"⚠️ It names {count(len(missing), 'picture')} that did not come with it. "
            f"If the export has more parts, give each to `{command}`."
        )


class UploadedHunt(NamedTuple):
    plan: Plan
    pictures: list[StoredPicture]
    remarks: list[Remark]


async def accept_hunt(file: HuntFile) -> UploadedHunt:
    """Make a hunt file's pictures fit to keep. One that is refused costs the hunt only that picture."""
    stored, remarks = {}, Remarks()
    for key, (name, picture) in file.pictures.items():
        try:
            stored[key] = await accept_picture(picture, name)
        except Refusal as refusal:
            remarks.add("bad picture", str(refusal))
            continue
        if stored[key].was_animated:
            remarks.add("animated picture", name)
    elsewhere = {key: key for key in file.plan.picture_ids() - file.pictures.keys()}
    file.plan.swap_pictures(elsewhere | {key: picture.id for key, picture in stored.items()})
    return UploadedHunt(file.plan, list(stored.values()), file.remarks + remarks.listed())


async def kept_sizes(viewer: Viewer, ids: Collection[str]) -> dict[str, int]:
    """Return the size in bytes of each of these pictures that the table has."""
    table = viewer.table
    sizes = await viewer.engine.store.pictures.reachable(table.guild, table.id) if ids else {}
    return {key: size for key, size in sizes.items() if key in ids}


async def attach_export(
    viewer: Viewer,
    card: Card,
    screen: ExportHunt | ExportSheet | ExportTable,
    document: Upload,
    sizes: Mapping[str, int],
) -> None:
    """Attach an export to a card: the document alone or, with pictures, the screen's part of the zips."""
    if not sizes:
        card.upload = document
        return
    parts, table = share_out(len(document.data), sizes), viewer.table
    number = max(1, min(screen.part, len(parts)))
    pictures = await viewer.engine.store.pictures.read(parts[number - 1], table.guild, table.id)
    data = await asyncio.to_thread(bundle, {document.name: document.data} if number == 1 else {}, pictures)
    stem = PurePosixPath(document.name).stem
    card.upload = Upload(f"{stem}.zip" if len(parts) == 1 else f"{stem}-{number}-of-{len(parts)}.zip", data)
    if len(parts) > 1:
        card.line(
            "Its pictures are too many for one file, so this is **part {number} of {count}**. "
            "Keep them all, and give them to that command one by one, the first one first.",
            number=number,
            count=len(parts),
        )
    if number < len(parts):
        card.button("Get part {next}", replace(screen, part=number + 1), Style.MAIN, next=number + 1)
