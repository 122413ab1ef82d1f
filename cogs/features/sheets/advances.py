"""`/advance` and `/scrip`: what XP and scrip can buy. Only what the rules would allow this sheet is offered."""

from collections.abc import Iterator

from discord import app_commands
from discord.app_commands import Transform

from cogs.cards import Card, tells
from cogs.commands import FeatureCog, Person, Suggested
from cogs.controls.buttons import Option, SheetScreen, Style
from cogs.controls.forms import ModalForm, TextBox
from cogs.features.common.options import LineOption, sheet_meant
from cogs.features.common.screens import NamedPurchase, ShowOffers, ShowSheet
from cogs.features.common.trait_phrases import gist_lines, trait_option, with_gist
from cogs.features.sheets.editing import SheetForm
from cogs.features.sheets.learning import MOST_IN_MENUS, quirk_menu
from cogs.messages.api import Interaction
from cogs.screens import Viewer, draws
from rules import limits
from rules.catalogue.libraries import known_traits
from rules.context import check_alive
from rules.dice import SKILLS, Skill
from rules.events import sheets
from rules.features.sheets.advances import (
    SCRIP_FOR_XP,
    WEAPON_PRICE,
    Advance,
    ChangeScrip,
    Purchase,
    offers,
    owed_a_power,
    why_not,
)
from rules.intents import refuse_unused
from rules.mechanics.characters import evolvable_marks, location_of
from rules.mechanics.debrief import advance_cost
from rules.names import name_hash
from rules.state.sheet import Sheet

NAMED_PURCHASES: dict[NamedPurchase, str] = {
    "ability": "A new agenda ability",
    "power": "A new power",
    "defiance": "A new defiance",
    "evolve": "Evolve a strain mark",
    "gear": "Gear",
}


def _suggest_purchases(viewer: Viewer) -> Iterator[tuple[str, str]]:
    sheet, buy = sheet_meant(viewer), viewer.interaction.namespace.buy
    if buy == "evolve":
        yield from ((mark, mark) for mark in evolvable_marks(sheet))
    elif buy in ("ability", "power", "defiance", "gear"):
        for each in offers(viewer.table.game.library, sheet, buy, viewer.table.desk.settings):
            label = each.name + (f" · {each.entry.price} scrip" if each.entry and buy == "gear" else "")
            yield (
                each.name,
                with_gist(viewer.voice, label, known_traits(viewer.table.game.library).resolved(each)),
            )


PurchaseName = Transform[str, Suggested(_suggest_purchases)]


class AdvanceCommands(FeatureCog, name="Advances"):
    @app_commands.command()
    @app_commands.guild_only()
    async def advance(
        self,
        interaction: Interaction,
        buy: Purchase | None = None,
        skill: Skill | None = None,
        name: PurchaseName = "",
        who: Person | None = None,
    ) -> None:
        """Spend XP, or scrip on a weapon or gear. Alone, it lists what you can buy.

        Args:
            buy: What to buy
            skill: The skill to raise
            name: The new ability, power, defiance or gear, or the mark to evolve
            who: Admin: for this player
        """
        buy = buy or ("skill" if skill else None)
        if buy is None:
            refuse_unused("Say what to `buy`.", name=name)
        elif buy != "skill":
            refuse_unused("That purchase raises no skill.", skill=skill)
        if buy in ("skill", "scrip", "weapon"):
            refuse_unused("That purchase has no name.", name=name)
        elif buy in ("ability", "power", "defiance", "gear") and not name:
            await self.answer(interaction, ShowOffers(buy=buy, who=who))
            return
        await self.answer(
            interaction, Advance(buy=buy, skill=skill, name=name, who=who) if buy else ShowAdvances(who=who)
        )

    @app_commands.command()
    @app_commands.guild_only()
    async def scrip(
        self, interaction: Interaction, amount: int, reason: LineOption = "", who: Person | None = None
    ) -> None:
        """Earn scrip. Negative spends it.

        Args:
            amount: How much
            reason: What it is for. The table sees it
            who: Admin: for this player
        """
        await self.answer(interaction, ChangeScrip(amount=amount, reason=reason, who=who))


class ShowAdvances(SheetScreen):
    pass


@draws
def _show_advances(viewer: Viewer, screen: ShowAdvances) -> Card:
    """Show an executioner's XP and scrip, with a menu of what they can buy."""
    who, library = screen.who, viewer.table.game.library
    sheet = check_alive(viewer.sheet(who))
    seen, cost = sheet.stamp, f"{advance_cost(sheet)} XP"
    card = _purse(viewer, sheet, "Advance {name}")
    card.line(f"An advance costs {cost}. A weapon's next CAT costs {WEAPON_PRICE} scrip.")
    options = []
    for buy, label in NAMED_PURCHASES.items():
        listed = buy == "evolve" or offers(library, sheet, buy, viewer.table.desk.settings)
        if why_not(sheet, buy) is None and (listed or buy != "gear"):
            opens = ShowOffers(buy=buy, who=who) if listed else AdvanceForm(buy=buy, who=who)
            price = "For scrip" if buy == "gear" else "Free" * bool(buy == "power" and owed_a_power(sheet))
            options.append(card.option(f"{label}…", opens, price or cost))
    options += [
        card.option(
            f"{skill.title()} {rating} → {rating + 1}",
            Advance(buy="skill", skill=skill, who=who, seen=seen),
            cost,
        )
        for skill, rating in ((each, sheet.skills[each]) for each in SKILLS)
        if why_not(sheet, "skill", skill) is None
    ]
    priced: dict[Purchase, tuple[str, str]] = {
        "scrip": (f"{SCRIP_FOR_XP} scrip", cost),
        "weapon": (f"Weapon CAT {sheet.weapon + 1}", f"{WEAPON_PRICE} scrip"),
    }
    options += [
        card.option(label, Advance(buy=purchase, who=who, seen=seen), price)
        for purchase, (label, price) in priced.items()
        if why_not(sheet, purchase) is None
    ]
    card.menu("Buy…", options)
    if not options:
        card.line("That is not enough for anything yet.")
    quirk_menu(viewer, card, sheet, who)
    card.button("Back to the sheet", ShowSheet(who=who))
    return card


