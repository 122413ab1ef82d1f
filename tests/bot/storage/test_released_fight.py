"""A database that version 0.2.0 left in mid-fight opens in today's bot, and the table plays on.

Ada has three library traits and a Green Herb. She has eaten the herb, used Glass Needle (2 a hunt) once, and Iron Skin
(1 less stress from a hit, for the scene). Deep Reserves makes her maximum stress 8, and she has 3. Bo's injury has left
the question of his Spite open. Cy used Glass Needle once, took 7 of 8 stress and retired. The Admin raised the
pressure, and undid that. `fight.json` has the ids, and Bo's card as it was posted.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.loopback.table import Table, text

RELEASED = Path(__file__).parents[2] / "released" / "2"
POSTED = json.loads((RELEASED / "fight.json").read_text(encoding="utf-8"))
ADMIN, (ADA, BO, CY) = POSTED["admin"], POSTED["players"]


class Fight:
    def __init__(self, stage):
        self.stage, self.table = stage, Table(stage.discord)
        self.table.id, self.table.admin = POSTED["channel"], ADMIN

    async def says(self, user, command, /, **options):
        exchange = await self.stage.use(self.table, user, command, **options)
        return text(*exchange.replies).replace("*", "")

    async def sheet(self, player):
        return await self.says(player, "sheet show")

    async def sheets(self):
        return [await self.sheet(player) for player in (ADA, BO)]


@pytest.fixture
async def fight(empty_stage):
    shutil.copy(RELEASED / "fight.db", empty_stage.database)
    async with empty_stage.running():
        yield Fight(empty_stage)


async def test_the_sheets_show_what_was_spent_and_what_lasts(fight):
    ada, bo = await fight.sheets()
    for expected in (
        "Stress 3/8",
        "Strain 1/10",
        "Kit 4/5",
        "1/2 left this hunt",
        "0/1 left this scene",
        "used up",
    ):
        assert expected in ada
    assert "A splinter of thought." in ada
    assert "In force: Iron Skin" in ada
    assert "Injuries 1/3" in bo


async def test_spent_uses_stay_spent_and_the_lasting_effect_holds_until_the_scene_ends(fight):
    assert "Strain 2/10" in await fight.says(ADA, "use", name="Glass Needle")
    before = await fight.sheet(ADA)
    for spent in ("Glass Needle", "Iron Skin", "Green Herb"):
        await fight.says(ADA, "use", name=spent)
        assert await fight.sheet(ADA) == before
    assert "Stress 4/8" in await fight.says(ADA, "stress", amount=2)
    await fight.says(ADMIN, "scene")
    assert "Stress 6/8" in await fight.says(ADA, "stress", amount=2)


async def test_the_open_question_is_answered_by_the_button_that_was_posted(fight):
    for _ in range(2):
        await fight.stage.discord.ask(fight.table.click(BO, POSTED["messages"], "It was personal"))
        await fight.stage.settle()
        assert "XP 1/4" in await fight.sheet(BO)


async def test_the_eaten_herb_leaves_the_sheet_when_the_hunt_ends(fight):
    assert "• Green Herb" in await fight.sheet(ADA)
    await fight.says(ADMIN, "hunt fail")
    assert "• Green Herb" not in await fight.sheet(ADA)


async def test_the_retired_character_comes_back_as_it_left(fight):
    await fight.says(CY, "sheet switch", name="Cy")
    cy = await fight.sheet(CY)
    for expected in ("Stress 7/8", "Strain 1/10", "A splinter of thought.", "1/2 left this hunt"):
        assert expected in cy


async def test_the_undone_action_can_be_redone(fight):
    assert "Pressure 1/6" in await fight.says(ADMIN, "redo")


async def test_undo_gives_each_use_back_in_turn_and_redo_spends_it_again(fight):
    before = await fight.sheets()
    await fight.says(ADMIN, "undo")
    assert "Injuries 0/3" in await fight.sheet(BO)
    for expected in ("1/1 left this scene", "2/2 left this hunt", "Stress 5/8"):
        await fight.says(ADMIN, "undo")
        assert expected in await fight.sheet(ADA)
    assert "used up" not in await fight.sheet(ADA)
    for _ in range(4):
        await fight.says(ADMIN, "redo")
    assert await fight.sheets() == before


async def test_undo_reaches_the_empty_table_and_redo_returns(fight):
    before, engine = await fight.sheets(), fight.stage.client.engine
    steps = (await engine.table(fight.table.id)).step
    assert steps > 10
    for command, step in (("undo", 0), ("redo", steps)):
        for _ in range(steps):
            await fight.says(ADMIN, command)
        assert (await engine.table(fight.table.id)).step == step
    assert await fight.sheets() == before
