"""The time between hunts: one private screen for recreation, agendas and virtues, and the cards that follow."""

from cogs.cards import Card, tells
from cogs.controls.buttons import MOST_OPTIONS, Option, SheetScreen
from cogs.features.common.phrases import names
from cogs.features.common.screens import ShowDowntime
from cogs.features.common.trait_phrases import trait_option
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import trait_phrase
from rules.catalogue import find, group, is_open
from rules.catalogue.libraries import KnownTrait, known_traits, trait_key
from rules.context import check_alive
from rules.documents.trait import Kind
from rules.events import downtime
from rules.features.downtime import (
    RECREATION_PRICE,
    BeginRecreation,
    ChangeAgenda,
    ImproveRecreation,
    PledgeBond,
    SplitOff,
    agendas_open_to,
    finished_hunt,
    price_of_leaving,
    why_no_new_agenda,
)
from rules.mechanics.bonds import pledged_bond, why_no_pledge
from rules.mechanics.stamps import character_stamp
from rules.refusal import Refusal, Term
from rules.state.bonds import DEEPEST, LEVELS, ability_name, bond_with
from rules.state.hunt import Hunt
from rules.state.sheet import Sheet
from rules.state.table import Table

_BOND_LINES = {
    "released": "**{who}** takes back the choice of {virtue}",
    "deepened": "**{who}**'s bond with {virtue} deepens to **{level}**",
    "set": "**{who}**'s bond with {virtue} is set to **{level}**",
    "removed": "**{who}** no longer has a bond with {virtue}",
}


class ShowVirtues(SheetScreen):
    def is_live(self, table: Table) -> bool:
        """Whether anyone who has chosen no virtue can still choose one."""
        return bool(_free_to_pledge(table))

    def awaited(self, table: Table) -> list[str]:
        """Return the names of those who can still choose a virtue, and have had a bond before."""
        return [each.name for each in _free_to_pledge(table) if each.bonds]


def _free_to_pledge(table: Table) -> list[Sheet]:
    sheets = (each for each in table.game.sheets.values() if each.may_act and not pledged_bond(each))
    return [each for each in sheets if why_no_pledge(table.game, each) is None]


@draws
def _show_downtime(viewer: Viewer, screen: ShowDowntime) -> Card:
    """Draw the "Between hunts" card, which offers recreation, a new agenda and a virtue."""
    game, who = viewer.table.game, screen.who
    hunt = finished_hunt(game) if game.hunt else None
    has_no_sheet = viewer.by_admin and who is None and viewer.actor.id not in game.sheets
    sheet = None if has_no_sheet else check_alive(viewer.sheet(who))
    card = viewer.card("b")
    card.head("Between hunts")
    if hunt and (activities := _on_offer(viewer, "recreation")):
        with card.field("Recreation"):
            _offer_recreation(viewer, card, hunt, activities, sheet, who)
    if sheet is None:
        card.hint("Each player has their own choices here.")
        return card
    with card.field("Agenda"):
        _offer_agendas(viewer, card, sheet, who)
    if _on_offer(viewer, "virtue"):
        with card.field("Virtue"):
            _offer_virtues(viewer, card, sheet, who)
    card.hint("All of this is optional.")
    return card


@draws
def _show_virtues(viewer: Viewer, screen: ShowVirtues) -> Card:
    """List the virtues that an executioner can bond with, to pick one."""
    sheet = check_alive(viewer.sheet(screen.who))
    if not _on_offer(viewer, "virtue"):
        raise Refusal("This table plays without the supplements, which have the virtues.")
    card = viewer.card("v")
    card.head("A virtue for {name}", name=sheet.name)
    _offer_virtues(viewer, card, sheet, screen.who)
    return card


def _on_offer(viewer: Viewer, kind: Kind) -> list[KnownTrait]:
    """Return the traits of one kind that this table may choose from, as many as a menu holds."""
    known, settings = known_traits(viewer.table.game.library), viewer.table.desk.settings
    found = [each for each in known.by_key.values() if each.kind == kind and is_open(each.entry, settings)]
    return sorted(found, key=lambda each: each.entry is None)[:MOST_OPTIONS]


