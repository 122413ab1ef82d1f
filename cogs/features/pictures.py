"""`/handout` and `/portrait`: the commands, receiving an uploaded picture, and the cards that follow."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import PurePosixPath

import discord
from discord import app_commands
from discord.app_commands import Transform

from cogs.answers.exchange import Exchange, FormFile
from cogs.answers.responder import Reader, Responder
from cogs.cards import Card, show_handout, tells
from cogs.commands import FeatureCog, Pairs, Person, Suggested, command_group, download, for_admin
from cogs.controls.buttons import Style
from cogs.features.common.options import NameOption, Prepared, TextOption
from cogs.features.common.phrases import the_anomaly
from cogs.features.picture_pages import ShowPictures
from cogs.messages.api import Interaction
from cogs.pictures.uploads import (
    LONGEST_SIDE,
    MOST_UPLOADED_BYTES,
    SHEET_SIDE,
    accept_picture,
    check_upload_size,
)
from cogs.screens import Viewer
from cogs.text.voice import count
from rules import limits
from rules.events.prep import (
    HandoutGiven,
    HandoutKept,
    HandoutRemoved,
    HandoutShown,
    PicturesArrived,
    PortraitSet,
    PortraitShown,
)
from rules.features.pictures import (
    AddHandout,
    AddPicture,
    RemoveHandout,
    SendHandout,
    SetOwnPortrait,
    SetPortrait,
    subjects,
)
from rules.intents import Intent, refuse_unused
from rules.mechanics.plans import find_plan
from rules.mechanics.prepared_parts import (
    pictures_of,
)
from rules.names import excerpt, fold
from rules.refusal import Refusal
from rules.store import SPOILER

_WHERE_SEEN = {
    "sheet": "It is on the sheet.",
    "already": "The players know them already, so they can find it in `/handout list`.",
    "later": "The players see it when that is revealed or brought in, and not before.",
}


@for_admin
def _suggest_pictures(viewer: Viewer) -> Pairs:
    _, plan = find_plan(viewer.table, viewer.interaction.namespace.prepared)
    return ((each.id, each.name + " (portrait)" * each.is_portrait) for each in pictures_of(plan))


PictureName = Transform[str, Suggested(_suggest_pictures)]


@for_admin
def _suggest_portrait_subjects(viewer: Viewer) -> Pairs:
    """Suggest the parts of a hunt that can be given a portrait."""
    key, plan = find_plan(viewer.table, viewer.interaction.namespace.prepared)
    found = subjects(plan, None if key else viewer.table.hunt)
    return ((key, f"{name} ({viewer.voice.own(kind)})") for key, (name, kind, _) in found.items())


PortraitSubject = Transform[str, Suggested(_suggest_portrait_subjects)]


class PictureCommands(FeatureCog, name="Pictures"):
    handout = command_group("handout", "Pictures for the players")

    def __init__(self, responder: Responder) -> None:
        super().__init__(responder)
        responder.wrappers[AddPicture] = _with_the_forms_picture

    @handout.command()
    async def picture(
        self,
        interaction: Interaction,
        name: PictureName | None = None,
        file: discord.Attachment | None = None,
        to: Person | None = None,
        caption: TextOption = "",
    ) -> None:
        """Admin: show a picture to the table, or to one player. Alone, it opens a menu.

        Args:
            name: One of the hunt's pictures. With a file, what you call it
            file: A new picture, which the hunt then keeps
            to: Only this player, by DM
            caption: What the players read with it
        """
        if file:
            kept = name or _name_of(file)
            await self.answer(
                interaction,
                _with_picture(
                    file, lambda key: SendHandout(picture=key, to=to, caption=caption, keep_as=kept)
                ),
            )
        elif name:
            await self.answer(interaction, SendHandout(picture=name, to=to, caption=caption))
        else:
            refuse_unused("Give a picture's `name`, or a `file`.", to=to, caption=caption)
            await self.answer(interaction, ShowPictures())

    @handout.command()
    async def list(self, interaction: Interaction, prepared: Prepared | None = None) -> None:
        """See the pictures that you have been shown. The Admin sees them all.

        Args:
            prepared: Admin: a prepared hunt's
        """
        await self.answer(interaction, ShowPictures(prepared=prepared))

    @handout.command()
    async def add(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        name: NameOption = "",
        of: PortraitSubject = "",
        prepared: Prepared | None = None,
    ) -> None:
        """Admin: keep a picture to hand out later.

        Args:
            file: The picture
            name: What you call it. The players never see this
            of: The anomaly, lead or opponent that it goes with
            prepared: A prepared hunt, in place of the running one
        """
        kept = name or _name_of(file)
        await self.answer(
            interaction,
            _with_picture(file, lambda key: AddHandout(picture=key, name=kept, of=of, prepared=prepared)),
        )

    @handout.command()
    async def remove(
        self, interaction: Interaction, name: PictureName, prepared: Prepared | None = None
    ) -> None:
        """Admin: take a handout off the hunt's list.

        Args:
            name: Which one
            prepared: A prepared hunt, in place of the running one
        """
        await self.answer(interaction, RemoveHandout(picture=name, prepared=prepared))

    @app_commands.command()
    @app_commands.guild_only()
    async def portrait(
        self,
        interaction: Interaction,
        file: discord.Attachment | None = None,
        of: PortraitSubject | None = None,
        who: Person | None = None,
        remove: bool = False,
        prepared: Prepared | None = None,
    ) -> None:
        """Give your executioner a portrait. The Admin can give one to the anomaly, a lead or an opponent.

        Args:
            file: The picture
            of: Admin: the anomaly, a lead or an opponent
            who: Admin: this player's executioner
            remove: Take the portrait away
            prepared: Admin: a prepared hunt, in place of the running one
        """
        if of:
            refuse_unused("`of` names a part of the hunt.", who=who)
        else:
            refuse_unused("Say what in that hunt it is a portrait `of`.", prepared=prepared)

        def setting(key: str) -> Intent:
            return (
                SetPortrait(of=of, picture=key, prepared=prepared)
                if of
                else SetOwnPortrait(picture=key, who=who)
            )

        if remove:
            refuse_unused("`remove` takes the portrait away.", file=file)
            await self.answer(interaction, setting(""))
        elif file:
            await self.answer(interaction, _with_picture(file, setting, LONGEST_SIDE if of else SHEET_SIDE))
        else:
            raise Refusal("Attach the picture as `file`. A JPEG, PNG, WebP or GIF will do.")


def _with_picture(
    file: discord.Attachment, using: Callable[[str], Intent], side: int = LONGEST_SIDE
) -> Reader:
    """Return a reader that downloads a picture and makes an intent of its id, with `using`."""

    async def receive(exchange: Exchange) -> Intent:
        return using(await _receive(exchange, file, using(""), side))

    return receive


@asynccontextmanager
async def _with_the_forms_picture(exchange: Exchange) -> AsyncIterator[None]:
    await _receive(exchange, exchange.form_file(), AddPicture(), LONGEST_SIDE)
    yield


async def _receive(exchange: Exchange, file: discord.Attachment | FormFile, intent: Intent, side: int) -> str:
    """Download a picture for an intent, attach it to the request, and return its id.

    Whoever may not use that intent is refused before any download.
    """
    request = exchange.request
    intent.authorize(await exchange.engine.table_for(request, intent), request.actor)
    check_upload_size(file.size, file.filename)
    data = await download(exchange, file, MOST_UPLOADED_BYTES)
    picture = await accept_picture(data, file.filename, side, spoiler=file.is_spoiler())
    exchange.enclose([picture])
    if picture.was_animated:
        exchange.asides.append("That picture moves. Only its first frame is kept.")
    return picture.id


def _name_of(file: discord.Attachment) -> str:
    """Make a picture's name from its file name."""
    name = excerpt(PurePosixPath(file.filename.removeprefix(SPOILER)).stem.replace("_", " "), limits.NAME)
    return name if fold(name) else "Picture"


