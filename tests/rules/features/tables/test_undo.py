import asyncio

import pytest

from rules.events.base import Rewound
from rules.features.anomaly import SlashAnomaly
from rules.features.condition import Stress
from rules.features.hunts import DecideFate, StartHunt
from rules.features.joining import Join, Retire, Switch
from rules.features.prep.builder import EditPlan, Prepare
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.sheets.editing import SetNumber
from rules.features.tables.settings import AppointAdmin, ChangeSettings, LimitTopic
from rules.features.tables.undo import Undo
from rules.features.tags import AddTag
from rules.features.tension import Pressure
from rules.refusal import Refusal, Stale
from rules.state.table import Game
from tests.support.engine_table import ADA, ADMIN, BO, HERE, THERE, THREAD, hosting

UNDO, REDO = Undo(), Undo(redo=True)


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path / "cain.db") as host:
        await host.begin_hunt(ADA, BO)
        yield host


async def test_undo_goes_back_fifty_actions_exactly_and_redo_returns(host):
    games = [(await host.do(ADA, SetNumber("scrip", scrip))).table.game for scrip in range(1, 61)]
    await host.restart()
    for game in reversed(games[9:-1]):
        assert (await host.do(ADMIN, UNDO)).table.game == game
    assert (await host.sheet(ADA)).scrip == 10
    with pytest.raises(Refusal, match="nothing more to undo"):
        await host.do(ADMIN, UNDO)
    for game in games[10:]:
        assert (await host.do(ADMIN, REDO)).table.game == game
    with pytest.raises(Refusal, match="nothing to redo"):
        await host.do(ADMIN, REDO)


async def test_undo_reaches_the_empty_table_and_play_starts_again_from_it(host):
    for _ in range(3):
        await host.do(ADMIN, UNDO)
    assert (await host.table()).game == Game()
    with pytest.raises(Refusal, match="nothing more to undo"):
        await host.do(ADMIN, UNDO)
    await host.do(ADMIN, StartHunt(type="toad"))
    assert (await host.table()).hunt.plan.anomalies[0].type == "toad"


async def test_undo_takes_back_a_hunts_end_and_its_pay(host):
    await host.do(ADMIN, NextScene("execution"))
    await host.do(ADMIN, SlashAnomaly(9))
    at_mercy = (await host.table()).game
    await host.do(ADMIN, DecideFate("executed"))
    assert (await host.sheet(ADA)).scrip == 5
    await host.do(ADMIN, UNDO)
    assert (await host.table()).game == at_mercy
    await host.do(ADMIN, DecideFate("executed"))
    sheet = await host.sheet(ADA)
    assert (sheet.scrip, sheet.missions, len((await host.table()).game.past)) == (5, 1, 1)


async def test_undo_says_publicly_which_action_it_took_back(host):
    done = await host.do(ADA, Stress(2), request=7)
    undone = await host.do(ADMIN, UNDO)
    assert undone.public == [Rewound(False, ADA.id, done.public, request=7)]


async def test_a_private_action_is_undone_and_redone_privately(host):
    added = await host.do(ADMIN, AddTag(name="Edwin", length=3, hidden=True), request=7)
    for intent, tags in ((UNDO, []), (REDO, ["Edwin"])):
        outcome = await host.do(ADMIN, intent)
        assert outcome.public == []
        assert outcome.receipts == [Rewound(intent.redo, ADMIN.id, added.receipts, request=7)]
        assert [tag.name for tag in outcome.table.hunt.tags] == tags


async def test_redo_keeps_the_dice(host):
    await host.do(ADMIN, AddTag("Door", 8))
    host.dice.load(6, 5, 1)
    rolled = await host.do(ADA, Roll(dice=3, target="Door"))
    await host.do(ADMIN, UNDO)
    host.dice.load(2, 2, 2)
    redone = await host.do(ADMIN, REDO)
    assert redone.public[0].events[0].faces == [6, 5, 1]
    assert redone.table.game == rolled.table.game
    assert list(host.dice.faces) == [2, 2, 2]


