"""Tables as they are a few hunts into a campaign: 30 traits on each sheet, and pictures."""

import random
from functools import cache
from io import BytesIO
from itertools import cycle

from PIL import Image

from rules import limits
from rules.catalogue import group
from rules.context import Actor
from rules.documents.character import TRAIT_GROUPS
from rules.documents.plan import Handout
from rules.documents.trait import MOST_TRAITS, Trait
from rules.engine import Request
from rules.intents import Action
from rules.store import picture_id
from tests.support.crowded_table import fill_crowded_table, fill_usual_table, plain_text
from tests.support.loopback import payloads

# An agenda, an earlier one and two defiances for each seat. The traits are drawn from these at random.
CAREERS = (
    ("Guardian", "Loner", "Tension", "Vector"),
    ("Beast", "Firebug", "Ardence", "Flux"),
    ("Machine", "Moth", "Gate", "Edit"),
    ("Hardline", "Songbird", "Whisper", "Smother"),
    ("Temperance", "Torch", "Sympathy", "Jaunt"),
)
MARK_PLACES = ("Eyes", "Jaw", "Back or chest", "Arms or hands")
PICTURES = 8


def veteran_traits(seat):
    """2 defiances, 5 powers, 5 abilities, 4 marks and 14 pieces of gear."""
    rng, (agenda, earlier, *defiances) = random.Random(seat), CAREERS[seat % len(CAREERS)]

    def some(many, kind, *groups):
        listed = [entry.name for name in groups for entry in group(kind, name) if not entry.granted]
        return rng.sample(listed, many)

    return agenda, {
        "defiances": defiances,
        "powers": some(5, "power", *defiances),
        "abilities": some(5, "ability", agenda, earlier),
        "marks": [name for place in MARK_PLACES for name in some(1, "mark", place)],
        "gear": some(14, "gear", "aesthetics", "possessions", "comforts", "occult"),
    }


@cache
def pictures():
    """By id, as they are stored: about 60 KB each."""
    made = []
    for seed in range(PICTURES):
        noise, file = random.Random(seed).randbytes(3 * 100 * 100), BytesIO()
        Image.frombytes("RGB", (100, 100), noise).resize((600, 600)).save(file, "WEBP")
        made.append(file.getvalue())
    return {picture_id(data): data for data in made}


class _Season(Action):
    interlude = True

    longest_lists: bool

    def apply(self, context):
        ids = cycle(pictures())
        for seat, sheet in enumerate(context.game.sheets.values()):
            character = context.edit(sheet.character)
            character.portrait = next(ids)
            character.agenda, names = veteran_traits(seat)
            for part in TRAIT_GROUPS:
                own = character.traits(part)
                own[:] = [Trait(name=name) for name in names[part]]
                if self.longest_lists and part != "defiances":  # more of those would leave no room for strain
                    text = plain_text(part, limits.TEXT)
                    own += (Trait(name=f"{part} {n}", text=text) for n in range(len(own), MOST_TRAITS))
            sheet.cat, sheet.weapon, sheet.base_strain_cap = max(sheet.cat, 3), 1, 10
        plan = context.edit(context.hunt.plan)
        plan.handouts = [Handout(picture=next(ids), name="The old map")]
        for part in plan.pictured():
            part.portrait = next(ids)


async def make_veterans(engine, place, *, longest_lists=False):
    admin = Actor((await engine.table_at(place)).desk.admin, "Admin")
    await engine.play(Request(payloads.snowflake(), place, admin, pictures()), _Season(longest_lists))


async def fill_veteran_table(engine, place):
    await fill_usual_table(engine, place)
    await make_veterans(engine, place)


async def fill_full_table(engine, place):
    """Every list at its limit. Each sheet has a veteran's traits, and 212 more that are only words."""
    await fill_crowded_table(engine, place)
    await make_veterans(engine, place, longest_lists=True)
