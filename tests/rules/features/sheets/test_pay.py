"""Who is paid for a hunt, and that nobody is paid twice."""

import shutil
from pathlib import Path

import pytest

from rules.events.hunts import PaidAlready
from rules.events.sheets import RemainsAsked
from rules.features.condition import Stress
from rules.features.fate import Defy
from rules.features.hunts import FailHunt
from rules.features.joining import AddToSquad, Join, RemovePlayer, Retire, Switch
from rules.features.sheets.advances import Advance
from rules.features.sheets.editing import EditSheet, SetNumber
from rules.features.sheets.importing import ImportSheet
from rules.features.sheets.sessions import EndSession, RecoverRemains
from rules.features.tables.undo import Restore, Undo
from rules.files.sheet_file import read_sheet, write_sheet
from rules.refusal import Refusal
from tests.support import engine_table
from tests.support.engine_table import ADA, BO, HERE, THERE, hosting


def end_with_ada_dying(hunt):
    hunt.set(ADA, scrip=4)
    hunt.play(ADA, Stress(amount=7))
    hunt.admin(FailHunt())
    assert (hunt.sheet(ADA).scrip, hunt.sheet(ADA).missions) == (4, 0)


def test_who_is_dying_at_the_end_is_paid_on_defying_fate(hunt):
    end_with_ada_dying(hunt)
    hunt.play(ADA, Defy())
    assert (hunt.sheet(ADA).scrip, hunt.sheet(ADA).missions, hunt.sheet(ADA).cat) == (4 - 1, 1, 2)


def test_who_accepts_death_after_the_end_is_not_paid_and_leaves_a_body(hunt):
    end_with_ada_dying(hunt)
    hunt.play(ADA, Defy(die=True))
    assert hunt.the(RemainsAsked).who.name == "Ada"
    hunt.admin(RecoverRemains())
    assert (hunt.sheet(ADA).scrip, hunt.sheet(ADA).missions) == (4, 0)
    assert (hunt.sheet(BO).scrip, hunt.sheet(BO).xp) == (1, 1)


def test_the_same_defiance_cannot_be_bought_twice(hunt):
    hunt.play(ADA, EditSheet(defiances="Flux"))
    hunt.set(ADA, xp=9)
    hunt.refuses(ADA, Advance(buy="defiance", name="flux"), "already")
    assert (hunt.sheet(ADA).xp, hunt.sheet(ADA).strain_cap) == (9, 10)


async def test_a_character_that_leaves_with_its_pay_is_not_paid_again_when_the_end_is_undone():
    admin, ada = engine_table.ADMIN, engine_table.ADA
    async with hosting() as host:
        await host.begin_hunt(ada)
        await host.do(ada, SetNumber(field="scrip", value=4))
        await host.do(admin, FailHunt())
        await host.do(ada, Join(), THERE)
        for _ in range(2):
            await host.do(admin, Undo())
        assert ((await host.table()).game.running is not None, (await host.table()).game.sheets) == (True, {})
        await host.do(ada, Switch(channel=THERE.channel), HERE)
        await host.do(admin, FailHunt())
        sheet = await host.sheet(ada)
        assert (sheet.scrip, sheet.missions, len(sheet.debriefs)) == (4 - 1, 1, 1)


async def end_again_after_a_visit(host):
    """Ada leaves with her pay, the ending is undone, and she is back when the hunt ends once more."""
    admin, ada = engine_table.ADMIN, engine_table.ADA
    paid = await host.sheet(ada)
    await host.do(ada, Switch(channel=HERE.channel), THERE)
    while not (await host.table()).game.running:
        await host.do(admin, Undo(play=True))
    await host.do(ada, Switch(channel=THERE.channel))
    await host.do(admin, FailHunt())
    assert (await host.sheet(ada)).same_career(paid)


async def test_nor_when_the_hunt_ended_in_the_first_release(tmp_path):
    path = shutil.copy(Path(__file__).parents[3] / "released/1/cain.db", tmp_path / "cain.db")
    async with hosting(path) as host:
        while (await host.table()).game.running:
            await host.do(engine_table.ADMIN, Undo(play=True))
        assert (await host.sheet(engine_table.ADA)).missions == 1
        await end_again_after_a_visit(host)


async def test_nor_when_no_session_was_open_at_the_end():
    async with hosting() as host:
        await host.begin_hunt(engine_table.ADA)
        await host.do(engine_table.ADMIN, EndSession())
        await host.do(engine_table.ADMIN, FailHunt())
        await end_again_after_a_visit(host)


