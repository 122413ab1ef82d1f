"""Changing agenda, and recreation."""

import pytest

from rules.context import Actor
from rules.events.downtime import AgendaChanged, RecreationBegan
from rules.features.downtime import BeginRecreation, ChangeAgenda, ImproveRecreation, PledgeBond, SplitOff
from rules.features.hunts import FailHunt, StartHunt
from rules.features.joining import Join
from rules.features.sheets.editing import EditSheet, SetNumber
from rules.features.sheets.learning import LearnTrait
from rules.features.tables.settings import ChangeSettings
from rules.features.tables.undo import Restore, Undo, restorable
from tests.support.engine_table import ADA, ADMIN, BO, hosting
from tests.support.rules_table import RulesTable


def after_a_hunt(*learnt, **numbers):
    table = RulesTable().start()
    for name in learnt:
        table.play(ADA, LearnTrait(name=name))
    table.admin(FailHunt())
    table.set(ADA, **numbers)
    return table


def agenda(sheet):
    return sheet.character.agenda, sheet.character.agenda_items, sheet.character.bold_items


def test_a_new_agenda_keeps_the_bold_items_and_the_abilities_and_is_free():
    table = after_a_hunt("Beast", "Red Muscle", xp=3)
    table.play(ADA, ChangeAgenda(name="torch"))
    assert agenda(table.sheet(ADA)) == (
        "Torch",
        ["Lead from the front"],
        ["Hold back", "Let another take the lead"],
    )
    assert (table.the(AgendaChanged).abilities, table.sheet(ADA).xp) == (["Red Muscle"], 3)


def test_an_agenda_that_was_never_played_leaves_no_bold_item():
    table = after_a_hunt("Beast")
    for name in ("Torch", "Beast", "Demon", "Guardian"):
        table.play(ADA, ChangeAgenda(name=name))
    assert agenda(table.sheet(ADA))[2] == ["Hold back", "Leave nobody behind"]
    table.admin(StartHunt(type="ogre"))
    table.play(ADA, Join())
    table.refuses(ADA, ChangeAgenda(name="Demon"), "between hunts")
    table.admin(FailHunt())
    table.play(ADA, ChangeAgenda(name="Demon"))
    assert agenda(table.sheet(ADA))[2] == ["Hold back", "Leave nobody behind", "Give something valuable away"]


def test_leaving_survivor_takes_two_advances_and_its_free_ability():
    table = after_a_hunt("Survivor", "Bind", "Gate", xp=9)
    table.refuses(ADA, ChangeAgenda(name="Beast"), "takes 10 XP")
    table.set(ADA, xp=11)
    assert table.sheet(ADA).max_stress == 7
    table.play(ADA, ChangeAgenda(name="Beast"))
    assert (table.sheet(ADA).xp, table.sheet(ADA).max_stress) == (1, 6)


def test_an_agenda_with_a_condition_needs_it():
    table = after_a_hunt("Beast")
    for name, why in (
        ("Doomed", "strain mark"),
        ("Departed", "the dead"),
        ("Beast", "already"),
        ("Bard", "No agenda"),
    ):
        table.refuses(ADA, ChangeAgenda(name=name), why)
    table.play(ADA, LearnTrait(name="Eyes"))
    table.play(ADA, ChangeAgenda(name="Doomed"))
    assert table.sheet(ADA).character.agenda == "Doomed"


async def test_undo_takes_back_a_change_of_agenda_with_its_price_and_keeps_later_writing():
    async with hosting() as host:
        await host.begin_hunt(ADA)
        await host.do(ADA, LearnTrait(name="Survivor"))
        await host.do(ADMIN, FailHunt())
        await host.do(ADA, SetNumber(field="xp", value=8))
        before = agenda(await host.sheet(ADA))
        await host.do(ADA, ChangeAgenda(name="Beast"))
        after = agenda(await host.sheet(ADA))
        await host.do(ADA, EditSheet(notes="Later"))
        await host.do(ADMIN, Undo())
        sheet = await host.sheet(ADA)
        assert (agenda(sheet), sheet.xp, sheet.max_stress, sheet.character.notes) == (before, 8, 7, "Later")
        await host.do(ADMIN, Undo(redo=True))
        sheet = await host.sheet(ADA)
        assert (agenda(sheet), sheet.xp, sheet.max_stress) == (after, 0, 6)


async def test_an_agenda_in_the_players_own_words_can_be_restored_after_a_change():
    async with hosting() as host:
        await host.begin_hunt(ADA)
        await host.do(ADA, EditSheet(agenda="Gardener", agenda_items="Make something grow"))
        await host.do(ADMIN, FailHunt())
        await host.do(ADA, ChangeAgenda(name="Beast"))
        latest, *_ = await restorable(host.engine, await host.table(), ADA.id)
        await host.do(ADA, Restore(edit=latest.id))
        assert agenda(await host.sheet(ADA))[:2] == ("Gardener", ["Make something grow"])


def test_the_group_has_one_free_activity_and_splitting_off_costs_one_scrip_once():
    table = after_a_hunt(scrip=2)
    table.refuses(ADA, SplitOff(name="Gym"), "yet to choose")
    table.refuses(Actor(99, "Cy"), BeginRecreation(name="Gym"), "no sheet")
    table.play(BO, BeginRecreation(name="Lounge Access"))
    assert (table.the(RecreationBegan).activity, table.sheet(BO).scrip) == ("Lounge", 0)
    table.refuses(ADA, BeginRecreation(name="Gym"), "chosen already")
    table.refuses(ADA, SplitOff(name="Lounge"), "free")
    table.refuses(BO, SplitOff(name="Gym"), "has none")
    table.play(ADA, SplitOff(name="Gym"))
    table.refuses(ADA, SplitOff(name="Lab"), "one activity")
    assert table.sheet(ADA).scrip == 1


def test_fresh_ingredients_are_bought_once_by_someone_in_the_kitchen():
    table = after_a_hunt(scrip=3)
    table.admin(BeginRecreation(name="Gym"))
    table.refuses(ADA, ImproveRecreation(name="Kitchen"), "another activity")
    table.refuses(ADA, ImproveRecreation(name="Gym"), "nothing more")
    table.play(ADA, SplitOff(name="Kitchen"))
    table.play(ADA, ImproveRecreation(name="Kitchen"))
    table.refuses(ADA, ImproveRecreation(name="Kitchen"), "nothing more")
    assert table.sheet(ADA).scrip == 1


def test_recreation_is_once_between_any_two_hunts():
    table = after_a_hunt()
    first = table.table.game.hunt.id
    table.admin(BeginRecreation(name="Gym"))
    table.admin(StartHunt(type="ogre"))
    table.refuses(ADMIN, BeginRecreation(name="Lab"), "between one hunt and the next")
    table.admin(FailHunt())
    table.refuses(ADMIN, BeginRecreation(name="Lab", hunt=first), "is over")
    table.admin(BeginRecreation(name="Lab"))
    assert table.the(RecreationBegan).activity == "Lab"


@pytest.mark.parametrize(
    "action", [BeginRecreation(name="Gym"), PledgeBond(name="Hope"), LearnTrait(name="Hope II")]
)
def test_a_table_without_the_supplements_has_no_recreation_or_virtues(action):
    table = after_a_hunt()
    table.admin(ChangeSettings(supplements=False))
    table.refuses(ADA, action, "without the supplements")
