"""The screens that list and show a hunt's pictures, and the forms that add, rename and move one."""

from collections.abc import Mapping

from cogs.cards import Card, stored_picture
from cogs.controls.buttons import MOST_OPTIONS, AdminScreen, Option, Screen, Style
from cogs.controls.forms import Dropdown, FileBox, Input, ModalForm
from cogs.features.common import fields
from cogs.features.common.phrases import the_anomaly
from cogs.features.common.screens import PictureForm, ShowPlan
from cogs.screens import Viewer, draws
from cogs.text.voice import Markup
from rules import limits
from rules.documents.plan import Plan
from rules.features.pictures import (
    WHOLE_HUNT,
    AddPicture,
    EditHandout,
    RemoveHandout,
    SendHandout,
    SetPortrait,
    handout_owners,
    subjects,
)
from rules.intents import refuse_unused
from rules.mechanics.plans import find_plan
from rules.mechanics.prepared_parts import (
    HuntPicture,
    KnownPicture,
    find_picture,
    known_picture,
    pictures_known,
    pictures_of,
    private_captions,
)
from rules.names import name_hash
from rules.refusal import Refusal
from rules.state.hunt import Hunt
from rules.store import QuotaOwner

_NOBODY = 0  # who has been shown only what the whole table has


class ShowPictures(Screen):
    """Lists a hunt's pictures: all of them for the Admin, and for anyone else those that they have been shown."""

    prepared: str | None = None
    start: int = 0


@draws
async def _show_pictures(viewer: Viewer, screen: ShowPictures) -> Card:
    """List a hunt's pictures: all of them for the Admin, and for a player those that they have been shown."""
    return await _all_pictures(viewer, screen) if viewer.by_admin else _known_pictures(viewer, screen)


class ShowPicture(Screen):
    picture: str
    prepared: str | None = None


@draws
def _show_picture(viewer: Viewer, screen: ShowPicture) -> Card:
    """Show one picture privately: any to the Admin, and to a player only one that they have been shown."""
    if viewer.by_admin:
        return _preview(viewer, screen)
    hunt = _players_hunt(viewer, screen)
    picture = known_picture(hunt, viewer.actor.id, screen.picture)
    card = viewer.card()
    name = _known_name(card, picture)
    card.head("{name}", name=name)
    for caption in private_captions(hunt, viewer.actor.id, picture.id):
        card.gap()
        card.quote(caption)
    card.upload = stored_picture(picture.id, name)
    card.button("Back", ShowPictures())
    return card


def _players_hunt(viewer: Viewer, screen: ShowPictures | ShowPicture) -> Hunt:
    """Return the hunt whose pictures a player may see, refusing a prepared one."""
    refuse_unused("A prepared hunt's pictures are for the Admin alone.", prepared=screen.prepared)
    return viewer.table.game.hunt or viewer.table.hunt


def _known_pictures(viewer: Viewer, screen: ShowPictures) -> Card:
    """List the pictures that this player has been shown in the hunt."""
    known = pictures_known(_players_hunt(viewer, screen), viewer.actor.id)
    if not known:
        raise Refusal("You have been shown no picture in this hunt.")
    card = viewer.card()
    card.head("Pictures")
    options = [
        Option(_known_name(card, each), ShowPicture(picture=each.id), "For you alone" * each.alone)
        for each in known[_page(screen, len(known))]
    ]
    card.line("In this hunt you have been shown: {names}.", names=[option.label for option in options])
    card.menu("Look at…", options)
    _page_buttons(card, screen, len(known))
    return card


def _known_name(card: Card, picture: KnownPicture) -> str:
    """Return what players see a picture called: its subject's name, or "Handout" and a number."""
    if picture.portrait_of is None:
        return f"Handout {picture.number}"
    return card.voice.label("{name}", name=picture.portrait_of or the_anomaly(""))


def _plan(viewer: Viewer, screen: ShowPictures | ShowPicture) -> tuple[Plan, Hunt | None]:
    """Return the plan whose pictures a screen lists, and its hunt if that is running."""
    screen.prepared, plan = find_plan(viewer.table, screen.prepared, or_last=True)
    return plan, None if screen.prepared else viewer.table.hunt


async def _all_pictures(viewer: Viewer, screen: ShowPictures) -> Card:
    """List all of a hunt's pictures for the Admin, with who has seen each."""
    plan, hunt = _plan(viewer, screen)
    pictures, table = pictures_of(plan), viewer.table
    card = viewer.secret_card("h")
    card.head("Pictures: {title}", title=plan.label)
    if not pictures:
        card.line("There are none yet.")
    shown, seen_by = pictures[_page(screen, len(pictures))], _audiences(hunt)
    for picture in shown:
        template = "**{name}** · {what}" + " · {who}" * (picture.id in seen_by)
        card.line(template, name=picture.name, what=_what(picture), who=seen_by.get(picture.id))
    previews = [
        Option(each.name, ShowPicture(picture=each.id, prepared=screen.prepared), _what(each))
        for each in shown
    ]
    card.menu("Look at one, and send it…" if hunt else "Look at one…", previews)
    _page_buttons(card, screen, len(pictures))
    card.button("Add a picture…", PictureForm(prepared=screen.prepared), Style.MAIN)
    card.button("Hidden sheet", ShowPlan(prepared=screen.prepared))
    size = sum((await viewer.engine.store.pictures.sizes(QuotaOwner(table.guild, table.id))).values())
    card.hint(
        "This table's pictures take {size} of {limit} MB.",
        size=f"{size / 10**6:.1f}",
        limit=limits.TABLE_PICTURE_BYTES // 10**6,
    )
    return card


