"""One message as plain data, already within Discord's limits."""

from typing import NamedTuple

from msgspec import Struct

from cogs.cards.card import EmbedField, Upload
from cogs.controls.buttons import Style


class MessageButton(NamedTuple):
    custom_id: str
    label: str
    style: Style
    key: str = ""


class MenuItem(NamedTuple):
    value: str
    label: str
    description: str


class MessageMenu(Struct):
    custom_id: str
    placeholder: str
    items: list[MenuItem]
    key: str = ""


ControlRow = list[MessageButton] | MessageMenu


class Message(Struct, kw_only=True):
    title: str = ""
    text: str = ""
    fields: list[EmbedField] = []
    footer: str = ""
    colour: int = 0
    rows: list[ControlRow] = []
    pings: list[int] = []
    content: str = ""  # outside the embed, where it is seen with embeds switched off
    upload: Upload | None = None
    thumbnail: Upload | None = None
    portraits: list[tuple[str, Upload | None]] = []  # an embed each, in a message that has nothing else
    embeds_pictures: bool = True  # or they are shown under it, as attachments
    keeps_files: bool = False  # it edits a message that has its files already
    table: int = 0  # whose stored pictures these are

    @property
    def files(self) -> list[Upload]:
        """Those that have to be uploaded with it."""
        if self.keeps_files or not (self.upload or self.thumbnail or self.portraits):
            return []
        uploads = (self.upload, self.thumbnail, *(upload for _, upload in self.portraits))
        return list({upload.name: upload for upload in uploads if upload}.values())

    @property
    def embed_size(self) -> int:
        return len(self.title) + len(self.text) + len(self.footer) + sum(each.size for each in self.fields)

    @property
    def has_embed(self) -> bool:
        return bool(self.text or self.title or self.fields or self.footer)
