"""The one place that builds discord.py's embeds, views and modals, and fetches the pictures that they show."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import discord
from discord import ui
from msgspec.structs import replace

from cogs.cards import EmbedField, Upload
from cogs.controls.buttons import Home, Screen, Style
from cogs.controls.forms import Checkboxes, Dropdown, FileBox, Input, ModalForm, TextBox
from cogs.controls.ids import input_ids, prefix, write_call
from cogs.messages.drafts import FormDraft
from cogs.messages.layout import OPTION_TEXT
from cogs.messages.message import ControlRow, MenuItem, Message, MessageButton, MessageMenu
from cogs.text.voice import Voice, fit
from rules.store import PictureStore, StoreFailed, is_spoiler

log = logging.getLogger(__name__)

FORM_LABEL = 45
FORM_TEXT = 4000
MOST_CHECKBOXES = 10  # more are drawn as a menu

QUICK_BYTES = 100_000  # as much as is sure to go up within the time for a first response
PRIVATE_FILES_LAST = timedelta(minutes=15)  # Discord removes them in time, and does not say when
_MISSING = "⚠️ The picture is missing from the bot's store. The Admin can upload it again."


def sending(message: Message) -> dict[str, Any]:
    """Return discord.py's arguments for sending a message.

    Make them afresh for each attempt, since sending uses a file up.
    """
    arguments: dict[str, Any] = {"silent": True} if message.silent else {}
    if message.has_embed:
        arguments["embed"] = _embed(message)
    elif message.portraits:
        arguments["embeds"] = [
            _embed(replace(message, title=name, thumbnail=upload)) for name, upload in message.portraits
        ]
    if message.rows:
        arguments["view"] = _view(message.rows)
    if files := message.files:
        arguments["files"] = [
            discord.File(BytesIO(upload.data), upload.name, description=upload.alt_text or None)
            for upload in files
        ]
    if message.pings or message.content:
        called = " ".join(f"<@{user}>" for user in message.pings)
        arguments["content"] = f"{called}\n{message.content}".strip()
    if message.pings:
        arguments["allowed_mentions"] = discord.AllowedMentions(
            users=list(map(discord.Object, message.pings))
        )
    return arguments


def editing(message: Message) -> dict[str, Any]:
    """Return discord.py's arguments for an edit that replaces all of a message but the files that it keeps."""
    arguments = {"content": None, "embed": None, "view": None} | sending(message)
    arguments.pop("silent", None)  # an edit never notifies
    if "embeds" in arguments:
        del arguments["embed"]
    if not message.keeps_files:
        arguments["attachments"] = arguments.pop("files", [])
    return arguments


def view_of(rows: list[ControlRow]) -> ui.View | None:
    """Build the discord.py view for rows of controls, or return None if there are none."""
    return _view(rows) if rows else None


def rows_of(source: discord.Message) -> list[ControlRow]:
    """Read the controls of a posted message back into our own rows."""
    rows: list[ControlRow] = []
    for row in source.components:
        match getattr(row, "children", None):
            case [discord.SelectMenu() as menu]:
                items = [MenuItem(each.value, each.label, each.description or "") for each in menu.options]
                rows.append(MessageMenu(menu.custom_id, menu.placeholder or "", items))
            case [*buttons]:
                rows.append(
                    [MessageButton(each.custom_id, each.label, Style(each.style.value)) for each in buttons]
                )
    return rows


def fields_of(source: discord.Message | None) -> list[EmbedField]:
    """Return the embed fields of a posted message."""
    embeds = source.embeds if source else []
    return [EmbedField(field.name or "", field.value or "") for embed in embeds for field in embed.fields]


def modal(
    form: ModalForm, screen: Screen, draft: FormDraft, *, table: int, home: Home, voice: Voice
) -> ui.Modal:
    """Build discord.py's modal for a form, filled in with a `draft` of earlier answers if there is one."""
    fixed = {name: value for name, value in form.fixed.items() if value is not None}
    built = ui.Modal(
        title=fit(voice.own(form.title), FORM_LABEL),
        custom_id=prefix(table, home) + write_call(form.kind, fixed),
    )
    if form.text:
        built.add_item(ui.TextDisplay(fit(form.text, FORM_TEXT)))
    for place, (field, custom_id) in enumerate(zip(form.fields, input_ids(form, screen), strict=True)):
        hint = fit(voice.own(field.hint), OPTION_TEXT)
        label = fit(voice.own(field.label), FORM_LABEL)
        built.add_item(
            ui.Label(
                text=label, description=hint or None, component=_input(field, custom_id, draft.get(place))
            )
        )
    built.stop()
    return built


