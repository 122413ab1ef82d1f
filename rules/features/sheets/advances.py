"""Spending XP and scrip."""

from typing import Literal

from rules import limits
from rules.catalogue import check_open_to_table, find
from rules.catalogue.libraries import KnownTrait, check_not_a_key, known_traits, trait_key
from rules.catalogue.resolving import LibraryIndex, index_library, library_key, resolve
from rules.context import Context
from rules.dice import SKILLS, Skill
from rules.documents.character import GROUP_OF
from rules.documents.library import Library
from rules.documents.preferences import TableSettings
from rules.documents.trait import Trait
from rules.events.sheets import Advanced, Gained, ScripNoted
from rules.events.traits import BoughtFromOtherList
from rules.intents import SheetAction, check_change
from rules.mechanics.characters import (
    check_not_a_slip,
    chosen,
    entries_on,
    evolvable_marks,
    evolve_mark,
    for_sale,
    gain_trait,
    is_foreign,
    listed,
    on_offer,
    ruled_out,
)
from rules.mechanics.debrief import advance_cost
from rules.mechanics.numbers import change_number, report_number
from rules.names import pick_one, tidy_line
from rules.refusal import Refusal
from rules.state.sheet import MAX_WEAPON, Sheet

TraitPurchase = Literal["ability", "power", "defiance", "gear"]
Purchase = Literal["skill", "ability", "power", "defiance", "evolve", "scrip", "weapon", "gear"]

MOST_ABILITIES = MOST_POWERS = 5
MOST_SKILL_ADVANCES = 6
TOP_SKILL = 3
MOST_TOP_SKILLS = 2
SCRIP_FOR_XP = 3
WEAPON_PRICE = 3

_FOR_SCRIP = ("weapon", "gear")
_TOO_LITTLE_XP = "An advance costs {cost} XP, and {name} has {xp}."
_UNLISTED_GEAR = "For other gear, pay with `/scrip`, and add it with `/sheet learn`."


class Advance(SheetAction):
    """Spend XP or scrip on a skill, a trait, a weapon or another purchase."""

    interlude = True

    buy: Purchase
    skill: Skill | None = None
    name: str = ""  # or its key

    def apply(self, context: Context) -> None:
        sheet = self.living(context)
        if refusal := why_not(sheet, self.buy, self.skill):
            raise refusal
        if self.buy != "gear":
            context.emit(Advanced(who=sheet.who))
        if self.buy not in _FOR_SCRIP and not self._is_owed(context, sheet):
            if sheet.xp < advance_cost(sheet):
                raise Refusal(_TOO_LITTLE_XP, name=sheet.name, cost=advance_cost(sheet), xp=sheet.xp)
            change_number(context, sheet, "xp", -advance_cost(sheet))
        match self.buy:
            case "weapon":
                change_number(context, sheet, "scrip", -WEAPON_PRICE)
                change_number(context, sheet, "weapon", 1)
            case "scrip":
                change_number(context, sheet, "scrip", SCRIP_FOR_XP)
            case "skill":
                assert self.skill is not None
                sheet.skill_advances += 1
                change_number(context, sheet, self.skill, 1)
            case "evolve":
                marks = [(mark, mark) for mark in evolvable_marks(sheet)]
                evolve_mark(context, sheet, pick_one(self.name or None, marks, "strain mark"))
            case kind:
                self._buy_trait(context, sheet, kind)

    def _is_owed(self, context: Context, sheet: Sheet) -> bool:
        """Whether this is the power that comes with a new defiance."""
        return self.buy == "power" and _is_free(
            context.game.library, owed_a_power(sheet), self._trait(context, "power").name
        )

    def _buy_trait(self, context: Context, sheet: Sheet, kind: TraitPurchase) -> None:
        trait, cap = self._trait(context, kind), sheet.strain_cap
        _check_open(sheet, kind, trait.name)
        gain_trait(context, sheet, GROUP_OF[kind], trait)
        context.emit(Gained(who=sheet.who, what=kind, name=trait.name))
        if entry := find(kind, trait.name):
            change_number(context, sheet, "scrip", -entry.price)
            if kind in ("power", "ability") and is_foreign(sheet, entry):
                context.emit(BoughtFromOtherList(who=sheet.who, group=entry.group))
        if sheet.strain_cap != cap:
            report_number(context, sheet, "max_strain", cap)

    def _trait(self, context: Context, kind: TraitPurchase) -> Trait:
        """Return the trait that is being bought: a known one by its name or key, or a new one as typed."""
        library = context.game.library
        if not (line := tidy_line(self.name)):
            raise Refusal("Give what you are buying a `name`.")
        typed = Trait.model_validate(line)
        if known := known_traits(library).named(typed.name, [kind]):
            check_open_to_table(known[0].entry, context.settings)
            return Trait(name=known[0].name, text=typed.text)
        check_not_a_key(line)
        if not typed.text:
            check_not_a_slip(library, kind, typed.name, _UNLISTED_GEAR if kind == "gear" else "")
        return typed


class ChangeScrip(SheetAction):
    interlude = True

    amount: int
    reason: str = ""

    def apply(self, context: Context) -> None:
        sheet, amount = self.living(context), check_change("amount", self.amount, limits.NUMBER)
        if not 0 <= sheet.scrip + amount <= limits.NUMBER:
            problem = "cannot spend {amount}" if amount < 0 else "can hold {most} at most"
            raise Refusal(
                "{name} has {scrip} scrip, and " + problem + ".",
                name=sheet.name,
                scrip=sheet.scrip,
                amount=-amount,
                most=limits.NUMBER,
            )
        context.emit(ScripNoted(who=sheet.who, amount=amount, reason=tidy_line(self.reason)))
        change_number(context, sheet, "scrip", amount)


