"""A hunt's pictures: the Admin's to hand out, and a player's to look at again."""

from cogs.cards.card import Card, stored_picture
from cogs.cards.phrases import the_anomaly
from cogs.controls.buttons import MOST_OPTIONS, Option, Style
from cogs.controls.picture_screens import ShowPicture, ShowPictures
from cogs.pages.registry import Viewer, draws
from cogs.text.voice import Markup
from rules import limits
from rules.actions.base import refuse_unused
from rules.actions.handouts import RemoveHandout, SendHandout
from rules.documents.plan import Plan
from rules.effects.pictures import (
    HuntPicture,
    KnownPicture,
    find_picture,
    known_picture,
    pictures_known,
    pictures_of,
    private_captions,
)
from rules.effects.plans import find_plan
from rules.pictures import Keeper
from rules.refusal import Refusal
from rules.state.hunt import Hunt

_NOBODY = 0  # who has been shown only what the whole table has


@draws
async def _show_pictures(viewer: Viewer, screen: ShowPictures) -> Card:
    return await _all_pictures(viewer, screen) if viewer.by_admin else _known_pictures(viewer, screen)


@draws
def _show_picture(viewer: Viewer, screen: ShowPicture) -> Card:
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
    refuse_unused("A prepared hunt's pictures are for the Admin alone.", prepared=screen.prepared)
    return viewer.table.game.hunt or viewer.table.hunt


def _known_pictures(viewer: Viewer, screen: ShowPictures) -> Card:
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
    if picture.portrait_of is None:
        return f"Handout {picture.number}"
    return card.voice.label("{name}", name=picture.portrait_of or the_anomaly(""))


def _plan(viewer: Viewer, screen: ShowPictures | ShowPicture) -> tuple[Plan, Hunt | None]:
    """With its hunt, if that is running."""
    screen.prepared, plan = find_plan(viewer.table, screen.prepared, or_last=True)
    return plan, None if screen.prepared else viewer.table.hunt


async def _all_pictures(viewer: Viewer, screen: ShowPictures) -> Card:
    plan, hunt = _plan(viewer, screen)
    pictures, table = pictures_of(plan), viewer.table
    card = viewer.secret_card()
    card.head("Pictures: {title}", title=plan.label)
    if not pictures:
        card.line("There are none yet. `/handout add` prepares one, and `/portrait` gives someone a face.")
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
    size = sum((await viewer.engine.store.pictures.sizes(Keeper(table.guild, table.id))).values())
    card.hint(
        "This table's pictures take {size} of {limit} MB.",
        size=f"{size / 10**6:.1f}",
        limit=limits.TABLE_PICTURE_BYTES // 10**6,
    )
    return card


def _preview(viewer: Viewer, screen: ShowPicture) -> Card:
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
    if not picture.is_portrait:
        card.button("Remove", RemoveHandout(picture=picture.id, prepared=screen.prepared))
    card.button("Back", ShowPictures(prepared=screen.prepared))
    return card


def _what(picture: HuntPicture) -> str:
    if picture.is_portrait:
        return "portrait"
    return f"handout for {picture.part}" if picture.part else "handout"


def _audiences(hunt: Hunt | None) -> dict[str, Markup]:
    """Who has seen each picture, by its id."""
    if hunt is None:
        return {}
    players: dict[str, list[str]] = {}
    for each in hunt.handed_out:
        players.setdefault(each.picture, []).append(f"<@{each.to}>")
    told = {key: Markup("sent to " + ", ".join(dict.fromkeys(mentions))) for key, mentions in players.items()}
    return told | {each.id: Markup("shown to the table") for each in pictures_known(hunt, _NOBODY)}


def _page(screen: ShowPictures, count: int) -> slice:
    """A menu holds only so many."""
    screen.start = max(0, min(screen.start, count - 1)) // MOST_OPTIONS * MOST_OPTIONS
    return slice(screen.start, screen.start + MOST_OPTIONS)


def _page_buttons(card: Card, screen: ShowPictures, count: int) -> None:
    for label, start in (("Earlier", screen.start - MOST_OPTIONS), ("Later", screen.start + MOST_OPTIONS)):
        if 0 <= start < count:
            card.button(f"{label} pictures", ShowPictures(prepared=screen.prepared, start=start))