def _embed(message: Message) -> discord.Embed:
    embed = discord.Embed(
        title=message.title or None, description=message.text or None, colour=message.colour
    )
    for name, value, inline in message.fields:
        embed.add_field(name=name, value=value, inline=inline)
    if message.footer:
        embed.set_footer(text=message.footer)
    if not message.embeds_pictures:
        return embed
    # An embed would show a spoiler openly, so that goes under it as a plain attachment.
    if message.upload and message.upload.alt_text and not is_spoiler(message.upload.picture):
        embed.set_image(url=f"attachment://{message.upload.name}")
    if message.thumbnail and not is_spoiler(message.thumbnail.picture):
        embed.set_thumbnail(url=f"attachment://{message.thumbnail.name}")
    return embed


def _view(rows: Iterable[ControlRow]) -> ui.View:
    """Build a discord.py view that only displays the controls: presses are routed by custom id."""
    view = ui.View(timeout=None)
    for number, row in enumerate(rows):
        if isinstance(row, MessageMenu):
            options = [
                discord.SelectOption(label=label, value=value, description=description or None)
                for value, label, description in row.items
            ]
            view.add_item(
                ui.Select(custom_id=row.custom_id, placeholder=row.placeholder, options=options, row=number)
            )
        else:
            for custom_id, label, style, _ in row:
                view.add_item(
                    ui.Button(custom_id=custom_id, label=label, style=discord.ButtonStyle(style), row=number)
                )
    view.stop()
    return view


def _input(field: Input, custom_id: str, entered: list[str] | None) -> ui.Item[ui.Modal]:
    """Build the discord.py item for a form's input, holding what was entered before, if anything."""
    if isinstance(field, TextBox):
        return ui.TextInput(
            custom_id=custom_id,
            style=discord.TextStyle.long if field.long else discord.TextStyle.short,
            default=(field.value if entered is None else entered[0]) or None,
            placeholder=fit(field.example, OPTION_TEXT) or None,
            required=field.required,
            max_length=field.most,
        )
    if isinstance(field, FileBox):
        return ui.FileUpload(custom_id=custom_id, required=field.required)
    chosen = field.chosen if entered is None else entered
    if isinstance(field, Checkboxes):
        if len(field.ticks) <= MOST_CHECKBOXES:
            boxes = [
                discord.CheckboxGroupOption(
                    label=fit(label, OPTION_TEXT), value=value, default=value in chosen
                )
                for value, label in field.options.items()
            ]
            return ui.CheckboxGroup(
                custom_id=custom_id, options=boxes, required=False, min_values=0, max_values=len(boxes)
            )
        field = Dropdown(name="", label=field.label, options=field.options, most=len(field.ticks))
    options = [
        discord.SelectOption(
            label=fit(label, OPTION_TEXT),
            value=value,
            description=fit(field.descriptions.get(value, ""), OPTION_TEXT) or None,
            default=value in chosen,
        )
        for value, label in field.options.items()
    ]
    least = field.least if field.required else 0
    return ui.Select(
        custom_id=custom_id, options=options, required=field.required, min_values=least, max_values=field.most
    )


async def with_pictures(
    store: PictureStore, message: Message, guild: int | None = None, user: int | None = None
) -> Message:
    """Fetch the bytes of a message's stored pictures. A portrait that is missing is left out, and a handout says so."""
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
    """Whether a posted message has just this message's stored pictures, so that none need be uploaded."""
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
    """Whether a message's files are stored pictures that are small enough to send without deferring."""
    files = message.files
    return (
        all(upload.picture for upload in files) and sum(len(upload.data) for upload in files) <= QUICK_BYTES
    )
