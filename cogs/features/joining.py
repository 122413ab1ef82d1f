"""A player's executioners across the server, the forms that join a hunt, and the cards about its squad."""

import discord
from discord.app_commands import Transform

from cogs.cards import RED, Card, tells
from cogs.commands import Pairs, Suggested
from cogs.controls.buttons import MOST_OPTIONS, Option, Screen, Style
from cogs.controls.forms import ModalForm, TextBox
from cogs.features.common import fields
from cogs.features.common.phrases import names
from cogs.features.common.screens import CreateForm, ShowSheet
from cogs.screens import Viewer, draws
from cogs.text.voice import Markup, count
from rules import limits
from rules.context import CastMember
from rules.events import sheets
from rules.events.hunts import AddedLate, LeftOut, PaidAlready, SquadOpened
from rules.features.joining import AddToSquad, Join, SameSquad, Switch
from rules.features.tables.erasing import EraseCharacter
from rules.features.tables.undo import Restore
from rules.mechanics.roster import is_listed
from rules.names import name_hash

CAST_A_PAGE = 20
_FATES = {"dead": "dead", "imago": "became an Imago", "alive": "retired"}

_SEATED = {
    "joined": "**{who}** joins the hunt.",
    "new": "**{who}** joins the hunt.",
    "created": "**{who}** reports for duty.",
    "imported": "**{who}** arrives, sheet in hand.",
    "restored": "**{who}** is as they were before their sheet was replaced.",
    "put_away": "**{who}** is put away, unharmed.",
    "moved": "**{who}** has gone to another table.",
    "back": "**{who}** is back.",
    "away": "**{who}** is away. Votes, rounds and group effects skip them.",
    "left": "**{who}** leaves the hunt. Their sheet is kept.",
    "removed": "**{who}** is removed from the table.",
    "retired": "**{who}** retires.",
}


def cat_and_seat(viewer: Viewer, member: CastMember) -> str:
    """Describe a character's CAT and where it sits, for a menu or a suggestion, which cannot mention a channel."""
    channel = getattr(viewer.interaction.client.get_channel(member.table or 0), "name", "")
    where = "retired" if member.retired else "put away"
    if member.table:
        shown = channel and _may_read(viewer, member.table)
        where = (
            "here" if member.table == viewer.table.id else "in #{channel}" if shown else "at another table"
        )
    return viewer.voice.label("CAT {cat} · " + where, cat=member.sheet.cat, channel=channel)


def _is_gone(member: CastMember) -> bool:
    """Whether an executioner has retired or is no longer alive."""
    return member.retired or member.sheet.life != "alive"


class ShowCast(Screen):
    everyone: bool = False
    start: int = 0


@draws
async def _show_cast(viewer: Viewer, screen: ShowCast) -> Card:
    """List the viewer's own executioners in this server, or everyone's."""
    if screen.everyone:
        return await _server_cast(viewer, max(0, screen.start))
    kept = await viewer.engine.cast(viewer.table.guild or 0, viewer.actor.id)
    cast, card = list(filter(is_listed, kept)), viewer.card()
    card.head("Your executioners")
    if not cast:
        card.line("You have none in this server yet.")
    for member in cast:
        if not _is_gone(member):
            await _member_lines(viewer, card, member, "")
    with card.field("In memory"):
        for member in filter(_is_gone, cast):
            await _member_lines(viewer, card, member, "")
    options = [
        card.option(
            "{name}",
            Switch(name=each.sheet.character.id),
            "{about}",
            name=each.sheet.name,
            about=cat_and_seat(viewer, each),
        )
        for each in cast
        if each.sheet.life == "alive" and each.table != viewer.table.id and not each.sheet.blank
    ]
    card.menu("Play one of them here", options[:MOST_OPTIONS])
    if len(kept) >= limits.CHARACTERS:
        _offer_to_erase(viewer, card, kept)
    if here := viewer.table.game.sheets.get(viewer.actor.id):
        card.button("My sheet", ShowSheet())
    # As `/sheet create` would.
    fills_it_in = here and here.unfinished and here.life == "alive" and not here.blank
    card.button(
        "New executioner…", JoinForm() if fills_it_in else CreateForm(), Style.QUIET if cast else Style.MAIN
    )
    card.button("Everyone's", ShowCast(everyone=True))
    return card


