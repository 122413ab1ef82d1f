"""Traits treat someone who joins late, or is counted in at the debrief, as they treated the rest."""

from rules.features.hunts import FailHunt
from rules.features.joining import AddToSquad, GoAway, Join, Leave
from rules.features.sheets.editing import SetNumber
from tests.support.engine_table import ADA, BO
from tests.support.rules_table import CY, DI
from tests.support.trait_play import boxes, domain, knack, lasting, tick


def strains(table):
    return {sheet.name: sheet.strain for sheet in table.table.game.sheets.values()}


def test_a_hunt_start_on_everyone_meets_each_executioner_once(briefing):
    table = briefing
    domain(table, {"strain": 2, "tag": "Fog", "tag_length": 4, "when": "hunt start", "on": "all"})
    table.play(BO, GoAway())
    table.scene()
    assert strains(table) == {"Ada": 2, "Bo": 0}
    for player, action in ((CY, Join()), (BO, Join()), (CY, Leave()), (CY, Join())):
        table.play(player, action)
    assert strains(table) == {"Ada": 2, "Bo": 2, "Cy": 2}
    assert [tag.name for tag in table.hunt.tags] == ["Fog"]


def test_a_latecomer_renews_nothing_that_has_run_out(briefing):
    table = briefing
    domain(table, {"strain": 1, "hard": True, "lasts": "scene", "when": "hunt start", "on": "all"})
    table.scene().scene()
    table.play(CY, Join())
    assert (table.sheet(CY).strain, lasting(table)) == (1, [])


def test_a_latecomer_is_asked_about_alone_and_only_once_the_first_box_is_gone(briefing):
    table = briefing
    domain(table, {"strain": 1, "when": "hunt start", "on": "all", "ask": "They drank"})
    table.scene()
    for_all = boxes(table)["They drank"]
    table.play(CY, Join())
    assert boxes(table) == {}
    table.admin(for_all)
    table.play(DI, Join())
    table.admin(boxes(table)["They drank"])
    assert strains(table) == {"Ada": 1, "Bo": 1, "Cy": 1, "Di": 1}


def test_someone_added_at_the_debrief_has_the_hunts_end_and_the_sessions(hunt):
    domain(hunt, {"scrip": -2, "when": "hunt end", "on": "all"})
    for player in (ADA, BO):
        hunt.set(player, scrip=9, strain=8)
        knack(hunt, player, {"xp": 1, "when": "hunt end", "at_least": {"strain": 7}})
        knack(hunt, player, {"xp": 2, "when": "session end", "ask": "You wept"}, name="Tears")
    hunt.play(BO, Leave())
    hunt.admin(FailHunt())
    tick(hunt, ADA, "You wept")
    hunt.admin(AddToSquad(user=BO.id))
    tick(hunt, BO, "You wept")
    for sheet in map(hunt.sheet, (ADA, BO)):
        assert (sheet.scrip, sheet.xp, sheet.strain, sheet.missions) == (9 - 1 - 2, 1 + 2, 4, 1)


def test_strain_overflows_before_it_is_halved_for_them_too(hunt):
    hunt.admin(SetNumber(field="strain", value=10, who=BO.id))
    hunt.play(BO, Leave())
    hunt.admin(FailHunt())
    hunt.admin(AddToSquad(user=BO.id))
    assert (hunt.sheet(BO).overflowing, hunt.sheet(BO).strain) == (True, 5)