def _offer_recreation(
    viewer: Viewer, card: Card, hunt: Hunt, activities: list[KnownTrait], sheet: Sheet | None, who: int | None
) -> None:
    """Add the menu of activities: one for the group or, once that is chosen, another to pay for alone."""
    resolved, recreation = known_traits(viewer.table.game.library).resolved, hunt.recreation
    if recreation is None:
        card.line("Agree on one activity for the whole group, and play a quiet scene there. It is free.")
        options = [
            trait_option(card, resolved(each), BeginRecreation(name=each.key, hunt=hunt.id))
            for each in activities
        ]
        card.menu("Recreation for the group…", options)
        return
    card.line("The group has chosen: **{activity}**.", activity=recreation.activity)
    if sheet is None:
        return
    if own := recreation.apart.get(sheet.character.id):
        card.line("{name} has gone off: **{activity}**.", name=sheet.name, activity=own)
        return
    card.line(f"Going somewhere else costs {RECREATION_PRICE} scrip. You have {sheet.scrip}.")
    options = [
        trait_option(card, resolved(each), SplitOff(name=each.key, hunt=hunt.id, who=who))
        for each in activities
        if each.name != recreation.activity and sheet.scrip >= RECREATION_PRICE
    ]
    card.menu(f"Go somewhere else, for {RECREATION_PRICE} scrip…", options)


def _offer_agendas(viewer: Viewer, card: Card, sheet: Sheet, who: int | None) -> None:
    """Add the menu of agendas that an executioner can change to, with the price, or say why they cannot."""
    game, agenda = viewer.table.game, sheet.character.agenda
    if refusal := why_no_new_agenda(game, sheet):
        card.line(refusal.template, **refusal.arguments)
        return
    price = price_of_leaving(sheet)
    card.line(
        "Yours is **{agenda}**. " * bool(agenda)
        + (f"Leaving it takes {price} XP." if price else "A change is free.")
        + " Your bold items and the abilities that you chose stay.",
        agenda=agenda,
    )
    resolved, whose = known_traits(game.library).resolved, character_stamp(sheet)
    options = []
    for each in agendas_open_to(game.library, sheet, viewer.table.desk.settings)[:MOST_OPTIONS]:
        binding = each.entry.advances_to_leave if each.entry else 0
        label = "{name}" + f" · {binding} advances to leave" * bool(binding)
        options.append(
            trait_option(card, resolved(each), ChangeAgenda(name=each.key, who=who, whose=whose), label)
        )
    card.menu(f"Change agenda, for {price} XP…" if price else "Change agenda…", options)


def _offer_virtues(viewer: Viewer, card: Card, sheet: Sheet, who: int | None) -> None:
    """Add the menu of virtues that an executioner can bond with, or say why they cannot."""
    game = viewer.table.game
    if bond := pledged_bond(sheet):
        card.line("You have chosen **{virtue}**.", virtue=bond.virtue)
    else:
        card.line(
            "Keep a virtue's stricture for one hunt and survive, and your bond deepens. Its abilities stay."
        )
    if refusal := why_no_pledge(game, sheet):
        if bond is None:
            card.line(refusal.template, **refusal.arguments)
        return
    options: list[Option] = []
    for each in _on_offer(viewer, "virtue"):
        had = bond_with(sheet.bonds, each.name)
        if had is None or not (had.pledged or had.level == DEEPEST):
            label = "{name}" + (f" · at {LEVELS[had.level]}" if had else "")
            pledging = PledgeBond(name=each.key, who=who, whose=character_stamp(sheet))
            options.append(trait_option(card, known_traits(game.library).resolved(each), pledging, label))
    card.menu("Bond with another instead…" if bond else "Bond with a virtue…", options)