async def test_a_new_action_clears_redo(host):
    for intent in (Pressure(), Pressure(), UNDO, UNDO):
        await host.do(ADMIN, intent)
    await host.do(ADA, Stress(1))
    with pytest.raises(Refusal, match="nothing to redo"):
        await host.do(ADMIN, REDO)
    assert (await host.table()).hunt.pressure == 0


async def test_the_log_leaves_out_what_is_undone(host):
    before = await host.logged()
    done = await host.do(ADA, Stress(2))
    await host.do(ADMIN, UNDO)
    assert await host.logged() == before
    await host.do(ADMIN, REDO)
    assert await host.logged() == before + done.public


async def test_the_desk_and_the_documents_are_outside_undo(host):
    await host.do(ADMIN, EditPlan(name="The Sexton"))
    await host.do(ADA, LimitTopic("spiders"))
    await host.do(ADMIN, Prepare(title="Next week"))
    await host.do(ADMIN, ChangeSettings(vocabulary="book"))
    await host.do(ADMIN, AppointAdmin(BO.id))
    desk = (await host.table()).desk
    await host.do(BO, UNDO)
    table = await host.table()
    assert (table.desk, table.hunt.plan.anomalies[0].name) == (desk, "The Sexton")


async def test_undoing_a_start_puts_the_prepared_hunt_back(host):
    await host.do(ADMIN, Prepare(title="Next week"), THERE)
    assert (await host.do(ADMIN, StartHunt(), THERE)).table.prepared() == {}
    await host.do(ADMIN, UNDO, THERE)
    assert [plan.title for plan in (await host.table(THERE)).prepared().values()] == ["Next week"]


async def test_an_earlier_step_is_fitted_to_a_tag_that_has_been_shortened_since(host):
    for intent in (SlashAnomaly(change=8), Pressure(), ChangeSettings(execution_base=6)):
        await host.do(ADMIN, intent)
    await host.do(ADMIN, Undo(play=True))
    assert (await host.table()).hunt.anomalies[0].slashes == 6 + 1


async def test_only_the_admin_undoes_also_from_a_thread(host):
    await host.do(ADMIN, Pressure())
    with pytest.raises(Refusal, match="Only the Admin"):
        await host.do(ADA, UNDO)
    assert (await host.do(ADMIN, UNDO, THREAD)).table.hunt.pressure == 0


async def test_a_repeated_undo_counts_once(host):
    await host.do(ADMIN, Pressure())
    await host.do(ADMIN, Pressure())
    await host.do(ADMIN, UNDO, request=77)
    assert (await host.do(ADMIN, UNDO, request=77)).repeated
    assert (await host.table()).hunt.pressure == 1


async def test_an_undone_request_is_not_played_again(host):
    await host.do(ADMIN, Pressure(), request=77)
    await host.do(ADMIN, UNDO)
    assert (await host.do(ADMIN, Pressure(), request=77)).repeated
    assert (await host.table()).hunt.pressure == 0


async def test_many_clicks_on_one_undo_button_undo_once(host):
    await host.do(ADMIN, Pressure())
    button = Undo(seen=(await host.do(ADMIN, Pressure())).table.revision)
    clicks = await asyncio.gather(*(host.do(ADMIN, button) for _ in range(50)), return_exceptions=True)
    assert sum(isinstance(click, Stale) for click in clicks) == 49
    assert (await host.table(HERE)).hunt.pressure == 1


async def test_a_character_is_retired_or_put_away_as_it_was_at_each_step(host):
    async def whereabouts():
        [ada] = [each for each in await host.engine.cast(HERE.guild, ADA.id) if each.sheet.name == "Ada"]
        return "seated" if ada.table else "retired" if ada.retired else "put away"

    await host.do(ADA, SetNumber("scrip", 1))
    back = Switch(name="Ada")
    for step in (Retire(), back, Join(name="Second", fresh=True), back):
        await host.do(ADA, step)
    history = ["seated", "retired", "seated", "put away", "seated"]
    for rewind, wanted in ((UNDO, history[-2::-1]), (REDO, history[1:])):
        for each in wanted:
            await host.do(ADMIN, rewind)
            assert await whereabouts() == each