@tells
def _portrait_shown(card: Card, event: PortraitShown) -> None:
    card.portrait(event.picture, event.name or the_anomaly(""), captioned=event.captioned)


@tells
def _handout_shown(card: Card, event: HandoutShown) -> None:
    card.head("Handout")
    show_handout(card, event.picture, event.caption)


@tells
def _handout_given(card: Card, event: HandoutGiven) -> None:
    """Confirm to the Admin that a handout went to one player alone."""
    card.line("✅ That handout is for <@{to}> alone. The table is not told.", to=event.to)


@tells
def _portrait_set(card: Card, event: PortraitSet) -> None:
    if not event.picture:
        card.line("**{name}** has no portrait now. `/restore` can bring it back.", name=event.name)
        return
    card.line("✅ **{name}** has this portrait. " + _WHERE_SEEN[event.seen], name=event.name)
    card.portrait(event.picture, event.name)
    if card.settings.plain:
        card.line("This table is in plain text, so portraits stay off until `/table settings plain:False`.")
    if event.seen == "already":
        card.button("Show the table", SendHandout(picture=event.picture), Style.MAIN)


@tells
def _handout_kept(card: Card, event: HandoutKept) -> None:
    """Confirm to the Admin that a handout is saved, to be shown later."""
    card.line("✅ **{name}** is in the menu of `/handout picture`. Only you see its name.", name=event.name)
    card.portrait(event.picture, event.name)


@tells
def _handout_removed(card: Card, event: HandoutRemoved) -> None:
    card.line("Removed the handout **{name}**. `/restore` can bring it back.", name=event.name)


@tells
def _pictures_arrived(card: Card, event: PicturesArrived) -> None:
    """Say how many pictures were added from an upload, and how many were not needed."""
    card.line("✅ Added {taken}.", taken=count(event.taken, "picture"))
    if event.unused:
        card.line("Left out, since nothing here names them: {unused}.", unused=count(event.unused, "picture"))
