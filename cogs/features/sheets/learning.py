"""The screens on which a player chooses, uses and writes a sheet's traits."""

from collections.abc import Iterable

from cogs.cards import Card, tells
from cogs.controls.buttons import MOST_OPTIONS, Option, SheetScreen, Style
from cogs.controls.forms import Input, ModalForm
from cogs.features.common import fields
from cogs.features.common.screens import LookUp, ShowOffers, ShowSheet, UseForm
from cogs.features.common.trait_phrases import gist_lines, sentence_lines, trait_option, trait_terms
from cogs.features.sheets.editing import SheetForm, pick_label, trait_menu, traits_on_offer
from cogs.screens import Viewer, draws
from cogs.text.vocabulary import trait_phrase
from rules import limits
from rules.catalogue import Resolved
from rules.catalogue.describing import summary
from rules.catalogue.libraries import known_traits, trait_key
from rules.context import check_alive
from rules.documents.character import GROUP_OF
from rules.documents.trait import Kind
from rules.events import sheets
from rules.features.sheets.learning import ForgetTrait, LearnTrait, WriteTrait, own_traits, trait_on_sheet
from rules.features.trait_use import Use, use_choices
from rules.files.trait_formats import EFFECTS_LABEL, TERMS_LABEL, write_effects, write_terms, write_words
from rules.mechanics.characters import (
    STARTING_POWERS,
    chosen,
    first_picks,
    quirks_of,
    quirks_on_offer,
)
from rules.mechanics.stamps import character_stamp
from rules.refusal import Refusal
from rules.state.sheet import Sheet
from rules.state.table import Game
from rules.traits.clauses import HeldTrait
from rules.traits.index import Holder, holder_of

MOST_IN_MENUS = 2 * MOST_OPTIONS

_ASKS: dict[Kind, str] = {
    "agenda": "Pick an agenda…",
    "ability": "Pick an ability…",
    "defiance": "Pick a defiance…",
    "power": "Pick a power…",
}

_TERMS_LENGTH = 400

_WRITTEN = {
    "learnt": "✅ {who} has the {kind} **{name}**.",
    "reworded": "✅ {who}'s {kind} **{name}** is saved.",
    "forgotten": "✅ {who} no longer has the {kind} **{name}**. `/restore` can bring it back.",
}


def use_menu(
    card: Card,
    placeholder: str,
    game: Game,
    holder: Holder,
    traits: Iterable[HeldTrait],
    who: int | None,
    most: int = MOST_IN_MENUS,
) -> None:
    """Offer an executioner's traits to use. Gear comes last, as there is the most of it."""
    usable = sorted((held for held in traits if held.usable), key=lambda held: held.trait.kind == "gear")
    options = [use_option(card, game, holder, held, who) for held in usable[:most]]
    card.menu(placeholder, options)
    if len(usable) > most:
        card.hint("`/use` has the traits that the menus have no room for.")


def use_option(card: Card, game: Game, holder: Holder, held: HeldTrait, who: int | None = None) -> Option:
    """Return the menu option that uses a trait, with its cost and its gist."""
    gist = summary(held.trait, holder.cat)
    about = (trait_terms(game, held) or "free") + " · {gist}" * bool(gist)
    return card.option(
        "{name}", using(game, holder, held, who), about, name=held.name, gist=trait_phrase(gist)
    )


def using(game: Game, holder: Holder, held: HeldTrait, who: int | None = None) -> Use | UseForm:
    """Return what picking a trait does: it opens a form if there is anything to choose, and is used at once if not."""
    return (
        UseForm(name=held.key, who=who)
        if use_choices(game, holder, held).any
        else Use(name=held.key, who=who)
    )


class ShowKit(SheetScreen):
    pass


@draws
def _show_kit(viewer: Viewer, screen: ShowKit) -> Card:
    """List an executioner's gear, with controls to draw it."""
    game, who = viewer.table.game, screen.who
    sheet = check_alive(viewer.sheet(who))
    holder = holder_of(game, sheet)
    gear = [held for held in holder.traits if held.trait.kind == "gear"]
    card = viewer.card("k")
    card.head("{name}'s kit", name=sheet.name)
    card.line("**Kit {left}/{most}** · Scrip {scrip}", left=sheet.kit, most=sheet.max_kit, scrip=sheet.scrip)
    for held in gear:
        terms = trait_terms(game, held) or ("free" if held.usable else "always on")
        drawn = " · drawn" * (held.name in sheet.now.kit_drawn)
        gist = summary(held.trait, sheet.cat)
        template = f"• {{name}} · {terms}{drawn}" + "\n*{gist}*" * bool(gist)
        card.line(template, name=held.name, gist=trait_phrase(gist))
    if game.running:
        use_menu(card, "Draw…", game, holder, gear, who)
        card.button("Draw something else", SheetForm(part="kit", who=who))
    else:
        card.hint("Kit is drawn during a hunt.")
    card.button("Buy gear…", ShowOffers(buy="gear", who=who))
    card.button("The sheet", ShowSheet(who=who))
    return card