async def test_a_sheet_that_was_saved_after_its_pay_is_not_paid_again_when_the_end_is_undone():
    admin, ada = engine_table.ADMIN, engine_table.ADA
    async with hosting() as host:
        await host.begin_hunt(ada)
        await host.do(admin, FailHunt())
        saved = read_sheet(write_sheet(await host.sheet(ada)).encode(), ada.id)
        await host.do(admin, Undo())
        for asked in (await host.do(ada, ImportSheet(imported=saved))).receipts:
            await host.do(ada, Restore(edit=asked.offer))
        await host.do(admin, FailHunt())
        sheet = await host.sheet(ada)
        assert (sheet.missions, len(sheet.debriefs)) == (1, 1)


async def test_a_file_goes_to_its_own_character_and_not_to_a_namesake():
    admin, ada = engine_table.ADMIN, engine_table.ADA
    async with hosting() as host:
        for place in (HERE, THERE):
            await host.begin_hunt(ada, at=place)
        await host.do(admin, FailHunt())
        saved = read_sheet(write_sheet(await host.sheet(ada)).encode(), ada.id)
        for asked in (await host.do(ada, ImportSheet(imported=saved), THERE)).receipts:
            await host.do(ada, Restore(edit=asked.offer), THERE)
        cast = await host.engine.cast(HERE.guild, ada.id)
        assert [(each.table, each.sheet.missions) for each in cast] == [(THERE.channel, 1), (None, 0)]


async def missions(host):
    cast = await host.engine.cast(HERE.guild, engine_table.ADA.id)
    return {each.sheet.name: each.sheet.missions for each in cast}


@pytest.mark.parametrize(
    ("leaving", "place"), [(None, HERE), (Retire(), HERE), (Switch(channel=HERE.channel), THERE)]
)
async def test_a_survivors_player_is_not_paid_again_through_another_character(leaving, place):
    admin, ada = engine_table.ADMIN, engine_table.ADA
    async with hosting() as host:
        await host.begin_hunt(ada)
        await host.do(admin, FailHunt())
        if leaving:
            await host.do(ada, leaving, place)
        await host.do(ada, Join(name="Second", fresh=True))
        with pytest.raises(Refusal, match="had Ada in that squad"):
            await host.do(admin, AddToSquad(user=ada.id))
        assert await missions(host) == {"Ada": 1, "Second": 0}


async def test_nor_while_the_survivors_pay_waits():
    admin, ada = engine_table.ADMIN, engine_table.ADA
    async with hosting() as host:
        await host.begin_hunt(ada)
        await host.do(ada, Stress(amount=7))
        await host.do(admin, FailHunt())
        await host.do(admin, RemovePlayer(ada.id))
        await host.do(ada, Join(name="Second", fresh=True))
        with pytest.raises(Refusal, match="had Ada in that squad"):
            await host.do(admin, AddToSquad(user=ada.id))


async def test_the_successor_of_someone_whom_the_hunt_killed_can_be_paid():
    admin, ada = engine_table.ADMIN, engine_table.ADA
    async with hosting() as host:
        await host.begin_hunt(ada)
        await host.do(ada, Stress(amount=7))
        await host.do(admin, FailHunt())
        await host.do(ada, Defy(die=True))
        await host.do(ada, Join(name="Second", fresh=True))
        await host.do(admin, AddToSquad(user=ada.id))
        assert await missions(host) == {"Ada": 0, "Second": 1}


@pytest.mark.parametrize("seated_by", ["joining", "undo"])
async def test_pay_that_has_left_the_table_is_not_paid_to_another_character_when_the_end_is_undone(seated_by):
    admin, ada = engine_table.ADMIN, engine_table.ADA
    async with hosting() as host:
        await host.begin_hunt()
        await host.do(ada, Join(name="Second"))
        await host.do(ada, SetNumber(field="xp", value=1))
        await host.do(ada, Join(name="Ada", fresh=True))
        await host.do(admin, FailHunt())
        await host.do(ada, Switch(channel=HERE.channel), THERE)
        for _ in range(3 if seated_by == "undo" else 2):
            await host.do(admin, Undo(play=True))
        if seated_by == "joining":
            await host.do(ada, Switch(name="Second"))
        ended = await host.do(admin, FailHunt())
        second = await host.sheet(ada)
        assert PaidAlready(who=second.who) in ended.public
        assert (await missions(host), second.debriefs) == ({"Ada": 1, "Second": 0}, [])


async def test_pay_that_undo_has_taken_back_goes_to_whoever_ends_the_hunt():
    admin, ada = engine_table.ADMIN, engine_table.ADA
    async with hosting() as host:
        await host.begin_hunt(ada)
        await host.do(admin, FailHunt())
        await host.do(ada, Join(name="Second", fresh=True))
        await host.do(ada, EditSheet(notes="Not blank"))
        for _ in range(2):
            await host.do(admin, Undo(play=True))
        await host.do(ada, Switch(name="Second"))
        await host.do(admin, FailHunt())
        assert await missions(host) == {"Ada": 0, "Second": 1}
