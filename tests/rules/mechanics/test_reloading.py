"""Loading a corrected file over a hunt drops and replaces nothing in silence."""

import pytest

from rules.events.prep import ReplaceAsked
from rules.features.hunts import StartHunt
from rules.features.leads import RevealLead, WriteLead
from rules.features.prep.builder import AddAnomaly, EditEntry, EditPlan, Prepare
from rules.features.tables.undo import Restore
from rules.files.hunt_file import read_hunt
from tests.support.cold_harbour import COLD_HARBOUR, edited
from tests.support.engine_table import ADMIN, hosting


@pytest.fixture
async def host():
    async with hosting() as host:
        await host.do(ADMIN, StartHunt(plan=read_hunt(COLD_HARBOUR.encode())))
        yield host


async def reload(host, text=COLD_HARBOUR):
    """What the question said is kept, removed and changed, then the hunt once it is answered."""
    outcome = await host.do(ADMIN, Prepare(plan=read_hunt(text.encode())))
    [asked] = [each for each in outcome.receipts if isinstance(each, ReplaceAsked)]
    await host.do(ADMIN, Restore(edit=asked.offer))
    return (asked.kept, asked.removed, asked.changed), (await host.table()).hunt


async def test_what_was_added_in_discord_is_kept_with_its_trail(host):
    await host.do(ADMIN, WriteLead(name="The pilot", kind="person", found_at="The quay", notes="Drunk."))
    await host.do(ADMIN, EditEntry(group="moves", name="Flood"))
    said, hunt = await reload(host)
    assert said == (["person “The pilot”", "tension move “Flood”"], [], [])
    assert [lead.name for lead in hunt.plan.trails()[hunt.plan.leads[0].id]] == ["The widow", "The pilot"]
    assert (hunt.plan.leads[-1].notes, [move.name for move in hunt.plan.moves()]) == ("Drunk.", ["Flood"])


@pytest.mark.parametrize("revealed", [True, False])
async def test_a_lead_that_left_the_file_goes_unless_the_players_know_it(host, revealed):
    if revealed:
        await host.do(ADMIN, RevealLead(name="The widow"))
    (kept, removed, _), hunt = await reload(host, edited("Person: The widow", "Person: The pilot"))
    assert (kept if revealed else removed) == ["person “The widow”"]
    assert ("The widow" in [lead.name for lead in hunt.plan.leads]) == revealed


async def test_each_edit_that_the_file_replaces_is_named(host):
    await host.do(ADMIN, EditPlan(host="Ann.", hunt_notes="Mine.", cat=5))
    await host.do(ADMIN, WriteLead(old="The widow", name="Mrs Grey"))
    await host.do(ADMIN, AddAnomaly(type="toad"))
    (kept, removed, changed), hunt = await reload(host)
    assert changed == ["your notes", "person “Mrs Grey”", "the anomaly", "the host"]
    assert (kept, removed[0]) == ([], "the second anomaly")
    assert [lead.name for lead in hunt.plan.leads] == ["The quay", "The widow"]


async def test_an_addition_with_no_room_left_is_named_as_removed(host):
    await host.do(ADMIN, EditEntry(group="domains", name="Undertow"))
    said, _ = await reload(host, edited("## Palace", "### Domain: Fog\n### Domain: Salt\n## Palace"))
    assert said == ([], ["domain “Undertow”"], [])