class ShowFirstPicks(SheetScreen):
    pass


@draws
def _show_first_picks(viewer: Viewer, screen: ShowFirstPicks) -> Card:
    """Draw the card on which a new executioner picks an agenda, an ability, a defiance and powers."""
    who = screen.who
    sheet = check_alive(viewer.sheet(who))
    due, whose = first_picks(sheet), character_stamp(sheet)
    card = viewer.card("f")
    card.head("{name}: the first picks" if due else "{name} is ready", name=sheet.name)
    _picked_lines(card, sheet)
    offers = {kind: traits_on_offer(viewer, sheet, kind) for kind in due}
    if offers.get("ability") and offers.get("power"):
        card.button("Pick the ability and powers…", FirstPicksForm(who=who), Style.MAIN)
    for kind, offered in offers.items():
        options = [
            trait_option(card, trait, LearnTrait(name=key, who=who, whose=whose), pick_label(trait))
            for key, trait in offered.items()
        ]
        gist_lines(card, [*offered.values()], sheet.cat, _ASKS[kind].rstrip("…"))
        own = SheetForm(part="story", who=who) if kind == "agenda" else TraitForm(kind=kind, who=who)
        card.menu(_ASKS[kind], [*options, card.option("Write my own…", own)])
    quirk_menu(viewer, card, sheet, who)
    card.button("The sheet", ShowSheet(who=who), Style.QUIET if due else Style.MAIN)
    for kind, name in _last_picks(sheet):
        card.button(f"Take back {kind}", ForgetTrait(name=trait_key(kind, name), who=who, whose=whose))
    for quirk in quirks_of(sheet)[-1:]:
        card.button("Take back quirk", ForgetTrait(name=trait_key("power", quirk.name), who=who, whose=whose))
    if due:
        card.button("Look one up…", LookUp(name=""))
        card.hint("You can play now, and pick the rest later.")
    return card


class FirstPicksForm(SheetScreen):
    pass


@draws
def _first_picks_form(viewer: Viewer, screen: FirstPicksForm) -> ModalForm:
    """Draw the form in which a new executioner picks their ability and their powers at once."""
    sheet = check_alive(viewer.sheet(screen.who))
    ability = trait_menu(viewer, "name", "An ability", traits_on_offer(viewer, sheet, "ability"))
    powers = trait_menu(viewer, "more", "Powers", traits_on_offer(viewer, sheet, "power"))
    if first_picks(sheet) != ["ability", "power"] or not (ability.options and powers.options):
        raise Refusal("Some of those are picked already. `/sheet show` has the rest.")
    powers.most = min(STARTING_POWERS - len(chosen(sheet, "power")), len(powers.options))
    powers.hint, powers.gives, ability.required = f"Pick {powers.most}.", "list", True
    fixed = {"who": screen.who, "whose": character_stamp(sheet)}
    return ModalForm("The first picks", LearnTrait, fixed, [ability, powers])


def quirk_menu(viewer: Viewer, card: Card, sheet: Sheet, who: int | None) -> None:
    """Offer the quirks of a sheet's defiances, if it could take any."""
    library, whose = viewer.table.game.library, character_stamp(sheet)
    options = [
        trait_option(
            card, known_traits(library).resolved(each), LearnTrait(name=each.key, who=who, whose=whose)
        )
        for each in quirks_on_offer(library, sheet, viewer.table.desk.settings)[:MOST_OPTIONS]
    ]
    card.menu("Take a quirk, if you like…", options)
    if options:
        card.hint(
            "A quirk is free, and changes a defiance's free power. Take one at the start, or between hunts."
        )


def _picked_lines(card: Card, sheet: Sheet) -> None:
    """Add what a new executioner has picked so far."""
    powers = [each.name for each in chosen(sheet, "power")]
    for label, names in (
        ("Agenda", [sheet.character.agenda] if sheet.character.agenda else []),
        ("Ability", [each.name for each in chosen(sheet, "ability")]),
        ("Defiance", [each.name for each in sheet.held("defiances")]),
        (f"Powers {len(powers)}/{STARTING_POWERS}", powers),
    ):
        card.line(f"**{label}:** " + ("{names}" if names else "none yet"), names=names)
    if quirks := quirks_of(sheet):
        card.line("**Quirk:** {names}", names=[each.name for each in quirks])
    card.line("Blast and the starting kit come free.")


