import pytest

from rules.documents.character import Character
from rules.events.sheets import SheetHandedBack
from rules.features.condition import Stress
from rules.features.fights.reacting import React
from rules.features.joining import Join, RemovePlayer, Retire
from rules.features.sheets.editing import CreateSheet, SetNumber
from rules.features.sheets.importing import ImportSheet
from rules.features.tables.settings import AppointAdmin
from rules.refusal import Stale
from rules.state.sheet import Sheet
from tests.support.engine_table import ADA, ADMIN, BO
from tests.support.rules_table import CY, STRANGER


def test_joining_makes_a_sheet_that_can_be_filled_in_once(hunt):
    assert set(hunt.sheet(ADA).skills.values()) == {1}
    hunt.play(ADA, Stress(amount=2))
    existing = CreateSheet(name="Eve", skills="force 4, covert: 0", numbers="cat 3 xp 2; sin cap 8")
    hunt.play(ADA, existing)
    sheet = hunt.sheet(ADA)
    assert (sheet.name, sheet.skills["force"], sheet.skills["covert"]) == ("Eve", 4, 0)
    assert (sheet.cat, sheet.xp, sheet.strain_cap, sheet.now.stress) == (3, 2, 8, 2)
    hunt.refuses(ADA, existing, "called Eve already")


@pytest.mark.parametrize(
    ("best", "worst", "reason"),
    [
        (["force"], ["covert", "authority", "connection"], "two skills at 2"),
        (["force", "covert"], ["covert", "authority", "connection"], "both 2 and 0"),
    ],
)
def test_a_new_sheet_has_to_be_legal(hunt, best, worst, reason):
    hunt.refuses(CY, CreateSheet(name="Cy", best=best, worst=worst), reason)


@pytest.mark.parametrize(
    ("field", "highest"),
    [("force", 4), ("stress", 5), ("injuries", 3), ("bursts", 3), ("kit", 5), ("pathos", 3), ("weapon", 3)],
)
def test_a_number_has_its_bounds(hunt, field, highest):
    hunt.refuses(ADA, SetNumber(field=field, value=highest + 1), f"from 0 to {highest}")


def test_a_lower_maximum_pulls_stress_under_it(hunt):
    hunt.set(ADA, stress=5, max_stress=4)
    assert hunt.harm(ADA) == (3, 0)


def test_a_button_works_once(hunt):
    click = Stress(amount=1, seen=hunt.sheet(ADA).stamp)
    hunt.play(ADA, click)
    assert isinstance(hunt.refuses(ADA, click, "had changed"), Stale)


def test_importing_dodges_no_choice_and_takes_no_other_seat(hunt):
    fresh = Sheet(owner=0, character=Character(name="Eve"))
    hunt.refuses(BO, ImportSheet(imported=fresh, who=ADA.id), "Only the Admin")
    hunt.play(ADA, Stress(amount=7))
    hunt.refuses(ADA, ImportSheet(imported=fresh), "choice to settle")


@pytest.mark.parametrize(("actor", "action"), [(ADA, Retire()), (ADMIN, RemovePlayer(user=ADA.id))])
def test_a_sheet_can_leave_in_mid_fight(palace, actor, action):
    palace.roll(ADA, 1, risk=2, teamwork="Bo")
    palace.play(actor, action)
    assert palace.whispered(SheetHandedBack)
    palace.admin(React(kind="attack"))
    assert (list(palace.table.game.sheets), palace.harm(BO)) == ([BO.id], (3, 0))


def test_joining_again_renames(hunt):
    hunt.refuses(ADA, Join(), "in already")
    hunt.play(ADA, Join(name="Eve"))
    assert hunt.sheet(ADA).name == "Eve"


def test_the_admin_or_a_manager_passes_on_the_chair(hunt):
    hunt.refuses(ADA, AppointAdmin(user=ADA.id), "Manage Server")
    hunt.play(STRANGER._replace(manages_server=True), AppointAdmin(user=BO.id))
    assert hunt.table.desk.admin == BO.id
