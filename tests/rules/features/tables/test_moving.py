import asyncio

import pytest

from rules import limits
from rules.events.prep import FiledSheetKept
from rules.events.sheets import StayedAway
from rules.events.tables import TableArrived
from rules.features.condition import AddHook, SlashHook, Stress
from rules.features.fate import Defy
from rules.features.hunts import FailHunt, StartHunt
from rules.features.joining import GoAway, Join, Retire, Switch
from rules.features.library import WriteLibraryTrait
from rules.features.prep.builder import Prepare
from rules.features.sheets.editing import CreateSheet, EditSheet, SetNumber
from rules.features.sheets.sessions import RecoverRemains
from rules.features.tables.erasing import ForgetMe
from rules.features.tables.moving import ImportTable, MoveHere
from rules.features.tables.settings import ChangeSettings, LimitTopic
from rules.features.tables.undo import Restore, Undo, restorable
from rules.features.tension import Pressure
from rules.features.trait_use import Use
from rules.files.table_file import read_table, write_table
from rules.refusal import Refusal
from rules.state.base import encode
from rules.state.table import Game
from rules.store import StoreFailed
from tests.support.engine_table import ABROAD, ADA, ADMIN, BO, HERE, MANAGER, THERE, THREAD, hosting

MOVE = MoveHere(HERE.channel)


@pytest.fixture
async def host():
    """A campaign in its second hunt, with an absent player and something in every part of the desk."""
    async with hosting() as host:
        await host.begin_hunt(ADA, BO)
        await host.do(ADMIN, FailHunt())
        await host.begin_hunt()
        await host.do(ADMIN, Prepare(title="Next week"))
        await host.do(ADMIN, ChangeSettings(vocabulary="book"))
        await host.do(ADA, LimitTopic("spiders"))
        await host.do(ADA, SetNumber("scrip", 7))
        await host.do(ADA, Stress(2))
        await host.do(BO, GoAway())
        yield host


async def exported(host):
    data, _ = write_table(await host.table(), await host.store.entries(HERE.channel))
    return ImportTable(read_table(data))


def whatever_the_ids(table):
    """Its play, with each document's text in place of its id, and all the documents."""
    play = encode(table.game)
    for key, stored in table.documents.stored.items():
        play = play.replace(f'"character":"{key}"'.encode(), stored.body).replace(
            f'"plan":"{key}"'.encode(), stored.body
        )
    return play, sorted(table.documents.stored.values())


async def assert_refused(host, reason, *request):
    before = [await host.table(place) for place in (HERE, THERE, ABROAD)]
    with pytest.raises(Refusal, match=reason):
        await host.do(*request)
    assert [await host.table(place) for place in (HERE, THERE, ABROAD)] == before


@pytest.mark.parametrize("place", [THERE, THREAD], ids=["channel", "thread"])
async def test_a_campaign_moves_whole(host, place):
    before, log = await host.table(), await host.logged()
    await host.do(ADMIN, MOVE, place)
    after = await host.table(place)
    assert (after.id, after.desk, after.game) == (place.channel, before.desk, before.game)
    assert await host.logged(place) == [*log, TableArrived(HERE.channel, 2)]
    assert await host.store.tables_of(BO.id) == [place.channel]


async def test_the_old_channel_points_to_the_new_and_is_free_for_another_group(host):
    await host.do(ADMIN, MOVE, THERE)
    assert ((await host.table()).game, await host.logged()) == (Game(), [])
    await assert_refused(host, f"moved to <#{THERE.channel}>", ADA, Stress(1))
    table = (await host.do(BO, StartHunt(type="toad"))).table
    assert (table.desk.admin, table.desk.moved_to, table.prepared()) == (BO.id, None, {})
    await host.do(BO, Undo())
    await assert_refused(host, "nothing more to undo", BO, Undo())


async def test_a_campaign_can_move_back_and_undo_stops_at_a_move(host):
    before = await host.table()
    await host.do(ADMIN, MOVE, THERE)
    await host.do(ADMIN, MoveHere(THERE.channel))
    after = await host.table()
    assert (after.desk, after.game) == (before.desk, before.game)
    await assert_refused(host, "nothing more to undo", ADMIN, Undo())


async def test_a_campaign_joins_the_hunt_that_its_admin_has_started_elsewhere(host):
    await host.do(ADMIN, FailHunt())
    await host.do(ADMIN, StartHunt(type="toad"), THERE)
    await host.do(ADA, Join(), THERE)  # a blank sheet, which gives way to the real one
    await host.do(BO, LimitTopic("spiders", "off_screen"), THERE)
    await host.do(BO, LimitTopic("drowning", "off_screen"), THERE)
    await host.do(ADMIN, MOVE, THERE)
    table = await host.table(THERE)
    ada = table.game.sheets[ADA.id]
    assert (table.hunt.plan.anomalies[0].type, len(table.game.past)) == ("toad", 2)
    assert (ada.scrip, ada.missions, ada.now.stress) == (6, 2, 0)
    assert (ada.presence, table.game.sheets[BO.id].presence) == ("present", "waiting")
    assert table.desk.safety == {"drowning": "off_screen", "spiders": "leave_out"}