def _last_picks(sheet: Sheet) -> list[tuple[Kind, str]]:
    """Return the sheet's latest pick under its agenda, and its latest under its defiances."""
    agenda = sheet.character.agenda
    lines: list[list[tuple[Kind, str]]] = [[("agenda", agenda)] if agenda else [], []]
    kinds: tuple[tuple[int, Kind], ...] = ((0, "ability"), (1, "defiance"), (1, "power"))
    for line, kind in kinds:
        lines[line] += [(kind, each.name) for each in chosen(sheet, kind) if not each.earned]
    return [line[-1] for line in lines if line]


class ShowTraits(SheetScreen):
    pass


@draws
def _show_traits(viewer: Viewer, screen: ShowTraits) -> Card:
    """Draw the card on which a player rewords, forgets or writes their executioner's traits."""
    game, who = viewer.table.game, screen.who
    sheet = check_alive(viewer.sheet(who))
    card = viewer.card("r")
    card.head("{name}'s traits", name=sheet.name)
    card.line("These changes are free.")
    traits = own_traits(game, sheet)[:MOST_IN_MENUS]
    listed = {each.id for group in GROUP_OF.values() for each in sheet.held(group)}
    reword: list[Option] = []
    forget: list[Option] = []
    for trait in traits:
        key = trait_key(trait.kind, trait.name)
        reword.append(card.option("{name}", TraitForm(old=key, who=who), trait.kind, name=trait.name))
        if trait.id in listed:
            forgetting = ForgetTrait(name=key, who=who, whose=character_stamp(sheet))
            forget.append(card.option("Forget {name}", forgetting, trait.kind, name=trait.name))
    card.menu("Reword…", reword)
    card.menu("Forget…", forget)
    card.button("Write a new one", TraitForm(who=who), Style.MAIN)
    card.button("Add one by name…", LearnForm(who=who))
    card.button("The sheet", ShowSheet(who=who))
    return card


class LearnForm(SheetScreen):
    pass


@draws
def _learn_form(viewer: Viewer, screen: LearnForm) -> ModalForm:
    """Draw the form that adds a trait from the catalogue or the table's library to a sheet."""
    sheet = check_alive(viewer.sheet(screen.who))
    name = fields.short("name", "Name", hint="From the catalogue or the table's library.", required=True)
    kinds = {each: each.title() for each in (*GROUP_OF, "agenda")}
    kind = fields.choose(viewer, "kind", "Its kind, if the name leaves that open", kinds)
    return ModalForm("Add a trait", LearnTrait, {"who": sheet.owner}, [name, kind])


class TraitForm(SheetScreen):
    old: str | None = None
    kind: Kind | None = None


@draws
def _trait_form(viewer: Viewer, screen: TraitForm) -> ModalForm:
    """Draw the form in which a player writes a trait of their own, or rewords one on their sheet."""
    sheet = check_alive(viewer.sheet(screen.who))
    old = trait_on_sheet(viewer.table.game, sheet, screen.old) if screen.old else None
    screen.old = trait_key(old.kind, old.name) if old else None
    inputs = trait_inputs(viewer, old, GROUP_OF, screen.kind if screen.kind in GROUP_OF else "power")
    title = f"Reword this {old.kind}" if old else "A trait of your own"
    return ModalForm(title, WriteTrait, {"who": sheet.owner, "old": screen.old}, inputs)


def trait_inputs(
    viewer: Viewer, old: Resolved | None, kinds: Iterable[Kind], chosen: Kind = "power"
) -> list[Input]:
    """Return the boxes of the form that writes a trait.

    Only a box that is changed overrides what the trait inherits.
    """
    name = fields.edit("name", "Name", old.name if old else "", limits.NAME)
    name.required = True
    text = fields.edit(
        "text",
        "Your own words",
        write_words(old) if old else "",
        limits.FORM_TEXT,
        hint="They can start with a line “Gist: …” for menus, and one like “Scale: range CAT+2, lasts rest”.",
    )
    terms = fields.edit(
        "terms",
        TERMS_LABEL,
        write_terms(old) if old else "",
        _TERMS_LENGTH,
        hint="Or: free. Left empty, it is as the catalogue has it, and a power of your own costs a burst.",
    )
    terms.long, terms.example = False, "1 burst, once a scene, rolls Force"
    effects = fields.edit(
        "effects",
        EFFECTS_LABEL,
        write_effects(old.effects) if old else "",
        limits.FORM_TEXT,
        hint="Optional. One effect a line, as a card would say it. The help page “Your own traits” has more.",
    )
    effects.example = "+1D on Force rolls if the target is alone\nheal 1d3 stress for an ally\n+1 maximum kit"
    if old:
        return [name, text, terms, effects]
    kind = fields.choose(viewer, "kind", "What is it?", {each: each.title() for each in kinds}, chosen)
    return [kind, name, text, terms, effects]


@tells
def _trait_written(card: Card, event: sheets.TraitWritten) -> None:
    template = _WRITTEN[event.how].replace("{kind}", event.kind)
    card.line(template, who=event.who, name=event.name)
    sentence_lines(card, event.does)