def _offer_to_erase(viewer: Viewer, card: Card, cast: list[CastMember]) -> None:
    """Add a menu of the put-away characters that have gone unplayed the longest."""
    card.hint(
        "A player may keep {limit} executioners. Erase one to make room for another.", limit=limits.CHARACTERS
    )
    options = [
        card.option(
            "{name}",
            ConfirmEraseCharacter(character=each.sheet.character.id),
            "{about}",
            name=each.sheet.name,
            about=cat_and_seat(viewer, each),
        )
        for each in reversed(cast)
        if each.table is None
    ]
    card.menu("Erase one of them…", options[:MOST_OPTIONS])


class ConfirmEraseCharacter(Screen):
    character: str


@draws
async def _confirm_erase_character(viewer: Viewer, screen: ConfirmEraseCharacter) -> Card:
    """Ask a player to confirm that one of their executioners is erased for good."""
    erase, card = EraseCharacter(character=screen.character), viewer.card()
    card.colour = RED
    card.head("Erase {name}?", name=await erase.name(viewer.engine, viewer.table.guild or 0, viewer.actor))
    card.line("This deletes their sheet, their portrait and their earlier versions. **It cannot be undone.**")
    card.button("Erase them for good", erase, Style.DANGER)
    return card


async def _server_cast(viewer: Viewer, start: int) -> Card:
    """Draw a page of all the server's executioners. One more than a page is read, to tell whether another follows."""
    cast = await viewer.engine.cast(viewer.table.guild or 0, page=range(start, start + CAST_A_PAGE + 1))
    card = viewer.card()
    card.head("The server's executioners")
    for member in filter(is_listed, cast[:CAST_A_PAGE]):
        await _member_lines(viewer, card, member, " · <@{owner}>")
    if not card.lines:
        card.line("Nobody is listed here yet.")
    if start:
        card.button("Earlier names", ShowCast(everyone=True, start=max(0, start - CAST_A_PAGE)))
    if len(cast) > CAST_A_PAGE:
        card.button("Later names", ShowCast(everyone=True, start=start + CAST_A_PAGE))
    card.button("Mine", ShowCast())
    return card


async def _member_lines(viewer: Viewer, card: Card, member: CastMember, player: str) -> None:
    """Add an executioner's entry to a list: their name, CAT, missions and where they are."""
    sheet = member.sheet
    card.line(
        "**{name}**" + player + " · CAT {cat} · {missions}\n{where}",
        name=sheet.name,
        owner=sheet.owner,
        cat=sheet.cat,
        missions=count(sheet.missions, "mission"),
        where=await _whereabouts(viewer, member),
    )


async def _whereabouts(viewer: Viewer, member: CastMember) -> Markup:
    """Say where an executioner is: in a hunt, free at a table, put away or gone."""
    say = viewer.voice.say
    if _is_gone(member):
        return say(f"↳ {_FATES[member.sheet.life]}")
    if member.table is None:
        return say("↳ put away")
    hunt = (await viewer.engine.table(member.table)).game.running
    if hunt is None or not member.sheet.in_hunt:
        return say("↳ free, at <#{table}>", table=member.table)
    titled = hunt.plan.title and _may_read(viewer, member.table)
    template = "↳ in *{title}*, at <#{table}>" if titled else "↳ in a hunt, at <#{table}>"
    return say(template, title=hunt.plan.title, table=member.table)


def _may_read(viewer: Viewer, table: int) -> bool:
    """Whether the viewer can read a table's channel, and so may see what is public there."""
    if table == viewer.table.id:
        return True
    guild, user = viewer.interaction.guild, viewer.interaction.user
    channel = guild.get_channel_or_thread(table) if guild else None
    if isinstance(channel, discord.Thread):
        channel = None if channel.is_private() else channel.parent
    return bool(channel and isinstance(user, discord.Member) and channel.permissions_for(user).view_channel)


class JoinForm(Screen):
    character: str | None = None  # one that needs another name to join. None: someone new


