"""The pages of `/lookup` that are about no one trait: the CAT table, traits' hooks and ready-made opponents."""

from msgspec.structs import replace

from cogs.cards import Card
from cogs.features.common.phrases import opponent_lines
from cogs.features.common.screens import LookUp
from cogs.features.common.trait_phrases import sentence_lines
from cogs.features.tags import OpponentForm
from cogs.screens import Viewer
from cogs.text.help_pages import topics
from cogs.text.vocabulary import catalogued
from rules.catalogue import Resolved, describe, resolve
from rules.catalogue.describing import describe_full_hook, summary
from rules.catalogue.entries import SOURCES
from rules.catalogue.libraries import known_traits
from rules.data import Preset
from rules.documents.plan import PreparedOpponent
from rules.documents.scale import MEASURES, Measure, measure_words
from rules.limits import MAX_CAT
from rules.mechanics.opponents import SIZES, as_prepared, briefing_on
from rules.names import fold
from rules.state.sheet import HOOK_LENGTH
from rules.traits.rolling import working_cat

FIXED_RANGES = ("adjacent", "short", "long", "extreme")


def scale_page(viewer: Viewer, measure: Measure | None) -> Card:
    """Draw one column of the CAT table, or all of them, with the viewer's own row marked."""
    card, marks = viewer.card(), _own_rows(viewer)
    card.head(f"{measure.title()}, by CAT" if measure else "The CAT scale")
    for cat in range(MAX_CAT + 1):
        mark = marks.get(cat, "")
        if measure:
            card.line(f"**{cat}** {measure_words(measure, cat)}{mark}")
        else:
            card.line(f"**CAT {cat}**{mark}")
            card.line("> " + " · ".join(f"*{each}* {measure_words(each, cat)}" for each in MEASURES))
    if measure == "range":
        card.gap()
        card.line(
            f"These ranges are the same at any CAT, from the nearest to the farthest: {', '.join(FIXED_RANGES)}. "
            "The Admin judges what is within one."
        )
    if not measure:
        card.gap()
        card.line(topics()["cat"].text.strip().splitlines()[-1])
    others = [each for each in (*MEASURES, "CAT") if each != (measure or "CAT")]
    card.menu(
        "Another measure…", [card.option(each[0].upper() + each[1:], LookUp(name=each)) for each in others]
    )
    return card


def _own_rows(viewer: Viewer) -> dict[int, str]:
    """Return the markers, by CAT, that point out the viewer's own rows in the table of CATs."""
    game = viewer.table.game
    if (sheet := game.sheets.get(viewer.actor.id)) is None:
        return {}
    return {working_cat(game, sheet): " **← your powers now**", sheet.cat: " **← you**"}


def hook_page(viewer: Viewer, name: str, traits: list[Resolved]) -> Card:
    """Draw what gives a hook and what happens when it fills, from the traits that name it."""
    card = viewer.secret_card() if any(each.kind == "domain" for each in traits) else viewer.card()
    card.head("{name}", name=name)
    givers = [
        trait.name
        for trait in traits
        if any(fold(each.changes.get("hook", "")) == fold(name) for each in trait.effects)
    ]
    card.line("A hook" + ", from {traits}" * bool(givers) + ".", traits=givers)
    card.line(
        f"It fills at {HOOK_LENGTH} slashes. Gaining it again, rising pressure and your risk die of 1 each slash it."
    )
    with card.field("When it fills"):
        sentence_lines(card, [each for trait in traits for each in describe_full_hook(trait, name)])
        if not card.lines:
            card.line("The Admin says what happens.")
    return card


def opponent_page(viewer: Viewer, preset: Preset) -> Card:
    """Draw the Admin's reference page for a ready-made opponent."""
    card = viewer.secret_card()
    card.head("{name}", name=preset.name)
    lowest, highest = preset.cats
    cats = (
        "Any CAT" if highest - lowest == MAX_CAT else f"CAT {lowest}" + f" to {highest}" * (highest != lowest)
    )
    card.line(f"Ready-made opponent: {preset.kind}{', a trace' * preset.trace}. {cats}.")
    if preset.source:
        card.line(f"From {SOURCES[preset.source]}.")
    by_size = [f"{size} {length}" for size, length in zip(SIZES, preset.lengths, strict=False)]
    lengths = " · ".join(by_size) if len(by_size) > 1 else preset.lengths[0]
    card.line(f"Tag: {lengths}{' + its CAT' * preset.adds_cat}")
    written = as_prepared(preset)
    opponent_lines(card, replace(briefing_on(written), notes=catalogued(preset.facts), traits=[]))
    foe_trait_fields(viewer, card, written)
    if viewer.table.game.running:
        card.button("Add an opponent…", OpponentForm())
    return card


def foe_trait_fields(viewer: Viewer, card: Card, opponent: PreparedOpponent) -> None:
    """Add a field for each of an opponent's traits, with what it is for and what it does."""
    library = known_traits(viewer.table.game.library).index
    for trait in (resolve(each, "domain", library) for each in opponent.traits):
        with card.field("{name}", name=trait.name):
            card.quote(summary(trait, None))
            said = describe(trait)
            applies = any(not each.remind for each in trait.effects)
            sentence_lines(card, [*said.does * applies, *said.leaves[:-1]])