async def test_who_waits_in_the_new_channel_joins_a_moved_hunt_rested(host):
    await host.begin_hunt(MANAGER, at=THERE)
    await host.do(MANAGER, Stress(3), THERE)
    await host.do(ADMIN, FailHunt(), THERE)
    await host.do(ADMIN, MOVE, THERE)
    assert [(await host.sheet(player, THERE)).now.stress for player in (MANAGER, ADA)] == [0, 2]


@pytest.mark.parametrize(
    ("reason", "earlier", "actor", "place"),
    [
        ("That is this channel", [], ADMIN, HERE),
        ("There is no table", [], ADMIN, ABROAD),
        ("Only the Admin of", [], ADA, THERE),
        ("Only the Admin,", [(BO, Prepare())], ADMIN, THERE),
        ("running in both", [(ADMIN, StartHunt(type="toad"))], ADMIN, THERE),
        ("sheet in both", [(BO, CreateSheet(name="Other", skills=""))], ADMIN, THERE),
        ("prepared hunts", [(ADMIN, Prepare())] * limits.PREPARED_HUNTS, ADMIN, THERE),
    ],
)
async def test_a_refused_move_changes_neither_table(host, reason, earlier, actor, place):
    for request in earlier:
        await host.do(*request, THERE)
    await assert_refused(host, reason, actor, MOVE, place)


async def test_a_move_that_fails_at_its_last_write_changes_nothing(host):
    before, log = await host.table(), await host.logged()
    await host.database.run(
        f"CREATE TRIGGER fail BEFORE INSERT ON tables WHEN NEW.id = {THERE.channel} BEGIN SELECT json('{{'); END"
    )
    with pytest.raises(StoreFailed):
        await host.do(ADMIN, MOVE, THERE)
    assert (await host.table(), await host.logged()) == (before, log)
    assert not (await host.table(THERE)).stored


async def test_opposite_moves_at_once_do_not_deadlock(host):
    await host.do(ADMIN, Prepare(), THERE)
    moves = asyncio.gather(host.do(ADMIN, MOVE, THERE), host.do(ADMIN, MoveHere(THERE.channel)))
    await asyncio.wait_for(moves, 60)
    assert sorted([len((await host.table(place)).game.sheets) for place in (HERE, THERE)]) == [0, 2]


async def test_an_import_on_another_host_is_the_same_table_under_its_importer(host):
    before, log = await host.table(), await host.logged()
    async with hosting() as other:
        await other.do(MANAGER, await exported(host), ABROAD, request=1)
        after = await other.table(ABROAD)
        assert (after.guild, after.desk.admin) == (ABROAD.guild, MANAGER.id)
        assert whatever_the_ids(after) == whatever_the_ids(before)
        assert (after.desk.settings, after.desk.safety) == (before.desk.settings, before.desk.safety)
        assert await other.logged(ABROAD) == [*log, TableArrived(None, 2)]
        with pytest.raises(Refusal, match="nothing more to undo"):
            await other.do(MANAGER, Undo(), ABROAD, request=2)
        assert (await other.do(MANAGER, Pressure(), ABROAD, request=3)).table.hunt.pressure == 1


async def test_who_is_only_in_an_imported_log_can_be_forgotten(host):
    await host.do(MANAGER, await exported(host), ABROAD)
    await host.do(ADMIN, ForgetMe())
    assert {entry.actor for entry in await host.store.entries(ABROAD.channel)} == {ADA.id, BO.id, MANAGER.id}


async def test_an_import_overwrites_no_campaign_and_keeps_the_channels_safety_list(host):
    file = await exported(host)
    await assert_refused(host, "has a campaign", ADMIN, file)
    await host.do(BO, LimitTopic("drowning"), THERE)
    assert list((await host.do(ADMIN, file, THERE)).table.desk.safety) == ["drowning", "spiders"]


async def test_an_import_brings_back_the_log_of_what_was_undone_since():
    async with hosting() as host:
        await host.begin_hunt()
        file, log = await exported(host), await host.logged()
        await host.do(ADMIN, Undo())
        await host.do(ADMIN, file)
        assert await host.logged() == [*log, TableArrived(None, 0)]