@draws
def _show_offers(viewer: Viewer, screen: ShowOffers) -> Card:
    """List what an executioner can pick for one kind of purchase, such as a power or gear."""
    who, buy = screen.who, screen.buy
    sheet = check_alive(viewer.sheet(who))
    if refusal := why_not(sheet, buy):
        raise refusal
    card = _purse(viewer, sheet, f"{NAMED_PURCHASES[buy]} for {{name}}")
    options = _evolutions(card, sheet, who) if buy == "evolve" else _traits(viewer, card, sheet, screen)
    if buy == "gear":
        card.line("This is what you have the scrip and the CAT for." if options else "That buys no gear yet.")
    elif buy == "power" and (owed := owed_a_power(sheet)):
        card.line("A new defiance comes with one power, for no XP: {names}.", names=owed)
    else:
        card.line("Picking one spends {cost} XP.", cost=advance_cost(sheet))
    if buy == "defiance":
        card.line(
            "Each extra defiance brings a power, lowers the strain cap by 1, and makes every advance 1 XP dearer."
        )
    card.menu("Buy…", options[:MOST_IN_MENUS])
    if len(options) > MOST_IN_MENUS:
        card.button("One that is not listed…", AdvanceForm(buy=buy, who=who))
    if buy != "evolve":
        other = SheetForm(part="scrip", who=who) if buy == "gear" else AdvanceForm(buy=buy, who=who)
        card.button("Something else", other)
    card.button("Back", ShowAdvances(who=who))
    return card


class AdvanceForm(SheetScreen):
    buy: NamedPurchase


@draws
def _advance_form(viewer: Viewer, screen: AdvanceForm) -> ModalForm:
    """Draw the form that asks for the name of a purchase that is not in the menu."""
    sheet = viewer.sheet(screen.who)
    name = TextBox(name="name", label="What is it called?", most=limits.LINE, required=True)
    fixed = {"buy": screen.buy, "who": sheet.owner, "seen": sheet.stamp}
    return ModalForm(NAMED_PURCHASES[screen.buy], Advance, fixed, [name])


def _purse(viewer: Viewer, sheet: Sheet, title: str) -> Card:
    """Start a card with a title and the executioner's XP and scrip."""
    card = viewer.card("s")
    card.head(title, name=sheet.name)
    card.line("**XP {xp}** · **Scrip {scrip}**", xp=sheet.xp, scrip=sheet.scrip)
    return card


def _traits(viewer: Viewer, card: Card, sheet: Sheet, screen: ShowOffers) -> list[Option]:
    """Return the menu's options for what is on offer, and list it with its gists if it is not much."""
    library, seen, options = viewer.table.game.library, sheet.stamp, []
    offered = offers(library, sheet, screen.buy, viewer.table.desk.settings)[: MOST_IN_MENUS + 1]
    traits = list(map(known_traits(library).resolved, offered))
    for each, trait in zip(offered, traits, strict=True):
        price = f" · {each.entry.price} scrip" if each.entry and screen.buy == "gear" else ""
        buying = Advance(buy=screen.buy, name=each.key, who=screen.who, seen=seen)
        options.append(trait_option(card, trait, buying, f"{{name}}{price}"))
    gist_lines(card, traits, sheet.cat, "On offer")
    return options


def _evolutions(card: Card, sheet: Sheet, who: int | None) -> list[Option]:
    """Return a menu option for each strain mark that the executioner can evolve."""
    return [
        card.option(
            "{name}",
            Advance(buy="evolve", name=name_hash(mark), who=who, seen=sheet.stamp),
            "Rolls one more ability" if location_of(mark) else "The table decides what it gains",
            name=mark,
        )
        for mark in evolvable_marks(sheet)
    ]


@tells
def _scrip_noted(card: Card, event: sheets.ScripNoted) -> None:
    """Say that an executioner earns or spends scrip, and why."""
    template = f"**{{who}}** {'earns' if event.amount > 0 else 'spends'} {abs(event.amount)} scrip"
    card.about(event.who, template)
    card.quote(event.reason)


@tells
def _advance_ready(card: Card, event: sheets.AdvanceReady) -> None:
    card.hint("{who} has enough XP for an advance.", who=event.who)
    card.button("Advance…", ShowAdvances(), Style.MAIN)


@tells
def _advanced(card: Card, event: sheets.Advanced) -> None:
    card.head("{who} advances", who=event.who)