@tells
def _bond_changed(card: Card, event: downtime.BondChanged) -> None:
    if event.how != "pledged":
        card.about(event.who, _BOND_LINES[event.how], virtue=event.virtue, level=LEVELS[event.level])
        if event.how == "deepened":
            _gains(card, event.virtue, event.level)
        return
    when = "the next hunt" if event.for_next else "this hunt"
    card.line(f"**{{who}}** bonds with **{{virtue}}** for {when}.", who=event.who, virtue=event.virtue)
    if virtue := find("virtue", event.virtue):
        card.line("{gist}", gist=Term(virtue.trait.gist))
        card.hint(
            "To ignore the stricture for one roll, use {virtue} from your sheet first.", virtue=event.virtue
        )
    if not event.level:
        _gains(card, event.virtue, 0)
    card.hint(f"Surviving the hunt deepens the bond to {LEVELS[min(DEEPEST, event.level + 1)]}.")


def _gains(card: Card, virtue: str, level: int) -> None:
    """Add a line for each thing that a bond gives on reaching this level."""
    powers = (each for each in group("power", virtue) if each.level == level > 0 and not each.replaces)
    for entry in filter(None, (find("bond", ability_name(virtue, level)), *powers)):
        card.line("• **{name}:** {gist}", name=entry.name, gist=Term(entry.trait.gist))


@tells
def _bonds_open(card: Card, event: downtime.BondsOpen) -> None:
    """Name those who have chosen no virtue for this hunt, with a button to choose one."""
    with card.waiting(
        ShowVirtues(), "The choice of virtues for this hunt is closed.", awaited=names(event.who)
    ):
        card.line("No virtue is chosen for this hunt by {who}.", who=names(event.who))
    card.button("Bond with a virtue…", ShowVirtues())


@tells
def _agenda_changed(card: Card, event: downtime.AgendaChanged) -> None:
    before, after = event.before, event.after
    left = "leaves {old} for" if before.agenda else "takes up"
    card.line(
        f"**{{who}}** {left} the agenda **{{new}}**.", who=event.who, old=before.agenda, new=after.agenda
    )
    for item in after.agenda_items:
        card.line("• {item}", item=item)
    for item in after.bold_items:
        card.line("• **Bold:** {item}" + " (kept)" * (item in before.bold_items), item=item)
    dropped = [item for item in (*before.agenda_items, *before.bold_items) if item not in after.bold_items]
    for label, listed in (
        ("Abilities kept", event.abilities),
        ("Comes free", event.gained),
        ("Given up", [*dropped, *event.lost]),
    ):
        if listed:
            card.line(f"{label}: {{listed}}", listed=listed)
    card.hint("An advance now buys this agenda's abilities.")


@tells
def _recreation_began(card: Card, event: downtime.RecreationBegan) -> None:
    card.head(
        "{who} goes off: {activity}" if event.alone else "Recreation: {activity}",
        who=event.alone,
        activity=event.activity,
    )
    card.topics.append(_topic(event.hunt, event.extra))
    if event.gist:
        card.line("{gist}", gist=trait_phrase(event.gist))
    card.quote(event.text)
    if event.prompts and not event.alone:
        card.line("Each of you, say what you do there. Then play out whatever comes of these:")
    for prompt in event.prompts:
        card.line("• {prompt}", prompt=Term(prompt))
    if event.extra:
        buying = ImproveRecreation(name=trait_key("recreation", event.activity), hunt=event.hunt)
        card.button(f"{{extra}}, for {RECREATION_PRICE} scrip", buying, extra=event.extra)
    if not event.alone:
        card.button("Go somewhere else…", ShowDowntime())
        card.hint("For misconduct, the Admin can bar someone next time, or dock 1 or 2 scrip.")


@tells
def _recreation_improved(card: Card, event: downtime.RecreationImproved) -> None:
    """Add to the recreation's card that someone has paid for its extra."""
    card.continues = _topic(event.hunt, event.extra)
    card.about(event.who, "**{who}** pays for {extra}", extra=event.extra.lower())


def _topic(hunt: str, extra: str) -> str:
    """Return the key by which a later event finds the recreation's card, to add to it."""
    return f"{hunt}/{extra}"
