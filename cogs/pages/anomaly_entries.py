"""An anomaly's domains, afflictions, moves and traces: their lists, and the form that writes one."""

from cogs.cards.card import Card
from cogs.cards.plan import GROUPS, entry_lines
from cogs.cards.trait_card import trait_option
from cogs.controls.buttons import MOST_OPTIONS, Option, Style
from cogs.controls.forms import Dropdown, Input, ModalForm
from cogs.controls.plan_screens import EntryForm, PlanScreen, ShowEntries, ShowPlan
from cogs.pages import fields
from cogs.pages.prep import plan_and_anomaly
from cogs.pages.registry import Viewer, draws
from rules import limits
from rules.actions.prep import AT_RANDOM, EditEntry, most_entries
from rules.catalogue import describe, resolve
from rules.documents.plan import DOMAINS, Profile, Trace
from rules.documents.trait import TEXT_LIMIT, Kind, Trait
from rules.effects.offered_traits import type_domains
from rules.names import handle, pick
from rules.traits.index import library_of

_ENTRY_HINTS = {
    "domains": "What it does, in your own words.",
    "afflictions": "What it does to an executioner.",
    "moves": "What happens when you pick it.",
    "traces": "What they are, and how they fight.",
}
_TOLD_WHEN = {
    "domains": "Posted at each use, once you have revealed the domain.",
    "afflictions": "Posted when someone gains it.",
    "moves": "Posted when you pick it.",
    "traces": "Posted when they come in.",
}


@draws
def _show_entries(viewer: Viewer, screen: ShowEntries) -> Card:
    _, profile, _ = plan_and_anomaly(viewer, screen)
    group, key, which = screen.group, screen.prepared, screen.which
    entries = getattr(profile, group)
    card = viewer.secret_card("e")
    card.head("{group}", group=GROUPS[group])
    for entry in entries:
        entry_lines(card, [entry])
        if isinstance(entry, Trait):
            _effect_lines(viewer, card, entry, "domain" if group == "domains" else "affliction")
    if not entries:
        card.line("There are none yet.")
    options = [
        card.option(
            "{name}",
            EntryForm(group=group, old=handle(entry.name), prepared=key, which=which),
            name=entry.name,
        )
        for entry in entries
    ]
    card.menu("Change or remove one", options)
    if group == "domains" and len(entries) < DOMAINS:
        card.menu("Add one of the type's domains", _domain_options(viewer, card, profile, screen))
        card.button("Pick at random", EditEntry(group=group, picks=AT_RANDOM, prepared=key, which=which))
    if len(entries) < most_entries(group):
        card.button("Add one…", EntryForm(group=group, prepared=key, which=which), Style.MAIN)
    card.button("Back", ShowPlan(prepared=key, which=which))
    return card


def _effect_lines(viewer: Viewer, card: Card, trait: Trait, kind: Kind) -> None:
    resolved = resolve(trait, kind, library_of(viewer.table.game))
    said = describe(resolved)
    for sentence in (*said.does, *said.leaves[:-1]) if resolved.effects else ():
        card.line("> " + sentence.template, **sentence.arguments)


def _domain_options(viewer: Viewer, card: Card, profile: Profile, screen: PlanScreen) -> list[Option]:
    library = library_of(viewer.table.game)
    return [
        trait_option(
            card,
            resolve(Trait(name=name), "domain", library),
            EditEntry(group="domains", picks=handle(name), prepared=screen.prepared, which=screen.which),
            "Add: {name}",
        )
        for name in type_domains(profile)
    ]


@draws
def _entry_form(viewer: Viewer, screen: EntryForm) -> ModalForm:
    _, profile, where = plan_and_anomaly(viewer, screen)
    where["group"] = screen.group
    name = fields.short("name", "Name", required=True)
    notes = fields.section("notes", "Notes", "", hint=_ENTRY_HINTS[screen.group])
    length, told = fields.number("length", "Tag length", 4), ""
    if screen.old:
        entry = pick(screen.old, [(each.name, each) for each in getattr(profile, screen.group)], "entry")
        where["old"] = screen.old
        name = fields.edit("name", "Name", entry.name, limits.NAME, hint="Empty it to remove this entry.")
        notes = fields.section("notes", "Notes", entry.notes, hint=notes.hint)
        length.value = str(entry.length) if isinstance(entry, Trace) else ""
        told = entry.text if isinstance(entry, Trait) else entry.description
    text = fields.section("text", "What the players read", told, hint=_TOLD_WHEN[screen.group])
    if screen.group in ("domains", "afflictions"):
        text.most = TEXT_LIMIT
    inputs: list[Input] = [name, notes, text, length] if screen.group == "traces" else [name, notes, text]
    if screen.group == "domains" and not screen.old and len(profile.domains) < DOMAINS:
        name.label, name.required = "Or one of your own: its name", False
        inputs.insert(0, _domain_picks(viewer, profile, screen))
    return ModalForm(GROUPS[screen.group], EditEntry, where, inputs)


def _domain_picks(viewer: Viewer, profile: Profile, screen: PlanScreen) -> Dropdown:
    offered = _domain_options(viewer, viewer.card(), profile, screen)
    shown = dict(zip(type_domains(profile), offered[: MOST_OPTIONS - 1], strict=False))
    return Dropdown(
        name="picks",
        label="The type's domains",
        hint="/anomaly entry has the rest." if len(offered) > len(shown) else "",
        options={AT_RANDOM: "Pick at random"} | {handle(name): name for name in shown},
        descriptions={AT_RANDOM: "As many as it lacks"}
        | {handle(name): each.description for name, each in shown.items()},
        most=DOMAINS - len(profile.domains),
    )