@draws
def _join_form(viewer: Viewer, screen: JoinForm) -> ModalForm:
    """Draw the form that asks for a name to join under, for a new executioner or an existing one."""
    if screen.character is None:
        name = fields.short(
            "name", "Name", hint="The one that you play now is put away, unharmed.", required=True
        )
        return ModalForm(title="Join as someone new", kind=Join, fixed={"fresh": True}, fields=[name])
    return ModalForm(
        title="Join under another name", kind=Switch, fixed={"name": screen.character}, fields=[_new_name()]
    )


class ImportNameForm(Screen):
    edit: str  # the upload


@draws
def _import_name_form(viewer: Viewer, screen: ImportNameForm) -> ModalForm:
    """Draw the form that asks for another name for an imported executioner."""
    return ModalForm(
        title="Import under another name", kind=Restore, fixed={"edit": screen.edit}, fields=[_new_name()]
    )


def _new_name() -> TextBox:
    """Return the text box for an executioner's new name."""
    hint = "It is their name at every table, until you change it on their sheet."
    return fields.short("rename", "Name", hint=hint, required=True)


async def _suggest_own_executioners(viewer: Viewer) -> Pairs:
    cast = await viewer.engine.cast_names(viewer.table.guild or 0, viewer.actor.id)
    living = [each for each in cast if each.sheet.life == "alive"]
    return [(each.sheet.character.id, f"{each.sheet.name} · {cat_and_seat(viewer, each)}") for each in living]


OwnExecutioner = Transform[str, Suggested(_suggest_own_executioners)]


def join_buttons(card: Card) -> None:
    card.button("Join", Join(), Style.GOOD)
    card.button("Create a sheet", CreateForm())


@tells
def _seated(card: Card, event: sheets.Seated) -> None:
    """Say that an executioner has joined or left the table, and offer a new one their sheet."""
    card.line("**{who}** is in for the next hunt." if event.for_next else _SEATED[event.how], who=event.who)
    if event.how == "new":
        card.hint("Every skill is 1 for now. You can play like that, or fill in the sheet.")
        card.button("Fill in my sheet", CreateForm(offered_to=event.who.id), Style.MAIN)
        card.button("Copy from paper", CreateForm(existing=True, offered_to=event.who.id))
    elif event.how in ("created", "imported"):
        card.button("My sheet", ShowSheet())


@tells
def _stayed_away(card: Card, event: sheets.StayedAway) -> None:
    """Say that an executioner is not at this table, because they have played at another since."""
    where = "plays in <#{table}> now" if event.table else "has played elsewhere since"
    template = f"**{{name}}** {where}, and so is not at this table. Their player can press **Join**."
    card.line(template, name=event.who.name, table=event.table)


@tells
def _squad_opened(card: Card, event: SquadOpened) -> None:
    """Show who is in the new hunt's squad and who was last time, with a button to take the same squad."""
    card.head("The squad")
    if event.joined:
        card.line("In already: {who}", who=names(event.joined))
    card.line("Last time: {who}", who=names(event.last_time))
    card.line("Only those who join this hunt, or act in it, are paid for it.")
    card.new_row()
    card.button("Same squad as last time", SameSquad(hunt=event.hunt))


@tells
def _left_out(card: Card, event: LeftOut) -> None:
    """Name those who were not paid for want of joining, with the Admin's menu to add them."""
    options = []
    for who in event.who:
        adding = AddToSquad(user=who.id, hunt=event.hunt, name=name_hash(who.name))
        with card.waiting(adding, "{who} was not in the squad when the hunt ended.", who=who):
            card.line("Not in this squad, so not paid: {who}.", who=who)
        options.append(Option(who.name, adding))
    card.menu("Admin: add to the squad", options)


@tells
def _added_late(card: Card, event: AddedLate) -> None:
    """Say that an executioner is counted into a hunt that has ended."""
    card.about(event.who, "**{who}** was in the squad after all")


@tells
def _paid_already(card: Card, event: PaidAlready) -> None:
    card.about(event.who, "**{who}** is not paid: their player has had this hunt's pay already")
