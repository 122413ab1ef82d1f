"""What cached tables keep in memory, and what they share."""

import gc
import tracemalloc
import weakref

import pytest

from benchmarks.veterans import make_veterans
from rules import engine
from rules.context import Actor
from rules.documents.trait import Trait
from rules.engine import Place
from rules.features.condition import AddAffliction, Stress
from rules.features.hunts import StartHunt
from rules.features.joining import Join
from rules.features.rolls.rolling import Roll
from rules.features.tension import Tension
from rules.intents import Action
from rules.refusal import Refusal
from rules.traits.index import holder_of
from tests.support.engine_table import ADA, ADMIN, BO, HERE, hosting
from tests.support.trait_play import Write


class Reword(Action):
    def apply(self, context):
        context.edit(context.sheet(None).character).powers[0].text = "Mine alone."


class DescribeRot(Action):
    def apply(self, context):
        context.edit(context.hunt.plan).anomalies[0].afflictions.append(Trait(name="Rot", text="It spreads."))


class HarmEveryoneAndRefuse(Action):
    def apply(self, context):
        for sheet in context.game.sheets.values():
            sheet.now.stress += 1
        raise Refusal("No.")


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path / "cain.db") as host:
        await host.begin_hunt(ADA, BO)
        for player in (ADA, BO):
            await host.do(player, Write(group="powers", traits=["Fury"], who=player.id))
        yield host


async def test_rewording_a_trait_leaves_it_alone_on_other_sheets_and_in_other_lists(host):
    await host.do(ADA, Write(group="abilities", traits=["Fury"], who=ADA.id))
    await host.do(ADA, Reword())
    ada, bo = (await host.sheet(ADA)).character, (await host.sheet(BO)).character
    assert [trait.text for trait in (*ada.powers, *ada.abilities, *bo.powers)] == ["Mine alone.", "", ""]


async def test_a_sheets_traits_go_with_its_table_without_waiting_for_the_collector(host):
    await host.restart()
    await host.do(ADMIN, StartHunt(type="ogre"), Place(100, guild=1))  # the last table to act is kept at hand
    gc.collect()
    table = await engine.Engine(host.store, host.dice).table_at(HERE)
    gc.disable()
    try:
        fury = weakref.ref(holder_of(table.game, table.game.sheets[ADA.id]).traits[0])
        assert fury().effects
        del table
        assert fury() is None
    finally:
        gc.enable()


async def test_an_edit_to_the_hunt_rewords_an_affliction_and_resolves_no_other_trait_again(host):
    async def held():
        game = (await host.table()).game
        return {each.name: each for each in holder_of(game, game.sheets[ADA.id]).traits}

    await host.do(ADA, AddAffliction(name="Rot"))
    before = await held()
    await host.do(ADMIN, DescribeRot())
    after = await held()
    assert (before["Rot"].trait.text, after["Rot"].trait.text) == ("", "It spreads.")
    assert after["Fury"] is before["Fury"]


async def test_veteran_tables_keep_near_the_caches_size(host, monkeypatch):
    squads = {
        Place(channel, guild=1): [Actor(channel * 10 + seat, f"P{seat}") for seat in range(5)]
        for channel in range(100, 130)
    }
    for place, players in squads.items():
        await host.do(ADMIN, StartHunt(type="ogre"), place)
        for player in players:
            await host.do(player, Join(), place)
        await make_veterans(host.engine, place)
    monkeypatch.setattr(engine, "CACHE_BYTES", 2_000_000)
    await host.restart()
    tracemalloc.start()
    try:
        for place, players in squads.items():
            await host.do(players[0], Roll(skill="force"), place)
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 1_000_000 < kept < 3_000_000


async def test_a_committed_table_stays_as_it_was_while_play_goes_on(host):
    tables = []
    for player in (ADA, BO, BO, ADA, ADA):
        await host.do(player, Stress(amount=1))
        with pytest.raises(Refusal):
            await host.do(player, HarmEveryoneAndRefuse())
        await host.do(ADMIN, Tension(change=1))
        tables.append(await host.table())
    stress = [[sheet.now.stress for sheet in table.game.sheets.values()] for table in tables]
    assert stress == [[1, 0], [1, 1], [1, 2], [2, 2], [3, 2]]
