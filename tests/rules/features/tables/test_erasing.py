import asyncio

import pytest

from bot.storage.records import Records
from rules.events.tables import Forgotten
from rules.features.condition import Assist, Stress
from rules.features.hunts import FailHunt
from rules.features.joining import Join, Retire
from rules.features.prep.builder import EditPlan, Prepare
from rules.features.rest import Rest
from rules.features.rolls.rolling import Roll
from rules.features.scenes import NextScene
from rules.features.sheets.editing import EditSheet
from rules.features.tables.erasing import EraseTable, ForgetMe, erase_server
from rules.features.tables.moving import MoveHere
from rules.features.tables.settings import AppointAdmin, LimitTopic
from rules.features.tables.undo import Undo
from rules.features.tension import Pressure
from rules.refusal import Refusal, Stale
from rules.state.table import Table
from tests.support.engine_table import ABROAD, ADA, ADMIN, BO, DM, HERE, MANAGER, THERE, hosting

MARKER = "Quokkaberry"


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path / "cain.db") as host:
        await host.begin_hunt(BO)
        yield host


def traces(host, user=None):
    """What the files still hold of the marker, and of a user's id as JSON or as an SQLite integer."""
    wanted = [MARKER.encode(), *([str(user.id).encode(), user.id.to_bytes(8)] if user else [])]
    stored = host.on_disk()
    return [trace for trace in wanted if trace in stored]


async def test_erasing_reaches_state_log_undo_history_and_the_journal(host):
    await host.begin_hunt(ADA, at=THERE)
    neighbour = await host.table(THERE)
    await host.do(BO, EditSheet(notes="Mine"))
    await host.do(BO, Roll(dice=2, note=MARKER))
    await host.do(BO, LimitTopic(MARKER))
    await host.do(ADMIN, Prepare(title=MARKER))
    await Records(host.database).keep_delivery(HERE.channel, MARKER.encode())
    await host.restart()  # some of it in the database, the rest in the journal
    await host.do(ADMIN, EditPlan(host=MARKER))
    await host.do(ADMIN, Undo(play=True))
    assert traces(host)

    await host.do(ADMIN, EraseTable())
    assert traces(host) == []
    [kept] = await host.engine.cast(HERE.guild, BO.id)
    assert (kept.table, kept.sheet.character.notes) == (None, "Mine")
    assert await host.table() == Table(HERE.channel, HERE.guild)
    assert await host.table(THERE) == neighbour


async def test_the_admin_or_a_server_manager_erases(host):
    with pytest.raises(Refusal, match="Only the Admin"):
        await host.do(BO, EraseTable())
    await host.do(MANAGER, EraseTable())
    with pytest.raises(Refusal, match="Nothing is stored"):
        await host.do(MANAGER, EraseTable())


async def test_a_confirmation_lapses_when_play_goes_on(host):
    confirmation = EraseTable(seen=(await host.table()).revision)
    await host.do(BO, Stress(1))
    with pytest.raises(Stale):
        await host.do(ADMIN, confirmation)
    assert (await host.table()).stored


async def test_erasing_a_server_spares_the_others(host):
    await host.begin_hunt(at=THERE, name=MARKER)
    await host.begin_hunt(at=ABROAD)
    await erase_server(host.engine, HERE.guild)
    assert [(await host.table(place)).stored for place in (HERE, THERE, ABROAD)] == [False, False, True]
    assert traces(host) == []


async def test_a_player_is_forgotten_at_every_table_in_the_middle_of_a_fight(host):
    await host.begin_hunt(at=ABROAD)
    for place in (HERE, ABROAD):
        await host.do(ADA, Join(MARKER), place)
    await host.do(ADMIN, NextScene("conflict"))
    await host.do(ADA, Roll(dice=2, setup=True))
    await host.do(BO, Roll(skill="force", teamwork=MARKER))
    await host.do(ADMIN, Stress(2, who=ADA.id))
    await host.do(ADMIN, Undo())
    kept = await host.do(BO, Stress(1))
    assert len(traces(host, ADA)) == 3

    outcome = await host.do(ADA, ForgetMe(), DM)
    assert (outcome.public, outcome.receipts) == ([], [Forgotten([HERE.channel, ABROAD.channel])])
    assert traces(host, ADA) == []
    assert (await host.table()).game.sheets == {BO.id: kept.table.game.sheets[BO.id]}
    assert (await host.logged())[-len(kept.public) :] == kept.public


