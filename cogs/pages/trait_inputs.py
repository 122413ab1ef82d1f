"""The inputs of a form that writes a trait, for a sheet or for the library."""

from collections.abc import Iterable

from cogs.controls.forms import Input
from cogs.pages import fields
from cogs.pages.registry import Viewer
from rules import limits
from rules.catalogue import Resolved
from rules.documents.trait import TEXT_LIMIT, Kind
from rules.files.trait_lines import EFFECTS_LABEL, TERMS_LABEL, write_effects, write_terms

_TERMS_LENGTH = 400


def trait_inputs(
    viewer: Viewer, old: Resolved | None, kinds: Iterable[Kind], chosen: Kind = "power"
) -> list[Input]:
    """The form's boxes, filled with what the trait comes to. Only a box that is changed overrides what it inherits."""
    name = fields.edit("name", "Name", old.name if old else "", limits.NAME)
    name.required = True
    text = fields.edit("text", "Your own words", old.text if old else "", TEXT_LIMIT)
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
