"""A hunt with as many prepared parts as it may have. The harness holds every message and form to Discord's limits."""

import random
import re

import pytest

from cogs.features.common.screens import LookUp, Panel, ShowEntries, ShowLeads, ShowPart, ShowParts
from cogs.features.fights.reaction_pages import ShowReaction
from cogs.features.leads.case_file import ShowLead
from cogs.features.tension import ShowMoves
from rules import limits
from rules.documents.plan import MOST_PREPARED, Plan
from rules.documents.trait import TEXT_LIMIT
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.leads import AddClue
from rules.features.prep.builder import Prepare
from rules.features.prep.parts import all_parts
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.tables.settings import ChangeSettings
from rules.features.tags import AddOpponent
from rules.features.tension import Tension
from tests.support.dice import FakeDice
from tests.support.direct_table import direct_table
from tests.support.discord_table import text
from tests.support.engine_table import ADA, ADMIN
from tests.support.random_visits import Scrollback, kind_of

KEEPS_THE_FIGHT = ("Form", "RollTable", "ShowLead", "AddTag", "AddOpponent", "RevealLead", "EditEntry", "Use")


def long(label, length):
    """Every character after the label has to be escaped."""
    return f"{label} ".ljust(length, "*")


def parts(label, count, **more):
    return [
        {"id": f"{label}{n}", "name": long(f"{label}{n}", limits.NAME), "notes": long(label, 5000), **more}
        for n in range(count)
    ]


def largest_plan():
    told, traits = {"description": long("Seen", 5000)}, parts("trait", 3, text=long("Text", TEXT_LIMIT))
    own = {"reactions": parts("reaction", limits.ENTRIES, **told), "traits": traits, "sizes": [1, 2, 3, 4]}
    lists = {
        "opponents": parts("foe", MOST_PREPARED, **told, **own),
        "clocks": parts("clock", MOST_PREPARED, **told),
        "tasks": parts("task", MOST_PREPARED, **told),
        "tables": parts("table", MOST_PREPARED, rows=[{"text": long("Row", 9000)}]),
    }
    links = {key: [each["id"] for each in found] for key, found in lists.items()}
    leads = parts("lead", 30, **told, **links, leads_to=[f"lead{n}" for n in range(1, limits.LINKS + 1)])
    leads[0]["opening"] = True
    profile = {"type": "Own", "domains": traits[:2], "afflictions": parts("ill", limits.ENTRIES)}
    return Plan.model_validate({"anomalies": [profile], "leads": leads, **lists})


@pytest.mark.parametrize("plain", [False, True])
async def test_every_page_form_and_result_fits(plain):
    rng = random.Random(0)
    async with direct_table(FakeDice.seeded(rng)) as table:
        await table.do(ADMIN, StartHunt(plan=largest_plan()))
        await table.do(ADA, Join())
        for action in (ChangeSettings(plain=plain), Tension(change=6), NextScene(kind="conflict")):
            await table.do(ADMIN, action)
        await table.do(ADMIN, AddOpponent(preset="foe0"))
        await table.do(ADA, Roll(dice=1, rolled="1", risk=2))
        await table.do(ADA, AddClue(text=long("Clue", limits.TEXT), lead="lead0"))
        seen = await table.do(ADA, ShowLeads())
        for screen in (
            *(Panel(), ShowMoves(), ShowLeads(), ShowEntries(group="domains"), LookUp(name="foe1")),
            *(ShowLead(name="lead0", page=2), ShowParts(page=2), ShowReaction(roll="1", page=2)),
        ):
            seen += await table.do(ADMIN, screen)
        clicks = {
            re.sub(r"~?[0-9a-f]{6,}|\d+", "", repr(data)): (card, data)
            for card in seen
            for _, data in card.controls()
            if kind_of(data).endswith(KEEPS_THE_FIGHT)
        }
        opened = [
            (person, each)
            for card, data in clicks.values()
            for person in [ADA if card.viewer == ADA.id else ADMIN]
            for each in await table.click(person, card, data)
        ]
        forms = [(person, each) for person, each in opened if each.kind == "form"]
        for person, form in forms:
            opened += [
                (person, each) for each in await table.submit(person, form, Scrollback(rng).answers("A"))
            ]
    assert {"React", "SpendMove", "WriteLead", "EditEntry", "EditClue"} <= {
        kind_of(f.payload) for _, f in forms
    }
    assert not [each for _, each in opened if "went wrong" in each.everything()]


@pytest.mark.parametrize("plain", [False, True])
async def test_the_later_pages_of_a_prepared_hunts_parts_open_forms_that_fit(plain):
    """A prepared hunt's controls have the longest ids, since each also names the hunt."""
    rng = random.Random(0)
    plan = largest_plan()
    del plan.opponents[0].reactions[0]
    async with direct_table(FakeDice.seeded(rng)) as table:
        await table.do(ADMIN, Prepare(plan=plan))
        await table.do(ADMIN, ChangeSettings(plain=plain))
        [plan] = (await table.table()).prepared().values()
        first_of_each = {each.among.group: each.key for each in reversed(list(all_parts(plan)))}
        screens = [ShowParts(), *(ShowPart(part=key, page=10) for key in first_of_each.values())]
        seen = [card for screen in screens for card in await table.do(ADMIN, screen)]
        clicks = [(card, data) for card in seen for _, data in card.controls() if "Form" in kind_of(data)]
        forms = [form for click in clicks for form in await table.click(ADMIN, *click)]
        results = [
            each for form in forms for each in await table.submit(ADMIN, form, Scrollback(rng).answers("A"))
        ]
    assert {"A new reaction", "A new trait", "Edit the random table"} <= {
        form.payload["title"] for form in forms
    }
    assert not [each for each in results if "went wrong" in each.everything()]


async def test_a_reaction_that_has_no_name_of_its_own_is_called_a_reaction_only_once(room):
    await room.admin("hunt prep", type="ogre", title="Next")
    page = await room.admin(
        "opponent add",
        name="Deckhands",
        reactions="They shove.",
        special="They cut the rope.",
        prepared="Next",
    )
    assert "\n**Reaction**\n> They shove.\n\n**Special reaction**, on 1-2\n> They cut the rope." in text(page)