def offers(library: Library, sheet: Sheet, buy: Purchase, settings: TableSettings) -> list[KnownTrait]:
    """Return the traits from the catalogue and the library that a sheet could buy with this kind of purchase."""
    if buy == "gear":
        return for_sale(library, sheet, settings)
    found = on_offer(library, sheet, buy, settings) if buy in ("ability", "power", "defiance") else []
    if buy == "power" and (owed := owed_a_power(sheet)):
        return [each for each in found if _is_free(library, owed, each.name)]
    return found


def owed_a_power(sheet: Sheet) -> list[str]:
    """Return the defiances after a sheet's first that it has no power of yet. Each comes with one, for no XP.

    A power that belongs to no defiance stands for a homebrew one, unless it was bought before that.
    """
    carried = index_library(sheet.character.from_library.traits() if sheet.character.from_library else ())
    powers = [(each, _defiance_of(each, carried)) for each in chosen(sheet, "power")]
    begun = {defiance for _, defiance in powers}
    loose = [each for each, defiance in powers if not defiance]
    owed = []
    for defiance, entry in entries_on(sheet, "defiance")[1:]:
        if trait_key("defiance", defiance.name) in begun:
            continue
        since = sheet.gained[sheet.gained.index(defiance.id) :] if defiance.earned else None
        if not entry and (own := [each for each in loose if since is None or each.id in since]):
            loose.remove(own[0])
        else:
            owed.append(entry.name if entry else defiance.name)
    return owed


def _defiance_of(power: Trait, library: LibraryIndex) -> str:
    """Return the key of the defiance that the catalogue or the library puts a power under, or "" if neither does."""
    entry, written = resolve(power, "power", library).entry, library.get(library_key("power", power.name))
    name = entry.group if entry else written.group if written else ""
    return name and trait_key("defiance", name)


def _is_free(library: Library, owed: list[str], power: str) -> bool:
    """Whether a power can be the one that comes with any of the `owed` defiances."""
    index = known_traits(library).index
    if defiance := _defiance_of(Trait(name=power), index):
        return any(defiance == trait_key("defiance", name) for name in owed)
    return any(resolve(Trait(name=name), "defiance", index).entry is None for name in owed)


def _check_open(sheet: Sheet, kind: TraitPurchase, name: str) -> None:
    """Refuse to buy a trait that the sheet has, that comes free, or that is beyond its CAT or scrip."""
    entry = find(kind, name)
    if listed(sheet, kind, name):
        problem = "{name} has “{trait}” already. Buy another."
    elif entry is None:
        problem = (
            "The catalogue has no price for “{trait}”. Pay with `/scrip`, and add it with `/sheet learn`."
        )
        if kind != "gear":
            return
    elif entry.quirk:
        problem = "{trait} is a quirk, which costs nothing. `/sheet learn` adds it."
    elif kind == "power" and (reason := ruled_out(sheet).get(entry.name)):
        problem = f"{{trait}} {reason}."
    elif entry.granted:
        problem = "{trait} comes free, and is never bought."
    elif entry.min_cat > sheet.cat:
        problem = (
            "{trait} is sold from CAT {cat}, and {name} is below that. `/sheet learn` adds it, if allowed."
        )
    elif entry.price > sheet.scrip:
        problem = "{trait} costs {price} scrip, and {name} has {scrip}."
    else:
        return
    facts = {"cat": entry.min_cat, "price": entry.price} if entry else {}
    raise Refusal(problem, name=sheet.name, trait=name, scrip=sheet.scrip, **facts)


def why_not(sheet: Sheet, buy: Purchase, skill: Skill | None = None) -> Refusal | None:
    """Return the refusal that a purchase would meet, or None if the sheet can make it."""
    cost = advance_cost(sheet)
    rating = sheet.skills[skill] if skill else 0
    at_top = sum(sheet.skills[each] >= TOP_SKILL for each in SKILLS)
    obstacles = {
        "weapon": [
            (sheet.weapon >= MAX_WEAPON, "A weapon goes no higher than CAT 3."),
            (sheet.scrip < WEAPON_PRICE, "A weapon's next CAT costs 3 scrip, and {name} has {scrip}."),
        ],
        "skill": [
            (
                sheet.skill_advances >= MOST_SKILL_ADVANCES,
                "{name} has raised skills six times, which is the limit.",
            ),
            (skill is None, "Say which `skill` to raise."),
            (rating >= TOP_SKILL, "An advance raises a skill no higher than 3."),
            (
                rating == TOP_SKILL - 1 and at_top >= MOST_TOP_SKILLS,
                "{name} has two skills at 3, which is the limit.",
            ),
        ],
        "ability": [
            (
                len(chosen(sheet, "ability")) >= MOST_ABILITIES,
                "{name} has five abilities, which is the limit.",
            )
        ],
        "power": [
            (len(chosen(sheet, "power")) >= MOST_POWERS, "{name} has five powers, which is the limit.")
        ],
        "defiance": [
            (len(sheet.held("defiances")) >= limits.ENTRIES, "This sheet has no room for another defiance.")
        ],
        "evolve": [(not evolvable_marks(sheet), "{name} has no strain mark to evolve.")],
        "scrip": [],
        "gear": [],
    }[buy]
    obstacles.append(
        (
            buy not in _FOR_SCRIP and sheet.xp < cost and not (buy == "power" and owed_a_power(sheet)),
            _TOO_LITTLE_XP,
        )
    )
    for blocked, template in obstacles:
        if blocked:
            return Refusal(template, name=sheet.name, cost=cost, xp=sheet.xp, scrip=sheet.scrip)
    return None