def _preview(viewer: Viewer, screen: ShowPicture) -> Card:
    """Show the Admin one picture in private, with who has seen it and what can be done with it."""
    plan, hunt = _plan(viewer, screen)
    picture = find_picture(plan, screen.picture)
    screen.picture = picture.id
    card = viewer.secret_card("h")
    card.head("{name}", name=picture.name)
    who = _audiences(hunt).get(picture.id)
    card.line("So far {who}." if who else "No player has seen this.", who=who)
    card.upload = stored_picture(picture.id, picture.name)
    if hunt:
        players = [sheet for sheet in viewer.table.game.sheets.values() if sheet.in_hunt]
        card.menu(
            "Send to one player…",
            [Option(sheet.name, SendHandout(picture=picture.id, to=sheet.owner)) for sheet in players],
        )
        card.button("Show the table", SendHandout(picture=picture.id), Style.MAIN)
    if picture.is_portrait:
        owner = next(
            key
            for key, (_, _, part) in subjects(plan, None).items()
            if getattr(part, "portrait", "") == picture.id
        )
        card.button("Remove", SetPortrait(of=name_hash(owner), prepared=screen.prepared))
    else:
        card.button("Rename or move…", HandoutForm(picture=picture.id, prepared=screen.prepared))
        card.button("Remove", RemoveHandout(picture=picture.id, prepared=screen.prepared))
    card.button("Back", ShowPictures(prepared=screen.prepared))
    return card


class HandoutForm(AdminScreen):
    """Renames a handout, or moves it to another part of the hunt."""

    picture: str
    prepared: str | None = None


@draws
def _handout_form(viewer: Viewer, screen: HandoutForm) -> ModalForm:
    key, plan = viewer.plan(screen)
    picture = find_picture(plan, screen.picture)
    owners = handout_owners(plan, picture.id)
    parts = subjects(plan, None if key else viewer.table.hunt)
    now = next(
        (each for each, (_, _, part) in parts.items() if any(part is one for one in owners)), WHOLE_HUNT
    )
    of = _subject_menu(viewer, parts, now)
    of.edits = True
    name = fields.edit("name", "Name", picture.name, limits.NAME, hint="The players never see this.")
    return ModalForm("A handout", EditHandout, {"picture": picture.id, "prepared": key}, [name, of])


@draws
def _picture_form(viewer: Viewer, screen: PictureForm) -> ModalForm:
    key, plan = viewer.plan(screen)
    parts = subjects(plan, None if key else viewer.table.hunt)
    meant = (
        each for each, (_, _, part) in parts.items() if name_hash(getattr(part, "id", each)) == screen.of
    )
    of = next(meant, WHOLE_HUNT)
    lacks_portrait = of in parts and not getattr(parts[of][2], "portrait", "")
    uses = {
        "portrait": "A portrait, seen when they are revealed or met",
        "handout": "A handout, for you to show",
    }
    inputs: list[Input] = [
        FileBox(name="file", label="The picture", hint="A JPEG, PNG, WebP or GIF.", required=True),
        fields.choose(viewer, "use", "It is", uses, "portrait" if lacks_portrait else "handout"),
        _subject_menu(viewer, parts, of),
        fields.short("name", "A handout's name", hint="The players never see this."),
    ]
    return ModalForm("A new picture", AddPicture, {"prepared": key}, inputs)


def _subject_menu(viewer: Viewer, parts: Mapping[str, tuple[str, str, object]], chosen: str) -> Dropdown:
    """Return a form's menu for the part of a hunt that a picture goes with, from its `subjects`."""
    names = {WHOLE_HUNT: "The whole hunt"}
    for key, (name, _, part) in parts.items():
        names[key] = name if getattr(part, "name", "") else viewer.voice.own(name)  # an unnamed anomaly
    shown = sorted(names, key=lambda each: each != chosen)[:MOST_OPTIONS]
    options = {each: names[each] for each in shown}
    return Dropdown(name="of", label="It goes with", options=options, chosen=[chosen], required=True)


def _what(picture: HuntPicture) -> str:
    """Say whether a picture is a portrait or a handout, and which part a handout is for."""
    if picture.is_portrait:
        return "portrait"
    return f"handout for {picture.part}" if picture.part else "handout"


def _audiences(hunt: Hunt | None) -> dict[str, Markup]:
    """Say who has seen each picture, by its id."""
    if hunt is None:
        return {}
    players: dict[str, list[str]] = {}
    for each in hunt.handed_out:
        players.setdefault(each.picture, []).append(f"<@{each.to}>")
    told = {key: Markup("sent to " + ", ".join(dict.fromkeys(mentions))) for key, mentions in players.items()}
    return told | {each.id: Markup("shown to the table") for each in pictures_known(hunt, _NOBODY)}


def _page(screen: ShowPictures, count: int) -> slice:
    """Return the slice of the pictures that is on the screen's page, which is as many as a menu holds."""
    screen.start = max(0, min(screen.start, count - 1)) // MOST_OPTIONS * MOST_OPTIONS
    return slice(screen.start, screen.start + MOST_OPTIONS)


def _page_buttons(card: Card, screen: ShowPictures, count: int) -> None:
    for label, start in (("Earlier", screen.start - MOST_OPTIONS), ("Later", screen.start + MOST_OPTIONS)):
        if 0 <= start < count:
            card.button(f"{label} pictures", ShowPictures(prepared=screen.prepared, start=start))