async def test_a_player_is_forgotten_in_the_roll_that_their_burst_helped(host):
    await host.do(ADA, Join(MARKER))
    await host.do(ADA, Assist(BO.id))
    await host.do(BO, Roll(dice=1))
    await host.do(ADA, EditSheet(name="Renamed since"))
    await host.do(ADA, ForgetMe())
    assert traces(host, ADA) == []


async def test_a_player_is_forgotten_in_a_rest_that_began_without_their_vote(host):
    await host.do(ADA, Join(MARKER))
    await host.do(BO, Rest())
    began = (await host.do(ADMIN, Rest())).public[0]
    assert [who.name for who in began.overruled] == [MARKER]
    await host.do(ADA, ForgetMe())
    assert traces(host, ADA) == []


async def test_a_retired_player_is_forgotten_after_the_campaign_has_moved(host):
    await host.do(ADA, Join(MARKER))
    await host.do(ADA, Retire())
    await host.do(ADMIN, MoveHere(HERE.channel), THERE)
    await host.do(ADA, ForgetMe())
    assert traces(host, ADA) == []


async def test_undo_cannot_bring_back_who_was_forgotten(host):
    await host.do(ADA, Join(MARKER))
    await host.do(ADMIN, Pressure())
    await host.do(ADMIN, Undo())
    await host.do(ADA, ForgetMe())
    for redo in (False, True):
        with pytest.raises(Refusal, match="nothing"):
            await host.do(ADMIN, Undo(redo))


async def test_a_forgotten_admin_takes_their_hunts_and_leaves_the_sheets(host):
    await host.do(ADMIN, EditPlan(title=MARKER, host=MARKER))
    await host.do(ADMIN, FailHunt())
    await host.do(ADMIN, Prepare(title=MARKER))
    await host.do(ADMIN, ForgetMe())
    assert traces(host, ADMIN) == []
    table = await host.table()
    assert (table.desk.admin, table.game.hunt, list(table.game.sheets)) == (None, None, [BO.id])
    assert (await host.do(BO, Prepare())).table.desk.admin == BO.id


async def test_a_former_admin_is_forgotten_and_the_hunt_goes_on(host):
    await host.do(MANAGER, AppointAdmin(BO.id))
    await host.do(ADMIN, ForgetMe())
    assert traces(host, ADMIN) == []
    assert (await host.do(BO, Pressure())).table.hunt.pressure == 1


async def test_forgetting_a_stranger_changes_nothing(host):
    before = await host.table()
    assert (await host.do(ADA, ForgetMe())).receipts == [Forgotten([])]
    assert await host.table() == before


@pytest.mark.parametrize(("intent", "place"), [(EraseTable(), HERE), (MoveHere(HERE.channel), THERE)])
async def test_forgetting_finishes_when_a_table_goes_meanwhile(host, monkeypatch, intent, place):
    await host.begin_hunt(at=ABROAD)
    for each in (HERE, ABROAD):
        await host.do(ADA, Join(MARKER), each)
    tables_of = host.store.tables_of

    async def overtaken(user):
        monkeypatch.undo()
        tables = await tables_of(user)
        await host.do(ADMIN, intent, place)
        return tables

    monkeypatch.setattr(host.store, "tables_of", overtaken)
    await host.do(ADA, ForgetMe(), DM)
    assert traces(host, ADA) == []


async def test_an_action_that_waited_for_an_erasure_does_not_bring_the_table_back(host):
    _, late = await asyncio.gather(
        host.do(ADMIN, EraseTable()), host.do(BO, Stress(1)), return_exceptions=True
    )
    assert isinstance(late, Refusal)
    assert not (await host.table()).stored