async def test_a_repeated_import_counts_once():
    async with hosting() as host:
        await host.do(ADMIN, ChangeSettings(plain=True))
        file = await exported(host)
        await host.do(ADMIN, file, THERE, request=77)
        assert (await host.do(ADMIN, file, THERE, request=77)).repeated
        assert (await host.logged(THERE)).count(TableArrived(None, 0)) == 1


async def test_a_brought_character_moves_with_the_xp_still_owed_and_is_whole_in_its_new_hunt(host):
    await host.begin_hunt(at=THERE)
    await host.do(ADA, Switch(channel=HERE.channel), THERE)
    sheet = await host.sheet(ADA, THERE)
    assert (sheet.name, sheet.scrip, sheet.missions, sheet.now.stress, len(sheet.debriefs)) == (
        "Ada",
        7,
        1,
        0,
        1,
    )
    assert list((await host.table()).game.sheets) == [BO.id]


@pytest.mark.parametrize(
    ("reason", "actor", "place"),
    [("That is this table", ADA, THREAD), ("no sheet", ADA, ABROAD), ("no sheet", MANAGER, THERE)],
)
async def test_only_ones_own_sheet_from_another_table_of_the_server_is_brought(host, reason, actor, place):
    await assert_refused(host, reason, actor, Switch(channel=HERE.channel), place)


async def test_an_import_makes_no_second_copy_of_a_character_that_began_blank(host):
    outcome = await host.do(ADMIN, await exported(host), THERE)
    [ada] = await host.engine.cast(HERE.guild, ADA.id)
    assert (ada.table, ada.sheet.scrip) == (HERE.channel, 7)
    assert StayedAway(who=ada.sheet.who, table=HERE.channel) in outcome.receipts


@pytest.mark.parametrize("sits_elsewhere", [True, False])
async def test_a_files_character_that_gives_way_to_a_namesake_is_kept_for_its_player(host, sits_elsewhere):
    file = await exported(host)
    elsewhere = ABROAD._replace(channel=31)
    await host.do(ADA, CreateSheet(name="Ada", skills="", numbers="scrip 2"), elsewhere)
    if not sits_elsewhere:
        await host.do(ADA, Retire(), elsewhere)
    outcome = await host.do(ADMIN, file, ABROAD)
    [ada] = await host.engine.cast(ABROAD.guild, ADA.id)
    assert ada.sheet.scrip == 2
    assert [each for each in outcome.receipts if isinstance(each, FiledSheetKept)] == [
        FiledSheetKept(ada.sheet.who)
    ]
    [kept] = await restorable(host.engine, outcome.table, ADA.id)
    await host.do(ADA, Restore(edit=kept.id), ABROAD)
    [ada] = await host.engine.cast(ABROAD.guild, ADA.id)
    assert (ada.table, ada.sheet.scrip, ada.sheet.missions, ada.sheet.now.stress) == (ABROAD.channel, 7, 1, 2)


async def test_a_survivor_who_was_left_out_of_an_import_is_paid_for_a_body_on_arriving():
    async with hosting() as host:
        await host.begin_hunt(ADA, BO)
        await host.do(BO, Stress(7))
        await host.do(BO, Defy(die=True))
        await host.do(ADMIN, FailHunt())
        outcome = await host.do(ADMIN, await exported(host), THERE)
        assert {type(each) for each in outcome.receipts} == {StayedAway}
        await host.do(ADMIN, RecoverRemains(), THERE)
        await host.do(ADA, Join(), THERE)
        sheet = await host.sheet(ADA, THERE)
        assert (sheet.xp, sheet.scrip, sheet.missions) == (1, 1, 1)


async def test_an_import_keeps_spent_uses_and_hooks_consequences_with_their_characters(host):
    await host.do(ADMIN, WriteLibraryTrait(kind="ability", name="Knack", terms="uses 1, per hunt"))
    await host.do(ADA, EditSheet(abilities="Knack"))
    await host.do(ADA, Use(name="Knack"))
    await host.do(ADMIN, AddHook(name="Debt", consequence="The bailiffs come", who=ADA.id))
    await host.do(ADMIN, await exported(host), ABROAD)
    with pytest.raises(Refusal, match="Knack"):
        await host.do(ADA, Use(name="Knack"), ABROAD)
    filled = await host.do(ADMIN, SlashHook(change=3, who=ADA.id), ABROAD)
    assert "The bailiffs come" in str(filled.prompts)


async def test_a_file_cannot_write_over_another_players_character_by_its_id(host):
    data, _ = write_table(await host.table(), [])
    before = await host.engine.cast(HERE.guild, ADA.id)
    await host.do(ADMIN, ImportTable(read_table(data.replace(b"%d" % ADA.id, b"%d" % MANAGER.id))), THERE)
    assert await host.engine.cast(HERE.guild, ADA.id) == before
    assert (await host.sheet(MANAGER, THERE)).scrip == 7
